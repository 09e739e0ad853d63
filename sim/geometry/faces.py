"""Lines in space against the faces of some prisms, many lines at once."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.geometry.plane import EPS, Floats
from sim.geometry.prisms import Prism

_MOST_SLICES = 200


class Faces:
    def __init__(self, prisms: Sequence[Prism]) -> None:
        self._prisms = prisms
        sides = [(*side, p.bottom, p.top) for p in prisms for side in p.outline.sides]
        columns = np.array(sides).reshape(-1, 7).T.copy()
        x, y, east, north, self._lengths, self._bottoms, self._tops = columns
        # A point's product with one of these rows is how far it lies to one side, or along.
        self._across = np.column_stack((-north, east, north * x - east * y))
        self._along = np.column_stack((east, north, -east * x - north * y))
        self._decks = [(p.outline.polygon, p.top) for p in prisms if p.platform]
        self._slices: dict[tuple[float, float], Faces] = {}

    def between(self, low: float, high: float) -> "Faces":
        """Only those that a line could meet while it stays between two heights."""
        if (found := self._slices.get((low, high))) is None:
            if len(self._slices) > _MOST_SLICES:
                self._slices.clear()
            kept = [p for p in self._prisms if p.bottom <= high + EPS and p.top >= low - EPS]
            found = self._slices[low, high] = Faces(kept)
        return found

    def cut(self, starts: Floats, ends: Floats) -> NDArray[np.bool_]:
        """Whether each line meets a face. Starts and ends are rows of x, y and z."""
        first = starts.T.copy()
        last = ends.T.copy()
        first[2] = last[2] = 1
        z = starts[:, 2]
        rise = ends[:, 2] - z
        before = self._across.dot(first)
        after = self._across.dot(last)
        # Each cell is a face and a line whose ends lie on opposite sides of that face's plane.
        cells = (before * after < 0).ravel().nonzero()[0]
        face, line = np.divmod(cells, len(starts))
        before = before.take(cells)
        share = before / (before - after.take(cells))
        start = self._along.dot(first).take(cells)
        along = start + share * (self._along.dot(last).take(cells) - start)
        met = (along >= 0) & (along <= self._lengths.take(face))
        height = z.take(line) + share * rise.take(line)
        met &= (height >= self._bottoms.take(face)) & (height <= self._tops.take(face))
        cut = np.zeros(len(starts), dtype=bool)
        cut[line[met]] = True
        for deck, top in self._decks:
            rows = (~cut & ((z - top) * (z + rise - top) < 0)).nonzero()[0]
            if len(rows):
                share = (top - z[rows]) / rise[rows]
                x, y = first[:2, rows] + share * (last[:2, rows] - first[:2, rows])
                cut[rows] = shapely.intersects_xy(deck, x, y)
        return cut
