"""Noise, and arrays into surfaces. Arrays are indexed [row, column], from the top left."""

from zlib import crc32

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image

from sim.geometry.plane import Point
from sim.render.theme import Colour

Field = NDArray[np.floating]


def stream(*seeds: object) -> np.random.Generator:
    """Art has dice of its own, and the same seeds always draw the same art."""
    return np.random.default_rng(crc32(repr(seeds).encode()))


def stretched(grid: NDArray[np.floating], shape: tuple[int, int], smooth: bool = False) -> Field:
    """A small grid resampled to `shape`, corner to corner."""
    field = grid.astype(np.float32)
    for axis, count in enumerate(shape):
        at = np.linspace(0, field.shape[axis] - 1.001, count, dtype=np.float32)
        low = at.astype(np.intp)
        share = at - low.astype(np.float32)
        if smooth:
            share = share * share * (3 - 2 * share)
        near = field.take(low, axis)
        far = field.take(low + 1, axis)
        field = near + (far - near) * np.expand_dims(share, 1 - axis)
    return field


def noise(
    rng: np.random.Generator,
    shape: tuple[int, int],
    inches: tuple[float, float],
    grain: float,
    octaves: int = 3,
) -> Field:
    """Blotches about `grain` inches wide, from 0 to 1, over an area of `inches` (down, across)."""
    total = np.zeros(shape, np.float32)
    for octave in range(octaves):
        rows, columns = (min(1024, int(side / grain * 2**octave)) + 2 for side in inches)
        total += stretched(rng.random((rows, columns)), shape, smooth=True) * 0.5**octave
    return total / np.float32(2 - 0.5 ** (octaves - 1))


def cut_out(field: Field, corners: Field, shape: tuple[int, int]) -> Field:
    """A slanting part of a field, by the column and row of its NW, NE and SW corners."""
    start, right, below = corners
    steps = np.column_stack(((right - start) / shape[1], (below - start) / shape[0], start))
    part = Image.fromarray(field).transform(
        shape[::-1], Image.Transform.AFFINE, steps.ravel().tolist(), Image.Resampling.BILINEAR
    )
    return np.asarray(part)


def blend(low: Colour | Field, high: Colour | Field, share: Field) -> Field:
    """Colours between two, as [row, column, channel]."""
    start = np.asarray(low, np.float32)
    end = np.asarray(high, np.float32)
    colours: Field = start + (end - start) * share.clip(0, 1)[..., None]
    return colours


def surface_of(colours: Field, alpha: Field | float = 1.0) -> pygame.Surface:
    return surface_from(pixels_of(colours, alpha))


def pixels_of(colours: Field, alpha: Field | float) -> NDArray[np.uint8]:
    """As bytes of blue, green, red and alpha, which is the screen's order."""
    rows, columns, _ = colours.shape
    pixels = np.empty((rows, columns, 4), np.uint8)
    pixels[..., :3] = colours[..., ::-1].clip(0, 255)
    pixels[..., 3] = np.clip(alpha, 0, 1) * 255
    return pixels


def surface_from(pixels: NDArray[np.uint8]) -> pygame.Surface:
    rows, columns, _ = pixels.shape
    return pygame.image.frombuffer(pixels.tobytes(), (columns, rows), "BGRA").copy()


def from_segment(x: Field, y: Field, start: Point, end: Point) -> tuple[Field, Field]:
    """How far along a segment each point's nearest one is, and the square of the distance."""
    dx = end[0] - start[0]
    dy = end[1] - start[1]
    east = x - start[0]
    north = y - start[1]
    squared_length = dx * dx + dy * dy + 1e-9
    share = east * (dx / squared_length) + north * (dy / squared_length)
    share = np.minimum(np.maximum(share, 0), 1)
    return share, (east - share * dx) ** 2 + (north - share * dy) ** 2
