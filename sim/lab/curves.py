"""What the games so far say about how the first force's share changes with a key.

Many S-shaped curves are weighed by how well each explains the games. They differ in where they
turn, how steeply, which way, and where they level off, so every game informs every value.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from sim.geometry.plane import Floats
from sim.lab.verdict import LOPSIDED

_TURNS = np.concatenate([np.linspace(0, 1, 101), [-1, -0.5, -0.25, -0.1, 1.1, 1.25, 1.5, 2]])
_WIDTHS = np.geomspace(0.004, 1.5, 9)
"""Both are in shares of the range."""
_LIMITS = {0.48: 0.6, 0.3: 0.25, 0.15: 0.15}
"""How far from even a curve levels off, and how likely that is beforehand."""
_OUTSIDE = 5
"""How much more likely each turn outside the range is than one inside."""
MISFIT_GAMES = 60
"""A value with this many games is judged as much by them as by the curves."""
MOSTLY_DRAWN = 0.75
LEAVE_ALONE = 0.03
"""A change must promise to bring the share this much nearer to even."""


class Record(NamedTuple):
    """The games at one value."""

    wins: int
    decided: int
    games: int


@lru_cache(maxsize=1)
def _curves(places: tuple[float, ...]) -> tuple[Floats, Floats]:
    """Each curve's share at each place from 0 to 1, and the log of its weight beforehand."""
    shares = []
    weights = []
    turn_weights = np.where((_TURNS < 0) | (_TURNS > 1), _OUTSIDE, 1)
    for width, way in product(_WIDTHS, (1, -1)):
        rise = 0.5 + 0.5 * np.tanh(way * (np.array(places) - _TURNS[:, None]) / (2 * width))
        for below, above in product(_LIMITS, repeat=2):
            shares.append(0.5 - below + (below + above) * rise)
            weights.append(turn_weights * _LIMITS[below] * _LIMITS[above])
    return np.concatenate(shares), np.log(np.concatenate(weights))


class Fit:
    def __init__(
        self, values: Sequence[float], records: Mapping[float, Record], present: float | None
    ) -> None:
        self._values = values
        span = values[-1] - values[0] or 1
        curves, log_weights = _curves(tuple((value - values[0]) / span for value in values))
        wins, decided, games = np.array([records.get(v, Record(0, 0, 0)) for v in values]).T
        tried = games > 0
        log_weights = log_weights + np.log(curves[:, tried]) @ wins[tried]
        log_weights += np.log(1 - curves[:, tried]) @ (decided - wins)[tried]
        weights = np.exp(log_weights - log_weights.max())
        weights /= weights.sum()

        mean = weights @ curves
        variance = weights @ (curves - mean) ** 2
        mean = (MISFIT_GAMES * mean + wins) / (MISFIT_GAMES + decided)
        # A value at which nobody wins is not a fair one.
        barred = np.zeros(len(values))
        if tried.any():
            drawn = np.interp(values, np.array(values)[tried], 1 - decided[tried] / games[tried])
            barred += drawn > MOSTLY_DRAWN
        errors = np.sqrt((mean - 0.5) ** 2 + variance)
        kept = LEAVE_ALONE * (np.array(values) == present)
        best = int(np.round(errors + barred - kept, 9).argmin())
        self.best = values[best]
        self.error = float(errors[best])
        """How far from even the share at the best value is likely to be."""

        gaps = np.abs(curves - 0.5) + barred
        self._fairest = np.bincount(gaps.argmin(axis=1), weights, len(values))
        self.certainty = float(self._fairest[best])
        """The chance that no other value is fairer."""
        reachable = float(weights @ (gaps.min(axis=1) <= LOPSIDED - 0.5))
        # No curve fits a hump, so the best value's own games must agree.
        own_gap = abs((wins[best] + 1) / (decided[best] + 2) - 0.5)
        self.hopeless = bool(reachable < 0.02 and own_gap > LOPSIDED - 0.5)

    def quantile(self, chance: float) -> float:
        """The fairest value is at most this, with that chance."""
        index = np.searchsorted(np.round(self._fairest.cumsum(), 9), chance)
        return self._values[min(int(index), len(self._values) - 1)]
