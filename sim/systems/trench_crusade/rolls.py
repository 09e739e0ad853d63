"""The success roll, and the Blood and Blessing markers that are spent before any roll."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.dice import Handful
from sim.engine.hooks import Modifier, Tally
from sim.engine.offers import Option
from sim.engine.parts import Model, Part
from sim.engine.saved import saved
from sim.engine.words import added, capital, percent, signed
from sim.systems.trench_crusade.hooks import ActionDice
from sim.systems.trench_crusade.odds import CRITICAL, SUCCESS, InjuryOdds, passes
from sim.systems.trench_crusade.troops import Mark, side_of, soldier

Kind = Literal["attack", "other", "injury"]
_OCCASIONS: dict[Kind, str] = {"attack": "attacks", "other": "other rolls", "injury": "injuries"}

# Trench Crusade, "Profile and dice": what each marker spent adds to its bearer's success roll.
# On an injury roll against its bearer, it adds the opposite.
_DICE_FOR_EACH = {Mark.BLOOD: -1, Mark.BLESSING: +1}


@saved("trench-crusade.nerve")
class Nerve(Part):
    """One warband's, by its side."""

    shaken: bool = False


def shaken(battle: Battle, side: int) -> bool:
    return battle.state(Nerve, str(side)).shaken


def dice_for(battle: Battle, model: Model, more: Iterable[Modifier] = ()) -> Tally:
    """Every die added to a model's success roll, before any marker is spent."""
    own = battle.about(model, "dice", partial(_own_dice, battle, model))
    return Tally([modifier for modifier in more if modifier.value] + own)


def _own_dice(battle: Battle, model: Model) -> list[Modifier]:
    modifiers = [Modifier("Down", -1)] if model.has(Mark.DOWN) else []
    auras = [
        Modifier(f"{enemy.name}'s {aura.name}", aura.enemy_dice)
        for enemy in battle.enemies(model.side)
        for aura in soldier(enemy).auras
        if model.within(aura.within, enemy)
    ]
    if auras:  # They do not add up.
        modifiers.append(min(auras, key=lambda aura: aura.value))
    return modifiers + battle.gather(ActionDice(model))


def pool(net: int, keep: int = 2) -> str:
    """`best 2 of 4D6`."""
    if not net:
        return f"{keep}D6"
    which = "best" if net > 0 else "worst"
    return f"{which} {keep} of {keep + abs(net)}D6"


def forecast(dice: Tally) -> list[str]:
    """A success roll in lines for a preview."""
    return [f"{percent(passes(dice.total))} to pass: 7+ on {pool(dice.total)}", *dice.reasons]


async def throw(
    battle: Battle, label: str, dice: Tally, side: int, keep: int = 2, *more: str
) -> int:
    """Roll one more die for each net die added or taken, and sum the best or the worst `keep`."""
    net = dice.total
    kept = await Handful(
        label,
        keep + abs(net),
        -keep if net < 0 else keep,
        side=side,
        reasons=[*dice.reasons, *more],
        rules=dice.rules,
    )
    battle.explain(f"{capital(pool(net, keep))}: {added(kept)} makes {sum(kept)}.")
    return sum(kept)


@dataclass(frozen=True)
class SuccessRoll:
    """`model` is the roller as the roll leaves it, for the caller to record."""

    model: Model
    total: int
    halted: bool

    @property
    def passed(self) -> bool:
        return self.total >= SUCCESS

    @property
    def critical(self) -> bool:
        return self.total >= CRITICAL

    @property
    def stop(self) -> str:
        """The end of a sentence about the roll."""
        return ", which ends its activation." if self.halted else "."


async def success_roll(
    battle: Battle,
    model: Model,
    name: str,
    dice: Tally,
    *,
    risky: bool = False,
    kind: Kind = "other",
    bloodless: bool = False,
    deed: object = None,
) -> SuccessRoll:
    """Let both players spend the model's markers, then roll. With `bloodless`, only its owner."""
    for mark, sign in _DICE_FOR_EACH.items():
        if model.has(mark) and not (bloodless and mark is Mark.BLOOD):
            ways = ways_to_spend(model.count(mark), dice.total, sign, passes)
            spent = await spend(battle, MarkerChoice(model, mark, kind, ways, deed), name)
            model = model.marked(mark, model.count(mark) - spent.count)
            if spent.count:
                dice += [Modifier(mark.title(), sign * spent.count)]
    side = side_of(model)
    total = await throw(battle, f"{name} 7+ ({percent(passes(dice.total))})", dice, side)
    halted = (risky or shaken(battle, side)) and total < SUCCESS and model.has(Mark.ACTIVE)
    if halted:
        battle.explain("The roll is Risky." if risky else "While Shaken, every roll is Risky.")
    if total >= CRITICAL and kind == "attack":
        battle.explain(f"A hit is critical on {CRITICAL}.")
    return SuccessRoll(model.without(Mark.ACTIVE) if halted else model, total, halted)


@dataclass(frozen=True)
class Spending:
    """A way to spend markers, and the chance of passing, or of each injury, that it leaves."""

    count: int
    odds: float | InjuryOdds
    bloodbath: bool = False

    @property
    def hint(self) -> str:
        if isinstance(self.odds, InjuryOdds):
            return f"{percent(self.odds.out)} out, {percent(self.odds.down)} Down"
        return f"{percent(self.odds)} to pass"


@dataclass(frozen=True)
class MarkerChoice:
    """What a question about markers is about."""

    bearer: Model
    mark: Mark
    kind: Kind
    ways: Mapping[str, Spending]
    deed: object = None
    """What passing would bring about, where that is an `Attack` or a `Dash`."""


def ways_to_spend(
    held: int, net: int, sign: int, odds: Callable[[int], float | InjuryOdds]
) -> dict[str, Spending]:
    """There is always a `keep` and an `all`, so either can stand as a person's answer."""
    keys = ["keep", *map(str, range(1, held)), "all"]
    return {key: Spending(count, odds(net + sign * count)) for count, key in enumerate(keys)}


async def spend(battle: Battle, choice: MarkerChoice, roll: str) -> Spending:
    bearer = choice.bearer
    marker = choice.mark.title()
    side = side_of(bearer) if choice.mark is Mark.BLESSING else 1 - side_of(bearer)
    each = _DICE_FOR_EACH[choice.mark]
    if choice.kind == "injury":
        each = -each

    def label(way: Spending) -> str:
        if way.bloodbath:
            return f"Bloodbath, spending {way.count}"
        return f"Spend {way.count}" if way.count else "Spend none"

    bloodbath = any(way.bloodbath for way in choice.ways.values())
    why = battle.why  # That reason is for the roll, and this choice has its own.
    battle.why = ""
    way = await Decision(
        side,
        "spend",
        f"Spend {bearer.name}'s {marker} on its {roll} roll, for {signed(each)} die each? "
        f"With none it is {choice.ways['keep'].hint}",
        [
            Option(key, label(way), way, hint=way.hint, passes=key == "keep")
            for key, way in choice.ways.items()
        ],
        about=choice,
        standing="Bloodbaths" if bloodbath else f"{marker} on {_OCCASIONS[choice.kind]}",
    )
    if way.count:
        left = battle.models[bearer.id].marked(choice.mark, bearer.count(choice.mark) - way.count)
        text = f"{battle.scenario.side_name(side)} spend {way.count} of {bearer.name}'s {marker}"
        if way.bloodbath:
            text += " on a Bloodbath"
        battle.record("spend", f"{text}.", left, side=side)
    battle.why = why
    return way
