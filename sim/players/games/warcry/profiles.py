"""What fighters can do to each other by their printed profiles, wherever they stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.geometry.plane import Floats
from sim.systems.warcry.fighters import Fighter, Weapon, fighter
from sim.systems.warcry.stats import faces, to_hit

TYPICAL = Fighter(4, 4, 10, (Weapon(attacks=3, strength=4, damage=2, critical=3),))

AS_A_HEAD = 0.3
AS_A_FIGHTER = 0.7
"""A typical fighter's strength is 1: this much for counting at objectives, and for fighting."""
BLOWS_A_ROUND = 1.5
SHOTS_A_ROUND = 2
"""Attack actions. One who fights hand to hand spends some of its own on moving."""


def mean_damage(weapon: Weapon, toughness: int) -> float:
    need = to_hit(weapon.strength, toughness)
    return weapon.attacks * sum(faces(need, weapon.damage, weapon.critical)) / 6


def _best(weapons: Sequence[Weapon], victim: Fighter) -> float:
    return max((mean_damage(weapon, victim.toughness) for weapon in weapons), default=0.0)


@lru_cache(maxsize=512)
def rated(profile: Fighter) -> tuple[float, float, float]:
    """Its strength, and the typical fighters that a round of its blows and of its shots fells."""
    blows = _best([w for w in profile.weapons if not w.min_range], TYPICAL) / TYPICAL.wounds
    fire = _best([w for w in profile.weapons if not w.melee], TYPICAL) / TYPICAL.wounds
    taken = _best(TYPICAL.weapons, profile) / profile.wounds
    strength = AS_A_HEAD + AS_A_FIGHTER * (max(blows, fire) / taken) ** 0.5
    return strength, BLOWS_A_ROUND * blows, SHOTS_A_ROUND * fire


@dataclass(frozen=True)
class Profiles:
    """Of every model, in the battle's order. In a table, rows attack and columns are attacked."""

    fighters: tuple[Fighter, ...]
    radii: Floats
    wounds: Floats
    reaches: Floats
    """Of its shortest weapon, as a column."""
    ranges: Floats
    """Of its longest."""
    blows: Floats
    """The mean damage of one attack with its best weapon."""
    shots: Floats
    """The same with its longest."""


def profiles_of(battle: Battle) -> Profiles:
    models = battle.models.values()
    # An `id` is a safe key here: the cached value keeps each profile alive, so none is reused.
    key = "profiles", *[id(model.profile) for model in models]
    return battle.remember(key, lambda: _profiles(list(models)))


def _profiles(models: Sequence[Model]) -> Profiles:
    fighters = tuple(map(fighter, models))
    radii = np.array([model.footprint.radius for model in models])
    return Profiles(fighters, radii, *_tables(fighters))


@lru_cache(maxsize=16)
def _tables(fighters: tuple[Fighter, ...]) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    longest = [max(each.weapons, key=lambda weapon: weapon.range) for each in fighters]
    return (
        np.array([float(each.wounds) for each in fighters]),
        np.array([[min(weapon.range for weapon in each.weapons)] for each in fighters]),
        np.array([[weapon.range] for weapon in longest]),
        np.array([[_best(each.weapons, victim) for victim in fighters] for each in fighters]),
        np.array([[_best([weapon], victim) for victim in fighters] for weapon in longest]),
    )
