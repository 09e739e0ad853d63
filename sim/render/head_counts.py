"""How many of each side count towards an objective, as a tag in their colours."""

import math
from collections.abc import Iterable
from itertools import product

from pygame import Rect

from sim.engine.battle import Battle
from sim.engine.parts import Marker
from sim.engine.queries.chances import HeadCount
from sim.render import paint, theme
from sim.render.models import base_box
from sim.render.pen import Pen
from sim.render.text import lettering, width_of

POINTS = 12
_STEPS_ASIDE = sorted(
    product(range(-3, 4), range(-4, 5)), key=lambda step: math.hypot(step[0], 0.9 * step[1])
)
"""Across and down, in heights of the tag, nearest first."""


def draw_head_counts(pen: Pen, battle: Battle, counts: Iterable[HeadCount]) -> None:
    """The greater number stands on its side's colour."""
    size = pen.type_size(POINTS)
    for count in counts:
        figures = [lettering(str(heads), size, theme.CHALK, True) for heads in count.heads]
        tag = tag_box(pen, battle, count)
        width = tag.w // 2
        paint.box(pen.surface, tag.inflate(3, 3), theme.INK, size // 3)
        for side, figure in enumerate(figures):
            half = Rect(tag.x + side * width, tag.y, width, tag.h)
            leads = count.heads[side] > count.heads[1 - side]
            colour = theme.mix(theme.side_colour(side), theme.INK, 0.1 if leads else 0.6)
            paint.box(pen.surface, half.inflate(-1, 0), colour, size // 4)
            paint.centred(pen.surface, figure, half.center)


def home_box(pen: Pen, count: HeadCount) -> Rect:
    """On its place, or under a marker."""
    size = pen.type_size(POINTS)
    half = max(width_of(str(heads), size, True) for heads in count.heads) + round(size * 0.8)
    height = round(size * 1.3)
    x, y = pen.camera.pixel(count.at)
    if isinstance(count.place, Marker):
        y += count.place.footprint.radius * pen.camera.scale + height / 2
    return Rect(0, 0, 2 * half, height).move_to(center=(round(x), round(y)))


def tag_box(pen: Pen, battle: Battle, count: HeadCount) -> Rect:
    """As far from its home as it must be to hide no model."""
    home = home_box(pen, count)
    height = home.h
    near = 6 * height / pen.camera.scale + count.place.footprint.radius + 2
    models = [model for model in battle.on_table() if math.dist(model.at, count.at) < near]
    bases = [base_box(pen.camera, model) for model in models]
    boxes = (home.move(across * height, down * height) for across, down in _STEPS_ASIDE)
    return next((box for box in boxes if box.collidelist(bases) < 0), home)
