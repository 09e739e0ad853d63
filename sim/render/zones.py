"""The zones that matter now, each with its label where it hides nothing."""

from collections.abc import Iterator, Sequence

import shapely
from pygame import Rect

from sim.engine.battle import Battle
from sim.engine.queries.chances import HeadCounts
from sim.engine.queries.display import Zone, Zones
from sim.geometry.plane import Point
from sim.render import theme
from sim.render.camera import Camera
from sim.render.head_counts import home_box
from sim.render.heights import deck_labels
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.studio import Job
from sim.render.text import fitted, lettering, line_height, width_of

_TONES = {"plain": theme.CHALK, "danger": theme.DANGER, "good": theme.GOOD, "active": theme.GOLD}

LEGIBLE = 0.55
"""The least weight of pen whose labels can be read."""

Label = tuple[Zone, str, int, Rect]
"""Its zone, its words, their size, and where they go."""


class ZoneView:
    """Asks the rules again only when the table or the selection has changed."""

    def __init__(self) -> None:
        self._zones: list[Zone] = []
        self._asked: object = None
        self._labels: tuple[object, list[Label]] = None, []

    def ask(self, scene: Scene) -> list[Zone]:
        events = scene.battle.events
        asked = id(events[-1]) if events else 0, len(events), scene.selected
        if self._asked != asked:
            self._asked = asked
            self._zones = scene.battle.gather(Zones(scene.selected))
        return self._zones

    def look(self, pen: Pen, scene: Scene) -> object:
        """All that decides how they are drawn."""
        zones = self.ask(scene)
        return zones, [_shift(zone, scene) for zone in zones], self._placed(pen, scene), pen.camera

    def _placed(self, pen: Pen, scene: Scene) -> list[Label]:
        if self._labels[0] != (stamp := (self._asked, pen.camera, pen.weight, pen.smallest)):
            self._labels = stamp, labels(pen, scene.battle, self._zones)
        return self._labels[1]

    def label_boxes(self, pen: Pen, scene: Scene) -> list[Rect]:
        self.ask(scene)
        return [box for *_, box in self._placed(pen, scene)]

    def drawing(self, pen: Pen, scene: Scene) -> Job[None]:
        """On a surface that nothing else draws on meanwhile."""
        pen.surface.set_clip(table_box(pen.camera))
        for zone in self.ask(scene):
            colour = _TONES[zone.tone] if zone.side is None else theme.side_colour(zone.side)
            fill = 0.5 if zone.region.area < 6 else 0.13
            pen.region(zone.region, colour, 1.2, fill, shift=_shift(zone, scene))
            yield
        for zone, words, size, rect in self._placed(pen, scene):
            east, north = _shift(zone, scene)
            rect = rect.move(east * pen.camera.scale, -north * pen.camera.scale)
            pen.surface.blit(lettering(words, size, theme.INK, True), rect.move(1, 1))
            pen.surface.blit(lettering(words, size, theme.CHALK, True), rect)
        pen.surface.set_clip(None)


def table_box(camera: Camera) -> Rect:
    return Rect(camera.pixel((0, camera.table[1])), [n * camera.scale + 1 for n in camera.table])


def _shift(zone: Zone, scene: Scene) -> Point:
    """From where a zone's piece stands to where it is drawn, which differ in an animation."""
    battle = scene.battle
    id = zone.follows or ""
    drawn = scene.models.get(id) or scene.terrain.get(id) or scene.markers.get(id)
    stands = battle.models.get(id) or battle.terrain.get(id) or battle.markers.get(id)
    if not drawn or not stands:
        return 0, 0
    return drawn.at[0] - stands.at[0], drawn.at[1] - stands.at[1]


def labels(pen: Pen, battle: Battle, zones: Sequence[Zone]) -> list[Label]:
    named = [zone for zone in zones if zone.label and not zone.region.is_empty]
    named = named if pen.weight >= LEGIBLE else []
    taken = list(occupied(pen, battle)) if named else []
    camera = pen.camera
    placed = []
    bounds = table_box(camera).clip(camera.view)
    for zone in named:
        west, south, east, north = zone.region.bounds
        size = (east - west) * camera.scale, (north - south) * camera.scale
        box = Rect(camera.pixel((west, north)), size)
        room = round(max(box.w * 1.3, 130 * pen.weight))
        words, points = fitted(zone.label, pen.type_size(11), room, True)
        if points < pen.smallest:
            words, points = fitted(zone.label, pen.smallest, camera.view.w, True)
        label = Rect(0, 0, width_of(words, points, True) + 2, line_height(points))
        seen = box.inflate(2, 2).clip(bounds)
        if seen.w < 0.45 * min(box.w, bounds.w) or not seen.h:
            continue  # Mostly out of view, so its label would seem to name something else.
        spots = sorted(_spots(box, label), key=lambda spot: not bounds.contains(spot))
        near = (_drawn_in(camera, zone, spot).clamp(bounds) for spot in spots)
        clear = (spot for spot in near if spot.collidelist(taken) < 0)
        if not (best := next(clear, None)):
            continue  # It would hide a model or another label. A drag into the zone names it.
        taken.append(best.inflate(points, 0))
        placed.append((zone, words, points, best))
    return placed


def _drawn_in(camera: Camera, zone: Zone, spot: Rect) -> Rect:
    """Moved up to its zone, which may be slanting and fill little of the box round it."""
    label = shapely.box(*camera.point(spot.bottomleft), *camera.point(spot.topright))
    start, end = shapely.get_coordinates(shapely.shortest_line(label, zone.region))
    east, north = (end - start) * camera.scale
    return spot.move(east, -north)


def _spots(box: Rect, label: Rect) -> Iterator[Rect]:
    """The best first: over the zone, under it, just inside it, and then off its middle."""
    for aside in (0, -1, 1, -2, 2) if box.w > 2 * label.w else (0,):
        x = box.centerx + aside * box.w // 6
        yield label.move_to(midbottom=(x, box.top))
        yield label.move_to(midtop=(x, box.bottom))
        if box.h > 3 * label.h:
            yield label.move_to(midtop=(x, box.top))
            yield label.move_to(midbottom=(x, box.bottom))
    if label.w < 1.5 * box.w:
        yield label.move_to(midleft=box.midright)
        yield label.move_to(midright=box.midleft)


def occupied(pen: Pen, battle: Battle) -> Iterator[Rect]:
    """Where the tokens are, the head counts, and the terrain's own badges and tags."""

    def around(at: Point, radius: float) -> Rect:
        return Rect(0, 0, 2 * radius, 2 * radius).move_to(center=pen.camera.pixel(at))

    for model in battle.on_table():
        yield around(model.at, model.base.outline.radius * pen.camera.scale)
    for marker in battle.markers.values():
        yield around(marker.at, marker.footprint.radius * pen.camera.scale)
    if battle.clock.round:
        for count in battle.for_now("head counts", lambda: battle.gather(HeadCounts())):
            yield home_box(pen, count)
    for piece in battle.terrain.values():
        if piece.marks:
            yield around(piece.at, 13 * pen.weight)
        for at in deck_labels(piece).values() if piece.parts else ():
            yield around(at, 10 * pen.weight)
