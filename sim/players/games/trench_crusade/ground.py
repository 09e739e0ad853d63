"""What the terrain does to many spots at once. Sight here runs from centre to centre.

Spots are complex numbers, x + 1j × y.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.goals import Area, Avoid
from sim.engine.table.heights import entered
from sim.engine.table.places import screens
from sim.engine.table.sightlines import heads_in_sight
from sim.geometry.crossings import as_complex, screened
from sim.geometry.outline import Outline
from sim.geometry.plane import Floats, Point, off_line
from sim.players.positions import rounded
from sim.systems.trench_crusade.field import DANGEROUS, DIFFICULT, SHELTER, WOODS
from sim.systems.trench_crusade.options import options

Spots = np.ndarray
Flags = np.ndarray

ASIDE = 2.0
"""A wall further than this from the straight way is not looked at."""


def as_points(spots: Spots) -> Floats:
    return np.ascontiguousarray(spots).view(np.float64).reshape(-1, 2)


def as_point(spot: complex) -> Point:
    return float(spot.real), float(spot.imag)


def with_rise(gaps: Floats, rows: Floats, columns: Floats) -> Floats:
    """Gaps as seen from above, given how high each row and each column is."""
    if not rows.any() and not columns.any():
        return gaps
    rise = np.abs(rows[:, None] - columns)
    return np.where(rise > 0, np.hypot(np.maximum(gaps, 0), rise), gaps)


def gaps_to(area: Area, spots: Spots) -> Floats:
    """From each spot to an area. It is negative within the margin round the area's ground."""
    ground = area.ground
    if ground.corners:
        return ground.gaps_to(as_points(spots)) - area.within
    gaps: Floats = np.abs(spots - complex(*ground.at)) - (ground.radius + area.within)
    return gaps


def in_danger(dangers: Sequence[Avoid], spots: Spots, radius: float) -> Flags:
    """Whether a base at each spot (columns) suffers from each danger (rows)."""
    if any(danger.area.ground.corners or danger.wholly for danger in dangers):
        return np.array([gaps_to(d.area, spots) <= (0 if d.wholly else radius) for d in dangers])
    centres = np.array([[complex(*danger.area.ground.at)] for danger in dangers])
    reaches = [[danger.area.ground.radius + danger.area.within + radius] for danger in dangers]
    within: Flags = np.abs(centres - spots) <= np.array(reaches)
    return within


def sheltered(battle: Battle, spots: Spots) -> Flags:
    shelter = battle.remember("shelter", lambda: _merged(_shapes(battle, SHELTER)))
    return np.asarray(shapely.contains_xy(shelter, spots.real, spots.imag))


def _shapes(battle: Battle, kinds: Sequence[str]) -> tuple[Outline, ...]:
    return tuple(piece.shape for piece in battle.pieces(*kinds))


@lru_cache(maxsize=8)
def _merged(outlines: tuple[Outline, ...]) -> BaseGeometry:
    merged = shapely.union_all([outline.polygon for outline in outlines])
    shapely.prepare(merged)
    return merged


def in_sight(
    battle: Battle, eyes: Spots, targets: Spots, heights: tuple[Floats, Floats] | None = None
) -> Flags:
    """From each eye (rows) to each target (columns). A wood is taken as a circle."""

    def find() -> tuple[tuple[Outline, ...], Spots, Floats]:
        walls = tuple(piece.shape for piece in screens(battle) if piece.kind not in WOODS)
        return walls, *rounded(_shapes(battle, WOODS))

    walls, woods, radii = battle.remember("walls and woods", find)
    seen = ~screened(walls, as_points(eyes), as_points(targets))
    if len(woods):
        lines = (targets - eyes[:, None] + 1e-9)[:, :, None]
        to_woods = (woods - eyes[:, None])[:, None, :]
        along = to_woods / lines  # Its real part is the share of the way, and the other is aside.
        between = (along.real > 0) & (along.real < 1) & (np.abs(along.imag * lines) < radii)
        # One sees into a wood and out of it.
        between &= (np.abs(to_woods) > radii) & (np.abs(woods - targets[:, None]) > radii)
        seen &= ~between.any(axis=2)
    if entered(battle):
        ours, theirs = heights or (np.zeros(len(eyes)), np.zeros(len(targets)))
        heads = np.column_stack((as_points(targets), theirs))
        seen &= heads_in_sight(battle, np.column_stack((as_points(eyes), ours)), heads)
    return seen


def delays(battle: Battle, spots: Spots, aim: complex, radius: float, wire: float) -> Floats:
    """Roughly the inches that slow ground and walls add to the way from each spot to `aim`.

    Each inch of dangerous ground counts as `wire` inches more.
    """
    lines = aim - spots
    lengths = np.abs(lines) + 1e-9
    turns = lines.conj() / lengths  # Each turns its line to run along the x axis.
    centres, radii, rates, dangerous = battle.remember("slow ground", lambda: _slow(battle))
    # Each piece is taken as a circle, from which each line cuts a chord.
    turned = (centres[:, None] - spots) * turns
    half = np.sqrt(np.maximum((radii * radii)[:, None] - turned.imag**2, 0.0))
    inside = np.minimum(turned.real + half, lengths) - np.maximum(turned.real - half, 0.0)
    extra: Floats = (rates + wire * dangerous).dot(np.maximum(inside, 0.0))
    start = as_point(spots[0])
    end = as_point(aim)
    walls = [
        wall
        for wall in battle.remember("walls", lambda: _walls(battle))
        if off_line(wall.centroid, start, end) < wall.radius + ASIDE
        and not (wall.near(end, radius) and wall.depth(end) > -radius / 2)
    ]
    if walls:
        extra += _round_walls((_corners(tuple(walls))[..., None] - spots) * turns, lengths, radius)
    return extra


def _slow(battle: Battle) -> tuple[Spots, Floats, Floats, Floats]:
    pieces = battle.pieces(*DIFFICULT)
    rates = np.full(len(pieces), options(battle).difficult_cost - 1)
    dangerous = np.array([float(piece.kind in DANGEROUS) for piece in pieces])
    return *rounded([piece.shape for piece in pieces]), rates, dangerous


def _walls(battle: Battle) -> list[Outline]:
    return [piece.shape for piece in battle.terrain.values() if piece.traits.impassable]


@lru_cache(maxsize=256)
def _corners(walls: tuple[Outline, ...]) -> Spots:
    """By corner and then by wall. One with fewer corners repeats some."""
    most = max(len(wall.points) for wall in walls)
    return np.array([np.resize(as_complex(wall.ring[:-1]), most) for wall in walls]).T


def _round_walls(corners: Spots, lengths: Floats, radius: float) -> Floats:
    """For each wall, the lesser of the detours to left and right. Each line lies on the x axis."""
    before = corners.real
    beyond = lengths - corners.real
    asides = np.maximum(np.multiply.outer((1, -1), corners.imag) + radius, 0)
    beside_the_line = before * beyond > 0
    by_corner = (np.hypot(before, asides) + np.hypot(beyond, asides) - lengths) * beside_the_line
    left, right = by_corner.max(axis=1)
    detours: Floats = np.minimum(left, right).sum(axis=0)
    return detours
