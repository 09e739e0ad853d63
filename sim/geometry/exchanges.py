"""Which outlines could trade places with one, all tried at once."""

from collections.abc import Sequence

import numpy as np
import shapely

from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Pose, Size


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

    def landed(row: int) -> Outline:
        return shapes[int(movers[row])].placed(Pose(tuple(shifts[row].tolist())))

    low, high = bounds[movers[row], :2] + shifts[row], bounds[movers[row], 2:] + shifts[row]
    boxes_meet = ((low < bounds[other, 2:]) & (high > bounds[other, :2])).all(axis=1)
    row, other = row[doubtful := boxes_meet & ~failed[row]], other[doubtful]
    if len(row):
        used, which = np.unique(row, return_inverse=True)
        rings = [shapes[movers[n]].ring + shifts[n] for n in used]
        owners = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
        moved = np.asarray(
            shapely.polygons(shapely.linearrings(np.concatenate(rings), indices=owners))
        )
        standing = np.array([shapes[n].polygon for n in other.tolist()], dtype=object)
        hits = np.nonzero(shapely.intersects(standing, moved[which]))[0]
        deep = _share_ground([rings[n] for n in which[hits]], standing[hits])
        failed[row[hits[deep]]] = True
        failed |= failed[rows - count]
        for n, obstacle in zip(row[hits], other[hits], strict=True):
            if not failed[n] and landed(n).overlaps(shapes[obstacle]):
                failed[n] = failed[(n + count) % (2 * count)] = True
    close = np.hypot(*shifts[:count].T) < radii[one] + radii[homes[:count]]
    return [
        candidate
        for n, candidate in enumerate(candidates)
        if not failed[n] and not (close[n] and landed(n).overlaps(landed(n + count)))
    ]


def _share_ground(rings: list[np.ndarray], obstacles: np.ndarray) -> np.ndarray:
    """For each pair, a quick test that is never wrong when it says yes: a corner is well inside."""
    deep = np.zeros(len(rings), dtype=bool)
    if rings:
        corners = np.concatenate(rings)
        pairs = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
        inside = np.nonzero(shapely.contains_xy(obstacles[pairs], corners))[0]
        found, first, number = np.unique(pairs[inside], return_index=True, return_counts=True)
        middles = shapely.points(corners[inside[first + number // 2]])
        deep[found] = shapely.distance(shapely.boundary(obstacles[found]), middles) > 0.01
    return deep
