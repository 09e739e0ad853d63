"""Special rules that change how a unit begins the battle."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Roll, roll_off
from sim.engine.hooks import Hooks
from sim.engine.moments import RoundBegan
from sim.engine.offers import Offer, Option
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.deploying import zone_of
from sim.engine.table.drill import PlaceUnit
from sim.engine.words import inches
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point
from sim.geometry.room import centres_inside, without
from sim.systems.regiments import field
from sim.systems.regiments.deploy import post
from sim.systems.regiments.hooks import Deployed, FormedUp, Reinforcements
from sim.systems.regiments.movement import move_again, moves_as_fast_cavalry
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import GRAIL_VOW
from sim.systems.regiments.specials.procedure import Procedure
from sim.systems.regiments.travel import relocate
from sim.systems.regiments.units import (
    Mark,
    Regiment,
    bases,
    every_regiment,
    regiment,
    regiments,
)

SCOUTS_CLEAR_BY = 12.0
"""Inches from the enemy."""


class Blessings(Procedure):
    """An army that can pray always does."""

    name = "blessings of the lady"

    def install(self, hooks: Hooks) -> None:
        hooks.on(FormedUp, self.bless)
        hooks.on(RoundBegan, self.kneel)

    async def bless(self, battle: Battle, _: FormedUp) -> None:
        faithful = [u for u in every_regiment(battle) if any(t.has(self.name) for t in u.troops)]
        if faithful:
            battle.note("The Lady blesses.", *(unit.marked(Mark.BLESSED) for unit in faithful))

    async def kneel(self, battle: Battle, moment: RoundBegan) -> None:
        if moment.round > 1 or battle.scenario.first_side is not None:
            return
        blessed = [unit for unit in every_regiment(battle) if unit.has(Mark.BLESSED)]
        praying = {unit.side for unit in blessed if not unit.troop.has(GRAIL_VOW)}
        side = battle.clock.first
        if praying == {side}:
            text = f"{battle.scenario.side_name(side)} kneel in prayer, and yield the first turn."
            battle.record("first-turn", text, battle.clock.but(first=1 - side), side=side)


def _to_be_deployed(battle: Battle) -> list[Regiment]:
    units = every_regiment(battle)
    return [u for u in units if u.members and not u.placed and not u.has(Mark.HELD_BACK)]


def _room(battle: Battle, unit: Regiment, clear_by: float) -> BaseGeometry:
    """The centres at which a unit could stand as it faces, so far from every enemy."""
    body = Footprint.of(unit.block.outline)
    room = centres_inside(body, Outline.box(0, 0, *battle.scenario.table), 1e-4)
    room = without(room, body, field.solids(battle), field.APART + 0.01)
    enemies = [Footprint.of(each.block.outline) for each in regiments(battle, 1 - unit.side)]
    return without(room, body, enemies, clear_by + 0.1)


def _too_near(battle: Battle, unit: Regiment, clear_by: float) -> str:
    for enemy in regiments(battle, 1 - unit.side):
        if unit.block.within(clear_by - 2 * EPS, enemy.block):
            return f"{unit.name} must be {inches(clear_by)} from {enemy.name}"
    return ""


def _placing(
    battle: Battle,
    unit: Regiment,
    room: BaseGeometry,
    stand: Callable[[Point, float | None], Regiment],
    objection: Callable[[Regiment], str],
    turns: bool,
) -> Offer[Regiment]:
    def judge(at: Point, facing: float | None) -> str | None:
        placed = stand(at, facing)
        return field.crowding(battle, placed, placed.block) or objection(placed) or None

    def ghosts(at: Point, facing: float | None) -> Sequence[Model]:
        return bases(battle, stand(at, facing))

    ensign = battle.models[unit.ensign].but(facing=unit.facing)
    label = f"Place {unit.name}"
    return PlaceUnit("place", label, ensign, lambda: room, judge, stand, turns=turns, ghosts=ghosts)


class Scouts(Procedure):
    name = "scouts"

    def install(self, hooks: Hooks) -> None:
        hooks.on(FormedUp, self.hold_back)
        hooks.on(Deployed, self.deploy)

    async def hold_back(self, battle: Battle, _: FormedUp) -> None:
        if scouts := list(filter(self.had_by_all, _to_be_deployed(battle))):
            battle.note("Scouts deploy last.", *(unit.marked(Mark.HELD_BACK) for unit in scouts))

    async def deploy(self, battle: Battle, _: Deployed) -> None:
        held = [u for u in every_regiment(battle) if u.has(Mark.HELD_BACK) and self.had_by(u)]
        waiting = [unit for unit in held if not unit.has(Mark.AMBUSHING)]
        first = await _first_of(waiting, "first to scout")
        by_side = [[unit for unit in waiting if unit.side == side] for side in (first, 1 - first)]
        for pair in zip_longest(*by_side):
            battle.then(*(Scout(unit.id) for unit in pair if unit))


async def _first_of(units: Sequence[Regiment], label: str) -> int:
    """The side that begins, by a roll-off if both have such units."""
    return await roll_off(label) if len({unit.side for unit in units}) > 1 else 0


@saved("regiments.scout")
class Scout(Step):
    unit: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit).without(Mark.HELD_BACK)
        unit = unit.but(facing=0.0 if battle.scenario.starts_south(unit.side) else 180.0)
        zone = zone_of(battle, unit.side).outline

        def stand(at: Point, facing: float | None) -> Regiment:
            return unit.at(unit.block.centred(at, facing))

        def at_home(placed: Regiment) -> bool:
            return Footprint.of(placed.block.outline).wholly_in(zone)

        def objection(placed: Regiment) -> str:
            return "" if at_home(placed) else _too_near(battle, placed, SCOUTS_CLEAR_BY)

        offers: list[Offer[Regiment | None]] = [
            Option("line", "Stand in the line", post(battle, unit), passes=True)
        ]
        if not (room := _room(battle, unit, SCOUTS_CLEAR_BY)).is_empty:
            offers.insert(0, _placing(battle, unit, room, stand, objection, turns=True))
        prompt = f"Place {unit.name} anywhere over {inches(SCOUTS_CLEAR_BY)} from the enemy"
        if placed := await Decision(unit.side, "scout", prompt, offers, about=unit.id):
            placed = placed.marked(Mark.BEGAN_AHEAD, not at_home(placed))
            await relocate(battle, placed, [placed.block], "deploy", f"{unit.does('deploy')}.")
        else:
            text = f"There is no room left for {unit.name}, who take no part."
            battle.record("deploy", text, side=unit.side)


class Vanguard(Procedure):
    name = "vanguard"

    def install(self, hooks: Hooks) -> None:
        hooks.on(Deployed, self.advance)

    async def advance(self, battle: Battle, _: Deployed) -> None:
        rules = edition(battle)
        able = [
            unit
            for unit in regiments(battle)
            if (self.had_by_all(unit) or moves_as_fast_cavalry(rules, unit)) and not unit.building
        ]
        first = await _first_of(able, "first Vanguard")
        for side in (first, 1 - first):
            if ids := tuple(unit.id for unit in able if unit.side == side):
                battle.then(VanguardMoves(ids), EndVanguard(ids))


@saved("regiments.vanguard")
class VanguardMoves(Step):
    units: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        units = [
            regiment(battle, id).marked(Mark.CANNOT_MARCH).marked(Mark.VANGUARD)
            for id in self.units
        ]
        move_again(battle, units, "Vanguard: a unit that moves now cannot charge in round 1")


@saved("regiments.end-vanguard")
class EndVanguard(Step):
    units: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        units = [regiment(battle, id).without(Mark.VANGUARD) for id in self.units]
        battle.note(
            "The Vanguard halts.", *(u.marked(Mark.BEGAN_AHEAD, u.has(Mark.MOVED)) for u in units)
        )


class Ambushers(Procedure):
    name = "ambushers"

    def install(self, hooks: Hooks) -> None:
        hooks.on(FormedUp, self.offer)
        hooks.on(Reinforcements, self.arrive)

    async def offer(self, battle: Battle, _: FormedUp) -> None:
        able = filter(self.had_by_all, _to_be_deployed(battle))
        battle.then(*(LieInWait(unit.id) for unit in able))

    async def arrive(self, battle: Battle, moment: Reinforcements) -> None:
        if battle.clock.round > 1:
            waiting = (u for u in every_regiment(battle) if u.has(Mark.AMBUSHING) and u.members)
            battle.then(*(Ambush(unit.id) for unit in waiting if unit.side == moment.side))


@saved("regiments.lie-in-wait")
class LieInWait(Step):
    unit: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        offers = [
            Option("ambush", "Lie in ambush", True),
            Option("deploy", "Deploy", False, passes=True),
        ]
        prompt = f"{unit.name} may wait off the table, to come on from any edge"
        if await Decision(unit.side, "lie-in-wait", prompt, offers, about=unit.id):
            unit = unit.marked(Mark.HELD_BACK).marked(Mark.AMBUSHING)
            battle.record("deploy", f"{unit.does('wait')} in ambush.", unit, side=unit.side)


def _on_the_edge(battle: Battle, unit: Regiment, at: Point, facing: float) -> Regiment:
    """With its rear on the edge that it faces away from."""
    width, depth = battle.scenario.table
    x, y = at
    back = unit.block.depth / 2 + 0.001
    centres = {0: (x, back), 90: (back, y), 180: (x, depth - back), 270: (width - back, y)}
    return unit.at(unit.block.centred(centres[int(facing)], facing))


@saved("regiments.ambush")
class Ambush(Step):
    unit: str

    async def run(self, battle: Battle) -> None:
        rules = edition(battle)
        unit = regiment(battle, self.unit)
        if unit.placed:  # The referee has brought it on.
            battle.note("It has arrived.", unit.without(Mark.AMBUSHING, Mark.HELD_BACK))
            return
        due = battle.clock.round >= rules.ambush_by_round
        if not due and await Roll("ambush", side=unit.side, need=rules.ambush_on) < rules.ambush_on:
            battle.record("deploy", f"{unit.does('are')} still on the way.", side=unit.side)
            return
        width, depth = battle.scenario.table

        def stand(at: Point, _: float | None) -> Regiment:
            gaps = {0: at[1], 90: at[0], 180: depth - at[1], 270: width - at[0]}
            return _on_the_edge(battle, unit, at, min(gaps, key=gaps.__getitem__))

        def objection(placed: Regiment) -> str:
            return _too_near(battle, placed, rules.ambush_clear_by)

        room = shapely.union_all(
            [self._along(battle, unit, facing) for facing in (0, 90, 180, 270)]
        )
        if room.is_empty:
            battle.record("deploy", f"{unit.does('find')} no room to come on.", side=unit.side)
            return
        offers = [_placing(battle, unit, room, stand, objection, turns=False)]
        prompt = f"Bring {unit.name} on at any edge, {inches(rules.ambush_clear_by)} from the enemy"
        placed = await Decision(unit.side, "ambush", prompt, offers, about=unit.id)
        placed = placed.without(Mark.AMBUSHING, Mark.HELD_BACK)
        placed = placed.marked(Mark.MOVED).marked(Mark.CANNOT_MARCH)
        await relocate(
            battle, placed, [placed.block], "deploy", f"{unit.does('spring')} an ambush."
        )

    def _along(self, battle: Battle, unit: Regiment, facing: float) -> BaseGeometry:
        """The centres at which it could come on by one edge, short of the corners."""
        width, depth = battle.scenario.table
        spare = unit.block.radius + 0.1
        ends = (spare, spare), (width - spare, depth - spare)
        first, last = (_on_the_edge(battle, unit, at, facing) for at in ends)
        strip = shapely.LineString([first.block.centre, last.block.centre]).buffer(0.005)
        return strip & _room(battle, first, edition(battle).ambush_clear_by)
