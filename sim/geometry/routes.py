"""Cheapest routes from one spot: round solids, and round slow ground where that pays."""

import math
from functools import cached_property, lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.geometry.ground import Ground, Solid
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Floats, Path, Point, fan
from sim.geometry.shortest_paths import PointSearch

MOST_BENDS = 120
"""Where there are more places to bend, slow ground's corners are thinned out first."""


class Routes:
    """A route runs straight between bends, which lie just outside solids and slow ground."""

    def __init__(self, ground: Ground, start: Point, budget: float) -> None:
        self.ground = ground.around(start, budget)
        self.whole = ground
        self.start = start
        self.budget = budget

    def costs_to(self, ends: Floats) -> Floats:
        """The cost of the cheapest route to each point; infinite where there is none."""
        cheapest: Floats = self._via_each_bend(ends).min(axis=0)
        return cheapest

    def to(self, end: Point) -> Path | None:
        """The cheapest route, which may cost more than the budget."""
        straight = (self.start, end)
        if self.whole.cost(straight) <= math.dist(*straight) + EPS:
            return straight
        totals = self._via_each_bend(np.array([end]))[:, 0]
        # Straight unless bending really saves something.
        bend = 0 if totals[0] <= totals.min() + 0.01 else int(totals.argmin())
        if math.isinf(totals[bend]):
            return None
        bends, _, previous = self._tree
        return (*self._back_from(bend, bends, previous), end)

    def to_any(self, ends: Floats) -> Path | None:
        """The cheapest route to any of these points, if one is within the budget.

        This is A*, which looks at few of the bends that `to` would.
        """
        bends = self._bends()
        to_go = np.hypot(bends[:, :1] - ends[:, 0], bends[:, 1:] - ends[:, 1]).min(axis=1)
        useful = np.hypot(*(bends - self.start).T) + to_go <= self.budget
        if not useful[0]:
            return None
        points = np.concatenate((bends[useful], ends))
        first_end = len(points) - len(ends)
        to_go = np.concatenate((to_go[useful], np.zeros(len(ends))))
        search = PointSearch(points, self.ground.costs, self.budget + EPS, EPS, to_go)
        for index in search:
            if index >= first_end:
                return self._back_from(index, points, search.previous)
            search.expand(index)
        return None

    def _back_from(self, bend: int, points: Floats, previous: np.ndarray) -> Path:
        path = []
        while bend:
            path.append((float(points[bend, 0]), float(points[bend, 1])))
            bend = int(previous[bend])
        return (self.start, *reversed(path))

    def area(self, budget: float) -> BaseGeometry:
        """Every centre that `budget` reaches, for drawing."""
        spent = self._tree[1]
        live = np.nonzero(spent < budget - 0.05)[0]
        if not len(live):
            return shapely.Polygon()
        whole = self._fans(live[:1], 180, budget)[0]
        # Most bends add nothing to what a straight line reaches, and a union is slow.
        fans = self._fans(live[1:], 32, budget)
        grown = whole.buffer(0.06, 2)
        shapely.prepare(grown)
        fans = fans[~shapely.covers(grown, fans)]
        return shapely.union_all([whole, *fans]).buffer(0.08, 2).buffer(-0.08, 2).simplify(0.012)

    def _fans(self, which: np.ndarray, rays: int, budget: float) -> np.ndarray:
        """For each of some bends, the polygon that straight lines from it reach."""
        bends, spent, _ = self._tree
        starts = np.repeat(bends[which], rays, axis=0)
        directions = np.tile(fan(np.linspace(0, 360, rays, endpoint=False)), (len(which), 1))
        far = self.ground.advance(starts, directions, np.repeat(budget - spent[which], rays))
        ends = starts + directions * np.maximum(far, 1e-3)[:, None]
        return np.asarray(shapely.polygons(ends.reshape(len(which), rays, 2)))

    def _via_each_bend(self, ends: Floats) -> Floats:
        bends, spent, _ = self._tree
        reach = float(np.hypot(*(ends - self.start).T).max())
        ground = self.whole.around(self.start, max(reach, self.budget))
        legs = ground.costs(np.repeat(bends, len(ends), axis=0), np.tile(ends, (len(bends), 1)))
        return spent[:, None] + legs.reshape(len(bends), len(ends))

    @cached_property
    def _tree(self) -> tuple[Floats, Floats, np.ndarray]:
        """The bends that the budget reaches, the cost of each, and the bend before it."""
        search = PointSearch(self._bends(), self.ground.costs, self.budget, EPS)
        for bend in search:
            search.expand(bend)
        reached = ~search.waiting
        renumbered = np.cumsum(reached) - 1
        return search.points[reached], search.costs[reached], renumbered[search.previous[reached]]

    def _bends(self) -> Floats:
        def in_range(rings: list[Floats]) -> Floats:
            points = np.concatenate(rings) if rings else np.empty((0, 2))
            near: Floats = points[np.hypot(*(points - self.start).T) < self.budget]
            return near

        hard = in_range([round_solid(solid) for solid in self.ground.solids])
        soft = in_range([round_slow(slow.outline) for slow in self.ground.slow])
        stride = math.ceil(len(soft) / max(MOST_BENDS - len(hard), MOST_BENDS // 3)) or 1
        return np.concatenate(([self.start], hard, soft[::stride]))


_RING = fan(np.arange(90, 450, 22.5))


def round_solid(solid: Solid) -> Floats:
    """Chords of this ring stay outside the solid, so a route can follow it round."""
    base = solid.footprint
    distance = (base.padding + solid.keep) * 1.045 + 1e-3
    return _round_corners(base.corners, distance) if base.corners else base.at + _RING * distance


@lru_cache(maxsize=256)
def _round_corners(outline: Outline, distance: float) -> Floats:
    return shapely.get_coordinates(outline.polygon.buffer(distance, 4))


@lru_cache(maxsize=64)
def round_slow(outline: Outline) -> Floats:
    return shapely.get_coordinates(outline.polygon.buffer(1e-3, join_style="mitre"))
