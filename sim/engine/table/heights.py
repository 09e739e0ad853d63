"""Height on the table: what there is to stand on, and measuring in three dimensions."""

import math
from collections.abc import Iterable, Iterator

from sim.engine.parts import Marker, Model, Terrain
from sim.geometry.plane import EPS, Point
from sim.geometry.prisms import OBSTACLE, PLATFORM, Prism

PLAIN_HEIGHT = 2.0
"""How tall a ruin, wall or rock is when the file gives it no parts."""


def parts_of(piece: Terrain) -> tuple[Prism, ...]:
    if piece.parts or not piece.traits.impassable:
        return piece.built
    types = (OBSTACLE, PLATFORM) if piece.shape.heart > 0.5 else (OBSTACLE,)
    return (Prism(piece.shape, 0.0, PLAIN_HEIGHT, types),)


def every_part(pieces: Iterable[Terrain]) -> Iterator[tuple[Terrain, Prism]]:
    return ((piece, part) for piece in pieces for part in parts_of(piece))


def part_name(piece: Terrain, part: Prism) -> str:
    return f"the {part.name} of {piece.name}" if part.name else piece.name


def surfaces(pieces: Iterable[Terrain], at: Point) -> list[float]:
    """The heights at which a base's centre could rest at a spot, from the floor up."""
    near = (piece for piece in pieces if piece.shape.near(at, EPS))
    tops = {p.top for _, p in every_part(near) if not p.low and p.bears(at, p.top)}
    return sorted({0.0, *tops})


def bearer(pieces: Iterable[Terrain], at: Point, z: float) -> Terrain | None:
    """The piece with a platform under this centre. Where a bridge meets a deck, the deck."""
    near = [piece for piece in pieces if piece.shape.near(at, EPS)] if z else []
    under = [piece for piece, part in every_part(near) if part.bears(at, z)]
    return min(under, key=lambda piece: piece.kind == "bridge", default=None)


def span(a: Model | Marker, b: Model | Marker) -> float:
    """Between the nearest points of two bases."""
    return math.hypot(a.footprint.gap(b.footprint), a.z - b.z)
