"""Finding a way for one model: to a spot, or as near to a pointer as can be."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.geometry.climbs import Reach
from sim.geometry.courses import Course
from sim.geometry.floors import reached, standing_room
from sim.geometry.legs import Route, Spot, lifted
from sim.geometry.plane import EPS, Point, between
from sim.geometry.room import nearest_in
from sim.geometry.routes import Routes

BEYOND = 3.0
"""How far past its allowance a route is still sought, to say by how much a move falls short."""
LEAST_SHOWN = 0.06
"""With fewer inches left than this, no reach is drawn."""
STEPS_BACK = 0.0, 0.1, 0.3, 0.6, 1.0
"""How far short of the end of its allowance a move is tried, to find a legal spot."""


class Wayfinder:
    """The ways onward from the end of a route. Those that it gives include that route."""

    def __init__(self, course: Course, so_far: Route, allowance: float) -> None:
        self.course = course
        self.so_far = so_far
        self.start = so_far[-1]
        self.left = allowance - course.follow(so_far).cost
        self._rooms: dict[float, BaseGeometry] = {}

    @cached_property
    def level_routes(self) -> Routes:
        """Where nothing is built, these are quicker and finer than a `Reach`."""
        return Routes(self.course.level(0.0), self.start[:2], self.left)

    @cached_property
    def careful(self) -> Reach:
        return Reach(self.course, self.start, self.left)

    @cached_property
    def bold(self) -> Reach:
        return Reach(self.course, self.start, self.left, careful=False)

    @cached_property
    def _beyond(self) -> Reach:
        return Reach(self.course, self.start, self.left + BEYOND, careful=False)

    @cached_property
    def levels(self) -> list[float]:
        """The floor, and the height of each platform nearby."""
        at = self.start[:2]
        far = self.left + self.course.touch
        near = self.course.works.near(*at, far)
        return sorted({0.0, *(p.top for p in near if p.platform and p.outline.near(at, far))})

    def to(self, end: Spot) -> Route | None:
        """A route within the allowance: a safe one, if there is one."""
        if self.course.flat:
            whole = self._over_level_ground(end[:2])
            trip = self.course.follow(whole)
            return None if trip.fault or trip.cost > self.left + EPS else self._joined(whole)
        if straight := self.careful.straight_to(end):
            return self._joined(straight)
        # Where even a bold mover has no route, there is no need to search for a careful one.
        if not (bold := self.bold.to(end)):
            return None
        return self._joined(self.careful.to(end) or bold)

    def to_any(self, ends: Sequence[Point]) -> Route | None:
        """A safe route in the allowance to any of some spots on the floor; the first, if it can."""
        straight = self.start, (*ends[0], 0.0)
        trip = self.course.follow(straight)
        if not (trip.fault or trip.feats) and trip.cost <= self.left + EPS:
            return self._joined(straight)
        if self.course.flat:
            path = self.level_routes.to_any(np.array(ends))
            return self._joined(lifted(path)) if path else None
        spots = sorted(lifted(ends), key=lambda spot: round(math.dist(spot, self.start), 9))
        firm = [spot for spot in spots if self.careful.footing(spot).stands]
        routes = chain(map(self.careful.straight_to, firm), map(self.careful.to, firm[:2]))
        return next(map(self._joined, filter(None, routes)), None)

    def _over_level_ground(self, end: Point) -> Route:
        """The cheapest route, whatever it costs; or else the straight one, which is blocked."""
        return lifted(self.level_routes.to(end) or (self.start[:2], end))

    def _joined(self, onward: Route) -> Route:
        return (*self.so_far, *onward[1:])

    def areas(self) -> Iterator[tuple[float, BaseGeometry] | None]:
        """Each level with the ground on it that is in reach, and None between slices of work."""
        if not self.course.flat:
            yield from reached(self.bold, self.levels)
        elif self.left > LEAST_SHOWN:
            yield None
            yield 0.0, self.level_routes.area(self.left)

    def level_at(self, point: Point) -> float:
        """The level that a pointer most likely means: the highest that can be reached there."""
        decks = [p for p in self.course.works.near(*point, 0) if p.bears(point, p.top)]
        firm = sorted({0.0, *(deck.top for deck in decks)})
        if len(firm) == 1:
            return firm[0]
        for z in reversed(firm):
            if self.bold.to((*point, z)):
                return z
        # None is in reach. It keeps its own level, unless that is the floor and there is no room.
        own = self.start[2]
        if own in firm and (own or self.course.footing((*point, 0.0)).free):
            return own
        return firm[-1]

    def towards(
        self, point: Point, level: float, snap: float, objection: Callable[[Route], str | None]
    ) -> Route:
        """The route to a point; or to somewhere legal within `snap` of it; or part of the climb.

        Failing those, a route that will be refused with the reason.
        """
        if self.course.flat:
            whole = self._over_level_ground(point)
            short = self.course.clip(whole, self.left - EPS / 10)
            near = self.to((*point, 0.0)) is None and math.dist(short[-1][:2], point) <= snap
            return self._joined(short if near else whole)
        wanted = (*point, level)
        if snap > EPS and not self.course.footing(wanted).stands:
            free = nearest_in(self._room(level), point)
            if free and math.dist(free, point) <= snap:
                wanted = (*free, level)
        route = self.to(wanted)
        if route and not (self.course.footing(wanted).clinging and objection(route)):
            return route
        whole = self._beyond.to(wanted) or (self.start, wanted)
        for spot in self._short_of(whole):
            if math.dist(spot[:2], point) > snap:
                continue
            route = self.to(spot)
            if route and route[-1] != self.start and not objection(route):
                return route
        return self._joined(whole)

    def _room(self, level: float) -> BaseGeometry:
        if level not in self._rooms:
            course = self._beyond.course
            far = self.left + BEYOND
            self._rooms[level] = standing_room(course, self.start[:2], far, level, level)
        return self._rooms[level]

    def _short_of(self, route: Route) -> Iterator[Spot]:
        """Where the allowance runs out on a route, and then spots back along it."""
        left = self.left - EPS
        passed = []
        gait = self.course.gait
        if self.course.slow:
            yield self.course.clip(route, left)[-1]
        for start, end in pairwise(route):
            level = math.dist(start[:2], end[:2])
            rise = end[2] - start[2]
            if level > left:
                for back in STEPS_BACK:
                    at = between(start[:2], end[:2], max(left - back, 0) / level)
                    yield from ((*at, z) for z in dict.fromkeys((end[2], start[2], 0.0)))
                break
            left -= level
            if not gait.flying and (climb := rise * gait.climb_cost) > 0:
                if climb > left:
                    yield *end[:2], start[2] + math.floor(left / gait.climb_cost * 10) / 10
                    break
                left -= climb
            passed.append(end)
        yield from reversed(passed)


def in_reach(course: Course, start: Spot, far: float) -> BaseGeometry:
    """Every centre that a move reaches with no risk, on any floor, as seen from above."""
    ways = Wayfinder(course, (start,), far)
    areas = ways.areas() if course.flat else reached(ways.careful, ways.levels)
    return shapely.union_all([area for _, area in filter(None, areas)])
