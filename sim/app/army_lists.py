"""Both army lists, for the set-up screen. Pointing at an entry shows its card."""

from functools import partial

from pygame import Rect

from sim.app.cards import draw_card, face_of
from sim.app.ui import Column, Hit, Ui
from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.words import unnumbered
from sim.render import theme

CARD_WIDTH = 290


def entries(battle: Battle, side: int) -> list[list[Model]]:
    """A force's models, with those that are alike together. A champion goes with his unit."""
    found: dict[object, list[Model]] = {}
    for model in battle.force(side):
        entry = unnumbered(model.name)[0], model.unit or model.profile
        found.setdefault(entry, []).append(model)
    return list(found.values())


class ArmyLists:
    def __init__(self, battle: Battle) -> None:
        self.battle = battle
        self.shown: Model | None = None
        sides = range(len(battle.scenario.forces))
        self._lists = [[self._line(models) for models in entries(battle, side)] for side in sides]

    def _line(self, models: list[Model]) -> tuple[Model, str, str, str]:
        """A model of an entry, and the entry's name, weapons and cost."""
        system = self.battle.scenario.system
        first = models[0]
        name = f"{len(models)} × {unnumbered(first.name)[0]}" if models[1:] else first.name
        weapons = ", ".join(line.name for line in system.card(self.battle, first).weapons)
        return first, name, weapons.lower(), str(system.cost(models) or "")

    def draw(self, ui: Ui, rect: Rect, above: Rect) -> None:
        """The card lies at the foot of `above`, and stays while the pointer goes to it."""
        before = self.shown
        self.shown = None
        cells = Column(ui, rect.x, rect.y, rect.w).cells(len(self._lists), 0, 12)
        for side, cell in enumerate(cells):
            self._draw_list(ui, side, Rect(cell.x, cell.y, cell.w, rect.h))
        if before and not self.shown and rect.union(above).collidepoint(ui.pointer):
            self.shown = before
        if self.shown:
            fill = partial(draw_card, face_of(self.battle, self.shown))
            width = min(ui.px(CARD_WIDTH), above.w)
            height = Column(ui, 0, 0, width, inked=False).card(fill).h
            x = above.right - width if self.shown.side else above.x
            edge = theme.side_colour(self.shown.side)
            Column(ui, x, max(above.y, above.bottom - height), width).card(fill, edge)

    def _draw_list(self, ui: Ui, side: int, rect: Rect) -> None:
        scenario = self.battle.scenario
        ui.box(rect, theme.PANEL, 10)
        ui.box(Rect(rect.x, rect.y + ui.px(10), ui.px(5), ui.px(20)), theme.side_colour(side), 3)
        inner = rect.inflate(-ui.px(28), -ui.px(16))
        head = Rect(inner.x, inner.y, inner.w, ui.px(24))
        coin = ui.line(f"{scenario.system.coin}s", head, 11.5, theme.MUTED, align=1)
        ui.line(scenario.side_name(side), head.move_to(w=head.w - coin.w), 15, bold=True)
        body = Rect(inner.x, head.bottom, inner.w, inner.bottom - head.bottom)
        with ui.scrolling(f"army list {side}", body) as column:
            for model, name, weapons, cost in self._lists[side]:
                row = column.take(22)
                ui.hit(Hit(row, f"entry {model.id}"))
                if row.clip(body).collidepoint(ui.pointer):
                    self.shown = model
                    ui.box(row, theme.HOVER, 4)
                right = ui.line(cost, row, 13, theme.MUTED, align=1).x - ui.px(8)
                left = ui.line(name, row.move_to(w=right - row.x), 13, bold=True).right + ui.px(8)
                if ui.width(weapons, 11.5) <= right - left:  # The card has them in any case.
                    ui.line(weapons, Rect(left, row.y, right - left, row.h), 11.5, theme.MUTED)
            for item in scenario.forces[side].not_played:
                column.text(f"Not played: {item}", 11.5, theme.MUTED)
