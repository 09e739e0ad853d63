"""The way into base contact: a charge's route, and who can step into it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.table.arriving import contact_spots, settle
from sim.engine.table.walking import ground_for
from sim.geometry.ground import Ground, Solid
from sim.geometry.plane import EPS, Floats, Path, first_part, off_line, tidy
from sim.geometry.routes import Routes
from sim.systems.mordheim.fights import engaged
from sim.systems.mordheim.options import options
from sim.systems.mordheim.warriors import Mark, standing


@dataclass(frozen=True)
class Approach:
    path: Path
    cost: float
    ground: Ground


def approach(battle: Battle, model: Model, target: Model, reach: float) -> Approach | None:
    """The most direct route into contact, round enemies and swamps, whatever it costs."""
    key = "approach", model.id, model.at, target.id, reach
    return battle.for_now(key, lambda: _approach(battle, model, target, reach))


def _approach(battle: Battle, model: Model, target: Model, reach: float) -> Approach | None:
    reach += 2  # A route a little too long is a failed charge, which differs from having none.
    walking = ground_for(battle, model, reach, battle.enemies(model.side))
    swamps = [
        Solid(piece.footprint, 1e-3, piece.name)
        for piece in battle.pieces("swamp")
        if piece.shape.near(model.at, reach)
    ]
    solids = [*walking.solids, *swamps]
    spots = contact_spots(battle, model, target)
    if not len(spots):
        return None
    level = Ground(walking.table, walking.margin, (), solids)
    route: Path | None = model.at, tuple(spots[0].tolist())
    if route and math.isinf(level.cost(route)):
        lengths = level.costs(model.at, spots)
        route = model.at, tuple(spots[lengths.argmin()].tolist())
        if math.isinf(lengths.min()):
            route = _detour(level, model, target, spots, reach)
    if not route:
        return None
    path = tuple(map(tidy, route))
    ground = Ground(walking.table, walking.margin, walking.slow, solids)
    cost = ground.cost(path)
    return None if math.isinf(cost) else Approach(path, cost, ground)


def _detour(level: Ground, model: Model, target: Model, spots: Floats, most: float) -> Path | None:
    """The shortest route to one of the spots, if it is no longer than `most`."""
    slack = most + target.footprint.radius + model.footprint.radius + 0.01
    solids = [
        s
        for s in level.solids
        if math.dist(model.at, s.footprint.at) + math.dist(s.footprint.at, target.at)
        <= slack + 2 * (s.footprint.radius + s.keep)
    ]
    return Routes(Ground(level.table, level.margin, (), solids), model.at, most).to_any(spots)


@dataclass(frozen=True)
class Interception:
    """The charger gets as far as `path`, and there meets `blocker`, who has stepped across."""

    path: Path
    blocker: Model


def interceptions(
    battle: Battle, model: Model, target: Model, path: Path
) -> Sequence[Interception]:
    """Unengaged enemies beside the route, and where each would meet the charger."""
    line, found = shapely.LineString(path), []
    reach = options(battle).intercept + model.footprint.half_width + EPS
    for enemy in battle.side(target.side) if target.side is not None else ():
        base = enemy.footprint
        if all(off_line(enemy.at, *leg) > reach + base.radius for leg in pairwise(path)):
            continue
        free = standing(enemy) and not enemy.has(Mark.STUCK) and not engaged(battle, enemy)
        if enemy.id == target.id or not free or line.distance(base.core) - base.padding > reach:
            continue
        far = line.project(shapely.Point(enemy.at))
        if not EPS < far < line.length - EPS:  # Behind the charger, or beyond its target.
            continue
        short = settle(battle, model, first_part(path, far - base.radius - model.footprint.radius))
        spots = contact_spots(battle, enemy, model.moved(short[-1]), ignore=model.id)
        if len(spots):
            x, y = spots[np.hypot(*(spots - line.interpolate(far).coords[0]).T).argmin()].tolist()
            found.append(Interception(short, enemy.moved((x, y))))
    return found
