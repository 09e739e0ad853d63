"""A route is a path with heights. Each leg runs level, and then straight up or down."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

from sim.geometry.plane import Path, Point, between, tidy

Spot = tuple[float, float, float]
Route = tuple[Spot, ...]


def lifted(path: Sequence[Point], z: float = 0.0) -> Route:
    return tuple([(x, y, z) for x, y in path])


def from_above(route: Sequence[Spot]) -> Path:
    return tuple([point for point, _ in groupby(spot[:2] for spot in route)])


def tidied(route: Sequence[Spot]) -> Route:
    return tuple([(*tidy((x, y)), round(float(z), 9) + 0.0) for x, y, z in route])


def level_length(route: Sequence[Spot]) -> float:
    """As seen from above."""
    return sum([math.dist(start[:2], end[:2]) for start, end in pairwise(route)])


def first_stretch(route: Route, distance: float) -> Route:
    """The route as far as `distance` along it, as seen from above."""
    distance = max(0.0, distance)
    for leg, (start, end) in enumerate(pairwise(route), 1):
        length = math.dist(start[:2], end[:2])
        if length > distance:
            return (*route[:leg], (*between(start[:2], end[:2], distance / length), start[2]))
        distance -= length
    return route


def on_the_floor(route: Sequence[Spot]) -> bool:
    return not any(spot[2] for spot in route)
