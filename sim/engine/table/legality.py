"""What makes a table illegal in any game. Files, the referee and the tests all ask here."""

from collections.abc import Iterator, Sequence
from math import dist

import numpy as np
import shapely

from sim.engine.battle import Battle
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.queries.rulings import Faults
from sim.geometry.plane import EPS
from sim.geometry.prisms import HEADROOM, PLATFORM


def objection(battle: Battle, piece: Model | Marker | Terrain) -> str | None:
    """Why a piece may not stand where it does, among the others on the table."""
    if not piece.footprint.on_table(battle.scenario.table):
        return f"{piece.name} would be off the table"
    at, radius = piece.footprint.at, piece.footprint.radius
    others: list[Model | Terrain] = [*battle.pieces_near(at, radius), *battle.on_table()]
    for other in others:
        if dist(at, (base := other.footprint).at) > radius + base.radius:
            continue
        if (type(other), other.id) != (type(piece), piece.id) and _clash(piece, other):
            return f"{piece.name} would overlap {other.name}"
    return None


def faults(battle: Battle) -> Iterator[tuple[Model | Marker | Terrain | None, str]]:
    """Each piece that stands illegally, and why."""
    width, depth = table = battle.scenario.table
    solid: list[Model | Terrain] = [*battle.terrain.values(), *battle.on_table()]
    pieces: list[Model | Marker | Terrain] = [*solid, *battle.markers.values()]
    for piece in pieces:
        if not piece.footprint.on_table(table):
            yield piece, f'it lies off the {width:g}×{depth:g}" table'
    for first, second in _neighbours(solid):
        if _clash(solid[first], solid[second]):
            yield solid[second], f"it overlaps {solid[first].id!r}"
    for text in battle.gather(Faults()):
        yield None, text


def _neighbours(pieces: Sequence[Model | Terrain]) -> list[tuple[int, int]]:
    """The pairs that are close enough to need a look."""
    if not pieces:
        return []
    x, y, radius = np.array([(*piece.at, piece.footprint.radius) for piece in pieces]).T
    boxes = shapely.box(x - radius, y - radius, x + radius, y + radius)
    return sorted((a, b) for a, b in shapely.STRtree(boxes).query(boxes).T.tolist() if a < b)


def _clash(a: Model | Marker | Terrain, b: Model | Terrain) -> bool:
    if isinstance(a, Marker):
        return False
    for piece, other in ((a, b), (b, a)):
        if isinstance(piece, Terrain) and piece.parts:
            return _meets_parts(piece, other)
    if isinstance(a, Model) and isinstance(b, Model):
        if abs(a.z - b.z) >= HEADROOM - EPS:  # One stands on a deck above the other.
            return False
    elif isinstance(a, Model) != isinstance(b, Model):
        piece = a if isinstance(a, Terrain) else b
        if isinstance(piece, Terrain) and not piece.traits.impassable:
            return False
    return a.footprint.overlaps(b.footprint)


def _meets_parts(piece: Terrain, other: Model | Terrain) -> bool:
    """A built piece may stand in water or on a road, and a bridge may rest on a deck."""
    if isinstance(other, Model):
        return any(p.stops(other.z) and p.footprint.overlaps(other.footprint) for p in piece.built)
    if not other.parts:
        flat = not (other.traits.impassable or other.traits.blocks_sight)
        return not flat and piece.footprint.overlaps(other.footprint)
    return piece.footprint.overlaps(other.footprint) and any(
        a.overlaps(b) and not (a.has(PLATFORM) and b.has(PLATFORM) and abs(a.top - b.top) < EPS)
        for a in piece.built
        for b in other.built
    )
