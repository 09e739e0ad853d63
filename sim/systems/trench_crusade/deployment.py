"""Choosing table edges, then deploying one model each in turn, Infiltrators last."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import roll_off
from sim.engine.moments import Moved
from sim.engine.offers import Option, Place
from sim.engine.parts import RESERVE, Model, Part
from sim.engine.queries.display import Zone, Zones
from sim.engine.queries.rulings import DeployZone, Ruled
from sim.engine.saved import saved
from sim.engine.table.deploying import edge_zone, place_in_zone, solids_for, zone_of
from sim.engine.table.legality import objection
from sim.engine.table.places import screens
from sim.engine.table.walking import standing_in
from sim.engine.words import inches, inches_over
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point
from sim.geometry.room import centres_inside, fits, nearest_free, without
from sim.systems.trench_crusade.field import WOODS, sight
from sim.systems.trench_crusade.hooks import Citation, Forbidden, NoInfiltrating
from sim.systems.trench_crusade.options import options
from sim.systems.trench_crusade.troops import Ability, side_of, soldier


@saved("trench-crusade.edges")
class Edges(Part):
    """Whether the sides have taken each other's edge from the scenario."""

    chosen: bool = False
    exchanged: bool = False


def is_south(battle: Battle, side: int) -> bool:
    return battle.scenario.starts_south(side) != battle.state(Edges).exchanged


def deploy_zone(battle: Battle, query: DeployZone) -> Iterator[Ruled]:
    side = 1 - query.side if battle.state(Edges).exchanged else query.side
    outline = edge_zone(battle.scenario, side, options(battle).zone_depth).outline
    yield Ruled(outline, "its deployment zone", *battle.gather(Citation("deploy"))[-1:])


def zones(battle: Battle, _: Zones) -> Iterator[Zone]:
    if not battle.clock.round and battle.state(Edges).chosen:
        for side in (0, 1):
            label = f"{battle.scenario.side_name(side)} deploy here"
            yield Zone(zone_of(battle, side).outline.polygon, label, side=side)


@saved("trench-crusade.roll-for-zones")
class RollForZones(Step):
    async def run(self, battle: Battle) -> None:
        if battle.on_table():  # The scenario has placed models, so the edges are settled.
            side = await roll_off("first to deploy")
            battle.note("Each side keeps its edge.", Edges(True))
            battle.then(DeployOne(side), DeployOne(side, infiltrators=True))
            return
        side = await roll_off("choice of zone")
        text = f"{battle.scenario.side_name(side)} win the choice of deployment zone."
        battle.record("roll-off", text, side=side, rules=battle.gather(Citation("deploy")))
        battle.then(ChooseZone(side))


@saved("trench-crusade.choose-zone")
class ChooseZone(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        own, other = ("south", "north") if is_south(battle, self.side) else ("north", "south")
        exchanged = await Decision(
            self.side,
            "zone",
            "Choose your deployment zone. You place the first model",
            [
                Option(own, f"Take the {own}", False, passes=True),
                Option(other, f"Take the {other}", True),
            ],
        )
        battle.record(
            "zone",
            f"{battle.scenario.side_name(self.side)} take the {other if exchanged else own}.",
            Edges(True, exchanged),
            side=self.side,
            rules=battle.gather(Citation("deploy")),
        )
        battle.then(DeployOne(self.side), DeployOne(self.side, infiltrators=True))


@saved("trench-crusade.deploy-one")
class DeployOne(Step):
    side: int
    infiltrators: bool = False

    async def run(self, battle: Battle) -> None:
        following = DeployOne(1 - self.side, self.infiltrators)
        waiting = self._waiting(battle, self.side)
        if not waiting:
            if self._waiting(battle, 1 - self.side):
                battle.then(following)
            return
        kinds = {soldier(model): model.id for model in reversed(waiting)}.values()
        offers = [_offer(battle, model) for model in waiting if model.id in kinds]
        prompt = f"Place a model in your zone: {len(waiting)} to go"
        if self.infiltrators:
            prompt = "Place an Infiltrator: in your zone, or on the lit ground that no enemy sees"
        placed = await Decision(self.side, "deploy-one", prompt, offers)
        zone = zone_of(battle, self.side)
        rules, deed = [zone.rule], "deploys"
        if not placed.footprint.wholly_in(zone.outline):
            rules, deed = [kept.rule for kept in _keep_from(battle, placed)], "infiltrates"
        piece = standing_in(battle.terrain.values(), placed)
        text = f"{placed.name} {deed}" + (f" in {piece.name}." if piece else ".")
        battle.record("deploy", text, placed, side=self.side, rules=rules)
        await battle.fire(Moved(placed.id, (placed.at,)))
        battle.then(following)

    def _waiting(self, battle: Battle, side: int) -> list[Model]:
        """Those still to place. One for which the zone has no room left stays in reserve."""
        waiting = [
            model
            for model in battle.force(side)
            if model.where == RESERVE
            and soldier(model).has(Ability.INFILTRATOR) == self.infiltrators
        ]
        bases = {model.base: model for model in waiting}
        fitting = [base for base, model in bases.items() if _has_room(battle, model)]
        return [model for model in waiting if model.base in fitting]


def _has_room(battle: Battle, model: Model) -> bool:
    zone = zone_of(battle, side_of(model)).outline
    base, solids = model.moved(zone.centroid).footprint, solids_for(battle, model)
    if base.margin(zone) > 1e-3 and fits(base, battle.scenario.table, solids, 1e-3):
        return True
    return bool(nearest_free(base, battle.scenario.table, solids, inside=zone, clearance=1e-3))


def _offer(battle: Battle, model: Model) -> Place[Model]:
    model = model.but(facing=0.0 if is_south(battle, side_of(model)) else 180.0)
    home = place_in_zone(battle, model, zone_of(battle, side_of(model)))
    key, label = f"deploy {model.id}", f"Place {model.name}"
    if not soldier(model).has(Ability.INFILTRATOR):
        return Place(key, label, model, home.room, home.objection, home.then)
    return Place(
        key,
        label,
        model,
        lambda: home.room() | _hiding_places(battle, model),
        partial(_why_not_infiltrate, battle, model),
        home.then,
    )


def _keep_from(battle: Battle, model: Model) -> Sequence[Forbidden]:
    limit = options(battle).infiltrate
    enemies = [Forbidden(e.footprint, limit, e.name) for e in battle.enemies(model.side)]
    return [*battle.gather(NoInfiltrating()), *enemies]


def _why_not_infiltrate(battle: Battle, model: Model, at: Point, _: float | None) -> str | None:
    placed = model.moved(at)
    if blocked := objection(battle, placed):
        return blocked
    if not placed.footprint.wholly_in(zone_of(battle, side_of(model)).outline):
        for kept in _keep_from(battle, placed):
            if (gap := placed.footprint.gap(kept.place)) < kept.distance - EPS:
                near, least = inches_over(gap, kept.distance), inches(kept.distance)
                return f"That is {near} from {kept.name}, and an Infiltrator keeps {least} away"
        for enemy in battle.enemies(model.side):
            if sight(battle, enemy, placed).seen:
                return f"{enemy.name} would see it there"
    return None


def _hiding_places(battle: Battle, model: Model) -> BaseGeometry:
    """For lighting up. It errs towards too little, and the sight rule is the judge."""
    base, table = model.footprint, battle.scenario.table
    region: BaseGeometry = shapely.box(0, 0, *table)
    for enemy in battle.enemies(model.side):
        pieces = [
            p for p in screens(battle) if not (p.kind in WOODS and enemy.footprint.touches(p.shape))
        ]
        region &= shapely.union_all([_shadow(enemy.footprint, p.shape, sum(table)) for p in pieces])
    region = region.buffer(-base.radius - 0.01) & centres_inside(base, Outline.box(0, 0, *table))
    for kept in _keep_from(battle, model):
        region = without(region, base, [kept.place], kept.distance)
    woods = [piece.footprint for piece in battle.pieces(*WOODS)]
    return without(region, base, [*solids_for(battle, model), *woods], 0.01)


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
