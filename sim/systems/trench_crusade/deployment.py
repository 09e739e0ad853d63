"""Choosing table edges, then deploying one model each in turn, Infiltrators last."""

from collections.abc import Iterator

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
from sim.engine.table.deploying import edge_zone, stand_offer, zone_of
from sim.engine.table.legality import solids_for
from sim.engine.table.walking import standing_in
from sim.geometry.room import centres_inside, fits, nearest_free
from sim.systems.trench_crusade.hooks import (
    Citation,
    ForwardDeployment,
    ForwardGround,
)
from sim.systems.trench_crusade.options import options
from sim.systems.trench_crusade.troops import side_of, soldier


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
    yield Ruled(outline, "its deployment zone", "".join(battle.gather(Citation("deploy"))[-1:]))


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
        first_of_a_kind = {soldier(model): model.id for model in reversed(waiting)}.values()
        offers = [_offer(battle, model) for model in waiting if model.id in first_of_a_kind]
        prompt = f"Place a model in your zone: {len(waiting)} to go"
        if self.infiltrators:
            prompt = "Place an Infiltrator: in your zone, or on the lit ground that no enemy sees"
        placed = await Decision(self.side, "deploy-one", prompt, offers)
        zone = zone_of(battle, self.side)
        forward = _forward_ground(battle, placed)
        if forward and not placed.footprint.wholly_in(zone.outline):
            text = f"{placed.name} infiltrates"
            rules = forward.rules()
        else:
            text = f"{placed.name} deploys"
            rules = [zone.rule]
        if piece := standing_in(battle.terrain.values(), placed):
            text += f" in {piece.name}"
        battle.record("deploy", f"{text}.", placed, side=self.side, rules=rules)
        await battle.fire(Moved(placed.id, (placed.at,)))
        battle.then(following)

    def _waiting(self, battle: Battle, side: int) -> list[Model]:
        """Those still to place. One for which the zone has no room left stays in reserve."""
        unplaced = [model for model in battle.force(side) if model.where == RESERVE]
        waiting = [m for m in unplaced if bool(_forward_ground(battle, m)) == self.infiltrators]
        bases = {model.base: model for model in waiting}
        fitting = [base for base, model in bases.items() if _has_room(battle, model)]
        return [model for model in waiting if model.base in fitting]


def _forward_ground(battle: Battle, model: Model) -> ForwardGround | None:
    found = battle.gather(ForwardDeployment(model))
    return found[0] if found else None


def _has_room(battle: Battle, model: Model) -> bool:
    zone = zone_of(battle, side_of(model)).outline
    base = model.moved(zone.centroid).footprint
    solids = solids_for(battle, model)
    if base.margin(zone) > 1e-3 and fits(base, battle.scenario.table, solids, 1e-3):
        return True
    return bool(nearest_free(base, battle.scenario.table, solids, inside=zone, clearance=1e-3))


def _offer(battle: Battle, model: Model) -> Place[Model]:
    model = model.but(facing=0.0 if is_south(battle, side_of(model)) else 180.0)
    zone = zone_of(battle, side_of(model))
    forward = _forward_ground(battle, model)

    def centres() -> BaseGeometry:
        home = centres_inside(model.footprint, zone.outline, 1e-4)
        return home | forward.centres() if forward else home

    def why_not(placed: Model) -> str | None:
        if placed.footprint.wholly_in(zone.outline):
            return None
        if forward:
            return forward.why_not(placed)
        return f"{model.name} must stand wholly on {zone.name}"

    return stand_offer(battle, model, centres, why_not, f"deploy {model.id}", f"Place {model.name}")
