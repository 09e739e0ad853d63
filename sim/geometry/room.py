"""Where a base can stand: regions of legal centres, and the nearest spot in one."""

import math
from collections.abc import Sequence
from functools import lru_cache
from random import Random

import numpy as np
import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point, Size, along, bearing_to, between, tidy

_ARC = 48
_BULGE = 1 / math.cos(math.pi / 4 / _ARC * 1.5)
"""Shapely's arcs cut inside the circle; this puts their chords outside it."""
_CIRCLE = shapely.get_coordinates(shapely.Point(0, 0).buffer(1, quad_segs=_ARC))


def fits(base: Footprint, table: Size, solids: Sequence[Footprint], clearance: float = 0.0) -> bool:
    """Whether a base is on the table, with at least `clearance` to every solid."""
    at = base.at
    reach = base.radius + clearance
    solids = [solid for solid in solids if math.dist(at, solid.at) <= reach + solid.radius]
    if clearance > 2 * EPS:
        return base.on_table(table) and not any(base.within(clearance - 2 * EPS, s) for s in solids)
    return base.on_table(table) and not any(base.overlaps(solid) for solid in solids)


def centres_touching(base: Footprint, solid: Footprint, clearance: float = 0.0) -> BaseGeometry:
    """Every centre at which `base` would be within `clearance` of `solid`."""
    padding = base.padding + solid.padding + clearance
    if not base.corners:
        if not solid.corners and padding:
            return shapely.polygons(solid.at + _CIRCLE * (padding * _BULGE))  # type: ignore[return-value]
        grown = solid.core
    elif solid.corners:
        body = base.corners.ring[:-1] - base.at
        inner = shapely.transform(solid.core, lambda xy: xy - body[0])
        grown = shapely.union_all([inner, _dragged(body, solid.corners)])
    else:
        grown = shapely.transform(base.core, lambda xy: np.add(base.at, solid.at) - xy)
    return _buffer(grown, padding)


def centres_between(radius: float, first: Footprint, second: Footprint) -> list[Point]:
    """The centres at which a round base would touch two others, if they are round too."""
    near = first.radius + radius
    far = second.radius + radius
    apart = math.dist(first.at, second.at)
    if first.corners or second.corners or not abs(near - far) < apart <= near + far:
        return []
    cosine = (near * near + apart * apart - far * far) / (2 * near * apart)
    turn = math.degrees(math.acos(min(cosine, 1.0)))
    bearing = bearing_to(first.at, second.at)
    return [along(first.at, bearing + side, near) for side in (-turn, turn)]


def centres_inside(base: Footprint, outline: Outline, clearance: float = 0.0) -> BaseGeometry:
    """Every centre at which `base` lies inside `outline`, `clearance` from its edge."""
    if not base.corners:
        return _inset(outline, base.radius + clearance)
    band = _dragged(base.corners.ring[:-1] - base.at, outline)
    return outline.polygon.difference(_buffer(band, clearance))


def without(
    region: BaseGeometry, base: Footprint, solids: Sequence[Footprint], clearance: float = 0.0
) -> BaseGeometry:
    """The centres in `region` at which `base` keeps clear of every solid."""
    if region.is_empty:
        return region
    west, south, east, north = region.bounds
    box = Outline.box(west, south, east + EPS, north + EPS)
    near = [s for s in solids if box.near(s.at, s.radius + base.radius + clearance)]
    return region.difference(
        shapely.union_all([centres_touching(base, s, clearance) for s in near])
    )


def nearest_in(region: BaseGeometry, point: Point) -> Point | None:
    if region.is_empty:
        return None
    x, y = shapely.get_coordinates(shapely.shortest_line(region, shapely.Point(point)))[0]
    return tidy((x, y))


def nearest_free(
    base: Footprint,
    table: Size,
    solids: Sequence[Footprint],
    *,
    inside: Outline | None = None,
    clearance: float = 0.0,
) -> Point | None:
    """The free spot nearest to where `base` stands, `clearance` from solids and inside `inside`."""
    if inside is None and fits(base, table, solids, clearance):
        return base.at
    if inside:
        spot = _just_inside(base, inside, clearance)
        if spot and fits(base.moved_to(spot), (math.inf, math.inf), solids, clearance):
            return spot
        region = centres_inside(base, inside, clearance)
    else:
        region = centres_inside(base, Outline.box(0, 0, *table))
    # Cut out only the solids that turn out to be in the way: most never are.
    remaining = list(solids)
    reach = base.radius + clearance + EPS
    while spot := nearest_in(region, base.at):
        there = base.moved_to(spot)
        near = (s for s in remaining if math.dist(spot, s.at) <= s.radius + reach)
        blocking = [s for s in near if not fits(there, (math.inf, math.inf), [s], clearance)]
        if not blocking:
            return spot
        remaining = [s for s in remaining if not any(s is b for b in blocking)]
        for solid in blocking:
            region = region.difference(centres_touching(base, solid, clearance))
    return None


def nearest_free_shift(
    bases: Sequence[Footprint],
    table: Size,
    solids: Sequence[Footprint],
    *,
    inside: Outline | None = None,
    clearance: float = 0.0,
) -> Point | None:
    """`nearest_free` for bases that keep their places to each other: how far east and north."""
    if len(bases) == 1:
        spot = nearest_free(bases[0], table, solids, inside=inside, clearance=clearance)
        return spot and (spot[0] - bases[0].at[0], spot[1] - bases[0].at[1])
    shifts = []
    for base in bases:
        if inside:
            centres = centres_inside(base, inside, clearance)
        else:
            centres = centres_inside(base, Outline.box(0, 0, *table))
        free = without(centres, base, solids, clearance)
        shifts.append(translate(free, -base.at[0], -base.at[1]))
    return nearest_in(shapely.intersection_all(shifts), (0, 0))


def _just_inside(base: Footprint, outline: Outline, clearance: float) -> Point | None:
    """The usual case of `nearest_free`: a round base goes straight in from the nearest edge."""
    wanted = (base.radius + clearance) * _BULGE
    depth = outline.depth(base.at)
    if base.corners or abs(depth) < EPS:
        return None
    if depth >= wanted:
        return tidy(base.at)
    spot = tidy(between(outline.nearest(base.at), base.at, wanted / depth))
    return spot if outline.depth(spot) > wanted - EPS / 100 else None


def random_in(region: BaseGeometry, rng: Random) -> Point | None:
    if region.is_empty:
        return None
    west, south, east, north = region.bounds
    for _ in range(20):
        point = rng.uniform(west, east), rng.uniform(south, north)
        if shapely.intersects_xy(region, *point):
            return tidy(point)
    return nearest_in(region, point)


@lru_cache(maxsize=64)
def _inset(outline: Outline, distance: float) -> BaseGeometry:
    return outline.polygon.buffer(-distance * _BULGE, quad_segs=_ARC)


def _buffer(geometry: BaseGeometry, distance: float) -> BaseGeometry:
    return geometry.buffer(distance * _BULGE, quad_segs=_ARC) if distance else geometry


def _dragged(body: np.ndarray, outline: Outline) -> BaseGeometry:
    """Every centre at which a convex body, given about its centre, lies on an outline's edge."""
    ends = outline.ring[:-1, None] - body, outline.ring[1:, None] - body
    corners = shapely.linestrings(np.concatenate(ends, axis=1))  # Far quicker to make than points.
    return shapely.union_all(shapely.convex_hull(corners))
