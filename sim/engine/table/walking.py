"""Moving single models: the ground that one meets, and the record of its move."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from sim.engine.battle import Battle
from sim.engine.parts import Model, Terrain
from sim.engine.queries.rulings import Going, PathCost
from sim.geometry.crossings import length_inside
from sim.geometry.ground import Ground, Slow, Solid
from sim.geometry.plane import EPS, Path, Point, between, length_of, ray

_OPEN, _BARRED = Going(1), Going(math.inf)


def going(battle: Battle, model: Model, piece: Terrain) -> Going:
    answers = battle.gather(PathCost(model, piece))
    return answers[-1] if answers else _BARRED if piece.traits.impassable else _OPEN


def ground_for(
    battle: Battle,
    model: Model,
    reach: float,
    blockers: Iterable[Model],
    keep: float = 0.0,
    about: Point | None = None,
) -> Ground:
    """The ground within `reach` of a model, which stays `keep` inches from the `blockers`.

    On its way a base that is not round counts as a circle as wide as its narrow side. With `about`,
    the terrain is that within reach of another spot.
    """
    radius = model.footprint.half_width
    slow, solids = [], []
    for piece in battle.pieces_near(about or model.at, reach + radius):
        cost = going(battle, model, piece).cost
        if cost == math.inf:
            solids.append(Solid(piece.footprint, radius, piece.name))
        elif cost != 1:
            slow.append(Slow(piece.shape, cost))
    for other in blockers:
        if math.dist(model.at, other.at) <= reach + radius + other.footprint.radius + keep:
            solids.append(Solid(other.footprint, radius + keep, other.name))
    return Ground(battle.scenario.table, radius, slow, solids)


def passed_through(battle: Battle, path: Path) -> list[Terrain]:
    """All the terrain that a centre passes through on a path."""

    def look() -> list[Terrain]:
        legs = [(start, *ray(start, end)) for start, end in pairwise(path)]
        near = battle.pieces_near(between(path[0], path[-1], 0.5), length_of(path) / 2)
        return [p for p in near if sum([length_inside(p.shape, *leg) for leg in legs]) > EPS]

    return battle.remember(("through", path), look)


def standing_in(pieces: Iterable[Terrain], model: Model) -> Terrain | None:
    """The piece that a model's centre is in."""
    return next((piece for piece in pieces if piece.shape.holds(model.at)), None)


def nearest(model: Model, others: Sequence[Model]) -> Model | None:
    return min(others, key=lambda other: round(model.gap(other), 9), default=None)
