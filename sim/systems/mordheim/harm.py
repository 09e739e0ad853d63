"""From a hit to its end: wounding, criticals, saves, injuries and going out of action."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.engine.battle import Battle
from sim.engine.dice import Handful, Roll
from sim.engine.events import Blow
from sim.engine.parts import CASUALTY, Model, Part
from sim.engine.words import count, signed
from sim.systems.mordheim.abilities import AT_REST, UNDER_A_SPELL, Situation
from sim.systems.mordheim.charts import NO_ROLL
from sim.systems.mordheim.checks import stat
from sim.systems.mordheim.endings import check_wipeout
from sim.systems.mordheim.fights import Fights
from sim.systems.mordheim.hooks import Floored, OutOfAction, Wounded
from sim.systems.mordheim.situations import in_a_fight, in_shooting
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.spent import CHARM, ONE_RE_ROLL, has_left, spend
from sim.systems.mordheim.warriors import Mark, warrior
from sim.systems.mordheim.wounding import (
    Defence,
    Hit,
    Luck,
    Outcome,
    Wounding,
    defence_of,
    injury,
    injury_chart,
)

_ORDINARY_LUCK = Luck()
_WORDS = {
    Outcome.UNHURT: " but does not wound",
    Outcome.SAVED: ", but the wound is saved",
    Outcome.WOUNDED: " and wounds it",
    Outcome.KNOCKED_DOWN: " and knocks it down",
    Outcome.STUNNED: " and stuns it",
    Outcome.OUT: " and puts it out of action",
}


class Unsaved(NamedTuple):
    """One wound that has got through."""

    hit: Hit
    critical_bonus: int = 0
    """To its injury roll."""


PLAIN_WOUND = Unsaved(Hit(0))
"""One that no weapon caused."""


@dataclass(frozen=True)
class Harm:
    """What hits have done to a model, before it is recorded."""

    victim: Model
    outcome: Outcome
    critical: bool = False
    avoided: bool = False

    @property
    def words(self) -> str:
        """Follows `X hits Y`."""
        if self.avoided:
            return ", who escapes the hit"
        words = _WORDS[self.outcome]
        if self.outcome == Outcome.KNOCKED_DOWN and self.victim.has(Mark.STUNNED):
            words = " where it lies"
        return f" critically{words}" if self.critical else words


def can_be_stunned(model: Model) -> bool:
    return not warrior(model).has(Trait.NO_PAIN)


def injured(model: Model, outcome: Outcome) -> Model:
    """The model as an outcome leaves it. One that is out of action keeps only its kills."""
    if outcome == Outcome.OUT:
        ended = [mark for mark in model.marks if mark != Mark.KILLS]
        return model.without(*ended).but(where=CASUALTY)
    if outcome == Outcome.STUNNED and can_be_stunned(model):
        return model.without(Mark.KNOCKED_DOWN, Mark.HIDDEN).marked(Mark.STUNNED)
    if outcome >= Outcome.KNOCKED_DOWN and not model.has(Mark.STUNNED):
        return model.marked(Mark.KNOCKED_DOWN)
    return model


def luck_of(battle: Battle, victim: Model, attacker: Model | None) -> Luck:
    """Only an attacker's hits can be critical."""
    charm = has_left(battle, victim, CHARM)
    victims_re_roll = has_left(battle, victim, ONE_RE_ROLL)
    attackers_re_roll = attacker is not None and has_left(battle, attacker, ONE_RE_ROLL)
    if attacker and not (charm or attackers_re_roll or victims_re_roll):
        return _ORDINARY_LUCK
    return Luck(attacker is not None, charm, attackers_re_roll, victims_re_roll)


def _use_up(battle: Battle, before: Luck, after: Luck, victim: Model, by: Model | None) -> None:
    if before.charm != after.charm:
        spend(battle, victim, CHARM)
    if before.victims_re_roll != after.victims_re_roll:
        spend(battle, victim, ONE_RE_ROLL)
    if by and before.attackers_re_roll != after.attackers_re_roll:
        spend(battle, by, ONE_RE_ROLL)


def _situation(battle: Battle, victim: Model, attacker: Model | None, melee: bool) -> Situation:
    if melee:
        return in_a_fight(battle, victim)
    return in_shooting(battle, victim) if attacker else AT_REST


async def resolve(
    battle: Battle,
    victim: Model,
    hits: Sequence[Hit],
    attacker: Model | None,
    melee: bool = False,
    may_crit: bool = True,
    may_finish: bool = True,
    caster: Model | None = None,
) -> Harm:
    """Roll out hits that land together. With no attacker they are neither blows nor shots."""
    source = attacker or caster
    side = source.side if source else None
    when = UNDER_A_SPELL if caster else _situation(battle, victim, attacker, melee)
    defence = defence_of(warrior(victim), when, warrior(attacker) if attacker else None)
    luck = luck_of(battle, victim, attacker)
    if not may_crit:
        luck = luck._replace(critical=False)
    toughness = stat(battle, victim, "t", when)
    wounding = Wounding(defence, toughness, luck, side, victim.side, battle.explain)
    landed = [hit for hit in hits if not await wounding.avoids()]
    wounds, saved_any = await _roll_to_wound(wounding, landed)
    _use_up(battle, luck, wounding.luck, victim, attacker)
    critical = luck.critical and not wounding.luck.critical
    if not wounds:
        outcome = Outcome.SAVED if saved_any else Outcome.UNHURT
        return Harm(victim, outcome, critical, avoided=bool(hits) and not landed)
    if melee and may_finish and victim.has(Mark.KNOCKED_DOWN):
        battle.explain("Any wound in close combat puts a knocked-down model out of action.")
        return Harm(injured(victim, Outcome.OUT), Outcome.OUT, critical)
    return await lose_wounds(battle, victim, wounds, side, critical, defence)


async def _roll_to_wound(wounding: Wounding, hits: Sequence[Hit]) -> tuple[list[Unsaved], bool]:
    """The unsaved wounds, and whether any was saved. Hits that are alike are rolled together."""
    wounds: list[Unsaved] = []
    saved_any = False
    for hit, number in Counter(hits).items():
        need = wounding.need(hit)
        if need == NO_ROLL and not hit.sure:
            toughness = wounding.toughness
            wounding.explain(f"Strength {hit.strength} cannot wound Toughness {toughness}.")
            continue
        dice = await Handful(
            "to wound",
            number,
            side=wounding.side,
            need=None if hit.sure else need,
            reasons=wounding.reasons(hit),
        )
        for die in dice:
            wound = await wounding.wound(hit, die)
            saved_any |= wound.saved
            wounds += [Unsaved(hit, wound.injury_bonus)] * wound.unsaved
    return wounds, saved_any


async def lose_wounds(
    battle: Battle,
    victim: Model,
    wounds: Sequence[tuple[Hit, int]],
    side: int | None,
    critical: bool = False,
    defence: Defence | None = None,
) -> Harm:
    """Take `Unsaved` wounds. The one that takes its last Wound, and each after, rolls an injury."""
    defence = defence or defence_of(warrior(victim), AT_REST)
    spare = max(0, victim.wounds - 1)
    worst = await roll_injuries(battle, victim, wounds[spare:], side, defence)
    left = max(0, victim.wounds - len(wounds))
    if left:
        battle.explain(f"With {count(left, 'Wound')} left, there is no injury roll yet.")
    return Harm(injured(victim.but(wounds=left), worst), worst, critical)


async def roll_injuries(
    battle: Battle,
    victim: Model,
    wounds: Sequence[tuple[Hit, int]],
    side: int | None,
    defence: Defence,
    at_worst: Outcome = Outcome.OUT,
) -> Outcome:
    """One roll for each wound, of which the worst counts."""
    worst = Outcome.WOUNDED
    for hit, bonus in wounds:
        reasons = [_chart_in_words(hit, defence)]
        if bonus:
            reasons.append(f"+{bonus} critical")
        if hit.injury:
            reasons.append(f"{signed(hit.injury)} for the attacker's rules")
        roll = await Roll("injury", side=side, reasons=reasons) + bonus + hit.injury
        worst = min(at_worst, max(worst, injury(roll, hit, defence)))
    if len(wounds) > 1:
        battle.explain("The worst of the injury rolls counts.")
    if wounds and worst == Outcome.WOUNDED:
        battle.explain(f"{victim.name} jumps straight up again.")
    wounding = Wounding(defence, 0, _ORDINARY_LUCK, side, victim.side, battle.explain)
    if worst == Outcome.STUNNED and await wounding.stays_awake():
        return Outcome.KNOCKED_DOWN
    return worst


def _chart_in_words(hit: Hit, defence: Defence) -> str:
    stuns, out = injury_chart(hit, defence)
    last = "6" if out == 6 else f"{out}–6"
    if stuns == 2:
        return f"this weapon knocks down on 1, stuns on 2–{out - 1}, and puts out on {last}"
    if stuns == 1:
        return f"these blows stun on 1–{out - 1}, and put out on {last}"
    return f"knocked down on 1–{stuns - 1}, stunned on {stuns}–{out - 1}, out on {last}"


async def suffer(
    battle: Battle,
    kind: str,
    text: str,
    harm: Harm,
    attacker: Model | None = None,
    *,
    melee: bool = False,
    label: str = "",
    rules: Sequence[str] = (),
) -> None:
    """Record harm, with the attacker as the attack leaves it, and all that follows from it."""
    victim = harm.victim
    parts: list[Part] = [victim]
    if harm.outcome == Outcome.OUT:
        parts.append(battle.state(Fights).left_by(victim.id))
        if attacker and victim.side not in (None, attacker.side):
            attacker = attacker.marked(Mark.KILLS, attacker.count(Mark.KILLS) + 1)
    if attacker:
        parts.append(attacker)
    hurt = harm.outcome >= Outcome.WOUNDED
    ranged = attacker is not None and not melee
    source = attacker.id if attacker else None
    blow = Blow(source, victim.id, label or harm.outcome.label, ranged, hurt)
    battle.record(kind, text, *parts, side=(attacker or victim).side, rules=rules, cues=[blow])
    if attacker and hurt:
        await battle.fire(Wounded(attacker.id, victim.id, melee))
    if harm.outcome in (Outcome.KNOCKED_DOWN, Outcome.STUNNED):
        await battle.fire(Floored(victim.id))
    if harm.outcome == Outcome.OUT:
        await battle.fire(OutOfAction(victim.id))
        await check_wipeout(battle)


async def hazard(battle: Battle, victim: Model, hit: Hit, cause: str, rule: str = "") -> None:
    """One hit that comes from no model: `Falling hail hits X and knocks it down.`"""
    harm = await resolve(battle, victim, [hit], None)
    await suffer(battle, "hazard", f"{cause} hits {victim.name}{harm.words}.", harm, rules=[rule])


async def inflict(
    battle: Battle, victim: Model, outcome: Outcome, text: str, rule: str = ""
) -> None:
    """An injury that takes no roll."""
    await suffer(battle, "injury", text, Harm(injured(victim, outcome), outcome), rules=[rule])
