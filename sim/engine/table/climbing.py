"""The offer to move a model in three dimensions, and the course that it meets."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from random import Random
from typing import TypeVar

import numpy as np
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.errors import Refused
from sim.engine.offers import Answer, Offer, Preview
from sim.engine.parts import Model, Terrain
from sim.engine.table.heights import every_part
from sim.engine.words import inches, inches_over
from sim.geometry.climbs import Reach
from sim.geometry.courses import Course, Trip, Works
from sim.geometry.plane import EPS, Floats, Path, Point, fan, tidy
from sim.geometry.prisms import Prism, Spot

T_co = TypeVar("T_co", covariant=True)

Route = tuple[Spot, ...]


@lru_cache(maxsize=32)
def _works(prisms: tuple[Prism, ...]) -> Works:
    return Works(prisms)


def works_of(pieces: Iterable[Terrain]) -> Works:
    return _works(tuple(part for _, part in every_part(pieces)))


def course_for(battle: Battle, model: Model) -> Course:
    """A base that is not round counts as the circle round it."""
    works = battle.remember("works", lambda: works_of(battle.terrain.values()))
    others = [(*m.at, m.z, m.footprint.radius) for m in battle.on_table() if m.id != model.id]
    bodies = np.array(others, dtype=np.float64).reshape(-1, 4)
    return Course(battle.scenario.table, model.footprint.radius, works, bodies)


def spot_of(model: Model) -> Spot:
    return (*model.at, model.z)


def stood(model: Model, spot: Sequence[float]) -> Model:
    return model.moved((spot[0], spot[1])).but(z=round(float(spot[2]), 9) + 0.0)


def from_above(route: Sequence[Spot]) -> Path:
    return tuple(point for point, _ in groupby(spot[:2] for spot in route))


@dataclass(frozen=True)
class Scramble(Offer[T_co]):
    """Drag a model over ground with height. An answer gives `heights` as well as a `path`."""

    mover: Model
    allowance: float
    plan: Callable[[], Course]
    objection: Callable[[Route], str | None]
    """Why the move may not end as it does, if it may not."""
    then: Callable[[Route], T_co]
    _: KW_ONLY
    warnings: Callable[[Route, Trip], Sequence[str]] | None = None
    """The harm that a route risks."""

    @cached_property
    def course(self) -> Course:
        return self.plan()

    @cached_property
    def careful(self) -> Reach:
        return Reach(self.course, spot_of(self.mover), self.allowance)

    @cached_property
    def bold(self) -> Reach:
        return Reach(self.course, spot_of(self.mover), self.allowance, careful=False)

    @cached_property
    def _beyond(self) -> Reach:
        """For saying by how much a move falls short."""
        return Reach(self.course, spot_of(self.mover), self.allowance + 3, careful=False)

    @cached_property
    def levels(self) -> list[float]:
        """The floor, and the height of each platform nearby."""
        works = self.careful.course.works
        return sorted({0.0, *works.top[works.platform].tolist()})

    @cached_property
    def _rooms(self) -> dict[float, Floats]:
        return {}

    def route(self, answer: Answer) -> Route:
        heights = answer.heights or (self.mover.z,) * len(answer.path)
        if len(heights) != len(answer.path) or not all(map(math.isfinite, heights)):
            raise Refused("Each point of the path needs one height")
        spots = ((*tidy(at), round(z, 9)) for at, z in zip(answer.path, heights, strict=True))
        return (spot_of(self.mover), *spots)

    def answer(self, route: Sequence[Spot]) -> Answer:
        path = tuple(spot[:2] for spot in route[1:])
        return Answer(self.key, self.mover.id, path, heights=tuple(s[2] for s in route[1:]))

    def way_to(self, end: Spot) -> Route | None:
        """A route within the allowance: a safe one, if there is one."""
        if math.dist(self.mover.at, end[:2]) > self.allowance + EPS:
            return None
        return self.careful.to(end) or self.bold.to(end)

    def room(self, level: float) -> Floats:
        if level not in self._rooms:
            self._rooms[level] = self.bold.standing_room(level)
        return self._rooms[level]

    def area(self, level: float) -> BaseGeometry:
        return self.bold.area(self.room(level))

    def level_at(self, point: Point) -> float:
        """The level that a pointer most likely means: the highest that can be reached there."""
        seen = self.course.survey(np.array([(*point, z) for z in self.levels]))
        firm = [z for z, fits in zip(self.levels, seen.supported, strict=True) if fits]
        for z in reversed(firm if len(firm) > 1 else ()):
            if self.way_to((*point, z)):
                return z
        return self.mover.z if self.mover.z in firm else firm[-1]

    def towards(self, point: Point, level: float, snap: float = 1.0) -> Answer:
        """The move to a point; or to somewhere legal within `snap` of it; or part of the climb.

        Failing those, the answer is one that will be refused with the reason.
        """
        start = spot_of(self.mover)
        share = min(1.0, (self.allowance - EPS) / max(math.dist(start[:2], point), EPS))
        limit = (*(a + (b - a) * share for a, b in zip(start, point, strict=False)), level)
        ends = np.vstack(([(*point, level), limit], self.room(level)))
        hanging = self.bold.bends
        ends = np.vstack(
            (ends, hanging[np.abs(hanging[:, 2] - level) < EPS] if level else ends[:0])
        )
        off = np.hypot(*(ends[:, :2] - point).T)
        # Standing beats hanging on, and a spot at the very limit beats one on the grid.
        order = off + 0.4 * (np.arange(len(ends)) >= 2 + len(self.room(level)))
        order[1] -= 0.05 * (share < 1)
        for row in np.argsort(order, kind="stable")[:12].tolist():
            route = self.way_to(tuple(ends[row].tolist())) if off[row] <= snap else None
            if route and len(route) > 1 and not self.objection(route):
                return self.answer(route)
        route = self._beyond.to((*point, level)) or ()
        return self.answer(route if len(route) > 1 else (start, (*point, level)))

    def accept(self, answer: Answer) -> T_co:
        if not answer.path:
            raise Refused("A move needs somewhere to go")
        route = self.route(answer)
        trip = self.course.follow(route)
        if trip.cost > self.allowance + EPS:
            over = inches_over(trip.cost, self.allowance)
            raise Refused(f"{over} is beyond this model's {inches(self.allowance, 2)}")
        if objection := trip.fault or self.objection(route):
            raise Refused(objection)
        return self.then(route)

    def describe(self, answer: Answer) -> Preview:
        if not answer.path:
            return Preview(self.label)
        route = self.route(answer)
        trip = self.course.follow(route)
        label = f"{inches(trip.cost)} of {inches(self.allowance)}"
        deeds = [f"Climbs {inches(abs(trip.climbed))}"] if trip.climbed else []
        deeds += [f"Jumps down {inches(drop)}" for _, drop in trip.drops]
        deeds += [f"Ends {inches(route[-1][2])} up"] if route[-1][2] else []
        risks = self.warnings(route, trip) if self.warnings and not trip.fault else ()
        ghosts = [stood(self.mover, route[-1])]
        return Preview(
            label, (*deeds, *risks), from_above(route), ghosts, "risky" if risks else "fine"
        )

    def sample(self, model: str | None, rng: Random) -> Answer:
        start = spot_of(self.mover)
        bearings = np.array([rng.uniform(0, 360) for _ in range(8)])
        ends = start[:2] + fan(bearings) * self.allowance * rng.uniform(0.1, 1) ** 0.5
        spots = np.array([(x, y, z) for x, y in ends.tolist() for z in self.levels])
        seen = self.bold.course.survey(spots)
        reached = spots[np.isfinite(self.bold.costs_to(seen))]
        route = self.bold.to(tuple(rng.choice(reached.tolist()))) if len(reached) else None
        return self.answer(route or (start, start))
