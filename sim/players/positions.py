"""Judging many places to stand at once, by named features."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from sim.engine.battle import Battle
from sim.engine.goals import Dangers
from sim.engine.parts import Model
from sim.engine.table.heights import is_block
from sim.engine.table.moving import Move
from sim.engine.table.walking import ground_for
from sim.geometry.crossings import as_complex, rays
from sim.geometry.ground import Ground, Solid
from sim.geometry.outline import Outline
from sim.geometry.plane import Floats, Point, along, bearing_to, fan, heading
from sim.geometry.routes import Routes
from sim.players.destinations import Destination
from sim.players.jobs import nearest_point
from sim.players.town import Town
from sim.players.view import View

STRIDE = 10.0
"""Inches of progress that earn a destination's whole worth."""
LOOKAHEAD = 9.0
"""Slow ground further off than this will have moved, or can be walked round."""
DELAY_FELT = 0.75
"""The share of a delay ahead that counts, since the next move may find a better way."""
BLUR = 2.5
"""A piece is no circle, and may move, so its harm fades over this many inches beyond it."""

FAN = (0.0, -15, 15, -32, 32, -55, 55, -85, 85, -130, 130, 180)
"""Bearings to try, from the straight way."""
FINE_FAN = (0.0, *(sign * turn for turn in range(8, 180, 12) for sign in (-1, 1)))


@dataclass
class Positions:
    """Places for one model, the first of which is where it stands, and what each is worth.

    Each feature is named by the reason that it would give, so the stated reason is the true one.
    """

    ends: Floats
    features: dict[str, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.scores: Floats = np.zeros(len(self.ends))
        self.heights: Floats = np.zeros(len(self.ends))

    def add(self, reason: str, worths: Floats) -> None:
        self.features[reason] = self.features.get(reason, 0.0) + worths
        self.scores += worths

    def gain(self, row: int) -> float:
        """Over staying put."""
        return float(self.scores[row] - self.scores[0])

    def reason(self, row: int) -> str:
        """The feature that gains most by going there."""
        gains = {reason: worths[row] - worths[0] for reason, worths in self.features.items()}
        return max(gains, key=gains.__getitem__, default="")

    def best_rows(self) -> Iterator[int]:
        """Those that are better than staying put, best first."""
        for row in (-self.scores).round(9).argsort(kind="stable").tolist():
            if not row:
                return
            yield row


def fanned(
    move: Move[Any], aim: Point, allowances: Sequence[float], bearings: tuple[float, ...] = FAN
) -> Floats:
    """Ends of straight moves, fanned about `aim`: one block of rows for each allowance."""
    start = move.mover.at
    east, north = heading(bearing_to(start, aim))
    northwards, budgets = _fans(tuple(allowances), bearings)
    directions = northwards.dot(((north, -east), (east, north)))
    ground = move.ground
    most = max(allowances)
    ways = directions[: len(bearings)]
    if len(ground.solids) > 4 or len(bearings) > len(FAN):
        clear = ground.clear_run(start, ways).tolist()
    else:  # For so few, plain floats are quicker.
        clear = [ground.run(start, way, most) for way in ways.tolist()]
    clear[0] = min(clear[0], math.dist(start, aim))
    far = np.minimum(ground.afforded(start, directions, budgets), clear * len(allowances))
    ends: Floats = directions * np.maximum(far - 1e-4, 0)[:, None] + start
    return ends


@lru_cache(maxsize=128)
def _fans(allowances: tuple[float, ...], bearings: tuple[float, ...]) -> tuple[Floats, Floats]:
    ways = fan(np.array(bearings))
    return np.tile(ways, (len(allowances), 1)), np.repeat(allowances, len(bearings)) * 1.0


def gaps_to(ends: Floats, models: Sequence[Model]) -> Floats:
    """From each point (rows) to the rim of each model (columns), taking bases as circles."""
    centres = np.array([complex(*model.at) for model in models], dtype=np.complex128)
    gaps: Floats = np.abs(as_complex(ends)[:, None] - centres)
    gaps -= [model.footprint.radius for model in models]
    return gaps


def rounded(outlines: Sequence[Outline]) -> tuple[np.ndarray, Floats]:
    """The centres and radii of circles of about their size, for ground that is only guessed at."""
    centres = np.array([complex(*outline.centroid) for outline in outlines], np.complex128)
    return centres, np.array([math.sqrt(outline.heart * outline.radius) for outline in outlines])


def add_progress(
    view: View, model: Model, positions: Positions, to: Destination, town: Town | None = None
) -> None:
    if town:
        left = town.inches_left(positions.ends, positions.heights, bool(to.goal))
    else:
        left = inches_left(view.battle, model, to, positions.ends)
    worths = left * (-to.worth / STRIDE)
    if to.goal:
        arrival = to.worth * view.weights.arrival
        if view.rounds_left == 1:
            arrival *= view.weights.last_chance
        worths[left <= 0] += arrival
    positions.add(to.reason, worths)


def add_dangers(view: View, model: Model, positions: Positions, stride: float) -> None:
    """What harmful ground would cost. No end is further than `stride` from the model."""
    radius = model.footprint.radius
    worth = view.worth(model)
    within_pieces = []
    for danger in view.battle.gather(Dangers(model)):
        ground = danger.area.ground
        within = danger.area.within
        if math.dist(model.at, ground.at) > ground.radius + within + radius + stride + BLUR:
            continue
        if danger.wholly and ground.corners:
            within_pieces.append((ground.corners, view.cost(danger)))
            continue
        there = ground.gaps_to(positions.ends) <= within + radius
        cost = view.cost(danger) * worth
        reason = f"away from {danger.name}" if cost > 0 else f"for {danger.name}"
        positions.add(reason, there.astype(np.float64) * -cost)
    if within_pieces:  # There may be many of these, so they are taken together, as circles.
        outlines, costs = zip(*within_pieces, strict=True)
        centres, radii = rounded(outlines)
        depth = radii - np.abs(as_complex(positions.ends)[:, None] - centres)
        inside = ((depth + BLUR) / (BLUR + radius)).clip(0, 1) ** 2
        positions.add("for safer ground", inside.dot(costs) * -worth)


def inches_left(battle: Battle, model: Model, to: Destination, ends: Floats) -> Floats:
    """From each end, with the slow ground just ahead and any way round walls."""
    area = to.area
    aim = nearest_point(area, model.at)
    directions, lengths = rays(ends, aim)
    if area.ground.corners and aim == model.at:  # It is inside, and anywhere inside will do.
        return np.maximum(area.ground.gaps_to(ends) - area.within, 0)
    left = np.maximum(lengths - area.within - area.ground.padding - model.footprint.radius, 0)
    ahead = np.minimum(left, LOOKAHEAD)
    middle = along(model.at, bearing_to(model.at, aim), LOOKAHEAD / 2)
    spread = float(np.abs(as_complex(ends) - complex(*model.at)).max())
    ground = ground_for(battle, model, spread + LOOKAHEAD / 2, about=middle)
    delay = _slowing(ground, ends, directions, ahead)
    if ground.solids and (ground.clear_run(ends, directions) < ahead - ground.margin).any():
        delay += _detours(battle, aim, ground.margin, ends)
    way: Floats = left + DELAY_FELT * delay
    return way


def _slowing(ground: Ground, starts: Floats, directions: Floats, lengths: Floats) -> Floats:
    """Roughly what slow ground adds to each line. The next move will measure it exactly."""
    if not ground.slow:
        return np.zeros(len(starts))
    centres, radii = rounded([slow.outline for slow in ground.slow])
    seen = (centres[:, None] - as_complex(starts)) * as_complex(directions).conj()
    half = np.sqrt(np.maximum((radii * radii)[:, None] - seen.imag**2, 0.0))
    inside = np.minimum(seen.real + half, lengths) - np.maximum(seen.real - half, 0.0)
    delay: Floats = np.dot([slow.cost - 1.0 for slow in ground.slow], np.maximum(inside, 0.0))
    return delay


def _detours(battle: Battle, aim: Point, radius: float, ends: Floats) -> Floats:
    """What the way round walls adds to the straight line from each end."""
    source = float(round(aim[0])), float(round(aim[1]))  # So that near aims share their routes.

    def find() -> Routes:
        walls = [
            Solid(piece.footprint, radius)
            for piece in battle.terrain.values()
            if is_block(battle, piece) and piece.shape.depth(source) < -radius
        ]
        table = battle.scenario.table
        return Routes(Ground(table, 0, (), walls), source, sum(table))

    routes = battle.remember(("way round", source, radius), find)
    extra: Floats = np.clip(routes.costs_to(ends) - rays(ends, source)[1], 0, 30)
    return extra
