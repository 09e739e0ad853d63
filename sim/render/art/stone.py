"""Roads, walls, rocks, hills and landmarks."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely

from sim.geometry.outline import polygons_in
from sim.geometry.plane import Pose, along, bearing_to
from sim.render.art.canvas import Canvas, paints
from sim.render.art.sheet import WHITE
from sim.render.theme import Colour

_MOST_STONES = 400


def frame_of(canvas: Canvas) -> tuple[Pose, float, float]:
    """The tightest rectangle round the outline: its middle facing lengthwise, width and length."""
    box = shapely.oriented_envelope(canvas.outline.polygon)
    first, second, third = shapely.get_coordinates(box).tolist()[:3]
    if math.dist(first, second) > math.dist(second, third):
        first, third = third, first
    middle = (first[0] + third[0]) / 2, (first[1] + third[1]) / 2
    pose = Pose(middle, round(bearing_to(second, third), 3))
    return pose, math.dist(first, second), math.dist(second, third)


def pave(canvas: Canvas, sprite: str, size: float, tint: Colour = WHITE) -> None:
    """Courses of stones about `size` across, each course shifted half a stone."""
    pose, width, length = frame_of(canvas)
    size = max(size, math.sqrt(width * length / _MOST_STONES))
    courses = max(1, round(width / size))
    stones = max(1, round(length / size / 1.2))
    across = width / courses
    ahead = length / stones
    for course in range(courses):
        for n in range(stones + course % 2):
            x = (course + 0.5) * across - width / 2
            y = (n + 0.5 - course % 2 / 2) * ahead - length / 2
            at = pose.place((x, y))
            if canvas.outline.depth(at) > -size:
                bearing = pose.turn + canvas.one_of((0, 180))
                canvas.stamp(sprite, at, (across / 2, ahead / 2), bearing, canvas.vary(tint))


def _along_sides(canvas: Canvas, size: float, inset: float) -> Iterator[tuple[Pose, float]]:
    """Where each block lies and how long it is, so that whole blocks fill each side and corner."""
    line = canvas.outline.polygon.buffer(-inset, join_style="mitre").simplify(0.05)
    size = max(size, line.length / _MOST_STONES)
    for part in polygons_in(line):
        for start, end in pairwise(shapely.get_coordinates(part.exterior).tolist()):
            bearing = bearing_to(start, end)
            number = max(1, round(math.dist(start, end) / size))
            length = math.dist(start, end) / number
            for n in range(number):
                yield Pose(along(start, bearing, (n + 0.5) * length - inset), bearing), length


def wall_round(canvas: Canvas, tint: Colour, fallen: float, debris: str) -> None:
    """Courses of blocks along the edge. A share of them have fallen."""
    half = min(0.24, canvas.thickness / 4)
    blocks = list(_along_sides(canvas, 0.56, half))
    heights = np.sin(np.arange(len(blocks)) * 0.55 + canvas.between(0, 6))
    heights += canvas.rng.normal(0, 0.3, len(blocks))
    for n in np.argsort(heights).tolist():
        pose, length = blocks[n]
        shade = canvas.vary(tint, 0.14)
        if heights[n] < 2 * fallen - 1:
            canvas.stamp(
                "block", pose.at, (half, length / 2), pose.turn, canvas.vary((150, 146, 146))
            )
            canvas.stamp(debris, pose.at, half * 1.7)
        else:
            canvas.stamp(
                "block", pose.at, (half, length * 0.52), pose.turn + canvas.between(-4, 4), shade
            )


def stone_of(canvas: Canvas) -> Colour:
    """Stone turns green where the ground is wet."""
    if canvas.ground in ("jungle", "swamp"):
        return 228, 240, 214
    return WHITE


@paints("road")
def road(canvas: Canvas) -> None:
    canvas.cover("earth", ((canvas.depth + 0.6 * canvas.noise(0.6)) / 0.4).clip(0, 0.7))
    with canvas.inside():
        canvas.cover("cobbles", tint=(222, 222, 216))
        verge = 1.15 - canvas.depth / 0.9 - canvas.noise(1.0) * 0.9
        canvas.cover("earth", verge.clip(0, 0.8))
        canvas.wash((70, 84, 58), (canvas.noise(1.6) - 0.45).clip(0) * 1.3)
    canvas.edge = 170, 156, 128


@paints("ruin")
def ruin(canvas: Canvas) -> None:
    canvas.drop_shadow(0.3)
    with canvas.inside():
        canvas.cover("earth")
        pave(canvas, "flagstone", 0.75, (176, 178, 166))
        canvas.cover("weed", ((canvas.noise(0.9, 4) - 0.58) * 12).clip(0, 0.85), (190, 190, 170))
        for at in canvas.some(round(canvas.outline.polygon.area / 3), 0.8):
            canvas.stamp(canvas.one_of(("rubble", "rubble", "fern")), at, canvas.between(0.4, 0.7))
        canvas.wash(
            (8, 10, 16), (1 - (canvas.shadowed(canvas.depth, 0.3) - 0.4) / 0.3).clip(0, 0.55)
        )
        wall_round(canvas, stone_of(canvas), 0.22, "rubble")
    canvas.edge = 206, 204, 192


@paints("wall")
def wall(canvas: Canvas) -> None:
    canvas.drop_shadow(0.22)
    with canvas.inside():
        canvas.cover("litter")
        pave(canvas, "block", 0.45, stone_of(canvas))
    canvas.edge = 206, 204, 192


@paints("rock")
def rock(canvas: Canvas) -> None:
    """Also the look of any kind that has no painter of its own."""
    canvas.drop_shadow(0.28)
    for pose in canvas.round_edge(0.9):
        canvas.stamp("rubble", pose.at, canvas.between(0.2, 0.42))
    with canvas.inside():
        canvas.cover("earth", tint=(150, 170, 200))
        for share, tint in ((0.2, (196, 198, 206)), (0.38, stone_of(canvas))):
            radius = min(2.0, canvas.thickness * share)
            for at in canvas.scatter(radius * 1.15, radius * (0.4 + 1.6 * share)):
                canvas.stamp(
                    "boulder", at, radius * 1.15, canvas.between(0, 360), canvas.vary(tint, 0.1)
                )
    canvas.edge = 196, 196, 192


@paints("hill")
def hill(canvas: Canvas) -> None:
    """The ground shows through, lit on one slope and shaded on the other, in two terraces."""
    depth = canvas.depth + (canvas.noise(1.4) - 0.5) * 0.3
    crest = canvas.thickness / 2
    terraces = (depth / 0.7).clip(0, 1) + ((depth - 0.5 * crest) / 0.6).clip(0, 1)
    canvas.wash((214, 206, 130), terraces * 0.1)
    canvas.emboss(terraces * 0.75)
    for at in canvas.some(round(canvas.outline.polygon.area / 10), 0.6):
        canvas.stamp("rubble", at, canvas.between(0.2, 0.34))
    canvas.edge = 196, 190, 140


@paints("feature")
def landmark(canvas: Canvas) -> None:
    canvas.drop_shadow(0.3)
    with canvas.inside():
        canvas.cover("earth")
        pave(canvas, "flagstone", 0.55, (206, 206, 204))
        canvas.stamp("monolith", (0, 0), canvas.thickness * 0.5, 45)
    canvas.edge = 206, 204, 220
