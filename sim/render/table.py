"""Draws a scene: the mat, the terrain, the zones that matter, and whatever stands on them."""

from collections.abc import Callable, Sequence

import shapely

from sim.engine.parts import Marker, Model, Terrain
from sim.engine.queries.display import Condition, Conditions, Health, Zone, Zones
from sim.geometry.plane import along
from sim.render import paint, theme
from sim.render.art import tokens
from sim.render.heights import draw_heights
from sim.render.landscape import Landscape
from sim.render.names import draw_unit_names
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.text import fitted, lettering, width_of

Layer = Callable[[Pen], None]

_TONES = {"plain": theme.CHALK, "danger": theme.DANGER, "good": theme.GOOD, "active": theme.GOLD}
_FALLEN = "down", "stars"


class TableView:
    """Keeps the art of one table from frame to frame."""

    def __init__(self) -> None:
        self._landscape = Landscape()
        self._zones: tuple[tuple[object, ...], list[Zone]] = ((), [])

    def draw(
        self, pen: Pen, scene: Scene, under: Sequence[Layer] = (), over: Sequence[Layer] = ()
    ) -> None:
        """`under` is drawn on the ground, beneath the models; `over` on top of everything."""
        surface = pen.surface
        outer = surface.get_clip()
        surface.set_clip(outer.clip(pen.camera.view))
        models = sorted(scene.models.values(), key=lambda model: model.z)
        self._landscape.draw(pen, scene)
        self._draw_zones(pen, scene)
        for layer in under:
            layer(pen)
        for marker in scene.markers.values():
            if not marker.carrier:
                draw_marker(pen, marker, scene.faded.get(marker.id, 1))
        conditions = scene.battle.gather(Conditions())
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
        badged: list[Model | Terrain] = [*scene.terrain.values(), *models]
        for wearer in badged:
            if wearer.marks:
                _draw_badges(pen, wearer, conditions)
        for layer in over:
            layer(pen)
        surface.set_clip(outer)

    def _draw_zones(self, pen: Pen, scene: Scene) -> None:
        battle = scene.battle
        asked = (id(battle.events[-1]) if battle.events else 0, len(battle.events), scene.selected)
        if self._zones[0] != asked:
            self._zones = asked, battle.gather(Zones(scene.selected))
        for zone in self._zones[1]:
            region = _following(zone, scene)
            colour = _TONES[zone.tone] if zone.side is None else theme.side_colour(zone.side)
            pen.region(region, colour, 1.2, 0.5 if region.area < 6 else 0.13)
            if zone.label and not region.is_empty:
                west, south, east, north = region.bounds
                x, y = pen.camera.pixel(((west + east) / 2, north))
                room = max((east - west) * pen.camera.scale * 1.3, 130 * pen.weight)
                words, size = fitted(zone.label, round(11 * pen.weight), round(room), True)
                y -= size * 0.8
                if north > battle.scenario.table[1] - 1:
                    y = pen.camera.pixel((0, south if north - south < 2 else north))[1] + size * 0.8
                half, view = width_of(words, size, True) / 2 + 4, pen.camera.view
                if view.left <= x <= view.right:
                    x = min(view.right - half, max(view.left + half, x))
                paint.centred(pen.surface, lettering(words, size, theme.INK, True), (x + 1, y + 1))
                paint.centred(pen.surface, lettering(words, size, theme.CHALK, True), (x, y))


def _following(zone: Zone, scene: Scene) -> shapely.geometry.base.BaseGeometry:
    """A zone where its piece is drawn, which in an animation is not yet where it stands."""
    battle, id = scene.battle, zone.follows or ""
    drawn = scene.models.get(id) or scene.terrain.get(id) or scene.markers.get(id)
    stands = battle.models.get(id) or battle.terrain.get(id) or battle.markers.get(id)
    if not drawn or not stands or drawn.at == stands.at:
        return zone.region
    shift = drawn.at[0] - stands.at[0], drawn.at[1] - stands.at[1]
    return shapely.transform(zone.region, lambda points: points + shift)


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
