"""Finding a way over ground with height: to a spot, or as near to a pointer as can be."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

from shapely.geometry.base import BaseGeometry

from sim.geometry.climbs import Reach, Route
from sim.geometry.courses import Course
from sim.geometry.floors import standing_room
from sim.geometry.plane import EPS, Point, between
from sim.geometry.prisms import Spot
from sim.geometry.room import nearest_in

BEYOND = 3.0
"""How far past its allowance a route is still sought, to say by how much a move falls short."""


class Wayfinder:
    """The ways onward from the end of a route. Those that it gives include that route."""

    def __init__(self, course: Course, so_far: Route, allowance: float) -> None:
        self.course, self.so_far, self.start = course, so_far, so_far[-1]
        self.left = allowance - course.follow(so_far).cost
        self._rooms: dict[float, BaseGeometry] = {}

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
        at, far = self.start[:2], self.left + self.course.touch
        near = self.course.works.near(*at, far)
        return sorted({0.0, *(p.top for p in near if p.platform and p.outline.near(at, far))})

    def to(self, end: Spot) -> Route | None:
        """A route within the allowance: a safe one, if there is one."""
        onward = self.careful.straight_to(end)
        if not onward and (onward := self.bold.to(end)):
            onward = self.careful.to(end) or onward
        return (*self.so_far, *onward[1:]) if onward else None

    def level_at(self, point: Point) -> float:
        """The level that a pointer most likely means: the highest that can be reached there."""
        decks = [p for p in self.course.works.near(*point, 0) if p.bears(point, p.top)]
        firm = sorted({0.0, *(deck.top for deck in decks)})
        for z in reversed(firm if len(firm) > 1 else ()):
            if self.bold.to((*point, z)):
                return z
        solid = not self.course.footing((*point, 0.0)).free
        return self.start[2] if self.start[2] in firm and (self.start[2] or not solid) else firm[-1]

    def towards(
        self, point: Point, level: float, snap: float, objection: Callable[[Route], str | None]
    ) -> Route:
        """The route to a point; or to somewhere legal within `snap` of it; or part of the climb.

        Failing those, a route that will be refused with the reason.
        """
        wanted = (*point, level)
        if snap > EPS and not self.course.footing(wanted).stands:
            wanted = (*(nearest_in(self._room(level), point) or point), level)
            wanted = wanted if math.dist(wanted[:2], point) <= snap else (*point, level)
        if route := self.to(wanted):
            return route
        whole = self._beyond.to(wanted) or (self.start, wanted)
        for spot in self._short_of(whole):
            near = math.dist(spot[:2], point) <= snap
            if (
                near
                and (route := self.to(spot))
                and route[-1] != self.start
                and not objection(route)
            ):
                return route
        return (*self.so_far, *whole[1:])

    def _room(self, level: float) -> BaseGeometry:
        if level not in self._rooms:
            course, far = self._beyond.course, self.left + BEYOND
            self._rooms[level] = standing_room(course, self.start[:2], far, level, level)
        return self._rooms[level]

    def _short_of(self, route: Route) -> Iterator[Spot]:
        """Where the allowance runs out on a route, and then spots back along it."""
        left, passed = self.left - EPS, []
        for start, end in pairwise(route):
            level, rise = math.dist(start[:2], end[:2]), end[2] - start[2]
            if level > left:
                for back in (0.0, 0.1, 0.3, 0.6, 1.0):
                    at = between(start[:2], end[:2], max(left - back, 0) / level)
                    yield from ((*at, z) for z in dict.fromkeys((end[2], start[2], 0.0)))
                break
            left -= level
            if not self.course.flying and (climb := rise * self.course.climb_cost) > 0:
                if climb > left:
                    yield *end[:2], start[2] + math.floor(left / self.course.climb_cost * 10) / 10
                    break
                left -= climb
            passed.append(end)
        yield from reversed(passed)
