"""Height on the table: what there is to stand on, and measuring in three dimensions."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.parts import BUILDING, ON_TABLE, Marker, Model, Terrain
from sim.geometry.legs import Spot
from sim.geometry.plane import EPS, Point, tidy
from sim.geometry.prisms import OBSTACLE, PLATFORM, Prism
from sim.geometry.works import Works

PLAIN_HEIGHT = 2.0
"""How tall a ruin, wall or rock is when the file gives it no parts."""
STANDING_ROOM = 0.5
"""Its top is a platform if it holds a circle of more than this radius."""


def parts_of(piece: Terrain) -> tuple[Prism, ...]:
    if piece.parts or not piece.traits.impassable:
        return piece.built
    types = (OBSTACLE, PLATFORM) if piece.shape.heart > STANDING_ROOM else (OBSTACLE,)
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


@lru_cache(maxsize=32)
def _works(named: tuple[tuple[Prism, str], ...]) -> Works:
    return Works([replace(part, name=name) for part, name in named])


def works_of(pieces: Iterable[Terrain]) -> Works:
    return _works(tuple((part, part_name(piece, part)) for piece, part in every_part(pieces)))


def entered(battle: Battle) -> list[Terrain]:
    """The pieces among whose parts this game's models move."""
    enters = battle.scenario.system.enters
    return battle.remember("entered", lambda: list(filter(enters, battle.terrain.values())))


def is_block(battle: Battle, piece: Terrain) -> bool:
    """Whether this game's models must go round the whole of a piece."""
    return piece.traits.impassable and not battle.scenario.system.enters(piece)


def building_at(battle: Battle, at: Point) -> Terrain | None:
    return next((piece for piece in battle.pieces(BUILDING) if piece.shape.holds(at)), None)


def works(battle: Battle) -> Works:
    return battle.remember("works", lambda: works_of(entered(battle)))


def floor_at(battle: Battle, z: float) -> BaseGeometry:
    """All the platforms at one height."""
    decks = [part for part in works(battle).prisms if part.platform and abs(part.top - z) <= EPS]
    return shapely.union_all([deck.outline.polygon for deck in decks])


def supported(battle: Battle, model: Model) -> bool:
    """On the floor, or on a platform."""
    if not model.z:
        return True
    return any(part.bears(model.at, model.z) for part in works(battle).near(*model.at, 0))


def spot_of(piece: Model | Marker) -> Spot:
    return (*piece.at, piece.z)


def stood(model: Model, spot: Sequence[float]) -> Model:
    """A copy of a model that stands at a spot."""
    return model.but(at=tidy((spot[0], spot[1])), z=round(float(spot[2]), 9) + 0.0, where=ON_TABLE)
