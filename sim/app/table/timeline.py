"""The whole game as one line to scrub along, with its rounds and its key events."""

from functools import partial

from pygame import Rect

from sim.app.table.log import key_colour
from sim.app.table.session import Session
from sim.app.ui import Hit, Ui
from sim.engine.chronicle import Chronicle
from sim.geometry.plane import Point
from sim.render import paint, theme


class Timeline:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._chronicle = Chronicle(session.game.battle.scenario)

    def draw(self, ui: Ui, rect: Rect) -> None:
        session = self.session
        events = self.session.game.battle.events
        chapters = self._chronicle.chapters(events)

        def x_of(index: int) -> int:
            return rect.x + round(rect.w * index / len(events))

        def scrub(pixel: Point) -> None:
            session.review(round((pixel[0] - rect.x) / rect.w * len(session.game.battle.events)))

        ui.hit(Hit(rect.inflate(ui.px(16), 0), "timeline", drag=scrub))
        track = Rect(rect.x, rect.y + ui.px(24), rect.w, max(2, ui.px(4)))
        here = x_of(session.playback.cursor)
        ui.box(track, theme.RULE, 2)
        ui.box(Rect(track.x, track.y, here - track.x, track.h), theme.MUTED, 2)

        free = rect.x
        word = session.game.battle.scenario.system.round_word
        starts = {chapter.round: chapter.start for chapter in reversed(chapters) if chapter.round}
        for number, start in reversed(starts.items()):
            x = x_of(start)
            label = f"{word} {number}"
            if free <= x <= rect.right - ui.width(label, 11):
                ui.surface.fill(theme.FAINT, (x, track.y - ui.px(3), 1, ui.px(3)))
                room = Rect(x, rect.y + ui.px(4), rect.w, ui.px(16))
                free = ui.line(label, room, 11, theme.MUTED).right + ui.px(10)

        # A key event that the table has yet to show must not be given away.
        shown = len(events) if session.reviewing else session.playback.cursor
        free = rect.x
        size = ui.px(5)
        for index in (n for chapter in chapters for n in chapter.keys if n < shown):
            if (x := x_of(index + 1)) >= free:
                free = x + size
                paint.diamond(ui.surface, (x, track.centery), size, key_colour(events[index]))
                spot = Rect(x - size, track.centery - size, 2 * size, 2 * size)
                review = partial(session.review, index + 1)
                ui.hit(Hit(spot, f"key event {index}", review, events[index].text, scrub))
        paint.disc(ui.surface, (here, track.centery), ui.px(7), theme.CHALK)
