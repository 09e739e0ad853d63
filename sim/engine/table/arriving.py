"""Where a single model's route can end: on a free spot, at a piece's edge, or in base contact."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.table.heights import stood, supported
from sim.engine.table.legality import objection, obstacles_for
from sim.geometry.bases import Footprint
from sim.geometry.climbs import Reach
from sim.geometry.courses import Course
from sim.geometry.crossings import cuts
from sim.geometry.ground import Ground
from sim.geometry.legs import Route, Spot, first_stretch, level_length, lifted, tidied
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Floats, Path, Point, bearing_to, fan, ray
from sim.geometry.room import centres_touching, fits
from sim.geometry.routes import Routes

_ROUND = np.array(sorted(range(-170, 190, 10), key=abs), dtype=np.float64)
"""Degrees round a target's base, from its nearest point outwards."""
_BACK_STEP = 0.1


def why_not_stand(battle: Battle, model: Model) -> str | None:
    """For a game in which no move may end on a wall or a ladder."""
    if not supported(battle, model):
        return "It must finish its climb, and end with a floor under it"
    return objection(battle, model)


def settle(battle: Battle, model: Model, route: Route) -> Route:
    """The route, cut back until it ends on a free spot."""
    far = level_length(route)
    while why_not_stand(battle, stood(model, route[-1])):
        if far <= 0:
            return route[0], route[0]
        far = max(0.0, far - _BACK_STEP)
        route = first_stretch(route, far)
    return tidied(route)


def entering(route: Route, outline: Outline) -> float | None:
    """After how many inches a route first runs along the floor inside an outline, if it does."""
    gone = 0.0
    for start, end in pairwise(route):
        way, length = ray(start[:2], end[:2])
        met = [] if start[2] else sorted(far for far, _ in cuts(outline, start[:2], way, length))
        for enters, leaves in zip(met[::2], met[1::2], strict=True):
            if min(leaves, length) - max(enters, 0) > EPS:
                return gone + max(enters, 0)
        gone += length
    return None


def contact_spots(battle: Battle, model: Model, target: Model, ignore: str = "") -> Floats:
    """Free centres at which `model` touches `target`, on the target's floor, the nearest first."""
    base = model.footprint
    other = target.footprint
    if base.corners or other.corners:
        ring = shapely.LineString(
            shapely.get_coordinates(centres_touching(base, other, 1e-3).convex_hull)
        )
        nearest = ring.project(shapely.Point(model.at), normalized=True)
        shares = (nearest + _ROUND / 360) % 1
        spots = shapely.get_coordinates(
            shapely.line_interpolate_point(ring, shares, normalized=True)
        )
    else:
        reach = base.radius + other.radius + 1e-7
        spots = target.at + fan(bearing_to(target.at, model.at) + _ROUND) * reach
    ignored = battle.models[ignore].footprint if ignore else None
    around = Footprint(target.at, other.radius + 2 * base.radius)
    there = model if model.z == target.z else model.but(z=target.z)
    solids = [thing.footprint for thing in obstacles_for(battle, there)]
    solids = [solid for solid in solids if solid is not ignored and around.within(0, solid)]
    if target.z:
        spots = spots[[supported(battle, there.moved((x, y))) for x, y in spots.tolist()]]
    table = battle.scenario.table
    if base.corners:
        return spots[[fits(base.moved_to((x, y)), table, solids) for x, y in spots.tolist()]]
    room = np.minimum(spots, table - spots).min(axis=1)
    for solid in solids:
        room = np.minimum(room, solid.gaps_to(spots))
    free: Floats = spots[room >= base.radius - EPS]
    return free


def most_direct(
    course: Course, start: Spot, ends: Floats, z: float, most: float, careful: bool = True
) -> Route | None:
    """The shortest route to one of some spots that lie close together, whatever ground it crosses.

    One that bends is no longer than `most`.
    """
    if not len(ends):
        return None
    if course.flat and not start[2] and not z:
        path = _over_level_ground(course, start[:2], ends, most)
        return tidied(lifted(path)) if path else None
    reach = Reach(replace(course, slow=()), start, most, careful)
    spots = tidied(lifted(ends.tolist(), z))
    straight = (reach.straight_to(spot) for spot in spots[::3] if careful)
    # A model in a doorway has spots on both sides of the wall.
    searched = (reach.to(spot) for spot in dict.fromkeys((spots[0], spots[-1])))
    if route := next(filter(None, straight), None):
        return route
    route = next(filter(None, searched), None)
    return route and _cut_short(reach.course, route, spots)


def _over_level_ground(course: Course, start: Point, ends: Floats, most: float) -> Path | None:
    solids = course.level(0.0).solids
    level = Ground(course.table, course.radius, (), solids)
    straight: Path = start, tuple(ends[0].tolist())
    if math.isfinite(level.cost(straight)):
        return straight
    lengths = level.costs(start, ends)
    if math.isfinite(lengths.min()):
        return start, tuple(ends[lengths.argmin()].tolist())
    # Only what lies about the straight line can shape a route that is so little longer.
    slack = most + float(np.hypot(*(ends - ends[0]).T).max()) + 0.01
    solids = [
        solid
        for solid in solids
        if math.dist(start, solid.footprint.at) + math.dist(solid.footprint.at, straight[1])
        <= slack + 2 * (solid.footprint.radius + solid.keep)
    ]
    return Routes(Ground(course.table, course.radius, (), solids), start, most).to_any(ends)


def _cut_short(course: Course, route: Route, spots: Sequence[Spot]) -> Route:
    """The route, ended at another of the spots if that is nearer to one of its last bends."""
    best = route
    least = course.follow(route).cost
    for count in range(max(2, len(route) - 3), len(route)):
        bend = route[count - 1]
        shorter = (*route[:count], min(spots, key=lambda spot: round(math.dist(bend, spot), 9)))
        trip = course.follow(shorter)
        on_foot = bend[2] == route[-1][2] and not course.gap(bend, shorter[-1])
        if on_foot and not trip.fault and trip.cost < least - EPS:
            best = shorter
            least = trip.cost
    return best
