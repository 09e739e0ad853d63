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
from sim.players.games.regiments import pursuing, shots
from sim.players.games.regiments.charging import charges, reactions
from sim.players.games.regiments.combats import combat_worth, present_combat
from sim.players.games.regiments.deploying import deployments
from sim.players.games.regiments.moving import marching_order, moves
from sim.players.games.regiments.worths import Worths
from sim.players.units import Unit
from sim.players.view import Tactics, View
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.fights import Fights
from sim.systems.regiments.harm import Defence
from sim.systems.regiments.manoeuvres import movement
from sim.systems.regiments.odds import blow, chance_of_die, shot, to_hit
from sim.systems.regiments.options import edition
from sim.systems.regiments.shooting import shooters
from sim.systems.regiments.troops import Arm, Category, Stats, Troop, troop_of
from sim.systems.regiments.units import Regiment, every_regiment, regiment

POINTS = 100
"""The points in one "average model" of the shared plans, which here is a whole regiment."""
MARCHING = 1.7
"""A unit that marches when it can covers about this many times its Movement in a turn."""
TYPICAL = Troop(
    "", "", "", Category.CORE, Arm.INFANTRY, Base("square", 1, 1), Stats(), points=8, save=5
)


class Regiments(Tactics):
    weights = "regiments"
    deploying = ("deploy-unit",)
    acting = ("declare", "manoeuvre")
    weighty = ("react", "pursue")

    def strength(self, model: Model) -> float:
        return _strength(troop_of(model))

    def units(self, battle: Battle, side: int) -> Sequence[Unit]:
        rules, found = edition(battle), []
        for unit in every_regiment(battle):
            if unit.side == side and unit.members:
                strength = sum([_strength(unit.troop_of(id)) for id in unit.members])
                blows, fire = _rated(rules, unit.troop)
                blows *= unit.abreast
                blows += sum(_rated(rules, hero)[0] for hero in unit.heroes)
                fire *= len(list(shooters(battle, unit))) if fire else 0
                pace = MARCHING * movement(battle, unit)
                found.append(
                    Unit(battle.models[unit.ensign], unit.size, strength, pace, blows, fire)
                )
        return found

    def stand_off(self, battle: Battle, model: Model) -> float:
        missile = troop_of(model).missile
        return missile.range / 2 if missile else 0.0

    def health(self, battle: Battle, model: Model) -> float:
        unit = regiment(battle, model.unit or model.id)
        return model.wounds / troop_of(model).stats.w / (2 if unit.fleeing else 1)

    def choices(self, view: View) -> Iterable[Choice]:
        return _choices(Worths(view), thorough=False)

    def candidates(self, view: View) -> Iterable[Choice]:
        return _choices(Worths(view), thorough=True)

    def unsettled(self, view: View) -> float:
        """The combats under way, and the best charge that each unit could make."""
        worths, battle = Worths(view), view.battle
        total = 0.0
        for ids in battle.state(Fights).combats():
            fighters = present_combat(worths, regiment(battle, ids[0]))
            total += combat_worth(worths, fighters, worths.turns_after)
        taken: set[str | None] = set()
        for choice in _choices(worths, False) if view.decision.key == "declare" else ():
            charger_and_target = {choice.answer.model, choice.answer.offer}
            if taken.isdisjoint(charger_and_target):
                taken |= charger_and_target
                total += choice.score
        return total


def _strength(troop: Troop) -> float:
    """By its points, though even a model that costs nothing is worth something."""
    return max(troop.points, troop.stats.w) / POINTS


@lru_cache(maxsize=512)
def _rated(rules: Edition, troop: Troop) -> tuple[float, float]:
    """What the blows and the shots of one model take from a typical enemy."""
    victim, stats = Defence(TYPICAL, TYPICAL.stats.t, TYPICAL.ward), troop.stats
    need = to_hit(rules, stats.ws, TYPICAL.stats.ws)
    attacks = stats.a + (troop.mount.a if troop.mount else 0)
    blows = (
        attacks
        * chance_of_die(rules, need, blow(rules, troop, True, True, True), victim, False).fells
    )
    fire = 0.0
    if missile := troop.missile:
        hit = shot(rules, troop, missile)
        fire = chance_of_die(rules, 7 - stats.bs, hit, victim, missile.poisoned).fells
        blows /= 2  # Those who can shoot seldom stay to fight.
    return blows * _strength(TYPICAL), fire * _strength(TYPICAL)


def _choices(worths: Worths, thorough: bool) -> Iterable[Choice]:
    battle, decision = worths.battle, worths.view.decision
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
            found = shots.castings(worths, about)
            return best_first(replace(choice, reason="") for choice in found)
        case "dispel":
            return best_first(shots.dispels(worths, about))
        case "stubborn":
            return best_first(pursuing.stubbornness(worths, regiment(battle, about[0]), about[1]))
        case "pursue":
            return best_first(pursuing.pursuits(worths, about))
        case "overrun":
            return best_first(pursuing.overruns(worths, regiment(battle, about)))
        case "free-reform":
            return pursuing.reforms(worths, regiment(battle, about))
    return ()


def _without_model(choices: Iterable[Choice]) -> list[Choice]:
    """For a question that is put to one unit."""
    return best_first(replace(each, answer=replace(each.answer, model=None)) for each in choices)


def _movement(worths: Worths, units: Sequence[Regiment], thorough: bool) -> Iterator[Choice]:
    for unit in units:
        yield from best_first(worths.view.recommended(worths.battle.models[unit.ensign]))
    for unit in marching_order(units)[:1]:
        yield from moves(worths, unit, thorough)


def _shooting(worths: Worths, units: Sequence[Regiment]) -> Iterator[Choice]:
    """Volleys go unit by unit. Spells share their dice, so the best goes first."""
    if worths.view.decision.key == "spell":
        yield from best_first(choice for unit in units for choice in shots.spells(worths, unit))
        return
    for unit in units:
        yield from best_first([*shots.volleys(worths, unit), *shots.spells(worths, unit)])
