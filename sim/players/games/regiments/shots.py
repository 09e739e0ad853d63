"""Whom to shoot, and what Wounds and Panic are worth."""

from collections.abc import Iterator

from sim.engine.offers import Answer
from sim.geometry.plane import Floats
from sim.players.choice import Choice
from sim.players.games.regiments.worths import Worths
from sim.systems.regiments.aiming import Aim
from sim.systems.regiments.flight import losses_to_panic
from sim.systems.regiments.nerve import chance_to_pass, fearless
from sim.systems.regiments.rows import Kit
from sim.systems.regiments.shooting import aims, key_of
from sim.systems.regiments.units import Regiment

UNLIKELY = 0.01
RAPID_FIRE = 0.7
"""About what each of several shots is worth, beside a single one."""
ARTILLERY = 2.5
"""About how many models one shot from a war machine strikes."""


def rate_of_fire(missile: Kit) -> float:
    """Roughly, in single shots."""
    return max(1.0, RAPID_FIRE * missile.shots) if missile.fires == "shots" else ARTILLERY


def panic_cost(worths: Worths, unit: Regiment) -> float:
    """Of one Panic test."""
    if unit.fleeing or fearless(worths.battle, unit):
        return 0.0
    fails = 1 - chance_to_pass(worths.battle, unit, "Panic")
    lost = worths.weights.panic * worths.flight(unit) * worths.worth(unit)
    return fails * (lost + worths.claims.stake(unit))


def harm_cost(worths: Worths, target: Regiment, odds: Floats) -> float:
    """From the chance of each number of wounds, with the Panic that they might bring."""
    chances: list[float] = odds.tolist()
    cost = sum([chance * worths.wounds(target, n) for n, chance in enumerate(chances) if n])
    enough = losses_to_panic(worths.battle, target) * target.troop.stats.w
    tests = sum(chances[enough : worths.wounds_left(target)])
    if tests > UNLIKELY:
        cost += tests * panic_cost(worths, target)
    return cost


def volley_worth(worths: Worths, volley: Aim) -> float:
    return harm_cost(worths, volley.target, volley.odds(worths.battle))


def volleys(worths: Worths, unit: Regiment) -> Iterator[Choice]:
    for volley in aims(worths.battle, unit):
        answer = Answer(key_of(volley), unit.ensign)
        yield Choice(answer, volley_worth(worths, volley), "its best target")
