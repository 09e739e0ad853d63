"""The table as one mover meets it: what slows it and what stops it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sim.geometry.bases import Footprint
from sim.geometry.crossings import Points, as_seen, crossings, cuts, length_inside, rays, toll
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Floats, Path, Point, Size, between, ray

EDGE = "the table edge"
_ENDLESS = 1e9
_ASKEW = 1e-7
"""A ray that closes on a wall by less than this, for each inch, runs beside it."""


class Slow(NamedTuple):
    """Each inch that the mover's centre travels inside costs `cost` inches."""

    outline: Outline
    cost: float


class Solid(NamedTuple):
    """The mover's centre stays `keep` inches from this footprint's edge."""

    footprint: Footprint
    keep: float
    name: str = ""
    z: float | None = None
    """How high it stands, if it is a model. Anything else is in the way at any height."""


@dataclass
class Ground:
    """All lengths are for the mover's centre, which stays `margin` from the table edge.

    One path is measured in plain floats, since a call into NumPy costs more than the sums.
    """

    table: Size
    margin: float
    slow: Sequence[Slow] = ()
    solids: Sequence[Solid] = ()

    def around(self, centre: Point, distance: float) -> "Ground":
        """Only what a move of `distance` from `centre` could meet."""
        slow = [s for s in self.slow if s.outline.near(centre, distance)]
        solids = [
            s
            for s in self.solids
            if math.dist(centre, s.footprint.at) <= distance + s.footprint.radius + s.keep
        ]
        return Ground(self.table, self.margin, slow, solids)

    # One path

    def cost(self, path: Path) -> float:
        """What a path costs; infinite if it is blocked."""
        total = 0.0
        for start, end in pairwise(path):
            way, length = ray(start, end)
            if self.run(start, way, length) < length - EPS:
                return math.inf
            total += self.effort(start, way, length)
        return total

    def clip(self, path: Path, budget: float) -> Path:
        """As much of a path as the budget pays for, stopping short of anything in the way."""
        for leg, (start, end) in enumerate(pairwise(path), 1):
            way, length = ray(start, end)
            far = self.run(start, way, min(length, self._paid(start, way, max(budget, 0))))
            if far < length - EPS / 10:
                return (*path[:leg], between(start, end, far / length))
            budget -= self.effort(start, way, length)
        return path

    def run(self, start: Point, way: Point, far: float) -> float:
        """`clear_run` for one ray, as far as `far`."""
        x, y = start
        dx, dy = way
        width, depth = self.table
        margin = self.margin
        if not (margin < x + dx * far < width - margin and margin < y + dy * far < depth - margin):
            for at, speed, side in ((x, dx, width), (y, dy, depth)):
                if abs(speed) > _ASKEW:
                    far = min(far, ((side - margin if speed > 0 else margin) - at) / speed)
        for cx, cy, radius, corners, keep in self._circles:
            cx, cy = cx - x, cy - y
            if not -radius <= (aside := cx * dy - cy * dx) <= radius:
                continue
            if not -radius <= (ahead := cx * dx + cy * dy) <= far + radius:
                continue
            if not corners:
                far = min(far, _into_circle(ahead, abs(aside), radius))
                continue
            for wx, wy, ux, uy, length in corners.sides:
                cx, cy = wx - x, wy - y
                if (aside := abs(cx * dy - cy * dx)) < keep:
                    far = min(far, _into_circle(cx * dx + cy * dy, aside, keep))
                closing = dy * ux - dx * uy
                height = cy * ux - cx * uy
                if closing > _ASKEW and height >= -EPS:
                    entry = (height - keep) / closing if height > keep else 0.0
                    if (
                        entry < far
                        and 0 <= (dx * entry - cx) * ux + (dy * entry - cy) * uy <= length
                    ):
                        far = entry
        return max(far, 0.0)

    def effort(self, start: Point, way: Point, length: float) -> float:
        """What a straight line costs, whatever stands in its way."""
        inches = length
        for slow in self.slow:
            inches += (slow.cost - 1) * length_inside(slow.outline, start, way, length)
        return inches

    def _paid(self, start: Point, way: Point, budget: float) -> float:
        changes = [
            (0, max(far, 0.0), sign * (slow.cost - 1))
            for slow in self.slow
            for far, sign in cuts(slow.outline, start, way, budget)
        ]
        return _spend([budget], changes)[0]

    # Many lines

    def costs(self, starts: Points, ends: Points) -> Floats:
        """What each straight line costs; infinite if it is blocked."""
        directions, lengths = rays(starts, ends)
        costs = lengths + (toll(*self._rates, starts, directions, lengths) if self.slow else 0.0)
        costs[self.clear_run(starts, directions) < lengths - EPS] = np.inf
        return costs

    def advance(self, starts: Points, directions: Floats, budgets: Floats | float) -> Floats:
        """How far along each ray its budget carries the mover."""
        far = self.afforded(starts, directions, budgets)
        return np.minimum(far, self.clear_run(starts, directions))

    def afforded(self, starts: Points, directions: Floats, budgets: Floats | float) -> Floats:
        """How far along each ray its budget pays for, whatever stands in its way."""
        far = np.zeros(len(directions)) + budgets
        if self.slow:
            outlines, rates = self._rates
            line, zone, at, sign = crossings(outlines, starts, directions)
            met = (at <= far.take(line)).nonzero()[0]
            if len(met):
                columns = line, np.maximum(at, 0), rates.take(zone) * sign
                changes = zip(*(column.take(met).tolist() for column in columns), strict=True)
                far = np.array(_spend(far.tolist(), changes))
        return far

    def obstacle(self, path: Path) -> str:
        """The name of what blocks a blocked path."""
        stop = Footprint(self.clip(path, 1e6)[-1], 0)
        for solid in self.solids:
            if solid.footprint.within(solid.keep + 1e-4, stop):
                return solid.name
        return EDGE

    def clear_run(self, starts: Points, directions: Floats) -> Floats:
        """How far each ray goes before it meets a solid or the table edge.

        Only heading into a solid counts, so a mover that touches one can always leave it.
        """
        limits = (directions > 0) * np.subtract(self.table, 2 * self.margin) + self.margin
        runs = np.empty(directions.shape)
        runs.fill(_ENDLESS)
        np.divide(limits - starts, directions, out=runs, where=np.abs(directions) > _ASKEW)
        far: Floats = np.minimum(runs[:, 0], runs[:, 1])
        if self.solids:
            marks, radii, walls = self._barriers
            seen = as_seen(marks, starts, directions)
            circles = seen[: len(radii)]
            hits = (np.abs(circles.imag) < radii - EPS / 2) & (circles.real > EPS)
            if len(cells := hits.ravel().nonzero()[0]):
                circle, line = np.divmod(cells, len(far))
                centre = circles.take(cells)
                entry = centre.real - np.sqrt(radii.take(circle) ** 2 - centre.imag**2)
                np.minimum.at(far, line, entry)
            if len(walls):
                # A wall is met only by a ray that passes between its ends, give or take `keep`.
                first = seen[: len(walls)]
                along = seen[len(radii) :]
                keep = walls[:, :1]
                length = walls[:, 1:]
                hits = (along.imag < -_ASKEW) & (first.imag >= -keep)
                hits &= first.imag + along.imag * length <= keep
                if len(cells := hits.ravel().nonzero()[0]):
                    wall, line = np.divmod(cells, len(far))
                    way = along.take(cells)
                    start = -first.take(cells) * way.conj()  # Along the wall, and to its left.
                    entry = np.minimum(start.imag + keep.take(wall), 0) / way.imag
                    spot = start.real + entry * way.real
                    met = (start.imag <= EPS) & (spot >= 0) & (spot <= length.take(wall))
                    np.minimum.at(far, line[met], entry[met])
        return np.maximum(far, 0)

    @cached_property
    def _circles(self) -> list[tuple[float, float, float, Outline | None, float]]:
        """The circle round each solid that the mover's centre could touch it in."""
        bases = ((solid.footprint, solid.keep) for solid in self.solids)
        return [(*base.at, base.radius + keep, base.corners, keep) for base, keep in bases]

    @cached_property
    def _rates(self) -> tuple[tuple[Outline, ...], Floats]:
        return tuple(s.outline for s in self.slow), np.array([s.cost - 1.0 for s in self.slow])

    @cached_property
    def _barriers(self) -> tuple[Floats, Floats, Floats]:
        """Each solid grown by its `keep`: a circle at every corner and a wall along every edge.

        The marks are the corners, the centres of round solids, and then each wall's direction.
        Circles have a radius, and walls their `keep` and length.
        """
        edged = [_walls(s.footprint.corners, s.keep) for s in self.solids if s.footprint.corners]
        rounds = [
            (*s.footprint.at, 1.0, s.footprint.radius + s.keep)
            for s in self.solids
            if not s.footprint.corners
        ]
        circles = np.array(rounds).reshape(-1, 4)
        if not edged:
            return circles[:, :3].copy(), circles[:, 3:], _NO_WALLS
        walls = np.concatenate(edged)
        marks = np.concatenate((walls[:, :3], circles[:, :3], walls[:, 5:]))
        return marks, np.concatenate((walls[:, 3:4], circles[:, 3:])), walls[:, 3:5]


_NO_WALLS = np.empty((0, 2))


@lru_cache(maxsize=256)
def _walls(outline: Outline, keep: float) -> Floats:
    """One row an edge: its start as a mark, `keep`, its length, and its direction as a mark."""
    return np.array([(x, y, 1, keep, length, ux, uy, 0) for x, y, ux, uy, length in outline.sides])


def _into_circle(ahead: float, aside: float, radius: float) -> float:
    if ahead > EPS and aside < radius - EPS / 2:
        return ahead - math.sqrt(radius * radius - aside * aside)
    return _ENDLESS


def _spend(budgets: list[float], changes: Iterable[tuple[int, float, float]]) -> list[float]:
    """Walk each ray until its budget is gone. A change is a ray, a spot, and what it eases by."""
    far = budgets.copy()
    current = -1
    here = 0.0
    rate = 1.0
    left = 0.0
    for line, spot, eased in sorted(changes):
        if line != current:
            current = line
            here = 0.0
            rate = 1.0
            left = budgets[line]
        if spot <= far[line]:
            left -= (spot - here) * rate
            here = spot
            rate = rate - eased
            far[line] = here + (left if left > 0 else 0.0) / (rate if rate > 1 else 1.0)
    return far
