"""What makes a table illegal in any game. Files, the referee and the tests all ask here."""

from collections.abc import Iterator, Sequence
from math import dist

import numpy as np
import shapely

from sim.engine.battle import Battle
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.queries.rulings import Faults
from sim.engine.table.heights import is_block, parts_of, works
from sim.geometry.bases import Footprint
from sim.geometry.plane import EPS
from sim.geometry.prisms import HEADROOM, Prism


def objection(battle: Battle, piece: Model | Marker | Terrain) -> str | None:
    """Why a piece may not stand where it does, among the others on the table."""
    if not piece.footprint.on_table(battle.scenario.table):
        return f"{piece.name} would be off the table"
    at = piece.footprint.at
    radius = piece.footprint.radius
    others: list[Model | Terrain] = [*battle.pieces_near(at, radius), *battle.on_table()]
    for other in others:
        if dist(at, (base := other.footprint).at) > radius + base.radius:
            continue
        if (type(other), other.id) != (type(piece), piece.id) and _clash(battle, piece, other):
            return f"{piece.name} would overlap {other.name}"
    return None


def obstacles_for(battle: Battle, model: Model) -> list[Terrain | Prism | Model]:
    """Everything that a model may not stand on, at its own height."""
    blocks = [p for p in battle.terrain.values() if is_block(battle, p)]
    level = [other for other in battle.on_table() if abs(other.z - model.z) < HEADROOM - EPS]
    others = [other for other in level if other.id != model.id]
    return [*blocks, *works(battle).walls(model.z), *others]


def solids_for(battle: Battle, model: Model) -> list[Footprint]:
    return [thing.footprint for thing in obstacles_for(battle, model)]


def faults(battle: Battle) -> Iterator[tuple[Model | Marker | Terrain | None, str]]:
    """Each piece that stands illegally, and why."""
    width, depth = table = battle.scenario.table
    solid: list[Model | Terrain] = [*battle.terrain.values(), *battle.on_table()]
    pieces: list[Model | Marker | Terrain] = [*solid, *battle.markers.values()]
    for piece in pieces:
        if not piece.footprint.on_table(table):
            yield piece, f'it lies off the {width:g}×{depth:g}" table'
    for first, second in _neighbours(solid):
        if _clash(battle, solid[first], solid[second]):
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


def _clash(battle: Battle, a: Model | Marker | Terrain, b: Model | Terrain) -> bool:
    if isinstance(a, Marker):
        return False
    if isinstance(a, Terrain):
        if isinstance(b, Terrain):
            return _terrain_clashes(a, b)
        return _stands_inside(battle, b, a)
    if isinstance(b, Terrain):
        return _stands_inside(battle, a, b)
    one_above_the_other = abs(a.z - b.z) >= HEADROOM - EPS
    return not one_above_the_other and a.footprint.overlaps(b.footprint)


def _stands_inside(battle: Battle, model: Model, piece: Terrain) -> bool:
    if not battle.scenario.system.enters(piece):
        if not piece.traits.impassable:
            return False
        if not piece.parts:
            return piece.footprint.overlaps(model.footprint)
    if not piece.shape.near(model.at, model.footprint.radius):
        return False
    in_the_way = (part for part in parts_of(piece) if part.stops(model.z))
    return any(part.footprint.overlaps(model.footprint) for part in in_the_way)


def _terrain_clashes(a: Terrain, b: Terrain) -> bool:
    """A built piece may stand in water or on a road, and a bridge may rest on a deck."""
    if (a.parts and _is_flat(b)) or (b.parts and _is_flat(a)):
        return False
    if not a.footprint.overlaps(b.footprint):
        return False
    if not (a.parts and b.parts):
        return True
    return any(_parts_clash(first, second) for first in a.built for second in b.built)


def _is_flat(piece: Terrain) -> bool:
    return not (piece.parts or piece.traits.impassable or piece.traits.blocks_sight)


def _parts_clash(a: Prism, b: Prism) -> bool:
    one_deck = a.platform and b.platform and abs(a.top - b.top) < EPS
    return not one_deck and a.overlaps(b)
