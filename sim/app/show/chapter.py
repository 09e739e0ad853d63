"""One chapter: a title, and then the best of the games played so far, as the director cuts it."""

import time
import traceback
from dataclasses import replace

from sim.app.show.casting import Casting, is_played, play_on
from sim.engine.events import Event
from sim.engine.game import Game
from sim.engine.words import capital
from sim.render.animation import Animation, Layers
from sim.render.camera import Camera
from sim.render.captions import Caption, caption_of, when
from sim.render.director import Shot, as_one, cut, reading_time
from sim.render.film import as_it_stood
from sim.render.framing import framing
from sim.render.scene import Scene

THINKING_TIME = 0.04
"""Seconds of each frame that go to playing a game, when the window has to."""
TITLE = 0.15
LONGEST_WAIT = 0.4
"""Shares of the chapter. A game that is not over after the wait is shown as far as it got."""
HOP = 3
GLIDE = 0.7
"""Seconds that the camera has to arrive before the action starts."""


class Chapter:
    def __init__(self, casting: Casting, heading: str) -> None:
        scenario = casting.scenario
        seconds = casting.seconds
        self.casting = casting
        self.game = Game.start(scenario, casting.seeds[0])
        self.shown = self.game.battle.copy()
        self.seconds = seconds
        self.elapsed = 0.0
        self.failed = False
        heading = f"{heading} · {capital(scenario.system.title)}"
        self.caption = Caption(heading, scenario.name, scenario.briefing)
        title = min(seconds * TITLE, 1 + reading_time(scenario.briefing))
        self.shot = Shot(range(1), title)
        self._animation: Animation | None = None
        self._subject: Event | None = None
        self._to_come: list[Shot] | None = None
        self._time = 0.0
        self._among = 1

    @property
    def over(self) -> bool:
        return self._to_come == [] and self._time >= self.shot.seconds

    @property
    def is_cast(self) -> bool:
        return self._to_come is not None

    @property
    def credit(self) -> str:
        """Which game this is, so that it can be played again, and nobody takes it for typical."""
        if self._among > 1:
            return f"Seed {self.game.seed}, the best of {self._among} games"
        return f"Seed {self.game.seed}"

    def update(self, seconds: float) -> None:
        if not self.is_cast and self._time + seconds >= self.shot.seconds:
            self._cast()
            seconds = min(seconds, 0.1)
        self._time += seconds
        self.elapsed += seconds
        while self._to_come and self._time >= self.shot.seconds:
            self._time -= self.shot.seconds
            self._begin(self._to_come.pop(0))

    def _cast(self) -> None:
        """The title is over. If no game has come from the worker, the window plays one."""
        if chosen := self.casting.chosen():
            self.game = chosen
            self.shown = as_it_stood(chosen.battle, 1)
            self._among = self.casting.tried
        elif not self._play_ahead():
            return
        self.shot = replace(self.shot, seconds=max(self.shot.seconds, self.elapsed))
        self._to_come = cut(self.game.battle, max(0.1, self.seconds - self.shot.seconds))

    def _play_ahead(self) -> bool:
        """For part of a frame. Says whether that is as much as will be played."""
        deadline = time.perf_counter() + THINKING_TIME
        try:
            while not is_played(self.game, self.seconds) and time.perf_counter() < deadline:
                play_on(self.game)
        except Exception:  # The room sees the game as far as it got, and the show goes on.
            traceback.print_exc()
            self.failed = True
        late = self.elapsed > self.seconds * LONGEST_WAIT
        return self.failed or late or is_played(self.game, self.seconds)

    def _begin(self, shot: Shot) -> None:
        events = self.game.battle.events[shot.events.start : shot.events.stop]
        for event in events:
            self.shown.apply(event)
        self.shot = shot
        if not shot.hurried:
            self.caption = caption_of(self.shown, events[0], shot.why)
            if events[0].kind == "result":
                self.caption = replace(self.caption, heading=self.credit)
            if not shot.sequel:
                self._animation = Animation(events[0])
                self._subject = events[0] if shot.close else None
        elif shot.seconds:
            self._animation = Animation(as_one(events))
            # Over a short hop the caption and the camera stay put, so that nothing flickers.
            if sum(not event.quiet for event in events) > HOP and not self.shown.result:
                self.caption = Caption(when(self.shown), "Moving on…")
                self._subject = None

    def frame(self) -> tuple[Scene, Layers, Layers]:
        if not (animation := self._animation):
            return Scene(self.shown), (), ()
        shot = self.shot
        if shot.sequel:
            return animation.frame(self.shown, 1)
        wait = min(GLIDE, shot.seconds / 5) * shot.close
        # A moment that is being explained is acted out at half speed.
        acting = min(shot.seconds - wait, animation.seconds * (2 if shot.why else 1.2))
        t = (self._time - wait) / max(1e-6, shot.seconds if shot.hurried else acting)
        return animation.frame(self.shown, min(1.0, max(0.0, t)))

    def camera(self, wide: Camera) -> Camera:
        return framing(wide, self.shown, self._subject) if self._subject else wide

    def handed_over(self) -> Game:
        """The game as the room last saw it, with the rest unplayed."""
        self.game.go_back(len(self.shown.events))
        return Game.resume(self.shown.scenario, self.game.history)
