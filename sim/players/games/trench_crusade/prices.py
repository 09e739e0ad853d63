"""What the goals pay for a marker at any spot, as this round and the other markers stand."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from sim.engine.goals import Area, Bring
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Floats, Size
from sim.players.games.trench_crusade.ground import Spots, as_points
from sim.players.plans import Weights
from sim.players.view import View

HAULS = np.array((1.8, 7.0, 13.0))
"""The inches that a marker goes when handed across a base, with a move too, and with a Dash."""
CIRCLE_SIDES = 12
"""A round area is taken as a polygon of so many sides."""
FAR = 1000.0
"""More inches than any table has."""
OUT_OF_REACH, TWO_MOVES_OFF, ONE_MOVE_OFF, IN_CONTACT = range(4)
"""How far off a marker a model starts."""


@dataclass(frozen=True, eq=False)
class Payouts:
    """The goals of both teams (ours is 0) for one round. Each array has an entry a goal."""

    goals: tuple[Bring, ...]
    teams: np.ndarray
    now: Floats
    """What each pays this round. The enemy's are negative."""
    later: Floats
    normals: Floats
    offsets: Floats
    """With `normals`, the sides of each area, which face inwards."""
    blur: float
    """The inches by which a marker's last place is in doubt."""
    weights: Weights

    def depths(self, spots: Spots) -> Floats:
        """How far inside each goal's area (columns) a marker at each spot is."""
        depths: Floats = as_points(spots).dot(self.normals) - self.offsets
        if len(self.offsets) > len(self.goals):
            depths = depths.reshape(len(depths), len(self.goals), -1).min(axis=2)
        return depths


def payouts(
    view: View, ours: tuple[Bring, ...], theirs: tuple[Bring, ...], radius: float
) -> Payouts:
    """For markers of this radius."""
    key = "payouts", ours, theirs, radius, view.intent.point, view.battle.clock.round, view.weights
    return view.battle.remember(key, lambda: _payouts(view, ours, theirs, radius))


def _payouts(
    view: View, ours: tuple[Bring, ...], theirs: tuple[Bring, ...], radius: float
) -> Payouts:
    rounds_left = view.rounds_left
    weights = view.weights
    table = view.battle.scenario.table
    goals = ours + theirs
    teams = np.array([0] * len(ours) + [1] * len(theirs))
    nows = []
    laters = []
    for goal in goals:
        prize = view.prize(goal)
        if goal.wins or not goal.area:
            nows.append(prize)
            laters.append(0.0)
        elif goal.when == "end-of-game" and rounds_left > 1:
            nows.append(0.0)
            laters.append(prize)
        else:
            nows.append(view.intent.point * goal.points)
            laters.append(prize * (1 - 1 / rounds_left))
    borders = [_sides(goal.area, table, radius) if goal.area else [] for goal in goals]
    most = max(1, *map(len, borders))
    # Every area is given as many sides, by adding some that every spot is inside.
    padded = [sides + [(0.0, 0.0, -FAR)] * (most - len(sides)) for sides in borders]
    columns = np.array(padded).reshape(-1, 3).T.copy()
    signs = 1 - 2 * teams
    blur = weights.drift * math.sqrt(rounds_left - 1) + EPS
    return Payouts(
        goals=goals,
        teams=teams,
        now=signs * nows,
        later=signs * laters,
        normals=columns[:2],
        offsets=columns[2],
        blur=blur,
        weights=weights,
    )


@lru_cache(maxsize=16)
def _sides(area: Area, table: Size, radius: float) -> list[tuple[float, float, float]]:
    """An area is taken as convex, and a table edge is no border."""
    ground = area.ground
    margin = area.within + radius
    if not ground.corners:
        inner = (ground.radius + margin) * math.cos(math.pi / CIRCLE_SIDES)
        turns = [2 * math.pi * n / CIRCLE_SIDES for n in range(CIRCLE_SIDES)]
        normals = [(math.cos(turn), math.sin(turn)) for turn in turns]
        return [(nx, ny, nx * ground.at[0] + ny * ground.at[1] - inner) for nx, ny in normals]
    sides = []
    hull = Outline.around(ground.corners.polygon.convex_hull)  # type: ignore[arg-type]
    for x, y, ux, uy, length in hull.sides:
        mx = x + ux * length / 2
        my = y + uy * length / 2
        if min(mx, my, table[0] - mx, table[1] - my) > EPS:
            sides.append((-uy, ux, ux * y - uy * x - margin))
    return sides


class Prices:
    """For markers at `spots`, each with its id and the team that carries it, if one does."""

    def __init__(
        self,
        payouts: Payouts,
        ids: tuple[str, ...],
        spots: tuple[complex, ...],
        bearers: tuple[int | None, ...],
    ) -> None:
        self.payouts = payouts
        self.spots: Spots = np.array(spots)
        weights = payouts.weights
        goals = payouts.goals
        sides = as_points(self.spots).dot(payouts.normals) - payouts.offsets
        sides = sides.reshape(len(spots), len(goals), -1)
        inside = (sides.min(axis=2) >= 0).tolist()

        # Each team heads across the border that it is furthest outside, or least far inside.
        others = 2 * FAR * (payouts.teams[:, None] != (0, 1))
        borders = (sides[..., None] + others[:, None]).reshape(len(spots), -1, 2).argmin(axis=1)
        self.headings: Spots = (payouts.normals[0] + 1j * payouts.normals[1])[borders]
        """By marker and team."""

        self._now = _shares(payouts, ids, inside) * payouts.now
        self._later = [[id in goal.markers for goal in goals] for id in ids] * payouts.later / 2

        self._borne = np.array([payouts.teams == bearer for bearer in bearers]) & inside
        self.in_hand = payouts.now * [goal.in_hand for goal in goals]
        self._spare = np.where([goal.pays == "any" for goal in goals], weights.spare, 1.0)
        self._one_more = self.hand_prizes()
        self.worths, self.gains = self.at(self.spots, np.arange(len(spots)))

    def hand_prizes(self, without: int | None = None) -> Floats:
        """What one more carrier in each goal's area is worth, leaving one marker out."""
        bearers = self._borne.sum(axis=0)
        if without is not None:
            bearers = bearers - self._borne[without]
        prizes: Floats = self.in_hand * self._spare**bearers
        return prizes

    @cached_property
    def held(self) -> list[float]:
        """What each marker earns its carrier by being in hand."""
        rows = range(len(self.spots))
        if not self.in_hand.any():
            return [0.0 for _ in rows]
        return [abs(self._borne[row].dot(self.hand_prizes(row))) for row in rows]

    def held_at(self, spots: Spots, row: int) -> Floats:
        """The same for one of ours who has this marker at each spot."""
        prizes = np.maximum(self.hand_prizes(row), 0)
        worths: Floats = (self.payouts.depths(spots) >= 0).dot(prizes)
        return worths

    def at(self, spots: Spots, rows: np.ndarray | list[int]) -> tuple[Floats, Floats]:
        """For the markers in `rows`, or one for all: its worth at each spot, and the gains.

        Those are what each team gains by moving it on: by spot, team and how far off it starts.
        """
        payouts = self.payouts
        weights = self.payouts.weights
        hauls = self.headings[rows].dot(_HAULS_BY_TEAM)
        depths = payouts.depths(spots[:, None] + hauls).reshape(len(spots), -1, len(payouts.goals))
        inside = depths >= 0
        worths = np.vecdot(inside, self._now[rows, None])
        worths += np.vecdot(1 + np.tanh(depths / payouts.blur), self._later[rows, None])
        gains = (worths - worths[:, :1]) * _SIGNS
        if self._one_more.any():
            gains += np.vecdot(inside, np.maximum(_SIGNS[:, None] * self._one_more, 0))
        gains = np.maximum(gains[:, 1:], 0).reshape(len(spots), 2, -1)
        return worths[:, 0], gains.dot(_haul_chances(weights.far_dash, weights.laden_dash))


prices = lru_cache(maxsize=16)(Prices)

# The columns that `Prices.at` works on: the marker unmoved, after each of our hauls, then theirs.
_HAULS_BY_TEAM = np.array([[0, *HAULS, *0 * HAULS], [0, *0 * HAULS, *HAULS]])
_SIGNS = np.array([0] + [1] * len(HAULS) + [-1] * len(HAULS))


def _shares(payouts: Payouts, ids: tuple[str, ...], inside: list[list[bool]]) -> Floats:
    """How much of each goal's prize (columns) hangs on each marker (rows), given the others."""
    goals = payouts.goals
    signs = (1 - 2 * payouts.teams).tolist()
    mosts = [sign if goal.pays == "most" else 0 for sign, goal in zip(signs, goals, strict=True)]
    leads = np.dot(inside, mosts).tolist()
    counts = np.sum(inside, axis=0).tolist()
    shares = np.ones((len(ids), len(goals)))
    for column, goal in enumerate(goals):
        for row, id in enumerate(ids):
            if id not in goal.markers or goal.in_hand:
                shares[row, column] = 0
            elif goal.pays == "most":
                lead = signs[column] * (sum(leads) - leads[row])
                shares[row, column] = _swing(lead, payouts.weights.lead_doubt)
            elif goal.pays == "any" and counts[column] > inside[row][column]:
                shares[row, column] = payouts.weights.spare
    return shares


def _swing(lead: float, doubt: float) -> float:
    """How much one more marker adds to the chance of having the most."""
    return math.tanh((lead + 1) / doubt) - math.tanh(lead / doubt)


@lru_cache(maxsize=16)
def _haul_chances(far_dash: float, laden_dash: float) -> Floats:
    """The chance of each of `HAULS` (rows), by how far off the mover starts."""
    chances = np.zeros((len(HAULS), 4))
    chances[:, TWO_MOVES_OFF] = far_dash, 0, 0
    chances[:, ONE_MOVE_OFF] = 1 - laden_dash, laden_dash, 0
    chances[:, IN_CONTACT] = 0, 1 - laden_dash, laden_dash
    return chances
