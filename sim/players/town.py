"""One model's ways among buildings: to its goal by door and ladder, and up to a window."""

import math
from functools import cached_property
from itertools import accumulate, pairwise, starmap

import numpy as np

from sim.engine.battle import Battle
from sim.engine.goals import Area
from sim.engine.parts import Model
from sim.engine.table.arriving import settle
from sim.engine.table.heights import entered, spot_of, stood
from sim.engine.table.sightlines import heads_in_sight
from sim.engine.table.walking import street_map
from sim.geometry.courses import Course
from sim.geometry.gaits import Gait
from sim.geometry.legs import Route, Spot
from sim.geometry.plane import Floats, Point, off_line
from sim.players.jobs import nearest_point

AHEAD = 4
"""Progress from a spot is measured to so many of the next bends of the way."""
POSTS = 4
"""So many of the windows in reach are tried for one move."""
CLIMB_FOR_FIRE = 13.0
"""No shooter goes further than this for a window."""
TURNS_WALK = 6.0
"""About how many inches a shooter covers in a turn."""
TARGETS = 3
"""A field of fire with more enemies than this in it is no better."""


def spots_of(models: list[Model]) -> Floats:
    return np.array([spot_of(model) for model in models]).reshape(-1, 3)


def town_for(battle: Battle, model: Model, gait: Gait, area: Area, reach: float) -> "Town | None":
    """None where no building is near the model, or on its way."""
    if not (buildings := entered(battle)):
        return None
    aim = nearest_point(area, model.at)
    radius = model.footprint.radius
    for piece in buildings:
        size = piece.outline.radius + radius
        if math.dist(piece.at, model.at) < size + reach or off_line(piece.at, model.at, aim) < size:
            return Town(battle, model, gait, area)
    return None


class Town:
    def __init__(self, battle: Battle, model: Model, gait: Gait, area: Area) -> None:
        self.battle = battle
        self.model = model
        self.gait = gait
        self.area = area
        self.streets = street_map(battle, model, gait)
        self.start = spot_of(model)
        self.aim: Spot = (*nearest_point(area, model.at), area.z)
        if area.ground.corners and area.within < 0.1 and not self.streets.stands(self.aim):
            self.aim = (*area.ground.at, area.z)  # Its edge is a wall, so it must go in.
        straight = (self.start, self.aim), math.dist(self.start, self.aim)
        self.way, self.inches = self.streets.way(self.start, self.aim) or straight
        self._known: dict[Spot, float] = {self.start: self.inches}

    @cached_property
    def heading(self) -> Point:
        """The first bend of the way."""
        bends = (spot[:2] for spot in self.way if math.dist(spot[:2], self.model.at) > 0.3)
        return next(bends, self.aim[:2])

    def onward_from(self, route: Route) -> "Town":
        return Town(self.battle, stood(self.model, route[-1]), self.gait, self.area)

    def along_the_way(
        self, course: Course, allowance: float, straight_too: bool = False
    ) -> Route | None:
        """As far as a move goes. By default, only if that is no straight line on one floor."""
        route = course.clip(self.way, allowance - 1e-4)
        # The way may hold a wall that this move may not climb.
        while len(route) > 2 and course.follow(route).fault:
            route = route[:-1]
        route = settle(self.battle, self.model, route)
        bends = straight_too or len(route) > 2 or route[-1][2] != self.start[2]
        return route if bends and math.dist(route[-1], self.start) > 0.2 else None

    def to_posts(self, allowance: float) -> list[Route]:
        """To the nearest windows and decks in reach."""
        streets = self.streets
        inches = streets.from_spot(self.start)[: len(streets.posts)]
        posts = [
            n for n in inches.round(9).argsort(kind="stable").tolist() if inches[n] < allowance
        ]
        posts = [n for n in posts if inches[n] > 0.2][:POSTS]
        if posts:
            onward = streets.to_spot(self.aim)
            self._known |= {streets.nodes[n]: min(onward[n], self.inches + 20) for n in posts}
        return [streets.route_to(self.start, n) for n in posts]

    def is_underfoot(self, ends: Floats) -> np.ndarray:
        """Whether a floor runs all the way to each end, on the model's own."""
        z = self.start[2]
        if not z:
            return np.ones(len(ends), dtype=bool)
        entry = self.streets.entry(self.start)
        return self.streets.clear(entry[:2], ends, entry[2])

    def inches_left(self, ends: Floats, heights: Floats, arriving: bool) -> Floats:
        """From each end to the area. With `arriving`, to be within it by the tape is enough."""
        area = self.area
        radius = self.model.footprint.radius
        way = self.inches + np.hypot(*(ends - self.start[:2]).T) + np.abs(heights - self.start[2])
        legs = list(starmap(math.dist, pairwise(self.way)))
        to_go = [sum(legs) - gone for gone in accumulate(legs)]
        for z in set(heights.tolist()) & set(self.streets.levels):
            rows = (heights == z).nonzero()[0]
            bends = [(b, n) for b, n in zip(self.way[1:], to_go, strict=True) if b[2] == z][:AHEAD]
            if bends:
                starts = np.tile(ends[rows], (len(bends), 1))
                aims = np.repeat([(*bend[:2], n) for bend, n in bends], len(rows), axis=0)
                totals = np.hypot(*(aims[:, :2] - starts).T) + aims[:, 2]
                totals[~self.streets.clear(starts, aims[:, :2], z)] = np.inf
                way[rows] = np.minimum(way[rows], totals.reshape(len(bends), -1).min(axis=0))
        for row, spot in enumerate(zip(*ends.T.tolist(), heights.tolist(), strict=True)):
            way[row] = min(way[row], self._known.get(spot, math.inf))
        way[0] = sum(legs)
        left: Floats = np.maximum(way - area.within - area.ground.padding - radius, 0)
        if arriving:
            level = np.maximum(area.ground.gaps_to(ends) - radius, 0)
            rise = 0 if area.any_height else heights - area.z
            left = np.where(np.hypot(level, rise) <= area.within, 0.0, np.maximum(left, 0.1))
        return left


def vantage(battle: Battle, model: Model, gait: Gait, gun: float) -> Spot | None:
    """A window that is worth climbing to, or staying at, for a weapon of this range."""
    enemies = model.near(gun + CLIMB_FOR_FIRE, battle.enemies(model.side))
    if not enemies or not entered(battle):
        return None
    streets = street_map(battle, model, gait)
    here = spot_of(model)
    inches = streets.from_spot(here)[: len(streets.posts)]
    others = [other for other in battle.on_table() if other.z and other.id != model.id]
    posts = [
        n
        for n in (inches < CLIMB_FOR_FIRE).nonzero()[0].tolist()
        if all(math.dist(spot_of(other), streets.nodes[n]) > 1.2 for other in others)
    ]
    if not posts:
        return None
    enemies.sort(key=lambda enemy: round(math.dist(enemy.at, model.at), 9))
    eyes = np.concatenate(([here], streets.spots[posts]))
    targets = spots_of(enemies[: 2 * TARGETS])
    in_range = np.linalg.norm(eyes[:, None] - targets, axis=2) < gun
    seen = np.minimum((heads_in_sight(battle, eyes, targets) & in_range).sum(axis=1), TARGETS)
    # Height is worth a target more, and a turn's walk costs one. Staying has an inch in hand.
    upstairs = eyes[:, 2] > 0
    walks = np.concatenate(([-1.0], inches[posts]))
    scores = np.where(seen > 0, seen + upstairs, 0) - walks / TURNS_WALK
    best = int(scores.round(9).argmax())
    if not seen[best] or not eyes[best, 2]:
        return None
    return streets.nodes[posts[best - 1]] if best else here
