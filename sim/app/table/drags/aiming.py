"""Dragging from a model that has no move to make onto its target."""

from typing import Any

from sim.app.table.drags.drag import Drag
from sim.engine.decisions import Decision
from sim.engine.errors import Refused
from sim.engine.offers import Answer, Preview


def way_on(decision: Decision[Any]) -> str:
    """What to add to a refusal, for a player who is in an earlier phase than they thought."""
    return f". Space: {decision.passing.label.lower()}" if decision.passing else ""


class AimDrag(Drag):
    keys = "Let go on a target"
    answer: Answer | None = None

    def aim(self) -> None:
        model = self.hand.acting(self.piece.id)
        option = self.hand.option_at(self.pointer, model)
        self.answer = Answer(option.key, model) if option else None
        if option and self.answer:
            self.preview = option.preview(self.answer)
        elif why := self.hand.why_not_attack(self.pointer, model):
            self.preview = Preview(why, path=(self.piece.at, self.pointer), verdict="illegal")
        else:
            self.preview = Preview(path=(self.piece.at, self.pointer))

    def drop(self) -> None:
        if not self.answer:
            decision = self.hand.session.decision
            assert decision
            idle = f"{self.piece.name} cannot move now. {decision.prompt}{way_on(decision)}"
            raise Refused(self.preview.label or idle)
        self.hand.session.answer(self.answer)
