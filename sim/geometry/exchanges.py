"""Which outlines could trade places with one, all tried at once."""

from collections.abc import Sequence

import numpy as np

from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point, Pose, Size, ray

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
    centres, radii, hearts, bounds = facts[:, :2], facts[:, 2], facts[:, 3], facts[:, 4:]
    shifts = centres[homes] - centres[movers]
    failed = (bounds[movers, :2] + shifts < -EPS).any(axis=1)
    failed |= (bounds[movers, 2:] + shifts > np.add(table, EPS)).any(axis=1)
    # Only the few pairs of a mover and a neighbour of its new home are looked at further.
    east, north = centres[homes, :1] - centres[:, 0], centres[homes, 1:] - centres[:, 1]
    squares, rows = east * east + north * north, np.arange(2 * count)
    squares[rows, movers] = squares[rows, homes] = np.inf
    row, other = np.nonzero(squares < (radii[movers, None] + radii) ** 2)
    mine, theirs = hearts[movers[row]], hearts[other]
    apart = np.sqrt(squares[row, other])
    failed[row[(mine > 0) & (theirs > 0) & (apart < mine + theirs - 2 * EPS)]] = True
    failed |= failed[rows - count]

    # The nearest pairs are the likeliest to clash, and one clash settles an exchange.
    doubtful = (~failed[row]).nonzero()[0]
    doubtful = doubtful[apart[doubtful].argsort(kind="stable")]
    barred, moves = (
        failed[:count].tolist(),
        list(zip(movers.tolist(), shifts.tolist(), strict=True)),
    )
    for n, obstacle in zip(row[doubtful].tolist(), other[doubtful].tolist(), strict=True):
        mover, shift = moves[n]
        barred[n % count] = barred[n % count] or _clash(shapes[mover], shift, shapes[obstacle])
    return [
        candidate
        for candidate, out, (_, (x, y)) in zip(candidates, barred, moves, strict=False)
        # Each goes to the other's place, which is as if one of them went twice as far.
        if not out and not _clash(shapes[one], (2 * x, 2 * y), shapes[candidate])
    ]


def _clash(mover: Outline, shift: Point, other: Outline) -> bool:
    """Whether a shifted outline overlaps another. The line between centroids settles most pairs."""
    east, north = shift
    (dx, dy), apart = ray((mover.centroid[0] + east, mover.centroid[1] + north), other.centroid)
    if apart >= mover.radius + other.radius:
        return False
    ours = [x * dx + y * dy for x, y in mover.points]
    theirs = [x * dx + y * dy for x, y in other.points]
    front, back = max(ours), min(theirs)
    if front + east * dx + north * dy < back:
        return False
    (x, y), (px, py) = mover.points[ours.index(front)], other.points[theirs.index(back)]
    if other.depth((x + east, y + north)) > DEEP or mover.depth((px - east, py - north)) > DEEP:
        return True
    return mover.placed(Pose((east, north))).overlaps(other)
