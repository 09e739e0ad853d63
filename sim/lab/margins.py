"""Shares and differences, with 95% intervals."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from sim.engine.words import percent, signed

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Share:
    count: int
    of: int
    low: float
    high: float

    @classmethod
    def among(cls, trials: Iterable[tuple[int, bool]]) -> "Share":
        """Wilson's interval over games given as a seed and whether they count.

        Games on one seed share their dice. As far as they also end alike, they count as fewer.
        """
        hits: Counter[int] = Counter()
        games: Counter[int] = Counter()
        for seed, hit in trials:
            hits[seed] += hit
            games[seed] += 1
        count, total = hits.total(), games.total()
        if not total:
            return cls(0, 0, 0.0, 1.0)
        share, size = count / total, float(len(games))
        if 0 < count < total:
            spread = math.fsum((hits[seed] - share * n) ** 2 for seed, n in games.items())
            size = total / max(1.0, spread / (total * share * (1 - share)))
        middle = (share + Z * Z / (2 * size)) / (1 + Z * Z / size)
        margin = Z * math.sqrt(share * (1 - share) / size + (Z / (2 * size)) ** 2)
        margin /= 1 + Z * Z / size
        return cls(count, total, abs(round(middle - margin, 9)), round(middle + margin, 9))

    @property
    def share(self) -> float:
        return self.count / self.of if self.of else 0.0

    @property
    def interval(self) -> str:
        return f"{self._percent(self.low)} to {self._percent(self.high)}"

    def __str__(self) -> str:
        return f"{self._percent(self.share)} ({self.interval})" if self.of else "no games"

    def _percent(self, figure: float) -> str:
        """Within 1% of never or always, whole numbers would hide both the share and its margin."""
        return f"{figure:.2%}" if 0 < min(self.share, 1 - self.share) < 0.01 else percent(figure)


@dataclass(frozen=True)
class Shift:
    """How far a share moved between two variants that played the same seeds."""

    change: float
    low: float
    high: float
    seeds: int

    @classmethod
    def of(cls, differences: Sequence[float]) -> "Shift":
        """Agresti and Min's interval for pairs, whose two added pairs keep a small sample wide."""
        seeds, total = len(differences), math.fsum(differences)
        size = seeds + 2
        middle = total / size
        spread = (math.fsum(d * d for d in differences) + 1) / size - middle**2
        margin = Z * math.sqrt(spread / size)
        low, high = max(-1.0, middle - margin), min(1.0, middle + margin)
        return cls(round(total / max(1, seeds), 9), round(low, 9), round(high, 9), seeds)

    @property
    def clear(self) -> bool:
        return self.low > 0 or self.high < 0

    def __str__(self) -> str:
        change, low, high = (signed(round(100 * n)) for n in (self.change, self.low, self.high))
        return f"{change} in 100 ({low} to {high}): " + (
            "a real change" if self.clear else "could be chance"
        )
