"""The table as the editor shows it, with its zones, its ruler and its problems."""

from collections.abc import Sequence
from functools import partial

from sim.app.editor.bench import Bench
from sim.app.editor.photo import Photo
from sim.app.editor.survey import Survey, Thing
from sim.app.editor.tools import Tool
from sim.geometry.outline import Outline
from sim.render import paint, theme
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.table import Layer, TableView
from sim.render.text import lettering

GRID = 6


class Board:
    def __init__(self) -> None:
        self.photo: Photo | None = None
        self.grid = True
        self.view = TableView(gradual=True)

    def draw(self, pen: Pen, bench: Bench, tool: Tool, pointed: object) -> None:
        scene = Scene(bench.survey.battle)
        tool.prepare(scene)
        under: list[Layer] = [partial(self._draw_under, bench.survey)]
        marked = [*bench.selection, *([pointed] if isinstance(pointed, Thing) else [])]
        over: list[Layer] = [partial(_draw_marks, bench.survey, marked), tool.draw]
        self.view.draw(pen, scene, under, over)

    def _draw_under(self, survey: Survey, pen: Pen) -> None:
        if self.photo and self.photo.strength:
            self.photo.draw(pen)
            for piece in survey.battle.terrain.values():
                pen.outline(piece.shape, theme.GOOD, 1.6, 0.15)
        if self.grid:
            _draw_grid(pen)
        swapped = survey.data.get("swap") is True
        zones = {side: ruled.outline for side, ruled in survey.zones.items()}
        for thing in survey.things:
            if thing.zone and thing.place[0] == "zones":
                pen.outline(thing.zone, theme.CHALK, 1.2, 0.05, dashed=True)
                if thing.zone not in zones.values():
                    _caption(pen, thing.zone, thing.name)
            elif thing.zone and thing.zone not in zones.values():
                side = int(thing.place[1]) ^ swapped
                if survey.zones or not survey.problems:  # The rules deploy elsewhere.
                    pen.outline(thing.zone, theme.MUTED, 1.2, 0.08, dashed=True)
                    _caption(pen, thing.zone, "Not used by these rules")
                else:
                    zones[side] = thing.zone
        for side, zone in zones.items():
            drawn = any(other.region == zone.polygon for other in survey.shown)
            placed = any(model.side == side for model in survey.battle.on_table())
            if not drawn and (not placed or any(zone == thing.zone for thing in survey.things)):
                pen.outline(zone, theme.side_colour(side), 1.5, 0.13, dashed=True)
                if survey.scenario:
                    _caption(pen, zone, survey.scenario.side_name(side))


def _caption(pen: Pen, zone: Outline, words: str) -> None:
    x, y = pen.camera.pixel(zone.centroid)
    size = round(12 * pen.weight)
    paint.centred(pen.surface, lettering(words, size, theme.INK, True), (x + 1, y + 1))
    paint.centred(pen.surface, lettering(words, size, theme.CHALK, True), (x, y))


def _draw_grid(pen: Pen) -> None:
    """A cross every six inches, or every two feet on a vast table, numbered along two edges."""
    width, depth = pen.camera.table
    arm = 3 * pen.weight
    step = GRID if pen.camera.scale * GRID > 30 else 4 * GRID
    ink = theme.mix(theme.CHALK, theme.FAINT, 0.45)
    size = round(10 * pen.weight)
    xs = range(step, int(width - 0.5) + 1, step)
    ys = range(step, int(depth - 0.5) + 1, step)
    for x, y in pen.camera.pixels([(x, y) for x in xs for y in ys]):
        pen.surface.fill(ink, (x - arm, y, 2 * arm + 1, 1))
        pen.surface.fill(ink, (x, y - arm, 1, 2 * arm + 1))
    for number in xs:
        x, y = pen.camera.pixel((number, 0))
        paint.centred(pen.surface, lettering(str(number), size, theme.CHALK), (x, y - 3 * arm))
    for number in ys:
        x, y = pen.camera.pixel((0, number))
        paint.centred(pen.surface, lettering(str(number), size, theme.CHALK), (x + 3.5 * arm, y))


def _draw_marks(survey: Survey, selection: Sequence[Thing], pen: Pen) -> None:
    for chosen in selection:
        pen.region(chosen.region, theme.CHALK, 2)
    for number, problem in enumerate(survey.problems, 1):
        place = problem.place
        if thing := survey.thing(place) or survey.thing((*place, "zone")):
            pen.region(thing.region, theme.DANGER, 2, 0.3)
            pen.dot(thing.centre, theme.DANGER, 9)
            figure = lettering(str(number), round(12 * pen.weight), theme.INK, True)
            paint.centred(pen.surface, figure, pen.camera.pixel(thing.centre))
