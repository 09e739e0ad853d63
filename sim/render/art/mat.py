"""The ground: a tile of fine detail, broad patches of colour that never repeat, and some litter."""

from functools import lru_cache

import pygame
from pygame import FRect, Surface

from sim.geometry.plane import Point, Size
from sim.render import paint, theme
from sim.render.art import stock
from sim.render.art.texture import blend, noise, stream, surface_of
from sim.render.camera import Camera
from sim.render.theme import Colour

_LITTER = {
    "tainted": (("bones", 0.42), ("stump", 0.36), ("bones", 0.36), ("log", 0.6)),
    "mud": (
        *[("shell hole", size) for size in (0.5, 0.34, 0.42)],
        ("wheel", 0.42),
        ("bones", 0.38),
    ),
    "jungle": (("fern", 0.5), ("fern", 0.4), ("rubble", 0.35), ("bones", 0.36)),
    "swamp": (("reeds", 0.3), ("log", 0.5), ("reeds", 0.24), ("bones", 0.34)),
    "field": (("rubble", 0.3), ("reeds", 0.24)),
    "grass": (("rubble", 0.3),),
}
"""Sprites and their radii. They are too small and too faint to be taken for terrain."""
_SQUARE_INCHES_EACH = 55
_MOST_LITTER = 120


def lightest(ground: str) -> Colour:
    """The colour of a ground's tile, from which each of its own colours can be had by shading."""
    red, green, blue = map(max, zip(*theme.GROUNDS[ground], strict=True))
    return red, green, blue


def draw_mat(surface: Surface, camera: Camera, ground: str) -> None:
    """Within the surface's clip, which must lie on the table."""
    width, depth = camera.table
    table = FRect(camera.pixel((0, depth)), (width * camera.scale, depth * camera.scale))
    tile = stock.picture(ground, camera.scale)
    paint.tiled(surface, tile.surface, table.topleft, camera.scale / tile.unit)
    patches, area = paint.resized(_patches(ground, camera.table), table, surface.get_clip(), False)
    surface.blit(patches, area, special_flags=pygame.BLEND_RGB_MULT)
    near = surface.get_clip().inflate(2 * camera.scale, 2 * camera.scale)
    for name, radius, at, variant in _litter(ground, camera.table):
        if near.collidepoint(pixel := camera.pixel(at)):
            pixels = radius * camera.scale
            sprite = _strewn(name, variant, 24 if pixels < 24 else 64)
            paint.centred(surface, paint.zoomed(sprite.surface, pixels / sprite.unit), pixel)


@lru_cache(maxsize=4)
def _patches(ground: str, table: Size) -> Surface:
    rng = stream("mat", ground)
    inches = table[1], table[0]
    rows, columns = (max(2, round(side * 160 / max(table))) for side in inches)
    dark, light, patch = theme.GROUNDS[ground]
    colours = blend(dark, light, (noise(rng, (rows, columns), inches, 7, 4) - 0.5) * 2.4 + 0.5)
    colours = blend(colours, patch, (noise(rng, (rows, columns), inches, 6, 4) - 0.5) * 4)
    shading = surface_of(colours * 255 / lightest(ground))
    return pygame.transform.smoothscale_by(shading, 5)


@lru_cache(maxsize=4)
def _litter(ground: str, table: Size) -> list[tuple[str, float, Point, int]]:
    rng = stream("litter", ground)
    kinds = _LITTER[ground]
    number = min(_MOST_LITTER, round(table[0] * table[1] / _SQUARE_INCHES_EACH))
    spots = (rng.random((number, 2)) * table).tolist()
    return [(*kinds[n % len(kinds)], (x, y), n % 7) for n, (x, y) in enumerate(spots)]


@lru_cache(maxsize=64)
def _strewn(name: str, variant: int, unit: int) -> stock.Picture:
    turn = variant * 53
    sprite = stock.picture(name, unit, variant, turn)
    turned = pygame.transform.rotozoom(sprite.surface, -turn, 1)
    turned.fill((235, 235, 225, 205), None, pygame.BLEND_RGBA_MULT)
    return stock.Picture(turned, sprite.unit)
