"""Trying to stop a spell: who may, with how many dice, and what comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.dice import Handful
from sim.engine.offers import Offer, Option, barred
from sim.engine.parts import Model
from sim.engine.words import added, percent
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.hooks import Miscast
from sim.systems.regiments.miscasts import miscast
from sim.systems.regiments.nerve import why_idle
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import Spell
from sim.systems.regiments.spell_odds import Throw, chance_to_reach, dice_offers, dispel_needs
from sim.systems.regiments.units import Regiment, regiments
from sim.systems.regiments.wizards import Winds, level, level_bonus, wizards

LET_IT_THROUGH = "allow", "Let it through"


@dataclass(frozen=True)
class Dispelling:
    """What a side is asked to stop. `chances` gives that of each attempt, by its offer's key."""

    spell: Spell
    target: str
    needed: int
    chances: Mapping[str, float]
    at_risk: str = ""
    """The wizard whom a double 1 would outclass, in any attempt but a Fated one."""


def dispellers(battle: Battle, caster: Model, target: Regiment) -> list[Model]:
    """The enemy wizards that may try to dispel a spell."""
    rules = edition(battle)
    found = []
    for unit in regiments(battle, 1 - (caster.side or 0)):
        busy = rules.combat_limits_dispels and engaged(battle, unit) and unit.id != target.id
        if busy or why_idle(unit):
            continue
        for wizard in wizards(battle, unit):
            limit = rules.dispel_range.get(level(wizard))
            in_range = limit is None or wizard.within(limit, caster)
            if in_range and wizard.id not in battle.state(Winds).silenced:
                found.append(wizard)
    return found


def best_dispeller(battle: Battle, caster: Model, target: Regiment) -> Model | None:
    return max(dispellers(battle, caster, target), key=level, default=None)


async def dispel(battle: Battle, caster: Model, spell: Spell, target: Regiment, total: int) -> bool:
    """Let the enemy try to dispel a spell that was cast with a total."""
    side = 1 - (caster.side or 0)
    wizard = best_dispeller(battle, caster, target)
    attempt = _from_the_pool if edition(battle).power_dice else _by_plain_roll
    return await attempt(battle, side, wizard, spell, target, total)


async def _from_the_pool(
    battle: Battle, side: int, wizard: Model | None, spell: Spell, target: Regiment, total: int
) -> bool:
    winds = battle.state(Winds)
    title = spell.title
    needed = dispel_needs(edition(battle), total, _bonus(battle, wizard))
    offers = [*dice_offers(winds.dispel, needed), Option(*LET_IT_THROUGH, 0, passes=True)]
    chances = {str(n): chance_to_reach(n, needed) for n in range(1, winds.dispel + 1)}
    about = Dispelling(spell, target.id, needed, chances)
    number = await Decision(side, "dispel", _prompt(title, total), offers, about=about)
    if not number:
        return False
    dice = await Handful(f"dispel: {needed} or more", number, side=side)
    _explain(battle, dice, wizard, total)
    stopped = Throw.of(dice).reaches(needed)
    _tell(battle, side, title, stopped, winds.but(dispel=winds.dispel - number))
    return stopped


async def _by_plain_roll(
    battle: Battle, side: int, wizard: Model | None, spell: Spell, target: Regiment, total: int
) -> bool:
    """A Wizardly dispel, or once a turn a Fated one, which has no bonus and no risk."""
    rules = edition(battle)
    winds = battle.state(Winds)
    title = spell.title
    needs = {"fated": dispel_needs(rules, total, 0)}
    offers: list[Offer[str]] = []
    if wizard:
        needs["wizardly"] = dispel_needs(rules, total, _bonus(battle, wizard))
        offers.append(
            Option("2", f"{wizard.name} dispels", "wizardly", hint=_hint(needs["wizardly"]))
        )
    if winds.fated:
        offers.append(barred("fated", "Fated dispel", "spent for this turn"))
    else:
        # Saves know the first way to dispel by its number of dice.
        key = "fated" if wizard else "2"
        offers.append(Option(key, "Fated dispel", "fated", hint=_hint(needs["fated"])))
    offers.append(Option(*LET_IT_THROUGH, "", passes=True))
    prompt = _prompt(title, total)
    ways = [offer for offer in offers if isinstance(offer, Option) and offer.value]
    chances = {offer.key: chance_to_reach(2, needs[offer.value]) for offer in ways}
    about = Dispelling(spell, target.id, min(needs.values()), chances, wizard.id if wizard else "")
    way = await Decision(side, "dispel", prompt, offers, about=about)
    if not way:
        return False
    dice = await Handful(f"dispel: {needs[way]} or more", 2, side=side)
    _explain(battle, dice, wizard if way == "wizardly" else None, total)
    if wizard and way == "wizardly" and Throw.of(dice).miscasts(rules):
        return await _outclassed(battle, side, wizard, title)
    stopped = Throw.of(dice).reaches(needs[way])
    _tell(battle, side, title, stopped, winds.but(fated=winds.fated or way == "fated"))
    return stopped


def _bonus(battle: Battle, wizard: Model | None) -> int:
    return level_bonus(battle, wizard) if wizard else 0


def _explain(battle: Battle, dice: Sequence[int], wizard: Model | None, total: int) -> None:
    bonus = _bonus(battle, wizard)
    sums = added(dice)
    if wizard:
        sums += f", +{bonus} for {wizard.name}'s Level"
    must = "reach" if edition(battle).power_dice else "beat"
    battle.explain(
        f"{sums} makes {sum(dice) + bonus}, and must {must} the casting roll of {total}."
    )
    battle.explain(Throw.of(dice).remark("dispels"))


async def _outclassed(battle: Battle, side: int, wizard: Model, title: str) -> bool:
    """The miscast table, read for a dispel: its high results stop the spell after all."""
    battle.explain("A wizard who dispels with a double 1 rolls on the miscast table.")
    battle.record("dispel", f"{wizard.name} is outclassed.", side=side)
    stopped, side_stops = await miscast(battle, wizard, "dispel")
    winds = battle.state(Winds)
    _tell(battle, side, title, stopped, winds.but(fated=winds.fated or side_stops))
    await battle.fire(Miscast(wizard))
    return stopped


def _prompt(title: str, total: int) -> str:
    return f"Dispel {title}, cast with {total}?"


def _hint(needed: int) -> str:
    return percent(chance_to_reach(2, needed))


def _tell(battle: Battle, side: int, title: str, stopped: bool, winds: Winds) -> None:
    text = f"{title} is dispelled." if stopped else f"{title} is not dispelled."
    battle.record("dispel", text, winds, side=side)
