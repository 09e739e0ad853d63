"""Scouts, ambushes and evading: the choices of troops that keep out of the line."""

import math
from collections.abc import Iterator

from sim.engine.offers import Answer, Place
from sim.geometry.plane import Point, along, between
from sim.players.choice import Choice
from sim.players.destinations import middle_of
from sim.players.games.regiments.objectives import destination_of
from sim.players.games.regiments.shots import volley_worth
from sim.players.games.regiments.worths import Worths, main_missile
from sim.systems.regiments import field
from sim.systems.regiments.distances import flee_range
from sim.systems.regiments.flight import away_from
from sim.systems.regiments.shooting import aim
from sim.systems.regiments.units import Regiment, every_regiment

MEAN_FALLING_BACK = 4.5
"""Inches."""
SCOUTING_AHEAD = 0.35
"""The share of the way to the enemy at which scouts look for a place."""


def _placed_near(worths: Worths, point: Point, reason: str) -> Iterator[Choice]:
    if isinstance(offer := worths.view.decision.offer("place"), Place):
        yield Choice(offer.nearest(None, point), 0.0, reason)


def scouting(worths: Worths, unit: Regiment) -> Iterator[Choice]:
    """By its errand, or in the wood nearest the middle, or else out on a wing."""
    battle = worths.battle
    if to := destination_of(worths, unit):
        yield from _placed_near(worths, to.area.ground.at, to.reason)
    ours, theirs = battle.side(unit.side), battle.side(1 - unit.side)
    if not ours or not theirs:
        return
    ahead = between(middle_of(ours), middle_of(theirs), SCOUTING_AHEAD)
    woods = [wood.at for wood in battle.pieces(*field.WOODS)]
    if wood := min(woods, key=lambda at: round(math.dist(at, ahead), 6), default=None):
        yield from _placed_near(worths, wood, "under cover, ahead of the army")
    width = battle.scenario.table[0]
    wing = width / 5 if ahead[0] > width / 2 else width * 4 / 5
    yield from _placed_near(worths, (wing, ahead[1]), "on the open wing")


def lying_in_wait(worths: Worths, unit: Regiment) -> Iterator[Choice]:
    """An ambush costs the first rounds, which pays only to get at war machines."""
    enemies = [each for each in every_regiment(worths.battle) if each.side != unit.side]
    if not main_missile(unit.troop) and any(each.troop.war_machine for each in enemies):
        yield Choice(Answer("ambush"), 0.0, "to fall on the war machines")
    yield Choice(Answer("deploy"), 0.0, "it is needed from the start")


def ambushes(worths: Worths) -> Iterator[Choice]:
    """Behind whichever enemy would least like it."""
    softest = sorted(worths.enemies, key=lambda e: (not e.troop.war_machine, e.strength))
    for enemy in softest:
        behind = along(enemy.block.centre, enemy.facing + 180, field.APART)
        yield from _placed_near(worths, behind, f"to fall on {enemy.name}")


def _cost_of_volley(worths: Worths, shooters: Regiment, target: Regiment) -> float:
    volley = aim(worths.battle, shooters, target)
    return volley_worth(worths, volley) if volley else 0.0


def evasions(worths: Worths, unit: Regiment, shooters: Regiment) -> Iterator[Choice]:
    battle = worths.battle
    bearing = away_from(unit, shooters)
    after = unit.at(unit.block.slid(bearing, MEAN_FALLING_BACK))
    furthest = unit.block.slid(bearing, flee_range(battle, unit, orderly=True).longest + 3)
    passes_through = any(
        unit.block.run_to(other.block, bearing) < 2 * MEAN_FALLING_BACK
        for other in field.others(battle, unit.id)
    )
    if furthest.margin(battle.scenario.table) > unit.block.radius and not passes_through:
        spared = _cost_of_volley(worths, shooters, unit) - _cost_of_volley(worths, shooters, after)
        cost = worths.weights.falling_back * worths.worth(unit) + worths.claims.stake(unit)
        yield Choice(Answer("evade"), spared - cost, "to get out of range")
    yield Choice(Answer("stay"), 0.0, "it would gain little by it")
