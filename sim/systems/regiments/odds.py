"""The charts of close combat, and chances worked out from them."""

import math
from functools import cache

import numpy as np

from sim.systems.regiments.editions import Edition
from sim.systems.regiments.harm import Hit, saves, to_wound
from sim.systems.regiments.troops import Kit, Special, Troop


def to_hit(rules: Edition, skill: int, against: int) -> int:
    if skill > against:
        return rules.best_to_hit if skill > 2 * against else 3
    return 5 if against > 2 * skill else 4


def blow(rules: Edition, troop: Troop, charged: bool, first: bool, frontal: bool) -> Hit:
    """A rider's or foot soldier's hit. `first` is the first round of a combat."""
    strength, piercing = {
        Kit.HALBERD: (1, 1 + charged),
        Kit.GREAT_WEAPON: (2, 2),
        Kit.LANCE: (2 * charged, 2 * charged),
    }.get(troop.weapon or Kit.SPEAR, (0, 0))
    choppas = Special.CHOPPAS in troop.specials
    keen = choppas and charged and not rules.choppas_add_strength
    strength += troop.stats.s + (choppas and first and rules.choppas_add_strength)
    return Hit(strength, piercing + troop.piercing + keen, True, frontal, keen=keen)


def chance_to_hit(need: int) -> float:
    return (7 - max(2, need)) / 6 if need <= 6 else max(0, 10 - need) / 36


def chance_to_fell(rules: Edition, hit: Hit, troop: Troop) -> float:
    """That one hit costs a Wound."""
    chance = (7 - to_wound(rules, hit.strength, troop.stats.t)) / 6
    return chance * math.prod((need - 1) / 6 for _, need in saves(rules, troop, hit))


def chance_of_shot(rules: Edition, need: int, hit: Hit, troop: Troop, poisoned: bool) -> float:
    """That one die to hit costs a Wound."""
    fell, least = chance_to_fell(rules, hit, troop), to_wound(rules, hit.strength, troop.stats.t)
    if not poisoned or need > 6 or least > 6:
        return chance_to_hit(need) * fell
    venom = (6 if rules.poison_wounds else 7 - max(2, least - 2)) / (7 - least)
    return (chance_to_hit(need) + (venom - 1) / 6) * fell


@cache
def chance_of_total(dice: int, total: int) -> float:
    """That some D6 add up to at least a total."""
    spread = np.ones(1)
    for _ in range(dice):
        spread = np.convolve(spread, [0] + [1 / 6] * 6)
    return float(spread[max(0, total) :].sum())
