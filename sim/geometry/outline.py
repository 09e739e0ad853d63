"""A simple polygon, concave or not, with the arrays that the fast paths need."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from sim.geometry.plane import EPS, Floats, Point, Pose, Size, heading, tidy


@dataclass(frozen=True)
class Outline:
    """Corners run anticlockwise and the first is not repeated; `of` sees to both."""

    points: tuple[Point, ...]

    def __getstate__(self) -> dict[str, object]:
        """What has been measured is bulky, and is not sent to another process."""
        return {"points": self.points}

    def __hash__(self) -> int:
        return hash(self.points[0])  # Enough to tell outlines apart, and caches ask often.

    @classmethod
    def of(cls, points: Iterable[Point]) -> "Outline":
        given = [(float(x), float(y)) for x, y in points]
        following = given[1:] + given[:1]
        corners = [p for p, q in zip(given, following, strict=True) if math.dist(p, q) > EPS / 100]
        if sum(ax * by - ay * bx for (ax, ay), (bx, by) in pairwise(corners + corners[:1])) < 0:
            corners.reverse()
        return cls(tuple(corners))

    @classmethod
    def box(cls, west: float, south: float, east: float, north: float) -> "Outline":
        return cls.of([(west, south), (east, south), (east, north), (west, north)])

    @classmethod
    def around(cls, polygon: Polygon) -> "Outline":
        return cls.of((x, y) for x, y in shapely.get_coordinates(polygon.exterior))

    @cached_property
    def ring(self) -> Floats:
        """The corners, with the first again at the end."""
        return np.array((*self.points, self.points[0]), dtype=np.float64)

    @cached_property
    def marks(self) -> Floats:
        """One row a corner: x, y and 1, so that a matrix can both turn and shift it."""
        marks = np.empty((len(self.points), 3))
        marks[:, :2] = self.ring[:-1]
        marks[:, 2] = 1
        return marks

    @cached_property
    def edges(self) -> Floats:
        """One row an edge: its start (x, y), its direction (x, y) and its length."""
        run = self.ring[1:] - self.ring[:-1]
        edges = np.empty((len(run), 5))
        edges[:, :2] = self.ring[:-1]
        edges[:, 4] = np.hypot(run[:, 0], run[:, 1])
        edges[:, 2:4] = run / edges[:, 4:]
        return edges

    @cached_property
    def sides(self) -> list[list[float]]:
        """`edges` as plain floats, for one line or point at a time."""
        sides: list[list[float]] = self.edges.tolist()
        return sides

    @cached_property
    def polygon(self) -> Polygon:
        polygon: Polygon = shapely.polygons(self.ring)  # type: ignore[assignment]
        shapely.prepare(polygon)
        return polygon

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        xs, ys = zip(*self.points, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    @cached_property
    def centroid(self) -> Point:
        centre = self.polygon.centroid
        return tidy((centre.x, centre.y))

    @cached_property
    def radius(self) -> float:
        """From the centroid to the furthest corner."""
        return max(math.dist(self.centroid, corner) for corner in self.points)

    @cached_property
    def heart(self) -> float:
        """The radius of the largest circle about the centroid that lies inside."""
        return max(0.0, self.depth(self.centroid))

    def placed(self, pose: Pose) -> "Outline":
        sin, cos = heading(pose.turn)
        ring = self.ring @ np.array(((cos, -sin), (sin, cos))) + pose.at
        xs, ys = ring[:-1].T.tolist()
        moved = Outline(tuple(zip(xs, ys, strict=True)))
        # A rigid move leaves these known, and terrain moves after every turn.
        known = {"ring": ring, "radius": self.radius, "heart": self.heart}
        bounds = min(xs), min(ys), max(xs), max(ys)
        vars(moved).update(known, centroid=pose.place(self.centroid), bounds=bounds)
        return moved

    def near(self, point: Point, distance: float) -> bool:
        """A quick test that is never wrong when it says no."""
        west, south, east, north = self.bounds
        x, y = point
        return west - distance <= x <= east + distance and south - distance <= y <= north + distance

    def holds(self, point: Point) -> bool:
        apart = math.dist(point, self.centroid)
        if apart > self.radius + EPS or not self.near(point, 0):
            return False
        return apart < vars(self).get("heart", 0) or bool(
            shapely.intersects_xy(self.polygon, *point)
        )

    def nearest(self, point: Point) -> Point:
        """The nearest point on the edge."""
        px, py = point
        least = math.inf
        found = point
        for x, y, ux, uy, length in self.sides:
            far = (px - x) * ux + (py - y) * uy
            if far > 0:
                if far >= length:  # The next side starts at that corner.
                    continue
                x, y = x + ux * far, y + uy * far
            if (square := (px - x) * (px - x) + (py - y) * (py - y)) < least:
                least = square
                found = (x, y)
        return found

    def depth(self, point: Point) -> float:
        """How far inside a point lies; negative outside."""
        x, y = point
        ax, ay = self.points[-1]
        depth = -math.dist(point, self.nearest(point))
        for bx, by in self.points:
            if (ay > y) != (by > y) and x < ax + (bx - ax) * (y - ay) / (by - ay):
                depth = -depth
            ax, ay = bx, by
        return depth

    def on_table(self, table: Size) -> bool:
        west, south, east, north = self.bounds
        return min(west, south, table[0] - east, table[1] - north) >= -EPS

    def overlaps(self, other: "Outline") -> bool:
        """Whether the two share ground. Touching is not overlapping."""
        apart = math.dist(self.centroid, other.centroid)
        if apart >= self.radius + other.radius:
            return False
        if self.heart and other.heart and apart < self.heart + other.heart - 2 * EPS:
            return True
        if not self.polygon.intersects(other.polygon):
            return False
        shared = self.polygon.intersection(other.polygon)
        # Mean thickness, so that the sliver along a long seam does not count.
        return shared.area > shared.length * EPS / 4


def polygons_in(geometry: BaseGeometry) -> list[Polygon]:
    return [p for p in shapely.get_parts(geometry) if isinstance(p, Polygon) and not p.is_empty]
