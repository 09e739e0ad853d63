"""Who has each place that pays, and what a unit's claim to it is worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sim.engine.battle import Battle
from sim.engine.goals import Hold
from sim.geometry.bases import Footprint
from sim.geometry.blocks import Block
from sim.geometry.plane import EPS, Floats
from sim.players.games.regiments.blocks import Blocks
from sim.players.view import View
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.manoeuvres import allowance
from sim.systems.regiments.units import Regiment, regiments

TOUCHING = 0.01
"""Units this near a place are equally near, and then the stronger is taken to have it."""
WITHIN_THE_WALLS = 1000.0
"""A garrison is nearer than any unit that only touches its building."""


@dataclass
class Contest:
    """One place, and how far each unit that could hold it stands from it."""

    goal: Hold
    prize: float
    """What it means to hold it now, where otherwise the enemy might."""
    gaps: list[tuple[Regiment, float]]

    def presence(self, unit: Regiment, gaps: Floats) -> Floats:
        """How strong a claim a unit has at these gaps: 0 if it has none."""
        room = self.goal.area.within - gaps
        if unit.building and self.goal.by != "nearest":
            claim = np.full(len(gaps), unit.size)
        elif unit.building:
            claim = room + WITHIN_THE_WALLS * (gaps < TOUCHING) + EPS
        elif self.goal.by == "nearest":
            claim = np.where(gaps < TOUCHING, self.goal.area.within + unit.strength, room) + EPS
        else:
            claim = np.minimum(unit.size, unit.abreast * (1 + room / unit.troop.base.depth))
        return np.where(room >= 0, claim, 0.0)

    def total(self, claims: Sequence[Floats | float]) -> Floats:
        combined = np.maximum if self.goal.by == "nearest" else np.add
        total = np.zeros(1)
        for claim in claims:
            total = combined(total, claim)
        return total

    def edge(self, ours: Floats, theirs: Floats) -> Floats:
        """1 where we would hold it, and −1 where they would."""
        if self.goal.by == "alone":
            return np.asarray(np.sign(ours) - np.sign(theirs))
        return np.asarray(np.sign(ours - theirs))


def _gap(battle: Battle, ground: Footprint, block: Block) -> float:
    key = "gap to a goal", ground, block.front, block.facing, block.width, block.depth
    return battle.remember(key, lambda: ground.gap(Footprint.of(block.outline)))


class Claims:
    """Every contest in a battle, as one side sees it."""

    def __init__(self, view: View, turns_left: Sequence[int]) -> None:
        self.view = view
        self.turns_left = turns_left

    @cached_property
    def contests(self) -> list[Contest]:
        view = self.view
        models = view.battle.models
        found = []
        for goal in view.goals:
            if isinstance(goal, Hold) and not goal.dormant:
                rival = next((each for each in view.enemy_goals if each.id == goal.id), None)
                goals = {view.side: goal, 1 - view.side: rival}
                gaps = []
                for unit in regiments(view.battle):
                    own_goal = goals[unit.side]
                    if own_goal and own_goal.counts(models[unit.ensign]):
                        gaps.append((unit, _gap(view.battle, goal.area.ground, unit.block)))
                prize = view.prize(goal) / (1 + view.weights.too_early * (view.rounds_left - 1))
                found.append(Contest(goal, view.weights.holding * prize, gaps))
        return found

    def stake(self, unit: Regiment) -> float:
        """What a unit's side loses if it is driven from where it stands."""
        return self._stakes.get(unit.id, 0.0)

    @cached_property
    def _stakes(self) -> dict[str, float]:
        stakes: dict[str, float] = {}
        for contest in self.contests:
            there = [(unit, gap) for unit, gap in contest.gaps if gap <= contest.goal.area.within]
            claims = [(unit, contest.presence(unit, np.array([gap]))) for unit, gap in there]
            for unit, claim in claims:
                friends = [c for u, c in claims if u.side == unit.side and u is not unit]
                theirs = contest.total([c for u, c in claims if u.side != unit.side])
                held = contest.edge(contest.total([*friends, claim]), theirs)
                swing = float((held - contest.edge(contest.total(friends), theirs))[0])
                stake = self.view.weights.posted * contest.prize * swing
                stakes[unit.id] = stakes.get(unit.id, 0.0) + stake
        return stakes

    def worths(self, unit: Regiment, places: Blocks) -> list[tuple[str, Floats]]:
        """What each place that a unit of ours might stand in does for each goal."""
        stride = float(np.abs(places.centres - complex(*unit.block.centre)).max())
        found = []
        for contest in self.contests:
            area = contest.goal.area
            gap = next((gap for each, gap in contest.gaps if each.id == unit.id), None)
            if gap is None or gap > area.within + stride + unit.block.radius:
                continue
            claims = [contest.presence(unit, places.gaps_to(area.ground))]
            rivals = []  # The enemy's claims as they stand,
            comers = []  # and as they could be after its next move.
            for other, gap in contest.gaps:
                if other.side != unit.side:
                    rivals.append(contest.presence(other, np.array([gap])))
                    comers.append(contest.presence(other, np.array([self._soonest(other, gap)])))
                elif other.id != unit.id:
                    claims.append(contest.presence(other, np.array([gap])))
            ours = contest.total(claims)
            now = contest.edge(ours, contest.total(rivals))
            later = contest.edge(ours, contest.total(comers))
            found.append((f"to hold {contest.goal.name}", contest.prize * (now + later) / 2))
        return found

    def _soonest(self, enemy: Regiment, gap: float) -> float:
        """How near it could come in its next turn."""
        battle = self.view.battle
        if not self.turns_left[enemy.side] or engaged(battle, enemy) or enemy.building:
            return gap
        return max(0.0, gap - allowance(battle, enemy)[1])
