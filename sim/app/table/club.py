"""What the table adds for company: the projector, Export, real dice and the first game's tips."""

from collections.abc import Iterator
from functools import partial

from pygame import Rect

from sim.app.dice_pad import DicePad
from sim.app.table.coach import Coach
from sim.app.table.controls import Controls
from sim.app.table.keys import Binding
from sim.app.table.projector import Pointer, Projector
from sim.app.ui import Action, Column, Hit, Ui
from sim.engine.errors import Refused
from sim.engine.real_dice import STANDING, UseRealDice
from sim.players.computer import HUMAN
from sim.render import theme


class Club:
    def __init__(self, screen: Controls) -> None:
        self.screen = screen
        session = screen.session
        self.projector = Projector(screen)
        self.coach = Coach(session)
        self.pad = DicePad(lambda: session.decision, session.answer)
        self._pointed = screen.hand.pointer

    def bindings(self) -> Iterator[Binding]:
        yield Binding("V", self.projector.choose, "V, A", "Projector view, and its pointer")
        yield Binding("A", partial(self.screen.use, Pointer))
        yield Binding("X", self.export, "X", "Export a picture, film or report")

    def buttons(self) -> list[tuple[str, Action | None, bool, str]]:
        """Each with whether it is on, and its tip."""
        dice = self.toggle_real_dice if HUMAN in self.screen.session.players else None
        return [
            ("Real dice", dice, self.real_dice, "Roll your own dice, and type them in"),
            ("Projector", self.projector.choose, bool(self.projector.second), "For a room (V)"),
            ("Export", self.export, False, "A picture, a film or a battle report (X)"),
        ]

    def export(self) -> None:
        from sim.app.exporting import Export  # Its libraries would slow the window's start.

        window = self.screen.window
        session = self.screen.session
        window.tell(
            Export(window, session.game.battle, session.playback.cursor, session.playback.time)
        )

    @property
    def real_dice(self) -> bool:
        session = self.screen.session
        return bool(session.game.battle.dice.real) and STANDING not in session.handing_over.standing

    def toggle_real_dice(self) -> None:
        session = self.screen.session
        sides = tuple(side for side, player in enumerate(session.players) if player == HUMAN)
        if self.real_dice:
            try:
                session.rule(UseRealDice(()))
            except Refused:  # In the middle of a throw, which the program then finishes.
                session.handing_over.standing[STANDING] = "decline"
        elif not session.handing_over.standing.pop(STANDING, None):
            session.rule(UseRealDice(sides))

    def update(self, seconds: float) -> None:
        self.coach.update()
        self.pad.update(self.screen.window.ui)
        if isinstance(tool := self.screen.tool, Pointer):
            tool.pointing.update(seconds)
            if self._pointed != self.screen.hand.pointer:
                self._pointed = self.screen.hand.pointer
                tool.pointing.point(self._pointed)

    def draw(self, ui: Ui, area: Rect) -> None:
        """The die that is asked for, or else a tip, at the foot of an area."""
        if not (self.pad.die or (self.coach.lesson and not self.projector.here)):
            return
        fill, edge = (self.pad.draw, theme.CHALK) if self.pad.die else (self.coach.draw, theme.GOOD)
        height = Column(ui, area.x, 0, area.w, inked=False).card(fill).h
        card = Rect(area.x, area.bottom - height, area.w, height)

        def draw(ui: Ui, rect: Rect) -> None:
            ui.hit(Hit(rect, "card"))
            if not self.screen.wide:  # Or the log would show at its corners.
                ui.surface.fill(theme.PANEL, (rect.topleft, (rect.w, rect.h // 2)))
            ui.column(card).card(fill, edge)

        if self.pad.die or self.screen.wide:  # A tip over the table has moving corners.
            draw(ui, card)
        else:
            ui.keeping("tip", card, self.coach.lesson, draw)
