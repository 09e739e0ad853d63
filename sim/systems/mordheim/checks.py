"""Characteristics as they stand now, and tests against them."""

from collections.abc import Sequence

from sim.engine.battle import Battle
from sim.engine.dice import Roll
from sim.engine.hooks import Modifier, Tally
from sim.engine.parts import Model
from sim.engine.table.carrying import BURDENED
from sim.systems.mordheim.abilities import Case, Situation
from sim.systems.mordheim.hooks import HalfPace, Handicap, StatChange
from sim.systems.mordheim.situations import situation
from sim.systems.mordheim.specials import Characteristic, ReRoll
from sim.systems.mordheim.spent import ONE_RE_ROLL, RELIC, has_left, spend
from sim.systems.mordheim.warriors import Mark, standing, warrior
from sim.systems.mordheim.wounding import ONE_RE_ROLL_IN_WORDS

# Mordheim, "Psychology"
LEADER_RANGE = 6
# Mordheim, "Basics"
HIGHEST_PASS = 5
"""In a test on one D6, a 6 always fails."""
_NAMES = {"s": "Strength", "t": "Toughness", "i": "Initiative"}


def changes(
    battle: Battle, model: Model, name: Characteristic, when: Situation | None = None
) -> list[Modifier]:
    """`when` is its situation, if that is not the one that it is in now."""
    profile = warrior(model)
    modifiers = battle.gather(StatChange(model, name))
    if name in profile.abilities.keys:
        case = Case(situation(battle, model) if when is None else when)
        modifiers += profile.abilities.modifiers(name, case)
    if name == "m" and profile.weighed_down:
        modifiers.append(Modifier("heavy armour and shield", -1))
    if name == "s" and Mark.DIVED in model.marks:
        modifiers.append(Modifier("diving charge", 1))
    return modifiers


def stat(battle: Battle, model: Model, name: Characteristic, when: Situation | None = None) -> int:
    printed: int = getattr(warrior(model).stats, name)
    modifiers = changes(battle, model, name, when)
    return max(0, printed + Tally(modifiers).total) if modifiers else printed


def pace(battle: Battle, model: Model) -> float:
    """The inches that a model may walk this turn."""

    def work() -> float:
        far = stat(battle, model, "m") * 0.5 ** len(battle.gather(HalfPace(model)))
        if model.has(Mark.STOOD):
            far /= 2
        if model.has(BURDENED):
            far /= 2
        return far

    return battle.about(model, "pace", work)


def full_tilt(battle: Battle, model: Model) -> float:
    """The inches that a model may run or charge this turn."""
    return warrior(model).haste * pace(battle, model) + model.count(Mark.LEAP)


def leader_range(leader: Model) -> float:
    return LEADER_RANGE + warrior(leader).abilities.total("leader_range")


def leadership(battle: Battle, model: Model) -> tuple[int, list[str]]:
    """A model's own Leadership or its leader's, and whose it is."""
    own = stat(battle, model, "ld")
    leader = next((m for m in battle.side(model.side) if m.leader and standing(m)), None)
    if leader and leader.within(leader_range(leader), model):
        lent = stat(battle, leader, "ld")
        if lent > own:
            return lent, [f"{leader.name}'s Leadership {lent}"]
    return own, [f"Leadership {own}"]


def chance_within(value: int) -> float:
    """That 2D6 come to no more than a value."""
    return sum(min(6, max(0, value - first)) for first in range(1, 7)) / 36


def _re_roll(battle: Battle, model: Model, *kinds: ReRoll | None) -> str:
    """The name of the rule that lets a failed test of one of these kinds be rolled again."""
    rules = warrior(model).abilities
    if not rules.keys:
        return ""
    case = Case(situation(battle, model))
    for kind in kinds:
        if kind and (name := rules.re_roll(kind, case)):
            return name
    return ""


def _handicap(battle: Battle, model: Model, name: Characteristic, kind: ReRoll | None) -> Tally:
    tally = battle.tally(Handicap(model, name))
    if kind == ReRoll.CLIMBING:
        tally += warrior(model).abilities.modifiers("climbing")
    return tally


def chance_to_pass(
    battle: Battle, model: Model, name: Characteristic, kind: ReRoll | None = None, tests: int = 1
) -> float:
    """That it passes so many tests in a row."""
    if name == "ld":
        if tests and has_left(battle, model, RELIC):
            tests -= 1
        value, _ = leadership(battle, model)
        chance = chance_within(value)
    else:
        value = stat(battle, model, name) + _handicap(battle, model, name, kind).total
        chance = min(HIGHEST_PASS, max(0, value)) / 6
    if _re_roll(battle, model, ReRoll.LEADERSHIP if name == "ld" else ReRoll.TESTS, kind):
        return (chance + (1 - chance) * chance) ** tests
    if name != "ld" and has_left(battle, model, ONE_RE_ROLL):  # Any one of them may be failed.
        return chance**tests * (1 + tests * (1 - chance))
    return chance**tests


async def passes(
    battle: Battle,
    model: Model,
    name: Characteristic,
    label: str = "",
    rules: Sequence[str] = (),
    kind: ReRoll | None = None,
) -> bool:
    """Roll a test against a characteristic. `kind` says what it is for, since re-rolls ask."""
    if name == "ld":
        return await _leadership_test(battle, model, label or "Leadership", rules, kind)
    return await _characteristic_test(battle, model, name, label or _NAMES[name], rules, kind)


async def _leadership_test(
    battle: Battle, model: Model, label: str, rules: Sequence[str], kind: ReRoll | None
) -> bool:
    """2D6 at or under its Leadership, or its leader's."""
    tally = Tally(changes(battle, model, "ld"))
    value, reasons = leadership(battle, model)
    if tally.reasons:
        reasons.append(f"after {', '.join(tally.reasons)}")
    label = f"{label}: {value} or less"
    roll = Roll(label, 2, side=model.side, reasons=reasons, rules=[*rules, *tally.rules])
    return await leadership_roll(battle, model, roll, value, kind) <= value


async def _characteristic_test(
    battle: Battle,
    model: Model,
    name: Characteristic,
    label: str,
    rules: Sequence[str],
    kind: ReRoll | None,
) -> bool:
    """One D6 at or under the characteristic."""
    handicap = _handicap(battle, model, name, kind)
    value = min(HIGHEST_PASS, stat(battle, model, name) + handicap.total)
    tally = Tally(changes(battle, model, name)) + handicap.modifiers
    reasons = [f"{_NAMES[name]} {getattr(warrior(model).stats, name)}", *tally.reasons]
    if value == HIGHEST_PASS:
        reasons.append("a 6 always fails")
    label = f"{label}: {value} or less"
    if await Roll(label, side=model.side, reasons=reasons, rules=[*rules, *tally.rules]) <= value:
        return True
    cause = _re_roll(battle, model, ReRoll.TESTS, kind)
    if not cause and value > 0 and has_left(battle, model, ONE_RE_ROLL):
        spend(battle, model, ONE_RE_ROLL)
        cause = ONE_RE_ROLL_IN_WORDS
    if not cause:
        return False
    return await Roll("re-roll", side=model.side, reasons=[cause]) <= value


async def leadership_roll(
    battle: Battle, model: Model, roll: Roll, value: int, kind: ReRoll | None
) -> int:
    """The roll after any second try, or 0 where a relic passes the test with none."""
    if has_left(battle, model, RELIC):
        spend(battle, model, RELIC)
        relic = warrior(model).abilities.source(RELIC)
        battle.explain(f"{model.name}'s {relic} passes its first Leadership test.")
        return 0
    rolled = await roll
    if rolled > value and (cause := _re_roll(battle, model, ReRoll.LEADERSHIP, kind)):
        return await Roll("re-roll", 2, side=model.side, reasons=[cause])
    return rolled


def rout_leadership(battle: Battle, chief: Model) -> int:
    """With what the rules of any who are standing add to it."""
    friends = filter(standing, battle.side(chief.side))
    return stat(battle, chief, "ld") + sum(warrior(m).abilities.total("rout") for m in friends)
