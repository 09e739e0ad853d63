"""The course that a single model meets, and the terrain that it passes through."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from sim.engine.battle import Battle
from sim.engine.parts import Model, Terrain
from sim.engine.queries.rulings import Going, PathCost
from sim.engine.table.heights import is_block, spot_of, works
from sim.geometry.courses import Course
from sim.geometry.crossings import length_inside
from sim.geometry.gaits import Gait
from sim.geometry.ground import Ground, Slow, Solid
from sim.geometry.legs import Route, level_length
from sim.geometry.plane import EPS, Point, between, ray
from sim.geometry.streets import Streets, streets
from sim.geometry.works import NOTHING_BUILT

_OPEN = Going(1)
_BARRED = Going(math.inf)


def going(battle: Battle, model: Model, piece: Terrain) -> Going:
    answers = battle.gather(PathCost(model, piece))
    if answers:
        return answers[-1]
    return _BARRED if is_block(battle, piece) else _OPEN


def berths(
    model: Model, others: Iterable[Model], reach: float, keep: float = 0.0, why: str = ""
) -> list[Solid]:
    """As obstacles, the models that a move of `reach` could meet. It stays `keep` inches off."""
    keep += model.footprint.half_width
    return [
        Solid(other.footprint, keep, other.name + why, other.z)
        for other in others
        if math.dist(model.at, other.at) <= reach + keep + other.footprint.radius
    ]


def course_for(
    battle: Battle,
    model: Model,
    gait: Gait,
    reach: float = math.inf,
    others: Iterable[Solid] = (),
    radius: float | None = None,
) -> Course:
    """The table within `reach` of a model.

    On its way a base that is not round counts as a circle: as wide as its narrow side, by default.
    """
    radius = radius or model.footprint.half_width
    pieces = battle.pieces_near(model.at, reach + radius)
    built = model.z or any(map(battle.scenario.system.enters, pieces))
    slow, solids = _slow_and_solid(battle, model, pieces, radius)
    return Course(
        battle.scenario.table,
        radius,
        works(battle) if built else NOTHING_BUILT,
        [*solids, *others],
        slow,
        gait,
        spot_of(model),
    )


def ground_for(battle: Battle, model: Model, reach: float, about: Point | None = None) -> Ground:
    """The floor within `reach` of a model, or of another spot. It leaves out all that is built."""
    radius = model.footprint.half_width
    pieces = battle.pieces_near(about or model.at, reach + radius)
    return Ground(battle.scenario.table, radius, *_slow_and_solid(battle, model, pieces, radius))


def street_map(battle: Battle, model: Model, gait: Gait) -> Streets:
    """The long ways about the table for a base of this size, whoever else is on it."""
    radius = round(model.footprint.half_width, 3)

    def draw() -> Streets:
        solid = [p.shape for p in battle.terrain.values() if is_block(battle, p)]
        return streets(works(battle), tuple(solid), battle.scenario.table, radius + 1e-3, gait)

    return battle.remember(("streets", radius, gait), draw)


def _slow_and_solid(
    battle: Battle, model: Model, pieces: Sequence[Terrain], radius: float
) -> tuple[list[Slow], list[Solid]]:
    slow = []
    solids = []
    for piece in pieces:
        cost = going(battle, model, piece).cost
        if cost == math.inf:
            solids.append(Solid(piece.footprint, radius, piece.name))
        elif cost != 1:
            slow.append(Slow(piece.shape, cost))
    return slow, solids


def passed_through(battle: Battle, route: Route) -> list[Terrain]:
    """All the terrain that a centre passes through while it is on the floor."""

    def look() -> list[Terrain]:
        legs = [(a[:2], *ray(a[:2], b[:2])) for a, b in pairwise(route) if not a[2]]
        middle = between(route[0][:2], route[-1][:2], 0.5)
        near = battle.pieces_near(middle, level_length(route) / 2)
        return [p for p in near if sum([length_inside(p.shape, *leg) for leg in legs]) > EPS]

    return battle.remember(("through", route), look)


def standing_in(pieces: Iterable[Terrain], model: Model) -> Terrain | None:
    """The piece that a model's centre is in. Ground that lies below it does not count."""
    around = (piece for piece in pieces if piece.parts or not model.z)
    return next((piece for piece in around if piece.shape.holds(model.at)), None)


def nearest(model: Model, others: Sequence[Model]) -> Model | None:
    return min(others, key=lambda other: round(model.gap(other), 9), default=None)
