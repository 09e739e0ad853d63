"""All that lies under the models, as one picture, which is stretched while the camera moves."""

from dataclasses import replace

import pygame
from pygame import FRect, Rect, Surface

from sim.render import paint, theme
from sim.render.camera import Camera
from sim.render.landscape import Landscape
from sim.render.names import Names
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.studio import Job, advanced, finished
from sim.render.terrain import TerrainArt
from sim.render.zones import ZoneView

CATCHING_UP = 0.002
"""The seconds that a frame may spend on the picture for a new view."""
OVERHANG = 32
"""A stretched picture reaches beyond the view by part of one of its own pixels on each side."""


class _Picture:
    """The landscape, its zones and its names, as one pen sees them."""

    def __init__(self, art: TerrainArt, zones: ZoneView) -> None:
        self.landscape = Landscape(art)
        self.names = Names()
        self.surface = Surface((1, 1))
        self._zones = zones
        self._seen: object = None

    def making_room(self, size: tuple[int, int]) -> Job[None]:
        if self.surface.size != size:
            self.surface = Surface(size)
            yield
        yield from self.landscape.making_room(size)

    def begin(self, pen: Pen, scene: Scene, gradual: bool) -> Job[Pen]:
        """Draw it afresh. Gives the pen with which to keep it up to date."""
        yield from self.making_room(pen.camera.view.size)
        pen = replace(pen, surface=self.surface)
        yield from self.landscape.lay(pen, scene, gradual)
        yield
        self.landscape.draw(pen, scene)
        yield
        self._seen = None if scene.raised else self._zones.look(pen, scene)
        yield
        yield from self._zones.drawing(pen, scene)
        yield
        yield from self.names.laying_out(pen, scene.battle, self._zones.label_boxes(pen, scene))
        return pen

    def update(self, pen: Pen, scene: Scene, sharpen: bool, hurried: bool) -> None:
        zones = self._zones.look(pen, scene)
        if self.landscape.mend(pen, scene, sharpen) or scene.raised or zones != self._seen:
            self.landscape.draw(pen, scene)
            finished(self._zones.drawing(pen, scene))
        self._seen = None if scene.raised else zones
        if not hurried:
            finished(self.names.laying_out(pen, scene.battle, self._zones.label_boxes(pen, scene)))


class Backdrop:
    """It has two pictures: one to show, and one to draw a step at a time for a new view."""

    def __init__(self, zones: ZoneView) -> None:
        art = TerrainArt()
        self._shown = _Picture(art, zones)
        self._next = _Picture(art, zones)
        self._pen: Pen | None = None
        self._setting: object = None
        self._job: Job[Pen] | None = None
        self._whole: tuple[Surface, Camera] | None = None
        """The whole table as it was last seen, for ground that comes into view."""
        self._at_rest = True
        self._scratch = Surface((1, 1))

    @property
    def names(self) -> Names:
        return self._shown.names

    @property
    def blank(self) -> bool:
        return self._shown.landscape.blank

    def lags(self, camera: Camera) -> bool:
        """Its picture was drawn for another view."""
        return self._pen is not None and self._pen.camera != _at_origin(camera)

    def draw(self, pen: Pen, scene: Scene, gradual: bool, hurried: bool = False) -> None:
        """A `hurried` frame has other work to do, so it leaves what it can to the next."""
        own = replace(pen, camera=_at_origin(pen.camera))
        scenario = scene.battle.scenario
        setting = (
            own.camera.box,
            scenario.table,
            scenario.ground,
            pen.weight,
            pen.light,
            pen.smallest,
        )
        if not self._pen or setting != self._setting or (self.lags(pen.camera) and not gradual):
            self._setting = setting
            self._job = None
            self._pen = finished(self._shown.begin(own, scene, gradual=False))
        elif self.lags(pen.camera):
            self._catch_up(own, scene, hurried)
        else:
            self._job = None
            if gradual and not hurried:
                next(self._making_room(own.camera.view.size), None)
        self._at_rest = not self.lags(pen.camera)
        self._shown.update(replace(self._pen, battle=scene.battle), scene, self._at_rest, hurried)
        if self._at_rest:
            pen.surface.blit(self._shown.surface, pen.camera.view)
        else:
            self._stretch(pen, self._pen.camera)

    def _making_room(self, size: tuple[int, int]) -> Job[None]:
        """Fresh memory for a whole view costs half a frame, which a zoom cannot spare."""
        overhanging = size[0] + OVERHANG, size[1] + OVERHANG
        if self._scratch.size != overhanging:
            self._scratch = Surface(overhanging)
            yield
        yield from self._next.making_room(size)

    def _catch_up(self, pen: Pen, scene: Scene, hurried: bool) -> None:
        assert self._pen
        if self._at_rest:
            self._remember(self._pen.camera)
            return
        if hurried:
            return
        if not self._job:  # It takes several frames, and the game goes on meanwhile.
            still = scene.snapshot()
            self._job = self._next.begin(replace(pen, battle=still.battle), still, gradual=True)
        if done := advanced(self._job, CATCHING_UP):
            self._shown, self._next = self._next, self._shown
            self._pen = done
            self._job = None

    def _remember(self, camera: Camera) -> None:
        """Add what is shown now to the picture of the whole table."""
        if not self._whole or (camera.zoom == 1 and camera != self._whole[1]):
            self._whole = self._shown.surface.copy(), camera
        else:
            surface, wide = self._whole
            surface.blit(
                *paint.resized(self._shown.surface, _seen_by(wide, camera), wide.view, False)
            )

    def _stretch(self, pen: Pen, drawn_for: Camera) -> None:
        """Roughly: smoothing would take a third of the frame, and it is soon replaced."""
        view = pen.camera.view
        finished(self._making_room(view.size))
        box = _seen_by(pen.camera, drawn_for)
        sprite, area = paint.resized(self._shown.surface, box, view, False, self._scratch)
        pen.surface.blit(sprite, area)
        for strip in _round(area.clip(view), view):
            pen.surface.fill(theme.BACKDROP, strip)
            if self._whole:
                whole, wide = self._whole
                box = _seen_by(pen.camera, wide)
                pen.surface.blit(*paint.resized(whole, box, strip, False, self._scratch))


def _at_origin(camera: Camera) -> Camera:
    return camera.within(Rect((0, 0), camera.view.size))


def _seen_by(camera: Camera, other: Camera) -> FRect:
    """Where all that another camera shows lies for this one."""
    corner = camera.pixel(other.point(other.view.topleft))
    return FRect(corner, pygame.Vector2(other.view.size) * camera.scale / other.scale)


def _round(inner: Rect, outer: Rect) -> list[Rect]:
    """The strips of one rectangle that another inside it leaves bare."""
    if not inner:
        return [outer]
    strips = (
        Rect(outer.x, outer.y, outer.w, inner.top - outer.top),
        Rect(outer.x, inner.bottom, outer.w, outer.bottom - inner.bottom),
        Rect(outer.x, inner.y, inner.left - outer.left, inner.h),
        Rect(inner.right, inner.y, outer.right - inner.right, inner.h),
    )
    return [strip for strip in strips if strip]
