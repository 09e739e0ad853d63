"""Straight lines against outlines: many at once with NumPy, or one in plain floats.

Where a function takes many points, one point may stand for all of them.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from sim.geometry.outline import Outline
from sim.geometry.plane import Floats, Point

Points: TypeAlias = Floats | Point


def as_complex(points: Points) -> np.ndarray:
    """Each point as x + 1j × y, in which a turn is one multiplication."""
    return np.ascontiguousarray(points, np.float64).view(np.complex128).ravel()


def rays(starts: Points, ends: Points) -> tuple[Floats, Floats]:
    """The direction and length of each line. One of no length has no direction."""
    run = np.subtract(ends, starts)
    lengths = np.hypot(run[:, 0], run[:, 1])
    return run / np.maximum(lengths, 1e-12)[:, None], lengths


def as_seen(marks: Floats, starts: Points, directions: Floats) -> np.ndarray:
    """Where marks (rows of x, y, 1) lie from each ray (columns): so far ahead + 1j × to its left.

    One product of matrices does what would take eight passes over the same cells.
    """
    turns = as_complex(directions).conj()
    shifts = as_complex(starts)
    frames = np.array((turns, 1j * turns, turns * -shifts))
    seen: np.ndarray = marks.dot(frames.view(np.float64)).view(np.complex128)
    return seen


@lru_cache(maxsize=256)
def _side_by_side(outlines: tuple[Outline, ...]) -> tuple[Floats, np.ndarray, np.ndarray]:
    """Every corner as a mark, the corner that follows it, and its outline."""
    marks = np.concatenate([outline.marks for outline in outlines])
    following = np.arange(1, len(marks) + 1)
    owners = np.empty(len(marks), np.intp)
    end = 0
    for n, outline in enumerate(outlines):
        first = end
        end = end + len(outline.points)
        following[end - 1] = first
        owners[first:end] = n
    return marks, following, owners


def crossings(
    outlines: Sequence[Outline], starts: Points, directions: Floats
) -> tuple[np.ndarray, np.ndarray, Floats, Floats]:
    """Where endless lines cross edges: the line, the outline, how far along, +1 out or -1 in.

    A corner on a line counts as to its right, so ins and outs always pair up.
    """
    marks, following, owners = _side_by_side(tuple(outlines))
    seen = as_seen(marks, starts, directions)
    left = seen.imag > 0
    cells = (left != left.take(following, 0)).ravel().nonzero()[0]
    corner, line = np.divmod(cells, len(directions))
    before = seen.take(cells)
    after = seen[following.take(corner), line]
    across = after.imag - before.imag
    return line, owners.take(corner), (after * before.conj()).imag / across, np.sign(across)


def lengths_inside(outlines: Sequence[Outline], starts: Points, ends: Points) -> Floats:
    """Inches of each line (rows) that lie inside each outline (columns)."""
    directions, lengths = rays(starts, ends)
    shape = len(lengths), len(outlines)
    if not outlines:
        return np.zeros(shape)
    line, outline, inches = _shares(outlines, starts, directions, lengths)
    total = np.bincount(line * shape[1] + outline, inches, shape[0] * shape[1])
    return total.astype(np.float64, copy=False).reshape(shape)


def toll(
    outlines: Sequence[Outline], rates: Floats, starts: Points, directions: Floats, lengths: Floats
) -> Floats:
    """For each line, the sum of its inches inside each outline times that outline's rate."""
    line, outline, inches = _shares(outlines, starts, directions, lengths)
    return np.bincount(line, inches * rates.take(outline), len(lengths)).astype(np.float64)


def _shares(
    outlines: Sequence[Outline], starts: Points, directions: Floats, lengths: Floats
) -> tuple[np.ndarray, np.ndarray, Floats]:
    """Each crossing's line, outline and signed inches, which sum to the inches inside."""
    line, outline, far, sign = crossings(outlines, starts, directions)
    return line, outline, sign * np.minimum(np.maximum(far, 0), lengths.take(line))


def screened(outlines: Sequence[Outline], eyes: Floats, targets: Floats) -> np.ndarray:
    """Whether an edge cuts the line from each of some points (rows) to each of others (columns)."""
    if not outlines:
        return np.zeros((len(eyes), len(targets)), dtype=bool)
    marks, following, _ = _side_by_side(outlines := tuple(outlines))
    normals, offsets = _edge_lines(outlines)
    sides = normals.dot(np.concatenate((eyes, targets)).T) > offsets
    # Only an edge with an eye on one side and a target on the other can come between them.
    parts = sides[:, : len(eyes), None] != sides[:, None, len(eyes) :]
    ex, ey, tx, ty = eyes[:, :1], eyes[:, 1:], targets[:, 0], targets[:, 1]
    lines = np.array((ey - ty, tx - ex, ex * ty - ey * tx)).reshape(3, -1)
    left = np.dot(marks, lines) > 0
    cut: np.ndarray = (left != left.take(following, 0)) & parts.reshape(left.shape)
    return cut.any(axis=0).reshape(len(eyes), len(targets))


@lru_cache(maxsize=64)
def _edge_lines(outlines: tuple[Outline, ...]) -> tuple[Floats, Floats]:
    """A point is left of an edge if its product with that edge's normal exceeds the offset."""
    marks, following, _ = _side_by_side(outlines)
    starts = marks[:, :2]
    normals = (starts.take(following, 0) - starts)[:, ::-1] * (-1, 1)
    return normals, (normals * starts).sum(axis=1)[:, None]


def cuts(outline: Outline, start: Point, way: Point, length: float) -> list[tuple[float, int]]:
    """`crossings` for one line, or none if its first `length` inches cannot meet the outline."""
    x, y = start
    dx, dy = way
    radius = outline.radius
    cx, cy = outline.centroid
    cx, cy = cx - x, cy - y
    if abs(dx * cy - dy * cx) > radius or not -radius <= dx * cx + dy * cy <= length + radius:
        return []
    found = []
    ax, ay = outline.points[-1]
    before = dx * (ay - y) - dy * (ax - x)
    for bx, by in outline.points:
        after = dx * (by - y) - dy * (bx - x)
        if (before > 0) is not (after > 0):
            share = before / (before - after)
            far = dx * (ax + (bx - ax) * share - x) + dy * (ay + (by - ay) * share - y)
            found.append((far, 1 if after > 0 else -1))
        ax = bx
        ay = by
        before = after
    return found


def length_inside(outline: Outline, start: Point, way: Point, length: float) -> float:
    """`lengths_inside` for one line and one outline."""
    inches = 0.0
    for far, sign in cuts(outline, start, way, length):
        if far > 0:
            inches += sign * (far if far < length else length)
    return inches
