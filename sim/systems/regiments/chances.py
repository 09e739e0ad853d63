"""The odds between two units, and the ground that one threatens."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.parts import Model
from sim.engine.queries.chances import Consequences, Exchange, Exchanges, Odds, Threat, Threats
from sim.engine.ranges import Range
from sim.engine.words import count, percent
from sim.geometry.blocks import Face
from sim.systems.regiments.approach import Approach, closed_up, plot_charge
from sim.systems.regiments.challenges import Challenge, duellist
from sim.systems.regiments.charges import approaches, as_if_charged, why_not_charge
from sim.systems.regiments.combat_odds import combat_odds, fighters_with
from sim.systems.regiments.combatants import Combatant, Contact, combatant
from sim.systems.regiments.distances import (
    LONGEST_FLIGHT,
    chance_to_catch,
    charge_range,
    flee_range,
)
from sim.systems.regiments.duel_odds import duel_odds
from sim.systems.regiments.fights import Declared, charging, engaged, opponents
from sim.systems.regiments.flight import away_from
from sim.systems.regiments.shooting import aim
from sim.systems.regiments.sight import in_arc, look, range_ahead
from sim.systems.regiments.units import Mark, Regiment, regiment, regiment_of
from sim.systems.regiments.volleys import Volley
from sim.systems.regiments.wizards import spells_of, wizards


def exchanges(battle: Battle, query: Exchanges) -> Iterator[Exchange]:
    unit, enemy = regiment_of(battle, query.model), regiment_of(battle, query.enemy)
    if not unit or not enemy or not unit.on_table or not enemy.on_table:
        return
    if enemy.fleeing or unit.fleeing:
        yield Exchange("Combat", "Whoever is caught fleeing is destroyed", "")
    else:
        title, fighters = _combat(battle, unit, enemy)
        yield Exchange(title, _fought(fighters, unit, enemy), _fought(fighters, enemy, unit))
    if (unit.troop.missile or enemy.troop.missile) and enemy not in opponents(battle, unit):
        yield Exchange("Shooting", _volley(battle, unit, enemy), _volley(battle, enemy, unit))


def _charge(battle: Battle, unit: Regiment, enemy: Regiment) -> Approach | None:
    """One that it has declared, or else one that it could."""
    if charging(battle, unit):
        declared = {(id, target) for id, target, _ in battle.state(Declared).charges}
        way = plot_charge(battle, unit, enemy) if (unit.id, enemy.id) in declared else None
        return way if isinstance(way, Approach) else None
    ways = () if why_not_charge(battle, unit) else approaches(battle, unit)
    return next((way for way in ways if way.target.id == enemy.id), None)


def _combat(battle: Battle, unit: Regiment, enemy: Regiment) -> tuple[str, tuple[Combatant, ...]]:
    if enemy in opponents(battle, unit):
        return "This combat's next round", fighters_with(battle, unit.id)
    charges = [(unit, enemy, "If you charge its"), (enemy, unit, "If it charges your")]
    if battle.clock.side == enemy.side:
        charges.reverse()
    for charger, target, words in charges:
        if way := _charge(battle, charger, target):
            title = f"{words} {way.side_struck} ({percent(way.chance)} to reach)"
            return title, fighters_with(as_if_charged(battle, way), unit.id)
    fighters = _facing(battle, unit, enemy), _facing(battle, enemy, unit)
    return "Front to front, with no charge", fighters


def _facing(battle: Battle, unit: Regiment, foe: Regiment) -> Combatant:
    half = closed_up(foe).block.width / 2
    contact = Contact(
        foe.id, Face.FRONT, -half, half, Face.FRONT, bool(unit.building or foe.building)
    )
    return combatant(battle, closed_up(unit), [contact])


def _fought(fighters: tuple[Combatant, ...], unit: Regiment, foe: Regiment) -> Odds:
    odds = combat_odds(fighters)
    fate = odds.units[foe.id]
    ours = next(each.formation for each in fighters if each.formation.unit.id == unit.id)
    weapon = unit.troop.weapon_for(charging=ours.unit.has(Mark.CHARGED))
    return Odds(
        weapon.stem if weapon else "hand weapon",
        f"About {fate.wounds:.1f} wounds",
        odds.wins[unit.side],
        "to win",
        f"{percent(fate.flees + fate.destroyed)} to break the foe",
    )


def _volley(battle: Battle, unit: Regiment, target: Regiment) -> Odds | str:
    if not unit.troop.missile:
        return "No missile weapons"
    if unit.fleeing:
        return "Fleeing"
    if engaged(battle, unit) or engaged(battle, target):
        return "No shots in or out of a combat"
    if not in_arc(battle, unit, target, shooting=True):
        return "Outside the front arc"
    volley = aim(battle, unit, target)
    if not volley:
        return "Out of range" if look(battle, unit, target, shooting=True).seen else "Not in sight"
    title = volley.weapon.stem
    needs = volley.lines()[0]
    if isinstance(volley, Volley):
        title = count(sum(len(models) for models, _ in volley.shots), "shot")
        needs = "Hit " + " or ".join(dict.fromkeys(f"{max(2, it.need)}+" for _, it in volley.shots))
    return Odds(
        title,
        needs,
        1 - float(volley.odds(battle)[0]),
        "to wound",
        f"About {volley.wounds(battle):.1f} wounds",
    )


def consequences(battle: Battle, query: Consequences) -> Iterator[tuple[str, str]]:
    decision = query.decision
    about = decision.about
    if isinstance(about, Challenge) and decision.key == "challenge":
        for id in about.callers:
            yield f"challenge {id}", _duels(battle, id, about.answerers)
    elif isinstance(about, Challenge) and decision.key == "accept":
        for id in about.answerers:
            yield f"accept {id}", _duels(battle, id, [about.challenger])
    elif isinstance(about, tuple) and decision.key == "react":
        unit, charger = (regiment(battle, id) for id in about)
        yield from _reactions(battle, decision, unit, charger)


def _duels(battle: Battle, id: str, rivals: Sequence[str]) -> str:
    """Over one round of a challenge, against each who might answer it."""
    sentences = []
    ours = duellist(battle, id)
    for rival in rivals:
        theirs = duellist(battle, rival)
        odds = duel_odds(ours, theirs).items()
        falls = sum(chance for result, chance in odds if result.lost[0] == ours.wounds)
        slays = sum(chance for result, chance in odds if result.lost[1] == theirs.wounds)
        name = theirs.defence.troop.name
        sentences.append(f"{percent(slays)} to slay {name}, {percent(falls)} to fall")
    return ". ".join(sentences)


def _reactions(
    battle: Battle, decision: Decision[Any], unit: Regiment, charger: Regiment
) -> Iterator[tuple[str, str]]:
    """For this charger alone."""
    way = plot_charge(battle, charger, unit)
    if isinstance(way, str):
        return
    odds = combat_odds(fighters_with(as_if_charged(battle, way), unit.id))
    fate = odds.units[unit.id]
    yield (
        "hold",
        f"{percent(way.chance)} that they reach. Then {percent(odds.wins[unit.side])} to win, "
        f"and {percent(fate.flees + fate.destroyed)} to break",
    )
    if decision.offer("shoot") and (volley := aim(battle, unit, charger, reacting=True)):
        yield "shoot", f"About {volley.wounds(battle):.1f} wounds, then hold"
    if decision.offer("flee"):
        yield "flee", _flight(battle, unit, way)


def _flight(battle: Battle, unit: Regiment, way: Approach) -> str:
    """Across open ground."""
    roll = flee_range(battle, unit)
    words = f"About {percent(chance_to_catch(way.reach, roll, math.ceil(way.distance)))} caught"
    bearing = away_from(unit, way.unit)
    start = unit.block.centred(unit.block.centre, bearing)
    for far in range(1, LONGEST_FLIGHT + 1):
        if start.slid(bearing, far).margin(battle.scenario.table) <= 0 and roll.chance(far):
            return f"{words}, {percent(roll.chance(far))} off the table"
    return words


def threats(battle: Battle, query: Threats) -> Iterator[Threat]:
    unit = regiment_of(battle, query.piece) if isinstance(query.piece, Model) else None
    if not unit or not unit.on_table or unit.fleeing or engaged(battle, unit):
        return
    charge = range_ahead(battle, unit, "Charges up to", charge_range(battle, unit, []).longest)
    if not unit.building and not unit.troop.war_machine:
        yield Threat("charge", unit.name, charge.label, charge.region)
    if missile := unit.troop.missile:
        fire = range_ahead(battle, unit, "Shoots", missile.range, shooting=True)
        yield Threat("shot", unit.name, fire.label, fire.region)
    for wizard in wizards(battle, unit):
        for spell in spells_of(wizard):
            if spell.shape == "missile":
                arc = range_ahead(battle, unit, "", spell.range).within
                far = Range(spell.title, wizard.footprint, spell.range, arc)
                yield Threat("shot", wizard.name, far.label, far.region)
