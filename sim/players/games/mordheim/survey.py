"""What each place to stand is worth: company, charges either way, and fire either way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sim.engine.goals import Hold
from sim.engine.parts import Model
from sim.engine.table.heights import entered, stood
from sim.engine.table.places import screens
from sim.engine.table.sightlines import heads_in_sight
from sim.geometry.crossings import as_complex, lengths_inside, screened
from sim.geometry.plane import EPS, Floats
from sim.players.destinations import Destination
from sim.players.forecast import OUTRANGE
from sim.players.games.mordheim import fighters
from sim.players.games.mordheim.enemies import enemies_of
from sim.players.games.mordheim.shots import best_shot
from sim.players.games.mordheim.spells import in_range
from sim.players.jobs import SHOOT
from sim.players.plans import plans
from sim.players.positions import (
    Positions,
    add_dangers,
    add_progress,
    gaps_to,
    rounded,
)
from sim.players.town import Town
from sim.players.view import View
from sim.systems.mordheim.fights import Fights
from sim.systems.mordheim.hooks import Hindrances
from sim.systems.mordheim.options import options
from sim.systems.mordheim.shooting import why_not_shoot
from sim.systems.mordheim.sight import WOODS
from sim.systems.mordheim.warriors import Mark, standing, warrior

NEAREST = 14
"""No more enemies than this, nor friends, are weighed for one move."""
COMPANY = 7.0
"""A friend further off than this is no help."""
LONG_RANGE = 0.6
"""About what a shot is worth at long range, beside one at short."""
TAKEN = -100.0
"""The score of a spot where a friend stands."""


@dataclass
class Survey:
    """Adds Mordheim's own features to some positions. `walks` marks those that need no run."""

    view: View
    model: Model
    to: Destination
    positions: Positions
    stride: float
    walks: np.ndarray
    town: Town | None = None

    def __post_init__(self) -> None:
        self.points = as_complex(self.positions.ends)
        self.radius = self.model.footprint.radius
        self.worth = self.view.worth(self.model)
        self.fighter = fighters.fighter(self.model)
        self.enemies = enemies = enemies_of(self.view.battle, self.view.side)
        far = np.abs(enemies.centres - complex(*self.model.at))
        own = fighters.longest(self.fighter.profile).range if self.fighter.profile.missiles else 0
        near = (far <= np.maximum(enemies.felt, own) + self.stride + self.radius).nonzero()[0]
        if len(near) > NEAREST:
            near = near[far[near].round(9).argsort(kind="stable")[:NEAREST]]
        self.near: Sequence[int] = near.tolist()
        self.centres = enemies.centres[near]
        self.gaps = np.abs(self.points[:, None] - self.centres) - (
            enemies.radii[near] + self.radius
        )
        self.heights = enemies.heights[near]
        if self.town:  # A floor between two models is about as far again to walk.
            self.gaps += 2 * np.abs(self.positions.heights[:, None] - self.heights)
        busy = self.view.battle.state(Fights).foes
        self.free = np.array([enemies.models[n].id not in busy for n in self.near], dtype=bool)
        self.charges = enemies.charges[near]
        self.ranges = enemies.ranges[near]

    def weigh(self, thorough: bool) -> None:
        view = self.view
        positions = self.positions
        add_progress(view, self.model, positions, self.to, self.town)
        add_dangers(view, self.model, positions, self.stride)
        self._add_hindrances()
        support = self._add_company()
        if self.near:
            self._add_charges(support)
            self._add_fire()
            self._add_shots(3 if thorough else 1)
            if self.fighter.profile.spells:
                near = [self.enemies.models[n] for n in self.near]
                hopes = in_range(view, self.model, near, self.gaps, self._seen)
                positions.add("to cast a spell", view.weights.shooting * hopes)
        positions.scores[0] += view.weights.inertia

    def _add_hindrances(self) -> None:
        at = self.model.at
        near = [
            hindrance.outline
            for hindrance in self.view.battle.gather(Hindrances(self.model))
            if hindrance.outline.near(at, self.stride) and not hindrance.outline.holds(at)
        ]
        if near:
            crossed = (lengths_inside(near, at, self.positions.ends) > EPS).sum(axis=1)
            self.positions.scores -= self.view.weights.hindrance * self.worth * crossed

    def _add_company(self) -> Floats:
        """How many friends will be at hand. Those yet to move are trusted to follow."""
        view = self.view
        model = self.model
        weights = self.view.weights
        reach = self.stride + (COMPANY if self.near else 0.1)
        friends = [m for m in model.near(reach, view.battle.side(view.side)) if m is not model]
        if not friends:
            return np.zeros(len(self.points))
        if len(friends) > 2 * NEAREST:
            friends.sort(key=lambda friend: round(math.dist(friend.at, model.at), 9))
            friends = friends[: 2 * NEAREST]
        gaps = gaps_to(self.positions.ends, friends)
        if self.town:
            gaps += np.abs(self.positions.heights[:, None] - [friend.z for friend in friends])
        taken = (gaps[1:] < self.radius + 0.02).any(axis=1)
        self.positions.scores[1:][taken] = TAKEN
        if not self.near:
            return np.zeros(len(self.points))
        head_starts = [_head_start(friend, weights.following) for friend in friends]
        support: Floats = (1 - (gaps - head_starts) / COMPANY).clip(0, 1).sum(axis=1)
        lonely = weights.cohesion * weights.lonely / (1 + support)
        self.positions.add("to stay among friends", -lonely)
        return support

    def _add_charges(self, support: Floats) -> None:
        view = self.view
        weights = self.view.weights
        gaps = self.gaps
        own_reach = fighters.charge_of(self.fighter.profile)
        # Moving ground may nudge a model into reach, so the danger fades just beyond it.
        close = (1 - (gaps - self.charges) / weights.leeway).clip(0, 1) * self.free
        close *= self.charges > 0
        poised = gaps <= own_reach
        has_far_to_go = self.to.goal and not isinstance(self.to.goal, Hold)
        racing = self.to.worth if has_far_to_go else 0.0
        if racing:  # An enemy too near forbids running.
            slowed = gaps.min(axis=1) <= options(view.battle).no_running_within + 2
            self.positions.add("to keep running", slowed * (-racing * weights.slowed))
        if not close.any() and not poised.any():
            return
        reached = self._in_the_open | (gaps <= options(view.battle).blind_charge)
        losses = []
        gains = []
        for n in self.near:
            theirs = self.enemies.fighters[n]
            prize = view.worth(self.enemies.models[n])
            dealt, taken = fighters.clash(theirs, self.fighter, weights)
            loss = dealt * self.worth - weights.striking_back * taken * prize
            losses.append(max(0.02, loss) + racing * weights.caught)
            dealt, taken = fighters.clash(self.fighter, theirs, weights)
            gains.append(max(0.0, min(dealt, 0.6) * prize - taken * self.worth))
        exposed = close * reached * losses
        harm = np.minimum(exposed.sum(axis=1), weights.mobbing * exposed.max(axis=1))
        harm *= weights.caution * weights.charged / (1 + weights.shelter * support)
        self.positions.add("to keep from being charged", -harm)
        if view.rounds_left > 1 and not racing:
            best = ((poised & reached) * gains).max(axis=1)
            self.positions.add("ready to charge", weights.aggression * weights.poised * best)

    def _add_fire(self) -> None:
        guns = (self.ranges > 0) & self.free
        if not guns.any():
            return
        weights = self.view.weights
        shares = [
            fighters.at_range(fighters.shot(self.enemies.fighters[n], self.fighter, 1), weights)
            if armed
            else 0.0
            for n, armed in zip(self.near, guns.tolist(), strict=True)
        ]
        hurt = np.minimum((self._seen & (self.gaps <= self.ranges + 2)).dot(shares), 0.5)
        cost = weights.caution * weights.shot_at * self.worth
        if self._besieging:
            cost *= weights.besieging
        self.positions.add("out of the line of fire", -cost * hurt)

    @cached_property
    def _besieging(self) -> bool:
        """Whether its side holds back, and has a weapon that outranges all the enemy's."""
        view = self.view
        if plans()[view.intent.plan].rest != "wait":
            return False
        return enemies_of(view.battle, 1 - view.side).longest > self.enemies.longest + OUTRANGE

    def _add_shots(self, checked: int) -> None:
        """A rough figure for every walk, and the rules' own for staying and for the best few."""
        view = self.view
        model = self.model
        positions = self.positions
        if why_not_shoot(view.battle, model):
            return
        weights = view.weights
        missile = fighters.longest(self.fighter.profile)
        hoped = [
            fighters.at_range(fighters.shot(self.fighter, self.enemies.fighters[n], 1), weights)
            * view.worth(self.enemies.models[n])
            for n in self.near
        ]
        aimed = self._seen & self.free & (self.gaps <= missile.range)
        for_range = np.where(self.gaps <= missile.range / 2, 1.0, LONG_RANGE)
        shots = (aimed * hoped * for_range).max(axis=1)
        if view.rounds_left > 1 and view.job(model)[0] == SHOOT:
            positions.add("for a field of fire", weights.shooting * weights.next_shot * shots)
        shots[missile.move_or_fire | ~self.walks] = 0.0
        shots[0] = best_shot(view, model)
        for _ in range(checked):
            row = int((positions.scores + weights.shooting * shots).round(9).argmax())
            if row and shots[row] and self.walks[row]:
                there = stood(model, (*positions.ends[row], positions.heights[row]))
                shots[row] = best_shot(view, there.marked(Mark.MOVED))
        positions.add("for a shot", weights.shooting * shots)

    @cached_property
    def _woods(self) -> tuple[np.ndarray, Floats]:
        battle = self.view.battle
        return battle.remember(
            "rounded woods", lambda: rounded([piece.shape for piece in battle.pieces(*WOODS)])
        )

    @cached_property
    def _in_the_open(self) -> np.ndarray:
        """Nobody sees into a wood or out of one, or through a wall."""
        centres, radii = self._woods
        places = np.concatenate((self.points, self.centres))
        out = ~(np.abs(places[:, None] - centres) < radii - self.radius).any(axis=1)
        seen: np.ndarray = out[: len(self.points), None] & out[len(self.points) :]
        if walls := [p.shape for p in screens(self.view.battle) if p.kind not in WOODS]:
            posts = self.centres.view(np.float64).reshape(-1, 2)
            seen &= ~screened(walls, self.positions.ends, posts)
        if entered(self.view.battle):
            eyes = np.column_stack((self.positions.ends, self.positions.heights))
            heads = np.column_stack((self.centres.real, self.centres.imag, self.heights))
            seen &= heads_in_sight(self.view.battle, eyes, heads)
        return seen

    @cached_property
    def _seen(self) -> np.ndarray:
        """Also past the woods between, taken as circles."""
        centres, radii = self._woods
        lines = self.centres - self.points[:, None]
        along = (centres - self.points[:, None])[:, None, :] / (lines[:, :, None] + 1e-9)
        aside = np.abs(along.imag) * np.abs(lines)[:, :, None]
        hidden = ((along.real > 0) & (along.real < 1) & (aside < radii - 0.5)).any(axis=2)
        seen: np.ndarray = self._in_the_open & ~hidden
        return seen


def _head_start(friend: Model, following: float) -> float:
    """How much nearer a friend can be counted as. One that is down is no help at all."""
    if not standing(friend):
        return -COMPANY
    return 0.0 if Mark.MOVED in friend.marks else following * warrior(friend).stats.m
