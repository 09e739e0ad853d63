"""Where one model might end up: after one move, after two, or at the end of a charge."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from sim.engine.battle import Battle
from sim.engine.goals import Area
from sim.engine.parts import Model
from sim.geometry.courses import Trip
from sim.geometry.ground import Solid
from sim.geometry.legs import Route, Spot, lifted
from sim.geometry.plane import EPS, Floats
from sim.players.games.trench_crusade.ground import Spots, as_point, as_points
from sim.players.games.trench_crusade.scene import Scene
from sim.players.jobs import nearest_point
from sim.players.positions import FAN, FINE_FAN
from sim.players.town import Town
from sim.systems.trench_crusade.falls import fall_hit, risks_in
from sim.systems.trench_crusade.mines import BLAST, mines_for, mines_on
from sim.systems.trench_crusade.movement import CLEAR, course_within
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.troops import soldier

SHARES = 0.5, 1.0, 2.0
"""The lengths of the moves that are tried, as shares of one whole move."""
FINE_SHARES = 0.5, 0.25, 0.75, 1.0, 1.5, 2.0
WASTED = 0.1
"""The share of a model that a lost activation costs."""
MARGIN = 0.005
"""A spot that must touch something is this far inside, whatever the rounding."""

BLOCKED_BEFORE = 0.8
"""If the straight way is clear for less than this share of a move, ways round are tried."""
SIDEWAYS = slice(3, 9)
"""The bearings of `FAN` on which those begin."""


class Ends:
    """The first of `spots` is where it stands. `costs` are the inches that each takes to reach."""

    def __init__(
        self, scene: Scene, model: Model, legs: int, pace: float, aim: complex, town: Town | None
    ) -> None:
        self.scene = scene
        self.model = model
        self.here = complex(*model.at)
        self.pace = pace
        self.radius = model.footprint.radius
        self.spots: Spots = np.array([self.here])
        self.costs: Floats = np.zeros(1)
        self.heights: Floats = np.array([model.z])
        self.risks: dict[int, float] = {}
        """For an end that takes a climb or a jump, the share of a model that it risks."""
        self._town = town
        self._routes: dict[tuple[int, int], Route] = {}
        """From one end to another, where that is no straight line."""
        self._thorough = scene.thorough
        self._furthest = legs * self.pace
        if legs:
            self._course = course_within(scene.view.battle, model, self._furthest)
            if mines := mines_for(scene.view.battle, model):  # It goes round them.
                berths = [Solid(mine.footprint, model.footprint.radius + MARGIN) for mine in mines]
                self._course = replace(self._course, solids=[*self._course.solids, *berths])
            self._ground = self._course.level(model.z)
            if not self._course.flat:
                self._ground = self._ground.around(model.at, self._furthest)
            self._fan_out(complex(*town.heading) if town else aim, legs)
            if town:
                self._among_buildings(town, legs)

    def spot(self, row: int) -> Spot:
        return *as_point(self.spots[row]), float(self.heights[row])

    def route(self, first: int, second: int) -> Route:
        return self._routes.get((first, second)) or (self.spot(first), self.spot(second))

    def second_legs(self) -> list[tuple[int, int]]:
        """The pairs of ends that a known route joins."""
        return [pair for pair in self._routes if pair[0]]

    def joins(self, first: int, second: int) -> bool:
        """Whether one move leads from one end to another."""
        if not self._town:
            leg = as_point(self.spots[first]), as_point(self.spots[second])
            return self._ground.cost(leg) <= self.pace + EPS / 2
        if (first, second) in self._routes:
            return True
        trip = self._course.follow(self.route(first, second))
        return not (trip.fault or trip.feats) and trip.cost <= self.pace + EPS / 2

    def add(
        self,
        spots: Spots | Sequence[complex],
        costs: Floats | Sequence[float],
        z: float | None = None,
    ) -> None:
        self.spots = np.concatenate((self.spots, spots))
        self.costs = np.concatenate((self.costs, costs))
        heights = np.full(len(spots), self.model.z if z is None else z)
        self.heights = np.concatenate((self.heights, heights))

    def _add_route(self, route: Route, first: int = 0) -> int:
        """From the end in row `first`. Gives the row of its own end."""
        trip = self._course.follow(route)
        row = len(self.spots)
        cost = math.inf if trip.fault or trip.cost > self.pace + EPS / 2 else trip.cost
        if first:  # The move before this one is counted in full.
            cost += self.pace
        x, y, z = route[-1]
        self.add([complex(x, y)], [cost], z)
        if cost < math.inf:
            self._routes[first, row] = route
            self.risks[row] = self.risks.get(first, 0.0) + risk_of(self.model, trip)
        return row

    def _among_buildings(self, town: Town, legs: int) -> None:
        if soldier(self.model).guns:
            for route in town.to_posts(self.pace):
                self._add_route(route)
        self.follow(town, legs)

    def follow(self, town: Town, legs: int) -> None:
        """Add where each of its moves would leave it on the way to somewhere."""
        first = town.along_the_way(self._course, self.pace, straight_too=True)
        row = self._add_route(first) if first else 0
        if first and legs > 1 and self.costs[row] < math.inf:
            onward = town.onward_from(first).along_the_way(self._course, self.pace, True)
            if onward:
                self._add_route(onward, row)

    def _fan_out(self, aim: complex, legs: int) -> None:
        """Add straight moves of several lengths on several bearings, the first towards `aim`."""
        bearings = FINE_FAN if self._thorough else FAN
        lengths = FINE_SHARES if self._thorough else SHARES
        shares = tuple(share for share in lengths if share <= legs)
        turns, budgets = _fan(bearings, shares)
        ways = turns * _towards(self.here, aim)
        budgets = budgets * self.pace
        start = self.model.at
        ground = self._ground
        clear = [
            ground.run(start, (way.real, way.imag), self._furthest)
            for way in ways[: len(bearings)].tolist()
        ]
        far = np.minimum(ground.afforded(start, as_points(ways), budgets), clear * len(shares))
        spots = self.here + ways * np.maximum(far - 1e-4, 0)
        self.add(spots, budgets)
        if self._town:
            return
        if self._thorough:
            self._turn_towards(aim, spots[: len(bearings)].tolist())
        elif clear[0] < BLOCKED_BEFORE * min(self.pace, abs(aim - self.here)):
            self._turn_towards(aim, spots[SIDEWAYS].tolist())

    def _turn_towards(self, aim: complex, bends: list[complex]) -> None:
        """From the end of each half move, to get round what is in the way."""
        tips = []
        for n, bend in enumerate(bends):
            leg = self._ground.clip((as_point(bend), as_point(aim)), self.pace / 2 - 1e-4)
            tips.append(complex(*leg[-1]))
            self._routes[0, len(self.spots) + n] = lifted((self.model.at, *leg), self.model.z)
        self.add(tips, [self.pace] * len(tips))

    def try_spots(self, spots: Sequence[complex]) -> None:
        """Add those that it can walk straight to."""
        start = self.model.at
        near = [spot for spot in spots if 0 < abs(spot - self.here) <= self._furthest]
        costs = [self._ground.cost((start, as_point(spot))) for spot in near]
        kept = [n for n, cost in enumerate(costs) if cost <= self._furthest]
        self.add([near[n] for n in kept], [costs[n] for n in kept])

    def around(self, centre: complex, distance: float, first: complex) -> list[complex]:
        """Spots this near a centre: on the side given, the near side, and as far as it can go."""
        distance -= MARGIN
        near = _towards(centre, self.here)
        ways = [first, near]
        if self._thorough:
            ways += [first * cmath.rect(1, turn * cmath.pi / 6) for turn in range(1, 12)]
        spots = [centre + way * distance for way in ways]
        for far in dict.fromkeys((self.pace, self._furthest)):
            if abs(abs(centre - self.here) - far) < distance:
                spots.append(self.here - near * (far - MARGIN))
        return spots

    def into(self, area: Area) -> Iterator[complex]:
        """Spots just inside an area: the nearest, and one to each side of it."""
        edge = complex(*nearest_point(area, self.model.at))
        margin = area.within + area.ground.padding + self.radius - MARGIN
        if abs(edge - self.here) > margin:
            back = _towards(edge, self.here)
            yield edge + back * margin
            yield from (edge + back * complex(0.8, aside) * margin for aside in (0.6, -0.6))

    def blocked(self, mover: int) -> np.ndarray:
        """Where a friend stands, or an enemy is too near for anything but a charge."""
        warbands = self.scene.warbands
        room = self.radius + np.where(warbands.teams, CLEAR - 1e-5, 1e-3)
        room[mover] = -np.inf
        blocked: np.ndarray = (warbands.gaps_from(self.spots, self.heights) - room).min(axis=1) < 0
        if self._town and self.model.z:
            straight = [row not in self.risks for row in range(len(self.spots))]
            blocked |= ~self._town.is_underfoot(as_points(self.spots)) & straight
        blocked |= np.isinf(self.costs)
        blocked[0] = False
        return blocked


def risk_of(model: Model, trip: Trip) -> float:
    """A failed climb only wastes the move. A fall is an injury roll."""
    risk = 0.0
    for feat in risks_in(trip):
        harm = WASTED
        hit = fall_hit(model.z if feat.kind == "gap" else feat.inches)
        if hit and feat.kind != "climb":
            odds = hit.injury_odds(model)
            harm = odds.out + odds.down / 2
        chance = 1.0 if feat.kind == "drop" else 1 - passes(0)
        risk += harm * chance
    return risk


def _towards(start: complex, end: complex) -> complex:
    return (end - start) / abs(end - start) if end != start else 1j


@lru_cache(maxsize=16)
def _fan(bearings: tuple[float, ...], shares: tuple[float, ...]) -> tuple[Spots, Floats]:
    turns = np.exp(1j * np.radians(bearings))
    return np.tile(turns, len(shares)), np.repeat(shares, len(bearings))


def mine_risk(battle: Battle, model: Model, route: Route) -> float:
    out, down, _ = BLAST.injury_odds(model)
    return (out + down) * len(mines_on(battle, model, route))
