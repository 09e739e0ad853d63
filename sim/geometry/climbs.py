"""Cheapest routes over a course: round obstacles, up them, across gaps and down again."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

import shapely

from sim.geometry.courses import Course, Footing, Works, spans
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point, Size, between, heading
from sim.geometry.prisms import Prism, Spot

Route = tuple[Spot, ...]
Arms = tuple[float, float, float, float]
"""Short steps from a corner of a ring towards the corner before and the corner after."""
Bend = tuple[float, float, float, Arms]

_ARM, _GRAZE, _BESIDE = 0.3, 0.06, 0.5
_ANY_WAY: Arms = (0.0, 0.0, 0.0, 0.0)


def _corners(ring: Sequence[Point]) -> list[tuple[float, float, Arms]]:
    def arm(a: Point, b: Point) -> Point:
        share = _ARM / max(math.dist(a, b), EPS)
        return (b[0] - a[0]) * share, (b[1] - a[1]) * share

    return [
        (
            round(at[0], 6),
            round(at[1], 6),
            (*arm(at, ring[n - 1]), *arm(at, ring[(n + 1) % len(ring)])),
        )
        for n, at in enumerate(ring)
    ]


_ROUND = _corners(
    [
        (x / math.cos(math.pi / 8), y / math.cos(math.pi / 8))
        for x, y in (heading(22.5 + 45 * n) for n in range(8))
    ]
)
"""An octagon whose sides just clear a unit circle."""


@lru_cache(maxsize=1024)
def _ring(outline: Outline, radius: float) -> list[tuple[float, float, Arms]]:
    wide = radius * 1.1 + 0.01
    ring = outline.polygon.buffer(wide, quad_segs=2).exterior
    if ring.distance(outline.polygon) < radius:  # One chord has cut across a blunt corner.
        ring = outline.polygon.buffer(wide, quad_segs=3).exterior
    return _corners(shapely.get_coordinates(ring.segmentize(1.1))[:-1].tolist())


@lru_cache(maxsize=64)
def _bank(outline: Outline) -> list[tuple[float, float, Arms]]:
    ring = outline.polygon.buffer(0.12, join_style="mitre").exterior.simplify(0.1)
    return _corners(shapely.get_coordinates(ring)[:-1].tolist())


class _Landmarks:
    """Spots round each prism, on every level that matters there, where a route may bend."""

    def __init__(self, works: Works, table: Size, radius: float) -> None:
        self._empty = Course(table, radius, works)
        self._found: dict[int, list[tuple[float, list[Bend]]]] = {}

    def round(self, prism: Prism) -> list[tuple[float, list[Bend]]]:
        if (found := self._found.get(id(prism))) is None:
            x, y, size = prism.circle
            decks = [other for other in self._empty.works.near(x, y, size + 1.5) if other.platform]
            near = [deck.top for deck in decks if deck.footprint.within(1.5, prism.footprint)]
            levels = sorted({0.0, prism.top, *near})
            found = self._found[id(prism)] = [(z, self._usable(prism, z)) for z in levels]
        return found

    def _usable(self, prism: Prism, z: float) -> list[Bend]:
        ring = _ring(prism.outline, self._empty.radius)
        return [(x, y, z, arms) for x, y, arms in ring if _holds(self._empty.footing((x, y, z)))]


_landmarks = lru_cache(maxsize=48)(_Landmarks)


def _holds(seen: Footing) -> bool:
    return seen.free and (seen.supported or seen.clinging)


class Arrival(NamedTuple):
    spot: Spot
    cost: float
    previous: "Arrival | None" = None


class Reach:
    """Everywhere that a budget takes a mover.

    A careful route makes no long drop, climbs nothing deadly and keeps off hazards.
    """

    def __init__(self, course: Course, start: Spot, budget: float, careful: bool = True) -> None:
        self.course = course.around(start, budget)
        self.start, self.budget, self.careful = start, budget, careful
        self._limit = budget + EPS / 2
        self._rate = 0.0 if course.flying else course.climb_cost
        self._long_drop = course.long_drop - EPS if careful and not course.flying else math.inf
        self._footings: dict[Spot, Footing] = {}
        self._legs: dict[tuple[Spot, Spot], bool] = {}

    def footing(self, spot: Spot) -> Footing:
        if (seen := self._footings.get(spot)) is None:
            seen = self._footings[spot] = self.course.footing(spot)
        return seen

    def least(self, end: Spot) -> float:
        """No route costs less."""
        x, y, z = self.start
        return math.hypot(end[0] - x, end[1] - y) + max(end[2] - z, 0) * self._rate

    def straight_to(self, end: Spot) -> Route | None:
        """The route of one leg, if there is one. That is much quicker to find."""
        drop = self.start[2] - end[2]
        if self.least(end) + (drop >= self._long_drop) * drop * self._rate > self._limit:
            return None
        if self.course.flying:
            return (self.start, end) if self.footing(end).stands else None
        return self._route([self.start, end]) if self._passes(self.start, end) else None

    def to(self, end: Spot) -> Route | None:
        if (straight := self.straight_to(end)) or self.course.flying:
            return straight
        if self.least(end) > self._limit or not _holds(self.footing(end)):
            return None
        last = next((arrival for arrival in self.search(end) if arrival.spot == end), None)
        spots = []
        while last:
            spots.append(last.spot)
            last = last.previous
        return self._route(spots[::-1]) if spots else None

    def search(self, end: Spot | None = None) -> Iterator[Arrival]:
        """A* to an end; with none, every bend in reach, cheapest first.

        A leg is judged only when it is the best hope left, so most never are.
        """
        arrival = Arrival(self.start, 0.0)
        yield arrival
        rate, limit, long_drop, hypot = self._rate, self._limit, self._long_drop, math.hypot
        waiting = {(x, y, z): (x, y, z, *arms, left) for x, y, z, arms, left in self._bends(end)}
        waiting.pop(self.start, None)
        hopes: list[tuple[float, int, Spot, float]] = []
        arrivals = [arrival]
        while True:
            (px, py, pz), spent, number = arrival.spot, arrival.cost, len(arrivals) - 1
            for spot, (x, y, z, ax, ay, bx, by, left) in waiting.items():
                dx, dy = x - px, y - py
                far = hypot(dx, dy)
                if (cost := spent + far) + left > limit:
                    continue
                if z != pz:
                    cost += abs(z - pz) * rate * (z > pz or pz - z >= long_drop)
                elif far > _BESIDE:  # On the level, a route bends only where it grazes a ring.
                    a, b, graze = dx * ay - dy * ax, dx * by - dy * bx, _GRAZE * far
                    if (a > graze and b < -graze) or (a < -graze and b > graze):
                        continue
                if cost + left <= limit:
                    heappush(hopes, (round(cost + left, 6), number, spot, cost))
            while True:
                if not hopes:
                    return
                _, number, spot, cost = heappop(hopes)
                if spot in waiting:
                    if not _holds(self.footing(spot)):
                        del waiting[spot]
                    elif self._passes(arrivals[number].spot, spot):
                        break
            del waiting[spot]
            arrivals.append(arrival := Arrival(spot, cost, arrivals[number]))
            yield arrival

    def _passes(self, start: Spot, end: Spot) -> bool:
        if (known := self._legs.get((start, end))) is None:
            known = self._legs[start, end] = self._judge(start, end)
        return known

    def _judge(self, start: Spot, end: Spot) -> bool:
        course, seen, z = self.course, self.footing(end), start[2]
        if not _holds(seen) or not spans(seen.shaft, z):
            return False
        rise = end[2] - z
        if course.walking and (abs(rise) > EPS or not seen.supported):
            return False
        climbs = rise > EPS or -rise >= self._long_drop
        if climbs and not spans(seen.safe_holds if self.careful else seen.holds, z):
            return False
        if course.blocked(start, end):
            return False
        hazards = course.hazards if self.careful and not z else ()
        return not any(hazard.inches_across(start, end) > EPS for hazard in hazards)

    def _route(self, spots: Sequence[Spot]) -> Route:
        route = [self.start]
        for before, (x, y, z) in pairwise(spots):
            if before[2] - z >= self._long_drop:
                route.append((x, y, before[2]))  # Two legs make it a climb down.
            route.append((x, y, z))
        return (self.start, *(b for a, b in pairwise(route) if a != b))

    def _bends(self, end: Spot | None) -> list[tuple[float, float, float, Arms, float]]:
        """Those that a route within the budget could pass, each with the least cost onward."""
        course, rate, limit, hypot = self.course, self._rate, self._limit, math.hypot
        (sx, sy, sz), (ex, ey, ez) = self.start, end or self.start
        aims = end is not None
        level = sz if course.walking else None
        bends: list[Bend] = [(ex, ey, ez, _ANY_WAY)]

        def spare(x: float, y: float, radius: float) -> float:
            """What is left for climbing on a route that touches a circle."""
            onward = max(hypot(x - ex, y - ey) - radius, 0) if aims else 0
            return limit - max(hypot(x - sx, y - sy) - radius, 0) - onward

        def climb(z: float) -> float:
            return (max(z - sz, 0) + aims * max(ez - z, 0)) * rate

        landmarks, touch = _landmarks(course.works, course.table, course.radius), course.touch
        far = (limit / 2 if aims else limit) + touch
        for prism in course.works.near((sx + ex) / 2, (sy + ey) / 2, far):
            x, y, radius = prism.circle
            if (left := spare(x, y, radius + touch)) < 0:
                continue
            for z, ring in landmarks.round(prism):
                if climb(z) <= left and level in (None, z):
                    bends += ring
            if sz < prism.top and climb(prism.top) <= left and course.climbs(prism):
                face = prism.outline.nearest((sx, sy))  # The nearest place to climb it.
                share = min(1.0, (course.radius + 0.01) / max(math.dist(face, (sx, sy)), EPS))
                bends.append((*between(face, (sx, sy), share), prism.top, _ANY_WAY))
        for x, y, z, radius in course.bodies:
            wide = radius + course.radius + 0.01
            if climb(z) <= spare(x, y, wide * 1.1):
                bends += [(x + dx * wide, y + dy * wide, z, arms) for dx, dy, arms in _ROUND]
        for hazard in course.hazards if self.careful else ():
            bends += [(x, y, 0.0, arms) for x, y, arms in _bank(hazard.outline)]
        shaft = {0.0, *(prism.top for prism in course.works.near(sx, sy, touch))}
        bends += [(sx, sy, z, _ANY_WAY) for z in sorted(shaft)]
        climbs = {z: (climb(z), aims * max(ez - z, 0) * rate) for z in {bend[2] for bend in bends}}
        return [
            (x, y, z, arms, onward + climbs[z][1])
            for x, y, z, arms in reversed(bends)
            if hypot(x - sx, y - sy) + (onward := aims * hypot(x - ex, y - ey)) + climbs[z][0]
            <= limit
        ]
