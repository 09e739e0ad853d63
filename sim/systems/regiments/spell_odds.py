"""What the dice of magic mean, and the chances that follow."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from sim.engine.offers import Offer, Option
from sim.engine.words import count, percent
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.miscasts import Mishap, chance_of_mishap
from sim.systems.regiments.nerve import DOUBLE_ONE

LEAST_TOTAL = 3
"""Dice that come to less never cast or dispel, whatever is added to them."""


class Throw(NamedTuple):
    """All that matters of a handful of dice."""

    total: int
    sixes: int
    """Counted no further than two."""

    @classmethod
    def of(cls, dice: Sequence[int]) -> "Throw":
        return cls(sum(dice), min(2, dice.count(6)))

    @property
    def unstoppable(self) -> bool:
        return self.sixes >= 2

    def reaches(self, needed: int) -> bool:
        """Whether it casts, or dispels."""
        return self.unstoppable or self.total >= max(LEAST_TOTAL, needed)

    def miscasts(self, rules: Edition) -> bool:
        return self.unstoppable if rules.power_dice else self.total == DOUBLE_ONE

    def remark(self, verb: str) -> str:
        """What overrides the total, if anything does."""
        if self.unstoppable:
            return f"A double 6 always {verb}."
        if self.total < LEAST_TOTAL:
            return "Dice that come to less than 3 always fail."
        return ""


@cache
def throws(dice: int) -> Mapping[Throw, float]:
    if not dice:
        return {Throw(0, 0): 1.0}
    found: dict[Throw, float] = defaultdict(float)
    for (before, chance), die in product(throws(dice - 1).items(), range(1, 7)):
        found[Throw(before.total + die, min(2, before.sixes + (die == 6)))] += chance / 6
    return found


@cache
def chance_to_reach(dice: int, needed: int) -> float:
    """That some dice cast or dispel."""
    return sum(chance for throw, chance in throws(dice).items() if throw.reaches(needed))


def dispel_needs(rules: Edition, total: int, bonus: int) -> int:
    """What the dice must come to against a spell that was cast with a total."""
    to_equal = total - bonus
    return to_equal if rules.power_dice else to_equal + 1


def dice_offers(most: int, needed: int) -> list[Offer[int]]:
    return [
        Option(str(n), count(n, "die", "dice"), n, hint=percent(chance_to_reach(n, needed)))
        for n in range(1, most + 1)
    ]


class Dispeller(NamedTuple):
    """The attempt that a spell is to meet. With no dice there is none."""

    dice: int = 0
    bonus: int = 0


class SpellOdds(NamedTuple):
    takes_effect: float
    miscasts: float


@cache
def spell_odds(rules: Edition, dice: int, value: int, bonus: int, foe: Dispeller) -> SpellOdds:
    """For a spell of this casting value. A dispeller's own mishap is taken to be a failure."""

    def survives(total: int) -> float:
        return 1 - chance_to_reach(foe.dice, dispel_needs(rules, total, foe.bonus))

    effect = miscast = 0.0
    for throw, chance in throws(dice).items():
        if throw.miscasts(rules):
            miscast += chance
        if throw.unstoppable:
            effect += chance
        elif throw.reaches(value - bonus):
            effect += chance * survives(throw.total + bonus)
        elif throw.miscasts(rules):
            perfect = chance_of_mishap(Mishap.SIDE_STOPS)
            barely = chance_of_mishap(Mishap.WIZARD_STOPS)
            effect += chance * (perfect + barely * survives(value))
    return SpellOdds(effect, miscast)
