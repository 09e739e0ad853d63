"""Cheapest routes over a course: round obstacles, up them, across gaps and down again."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from sim.geometry.courses import Course, Footing, spans
from sim.geometry.landmarks import ANY_WAY, Arms, Bend, bank, landmarks, octagon
from sim.geometry.legs import Route, Spot
from sim.geometry.plane import EPS, between, heading
from sim.geometry.prisms import Prism
from sim.geometry.routes import round_slow, round_solid
from sim.geometry.shortest_paths import Frontier

_GRAZE = 0.06
"""A leg within this angle of a ring's side, in radians, still counts as a tangent to the ring."""
_BESIDE = 0.5
"""A leg of fewer inches than this need not be a tangent."""
_DESCENT = 3.0
"""To one that must get away, an inch down is worth so many along."""


def _holds(seen: Footing) -> bool:
    return seen.free and (seen.supported or seen.clinging)


class Arrival(NamedTuple):
    spot: Spot
    cost: float
    previous: "Arrival | None" = None


class Reach:
    """Everywhere that a budget takes a mover.

    A careful route takes no risk in climbing or jumping, and keeps off hazards.
    """

    def __init__(
        self, course: Course, start: Spot, budget: float, careful: bool = True, leaps: bool = True
    ) -> None:
        self.course = course.around(start, budget)
        self.start = start
        self.budget = budget
        self.careful = careful
        self._limit = budget + EPS / 2
        gait = course.gait
        self._rate = 0.0 if gait.flying else gait.climb_cost
        self._long_drop = gait.longest_drop + EPS
        """It climbs down so far, and does not jump."""
        if careful and not gait.flying:
            self._long_drop = gait.long_drop - EPS
        self._longest_gap = gait.longest_gap + EPS if leaps and not careful else 0.0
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
        cost = self.least(end) + (drop >= self._long_drop) * drop * self._rate
        if cost > self._limit:
            return None
        if self.course.gait.flying:
            return (self.start, end) if self.footing(end).stands else None
        if cost + self.course.toll(self.start, end) > self._limit:
            return None
        return self._route([self.start, end]) if self._passes(self.start, end) else None

    def to(self, end: Spot) -> Route | None:
        """A bold route still jumps no gap that it need not."""
        route = self._cheapest(end)
        if route and any(self.course.gap(*leg) for leg in pairwise(route)):
            return Reach(self.course, self.start, self.budget, False, False).to(end) or route
        return route

    def _cheapest(self, end: Spot) -> Route | None:
        straight = self.straight_to(end)
        if self.course.gait.flying or (straight and self.course.toll(self.start, end) <= EPS):
            return straight
        if self.least(end) > self._limit or not _holds(self.footing(end)):
            return None
        last = next((arrival for arrival in self.search(end) if arrival.spot == end), None)
        return self.route_of(last) if last else None

    def route_of(self, arrival: Arrival | None) -> Route:
        spots = []
        while arrival:
            spots.append(arrival.spot)
            arrival = arrival.previous
        return self._route(spots[::-1])

    def search(self, end: Spot | None = None) -> Iterator[Arrival]:
        """A* to an end; with none, every bend in reach, cheapest first.

        Testing a leg for obstacles and slow ground is the costly part. So each is queued at the
        least that it could cost, and is tested only when it comes to the front. Most never do.
        """
        arrivals = [Arrival(self.start, 0.0)]
        yield arrivals[0]
        waiting = {(x, y, z): (x, y, z, *arms, left) for x, y, z, arms, left in self._bends(end)}
        waiting.pop(self.start, None)
        frontier: Frontier[Spot] = Frontier()
        self._add_legs(frontier, arrivals, waiting)
        for estimate, origin, spot, (cost, toll_unknown) in frontier.legs():
            before = arrivals[origin]
            if not _holds(self.footing(spot)):
                frontier.closed.add(spot)
                del waiting[spot]
            elif toll_unknown and (toll := self.course.toll(before.spot, spot)) > EPS:
                if estimate + toll <= self._limit:
                    frontier.add(estimate + toll, spot, origin, (cost + toll, False))
            elif self._passes(before.spot, spot):
                frontier.closed.add(spot)
                del waiting[spot]
                arrivals.append(Arrival(spot, cost, before))
                yield arrivals[-1]
                self._add_legs(frontier, arrivals, waiting)

    def _add_legs(
        self,
        frontier: Frontier[Spot],
        arrivals: Sequence[Arrival],
        waiting: Mapping[Spot, tuple[float, ...]],
    ) -> None:
        """From the last arrival to each bend that is waiting."""
        origin = len(arrivals) - 1
        (px, py, pz), spent, _ = arrivals[origin]
        limit = self._limit
        toll_unknown = bool(self.course.slow)
        for spot, (x, y, z, ax, ay, bx, by, left) in waiting.items():
            dx, dy = x - px, y - py
            far = math.hypot(dx, dy)
            cost = spent + far
            if cost + left > limit:
                continue
            if z != pz:
                if z > pz or pz - z >= self._long_drop:  # A short drop is jumped, for nothing.
                    cost += abs(z - pz) * self._rate
            elif far > _BESIDE:  # On the level, a route bends only where it grazes a ring.
                a = dx * ay - dy * ax
                b = dx * by - dy * bx
                graze = _GRAZE * far
                if (a > graze and b < -graze) or (a < -graze and b > graze):
                    continue
            if cost + left <= limit:
                frontier.add(round(cost + left, 6), spot, origin, (cost, toll_unknown))

    def _passes(self, start: Spot, end: Spot) -> bool:
        if (known := self._legs.get((start, end))) is None:
            known = self._legs[start, end] = self._judge(start, end)
        return known

    def _judge(self, start: Spot, end: Spot) -> bool:
        course = self.course
        seen = self.footing(end)
        z = start[2]
        if not _holds(seen) or not spans(seen.shaft, z):
            return False
        rise = end[2] - z
        if course.gait.walking and (abs(rise) > EPS or not seen.supported):
            return False
        climbs = rise > EPS or -rise >= self._long_drop
        if climbs and not spans(seen.safe_holds if self.careful else seen.holds, z):
            return False
        if course.blocker(start, end) is not None or course.gap(start, end) > self._longest_gap:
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
        course = self.course
        rate = self._rate
        limit = self._limit
        hypot = math.hypot
        sx, sy, sz = self.start
        ex, ey, ez = end or self.start
        aims = end is not None
        level = sz if course.gait.walking else None
        highest = math.inf
        if aims and course.gait.walls != "free":  # Going up and over is seldom a way at all.
            highest = max(sz, ez) + course.gait.vault + EPS
        bends: list[Bend] = [(ex, ey, ez, ANY_WAY)]

        def spare(x: float, y: float, radius: float) -> float:
            """What is left for climbing on a route that touches a circle."""
            onward = max(hypot(x - ex, y - ey) - radius, 0) if aims else 0
            return limit - max(hypot(x - sx, y - sy) - radius, 0) - onward

        def climb(z: float) -> float:
            return (max(z - sz, 0) + aims * max(ez - z, 0)) * rate

        touch = course.touch
        far = (limit / 2 if aims else limit) + touch
        for prism in course.works.near((sx + ex) / 2, (sy + ey) / 2, far):
            x, y, radius = prism.circle
            if (left := spare(x, y, radius + touch)) < 0:
                continue
            climbs_it = course.climbs(prism) and (not self.careful or course.gait.trusts(prism))
            for z, ring in self._rings(prism, climbs_it):
                if z <= highest and climb(z) <= left and level in (None, z):
                    bends += ring
            if sz < prism.top and climb(prism.top) <= left and climbs_it:
                face = prism.outline.nearest((sx, sy))  # The nearest place to climb it.
                share = min(1.0, (course.radius + 0.01) / max(math.dist(face, (sx, sy)), EPS))
                bends.append((*between(face, (sx, sy), share), prism.top, ANY_WAY))
        for x, y, z, radius, _ in course.bodies:
            wide = radius + course.radius + 0.01
            if climb(z) <= spare(x, y, wide * 1.1):
                bends += octagon((x, y, z), wide)
        for hazard in course.hazards if self.careful else ():
            bends += bank(hazard.outline)
        rings = [*map(round_solid, course.blocks), *(round_slow(s.outline) for s in course.slow)]
        bends += [(x, y, 0.0, ANY_WAY) for ring in rings for x, y in ring.tolist()]
        shaft = {0.0, *(prism.top for prism in course.works.near(sx, sy, touch))}
        bends += [(sx, sy, z, ANY_WAY) for z in sorted(shaft)]
        climbs = {z: (climb(z), aims * max(ez - z, 0) * rate) for z in {bend[2] for bend in bends}}
        return [
            (x, y, z, arms, onward + climbs[z][1])
            for x, y, z, arms in reversed(bends)
            if hypot(x - sx, y - sy) + (onward := aims * hypot(x - ex, y - ey)) + climbs[z][0]
            <= limit
        ]

    def _rings(self, prism: Prism, climbs_it: bool) -> list[tuple[float, list[Bend]]]:
        """The bends round a prism, by height. Most are of use only to one that climbs it."""
        course = self.course
        gait = self.course.gait
        marks = landmarks(course.works, course.table, course.radius)
        if gait.walls == "free" or climbs_it:
            return marks.round(prism)
        if prism.platform:
            return [*marks.round(prism), (prism.top, marks.inside(prism))]
        vaults = marks.vaults(prism, gait.vault)
        return [*marks.corners(prism), *(v for v in vaults if prism.top - v[0] < self._long_drop)]


def furthest_along(reach: Reach, bearing: float) -> Route:
    """The route in reach that gets furthest on a bearing, and as low down as it can."""
    east, north = heading(bearing)
    routes = []
    for arrival in reach.search():
        x, y, z = arrival.spot
        left = reach.budget - arrival.cost
        onward = reach.course.clip((arrival.spot, (x + east * left, y + north * left, z)), left)
        if reach.footing(arrival.spot).stands:
            routes.append((*reach.route_of(arrival), arrival.spot if z else onward[-1]))

    def progress(route: Route) -> float:
        x, y, z = route[-1]
        return round(x * east + y * north - _DESCENT * z, 6)

    return max(routes, key=progress, default=(reach.start, reach.start))
