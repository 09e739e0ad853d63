"""The dice that a side holds: click a set to pick it up, then click what it is to pay for."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from pygame import Rect

from sim.app.table.hand import Hand
from sim.app.ui import Action, Column, Hit, Ui
from sim.engine.offers import Answer, Offer
from sim.engine.queries.spending import Held, Spend
from sim.render import paint, theme
from sim.render.art.dice import die

SIZE = 19


def _draw_set(ui: Ui, held: Held, x: int, y: int, dull: bool = False) -> None:
    size = ui.px(SIZE)
    for n in range(held.size):
        rect = Rect(x + n * (size + ui.px(1)), y, size, size)
        if held.face:
            paint.centred(ui.surface, die("die", 6, held.face, size, dull), rect.center)
        else:
            ui.box(rect, (196, 170, 250), 3)
            ui.line("W", rect, 12, theme.INK, True, 0.5)


class DiceTray:
    def __init__(self, hand: Hand) -> None:
        self.hand = hand
        self._picked: tuple[object, int, Held] | None = None

    @property
    def picked(self) -> int:
        """The set in the hand, counting from 1. It goes back when the question changes."""
        asked = self.hand.session.decision
        return self._picked[1] if self._picked and self._picked[0] is asked else 0

    def _pick(self, number: int, held: Held) -> None:
        again = self.picked == number
        self._picked = None if again else (self.hand.session.decision, number, held)

    def draw(self, column: Column, side: int, dice: Sequence[Held]) -> None:
        ui = column.ui
        decision = self.hand.session.decision
        x = column.x + column.w
        row = Rect(x, column.y, 0, 0)
        for number, held in enumerate(dice, 1):
            width = held.size * (ui.px(SIZE) + ui.px(1))
            if x + width > column.x + column.w:
                column.take(4)
                row = column.take(SIZE)
                x = column.x
            rect = Rect(x, row.y, width, row.h)
            x = x + width + ui.px(7)
            if not column.inked:
                continue
            ours = bool(decision and decision.side == side and decision.models and held.size > 1)
            name = f"{held.name} {held.face}" if held.face else "wild die"
            tip = f"Pick up the {name}, then click an ability" if ours else f"A {name}"
            pick = partial(self._pick, number, held) if ours else None
            if (
                ui.hit(Hit(rect, f"dice {side} {number}", pick, "" if self.picked else tip))
                and ours
            ):
                ui.box(rect.inflate(ui.px(5), ui.px(5)), theme.MUTED, 4)
            _draw_set(ui, held, rect.x, rect.y, ours and self.picked == number)

    def draw_picked(self, ui: Ui) -> None:
        if self._picked and self.picked:
            x, y = ui.pointer
            _draw_set(ui, self._picked[2], round(x) + ui.px(12), round(y) + ui.px(10))

    def button(self, offer: Offer[Any], model: str | None) -> tuple[str, Action | None]:
        """An offer's note, and what clicking it does, given the dice in the hand."""
        if offer.barred:
            return offer.barred, None
        if not self.picked or not isinstance(offer, Spend):
            return offer.hint, partial(self.hand.take_up, offer, model)
        if self.picked not in offer.sets:
            return "needs more dice", None
        answer = Answer(offer.key, model, amount=self.picked)
        return "spend them", partial(self.hand.session.answer, answer)
