"""Which charges to declare, and how to meet the enemy's."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from sim.engine.battle import Battle
from sim.engine.offers import Answer
from sim.geometry.blocks import Block, Face
from sim.geometry.plane import along, bearing_to
from sim.players.choice import Choice
from sim.players.games.regiments.blocks import Blocks
from sim.players.games.regiments.combats import charge_worth, combat_worth, present_combat
from sim.players.games.regiments.ground import terrain_losses_on_route
from sim.players.games.regiments.sheltering import prize_of
from sim.players.games.regiments.shots import volley_worth
from sim.players.games.regiments.threat_map import ThreatMap
from sim.players.games.regiments.worths import Worths, main_missile
from sim.systems.regiments import field
from sim.systems.regiments.approach import Approach, approach
from sim.systems.regiments.charges import approaches, as_if_charged, why_crowded_out
from sim.systems.regiments.combat_odds import fighters_with
from sim.systems.regiments.distances import chance_to_catch, flee_range
from sim.systems.regiments.fights import Declared, charging, engaged
from sim.systems.regiments.flight import away_from
from sim.systems.regiments.nerve import chance_to_pass
from sim.systems.regiments.reacting import why_not_flee
from sim.systems.regiments.shooting import aim, aims
from sim.systems.regiments.specials.reactions import FeignedFlight
from sim.systems.regiments.units import Regiment, regiment

LONG_SHOT = 0.1
"""A charge with less chance than this is not weighed, unless it must be made."""
HOPELESS = 0.25
"""A charge that would roughly cost a unit this share of its worth needs no closer look."""
MOST_PARTNERS = 3
"""Of the charges at one unit that are no good alone, so many are tried in pairs."""
MEAN_FLIGHT = 7.0
MEAN_FAILED_CHARGE = 3.5
"""Inches."""
UNLIKELY = 0.01
"""A way for the charge rolls to go that has less chance than this is not weighed."""


def declared_at(battle: Battle, target: Regiment) -> list[Approach]:
    """The charges at a unit that have yet to be made."""
    ways: list[Approach] = []
    for id, aimed_at, face in battle.state(Declared).charges:
        unit = regiment(battle, id)
        if aimed_at == target.id and unit.on_table and charging(battle, unit):
            way = approach(battle, unit, target, Face(face))
            if way:
                ways.append(way)
    return ways


def melee_worth(worths: Worths, ways: Sequence[Approach], exact: bool) -> float:
    """What it would change for us, if these charges at one unit all struck home."""
    if not ways:
        return 0.0
    battle = worths.battle
    target = regiment(battle, ways[0].target.id)

    def as_it_stands() -> float:
        return combat_worth(worths, present_combat(worths, target), worths.turns_after, not exact)

    before = worths.once(("combat", target.id, exact), as_it_stands)
    for way in ways:
        battle = as_if_charged(battle, way)
    after = combat_worth(worths, fighters_with(battle, target.id), worths.turns_after, not exact)
    return after - before


def expected_worth(worths: Worths, ways: Sequence[Approach], exact: bool) -> float:
    """The same, over each way in which the last two of them may reach or fall short."""
    sure = [way for way in ways[:-2] if way.chance >= 0.5]
    rolled = ways[-2:]
    total = 0.0
    for count in range(len(rolled) + 1):
        for home in combinations(rolled, count):
            chance = math.prod(way.chance if way in home else 1 - way.chance for way in rolled)
            if chance > UNLIKELY:
                struck = [*sure, *home]
                key = "melee", exact, *((way.unit.id, way.target.id, way.face) for way in struck)
                total += chance * worths.once(key, partial(melee_worth, worths, struck, exact))
    return total


def charges(
    worths: Worths, units: Sequence[Regiment], exact: bool, forced: bool = False
) -> Iterator[Choice]:
    """Each charge, by what it adds to those already declared, alone or with one more."""
    battle = worths.battle
    ways = [
        way
        for unit in units
        for way in approaches(battle, unit)
        if forced or way.chance > LONG_SHOT
    ]
    prune = not forced and not exact
    for target in worths.enemies:
        rivals = [way for way in ways if way.target.id == target.id]
        if target.fleeing:
            for way in rivals:
                score = _extra(worths, way) + _running_down(worths, way)
                yield _choice(way, score, "to run them down")
            continue
        if prune:
            rivals = _worth_a_look(worths, target, rivals)
        if rivals:
            yield from _charges_at(worths, target, rivals, exact, prune)


def _charges_at(
    worths: Worths, target: Regiment, rivals: Sequence[Approach], exact: bool, prune: bool
) -> Iterator[Choice]:
    """With `prune`, a charge whose melee is hopeless is not weighed any further."""
    battle = worths.battle
    earlier = declared_at(battle, target)
    most = _if_it_flees(worths, target)
    so_far = min(expected_worth(worths, earlier, exact), most)

    def weighed(*ways: Approach) -> tuple[float, float]:
        """What they add to the melee, and their whole worth."""
        gain = min(expected_worth(worths, [*earlier, *ways], exact), most) - so_far
        at_stake = sum(worths.worth(regiment(battle, way.unit.id)) for way in ways)
        if prune and not target.building and gain < -HOPELESS * at_stake:
            return gain, gain
        score = gain + sum(_extra(worths, way) for way in ways)
        if score > 0 and why_crowded_out(battle, *ways):
            return 0.0, -worths.weights.stumbling * at_stake
        return gain, score

    scores = []
    for way in rivals:
        gain, score = weighed(way)
        scores.append(score)
        yield _choice(way, score, _reason(battle, way, gain, bool(earlier)))
    if not earlier and max(scores) <= 0 and not target.building:
        best = sorted(range(len(rivals)), key=lambda n: -round(scores[n], 9))[:MOST_PARTNERS]
        for first, second in combinations([rivals[n] for n in sorted(best)], 2):
            friend = regiment(battle, second.unit.id).name
            yield _choice(first, weighed(first, second)[1], f"together with {friend}")


def _worth_a_look(worths: Worths, target: Regiment, rivals: list[Approach]) -> list[Approach]:
    """Without the charges that are plainly bad, unless they might have help."""
    battle = worths.battle
    aimed_at = [id for _, id, _ in battle.state(Declared).charges]
    if not rivals or target.building or engaged(battle, target) or target.id in aimed_at:
        return rivals
    shares = []
    for way in rivals:
        unit = regiment(battle, way.unit.id)
        rough = charge_worth(worths, unit, target, way.face, worths.turns_after)
        shares.append(round(rough / worths.worth(unit), 9))
    least = -HOPELESS
    if len(rivals) > 1:
        least = min(least, sorted(shares, reverse=True)[1])
    return [way for way, share in zip(rivals, shares, strict=True) if share >= least]


def _extra(worths: Worths, way: Approach) -> float:
    key = "extra", way.unit.id, way.target.id, way.face
    return worths.once(key, partial(_apart_from_the_melee, worths, way))


def _choice(way: Approach, score: float, reason: str) -> Choice:
    return Choice(Answer(f"charge {way.target.id}", way.unit.ensign), score, reason)


def _reason(battle: Battle, way: Approach, gain: float, helping: bool) -> str:
    if gain <= 0:
        if way.target.building:
            return "to wear the garrison down"
        return "better to charge than to be charged"
    if way.target.building:
        return "to turn them out"
    if way.face != Face.FRONT:
        return f"into their {way.face.word}"
    return "to help a friend" if helping or engaged(battle, way.target) else "the odds are good"


def _if_it_flees(worths: Worths, target: Regiment) -> float:
    """The most that charges can be worth, at an enemy that could flee from them."""
    if engaged(worths.battle, target) or why_not_flee(worths.battle, target):
        return math.inf
    return (worths.weights.evading + worths.flight(target)) * worths.loss(target, 1.0)


def _chance_of_catching(battle: Battle, way: Approach) -> float:
    return chance_to_catch(way.reach, flee_range(battle, way.target), math.ceil(way.distance))


def _running_down(worths: Worths, way: Approach) -> float:
    """It flees again, and may be caught or driven off the table."""
    target = regiment(worths.battle, way.target.id)
    caught = _chance_of_catching(worths.battle, way)
    driven = worths.flight_towards(target, away_from(target, way.unit))
    return worths.weights.harrying * (caught + (1 - caught) * driven / 2) * worths.worth(target)


def _apart_from_the_melee(worths: Worths, way: Approach) -> float:
    """What a charge costs on the way, what it gives up, and what it forestalls."""
    battle, weights = worths.battle, worths.weights
    unit, target = regiment(battle, way.unit.id), regiment(battle, way.target.id)
    worth = (
        -weights.toll
        * worths.worth(unit)
        * terrain_losses_on_route(battle, unit, way.route, "charge")
    )
    worth -= weights.shooting * weights.volley * _best_volley(worths, unit)
    chance = _chance_of_catching(battle, way) if target.fleeing else way.chance
    if worths.turns_after:
        worth += chance * weights.eagerness * worths.worth(unit)
        worth -= (1 - chance) * weights.stumbling * worths.worth(unit)
    if not engaged(battle, target) and not target.fleeing:
        volley = aim(battle, target, unit, reacting=True)
        worth -= worths.wounds(unit, volley.wounds(battle)) if volley else 0
    if target.building and not main_missile(unit.troop):  # Each assault wears the garrison down.
        worth += chance * weights.assaulting * prize_of(worths, battle.terrain[target.building])
    # It gives up the place where it stands, for one in contact or one short of the enemy.
    places = Blocks.of([unit.block, way.route[-1], _fallen_short(way)])
    outcomes = np.array((-1, chance, 1 - chance))
    for _, claims in worths.claims.worths(unit, places):
        worth += weights.mission * float(claims @ outcomes)
    if worths.turns_after:
        threats = ThreatMap(worths, unit, places)
        feared = weights.caution * threats.charges_taken(held_up=(1, target.id))
        expected = weights.pre_empting, weights.counter_charged, weights.exposed
        worth -= float(feared @ (outcomes * expected))
    return worth


def _best_volley(worths: Worths, unit: Regiment) -> float:
    def work() -> float:
        return max((volley_worth(worths, each) for each in aims(worths.battle, unit)), default=0)

    return worths.once(("best volley", unit.id), work)


def _fallen_short(way: Approach) -> Block:
    start = way.route[0]
    bearing = bearing_to(start.centre, way.target.block.centre)
    return start.centred(
        along(start.centre, bearing, min(MEAN_FAILED_CHARGE, way.distance / 2)), bearing
    )


def reactions(worths: Worths, unit: Regiment, charger: Regiment, exact: bool) -> Iterator[Choice]:
    battle = worths.battle
    inertia = worths.weights.inertia
    ways = declared_at(battle, unit)
    redirected = all(way.unit.id != charger.id for way in ways)
    if redirected and (way := approach(battle, charger, unit)):
        ways.append(way)
    held = expected_worth(worths, ways, exact)
    yield Choice(Answer("hold"), held, "to meet the charge")
    yield Choice(Answer("shoot"), held + inertia, "a free volley")
    yield Choice(Answer("counter"), held + 2 * inertia, "to meet it at the gallop")
    if held >= 0:
        return
    fled = -worths.weights.standing_firm * _cost_of_fleeing(worths, unit, charger, ways)
    yield Choice(Answer("flee"), fled, "the fight would cost it more")
    if not worths.view.decision.offer("fire-and-flee"):
        return
    if volley := aim(battle, unit, charger, reacting=True):
        short = flee_range(battle, unit, orderly=True)
        for way in ways:
            caught = chance_to_catch(way.reach, short, math.ceil(way.distance))
            fled -= (caught - _chance_of_catching(battle, way)) * worths.worth(unit)
        score = fled + volley_worth(worths, volley)
        yield Choice(Answer("fire-and-flee"), score, "a parting volley")


def _cost_of_fleeing(
    worths: Worths, unit: Regiment, charger: Regiment, ways: Sequence[Approach]
) -> float:
    """It may be caught, hurt by the ground, or never rally; and it may run through others."""
    battle = worths.battle
    bearing = away_from(unit, charger)
    start = unit.block.centred(unit.block.centre, bearing)
    route = [start, start.slid(bearing, MEAN_FLIGHT)]
    lost_in_flight = worths.flight_towards(unit, bearing)
    if unit.troop.has(FeignedFlight.name) and worths.rules.falling_back:
        lost_in_flight *= worths.weights.feigning
    escapes = math.prod(1 - _chance_of_catching(battle, way) for way in ways)
    escapes *= 1 - terrain_losses_on_route(battle, unit, route, "flee")
    escapes *= 1 - lost_in_flight
    cost = (1 - escapes) * worths.worth(unit) + worths.claims.stake(unit)
    for other in field.others(battle, unit.id, charger.id):
        if start.run_to(other.block, bearing) >= MEAN_FLIGHT:
            continue
        if other.side == unit.side:
            panics = 1 - chance_to_pass(battle, other, "Panic")
            cost += panics * worths.flight(other) * worths.worth(other)
        else:
            cost += worths.loss(unit, worths.rules.flight_through_foes / 6)
    return cost
