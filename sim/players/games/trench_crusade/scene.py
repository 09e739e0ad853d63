"""One side's reading of the table: what each model is worth now, and who threatens whom."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sim.engine.goals import Avoid, Dangers
from sim.engine.parts import Model
from sim.geometry.plane import EPS, Floats
from sim.players.games.trench_crusade.appraisal import Appraisal
from sim.players.games.trench_crusade.carrying import Contest
from sim.players.games.trench_crusade.charts import FURTHEST, IN_MELEE, MOST_LOST, VICTIM_IN_MELEE
from sim.players.games.trench_crusade.ground import (
    Flags,
    Spots,
    in_danger,
    in_sight,
    sheltered,
    with_rise,
)
from sim.players.games.trench_crusade.holding import Holds
from sim.players.games.trench_crusade.warbands import Warbands
from sim.players.view import View
from sim.systems.trench_crusade.field import MELEE

SIDESTEP = 3.0
"""The inches that an enemy is taken to step aside, for a line of sight."""

Rows = np.ndarray | int


@dataclass
class Lines:
    """From some of our models, each at a spot (rows), to every enemy (columns)."""

    who: Rows
    gaps: Floats
    inches: np.ndarray
    """The gaps, as the charts read them."""
    seen: Flags
    exposed: Floats
    """The chance that a move would bring each pair into sight."""
    fighting: Flags
    in_melee: Flags
    """For each row."""
    dice_lost: Floats
    """From every roll that each row makes."""
    lost_on_them: np.ndarray
    lost_on_us: np.ndarray
    """The dice that a shot loses, each way."""


class Scene(Appraisal):
    """A `thorough` one takes the time to look at sight and cover between all the models."""

    def __init__(self, view: View, side: int, thorough: bool) -> None:
        super().__init__(view)
        self.thorough = thorough
        self.warbands = warbands = Warbands(view, side)
        self._dangers: dict[int, list[Avoid]] = {}
        self.contest = Contest(warbands)
        self.holds = Holds(warbands)

        self.worths = np.array([self.worth(model) for model in warbands.models])
        parts = np.array((self.worths, self.contest.wards, self.contest.errands, self.holds.roles))
        shares = self.shares[warbands.tough, warbands.down]
        self.stakes: Floats = np.vecdot(shares, parts.T[:, None])
        """What Out of Action, Down and Blood cost each model (rows), and so its side."""
        self.own_stakes: Floats = shares[:, :, 0] * self.worths[:, None]
        """The same, without what it does for the mission."""

    def dangers(self, who: int) -> list[Avoid]:
        if who not in self._dangers:
            self._dangers[who] = self.view.battle.gather(Dangers(self.warbands.models[who]))
        return self._dangers[who]

    def _dice_lost(self, who: int, spots: Spots, radius: float) -> Floats:
        """To the ground, which is taken to treat every model as it does this one."""
        dangers = [danger for danger in self.dangers(who) if danger.penalty]
        if not dangers:
            return np.zeros(len(spots))
        penalties = np.array([danger.penalty for danger in dangers])[:, None]
        lost: Floats = (in_danger(dangers, spots, radius) * penalties).max(axis=0)
        return lost

    def lines(self, who: Rows, spots: Spots, heights: Floats) -> Lines:
        warbands = self.warbands
        battle = self.view.battle
        theirs = self.warbands.theirs
        enemies = warbands.centres[theirs]
        count = len(spots)
        radii = warbands.radii[who]
        gaps = np.abs(spots[:, None] - enemies) - (warbands.radii[theirs] + radii[..., None])
        levels = heights, warbands.heights[theirs]
        gaps = with_rise(gaps, *levels)
        fighting = gaps <= MELEE + EPS

        # Cover and lost dice are found in one pass: `count` rows for ours, and then the enemy's.
        both = np.concatenate((spots, enemies))
        cover = sheltered(battle, both) | (np.concatenate(levels) > 0)
        lost = self._dice_lost(who if isinstance(who, int) else 0, both, warbands.radii.min())
        our_dice = lost[:count]
        their_dice = lost[count:]
        if warbands.aura_ranges.any():  # Both of those are views, so this changes `lost` too.
            reaches = np.where(warbands.aura_ranges, warbands.aura_ranges, -np.inf)
            our_dice += (gaps <= reaches[theirs]).any(axis=1)
            to_ours = warbands.gaps[theirs, warbands.ours]
            their_dice += (to_ours <= reaches[warbands.ours]).any(axis=1)
        lost = np.maximum(lost + 0.5, 0).astype(np.intp)
        our_cover = cover[:count] + warbands.stealth[who]
        their_cover = cover[count:] + warbands.stealth[theirs]

        seen = in_sight(battle, spots, enemies, levels)
        exposed = np.maximum(seen, self.weights.flanking)
        if self.thorough:
            exposed = np.maximum(seen, self._after_a_sidestep(spots, enemies, levels))
        return Lines(
            who=who,
            gaps=gaps,
            inches=_inches(gaps),
            seen=seen,
            exposed=exposed,
            fighting=fighting,
            in_melee=np.asarray(fighting.any(axis=1)),
            dice_lost=our_dice,
            lost_on_them=np.minimum(lost[:count, None] + their_cover, MOST_LOST),
            lost_on_us=np.minimum(our_cover[:, None] + lost[count:], MOST_LOST),
        )

    def _after_a_sidestep(
        self, spots: Spots, enemies: Spots, levels: tuple[Floats, Floats]
    ) -> Floats:
        """An enemy that is a short step from seeing a spot is likely to take that step."""
        battle = self.view.battle
        way = enemies - spots.mean()
        aside = 1j * SIDESTEP * way / (np.abs(way) + EPS)
        from_left = in_sight(battle, spots, enemies + aside, levels)
        from_right = in_sight(battle, spots, enemies - aside, levels)
        return np.where(from_left | from_right, self.weights.peeping, self.weights.screened)

    @cached_property
    def present(self) -> Lines:
        """From all of ours, where they stand."""
        warbands = self.warbands
        ours = self.warbands.ours
        who = np.arange(len(warbands.models))[ours]
        if self.thorough:
            return self.lines(who, warbands.centres[ours], warbands.heights[ours])
        gaps = warbands.gaps[ours, warbands.theirs]
        none_lost = np.zeros(1, dtype=np.intp)
        return Lines(
            who=who,
            gaps=gaps,
            inches=_inches(gaps),
            seen=np.ones(1, dtype=bool),
            exposed=np.full(1, self.weights.glance),
            fighting=gaps <= MELEE + EPS,
            in_melee=warbands.in_melee[ours],
            dice_lost=np.zeros(1),
            lost_on_them=none_lost,
            lost_on_us=none_lost,
        )

    def incoming(self, lines: Lines) -> Floats:
        """The injuries that each enemy would do to each row in its next activation."""
        warbands = self.warbands
        theirs = self.warbands.theirs
        footings = np.maximum(warbands.footings[theirs], lines.fighting * IN_MELEE)
        footings = np.maximum(footings, lines.in_melee[:, None] * VICTIM_IN_MELEE)
        armours = warbands.armours[lines.who][..., None]
        cells = warbands.kinds[theirs], footings, lines.inches, lines.lost_on_us, armours
        shares = lines.exposed * warbands.readiness[theirs]
        _, their_charts = warbands.charts
        injuries: Floats = their_charts[cells] * shares[..., None]
        return injuries

    @cached_property
    def threats(self) -> Floats:
        """What each enemy (columns) stands to take from each of ours (rows)."""
        stakes = self.stakes[self.warbands.ours, None]
        threats: Floats = np.vecdot(self.incoming(self.present), stakes)
        return threats

    def outgoing(self, lines: Lines, footings: np.ndarray) -> Floats:
        """What each row's next activation would take from each enemy, move and all."""
        warbands = self.warbands
        theirs = self.warbands.theirs
        footings = np.maximum(footings[:, None], warbands.in_melee[theirs] * VICTIM_IN_MELEE)
        kinds = warbands.kinds[lines.who][..., None]
        cells = kinds, footings, lines.inches, lines.lost_on_them, warbands.armours[theirs]
        our_charts, _ = warbands.charts
        worths: Floats = np.vecdot(our_charts[cells], self.stakes[theirs]) * lines.exposed
        return worths

    def shots(self, lines: Lines, chart: Floats) -> Floats:
        """What a shot by this chart would take from each enemy, if each row saw it."""
        warbands = self.warbands
        theirs = self.warbands.theirs
        harm = chart[lines.inches, lines.lost_on_them, warbands.armours[theirs]]
        stakes = self.stakes[theirs] * (self.weights.into_melee ** warbands.in_melee[theirs, None])
        worths: Floats = np.vecdot(harm, stakes) * ~lines.in_melee[:, None]
        return worths

    def errand(self, model: Model) -> float:
        n = self.warbands.index[model.id]
        return float(self.contest.errands[n] + self.holds.roles[n])

    def stake(self, model: Model) -> list[float]:
        stake: list[float] = self.stakes[self.warbands.index[model.id]].tolist()
        return stake

    def why_attack(self, target: Model) -> str:
        n = self.warbands.index[target.id]
        marker = self.contest.ward_of(n)
        if marker and not marker.carrier and self.contest.wards[n] > self.worths[n] / 4:
            return f"it guards {marker.name}"
        return super().why_attack(target)


def _inches(gaps: Floats) -> np.ndarray:
    """As the charts read them."""
    return np.minimum(gaps + (1 - EPS), FURTHEST).astype(np.intp)
