"""Sight through doorways and windows, in the games whose models enter buildings."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine.battle import Battle
from sim.engine.parts import Terrain
from sim.geometry.bases import Footprint
from sim.geometry.faces import Faces
from sim.geometry.outline import Outline
from sim.geometry.plane import Floats, Point, Pose, off_line, ray
from sim.geometry.prisms import STATURE, Prism

EYE = STATURE - 0.05
KNEE = 0.3
LEAN = 0.45
"""A model's head is taken to lean this far towards the other, as it would at a window."""
_BODY = np.array(
    [(ahead, aside, z) for z in (EYE, KNEE) for ahead, aside in ((0.95, 0), (0, 0.7), (0, -0.7))]
)
"""Points on a model, in radii towards the other and to one side, and inches up."""
_EYES, _MARKS = np.divmod(np.arange(len(_BODY) ** 2), len(_BODY))


class WallSight(NamedTuple):
    """`clear` is the share of the target that the viewer's best eye sees."""

    clear: float
    blocker: Terrain | None = None


@lru_cache(maxsize=256)
def _faces(parts: tuple[Prism, ...], pose: Pose) -> Faces:
    return Faces([part.placed(pose) for part in parts])


def buildings(battle: Battle) -> list[tuple[Terrain, Faces]]:
    def find() -> Iterator[tuple[Terrain, Faces]]:
        for piece in battle.terrain.values():
            if piece.parts and battle.scenario.system.enters(piece):
                yield piece, _faces(piece.parts, piece.pose)

    return battle.remember("buildings", lambda: list(find()))


def past_buildings(
    battle: Battle, viewer: Footprint, viewer_z: float, target: Footprint, target_z: float
) -> WallSight:
    width = max(viewer.radius, target.radius)
    between = [
        (piece, faces)
        for piece, faces in buildings(battle)
        if off_line(piece.at, viewer.at, target.at) < piece.outline.radius + width
        and not _beside_the_lane(piece.shape, viewer.at, target.at, width)
    ]
    if not between:
        return WallSight(1.0)
    east, north = ray(viewer.at, target.at)[0]
    eyes = _body(viewer, viewer_z, east, north).take(_EYES, 0)
    marks = _body(target, target_z, -east, -north).take(_MARKS, 0)
    low = min(viewer_z, target_z) + KNEE
    high = max(viewer_z, target_z) + EYE
    cut = np.zeros(len(eyes), dtype=bool)
    blocker = None
    if len(between) > 1:  # The one nearest the target comes last, and is what gives it cover.
        between.sort(key=lambda each: -target.gap(each[0].footprint))
    for piece, faces in between:
        hidden = faces.between(low, high).cut(eyes, marks)
        if np.count_nonzero(hidden):
            cut |= hidden
            blocker = piece
            if np.count_nonzero(cut) == len(cut):
                return WallSight(0.0, piece)
    if blocker is None:
        return WallSight(1.0)
    clear = 1 - int(cut.reshape(len(_BODY), -1).sum(axis=1).min()) / len(_BODY)
    return WallSight(clear, blocker if clear < 1 else None)


def _beside_the_lane(shape: Outline, start: Point, end: Point, width: float) -> bool:
    """Whether an outline lies wholly to one side of every line between two bases."""
    (dx, dy), _ = ray(start, end)
    x, y = start
    lefts = [dx * (py - y) - dy * (px - x) for px, py in shape.points]
    return min(lefts) > width or max(lefts) < -width


def _body(base: Footprint, z: float, east: float, north: float) -> Floats:
    size = base.half_width
    turn = ((east * size, north * size, 0), (north * size, -east * size, 0), (0, 0, 1))
    points: Floats = _BODY.dot(turn) + np.array((*base.at, z))
    return points


def heads_in_sight(battle: Battle, eyes: Floats, targets: Floats) -> NDArray[np.bool_]:
    """Roughly, for many pairs: from each spot (rows) to each other (columns), past buildings."""
    shape = len(eyes), len(targets)
    seen = np.ones(shape[0] * shape[1], dtype=bool)
    if not (built := buildings(battle)) or not len(seen):
        return seen.reshape(shape)
    starts = np.repeat(eyes, shape[1], axis=0)
    ends = np.tile(targets, (shape[0], 1))
    run = ends[:, :2] - starts[:, :2]
    lengths = np.hypot(*run.T) + 1e-9
    ways = run / lengths[:, None]
    lean = ways * np.minimum(LEAN, lengths / 3)[:, None]
    starts[:, :2] += lean
    ends[:, :2] -= lean
    starts[:, 2] += EYE
    ends[:, 2] += EYE
    # As complex numbers, one product gives how far along each line, and aside, a building lies.
    centres = np.array([complex(*piece.at) for piece, _ in built])[:, None]
    radii = np.array([piece.outline.radius for piece, _ in built])[:, None]
    placed = (centres - (starts[:, 0] + 1j * starts[:, 1])) * (ways[:, 0] - 1j * ways[:, 1])
    near = np.abs(placed - placed.real.clip(0, lengths)) < radii
    heights = [*eyes[:, 2].tolist(), *targets[:, 2].tolist()]
    low, high = min(heights) + EYE, max(heights) + EYE
    for (_, faces), passing in zip(built, near, strict=True):
        rows = (passing & seen).nonzero()[0]
        if len(rows):
            seen[rows] = ~faces.between(low, high).cut(starts.take(rows, 0), ends.take(rows, 0))
    return seen.reshape(shape)
