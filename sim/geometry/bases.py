"""Round, oval and rectangular bases, and measuring from edge to edge."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, MM, Floats, Point, Pose, Size, between, heading

CURVE_CORNERS = 96
"""Corners on a curved base: an inch of radius is then true to 0.0006"."""


@dataclass(frozen=True)
class Base:
    """`width` runs along the front edge. A `square` is any rectangle."""

    shape: Literal["round", "oval", "square"]
    width: float
    depth: float

    @classmethod
    def round_mm(cls, millimetres: float) -> "Base":
        return cls("round", millimetres * MM, millimetres * MM)

    @cached_property
    def outline(self) -> Outline:
        x, y = self.width / 2, self.depth / 2
        if self.shape == "square":
            return Outline.box(-x, -y, x, y)
        rim = (heading(360 * n / CURVE_CORNERS) for n in range(CURVE_CORNERS))
        return Outline.of((east * x, north * y) for east, north in rim)

    def footprint(self, at: Point, facing: float = 0.0) -> "Footprint":
        if self.shape == "round":
            return Footprint(at, self.width / 2)
        return Footprint(at, self.outline.radius, self.outline.placed(Pose(at, facing)))

    def __str__(self) -> str:
        width, depth = f"{self.width / MM:.4g}", f"{self.depth / MM:.4g}"
        if self.shape == "round":
            return f"{width} mm"
        return f"{width}×{depth} mm" + (" oval" if self.shape == "oval" else "")


@dataclass(frozen=True)
class Footprint:
    """The ground that something covers: an exact circle, or a polygon inside that circle."""

    at: Point
    radius: float
    corners: Outline | None = None

    @classmethod
    def of(cls, outline: Outline) -> "Footprint":
        return cls(outline.centroid, outline.radius, outline)

    @classmethod
    def hull(cls, parts: Sequence["Footprint"]) -> "Footprint":
        """One convex footprint round a whole unit."""
        if len(parts) == 1:
            return parts[0]
        corners = shapely.MultiPoint([p for part in parts for p in part.outline.points])
        return cls.of(Outline.around(corners.convex_hull))  # type: ignore[arg-type]

    @cached_property
    def outline(self) -> Outline:
        if self.corners:
            return self.corners
        return Outline(tuple(map(tuple, (_CIRCLE.ring[:-1] * self.radius + self.at).tolist())))

    @cached_property
    def core(self) -> BaseGeometry:
        """With `padding`, the exact shape: every point within `padding` of this."""
        return self.corners.polygon if self.corners else shapely.Point(self.at)

    @property
    def padding(self) -> float:
        return 0.0 if self.corners else self.radius

    @property
    def half_width(self) -> float:
        """Half the narrowest gap that it can pass through."""
        return self.corners.heart if self.corners else self.radius

    def moved_to(self, at: Point) -> "Footprint":
        shift = Pose((at[0] - self.at[0], at[1] - self.at[1]))
        return Footprint(at, self.radius, self.corners and self.corners.placed(shift))

    def gap(self, other: "Footprint") -> float:
        """Edge to edge; 0 when they touch or overlap."""
        if self.corners or other.corners:
            gap = self.core.distance(other.core) - self.padding - other.padding
        else:
            gap = math.dist(self.at, other.at) - self.radius - other.radius
        return gap if gap > 0 else 0.0

    def gaps_to(self, points: Floats) -> Floats:
        """From this edge to each of many points."""
        if self.corners:
            return np.asarray(shapely.distance(self.core, shapely.points(points)))
        x, y = self.at
        gaps: Floats = np.maximum(np.hypot(points[:, 0] - x, points[:, 1] - y) - self.radius, 0)
        return gaps

    def within(self, distance: float, other: "Footprint") -> bool:
        if math.dist(self.at, other.at) > distance + self.radius + other.radius + EPS:
            return False
        if self.corners or other.corners:
            return self.gap(other) <= distance + EPS
        return distance >= -EPS

    def overlaps(self, other: "Footprint") -> bool:
        if math.dist(self.at, other.at) >= self.radius + other.radius - EPS:
            return False
        if self.corners and other.corners:
            return self.corners.overlaps(other.corners)
        if not self.corners and not other.corners:
            return True
        return self.core.distance(other.core) < self.padding + other.padding - EPS

    def touches(self, outline: Outline, distance: float = 0.0) -> bool:
        """Whether it is on an outline, or within `distance` of it."""
        apart = math.dist(self.at, outline.centroid)
        reach = self.radius + distance + EPS
        if apart > outline.radius + reach or not outline.near(self.at, reach):
            return False
        if apart < outline.heart:
            return True
        if self.corners:
            return self.core.distance(outline.polygon) <= distance + EPS
        return outline.depth(self.at) >= -reach

    def margin(self, outline: Outline) -> float:
        """From this base to the edge of an outline that holds it; negative if it does not."""
        if math.dist(self.at, outline.centroid) > outline.radius + EPS:
            return -1.0
        if not self.corners:
            return depth - self.radius if (depth := outline.depth(self.at)) >= 0 else -1.0
        if not outline.holds(self.at):
            return -1.0
        if outline.polygon.covers(self.core):
            return self.core.distance(outline.polygon.exterior)
        outside = self.core.difference(outline.polygon)
        return -1.0 if outside.area > outside.length * EPS / 4 else 0.0

    def wholly_in(self, outline: Outline) -> bool:
        """Inside, and perhaps touching the edge."""
        return self.margin(outline) >= -EPS

    def deep_in(self, outline: Outline) -> bool:
        """Inside, and not touching the edge."""
        in_heart = math.dist(self.at, outline.centroid) + self.radius < outline.heart - EPS
        return in_heart or self.margin(outline) > EPS

    def on_table(self, table: Size) -> bool:
        if self.corners:
            return self.corners.on_table(table)
        x, y = self.at
        return min(x, y, table[0] - x, table[1] - y) >= self.radius - EPS

    def tape_to(self, other: "Footprint") -> tuple[Point, Point]:
        """The two ends of the shortest line from this edge to the other."""
        start = self.at
        end = other.at
        if self.corners or other.corners:
            line = shapely.shortest_line(self.core, other.core)
            start, end = map(tuple, shapely.get_coordinates(line).tolist())
        length = max(math.dist(start, end), self.padding + other.padding, EPS)
        return (
            between(start, end, self.padding / length),
            between(end, start, other.padding / length),
        )

    def offset(self, distance: float) -> BaseGeometry:
        """All the ground within `distance` of this edge."""
        return self.core.buffer(distance + self.padding, quad_segs=CURVE_CORNERS // 4)


_CIRCLE = Base("round", 2, 2).outline
