"""The mat and the terrain. What lies still is kept as one picture, and mended where it changes."""

from dataclasses import dataclass, replace

import numpy as np
import pygame
from pygame import Rect, Surface

from sim.engine.parts import Model, Terrain
from sim.render import paint, theme
from sim.render.art import mat
from sim.render.camera import Camera
from sim.render.heights import WorksArt, seen_through
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.terrain import TerrainArt

SPILL = 1.5
"""Inches beyond its outline that a piece's trees and shadow may reach."""
FRESH = 20
"""The most pieces that are painted in one frame."""


@dataclass(frozen=True)
class _Look:
    """All that decides how one piece is drawn."""

    piece: Terrain
    alpha: float
    models: list[Model]
    clear: tuple[int, ...] = ()
    """Which of its parts are seen through."""


class Landscape:
    """One that is `gradual` spreads its painting over frames, which a picture cannot."""

    def __init__(self, gradual: bool = False) -> None:
        self._gradual = gradual
        self._art = TerrainArt()
        self._works = WorksArt(self._art)
        self._view: object = None
        self._mat = self._still = Surface((1, 1))
        self._drawn: dict[str, _Look] = {}
        self._looks: tuple[object, dict[str, _Look]] = None, {}

    @property
    def unfinished(self) -> bool:
        return self._art.owing

    def mend(self, pen: Pen, scene: Scene) -> bool:
        """Bring the picture up to date, and say whether it has changed."""
        shown = scene.terrain, scene.models, scene.markers, scene.faded, scene.level, scene.roof
        if self._looks[0] != shown:
            self._looks = shown, _looks(scene)
        ground, looks = scene.battle.scenario.ground, self._looks[1]
        still = {id: look for id, look in looks.items() if id not in scene.raised}
        camera = pen.camera.within(Rect((0, 0), pen.camera.view.size))
        view, owed = (camera, ground, pen.weight, pen.light), self._art.owing
        if self._gradual:  # Nothing is sharpened until the zoom has come to rest.
            self._art.fresh, self._art.sharper = FRESH, int(self._view == view)
            self._art.owing = False
        if self._view != view:
            self._view, self._mat = view, _backdrop(camera, ground, pen.light)
            self._still, stale = self._mat.copy(), [camera.view]
        else:
            pairs = ((self._drawn.get(id), still.get(id)) for id in self._drawn | still)
            changed = (
                look
                for old, new in pairs
                if old is not new and old != new
                for look in (old, new)
                if look
            )
            stale = [
                Rect(box) for box in dict.fromkeys(tuple(_extent(camera, look)) for look in changed)
            ]
            stale = [camera.view] if len(stale) > 5 or owed else stale
        for area in stale:
            self._still.set_clip(area)
            self._still.blit(self._mat, (0, 0))
            touched = [look for look in still.values() if _extent(camera, look).colliderect(area)]
            self._paint(replace(pen, surface=self._still, camera=camera), touched, ground)
        self._drawn = still
        return bool(stale)

    def draw(self, pen: Pen, scene: Scene) -> None:
        """As last mended, with the pieces that are in the air."""
        ground, looks = scene.battle.scenario.ground, self._looks[1]
        pen.surface.blit(self._still, pen.camera.view)
        for id, height in scene.raised.items():
            if id in looks:
                self._paint(pen, [looks[id]], ground, height)

    def _paint(self, pen: Pen, looks: list[_Look], ground: str, height: float = 0) -> None:
        built = [(look.piece, look.alpha, look.clear) for look in looks if look.piece.parts]
        looks = [look for look in looks if not look.piece.parts]
        for look in looks:
            self._art.draw_ground(pen, look.piece, ground, look.alpha, height)
        for look in looks:
            self._art.draw_props(pen, look.piece, look.models, look.alpha)
        self._works.draw(pen, built, ground)


def _looks(scene: Scene) -> dict[str, _Look]:
    pieces, models = list(scene.terrain.values()), list(scene.models.values())
    west, south, east, north = (
        np.array([p.shape.bounds for p in pieces]).reshape(-1, 4, 1).transpose(1, 0, 2)
    )
    x, y, radius = np.array([(*m.at, m.footprint.radius) for m in models]).reshape(-1, 3).T
    near = (x + radius > west) & (x - radius < east) & (y + radius > south) & (y - radius < north)
    looks = {piece.id: _Look(piece, scene.faded.get(piece.id, 1), []) for piece in pieces}
    for row, model in np.argwhere(near).tolist():
        looks[pieces[row].id].models.append(models[model])
    for piece in (piece for piece in pieces if piece.parts):
        look = looks[piece.id]
        level = scene.level if scene.roof in ("", piece.id) else None
        clear = seen_through(piece, [*look.models, *scene.markers.values()], level)
        looks[piece.id] = _Look(piece, look.alpha, [], clear)
    return looks


def _extent(camera: Camera, look: _Look) -> Rect:
    west, south, east, north = look.piece.shape.bounds
    size = (east - west + 2 * SPILL) * camera.scale, (north - south + 2 * SPILL) * camera.scale
    return Rect(camera.pixel((west - SPILL, north + SPILL)), size)


def _backdrop(camera: Camera, ground: str, light: float) -> Surface:
    """The mat in its frame, as much as is in view."""
    view, (width, depth) = camera.view, camera.table
    surface = Surface(view.size)
    surface.fill(theme.BACKDROP)
    left, top = camera.pixel((0, depth))
    table = Rect(
        round(left) - view.x,
        round(top) - view.y,
        round(width * camera.scale),
        round(depth * camera.scale),
    )
    rim = max(2, round(min(view.size) * 0.007))
    paint.box(surface, table.inflate(2 * rim, 2 * rim), theme.FRAME, rim)
    art, seen = mat.mat(ground, camera.table), table.clip(surface.get_rect())
    if seen.w and seen.h:
        kx, ky = art.width / table.w, art.height / table.h
        part = Rect(
            (seen.x - table.x) * kx, (seen.y - table.y) * ky, seen.w * kx + 2, seen.h * ky + 2
        )
        part = part.clip(art.get_rect())
        cloth = art.subsurface(part).copy()
        cloth.fill((round(255 * light),) * 3, None, pygame.BLEND_RGB_ADD)
        enlarged = pygame.transform.smoothscale(cloth, (part.w / kx + 1, part.h / ky + 1))
        surface.set_clip(seen)
        surface.blit(enlarged, (table.x + part.x / kx, table.y + part.y / ky))
        for x in range(seen.x - (seen.x - table.x) % 256, seen.right, 256):
            for y in range(seen.y - (seen.y - table.y) % 256, seen.bottom, 256):
                surface.blit(mat.grain(), (x, y), special_flags=pygame.BLEND_RGB_MULT)
    surface.set_clip(None)
    return surface
