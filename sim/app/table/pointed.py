"""The card of whoever is pointed at, with the odds both ways. The log makes room for it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pygame import Rect

from sim.app.cards import Face, draw_card, face_of
from sim.app.table.hand import Hand
from sim.app.table.picking import concerned, token_at
from sim.app.ui import Column, Hit, Ui
from sim.engine.offers import Option
from sim.engine.parts import Model
from sim.engine.queries.chances import Exchange, Exchanges, Odds
from sim.engine.words import capital, inches, percent
from sim.render import theme
from sim.render.captions import side_ink

LINGER = 0.7
"""Seconds for which it outlasts the pointer, so that its keywords can be reached."""
PAD = 11


class PointedCard:
    def __init__(self, hand: Hand) -> None:
        self.hand = hand
        self.model: Model | None = None
        self.exchanges: Sequence[Exchange] = ()
        self.lingering = 0.0
        self.height = 0
        self._face: Face | None = None
        self._stamp: object = None
        self._pointer: object = None
        self._under: Model | None = None
        self._rect = Rect(0, 0, 0, 0)

    def update(self, ui: Ui, on_table: bool, seconds: float) -> None:
        hand = self.hand
        if hand.session.playback.busy or hand.session.study:
            self.model = None
            self.lingering = 0.0
        elif pointed := self._pointed(ui, on_table):
            self.model = pointed
            self.lingering = LINGER
        elif self.model and self._rect.collidepoint(ui.pointer):
            self.lingering = LINGER
        elif self.lingering > seconds:
            self.lingering -= seconds
        else:
            self.model = self._opponent()
            self.lingering = 0.0
        if self.model and hand.model and self.model.id == hand.model.id:
            self.model = None  # It has just been selected, and so has its own card.
        if self.model:
            self.model = hand.battle.models.get(self.model.id)

    @property
    def fading(self) -> bool:
        return 0 < self.lingering < LINGER

    def _pointed(self, ui: Ui, on_table: bool) -> Model | None:
        """On the table, or through a button that names it. The selected model has its own card."""
        hand = self.hand
        hit = ui.under(ui.pointer)
        found = None
        if hit and isinstance(hit.hover, tuple) and isinstance(option := hit.hover[0], Option):
            found = hand.battle.models.get(option.target or option.key)
        elif on_table and not hit:
            if self._pointer != (pointer := (hand.pointer, hand.stamp)):
                token = token_at(hand.battle, hand.pointer, hand.slack)
                self._pointer = pointer
                self._under = token if isinstance(token, Model) else None
            found = self._under
        own = hand.model
        if found and own and found.side == own.side:
            alike = found.unit and found.unit == own.unit and found.profile == own.profile
            if found.id == own.id or alike or hand.carrying:
                return None
        return found

    def _opponent(self) -> Model | None:
        """The enemy that a question is about, such as a charger."""
        decision = None if self.hand.free else self.hand.session.decision
        if not decision or decision.models:
            return None
        return concerned(self.hand.battle, decision, 1 - decision.side)

    def _refresh(self, model: Model) -> Face:
        hand = self.hand
        battle = hand.battle
        own = hand.model
        stamp = model.id, own and own.id, hand.stamp
        if self._face and stamp == self._stamp:
            return self._face
        face = face_of(battle, model)
        self.exchanges = ()
        if own and own.on_table and model.on_table and own.side != model.side:
            system = battle.scenario.system
            seen = "in sight" if system.sight(battle, own, model).seen else "not in sight"
            where = f"{inches(system.distance(battle, own, model))} away, {seen}"
            # The odds need the room that the notes would take.
            face = replace(face, card=replace(face.card, subtitle=where), notes=())
            self.exchanges = battle.gather(Exchanges(own, model))
        self._face = face
        self._stamp = stamp
        return face

    def measure(self, ui: Ui, panel: Rect) -> None:
        """Find its height, so that the log can make room before it is drawn."""
        self.height = 0
        if self.model:
            pad = ui.px(PAD)
            column = Column(ui, panel.x, 0, panel.w - pad, inked=False)
            self.height = column.card(partial(self._fill, self.model)).h + pad

    def place(self, panel: Rect, happening: int) -> Rect:
        """It goes under the card of the last roll, `happening` high, or else hides all of that."""
        rect = Rect(panel.x, panel.y + happening, panel.w, self.height)
        if rect.bottom <= panel.bottom:
            return rect
        return Rect(panel.topleft, (panel.w, max(self.height, happening))).clip(panel)

    def draw(self, ui: Ui, panel: Rect, happening: int) -> None:
        if not (model := self.model):
            return

        def draw(ui: Ui, rect: Rect) -> None:
            ui.hit(Hit(rect, "pointed card"))
            ui.surface.fill(theme.PANEL, rect)
            column = ui.column(rect.inflate(-ui.px(PAD), -ui.px(PAD)))
            column.card(partial(self._fill, model), theme.side_colour(model.side))

        self._rect = self.place(panel, happening)
        ui.keeping("pointed", self._rect, (self._stamp, happening), draw)

    def _fill(self, model: Model, column: Column) -> None:
        draw_card(self._refresh(model), column)
        for exchange in self.exchanges:
            self._draw_exchange(exchange, model, column)

    def _draw_exchange(self, exchange: Exchange, enemy: Model, column: Column) -> None:
        own = self.hand.model
        assert own
        column.take(8)
        column.text(exchange.title, 11.5, theme.MUTED, True)
        column.take(2)
        ways = ("Your", exchange.ours, own.side), ("Its", exchange.theirs, enemy.side)
        cells = column.cells(2, 0, 8)
        for cell, (whose, odds, side) in zip(cells, ways, strict=True):
            half = Column(column.ui, cell.x, cell.y, cell.w, column.inked)
            if isinstance(odds, Odds):
                _draw_odds(whose, odds, side, half)
            elif odds:
                half.text(capital(odds), 11.5, theme.FAINT)
            column.y = max(column.y, half.y)


def _draw_odds(whose: str, odds: Odds, side: int | None, column: Column) -> None:
    ui = column.ui
    weapon = column.take(17)
    rolls = column.take(16)
    figure = column.take(24)
    used = ui.width(percent(odds.chance), 18, bold=True) + ui.px(4)
    if used + ui.width(odds.outcome, 11.5) <= figure.w:
        outcome = Rect(figure.x + used, figure.y + ui.px(3), figure.w - used, figure.h)
    else:
        outcome = column.take(18)
    bar = column.take(5)
    column.take(2)
    column.text(odds.detail, 11.5, theme.MUTED)
    if not column.inked:
        return
    ui.line(f"{whose} {odds.weapon}", weapon, 12, side_ink(side), True)
    ui.line(odds.rolls, rolls, 11.5, theme.MUTED)
    ui.line(percent(odds.chance), figure, 18, bold=True)
    ui.line(odds.outcome, outcome, 11.5)
    ui.box(bar, theme.PANEL, 2)
    if width := round(bar.w * odds.chance):
        ui.box(Rect(bar.x, bar.y, width, bar.h), theme.side_colour(side), 2)
