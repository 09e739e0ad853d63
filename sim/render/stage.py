"""The table beside its caption: the frame of a film, of the show and of the projector view."""

from collections.abc import Sequence

from pygame import Rect, Surface

from sim.engine.battle import Battle
from sim.engine.queries.display import Standing
from sim.geometry.plane import Size
from sim.render import paint, theme
from sim.render.camera import Camera
from sim.render.captions import Caption, draw_caption, pitch, side_ink, type_size
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.table import Layer, TableView
from sim.render.text import lettering, wrap

PROJECTOR_LIGHT = 0.11
PROJECTOR_WEIGHT = 1.6


def divide(area: Rect, table: Size) -> tuple[Rect, Rect]:
    """Where the table goes, and where its caption: beside it if there is room, else below."""
    if area.w < area.h * 1.45:
        band = round(area.h * 0.27)
        view = Rect(area.x, area.y, area.w, area.h - band)
        return view, Rect(area.x, view.bottom, area.w, band)
    width = round(min(area.w * 0.62, max(area.w * 0.5, area.h * table[0] / table[1])))
    view = Rect(area.x, area.y, width, area.h)
    return view, Rect(view.right, area.y, area.w - width, area.h)


class Stage:
    """For a `projector` the ground is lighter and the lines are thicker."""

    def __init__(self, projector: bool = False, gradual: bool = False) -> None:
        self.projector = projector
        self._view = TableView(gradual)
        self._standing: tuple[object, list[tuple[str, list[str]]]] = None, []

    @property
    def unfinished(self) -> bool:
        return self._view.unfinished

    def draw_table(
        self,
        surface: Surface,
        camera: Camera,
        scene: Scene,
        under: Sequence[Layer] = (),
        over: Sequence[Layer] = (),
    ) -> None:
        self._view.draw(self.pen(surface, camera), scene, under, over)

    def pen(self, surface: Surface, camera: Camera) -> Pen:
        weight = max(0.8, min(surface.size) / 680) * (PROJECTOR_WEIGHT if self.projector else 1)
        smallest = type_size(min(surface.size)) if self.projector else 1
        return Pen(surface, camera, weight, PROJECTOR_LIGHT * self.projector, smallest)

    def draw_words(self, surface: Surface, area: Rect, battle: Battle, caption: Caption) -> None:
        """The caption, and under it how each side stands if that leaves the caption whole."""
        points = type_size(min(surface.height, surface.width))
        surface.fill(theme.BACKDROP, area)
        inner = area.inflate(-round(points * 1.5), -points if area.h > points * 8 else -points // 3)
        used = draw_caption(surface, inner, caption, points)
        sides = self._sides(battle)
        x = inner.x + points * 2 // 3
        width = inner.w - points
        for most in (2, 1):
            blocks = [
                [(row, side_ink(n), True) for row in wrap(name, points, width, True)]
                + [(row, theme.TEXT, False) for s in state[:most] for row in wrap(s, points, width)]
                for n, (name, state) in enumerate(sides)
            ]
            tall = sum(len(rows) * pitch(points) + points // 2 for rows in blocks)
            if used + tall + points // 2 <= inner.h:
                break
        else:
            return
        y = inner.bottom - tall + points // 2
        for side, rows in enumerate(blocks):
            stripe = Rect(inner.x, y, max(2, points // 5), len(rows) * pitch(points))
            paint.box(surface, stripe.inflate(0, -points // 4), theme.side_colour(side), 2)
            for words, ink, bold in rows:
                surface.blit(lettering(words, points, ink, bold), (x, y - points // 12))
                y += pitch(points)
            y += points // 2

    def _sides(self, battle: Battle) -> list[tuple[str, list[str]]]:
        stamp = len(battle.events), id(battle.events[-1])
        if self._standing[0] != stamp:
            forces = enumerate(battle.scenario.forces)
            rows = [(f.name, battle.gather(Standing(n))[:2]) for n, f in forces]
            self._standing = stamp, rows
        return self._standing[1]
