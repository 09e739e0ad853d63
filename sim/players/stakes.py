"""What the goals and the models are worth, all in one coin: average models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sim.engine.battle import Battle
from sim.engine.goals import Break, Bring, Claim, Goal, Goals, Hold, Leave, Reach, Slay
from sim.engine.parts import CASUALTY, Model
from sim.engine.scoring import Replaces, SetsTheGoals
from sim.engine.turns import last_round
from sim.players.plans import Weights

HORIZON = 6
"""No more rounds of points than this are counted on, however long the game may last."""
ENDLESS = 99
"""The last round of a game that has none."""
DECIDING_MARKERS = 1.5
"""A goal that pays once, for any or most of its markers, turns on about this many."""
FRESH = 4
"""With this many rounds to go, a model's fighting strength has its whole worth."""


def goals_of(battle: Battle, side: int) -> list[Goal]:
    """With each place that only the enemy wants to hold, since that must be contested."""

    def gather() -> list[Goal]:
        own = _stated(battle, side)
        if SetsTheGoals not in battle.scenario.hooks.by_type:
            return own
        theirs = _stated(battle, 1 - side)
        held = {goal.area for goal in own if isinstance(goal, Hold)}
        wanted = (goal for goal in theirs if isinstance(goal, Hold) and goal.area not in held)
        return own + [replace(goal, denies=True, able=None) for goal in wanted if goal.stated]

    return battle.for_now(("goals", side), gather)


def _stated(battle: Battle, side: int) -> list[Goal]:
    def gather() -> list[Goal]:
        replaced = any(battle.gather(Replaces()))
        goals = [goal for goal in battle.gather(Goals(side)) if not (replaced and goal.own_score)]
        return [goal for goal in goals if not _is_penalty(goal)]

    return battle.for_now(("stated goals", side), gather)


def _is_penalty(goal: Goal) -> bool:
    """Nobody is sent to lose points. One for slaying counts, since it lowers a model's worth."""
    return goal.points < 0 and not goal.wins and not isinstance(goal, Slay)


def rounds_left(battle: Battle) -> int:
    """With the one under way."""
    return (last_round(battle) or ENDLESS) - max(battle.clock.round, 1) + 1


def payouts(battle: Battle, goal: Goal, from_round: int) -> int:
    """How many times a goal can pay, from a round on."""
    if goal.when in ("at-once", "end-of-game"):
        return 1
    last = min(last_round(battle) or ENDLESS, goal.last_round or ENDLESS)
    rounds = last - max(from_round, goal.first_round) + 1
    turns = 2 if goal.when == "end-of-turn" else 1
    return turns * max(0, min(rounds, HORIZON))


def points_ahead(battle: Battle, goal: Goal, weights: Weights) -> float:
    """What meeting a goal from now on would score, for one place, model or marker."""
    points = goal.points * payouts(battle, goal, max(battle.clock.round, 1))
    if isinstance(goal, Hold) and goal.dormant:
        return points * weights.dormant if rounds_left(battle) > 1 else 0.0
    if isinstance(goal, Bring) and goal.pays != "each":
        return DECIDING_MARKERS * points / max(DECIDING_MARKERS, len(goal.markers))
    return points


def prize_of(battle: Battle, goal: Goal, weights: Weights, point: float) -> float:
    """What meeting a goal is worth, given what a point is."""
    prize = point * points_ahead(battle, goal, weights)
    prize += weights.reward * goal.rewards
    if isinstance(goal, Claim) and goal.searching:
        return weights.racing * weights.searching
    if goal.wins and isinstance(goal, Hold | Bring):
        return prize + weights.racing * weights.decisive
    if goal.wins:  # The fewer that are still needed, the more hangs on each.
        needed = goal.count if isinstance(goal, Reach | Leave) else 1
        prize += weights.racing * (1 + 2 / max(needed, 1))
    return prize


@dataclass
class Stakes:
    """The exchange rates for one side, which hold for a round."""

    battle: Battle
    side: int
    weights: Weights
    strength: Callable[[Model], float]

    @cached_property
    def goals(self) -> Sequence[Goal]:
        return goals_of(self.battle, self.side)

    @cached_property
    def enemy_goals(self) -> Sequence[Goal]:
        return goals_of(self.battle, 1 - self.side)

    @cached_property
    def kill_points(self) -> float:
        """For destroying the whole enemy."""
        slays = (goal for goal in self.goals if isinstance(goal, Slay))
        return sum(sum(map(abs, goal.bounties.values())) for goal in slays)

    @cached_property
    def mission_points(self) -> float:
        """For all else, over the whole game. Points denied to the enemy count as well."""
        return max(self._mission_points(side) for side in (0, 1))

    @cached_property
    def decisive(self) -> bool:
        """Whether a place or a marker can win the game, for either side."""
        return any(
            (isinstance(goal, Hold | Bring) and goal.wins)
            or (isinstance(goal, Claim) and goal.searching)
            for goal in (*self.goals, *self.enemy_goals)
        )

    @cached_property
    def arrivals(self) -> float:
        """The share of our mission that is scored by any model that gets somewhere."""
        points = [(goal, self._points_of(goal, self.side)) for goal in self.goals]
        anyone = sum(
            n for goal, n in points if isinstance(goal, Reach | Leave) and goal.able is None
        )
        return anyone / sum(n for _, n in points) if anyone else 0.0

    def _mission_points(self, side: int) -> float:
        return sum(self._points_of(goal, side) for goal in goals_of(self.battle, side))

    def _points_of(self, goal: Goal, side: int) -> float:
        points = goal.points * payouts(self.battle, goal, 1)
        if isinstance(goal, Hold) and goal.dormant:
            points *= self.weights.dormant
        elif isinstance(goal, Bring) and goal.pays == "each":
            points *= len(goal.markers)
        elif isinstance(goal, Reach):
            points *= max(1, sum(map(goal.counts, self.battle.force(side))) / 2)
        return points

    @cached_property
    def point(self) -> float:
        """What one point of the score is worth."""
        at_stake = self.kill_points + self.mission_points / self.weights.stakes
        force = sum(map(self.strength, self.battle.force(1 - self.side)))
        return force / at_stake if at_stake else 0.0

    def worths(self) -> dict[str, float]:
        """What each model is worth to the side that would lose it."""
        left = min(rounds_left(self.battle), FRESH)
        fading = self.weights.fading
        lasting = self.weights.strength * left / (left + fading) * (FRESH + fading) / FRESH
        worths = {}
        for side in (self.side, 1 - self.side):
            against_it = goals_of(self.battle, 1 - side)
            slays = [goal.bounties for goal in against_it if isinstance(goal, Slay)]
            breaks = [goal for goal in against_it if isinstance(goal, Break)]
            breaking = sum(self.weights.breaking / max(goal.count, 2) for goal in breaks)
            for model in self.battle.force(side):
                if model.where != CASUALTY:
                    bounty = self.point * sum(each.get(model.id, 0.0) for each in slays)
                    worth = lasting * self.strength(model) + bounty + breaking
                    worths[model.id] = round(worth, 6)
        return worths
