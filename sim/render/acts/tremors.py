"""Terrain that changes where it stands: it stirs, thrashes, flares or falls."""

import math

from sim.engine.events import Event
from sim.engine.parts import Terrain
from sim.engine.table.tremors import Tremor
from sim.geometry.plane import along, between
from sim.render import theme
from sim.render.art.texture import stream
from sim.render.motion import Act, acts, eased, span
from sim.render.pen import Pen
from sim.render.scene import Scene

CHANGES = 0.35
"""When the new look takes over from the old."""
_SHAKE = {"stir": 0.05, "thrash": 0.22, "flare": 0.0, "collapse": 0.18}
_SPARKS = {"thrash": (150, 40, 48), "flare": (170, 250, 255), "collapse": (150, 112, 66)}


@acts(Tremor)
class Trembling(Act[Tremor]):
    settles = CHANGES, 0.9

    def __init__(self, cue: Tremor, event: Event) -> None:
        super().__init__(cue, event)
        self.seconds = 1.0 if cue.manner == "stir" else 1.7
        olds = (change.before for change in event.changes)
        self.before = next(
            (p for p in olds if isinstance(p, Terrain) and p.id == cue.terrain), None
        )

    def _piece(self, scene: Scene) -> Terrain | None:
        return scene.battle.terrain.get(self.cue.terrain) or self.before

    def pose(self, scene: Scene, t: float) -> None:
        piece = self.before if t < CHANGES and self.before else self._piece(scene)
        if piece and t < 1 and piece.id in scene.terrain:
            sway = _SHAKE[self.cue.manner] * math.sin(t * 38) * math.sin(math.pi * t)
            scene.show(piece.moved(along(piece.at, 90 + 400 * t, sway)) if sway else piece)

    def over(self, pen: Pen, scene: Scene, t: float) -> None:
        if not (piece := self._piece(scene)):
            return
        colour = _SPARKS.get(self.cue.manner)
        flown = eased(span(t, CHANGES, 1))
        if t < 1:
            pen.outline(piece.shape, theme.GOLD, 2.4, dashed=self.cue.manner == "collapse")
        if colour and 0 < flown < 1:
            rng = stream(piece.id, "sparks")
            for bearing, share, spin in rng.random((26, 3)).tolist():
                corner = piece.shape.points[int(bearing * len(piece.shape.points))]
                at = along(
                    between(piece.at, corner, share), spin * 360, flown * (0.5 + 1.5 * share)
                )
                tip = along(at, spin * 900 + flown * 300, 0.6 * (1 - flown))
                pen.line([at, tip], colour, 1 + 4 * (1 - flown))
            if self.cue.manner != "collapse":
                pen.halo(piece.footprint, colour, 1 + 3 * (1 - flown), 40 * flown)
        if self.cue.caption and t >= CHANGES:
            pen.label(
                self.cue.caption, piece.at, theme.GOLD, clear=piece.shape.bounds[3] - piece.at[1]
            )
