"""Every fighter in arrays: where it is, what it can still do, and who could take it down."""

from functools import cached_property
from typing import TypeVar

import numpy as np

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.geometry.plane import EPS, Floats
from sim.players.games.warcry.profiles import profiles_of
from sim.players.heights import Mask, across
from sim.players.view import View
from sim.systems.warcry import stats
from sim.systems.warcry.activation import ACTIONS
from sim.systems.warcry.boosts import in_force
from sim.systems.warcry.fighters import Mark, Runemark
from sim.systems.warcry.measuring import ENGAGED
from sim.systems.warcry.state import Activation

NOWHERE = 1000.0
"""Where those who are not on the table are taken to stand."""

Number = TypeVar("Number", float, Floats)


def chance_to_fall(peril: Number) -> Number:
    """Roughly, from the mean damage that a fighter will take as a share of its wounds."""
    cubed = peril * peril * peril
    return cubed / (1 + cubed)


class FighterArrays:
    """In a table, rows attack and columns are attacked."""

    def __init__(self, view: View) -> None:
        battle = view.battle
        self.view = view
        self.profiles = profiles_of(battle)
        self.models = list(battle.models.values())
        self.rows = {id: row for row, id in enumerate(battle.models)}
        carriers = {marker.carrier for marker in battle.markers.values()}
        facts = []
        for model, profile in zip(self.models, self.profiles.fighters, strict=True):
            sign = 1 if model.side == view.side else -1
            walks = Runemark.FLY not in profile.runemarks or model.id in carriers
            if not model.on_table:
                facts.append((NOWHERE, 0.0, 0.0, sign, 0, 1, 0, profile.move, walks))
                continue
            pace = profile.move
            if model.id in carriers or _move_is_changed(battle, model):
                pace = stats.move(battle, model)
            facts.append((*model.at, model.z, sign, 1, model.wounds, _actions(model), pace, walks))
        x, y, heights, signs, present, wounds, actions, paces, walking = np.array(facts).T
        self.points = x + 1j * y
        self.heights = heights
        self.signs = signs
        """1 for ours, and −1 for the enemy's."""
        self.present = present
        """1 for those on the table."""
        self.wounds = wounds
        self.actions = actions
        """Those that each has left in this round."""
        self.paces = paces
        self.walks: Mask = walking > 0
        if (active := battle.state(Activation)).model:
            self.actions[self.rows[active.model]] = active.actions + len(active.bonus)
        self.hostile: Mask = np.outer(self.signs * self.present, self.signs * self.present) < 0
        self._measure()

    def _measure(self) -> None:
        radii = self.profiles.radii
        level = np.maximum(np.abs(self.points[:, None] - self.points) - radii[:, None] - radii, 0)
        rise = self.heights - self.heights[:, None]
        self.gaps: Floats = across(level, rise)
        self.engaged: Mask = (self.gaps <= ENGAGED + EPS) & self.hostile
        self.pinned: Mask = self.engaged.sum(axis=1) > 0
        everyone = np.arange(len(self.models))
        moves, close = self.approach(everyone, level, rise, self.gaps, self.pinned)
        damage = np.where(close, self.profiles.blows, self.profiles.shots)
        damage *= self.hostile / self.wounds
        self.threats: Floats = np.maximum(self.actions[:, None] - moves, 0) * damage
        """The share of its wounds that each could take from each this round."""
        self.next_threats: Floats = np.maximum(ACTIONS - moves, 0) * damage

    def approach(
        self, rows: np.ndarray, level: Floats, rise: Floats, gaps: Floats, pinned: Mask
    ) -> tuple[Floats, Mask]:
        """The moves that some fighters need to attack each target, and whether it is then close."""
        paces = self.paces[rows, None]
        way = level + np.maximum(rise, 0) * self.walks[rows, None]
        moves = np.ceil(np.maximum(way - self.profiles.ranges[rows], EPS) / paces)
        moves *= gaps > self.profiles.ranges[rows] + EPS
        # One that is in a fight is taken to attack nobody outside it.
        moves += ACTIONS * (pinned[:, None] & (gaps > ENGAGED + EPS))
        return moves, way <= self.profiles.reaches[rows] + paces

    @cached_property
    def blows(self) -> Floats:
        """The `threats` that are expected to be carried out. Each favours its best targets."""
        return _shared_out(self.threats) * self.view.weights.attacking

    @cached_property
    def perils(self) -> Floats:
        """The share of its wounds that each is expected to lose in the rest of this round."""
        perils: Floats = self.blows.sum(axis=0)
        return perils

    @cached_property
    def next_perils(self) -> Floats:
        perils: Floats = _shared_out(self.next_threats).sum(axis=0)
        return perils * self.view.weights.attacking_next

    @cached_property
    def worths(self) -> Floats:
        return np.array([self.view.worth(model) for model in self.models])


def _shared_out(threats: Floats) -> Floats:
    appeal = threats * threats
    shared: Floats = threats * appeal / (appeal.sum(axis=1, keepdims=True) + 1e-9)
    return shared


def _move_is_changed(battle: Battle, model: Model) -> bool:
    """By another fighter's ability."""
    if Mark.SLOWED in model.marks:
        return True
    return any(
        each.talent.move and each.talent.target != "self" for each in in_force(battle, model)
    )


def _actions(model: Model) -> int:
    marks = model.marks
    if Mark.DONE in marks:
        return 0
    if Mark.WAITING in marks or Mark.REACTED in marks:
        return ACTIONS - 1
    return ACTIONS
