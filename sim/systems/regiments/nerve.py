"""A unit's steadiness: its ranks, its Leadership, Fear and Terror, and the tests that it takes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from sim.engine.battle import Battle
from sim.engine.dice import Handful
from sim.engine.parts import Model
from sim.engine.queries.rulings import Bars
from sim.geometry.blocks import Face
from sim.geometry.plane import EPS
from sim.systems.regiments import field
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.fights import engaged, face_against, opponents
from sim.systems.regiments.hooks import Grants
from sim.systems.regiments.options import edition, options
from sim.systems.regiments.row_effects import Effects
from sim.systems.regiments.rows import BATTLE_STANDARD, CLOSE_ORDER, MUSICIAN, UNBREAKABLE
from sim.systems.regiments.troops import Troop, TroopType, effects_of, is_among, troop_of
from sim.systems.regiments.units import Mark, Regiment, models_of, regiment_of, regiments

LARGE_TARGET_RANGE = 6.0
"""What being a Large Target adds to a Command range."""
FOLLOWING = 6.0
"""How near a unit must be to those whom it `follows`."""
MOST_LEADERSHIP = 10
DOUBLE_ONE = 2
"""The roll that passes any test of Leadership."""

# "Models and formations": what disrupts a unit from its flank or rear.
DISRUPTING_STRENGTH = 5
DISRUPTING_STRENGTH_FOR_HEAVY_INFANTRY = 10
DISRUPTING_RANKS_IN_8TH = 2

# How fearsome a unit is.
NO_FEAR = 0
FEAR = 1
TERROR = 2


def sources(battle: Battle, unit: Regiment, special: str) -> list[str]:
    """Why a unit has a special rule: "" if it is its own, else the ids of rules that lend it."""
    return [""] if unit.troop.has(special) else battle.gather(Grants(unit, special))


def swift(battle: Battle, unit: Regiment) -> bool:
    rules = edition(battle)
    troop = unit.troop
    by_nature = (
        troop.mounted or troop.chariot or troop.arm == TroopType.WAR_BEAST or bool(troop.fly)
    )
    return (rules.swift_by_nature and by_nature) or unit.effects(rules).swift


# Ranks


def open_order(rules: Edition, unit: Regiment) -> bool:
    """A unit that could stand in either order stands in close order."""
    return unit.effects(rules).open_order and not unit.troop.has(CLOSE_ORDER)


def in_column(rules: Edition, unit: Regiment) -> bool:
    deep = rules.marching_columns and not unit.nimble and unit.ranks > unit.abreast
    return deep and not open_order(rules, unit)


def full_ranks(rules: Edition, unit: Regiment) -> int:
    """Ranks wide enough to count, the front one too."""
    width = rules.ranks[unit.troop.arm].width
    if unit.skirmishing or unit.has(Mark.GARRISON) or unit.abreast < width or unit.troop.count == 1:
        return 0
    complete, in_the_last = divmod(unit.size, unit.abreast)
    return complete + 1 if in_the_last >= width else complete


def disrupts(rules: Edition, foe: Regiment, unit: Regiment) -> bool:
    """Whether a foe in a unit's flank or rear takes away its rank bonus."""
    if not rules.disrupted_by_strength:
        return full_ranks(rules, foe) >= DISRUPTING_RANKS_IN_8TH
    if foe.skirmishing:
        return False
    if unit.troop.arm == TroopType.HEAVY_INFANTRY:
        return foe.strength >= DISRUPTING_STRENGTH_FOR_HEAVY_INFANTRY
    return foe.strength >= DISRUPTING_STRENGTH


def disrupted_by(battle: Battle, unit: Regiment) -> str:
    """What takes away a unit's rank bonus, other than an enemy in its flank or rear."""
    if unit.has(Mark.DISRUPTED):
        return "a First Charge"
    if not edition(battle).difficult_terrain:
        return ""
    difficult = [piece for piece in field.within(battle, unit) if piece.kind in field.DIFFICULT]
    inside = {id for piece in difficult for id in field.inside(battle, unit, piece)}
    return "difficult terrain" if inside and len(inside) >= unit.size / 4 else ""


def bonus_for_ranks(rules: Edition, unit: Regiment) -> int:
    """The rank bonus of a unit that is not disrupted."""
    if in_column(rules, unit):
        return 0
    most = rules.ranks[unit.troop.arm].most_bonus + unit.effects(rules).rank_bonus
    behind_the_first = full_ranks(rules, unit) - 1
    return max(0, min(most, behind_the_first))


def rank_bonus(battle: Battle, unit: Regiment) -> int:
    rules = edition(battle)
    bonus = bonus_for_ranks(rules, unit)
    if not bonus or disrupted_by(battle, unit):
        return 0
    flankers = (foe for foe in opponents(battle, unit) if face_against(unit, foe) != Face.FRONT)
    return 0 if any(disrupts(rules, foe, unit) for foe in flankers) else bonus


# Leadership


def leadership(battle: Battle, unit: Regiment, test: str = "") -> tuple[int, list[str]]:
    """The best Leadership that a unit can call on, and how it is made up."""
    rules = edition(battle)
    ranks = 0
    # A Warband's ranks make it bolder, which is no help in holding it back.
    if unit.effects(rules).ranks_embolden and test not in ("Restraint", "Impetuous"):
        ranks = rank_bonus(battle, unit)
    return best_leadership(rules, unit, general_in_range(battle, unit), ranks)


def best_leadership(
    rules: Edition, unit: Regiment, general: Troop | None, ranks: int
) -> tuple[int, list[str]]:
    """For a unit with this rank bonus, and with its General in range or not."""
    effects = unit.effects(rules)
    leaders = [(unit.troop, "")]
    leaders += [(troop, f"{troop.name}'s ") for troop in unit.active[1:]]
    if general:
        leaders.append((general, f"{general.name}'s " if effects.follows else "the General's "))
    warband = effects.ranks_embolden and not unit.fleeing
    choices = []
    for troop, whose in leaders:
        value = troop.stats.ld
        reasons = [f"{whose}Leadership {value}"]
        if warband and ranks and unit.effects(rules, troop).ranks_embolden:
            value += ranks
            limit = f" ({MOST_LEADERSHIP} at most)" if value > MOST_LEADERSHIP else ""
            reasons.append(f"+{ranks} for a Warband's ranks{limit}")
        choices.append((min(MOST_LEADERSHIP, value), reasons))
    return max(choices, key=lambda choice: choice[0])


def general_of(battle: Battle, side: int) -> Model | None:
    return battle.of_side(
        side, "general", lambda: next((m for m in battle.force(side) if m.leader), None)
    )


def command_range(battle: Battle, troop: Troop) -> float:
    """That of a General or a battle standard bearer."""
    usual = options(battle).general_range
    large = effects_of(troop, frozenset([edition(battle).id])).large
    return usual + LARGE_TARGET_RANGE if large else usual


def within_reach(battle: Battle, model: Model, inches: float, unit: Regiment) -> bool:
    """Whether a model that is neither fleeing nor hiding from a challenge is so near a unit."""
    own = regiment_of(battle, model)
    if not own or not own.on_table or own.fleeing or model.id in own.retired:
        return False
    return unit.block.distance(model.at) <= inches + model.base.width / 2 + EPS


def _commands(battle: Battle, model: Model, unit: Regiment) -> bool:
    return within_reach(battle, model, command_range(battle, troop_of(model)), unit)


def general_in_range(battle: Battle, unit: Regiment) -> Troop | None:
    """Whoever outside a unit lends it the best Leadership."""
    effects = unit.effects(edition(battle))
    general = general_of(battle, unit.side)
    found = []
    if general and not effects.unled and _commands(battle, general, unit):
        found.append(troop_of(general))
    if effects.follows:
        for other in regiments(battle, unit.side):
            if not other.fleeing and unit.block.within(FOLLOWING, other.block):
                found += [t for t in other.active if is_among(t, effects.follows, by_army=False)]
    return max(found, key=lambda troop: troop.stats.ld, default=None)


def banner_in_range(battle: Battle, unit: Regiment) -> bool:
    def bearers() -> list[Model]:
        return [m for m in battle.side(unit.side) if troop_of(m).has(BATTLE_STANDARD)]

    models = battle.of_side(unit.side, "battle standards", bearers)
    if not models or unit.effects(edition(battle)).unled:
        return False
    return any(_commands(battle, bearer, unit) for bearer in models)


def with_musician(battle: Battle, unit: Regiment) -> tuple[int, list[str]]:
    """Leadership for a test that a musician helps."""
    value, reasons = leadership(battle, unit)
    if unit.troop.has(MUSICIAN) and value < MOST_LEADERSHIP:
        return value + 1, [*reasons, "+1 musician"]
    return value, reasons


def to_march(battle: Battle, unit: Regiment) -> tuple[int, list[str]]:
    if edition(battle).musician_helps_march:
        return with_musician(battle, unit)
    return leadership(battle, unit)


def to_rally(battle: Battle, unit: Regiment) -> tuple[int, list[str]]:
    rules = edition(battle)
    quarter = unit.started / 4
    if unit.size < quarter or (unit.size == quarter and rules.quarter_counts):
        return DOUBLE_ONE, [f"only a double 1, with {unit.size} of {unit.started} left"]
    value, reasons = with_musician(battle, unit)
    if unit.size < unit.started / 2 and rules.rally_penalty:
        value -= rules.rally_penalty
        reasons.append(f"−{rules.rally_penalty} under half strength")
    return value, reasons


# Fear and Terror


def fearless(battle: Battle, unit: Regiment) -> bool:
    """Whether it ignores Panic, Fear and Terror."""
    rules = edition(battle)
    if unit.effects(rules).fearless:
        return True
    return rules.unbreakable_is_fearless and bool(sources(battle, unit, UNBREAKABLE))


def _fear_level(effects: Effects) -> int:
    if effects.terror:
        return TERROR
    return FEAR if effects.fear else NO_FEAR


def fear_level(rules: Edition, unit: Regiment) -> int:
    """That of its most fearsome member."""
    return max([_fear_level(unit.effects(rules, troop)) for troop in unit.active])


def is_more_fearsome(rules: Edition, foe: Regiment, unit: Regiment) -> bool:
    """Whether a foe is more fearsome than a unit's rank and file are themselves."""
    return fear_level(rules, foe) > _fear_level(unit.effects(rules))


def frightens(rules: Edition, foe: Regiment, unit: Regiment) -> bool:
    """Whether a foe causes Fear in a unit that is not fearless."""
    if rules.fear_by_strength and unit.strength >= foe.strength:
        return False
    return is_more_fearsome(rules, foe, unit)


def fears(battle: Battle, unit: Regiment, foe: Regiment) -> bool:
    return frightens(edition(battle), foe, unit) and not fearless(battle, unit)


# Tests of Leadership


class LeadershipDice(NamedTuple):
    """How a unit rolls one kind of test."""

    cold_blooded: bool = False
    reroll: str = ""
    """What lets it take a failed one again."""


def _kind_of(test: str) -> str:
    """A test may have its cause after it, as `Panic from losses` has."""
    return test.partition(" ")[0]


def leadership_dice_of(rules: Edition, unit: Regiment, test: str, banner: bool) -> LeadershipDice:
    """`banner` says whether a battle standard is in range."""
    effects = unit.effects(rules)
    kind = _kind_of(test)
    reroll = ""
    if test in effects.reroll_tests or kind in effects.reroll_tests:
        reroll = effects.source("reroll_tests")
    elif banner and (kind in rules.banner_rerolls or not rules.banner_rerolls):
        reroll = "the battle standard"
    return LeadershipDice(kind in effects.cold_blooded, reroll)


def leadership_dice(battle: Battle, unit: Regiment, test: str) -> LeadershipDice:
    return leadership_dice_of(edition(battle), unit, test, banner_in_range(battle, unit))


async def roll_leadership_once(
    unit: Regiment,
    test: str,
    value: int,
    cold_blooded: bool,
    reasons: Sequence[str] = (),
    rules: Sequence[str] = (),
) -> int:
    label = f"{_kind_of(test)}: {max(DOUBLE_ONE, value)} or less"
    if cold_blooded:
        reasons = [*reasons, "Cold Blooded: the lowest two of three dice"]
    if value < DOUBLE_ONE:
        reasons = [*reasons, "a double 1 always passes"]
    dice = 3 if cold_blooded else 2
    return sum(await Handful(label, dice, keep=-2, side=unit.side, reasons=reasons, rules=rules))


async def leadership_roll(
    battle: Battle, unit: Regiment, test: str, value: int, reasons: Sequence[str] = ()
) -> int:
    """The roll that stands, after any re-roll."""
    cold_blooded, reroll = leadership_dice(battle, unit, test)
    roll = await roll_leadership_once(unit, test, value, cold_blooded, reasons)
    if reroll and roll > max(DOUBLE_ONE, value):
        return await roll_leadership_once(unit, test, value, cold_blooded, [f"again, for {reroll}"])
    return roll


async def passes(battle: Battle, unit: Regiment, test: str) -> bool:
    value, reasons = leadership(battle, unit, test)
    return await leadership_roll(battle, unit, test, value, reasons) <= value


@cache
def leadership_totals(cold_blooded: bool) -> Mapping[int, float]:
    """The chance of each total in a test of Leadership."""
    throws = product(range(1, 7), repeat=3 if cold_blooded else 2)
    rolls = Counter(sum(sorted(dice)[:2]) for dice in throws)
    return {roll: ways / rolls.total() for roll, ways in rolls.items()}


@cache
def chance_of_passing(value: int, dice: LeadershipDice | None = None) -> float:
    """The chance of passing a test of Leadership."""
    cold_blooded, reroll = dice or LeadershipDice()
    totals = leadership_totals(cold_blooded)
    once = sum(chance for roll, chance in totals.items() if roll <= max(DOUBLE_ONE, value))
    return once + (1 - once) * once if reroll else once


def chance_to_pass(battle: Battle, unit: Regiment, test: str) -> float:
    value, _ = leadership(battle, unit, test)
    return chance_of_passing(value, leadership_dice(battle, unit, test))


# What stops a unit from acting


def why_barred(battle: Battle, unit: Regiment, action: str) -> str:
    """What a rule forbids to one model, it forbids to the whole unit."""
    if Bars in battle.scenario.hooks.by_type:
        for model in models_of(battle, unit):
            for reason in battle.gather(Bars(model, action)):
                return reason
    return ""


def why_idle(unit: Regiment) -> str:
    """Why a unit can do nothing of its own will."""
    if unit.fleeing:
        return "fleeing"
    return "stupid" if unit.has(Mark.STUPID) else ""


def why_occupied(battle: Battle, unit: Regiment) -> str:
    """Why a unit can neither move, charge nor shoot."""
    if reason := why_idle(unit):
        return reason
    return "in combat" if engaged(battle, unit) else ""
