"""Markers to be brought somewhere: who may move each one next, and who stands in the way."""

import math

import numpy as np

from sim.engine.battle import Battle
from sim.engine.goals import Bring
from sim.engine.parts import Marker
from sim.geometry.plane import EPS, Floats
from sim.players.games.trench_crusade.ground import Spots
from sim.players.games.trench_crusade.prices import (
    FAR,
    IN_CONTACT,
    ONE_MOVE_OFF,
    TWO_MOVES_OFF,
    payouts,
    prices,
)
from sim.players.games.trench_crusade.warbands import Warbands
from sim.players.stakes import goals_of

OUR_PULL, THEIR_PULL, OUR_GUARDS, THEIR_GUARDS = range(4)
"""The four totals that are kept for each marker."""


class Contest:
    """Worths are to `warbands.side`.

    A model's pull on a marker is what it may gain by moving it. A team's pulls add as cubes,
    so that a second claimant adds less than the first.
    """

    def __init__(self, warbands: Warbands) -> None:
        self.warbands = warbands
        view = warbands.view
        battle = warbands.view.battle
        self.weights = view.weights
        ours = _brings(battle, warbands.side)
        theirs = _brings(battle, 1 - warbands.side)
        ids = tuple({id: None for goal in ours + theirs for id in goal.markers})
        self.markers: list[Marker] = [battle.markers[id] for id in ids]
        self.carriers = [warbands.index.get(marker.carrier or "") for marker in self.markers]
        self.errands = [0.0] * len(warbands.models)
        """What each model's side would lose if it could not move a marker."""
        self.wards = [0.0] * len(warbands.models)
        """And what it would lose if the model no longer guarded or carried one."""
        self.pulls = [0.0] * len(warbands.models)
        """Each model's greatest pull on any marker."""
        self._claims: list[dict[int, list[float]]] = []
        if not ids:
            return
        self.rules = (ours + theirs)[0]
        self.radius = self.markers[0].footprint.radius
        self.reach = self.radius + self.rules.pick_up_within
        self.guard_reach = -FAR
        if self.rules.guarded_within is not None:
            self.guard_reach = self.radius + self.rules.guarded_within
        self.prices = prices(
            payouts(view, ours, theirs, self.radius),
            ids,
            tuple(complex(*marker.at) for marker in self.markers),
            tuple(None if n is None else int(warbands.teams[n]) for n in self.carriers),
        )
        self.spots = self.prices.spots
        self._able = warbands.readiness * self.weights.pinned**warbands.in_melee
        self._claims = self._claims_now()
        self.totals = [_total(claims) for claims in self._claims]
        self._value_models()

    def _claims_now(self) -> list[dict[int, list[float]]]:
        """For each marker, what each model that has any claim adds to the four totals."""
        warbands = self.warbands
        able = self._able.tolist()
        teams = warbands.teams.tolist()
        paces = warbands.paces.tolist()
        down = warbands.down.tolist()
        found = []
        rows = zip(
            self.carriers,
            warbands.gaps_from(self.spots).tolist(),
            self.prices.gains.tolist(),
            strict=True,
        )
        for carrier, gaps, gains in rows:
            claims = {}
            for n, gap in enumerate(gaps):
                short = gap - self.reach
                team = teams[n]
                if short > 2 * paces[n]:
                    continue
                if n == carrier:
                    guards = True
                elif n in self.carriers:  # It has its hands full.
                    continue
                elif carrier is None:
                    guards = gap <= self.guard_reach and not down[n]
                elif team != teams[carrier]:
                    guards = False
                else:  # A friend has the marker.
                    continue
                claims[n] = claim = [0.0] * 4
                pull = gains[team][_how_far_off(short, paces[n])] * able[n]
                self.pulls[n] = max(self.pulls[n], pull)
                claim[OUR_PULL + team] = pull**3
                claim[OUR_GUARDS + team] = guards
            found.append(claims)
        return found

    def _prospects(
        self, ours: float, theirs: float, our_guards: float, their_guards: float
    ) -> float:
        """What a marker's next moves are worth. Arrays of totals serve as well."""
        weights = self.weights
        hoped = weights.our_pull * abs(ours) ** (1 / 3) * weights.ousting**their_guards
        feared = weights.their_pull * abs(theirs) ** (1 / 3) * weights.ousting**our_guards
        return hoped - feared  # type: ignore[no-any-return]

    def _value_models(self) -> None:
        """Find each model's ward and errand, by leaving out its guard and then its pull."""
        for claims, totals in zip(self._claims, self.totals, strict=True):
            now = self._prospects(*totals)
            ours, theirs, our_guards, their_guards = totals
            for n, (our, their, our_guard, their_guard) in claims.items():
                guards = our_guards - our_guard, their_guards - their_guard
                unguarded = now
                if our_guard or their_guard:
                    unguarded = self._prospects(ours, theirs, *guards)
                    self.wards[n] += abs(now - unguarded)
                if our or their:
                    gone = self._prospects(ours - our, theirs - their, *guards)
                    self.errands[n] += abs(unguarded - gone)
        for carrier, held in zip(self.carriers, self.prices.held, strict=True):
            if carrier is not None:
                self.wards[carrier] += held

    def _without(self, mover: int, row: int) -> list[float]:
        claim = self._claims[row].get(mover, (0, 0, 0, 0))
        return [total - own for total, own in zip(self.totals[row], claim, strict=True)]

    def ward_of(self, n: int) -> Marker | None:
        """The marker that a model carries or guards."""
        for marker, claims in zip(self.markers, self._claims, strict=True):
            if n in claims and any(claims[n][OUR_GUARDS:]):
                return marker
        return None

    def is_free(self, row: int) -> bool:
        """Whether one of ours could pick a marker up."""
        return self.carriers[row] is None and not self.totals[row][THEIR_GUARDS]

    def presence(self, mover: int, row: int, ends: Spots, pace: float) -> Floats:
        """What one of ours adds to our hold on a marker, by standing at each end."""
        ours, theirs, our_guards, their_guards = self._without(mover, row)
        base = self._prospects(ours, theirs, our_guards, their_guards)
        pulls = (self.prices.gains[row, 0] * self.warbands.next_round).tolist()
        guards = self.carriers[row] is None and self.guard_reach > 0
        # From the marker outwards: in contact, on guard, one move off, two, and out of reach.
        touching = self.reach + EPS
        limits = touching, max(self.guard_reach, touching), touching + pace, touching + 2 * pace
        bands = (
            (pulls[IN_CONTACT], guards),
            (pulls[ONE_MOVE_OFF], guards),
            (pulls[ONE_MOVE_OFF], False),
            (pulls[TWO_MOVES_OFF], False),
            (0, False),
        )
        worths = [
            self._prospects(ours + pull**3, theirs, our_guards + guard, their_guards) - base
            for pull, guard in bands
        ]
        gaps = np.abs(ends - self.spots[row]) - self.warbands.radii[mover]
        added: Floats = np.array(worths).take(np.searchsorted(limits, gaps))
        return added

    def gain_at(
        self,
        mover: int | None,
        row: int,
        spots: Spots,
        safety: Floats | float,
        slack: float | None = 0,
    ) -> Floats:
        """What we gain by having a marker at each spot, with the mover standing by it.

        A friend that is within `slack` of it is taken to touch it. With None the mover keeps it.
        """
        warbands = self.warbands
        worths, gains = self.prices.at(spots, [row])
        gaps = warbands.gaps_from(spots)
        short = gaps - self.reach
        # How far off each model (columns) is from each spot: one stage for each test that it meets.
        touches = short <= EPS + (slack or 0) * warbands.members[0]
        stages = touches.astype(np.intp) + (short <= warbands.paces) + (short <= 2 * warbands.paces)
        # Its place in `gains`, which has four stages for each of two teams at each spot.
        cells = stages + 4 * warbands.teams + 8 * np.arange(len(spots))[:, None]
        members = warbands.members.copy()
        members[:, [n for n in (mover, *self.carriers) if n is not None]] = 0
        ours, theirs = (members * self._able**3).dot((gains * gains * gains).take(cells).T)
        our_guards, their_guards = (members * (1 - warbands.down)).dot((gaps <= self.guard_reach).T)
        alone = self._prospects(ours, theirs, our_guards, their_guards)
        if slack is None:  # No friend takes a marker that it keeps, and no enemy guards it.
            ours[:] = 0
            their_guards[:] = 0
        ours += (gains[:, 0, IN_CONTACT] * warbands.next_round) ** 3
        if self.guard_reach > 0:
            our_guards += 1
        attended = self._prospects(ours, theirs, our_guards, their_guards)
        before = self._prospects(*self._without(-1 if mover is None else mover, row))
        found: Floats = worths + alone + safety * (attended - alone)
        found -= self.prices.worths[row] + before
        return found


def _how_far_off(short: float, pace: float) -> int:
    """For a model that is `short` of reaching a marker by no more than two moves."""
    if short <= EPS:
        return IN_CONTACT
    return ONE_MOVE_OFF if short <= pace else TWO_MOVES_OFF


def _brings(battle: Battle, side: int) -> tuple[Bring, ...]:
    return tuple(goal for goal in goals_of(battle, side) if isinstance(goal, Bring))


def _total(claims: dict[int, list[float]]) -> list[float]:
    return [math.fsum(column) for column in zip([0.0] * 4, *claims.values(), strict=True)]
