"""One side's picture of one decision, and what each game must supply to be played."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.game import Game
from sim.engine.goals import Avoid, Bring, Claim, Goal
from sim.engine.history import Intent
from sim.engine.offers import Answer, Option
from sim.engine.parts import Model
from sim.engine.queries.advice import Worth
from sim.engine.scoring import SetsTheGoals
from sim.geometry.gaits import Gait
from sim.players.choice import Choice
from sim.players.plans import Weights
from sim.players.stakes import goals_of, prize_of, rounds_left
from sim.players.units import Unit, unit_id

LEAST_EFFORT = 6
"""With fewer decisions than this for each unit, a search cannot play each idea out once."""


class Tactics:
    """What the player needs to know of one game. This one knows no game."""

    weights: ClassVar[str] = ""
    """Names its file in `assets/plans/weights/`."""
    deploying: ClassVar[tuple[str, ...]] = ()
    """The keys of the decisions in which a force deploys."""
    acting: ClassVar[tuple[str, ...]] = ()
    """The keys of those in which a side takes its own go. The first of a round picks the plan."""
    weighty: ClassVar[tuple[str, ...]] = ()
    """The keys of any others that are worth a search."""
    whole_turns: ClassVar[bool] = True
    """Each side takes a whole turn, and does not alternate with the other model by model."""

    def strength(self, model: Model) -> float:
        """How much a model adds to a force, in average models."""
        return 1.0

    def units(self, battle: Battle, side: int) -> Sequence[Unit]:
        """Those on the table and in reserve."""
        return ()

    def stand_off(self, battle: Battle, model: Model) -> float:
        """How far from the enemy a model shoots best."""
        return 0.0

    def gait(self, model: Model) -> Gait | None:
        """How a model gets about among buildings, in a game whose shooters climb to windows."""
        return None

    def gun(self, model: Model) -> float:
        """The range of its longest weapon, in such a game."""
        return 0.0

    def quarries(self, battle: Battle, side: int) -> Sequence[Model]:
        """The enemies that a side's hunters choose among."""
        return battle.side(1 - side)

    def health(self, battle: Battle, model: Model) -> float:
        """The share of its worth that a model on the table still has."""
        return 1.0

    def choices(self, view: "View") -> Iterable[Choice]:
        """Good answers, best first. Only as many are read as it takes to find a legal one."""
        return ()

    def candidates(self, view: "View") -> Iterable[Choice]:
        """The same for a search, which has time to compare every model and many more moves."""
        return self.choices(view)

    def effort(self, view: "View") -> float:
        """How many decisions a search may play out for this one. With 0 it takes the first."""
        if view.decision.key not in (*self.acting, *self.weighty):
            return 0.0
        units = max(1, len(view.intent.jobs))
        effort = view.weights.answer_effort / units
        return effort if effort >= LEAST_EFFORT * units else 0.0

    def horizon(self, view: "View", rounds: int) -> Callable[[Game], bool]:
        """Says when a playout has gone far enough.

        Where sides take whole turns, that is when our own has come round so many times. Where
        they alternate, it is when so many rounds have ended.
        """
        start = view.battle.clock

        def far_enough(game: Game) -> bool:
            clock = game.battle.clock
            asked = game.pending
            if not asked or asked.key not in self.acting:
                return False
            if not self.whole_turns:
                return clock.round >= start.round + rounds
            return asked.side == view.side and clock.turn >= start.turn + 2 * rounds

        return far_enough

    def unsettled(self, view: "View") -> float:
        """What a side stands to gain at once, where a playout stops in the middle of a fight."""
        return 0.0


@dataclass
class View:
    battle: Battle
    """Without the enemy's secrets, the dice to come, or the past."""
    decision: Decision[Any]
    tactics: Tactics
    weights: Weights
    """With the plan's stance in them."""
    intent: Intent

    @property
    def side(self) -> int:
        return self.decision.side

    @cached_property
    def goals(self) -> Sequence[Goal]:
        return goals_of(self.battle, self.side)

    @cached_property
    def enemy_goals(self) -> Sequence[Goal]:
        return goals_of(self.battle, 1 - self.side)

    @cached_property
    def rounds_left(self) -> int:
        """With the one under way."""
        return rounds_left(self.battle)

    def job(self, model: Model) -> tuple[str, str]:
        """Its verb, and the id of its goal or marker. One that has had none given hunts."""
        verb, _, id = self.intent.jobs.get(unit_id(model), "hunt").partition(" ")
        return verb, id

    def prize(self, goal: Goal) -> float:
        """What meeting a goal is worth, for one place, model or marker."""
        return prize_of(self.battle, goal, self.weights, self.intent.point)

    def worth(self, model: Model) -> float:
        """What a model is worth to the side that would lose it."""
        worth = self.intent.worths.get(model.id)
        if worth is None:
            worth = self.tactics.strength(model)
        return worth + self._burdens.get(model.id, 0.0)

    @cached_property
    def _burdens(self) -> dict[str, float]:
        """What each carrier is worth on top, for its marker."""
        burdens = {}
        for marker in self.battle.markers.values():
            if marker.carrier:
                ours = self.battle.models[marker.carrier].side == self.side
                goals = self.goals if ours else self.enemy_goals
                wanted = [g for g in goals if isinstance(g, Bring) and marker.id in g.markers]
                burdens[marker.carrier] = self.weights.carrier * sum(map(self.prize, wanted))
        return burdens

    def cost(self, danger: Avoid) -> float:
        """The share of a model that ending a move on harmful ground costs."""
        hits = min(1.0, self.weights.hit * danger.hits * danger.strength)
        parted = self.weights.carried_off * danger.carried_off
        return hits + danger.lost + parted + self.weights.penalty * danger.penalty

    def recommended(self, model: Model) -> Iterator[Choice]:
        """The actions open to a model that a goal, or a designer's rule, says are worth taking."""
        on_a_mission = SetsTheGoals in self.battle.scenario.hooks.by_type
        goals = self.goals if on_a_mission else ()
        for goal in (goal for goal in goals if isinstance(goal, Claim) and goal.offer):
            near = model.unit or goal.area.holds(model)  # Any model of a unit will do.
            if near and goal.first_round <= self.battle.clock.round:
                answer = Answer(goal.offer, model.id)
                yield Choice(answer, self.prize(goal), f"to claim {goal.name}")
        if Worth not in self.battle.scenario.hooks.by_type:
            return
        for offer in self.decision.open(model.id):
            if isinstance(offer, Option):
                worth = sum(self.battle.gather(Worth(model, offer.key)))
                if worth > 0:
                    yield Choice(Answer(offer.key, model.id), worth, "the scenario rewards it")
