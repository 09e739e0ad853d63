"""Moving several models at once, each by the same amount or as near to it as it may."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from sim.app.table.drags.aiming import Aimed, aimed_at
from sim.app.table.drags.drag import Drag
from sim.app.table.drags.holder import Holder
from sim.app.table.errands import Convoy
from sim.engine.decisions import Decision
from sim.engine.errors import Refused
from sim.engine.offers import Answer, Place, Preview
from sim.engine.parts import Model
from sim.engine.table.heights import spot_of
from sim.engine.table.moving import Move
from sim.engine.words import count, inches
from sim.geometry.plane import Point, between, length_of


def can_follow(decision: Decision[Any], model: str) -> bool:
    return any(isinstance(offer, Move | Place) for offer in decision.open(model))


def _follow(decision: Decision[Any], model: Model, shift: Point) -> Answer | None:
    """The shortest kind of move that covers the shift, or the longest as far as it goes."""
    goal = model.at[0] + shift[0], model.at[1] + shift[1]
    offers = decision.open(model.id)
    moves = [offer for offer in offers if isinstance(offer, Move)]
    moves = [move for move in moves if move is moves[0] or move.extends == moves[0].key]
    for move in moves:
        route = move.course.clip((spot_of(model), (*goal, model.z)), move.allowance - 1e-7)
        if route[-1][:2] == goal or move is moves[-1]:
            return move.answer(route)
    return next((Answer(o.key, model.id, (goal,)) for o in offers if isinstance(o, Place)), None)


class GroupDrag(Drag):
    def __init__(self, hand: Holder, models: Sequence[Model], piece: Model, grab: Point) -> None:
        super().__init__(hand, piece, grab)
        self.models = models
        self._aimed: Aimed | None = None
        """On an enemy, the model in hand acts alone."""
        self._exit = ""
        """The key of the way off the table that is under the pointer, for all who can reach it."""

    @property
    def shift(self) -> Point:
        return self.wanted[0] - self.piece.at[0], self.wanted[1] - self.piece.at[1]

    def aim(self) -> None:
        decision = self.hand.session.decision
        assert decision
        option = self.hand.option_at(self.pointer, self.piece.id)
        self._exit = option.key if option and option.spot else ""
        self._aimed = None if self._exit else aimed_at(self.hand, self.piece, self.piece.id)
        if self._aimed:
            self.preview = self._aimed.preview
            return
        if self._kind_of_move(decision):
            ghosts = [model.moved(self._goal(model)) for model in self.models]
            label = f"{count(len(ghosts), 'model')}, {inches(math.hypot(*self.shift))}"
            lines = ["Each goes as far as it can when it next activates"]
            self.preview = Preview(label, lines, ghosts=ghosts)
            return
        ghosts = []
        kinds = []
        warnings = list[str]()
        for model in self.models:
            answer = next(self._ways(decision, model), None)
            if answer and (offer := decision.offer(answer.offer, model.id)):
                kinds.append(offer.label)
                ghosts += [model.moved(end) for end in answer.path[-1:]]
                if isinstance(offer, Move) and offer.warnings:
                    route = offer.route(answer)
                    warnings += offer.warnings(route, offer.course.follow(route))
        label = f"{count(len(kinds), 'model')}, {inches(length_of((self.piece.at, self.wanted)))}"
        lines = [", ".join(dict.fromkeys(kinds)), *dict.fromkeys(warnings)]
        self.preview = Preview(label, lines, ghosts=ghosts)

    def _goal(self, model: Model) -> Point:
        return model.at[0] + self.shift[0], model.at[1] + self.shift[1]

    def _kind_of_move(self, decision: Decision[Any]) -> str:
        """Where models act one at a time, the key of the move that each is to make."""
        if decision.passing:  # A phase, which the side may end, is for all of its models.
            return ""
        offers = decision.open(self.piece.id)
        return next((offer.key for offer in offers if isinstance(offer, Move)), "")

    def _ways(self, decision: Decision[Any], model: Model) -> Iterator[Answer]:
        """What a model tries, best first: it stops short of anyone who stands in the way."""
        if decision.offer(self._exit, model.id):
            yield Answer(self._exit, model.id)
        if answer := _follow(decision, model, self.shift):
            for share in (1, 0.9, 0.8, 0.65, 0.5):
                yield Answer(answer.offer, model.id, (between(model.at, answer.path[-1], share),))

    def drop(self) -> None:
        """Those in front go first, to make room. One undo takes the whole move back."""
        if self._aimed:
            self._aimed.take(self.hand)
            return
        session = self.hand.session
        shift = self.shift
        moved = 0
        assert session.game.pending
        question = session.game.pending.key
        models = sorted(self.models, key=lambda m: -(m.at[0] * shift[0] + m.at[1] * shift[1]))
        if key := self._kind_of_move(session.game.pending):
            goals = {model.id: self._goal(model) for model in models}
            session.errand = Convoy(session.game.battle, session.game.pending.side, key, goals)
            session.go_on_with_errand()
            return
        for model in models:
            decision = session.game.pending
            if not decision or decision.key != question:
                break
            if answer := next(filter(decision.allows, self._ways(decision, model)), None):
                session.answer(answer, stop=not moved, carried=bool(answer.path))
                session.game.advance()
                moved += 1
        if moved < len(self.models) and not session.game.over:
            raise Refused(
                f"{len(self.models) - moved} of the {len(self.models)} could not go there"
            )
