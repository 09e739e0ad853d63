"""Draws a scene: the ground, the terrain, the zones that matter, and whatever stands on them."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from sim.engine.parts import Marker, Model, Terrain
from sim.engine.queries.display import Condition, Conditions
from sim.render import paint
from sim.render.art import tokens
from sim.render.backdrop import Backdrop
from sim.render.camera import Camera
from sim.render.models import draw_level, draw_models
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.studio import Studio
from sim.render.zones import ZoneView

Layer = Callable[[Pen], None]

# The seconds that a frame of a `gradual` view may spend on painting terrain, and then models.
FIRST_FRAME = 0.25, 0.15
WHILE_BLANK = 0.04, 0.002
WHILE_STILL = 0.0025, 0.002
WHILE_ZOOMING = 0, 0.0006
AT_AN_EVENT = 0, 0
"""That frame has the log, the cards and the labels to lay out."""
SLOW_BACKDROP = 0.005
"""Models wait for a later frame if unfinished terrain has taken this long."""
SLOW_FRAME = 0.007
"""After a frame as slow as this, a moving view leaves its sharper picture for later."""


class TableView:
    """Keeps the art of one table from frame to frame.

    One that is `gradual` spreads its painting over frames, which a picture or a film cannot.
    """

    def __init__(self, gradual: bool = False) -> None:
        self.zones = ZoneView()
        self.backdrop = Backdrop(self.zones)
        self.unfinished = False
        """The last frame made do with something, so it is worth drawing another."""
        self._gradual = gradual
        self._studio = Studio()
        self._first_frame = True
        self._events = 0
        self._last_camera: Camera | None = None
        self._last_seconds = 0.0

    def draw(
        self, pen: Pen, scene: Scene, under: Sequence[Layer] = (), over: Sequence[Layer] = ()
    ) -> None:
        """`under` is drawn on the ground, beneath the models; `over` on top of everything."""
        studio = self._studio
        pen = replace(pen, battle=scene.battle, studio=studio)
        surface = pen.surface
        outer = surface.get_clip()
        surface.set_clip(outer.clip(pen.camera.view))
        at_an_event = len(scene.battle.events) != self._events
        zooming = self._last_camera not in (None, pen.camera)
        for_terrain, for_models = self._seconds(pen, at_an_event)
        hurried = self._hurried(at_an_event, zooming)
        self._events = len(scene.battle.events)
        studio.begin_frame()
        studio.allow(for_terrain)
        began = time.perf_counter()
        self.backdrop.draw(pen, scene, self._gradual, hurried)
        busy = studio.owing or self.backdrop.lags(pen.camera)
        late = busy and not self._first_frame and time.perf_counter() - began > SLOW_BACKDROP
        studio.allow(0 if late else for_models)
        pen = replace(pen, zooming=zooming)
        for piece in scene.terrain.values():
            if piece.marks:
                _draw_badges(pen, piece, scene.battle.gather(Conditions()))
        for layer in under:
            layer(pen)
        self.backdrop.names.draw(pen, scene)
        for marker in scene.markers.values():
            if not marker.carrier:
                draw_marker(pen, marker, scene.faded.get(marker.id, 1))
        draw_models(pen, scene)
        for layer in over:
            layer(pen)
        surface.set_clip(outer)
        if self._gradual:
            behind = studio.owing or self.backdrop.lags(pen.camera)
            self.unfinished = behind or hurried or zooming or self._first_frame
            self._last_camera = pen.camera
            self._last_seconds = time.perf_counter() - began
            self._first_frame = False
            studio.looks_ahead = True

    def _hurried(self, at_an_event: bool, zooming: bool) -> bool:
        """At an event, and while a view that is slow to draw keeps moving."""
        if not self._gradual or self._first_frame:
            return False
        return at_an_event or (zooming and self._last_seconds > SLOW_FRAME)

    def _seconds(self, pen: Pen, at_an_event: bool) -> tuple[float, float]:
        if not self._gradual:
            return math.inf, math.inf
        if self._first_frame:
            return FIRST_FRAME
        if self.backdrop.blank:
            return WHILE_BLANK
        if at_an_event:
            return AT_AN_EVENT
        return WHILE_ZOOMING if self.backdrop.lags(pen.camera) else WHILE_STILL


def draw_model(pen: Pen, model: Model, alpha: float = 1) -> None:
    """One model, or a ghost of one, with a pen that knows the battle."""
    assert pen.battle
    draw_level(pen, pen.battle, [model], {model.id: alpha})


def draw_marker(pen: Pen, marker: Marker, alpha: float = 1) -> None:
    sprite = tokens.marker(marker.kind, max(2, round(marker.footprint.radius * pen.camera.scale)))
    paint.centred(pen.surface, sprite, pen.camera.pixel(marker.at), alpha)


def _draw_badges(pen: Pen, piece: Terrain, conditions: Sequence[Condition]) -> None:
    radius = round(13 * pen.weight)
    x, y = pen.camera.pixel(piece.at)
    for condition in conditions:
        if condition.on_terrain and piece.has(condition.mark):
            paint.centred(
                pen.surface,
                tokens.badge(condition.glyph, radius, piece.count(condition.mark)),
                (x, y),
            )
            y += 2 * radius
