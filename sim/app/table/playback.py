"""Shows a game's events one at a time. The screen may lag behind the game, never lead it."""

from collections.abc import Sequence

from sim.engine.battle import Battle
from sim.engine.events import Blow, Event
from sim.render.animation import Animation, Layers
from sim.render.scene import Scene


class Playback:
    def __init__(self, battle: Battle) -> None:
        self.shown = battle.copy()
        """The battle as far as it has been shown."""
        self.animation: Animation | None = None
        """The last event that was acted out. Its ending stays on the table until the next."""
        self.time = 1.0

    @property
    def cursor(self) -> int:
        return len(self.shown.events)

    @property
    def busy(self) -> bool:
        return self.time < 1

    def seek(self, events: Sequence[Event], cursor: int) -> None:
        """Jump to any point, of these events or of others that undo has replaced."""
        shown = self.shown
        while self.cursor > cursor or (
            shown.events and shown.events[-1] is not events[self.cursor - 1]
        ):
            shown.revert()
        for event in events[self.cursor : cursor]:
            shown.apply(event)
        self.animation = None
        self.time = 1.0

    def upcoming(self, events: Sequence[Event]) -> Event | None:
        """The next event worth watching."""
        return next(
            (events[n] for n in range(self.cursor, len(events)) if not events[n].quiet), None
        )

    def begin_next(self, events: Sequence[Event]) -> None:
        """Start on the next event worth watching, or catch up if there is none."""
        while self.cursor < len(events):
            event = events[self.cursor]
            self.shown.apply(event)
            if not event.quiet:
                self.animation = Animation(event)
                self.time = 0.0
                return

    def advance(self, seconds: float) -> None:
        if self.animation:
            self.time = min(1.0, self.time + seconds / self.animation.seconds)

    def clear_outcome(self) -> None:
        """The tag that an attack leaves on the table may hide the next target."""
        cues = self.animation.event.cues if self.animation and not self.busy else ()
        if any(isinstance(cue, Blow) for cue in cues):
            self.animation = None

    def frame(self) -> tuple[Scene, Layers, Layers]:
        if self.animation:
            return self.animation.frame(self.shown, self.time)
        return Scene(self.shown), (), ()

    def latest(self) -> Event | None:
        """The last event shown that has a line in the log."""
        return next((event for event in reversed(self.shown.events) if not event.quiet), None)
