"""A building as a regiment uses it: the rectangle of its walls, and the room inside."""

import math
from itertools import product

from sim.engine.battle import Battle
from sim.engine.parts import BUILDING, Terrain
from sim.geometry.bases import Base
from sim.geometry.blocks import Block
from sim.geometry.buildings import WALL
from sim.geometry.plane import bearing_to, heading
from sim.geometry.prisms import PLATFORM
from sim.systems.regiments.units import Mark, Quarters, Regiment, regiments

SHOTS_A_FLOOR = 5
ASSAULT_PARTY = 10
"""So many models of each side fight in an assault."""
_SPARE = 0.02
"""Inches left between a base and a wall, so that rounding never puts one inside the other."""


def walls_of(battle: Battle, building: Terrain) -> Block:
    """The least rectangle about it. A garrison is measured to and charged as this."""

    def measure() -> Block:
        box = building.shape.polygon.minimum_rotated_rectangle
        first, second, third, *_ = box.exterior.coords  # type: ignore[attr-defined]
        width, depth = math.dist(second, third), math.dist(first, second)
        block = Block((0, 0), round(bearing_to(first, second), 9), width, depth)
        return block.centred((box.centroid.x, box.centroid.y))

    return battle.remember(("walls of", building.id), measure)


def floors_of(building: Terrain) -> list[float]:
    """The height of each, from the ground up."""
    return sorted({0.0, *(part.top for part in building.built if part.has(PLATFORM))})


def standing_room(battle: Battle, building: Terrain, base: Base) -> list[list[Quarters]]:
    """For each floor, every place for such a base, the outermost first."""

    def survey() -> list[list[Quarters]]:
        return [_on_a_floor(battle, building, base, z) for z in floors_of(building)]

    return battle.remember(("standing room", building.id, base), survey)


def _on_a_floor(battle: Battle, building: Terrain, base: Base, z: float) -> list[Quarters]:
    walls = walls_of(battle, building)
    files = int((walls.width - 2 * (WALL + _SPARE)) / base.width)
    ranks = int((walls.depth - 2 * (WALL + _SPARE)) / base.depth)
    solids = [part.footprint for part in building.built if part.stops(z)]
    found = []
    for rank, file in product(range(ranks), range(files)):
        right = (file - (files - 1) / 2) * base.width
        ahead = (rank - (ranks - 1) / 2) * base.depth - walls.depth / 2
        at = walls.place(right, ahead)
        footprint = base.footprint(at, walls.facing)
        borne = not z or any(part.bears(at, z) for part in building.built)
        clear = not any(solid.overlaps(footprint) for solid in solids)
        if borne and clear and footprint.wholly_in(building.shape):
            inwards = min(rank, file, ranks - 1 - rank, files - 1 - file)
            found.append((inwards, (round(right, 9), round(ahead, 9), z)))
    return [place for _, place in sorted(found, key=lambda each: each[0])]


def garrison_of(battle: Battle, building: str) -> Regiment | None:
    return next((unit for unit in regiments(battle) if unit.building == building), None)


def why_not_garrison(battle: Battle, unit: Regiment, building: Terrain) -> str:
    """Why a unit cannot be in a building, however near it stands."""
    if not unit.troop.infantry:
        return "only infantry may enter a building"
    if holder := garrison_of(battle, building.id):
        return f"{holder.does('hold')} it"
    room = sum(map(len, standing_room(battle, building, unit.troop.base)))
    if room < unit.size:
        return f"it has room for {room} of their {unit.size}"
    walls = walls_of(battle, building)
    for other in regiments(battle):
        if other.id != unit.id and walls.overlaps(other.block):
            return f"{other.name} would be in the way"
    return ""


def inside(battle: Battle, unit: Regiment, building: Terrain) -> Regiment:
    """A unit as the garrison. It fills the top floor first, where it is best seen."""
    walls = walls_of(battle, building)
    floors = standing_room(battle, building, unit.troop.base)
    places = tuple(place for floor in reversed(floors) for place in floor)[: unit.size]
    size = round(walls.width, 9), round(walls.depth, 9)
    unit = unit.but(building=building.id, walls=size, quarters=places, loose=False)
    return unit.at(walls).marked(Mark.GARRISON, len(floors))


def in_the_open(unit: Regiment) -> Regiment:
    """A garrison back in its ranks, which has yet to be put somewhere."""
    ranked = unit.but(building="", walls=(0.0, 0.0), quarters=())
    return ranked.without(Mark.GARRISON, Mark.POSTED)


def turned_out(unit: Regiment, bearing: float) -> Regiment:
    """A garrison in its ranks just outside the walls, facing away from them."""
    walls = unit.block
    ranked = in_the_open(unit)
    start = ranked.block.centred(walls.centre, bearing)
    far = walls.reach(*heading(bearing)) + start.depth / 2 + _SPARE
    return ranked.at(start.slid(bearing, far))


def buildings(battle: Battle) -> list[Terrain]:
    return battle.pieces(BUILDING)
