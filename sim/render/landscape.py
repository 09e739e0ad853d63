"""Ground and terrain. What lies still is kept as one picture, and mended where it changes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pygame
from pygame import Rect, Surface

from sim.engine.parts import Model, Terrain
from sim.render import paint, theme
from sim.render.art import stock
from sim.render.art.mat import draw_mat
from sim.render.art.sheet import Painting
from sim.render.camera import Camera
from sim.render.furrows import Furrows, being_made, furrows
from sim.render.heights import deck_tags, seen_through
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.studio import Job, finished
from sim.render.terrain import TerrainArt, clear_foliage, draw_edge, extent, painter_of

BAND = 130_000
"""The pixels of ground that are laid in one step."""
MOST_PATCHES = 5
"""With more to mend than this, the whole picture is drawn again."""


@dataclass(frozen=True)
class _Look:
    """All that decides how one piece, or one patch of furrows, is drawn."""

    piece: Terrain
    painting: Painting | None
    alpha: float
    models: tuple[Model, ...] = ()
    """Those for which its foliage clears."""
    furrows: Furrows | None = None


class Landscape:
    """Its pens have the view at their surface's origin."""

    def __init__(self, art: TerrainArt) -> None:
        self.blank = False
        """Some piece in view has not been painted at all."""
        self._art = art
        self._mat = self._still = Surface((1, 1))
        self._drawn: dict[str, _Look] = {}
        self._moving: list[_Look] = []
        self._shown: object = None
        self._making_do = False

    def making_room(self, size: tuple[int, int]) -> Job[None]:
        if self._mat.size != size:
            self._mat = Surface(size)
            yield
        if self._still.size != size:
            self._still = Surface(size)
            yield

    def lay(self, pen: Pen, scene: Scene, gradual: bool) -> Job[None]:
        """Draw the picture for a new view."""
        yield from self._lay_mat(pen.camera, scene.battle.scenario.ground, pen.light)
        self._drawn = self._look_again(pen, scene)
        yield
        self._still.set_clip(None)
        self._still.blit(self._mat, (0, 0))
        yield
        looks = list(self._drawn.values())
        yield from self._painting(replace(pen, surface=self._still), looks, gradual)

    def mend(self, pen: Pen, scene: Scene, sharpen: bool) -> bool:
        """Bring the picture up to date, and say whether it has changed."""
        if _stamp(scene) == self._shown and not (sharpen and self._making_do):
            return False
        still = self._look_again(pen, scene)
        stale = self._stale(pen.camera, still)
        self._drawn = still
        pen = replace(pen, surface=self._still)
        for area in stale:
            self._still.set_clip(area)
            self._still.blit(self._mat, (0, 0))
            touched = (
                look for look in still.values() if extent(pen.camera, look.piece).colliderect(area)
            )
            finished(self._painting(pen, list(touched)))
        return bool(stale)

    def _look_again(self, pen: Pen, scene: Scene) -> dict[str, _Look]:
        """Note what is on the move, and give the rest."""
        looks = self._looks(pen, scene)
        self._shown = _stamp(scene)
        self._making_do = pen.studio.owing
        moving = _on_the_move(scene)
        self._moving = [look for look in looks if look.piece.id in moving]
        return {look.piece.id: look for look in looks if look.piece.id not in moving}

    def draw(self, pen: Pen, scene: Scene) -> None:
        """As last mended, with the pieces that are on the move."""
        pen.surface.blit(self._still, pen.camera.view)
        for look in self._moving:
            if look.furrows:
                self._plough(pen, look, look.furrows, scene.terrain[look.furrows.piece])
        for look in self._moving:
            if not look.furrows:
                _draw_lift(pen, look.piece, scene.raised[look.piece.id])
                finished(self._painting(pen, [look]))

    def _looks(self, pen: Pen, scene: Scene) -> list[_Look]:
        """Of all that is in view, from the ground up."""
        battle = scene.battle
        ground = battle.scenario.ground
        pieces = [
            p for p in scene.terrain.values() if extent(pen.camera, p).colliderect(pen.camera.view)
        ]
        pieces.sort(key=_height)
        looks = []
        for piece, models in zip(pieces, _models_near(pieces, scene.models.values()), strict=True):
            clear: tuple[int, ...] = ()
            if piece.parts:
                level = scene.level if scene.roof in ("", piece.id) else None
                clear = seen_through(piece, [*models, *scene.markers.values()], level)
            painter = painter_of(piece, clear)
            painting = self._art.painting(
                pen, piece, ground, painter, clear, piece.id in scene.raised
            )
            cleared = models if painting and painting.floor else ()
            looks.append(_Look(piece, painting, scene.faded.get(piece.id, 1), cleared))
        self.blank = not all(look.painting for look in looks)
        marks = battle.remember(("furrows", battle.clock), lambda: furrows(battle.events))
        beneath = []
        for each, alpha in reversed(marks):
            if extent(pen.camera, each.patch).colliderect(pen.camera.view):
                painting = self._art.painting(
                    pen, each.patch, ground, each.paint, each.tracks[:1], False
                )
                beneath.append(_Look(each.patch, painting, alpha, furrows=each))
        looks = [*reversed(beneath), *looks]
        self._art.tidy({look.piece.id for look in looks}, scene.terrain.__contains__)
        return looks

    def _stale(self, camera: Camera, still: dict[str, _Look]) -> list[Rect]:
        boxes: list[Rect] = []
        for id in self._drawn | still:
            old = self._drawn.get(id)
            new = still.get(id)
            if old != new:
                boxes += [extent(camera, look.piece) for look in (old, new) if look]
        boxes = [box for n, box in enumerate(boxes) if box not in boxes[:n]]
        return [camera.view] if len(boxes) > MOST_PATCHES else boxes

    def _painting(self, pen: Pen, looks: list[_Look], gradual: bool = False) -> Job[None]:
        for look in looks:
            if look.painting:
                if gradual:
                    sprite, box = yield from self._art.posing(pen, look.piece, look.painting)
                else:
                    sprite, box = self._art.sprite(pen, look.piece, look.painting)
                paint.faded(pen.surface, sprite, box, look.alpha)
                clear_foliage(pen, look.piece, look.painting, look.models)
                yield
        for look in looks:
            if not look.furrows:
                draw_edge(pen, look.piece, look.painting)
            if look.piece.parts and look.alpha == 1:
                deck_tags(pen, look.piece)
            yield

    def _plough(self, pen: Pen, look: _Look, marks: Furrows, moving: Terrain) -> None:
        """Furrows appear only behind the piece that is making them."""
        if not look.painting:
            return
        sprite, box = self._art.sprite(pen, look.piece, look.painting)
        sprite = sprite.copy()
        for shape in marks.ahead_of(moving):
            ring = [(x - box.x, y - box.y) for x, y in pen.camera.pixels(shape.ring)]
            pygame.draw.polygon(sprite, (0, 0, 0, 0), ring)
        paint.faded(pen.surface, sprite, box, marks.turned_by(moving))

    def _lay_mat(self, camera: Camera, ground: str, light: float) -> Job[None]:
        """The ground in its frame, as much as is in view."""
        view = camera.view
        yield from self.making_room(view.size)
        size = [round(side * camera.scale) for side in camera.table]
        table = Rect([round(n) for n in camera.pixel((0, camera.table[1]))], size)
        self._mat.set_clip(None)
        if not table.contains(view):
            self._mat.fill(theme.BACKDROP)
            rim = max(2, round(min(view.size) * 0.007))
            paint.box(self._mat, table.inflate(2 * rim, 2 * rim), theme.FRAME, rim)
        yield from stock.fetching(ground, camera.scale)  # Or the first band would wait for it.
        for band in paint.bands(table.clip(view), BAND):
            yield
            self._mat.set_clip(band)
            draw_mat(self._mat, camera, ground)
            if light:
                self._mat.fill((round(255 * light),) * 3, None, pygame.BLEND_RGB_ADD)


def _stamp(scene: Scene) -> object:
    things = scene.terrain, scene.models, scene.markers, scene.battle.events[-1:]
    return things, scene.faded, scene.raised, scene.level, scene.roof


def _on_the_move(scene: Scene) -> set[str]:
    """The ids of the pieces that are, and of the furrows that they are ploughing."""
    latest = scene.battle.events[-1:] if scene.raised else []
    marks = [each for event in latest for each in being_made(event) if each.tracks]
    return {*scene.raised, *(each.patch.id for each in marks if each.piece in scene.raised)}


def _height(piece: Terrain) -> float:
    """What is taller is drawn later, so that its shadow falls on its neighbours."""
    return max((part.top for part in piece.parts), default=float(piece.traits.blocks_sight))


def _models_near(pieces: list[Terrain], models: Iterable[Model]) -> list[tuple[Model, ...]]:
    """For each piece, the models that reach into the box round it."""
    everyone = list(models)
    bounds = np.array([piece.shape.bounds for piece in pieces]).reshape(-1, 4, 1)
    west, south, east, north = bounds.transpose(1, 0, 2)
    x, y, radius = np.array([(*m.at, m.base.outline.radius) for m in everyone]).reshape(-1, 3).T
    near = (x + radius > west) & (x - radius < east) & (y + radius > south) & (y - radius < north)
    return [tuple(everyone[n] for n in np.flatnonzero(row)) for row in near]


def _draw_lift(pen: Pen, piece: Terrain, height: float) -> None:
    """The shadow of a piece that is off the ground."""
    if height:
        drop = 0.8 * height * pen.camera.scale
        shadow = [(x + drop, y + drop) for x, y in pen.camera.pixels(piece.shape.ring)]
        paint.wash(pen.surface, [shadow], (0, 0, 0), 0.3)
