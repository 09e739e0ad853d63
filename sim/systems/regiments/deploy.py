"""Deployment: one unit each in turn, characters last."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Dice, Roll, roll_off
from sim.engine.errors import BadInput
from sim.engine.offers import Offer, Option
from sim.engine.parts import Model, Part
from sim.engine.queries.rulings import DeployZone, Ruled
from sim.engine.rule import Scenario
from sim.engine.saved import saved
from sim.engine.table.deployers import Deployer
from sim.engine.table.deploying import HELD_BACK, edge_zone, front_of, zone_of
from sim.engine.table.drill import PlaceUnit
from sim.engine.turns import give_first_turn
from sim.engine.words import inches
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point
from sim.geometry.room import centres_inside, nearest_in, without
from sim.systems.regiments import field
from sim.systems.regiments.hooks import Deployed, FormedUp
from sim.systems.regiments.options import Options
from sim.systems.regiments.rows import STUPIDITY
from sim.systems.regiments.travel import relocate
from sim.systems.regiments.troops import Category
from sim.systems.regiments.units import (
    Mark,
    Regiment,
    bases,
    dressed,
    every_regiment,
    form_up,
    models_of,
    regiment_of,
    regiments,
)
from sim.systems.regiments.upkeep import free_spot, led_by

ELBOW_ROOM = 2.5
"""Inches between units that are drawn up in line."""


@saved("regiments.deployment")
class Deployment(Part):
    finished: tuple[int, ...] = ()
    left_out: tuple[str, ...] = ()
    automatic: tuple[int, ...] = ()
    """The sides that have asked to be drawn up in line, where a mission orders the deploying."""


def zones(battle: Battle, query: DeployZone) -> list[Ruled]:
    return [edge_zone(battle.scenario, query.side, _zone_depth(battle.scenario))]


def _zone_depth(scenario: Scenario) -> float:
    depth = scenario.table[1]
    return max((depth - scenario.rule(Options).no_mans_land) / 2, depth / 8)


def _facing_the_enemy(battle: Battle, unit: Regiment, at: Point, facing: float | None) -> Regiment:
    ahead = front_of(battle.scenario, unit.side, zone_of(battle, unit.side)).turn
    return unit.at(unit.block.centred(at, ahead if facing is None else facing))


def _objection(battle: Battle, unit: Regiment) -> str:
    zone = zone_of(battle, unit.side)
    if not Footprint.of(unit.block.outline).wholly_in(zone.outline):
        return f"{unit.name} must stand wholly in {zone.name}"
    for enemy in regiments(battle) if zone.from_enemy else ():
        if enemy.side != unit.side and enemy.block.gap(unit.block) < zone.from_enemy - EPS:
            return f"{unit.name} must stand {inches(zone.from_enemy)} from {enemy.name}"
    return field.crowding(battle, unit, unit.block)


def _from_the_centre(battle: Battle, unit: Regiment) -> tuple[int, ...]:
    """Sorts an army: foot in the centre of the line, then skirmishers, then horse on the wings."""
    troop = unit.troop
    led = any(battle.models[t.id].leader for t in unit.troops if t.id in battle.models)
    return (
        troop.mounted,
        unit.nimble,
        not led,
        not troop.has(STUPIDITY),  # The stupid need their General near.
        troop.category != Category.CORE,
        -unit.points,
    )


def _across_the_line(battle: Battle, unit: Regiment, army: Sequence[Regiment]) -> float:
    """How far to the right of the middle of the line a unit belongs."""
    line: list[Regiment] = []
    for n, each in enumerate(sorted(army, key=partial(_from_the_centre, battle))):
        line = [*line, each] if n % 2 else [each, *line]
    widths = [each.block.width + ELBOW_ROOM for each in line]
    place = [each.id for each in line].index(unit.id)
    return sum(widths[:place]) + widths[place] / 2 - sum(widths) / 2


def post(battle: Battle, unit: Regiment, packed: bool = False) -> Regiment | None:
    """A unit at its place in the line, or as near as there is room. `packed` fills from one end."""
    army = [each for each in every_regiment(battle) if each.side == unit.side]
    across = _across_the_line(battle, unit, army)
    zone = zone_of(battle, unit.side)
    if zone.towards:
        return _along_the_front(battle, unit, 0.0 if battle.clock.round else across)
    west, south, east, north = zone.outline.bounds
    back = unit.block.depth / 2 + 0.01
    if battle.scenario.starts_south(unit.side):
        front = north
        x, y = (west + east) / 2 + across, north - back
    else:
        front = south
        x, y = (west + east) / 2 - across, south + back
    wanted = _facing_the_enemy(battle, unit, (west if packed else x, y), None)
    x, y = wanted.block.centre
    front_line = shapely.LineString([(west, y), (east, y)])
    masking_nobody = front_line - _before_friends(army, wanted, front)
    if not _objection(battle, wanted) and masking_nobody.distance(shapely.Point(x, y)) < EPS:
        return wanted
    room = _room(battle, unit)
    for where in (masking_nobody, front_line, room):
        if spot := nearest_in(room & where, (x, y)):
            return wanted.at(wanted.block.centred(spot))
    return None


def _along_the_front(battle: Battle, unit: Regiment, across: float) -> Regiment | None:
    """In a zone of any shape: as near as it can be to its place on the side facing the enemy."""
    front = front_of(battle.scenario, unit.side, zone_of(battle, unit.side))
    spot = nearest_in(_room(battle, unit), front.place((across, -unit.block.depth / 2)))
    return _facing_the_enemy(battle, unit, spot, None) if spot else None


def _before_friends(army: Sequence[Regiment], unit: Regiment, front: float) -> BaseGeometry:
    """The centres at which a unit would stand in front of a friend that was set further back."""
    half = unit.block.width / 2
    _, y = unit.block.centre
    behind = [each.block.outline.bounds for each in army if each.placed and each.id != unit.id]
    return shapely.union_all(
        [
            shapely.box(west - half, y - 1, east + half, y + 1)
            for west, south, east, north in behind
            if min(abs(south - front), abs(north - front)) > unit.block.depth
        ]
    )


def _room(battle: Battle, unit: Regiment) -> BaseGeometry:
    body = Footprint.of(_facing_the_enemy(battle, unit, (0, 0), None).block.outline)
    centres = centres_inside(body, zone_of(battle, unit.side).outline, 1e-4)
    if keep := zone_of(battle, unit.side).from_enemy:
        enemies = [Footprint.of(e.block.outline) for e in regiments(battle) if e.side != unit.side]
        centres = without(centres, body, enemies, keep + 1e-3)
    return without(centres, body, field.solids(battle), field.APART + 1e-3)


def check_room(scenario: Scenario) -> None:
    """Refuse an army that does not fit its zone, with the measure that is wrong."""
    battle = Battle(scenario, Dice(0))
    armies = [form_up(force.models) for force in scenario.forces]
    battle.record("set-up", "", *scenario.terrain, *armies[0], *armies[1])
    for side, army in enumerate(armies):
        zone = zone_of(battle, side)
        west, south, east, north = zone.outline.bounds
        for unit in army:
            for word, size, room in (
                ("wide", unit.block.width, east - west),
                ("deep", unit.block.depth, north - south),
            ):
                if size > room + EPS:
                    raise BadInput(
                        f"forces[{side + 1}]: {unit.does('are')} {inches(size, 2)} {word}, and "
                        f"{zone.name} only {inches(room, 2)}. Change its files, or the zone."
                    )
        for unit in sorted(army, key=lambda unit: -unit.block.depth):
            placed = post(battle, unit, packed=True)
            if not placed:
                area = sum((u.block.width + 1) * (u.block.depth + 1) for u in army)
                raise BadInput(
                    f'forces[{side + 1}]: there is no room for {unit.name}. Standing 1" apart, the '
                    f"army takes {area:.0f} square inches, and {zone.name} has "
                    f"{zone.outline.polygon.area:.0f}. Enlarge that, or field fewer."
                )
            battle.record("deploy", "", placed)


def waiting(battle: Battle, side: int) -> list[Regiment]:
    """The units that a side may deploy next."""
    left_out = battle.state(Deployment).left_out
    units = [
        unit
        for unit in every_regiment(battle)
        if unit.side == side and unit.members and not unit.placed and unit.id not in left_out
        if not unit.has(Mark.HELD_BACK)
        if not battle.models[unit.members[0]].has(HELD_BACK)
    ]
    return [unit for unit in units if not unit.troop.character] or units


@saved("regiments.form-up")
class FormUp(Step):
    deploys: bool = True
    """The armies then deploy in turn, unless a mission says how."""

    async def run(self, battle: Battle) -> None:
        known = {unit.id for unit in every_regiment(battle)}
        units = [unit for unit in form_up(list(battle.models.values())) if unit.id not in known]
        if self.deploys:
            side = await roll_off("first to deploy")
            text = f"{battle.scenario.side_name(side)} deploy first."
            battle.record("deploy", text, *units, side=side)
        else:
            battle.note("The armies form up.", *units)
        for unit in units:
            standing = [model for model in models_of(battle, unit) if model.on_table]
            if standing and (placed := free_spot(battle, led_by(unit, standing[0]))):
                battle.note(f"{unit.does('stand')} ready.", *dressed(battle, placed))
        await battle.fire(FormedUp())
        if self.deploys:
            battle.then(DeployUnit(side), EndDeployment(), RollForFirstTurn())


@saved("regiments.end-deployment")
class EndDeployment(Step):
    async def run(self, battle: Battle) -> None:
        await battle.fire(Deployed())


@saved("regiments.deploy-unit")
class DeployUnit(Step):
    side: int
    automatic: tuple[int, ...] = ()
    """The sides that have asked to be drawn up in line."""
    then: Literal["enemy", "same", "stop"] = "enemy"
    """Who places the next unit."""

    async def run(self, battle: Battle) -> None:
        state = battle.state(Deployment)
        automatic = self.automatic
        if not automatic and not battle.clock.round:
            automatic = state.automatic
        if units := waiting(battle, self.side):
            unit = units[0]
            placed = post(battle, unit)
            if placed and self.side not in automatic:
                offers: list[Offer[Regiment | None]] = [
                    *(_offer(battle, each) for each in units),
                    Option("line", "Draw up the rest in line", None, passes=True),
                ]
                prompt = f"Place a unit in {zone_of(battle, self.side).name}"
                if chosen := await Decision(self.side, "deploy-unit", prompt, offers):
                    placed = chosen
                else:
                    automatic = *automatic, self.side
            if placed:
                text = f"{placed.does('deploy')}."
                await relocate(battle, placed, [placed.block], "deploy", text)
            else:
                state = state.but(left_out=(*state.left_out, unit.id))
                text = f"There is no room left for {unit.name}, who take no part."
                battle.record("deploy", text, state, side=self.side)
        if not waiting(battle, self.side) and self.side not in state.finished:
            state = state.but(finished=(*state.finished, self.side))
            battle.note("One side has finished deploying.", state)
        if self.then == "stop":
            battle.note("The line is ordered.", state.but(automatic=automatic))
        elif self.then == "same":
            if waiting(battle, self.side):
                battle.then(DeployUnit(self.side, automatic, "same"))
        elif len(state.finished) < 2:
            battle.then(DeployUnit(1 - self.side, automatic))


class ByUnits(Deployer):
    def usual_zone(self, scenario: Scenario, seat: int) -> Outline:
        return edge_zone(scenario, seat ^ scenario.swapped, _zone_depth(scenario)).outline

    def before(self) -> Sequence[Step]:
        return (FormUp(deploys=False),)

    def after(self) -> Sequence[Step]:
        return EndDeployment(), RollForFirstTurn()

    def one(self, side: int) -> Step:
        return DeployUnit(side, then="stop")

    def whole(self, side: int) -> Step:
        return DeployUnit(side, then="same")

    def is_waiting(self, battle: Battle, side: int) -> bool:
        return bool(waiting(battle, side))

    def party(self, battle: Battle, model: Model) -> str:
        unit = regiment_of(battle, model)
        return unit.id if unit else model.id

    def depth(self, battle: Battle, model: Model) -> float:
        unit = regiment_of(battle, model)
        return unit.block.depth if unit else super().depth(battle, model)


def _offer(battle: Battle, unit: Regiment) -> Offer[Regiment]:
    stand = partial(_facing_the_enemy, battle, unit)

    def ghosts(at: Point, facing: float | None) -> Sequence[Model]:
        return bases(battle, stand(at, facing))

    return PlaceUnit(
        f"deploy {unit.id}",
        f"Deploy {unit.name}",
        battle.models[unit.ensign].but(facing=stand((0, 0), None).facing),
        partial(_room, battle, unit),
        lambda at, facing: _objection(battle, stand(at, facing)) or None,
        stand,
        turns=True,
        ghosts=ghosts,
    )


@saved("regiments.first-turn")
class RollForFirstTurn(Step):
    async def run(self, battle: Battle) -> None:
        if give_first_turn(battle) is not None:
            return
        finished_first = next(iter(battle.state(Deployment).finished), None)
        totals = [0, 0]
        while totals[0] == totals[1]:
            for side in (0, 1):
                bonus = 1 if side == finished_first else 0
                reasons = ["+1 deployed first"] if bonus else []
                totals[side] = await Roll("first turn", side=side, reasons=reasons) + bonus
        side = totals.index(max(totals))
        battle.explain(f"The roll-off is won by {max(totals)} to {min(totals)}.")
        text = f"The first turn goes to {battle.scenario.side_name(side)}."
        battle.record("first-turn", text, battle.clock.but(first=side), side=side)
