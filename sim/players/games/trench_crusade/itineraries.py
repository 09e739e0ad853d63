"""The best way to spend a model's move and Dash, in either order, with what it does on the way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.geometry.plane import EPS, Floats
from sim.players.games.trench_crusade import charts
from sim.players.games.trench_crusade.survey import BARRED, Load, Survey
from sim.systems.trench_crusade.troops import Mark

TRIED = 4
"""How many first legs, and how many second legs from each, are checked against the ground."""


@dataclass
class Itinerary:
    """The ends that it stops at, in order. `worth` allows for the chance that a Dash fails."""

    worth: float
    rows: tuple[int, ...] = ()
    dashes_first: bool = False


class Itineraries:
    """`dash_odds` is the chance of a Dash from where it stands, and None if it may not Dash."""

    def __init__(self, survey: Survey, walk_cost: float | None, dash_odds: float | None) -> None:
        self.survey = survey
        self.walk_cost = walk_cost
        """What its sure move costs, which is None if it has none left."""
        self.dash_odds = dash_odds
        ends = survey.ends
        self.firsts = ((ends.costs <= ends.pace + EPS) & survey.open).nonzero()[0][1:]
        """The ends that one move reaches, apart from where it stands."""

    def best(self, worths: Floats, shots: Floats, loads: Sequence[Load] = ()) -> Itinerary:
        """Given each end's worth, the best shot from it, and what may be picked up there.

        A shot from where it stands is taken before it goes, unless `shots` has a better one.
        """
        firsts = self.firsts
        staying = Itinerary(worths[0] + shots[0])
        if not len(firsts):
            return staying
        for load in loads:
            worths = np.where(load.touches, np.maximum(worths, load.worths), worths)
        fired = shots[firsts]
        stopping = worths[firsts] + fired
        if self.walk_cost is None or self.dash_odds is None:
            return self._one_leg(staying, stopping)

        weights = self.survey.weights
        # A Dash may fail, so a shot that it has by then is taken first.
        onward = worths + np.where(fired[:, None] > 0, fired[:, None], shots)
        for load in loads:
            rows = load.touches[firsts]
            onward[rows] = np.maximum(onward[rows], load.worths + fired[rows, None])
        onward += self._too_far() * BARRED - weights.inertia
        gains = np.maximum(onward.max(axis=1) - stopping, 0)
        blood = self.survey.model.count(Mark.BLOOD)
        odds = weights.dashing * charts.passing(-blood / 2 - self.survey.lines.dice_lost[firsts])
        walking = stopping - self.walk_cost - weights.inertia
        best = self._checked(staying, walking, odds, gains, onward, stopping, False)
        if not self.walk_cost:
            sure = np.full(len(firsts), self.dash_odds)
            dashing = staying.worth + sure * (stopping - staying.worth) - weights.inertia
            best = self._checked(best, dashing, sure, gains, onward, stopping, True)
        return best

    def _one_leg(self, staying: Itinerary, stopping: Floats) -> Itinerary:
        """For one that has only its move left, or only its Dash."""
        n = int(stopping.round(9).argmax())
        if self.walk_cost is None:
            worth = staying.worth + (self.dash_odds or 0.0) * (stopping[n] - staying.worth)
        else:
            worth = stopping[n] - self.walk_cost
        worth -= self.survey.weights.inertia
        if worth <= staying.worth:
            return staying
        return Itinerary(worth, (int(self.firsts[n]),), dashes_first=self.walk_cost is None)

    def _too_far(self) -> np.ndarray:
        """Whether a second leg is too long, from each first leg's end (rows) to each end."""
        ends = self.survey.ends
        apart = np.abs(ends.spots[self.firsts, None] - ends.spots)
        # A third of what slow ground adds to the whole way is taken to fall on the second leg.
        slowed = (ends.costs - np.abs(ends.spots - ends.here)) * (ends.costs > ends.pace) / 3
        too_far: np.ndarray = apart > ends.pace + 0.01 - slowed
        if ends.risks:
            too_far |= ends.heights[self.firsts, None] != ends.heights
            for first, second in ends.second_legs():
                too_far[self.firsts == first, second] = False
        return too_far

    def _checked(
        self,
        best: Itinerary,
        first_legs: Floats,
        odds: Floats,
        gains: Floats,
        onward: Floats,
        stopping: Floats,
        dashes_first: bool,
    ) -> Itinerary:
        """The better of `best` and the best of these whose second leg the ground allows."""
        ends = self.survey.ends
        hopes = (first_legs + odds * gains).round(9)
        for n in (-hopes).argsort(kind="stable")[:TRIED].tolist():
            if hopes[n] <= best.worth + EPS:
                break
            first = int(self.firsts[n])
            found = Itinerary(first_legs[n], (first,), dashes_first)
            for row in (-onward[n]).round(9).argsort(kind="stable")[:TRIED].tolist():
                gain = onward[n, row] - stopping[n]
                if gain > 0 and ends.joins(first, row):
                    found = Itinerary(first_legs[n] + odds[n] * gain, (first, row), dashes_first)
                    break
            if found.worth > best.worth + EPS:
                best = found
        return best
