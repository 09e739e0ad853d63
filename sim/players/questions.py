"""Answers to the plain questions that any mission may ask."""

from collections.abc import Iterator

from sim.engine.goals import Bring, Leave
from sim.engine.offers import Answer
from sim.engine.table.carrying import carried_by
from sim.players.choice import Choice
from sim.players.jobs import REACH
from sim.players.view import View


def mission_answers(view: View) -> Iterator[Choice]:
    decision = view.decision
    models = view.battle.models
    if decision.key == "call":
        keys = [offer.key for offer in decision.open() if offer.key != "wait"]
        best = max(keys, key=lambda key: view.tactics.strength(models[key.removeprefix("call ")]))
        yield Choice(Answer(best), reason="it is needed")
    elif decision.key == "hold-back":
        keys = [offer.key for offer in decision.open() if offer.key.startswith("hold ")]
        yield Choice(Answer(min(keys, key=lambda key: _for_its_place(view, key))))
    elif decision.key == "leave-table":
        model = models[str(decision.about)]
        laden = carried_by(view.battle, model) and any(isinstance(g, Bring) for g in view.goals)
        wins = any(isinstance(goal, Leave) and goal.wins for goal in view.goals)
        if laden or wins or view.job(model)[0] == REACH:
            yield Choice(Answer("leave"), reason="it is what the mission asks")


def _for_its_place(view: View, key: str) -> float:
    """A large base may take the room of two."""
    model = view.battle.models[key.removeprefix("hold ")]
    return round(view.tactics.strength(model) / model.base.width, 9)
