"""The tools that put new things on the table: the stamp, the pen and the box."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from sim.app.editor.bench import Bench, checked
from sim.app.editor.stamps import Stamp, sample
from sim.app.editor.survey import Standing
from sim.app.keyboard import TURNS, Key
from sim.engine.errors import Refused
from sim.engine.parts import Marker, Terrain
from sim.engine.table.legality import objection
from sim.engine.words import inches, spoken
from sim.files.shapes import Shift, corners
from sim.geometry.outline import Outline
from sim.geometry.plane import Point
from sim.render import theme
from sim.render.pen import Pen
from sim.render.scene import Scene


@dataclass
class Pointer:
    at: Point = (-1.0, -1.0)
    slack: float = 0.3
    """Inches that count as no distance, at this zoom."""
    snaps: bool = False
    over_table: bool = False


class Tool:
    name = help = ""

    def __init__(self, bench: Bench, pointer: Pointer) -> None:
        self.bench = bench
        self.pointer = pointer

    @property
    def spot(self) -> Point:
        """The pointer, kept on the table. An edge draws it, and so does each inch with Shift."""
        kept = []
        for wanted, side in zip(self.pointer.at, self.bench.survey.table, strict=True):
            near = round(wanted) if self.pointer.snaps else wanted
            slack = self.pointer.slack
            kept.append(0 if near < slack else side if near > side - slack else near)
        return kept[0], kept[1]

    def press(self) -> None: ...

    def move(self) -> None: ...

    def release(self) -> None: ...

    def key(self, key: str) -> bool:
        """Whether it took the key."""
        return False

    def cancel(self) -> bool:
        """Drop what is half done, and say whether there was anything."""
        return False

    def let_go(self) -> None:
        """End the drag that is under way, and change nothing."""
        self.cancel()

    def prepare(self, scene: Scene) -> None: ...

    def draw(self, pen: Pen) -> None: ...

    def warn(self, pen: Pen, pieces: Sequence[Standing]) -> bool:
        """Say what is wrong with pieces that are in the hand."""
        battle = self.bench.survey.battle.copy()
        battle.note("", *pieces)
        for piece in pieces[:60]:
            if why := objection(battle, piece):
                pen.halo(piece.footprint, theme.DANGER)
                pen.label(why, piece.at, theme.DANGER, clear=piece.footprint.radius, size=13)
                return True
        return False


def shifted(piece: Standing, shift: Shift) -> Standing:
    if isinstance(piece, Marker):
        return piece.moved(shift(piece.at))
    facing = piece.pose.turn if isinstance(piece, Terrain) else piece.facing
    return piece.moved(shift(piece.at), facing + shift.turn)


class Stamping(Tool):
    name = "Stamp"
    help = "Click to put one down. Q and E turn it. Esc stops."

    def __init__(self, bench: Bench, pointer: Pointer, stamp: Stamp) -> None:
        super().__init__(bench, pointer)
        self.stamp = stamp
        self._turn = 0.0

    @property
    def _number(self) -> int:
        return len(self.bench.survey.things)

    @property
    def _shift(self) -> Shift:
        thing = sample(self.stamp, self._number)
        return self.bench.on_table(Shift((0, 0), self.spot, self._turn), [thing])

    def _held(self) -> list[Standing]:
        pieces = sample(self.stamp, self._number).pieces if self.pointer.over_table else ()
        return [shifted(piece, self._shift) for piece in pieces]

    def press(self) -> None:
        stamp = self.stamp
        entry = self._shift.entry(stamp.entry(self._number), faces=stamp.key != "markers")
        self.bench.add(stamp.key, entry, stamp.feature or stamp.kind)
        self.pointer.over_table = False  # Or the next one would complain of lying on this one.

    def key(self, key: str) -> bool:
        self._turn += 15 * TURNS.get(key, 0)
        return key in TURNS

    def prepare(self, scene: Scene) -> None:
        for piece in self._held():
            scene.show(piece)
            scene.faded[piece.id] = 0.75

    def draw(self, pen: Pen) -> None:
        self.warn(pen, [piece.but(name=self.stamp.name) for piece in self._held()])


class Outlining(Tool):
    """Hands a finished outline to `then`."""

    def __init__(
        self, bench: Bench, pointer: Pointer, then: Callable[[list[list[float]]], object]
    ) -> None:
        super().__init__(bench, pointer)
        self._then = then
        self.points: list[Point] = []

    def finish(self, points: Sequence[Point]) -> None:
        ring = checked(corners(points))  # If it is refused, Backspace can still mend it.
        self.points = []
        self._then(ring)

    def cancel(self) -> bool:
        had = bool(self.points)
        self.points = []
        return had


class Boxing(Outlining):
    name = "Box"
    help = "Drag from one corner to the opposite one. Shift keeps to whole inches."

    def _box(self) -> list[Point]:
        x, y = self.points[0]
        to_x, to_y = self.spot
        return [(x, y), (to_x, y), (to_x, to_y), (x, to_y)]

    def press(self) -> None:
        self.points = [self.spot]

    def release(self) -> None:
        box = self._box() if self.points else []
        self.points = []
        if box and math.dist(box[0], box[2]) > 2 * self.pointer.slack:
            self.finish(box)

    def draw(self, pen: Pen) -> None:
        if self.points:
            box = self._box()
            pen.outline(Outline(tuple(box)), theme.CHALK, 1.5, 0.15)
            size = " × ".join(inches(abs(a - b)) for a, b in zip(box[0], box[2], strict=True))
            pen.label(size, self.spot, size=13)


class Drawing(Outlining):
    name = "Draw"
    help = (
        "Drag round the edge, or click each corner and then the first again. Backspace undoes one."
    )
    _stroke: list[Point] | None = None

    def press(self) -> None:
        ends = (self.points[0], self.points[-1]) if len(self.points) >= 3 else ()
        if any(math.dist(end, self.spot) <= 1.5 * self.pointer.slack for end in ends):
            self.finish(self.points)
        else:
            self._stroke = [self.spot]

    def move(self) -> None:
        if self._stroke and math.dist(self._stroke[-1], self.spot) > self.pointer.slack:
            self._stroke.append(self.spot)

    def release(self) -> None:
        stroke = self._stroke
        self._stroke = None
        if stroke and len(stroke) > 5 and not self.points:
            # A hand overshoots where it closes a loop, so keep the largest loop that it made.
            loops = shapely.get_parts(
                shapely.polygonize([shapely.node(shapely.LinearRing(stroke))])
            )
            if len(loops):
                loop = max(loops, key=lambda each: each.area).simplify(self.pointer.slack / 5)
                self.finish(Outline.around(loop).points)
        elif stroke:
            self.points += stroke

    def key(self, key: str) -> bool:
        if not self.points or key not in (Key.ENTER, Key.BACKSPACE):
            return False
        self.finish(self.points) if key == Key.ENTER else self.points.pop()
        return True

    def let_go(self) -> None:
        self._stroke = None  # The corners that have been clicked stay.

    def cancel(self) -> bool:
        stroke = self._stroke
        self._stroke = None
        return super().cancel() or bool(stroke)

    def draw(self, pen: Pen) -> None:
        if not (path := [*self.points, *(self._stroke or ())]):
            return
        if len(path) > 1:
            pen.outline(Outline((*path, self.spot)), theme.CHALK, 0, 0.15)
        pen.line([*path, self.spot], theme.CHALK, 2)
        pen.line([self.spot, path[0]], theme.CHALK, 1, dashed=True)
        for point in self.points:
            pen.dot(point, theme.CHALK, 3)
        pen.dot(path[0], theme.CHALK, 8, 1.5)
        if self.points and not self._stroke:
            pen.label(inches(math.dist(path[-1], self.spot)), self.spot, size=13)


class Pointing(Tool):
    """Hands the name of the place that is clicked to `then`."""

    name = "Point"
    help = "Click a piece, a marker, a zone or a table edge. Esc stops."
    EDGE = 1.5

    def __init__(self, bench: Bench, pointer: Pointer, then: Callable[[str], object]) -> None:
        super().__init__(bench, pointer)
        self._then = then

    def _place(self) -> tuple[str, BaseGeometry] | None:
        width, depth = self.bench.survey.table
        near = self.EDGE
        thing = self.bench.survey.thing_at(self.pointer.at, self.pointer.slack / 2)
        if thing and thing.place[0] in ("terrain", "markers", "zones"):
            id = thing.pieces[0].id if thing.pieces else self.bench.get((*thing.place, "id"))
            return str(id), thing.region
        edges = {
            "south": shapely.box(0, 0, width, near),
            "north": shapely.box(0, depth - near, width, depth),
            "west": shapely.box(0, 0, near, depth),
            "east": shapely.box(width - near, 0, width, depth),
        }
        spot = shapely.Point(self.spot)
        return next(((name, edge) for name, edge in edges.items() if edge.covers(spot)), None)

    def press(self) -> None:
        if not (found := self._place()):
            raise Refused("There is no piece, marker, zone or edge there")
        self._then(found[0])

    def draw(self, pen: Pen) -> None:
        if self.pointer.over_table and (found := self._place()):
            pen.region(found[1], theme.GOOD, 2, 0.25)
            pen.label(spoken(found[0]), self.spot, size=13)
