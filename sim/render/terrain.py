"""Terrain on the table: each piece's painting, kept for its zoom and its turn."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import pygame
from pygame import FRect, Rect, Surface

from sim.engine.parts import BUILDING, Model, Terrain
from sim.geometry.plane import Pose
from sim.render import paint, theme
from sim.render.art.buildings import house
from sim.render.art.canvas import MARGIN, PAINTERS, Canvas, Painter
from sim.render.art.sheet import Painting
from sim.render.art.stone import rock
from sim.render.art.texture import surface_of
from sim.render.art.works import build
from sim.render.camera import Camera
from sim.render.pen import Pen
from sim.render.studio import Job, off_thread

LARGEST_ART = 860
"""Pixels a side. Closer in than that the art is enlarged, and only the outline stays sharp."""
FINEST = 128
"""Pixels to the inch."""
KEPT_ART = 280
"""Pixels a side at which art is kept for a piece that is out of view."""
SMOOTHLY_TURNED = 150_000
"""The most pixels that can be turned smoothly in every frame."""
QUICKLY_POSED = 200_000
"""The most pixels of one piece that a frame can spare the time to scale."""
CLEARING = 0.55
"""Inches round a base in which foliage thins out."""


def extent(camera: Camera, piece: Terrain) -> Rect:
    """All that a piece's art may cover."""
    west, south, east, north = piece.shape.bounds
    size = (east - west) * camera.scale, (north - south) * camera.scale
    spill = 2 * (1.5 * MARGIN * camera.scale + 4)
    return Rect(camera.pixel((west, north)), size).inflate(spill, spill)


def painter_of(piece: Terrain, clear: Collection[int]) -> Painter:
    """`clear` numbers the parts that are seen through."""
    if piece.parts:
        return partial(house if piece.kind == BUILDING else build, clear=clear)
    return PAINTERS.get((piece.kind, piece.type)) or PAINTERS.get((piece.kind, ""), rock)


class TerrainArt:
    """Holds the latest painting of each piece, to make do with until a better one is ready."""

    def __init__(self) -> None:
        self._latest: dict[str, Painting] = {}
        self._posed: dict[str, tuple[object, Surface]] = {}
        self._canvases: dict[str, tuple[object, Canvas]] = {}

    def painting(
        self, pen: Pen, piece: Terrain, ground: str, painter: Painter, variety: object, moving: bool
    ) -> Painting | None:
        """`variety` names whatever `painter` reads besides the piece.

        One that is `moving` keeps the turn that it was painted at.
        """
        latest = self._latest.get(piece.id)
        if moving and latest:
            piece = piece.but(pose=Pose((0, 0), latest.turn))
        scale = _fineness(piece, pen.camera.scale)
        look = piece.id, piece.name, piece.kind, piece.type, piece.outline, piece.parts
        key = look, frozenset(piece.marks.items()), piece.pose.turn, ground, variety
        work = partial(self._painted, key, piece, ground, painter, scale)
        if painting := pen.studio.art((key, scale), work):
            self._latest[piece.id] = painting
        return painting or latest

    def _painted(
        self, key: object, piece: Terrain, ground: str, painter: Painter, scale: float
    ) -> Job[Painting]:
        """A canvas serves every scale, so a zoom does not ask the painter again."""
        known, canvas = self._canvases.get(piece.id, (None, None))
        if not canvas or known != key:
            canvas = Canvas(piece, ground)
            yield from canvas.measuring()
            yield from painter(canvas) or ()
            self._canvases[piece.id] = key, canvas
            yield
        return (yield from canvas.painted(scale))

    def tidy(self, in_view: Collection[str], on_table: Callable[[str], bool]) -> None:
        """Shrink what is out of view, and forget what has left the table."""
        for id in [id for id in self._latest if id not in in_view]:
            self._posed.pop(id, None)
            if not on_table(id):
                del self._latest[id]
                self._canvases.pop(id, None)
            elif (shrink := KEPT_ART / max(self._latest[id].surface.size)) < 0.9:
                large = self._latest[id]
                small = pygame.transform.scale_by(large.surface, shrink)
                self._latest[id] = replace(
                    large, surface=small, floor=None, scale=large.scale * shrink
                )

    def posing(self, pen: Pen, piece: Terrain, painting: Painting) -> Job[tuple[Surface, Rect]]:
        """As `sprite`, but one that fills much of the view is made on another thread."""
        seen = extent(pen.camera, piece).clip(pen.camera.view)
        if seen.w * seen.h <= QUICKLY_POSED:
            return self.sprite(pen, piece, painting)
        unshared = replace(painting, surface=painting.surface.copy())
        return (yield from off_thread(partial(TerrainArt().sprite, pen, piece, unshared)))

    def sprite(self, pen: Pen, piece: Terrain, painting: Painting) -> tuple[Surface, Rect]:
        """A painting at the camera's scale and the piece's turn, and where it goes."""
        camera = pen.camera
        zoom = camera.scale / painting.scale
        turn = piece.pose.turn - painting.turn
        middle = camera.pixel(Pose(piece.at, turn).place(painting.middle))
        box = FRect(0, 0, painting.surface.width * zoom, painting.surface.height * zoom)
        box.center = middle
        smooth = zoom > 0.42  # Anything much larger is only standing in, and slow to smooth.
        if not turn and box.w * box.h > 2.2 * box.clip(camera.view).w * box.clip(camera.view).h:
            return paint.resized(painting.surface, box, pen.surface.get_clip(), smooth)
        posed = self._posed.get(piece.id)
        if not posed or posed[0] != (painting, zoom):
            scale = pygame.transform.smoothscale if smooth else pygame.transform.scale
            size = max(1, round(box.w)), max(1, round(box.h))
            posed = self._posed[piece.id] = (painting, zoom), scale(painting.surface, size)
        sprite = posed[1]
        if turn and box.w * box.h > SMOOTHLY_TURNED:
            sprite = pygame.transform.rotate(sprite, -turn)
        elif turn:
            sprite = paint.turned(sprite, turn)
        corner = round(middle[0] - sprite.width / 2), round(middle[1] - sprite.height / 2)
        return sprite, Rect(corner, sprite.size)


def _fineness(piece: Terrain, scale: float) -> float:
    """A little too fine, in steps, so that most zooming only resamples."""
    stepped = 2 ** (math.ceil(2 * math.log2(scale + min(6, scale))) / 2)
    return float(min(stepped, FINEST, LARGEST_ART / (2 * (piece.outline.radius + MARGIN))))


def clear_foliage(pen: Pen, piece: Terrain, painting: Painting, models: Sequence[Model]) -> None:
    """Show the floor round each model."""
    if not painting.floor:
        return
    camera = pen.camera
    zoom = camera.scale / painting.scale
    as_painted = Pose((0, 0), painting.turn)
    for model in models:
        radius = round((model.footprint.half_width + CLEARING) * camera.scale)
        x, y = camera.pixel(model.at)
        around = Rect(x - radius, y - radius, 2 * radius, 2 * radius)
        if not around.colliderect(pen.surface.get_clip()):
            continue
        east, north = as_painted.place(piece.pose.local(model.at))
        box = FRect(0, 0, painting.floor.width * zoom, painting.floor.height * zoom)
        box.centerx = radius + (painting.middle[0] - east) * camera.scale
        box.centery = radius - (painting.middle[1] - north) * camera.scale
        patch = paint.clear(*around.size)
        patch.blit(*paint.resized(painting.floor, box, patch.get_rect()))
        patch.blit(_soft_disc(radius), (0, 0), None, pygame.BLEND_RGBA_MULT)
        pen.surface.blit(patch, around)


@lru_cache(maxsize=8)
def _soft_disc(radius: int) -> Surface:
    steps = np.linspace(-1, 1, 24, dtype=np.float32)
    alpha = (1 - np.hypot(steps, steps[:, None])) * 3.6
    small = surface_of(np.full((24, 24, 3), 255, np.float32), alpha)
    return pygame.transform.smoothscale(small, (2 * radius, 2 * radius))


def draw_edge(pen: Pen, piece: Terrain, painting: Painting | None) -> None:
    """The outline that the rules use. Until a piece is painted, that is all there is of it."""
    if not painting:
        pen.outline(piece.shape, theme.INK, 1.2, 0.3)
    elif painting.edge:
        ring = pen.camera.pixels(piece.shape.ring)
        width = min(1.5 * pen.weight, max(1.0, pen.camera.scale / 22))
        paint.line(pen.surface, ring, theme.mix(painting.edge, theme.INK, 0.88), width + 2)
        paint.line(pen.surface, ring, painting.edge, width)
