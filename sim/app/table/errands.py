"""What is left of an order that the rules take in parts, so that a person gives it only once."""

import math
from typing import Any

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.events import Blow
from sim.engine.offers import Answer, Offer, Option
from sim.engine.parts import Model
from sim.engine.queries.rulings import Engagements
from sim.engine.table.drill import Manoeuvre
from sim.engine.table.moving import Move
from sim.engine.words import inches
from sim.geometry.blocks import Block, swerve
from sim.geometry.plane import Point, bearing_to, between

ARRIVED = 0.3
"""Inches from its goal, or of progress towards it, that are not worth another move."""


class Errand:
    """It lapses with the turn, and on undo."""

    def __init__(self, battle: Battle, side: int) -> None:
        self.side = side
        self.turn = battle.clock.turn

    def answer(self, battle: Battle, decision: Decision[Any]) -> Answer | None:
        """Its next part, if this decision is the place for it."""
        raise NotImplementedError

    def asks_first(self, battle: Battle) -> bool:
        """The person may have changed their mind, so going on is only offered."""
        return True

    def label(self, battle: Battle) -> str:
        return "Go on"

    def survives(self, answer: Answer) -> bool:
        """Whether it still stands once the person has answered otherwise."""
        return not answer.path

    def resume(self, battle: Battle) -> None:
        """The person has told it to go on."""


class March(Errand):
    """A unit that is stopped on its way, as by a jungle that it must explore."""

    def __init__(self, battle: Battle, model: Model, goal: Block) -> None:
        super().__init__(battle, model.side or 0)
        self.unit = model.unit or model.id
        self.goal = goal
        self._left = 0.0

    def answer(self, battle: Battle, decision: Decision[Any]) -> Answer | None:
        for id in decision.models:
            if (battle.models[id].unit or id) == self.unit:
                offers = [offer for offer in decision.open(id) if isinstance(offer, Manoeuvre)]
                answer = self._onward(offers[0], id) if offers else None
                return answer if answer and decision.allows(answer) else None
        return None

    def _onward(self, offer: Manoeuvre[Any], id: str) -> Answer | None:
        goal = self.goal
        degrees = round(swerve(offer.block.facing, goal.facing), 4)
        start = offer.block if offer.free else offer.block.wheeled(degrees)
        far = math.dist(start.centre, goal.centre)
        aside = swerve(goal.facing, bearing_to(start.centre, goal.centre)) if far > 0.01 else 0.0
        if not offer.free:  # Losses shift its centre, but it still moves squarely.
            aside = round(aside / 90) * 90 % 360
        if offer.cost(degrees, far, aside) < ARRIVED:
            return None
        answer = offer.utmost(id, degrees, far, aside)
        self._left = math.dist(offer.block.centre, offer.end(answer).centre)
        return answer if self._left >= ARRIVED else None

    def label(self, battle: Battle) -> str:
        return f"Go on {inches(self._left)}"

    def survives(self, answer: Answer) -> bool:
        return not answer.model


class Convoy(Errand):
    """A group in a game where models act one at a time. Each goes as its activation comes."""

    def __init__(self, battle: Battle, side: int, key: str, goals: dict[str, Point]) -> None:
        super().__init__(battle, side)
        self.key = key
        """Of the kind of move. A model takes no other, so it never risks a Dash unasked."""
        self.goals = goals
        self._calm = len(battle.events)

    def answer(self, battle: Battle, decision: Decision[Any]) -> Answer | None:
        members = [battle.models[id] for id in self.goals if id in decision.models]
        for model in members:
            offer = decision.offer(self.key, model.id)
            if not offer or battle.gather(Engagements(model)):
                continue
            if answer := next(filter(decision.allows, self._ways(offer, model)), None):
                return answer
        if len(decision.models) == 1 and members and decision.passing:
            return None if may_attack(battle, decision) else Answer(decision.passing.key)
        return None

    def _ways(self, offer: Offer[Any], model: Model) -> list[Answer]:
        """Those that bring it nearer and risk nothing, furthest first."""
        if not isinstance(offer, Move):
            return []
        goal = self.goals[model.id]
        aim = goal
        if not offer.course.flat:  # No way is sought to a goal that is far out of reach.
            aim = between(model.at, goal, min(1.0, offer.allowance / _far(model.at, goal)))
        level = offer.ways.level_at(goal) if math.dist(aim, goal) < ARRIVED else model.z
        furthest = offer.towards(aim, level, math.inf if offer.course.flat else offer.allowance)
        route = offer.route(furthest)
        shorter = [offer.course.clip(route, share * offer.allowance) for share in (0.85, 0.7, 0.5)]
        ways = [furthest, *map(offer.answer, shorter)]
        ways = [way for way in ways if offer.preview(way).verdict == "fine"]
        nearer = math.dist(model.at, goal) - ARRIVED
        return [way for way in ways if way.path and math.dist(way.path[-1], goal) < nearer]

    def asks_first(self, battle: Battle) -> bool:
        """Once anyone has been hurt. A miss changes nothing that the order was given for."""
        cues = (cue for event in battle.events[self._calm :] for cue in event.cues)
        return any(isinstance(cue, Blow) and cue.harmed for cue in cues)

    def label(self, battle: Battle) -> str:
        return "Go on with the group"

    def survives(self, answer: Answer) -> bool:
        if answer.model and answer.path:  # It has other orders now.
            self.goals.pop(answer.model, None)
        return True

    def resume(self, battle: Battle) -> None:
        self._calm = len(battle.events)


def _far(start: Point, end: Point) -> float:
    return max(math.dist(start, end), ARRIVED)


def may_attack(battle: Battle, decision: Decision[Any]) -> bool:
    enemies = {enemy.id for enemy in battle.enemies(decision.side)}
    offers = decision.open(decision.models[0])
    return any(isinstance(offer, Option) and offer.target in enemies for offer in offers)
