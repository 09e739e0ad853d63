"""Models on the table: trays, then bases, then figures, then tags and states."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import attrgetter

import pygame
from pygame import Rect

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.geometry.plane import Point, Pose, heading
from sim.render import paint, theme
from sim.render.camera import Camera
from sim.render.miniatures.bases import trim
from sim.render.miniatures.dress import Wardrobe
from sim.render.miniatures.sprites import Sprites, sprites
from sim.render.pen import Pen
from sim.render.scene import Scene

_OVERHANG = 1.25
"""The furthest that a figure's picture reaches from its middle, in lengths of its base."""


def draw_models(pen: Pen, scene: Scene) -> None:
    battle = scene.battle
    for number, unit in enumerate(Wardrobe.of(battle).formations):
        models = [scene.models[id] for id in unit.everyone if id in scene.models]
        if models and not unit.loose and scene.faded.get(models[0].id, 1) == 1:
            measure = partial(_Tray.under, models)
            at_rest = all(model is battle.models[model.id] for model in models)
            tray = battle.for_now(("tray", number, len(models)), measure) if at_rest else measure()
            _draw_tray(pen, tray)
    by_height = sorted(scene.models.values(), key=attrgetter("z"))
    for _, level in groupby(by_height, attrgetter("z")):
        draw_level(pen, battle, level, scene.faded)


def draw_level(pen: Pen, battle: Battle, models: Iterable[Model], faded: dict[str, float]) -> None:
    """Models at one height, so that no weapon hides a neighbour's tag or goes under its base."""
    camera = pen.camera
    wardrobe = Wardrobe.of(battle)
    scale = camera.scale
    left, bottom = camera.pixel((0, 0))
    clip = pen.surface.get_clip()
    known: dict[tuple[int, int], Sprites] = {}
    shown = []
    for model in models:
        x = left + model.at[0] * scale
        y = bottom - model.at[1] * scale
        reach = _OVERHANG * max(model.base.width, model.base.depth) * scale
        if clip.colliderect(x - reach, y - reach, 2 * reach + 1, 2 * reach + 1):
            dress = wardrobe.dress(battle, model)
            facing = wardrobe.facing(model)
            if (key := (id(dress), facing)) not in known:
                known[key] = sprites(dress, scale, facing, pen.studio)
            shown.append((known[key], (x, y), faded.get(model.id, 1)))
    for pictures, pixel, alpha in shown:
        paint.centred(pen.surface, pictures.base, pixel, alpha)
    for pictures, pixel, alpha in shown:
        if pictures.figure:
            paint.centred(pen.surface, pictures.figure, pixel, alpha)
    for pictures, (x, y), alpha in shown:
        if pictures.marks:
            east, north = pictures.marks_shift
            at = x + east * camera.scale, y - north * camera.scale
            paint.centred(pen.surface, pictures.marks, at, alpha)


def base_box(camera: Camera, model: Model) -> Rect:
    sin, cos = map(abs, heading(0 if model.base.shape == "round" else model.facing))
    width = (model.base.width * cos + model.base.depth * sin) * camera.scale
    height = (model.base.width * sin + model.base.depth * cos) * camera.scale
    x, y = camera.pixel(model.at)
    return Rect(x - width / 2, y - height / 2, width, height)


def block_of(models: Sequence[Model]) -> tuple[Pose, float, float]:
    """The middle of the rectangle round a unit, facing its way, and half its width and depth."""
    first = models[0]
    frame = Pose(first.at, first.facing)
    sin, cos = heading(first.facing)
    offsets = [(model.at[0] - first.at[0], model.at[1] - first.at[1]) for model in models]
    xs = [east * cos - north * sin for east, north in offsets]
    ys = [east * sin + north * cos for east, north in offsets]
    middle = frame.place(((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2))
    across = (max(xs) - min(xs) + first.base.width) / 2
    ahead = (max(ys) - min(ys) + first.base.depth) / 2
    return Pose(middle, first.facing), across, ahead


@dataclass(frozen=True)
class _Tray:
    side: int | None
    pose: Pose
    across: float
    ahead: float

    @staticmethod
    def under(models: Sequence[Model]) -> "_Tray":
        return _Tray(models[0].side, *block_of(models))


def _draw_tray(pen: Pen, tray: _Tray) -> None:
    """Its lip is a few pixels outside the bases, and an arrow at each corner marks the front."""
    scale = pen.camera.scale
    across = tray.across * scale
    ahead = tray.ahead * scale
    x, y = pen.camera.pixel(tray.pose.at)
    reach = math.hypot(across, ahead) + scale
    if not pen.surface.get_clip().colliderect(x - reach, y - reach, 2 * reach, 2 * reach):
        return
    sin, cos = heading(tray.pose.turn)

    def pixel(right: float, forward: float) -> Point:
        return x + right * cos + forward * sin, y + right * sin - forward * cos

    def ring(out: float) -> list[Point]:
        signs = (1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)
        return [pixel(right * (across + out), forward * (ahead + out)) for right, forward in signs]

    colour = theme.side_colour(tray.side)
    lip = min(0.09 * scale, 2.5 * pen.weight)
    pygame.draw.polygon(pen.surface, theme.mix(colour, theme.INK, 0.75), ring(0))
    paint.line(pen.surface, ring(lip * 0.8), trim(tray.side), max(2, lip * 0.6))
    paint.line(pen.surface, ring(lip * 0.25), colour, max(2, lip * 0.7))
    size = min(across / 2, max(0.2 * scale, 4 * pen.weight))
    front = ahead + lip
    for middle in (size - across, across - size):
        tips = (middle - size, front), (middle, front + size * 1.1), (middle + size, front)
        paint.polygon(pen.surface, [pixel(*tip) for tip in tips], theme.CHALK)
