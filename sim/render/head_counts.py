"""How many of each side count towards an objective, as a tag in their colours."""

import math
from collections.abc import Iterable
from itertools import product

from pygame import Rect

from sim.engine.battle import Battle
from sim.engine.parts import Marker
from sim.engine.queries.chances import HeadCount
from sim.render import paint, theme
from sim.render.names import base_box
from sim.render.pen import Pen
from sim.render.text import lettering

_STEPS_ASIDE = sorted(
    product(range(-3, 4), range(-4, 5)), key=lambda step: math.hypot(step[0], 0.9 * step[1])
)
"""Across and down, in heights of the tag, nearest first."""


def draw_head_counts(pen: Pen, battle: Battle, counts: Iterable[HeadCount]) -> None:
    """The greater number stands on its side's colour."""
    size = pen.type_size(12)
    for count in counts:
        figures = [lettering(str(heads), size, theme.CHALK, True) for heads in count.heads]
        width = max(figure.width for figure in figures) + round(size * 0.7)
        tag = tag_box(pen, battle, count, 2 * width, round(size * 1.3))
        paint.box(pen.surface, tag.inflate(3, 3), theme.INK, size // 3)
        for side, figure in enumerate(figures):
            half = Rect(tag.x + side * width, tag.y, width, tag.h)
            leads = count.heads[side] > count.heads[1 - side]
            colour = theme.mix(theme.side_colour(side), theme.INK, 0.1 if leads else 0.6)
            paint.box(pen.surface, half.inflate(-1, 0), colour, size // 4)
            paint.centred(pen.surface, figure, half.center)


def tag_box(pen: Pen, battle: Battle, count: HeadCount, width: int, height: int) -> Rect:
    """On its place, or under a marker, and then aside as far as it must be to hide no model."""
    x, y = pen.camera.pixel(count.at)
    if isinstance(count.place, Marker):
        y += count.place.footprint.radius * pen.camera.scale + height / 2
    home = Rect(0, 0, width, height).move_to(center=(round(x), round(y)))
    near = 6 * height / pen.camera.scale + count.place.footprint.radius + 2
    models = [model for model in battle.on_table() if math.dist(model.at, count.at) < near]
    bases = [base_box(pen.camera, model) for model in models]
    boxes = (home.move(across * height, down * height) for across, down in _STEPS_ASIDE)
    return next((box for box in boxes if box.collidelist(bases) < 0), home)
