"""The projector view of a game: in the window itself, or on another display beside it."""

from collections.abc import Sequence
from functools import partial

import pygame

from sim.app.displays import displays, window_filling
from sim.app.keyboard import Key, key_name
from sim.app.pointing import Pointing
from sim.app.screen import Dialog
from sim.app.table.controls import Controls
from sim.app.table.hand import Hand
from sim.app.table.tools import Tool
from sim.app.ui import Action, Column
from sim.engine.words import capital
from sim.render.camera import Camera
from sim.render.captions import Caption, caption_of, side_ink
from sim.render.forecast import COLOUR
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.stage import Stage, divide
from sim.render.table import Layer


class Pointer(Tool):
    help = "Point, or drag to draw an arrow that fades."

    def __init__(self, hand: Hand) -> None:
        super().__init__(hand)
        self.pointing = Pointing()

    def press(self) -> None:
        self.pointing.point(self.hand.pointer)
        self.pointing.press()

    def release(self) -> None:
        self.pointing.release()

    def over(self, pen: Pen) -> None:
        self.pointing.draw(pen)


class Projector:
    def __init__(self, screen: Controls) -> None:
        self.screen = screen
        self.stage = Stage(projector=True, gradual=True)
        self.second: pygame.Window | None = None
        self._camera = screen.camera

    @property
    def here(self) -> bool:
        return self.screen.projected

    @property
    def unfinished(self) -> bool:
        return bool(self.second) and self.stage.unfinished

    def choose(self) -> None:
        if self.here or self.second:
            self.close()
        elif len(displays()) > 1:
            self.screen.window.tell(WhichDisplay(self))
        else:
            self.open(None)

    def open(self, display: int | None) -> None:
        if display is None:
            self.screen.projected = True
            fills = f"{key_name(Key.FULL_SCREEN)} fills the screen"
            self.screen.say(f"V goes back, A points, {fills}. Point at the caption for orders.")
            return
        self.second = window_filling(display, "Birnam: projector")
        self.screen.window.native.focus()
        self.screen.say("A points and draws arrows. V turns the projector off.")

    def close(self) -> None:
        if self.second:
            self.second.destroy()
        self.screen.projected = False
        self.second = None

    def takes(self, event: pygame.Event) -> bool:
        """On the other display, the mouse only points. Keys work in either window."""
        source: object = getattr(event, "window", None)
        if not self.second or source != self.second or event.type in _KEYBOARD:
            return False
        if event.type == pygame.WINDOWCLOSE:
            self.close()
        elif hasattr(event, "pos"):
            factor = self.second.get_surface().width / self.second.size[0]
            at = self._camera.point((event.pos[0] * factor, event.pos[1] * factor))
            if event.type == pygame.MOUSEBUTTONDOWN and not isinstance(self.screen.tool, Pointer):
                self.screen.use(Pointer)
            if isinstance(tool := self.screen.tool, Pointer):
                tool.pointing.handle(event, at)
        return True

    def caption(self) -> Caption:
        session = self.screen.session
        battle = session.playback.shown
        event = session.playback.latest()
        if (questioner := self.screen.hand.questioner).asked:
            return Caption("What if?", questioner.title(), questioner.answer(), colour=COLOUR)
        told = caption_of(battle, event) if event else Caption()
        if decision := session.decision:
            name = battle.scenario.side_name(decision.side)
            return Caption(name, "", decision.prompt, told.story, colour=side_ink(decision.side))
        return told

    def mirror(self, scene: Scene, under: Sequence[Layer], over: Sequence[Layer]) -> None:
        """The other display follows the window's zoom."""
        if not self.second:
            return
        surface = self.second.get_surface()
        theirs = self.screen.camera
        view, words = divide(surface.get_rect(), theirs.table)
        self._camera = Camera.fitting(theirs.table, view).looking_at(theirs.centre, theirs.zoom)
        self.stage.draw_table(surface, self._camera, scene, under, over)
        self.stage.draw_words(surface, words, scene.battle, self.caption())
        self.second.flip()


_KEYBOARD = pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT


class WhichDisplay(Dialog):
    title = "Projector view"

    def __init__(self, projector: Projector) -> None:
        super().__init__(projector.screen.window)
        self._projector = projector

    def _open(self, display: int | None) -> None:
        self.close()
        self._projector.open(display)

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        return [("Cancel", self.close)]

    def body(self, column: Column) -> None:
        places = [(None, "This window"), *enumerate(map(capital, displays()))]
        for display, label in places:
            row = column.take(36)
            column.take(6)
            if column.inked:
                column.ui.button(row, label, partial(self._open, display), size=14)
        column.text("On another display, this window keeps its panels.", 13)
