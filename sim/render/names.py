"""The plate of each regiment and the name of each piece of terrain, where they hide nothing.

They stay small on a projector too, since twenty names as large as its captions cover the table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import pygame
from pygame import FRect, Rect, Surface

from sim.engine.battle import Battle
from sim.engine.parts import Model, Terrain
from sim.engine.queries.display import Formation, Subtitle
from sim.engine.words import capital
from sim.geometry.plane import Point, along, heading
from sim.render import paint, theme
from sim.render.camera import Camera
from sim.render.miniatures.dress import Wardrobe
from sim.render.models import base_box, block_of
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.studio import Job
from sim.render.text import lettering
from sim.render.zones import LEGIBLE, occupied, table_box

LONGEST_NAME = 28
_PALE = 222, 228, 212
_ROUND_A_PIECE = 180, 0, 150, 210, 30, 330, 120, 240, 60, 300, 90, 270
"""The bearings at which a piece's name is tried, in turn."""
_ROUND_A_UNIT = [(bearing, steps) for steps in (0, 1, 3) for bearing in (180, 90, 270, 0)]
"""Bearings from a unit's facing, and steps further out, at which its plate is tried."""


@dataclass(frozen=True)
class Plate:
    unit: Formation
    sprite: Surface
    place: tuple[int, int]
    """One of `_ROUND_A_UNIT`. It is chosen for where the unit ends up, and moves with it."""
    box: Rect


@dataclass(frozen=True)
class Name:
    piece: Terrain
    sprite: Surface
    box: Rect


class Names:
    """Lays them out again only when the battle or the view has changed."""

    def __init__(self) -> None:
        self.plates: list[Plate] = []
        self.pieces: list[Name] = []
        self._stamp: object = None
        self._camera: Camera | None = None

    def laying_out(self, pen: Pen, battle: Battle, labels: Sequence[Rect]) -> Job[None]:
        """Clear of the models, of each other, and of other `labels`."""
        stamp = Wardrobe.of(battle), pen.camera, pen.weight, labels
        if stamp == self._stamp:
            return
        self._stamp = None  # It may be dropped halfway.
        self._camera = pen.camera
        self.plates = []
        self.pieces = []
        if pen.weight >= LEGIBLE:
            yield from self._lay_out_plates(pen, battle, labels)
            yield from self._lay_out_names(pen, battle, labels)
        self._stamp = stamp

    def _lay_out_names(self, pen: Pen, battle: Battle, labels: Sequence[Rect]) -> Job[None]:
        taken = [*occupied(pen, battle), *labels, *(plate.box for plate in self.plates)]
        for piece in battle.terrain.values():
            yield
            if name := _placed_name(pen, battle, piece, taken):
                self.pieces.append(name)
                taken.append(name.box.inflate(4, 2))

    def _lay_out_plates(self, pen: Pen, battle: Battle, labels: Sequence[Rect]) -> Job[None]:
        camera = pen.camera
        units = Wardrobe.of(battle).formations
        if not units:
            return
        bases = {model.id: base_box(camera, model) for model in battle.on_table()}
        taken = list(labels)
        landmarks = [_heart(camera, p) for p in battle.terrain.values() if p.traits.impassable]
        size = round(min(12 * pen.weight, max(9 * pen.weight, camera.scale * 0.4)))
        for unit in units:
            yield
            own = set(unit.everyone)
            models = [battle.models[id] for id in unit.everyone]
            sprite = _plate(unit.name, len(unit.members), unit.started, models[0].side, size)
            theirs = [box for id, box in bases.items() if id not in own]
            ours = [bases[id] for id in own]
            in_the_way = taken + theirs
            boxes = _plate_boxes(camera, models, sprite, _ROUND_A_UNIT)
            frame = table_box(camera).inflate(size * 3, size * 3).clip(camera.view)
            seen = frame.collidepoint(camera.pixel(models[0].at))
            # Covering a model or a label is the worst fault, and covering a landmark the least.
            faults = [
                2 * len(box.collidelistall(in_the_way))
                + _misleads(box, ours, theirs)
                + (seen and not frame.contains(box))
                + (box.collidelist(landmarks) >= 0) / 2
                for box in boxes
            ]
            best = faults.index(min(faults))
            self.plates.append(Plate(unit, sprite, _ROUND_A_UNIT[best], boxes[best]))
            taken.append(boxes[best])

    def draw(self, pen: Pen, scene: Scene) -> None:
        """Under the models, so that one that is passing is never hidden."""
        assert self._camera
        for name in self.pieces:
            shown = scene.terrain.get(name.piece.id)
            if shown and shown.pose == name.piece.pose and shown.type == name.piece.type:
                at = pen.camera.pixel(self._camera.point(FRect(name.box).center))
                paint.centred(pen.surface, name.sprite, at)
        for plate in self.plates:
            models = [scene.models[id] for id in plate.unit.everyone if id in scene.models]
            if models and models[0] is scene.battle.models[models[0].id]:
                at = pen.camera.pixel(self._camera.point(FRect(plate.box).center))
                paint.centred(pen.surface, plate.sprite, at)
            elif models:
                [box] = _plate_boxes(pen.camera, models, plate.sprite, [plate.place])
                pen.surface.blit(plate.sprite, box)


def _heart(camera: Camera, piece: Terrain) -> Rect:
    width = 2 * piece.outline.heart * camera.scale
    return Rect(camera.pixel(piece.at), (0, 0)).inflate(width, width)


def _misleads(plate: Rect, ours: Sequence[Rect], theirs: Sequence[Rect]) -> bool:
    """Whether its middle is nearer to another unit than to its own."""
    x, y = plate.center
    gap = min(max(base.left - x, x - base.right, base.top - y, y - base.bottom) for base in ours)
    return Rect(x - gap, y - gap, 2 * gap, 2 * gap).collidelist(theirs) >= 0


def _plate_boxes(
    camera: Camera, models: Sequence[Model], sprite: Surface, places: Sequence[tuple[int, int]]
) -> list[Rect]:
    pose, across, ahead = block_of(models)
    x, y = camera.pixel(pose.at)
    sin, cos = map(abs, heading(pose.turn))
    reach_x = (across * cos + ahead * sin) * camera.scale
    reach_y = (across * sin + ahead * cos) * camera.scale
    boxes = []
    for bearing, steps in places:
        east, north = heading(pose.turn + bearing)
        edge = (across if bearing % 180 else ahead) * camera.scale
        clear = (abs(east) * sprite.width + abs(north) * sprite.height) / 2
        # An upright plate beside a slanting unit is clear as soon as any one gap opens.
        far = min(
            edge + clear,
            (reach_x + sprite.width / 2) / max(abs(east), 1e-6),
            (reach_y + sprite.height / 2) / max(abs(north), 1e-6),
        )
        far += sprite.height * (0.25 + 0.6 * steps)
        boxes.append(sprite.get_rect(center=(x + east * far, y - north * far)))
    return boxes


def _placed_name(pen: Pen, battle: Battle, piece: Terrain, taken: list[Rect]) -> Name | None:
    camera = pen.camera
    bounds = table_box(camera).clip(camera.view)
    reach = 2 * piece.outline.heart * camera.scale
    if not piece.name or not bounds.inflate(reach, reach).collidepoint(camera.pixel(piece.at)):
        return None
    size = round(min(11 * pen.weight, max(9 * pen.weight, camera.scale * 0.3)))
    subtitle = ", ".join(battle.gather(Subtitle(piece)))
    sprite = _name(capital(piece.name), subtitle, size)
    neighbours = [
        p for p in battle.pieces_near(piece.at, piece.outline.radius + 1) if p is not piece
    ]
    fallback = None
    for at in _spots(camera, piece, sprite):
        box = sprite.get_rect(center=at)
        if bounds.contains(box) and box.collidelist(taken) < 0:
            ends = [camera.point(end) for end in (box.midleft, box.center, box.midright)]
            if not any(other.shape.holds(end) for other in neighbours for end in ends):
                return Name(piece, sprite, box)
            fallback = fallback or Name(piece, sprite, box)
    return fallback


def _spots(camera: Camera, piece: Terrain, sprite: Surface) -> Iterator[Point]:
    """Touching its outline, so that there is no doubt whose name it is; at last, on the piece."""
    for bearing in _ROUND_A_PIECE:
        x, y = camera.pixel(piece.shape.nearest(along(piece.at, bearing, piece.outline.radius)))
        east, north = heading(bearing)
        yield x + east * sprite.width * 0.45, y - north * sprite.height * 0.55
    yield camera.pixel(piece.at)


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"


def _card(width: float, height: float, radius: float, alpha: int) -> Surface:
    large = paint.clear(2 * round(width), 2 * round(height), theme.INK)
    pygame.draw.rect(large, (*theme.INK, alpha), large.get_rect(), border_radius=round(2 * radius))
    return pygame.transform.smoothscale_by(large, 0.5)


@lru_cache(maxsize=256)
def _name(name: str, subtitle: str, size: int) -> Surface:
    rows = [lettering(_shortened(name), size, _PALE, True)]
    if subtitle:
        rows.append(lettering(_shortened(subtitle), size, theme.MUTED))
    pitch = round(size * 1.15)
    width = max(row.width for row in rows) + size
    card = _card(width, rows[0].height + pitch * (len(rows) - 1), size * 0.7, 205)
    for n, row in enumerate(rows):
        card.blit(row, ((card.width - row.width) // 2, n * pitch))
    return card


@lru_cache(maxsize=128)
def _plate(name: str, left: int, started: int, side: int | None, size: int) -> Surface:
    """A unit's name and strength, over a bar in its side's colour."""
    words = lettering(_shortened(name), size, theme.CHALK, True)
    strength = lettering(f"{left} of {started}" if left < started else str(left), size, theme.MUTED)
    pad = round(size * 0.45)
    thick = max(2, size // 6)
    card = _card(words.width + strength.width + 3 * pad, words.height + 2 * thick, size * 0.35, 230)
    card.blit(words, (pad, 0))
    card.blit(strength, (words.width + 2 * pad, 0))
    bar = Rect(pad, words.height, card.width - 2 * pad, thick)
    card.fill(theme.HOVER, bar)
    bar.w = round(bar.w * min(1, left / started))
    card.fill(theme.side_colour(side), bar)
    return card
