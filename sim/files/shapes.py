"""Moving, turning and scaling the entries of a scenario file, in the form they were written in."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sim.files import values
from sim.files.rewriting import Data
from sim.geometry.plane import Point, Pose

EXACT = 9
"""Places enough that pieces which touch neither part nor overlap."""


def figure(number: float, places: int = 2) -> float:
    """As a person would write it: 12, not 12.0."""
    rounded = round(float(number), places)
    return int(rounded) if rounded.is_integer() else rounded


def pair(point: Point, places: int = 2) -> list[float]:
    return [figure(point[0], places), figure(point[1], places)]


def corners(points: Iterable[Point], places: int = 2) -> list[list[float]]:
    return [pair(point, places) for point in points]


@dataclass(frozen=True)
class Shift:
    """Scale and turn clockwise about `pivot`, and then carry that point to `to`."""

    pivot: Point
    to: Point
    turn: float = 0.0
    scale: float = 1.0

    def __call__(self, point: Point) -> Point:
        x, y = (point[0] - self.pivot[0]) * self.scale, (point[1] - self.pivot[1]) * self.scale
        return Pose(self.to, self.turn).place((x, y))

    def ring(self, typed: Iterable[Any], places: int = 2) -> list[list[float]]:
        return corners((self(values.point(corner)) for corner in typed), places)

    def entry(self, entry: Data, places: int = 2, faces: bool = True) -> Data:
        """An entry that has `at`, or an outline and parts in table coordinates."""
        entry = dict(entry)
        inner = self
        if "parts" in entry:
            places = max(places, 4)  # They must stay inside the outline.
        if "at" in entry:
            entry["at"] = pair(self(values.point(entry["at"])), places)
            if self.turn and faces:
                entry["facing"] = figure((float(entry.get("facing", 0)) + self.turn) % 360, places)
            if self.scale == 1:
                return entry
            inner = Shift((0, 0), (0, 0), 0, self.scale)
        if "outline" in entry:
            entry["outline"] = inner.ring(entry["outline"], places)
        if "parts" in entry:
            entry["parts"] = [
                part | {"outline": inner.ring(part["outline"], places)} for part in entry["parts"]
            ]
        return entry
