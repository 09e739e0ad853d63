"""Regiments as a plan sees them, and the answer to each question of their battles."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from sim.engine.battle import Battle
from sim.engine.offers import Answer
from sim.engine.parts import Model
from sim.geometry.bases import Base
from sim.players.choice import Choice, best_first
from sim.players.games.regiments import duelling, pursuing, sheltering, shots, skirmishing, spells
from sim.players.games.regiments.charging import charges, reactions
from sim.players.games.regiments.combats import combat_worth, present_combat
from sim.players.games.regiments.deploying import deployments
from sim.players.games.regiments.moving import marching_order, moves, pivots
from sim.players.games.regiments.worths import Worths, main_missile
from sim.players.units import Unit
from sim.players.view import Tactics, View
from sim.systems.regiments.arms import arms_of, conditions, hit_of, missile_arms
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.fights import Fights
from sim.systems.regiments.hits import Defence, to_hit
from sim.systems.regiments.manoeuvres import movement
from sim.systems.regiments.odds import chance_of_die, harm_of_hits
from sim.systems.regiments.options import edition
from sim.systems.regiments.troops import Category, Stats, Troop, TroopType, troop_of
from sim.systems.regiments.units import Regiment, every_regiment, regiment
from sim.systems.regiments.volleys import shooters

POINTS = 100
"""The points in one "average model" of the shared plans, which here is a whole regiment."""
MARCHING = 1.7
"""A unit that marches when it can covers about this many times its Movement in a turn."""
TYPICAL = Troop(
    "", "", "", Category.CORE, TroopType.INFANTRY, Base("square", 1, 1), Stats(), points=8, save=5
)


class Regiments(Tactics):
    weights = "regiments"
    deploying = ("deploy-unit",)
    acting = ("declare", "manoeuvre")
    weighty = ("react", "pursue")

    def strength(self, model: Model) -> float:
        return _strength(troop_of(model))

    def units(self, battle: Battle, side: int) -> Sequence[Unit]:
        alive = (unit for unit in every_regiment(battle) if unit.side == side and unit.members)
        return [_as_a_plan_sees_it(battle, unit) for unit in alive]

    def stand_off(self, battle: Battle, model: Model) -> float:
        missile = main_missile(troop_of(model))
        return missile.range / 2 if missile else 0.0

    def health(self, battle: Battle, model: Model) -> float:
        unit = regiment(battle, model.unit or model.id)
        health = model.wounds / troop_of(model).stats.w
        return health / 2 if unit.fleeing else health

    def choices(self, view: View) -> Iterable[Choice]:
        return _choices(Worths(view), thorough=False)

    def candidates(self, view: View) -> Iterable[Choice]:
        return _choices(Worths(view), thorough=True)

    def unsettled(self, view: View) -> float:
        """The combats under way, and the best charge that each unit could make."""
        worths = Worths(view)
        battle = view.battle
        total = 0.0
        for ids in battle.state(Fights).combats():
            fighters = present_combat(worths, regiment(battle, ids[0]))
            total += combat_worth(worths, fighters, worths.turns_after)
        if view.decision.key != "declare":
            return total
        taken: set[str | None] = set()
        for choice in _choices(worths, thorough=False):
            charger_and_target = {choice.answer.model, choice.answer.offer}
            if taken.isdisjoint(charger_and_target):
                taken |= charger_and_target
                total += choice.score
        return total


def _as_a_plan_sees_it(battle: Battle, unit: Regiment) -> Unit:
    rules = edition(battle)
    strength = sum([_strength(unit.troop_of(id)) for id in unit.members])
    blows, fire = _rated(rules, unit.troop)
    blows *= unit.abreast
    blows += sum(_rated(rules, hero)[0] for hero in unit.heroes)
    if fire:
        fire *= len(list(shooters(battle, unit)))
    pace = MARCHING * movement(battle, unit)
    return Unit(battle.models[unit.ensign], unit.size, strength, pace, blows, fire)


def _strength(troop: Troop) -> float:
    """By its points, though even a model that costs nothing is worth something."""
    return max(troop.points, troop.stats.w) / POINTS


@lru_cache(maxsize=512)
def _rated(rules: Edition, troop: Troop) -> tuple[float, float]:
    """What the blows and the shots of one model take from a typical enemy."""
    victim = Defence(TYPICAL, TYPICAL.stats.t)
    when = conditions(rules, charged=True)
    blows = fire = 0.0
    for arms in arms_of(rules, troop, when, ()):
        hit = hit_of(arms, None, frontal=True)
        need = to_hit(rules, arms.profile.ws, TYPICAL.stats.ws)
        if arms.automatic:
            blows += harm_of_hits(rules, arms.automatic, hit, victim).fells
        else:
            blows += arms.attacks * chance_of_die(rules, need, hit, victim, False).fells
    if missile := main_missile(troop):
        arms = missile_arms(rules, troop, missile, when, ())
        harm = chance_of_die(rules, 7 - troop.stats.bs, hit_of(arms, None), victim, arms.poisoned)
        fire = harm.fells * shots.rate_of_fire(missile)
        blows /= 2  # Those who can shoot seldom stay to fight.
    return blows * _strength(TYPICAL), fire * _strength(TYPICAL)


def _choices(worths: Worths, thorough: bool) -> Iterable[Choice]:
    battle = worths.battle
    decision = worths.view.decision
    about: Any = decision.about
    match decision.key:
        case "deploy-unit":
            return deployments(worths)
        case "declare":
            found = charges(worths, [regiment(battle, id) for id in about], thorough)
            if thorough and decision.passing:  # A search also tries bad charges, and none.
                return best_first([Choice(Answer(decision.passing.key)), *found])
            return best_first(choice for choice in found if choice.score > 0)
        case "must-charge":
            return _without_model(charges(worths, [regiment(battle, about)], thorough, forced=True))
        case "redirect":
            found = charges(worths, [regiment(battle, about)], thorough)
            return _without_model(choice for choice in found if choice.score > 0)
        case "react":
            unit, charger = (regiment(battle, id) for id in about)
            return best_first(reactions(worths, unit, charger, thorough))
        case "manoeuvre":
            return _movement(worths, [regiment(battle, id) for id in about], thorough)
        case "volley" | "spell":
            return _shooting(worths, [regiment(battle, id) for id in about])
        case "power-dice":
            found = spells.castings(worths, about)
            return best_first(replace(choice, reason="") for choice in found)
        case "dispel":
            return best_first(spells.dispels(worths, about))
        case "stubborn":
            return best_first(pursuing.stubbornness(worths, regiment(battle, about[0]), about[1]))
        case "pursue":
            return best_first(pursuing.pursuits(worths, about))
        case "overrun":
            return best_first(pursuing.overruns(worths, regiment(battle, about)))
        case "challenge":
            return best_first(duelling.challenges(worths, about))
        case "accept":
            return best_first(duelling.acceptances(worths, about))
        case "retire":
            return best_first(duelling.retirements(worths, about))
        case "aim":
            return best_first(duelling.aims(worths, about))
        case "topple":
            return best_first(duelling.topplings(worths, about))
        case "assail":
            return best_first(spells.spells(worths, None))
        case "vortex":
            return spells.vortices(worths, battle.models[about])
        case "signature":
            return spells.signatures(worths)
        case "scout":
            return skirmishing.scouting(worths, regiment(battle, about))
        case "lie-in-wait":
            return skirmishing.lying_in_wait(worths, regiment(battle, about))
        case "ambush":
            return skirmishing.ambushes(worths)
        case "evade":
            return best_first(skirmishing.evasions(worths, *(regiment(battle, id) for id in about)))
        case "garrison":
            return best_first(sheltering.postings(worths))
        case "storm":
            unit = regiment(battle, about[0])
            return best_first(sheltering.stormings(worths, unit, battle.terrain[about[1]]))
        case "free-reform":
            return pursuing.reforms(worths, regiment(battle, about))
    return ()


def _without_model(choices: Iterable[Choice]) -> list[Choice]:
    """For a question that is put to one unit."""
    return best_first(replace(each, answer=replace(each.answer, model=None)) for each in choices)


def _movement(worths: Worths, units: Sequence[Regiment], thorough: bool) -> Iterator[Choice]:
    for unit in units:
        yield from best_first(worths.view.recommended(worths.battle.models[unit.ensign]))
    for unit in units:
        yield from pivots(worths, unit)
    for unit in marching_order(units)[:1]:
        yield from moves(worths, unit, thorough)


def _shooting(worths: Worths, units: Sequence[Regiment]) -> Iterator[Choice]:
    """Volleys go unit by unit. Spells share their dice, so the best goes first."""
    if worths.view.decision.key == "spell":
        yield from best_first(
            choice for unit in units for choice in spells.spells(worths, unit.ensign)
        )
        return
    for unit in units:
        yield from best_first([*shots.volleys(worths, unit), *spells.spells(worths, unit.ensign)])
