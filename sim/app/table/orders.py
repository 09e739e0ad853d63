"""The left panel: how each side stands, what is selected, and what can be done."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from pygame import Rect

from sim.app.cards import Face, draw_card, face_of
from sim.app.table.controls import Controls
from sim.app.table.drags.holder import Movable
from sim.app.table.question import answers, draw_offer, draw_question
from sim.app.table.referee import draw_referee
from sim.app.table.targets import Targets, gathered
from sim.app.table.tray import SIZE, DiceTray
from sim.app.ui import Column, Hit, Ui
from sim.engine.decisions import Decision
from sim.engine.offers import Offer
from sim.engine.parts import Model
from sim.engine.queries.chances import Consequences
from sim.engine.queries.display import Standing
from sim.engine.queries.spending import Held, Spend, Tray
from sim.players.computer import HUMAN
from sim.render import theme

STANDING_ROWS = 2, 3
"""The fewest and the most rows that a side's standing is given. The rest show on pointing."""
LEAST_FOR_OFFERS = 150
"""Points below which a long card scrolls, and takes no more from what can be done."""


class Orders:
    """Asks the rules again only when the table or the selection has changed.

    The sides' cards keep one height through a game, so the selected card never moves.
    """

    def __init__(self, screen: Controls) -> None:
        self.screen = screen
        self.tray = DiceTray(screen.hand)
        self.card_rect = Rect(0, 0, 0, 0)
        self.face: Face | None = None
        self._stamp: object = None
        self._standing: list[list[str]] = []
        self._rows = 0
        self._trays: list[list[Held]] = []
        self._odds: tuple[object, dict[str, str]] = None, {}

    @property
    def subject(self) -> Movable | None:
        """What is being deployed, or else what is selected."""
        hand = self.screen.hand
        if hand.drag and isinstance(held := hand.drag.piece, Model):
            model = hand.battle.models.get(held.id)
            if model and not model.on_table:
                # A character may lead the regiment, but most of it is rank and file.
                unit = [m for m in hand.battle.force(model.side) if m.unit and m.unit == model.unit]
                return unit[len(unit) // 2] if unit else model
        return hand.selected

    def draw(self, ui: Ui, rect: Rect) -> None:
        self._refresh()
        ui.box(rect, theme.PANEL)
        inner = rect.inflate(-ui.px(20), -ui.px(20))
        question = partial(draw_question, screen=self.screen, tray=self.tray, odds=self._odds[1])
        measure = Column(ui, inner.x, 0, inner.w, inked=False)
        question(measure)
        question(Column(ui, inner.x, inner.bottom - measure.y, inner.w))
        sides = ui.column(inner)
        for side, lines in enumerate(self._standing):
            sides.card(partial(self._draw_side, side, lines), stripe=theme.side_colour(side))
            sides.take(5)
        bottom = inner.bottom - measure.y - ui.px(6)
        room = Rect(inner.x, sides.y, inner.w, max(0, bottom - sides.y))
        if self.screen.hand.free:
            self._draw_for_referee(ui, room)
        else:
            self._draw_for_player(ui, room)

    def _draw_for_referee(self, ui: Ui, room: Rect) -> None:
        hand = self.screen.hand
        with ui.scrolling("orders", room) as column:
            if self.face:
                column.card(partial(draw_card, self.face))
            elif hand.session.study:
                briefing = hand.battle.scenario.briefing
                column.card(lambda inside: inside.text(briefing, 13, theme.MUTED))
            draw_referee(column, hand)

    def _draw_for_player(self, ui: Ui, room: Rect) -> None:
        decision = self.screen.session.decision
        offers = Column(ui, room.x, 0, room.w, inked=False)
        if decision:
            self._draw_offers(offers, decision)
        self.card_rect = room.move_to(h=0)
        if self.face:
            fill = partial(draw_card, self.face)
            wanted = Column(ui, room.x, 0, room.w, inked=False).card(fill).h
            most = room.h - min(offers.y + ui.px(5), ui.px(LEAST_FOR_OFFERS), room.h // 2)
            self.card_rect.h = min(wanted, most)
            with ui.scrolling("card", self.card_rect) as column:
                column.card(fill)
        top = self.card_rect.bottom + ui.px(5) * bool(self.face)
        if decision:
            with ui.scrolling("orders", Rect(room.x, top, room.w, room.bottom - top)) as column:
                self._draw_offers(column, decision)
                self._draw_standing_choices(column)

    def _refresh(self) -> None:
        session = self.screen.session
        hand = self.screen.hand
        battle = hand.battle
        piece = self.subject
        decision = session.decision
        if self._odds[0] is not decision:
            odds = battle.gather(Consequences(decision)) if decision else []
            self._odds = decision, dict(odds)
        stamp = hand.stamp, id(piece), session.viewer
        if stamp == self._stamp:
            return
        ui = self.screen.window.ui
        ui.scroll_to_top("card")
        if not hand.free and piece is hand.selected:
            ui.scroll_to_top("orders")  # A referee, or a list of reserves, keeps its place.
        self._stamp = stamp
        sides = range(len(battle.scenario.forces))
        self._standing = [battle.gather(Standing(side, session.viewer)) for side in sides]
        self._trays = [battle.gather(Tray(side)) for side in sides]
        self.face = face_of(battle, piece) if piece else None

    def _draw_side(self, side: int, lines: Sequence[str], column: Column) -> None:
        ui = column.ui
        session = self.screen.session
        scenario = self.screen.hand.battle.scenario
        fewest, most = STANDING_ROWS
        self._rows = self._rows or min(most, max(fewest, *map(len, self._standing)))
        column.y -= ui.px(3)
        head = column.take(20)
        rows = [column.take(16) for _ in range(self._rows)]
        if Tray in scenario.hooks.by_type:
            least = column.y + ui.px(SIZE + 4)
            self.tray.draw(column, side, self._trays[side])
            column.y = max(column.y, least)
        column.y -= ui.px(3)
        if not column.inked:
            return
        who = "you" if session.players.count(HUMAN) == 1 else "human"
        if session.players[side] != HUMAN or side in session.handing_over.sides:
            who = "computer"
        shown = list(lines[: len(rows)])
        if len(shown) < len(lines):  # Pointing at the card shows the rest.
            shown[-1] += " …"
        name = scenario.side_name(side)
        ui.hit(Hit(head.unionall(rows), f"standing {side}", tip="\n".join([name, *lines])))
        aside = ui.line(who, head, 11, theme.MUTED, align=1)
        ui.line(name, head.move_to(w=head.w - aside.w - ui.px(6)), 14, bold=True)
        for line, row in zip(shown, rows, strict=False):
            ui.line(line, row, 12, theme.MUTED)

    def _draw_offers(self, column: Column, decision: Decision[Any]) -> None:
        hand = self.screen.hand
        battle = hand.battle
        model = hand.actor
        if not model and hand.model and hand.model.side == decision.side:
            model = hand.model.id
        own = decision.shown(model) if model else ()
        own = [offer for offer in own if offer.barred or model in decision.models]
        general = () if answers(battle, decision) else decision.shown()
        general = [offer for offer in general if offer is not decision.passing]
        rows: list[tuple[Offer[Any] | Targets, str | None]] = [
            *((row, model) for row in gathered(battle, own)),
            *((row, None) for row in gathered(battle, general)),
        ]
        rows.sort(key=lambda row: isinstance(row[0], Offer) and bool(row[0].barred))
        while rows:
            abreast = 2 if rows[1:] and all(_is_brief(row, column) for row, _ in rows[:2]) else 1
            for cell in column.cells(abreast, 0, 4):
                part = Column(column.ui, cell.x, cell.y, cell.w, column.inked)
                draw_offer(part, self.tray, *rows.pop(0))
                column.y = max(column.y, part.y)
        waiting = [battle.models[id] for id in decision.models if not battle.models[id].on_table]
        if waiting:
            column.heading("Waiting")
        for reserve in waiting:
            column.choice(reserve.name, "", partial(hand.select, reserve), reserve == hand.model)

    def _draw_standing_choices(self, column: Column) -> None:
        """They have whatever room is left, and take none from the card."""
        standing = self.screen.session.handing_over.standing
        if standing:
            column.heading("Standing choices")
        for question, choice in list(standing.items()):
            how = "never" if choice == "decline" else "computer"
            column.choice(f"{question}: {how}", "ask again", partial(standing.pop, question, None))


def _is_brief(row: Offer[Any] | Targets, column: Column) -> bool:
    """Two such buttons share a line, which keeps a regiment's many drills in view."""
    if isinstance(row, Targets) or row.barred or isinstance(row, Spend):
        return False
    ui = column.ui
    return ui.width(row.label, 13, True) + ui.width(row.hint, 12) + ui.px(36) <= column.w // 2
