"""Which outlines could trade places with one, all tried at once."""

import math
from collections.abc import Sequence

import numpy as np

from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Pose, Size, ray

DEEP = 0.01
"""A corner this far inside another outline is surely more than a seam."""


def partners(
    shapes: Sequence[Outline], one: int, candidates: Sequence[int], table: Size
) -> list[int]:
    """The candidates for which both fit once centroids are exchanged and nothing is turned."""
    count = len(candidates)
    if not count:
        return []
    # Rows n and n + count are the two halves of the exchange with candidate n.
    movers, homes = np.array([[*[one] * count, *candidates], [*candidates, *[one] * count]])
    facts = np.array([(*s.centroid, s.radius, s.heart, *s.bounds) for s in shapes])
    centres = facts[:, :2]
    radii = facts[:, 2]
    hearts = facts[:, 3]
    bounds = facts[:, 4:]
    shifts = centres[homes] - centres[movers]
    failed = (bounds[movers, :2] + shifts < -EPS).any(axis=1)
    failed |= (bounds[movers, 2:] + shifts > np.add(table, EPS)).any(axis=1)
    # Only the few pairs of a mover and a neighbour of its new home are looked at further.
    east, north = centres[homes, :1] - centres[:, 0], centres[homes, 1:] - centres[:, 1]
    squares = east * east + north * north
    rows = np.arange(2 * count)
    squares[rows, movers] = squares[rows, homes] = np.inf
    row, other = np.nonzero(squares < (radii[movers, None] + radii) ** 2)
    mine = hearts[movers[row]]
    theirs = hearts[other]
    apart = np.sqrt(squares[row, other])
    failed[row[(mine > 0) & (theirs > 0) & (apart < mine + theirs - 2 * EPS)]] = True
    failed |= failed[rows - count]

    low, high = bounds[movers[row], :2] + shifts[row], bounds[movers[row], 2:] + shifts[row]
    boxes_meet = ((low < bounds[other, 2:]) & (high > bounds[other, :2])).all(axis=1)
    # The nearest pairs are the likeliest to clash, and one clash settles an exchange.
    doubtful = (boxes_meet & ~failed[row]).nonzero()[0]
    doubtful = doubtful[apart[doubtful].argsort(kind="stable")]
    barred = failed[:count].tolist()
    moves = shifts.tolist()
    for n, obstacle in zip(row[doubtful].tolist(), other[doubtful].tolist(), strict=True):
        if not barred[n % count]:
            barred[n % count] = _clash(shapes[movers[n]], moves[n], shapes[obstacle])
    return [
        candidate
        for candidate, out, (x, y) in zip(candidates, barred, moves, strict=False)
        # Each goes to the other's place, which is as if one of them went twice as far.
        if not out and not _clash(shapes[one], (2 * x, 2 * y), shapes[candidate])
    ]


def _clash(mover: Outline, shift: Sequence[float], other: Outline) -> bool:
    """Whether a shifted outline overlaps another. The line between centroids settles most pairs."""
    east, north = shift
    centre = mover.centroid[0] + east, mover.centroid[1] + north
    if math.dist(centre, other.centroid) >= mover.radius + other.radius:
        return False
    dx, dy = way = ray(centre, other.centroid)[0]
    x, y = mover.points[mover.ring.dot(way).argmax()]
    px, py = other.points[other.ring.dot(way).argmin()]
    if (px - x - east) * dx + (py - y - north) * dy > 0:
        return False
    if other.depth((x + east, y + north)) > DEEP or mover.depth((px - east, py - north)) > DEEP:
        return True
    return mover.placed(Pose((east, north))).overlaps(other)
