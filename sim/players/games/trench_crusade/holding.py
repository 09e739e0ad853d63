"""Places to hold: what each model there adds to the chance of scoring."""

import numpy as np

from sim.engine.goals import Area, Hold
from sim.geometry.plane import EPS, Floats
from sim.players.games.trench_crusade.ground import Spots, gaps_to
from sim.players.games.trench_crusade.warbands import Warbands
from sim.players.stakes import goals_of

KEEPING = 0.5
"""The side that keeps a place on a tie counts so many more models there."""


class Holds:
    """Worths are to `warbands.side`. The enemy is taken to want the same places as much."""

    def __init__(self, warbands: Warbands) -> None:
        self.warbands = warbands
        view = warbands.view
        goals = goals_of(view.battle, warbands.side)
        self.goals = [goal for goal in goals if isinstance(goal, Hold)]
        self.roles = np.zeros(len(warbands.models))
        """What each model's side would lose by its removal."""
        if not self.goals:
            return
        self.stakes = np.array([self._stake(goal) for goal in self.goals])[:, None]
        bases = warbands.centres, warbands.heights, warbands.radii
        gaps = np.array([_gaps(goal.area, *bases) for goal in self.goals])
        signs = 1 - 2 * warbands.teams  # +1 for ours, and −1 for theirs.
        coming = (gaps <= warbands.paces) + view.weights.far_dash * (gaps <= 2 * warbands.paces)
        coming *= view.weights.arriving * warbands.readiness * ~warbands.in_melee
        self._heads = np.where(gaps <= EPS, 1.0, coming) * signs
        """How much each model (columns) counts at each place (rows)."""
        for row, goal in enumerate(self.goals):
            if goal.able is not None:
                counted = [goal.counts(model) for model in warbands.models[warbands.ours]]
                self._heads[row, warbands.ours] *= counted
        for_keeping = {warbands.side: KEEPING, 1 - warbands.side: -KEEPING, None: 0.0}
        kept = [for_keeping[goal.keeper] for goal in self.goals]
        self._leads = (self._heads.sum(axis=1) + kept)[:, None]
        lost = self._worths(self._leads) - self._worths(self._leads - self._heads)
        self.roles = lost.sum(axis=0) * signs

    def _stake(self, goal: Hold) -> float:
        """What it pays this round, and a share of what it pays later."""
        view = self.warbands.view
        paying = goal.first_round <= view.battle.clock.round and not goal.dormant
        due = paying and (goal.when != "end-of-game" or self.warbands.last_round)
        now = view.intent.point * goal.points if due else 0.0
        return now + view.weights.staying * (view.prize(goal) - now)

    def _worths(self, leads: Floats) -> Floats:
        worths: Floats = self.stakes * np.tanh(leads / self.warbands.view.weights.hold_doubt)
        return worths

    def presence(self, mover: int, ends: Spots, heights: Floats) -> Floats:
        """What a model adds to our hold on each place (rows), by standing at each end."""
        model = self.warbands.models[mover]
        radius = self.warbands.radii[mover]
        there = [
            (_gaps(goal.area, ends, heights, radius) <= EPS) * goal.counts(model)
            for goal in self.goals
        ]
        others = self._leads - self._heads[:, mover, None]
        added: Floats = (self._worths(others + 1) - self._worths(others)) * there
        return added


def _gaps(area: Area, spots: Spots, heights: Floats, radii: Floats | float) -> Floats:
    """From a base at each spot to an area."""
    gaps = gaps_to(area, spots) - radii
    if area.any_height or not (area.z or heights.any()):
        return gaps
    return np.hypot(np.maximum(gaps + area.within, 0), heights - area.z) - area.within
