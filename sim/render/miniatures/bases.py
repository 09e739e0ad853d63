"""A model's base, its counter for when it is small, and what it wears within its rim.

Each is drawn with `radius` pixels to half the narrow side of the base, and shrunk to fit.
"""

import math
from collections.abc import Sequence

import pygame
from pygame import Rect, Surface

from sim.geometry.bases import Base
from sim.geometry.plane import Point, along
from sim.render import paint, theme
from sim.render.art import stock, tokens
from sim.render.miniatures.dress import Dress, States
from sim.render.text import lettering
from sim.render.theme import Colour

_NAVY: Colour = 14, 30, 62
_WOUND: Colour = 96, 14, 26
_ROUND = Base("round", 1, 1)
_FIGURE_BADGES = 95, 265, 42, 318, 0
"""Bearings from the front at which badges go, in turn. The first leave the weapons in view."""
_COUNTER_BADGES = (), (0,), (-32, 32), (-62, 0, 62)
"""By how many there are."""
_COMMAND: dict[str, list[Point]] = {
    "banner": [
        (-0.5, -0.65),
        (-0.5, 0.65),
        (0.65, 0.65),
        (0.35, 0.3),
        (0.65, -0.05),
        (-0.25, -0.05),
        (-0.25, -0.65),
    ],
    "drum": [along((0, 0), n * 20, 0.58) for n in range(19)]
    + [along((0, 0), -n * 20, 0.3) for n in range(19)],
}
_CHEVRON: list[Point] = [
    (0, 0.42),
    (0.46, -0.1),
    (0.46, -0.38),
    (0, 0.1),
    (-0.46, -0.38),
    (-0.46, -0.1),
]


def trim(side: int | None) -> Colour:
    """The first side has a pale edge and dark letters, and the others the reverse."""
    return theme.CHALK if side == 0 else _NAVY


def _ink(side: int | None) -> Colour:
    return theme.INK if side == 0 else (255, 255, 255)


class Disc:
    """A clear picture of a base, facing north. Its points are in radii, with y up."""

    def __init__(self, base: Base, radius: int) -> None:
        self.base = base
        self.radius = radius
        self._half = [side / min(base.width, base.depth) for side in (base.width, base.depth)]
        self.surface = Surface(
            [2 * round((half + 0.3) * radius) for half in self._half], pygame.SRCALPHA
        )

    def pixel(self, point: Point) -> Point:
        x, y = self.surface.get_rect().center
        return x + point[0] * self.radius, y - point[1] * self.radius

    def fill(self, colour: Sequence[int], inset: float, shift: float = 0) -> None:
        size = [2 * round((half - inset) * self.radius) for half in self._half]
        box = Rect((0, 0), size).move_to(center=self.pixel((shift, -shift)))
        if self.base.shape == "square":
            self.surface.fill(colour, box)
        else:
            pygame.draw.ellipse(self.surface, colour, box)

    def polygon(self, points: Sequence[Point], colour: Sequence[int]) -> None:
        pygame.draw.polygon(self.surface, colour, [self.pixel(point) for point in points])

    def arc(self, start: float, end: float, colour: Sequence[int], width: float = 0.2) -> None:
        """A stretch of the rim, between two bearings."""
        steps = max(1, round((end - start) / 8))
        bearings = [start + (end - start) * n / steps for n in range(steps + 1)]
        outer = [along((0, 0), bearing, 1) for bearing in bearings]
        inner = [along((0, 0), bearing, 1 - width) for bearing in reversed(bearings)]
        self.polygon([*outer, *inner], colour)

    def put(self, sprite: Surface, at: Point) -> None:
        paint.centred(self.surface, sprite, self.pixel(at))

    def write(self, words: str, at: Point, height: float, room: float, colour: Colour) -> None:
        """Squeezed if it is wider than `room`."""
        self.put(_squeezed(words, round(height * self.radius), room * self.radius, colour), at)


def _squeezed(words: str, size: int, room: float, colour: Colour) -> Surface:
    sprite = lettering(words, size, colour, True)
    if sprite.width <= room:
        return sprite
    return pygame.transform.smoothscale(sprite, (round(room), sprite.height))


def _rim(disc: Disc, side: int | None, shadow: bool) -> None:
    if shadow:
        for step in range(4):
            disc.fill((6, 8, 14, 30 + 32 * step), 0.035 * step - 0.06, 0.1)
    disc.fill(trim(side), 0)
    if side is None:  # The wild have a broken edge.
        for bearing in range(0, 360, 30):
            disc.arc(bearing, bearing + 15, theme.CHALK)


def base_picture(dress: Dress, radius: int) -> Surface:
    """Earth within a rim. In the ranks the rim is only a line."""
    disc = Disc(dress.base, radius)
    colour = theme.side_colour(dress.side)
    if dress.base.shape == "square":
        disc.fill(theme.mix(colour, theme.INK, 0.55), 0)
        disc.fill(colour, 0.03)
        rim = 0.16 if dress.tag else 0.085
    else:
        _rim(disc, dress.side, shadow=True)
        disc.fill(theme.mix(colour, theme.INK, 0.3), 0.06)
        disc.fill(theme.mix(colour, theme.CHALK, 0.25), 0.075, -0.012)
        disc.fill(colour, 0.09)
        rim = 0.21
    disc.fill((24, 22, 20), rim)
    earth = Disc(dress.base, radius)
    earth.fill((255, 255, 255), rim + 0.035, 0.015)
    soil = Surface(earth.surface.size)
    tile = stock.picture("basing", stock.TILE_SCALE)
    paint.tiled(soil, tile.surface, (0, 0), radius / 48)
    earth.surface.blit(soil, (0, 0), None, pygame.BLEND_RGB_MULT)
    disc.put(earth.surface, (0, 0))
    if dress.states.hidden:
        for bearing in range(0, 360, 36):
            disc.arc(bearing, bearing + 15, (0, 0, 0, 0), 0.22)
    return disc.surface


def counter_picture(dress: Dress, radius: int) -> Surface:
    """Plain colour. One that has a front shows it."""
    disc = Disc(dress.base, radius)
    colour = theme.side_colour(dress.side)
    if dress.side != 0:
        colour = theme.mix(colour, _NAVY, 0.22)
    if dress.states.fallen or dress.states.spent:
        # Orange with a middling grey is the colour of mud, so it fades to a pale one.
        grey = (200, 198, 196) if dress.side == 0 else (112, 112, 116)
        colour = theme.mix(colour, grey, 0.6)
    if dress.tag or dress.base.shape != "square":
        _rim(disc, dress.side, shadow=True)
    else:
        disc.fill(theme.mix(colour, theme.INK, 0.6), 0)
    disc.fill(colour, 0.13 if dress.tag else 0.08)
    if dress.states.hidden:
        for bearing in range(0, 360, 45):
            disc.arc(bearing, bearing + 22, (0, 0, 0, 0), 0.24)
    if not dress.tag and not _sign(dress):
        disc.polygon(_CHEVRON, theme.mix(colour, _ink(dress.side), 0.42))
    elif dress.tag and dress.base.shape != "round":
        front = dress.base.depth / min(dress.base.width, dress.base.depth)
        disc.polygon(
            [(0, front - 0.05), (0.36, front - 0.42), (-0.36, front - 0.42)], trim(dress.side)
        )
    return disc.surface


def _sign(dress: Dress) -> list[Point] | None:
    return _COMMAND.get("".join(dress.figure.held[:1]))


def is_marked(dress: Dress, small: bool) -> bool:
    return bool(dress.tag or dress.states != States() or (small and _sign(dress)))


def counter_marks(dress: Dress, radius: int) -> Surface:
    """Its letter and number in the middle, and its states above them."""
    disc = Disc(_ROUND, radius)
    _mark_rim(disc, dress.states, 0.24, 0)
    badges = _badges(dress.states, round(0.34 * radius))
    for sprite, bearing in zip(badges, _COUNTER_BADGES[min(3, len(badges))], strict=False):
        disc.put(sprite, along((0, 0), bearing, 0.66))
    if dress.tag:
        disc.write(dress.tag, (0, -0.2 if badges else 0.02), 1.12, 1.5, _ink(dress.side))
    elif sign := _sign(dress):
        disc.polygon(sign, _ink(dress.side))
    return disc.surface


def figure_marks(dress: Dress, radius: int, tag_height: float, front: int) -> Surface:
    """Its tag at its back, and its states round the rim. `front` is 0 for north, 180 for south."""
    disc = Disc(_ROUND, radius)
    _mark_rim(disc, dress.states, 0.2, front)
    size = tag_height * 0.46
    for sprite, bearing in zip(
        _badges(dress.states, round(size * radius)), _FIGURE_BADGES, strict=False
    ):
        disc.put(sprite, along((0, 0), front + bearing, 1 - size))
    if dress.tag:
        _mark_tag(disc, dress, tag_height, front + 180)
    return disc.surface


def _mark_rim(disc: Disc, states: States, width: float, front: int) -> None:
    if states.height:
        for bearing in range(0, 360, 20):
            disc.arc(bearing, bearing + 10, theme.INK, width / 2)
            disc.arc(bearing + 10, bearing + 20, theme.CHALK, width / 2)
    if states.health < 1:
        left = front - 110 + 220 * max(0, states.health)
        disc.arc(front - 110, front + 110, _WOUND, width)
        disc.arc(front - 110, left, theme.GOOD, width)
        disc.arc(left - 2, left + 2, theme.INK, width)
    if states.fallen:
        disc.arc(front - 100, front + 100, theme.INK, width)
        stripes = [(-85, 85)]
        if any(glyph == "stars" for glyph, _ in states.badges):
            stripes = [(start, start + 16) for start in range(-88, 90, 32)]
        for start, end in stripes:
            disc.arc(front + start, front + end, theme.CHALK, width)


def _badges(states: States, radius: int) -> list[Surface]:
    """Its rank, what it carries, its height, and each state that its pose does not show already."""
    posed = ["down", "stars"] * states.fallen + ["eye"] * states.hidden
    badges = [tokens.badge("leader", radius)] * states.leader
    badges += [tokens.marker(kind, radius) for kind in states.carried]
    badges += [tokens.badge("roof", radius)] * states.under
    if states.height:
        badges.append(tokens.height_badge(states.height, radius))
    return badges + [
        tokens.badge(glyph, radius, n) for glyph, n in states.badges if glyph not in posed
    ]


def _mark_tag(disc: Disc, dress: Dress, height: float, bearing: int) -> None:
    """A plate as near to the rim as it will fit."""
    size = round(height * 0.86 * disc.radius)
    words = _squeezed(dress.tag, size, 1.1 * disc.radius, _ink(dress.side))
    width = max(height, words.width / disc.radius + height * 0.36)
    corner = height / 2
    out = math.sqrt(max(0, (1 - corner) ** 2 - (width / 2 - corner) ** 2))
    box = Rect(0, 0, width * disc.radius, height * disc.radius)
    box.center = disc.pixel(along((0, 0), bearing, out))
    edge = max(1, round(disc.radius * 0.045))
    pygame.draw.rect(disc.surface, theme.side_colour(dress.side), box, 0, box.h // 2)
    inner = box.inflate(-2 * edge, -2 * edge)
    pygame.draw.rect(disc.surface, trim(dress.side), inner, 0, box.h // 2)
    paint.centred(disc.surface, words, box.center)
