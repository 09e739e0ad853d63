"""How far it really is to a place, round obstacles and up and down, from anywhere near it.

This is for advice. It works on a lattice, ignores models and climbs only to platforms.
"""

import math
from functools import cached_property, lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.geometry.bases import Footprint
from sim.geometry.courses import Course
from sim.geometry.floors import standing_room
from sim.geometry.legs import Spot
from sim.geometry.plane import Floats, Size
from sim.geometry.shortest_paths import Frontier
from sim.geometry.works import Works

Points = NDArray[np.complex128]
"""Each is x + yj, which halves the calls into NumPy."""

STEP = 0.5
FURTHEST = 15.0
JUMP = 2.0
"""The risk of a long jump, in inches of walking."""
_EDGE = 2
"""Spare cells round the table, so that no step leaves the lattice."""
_STEPS = [(i, j) for i in range(-2, 3) for j in range(-2, 3) if math.gcd(i, j) == 1]


def columns(spots: list[Spot]) -> tuple[Points, Floats]:
    x, y, z = np.array(spots).reshape(-1, 3).T
    return x + 1j * y, z


class DetourMap:
    """The terrain as a base of one size meets it, with no other model there."""

    def __init__(self, works: Works, table: Size, radius: float) -> None:
        self._course = Course(table, radius, works)
        self._decks = [prism for prism in works.prisms if prism.platform]
        self._levels = np.array(sorted({0.0, *(deck.top for deck in self._decks)}))
        across, up = (int(side / STEP) + 2 + 2 * _EDGE for side in table)
        self._shape = len(self._levels), across, up
        self._detours: dict[tuple[object, ...], NDArray[np.float32]] = {}

    def _round_decks(self, offset: float, step: float) -> list[Spot]:
        rings = [
            (deck.outline.polygon.buffer(offset, quad_segs=3).segmentize(step), deck.top)
            for deck in self._decks
        ]
        spots = (
            (x, y, z)
            for ring, z in rings
            for x, y in shapely.get_coordinates(ring).round(6).tolist()
        )
        return list(dict.fromkeys(spots))

    @cached_property
    def perches(self) -> tuple[Points, Floats]:
        """Spots to stand on round each platform, at its rim and a little way in."""
        spots = self._round_decks(-0.05, 0.8) + self._round_decks(-0.65, 1.2)
        return columns([spot for spot in spots if self._course.footing(spot).stands])

    @cached_property
    def lips(self) -> tuple[Points, Floats]:
        """Spots to hang at beside each platform, at the top of a safe climb."""
        spots = self._round_decks(self._course.radius * 1.03 + 0.01, 0.4)
        seen = ((spot, self._course.footing(spot)) for spot in spots)
        return columns([spot for spot, at in seen if at.clinging and at.safe_holds[1] > 0])

    def cells(self, points: Points, heights: Floats) -> NDArray[np.intp]:
        """Where each spot is in what `detours` gives."""
        _, across, up = self._shape
        i = (points.real / STEP + (_EDGE + 0.5)).astype(np.intp)
        j = (points.imag / STEP + (_EDGE + 0.5)).astype(np.intp)
        level = self._levels.searchsorted(heights + 1e-3) - 1
        return np.asarray((level * across + i) * up + j)

    def detours(self, place: Footprint, z: float, reach: float) -> NDArray[np.float32]:
        """For each cell, by how much the way to within reach of a place is longer than a tape."""
        key = place.at, place.radius, z, reach
        if key not in self._detours:
            if len(self._detours) > 60:
                self._detours.clear()
            points, heights, _ = self._lattice
            level = np.maximum(place.gaps_to(points) - self._course.radius, 0)
            tape = np.maximum(np.hypot(level, heights - z) - reach, 0)
            self._detours[key] = self._spread(np.array(self._ways(tape)), tape)
        return self._detours[key]

    @cached_property
    def _lattice(self) -> tuple[Floats, Floats, NDArray[np.bool_]]:
        """Each cell's point and height, and whether a base can stand there."""
        level, i, j = np.indices(self._shape).reshape(3, -1)
        x, y, z = (i - _EDGE) * STEP, (j - _EDGE) * STEP, self._levels[level]
        far = sum(self._course.table)
        firm = np.zeros(len(z), dtype=bool)
        for height in self._levels.tolist():
            room = standing_room(self._course, (0, 0), far, height, height)
            rows = z == height
            shapely.prepare(room)
            firm[rows] = shapely.intersects_xy(room, x[rows], y[rows])
        return np.column_stack((x, y)), z, firm

    @cached_property
    def _stairs(self) -> dict[int, list[tuple[int, float]]]:
        """For a cell, the cells on other levels from which it can be got to, and the cost."""
        _, heights, firm = self._lattice
        _, across, up = self._shape
        stairs: dict[int, list[tuple[int, float]]] = {}
        for at, z in zip(*(column.tolist() for column in self.lips), strict=True):
            seen = self._course.footing((at.real, at.imag, z))
            ends = [
                (*beside, height)
                for level, height in enumerate(self._levels.tolist())
                if max(seen.shaft[0], seen.safe_holds[0]) <= height <= z
                and (beside := self._firm_beside(at, level))
            ]
            if ends and ends[-1][2] == z:
                top, step_on, _ = ends.pop()
                for foot, step_up, height in ends:
                    stairs.setdefault(top, []).append((foot, step_on + step_up + z - height))
                    stairs.setdefault(foot, []).append((top, step_on + step_up + z - height))
        for z in self._levels[1:].tolist():
            for cell in np.flatnonzero(firm & (heights == z)).tolist():
                for off in (cell - 2, cell + 2, cell - 2 * up, cell + 2 * up):
                    if not firm[off] and firm[foot := off % (across * up)]:
                        risk = JUMP * (z >= self._course.gait.long_drop)
                        stairs.setdefault(foot, []).append((cell, 2 * STEP + risk))
        return stairs

    def _firm_beside(self, at: complex, level: int) -> tuple[int, float] | None:
        """The nearest cell of a level that a climber here could step to, and how far it is."""
        far = self._course.radius + 1.5 * STEP
        i, j = (int(n / STEP) + _EDGE for n in (at.real, at.imag))
        cells = int(far / STEP) + 2
        window = level, slice(max(i - cells, 0), i + cells), slice(max(j - cells, 0), j + cells)
        east, north = self._lattice[2].reshape(self._shape)[window].nonzero()
        east, north = east + window[1].start, north + window[2].start
        gaps = np.abs((east - _EDGE + 1j * (north - _EDGE)) * STEP - at)
        if not len(gaps) or gaps[best := gaps.argmin()] > far:
            return None
        cell = np.ravel_multi_index((level, east[best], north[best]), self._shape)
        return int(cell), float(gaps[best])

    def _ways(self, tape: Floats) -> list[float]:
        """The inches from each cell to any that is within reach. Negative where none can stand."""
        firm = self._lattice[2]
        cells_up = self._shape[2]
        stairs = self._stairs
        steps = [(i * cells_up + j, STEP * math.hypot(i, j)) for i, j in _STEPS]
        ways: list[float] = np.where(firm, np.where(tape > 0, FURTHEST, 0.0), -1.0).tolist()
        frontier: Frontier[int] = Frontier()
        for cell in np.flatnonzero(firm & (tape <= 0)).tolist():
            frontier.add(0.0, cell)
        for cell in frontier.nodes():
            way = ways[cell]
            for step, cost in steps:
                if way + cost < ways[cell + step]:
                    ways[cell + step] = way + cost
                    frontier.add(way + cost, cell + step)
            for other, cost in stairs.get(cell, ()):
                if way + cost < ways[other]:
                    ways[other] = way + cost
                    frontier.add(way + cost, other)
        return ways

    def _spread(self, ways: Floats, tape: Floats) -> NDArray[np.float32]:
        """Less the lattice's own error. A cell with no footing takes a neighbour's figure."""
        detours = np.where(ways < 0, np.inf, np.maximum(ways - 1.02 * tape - STEP / 2, 0))
        grid = detours.reshape(self._shape)
        for axis in (1, 2, 1, 2):
            beside = np.minimum(np.roll(grid, 1, axis), np.roll(grid, -1, axis))
            grid = np.where(np.isinf(grid), beside, grid)
        return np.nan_to_num(grid, posinf=0).ravel().astype(np.float32)


chart = lru_cache(maxsize=24)(DetourMap)
