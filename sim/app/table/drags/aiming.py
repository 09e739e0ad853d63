"""Dragging from a model that has no move to make onto its target."""

from typing import Any, NamedTuple

from sim.app.table.drags.drag import Drag
from sim.app.table.drags.holder import Holder, Movable
from sim.engine.decisions import Decision
from sim.engine.errors import Refused
from sim.engine.offers import Answer, Preview


def way_on(decision: Decision[Any]) -> str:
    """What to add to a refusal, for a player who is in an earlier phase than they thought."""
    return f". Space: {decision.passing.label.lower()}" if decision.passing else ""


class Aimed(NamedTuple):
    """What letting go on a target would do. With no answer, the preview says why not."""

    preview: Preview
    answer: Answer | None = None

    def take(self, hand: Holder) -> None:
        if not self.answer:
            raise Refused(self.preview.label)
        hand.session.answer(self.answer)


def aimed_at(hand: Holder, piece: Movable, model: str | None) -> Aimed | None:
    """None unless the pointer is on a target or an enemy."""
    if option := hand.option_at(hand.pointer, model):
        return Aimed(option.preview(answer := Answer(option.key, model)), answer)
    why = hand.why_not_attack(hand.pointer, model)
    return Aimed(Preview(why, path=(piece.at, hand.pointer), verdict="illegal")) if why else None


class AimDrag(Drag):
    keys = "Let go on a target"
    _aimed: Aimed | None = None

    def aim(self) -> None:
        self._aimed = aimed_at(self.hand, self.piece, self.hand.acting(self.piece.id))
        line = Preview(path=(self.piece.at, self.pointer))
        self.preview = self._aimed.preview if self._aimed else line

    def drop(self) -> None:
        if not self._aimed:
            decision = self.hand.session.decision
            assert decision
            raise Refused(f"{self.piece.name} cannot move now. {decision.prompt}{way_on(decision)}")
        self._aimed.take(self.hand)
