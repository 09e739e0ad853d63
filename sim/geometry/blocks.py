"""A rectangle that has a front: it advances, wheels about a front corner, and has four arcs."""

import math
from enum import IntEnum

from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point, Size, heading

_TOUCH = 1e-7


class Face(IntEnum):
    """A side of a block, as degrees clockwise from its facing."""

    FRONT = 0
    RIGHT = 90
    REAR = 180
    LEFT = 270

    @property
    def word(self) -> str:
        return "flank" if self % 180 else self.name.lower()


def swerve(facing: float, bearing: float) -> float:
    """The shorter turn from a facing to a bearing, clockwise if positive."""
    return (bearing - facing + 180) % 360 - 180


class Block:
    """`front` is the middle of the front edge. Plain floats, since tactics make thousands."""

    __slots__ = (
        "_corners",
        "_outline",
        "centre",
        "cos",
        "depth",
        "facing",
        "front",
        "radius",
        "sin",
        "width",
    )

    def __init__(self, front: Point, facing: float, width: float, depth: float) -> None:
        self.front = front
        self.facing = facing % 360
        self.width = width
        self.depth = depth
        self.sin, self.cos = heading(facing)
        self.centre = front[0] - self.sin * depth / 2, front[1] - self.cos * depth / 2
        self.radius = math.hypot(width, depth) / 2
        self._outline: Outline | None = None
        self._corners: tuple[Point, Point, Point, Point] | None = None

    def place(self, right: float, ahead: float) -> Point:
        """A point given from the middle of the front edge."""
        x, y = self.front
        return x + right * self.cos + ahead * self.sin, y - right * self.sin + ahead * self.cos

    def local(self, point: Point) -> Point:
        x, y = point[0] - self.front[0], point[1] - self.front[1]
        return x * self.cos - y * self.sin, x * self.sin + y * self.cos

    @property
    def corners(self) -> tuple[Point, Point, Point, Point]:
        """Anticlockwise from the front right."""
        if not self._corners:
            half = self.width / 2
            back = -self.depth
            place = self.place
            self._corners = place(half, 0), place(-half, 0), place(-half, back), place(half, back)
        return self._corners

    @property
    def outline(self) -> Outline:
        if not self._outline:
            self._outline = Outline(self.corners)
            vars(self._outline).update(centroid=self.centre, radius=self.radius)
        return self._outline

    def edge(self, face: Face) -> tuple[Point, float]:
        """The middle of a face, and its length."""
        if face % 180:
            right = self.width / 2 if face == Face.RIGHT else -self.width / 2
            return self.place(right, -self.depth / 2), self.depth
        return self.place(0, -self.depth if face else 0), self.width

    # Moving

    def slid(self, bearing: float, distance: float) -> "Block":
        east, north = heading(bearing)
        front = self.front[0] + east * distance, self.front[1] + north * distance
        return Block(front, self.facing, self.width, self.depth)

    def centred(self, centre: Point, facing: float | None = None) -> "Block":
        facing = self.facing if facing is None else facing
        east, north = heading(facing)
        front = centre[0] + east * self.depth / 2, centre[1] + north * self.depth / 2
        return Block(front, facing, self.width, self.depth)

    def wheeled(self, degrees: float) -> "Block":
        """Swung forward about the front corner on the side that it turns to."""
        if not degrees:
            return self
        half = math.copysign(self.width / 2, degrees)
        x, y = self.place(half, 0)
        sin, cos = heading(self.facing + degrees)
        return Block(
            (x - half * cos, y + half * sin), self.facing + degrees, self.width, self.depth
        )

    def arc(self, degrees: float) -> float:
        """How far the outer corner travels in a wheel."""
        return math.radians(abs(degrees)) * self.width

    # Measuring

    def nearest(self, point: Point) -> Point:
        x, y = self.local(point)
        half = self.width / 2
        back = -self.depth
        x = half if x > half else -half if x < -half else x
        return self.place(x, 0 if y > 0 else back if y < back else y)

    def distance(self, point: Point) -> float:
        x, y = point[0] - self.front[0], point[1] - self.front[1]
        x, y = x * self.cos - y * self.sin, x * self.sin + y * self.cos
        x, y = abs(x) - self.width / 2, y if y > 0 else -self.depth - y
        return math.hypot(x if x > 0 else 0, y if y > 0 else 0)

    def near(self, other: "Block", distance: float) -> bool:
        """A quick test that is never wrong when it says no."""
        return math.dist(self.centre, other.centre) <= self.radius + other.radius + distance + EPS

    def overlaps(self, other: "Block") -> bool:
        if not self.near(other, 0):
            return False
        return all(abs(apart) < room - 2 * _TOUCH for _, _, apart, room in self._axes(other))

    def gap(self, other: "Block") -> float:
        if self.overlaps(other):
            return 0.0
        return min(*map(self.distance, other.corners), *map(other.distance, self.corners))

    def within(self, distance: float, other: "Block") -> bool:
        if math.dist(self.centre, other.centre) <= distance:
            return True
        return self.near(other, distance) and self.gap(other) <= distance + EPS

    def run_to(self, other: "Block", bearing: float) -> float:
        """How far it slides before it presses into the other; infinite if it never does."""
        east, north = heading(bearing)
        dx, dy = other.centre[0] - self.centre[0], other.centre[1] - self.centre[1]
        if abs(dx * north - dy * east) > self.radius + other.radius + EPS:
            return math.inf
        enter = 0.0
        leave = math.inf
        for x, y, apart, room in self._axes(other):
            speed = east * x + north * y
            if abs(speed) < 1e-8:
                if abs(apart) >= room - _TOUCH:
                    return math.inf
                continue
            first = (apart - room) / speed
            last = (apart + room) / speed
            if speed < 0:
                first, last = last, first
            if first > enter:
                enter = first
            if last < leave:
                leave = last
        return enter if leave > enter + EPS else math.inf

    def on_table(self, table: Size) -> bool:
        return self.margin(table) >= -_TOUCH

    def margin(self, table: Size) -> float:
        """How far it stands from the nearest table edge."""
        x, y = self.centre
        across = self.reach(1, 0)
        up = self.reach(0, 1)
        return min(x - across, y - up, table[0] - x - across, table[1] - y - up)

    def reach(self, east: float, north: float) -> float:
        """How far it extends from its centre in a direction."""
        across = east * self.cos - north * self.sin
        ahead = east * self.sin + north * self.cos
        return (abs(across) * self.width + abs(ahead) * self.depth) / 2

    def _axes(self, other: "Block") -> tuple[tuple[float, float, float, float], ...]:
        """Each direction that could part the two, their distance along it, and what they need."""
        dx, dy = other.centre[0] - self.centre[0], other.centre[1] - self.centre[1]
        sin, cos, width, depth = self.sin, self.cos, self.width, self.depth
        its_sin = other.sin
        its_cos = other.cos
        its_width = other.width
        its_depth = other.depth
        alike = abs(sin * its_sin + cos * its_cos)
        askew = abs(sin * its_cos - cos * its_sin)
        return (
            (sin, cos, dx * sin + dy * cos, (depth + askew * its_width + alike * its_depth) / 2),
            (cos, -sin, dx * cos - dy * sin, (width + alike * its_width + askew * its_depth) / 2),
            (
                its_sin,
                its_cos,
                dx * its_sin + dy * its_cos,
                (its_depth + askew * width + alike * depth) / 2,
            ),
            (
                its_cos,
                -its_sin,
                dx * its_cos - dy * its_sin,
                (its_width + alike * width + askew * depth) / 2,
            ),
        )

    # Arcs, which meet along diagonals drawn out from each corner

    def face_to(self, point: Point) -> Face:
        x, y = self.local(point)
        if abs(x) - self.width / 2 > max(y, -self.depth - y) + EPS:
            return Face.RIGHT if x > 0 else Face.LEFT
        return Face.FRONT if y > -self.depth / 2 else Face.REAR

    def faces(self, other: "Block") -> bool:
        """Whether any part of the other lies in the front arc."""
        half = self.width / 2
        points = [self.local(corner) for corner in other.corners]
        for (ax, ay), (bx, by) in zip(points[:4], points[1:] + points[:1], strict=True):
            cuts = (x for x in (-half, half) if (ax - x) * (bx - x) < 0)
            points += [(x, ay + (by - ay) * (x - ax) / (bx - ax)) for x in cuts]
        return any(y >= max(0.0, abs(x) - half) - EPS for x, y in points)
