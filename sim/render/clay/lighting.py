"""Casts a sculpture into a map of heights, and lights it: warm from the north-west, cool in shade.

Both jobs yield between their steps, so that the window can spread one over several frames.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from pygame import Surface

from sim.geometry.plane import heading
from sim.render.art.texture import Field, pixels_of, stream, surface_from
from sim.render.clay.shapes import NOTHING, Clay, Stuff
from sim.render.studio import Job, finished
from sim.render.theme import Colour, mix

SUN = 315
"""The bearing that light comes from."""
_WARM = np.array((0.93, 0.84, 0.68), np.float32)
_COOL = np.array((0.44, 0.48, 0.58), np.float32)
_SHADOW = np.array((10, 10, 18), np.float32)
_STEEPNESS = 2.4
"""The height that casts a shadow one unit long. It is a high sun, to keep shadows close."""
_PIXELS_A_STEP = 10_000


@dataclass(frozen=True)
class Cast:
    heights: Field
    made_of: NDArray[np.intp]
    stuffs: list[Stuff]
    scale: float


def cast(clay: Clay, reach: float, pixels: int, wraps: bool = False) -> Job[Cast]:
    """The square within `reach` of the origin. One that `wraps` is a seamless tile."""
    scale = pixels / (2 * reach)
    heights = np.full((pixels, pixels), NOTHING)
    made_of = np.zeros((pixels, pixels), np.intp)
    stuffs = {Stuff((0, 0, 0), 0): 0}
    for solid in clay.solids:
        west, south, east, north = solid.shape.bounds()
        left, top = int((west + reach) * scale) - 1, int((reach - north) * scale) - 1
        right, bottom = int((east + reach) * scale) + 2, int((reach - south) * scale) + 2
        if not wraps:
            left, top, right, bottom = (min(pixels, max(0, n)) for n in (left, top, right, bottom))
        x = (np.arange(left, right, dtype=np.float32) + 0.5) / scale - reach
        y = reach - (np.arange(top, bottom, dtype=np.float32)[:, None] + 0.5) / scale
        new = solid.shape.heights(x, y)
        area: tuple[slice | NDArray[np.intp], ...] = np.s_[top:bottom, left:right]
        if wraps:
            area = np.ix_(np.arange(top, bottom) % pixels, np.arange(left, right) % pixels)
        old = heights[area]
        if solid.painted:
            shows = (new > NOTHING) & (old > NOTHING)
        else:
            shows = new > old
            heights[area] = np.maximum(old, new)
        made_of[area] = np.where(shows, stuffs.setdefault(solid.stuff, len(stuffs)), made_of[area])
        yield
    return Cast(heights, made_of, list(stuffs), scale)


def lit(
    cast: Cast, turn: float = 0, dye: Colour = (255, 255, 255), ink: float = 0, shade: float = 0.1
) -> Job[Surface]:
    """Lit as it would be after turning by `turn`, though it is not turned here.

    `ink` is the width of its dark outline, and `shade` the length of its shadow on the ground.
    """
    solid = (cast.heights > NOTHING).astype(np.float32)
    heights = cast.heights.clip(0)
    yield
    dyes = np.array([_dyed(stuff, dye) for stuff in cast.stuffs], np.float32)
    traits = np.array([(stuff.gloss, stuff.rough, stuff.glow) for stuff in cast.stuffs], np.float32)
    gloss, rough, glow = traits.T
    roughness = rough.take(cast.made_of)
    yield
    pits = _pits(len(heights), max(1, round(cast.scale / 55))) * roughness
    yield
    direct, glint = yield from _sunlight(heights, pits, cast.scale, SUN - turn)
    surroundings = yield from _blurring(heights, 0.09 * cast.scale)
    tallest = None
    if ink:
        tallest = _spread(heights + solid * 0.2, max(1, round(ink * cast.scale)))
        yield
    shadow = _towards(solid, SUN - turn, shade * cast.scale)
    shadow = yield from _blurring(shadow, shade * cast.scale * 0.7)
    pixels = np.empty((*heights.shape, 4), np.uint8)
    yield
    for rows in _bands(len(heights)):
        made_of = cast.made_of[rows]
        colours = dyes[made_of] * (1 + 0.13 * pits[rows])[..., None]
        hollow = surroundings[rows] - heights[rows]
        open_sky = (1 - 2.6 * hollow).clip(0.3, 1.08)
        light = _COOL * open_sky[..., None] + _WARM * (direct[rows] * np.sqrt(open_sky))[..., None]
        colours *= light + (1.1 - light) * glow[made_of][..., None]
        colours += (glint[rows] * gloss[made_of] * 235)[..., None]
        cover = body = solid[rows]
        if tallest is not None:
            colours *= (1 - (3.5 * (tallest[rows] - heights[rows] - 0.33)).clip(0, 0.55))[..., None]
            cover = np.maximum(body, (tallest[rows] > 0) * np.float32(0.88))
        colours = colours * body[..., None] + _SHADOW * (1 - body)[..., None]
        pixels[rows] = pixels_of(colours, cover + (1 - cover) * shadow[rows] * 0.6)
        yield
    return surface_from(pixels)


def _bands(side: int) -> list[slice]:
    """The rows of a square picture, a step's worth at a time."""
    rows = max(1, _PIXELS_A_STEP // side)
    return [slice(top, top + rows) for top in range(0, side, rows)]


def _dyed(stuff: Stuff, dye: Colour) -> list[float]:
    tint = mix((255, 255, 255), dye, stuff.dyed)
    return [own * part / 255 for own, part in zip(stuff.colour, tint, strict=True)]


def _sunlight(heights: Field, pits: Field, scale: float, sun: float) -> Job[tuple[Field, Field]]:
    """How squarely the sun falls on each pixel, and how brightly it glints there."""
    bumpy = heights + pits * 0.007
    east = _slope(bumpy, 1) * -scale
    yield
    north = _slope(bumpy, 0) * scale
    yield
    up = 1 / np.sqrt(1 + east * east + north * north)
    sun_east, sun_north = heading(sun)
    sunward = (east * sun_east + north * sun_north) * up
    blocked = np.zeros_like(heights)
    yield
    for far in (0.025, 0.055, 0.095, 0.15):
        blocker = _towards(heights, sun, far * scale) - heights - far * _STEEPNESS
        blocked = np.maximum(blocked, blocker)
        yield
    shaded = yield from _blurring((blocked * 12).clip(0, 1), 0.02 * scale)
    sunny = 1 - 0.72 * shaded
    direct = (0.68 * sunward + 0.73 * up).clip(0) * sunny
    yield
    glint = (0.37 * sunward + 0.93 * up).clip(0.5) ** 26 * sunny
    yield
    return direct, glint


def _slope(heights: Field, axis: int) -> Field:
    """The gentler of the slopes on either side of each pixel, so that a drop is no slope."""
    behind = heights - np.roll(heights, 1, axis)
    ahead = np.roll(behind, -1, axis)
    return np.where(np.abs(behind) < np.abs(ahead), behind, ahead)


def _towards(values: Field, bearing: float, pixels: float) -> Field:
    """What lies so far from each pixel along a bearing."""
    east, north = heading(bearing)
    return np.roll(values, (round(north * pixels), round(-east * pixels)), (0, 1))


def _spread(values: Field, pixels: int) -> Field:
    """The greatest value near each pixel."""
    for axis in (0, 1):
        nearby = np.maximum(np.roll(values, pixels, axis), np.roll(values, -pixels, axis))
        values = np.maximum(values, nearby)
    return values


def blurred(values: Field, pixels: float) -> Field:
    return finished(_blurring(values, pixels))


def _blurring(values: Field, pixels: float) -> Job[Field]:
    stride = round(pixels / 1.6)
    while stride:
        for axis in (0, 1):
            values = (values + np.roll(values, stride, axis) + np.roll(values, -stride, axis)) / 3
            yield
        stride //= 3
    return values


def _pits(pixels: int, grain: int) -> Field:
    tile = _pitted_tile(grain)
    repeats = math.ceil(pixels / len(tile))
    return np.tile(tile, (repeats, repeats))[:pixels, :pixels]


@cache
def _pitted_tile(grain: int) -> Field:
    specks = blurred(stream("pits").standard_normal((256, 256), np.float32), 1.6 * grain)
    specks = blurred(specks, 1.6)
    pits: Field = specks / specks.std()
    return pits
