"""Counting heads at the objectives, as this round ends and in the rounds to come.

A fighter that has acted stands where it will be counted. Any other is shared among the objectives
that it can reach, by how much it is needed there. So the count gets exact as the round runs out.
"""

from collections.abc import Collection
from functools import cached_property, lru_cache

import numpy as np

from sim.engine.goals import Hold
from sim.engine.parts import RESERVE
from sim.geometry.plane import Floats
from sim.players.games.warcry.fighter_arrays import FighterArrays, chance_to_fall
from sim.players.heights import Places, places
from sim.players.plans import Weights
from sim.players.stakes import HORIZON
from sim.systems.warcry.activation import ACTIONS
from sim.systems.warcry.deployment import DeploymentPoint, deployment_point
from sim.systems.warcry.fighters import fighter, side_of
from sim.systems.warcry.moves import DISENGAGE

NOW, LATER = 0, 1
"""The first axis of most arrays here. Then come the objectives, and then the fighters."""
_BOUNDS = np.array([-0.5, 0.5, 1.5]).reshape(3, 1, 1, 1)
"""Between a lead of 1 and a tie, a tie and being 1 short, and being 1 and 2 short."""
_LEAST_VARIANCE = 0.01
_NORMAL_SLOPE = 0.8
"""Makes tanh a close match for the normal distribution."""


def nearness(to_go: Floats, paces: Floats | float, weights: Weights) -> Floats:
    """How good a start it is, for being at an objective in the rounds to come."""
    moves = to_go / (paces * weights.moves_away)
    near: Floats = 1 / (1 + moves * (weights.doorstep + moves))
    return near


class ObjectiveContest:
    """Worths are in average models. `woken` names objectives to take as paying, though dormant."""

    def __init__(
        self, fighters: FighterArrays, woken: Collection[str] = (), passes: int = 1
    ) -> None:
        view = fighters.view
        self.fighters = fighters
        self.weights = view.weights
        goals = {goal.id: goal for goal in (*view.enemy_goals, *view.goals)}
        self.holds = [goal for goal in goals.values() if isinstance(goal, Hold)]
        self.needs = np.zeros((2, len(self.holds), len(fighters.models)))
        """What it is worth to its own side that a fighter is there."""
        self.presence = self.needs
        """The chance that it is."""
        self.control = np.zeros((2, len(self.holds), 1))
        """From 1, surely ours, to −1."""
        self.pay = self.control
        if not self.holds:
            return
        self.places = places(view.battle, ((goal.area, goal.wholly) for goal in self.holds))
        self.to_go = self.places.to_go(
            (fighters.points, fighters.heights), fighters.profiles.radii, fighters.walks
        )
        self.pay = self._pay(woken)
        self._settle(passes)

    @cached_property
    def stakes(self) -> Floats:
        """What each fighter's head is worth to its side, now and later."""
        needs = self.needs * self._intent if self.holds else self.needs
        stakes: Floats = needs.sum(axis=1)
        return stakes

    @property
    def lead(self) -> float:
        """What the points still to come are worth to us, less those of the enemy."""
        return float((self.control * self.pay).sum())

    def _pay(self, woken: Collection[str]) -> Floats:
        """What holding each objective is worth, now and later."""
        points = [self._points(goal, woken) for goal in self.holds]
        one_point = self.fighters.view.intent.point * self.weights.mission
        worths: Floats = np.array(points).T[:, :, None] * one_point
        return worths

    def _points(self, goal: Hold, woken: Collection[str]) -> tuple[float, float]:
        """For this round, and for all those to come, of which the far ones count for less."""
        view = self.fighters.view
        weights = self.weights
        ahead = range(1, min(view.rounds_left, HORIZON))
        if goal.when == "end-of-game":
            if view.rounds_left == 1:
                return goal.points, 0.0
            return 0.0, goal.points / (1 + len(ahead) * weights.slack)
        round = max(view.battle.clock.round, 1)
        pays_now = round >= goal.first_round
        later = [
            1 / (1 + weights.far_off * n) if round + n >= goal.first_round else 0.0 for n in ahead
        ]
        if goal.dormant and goal.id not in woken:  # One of them wakes each round.
            pays_now = False
            asleep = sum(each.dormant for each in self.holds)
            later = [x * min(1, weights.waking * n / asleep) for n, x in enumerate(later, 1)]
        return goal.points if pays_now else 0.0, goal.points * sum(later)

    def _chances(self) -> tuple[Floats, Floats]:
        """Of getting to each objective if it tries, and of living to be counted."""
        fighters = self.fighters
        weights = self.weights
        battle = fighters.view.battle
        actions = fighters.actions.copy()
        coming = fighters.present.copy()
        for row, model in enumerate(fighters.models):
            if model.where == RESERVE:
                spot = deployment_point(battle, side_of(model), fighter(model).group)
                self.to_go[:, row] = _from_post(spot, self.places)
                is_due = spot.round <= max(battle.clock.round, 1)
                actions[row] = ACTIONS if is_due else 0
                coming[row] = 1
        self.inside = self.to_go == 0
        inches = actions * fighters.paces - fighters.pinned * (fighters.paces - DISENGAGE)
        now = np.minimum(np.maximum(inches - self.to_go, 0) / weights.margin, 1)
        now *= (actions > 0) / (1 + weights.pinning * fighters.pinned)
        able = np.array(
            (np.maximum(now, self.inside), nearness(self.to_go, fighters.paces, weights))
        )
        for n, goal in enumerate(self.holds):
            if goal.able is not None:
                able[:, n] *= [
                    goal.counts(m) or m.side != fighters.view.side for m in fighters.models
                ]
        lives = 1 - chance_to_fall(
            np.array((fighters.perils, fighters.perils + fighters.next_perils))
        )
        self.settled = actions == 0
        return able, (lives * coming)[:, None, :]

    def _settle(self, passes: int) -> None:
        """Everyone first goes where the pay is, and then leans to where it is needed."""
        weights = self.weights
        able, lives = self._chances()
        ease = able * (1 + weights.staying * self.inside)
        wants = self.pay + self.pay[LATER] * weights.claiming
        for n in range(passes + 1):
            liking = ease * wants
            intent = liking / (liking.sum(axis=1, keepdims=True) + weights.idling)
            intent = np.minimum(intent, able)
            intent[NOW] = np.where(self.settled, able[NOW], intent[NOW])
            self._intent: Floats = intent if not n else (self._intent * n + intent) / (n + 1)
            self.presence = self._intent * lives
            self._count()
            wants = self.needs
        self.able = able

    def _count(self) -> None:
        """From where everyone may be: who controls each objective, and who is needed there.

        The lead in heads is taken to be normally distributed, with the variance `doubt`.
        """
        signs = self.fighters.signs
        weights = self.weights
        side = self.fighters.view.side
        presence = self.presence
        spread = presence * (1 - presence)
        lead = presence.dot(signs)[:, :, None]
        doubt = spread.sum(axis=2, keepdims=True) * weights.doubt + _LEAST_VARIANCE
        doubt[LATER] += weights.doubt_later
        ahead, not_behind = _above((lead + _BOUNDS[:2]), doubt)
        tied = not_behind - ahead
        keepers = np.zeros_like(lead)
        sign_of = {side: 1, 1 - side: -1, None: 0}
        keepers[NOW, :, 0] = [sign_of[goal.keeper] for goal in self.holds]
        kept = np.array([[goal.stays_held] for goal in self.holds])
        self.control = ahead + not_behind - 1
        self.control[NOW] += tied[NOW] * keepers[NOW]
        keepers[LATER] = self.control[NOW] * kept
        self.control[LATER] += tied[LATER] * keepers[LATER]
        pay = self.pay.copy()
        pay[NOW] += pay[LATER] * tied[LATER] * kept

        # One more head counts if the others tie, or if its side is one short.
        others = lead * signs - presence
        bounds = _above(
            others + _BOUNDS, np.maximum(doubt - spread * weights.doubt, _LEAST_VARIANCE)
        )
        ours = keepers * signs
        swing = (bounds[1] - bounds[0]) * (1 - ours) + (bounds[2] - bounds[1]) * (1 + ours)
        for n, goal in enumerate(self.holds):
            if goal.by == "alone":
                swing[:, n], self.control[:, n, 0] = _alone(presence[:, n], signs)
        self.needs = swing * pay


@lru_cache(maxsize=64)
def _from_post(spot: DeploymentPoint, objectives: Places) -> Floats:
    centres = np.array([area.ground.at for area in objectives.areas])
    within = [area.within + area.ground.half_width for area in objectives.areas]
    return np.asarray(np.maximum(spot.off(centres) - spot.reach - within, 0.1))


def _above(leads: Floats, doubt: Floats) -> Floats:
    """The chance that a lead turns out above 0, by a curve close to the normal one."""
    chance: Floats = 0.5 + 0.5 * np.tanh(leads * (_NORMAL_SLOPE / np.sqrt(doubt)))
    return chance


def _alone(presence: Floats, signs: Floats) -> tuple[Floats, Floats]:
    """A side's first fighter there wins a point or spoils one, and its second does nothing."""
    absent = 1 - presence * (1 - 1e-6)
    ours = absent[:, signs > 0].prod(axis=1, keepdims=True)
    theirs = absent[:, signs < 0].prod(axis=1, keepdims=True)
    return np.where(signs > 0, ours, theirs) / absent, (theirs - ours)[:, 0]
