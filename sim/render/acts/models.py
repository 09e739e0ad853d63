"""Models walking, shooting and striking."""

import math

from sim.engine.events import Blow, Drift, Event, Walk
from sim.engine.parts import Model
from sim.geometry.plane import between, first_part, length_of
from sim.render import theme
from sim.render.acts.terrain import travelled
from sim.render.motion import Act, acts, eased, part_way, span
from sim.render.pen import Pen
from sim.render.scene import Scene


@acts(Walk)
class Walking(Act[Walk]):
    def __init__(self, cue: Walk, event: Event) -> None:
        super().__init__(cue, event)
        self.length = length_of(cue.path)
        self.seconds = min(0.55, 0.2 + self.length * 0.022)
        self.ride = next((other for other in event.cues if isinstance(other, Drift)), None)

    def _share(self, t: float) -> float:
        """A passenger that is set down on the way keeps pace with its piece until then."""
        if self.ride and self.length:
            return min(1.0, length_of(self.ride.path) * travelled(t) / self.length)
        return eased(span(t, 0, 0.9))

    def pose(self, scene: Scene, t: float) -> None:
        if t < 1 and (change := self.change(Model, self.cue.model)):
            share = self._share(t)
            scene.show(
                part_way(*change, share).moved(first_part(self.cue.path, self.length * share)[-1])
            )
            scene.faded[self.cue.model] = 1 if change[1].on_table else 1 - span(t, 0.7, 1)

    def under(self, pen: Pen, scene: Scene, t: float) -> None:
        model = scene.battle.models[self.cue.model]
        if not model.unit:
            way = first_part(self.cue.path, self.length * self._share(t))
            pen.line(
                way, theme.mix(theme.side_colour(model.side), theme.CHALK, 0.5), 2, dashed=True
            )


@acts(Blow)
class Striking(Act[Blow]):
    seconds = 1.0
    settles = 0.6, 1.0
    LANDS = 0.3

    def pose(self, scene: Scene, t: float) -> None:
        source = scene.models.get(self.cue.source or "")
        target = scene.battle.models[self.cue.target]
        if t < self.LANDS and (change := self.change(Model, self.cue.target)):
            scene.show(change[0])
        if source and not self.cue.ranged and not source.unit:
            lunge = math.sin(math.pi * span(t, 0.1, 0.5))
            apart = max(math.dist(source.at, target.at), 0.5)
            scene.show(source.moved(between(source.at, target.at, 0.3 * lunge / apart)))

    def over(self, pen: Pen, scene: Scene, t: float) -> None:
        models = scene.battle.models
        source = models.get(self.cue.source or "")
        target = models[self.cue.target]
        if source and self.cue.ranged:
            start, end = source.footprint.tape_to(target.footprint)
            flown = span(t, 0, self.LANDS)
            pen.line(
                [start, between(start, end, flown)],
                theme.side_colour(source.side),
                1.5,
                dashed=True,
            )
            if t < self.LANDS:
                pen.arrow(
                    [between(start, end, max(0, flown - 0.15)), between(start, end, flown)],
                    theme.CHALK,
                    2,
                )
        if t >= self.LANDS:
            colour = theme.DANGER if self.cue.harmed else theme.TEXT
            if t < 0.7:
                pen.halo(target.footprint, colour, 2, 1 + 12 * span(t, self.LANDS, 0.7))
            rise = target.footprint.radius + 0.3 * span(t, self.LANDS, 1)
            below = source is not None and not self.cue.ranged and source.at[1] > target.at[1]
            pen.label(self.cue.outcome, target.at, colour, clear=rise, below=below)
