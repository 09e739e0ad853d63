"""INFILTRATOR: it deploys last, and may stand far forward where no enemy sees it."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.hooks import Hooks
from sim.engine.parts import Model
from sim.engine.table.heights import works
from sim.engine.table.legality import objection, solids_for
from sim.engine.table.places import screens
from sim.engine.table.sightlines import EYE
from sim.engine.words import inches, inches_over
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS
from sim.geometry.room import centres_inside, without
from sim.systems.trench_crusade.field import WOODS, sight
from sim.systems.trench_crusade.hooks import (
    Forbidden,
    ForwardDeployment,
    ForwardGround,
    NoInfiltrating,
)
from sim.systems.trench_crusade.options import options
from sim.systems.trench_crusade.procedures.procedure import Procedure
from sim.systems.trench_crusade.traits import Ability


class Infiltrator(Procedure):
    ability = Ability.INFILTRATOR
    about = "may deploy forward, unseen"

    def install(self, hooks: Hooks) -> None:
        hooks.answer(ForwardDeployment, self.ground)

    def ground(self, battle: Battle, query: ForwardDeployment) -> Iterator[ForwardGround]:
        model = query.model
        if self.had_by(model):
            yield ForwardGround(
                centres=partial(_hiding_places, battle, model),
                why_not=partial(_why_not_infiltrate, battle),
                rules=lambda: [kept.rule for kept in _keep_from(battle, model)],
            )


def _keep_from(battle: Battle, model: Model) -> Sequence[Forbidden]:
    limit = options(battle).infiltrate
    enemies = [Forbidden(e.footprint, limit, e.name) for e in battle.enemies(model.side)]
    return [*battle.gather(NoInfiltrating()), *enemies]


def _why_not_infiltrate(battle: Battle, placed: Model) -> str | None:
    if blocked := objection(battle, placed):
        return blocked
    for kept in _keep_from(battle, placed):
        if (gap := placed.footprint.gap(kept.place)) < kept.distance - EPS:
            near = inches_over(gap, kept.distance)
            least = inches(kept.distance)
            return f"That is {near} from {kept.name}, and an Infiltrator keeps {least} away"
    for enemy in battle.enemies(placed.side):
        if sight(battle, enemy, placed).seen:
            return f"{enemy.name} would see it there"
    return None


def _hiding_places(battle: Battle, model: Model) -> BaseGeometry:
    """For lighting up. It errs towards too little, and the sight rule is the judge."""
    base = model.footprint
    table = battle.scenario.table
    region: BaseGeometry = shapely.box(0, 0, *table)
    for enemy in battle.enemies(model.side):
        shapes = _screens_for(battle, enemy)
        region &= shapely.union_all([_shadow(enemy.footprint, each, sum(table)) for each in shapes])
    region = region.buffer(-base.radius - 0.01) & centres_inside(base, Outline.box(0, 0, *table))
    for kept in _keep_from(battle, model):
        region = without(region, base, [kept.place], kept.distance)
    woods = [piece.footprint for piece in battle.pieces(*WOODS)]
    return without(region, base, [*solids_for(battle, model), *woods], 0.01)


def _screens_for(battle: Battle, viewer: Model) -> list[Outline]:
    """What he cannot see through: walls with no window at his head, and woods that he is not in."""
    shapes = []
    for piece in screens(battle):
        among_its_trees = piece.kind in WOODS and viewer.footprint.touches(piece.shape)
        if not among_its_trees:
            shapes.append(piece.shape)
    return shapes + [wall.outline for wall in works(battle).walls(EYE)]


def _shadow(viewer: Footprint, shape: Outline, length: float) -> BaseGeometry:
    """The ground that an outline hides from both flanks of a base."""
    across = np.subtract(shape.centroid, viewer.at)[::-1] * (1, -1)
    across *= viewer.radius / max(float(np.hypot(*across)), EPS)
    halves = []
    for eye in (viewer.at + across, viewer.at - across):
        away = shape.ring - eye
        far = shape.ring + away * (length / np.maximum(np.hypot(*away.T), EPS))[:, None]
        quads = np.stack((shape.ring[:-1], shape.ring[1:], far[1:], far[:-1]), axis=1)
        hulls = shapely.convex_hull(shapely.multipoints(quads))
        halves.append(shapely.union_all(hulls, grid_size=1e-6))
    return halves[0] & halves[1]
