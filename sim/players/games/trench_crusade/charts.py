"""The rules' odds for each profile, in charts, for judging attacks that are not yet on offer.

A chart is read by the gap in whole inches, the dice lost, and the victim's armour. It gives the
chances of Out of Action and Down, and the Blood that is drawn.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from sim.engine.hooks import Tally
from sim.geometry.plane import Floats
from sim.systems.trench_crusade.armoury import Weapon
from sim.systems.trench_crusade.attacks import LONG_RANGE, handling, hit_of, injury_odds_of
from sim.systems.trench_crusade.field import MELEE
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.troops import BEST_ARMOUR, Soldier

FURTHEST = 60
"""The longest range of any weapon."""
MOST_LOST = 3
FELLING = slice(2)
"""The entries for Out of Action and Down."""
GAPS = np.arange(FURTHEST + 1)
LONGEST_CHARGE = 12
INTO_MELEE = 0.25
"""Half of such shots stray, and few are taken."""


FOOTINGS = FREE, DOWN, VICTIM_IN_MELEE, IN_MELEE = range(4)
"""How an attacker stands to its victim. Each overrules those before it."""


def harm(weapon: Weapon, net: int, armour: int, long: bool, finishing: bool = False) -> Floats:
    """What one attack does."""
    out, down, minor = injury_odds_of(weapon, net, armour, long=long, finishing=finishing)
    extra = len(hit_of(weapon, False).draws_blood) * (out + down + minor)
    return np.array((out, down, minor + extra))


@lru_cache(maxsize=1024)
def _chart(weapon: Weapon, net: int, long: bool = False, finishing: bool = False) -> Floats:
    """By dice lost and armour."""
    armours = range(0, BEST_ARMOUR - 1, -1)
    losses = range(MOST_LOST + 1)
    return np.array([[harm(weapon, net - n, a, long, finishing) for a in armours] for n in losses])


def _better(first: Floats, second: Floats) -> Floats:
    """Cell by cell, whichever fells more."""
    fells_more = second[..., FELLING].sum(axis=-1) > first[..., FELLING].sum(axis=-1)
    return np.where(fells_more[..., None], second, first)


@lru_cache(maxsize=512)
def shots(skill: int, guns: tuple[Weapon, ...], fired: int = 0) -> Floats:
    """All that is left of an activation's shooting, with the best of some guns."""
    best = np.zeros((len(GAPS), MOST_LOST + 1, 1 - BEST_ARMOUR, 3))
    for gun in guns:
        net = skill + gun.dice
        far_net = net if gun.rules.ignores_long_range else net + LONG_RANGE.value
        chart = np.zeros_like(best)
        chart[gun.range >= GAPS] = _chart(gun, far_net, long=True)
        chart[gun.range / 2 >= GAPS] = _chart(gun, net)
        best = _better(best, chart * gun.automatic * (gun.actions - fired))
    return best


@lru_cache(maxsize=512)
def blows(profile: Soldier, finishing: bool = False) -> Floats:
    """A Fight action with both hands. This chart has no gap."""
    total = np.zeros((MOST_LOST + 1, 1 - BEST_ARMOUR, 3))
    for hand, weapon in enumerate(profile.hands):
        net = profile.melee + Tally(handling(weapon, hand > 0)).total
        total += _chart(weapon, net, finishing=finishing) * weapon.cleave
    return total


def light_guns(profile: Soldier, guns: Sequence[Weapon]) -> tuple[Weapon, ...]:
    """Those that it can fire after moving."""
    return tuple(gun for gun in guns if not profile.weighed_down_by(gun))


@lru_cache(maxsize=256)
def _threats(profile: Soldier) -> Floats:
    """The best attack of a whole activation, move and all, by its footing first."""

    def fire(pace: float) -> Floats:
        moving = shots(profile.ranged, light_guns(profile, profile.guns))
        closer = moving[np.maximum(GAPS - int(pace), 0)]
        return _better(shots(profile.ranged, profile.guns), closer)

    def charge(share: float) -> Floats:
        reaches = np.minimum(profile.movement + np.arange(1, 7), LONGEST_CHARGE) * share + MELEE
        chances = (reaches >= GAPS[:, None]).mean(axis=1)
        chart: Floats = np.multiply.outer(chances, blows(profile))
        return chart

    by_footing = {
        FREE: _better(fire(profile.movement), charge(1)),
        DOWN: _better(fire(profile.movement / 2), charge(1 / 2)),
        VICTIM_IN_MELEE: _better(fire(profile.movement) * INTO_MELEE, charge(1)),
        IN_MELEE: charge(0),
    }
    return np.array([by_footing[footing] for footing in FOOTINGS])


@lru_cache(maxsize=16)
def threats(profiles: tuple[Soldier, ...]) -> Floats:
    """Those of several profiles, side by side."""
    return np.array([_threats(profile) for profile in profiles])


_NETS = np.arange(-6, 4)
_PASSES = np.array([passes(net) for net in _NETS.tolist()])


def passing(nets: Floats) -> Floats:
    """The chance of each success roll. Dice that are only sometimes lost count in part."""
    chances: Floats = np.interp(nets, _NETS, _PASSES)
    return chances
