"""A photograph of a real table, squared up to trace over."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pygame
import shapely
from PIL import Image, ImageOps
from pygame import Rect, Surface

from sim.app.screen import Dialog, Host
from sim.app.ui import Action, Column, Hit, Ui
from sim.engine.errors import BadInput
from sim.geometry.plane import Point
from sim.render import paint, theme
from sim.render.pen import Pen

SUFFIXES = ".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".heic"
LARGEST = 1600
_CORNERS = {"NW": (0.0, 0.0), "NE": (1.0, 0.0), "SE": (1.0, 1.0), "SW": (0.0, 1.0)}


def _surface(image: Image.Image) -> Surface:
    return pygame.image.frombytes(image.tobytes(), image.size, "RGB")


class Photo:
    """`corners` are the table's, clockwise from north-west, as shares of the picture."""

    def __init__(self, path: Path) -> None:
        try:
            with Image.open(path) as file:
                file.thumbnail((LARGEST, LARGEST))
                self.image = ImageOps.exif_transpose(file).convert("RGB")
        except (OSError, ValueError, Image.DecompressionBombError):
            raise BadInput(
                f"{path}: it cannot be read as a picture. Use a PNG or a JPEG."
            ) from None
        self.corners: list[Point] = list(_CORNERS.values())
        self.strength = 0.7
        self._drawn: tuple[object, Surface] | None = None

    def flattened(self, size: tuple[int, int], spots: Sequence[Point]) -> Surface:
        """A picture of this size, in which the table's four corners fall on `spots`."""
        rows = []
        wanted = []
        for (x, y), (across, down) in zip(spots, self.corners, strict=True):
            u, v = across * self.image.width, down * self.image.height
            rows += [(x, y, 1, 0, 0, 0, -u * x, -u * y), (0, 0, 0, x, y, 1, -v * x, -v * y)]
            wanted += [u, v]
        terms = np.linalg.lstsq(np.array(rows), np.array(wanted))[0].tolist()
        method = Image.Transform.PERSPECTIVE
        smooth = Image.Resampling.BILINEAR
        return _surface(self.image.transform(size, method, terms, smooth))

    def draw(self, pen: Pen) -> None:
        width, depth = pen.camera.table
        spots = pen.camera.pixels([(0, depth), (width, depth), (width, 0), (0, 0)])
        left, top = spots[0]
        right, bottom = spots[2]
        seen = Rect(left, top, right - left, bottom - top).clip(pen.camera.view)
        wanted = pen.camera, tuple(self.corners)
        if not self._drawn or self._drawn[0] != wanted:
            inside = [(x - seen.x, y - seen.y) for x, y in spots]
            self._drawn = wanted, self.flattened((max(1, seen.w), max(1, seen.h)), inside)
        self._drawn[1].set_alpha(round(255 * self.strength))
        pen.surface.blit(self._drawn[1], seen)


class Squaring(Dialog):
    title = "Mark the table's corners"
    width = 860

    def __init__(self, window: Host, photo: Photo, then: Callable[[Photo], object]) -> None:
        super().__init__(window)
        self._photo = photo
        self._then = then
        self._corners = photo.corners.copy()
        self._shown = _surface(photo.image)

    def _accept(self) -> None:
        self._photo.corners = self._corners
        self.close()
        self._then(self._photo)

    def _turn(self) -> None:
        self._corners = [*self._corners[1:], self._corners[0]]

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        shape = shapely.Polygon(self._corners)
        sound = shape.is_valid and shape.area > max(0.01, shape.convex_hull.area - 1e-9)
        return [
            ("Cancel", self.close),
            ("Turn", self._turn),
            ("Trace", self._accept if sound else None),
        ]

    def height(self, ui: Ui, width: int) -> int:
        return ui.px(480)

    def body(self, column: Column) -> None:
        ui = column.ui
        words = "Drag each dot to a corner of the table. A photo taken at an angle is squared up."
        ui.line(words, column.take(22), 14, theme.MUTED)
        frame = Rect((0, 0), self._photo.image.size).fit(
            column.take(452).inflate(-ui.px(36), -ui.px(36))
        )
        if self._shown.size != frame.size:
            self._shown = pygame.transform.smoothscale(_surface(self._photo.image), frame.size)
        ui.surface.blit(self._shown, frame)
        spots = [(frame.x + x * frame.w, frame.y + y * frame.h) for x, y in self._corners]
        paint.line(ui.surface, [*spots, spots[0]], theme.CHALK, 2 * ui.scale)
        for n, (name, spot) in enumerate(zip(_CORNERS, spots, strict=True)):
            dot = Rect(0, 0, ui.px(30), ui.px(30))
            dot.center = math.floor(spot[0]), math.floor(spot[1])
            ui.hit(Hit(dot, name, drag=partial(self._drag, n, frame)))
            paint.disc(ui.surface, spot, ui.px(15), theme.CHALK)
            ui.line(name, dot, 11, theme.INK, True, 0.5)

    def _drag(self, corner: int, frame: Rect, pixel: Point) -> None:
        x, y = (pixel[0] - frame.x) / max(1, frame.w), (pixel[1] - frame.y) / max(1, frame.h)
        self._corners[corner] = min(1, max(0, x)), min(1, max(0, y))
