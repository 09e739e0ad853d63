"""All that is built on a table, arranged so that it is quick to find."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import shapely

from sim.geometry.outline import Outline, polygons_in
from sim.geometry.prisms import HEADROOM, Prism

_SEAM = 1e-3
"""Parts this near together are one wall."""


class Works:
    """The prisms that get in the way, found by the square inch."""

    def __init__(self, prisms: Sequence[Prism]) -> None:
        self.prisms = [prism for prism in prisms if not prism.low]
        self._near: dict[tuple[float, float, int], list[Prism]] = {}
        self._walls: dict[float, list[Prism]] = {}

    def near(self, x: float, y: float, distance: float) -> list[Prism]:
        """All within a distance of a point, and perhaps a few more."""
        key = x // 1, y // 1, math.ceil(distance + 0.3)
        if (found := self._near.get(key)) is None:
            if len(self._near) > 8000:
                self._near.clear()
            middle = key[0] + 0.5, key[1] + 0.5
            found = self._near[key] = [
                p for p in self.prisms if p.outline.near(middle, key[2] + 0.2)
            ]
        return found

    @cached_property
    def levels(self) -> list[float]:
        """The floor, and the height of each platform."""
        return sorted({0.0, *(prism.top for prism in self.prisms if prism.platform)})

    def walls(self, z: float) -> list[Prism]:
        """What stops a base at one height, with parts that touch joined into one."""
        if z not in self._walls:
            if len(self._walls) > 60:
                self._walls.clear()
            self._walls[z] = list(_joined([p for p in self.prisms if p.stops(z)], z))
        return self._walls[z]


NOTHING_BUILT = Works(())


def _joined(prisms: Sequence[Prism], z: float) -> Iterator[Prism]:
    grown = [prism.outline.polygon.buffer(_SEAM, join_style="mitre") for prism in prisms]
    for whole in polygons_in(shapely.union_all(grown)):
        members = [
            prism for prism, shape in zip(prisms, grown, strict=True) if whole.intersects(shape)
        ]
        if len(members) == 1:
            yield members[0]
            continue
        shrunk = whole.buffer(-_SEAM, join_style="mitre").simplify(_SEAM / 10)
        for piece in (each for part in polygons_in(shrunk) for each in _without_holes(part)):
            yield Prism(Outline.around(piece), z, z + HEADROOM, name=members[0].name)


def _without_holes(shape: shapely.Polygon) -> Iterator[shapely.Polygon]:
    """An outline has no holes, so a ring of walls is cut through."""
    if not shape.interiors:
        yield shape
        return
    west, south, east, north = shape.bounds
    x = shapely.Polygon(shape.interiors[0]).representative_point().x
    for half in (shapely.box(west, south, x, north), shapely.box(x, south, east, north)):
        for piece in polygons_in(shape & half):
            yield from _without_holes(piece)
