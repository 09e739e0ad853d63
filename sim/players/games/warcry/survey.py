"""The spots where one fighter might end its activation, and what each is worth."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from sim.engine.battle import Battle
from sim.engine.goals import Area, Avoid, Bring, Dangers, Hold
from sim.engine.parts import Marker, Model
from sim.engine.table.places import area_of
from sim.geometry.approaches import Points
from sim.geometry.bases import Footprint
from sim.geometry.plane import EPS, Floats
from sim.geometry.prisms import HEADROOM
from sim.players.destinations import Destination, destination
from sim.players.games.warcry.contest import LATER, NOW, nearness
from sim.players.games.warcry.evaluator import Evaluator
from sim.players.games.warcry.fighter_arrays import chance_to_fall
from sim.players.heights import (
    INSIDE,
    Patches,
    Spots,
    across,
    compass,
    inches_outside,
    joined,
    pairs,
    patches,
    places,
)
from sim.players.jobs import nearest_point
from sim.players.positions import STRIDE, Positions
from sim.systems.warcry.activation import ACTIONS
from sim.systems.warcry.fighters import MELEE_RANGE, Weapon, fighter
from sim.systems.warcry.hooks import ActionSites
from sim.systems.warcry.measuring import ENGAGED, aloft
from sim.systems.warcry.state import carried

HOLDING = "to hold {}"
NEARING = "to be near {}"
"""Reasons that are filled in with whichever objective counts most."""
SAFETY = "out of harm's way"
PINNING = "to tie an enemy down"
POISED = "ready to attack"
COUNTED = HOLDING, NEARING, SAFETY, PINNING, POISED
ROUND_ENEMY = np.exp(1j * np.radians([0, 30, -30, 65, -65, 105, -105, 150, -150]))
"""Turns about an enemy, from its nearest side."""
FAN = compass(12)
FINE_FAN = compass(28)


class SpotSurvey:
    """The first spot is where the fighter stands. `strides` are how far its moves could take it."""

    def __init__(self, evaluator: Evaluator, model: Model, strides: Sequence[float]) -> None:
        self.evaluator = evaluator
        self.view = evaluator.view
        self.weights = evaluator.weights
        self.fighters = fighters = evaluator.fighters
        self.model = model
        self.row = fighters.rows[model.id]
        self.radius = model.footprint.radius
        self.start = complex(*model.at)
        self.pace = float(fighters.paces[self.row])
        self.walks = bool(fighters.walks[self.row])
        self.furthest = max(strides, default=0.0)
        # Only the enemies that it could attack, or be attacked by, from some spot matter.
        reach = np.maximum(
            fighters.paces + fighters.profiles.ranges[:, 0], fighters.profiles.ranges[self.row]
        )
        near = fighters.hostile[self.row] & (fighters.gaps[self.row] <= reach + self.furthest)
        self.enemies = near.nonzero()[0]
        self.to = destination(self.view, model)
        self.sites = list(self._sites())
        self.markers = list(self._markers())
        self._loose = [
            area_of(self.view.battle, marker, goal.pick_up_within)
            for goal, marker in self.markers
            if not marker.carrier
        ]
        points, heights = self._spots(strides)
        # The gap from each fighter (rows) to a base at each spot, seen from above.
        apart = np.abs(points - fighters.points[:, None])
        apart -= fighters.profiles.radii[:, None] + self.radius
        apart[self.row] = math.inf
        free = ~((apart < 0) & (np.abs(heights - fighters.heights[:, None]) < HEADROOM)).any(axis=0)
        free[0] = True
        self.spots = points[free], heights[free]
        self._apart = apart[:, free]
        self.positions = Positions(pairs(self.spots[0]))
        self.nearest = np.full(len(self.spots[0]), math.inf)
        """The gap to the nearest enemy."""
        self.to_go = np.zeros((0, len(self.spots[0])))
        """To each objective."""
        self._attacks: dict[int, Floats] = {}
        self._weigh()
        self.gains: Floats = self.positions.scores - self.positions.scores[0]
        """Of ending at each spot, over staying put."""

    def reason(self, row: int) -> str:
        reason = self.positions.reason(row)
        if reason in (HOLDING, NEARING):
            worths = self._held if reason == HOLDING else self._near
            return reason.format(self.evaluator.contest.holds[int(worths[:, row].argmax())].name)
        return reason

    def counted(self, row: int) -> float:
        """What going there gains by the head counts and by the blows to come."""
        features = self.positions.features
        return sum(float(features[r][row] - features[r][0]) for r in COUNTED if r in features)

    def kinds(self) -> list[tuple[int, ...]]:
        """For each spot: its nearest objective, whether it is in that, and any foe there."""
        columns = []
        if len(self.to_go):
            columns += [self.to_go.argmin(axis=0), self.to_go.min(axis=0) == 0]
        if len(self.enemies):
            columns.append(np.where(self.nearest <= ENGAGED, self.gaps.argmin(axis=0), -1))
        if not columns:
            return [()] * len(self.nearest)
        return list(zip(*(column.tolist() for column in columns), strict=True))

    # Where it might go

    def _sites(self) -> Iterator[tuple[str, Area, float, bool]]:
        """Sites elsewhere: a reason, where, the gain, and whether it takes an action."""
        within = self.furthest if self.evaluator.thorough else self.pace
        for site in self.view.battle.gather(ActionSites(self.model, within)):
            gain = self.evaluator.worth(site.outcomes)
            if not site.takes_action:
                gain -= self.weights.dice
            here = site.area.ground.within(site.area.within, self.model.footprint)
            if gain > 0 and not (here and site.area.z == self.model.z):
                yield f"to {site.deed}", site.area, gain, site.takes_action

    def _markers(self) -> Iterator[tuple[Bring, Marker]]:
        """Those that pay whoever has them in hand, and that no friend has."""
        battle = self.view.battle
        for goal in self.view.goals:
            if isinstance(goal, Bring) and goal.in_hand and not carried(battle, self.model):
                for marker in (battle.markers[id] for id in goal.markers):
                    if marker.carrier:
                        wanted = battle.models[marker.carrier].side != self.view.side
                    else:
                        wanted = goal.counts(self.model)
                    if wanted:
                        yield goal, marker

    def _spots(self, strides: Sequence[float]) -> Spots:
        """A fan, the way to each place that it wants, spots in those places, and by each enemy."""
        model = self.model
        start = self.start
        fighters = self.fighters
        groups: list[tuple[Points, Floats | float]] = [(np.array([start]), model.z)]
        if not strides:
            return joined(groups)
        contest = self.evaluator.contest
        lengths = np.array(strides)[:, None] - 1e-3
        others = [area for _, area, _, _ in self.sites] + self._loose
        areas = [goal.area for goal in contest.holds] + others
        if self.to:
            areas.append(self.to.area)
        aims = np.array([complex(*nearest_point(area, model.at)) for area in areas]) - start
        ways = aims / np.maximum(np.abs(aims), EPS)
        fan = FINE_FAN if self.evaluator.thorough else FAN
        level = start + np.concatenate(((lengths * ways).ravel(), (lengths[:3] * fan).ravel()))
        groups += [(level, z) for z in {0.0, model.z}]
        if contest.holds:
            groups.append(contest.places.stations(self.radius))
        if self.to and self.to.goal and not isinstance(self.to.goal, Hold):
            others.append(self.to.area)
        for area in others:
            groups.append(places(self.view.battle, [(area, False)]).stations(self.radius))
        for weapon in fighter(model).weapons:
            rows = self.enemies[
                fighters.gaps[self.row, self.enemies] <= self.furthest + weapon.range
            ]
            turns = ROUND_ENEMY if weapon.melee else ROUND_ENEMY[:3]
            away = start - fighters.points[rows]
            apart = fighters.profiles.radii[rows] + (self.radius + weapon.range - INSIDE)
            sides = away * apart / np.maximum(np.abs(away), EPS)
            points = (fighters.points[rows, None] + sides[:, None] * turns).ravel()
            groups.append((points, fighters.heights[rows].repeat(len(turns))))
        points, heights = joined(groups)
        width, depth = self.view.battle.scenario.table
        middle = points - complex(width, depth) / 2
        kept = np.abs(points - start) <= self.furthest
        kept &= np.abs(middle.real) <= width / 2 - self.radius
        kept &= np.abs(middle.imag) <= depth / 2 - self.radius
        kept[0] = True
        return points[kept], heights[kept]

    # What it is worth to be there

    def _weigh(self) -> None:
        positions = self.positions
        self._now: Floats | float = 0.0
        self._later: Floats | float = 0.0
        if self.evaluator.contest.holds:
            self._add_objectives()
        if self.markers:
            self._add_markers()
        if self.to:
            self._add_progress(self.to)
        for reason, area, gain, takes_action in self.sites:
            if not takes_action:
                positions.add(reason, gain * (inches_outside(area, self.spots, self.radius) == 0))
        exposed = self._add_enemies() if len(self.enemies) else 0.0
        self._add_dangers(exposed)
        if aloft(self.view.battle, self.model):
            hanging = np.zeros(len(positions.scores))
            hanging[0] = self.weights.hanging
            positions.add("to get a footing", -hanging)
        positions.scores -= np.abs(self.spots[0] - self.start) * self.weights.footsore
        positions.scores[0] += self.weights.inertia

    def _add_objectives(self) -> None:
        contest = self.evaluator.contest
        weights = self.weights
        self.to_go = contest.places.to_go(self.spots, self.radius, self.walks)
        needs = contest.needs[:, :, self.row, None]
        if not all(goal.counts(self.model) for goal in contest.holds):
            needs = needs * [[goal.counts(self.model)] for goal in contest.holds]
        self._held = needs[NOW] * (self.to_go == 0)
        self._near = needs[LATER] * nearness(self.to_go, self.pace, weights)
        self._now = self._held.sum(axis=0)
        self._later = weights.later * self._near.max(axis=0) + weights.also * self._near.sum(axis=0)
        self.positions.add(HOLDING, self._now)
        self.positions.add(NEARING, self._later)

    def _add_markers(self) -> None:
        """Markers change hands too often for a job that lasts a round."""
        view = self.view
        weights = self.weights
        goal = self.markers[0][0]
        prize = weights.mission * view.prize(goal)
        areas = [area_of(view.battle, marker, goal.pick_up_within) for goal, marker in self.markers]
        to_go = np.array([inches_outside(area, self.spots, self.radius) for area in areas])
        loose = [not marker.carrier for _, marker in self.markers]
        reached = (to_go[loose] == 0).any(axis=0)
        self.positions.add(f"to pick up {goal.name}", reached * (weights.picking_up * prize))
        if view.rounds_left > 1:
            near = nearness(to_go.min(axis=0), self.pace, weights)
            self.positions.add(f"after {goal.name}", near * (weights.chasing * prize))

    def _add_progress(self, to: Destination) -> None:
        weights = self.weights
        if isinstance(to.goal, Hold):  # The head count says more than the job does.
            ids = [goal.id for goal in self.evaluator.contest.holds]
            left = self.to_go[ids.index(to.goal.id)]
            each_inch = -weights.job * to.worth / STRIDE
            self.positions.add(f"making for {to.goal.name}", left * each_inch)
        elif to.goal:
            place = places(self.view.battle, [(to.area, False)])
            left = place.to_go(self.spots, self.radius, self.walks)[0]
            arrival = weights.arrival * (weights.last_chance if self.view.rounds_left == 1 else 1)
            self.positions.add(to.reason, to.worth * (arrival * (left == 0) - left / STRIDE))
        else:
            pull = (
                weights.hunting if self.evaluator.contest.holds or self.markers else weights.closing
            )
            left = inches_outside(to.area, self.spots, self.radius)
            self.positions.add(to.reason, left * (-pull * to.worth / STRIDE))

    def _add_enemies(self) -> Floats:
        """Gives how likely blows are at each spot."""
        fighters = self.fighters
        weights = self.weights
        rows = self.enemies
        own = self.row
        level = np.maximum(self._apart[rows], 0)
        rise = self.spots[1] - fighters.heights[rows, None]
        self.gaps = across(level, rise)
        self.nearest = self.gaps.min(axis=0)
        self.busy = fighters.engaged[rows].sum(axis=1) > fighters.engaged[rows, own]
        moves, close = fighters.approach(rows, level, rise, self.gaps, self.busy)
        profiles = fighters.profiles
        damage = np.where(close, profiles.blows[rows, own, None], profiles.shots[rows, own, None])
        damage /= self.model.wounds
        now = self._share(
            np.maximum(fighters.actions[rows, None] - moves, 0) * damage, fighters.threats
        )
        now *= weights.attacking
        falls = chance_to_fall(now)
        cost = falls * self._now
        peril = now
        if self.view.rounds_left > 1:
            later = self._share(np.maximum(ACTIONS - moves, 0) * damage, fighters.next_threats)
            peril = now + weights.attacking_next * later
            falls = chance_to_fall(peril)
            self.positions.add(POISED, weights.poised * self.attacks(1))
        wounding = self.evaluator.wounding
        health = self.model.wounds / fighter(self.model).wounds
        lost = wounding * health * np.minimum(peril, 1) + (1 - wounding) * falls
        cost += lost * (fighters.worths[own] + weights.later_head * self._later)
        self.positions.add(SAFETY, -weights.caution * cost)
        self._add_pinning()
        self._add_company(peril)
        exposed: Floats = np.maximum(peril, weights.fighting * (self.nearest <= ENGAGED))
        return exposed

    def _share(self, threats: Floats, everyones: Floats) -> Floats:
        """What is left of each enemy's attention, given its other targets."""
        others = everyones[self.enemies]
        rivals = (others * others).sum(axis=1) - others[:, self.row] ** 2
        appeal = threats * threats
        shares: Floats = (threats * appeal / (appeal + (rivals[:, None] + 1e-6))).sum(axis=0)
        return shares

    def _add_pinning(self) -> None:
        """An enemy that has to disengage first may not get to where it is needed."""
        contest = self.evaluator.contest
        rows = self.enemies
        if not contest.holds:
            return
        needed = contest.needs[:, :, rows] * contest.presence[:, :, rows]
        errands = needed * ~contest.inside[:, rows]
        held_up = errands.sum(axis=(0, 1)) * ~self.busy * self.weights.tying_down
        self.positions.add(PINNING, held_up.dot(self.gaps <= ENGAGED))

    def _add_company(self, peril: Floats) -> None:
        friends = self._apart[self.fighters.signs > 0]
        cost = self.weights.cohesion * self.weights.lonely / STRIDE
        alone = np.minimum(friends.min(axis=0), 2 * STRIDE)
        self.positions.add("to stay among friends", alone * np.minimum(peril, 1) * -cost)

    def _add_dangers(self, exposed: Floats | float) -> None:
        """A penalty matters only where there will be blows."""
        view = self.view
        model = self.model
        worth = self.fighters.worths[self.row]
        dangers = view.battle.gather(Dangers(model))
        # An `id` is a safe key here: the cached value keeps each danger alive, so none is reused.
        key = "grouped dangers", self.radius, *map(id, dangers)
        groups = view.battle.remember(key, lambda: _grouped(view.battle, dangers, self.radius))
        for alike, ground in groups:
            danger = alike[0]
            if ground:
                there = ground.under(self.spots)
            else:
                there = inches_outside(danger.area, self.spots, self.radius) == 0
            if not there.any():
                continue
            share: Floats | float = view.cost(danger)
            if danger.penalty:
                share = share - self.weights.penalty * danger.penalty * np.maximum(1 - exposed, 0)
            cost = share * worth
            if danger.wounds or danger.thrown_off or danger.lost:
                cost += self.evaluator.harm(model, min(danger.wounds, model.wounds - 1), 0)
                cost += (danger.thrown_off + danger.lost) * self._now
            reason = f"for {danger.name}" if view.cost(danger) < 0 else "for safer ground"
            self.positions.add(reason, there * -cost)

    # What it could do there

    def attacks(self, count: int) -> Floats:
        """What so many attacks are worth from each spot, by the printed profiles."""
        if count not in self._attacks:
            best = np.zeros(len(self.nearest))
            for weapon, able in self._in_range:
                gains = np.zeros(len(self.enemies))
                for n in np.flatnonzero(able.any(axis=1)).tolist():
                    enemy = self.fighters.models[self.enemies[n]]
                    gains[n] = self.evaluator.rough_attacks(weapon, enemy, count)
                best = np.maximum(best, (able * gains[:, None]).max(axis=0))
            self._attacks[count] = best
        return self._attacks[count]

    @cached_property
    def site_actions(self) -> tuple[Floats, list[str]]:
        """What one action at a site is worth at each spot."""
        best = np.zeros(len(self.nearest))
        for _, area, gain, takes_action in self.sites:
            if takes_action:
                beside = area.ground.gaps_to(self.positions.ends) > 0
                beside &= inches_outside(area, self.spots, self.radius) == 0
                best = np.maximum(best, gain * beside)
        return best, [reason for reason, *_, takes_action in self.sites if takes_action]

    @cached_property
    def _in_range(self) -> list[tuple[Weapon, np.ndarray]]:
        """Each weapon, with whether it could attack each enemy (rows) from each spot (columns)."""
        if not len(self.enemies):
            return []
        # One who is engaged may attack only its foes, and nobody may shoot far into a fight.
        allowed = (self.gaps <= ENGAGED + EPS) | (self.nearest > ENGAGED + EPS)
        found = []
        for weapon in fighter(self.model).weapons:
            able = allowed & (self.gaps <= weapon.range + EPS)
            if weapon.min_range:
                able &= self.gaps > weapon.min_range + EPS
            if not weapon.melee:
                point_blank = 0.0 if weapon.min_range else MELEE_RANGE
                able &= ~self.busy[:, None] | (self.gaps <= point_blank)
            found.append((weapon, able))
        return found


def _grouped(
    battle: Battle, dangers: Sequence[Avoid], radius: float
) -> list[tuple[list[Avoid], Patches | None]]:
    """Pieces of terrain that do the same harm at one height are looked up together."""
    groups: dict[Avoid, list[Avoid]] = {}
    others = []
    for danger in dangers:
        if danger.area.ground.corners and not danger.area.within:
            anywhere = Area(Footprint((0, 0), 0), z=danger.area.z)
            groups.setdefault(replace(danger, name="", area=anywhere), []).append(danger)
        else:
            others.append(danger)
    table = battle.scenario.table
    found: list[tuple[list[Avoid], Patches | None]] = []
    for alike in groups.values():
        inset = radius if alike[0].wholly else 0.0
        found.append((alike, patches(table, tuple(each.area for each in alike), inset)))
    return found + [([danger], None) for danger in others]
