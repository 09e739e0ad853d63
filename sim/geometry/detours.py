"""The way round obstacles for an outline that slides without turning, concave or not.

The mover shrinks to a point and each obstacle grows by the mover's shape. Shortest routes then bend
only at corners, and the best end lies on a corner, on an edge, or straight on from a bend.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.geometry.outline import Outline, polygons_in
from sim.geometry.plane import Floats, Path, Size, heading
from sim.geometry.shortest_paths import PointSearch

GRAZE = 3e-8
"""A route may cut this far into an obstacle, so that one can follow an edge or an exact gap."""
TIE = 1e-6


def detour(
    shape: Outline, bearing: float, limit: float, obstacles: Sequence[Outline], table: Size
) -> Path:
    """Offsets from (0, 0) to the spot furthest along a bearing that a route of `limit` reaches.

    The route is the shortest to such a spot, and on a tie the one to the right.
    """
    west, south, east, north = shape.bounds
    low = np.clip((-west, -south), -limit - 1, 0)
    high = np.clip((table[0] - east, table[1] - north), 0, limit + 1)
    grown = [g for other in obstacles if not (g := _grown(shape, other, limit)).is_empty]
    blocked = shapely.union_all(shapely.buffer(grown, -GRAZE, join_style="mitre", mitre_limit=50))
    shapely.prepare(blocked)
    edges = _edges([*grown, shapely.box(*low, *high)], limit)

    def usable(points: Floats) -> Floats:
        on_table = ((points >= low - GRAZE) & (points <= high + GRAZE)).all(axis=1)
        points = points[on_table & (np.hypot(*points.T) <= limit + GRAZE)]
        return np.asarray(points[~shapely.contains_xy(blocked, *points.T)])

    def open_from(start: Floats, ends: Floats) -> np.ndarray:
        lines = shapely.linestrings(np.stack((np.broadcast_to(start, ends.shape), ends), axis=1))
        return ~np.asarray(shapely.intersects(blocked, lines))

    def leg_costs(start: Floats, ends: Floats) -> Floats:
        return np.where(open_from(start, ends), np.hypot(*(ends - start).T), np.inf)

    bends = np.vstack(([(0.0, 0.0)], usable(edges[:, :2])))
    search = PointSearch(bends, leg_costs, limit, tolerance=1e-9)
    spent = search.costs
    ahead = np.array(heading(bearing))
    found: list[tuple[float, float, int, Floats]] = [(0.0, 0.0, 0, bends[0])]
    best = 0.0
    for bend in search:
        start = bends[bend]
        left = limit - spent[bend]
        if start @ ahead + left < best - TIE:
            continue
        search.expand(bend)
        ends = _ends(start, ahead, left, edges)
        ends = usable(ends[ends @ ahead >= best - TIE])
        for end in ends[open_from(start, ends)]:
            found.append((float(end @ ahead), spent[bend] + np.hypot(*(end - start)), bend, end))
            best = max(best, found[-1][0])

    def route(bend: int, end: Floats) -> Path:
        points = [end]
        while True:
            if np.hypot(*(bends[bend] - points[-1])) > TIE:
                points.append(bends[bend])
            if not bend:
                return ((0.0, 0.0), *((float(x), float(y)) for x, y in points[-2::-1]))
            bend = int(search.previous[bend])

    found = [entry for entry in found if entry[0] >= best - TIE]
    shortest = min(entry[1] for entry in found)
    routes = [route(bend, end) for _, length, bend, end in found if length <= shortest + TIE]
    return max(routes, key=lambda path: (_rightness(path, ahead), -len(path)))


def _rightness(path: Path, ahead: Floats) -> float:
    aside = [x * ahead[1] - y * ahead[0] for x, y in path]
    return round(float(max(aside) + min(aside)), 5)


def _ends(start: Floats, ahead: Floats, left: float, edges: Floats) -> Floats:
    """Where a last leg might best end: straight on, in a corner, or spent against an edge."""
    offset = edges[:, :2] - start
    run = edges[:, 2:4]
    length = edges[:, 4]
    foot = -(offset * run).sum(axis=1)
    aside = offset[:, 0] * run[:, 1] - offset[:, 1] * run[:, 0]
    half = np.sqrt(np.maximum(left * left - aside * aside, 0))
    spots = [np.clip(foot + sign * half, 0, length) for sign in (-1, 0, 1)]
    points = np.vstack([[ahead * left], *(offset + run * spot[:, None] for spot in spots)])
    ends: Floats = start + points[np.hypot(*points.T) <= left + 1e-9]
    return ends


def _edges(shapes: Sequence[BaseGeometry], limit: float) -> Floats:
    """The edges in reach, cut where they cross. One row each: start, direction and length."""
    lines = shapely.get_parts(shapely.union_all(shapely.boundary(np.array(shapes, dtype=object))))
    points, line = shapely.get_coordinates(lines, return_index=True)
    joined = line[:-1] == line[1:]
    starts = points[:-1][joined]
    ends = points[1:][joined]
    starts, run = np.vstack((starts, ends)), np.vstack((ends - starts, starts - ends))
    length = np.hypot(*run.T)
    edges = np.column_stack((starts, run / np.maximum(length, 1e-12)[:, None], length))
    spot = np.clip(-(starts * edges[:, 2:4]).sum(axis=1), 0, length)
    near = np.hypot(*(starts + edges[:, 2:4] * spot[:, None]).T) <= limit + TIE
    _, first = np.unique(starts[near].round(10), axis=0, return_index=True)
    forward = np.nonzero(np.arange(len(edges))[near] < len(edges) // 2)[0]
    kept: Floats = edges[near][np.union1d(first, forward)]
    return kept


def _grown(shape: Outline, other: Outline, limit: float) -> BaseGeometry:
    """Every offset within `limit` at which the shape overlaps the other."""
    if not other.near(shape.centroid, shape.radius + limit) or (
        shape.polygon.distance(other.polygon) > limit
    ):
        return shapely.Polygon()
    ours, our_shapes = _convex_parts(shape)
    theirs, their_shapes = _convex_parts(other)
    near = np.argwhere(shapely.distance(our_shapes[:, None], their_shapes) <= limit + 0.01)
    sums = [_hull_of_sum(theirs[b], -ours[a]) for a, b in near.tolist()]
    rings = shapely.linearrings(
        np.vstack(sums), indices=np.repeat(np.arange(len(sums)), [len(s) for s in sums])
    )
    whole = shapely.union_all(shapely.convex_hull(rings))
    # Rounding can leave hairline cracks between the parts, which are no way through.
    return shapely.MultiPolygon(
        [
            shapely.Polygon(p.exterior, [r for r in p.interiors if shapely.Polygon(r).area > 1e-7])
            for p in polygons_in(whole)
        ]
    )


def _hull_of_sum(a: Floats, b: Floats) -> Floats:
    """The corners of the sum of two convex rings: their edges, in order of direction."""
    runs = np.vstack((a[1:] - a[:-1], b[1:] - b[:-1]))
    order = np.argsort(np.arctan2(runs[:, 1], runs[:, 0]))
    from_a = order < len(a) - 1
    first_a = order[from_a][0]
    first_b = order[~from_a][0] - len(a) + 1
    corners: Floats = (
        a[(first_a + np.cumsum(from_a)) % (len(a) - 1)]
        + b[(first_b + np.cumsum(~from_a)) % (len(b) - 1)]
    )
    return corners


@lru_cache(maxsize=256)
def _convex_parts(outline: Outline) -> tuple[list[Floats], np.ndarray]:
    """Triangles, merged for as long as they stay convex: as rings, and as polygons."""
    index = {point: n for n, point in enumerate(outline.points)}
    triangles = shapely.orient_polygons(
        shapely.get_parts(shapely.constrained_delaunay_triangles(outline.polygon))
    )
    corners = [index[x, y] for x, y in shapely.get_coordinates(triangles).tolist()]
    parts = {n: corners[n : n + 3] for n in range(0, len(corners), 4)}
    owner = {(p[k - 1], p[k]): n for n, p in parts.items() for k in range(3)}

    def convex(before: int, corner: int, after: int) -> bool:
        (ax, ay), (bx, by), (cx, cy) = (outline.points[n] for n in (before, corner, after))
        return (bx - ax) * (cy - by) - (by - ay) * (cx - bx) >= 0

    for a, b in [edge for edge in owner if edge[0] < edge[1] and edge[::-1] in owner]:
        first = parts[owner[a, b]]
        second = parts[owner[b, a]]
        first = first[first.index(b) :] + first[: first.index(b)]
        second = second[second.index(a) :] + second[: second.index(a)]
        if convex(first[-2], a, second[1]) and convex(second[-2], b, first[1]):
            del parts[owner[b, a]]
            merged = parts[kept := owner[a, b]] = first + second[1:-1]
            owner |= {(merged[k - 1], merged[k]): kept for k in range(len(merged))}
    rings = [outline.ring[[*part, part[0]]] for part in parts.values()]
    return rings, np.array([shapely.Polygon(ring) for ring in rings], dtype=object)
