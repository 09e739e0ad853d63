"""A model's pictures at one scale and facing, and its portrait."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import pygame
from pygame import Surface

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.geometry.plane import Point, along
from sim.render import paint
from sim.render.art.stock import Picture
from sim.render.miniatures import bases
from sim.render.miniatures.dress import Dress, States, Wardrobe
from sim.render.miniatures.figure import Figure, painted
from sim.render.studio import GALLERY, Job, Studio, finished

SMALLEST_FIGURE = 26
"""Pixels across a base. Below this, a model is a counter with its letter and number."""
UNITS = 40, 64, 104, 168
"""The sizes at which figures are sculpted, in pixels to their unit."""
TAG_HEIGHTS = (36, 0.46), (21, 0.6), (0, 0.74)
"""In radii, from so many pixels of radius up: the smaller the model, the more its tag takes."""
_SPENT = 150, 146, 150
_UNDER = 190, 190, 210
_HIDDEN = 255, 255, 255, 140


@dataclass(frozen=True)
class Sprites:
    """Each is centred on the model. All bases are drawn before any figure, and marks last."""

    scale: float
    base: Surface
    figure: Surface | None = None
    marks: Surface | None = None
    marks_shift: Point = (0, 0)
    """In inches. On a long base they go to the back, clear of the rider."""
    sculpted: Picture | None = None
    """What the figure was made from."""

    @property
    def bytes(self) -> int:
        layers = self.base, self.figure, self.marks
        return sum(4 * layer.width * layer.height for layer in layers if layer)

    def resampled(self, scale: float) -> "Sprites":
        zoomed = partial(paint.zoomed, factor=scale / self.scale, smooth=False)
        figure = self.figure and zoomed(self.figure)
        marks = self.marks and zoomed(self.marks)
        return Sprites(scale, zoomed(self.base), figure, marks, self.marks_shift)


def sprites(dress: Dress, scale: float, facing: int, studio: Studio) -> Sprites:
    """If the studio has no time to make them for this scale, the last ones are resampled."""
    figure = None
    if math.sqrt(dress.base.width * dress.base.depth) * scale >= SMALLEST_FIGURE:
        figure = _figure(dress, dress.figure.unit(dress.base) * scale, facing, studio)
    elif studio.looks_ahead:
        studio.art((dress.figure, dress.side, 0, UNITS[0]), partial(_sculpted, dress, 0, UNITS[0]))
    last: Sprites | None = studio.recent.get((dress, facing))
    if last and last.scale == scale and last.sculpted is figure:
        return last
    make = partial(_miniature, figure) if figure else _counter
    if not last:
        made = make(dress, scale, facing)
    else:
        made = studio.if_time(partial(make, dress, scale, facing)) or last
    studio.recent.hang((dress, facing), made)
    if made.scale == scale:
        return made
    rough: Sprites | None = studio.rough.get((dress, facing))
    if not rough or rough.scale != scale:
        rough = made.resampled(scale)
        studio.rough.hang((dress, facing), rough)
    return rough


def portrait(battle: Battle, model: Model, size: int) -> Surface:
    """A model on its base, facing up a clear square of `size` pixels, with no tag or state.

    The model may be anywhere: on the table, in reserve or lost. The picture is kept, so asking
    again costs nothing, and it must not be drawn on.
    """
    worn = Wardrobe.of(battle).dress(battle, model.but(marks={}))
    dress = Dress(worn.base, worn.side, worn.figure, worn.tag and "?", States())
    picture: Picture = GALLERY.get((dress, size))
    if not picture:
        scale = size / (1.3 * max(dress.base.width, dress.base.depth))
        unit = dress.figure.unit(dress.base) * scale
        radius = min(dress.base.width, dress.base.depth) * scale / 2
        fine = min(400, max(UNITS[0], round(unit * 2)))
        figure = finished(painted(dress.figure, dress.side, 0, fine))
        base = _drawn(bases.base_picture, dress, min(400, max(16, round(radius * 2))))
        picture = Picture(paint.clear(size, size), scale)
        for sprite in (
            paint.zoomed(base.surface, radius / base.unit),
            paint.zoomed(figure, unit / fine),
        ):
            paint.centred(picture.surface, sprite, (size / 2, size * 0.54))
        GALLERY.hang((dress, size), picture)
    return picture.surface


def _miniature(figure: Picture, dress: Dress, scale: float, facing: int) -> Sprites:
    radius = min(dress.base.width, dress.base.depth) * scale / 2
    fine = next((n for n in (48, 80) if n >= 1.6 * radius), 144)
    tint = _tint(dress)
    plain = replace(
        dress, figure=Figure(), tag=dress.tag and "?", states=States(hidden=dress.states.hidden)
    )
    base = _fitted(_drawn(bases.base_picture, plain, fine), radius, _turn(dress, facing), tint)
    posed = _fitted(figure, dress.figure.unit(dress.base) * scale, facing, tint)
    marks = None
    if bases.is_marked(dress, small=False):
        tag_height = next(height for least, height in TAG_HEIGHTS if radius >= least)
        front = 180 if 90 < facing < 270 else 0
        marks = _fitted(_drawn(bases.figure_marks, dress, fine, tag_height, front), radius)
    spare = max(0.0, dress.base.depth - dress.base.width) / 2
    return Sprites(scale, base, posed, marks, along((0, 0), facing, -spare), figure)


def _counter(dress: Dress, scale: float, facing: int) -> Sprites:
    radius = min(dress.base.width, dress.base.depth) * scale / 2
    base = _fitted(_drawn(bases.counter_picture, dress, 32), radius, _turn(dress, facing))
    if radius < 3 or not bases.is_marked(dress, small=True):
        return Sprites(scale, base)
    return Sprites(scale, base, marks=_fitted(_drawn(bases.counter_marks, dress, 32), radius))


def _turn(dress: Dress, facing: int) -> int:
    return 0 if dress.base.shape == "round" else facing


def _tint(dress: Dress) -> tuple[int, ...]:
    if dress.states.hidden:
        return _HIDDEN
    if dress.states.spent:
        return _SPENT
    return _UNDER if dress.states.under else ()


def _drawn(draw: Callable[..., Surface], dress: Dress, radius: int, *more: object) -> Picture:
    key = draw, dress, radius, more
    picture: Picture = GALLERY.get(key)
    if not picture:
        picture = Picture(draw(dress, radius, *more), radius)
        GALLERY.hang(key, picture)
    return picture


def _figure(dress: Dress, unit: float, facing: int, studio: Studio) -> Picture | None:
    """Sculpted for this size and this light, or any other that will do until it is."""
    wanted = next((n for n in UNITS if n >= 1.5 * unit), UNITS[-1])
    quarter = round(facing / 90) % 4
    who = dress.figure, dress.side
    if best := studio.art((*who, quarter, wanted), partial(_sculpted, dress, quarter, wanted)):
        return best
    sizes = sorted(UNITS, key=lambda n: abs(n - wanted))
    others = (GALLERY.get((*who, (quarter + n) % 4, size)) for size in sizes for n in (0, 1, 3, 2))
    return next(filter(None, others), None)


def _sculpted(dress: Dress, quarter: int, unit: int) -> Job[Picture]:
    surface = yield from painted(dress.figure, dress.side, 90 * quarter, unit)
    yield
    used = surface.get_bounding_rect(4)
    across = min(used.left, surface.width - used.right)
    down = min(used.top, surface.height - used.bottom)
    return Picture(
        surface.subsurface(surface.get_rect().inflate(-2 * across, -2 * down)).copy(), unit
    )


def _fitted(picture: Picture, unit: float, turn: int = 0, tint: tuple[int, ...] = ()) -> Surface:
    surface = paint.turned(picture.surface, turn) if turn else picture.surface
    surface = paint.zoomed(surface, unit / picture.unit)
    if tint:
        surface.fill(tint, None, pygame.BLEND_RGBA_MULT)
    return surface
