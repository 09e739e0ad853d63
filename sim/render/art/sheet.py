"""Carries out a canvas's steps in pixels. Its points lie as the table does."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pygame
from pygame import Surface

from sim.geometry.plane import Point, Size
from sim.render import paint
from sim.render.art import stock
from sim.render.art.texture import Field, surface_of
from sim.render.studio import Job, off_thread
from sim.render.theme import Colour

WHITE: Colour = 255, 255, 255
_SHADOW_SCALE = 14
"""Pixels to the inch at which a shadow is drawn, so that it is soft once enlarged."""
_QUICKLY_STRETCHED = 200_000
"""Pixels up to which stretching a picture is not worth handing to another thread."""


@dataclass(frozen=True, eq=False)
class Painting:
    surface: Surface
    floor: Surface | None
    """The same without its foliage."""
    scale: float
    middle: Point
    """Where its middle is, from the piece's centroid."""
    turn: float
    """How far the piece had turned when it was painted."""
    edge: Colour | None

    @property
    def bytes(self) -> int:
        return 4 * self.surface.width * self.surface.height * (2 if self.floor else 1)


@dataclass(frozen=True)
class Stamp:
    sprite: str
    variant: int
    radii: Point
    turn: float
    tint: Colour


class Sheet:
    def __init__(self, middle: Point, size: Size, scale: float) -> None:
        self.middle = middle
        self.scale = scale
        self.surface = paint.clear(size[0] * scale, size[1] * scale)
        self.floor: Surface | None = None
        self._beneath: list[Surface] = []

    def pixel(self, point: Sequence[float]) -> Point:
        return (
            self.surface.width / 2 + (point[0] - self.middle[0]) * self.scale,
            self.surface.height / 2 - (point[1] - self.middle[1]) * self.scale,
        )

    def cover(self, tile: str, alpha: Field | None, tint: Colour) -> Job[None]:
        picture = yield from stock.fetching(tile, self.scale)
        yield
        layer = Surface(self.surface.size, pygame.SRCALPHA)
        yield
        paint.tiled(layer, picture.surface, self.pixel((-3, 3)), self.scale / picture.unit)
        yield
        if alpha is not None:
            mask = yield from self._enlarged(tint, alpha)
            layer.blit(mask, (0, 0), None, pygame.BLEND_RGBA_MULT)
        elif tint != WHITE:
            layer.fill(tint, None, pygame.BLEND_RGB_MULT)
        yield
        self.surface.blit(layer, (0, 0))

    def wash(self, colour: Colour, alpha: Field) -> Job[None]:
        film = yield from self._enlarged(colour, alpha)
        self.surface.blit(film, (0, 0))

    def fade(self, alpha: Field) -> Job[None]:
        mask = yield from self._enlarged(WHITE, alpha)
        self.surface.blit(mask, (0, 0), None, pygame.BLEND_RGBA_MULT)

    def _enlarged(self, colour: Colour, alpha: Field) -> Job[Surface]:
        colours = np.full((*alpha.shape, 3), colour, np.float32)
        return (yield from self._filling(surface_of(colours, alpha)))

    def _filling(self, small: Surface) -> Job[Surface]:
        """A small picture, stretched over the whole sheet."""
        stretch = partial(pygame.transform.smoothscale, small, self.surface.size)
        if self.surface.width * self.surface.height <= _QUICKLY_STRETCHED:
            return stretch()
        return (yield from off_thread(stretch))

    def stamp(self, stamp: Stamp, at: Point) -> Job[None]:
        unit = max(stamp.radii) * self.scale
        picture = yield from stock.fetching(stamp.sprite, unit, stamp.variant, stamp.turn)
        yield
        size = [
            max(1, round(side * radius * self.scale / picture.unit))
            for side, radius in zip(picture.surface.size, stamp.radii, strict=True)
        ]
        sprite = pygame.transform.smoothscale(picture.surface, size)
        yield
        if stamp.tint != WHITE:
            sprite.fill(stamp.tint, None, pygame.BLEND_RGB_MULT)
        paint.centred(self.surface, paint.turned(sprite, stamp.turn), self.pixel(at))

    def stroke(self, line: Sequence[Point], colour: Colour, width: float) -> None:
        paint.line(self.surface, [self.pixel(point) for point in line], colour, width * self.scale)

    def shadow(self, ring: Sequence[Point], darkness: float) -> Job[None]:
        shrink = _SHADOW_SCALE / self.scale
        small = paint.clear(self.surface.width * shrink + 1, self.surface.height * shrink + 1)
        corners = [(x * shrink, y * shrink) for x, y in map(self.pixel, ring)]
        pygame.draw.polygon(small, (0, 0, 8, round(255 * darkness)), corners)
        soft = pygame.transform.box_blur(small, 1)
        yield
        film = yield from self._filling(soft)
        self.surface.blit(film, (0, 0))

    def begin_layer(self) -> None:
        self._beneath.append(self.surface)
        self.surface = Surface(self.surface.size, pygame.SRCALPHA)

    def end_layer(self, rings: Sequence[Sequence[Point]]) -> Job[None]:
        mask = paint.clear(*self.surface.size, WHITE)
        for ring in rings:
            paint.polygon(mask, [self.pixel(point) for point in ring], WHITE)
        yield
        layer = self.surface
        layer.blit(mask, (0, 0), None, pygame.BLEND_RGBA_MULT)
        self.surface = self._beneath.pop()
        self.surface.blit(layer, (0, 0))

    def keep_floor(self) -> None:
        self.floor = self.surface.copy()

    def lay(self, painting: Painting, alpha: float) -> None:
        paint.centred(self.surface, painting.surface, self.pixel(painting.middle), alpha)
