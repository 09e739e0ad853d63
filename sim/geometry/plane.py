"""Points, bearings and poses. x runs east, y north; bearings are degrees clockwise from north."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Point: TypeAlias = tuple[float, float]
Path: TypeAlias = tuple[Point, ...]
Size: TypeAlias = tuple[float, float]
Floats: TypeAlias = NDArray[np.float64]

EPS = 1e-6
"""Lengths that differ by less than this are equal, so "within" includes equality."""

MM = 1 / 25.4


def tidy(point: Point) -> Point:
    """Round a point that will be stored, so that a seed repeats and a save is exact."""
    return round(float(point[0]), 9) + 0.0, round(float(point[1]), 9) + 0.0


def heading(bearing: float) -> Point:
    angle = math.radians(bearing)
    return math.sin(angle), math.cos(angle)


def bearing_to(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[0] - start[0], end[1] - start[1])) % 360


def along(start: Point, bearing: float, distance: float) -> Point:
    east, north = heading(bearing)
    return start[0] + east * distance, start[1] + north * distance


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def ray(start: Point, end: Point) -> tuple[Point, float]:
    """The direction and length of a line. One of no length has no direction."""
    dx, dy = float(end[0] - start[0]), float(end[1] - start[1])
    length = math.hypot(dx, dy)
    return ((dx / length, dy / length) if length > 1e-12 else (0.0, 0.0)), length


def fan(bearings: Floats) -> Floats:
    """A unit vector for each bearing."""
    angles = np.radians(bearings)
    ways = np.empty((len(bearings), 2))
    ways[:, 0] = np.sin(angles)
    ways[:, 1] = np.cos(angles)
    return ways


def off_line(point: Point, start: Point, end: Point) -> float:
    """How far a point is from the segment between two others."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    px, py = point[0] - start[0], point[1] - start[1]
    ahead = px * dx + py * dy
    square = dx * dx + dy * dy
    share = 0.0 if ahead <= 0 else 1.0 if ahead >= square else ahead / square
    return math.hypot(px - dx * share, py - dy * share)


def length_of(path: Path) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(path))


def first_part(path: Path, distance: float) -> Path:
    """The path as far as `distance` along it."""
    distance = max(0.0, distance)
    for leg, (start, end) in enumerate(pairwise(path), 1):
        length = math.dist(start, end)
        if length > distance:
            return (*path[:leg], between(start, end, distance / length))
        distance -= length
    return path


@dataclass(frozen=True)
class Pose:
    """Where something stands, and how far clockwise it has turned."""

    at: Point
    turn: float = 0.0

    def place(self, local: Point) -> Point:
        sin, cos = heading(self.turn)
        x, y = local
        return self.at[0] + x * cos + y * sin, self.at[1] - x * sin + y * cos

    def local(self, point: Point) -> Point:
        sin, cos = heading(self.turn)
        x, y = point[0] - self.at[0], point[1] - self.at[1]
        return x * cos - y * sin, x * sin + y * cos

    def moved_to(self, at: Point) -> "Pose":
        return Pose(tidy(at), self.turn)

    def turned(self, degrees: float) -> "Pose":
        return Pose(self.at, round((self.turn + degrees) % 360, 9) % 360)
