"""Smooth shapes in pixels: boxes, lines, arrows, washes and labels."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import pygame
from pygame import FRect, Rect, Surface

from sim.geometry.plane import Point, between
from sim.render import theme
from sim.render.text import lettering, line_height, width_of, wrap
from sim.render.theme import Colour


def clear(width: float, height: float, colour: Colour = (0, 0, 0)) -> Surface:
    surface = Surface((max(1, round(width)), max(1, round(height))), pygame.SRCALPHA)
    if any(colour):
        surface.fill((*colour, 0))
    return surface


def bands(area: Rect, pixels: int = 60_000) -> list[Rect]:
    """An area cut into strips of about so many pixels, for work that is spread over frames."""
    rows = max(1, pixels // max(1, area.w))
    return [area.clip(area.x, top, area.w, rows) for top in range(area.top, area.bottom, rows)]


def centred(surface: Surface, sprite: Surface, at: Point, alpha: float = 1.0) -> None:
    corner = round(at[0] - sprite.width / 2), round(at[1] - sprite.height / 2)
    faded(surface, sprite, corner, alpha)


def faded(surface: Surface, sprite: Surface, corner: Rect | Point, alpha: float) -> None:
    if alpha >= 1:
        surface.blit(sprite, corner)
        return
    sprite.set_alpha(round(255 * max(0, alpha)))
    surface.blit(sprite, corner)
    sprite.set_alpha(255)


def turned(sprite: Surface, degrees: float) -> Surface:
    """A copy, turned clockwise. A quarter turn loses nothing."""
    if degrees % 90 == 0:
        return pygame.transform.rotate(sprite, -degrees)
    return pygame.transform.rotozoom(sprite, -degrees, 1)


def zoomed(sprite: Surface, factor: float, smooth: bool = True) -> Surface:
    """Its sides are even, so that it stays centred on the same pixel as others."""
    size = [max(2, 2 * round(side * factor / 2)) for side in sprite.size]
    return (pygame.transform.smoothscale if smooth else pygame.transform.scale)(sprite, size)


def resized(
    sprite: Surface, box: FRect, clip: Rect, smooth: bool = True, scratch: Surface | None = None
) -> tuple[Surface, Rect]:
    """A sprite stretched over a box, and where it lies. What is far outside `clip` is left out.

    It is made on `scratch` if it fits, since fresh memory for a whole view costs half a frame.
    """
    across = box.w / sprite.width
    down = box.h / sprite.height
    left = max(0, math.floor((clip.left - box.x) / across))
    top = max(0, math.floor((clip.top - box.y) / down))
    right = min(sprite.width, math.ceil((clip.right - box.x) / across))
    bottom = min(sprite.height, math.ceil((clip.bottom - box.y) / down))
    area = Rect(round(box.x + left * across), round(box.y + top * down), 0, 0)
    if right <= left or bottom <= top:
        return clear(1, 1), area
    area.w = max(1, round(box.x + right * across) - area.x)
    area.h = max(1, round(box.y + bottom * down) - area.y)
    part = sprite.subsurface(left, top, right - left, bottom - top)
    if part.size == area.size:
        return part, area
    scale = pygame.transform.smoothscale if smooth else pygame.transform.scale
    if scratch and area.w <= scratch.width and area.h <= scratch.height:
        return scale(part, area.size, scratch.subsurface((0, 0), area.size)), area
    return scale(part, area.size), area


def tiled(surface: Surface, tile: Surface, corner: Point, zoom: float) -> None:
    """Cover the surface's clip with a square tile, one copy of which has this top left corner."""
    clip = surface.get_clip()
    side = tile.width * zoom
    columns = range(
        int((clip.left - corner[0]) // side), math.ceil((clip.right - corner[0]) / side)
    )
    rows = range(int((clip.top - corner[1]) // side), math.ceil((clip.bottom - corner[1]) / side))
    boxes = [
        FRect(corner[0] + x * side, corner[1] + y * side, side, side) for x in columns for y in rows
    ]
    if side * side < clip.w * clip.h:
        whole = pygame.transform.smoothscale(tile, (math.ceil(side), math.ceil(side)))
        surface.blits([(whole, (round(box.x), round(box.y))) for box in boxes], False)
    else:
        surface.blits([resized(tile, box, clip) for box in boxes], False)


@lru_cache(maxsize=256)
def _corners(radius: int, colour: Colour) -> Surface:
    large = clear(radius * 8, radius * 8, colour)
    pygame.draw.circle(large, colour, (radius * 4, radius * 4), radius * 4)
    return pygame.transform.smoothscale(large, (radius * 2, radius * 2))


def box(
    surface: Surface,
    rect: Rect,
    colour: Colour,
    radius: int,
    edge: Colour | None = None,
    width: int = 2,
) -> None:
    """A rounded rectangle, with an edge if asked."""
    if 0 < rect.w * rect.h <= 20_000 and rect.w > 0:
        surface.blit(_small_box(rect.size, colour, radius, edge, width), rect)
    else:
        _box(surface, rect, colour, radius, edge, width)


@lru_cache(maxsize=256)
def _small_box(
    size: tuple[int, int], colour: Colour, radius: int, edge: Colour | None, width: int
) -> Surface:
    sprite = clear(*size, edge or colour)
    _box(sprite, sprite.get_rect(), colour, radius, edge, width)
    return sprite


def _box(
    surface: Surface,
    rect: Rect,
    colour: Colour,
    radius: int,
    edge: Colour | None = None,
    width: int = 0,
) -> None:
    if edge:
        _box(surface, rect, edge, radius)
        rect = rect.inflate(-2 * width, -2 * width)
        radius = radius - width
    r = max(0, min(radius, rect.w // 2, rect.h // 2))
    if rect.w <= 0 or rect.h <= 0:
        return
    for part in (
        rect.inflate(0, -2 * r),
        (rect.x + r, rect.y, rect.w - 2 * r, r),
        (rect.x + r, rect.bottom - r, rect.w - 2 * r, r),
    ):
        surface.fill(colour, surface.get_clip().clip(part))
    if r:
        disc = _corners(r, colour)
        for x, u in ((rect.x, 0), (rect.right - r, r)):
            for y, v in ((rect.y, 0), (rect.bottom - r, r)):
                surface.blit(disc, (x, y), (u, v, r, r))


def disc(surface: Surface, at: Point, radius: float, colour: Colour, width: float = 0) -> None:
    radius = max(1, round(radius))
    width = round(width) or int(width > 0)
    if radius > 60:
        pygame.draw.aacircle(surface, colour, at, radius, width)
    else:
        centred(surface, _small_disc(radius, colour, width), at)


@lru_cache(maxsize=256)
def _small_disc(radius: int, colour: Colour, width: int) -> Surface:
    side = 2 * radius + 2
    large = clear(side * 3, side * 3, colour)
    pygame.draw.circle(large, colour, (side * 1.5, side * 1.5), radius * 3 + 1, width * 3)
    return pygame.transform.smoothscale(large, (side, side))


def line(surface: Surface, points: Sequence[Point], colour: Colour, width: float = 1) -> None:
    if len(points) < 2:
        return
    if width < 1.75:
        pygame.draw.aalines(surface, colour, False, points)
        return
    for start, end in pairwise(points):
        pygame.draw.aaline(surface, colour, start, end, round(width))


def dashed(
    surface: Surface, points: Sequence[Point], colour: Colour, width: float, dash: float = 0
) -> None:
    dash = dash or 3 * width + 3
    pitch = 1.8 * dash
    visible = FRect(surface.get_clip()).inflate(2 * pitch, 2 * pitch)
    done = 0.0
    for start, end in pairwise(points):
        length = math.dist(start, end)
        seen = visible.clipline(start, end) if length else None
        if seen:  # Close up, most of a long line is out of view.
            first, last = sorted(done + math.dist(start, point) for point in seen)
            for n in range(int(first / pitch), int(last / pitch) + 1):
                low = max(0.0, n * pitch - done)
                high = min(length, n * pitch + dash - done)
                if high > low:
                    ends = between(start, end, low / length), between(start, end, high / length)
                    line(surface, ends, colour, width)
        done += length


def polygon(surface: Surface, points: Sequence[Point], colour: Colour) -> None:
    pygame.draw.polygon(surface, colour, points)
    pygame.draw.aalines(surface, colour, True, points)


def diamond(surface: Surface, at: Point, radius: float, colour: Colour) -> None:
    x, y = at
    polygon(surface, [(x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)], colour)


def film(
    rings: Sequence[Sequence[Point]], colour: Colour, alpha: float, view: Rect
) -> tuple[Surface, Rect]:
    """A see-through polygon (its outer ring, then its holes) on a sheet, and where that lies."""
    xs, ys = zip(*rings[0], strict=True)
    area = Rect(min(xs), min(ys), max(xs) - min(xs) + 2, max(ys) - min(ys) + 2).clip(view)
    sheet = Surface(area.size, pygame.SRCALPHA)
    for n, ring in enumerate(rings if area.w and len(xs) > 2 else ()):
        shifted = [(x - area.x, y - area.y) for x, y in ring]
        pygame.draw.polygon(sheet, (*colour, 0 if n else round(255 * alpha)), shifted)
    return sheet, area


def wash(surface: Surface, rings: Sequence[Sequence[Point]], colour: Colour, alpha: float) -> None:
    surface.blit(*film(rings, colour, alpha, surface.get_clip()))


def arrow(surface: Surface, points: Sequence[Point], colour: Colour, width: float) -> None:
    """A line with a head at its last point."""
    tip = points[-1]
    head = width * 3.6
    shaft = [point for point in points[:-1] if math.dist(point, tip) > head] or [points[0]]
    if (length := math.dist(shaft[-1], tip)) < 1:
        return
    neck = between(tip, shaft[-1], min(1.0, head / length))
    dx, dy = (tip[0] - neck[0]) * 0.55, (tip[1] - neck[1]) * 0.55
    line(surface, [*shaft, between(neck, tip, 0.2)], colour, width)
    polygon(surface, [tip, (neck[0] - dy, neck[1] + dx), (neck[0] + dy, neck[1] - dx)], colour)


def label(
    surface: Surface,
    words: str,
    at: Point,
    size: int,
    colour: Colour = theme.TEXT,
    lines: Sequence[str] = (),
    below: bool = False,
    small: int = 0,
) -> Rect:
    """A dark tag whose bottom (or top) middle is `at`, kept inside what can be drawn on."""
    bounds = surface.get_clip().inflate(-8, -8)
    small = small or round(size * 0.88)
    widest = max(size * 4, min(bounds.w - size * 2, size * 26))
    rows = [(row, size, colour, True) for row in wrap(words, size, widest, True)]
    rows += [(row, small, theme.TEXT, False) for text in lines for row in wrap(text, small, widest)]
    width = max(width_of(row, points, bold) for row, points, _, bold in rows) + round(size * 1.2)
    rect = Rect(0, 0, width, sum(line_height(points) for _, points, _, _ in rows) + size // 3)
    rect.midtop = round(at[0]), round(at[1]) - (0 if below else rect.h)
    rect.clamp_ip(bounds)
    box(surface, rect, theme.INK, round(size * 0.8))
    y = rect.y + size // 6
    for row, points, ink, bold in rows:
        sprite = lettering(row, points, ink, bold)
        surface.blit(sprite, (rect.centerx - sprite.width // 2, y))
        y += sprite.height
    return rect
