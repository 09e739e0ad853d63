"""A stretch of a game as frames, with the window's own animation."""

from collections.abc import Iterator
from dataclasses import dataclass

from pygame import Surface

from sim.engine.battle import Battle
from sim.engine.errors import BadInput
from sim.engine.parts import Clock
from sim.engine.words import count
from sim.render.animation import Animation
from sim.render.camera import Camera
from sim.render.captions import caption_of
from sim.render.framing import closing_in
from sim.render.stage import Stage, divide

LAST_LOOK = 1.5
"""Seconds for which a film rests on its last frame."""


def turn_starts(battle: Battle) -> dict[int, int]:
    """The index of the event that begins each turn. Turn 0 is setting up."""
    starts = {0: 0}
    for index, event in enumerate(battle.events):
        for change in event.changes:
            if isinstance(change.after, Clock):
                opens_round = index and battle.events[index - 1].kind == "round"
                starts.setdefault(change.after.turn, index - opens_round)
    return starts


def events_of(battle: Battle, first: int, last: int) -> range:
    """The events of these turns."""
    starts = turn_starts(battle)
    if first > last:
        raise BadInput(f"turn {first} comes after turn {last}. Put the earlier one first.")
    if first not in starts or last not in starts:
        raise BadInput(
            f"there is no turn {last if first in starts else first}: this game has had "
            f"{count(max(starts), 'turn')}. Choose from 0 (setting up) to {max(starts)}."
        )
    return range(starts[first], starts.get(last + 1, len(battle.events)))


def as_it_stood(battle: Battle, events: int) -> Battle:
    """A copy of the battle after its first so many events."""
    past = battle.copy()
    while len(past.events) > events:
        past.revert()
    return past


@dataclass(frozen=True)
class Film:
    battle: Battle
    events: range
    size: tuple[int, int] = (1280, 720)
    fps: int = 25
    speed: float = 1.0
    projector: bool = False

    def still(self, index: int, t: float = 1.0) -> Surface:
        """The frame at a time from 0 to 1 through one event."""
        surface = Surface(self.size, depth=32)
        shown = as_it_stood(self.battle, index + 1)
        told = next(event for event in reversed(shown.events) if not event.quiet)
        self._draw(surface, Stage(self.projector), shown, Animation(told), t)
        return surface

    def frames(self) -> Iterator[tuple[Surface, float]]:
        """Each frame, on one surface that is drawn over, with the share of the film done."""
        events = self.battle.events
        surface = Surface(self.size, depth=32)
        stage = Stage(self.projector)
        shown = as_it_stood(self.battle, self.events.start)
        drawn = False
        for done, index in enumerate(self.events):
            shown.apply(event := events[index])
            if event.quiet or event.kind == "round":
                continue
            animation = Animation(event)
            length = max(1, round(animation.seconds / self.speed * self.fps))
            for frame in range(1, length + 1):
                self._draw(surface, stage, shown, animation, frame / length, frame == 1)
                drawn = True
                yield surface, (done + frame / length) / len(self.events)
        last = surface if drawn else self.still(self.events.stop - 1)
        for _ in range(round(LAST_LOOK * self.fps)):
            yield last, 1.0

    def _draw(
        self,
        surface: Surface,
        stage: Stage,
        shown: Battle,
        animation: Animation,
        t: float,
        anew: bool = True,
    ) -> None:
        table = shown.scenario.table
        view, words = divide(surface.get_rect(), table)
        camera = closing_in(Camera.fitting(table, view), shown, animation.event, t)
        stage.draw_table(surface, camera, *animation.frame(shown, t))
        if anew:  # The caption stays the same through an event.
            stage.draw_words(surface, words, shown, caption_of(shown, animation.event))
