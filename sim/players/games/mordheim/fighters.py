"""What blows and shots are worth. Those still to be rolled are judged by the printed profiles."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from sim.engine.parts import Model
from sim.players.plans import Weights
from sim.systems.mordheim.abilities import SHOOTING
from sim.systems.mordheim.aiming import printed_range, shot_of
from sim.systems.mordheim.blows import attacks_in, parry_of, printed_bout
from sim.systems.mordheim.equipment import Missile
from sim.systems.mordheim.odds import Injuries, of_attacks, of_shots, printed_victim
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.warriors import Mark, Stats, Warrior, warrior

AVERAGE_LEAP = 3.5
_WORST_FIRST = Mark.STUNNED, Mark.KNOCKED_DOWN


@dataclass(frozen=True, eq=False)
class Fighter:
    """All that a fight to come depends on. Equal ones are one object, which is quick to hash."""

    profile: Warrior
    wounds: int = 1
    down: Mark | None = None


TYPICAL = Fighter(Warrior("", Stats(), ("club", "dagger")))


def fighter(model: Model) -> Fighter:
    down = next(filter(model.marks.__contains__, _WORST_FIRST), None) if model.marks else None
    return _fighter(warrior(model), model.wounds, down)


def knocked_down_as(model: Model) -> Fighter:
    return _fighter(warrior(model), model.wounds, Mark.KNOCKED_DOWN)


_fighter = lru_cache(maxsize=1024)(Fighter)


@lru_cache(maxsize=8192)
def blows(attacker: Fighter, victim: Fighter, charging: bool = False) -> Injuries:
    if victim.down is Mark.STUNNED:
        return Injuries(out=1.0)
    ours = attacker.profile
    theirs = victim.profile
    fallen = bool(victim.down)
    bout = printed_bout(ours, theirs, charging, fallen)
    struck = printed_victim(theirs, victim.wounds, bout.theirs, ours, fallen)
    return of_attacks(attacks_in(bout), struck, parry_of(bout, theirs.stat("s", bout.theirs)))


@lru_cache(maxsize=8192)
def shot(shooter: Fighter, victim: Fighter, penalty: int = 0) -> Injuries:
    """With the weapon of longest range."""
    ours = shooter.profile
    missile = longest(shooter.profile)
    if missile.entangles:
        return Injuries()
    attack, modifiers, shots = shot_of(ours, missile.name, victim.profile, ours.stat("s", SHOOTING))
    if not missile.line:
        need = 7 - ours.stat("bs", SHOOTING) - sum(each.value for each in modifiers) + penalty
        attack = attack._replace(need=max(2, need))
    return of_shots(attack, shots, printed_victim(victim.profile, victim.wounds, SHOOTING, ours))


@lru_cache(maxsize=1024)
def longest(profile: Warrior) -> Missile:
    """With the range that his skills give it. One that he can use only once comes last."""
    missile = max(profile.missiles, key=lambda missile: (not missile.once, missile.range))
    return replace(missile, range=printed_range(profile, missile))


def charge_of(profile: Warrior) -> float:
    """The inches that he can expect to charge."""
    return float(profile.haste * profile.stats.m + AVERAGE_LEAP * profile.has(Trait.LEAPS))


class Rating(NamedTuple):
    strength: float
    """In average models."""
    blows: float
    fire: float
    """How often its blows, and its shots, fell a typical warrior in a turn."""


@lru_cache(maxsize=512)
def rated(profile: Warrior) -> Rating:
    own = Fighter(profile, profile.stats.w)
    dealt = blows(own, TYPICAL).felled
    fire = shot(own, TYPICAL, 0).felled if profile.missiles else 0.0
    taken = max(0.02, blows(TYPICAL, own).felled)
    if profile.missiles and (longest(profile).range < 12 or longest(profile).once):
        fire /= 4  # It gets one shot, at best, before the fight.
    # Every loss counts alike towards a rout, so the best are worth only a little more.
    strength = 0.4 + 0.6 * ((dealt + fire / 2) / taken) ** 0.5
    return Rating(strength, dealt, 1.5 * fire)


def in_melee(odds: Injuries, weights: Weights) -> float:
    """The share of a model that these take. One that falls in a fight is often finished there."""
    fallen = weights.melee_stun * odds.stunned + weights.melee_knock_down * odds.knocked_down
    return odds.out + fallen + weights.flesh_wound * odds.wounded


def at_range(odds: Injuries, weights: Weights) -> float:
    fallen = weights.shot_stun * odds.stunned + weights.shot_knock_down * odds.knocked_down
    return odds.out + fallen + weights.flesh_wound * odds.wounded


@lru_cache(maxsize=16384)
def clash(charger: Fighter, target: Fighter, weights: Weights) -> tuple[float, float]:
    """The shares of the target and of the charger that the round of a charge takes."""
    odds = blows(charger, target, True)
    answer = 0.0 if target.down else (1 - odds.felled) * in_melee(blows(target, charger), weights)
    return in_melee(odds, weights), answer
