"""The left panel: how each side stands, what is selected, and what can be done."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import Rect

from sim.app.table.question import answers, draw_question
from sim.app.table.referee import draw_referee
from sim.app.table.tray import DiceTray
from sim.app.ui import Column, Ui
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.queries.display import Card, Conditions, Notes, Standing
from sim.engine.queries.spending import Held, Tray
from sim.engine.words import capital
from sim.players.computer import HUMAN
from sim.render import theme

if TYPE_CHECKING:
    from sim.app.table.screen import TableScreen

_CHANGES = {-1: theme.DANGER, 0: theme.TEXT, 1: theme.GOOD}


class Orders:
    """Asks the rules again only when the table or the selection has changed."""

    def __init__(self, screen: "TableScreen") -> None:
        self.screen = screen
        self._stamp: object = None
        self._standing: list[list[str]] = []
        self.tray = DiceTray(screen.hand)
        self._trays: list[list[Held]] = []
        self._card: tuple[Card, Sequence[str]] | None = None

    def draw(self, ui: Ui, rect: Rect) -> None:
        self._refresh()
        ui.box(rect, theme.PANEL)
        inner = rect.inflate(-ui.px(22), -ui.px(22))
        measure = Column(ui, inner.x, 0, inner.w, inked=False)
        draw_question(measure, self.screen, self.tray)
        foot = Column(ui, inner.x, inner.bottom - measure.y, inner.w)
        draw_question(foot, self.screen, self.tray)
        room = inner.h - measure.y - ui.px(8)
        with ui.scrolling("orders", Rect(inner.x, inner.y, inner.w, room)) as column:
            top = column.y
            for side, lines in enumerate(self._standing):
                column.take(6 if side else 0)
                column.card(partial(self._draw_side, side, lines), stripe=theme.side_colour(side))
            if self.screen.session.study and not self._card:
                column.card(
                    lambda inside: inside.text(
                        self.screen.hand.battle.scenario.briefing, 13, theme.MUTED
                    )
                )
            decision = None if self.screen.hand.free else self.screen.session.decision
            if decision and self._crowded(column, decision, room - (column.y - top)):
                self._draw_offers(column, decision)
                decision = None
            if self._card:
                column.heading("Selected")
                column.card(partial(_draw_card, *self._card))
            if self.screen.hand.free:
                draw_referee(column, self.screen.hand)
            elif decision:
                self._draw_offers(column, decision)

    def _crowded(self, column: Column, decision: Decision[Any], room: int) -> bool:
        """Whether the card would push what can be done out of sight, and so must go below it."""
        if not self._card:
            return False
        trial = Column(column.ui, column.x, 0, column.w, inked=False)
        trial.heading("Selected")
        trial.card(partial(_draw_card, *self._card))
        self._draw_offers(trial, decision, essential=True)
        return trial.y > room

    def _refresh(self) -> None:
        session, hand = self.screen.session, self.screen.hand
        battle, piece = hand.battle, hand.selected
        stamp = session.playback.cursor, id(battle.events[-1]), id(piece), session.viewer
        if stamp == self._stamp:
            return
        if not hand.free:  # A referee goes on with the same controls.
            self.screen.window.ui.scroll_to_top("orders")
        self._stamp = stamp
        sides = range(len(battle.scenario.forces))
        self._standing = [battle.gather(Standing(side, session.viewer)) for side in sides]
        self._trays = [battle.gather(Tray(side)) for side in sides]
        self._card = None
        if isinstance(piece, Marker):
            self._card = Card(piece.name, f"Marker · {piece.base}"), ()
        elif piece:
            if isinstance(piece, Model):
                card = battle.scenario.system.card(battle, piece)
            else:
                card = Card(
                    capital(piece.name), capital(f"{piece.kind} {piece.type.replace('-', ' ')}")
                )
            worn = [
                c for c in battle.gather(Conditions()) if c.on_terrain == isinstance(piece, Terrain)
            ]
            states = [
                c.label + f" {piece.count(c.mark)}" * (c.most > 1)
                for c in worn
                if piece.has(c.mark)
            ]
            self._card = (
                card,
                [*([", ".join(states)] if states else []), *battle.gather(Notes(piece))],
            )

    def _draw_side(self, side: int, lines: Sequence[str], column: Column) -> None:
        players = self.screen.session.players
        who = (
            "computer"
            if players[side] != HUMAN
            else "you"
            if players.count(HUMAN) == 1
            else "human"
        )
        column.text(f"{self.screen.hand.battle.scenario.side_name(side)} ({who})", 14.5, bold=True)
        for line in lines:
            column.text(line, 12.5, theme.MUTED)
        self.tray.draw(column, side, self._trays[side])

    def _draw_offers(
        self, column: Column, decision: Decision[Any], essential: bool = False
    ) -> None:
        hand, session = self.screen.hand, self.screen.session
        model = hand.actor or (
            hand.model.id if hand.model and hand.model.side == decision.side else None
        )
        own = [(offer, model) for offer in decision.shown(model)] if model else []
        general = () if answers(decision) else decision.shown()
        rows: list[tuple[Offer[Any], str | None]] = [
            *((offer, owner) for offer, owner in own if offer.barred or owner in decision.models),
            *((offer, None) for offer in general if offer is not decision.passing),
        ]
        waiting = [
            hand.battle.models[id] for id in decision.models if not hand.battle.models[id].on_table
        ]
        rows.sort(key=lambda row: _rank(row[0]))
        if essential:  # All that cannot be done on the table, and a glimpse of the rest.
            rows = rows[: 1 + sum(not _rank(offer) for offer, _ in rows)]
        if rows:
            named = hand.model and any(owner for _, owner in rows)
            column.heading(f"{hand.model.name} can" if hand.model and named else "Can do")
        held = getattr(hand.drag, "offer", None) if not decision.models else None
        for offer, owner in rows:
            hint, action = self.tray.button(offer, owner)
            hover = (offer, owner) if isinstance(offer, Option) else None
            column.choice(
                offer.label, hint, action, hand.armed == offer.key or offer is held, hover
            )
        if waiting:
            column.heading("Waiting")
        for reserve in waiting:
            column.choice(reserve.name, "", partial(hand.select, reserve), reserve == hand.model)
        if session.standing:
            column.heading("Standing choices")
        for question, choice in list(session.standing.items()):
            how = "never" if choice == "decline" else "computer"
            column.choice(
                f"{question}: {how}", "ask again", partial(session.standing.pop, question, None)
            )


def _rank(offer: Offer[Any]) -> int:
    """An offer with a target can be taken up on the table too, so it is the first to scroll off."""
    return 2 if offer.barred else int(isinstance(offer, Option) and bool(offer.target))


def _draw_card(card: Card, notes: Sequence[str], column: Column) -> None:
    column.text(card.title, 17, bold=True)
    if card.subtitle:
        column.text(card.subtitle, 12, theme.MUTED)
    if card.stats:
        column.take(5)
        names, values = column.cells(len(card.stats), 17, 1), column.cells(len(card.stats), 22, 1)
        for stat, name, value in (
            zip(card.stats, names, values, strict=True) if column.inked else ()
        ):
            column.ui.line(stat.name, name, 11, theme.MUTED, True, 0.5)
            column.ui.line(stat.value, value, 15, _CHANGES[stat.change], True, 0.5)
    column.take(4 if notes else 0)
    for n, note in enumerate(notes):
        column.text(note, 12.5, theme.MUTED if n else theme.TEXT)
