"""Lines of sight between two bases, past outlines that block them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.geometry.bases import Footprint
from sim.geometry.crossings import lengths_inside
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point, along, bearing_to, off_line, ray

_ACROSS = 0, -30, 30, -90, 90
"""Five evenly spaced points across the half of a base that faces the other."""


class ClearLines(NamedTuple):
    """`clear` is the share of lines that get through; `line` is one of them, if any does."""

    clear: float
    line: tuple[Point, Point]
    blocker: int | None = None


def view(viewer: Footprint, target: Footprint, blockers: Sequence[Outline]) -> ClearLines:
    """Try every line from five points of one rim to five of the other. Symmetric."""
    if target.at < viewer.at:
        seen = view(target, viewer, blockers)
        return ClearLines(seen.clear, (seen.line[1], seen.line[0]), seen.blocker)
    centres = viewer.at, target.at
    width = max(viewer.radius, target.radius)
    way, length = ray(*centres)
    x, y = viewer.at
    dx, dy = way
    near = []
    for n, blocker in enumerate(blockers):
        cx, cy = blocker.centroid
        reach = blocker.radius + width
        aside = abs(dx * (cy - y) - dy * (cx - x))
        if aside < reach and off_line((cx, cy), *centres) < reach:
            ends = viewer.radius, length - target.radius
            amid = ends[0] < dx * (cx - x) + dy * (cy - y) < ends[1]
            # Every line goes through the circle that lies inside it.
            if amid and aside + width < blocker.heart - 0.01:
                return ClearLines(0.0, centres, n)
            if (blocks := _across_lane(blocker, viewer.at, way, length, width, ends)) is None:
                near.append(n)
            elif blocks:
                return ClearLines(0.0, centres, n)
    if not near:
        return ClearLines(1.0, centres)
    outlines = [blockers[n] for n in near]
    eyes = _rim(viewer, target.at, outlines)
    marks = _rim(target, viewer.at, outlines)
    starts = np.array(eyes).repeat(len(marks), 0)
    stops = np.array(marks * len(eyes))
    inside = lengths_inside(outlines, starts, stops)
    clear = (inside.sum(axis=1) <= 10 * EPS).tolist()
    blocker_index = None if all(clear) else near[int(inside.sum(axis=0).argmax())]
    if not any(clear):
        return ClearLines(0.0, centres, blocker_index)
    eye, mark = divmod(clear.index(True), len(marks))
    return ClearLines(sum(clear) / len(clear), (eyes[eye], marks[mark]), blocker_index)


def _across_lane(
    blocker: Outline, start: Point, way: Point, length: float, width: float, ends: Point
) -> bool | None:
    """Settle the common cases from the lane that holds both bases and every line between them.

    True if the blocker's edge runs right across the lane, between the `ends` of the two bases.
    False if it stays out of the lane. None if the lines must be tried.
    """
    x, y = start
    dx, dy = way
    first, last = ends
    width += EPS
    lefts = [dx * (py - y) - dy * (px - x) for px, py in blocker.points]
    most = max(lefts)
    least = min(lefts)
    if least > width or most < -width:
        return False
    aheads = [dx * (px - x) + dy * (py - y) for px, py in blocker.points]
    if most > width and least < -width:
        begin = lefts.index(most)
        bank = 1
        between = False
        for n in range(begin - len(lefts), begin + 1):  # From the far left, round and back to it.
            left = lefts[n] * bank
            here = first < aheads[n] < last
            between = here and (between or left > width)
            if left < -width:
                if between:
                    return True
                bank = -bank
                between = here
    # Only the edges that enter the lane matter, and they may all lie beyond one end of it.
    inside = [
        ahead
        for n, left in enumerate(lefts)
        if min(left, lefts[n - 1]) <= width and max(left, lefts[n - 1]) >= -width
        for ahead in (aheads[n], aheads[n - 1])
    ]
    return False if length and (max(inside) < -width or min(inside) > length + width) else None


def _rim(base: Footprint, towards: Point, outlines: Sequence[Outline]) -> list[Point]:
    """Points on the facing rim, and where the base meets a blocker's edge, to see out from."""
    bearing = bearing_to(base.at, towards)
    points = [along(base.at, bearing + turn, base.radius) for turn in _ACROSS]
    if base.corners:
        points = [base.corners.nearest(point) for point in points]
    for outline in outlines:
        if outline.near(base.at, base.radius + EPS):
            edge = outline.nearest(base.at)
            if base.within(0, Footprint(edge, 0)):
                points.append(edge)
    return points
