"""The book's charts: to hit, to wound, armour saves, critical hits and injuries."""

from dataclasses import dataclass
from typing import NamedTuple

from sim.engine.words import count, listed

AUTOMATIC = 1
"""The need of a roll that is not made, because it cannot fail."""
NO_ROLL = 7
"""The need of a roll that no D6 makes."""


# Mordheim, "Close combat"
def to_hit_in_melee(attackers_ws: int, defenders_ws: int) -> int:
    if defenders_ws == 0:
        return AUTOMATIC
    if attackers_ws > defenders_ws:
        return 3
    if defenders_ws > 2 * attackers_ws:
        return 5
    return 4


# Mordheim, "Shooting"
def to_hit_at_range(bs: int) -> int:
    return 7 - bs


COVER = -1
LONG_RANGE = -1
MOVED = -1
LARGE_TARGET = +1

# Mordheim, "Damage": the roll to wound, by Strength less Toughness
TO_WOUND = {
    +2: 2,  # or more
    +1: 3,
    0: 4,
    -1: 5,
    -2: 6,
    -3: 6,
    -4: NO_ROLL,  # or less
}


def to_wound(strength: int, toughness: int) -> int:
    return TO_WOUND[max(-4, min(+2, strength - toughness))]


# Mordheim, "Damage": how much worse an armour save is, by the Strength of the hit
SAVE_PENALTIES = {
    3: 0,  # or less
    4: 1,
    5: 2,
    6: 3,
    7: 4,
    8: 5,
    9: 6,  # or more
}


def save_penalty(strength: int) -> int:
    return SAVE_PENALTIES[max(3, min(9, strength))]


@dataclass(frozen=True)
class Critical:
    wounds: int
    ignores_armour: bool = False
    injury_bonus: int = 0

    def __str__(self) -> str:
        effects = [count(self.wounds, "wound")]
        if self.ignores_armour:
            effects.append("no armour save")
        if self.injury_bonus:
            effects.append(f"+{self.injury_bonus} to injure")
        return listed(effects)


NOT_CRITICAL = Critical(wounds=1)

# Mordheim, "Critical hits"
CRITICAL_HITS = {
    (1, 2): Critical(wounds=2),
    (3, 4): Critical(wounds=2, ignores_armour=True),
    (5, 6): Critical(wounds=2, ignores_armour=True, injury_bonus=2),
}


def critical_hit(roll: int) -> Critical:
    return next(critical for dice, critical in CRITICAL_HITS.items() if min(6, roll) in dice)


class InjuryChart(NamedTuple):
    """The least rolls that stun, and that put out of action. Any lower roll knocks down."""

    stunned_on: int
    out_on: int


# Mordheim, "Damage": 1–2 knocked down, 3–4 stunned, 5–6 out of action
INJURIES = InjuryChart(stunned_on=3, out_on=5)
CLUBS_STUN_ON = 2
