"""Height: outlines with a bottom and a top, and measuring and sighting among them."""

import math
from dataclasses import dataclass
from functools import cached_property

from sim.geometry.bases import Footprint
from sim.geometry.legs import Spot
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point, Pose

HEADROOM = 1.0
"""How much room a model needs above its base."""
STATURE = 1.25
"""How tall a model is taken to be."""
LOW = 1.0
"""What stands on the floor and is lower than this is stepped over, and counts as the floor."""

OBSTACLE = "obstacle"
PLATFORM = "platform"
DEADLY = "deadly"
UNSCALABLE = "unscalable"
LADDER = "ladder"
STAIRS = "stairs"


@dataclass(frozen=True)
class Prism:
    """One part of a piece of terrain. Its `types` say what it is to the rules."""

    outline: Outline
    bottom: float
    top: float
    types: tuple[str, ...] = (OBSTACLE,)
    name: str = ""

    @cached_property
    def footprint(self) -> Footprint:
        return Footprint.of(self.outline)

    @cached_property
    def _types(self) -> frozenset[str]:
        return frozenset(self.types)

    @cached_property
    def low(self) -> bool:
        return self.top < LOW - EPS

    @cached_property
    def platform(self) -> bool:
        return self.has(PLATFORM)

    @cached_property
    def scalable(self) -> bool:
        return self.has(OBSTACLE) and not self.has(UNSCALABLE)

    @cached_property
    def circle(self) -> tuple[float, float, float]:
        """The centre and radius of a circle that holds it."""
        return *self.outline.centroid, self.outline.radius

    def has(self, *types: str) -> bool:
        return not self._types.isdisjoint(types)

    def placed(self, pose: Pose) -> "Prism":
        return Prism(self.outline.placed(pose), self.bottom, self.top, self.types, self.name)

    def stops(self, z: float) -> bool:
        """Whether it is in the way of a model whose base is at this height."""
        return not self.low and self.bottom < z + HEADROOM - EPS and self.top > z + EPS

    def bears(self, at: Point, z: float) -> bool:
        """Whether a base's centre is on top of it."""
        level = self.platform and abs(self.top - z) <= EPS
        return level and self.outline.near(at, EPS) and self.gap(*at) <= EPS

    def gap(self, x: float, y: float) -> float:
        """From a point to its outline, seen from above; 0 inside."""
        least = math.inf
        inside = False
        sides = self.outline.sides
        before = sides[-1]
        for edge in sides:
            ex, ey, ux, uy, length = before
            px, py = x - ex, y - ey
            run = px * ux + py * uy
            aside = py * ux - px * uy
            if (py >= 0) != (y >= edge[1]) and (aside > 0) == (uy > 0):
                inside = not inside
            if run > 0:
                run = run - length if run > length else 0.0
            if (square := run * run + aside * aside) < least:
                least = square
            before = edge
        return 0.0 if inside else math.sqrt(least)

    def meets(self, x: float, y: float, dx: float, dy: float, length: float, keep: float) -> bool:
        """Whether a line from a point, in a direction, crosses it or heads too near a corner."""
        points = self.outline.points
        cx, cy = points[-1]
        last_run = (cx - x) * dx + (cy - y) * dy
        last_side = (cx - x) * dy - (cy - y) * dx
        for cx, cy in points:
            run = (cx - x) * dx + (cy - y) * dy
            side = (cx - x) * dy - (cy - y) * dx
            if (
                -keep < side < keep
                and run > EPS
                and (run <= length or math.hypot(run - length, side) < keep)
            ):
                return True
            if (
                side * last_side < 0
                and 0 < run + (last_run - run) * side / (side - last_side) < length
            ):
                return True
            last_run = run
            last_side = side
        return False

    def inches_across(self, start: Spot, end: Spot, first: float = 0.0, last: float = 1.0) -> float:
        """Of a line seen from above, or of the stretch between two shares of it."""
        x, y, _ = start
        dx, dy = end[0] - x, end[1] - y
        square = dx * dx + dy * dy
        share = 0.0
        points = self.outline.points
        ax, ay = points[-1]
        before = dx * (ay - y) - dy * (ax - x)
        for bx, by in points:
            after = dx * (by - y) - dy * (bx - x)
            # A corner on the line counts as to its right, so ins and outs pair up.
            if (after > 0) != (before > 0):
                part = before / (before - after)
                at = ((ax + (bx - ax) * part - x) * dx + (ay + (by - ay) * part - y) * dy) / square
                at = first if at < first else last if at > last else at
                share += at if after > 0 else -at
            ax = bx
            ay = by
            before = after
        return share * math.sqrt(square)

    def inches_through(self, start: Spot, end: Spot) -> float:
        """Of a line in space, measured from above."""
        z = start[2]
        rise = end[2] - start[2] or 1e-12
        first = (self.bottom + EPS - z) / rise
        last = (self.top - EPS - z) / rise
        if rise < 0:
            first, last = last, first
        if first >= 1 or last <= 0 or first >= last:
            return 0.0
        return self.inches_across(start, end, max(first, 0.0), min(last, 1.0))

    def distance(self, base: Footprint, z: float) -> float:
        level = self.footprint.gap(base) if base.corners else self.gap(*base.at) - base.radius
        return math.hypot(max(level, 0), max(self.bottom - z, z - self.top, 0))

    def within(self, distance: float, base: Footprint, z: float) -> bool:
        near = self.outline.near(base.at, distance + base.radius + EPS)
        return near and self.distance(base, z) <= distance + EPS

    def overlaps(self, other: "Prism") -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return shared > EPS and self.outline.overlaps(other.outline)
