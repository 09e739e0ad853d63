"""Terrain on the table: each piece's art, cached for its zoom and its turn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pygame

from sim.engine.parts import Model, Terrain
from sim.geometry.plane import Point, Pose
from sim.render import paint, theme
from sim.render.art.canvas import MARGIN, PAINTERS, Canvas, Prop
from sim.render.art.stone import rock
from sim.render.pen import Pen
from sim.render.theme import Colour

LARGEST_ART = 900
"""Pixels a side. Closer in than that the art is enlarged, and only the outline stays sharp."""
SMALL_ART = 300
"""Pixels a side up to which art is kept for the next screen or size that shows the piece."""


@dataclass(frozen=True)
class _Subject:
    """A piece, compared by all that a painter may look at."""

    look: tuple[object, ...]
    piece: Terrain = field(compare=False)

    @classmethod
    def of(cls, piece: Terrain) -> "_Subject":
        marks = frozenset(piece.marks.items())
        return cls((piece.id, piece.kind, piece.type, piece.outline, piece.parts, marks), piece)


def _painting(subject: _Subject, scale: float, ground: str) -> Canvas:
    piece = subject.piece
    painter = PAINTERS.get((piece.kind, piece.type)) or PAINTERS.get((piece.kind, ""), rock)
    painter(canvas := Canvas(piece, scale), ground)
    return canvas


_small_painting = lru_cache(maxsize=128)(_painting)


@dataclass
class _Art:
    of: tuple[object, ...]
    ground: pygame.Surface
    scale: float
    middle: Point
    props: Sequence[Prop]
    edge: Colour
    pose: tuple[float, float] = (-1.0, -1.0)
    posed: pygame.Surface | None = None


class TerrainArt:
    """Holds one sprite for each piece, so memory does not grow as the wood turns."""

    def __init__(self) -> None:
        self._art: dict[str, _Art] = {}
        self.fresh = self.sharper = math.inf
        """How many more it may paint: pieces with no art, and those with another zoom's."""
        self.owing = False
        """It has made do with an outline, or with art for another zoom."""

    def draw_ground(
        self, pen: Pen, piece: Terrain, ground: str, alpha: float = 1, raised: float = 0
    ) -> None:
        camera = pen.camera
        reach = (piece.outline.radius + 1) * camera.scale
        if not camera.view.inflate(2 * reach, 2 * reach).collidepoint(camera.pixel(piece.at)):
            return
        if not (art := self._painted(piece, pen.detail or camera.scale, ground)):
            pen.outline(piece.shape, theme.INK, 1.2, 0.3)
            return
        if art.posed is None or art.pose != (piece.pose.turn, camera.scale):
            art.pose = piece.pose.turn, camera.scale
            art.posed = pygame.transform.rotozoom(
                art.ground, -piece.pose.turn, camera.scale / art.scale
            )
        if raised or piece.traits.blocks_sight:
            drop = (0.14 + 0.7 * raised) * camera.scale
            shadow = [(x + drop, y + drop) for x, y in camera.pixels(piece.shape.ring)]
            paint.wash(pen.surface, [shadow], (0, 0, 0), 0.22 * alpha)
        paint.centred(pen.surface, art.posed, camera.pixel(piece.pose.place(art.middle)), alpha)
        pen.outline(piece.shape, art.edge, 1.2)

    def draw_props(
        self, pen: Pen, piece: Terrain, models: Sequence[Model], alpha: float = 1
    ) -> None:
        art, camera = self._art.get(piece.id), pen.camera
        if not art or not art.props:
            return
        spots = np.array([piece.pose.place(prop.at) for prop in art.props])
        near = [(*model.at, model.footprint.radius) for model in models]
        gaps = np.full(len(spots), 9.0)
        if near:
            x, y, radius = np.array(near).T
            gaps = (np.hypot(spots[:, :1] - x, spots[:, 1:] - y) - radius).min(axis=1)
        scale, view = camera.scale, camera.view.inflate(camera.scale * 4, camera.scale * 4)
        for prop, pixel, gap in zip(art.props, camera.pixels(spots), gaps.tolist(), strict=True):
            if view.collidepoint(pixel):
                solid = min(1.0, max(0.28, gap / prop.radius))
                paint.centred(
                    pen.surface, prop.sprite(round(prop.radius * scale)), pixel, solid * alpha
                )

    def _painted(self, piece: Terrain, scale: float, ground: str) -> _Art | None:
        west, south, east, north = piece.outline.bounds
        longest = max(east - west, north - south) + 2 * MARGIN
        # Painted a little too large, in steps, so that most zooming only resamples.
        fine = min(2 ** math.ceil(math.log2(scale * 1.15)), LARGEST_ART / longest)
        of = piece.but(pose=Pose((0, 0))), fine, ground
        art = self._art.get(piece.id)
        if art is None or art.of != of:
            if art and art.of[::2] == of[::2]:
                left = self.sharper = self.sharper - 1
            else:
                left = self.fresh = self.fresh - 1
            if left < 0:
                self.owing = True
                return art
            paint_it = _painting if longest * fine > SMALL_ART else _small_painting
            canvas = paint_it(_Subject.of(piece), fine, ground)
            art = self._art[piece.id] = _Art(
                of, canvas.surface, fine, canvas.middle, canvas.props, canvas.edge
            )
        return art
