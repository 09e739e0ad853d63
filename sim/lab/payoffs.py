"""A table of plan against plan, as a zero-sum game: how to play it, and what is wrong with it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim.geometry.plane import Floats
from sim.lab.margins import ONE_LOOK

ROUNDS = 400
"""Of regret matching. A table of six by six is then solved to about 0.1%."""
PRIOR_GAMES = 4
"""A cell starts from what its row and its column suggest, as if from so many games."""
LEAST_WEIGHT = 0.05
SAMPLES = 200
CLEARLY = 2.0
"""Standard errors."""


def solve(tables: Floats) -> tuple[Floats, Floats]:
    """Each side's best mix of plans, for one table or a stack of them. Rows want high values.

    This is alternating regret matching+, whose weighted average converges to an equilibrium.
    """
    rows = np.ones(tables.shape[:-1])
    columns = np.ones((*tables.shape[:-2], tables.shape[-1]))
    row_regret = 0 * rows
    column_regret = 0 * columns
    row_sum = 0 * rows
    column_sum = 0 * columns
    rows = _mix(rows)
    columns = _mix(columns)
    for weight in range(1, ROUNDS + 1):
        row_regret = _regret(row_regret, rows, (tables * columns[..., None, :]).sum(-1))
        rows = _mix(row_regret)
        column_regret = _regret(column_regret, columns, -(tables * rows[..., None]).sum(-2))
        columns = _mix(column_regret)
        row_sum += weight**2 * rows
        column_sum += weight**2 * columns
    return _mix(row_sum), _mix(column_sum)


def _regret(so_far: Floats, mix: Floats, payoffs: Floats) -> Floats:
    got = (mix * payoffs).sum(-1, keepdims=True)
    return np.asarray(np.maximum(so_far + payoffs - got, 0))


def _mix(weights: Floats) -> Floats:
    weights = weights + 1e-12
    return np.asarray(weights / weights.sum(-1, keepdims=True))


@dataclass(frozen=True)
class Payoffs:
    """A row for each plan of the first side. A draw counts as half a win."""

    wins: Floats
    games: Floats
    stalled: Floats
    """The games that were stand-offs."""

    @cached_property
    def shares(self) -> Floats:
        """Kept off 0 and 1, so that every cell has an error."""
        return (self.wins + 0.5) / (self.games + 1)

    @cached_property
    def variances(self) -> Floats:
        share = (self.wins + 1) / (self.games + 2)
        return share * (1 - share) / (self.games + 1)

    @cached_property
    def _smoothed(self) -> Floats:
        shares = self.shares
        suggested = shares.mean(1, keepdims=True) + shares.mean(0) - shares.mean()
        prior = PRIOR_GAMES * suggested.clip(0.05, 0.95)
        return np.asarray((self.wins + prior) / (self.games + PRIOR_GAMES))

    @cached_property
    def mixes(self) -> list[Floats]:
        """By side, without plans that would hardly ever be used."""
        mixes = (np.where(mix < LEAST_WEIGHT, 0, mix) for mix in solve(self._smoothed))
        return [np.round(mix / mix.sum(), 6) for mix in mixes]

    def doubt(self, seed: int) -> Floats:
        """How much another game in each cell would tell.

        Of many tables that these games could have come from, it counts how often a cell is played
        in the solution, or could tempt a side away from it.
        """
        weight = self.games + PRIOR_GAMES
        generator = np.random.default_rng(seed)
        size = (SAMPLES, *self.games.shape)
        tables = generator.beta(self._smoothed * weight, (1 - self._smoothed) * weight, size)
        rows, columns = (mixes.mean(0) for mixes in solve(tables))
        return np.asarray(np.sqrt(np.outer(rows, columns)))

    def seen_by(self, side: int) -> "Payoffs":
        if side == 0:
            return self
        return Payoffs((self.games - self.wins).T, self.games.T, self.stalled.T)

    def dominant(self, side: int) -> int | None:
        """A plan that is clearly better than each other one, and against nothing seems worse."""
        own = self.seen_by(side)
        best = int(self.mixes[side].argmax())
        rivals = [plan for plan in range(len(own.games)) if plan != best]
        for rival in rivals:
            leads = own.shares[best] - own.shares[rival]
            variances = own.variances[best] + own.variances[rival]
            # By games and not by variance, so that no cell counts for more by its luck.
            weights = 1 / (1 / (own.games[best] + 1) + 1 / (own.games[rival] + 1))
            if weights @ leads < CLEARLY * np.sqrt(weights**2 @ variances):
                return None
            if (leads < -np.sqrt(variances)).any():
                return None
        return best if rivals and self.mixes[side][best] == 1 else None

    def stand_off(self) -> tuple[int, int] | None:
        """Two plans that mostly stall, and that neither side gains by leaving for a fight."""
        cells = [cell for cell in self._stalling() if not self._worth_breaking(*cell)]
        return max(cells, key=lambda cell: self.stalled[cell], default=None)

    def _stalling(self) -> Iterator[tuple[int, int]]:
        for row, column in np.argwhere(self.games).tolist():
            games = int(self.games[row, column])
            stalled = int(self.stalled[row, column])
            low, _ = ONE_LOOK.interval([(game < stalled, 1) for game in range(games)])
            if low > 0.5:
                yield row, column

    def _worth_breaking(self, row: int, column: int) -> bool:
        return self._gains(row, column) or self.seen_by(1)._gains(column, row)

    def _gains(self, row: int, column: int) -> bool:
        """Whether the rows that lead to a fight do better on the whole, or any does clearly."""
        fights: NDArray[np.bool_] = 2 * self.stalled[:, column] < self.games[:, column]
        leads = self.shares[fights, column] - self.shares[row, column]
        errors = np.sqrt(self.variances[fights, column])
        return bool(leads.sum() > 0 or (leads > CLEARLY * errors).any())
