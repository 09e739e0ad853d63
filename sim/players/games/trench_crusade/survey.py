"""What it is worth to one model to end its activation at each of many spots."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sim.engine.goals import Area, Bring, Claim, Hold, Leave, Reach
from sim.engine.parts import Model
from sim.engine.table.heights import building_at
from sim.engine.table.places import area_of
from sim.geometry.bases import Footprint
from sim.geometry.crossings import lengths_inside
from sim.geometry.plane import EPS, Floats, Point
from sim.players.destinations import Destination, destination
from sim.players.games.trench_crusade.charts import IN_MELEE
from sim.players.games.trench_crusade.ends import Ends
from sim.players.games.trench_crusade.ground import (
    Flags,
    Spots,
    as_points,
    delays,
    gaps_to,
    in_danger,
)
from sim.players.games.trench_crusade.scene import Scene
from sim.players.jobs import nearest_point
from sim.players.positions import STRIDE, Positions
from sim.players.town import Town, town_for
from sim.players.view import View
from sim.systems.trench_crusade.falls import gait_of
from sim.systems.trench_crusade.field import DANGEROUS
from sim.systems.trench_crusade.troops import soldier

BARRED = -1000.0
"""The worth of a spot where it cannot stand."""
COMPANY = 8.0
"""A friend further off than this is no help."""
LOOKAHEAD = 16.0
"""How far ahead a carrier looks for walls and slow ground."""


@dataclass
class Load:
    """A marker that the model has, or could pick up."""

    row: int
    touches: Flags
    """The ends at which it could pick the marker up."""
    worths: Floats
    """Of each end, with the marker."""


class Survey:
    """`legs` is how many moves it has left, and `charges` are the enemies that it might charge."""

    def __init__(
        self, scene: Scene, model: Model, legs: int, pace: float, charges: Sequence[int] = ()
    ) -> None:
        self.scene = scene
        self.view = scene.view
        self.weights = scene.weights
        self.model = model
        self.mover = scene.warbands.index[model.id]
        self.radius = model.footprint.radius
        self.here = complex(*model.at)
        self.pace = pace
        self._thorough = scene.thorough

        self.to = self._destination()
        self.ends = self._ends(legs)
        blocked = self.ends.blocked(self.mover)
        self.charge_rows = range(len(blocked), len(blocked) + len(charges))
        for enemy in charges:
            self.ends.add([self._contact(enemy)], [np.inf], scene.warbands.heights[enemy])
        self.spots = self.ends.spots
        self.lines = scene.lines(self.mover, self.spots, self.ends.heights)

        self.positions = Positions(as_points(self.spots))
        self.positions.scores[: len(blocked)][blocked] = BARRED
        self.open = self.positions.scores == 0
        for row, risk in self.ends.risks.items():
            self.positions.scores[row] -= risk * scene.worths[self.mover]
        self.safety = self._add_threats()
        self._add_ground()
        self._add_places()
        if not scene.warbands.last_round:
            self._add_next_round()
        self._progress = self._add_progress()
        self.loads = self._add_markers()
        self.worths = self.positions.scores

    @cached_property
    def carried(self) -> int | None:
        contest = self.scene.contest
        if self.mover in contest.carriers:  # They are in the order of the markers.
            return contest.carriers.index(self.mover)
        return None

    def _destination(self) -> Destination | None:
        """In the last round only arriving counts, and markers are valued where they end up."""
        if self.carried is not None or self.model.side != self.view.side:
            return None
        to = destination(self.view, self.model)
        if to and self.scene.warbands.last_round and (not to.goal or isinstance(to.goal, Bring)):
            return None
        return to

    def _within_reach(self, inches: float) -> list[int]:
        """The loose markers, nearest first."""
        contest = self.scene.contest
        if not contest.markers or self.carried is not None:
            return []
        gaps = (np.abs(contest.spots - self.here) - self.radius - contest.reach).round(9).tolist()
        rows = [
            n for n, gap in enumerate(gaps) if gap <= inches + EPS and contest.carriers[n] is None
        ]
        return sorted(rows, key=gaps.__getitem__)[: 4 if self._thorough else 2]

    def _ends(self, legs: int) -> Ends:
        contest = self.scene.contest
        battle = self.view.battle
        self._near = self._within_reach(legs * self.pace)
        in_hand = self._within_reach(0) if self.carried is None else [self.carried]
        aim = self._aim(in_hand)
        gait = gait_of(self.model)
        on_its_job = None if in_hand else self.to
        area = on_its_job.area if on_its_job else Area(Footprint(self._on_table(aim), 0))
        town = town_for(battle, self.model, gait, area, legs * self.pace)
        self._town = town if on_its_job else None
        self._town_with_marker = town if in_hand else None
        ends = Ends(self.scene, self.model, legs, self.pace, aim, town)
        if not legs:
            return ends
        if town:
            for marker in (contest.markers[row] for row in self._near):
                if marker.z or self.model.z or building_at(battle, marker.at):
                    ends.follow(Town(battle, self.model, gait, area_of(battle, marker, 0)), legs)
        ends.try_spots(self._spots_of_interest(ends, in_hand))
        return ends

    def _aim(self, in_hand: list[int]) -> complex:
        """Where it is bound: on with a marker, or to its job, or else to the table's middle."""
        if in_hand and (heading := self.scene.contest.prices.headings[in_hand[0], 0]):
            return complex(self.here + LOOKAHEAD * heading)
        if self.to:
            return complex(*nearest_point(self.to.area, self.model.at))
        return complex(*self.view.battle.scenario.table) / 2

    def _spots_of_interest(self, ends: Ends, in_hand: list[int]) -> list[complex]:
        """By each marker, by each friend who could take one on, and just inside each goal."""
        contest = self.scene.contest
        warbands = self.scene.warbands
        spots: list[complex] = []
        for row in self._near:
            centre = contest.spots[row]
            heading = contest.prices.headings[row, 0]
            spots += ends.around(centre, self.radius + contest.reach, heading)
            spots.append(centre + heading * (warbands.paces[self.mover] + self.radius))
            if contest.guard_reach > 0:
                spots += ends.around(centre, self.radius + contest.guard_reach, -heading)[:2]
        for row in in_hand:
            for friend in warbands.waiting[warbands.ours].nonzero()[0].tolist():
                apart = self.radius + warbands.radii[friend] + contest.radius
                spots.append(warbands.centres[friend] - contest.prices.headings[row, 0] * apart)
        for goal in self.view.goals:
            if isinstance(goal, Hold | Reach | Leave):
                spots += ends.into(goal.area)
        return spots

    def _on_table(self, spot: complex) -> Point:
        width, depth = self.view.battle.scenario.table
        return min(max(spot.real, 1.0), width - 1), min(max(spot.imag, 1.0), depth - 1)

    def _contact(self, enemy: int) -> complex:
        warbands = self.scene.warbands
        line = self.here - warbands.centres[enemy]
        touching = self.radius + warbands.radii[enemy]
        return complex(warbands.centres[enemy] + line / (abs(line) + EPS) * touching)

    def _add_threats(self) -> Floats:
        """Each enemy attacks one model, so an end costs what it adds to that enemy's best attack.

        Gives the chance of staying on its feet at each end.
        """
        scene = self.scene
        weights = self.weights
        warbands = self.scene.warbands
        injuries = scene.incoming(self.lines)
        own = injuries.dot(scene.own_stakes[self.mover])
        others = (scene.threats**2).sum(axis=0) - scene.threats[self.mover] ** 2
        others = weights.decoys * np.maximum(others, 0)
        added = np.sqrt(own * own + others * ~self.lines.fighting) - np.sqrt(others)
        self.positions.add("out of harm's way", -weights.caution * weights.fear * added.sum(axis=1))
        if self.lines.in_melee.any():
            busy = scene.contest.errands[warbands.theirs]
            self.positions.add("to pin it down", weights.pinning * self.lines.fighting.dot(busy))
        safety: Floats = np.exp(-weights.focus * injuries.dot((1.0, 1.0, 0.0)).sum(axis=1))
        return safety

    def _add_ground(self) -> None:
        scene = self.scene
        view = self.view
        model = self.model
        worth = scene.worths[self.mover]
        dangers = [d for d in scene.dangers(self.mover) if d.hits or d.lost]
        if dangers:
            within = in_danger(dangers, self.spots, self.radius)
            for danger, there in zip(dangers, within, strict=True):
                self.positions.add(f"away from {danger.name}", there * -(view.cost(danger) * worth))
        stride = 2 * scene.warbands.paces[self.mover]
        for piece in view.battle.pieces(*DANGEROUS):
            if piece.shape.near(model.at, stride):
                inches = lengths_inside([piece.shape], model.at, self.positions.ends)[:, 0]
                tested = inches > EPS
                if piece.shape.holds(model.at):  # It rolls again only if it stays.
                    tested = inches >= np.abs(self.spots - self.here) - EPS
                self.positions.add(f"clear of {piece.name}", tested * -(self.weights.wire * worth))

    def _add_places(self) -> None:
        holds = self.scene.holds
        if holds.goals:
            staying = (1 + self.safety) / 2  # One that is only Down still counts.
            presence = holds.presence(self.mover, self.spots, self.ends.heights)
            for hold, worths in zip(holds.goals, presence, strict=True):
                reason = f"to {'claim' if isinstance(hold, Claim) else 'hold'} {hold.name}"
                self.positions.add(reason, self.weights.holding * worths * staying)
        if self.model.side != self.view.side:  # It is a puppet, and these goals are not its own.
            return
        for goal in self.view.goals:
            due = goal.wins or goal.when != "end-of-game" or self.scene.warbands.last_round
            if isinstance(goal, Reach) and goal.counts(self.model) and due:
                there = gaps_to(goal.area, self.spots) <= self.radius
                prize = there * self.view.prize(goal) * self.safety
                self.positions.add(f"making for {goal.name}", prize)

    def _add_next_round(self) -> None:
        scene = self.scene
        weights = self.weights
        warbands = self.scene.warbands
        if self.lines.gaps.size:
            best = scene.outgoing(self.lines, self.lines.in_melee * IN_MELEE).max(axis=1)
            self.positions.add("ready to attack", weights.aggression * weights.poised * best)
        gaps = warbands.gaps_from(self.spots, self.ends.heights)[:, warbands.ours]
        gaps[:, self.mover] = 2 * COMPANY
        alone = np.maximum(gaps.min(axis=1) / COMPANY - 1, 0)
        cost = weights.cohesion * weights.lonely * scene.worths[self.mover]
        self.positions.add("to stay among friends", -cost * alone)

    def _add_progress(self) -> Floats:
        if not (to := self.to):
            return np.zeros(len(self.spots))
        if self._town:
            left = self._town.inches_left(self.positions.ends, self.ends.heights, bool(to.goal))
        else:
            left = inches_left(self.view, to, self.spots, self.radius)
        progress: Floats = (left[0] - left) * (to.worth / STRIDE)
        if isinstance(to.goal, Leave):
            progress += (left <= 0) * self.view.prize(to.goal)
        self.positions.add(to.reason, progress)
        return progress

    def _add_markers(self) -> list[Load]:
        contest = self.scene.contest
        movement = soldier(self.model).movement
        self._presence: dict[int, Floats] = {}
        for row, marker in enumerate(contest.markers):
            carrier = contest.carriers[row]
            ours = carrier is not None and not self.scene.warbands.teams[carrier]
            if not ours and math.dist(marker.at, self.model.at) < 3 * movement:
                presence = contest.presence(self.mover, row, self.spots, movement) * self.safety
                self._presence[row] = presence
                self.positions.add(f"to be at hand for {marker.name}", presence)
        if self.carried is not None:
            return [self._load(self.carried, self.open)]
        loads = []
        for row in filter(contest.is_free, self._near):
            touches = np.abs(self.spots - contest.spots[row]) <= self.radius + contest.reach + EPS
            touches &= self.ends.heights == contest.markers[row].z
            touches &= self.open & ~self.lines.in_melee
            if touches.any():
                loads.append(self._load(row, touches))
        return loads

    def _load(self, row: int, touches: Flags) -> Load:
        contest = self.scene.contest
        weights = self.weights
        heading = contest.prices.headings[row, 0]
        across = self.radius + contest.radius
        put_down = self.spots + heading * across
        gains = contest.gain_at(self.mover, row, put_down, self.safety, across)
        if contest.prices.in_hand.any():
            held = contest.prices.held_at(self.spots, row)
            kept = contest.gain_at(self.mover, row, self.spots, self.safety, None)
            gains = np.maximum(gains, kept + held * self.safety)
        if heading and not self.scene.warbands.last_round:
            aim = self.here + heading * LOOKAHEAD
            delay = delays(self.view.battle, self.spots, aim, self.radius, weights.wire_inches)
            ahead = ((self.spots - self.here) * heading.conjugate()).real
            onward = ahead - delay + delay[0]
            if town := self._town_with_marker:
                left = town.inches_left(self.positions.ends, self.ends.heights, False)
                onward = left[0] - left
            gains += weights.mission * weights.onward * onward
        # Once it has the marker, it owes no more to its job than it did on getting there.
        progress = self._progress[touches].max() - self._progress
        worths = self.positions.scores - self._presence.get(row, 0) + progress + gains
        return Load(row, touches, worths)

    def reason(self, row: int) -> str:
        """The feature that gains most by going there."""
        reason = self.positions.reason(row)
        contest = self.scene.contest
        for n in self._presence:
            marker = contest.markers[n]
            near = abs(self.spots[row] - contest.spots[n]) <= self.radius + contest.guard_reach
            if near and not marker.carrier and reason.endswith(marker.name):
                return f"guarding {marker.name}"
        return reason


def inches_left(view: View, to: Destination, spots: Spots, radius: float) -> Floats:
    """From each spot, with the slow ground and the walls on the way."""
    left = np.maximum(gaps_to(to.area, spots) - radius, 0)
    start = complex(spots[0])
    aim = complex(*nearest_point(to.area, (start.real, start.imag)))
    delay = delays(view.battle, spots, aim, radius, view.weights.wire_inches)
    way: Floats = left + np.minimum(delay, left)
    return way
