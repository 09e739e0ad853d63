"""What to cast and with how many dice, and how to dispel."""

from collections.abc import Iterator, Sequence

from sim.engine.offers import Answer, Option, Place
from sim.engine.parts import Model
from sim.geometry.plane import EPS
from sim.players.choice import Choice
from sim.players.games.regiments.combats import combat_worth, present_combat
from sim.players.games.regiments.shots import harm_cost, panic_cost, volley_worth
from sim.players.games.regiments.worths import Worths, main_missile
from sim.systems.regiments import magic
from sim.systems.regiments.combatants import combatant
from sim.systems.regiments.dispels import Dispelling, best_dispeller
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.magic import Cast
from sim.systems.regiments.manoeuvres import MARCH
from sim.systems.regiments.odds import mean
from sim.systems.regiments.rows import Spell
from sim.systems.regiments.shooting import aim
from sim.systems.regiments.spell_effects import harm_odds, with_spell
from sim.systems.regiments.spell_odds import Dispeller, spell_odds
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import Regiment, regiment, regiment_of, regiments
from sim.systems.regiments.wizards import Winds, level_bonus, spells_of, wizards, wizards_of_side

DOUBLE_ONE_CHANCE = 1 / 36
MOST_TO_BOOST = 3
"""The dice that a wizard in a regiment risks for the sake of a stronger form."""
TYPICAL_DISPEL_POOL = 4
FIGHTING_WIZARD = 4
"""One with so many Wounds rides something that belongs in a combat."""


# What a spell is worth


def missile_spell(worths: Worths, unit: Regiment) -> Spell | None:
    """The first that any of its wizards knows."""
    for wizard in wizards(worths.battle, unit):
        for spell in spells_of(wizard):
            if spell.shape == "missile":
                return magic.forms(worths.rules, spell)[0]
    return None


def missile_worth(worths: Worths, spell: Spell, target: Regiment) -> float:
    """To have a target in sight, before it is known what dice there will be."""
    foe = Dispeller(TYPICAL_DISPEL_POOL if worths.rules.power_dice else 2)
    odds = spell_odds(worths.rules, dice=2, value=spell.value, bonus=1, foe=foe)
    return odds.takes_effect * _mean_harm(worths, spell, target)


def _mean_harm(worths: Worths, spell: Spell, target: Regiment) -> float:
    return worths.wounds(target, mean(harm_odds(worths.battle, spell, target).tolist()))


def spell_worth(worths: Worths, spell: Spell, target: Regiment) -> tuple[float, str]:
    """What a spell is worth to its caster's side if it takes effect, and why."""
    if spell.shape in ("missile", "assailment"):
        return harm_cost(worths, target, harm_odds(worths.battle, spell, target)), "its best target"
    if spell.shape == "vortex":
        return _vortex_worth(worths, spell, target), "to bar the enemy's way"
    if spell.shape == "conveyance":
        return _haste_worth(worths, target), "to bring it up sooner"
    if spell.panics:
        return panic_cost(worths, target), "the likeliest to run"
    if spell.draws_fire:
        return _drawn_fire_worth(worths, target), "the most shot at"
    if engaged(worths.battle, target):
        return _worth_in_combat(worths, spell, target), "it is in the thick of the fight"
    return _worth_against_threats(worths, target), "the unit most in danger"


def _drawn_fire_worth(worths: Worths, target: Regiment) -> float:
    """Re-rolling 1s adds a sixth to every volley."""
    shooters = regiments(worths.battle, 1 - target.side)
    volleys = filter(None, (aim(worths.battle, unit, target) for unit in shooters))
    return sum(volley_worth(worths, volley) for volley in volleys) / 6


def _haste_worth(worths: Worths, unit: Regiment) -> float:
    """Only a unit that is still far from any fight is in a hurry."""
    if main_missile(unit.troop) or not worths.turns_of(unit.side):
        return 0.0
    gaps = [unit.block.gap(foe.block) for foe in regiments(worths.battle, 1 - unit.side)]
    if min(gaps, default=0) < worths.charge_range(unit).longest:
        return 0.0
    inches = MARCH * worths.charge_range(unit).base
    return worths.weights.closing * inches * worths.worth(unit)


def _vortex_targets(
    worths: Worths, spell: Spell, casters: Regiment
) -> list[tuple[float, Regiment]]:
    """The enemies that a vortex could be set before, and what it would do to each, worst first."""
    near = [
        (_mean_harm(worths, spell, foe), foe)
        for foe in regiments(worths.battle, 1 - casters.side)
        if casters.block.within(spell.range + worths.charge_range(foe).base, foe.block)
    ]
    return sorted(near, key=lambda each: -round(each[0], 9))


def _vortex_worth(worths: Worths, spell: Spell, casters: Regiment) -> float:
    if not worths.turns_after:
        return 0.0
    harms = [harm for harm, _ in _vortex_targets(worths, spell, casters)]
    return worths.weights.vortex * max(harms, default=0.0)


def _worth_in_combat(worths: Worths, spell: Spell, target: Regiment) -> float:
    before = present_combat(worths, target)
    changed = combatant(worths.battle, with_spell(target, spell))
    after = tuple(changed if each.unit.id == target.id else each for each in before)
    turns = min(1, worths.turns_after)  # It lasts for the turn of each side.
    return abs(combat_worth(worths, after, turns) - combat_worth(worths, before, turns))


def _worth_against_threats(worths: Worths, target: Regiment) -> float:
    """By the likeliest enemy to charge or shoot it before the spell ends."""
    if not worths.turns_after:
        return 0.0
    danger = 0.0
    for foe in regiments(worths.battle, 1 - target.side):
        if foe.fleeing or engaged(worths.battle, foe):
            continue
        threat = worths.charge_range(foe).chance(foe.block.gap(target.block))
        if foe.troop.missile and foe.block.within(foe.troop.missile.range, target.block):
            threat += worths.weights.shot_at
        danger = max(danger, threat)
    return worths.weights.blessing * danger * worths.worth(target)


def _miscast_cost(worths: Worths, wizard: str) -> float:
    model = worths.battle.models[wizard]
    unit = regiment_of(worths.battle, model)
    if not unit:
        return 0.0
    slain = worths.weights.wizard_slain * worths.view.worth(model) / model.wounds
    share = worths.weights.cascade if worths.rules.power_dice else worths.weights.miscast
    return slain + share * worths.worth(unit)


# The choices


def spells(worths: Worths, model: str | None) -> Iterator[Choice]:
    for offer in worths.view.decision.open(model):
        if isinstance(offer, Option) and isinstance(offer.value, Cast):
            best = max(castings(worths, offer.value), key=lambda choice: choice.score)
            if best.score > EPS:
                yield Choice(Answer(offer.key, model), best.score, best.reason)


def castings(worths: Worths, cast: Cast) -> Iterator[Choice]:
    """For each number of dice, what the attempt is worth, less the risk of a miscast."""
    battle = worths.battle
    wizard = battle.models[cast.wizard]
    target = regiment(battle, cast.target)
    spell = cast.form(battle)
    foe = _expected_dispel(worths, wizard, target)
    bonus = magic.bonus(battle, wizard, spell, target).total
    prize, reason = spell_worth(worths, spell, target)
    miscast_cost = _miscast_cost(worths, cast.wizard)
    numbers: Sequence[int] = [2]
    if worths.rules.power_dice:
        most = MOST_TO_BOOST if cast.boost and wizard.unit else magic.MOST_DICE_FOR_A_SPELL
        numbers = range(1, min(most, battle.state(Winds).power) + 1)
    for number in numbers:
        odds = spell_odds(worths.rules, number, spell.value, bonus, foe)
        worth = odds.takes_effect * prize - odds.miscasts * miscast_cost
        yield Choice(Answer(str(number)), worth, reason)


def _expected_dispel(worths: Worths, wizard: Model, target: Regiment) -> Dispeller:
    """The enemy is taken to try its hardest."""
    winds = worths.battle.state(Winds)
    rival = best_dispeller(worths.battle, wizard, target)
    bonus = level_bonus(worths.battle, rival) if rival else 0
    if worths.rules.power_dice:
        return Dispeller(winds.dispel, bonus)
    return Dispeller(2 if rival or not winds.fated else 0, bonus)


def vortices(worths: Worths, wizard: Model) -> Iterator[Choice]:
    """Right in front of the enemy that it would hurt most."""
    offer = worths.view.decision.offer("place")
    unit = regiment_of(worths.battle, wizard)
    if not isinstance(offer, Place) or not unit:
        return
    for spell in spells_of(wizard):
        if spell.title == offer.label:
            for _, foe in _vortex_targets(worths, spell, unit):
                answer = offer.nearest(None, foe.block.place(0, 1))
                yield Choice(answer, 0.0, f"in the way of {foe.name}")


def signatures(worths: Worths) -> Iterator[Choice]:
    """A wizard who can fight gives up a conveyance for the signature spell."""
    wizard = worths.battle.models[str(worths.view.decision.about)]
    if troop_of(wizard).stats.w < FIGHTING_WIZARD:
        return
    for offer in worths.view.decision.open():
        if isinstance(offer, Option) and offer.value and offer.value.shape == "conveyance":
            yield Choice(Answer(offer.key), 0.0, "for a wizard who will be in the thick of it")


def dispels(worths: Worths, attempt: Dispelling) -> Iterator[Choice]:
    """Dice are kept back only while the enemy has the power for another spell."""
    battle = worths.battle
    prize, _ = spell_worth(worths, attempt.spell, regiment(battle, attempt.target))
    prize += worths.weights.inertia
    winds = battle.state(Winds)
    more_to_come = winds.power and any(
        (wizard.id, spell.name) not in winds.tried and wizard.id not in winds.silenced
        for wizard in wizards_of_side(battle, 1 - worths.view.side)
        for spell in spells_of(wizard)
    )
    for key, chance in attempt.chances.items():
        cost = 0.0
        if more_to_come:
            cost = worths.weights.dispel_die * int(key)
        elif attempt.at_risk and key != "fated":
            cost = DOUBLE_ONE_CHANCE * _miscast_cost(worths, attempt.at_risk)
        yield Choice(Answer(key), chance * prize - cost, "to stop the spell")
    yield Choice(Answer("allow"), 0.0)
