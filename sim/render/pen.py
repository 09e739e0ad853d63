"""Drawing on the table in inches."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import shapely
from pygame import Rect, Surface
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline, polygons_in
from sim.geometry.plane import Floats, Point
from sim.render import paint, theme
from sim.render.camera import Camera
from sim.render.studio import Studio
from sim.render.theme import Colour

KEPT_PIXELS = 6_000_000
"""How much of the regions that a camera has drawn is kept for the next frame."""
LARGE_WASH = 150_000
"""A region of more pixels than this is only outlined while the view moves."""


@dataclass(frozen=True)
class _Traced:
    """A region in pixels. `whole` says that the view has cut none of it off."""

    rings: list[list[Point]]
    washes: list[tuple[Surface, Rect]]
    whole: bool


@lru_cache(maxsize=2)
def _kept_regions(camera: Camera) -> dict[object, _Traced]:
    return {}


@lru_cache(maxsize=128)
def _rings_of(wkb: bytes, scale: float) -> list[list[Floats]]:
    """Each polygon's outer ring and holes, with no more corners than show at this scale."""
    region = shapely.from_wkb(wkb)
    # Keeping the topology costs ten times as much, for a difference under a pixel.
    coarse = region.simplify(0.2 / scale, preserve_topology=False)
    parts = polygons_in(region if coarse.is_empty else coarse)
    return [[shapely.get_coordinates(ring) for ring in shapely.get_rings(part)] for part in parts]


@lru_cache(maxsize=512)
def _ring_round(base: Footprint, margin: float) -> Floats:
    ring = base.core.buffer(margin, 3).simplify(abs(margin) / 20, preserve_topology=False)
    return shapely.get_coordinates(ring)


@dataclass(frozen=True)
class Pen:
    """Widths and type sizes are multiplied by `weight`, which follows the size of the picture."""

    surface: Surface
    camera: Camera
    weight: float = 1.0
    light: float = 0.0
    """How much the ground is lightened, from 0 to 1, for a projector."""
    smallest: int = 1
    """The least size of type, in pixels, for a projector."""
    battle: Battle | None = None
    """What is being drawn. `TableView` gives it to the pen that it hands to each layer."""
    zooming: bool = False
    """The view has changed since the last frame, so nothing that is traced can be used again."""
    studio: Studio = field(default_factory=Studio)

    def type_size(self, points: float) -> int:
        return max(self.smallest, round(points * self.weight))

    def line(
        self, path: Sequence[Point], colour: Colour, width: float = 1.5, dashed: bool = False
    ) -> None:
        draw = paint.dashed if dashed else paint.line
        draw(self.surface, self.camera.pixels(list(path)), colour, width * self.weight)

    def arrow(self, path: Sequence[Point], colour: Colour, width: float = 4) -> None:
        paint.arrow(self.surface, self.camera.pixels(list(path)), colour, width * self.weight)

    def outline(
        self,
        shape: Outline,
        colour: Colour,
        width: float = 1.5,
        fill: float = 0,
        dashed: bool = False,
    ) -> None:
        self._rings([self.camera.pixels(shape.ring)], colour, width, fill, dashed)

    def region(
        self,
        region: BaseGeometry,
        colour: Colour,
        width: float = 1,
        fill: float = 0,
        dashed: bool = False,
        shift: Point = (0, 0),
    ) -> None:
        """A region that is on the move is traced once, and then drawn `shift` inches away."""
        if self.zooming and region.area * self.camera.scale**2 > LARGE_WASH:
            fill = 0
        traced = self._trace(region, colour, fill)
        if any(shift) and not traced.whole:
            moved = shapely.transform(region, lambda points: points + shift)
            traced = self._trace(moved, colour, fill)
            shift = (0, 0)
        dx, dy = shift[0] * self.camera.scale, -shift[1] * self.camera.scale
        self.surface.blits([(sheet, area.move(dx, dy)) for sheet, area in traced.washes])
        rings = traced.rings
        if any(shift):
            rings = [[(x + dx, y + dy) for x, y in ring] for ring in rings]
        self._rings(rings, colour, width, 0, dashed)

    def _trace(self, region: BaseGeometry, colour: Colour, fill: float) -> _Traced:
        camera = self.camera
        wkb = region.wkb
        kept = _kept_regions(camera)
        key = wkb, colour, fill
        if key not in kept:
            area = sum(box.w * box.h for traced in kept.values() for _, box in traced.washes)
            if len(kept) > 200 or area > KEPT_PIXELS:
                kept.clear()
            fineness = 2 ** math.ceil(math.log2(camera.scale))
            parts = [[camera.pixels(ring) for ring in rings] for rings in _rings_of(wkb, fineness)]
            washes = [paint.film(rings, colour, fill, camera.view) for rings in parts if fill]
            whole = all(camera.view.inflate(-2, -2).contains(box) for _, box in washes)
            kept[key] = _Traced([ring for rings in parts for ring in rings], washes, whole)
        return kept[key]

    def halo(self, base: Footprint, colour: Colour, width: float = 2, gap: float = 2) -> None:
        """A ring `gap` pixels outside a base."""
        out = (gap + width) * self.weight
        reach = base.radius * self.camera.scale + out
        middle = self.camera.pixel(base.at)
        if not self.camera.view.inflate(2 * reach, 2 * reach).collidepoint(middle):
            return
        if base.corners:
            # In steps too fine to see, so that a zoom finds most of its rings traced.
            scale = 2 ** (round(4 * math.log2(self.camera.scale)) / 4)
            margin = (gap + width / 2) * self.weight / scale
            ring = self.camera.pixels(_ring_round(base, margin))
            paint.line(self.surface, ring, colour, width * self.weight)
        else:
            paint.disc(self.surface, middle, reach, colour, width * self.weight)

    def dot(self, at: Point, colour: Colour, radius: float = 3, width: float = 0) -> None:
        paint.disc(
            self.surface, self.camera.pixel(at), radius * self.weight, colour, width * self.weight
        )

    def label(
        self,
        words: str,
        at: Point,
        colour: Colour = theme.TEXT,
        lines: Sequence[str] = (),
        *,
        clear: float = 0.0,
        size: float = 14,
        below: bool = False,
    ) -> None:
        """A tag `clear` inches above (or below) a point; on the other side if there is no room."""
        x, y = self.camera.pixel(at)
        points = self.type_size(size)
        lift = clear * self.camera.scale + 7 * self.weight
        height = 1.5 * (points + size * self.weight * len(lines))
        view = self.camera.view
        below = y + lift + height < view.bottom if below else y - lift - height < view.top
        small = round(size * self.weight * 0.88)  # The details are for whoever has the mouse.
        spot = x, y + lift if below else y - lift
        paint.label(self.surface, words, spot, points, colour, lines, below, small)

    def _rings(
        self, rings: list[list[Point]], colour: Colour, width: float, fill: float, dashed: bool
    ) -> None:
        if fill:
            paint.wash(self.surface, rings, colour, fill)
        for ring in rings if width else ():
            (paint.dashed if dashed else paint.line)(
                self.surface, ring, colour, width * self.weight
            )
