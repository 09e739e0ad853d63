"""Plan against plan: fill in the table, solve it, and try the solution on fresh seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from sim.engine.errors import BadInput
from sim.engine.rule import Scenario
from sim.lab.experiment import Batch, Experiment, Stage, Terms
from sim.lab.games import set_up
from sim.lab.margins import Confidence, Share
from sim.lab.payoffs import Payoffs
from sim.lab.played import Fixture, Played
from sim.players.plans import Plan
from sim.players.quick import Quick

CHOOSING = 0
TRYING = 1
"""The two batches."""
TRYING_SHARE = 0.35
"""Of all the seeds."""
EVEN_SHARE = 0.55
"""Of the choosing seeds, those that are spread evenly. The rest go where they tell."""
REFINEMENTS = 4
LONG_LULL = 8
"""Rounds. A game that has so many in a row without a kill was a stand-off, however it ended."""


def suitable_plans(scenario: Scenario, seed: int) -> list[list[Plan]]:
    """By side, likeliest first. Some goals are not known until both sides have deployed."""
    battle = set_up(scenario, seed)
    return [Quick().suitable(battle, side) for side in (0, 1)]


def score_of(game: Played) -> float:
    """For the first side."""
    assert game.outcome
    return {0: 1.0, None: 0.5, 1: 0.0}[game.outcome.winner]


class PlanTest(Experiment):
    """Every game has a seed of its own, or a pair has, so that the cells' errors are separate."""

    def __init__(self, scenario: Scenario, games: int, terms: Terms) -> None:
        if terms.players != ("quick", "quick"):
            raise BadInput("--players: --plans holds quick to each plan in turn. Drop it.")
        seeds = max(1, games // len(terms.seats))
        batches = Batch(scenario, title="Every plan"), Batch(scenario, title="Both choose well")
        super().__init__(batches, seeds * len(terms.seats), terms)
        self._trying = int(TRYING_SHARE * seeds)
        self._choosing = seeds - self._trying
        self.plans = suitable_plans(scenario, terms.seed)
        self.left_out: list[list[Plan]] = [[], []]
        """By side, those for which there are too few games."""
        while len(self.plans[0]) * len(self.plans[1]) > self._choosing:
            side = int(len(self.plans[1]) > len(self.plans[0]))
            self.left_out[side].append(self.plans[side].pop())

    def stages(self) -> Iterator[Stage]:
        cells = list(np.ndindex(len(self.plans[0]), len(self.plans[1])))
        even = cells * max(1, int(EVEN_SHARE * self._choosing / len(cells)))
        self.doing = "Playing every plan against every other"
        yield self._fixtures(CHOOSING, even)
        spare = self._choosing - len(even)
        self.doing = "Playing the likeliest plans again"
        for stages_left in range(REFINEMENTS, 0, -1):
            seeds = spare // stages_left
            spare -= seeds
            yield self._fixtures(CHOOSING, self._most_telling(seeds))
        self.doing = "Trying the best plans on fresh seeds"
        chance = Random(self.terms.seed)
        rows, columns = (
            chance.choices(range(len(mix)), mix.tolist(), k=self._trying)
            for mix in self.payoffs().mixes
        )
        yield self._fixtures(TRYING, list(zip(rows, columns, strict=True)))

    def _most_telling(self, seeds: int) -> list[tuple[int, ...]]:
        """Cells, one for each seed, that bring the games into proportion with the doubt."""
        payoffs = self.payoffs()
        doubt = np.round(payoffs.doubt(self.played), 6)
        games = payoffs.games.copy()
        cells = []
        for _ in range(seeds):
            cell = divmod(int((doubt / (games + 1)).argmax()), games.shape[1])
            games[cell] += len(self.terms.seats)
            cells.append(cell)
        return list(cells)

    def _fixtures(self, variant: int, cells: Sequence[tuple[int, ...]]) -> list[Fixture]:
        pairs = ((self.plans[0][row].id, self.plans[1][column].id) for row, column in cells)
        return [fixture for pair in pairs for fixture in self.on_fresh_seed(variant, pair)]

    def payoffs(self) -> Payoffs:
        rows, columns = ([plan.id for plan in plans] for plans in self.plans)
        wins, games, stalled = np.zeros((3, len(rows), len(columns)))
        for game in self.batches[CHOOSING].games:
            if game.outcome:
                cell = rows.index(game.fixture.plans[0]), columns.index(game.fixture.plans[1])
                wins[cell] += score_of(game)
                games[cell] += 1
                stalled[cell] += game.outcome.winner is None or game.story.lull >= LONG_LULL
        return Payoffs(wins, games, stalled)

    def confidence(self, batch: Batch) -> Confidence:
        """The number of fresh seeds was fixed beforehand, unless it is stopped short of that."""
        return replace(super().confidence(batch), any_time=not self.finished)

    def value(self) -> Share:
        """The first side's share when both choose well, from games that the choice did not see."""
        batch = self.batches[TRYING]
        trials = ((game.fixture.seed, score_of(game)) for game in batch.games if game.outcome)
        return Share.among(trials, self.confidence(batch))
