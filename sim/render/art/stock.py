"""The baked scenery in `assets/scenery.zip`: sprites, each lit four ways, and seamless tiles."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import pygame
from pygame import Surface

from sim.home import ASSETS
from sim.render import paint
from sim.render.studio import GALLERY, Job, finished, off_thread

ARCHIVE = ASSETS / "scenery.zip"
TILE_SCALE = 80
"""Pixels to the inch in the largest picture of a tile."""
_QUICKLY_DECODED = 32
"""Pixels to the unit up to which a picture is not worth handing to another thread."""


@dataclass(frozen=True, eq=False)
class Picture:
    """With the origin in its middle, and `unit` pixels to each of its units."""

    surface: Surface
    unit: float

    @property
    def bytes(self) -> int:
        return 4 * self.surface.width * self.surface.height


@dataclass(frozen=True)
class _Range:
    variants: int
    units: Sequence[int]


def entry(name: str, variant: int, quarter: int, unit: int) -> str:
    """Its place in the archive. It is lit for being turned clockwise by so many quarters."""
    return f"{name}/{variant}-{quarter}-{unit}.webp"


@cache
def _archive() -> tuple[zipfile.ZipFile, dict[str, _Range]]:
    archive = zipfile.ZipFile(io.BytesIO(ARCHIVE.read_bytes()))
    found: dict[str, list[list[str]]] = {}
    for path in archive.namelist():
        name, _, numbers = path.removesuffix(".webp").partition("/")
        found.setdefault(name, []).append(numbers.split("-"))
    ranges = {
        name: _Range(len({row[0] for row in rows}), sorted({int(row[2]) for row in rows}))
        for name, rows in found.items()
    }
    return archive, ranges


def picture(name: str, unit: float, variant: int = 0, turn: float = 0) -> Picture:
    """The smallest that has about `unit` pixels to its unit, lit for being turned by `turn`."""
    path, baked = _chosen(name, unit, variant, turn)
    found: Picture | None = GALLERY.get(path)
    return found or finished(_hung(path, _decoded(path), baked))


def fetching(name: str, unit: float, variant: int = 0, turn: float = 0) -> Job[Picture]:
    """The same, for a painter that must not hold up a frame."""
    path, baked = _chosen(name, unit, variant, turn)
    if baked <= _QUICKLY_DECODED or GALLERY.get(path):
        return picture(name, unit, variant, turn)
    loaded = yield from off_thread(partial(_decoded, path))
    return (yield from _hung(path, loaded, baked))


def _chosen(name: str, unit: float, variant: int, turn: float) -> tuple[str, int]:
    """Its place in the archive, and the pixels to its unit."""
    stocked = _archive()[1][name]
    baked = next((n for n in stocked.units if n >= 0.9 * unit), stocked.units[-1])
    return entry(name, variant % stocked.variants, round(turn / 90) % 4, baked), baked


def _decoded(path: str) -> Surface:
    return pygame.image.load(io.BytesIO(_archive()[0].read(path)), path)


def _hung(path: str, loaded: Surface, unit: int) -> Job[Picture]:
    surface = yield from _in_screen_order(loaded)
    made = Picture(surface, unit)
    GALLERY.hang(path, made)
    return made


def _in_screen_order(loaded: Surface) -> Job[Surface]:
    """Blits are several times quicker between surfaces whose channels are in the same order."""
    flags = loaded.get_flags() & pygame.SRCALPHA
    surface = Surface(loaded.size, flags, 32)
    for band in paint.bands(loaded.get_rect()):
        yield
        surface.blit(loaded, band, band)
    return surface
