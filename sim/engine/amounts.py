"""Amounts that a file may give as dice: `3`, `D6`, `2D6+1`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np

from sim.engine.dice import Roll

MOST_DICE = 10
MOST_SIDES = 100
MOST_PLAIN = 1000

Amount = Annotated[str, "amount"]
"""A number or dice, spelt as `Formula` spells it. Empty for none."""

Count = Annotated[str, "count"]
"""A whole number, or a share such as `50%`. Empty for none."""

_MEAN_D66 = 38.5

_DICE = re.compile(r"(\d{0,4})d(\d{1,4})([-+]\d{1,3})?")


@dataclass(frozen=True)
class Formula:
    count: int
    sides: int
    plus: float

    def __str__(self) -> str:
        if not self.count:
            return f"{self.plus:.10g}"
        dice = f"{self.count if self.count > 1 else ''}D{self.sides}"
        return f"{dice}{self.plus:+g}" if self.plus else dice

    @property
    def _tens(self) -> bool:
        """A D66 is two D6, read as tens and units."""
        return (self.count, self.sides) == (1, 66)

    def odds(self) -> dict[float, float]:
        """The chance of each result, lowest first."""
        if self._tens:
            return {10 * a + b + self.plus: 1 / 36 for a in range(1, 7) for b in range(1, 7)}
        chances = np.ones(1)
        for _ in range(self.count):
            chances = np.convolve(chances, np.full(self.sides, 1 / self.sides))
        return {n + self.plus: chance for n, chance in enumerate(chances.tolist(), self.count)}

    @property
    def mean(self) -> float:
        if self._tens:
            return self.plus + _MEAN_D66
        return self.plus + self.count * (self.sides + 1) / 2

    async def roll(self, label: str) -> float:
        if self._tens:
            return 10 * await Roll("tens") + await Roll(label) + self.plus
        return self.plus + (await Roll(label, self.count, self.sides) if self.count else 0)


@lru_cache(maxsize=1024)
def formula(typed: str) -> Formula:
    """Raises ValueError with the cause."""
    text = "".join(typed.lower().replace("−", "-").split())
    if match := _DICE.fullmatch(text):
        count = int(match[1] or 1)
        sides = int(match[2])
        if not (1 <= count <= MOST_DICE and 2 <= sides <= MOST_SIDES):
            raise ValueError(
                f"{typed!r} is out of range: 1 to {MOST_DICE} dice, of 2 to {MOST_SIDES} sides."
            )
        return Formula(count, sides, int(match[3] or 0))
    if not re.fullmatch(r"\+?(\d+\.?\d*|\.\d+)", text) or float(text) > MOST_PLAIN:
        raise ValueError(
            f'{typed!r} is neither dice nor a number from 0 to {MOST_PLAIN}. Write 3, "D6" or '
            '"2D6+1".'
        )
    return Formula(0, 0, float(text))
