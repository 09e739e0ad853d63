"""After a combat: whether to be Stubborn, whether to press on, and which way to face."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sim.engine.offers import Answer, Option
from sim.geometry.blocks import Block, Face, swerve
from sim.geometry.plane import bearing_to
from sim.players.choice import Choice
from sim.players.games.regiments.blocks import Blocks
from sim.players.games.regiments.charging import MEAN_FLIGHT
from sim.players.games.regiments.combats import (
    charge_worth,
    combat_worth,
    duel_worth,
    present_combat,
)
from sim.players.games.regiments.ground import terrain_losses_on_route
from sim.players.games.regiments.moving import add_standing, positions_of
from sim.players.games.regiments.objectives import destination_of, enemy_to_fight
from sim.players.games.regiments.threat_map import ThreatMap
from sim.players.games.regiments.worths import Worths
from sim.players.jobs import nearest_point
from sim.players.positions import Positions
from sim.systems.regiments import field
from sim.systems.regiments.aftermath import Beaten
from sim.systems.regiments.combat_odds import fates_of
from sim.systems.regiments.distances import chance_to_catch, flee_range
from sim.systems.regiments.editions import COMBAT
from sim.systems.regiments.fights import Fights
from sim.systems.regiments.giving_ground import GIVE_GROUND_INCHES
from sim.systems.regiments.results import FALL_BACK, FLEE, GIVE_GROUND, BreakTest
from sim.systems.regiments.units import Regiment, regiment


def stubbornness(worths: Worths, unit: Regiment, test: BreakTest) -> Iterator[Choice]:
    fates = fates_of(test)
    falling_back = worths.weights.falling_back * worths.worth(unit) + worths.claims.stake(unit)
    tested = fates.get(FLEE, 0) * worths.loss(unit, 1.0) + fates.get(FALL_BACK, 0) * falling_back
    yield Choice(Answer("stubborn"), -falling_back, "no risk of a rout")
    yield Choice(Answer("test"), -tested, "it will likely stand")


def _standings(worths: Worths, unit: Regiment, blocks: Sequence[Block]) -> Positions:
    places = Blocks.of(blocks)
    positions = positions_of(places)
    if not worths.enemies:
        return positions
    clock = worths.battle.clock
    we_move_next = clock.phase == COMBAT and clock.side != unit.side and bool(worths.turns_after)
    add_standing(worths, unit, ThreatMap(worths, unit, places), positions, we_move_next)
    return positions


def _run_on(worths: Worths, unit: Regiment, bearing: float) -> tuple[float, str]:
    """What running on is worth beside staying, for where it would end, and the chief reason."""
    battle = worths.battle
    block = unit.block
    start = block.centred(block.centre, bearing)
    roll = flee_range(battle, unit)
    rest = [each for each in field.others(battle, unit.id) if not start.overlaps(each.block)]
    room, met = field.run(battle, start, bearing, roll.longest, rest)
    end = start.slid(bearing, min(room, MEAN_FLIGHT))
    lost = terrain_losses_on_route(battle, unit, [start, end], "pursue")
    reasons = {"the ground is dangerous": -worths.weights.toll * worths.worth(unit) * lost}
    if isinstance(met, Regiment) and met.side != unit.side and (met.fleeing or worths.turns_after):
        gain = worths.worth(met)
        if not met.fleeing:
            face = met.block.face_to(block.centre)
            gain = charge_worth(worths, unit, met, face, worths.turns_after - 1)
        reason = f"on into {met.name}" if gain > 0 else f"{met.name} would be in the way"
        reasons[reason] = roll.chance(room) * gain
    positions = _standings(worths, unit, [block, end])
    for reason, each in positions.features.items():
        reasons[reason] = worths.weights.afterwards * float(each[1] - each[0])
    total = sum(reasons.values())
    if not total:
        return total, ""
    chief = max if total > 0 else min
    return total, chief(reasons, key=reasons.__getitem__)


def _parted(worths: Worths, beaten: Beaten) -> Worths:
    """As things will stand when the losers have run."""
    battle = worths.battle.copy()
    fights = battle.state(Fights).left_by(beaten.winner)
    for id in beaten.fates:
        fights = fights.left_by(id)
        battle.note("Imagined.", fights, regiment(battle, id).but(placed=False))
    return Worths(replace(worths.view, battle=battle))


def pursuits(worths: Worths, beaten: Beaten) -> Iterator[Choice]:
    battle = worths.battle
    unit = regiment(battle, beaten.winner)
    objection = ""
    for offer in worths.view.decision.open():
        if not isinstance(offer, Option) or not offer.value:
            continue
        foe = regiment(battle, offer.value)
        fate = beaten.fates[foe.id]
        bearing = bearing_to(unit.block.centre, foe.block.centre)
        if fate == GIVE_GROUND:
            gain, extra, reason = _following_up(worths, unit, bearing)
            why = "to keep them in the fight"
        else:
            extra, reason = _run_on(_parted(worths, beaten), unit, bearing)
            quarry_range = flee_range(battle, foe, orderly=fate == FALL_BACK)
            caught = chance_to_catch(flee_range(battle, unit), quarry_range)
            if fate == FLEE:
                gain = caught * (1 - worths.flight(foe)) * worths.worth(foe)
                why = "to run them down"
            else:
                gain = caught * _charging_again(worths, unit, foe)
                why = "to charge them again"
        yield Choice(Answer(offer.key), gain + extra, why if gain > extra else reason)
        objection = reason if extra < gain else "another round would go against it"
    yield Choice(Answer("stay"), 0.0, objection)


def _following_up(worths: Worths, unit: Regiment, bearing: float) -> tuple[float, float, str]:
    """What another round is worth, and what the step forward is, with its reason."""
    gain = 0.0
    if worths.turns_after:
        gain = combat_worth(worths, present_combat(worths, unit), worths.turns_after - 1)
        gain += worths.weights.pressing * worths.worth(unit)
    places = Blocks.of([unit.block, unit.block.slid(bearing, GIVE_GROUND_INCHES)])
    changes = [(float(each[1] - each[0]), why) for why, each in worths.claims.worths(unit, places)]
    _, reason = max(changes, key=lambda change: abs(change[0]), default=(0, ""))
    return gain, sum(change for change, _ in changes), reason


def _charging_again(worths: Worths, unit: Regiment, foe: Regiment) -> float:
    if not worths.turns_after:
        return 0.0
    gain = duel_worth(worths, unit, foe, Face.FRONT, worths.turns_after - 1)
    return gain + worths.weights.pressing * worths.worth(unit)


def overruns(worths: Worths, unit: Regiment) -> Iterator[Choice]:
    worth, reason = _run_on(worths, unit, unit.facing)
    yield Choice(Answer("chase"), worth, reason)
    reforming = worths.weights.reforming * worths.worth(unit)
    yield Choice(Answer("stay"), reforming, reason if worth < 0 else "to reform")


def reforms(worths: Worths, unit: Regiment) -> Iterator[Choice]:
    """Facing any of the enemies, or its errand."""
    block = unit.block
    weights = worths.weights
    hunted = enemy_to_fight(worths, unit, busy=True)
    if not hunted:
        return
    foes = [
        each for each in worths.enemies if block.near(each.block, worths.charge_range(each).longest)
    ]
    enemy, _ = hunted
    aim = enemy.block.centre
    why = f"to face {enemy.name}"
    if to := destination_of(worths, unit):
        spot = nearest_point(to.area, block.centre)
        if block.distance(spot) > block.radius:
            aim = spot
            why = to.reason
    wanted = bearing_to(block.centre, aim)
    turn = swerve(block.facing, wanted)
    facings = [block.facing + turn * share for share in (0, 1, 0.7, 0.4)]
    facings += [bearing_to(block.centre, foe.block.centre) for foe in foes]
    positions = _standings(worths, unit, [block.centred(block.centre, each) for each in facings])
    astray = np.array([block.arc(swerve(each, wanted)) for each in facings])
    positions.add(why, -weights.closing * weights.turning * worths.worth(unit) * astray)
    positions.scores[0] += weights.inertia * worths.worth(unit)
    for row in positions.best_rows():
        answer = Answer("reform", None, (), round(facings[row] % 360, 3), unit.abreast)
        yield Choice(answer, positions.gain(row), positions.reason(row))
