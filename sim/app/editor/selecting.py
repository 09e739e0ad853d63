"""The tool that picks things up: moving, turning, scaling and reshaping."""

import math
from dataclasses import dataclass
from typing import Literal

import shapely

from sim.app.editor.survey import Standing, Thing
from sim.app.editor.tools import Tool, shifted
from sim.app.keyboard import REMOVING
from sim.engine.parts import Marker
from sim.engine.words import inches
from sim.files.drafts import found_at
from sim.files.shapes import Shift
from sim.geometry.outline import Outline
from sim.geometry.plane import Point, bearing_to, off_line
from sim.render import paint, theme
from sim.render.pen import Pen
from sim.render.scene import Scene

Job = Literal["move", "turn", "scale", "corner", "edge", "gather"]


@dataclass(frozen=True)
class Grip:
    job: Job
    at: Point
    corner: int = 0


class Selecting(Tool):
    name = "Select"
    _grip: Grip | None = None
    _pressed: Point = (0.0, 0.0)
    _dragging = False

    @property
    def help(self) -> str:  # type: ignore[override]
        if not (selection := self.bench.selection):
            return "Click something to change it, or drag a box round several. Shift snaps."
        if len(selection) == 1 and selection[0].outline:
            return "Drag it, a handle, a corner or an edge. Backspace over a corner removes that."
        return "Drag to move. Q and E turn, the arrows nudge, and Delete removes."

    def _thing_here(self) -> Thing | None:
        return self.bench.survey.thing_at(self.pointer.at, self.pointer.slack / 2)

    def grips(self) -> list[Grip]:
        selection = self.bench.selection
        out = 3 * self.pointer.slack
        if not selection:
            return []
        west, south, east, north = shapely.total_bounds([t.region for t in selection]).tolist()
        width, depth = self.bench.survey.table
        grips = []
        first = selection[0]
        if len(selection) > 1 or first.zone or not isinstance(first.pieces[0], Marker):
            y = north + out if north + out < depth else south - out
            grips.append(Grip("turn", ((west + east) / 2, min(depth, max(out, y)))))
        written = found_at(self.bench.draft.data, first.place)
        if len(selection) == 1 and (first.zone or {"outline", "parts"} & set(written)):
            x = east + out / 2 if east + out < width else max(out, west - out / 2)
            y = south - out / 2 if south - out > 0 else min(depth - out, north + out / 2)
            grips.append(Grip("scale", (x, y)))
        if len(selection) == 1 and first.outline:
            grips += [Grip("corner", at, n) for n, at in enumerate(first.outline.points)]
        return grips

    def _grip_here(self) -> Grip | None:
        at = self.pointer.at
        slack = self.pointer.slack
        selection = self.bench.selection
        outline = selection[0].outline if len(selection) == 1 else None
        # On a thin piece the corners and edges must leave some of the middle to move it by.
        thin = 1.2 * outline.polygon.area / outline.polygon.length if outline else 0
        reach = min(slack, thin / 2) if outline and outline.holds(at) else slack
        near = [
            grip
            for grip in self.grips()
            if math.dist(grip.at, at) <= (reach if grip.job == "corner" else 1.3 * slack)
        ]
        if near:
            return min(near, key=lambda grip: math.dist(grip.at, at))
        ring = (*outline.points, outline.points[0]) if outline else ()
        for n in range(1, len(ring)):
            if off_line(at, ring[n - 1], ring[n]) <= reach * 0.7:
                return Grip("edge", at, n)
        return None

    def press(self) -> None:
        self._pressed, self._dragging, self._grip = self.pointer.at, False, self._grip_here()
        if self._grip:
            return
        thing = self._thing_here()
        bench = self.bench
        self._grip = Grip("move" if thing else "gather", self.pointer.at)
        if not thing or thing.place not in bench.chosen:
            kept = bench.chosen if self.pointer.snaps else []
            bench.chosen = [*kept, *([thing.place] if thing else [])]

    def move(self) -> None:
        if self._grip and self._grip.job != "gather" and not self.bench.selection:
            self.cancel()  # A key has removed it, or undone it, in mid-drag.
        if self._grip and math.dist(self._pressed, self.pointer.at) > self.pointer.slack / 2:
            self._dragging = True

    def release(self) -> None:
        self.move()
        grip = self._grip
        bench = self.bench
        try:
            if not grip or not self._dragging:
                return
            if grip.job == "gather":
                box = self._box().polygon
                bench.chosen += [t.place for t in bench.survey.things if box.covers(t.region)]
            elif grip.job in ("corner", "edge"):
                bench.reshape(bench.selection[0], self._corners(grip))
            else:
                bench.shift(self._shift(grip))
        finally:
            self.cancel()

    def cancel(self) -> bool:
        had = self._dragging
        self._grip = None
        self._dragging = False
        return had

    def key(self, key: str) -> bool:
        grip = self._grip_here()
        if key not in REMOVING or not grip or grip.job != "corner":
            return False
        self.cancel()
        thing = self.bench.selection[0]
        assert thing.outline
        self.bench.reshape(thing, [p for p in thing.outline.points if p != grip.at])
        return True

    def _box(self) -> Outline:
        x, y = self._pressed
        to_x, to_y = self.pointer.at
        return Outline(((x, y), (to_x, y), (to_x, to_y), (x, to_y)))

    def _corners(self, grip: Grip) -> list[Point]:
        outline = self.bench.selection[0].outline
        assert outline
        rest = outline.points[grip.corner + (grip.job == "corner") :]
        return [*outline.points[: grip.corner], self.spot, *rest]

    def _shift(self, grip: Grip) -> Shift:
        centre = self.bench.centre()
        at = self.pointer.at
        snaps = self.pointer.snaps
        if grip.job == "turn":
            turn = bearing_to(centre, at) - bearing_to(centre, self._pressed)
            step = 15 if snaps else 1
            shift = Shift(centre, centre, (round(turn / step) * step + 180) % 360 - 180)
        elif grip.job == "scale":
            scale = math.dist(centre, at) / max(0.01, math.dist(centre, self._pressed))
            shift = Shift(centre, centre, 0, min(20, max(0.1, round(scale, 1 if snaps else 2))))
        else:
            east, north = (
                round(b - a, 0 if snaps else 2) for a, b in zip(grip.at, at, strict=True)
            )
            shift = Shift(centre, (centre[0] + east, centre[1] + north))
        return self.bench.on_table(shift, self.bench.selection)

    def _carried(self) -> list[Standing]:
        if not (self._grip and self._dragging and self._grip.job in ("move", "turn")):
            return []
        shift = self._shift(self._grip)
        return [shifted(piece, shift) for thing in self.bench.selection for piece in thing.pieces]

    def prepare(self, scene: Scene) -> None:
        self.move()
        for piece in self._carried():
            scene.show(piece)

    def draw(self, pen: Pen) -> None:
        if self._grip and self._dragging:
            return self._draw_drag(pen, self._grip)
        over = self._grip_here() if self.pointer.over_table else None
        if not over and self.pointer.over_table and (thing := self._thing_here()):
            pen.region(thing.region, theme.CHALK, 1.2)
        for grip in self.grips():
            _draw_grip(pen, grip, grip == over)
        if over and over.job == "edge":
            pen.dot(over.at, theme.CHALK, 4, 1.5)
        elif over and over.job != "corner":
            pen.label("Turn" if over.job == "turn" else "Scale", over.at, size=12, clear=0.4)
        return None

    def _draw_drag(self, pen: Pen, grip: Grip) -> None:
        if grip.job == "gather":
            pen.outline(self._box(), theme.CHALK, 1, 0.08, dashed=True)
        elif grip.job in ("corner", "edge"):
            shape = Outline(tuple(self._corners(grip)))
            pen.outline(shape, theme.CHALK if shape.polygon.is_valid else theme.DANGER, 2, 0.2)
            pen.label(", ".join(map(inches, self.spot)), self.spot, size=13)
        else:
            shift = self._shift(grip)
            for thing in self.bench.selection:
                ring = [shift(p) for p in shapely.get_coordinates(thing.region).tolist()]
                fill = 0.2 * bool(thing.zone or grip.job == "scale")
                pen.outline(Outline(tuple(ring[:-1])), theme.CHALK, 2, fill)
            xs, ys = zip(*ring, strict=True)
            words = {
                "move": inches(math.dist(shift.pivot, shift.to)),
                "turn": f"{shift.turn:g}°",
                "scale": f"{inches(max(xs) - min(xs))} × {inches(max(ys) - min(ys))}",
            }
            if not self.warn(pen, self._carried()):
                pen.label(words[grip.job], self.pointer.at, size=13, clear=0.5)


def _draw_grip(pen: Pen, grip: Grip, lit: bool) -> None:
    if grip.job == "corner":
        pen.dot(grip.at, theme.INK, 6 if lit else 3.6)
        pen.dot(grip.at, theme.CHALK, 5 if lit else 2.6)
        return
    x, y = pen.camera.pixel(grip.at)
    unit = pen.weight
    pen.dot(grip.at, theme.INK, 11 + lit)
    pen.dot(grip.at, theme.CHALK, 10 + lit)
    if grip.job == "turn":
        arc = [math.radians(degrees) for degrees in range(20, 330, 20)]
        path = [(x + 5 * unit * math.sin(a), y - 5 * unit * math.cos(a)) for a in arc]
        paint.arrow(pen.surface, [*path, (x + unit, y - 6 * unit)], theme.INK, 1.5 * unit)
    else:
        for way in (5 * unit, -5 * unit):
            paint.arrow(pen.surface, [(x, y), (x + way, y + way)], theme.INK, 1.4 * unit)
