"""Exact first contact of an outline that slides or turns among others.

Contact begins when a corner meets an edge, so each shape's corners are cast against the other's
edges. Only a corner heading into an edge counts, which lets touching shapes slide along and part.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sim.geometry.outline import Outline
from sim.geometry.plane import Floats, Point, Pose, Size, along, heading, off_line

SKIN = 1e-7
"""A corner this close to an edge touches it. Poses round to 1e-9", so nothing creeps past."""


@dataclass(frozen=True)
class Stop:
    """How far a move got, in inches or degrees, and what ended it early, if anything."""

    amount: float
    point: Point | None = None
    obstacle: int | None = None
    """An index into the obstacles; None with a point means the table edge."""


@dataclass
class _Meeting:
    amount: float
    point: Point
    obstacle: int | None
    grazing: bool
    """A corner meets a corner, which may or may not stop the move."""


def slide(
    shape: Outline, bearing: float, limit: float, obstacles: Sequence[Outline], table: Size | None
) -> Stop:
    """Slide along a bearing for `limit` inches or until first contact."""
    east, north = heading(bearing)
    end = along(shape.centroid, bearing, limit)
    meetings = _slide_to_edge(shape, east, north, table) if table else []
    near = [
        n
        for n, other in enumerate(obstacles)
        if off_line(other.centroid, shape.centroid, end) <= shape.radius + other.radius + SKIN
    ]
    if near:
        edges, owners = _gather(obstacles, near)
        for amount, corner, edge, grazing in _cast(shape.edges, edges, east, north, limit):
            point = along(shape.points[corner], bearing, amount)
            meetings.append(_Meeting(amount, point, owners[edge], grazing))
        for amount, corner, _, grazing in _cast(edges, shape.edges, -east, -north, limit):
            meetings.append(_Meeting(amount, _start(edges, corner), owners[corner], grazing))
    return _first(
        meetings, limit, obstacles, lambda far: shape.placed(Pose((east * far, north * far)))
    )


def swing(
    shape: Outline, pivot: Point, degrees: float, obstacles: Sequence[Outline], table: Size | None
) -> Stop:
    """Turn about a pivot by `degrees` (clockwise if positive) or until first contact."""
    sign = math.copysign(1, degrees)
    limit = abs(degrees)
    reach = shape.radius + math.dist(pivot, shape.centroid) + SKIN

    def pose(amount: float) -> Pose:
        turned = Pose(pivot, sign * amount)
        return Pose(turned.place((-pivot[0], -pivot[1])), turned.turn)

    meetings = []
    if table and min(*pivot, table[0] - pivot[0], table[1] - pivot[1]) < reach:
        for amount, corner, _, _ in _sweep(shape.edges, _rim(table), pivot, sign, limit):
            meetings.append(_Meeting(amount, pose(amount).place(shape.points[corner]), None, False))
    near = [n for n, other in enumerate(obstacles) if other.near(pivot, reach)]
    if near:
        edges, owners = _gather(obstacles, near)
        for amount, corner, edge, grazing in _sweep(shape.edges, edges, pivot, sign, limit):
            point = pose(amount).place(shape.points[corner])
            meetings.append(_Meeting(amount, point, owners[edge], grazing))
        for amount, corner, _, grazing in _sweep(edges, shape.edges, pivot, -sign, limit):
            meetings.append(_Meeting(amount, _start(edges, corner), owners[corner], grazing))
    return _first(meetings, limit, obstacles, lambda amount: shape.placed(pose(amount)))


def _first(
    meetings: list[_Meeting],
    limit: float,
    obstacles: Sequence[Outline],
    moved: Callable[[float], Outline],
) -> Stop:
    meetings.sort(key=lambda meeting: meeting.amount)
    for meeting in meetings:
        if meeting.amount >= limit - SKIN:
            break
        if meeting.grazing and meeting.obstacle is not None:
            # Nothing changes between one meeting and the next, so look halfway to it.
            later = (m.amount for m in meetings if m.amount > meeting.amount + 1e-4)
            halfway = (meeting.amount + min(next(later, limit), limit)) / 2
            if not moved(halfway).overlaps(obstacles[meeting.obstacle]):
                continue
        return Stop(meeting.amount, meeting.point, meeting.obstacle)
    return Stop(limit)


def _gather(obstacles: Sequence[Outline], near: list[int]) -> tuple[Floats, list[int]]:
    owners: list[int] = []
    for n in near:
        owners += [n] * len(obstacles[n].points)
    return np.concatenate([obstacles[n].edges for n in near]), owners


def _start(edges: Floats, index: int) -> Point:
    return float(edges[index, 0]), float(edges[index, 1])


def _rim(table: Size) -> Floats:
    """The table's edges, facing inwards and running on past the corners."""
    width, depth = table
    return np.array(
        [
            (0, -1, 0, 1, depth + 2),
            (-1, depth, 1, 0, width + 2),
            (width, depth + 1, 0, -1, depth + 2),
            (width + 1, 0, -1, 0, width + 2),
        ],
        dtype=np.float64,
    )


def _slide_to_edge(shape: Outline, east: float, north: float, table: Size) -> list[_Meeting]:
    meetings = []
    for axis, speed in enumerate((east, north)):
        if abs(speed) > 1e-9:
            column = shape.ring[:-1, axis]
            x, y = lead = shape.points[int(column.argmax() if speed > 0 else column.argmin())]
            amount = max(0.0, ((table[axis] if speed > 0 else 0) - lead[axis]) / speed)
            meetings.append(_Meeting(amount, (x + east * amount, y + north * amount), None, False))
    return meetings


_Hits = list[tuple[float, int, int, bool]]
"""For each corner that meets an edge: when, which corner, which edge, and whether it grazes."""


def _cast(corners: Floats, edges: Floats, east: float, north: float, limit: float) -> _Hits:
    """Where corners that move in a straight line enter edges."""
    x, y, ux, uy, length = edges.T
    closing = north * ux - east * uy
    dx, dy = corners[:, :1] - x, corners[:, 1:2] - y
    height = dx * uy - dy * ux
    corner, edge = np.nonzero((height >= -SKIN) & (height <= closing * limit) & (closing > 1e-9))
    amount = np.maximum(height[corner, edge], 0) / closing[edge]
    spot = (dx[corner, edge] + east * amount) * ux[edge]
    spot += (dy[corner, edge] + north * amount) * uy[edge]
    return _on_edges(amount, corner, edge, spot, length[edge])


def _sweep(corners: Floats, edges: Floats, pivot: Point, sign: float, limit: float) -> _Hits:
    """Where corners that circle a pivot enter edges."""
    x, y, ux, uy, length = edges.T
    ex, ey = pivot[0] - x, pivot[1] - y
    height = ex * uy - ey * ux
    foot = ex * ux + ey * uy
    cx, cy = corners[:, 0] - pivot[0], corners[:, 1] - pivot[1]
    radii = np.hypot(cx, cy)[:, None]
    # A circle enters a line at one point, half a chord from the foot of the perpendicular.
    spots = foot - sign * np.sqrt(np.maximum(radii * radii - height * height, 0))
    dips = (radii > height + SKIN) & (radii > -height - SKIN)
    corner, edge = np.nonzero(dips & (spots >= -SKIN) & (spots <= length + SKIN))
    if not len(corner):
        return []
    cx = cx[corner]
    cy = cy[corner]
    ux = ux[edge]
    uy = uy[edge]
    spot = spots[corner, edge]
    hx, hy = ux * spot - ex[edge], uy * spot - ey[edge]
    amount = np.degrees(sign * np.arctan2(cy * hx - cx * hy, cx * hx + cy * hy)) % 360
    touching = np.abs(height[edge] + cx * uy - cy * ux) <= SKIN
    amount[touching & (sign * (cx * ux + cy * uy) <= 0)] = 0
    amount[amount > 360 - 1e-6] = 0
    spot[amount > limit] = -1
    return _on_edges(amount, corner, edge, spot, length[edge])


def _on_edges(
    amount: Floats, corner: np.ndarray, edge: np.ndarray, spot: Floats, length: Floats
) -> _Hits:
    inset = np.minimum(spot, length - spot)
    hit = np.nonzero(inset >= -SKIN)[0]
    sure = amount[inset > SKIN]
    if len(sure):  # Nothing after the first sure meeting matters.
        hit = hit[amount[hit] <= sure.min()]
    columns = amount[hit], corner[hit], edge[hit], inset[hit] <= SKIN
    return list(zip(*(column.tolist() for column in columns), strict=True))
