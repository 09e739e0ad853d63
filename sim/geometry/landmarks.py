"""The spots round each prism at which a route may bend, climb or land."""

import math
from collections.abc import Sequence
from functools import lru_cache

import shapely

from sim.geometry.courses import Course
from sim.geometry.legs import Spot
from sim.geometry.outline import Outline, polygons_in
from sim.geometry.plane import EPS, Point, Size, heading
from sim.geometry.prisms import Prism
from sim.geometry.works import Works

Arms = tuple[float, float, float, float]
"""Short steps from a corner of a ring towards the corner before and the corner after."""
Bend = tuple[float, float, float, Arms]
Rings = list[tuple[float, list[Bend]]]
"""Some bends at each of some heights."""

_ARM = 0.3
ANY_WAY: Arms = (0.0, 0.0, 0.0, 0.0)


def _corners(ring: Sequence[Point]) -> list[tuple[float, float, Arms]]:
    def arm(a: Point, b: Point) -> Point:
        share = _ARM / max(math.dist(a, b), EPS)
        return (b[0] - a[0]) * share, (b[1] - a[1]) * share

    return [
        (
            round(at[0], 6),
            round(at[1], 6),
            (*arm(at, ring[n - 1]), *arm(at, ring[(n + 1) % len(ring)])),
        )
        for n, at in enumerate(ring)
    ]


_OCTAGON = _corners(
    [
        (x / math.cos(math.pi / 8), y / math.cos(math.pi / 8))
        for x, y in (heading(22.5 + 45 * n) for n in range(8))
    ]
)


def octagon(centre: Spot, radius: float) -> list[Bend]:
    """Its sides just clear a circle."""
    x, y, z = centre
    return [(x + dx * radius, y + dy * radius, z, arms) for dx, dy, arms in _OCTAGON]


@lru_cache(maxsize=1024)
def _ring(outline: Outline, radius: float) -> list[tuple[float, float, Arms]]:
    wide = radius * 1.1 + 0.01
    ring = outline.polygon.buffer(wide, quad_segs=2).exterior
    if ring.distance(outline.polygon) < radius:  # One chord has cut across a blunt corner.
        ring = outline.polygon.buffer(wide, quad_segs=3).exterior
    return _corners(shapely.get_coordinates(ring.segmentize(1.1))[:-1].tolist())


@lru_cache(maxsize=64)
def bank(outline: Outline) -> list[Bend]:
    """Just outside some ground that a centre keeps off."""
    ring = outline.polygon.buffer(0.12, join_style="mitre").exterior.simplify(0.1)
    points = shapely.get_coordinates(ring)[:-1].tolist()
    return [(x, y, 0.0, arms) for x, y, arms in _corners(points)]


def _is_straight(bend: Bend) -> bool:
    ax, ay, bx, by = bend[3]
    return abs(ax * by - ay * bx) < 1e-3


class Landmarks:
    """For a base of one size, with no other model there."""

    def __init__(self, works: Works, table: Size, radius: float) -> None:
        self._empty = Course(table, radius, works)
        self._round: dict[int, Rings] = {}
        self._corners: dict[int, Rings] = {}
        self._vaults: dict[tuple[int, float], Rings] = {}
        self._inside: dict[int, list[Bend]] = {}

    def round(self, prism: Prism) -> Rings:
        """All the way round, on every level that matters there."""
        if (found := self._round.get(id(prism))) is None:
            x, y, size = prism.circle
            decks = [other for other in self._empty.works.near(x, y, size + 1.5) if other.platform]
            near = [deck.top for deck in decks if deck.footprint.within(1.5, prism.footprint)]
            levels = sorted({0.0, prism.top, *near})
            found = self._round[id(prism)] = [(z, self._usable(prism, z)) for z in levels]
        return found

    def _usable(self, prism: Prism, z: float) -> list[Bend]:
        found = []
        for x, y, arms in _ring(prism.outline, self._empty.radius):
            seen = self._empty.footing((x, y, z))
            if seen.free and (seen.supported or seen.clinging):
                found.append((x, y, z, arms))
        return found

    def corners(self, prism: Prism) -> Rings:
        """Only those at which a walker turns round it."""
        if (found := self._corners.get(id(prism))) is None:
            found = self._corners[id(prism)] = [
                (z, turns)
                for z, ring in self.round(prism)
                if prism.stops(z) and (turns := [b for b in ring if self._turns(prism, b)])
            ]
        return found

    def _turns(self, prism: Prism, bend: Bend) -> bool:
        """Where another part goes on from this one, the wall has no corner."""
        x, y, z, _ = bend
        if _is_straight(bend) or not self._empty.footing((x, y, z)).supported:
            return False
        own = prism.gap(x, y) + 0.01
        others = (other for other in self._empty.works.near(x, y, own) if other is not prism)
        return not any(other.stops(z) and other.gap(x, y) <= own for other in others)

    def vaults(self, prism: Prism, vault: float) -> Rings:
        """Along the sides of a low wall: at its top, and wherever one could land from there."""
        if (found := self._vaults.get((id(prism), vault))) is None:
            rings = self.round(prism)
            low = prism.scalable and any(0 < prism.top - z <= vault + EPS for z, _ in rings)
            found = self._vaults[id(prism), vault] = [
                (z, list(filter(_is_straight, ring))) for z, ring in rings if low and z <= prism.top
            ]
        return found

    def inside(self, deck: Prism) -> list[Bend]:
        """Just inside a platform's corners, to go round a hole in it."""
        if (found := self._inside.get(id(deck))) is None:
            rims = polygons_in(deck.outline.polygon.buffer(-0.1, join_style="mitre"))
            spots = [(x, y, deck.top) for x, y in shapely.get_coordinates(rims).round(6).tolist()]
            firm = [spot for spot in dict.fromkeys(spots) if self._empty.footing(spot).stands]
            found = self._inside[id(deck)] = [(*spot, ANY_WAY) for spot in firm]
        return found


landmarks = lru_cache(maxsize=48)(Landmarks)
