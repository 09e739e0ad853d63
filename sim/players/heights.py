"""Spots and routes on ground that has height, for any game whose models climb freely."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.engine.battle import Battle
from sim.engine.goals import Area
from sim.engine.table.heights import works
from sim.geometry.approaches import Points, chart, columns
from sim.geometry.climbs import Reach
from sim.geometry.courses import Course
from sim.geometry.legs import Route, Spot
from sim.geometry.plane import EPS, Floats, Size, between, tidy
from sim.geometry.works import Works

Mask = NDArray[np.bool_]
Spots = tuple[Points, Floats]
"""Where each is on the table, and how high."""

USUAL_BASE = 0.65
"""Ways round obstacles are charted for a base of this radius."""
INSIDE = 0.03
"""How far inside an area the spots at its rim are."""
PAUSES = 5
"""How many places are tried for the pause between two moves."""
CELL = 0.25
"""Inches across one square of the grid that `Patches` lie on."""
SPACING = 1.1
"""Inches between the spots round a rim."""


def compass(count: int) -> Points:
    return np.exp(2j * np.pi * np.arange(count) / count)


def joined(groups: Sequence[tuple[Points, Floats | float]]) -> Spots:
    """Each group is some points, with their heights or the one height that they share."""
    points = np.concatenate([points for points, _ in groups])
    heights = np.empty(len(points))
    start = 0
    for some, z in groups:
        heights[start : start + len(some)] = z
        start += len(some)
    return points, heights


def pairs(points: Points) -> Floats:
    return points.view(np.float64).reshape(-1, 2)


def round_edge(region: shapely.Geometry, spacing: float, most: int) -> Points:
    """Points spread along the edge of a region."""
    edge = shapely.MultiLineString(list(shapely.get_rings(shapely.get_parts(region))))
    if not (length := edge.length):
        return np.empty(0, np.complex128)
    steps = np.arange(0, length, max(spacing, length / most))
    x, y = shapely.get_coordinates(shapely.line_interpolate_point(edge, steps)).T
    return np.asarray(x + 1j * y)


def across(level: Floats, rise: Floats) -> Floats:
    """`np.hypot`, in a third of the time."""
    return np.sqrt(level * level + rise * rise)


def inches_outside(area: Area, spots: Spots, radius: Floats | float) -> Floats:
    """By the tape, how far a base at each spot is from counting as in an area."""
    points, heights = spots
    level = np.maximum(area.ground.gaps_to(pairs(points)) - radius, 0)
    outside: Floats = np.maximum(across(level, heights - area.z) - area.within - EPS / 2, 0)
    return outside


class Patches:
    """Some areas at one height, less an `inset` at their edges.

    They lie on a grid, which is quick, and makes them up to a cell too large.
    """

    def __init__(self, table: Size, areas: Sequence[Area], inset: float) -> None:
        region = shapely.union_all([area.ground.offset(CELL / 2 - inset) for area in areas])
        shapely.prepare(region)
        x, y = (np.indices([int(side / CELL) + 1 for side in table]) + 0.5) * CELL
        self._grid = shapely.intersects_xy(region, x, y)
        self._z = areas[0].z

    def under(self, spots: Spots) -> Mask:
        points, heights = spots
        x, y = (pairs(points) / CELL).astype(np.intp).T
        under: Mask = self._grid[x, y] & (heights == self._z)
        return under


patches = lru_cache(maxsize=64)(Patches)


class Places:
    """Areas that stay put, so that it pays to chart the ways to them.

    One that counts only bases `wholly` inside counts them at any height.
    """

    def __init__(self, built: Works, table: Size, areas: tuple[tuple[Area, bool], ...]) -> None:
        self.areas = [area for area, _ in areas]
        self._wholly = [wholly for _, wholly in areas]
        self._built = built
        self._table = table
        self._chart = chart(built, table, USUAL_BASE)
        self._round = not any(area.ground.corners or wholly for area, wholly in areas)
        self._centres = np.array([[complex(*area.ground.at)] for area in self.areas])
        self._paddings = np.array([[area.ground.padding] for area in self.areas])
        self._heights = np.array([[area.z] for area in self.areas])
        self._withins = np.array([[area.within + EPS / 2] for area in self.areas])
        self._stations: dict[float, Spots] = {}

    def outside(self, spots: Spots, radius: Floats | float) -> Floats:
        """By the tape, from each spot (columns) to each area (rows). It is 0 inside."""
        if not self._round:
            return np.array([self._outside(n, spots, radius) for n in range(len(self.areas))])
        points, heights = spots
        level = np.maximum(np.abs(points - self._centres) - self._paddings - radius, 0)
        outside: Floats = np.maximum(across(level, heights - self._heights) - self._withins, 0)
        return outside

    def _outside(self, n: int, spots: Spots, radius: Floats | float) -> Floats:
        if not self._wholly[n]:
            return inches_outside(self.areas[n], spots, radius)
        ground = self.areas[n].ground.outline.polygon
        points = shapely.points(pairs(spots[0]))
        edge = shapely.distance(ground.exterior, points)
        depth = np.where(shapely.intersects(ground, points), edge, -edge)
        outside: Floats = np.maximum(radius - depth - EPS / 2, 0)
        return outside

    def to_go(self, spots: Spots, radius: Floats | float, walks: Mask | bool) -> Floats:
        """The same, but round obstacles and up ladders for those that walk."""
        outside = self.outside(spots, radius)
        if walks is False:
            return outside
        detours = self._detours.take(self._chart.cells(*spots), axis=1, mode="clip")
        way: Floats = outside + detours * ((outside > 0) & walks)
        return way

    @cached_property
    def _detours(self) -> Floats:
        rows = [self._chart.detours(area.ground, area.z, area.within) for area in self.areas]
        return np.array(rows, np.float64)

    def stations(self, radius: float) -> Spots:
        """Spots in the areas where a base has room: round the rims, and further in."""
        if radius not in self._stations:
            course = Course(self._table, radius, self._built)
            levels = sorted({0.0, *(part.top for part in self._built.prisms if part.platform)})
            rings = [spot for z in levels for spot in self._rings(radius, z)]
            firm = columns([spot for spot in rings if course.footing(spot).stands])
            points, heights = self._chart.perches
            inside = (self.outside((points, heights), radius) == 0).any(axis=0)
            self._stations[radius] = joined([firm, (points[inside][::2], heights[inside][::2])])
        return self._stations[radius]

    def _rings(self, radius: float, z: float) -> Iterator[Spot]:
        for area, wholly in zip(self.areas, self._wholly, strict=True):
            if abs(z - area.z) > area.within:
                continue
            rim = math.sqrt(area.within**2 - (z - area.z) ** 2) + radius
            if wholly:
                rim = -radius
            yield (*area.ground.at, z)
            for inset, spacing in ((INSIDE, SPACING), (1.5, 1.5 * SPACING)):
                ring = round_edge(area.ground.offset(rim - inset), spacing, 30)
                yield from ((x, y, z) for x, y in pairs(ring).round(6).tolist())


_places = lru_cache(maxsize=64)(Places)


def places(battle: Battle, areas: Iterable[tuple[Area, bool]]) -> Places:
    return _places(works(battle), battle.scenario.table, tuple(areas))


class Scout:
    """Finds safe routes from one spot, for one move or for two.

    A straight route is quick to check. Any other takes a search, and it makes only so many.
    """

    def __init__(self, course: Course, start: Spot, stride: float, searches: int) -> None:
        self.course = course
        self.start = start
        self.stride = stride
        self.searches = searches
        self._reaches: dict[int, Reach] = {}
        self._failed: list[Spot] = []

    def reach(self, moves: int) -> Reach:
        if moves not in self._reaches:
            self._reaches[moves] = Reach(self.course, self.start, moves * self.stride)
        return self._reaches[moves]

    def search(self, end: Spot, moves: int) -> Route | None:
        hopeless = any(math.dist(end, other) < SPACING for other in self._failed)
        if not self.searches or hopeless or self.course.gait.flying:
            return None
        self.searches -= 1
        if not (route := self.reach(moves).to(end)):
            self._failed.append(end)
        return route

    def halves(self, route: Route, may_stop: Callable[[Route], bool]) -> tuple[Route, Route] | None:
        """A route as two moves. It pauses on firm footing if it can, and else while it climbs."""
        whole = self.course.follow(route).cost
        most = min(self.stride, whole - 0.1) - 1e-3
        least = max(whole - self.stride, 0.1) + 1e-3
        climbing = None
        for n in range(PAUSES):
            for first, second in self._cut(route, most + (least - most) * n / (PAUSES - 1)):
                trip = self.course.follow(first)
                if trip.fault or trip.cost > self.stride or not may_stop(first):
                    continue
                if not trip.clinging:
                    return first, second
                climbing = climbing or (first, second)
        return climbing

    def _cut(self, route: Route, inches: float) -> Iterator[tuple[Route, Route]]:
        """Each leg runs level, and then straight up or down."""
        for n, (start, end) in enumerate(pairwise(route), 1):
            level = math.dist(start[:2], end[:2])
            rise = end[2] - start[2]
            jumps_down = rise <= 0 and level > EPS
            climb = 0.0 if jumps_down else abs(rise) * self.course.gait.climb_cost
            pauses: list[Spot] = []
            if 0 < inches < level:
                at = tidy(between(start[:2], end[:2], inches / level))
                heights = (0.0, start[2], end[2]) if self.course.gait.flying else (start[2],)
                pauses = [(*at, z) for z in dict.fromkeys(heights)]
            elif level <= inches < level + climb:
                pauses = [(*end[:2], round(start[2] + rise * (inches - level) / climb, 6))]
            yield from (((*route[:n], pause), (pause, *route[n:])) for pause in pauses)
            inches -= level + climb
