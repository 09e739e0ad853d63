"""The success roll and the injury chart, and their exact chances."""

from collections import Counter
from fractions import Fraction
from functools import cache
from math import comb
from typing import NamedTuple

# Trench Crusade, "Profile and dice": the least total for each result of a success roll
SUCCESS = 7
CRITICAL = 12

# Trench Crusade, "Injury": the least total for each result. Less than 2 does nothing.
MINOR = 2  # 1 Blood
DOWN = 7  # Down and 1 Blood, or 2 Blood if it was Down already
OUT = 9  # Out of Action


@cache
def totals(net: int, keep: int = 2) -> dict[int, Fraction]:
    """The chance of each sum of the best `keep` dice, or the worst if `net` is negative."""
    thrown = keep + abs(net)
    faces = range(1, 7) if net < 0 else range(6, 0, -1)
    ways: Counter[int] = Counter()
    # Go through the faces from the end that counts, choosing how many dice show each.
    # `so_far` counts the ways in which fewer than `keep` dice have made each total.
    so_far = Counter({(0, 0): 1})
    for faces_left, face in zip(range(5, -1, -1), faces, strict=True):
        before = so_far
        so_far = Counter()
        for (kept, total), count in before.items():
            left = thrown - kept
            for showing in range(left + 1):
                orders = count * comb(left, showing)
                if kept + showing < keep:
                    so_far[kept + showing, total + face * showing] += orders
                else:  # Enough are kept, so the other dice may show any of the later faces.
                    ways[total + face * (keep - kept)] += orders * faces_left ** (left - showing)
    return {total: Fraction(count, 6**thrown) for total, count in ways.items()}


def exactly(least: int, net: int, keep: int = 2) -> Fraction:
    """The chance of a sum of `least` or more."""
    return sum((p for total, p in totals(net, keep).items() if total >= least), Fraction())


@cache
def chance_of(least: int, net: int, keep: int = 2) -> float:
    return float(exactly(least, net, keep))


def passes(net: int) -> float:
    return chance_of(SUCCESS, net)


class InjuryOdds(NamedTuple):
    """The chances of the three injuries."""

    out: float
    down: float
    minor: float


@cache
def injuries(net: int, modifier: int, keep: int = 2, tough: bool = False) -> InjuryOdds:
    """For a victim that is `tough`, Out of Action is only Down."""
    out = 0.0 if tough else chance_of(OUT - modifier, net, keep)
    down_or_worse = chance_of(DOWN - modifier, net, keep)
    minor_or_worse = chance_of(MINOR - modifier, net, keep)
    return InjuryOdds(out, down_or_worse - out, minor_or_worse - down_or_worse)
