"""Draws a scene: the mat, the terrain, the zones that matter, and whatever stands on them."""

from collections.abc import Callable, Sequence

from pygame import Surface

from sim.engine.parts import Marker, Model, Terrain
from sim.engine.queries.display import Condition, Conditions, Health
from sim.geometry.plane import along
from sim.render import paint
from sim.render.art import tokens
from sim.render.heights import draw_heights
from sim.render.landscape import Landscape
from sim.render.names import draw_unit_names
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.zones import ZoneView

Layer = Callable[[Pen], None]

_FALLEN = "down", "stars"


class TableView:
    """Keeps the art of one table from frame to frame."""

    def __init__(self, gradual: bool = False) -> None:
        self.landscape = Landscape(gradual)
        self.zones = ZoneView()
        self._ground = Surface((1, 1))
        self._seen: object = None
        self._kept = False

    def draw(
        self, pen: Pen, scene: Scene, under: Sequence[Layer] = (), over: Sequence[Layer] = ()
    ) -> None:
        """`under` is drawn on the ground, beneath the models; `over` on top of everything."""
        surface = pen.surface
        outer = surface.get_clip()
        surface.set_clip(outer.clip(pen.camera.view))
        models = sorted(scene.models.values(), key=lambda model: model.z)
        self._draw_ground(pen, scene)
        conditions = scene.battle.gather(Conditions())
        for piece in scene.terrain.values():
            if piece.marks:
                _draw_badges(pen, piece, conditions)
        for layer in under:
            layer(pen)
        for marker in scene.markers.values():
            if not marker.carrier:
                draw_marker(pen, marker, scene.faded.get(marker.id, 1))
        fallen = [condition.mark for condition in conditions if condition.glyph in _FALLEN]
        for model in models:
            draw_model(pen, model, scene.faded.get(model.id, 1), model.has(*fallen))
        for marker in scene.markers.values():
            if carrier := scene.models.get(marker.carrier or ""):
                draw_marker(
                    pen, marker.but(at=along(carrier.at, 315, carrier.footprint.radius)), 1, 0.65
                )
        for model in models if Health in scene.battle.scenario.hooks.by_type else ():
            _draw_health(pen, model, min(scene.battle.gather(Health(model)), default=1))
        draw_heights(pen, scene, models)
        draw_unit_names(pen, models)
        for model in models:
            if model.marks:
                _draw_badges(pen, model, conditions)
        for layer in over:
            layer(pen)
        surface.set_clip(outer)

    def _draw_ground(self, pen: Pen, scene: Scene) -> None:
        """The landscape and its zones are kept as one picture once they have been still a frame."""
        view, zones = pen.camera.view, self.zones.look(pen, scene)
        same = not self.landscape.mend(pen, scene) and not scene.raised and zones == self._seen
        self._seen = None if scene.raised else zones
        if same and self._kept:
            pen.surface.blit(self._ground, view)
            return
        self.landscape.draw(pen, scene)
        self.zones.draw(pen, scene)
        self._kept = same
        if same:
            if self._ground.size != view.size:
                self._ground = Surface(view.size)
            self._ground.blit(pen.surface, (0, 0), view)


def draw_model(pen: Pen, model: Model, alpha: float = 1, fallen: bool = False) -> None:
    facing = 0 if model.base.shape == "round" else round(model.facing) % 360
    initial = model.initial or ("" if model.unit else model.name[:1].upper())
    scale = round(pen.camera.scale, 2)
    sprite = tokens.token(model.base, scale, facing, model.side, initial, model.leader, fallen)
    paint.centred(pen.surface, sprite, pen.camera.pixel(model.at), alpha)


def draw_marker(pen: Pen, marker: Marker, alpha: float = 1, size: float = 1) -> None:
    sprite = tokens.marker(
        marker.kind, max(2, round(marker.footprint.radius * pen.camera.scale * size))
    )
    paint.centred(pen.surface, sprite, pen.camera.pixel(marker.at), alpha)


def _draw_health(pen: Pen, model: Model, share: float) -> None:
    """The rim turns red, clockwise from the top, as wounds are lost."""
    if share < 1:
        radius, lost = model.footprint.half_width * 0.9, 360 * (1 - max(share, 0))
        rim = [along(model.at, lost * n / 20, radius) for n in range(21)]
        pen.line(rim, (214, 24, 40), max(2.5, 0.15 * pen.camera.scale / pen.weight))


def _draw_badges(pen: Pen, wearer: Model | Terrain, conditions: Sequence[Condition]) -> None:
    on_terrain = isinstance(wearer, Terrain)
    worn = [c for c in conditions if c.on_terrain == on_terrain and wearer.has(c.mark)]
    radius = round(
        13 * pen.weight if on_terrain else max(5.5 * pen.weight, pen.camera.scale * 0.22)
    )
    x, y = pen.camera.pixel(
        wearer.at if on_terrain else along(wearer.at, 45, wearer.footprint.half_width * 1.15)
    )
    for condition in worn:
        sprite = tokens.badge(condition.glyph, radius, wearer.count(condition.mark))
        pen.surface.blit(sprite, (x - radius, y - radius))
        y += 2 * radius
