"""The battlefield as a regiment meets it: where there is room, and what ground it treads."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.parts import Kind, Terrain
from sim.geometry.bases import Footprint
from sim.geometry.blocks import Block
from sim.geometry.contact import slide
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Floats, Point, along, heading, off_line
from sim.systems.regiments.hooks import Hindrance, Hindrances
from sim.systems.regiments.options import edition
from sim.systems.regiments.units import Regiment, regiments

WOODS = "forest", "jungle"
VORTEX = "vortex"
DIFFICULT = *WOODS, "swamp", VORTEX
APART = 1.0
"""The 1" rule."""
STEP = 0.25
"""Inches by which a move is shortened or lengthened, in search of room to end it."""
NO_MOVE = 0.05
"""A move of fewer inches than this counts as none."""

Route = Sequence[Block]
"""Where a unit starts, each place at which its course changes, and where it ends."""


def walls(battle: Battle) -> list[Terrain]:
    return battle.remember(
        "walls", lambda: [piece for piece in battle.terrain.values() if piece.traits.impassable]
    )


class VortexGround(Terrain):
    """The ground under a vortex. Its `type` is that marker's id, and no battle records it."""

    @property
    def traits(self) -> Kind:
        return Kind()


def vortex_grounds(battle: Battle) -> list[Terrain]:
    vortices = (each for each in battle.markers.values() if each.kind == VORTEX)
    return [_vortex_ground(each.id, each.name, each.at, each.base.width / 2) for each in vortices]


@lru_cache(maxsize=64)
def _vortex_ground(marker: str, name: str, at: Point, radius: float) -> Terrain:
    id = f"{marker} at {at}"  # Whatever is cached of a piece is known by its id.
    ring = Outline(tuple(along(at, -30 * n, radius) for n in range(12)))
    return VortexGround.standing(id, name, VORTEX, ring, marker)


def vortex_spots(battle: Battle) -> tuple[Point, ...]:
    """For the key of anything cached that reads `terrain_crossed`."""
    return tuple([each.at for each in battle.markers.values() if each.kind == VORTEX])


def wall_gap(block: Block, wall: Terrain, enough: float = APART) -> float:
    """Edge to edge, negative if they overlap, and only exact up to `enough`."""
    far = block.distance(wall.at)
    if far > wall.shape.radius + enough:
        return math.inf
    if far < wall.shape.heart - 0.01:
        return -1.0
    if _clear_of(block, wall, enough + 0.01):
        return math.inf
    gap: float = wall.shape.polygon.distance(block.outline.polygon)
    return -1.0 if gap < EPS and block.outline.overlaps(wall.shape) else gap


def _clear_of(block: Block, piece: Terrain, room: float) -> bool:
    """Whether a piece lies wholly so far beyond one side of a block, which is quick to tell."""
    across: tuple[float, ...]
    ahead: tuple[float, ...]
    across, ahead = zip(*map(block.local, piece.shape.points), strict=True)
    half = block.width / 2 + room
    return (
        min(ahead) > room
        or max(ahead) < -block.depth - room
        or min(across) > half
        or max(across) < -half
    )


def others(battle: Battle, *ids: str) -> list[Regiment]:
    return [unit for unit in regiments(battle) if unit.id not in ids]


def overlap(battle: Battle, block: Block, units: Iterable[Regiment]) -> str:
    """The name of whatever leaves no room for a block."""
    if not block.on_table(battle.scenario.table):
        return "the table edge"
    for unit in units:
        if block.overlaps(unit.block):
            return unit.name
    return next((wall.name for wall in walls(battle) if wall_gap(block, wall, 0) < 0), "")


def crowding(battle: Battle, unit: Regiment, block: Block, was: Block | None = None) -> str:
    """Why a unit may not end a move as `block`. One that `was` too close may come no closer."""
    name, overlaps = too_close_to(battle, unit, block, was)
    if overlaps:
        return f"There is no room: {name} would be in the way"
    return f'{unit.name} must end 1" from {name}' if name else ""


def too_close_to(
    battle: Battle, unit: Regiment, block: Block, was: Block | None = None
) -> tuple[str, bool]:
    """The name of what is too close, if anything is, and whether the block would overlap it."""
    near = [other for other in others(battle, unit.id) if block.near(other.block, APART)]
    if blocker := overlap(battle, block, near):
        return blocker, True
    clear_of_friends = edition(battle).clear_of_friends
    for other in near:
        if clear_of_friends or other.side != unit.side:
            gap = block.gap(other.block) + EPS
            if gap < APART and not (was and gap >= was.gap(other.block)):
                return other.name, False
    for wall in walls(battle) if clear_of_friends else ():
        gap = wall_gap(block, wall) + EPS
        if gap < APART and not (was and gap >= wall_gap(was, wall)):
            return wall.name, False
    return "", False


def back_off(
    battle: Battle,
    unit: Regiment,
    start: Block,
    bearing: float,
    far: float,
    was: Block | None = None,
    least: float = 0.0,
) -> tuple[float, str]:
    """Shorten a straight move until it may end there, or is under `least`; and say what for."""
    cause = ""
    while far >= least:
        name, overlaps = too_close_to(battle, unit, start.slid(bearing, far), was)
        if not name:
            break
        cause = f"{name} would be in the way" if overlaps else f'it must end 1" from {name}'
        far -= STEP
    return far, cause


def advance_until_blocked(
    battle: Battle, unit: Regiment, start: Block, bearing: float, far: float
) -> tuple[float, str]:
    """How much of a straight move a unit may make, and what cuts it short.

    The distance is negative if it may not even end at `start`.
    """
    far, met = run(battle, start, bearing, far, others(battle, unit.id))
    far, cause = back_off(battle, unit, start, bearing, far, was=unit.block)
    if met and not cause:
        cause = f"{met.name} would be in the way"
    return far, cause


def solids(battle: Battle, *without: str) -> list[Footprint]:
    """The ground of every unit but these, and of all impassable terrain."""
    units = [Footprint.of(unit.block.outline) for unit in others(battle, *without)]
    return [*units, *(wall.footprint for wall in walls(battle))]


def run(
    battle: Battle, block: Block, bearing: float, limit: float, units: Iterable[Regiment]
) -> tuple[float, Regiment | Terrain | None]:
    """How far a block slides before it meets one of these units or a wall, and which."""
    met: Regiment | Terrain | None = None
    for unit in units:
        if not block.near(unit.block, limit):
            continue
        far = block.run_to(unit.block, bearing)
        if far < limit - EPS:
            limit = far
            met = unit
    end = along(block.centre, bearing, limit)
    near = [
        wall
        for wall in walls(battle)
        if off_line(wall.at, block.centre, end) < wall.shape.radius + block.radius
        and not _clear_of(_swept(block, bearing, limit), wall, 0.01)
    ]
    if near:
        stop = slide(block.outline, bearing, limit, [wall.shape for wall in near], None)
        if stop.obstacle is not None:
            return stop.amount, near[stop.obstacle]
    return limit, met


def _swept(block: Block, bearing: float, far: float) -> Block:
    """A block that covers all the ground that this one slides over."""
    east, north = heading(bearing)
    ahead = block.reach(east, north)
    aside = block.reach(north, -east)
    return Block(along(block.centre, bearing, far + ahead), bearing, 2 * aside, far + 2 * ahead)


def furthest(limit: float, allowed: Callable[[float], bool]) -> float:
    """How far a move goes before the first place that is not allowed."""
    low = 0.0
    while low < limit:
        high = min(limit, low + 0.1)
        if not allowed(high):
            while high - low > EPS / 10:
                middle = (low + high) / 2
                if allowed(middle):
                    low = middle
                else:
                    high = middle
            break
        low = high
    return low


def at_the_edge(battle: Battle, block: Block, bearing: float, far: float) -> Block:
    """Where a block that slides off the table reaches its edge."""
    table = battle.scenario.table
    return block.slid(bearing, furthest(far, lambda n: block.slid(bearing, n).on_table(table)))


def wheel(block: Block, degrees: float) -> list[Block]:
    """The route of a wheel, with a stop at least every 15°."""
    steps = math.ceil(abs(degrees) / 15)
    return [block, *(block.wheeled(degrees * n / steps) for n in range(1, steps + 1))]


def wheel_blocker(battle: Battle, block: Block, degrees: float, units: Sequence[Regiment]) -> str:
    """What stops a wheel. Rear ranks may swing past others, so long as they end clear."""
    if not degrees:
        return ""
    near = [unit for unit in units if block.near(unit.block, block.arc(degrees) + block.depth)]
    thickness = 0.75  # Inches. The front rank is tried at steps of this, so that it misses nothing.
    rank = Block(block.front, block.facing, block.width, min(block.depth, thickness))
    steps = math.ceil(block.arc(degrees) / thickness)
    for n in range(1, steps):
        if blocker := overlap(battle, rank.wheeled(degrees * n / steps), near):
            return blocker
    return overlap(battle, block.wheeled(degrees), near)


def _corners(cells: Floats, block: Block) -> Floats:
    corners: Floats = cells @ np.array(((block.cos, -block.sin), (block.sin, block.cos)))
    return corners + block.front


def _interior(battle: Battle, piece: Terrain) -> BaseGeometry:
    """A piece less its very edge, since a base that only touches it is not within."""

    def shrunk() -> BaseGeometry:
        inside = piece.shape.polygon.buffer(-EPS, join_style="mitre")
        shapely.prepare(inside)
        return inside

    return battle.remember(("interior", piece.id), shrunk)


def _sweeps(cells: Floats, route: Route) -> np.ndarray:
    """For each leg (rows) and cell (columns), the ground that it passes over."""
    stops = [_corners(cells, block) for block in route]
    legs = np.array([np.concatenate(leg, axis=1) for leg in pairwise(stops)] or stops)
    return np.asarray(shapely.convex_hull(shapely.linestrings(legs)))


def members_crossing(battle: Battle, unit: Regiment, route: Route, piece: Terrain) -> list[str]:
    """The members whose own bases pass over a piece."""
    return passing_over(unit, route, _interior(battle, piece))


def passing_over(unit: Regiment, route: Route, ground: BaseGeometry) -> list[str]:
    hit = shapely.intersects(ground, _sweeps(unit.cells, route)).any(axis=0)
    return [id for id, treads in zip(unit.members, np.asarray(hit).tolist(), strict=True) if treads]


def _bounding(shape: Block, route: Route) -> Block:
    """A block that covers one of this shape at every stop of a route, and so all between."""
    stops = [Block(stop.front, stop.facing, shape.width, shape.depth) for stop in route]
    last = stops[-1]
    across, ahead = zip(*[last.local(at) for stop in stops for at in stop.corners], strict=True)
    front = last.place((min(across) + max(across)) / 2, max(ahead))
    return Block(front, last.facing, max(across) - min(across), max(ahead) - min(ahead))


def terrain_crossed(
    battle: Battle, unit: Regiment, route: Route, flying: bool = False
) -> list[Terrain]:
    """The open terrain that any base passes over, or for a flyer takes off from or lands in."""
    if flying and len(route) > 1:
        ends = [
            *terrain_crossed(battle, unit, route[:1]),
            *terrain_crossed(battle, unit, route[-1:]),
        ]
        return list({piece.id: piece for piece in ends}.values())
    # Each test is closer than the last, and slower: circles, a box, the block, then each base.
    legs = list(pairwise(route)) or [(route[0], route[0])]
    near = [
        piece
        for piece in (*battle.terrain.values(), *vortex_grounds(battle))
        if not piece.traits.impassable
        and any(
            off_line(piece.at, a.centre, b.centre) < piece.shape.radius + a.radius for a, b in legs
        )
    ]
    if near:
        bounds = _bounding(unit.block, route)
        near = [piece for piece in near if not _clear_of(bounds, piece, 0.01)]
    if not near:
        return []
    half = unit.block.width / 2
    back = -unit.block.depth
    whole = _sweeps(np.array([((half, 0), (-half, 0), (-half, back), (half, back))]), route)
    near = [piece for piece in near if shapely.intersects(_interior(battle, piece), whole).any()]
    return [
        piece for piece in near if unit.fills_block or members_crossing(battle, unit, route, piece)
    ]


def stance(unit: Regiment) -> tuple[object, ...]:
    """All that decides where a unit's bases are."""
    return unit.front, unit.facing, unit.members, unit.files, unit.loose, unit.building


def within(battle: Battle, unit: Regiment) -> list[Terrain]:
    """The pieces that any of a unit's bases overlap."""
    if not unit.on_table:
        return []
    key = "within", stance(unit), vortex_spots(battle)
    return battle.remember(key, lambda: terrain_crossed(battle, unit, [unit.block]))


def inside(battle: Battle, unit: Regiment, piece: Terrain) -> list[str]:
    """The members whose bases overlap a piece."""
    key = "inside", piece.id, stance(unit)
    return battle.remember(key, lambda: members_crossing(battle, unit, [unit.block], piece))


def mostly_in(battle: Battle, unit: Regiment, *kinds: str) -> Terrain | None:
    pieces = (piece for piece in within(battle, unit) if piece.kind in kinds)
    return next((p for p in pieces if len(inside(battle, unit, p)) > unit.size / 2), None)


def strides(battle: Battle, unit: Regiment) -> bool:
    return unit.effects(edition(battle)).strides


def slowing(battle: Battle, unit: Regiment, pieces: Iterable[Terrain]) -> Terrain | None:
    """The difficult terrain among some pieces, if it costs this unit an inch of Movement."""
    if not edition(battle).difficult_terrain or strides(battle, unit):
        return None
    return next((piece for piece in pieces if piece.kind in DIFFICULT), None)


def hindrance(
    battle: Battle,
    unit: Regiment,
    pieces: Iterable[Terrain],
    topic: Literal["march", "charge", "swiftstride", "flight"],
) -> Hindrance:
    """What the scenario's rules make of a move through these pieces."""
    found = [each for piece in pieces for each in battle.gather(Hindrances(unit, piece, topic))]
    return max(found, key=lambda each: each.binds, default=Hindrance("", "", False))


def gap_to(battle: Battle, unit: Regiment, piece: Terrain) -> float:
    """From the nearest of a unit's bases."""

    def measure() -> float:
        ground = unit.block.outline.polygon if unit.fills_block else footing(unit)
        return float(np.min(shapely.distance(piece.shape.polygon, ground)))

    return battle.remember(("gap", piece.id, stance(unit)), measure)


def footing(unit: Regiment) -> np.ndarray:
    """Each of a unit's bases, as a polygon."""
    return np.asarray(shapely.polygons(_corners(unit.cells, unit.block)))
