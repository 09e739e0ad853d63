"""Fleeing and Falling Back in Good Order, and what starts and ends them: Panic and rallying."""

import math
from collections.abc import Sequence

from sim.engine.battle import Battle, Step
from sim.engine.saved import saved
from sim.engine.words import inches, listed
from sim.geometry.blocks import Block
from sim.geometry.plane import EPS, bearing_to
from sim.systems.regiments import field
from sim.systems.regiments.buildings import turned_out
from sim.systems.regiments.distances import roll_flight
from sim.systems.regiments.editions import COMBAT
from sim.systems.regiments.fights import Fights, charging, engaged
from sim.systems.regiments.harm import destroy, phase_of
from sim.systems.regiments.hooks import LostModels, Peril
from sim.systems.regiments.nerve import DOUBLE_ONE, fearless, leadership_roll, passes, to_rally
from sim.systems.regiments.options import edition, options
from sim.systems.regiments.reforms import free_reform
from sim.systems.regiments.travel import failing_up_to, move_cues, relocate, take_terrain_test
from sim.systems.regiments.troops import is_among
from sim.systems.regiments.units import Mark, Regiment, dressed, regiment, regiments


def away_from(unit: Regiment, threat: Regiment) -> float:
    return bearing_to(threat.block.centre, unit.block.centre)


def _until_clear(
    battle: Battle, unit: Regiment, start: Block, bearing: float, far: float
) -> tuple[float, Block, list[str]]:
    """A flight goes on until there is room to stop, or it touches the table edge.

    Gives how far that is, where, and the names of what it could not stop beside.
    """
    passed = []
    while (end := start.slid(bearing, far)).margin(battle.scenario.table) > EPS:
        name, _ = field.too_close_to(battle, unit, end)
        if not name:
            break
        passed.append(name)
        far += field.STEP
    return far, end, list(dict.fromkeys(passed))


def _course(battle: Battle, unit: Regiment, bearing: float, far: float) -> float:
    """The nearest bearing on which the whole flight misses impassable terrain, if it must."""
    if not edition(battle).flee_round_walls:
        return bearing
    for turn in range(0, 181, 10):
        for course in (bearing + turn, bearing - turn):
            start = unit.block.centred(unit.block.centre, course)
            # A corner may swing over a wall as the unit turns, so the front half must miss it.
            lead = Block(start.front, course, start.width, start.depth / 2)
            if any(field.wall_gap(lead, wall, 0) < 0 for wall in field.walls(battle)):
                continue
            gone = _until_clear(battle, unit, start, course, far)[0]
            if not field.run(battle, lead, course, gone, ())[1]:
                return course
    return bearing


async def flee(
    battle: Battle,
    unit: Regiment,
    bearing: float,
    deed: str,
    *,
    orderly: bool = False,
    far: int | None = None,
) -> None:
    """Run through anything until clear. An `orderly` unit ends rallied, facing its threat."""
    if _has_fled(battle, unit):
        text = f"{unit.does(deed)}, but can run no further in this phase."
        battle.explain("A unit flees only once in a phase.")
        parts = dressed(battle, unit.marked(Mark.FLEEING, not orderly))
        battle.record("flee", text, *parts, side=unit.side)
        return
    if unit.building:
        battle.explain("A garrison that runs leaves by the far side of its building.")
        unit = turned_out(unit, bearing)
    if far is None:
        label = "fall back" if orderly else "flee"
        far = await roll_flight(battle, unit, bearing, label, higher_only=orderly)
    course = _course(battle, unit, bearing, far)
    if course != bearing:
        battle.explain(f"The flight veers {abs(course - bearing):.0f}° round impassable terrain.")
    bearing = course
    start = unit.block.centred(unit.block.centre, bearing + 180 if orderly else bearing)
    gone, end, passed = _until_clear(battle, unit, start, bearing, far)
    if passed:
        more = inches(gone - far)
        battle.explain(f"With no room to stop, it goes {more} more to clear {listed(passed)}.")
    through = [
        other
        for other in field.others(battle, unit.id)
        if not start.overlaps(other.block) and start.run_to(other.block, bearing) < gone - EPS
    ]
    route = [unit.block, start, end]
    if end.margin(battle.scenario.table) <= EPS:
        last = unit.at(field.at_the_edge(battle, start, bearing, gone))
        battle.explain("A unit that touches the table edge in flight is lost.")
        text = f"{unit.does(deed.removesuffix(' on'))} off the table."
        await destroy(battle, last, text, cues=move_cues(unit, route))
    else:
        runner = unit.without(Mark.CHARGED, Mark.LOCKED).marked(Mark.FLEEING, not orderly)
        if not orderly:
            runner = runner.without(Mark.BLESSED).but(duellist="", retired=())
        runner = runner.marked(Mark.MOVED).but(fled=phase_of(battle))
        fights = battle.state(Fights).left_by(unit.id)
        text = f"{unit.does(deed)} {inches(gone)}."
        await relocate(battle, runner, route, "flee", text, fights, pace="flee")
        await _flee_through(battle, unit.id, start, bearing, gone, through)
    deed = f"{unit.name} {'fell back' if orderly else 'fled'}"
    for other in through:
        if other.side == unit.side and _can_panic(battle, unit, other):
            battle.then(Panic(other.id, None, f"{deed} through {other.name}.", "Panic from flight"))


def _can_panic(battle: Battle, unit: Regiment, friend: Regiment) -> bool:
    """Whether a unit's fate is anything to a friend."""
    rules = edition(battle)
    only = unit.effects(rules).panics_only
    ignored = friend.effects(rules).ignores_panic_from
    if ignored and all(is_among(troop, ignored, by_army=False) for troop in unit.troops):
        return False
    return not only or is_among(friend.troop, only, by_army=False)


def _has_fled(battle: Battle, unit: Regiment) -> bool:
    """Whether it has made the one flight that a phase allows. Leaving a combat takes a move."""
    once = edition(battle).one_flight_a_phase
    return once and unit.fled == phase_of(battle) and not engaged(battle, unit)


async def _flee_through(
    battle: Battle, id: str, start: Block, bearing: float, far: float, through: Sequence[Regiment]
) -> None:
    """Each model that passes through an enemy or impassable terrain risks a Wound."""
    rules = edition(battle)
    enemies = [other for other in through if other.side != regiment(battle, id).side]
    obstacles = [(enemy.name, enemy.block.outline, rules.flight_through_foes) for enemy in enemies]
    if not rules.flee_round_walls:
        obstacles += [(wall.name, wall.shape, 1) for wall in field.walls(battle)]
    route = [start, start.slid(bearing, far)]
    for name, shape, fails_on in obstacles:
        unit = regiment(battle, id)
        if unit.members and shape.near(start.centre, far + start.radius):
            ids = field.passing_over(unit, route, shape.polygon.buffer(-EPS))
            test = Peril(f"through {name}", failing_up_to(fails_on), terrain=False)
            await take_terrain_test(battle, unit, ids, test, f"scramble through {name}")


# Panic


def nearest_enemy(battle: Battle, unit: Regiment) -> Regiment | None:
    enemies = regiments(battle, 1 - unit.side)
    return min(enemies, key=lambda e: (e.fleeing, round(unit.block.gap(e.block), 6)), default=None)


def panic_tests_nearby(battle: Battle, unit: Regiment, strength: int, deed: str) -> list["Panic"]:
    """The tests that friends take when a unit of this Unit Strength is destroyed or breaks."""
    if strength < edition(battle).panic_strength:
        return []
    limit = options(battle).panic_range
    cause = f"{unit.name} {deed} within {inches(limit)}."
    return [
        Panic(friend.id, cause=cause)
        for friend in regiments(battle, unit.side)
        if friend.id != unit.id
        and _can_panic(battle, unit, friend)
        and friend.block.within(limit, unit.block)
    ]


def _heavy_losses(battle: Battle, had: int) -> int:
    """The fewest casualties in one phase that bring a test, for a unit that had so many."""
    if edition(battle).quarter_counts:
        return math.ceil(had / 4)
    return had // 4 + 1


def losses_to_panic(battle: Battle, unit: Regiment) -> int:
    """How many more models a unit must lose in this phase to test for Panic."""
    if unit.panicked == phase_of(battle):
        return unit.size
    phase, had = unit.losses
    if phase != phase_of(battle):
        had = unit.size
    return max(1, _heavy_losses(battle, had) - (had - unit.size))


async def after_losses(battle: Battle, moment: LostModels) -> None:
    rules = edition(battle)
    unit = regiment(battle, moment.before.id)
    if not unit.members:
        phase, strength = moment.before.opening_strength
        if phase != phase_of(battle):
            strength = moment.before.strength
        battle.then(*panic_tests_nearby(battle, moment.before, strength, "perished"))
        return
    if battle.clock.phase == COMBAT and not rules.combat_phase_losses_panic:
        return
    _, had = unit.losses
    if had - unit.size >= _heavy_losses(battle, had) and not engaged(battle, unit):
        share = "a quarter or more" if rules.quarter_counts else "over a quarter"
        cause = f"{unit.name} lost {had - unit.size} of {had} in this phase, which is {share}."
        battle.then(Panic(unit.id, moment.source, cause, "Panic from losses"))


@saved("regiments.panic")
class Panic(Step):
    unit: str
    source: str | None = None
    cause: str = ""
    test: str = "Panic"

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        if not unit.on_table or unit.fleeing or engaged(battle, unit) or fearless(battle, unit):
            return
        if unit.panicked == phase_of(battle):
            return
        if charging(battle, unit) and not edition(battle).chargers_panic:
            return
        unit = unit.but(panicked=phase_of(battle))
        battle.explain(self.cause)
        if await passes(battle, unit, self.test):
            battle.record("panic", f"{unit.does('pass')} a Panic test.", unit, side=unit.side)
            return
        if unit.troop.war_machine:
            unit = unit.marked(Mark.JAMMED, _round_of_next_shot(battle, unit))
            text = f"The crew of {unit.name} panic, and will miss their next shot."
            battle.record("panic", text, unit, side=unit.side)
            return
        threat = regiment(battle, self.source) if self.source else None
        if not threat or not threat.on_table or threat.side == unit.side:
            threat = nearest_enemy(battle, unit)
        bearing = away_from(unit, threat) if threat else unit.facing + 180
        orderly = edition(battle).falling_back and unit.size > unit.started / 2
        if edition(battle).falling_back:
            fate = "over half, so it only falls back" if orderly else "half or fewer, so it flees"
            battle.explain(f"The unit has {unit.size} of its {unit.started} left: {fate}.")
        battle.record("panic", f"{unit.does('fail')} a Panic test.", side=unit.side)
        deed = f"panic and {unit.verb('fall back' if orderly else 'flee')}"
        await flee(battle, unit, bearing, deed, orderly=orderly)


def _round_of_next_shot(battle: Battle, unit: Regiment) -> int:
    clock = battle.clock
    if clock.side == unit.side:
        has_shot = clock.phase == COMBAT or unit.has(Mark.SHOT)
    else:
        has_shot = clock.first == unit.side
    return clock.round + 1 if has_shot else clock.round


# Rallying


@saved("regiments.rally")
class Rally(Step):
    unit: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        if not unit.on_table or not unit.fleeing or unit.has(Mark.MOVED):
            return
        value, reasons = to_rally(battle, unit)
        if await leadership_roll(battle, unit, "Rally", value, reasons) > max(DOUBLE_ONE, value):
            battle.record("rally", f"{unit.does('fail')} to rally.", side=unit.side)
            return
        unit = unit.without(Mark.FLEEING).marked(Mark.RALLIED).marked(Mark.MOVED)
        battle.record("rally", f"{unit.does('rally')}.", *dressed(battle, unit), side=unit.side)
        await free_reform(battle, unit)


@saved("regiments.keep-fleeing")
class KeepFleeing(Step):
    unit: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        if unit.on_table and unit.fleeing and not unit.has(Mark.MOVED):
            battle.explain("A unit that has not rallied must flee again.")
            await flee(battle, unit, unit.facing, "flee on")
