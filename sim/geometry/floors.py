"""Where a mover with height can stand, and how much of that it can reach, as shapes."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.geometry.bases import Footprint
from sim.geometry.climbs import Arrival, Reach
from sim.geometry.courses import Course
from sim.geometry.ground import Ground, Solid
from sim.geometry.plane import EPS, Point, fan
from sim.geometry.prisms import HEADROOM

_AT_ONCE = 10
"""How many bends make one slice of work."""
_CLEAR = 1.012
"""Puts the chords of a coarse arc outside its circle."""


def _solids(course: Course, at: Point, far: float, low: float, high: float) -> list[Solid]:
    """What is in the way of a base anywhere between two heights."""
    prisms = course.works.near(*at, far + course.radius)
    bases = [p.footprint for p in prisms if p.top > low + EPS and p.bottom < high + HEADROOM - EPS]
    bases += [
        Footprint((x, y), radius)
        for x, y, z, radius, _ in course.bodies
        if low - HEADROOM + EPS < z < high + HEADROOM - EPS
    ]
    return [*(Solid(base, course.radius) for base in bases), *course.blocks]


def standing_room(
    course: Course, at: Point, far: float, z: float, down_from: float
) -> BaseGeometry:
    """The centres near a point at which a base could come straight down to a height, and stand."""
    margin = course.radius + 1e-3
    width, depth = course.table
    room: BaseGeometry = shapely.box(margin, margin, width - margin, depth - margin)
    if z:
        decks = [p for p in course.works.near(*at, far) if p.platform and abs(p.top - z) <= EPS]
        joined = shapely.union_all(
            [p.outline.polygon.buffer(0.01, join_style="mitre") for p in decks]
        )
        room &= joined.buffer(-0.02, join_style="mitre")
    solids = _solids(course, at, far, z, down_from)
    cores = [solid.footprint.core for solid in solids]
    wide = [(solid.footprint.padding + solid.keep + 1e-3) * _CLEAR for solid in solids]
    return room - shapely.union_all(shapely.buffer(np.array(cores, object), wide, quad_segs=6))


def reached(reach: Reach, levels: Sequence[float]) -> Iterator[tuple[float, BaseGeometry] | None]:
    """Each level with the ground on it that is in reach, for drawing.

    It gives None between slices of work, so that no frame need be late.
    """
    course = reach.course
    at = reach.start[:2]
    budget = reach.budget
    yield None  # The frame that picks a model up has enough to do.
    if course.gait.flying:
        disc = shapely.Point(at).buffer(budget, 24)
        yield from ((z, standing_room(course, at, budget, z, z) & disc) for z in levels)
        return
    bends: dict[float, list[Arrival]] = {}
    for n, arrival in enumerate(reach.search(), 1):
        if arrival.cost < budget - 0.1:
            bends.setdefault(arrival.spot[2], []).append(arrival)
        if not n % _AT_ONCE:
            yield None
    swept: dict[float, BaseGeometry] = {}
    for height, arrivals in bends.items():
        ground = course.level(height).around(at, budget)
        swept[height] = _fans(ground, arrivals[:1], 120, budget)[0]
        for n in range(1, len(arrivals), _AT_ONCE):
            yield None
            fans = _fans(ground, arrivals[n : n + _AT_ONCE], 32, budget)
            swept[height] = shapely.union_all([swept[height], *fans]).simplify(0.004)
    for z in levels:
        parts = []
        for height, shape in swept.items():
            if height == z or (height > z and not course.gait.walking):
                yield None
                parts.append(shape & standing_room(course, at, budget, z, height))
        yield z, shapely.union_all(parts).buffer(0.08, 2).buffer(-0.08, 2).simplify(0.012)


def _fans(ground: Ground, bends: Sequence[Arrival], rays: int, budget: float) -> np.ndarray:
    starts = np.repeat([bend.spot[:2] for bend in bends], rays, axis=0)
    ways = np.tile(fan(np.linspace(0, 360, rays, endpoint=False)), (len(bends), 1))
    far = ground.advance(starts, ways, np.repeat([budget - bend.cost for bend in bends], rays))
    ends = starts + ways * np.maximum(far, 1e-3)[:, None]
    return np.asarray(shapely.polygons(ends.reshape(len(bends), rays, 2)))
