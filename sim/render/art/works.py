"""Terrain that is built from parts: each part in its material, over its shadow."""

import math
from collections.abc import Collection
from functools import lru_cache

import numpy as np
import shapely

from sim.engine.parts import Terrain
from sim.geometry.outline import Outline
from sim.geometry.plane import Pose, along, bearing_to
from sim.geometry.prisms import DEADLY, LADDER, OBSTACLE, PLATFORM, STAIRS, UNSCALABLE, Prism
from sim.render import theme
from sim.render.art.canvas import PAINTERS, Canvas, paints
from sim.render.art.stone import frame_of, pave, stone_of
from sim.render.studio import Job
from sim.render.theme import Colour

PART = "walkway"
"""The kind under which a part is painted, with its material as the type."""
SHADOW = 0.11
"""How far a shadow falls to the south-east for each inch of height."""
SEEN_THROUGH = 0.45
_STARLIGHT: Colour = 110, 226, 232
_DEADLY: Colour = 214, 84, 76


def build(canvas: Canvas, clear: Collection[int]) -> Job[None]:
    """From the lowest part up. Those whose numbers are in `clear` are seen through."""
    piece = canvas.piece
    canvas.edge = None
    for n, part in sorted(enumerate(piece.parts), key=lambda p: (p[1].top, -p[1].outline.radius)):
        alpha = SEEN_THROUGH if n in clear else 1
        made_of = material(piece, part)
        if not part.low and made_of != "boughs":
            canvas.shadow(_shadow(part, piece.pose.turn), 0.45 * alpha**2)
        inlaid = Canvas(piece, canvas.ground, part.outline, margin=0.5)
        yield
        yield from PAINTERS[PART, made_of](inlaid) or ()
        canvas.inlay(inlaid, alpha)
        if inlaid.edge:
            canvas.stroke([*part.outline.points, part.outline.points[0]], inlaid.edge, 0.03)


def material(piece: Terrain, part: Prism) -> str:
    thin = part.top - part.bottom < 0.5
    tests = {
        "rubble": part.low,
        "ladder": part.has(LADDER, STAIRS),
        "slats": piece.kind == "bridge",
        "jars": part.has("trove"),
        "machine": part.has("panel") or (piece.kind == "pylon" and part.top > 4),
        "idol": part.has("idol"),
        "boughs": part.has(UNSCALABLE) and piece.kind == "gnarloak",
        "maw": part.has(DEADLY) and piece.kind == "gnarloak" and part.outline.radius > 0.3,
        "thorns": part.has(DEADLY),
        "planks": part.has(PLATFORM) and thin,
        "flags": part.has(PLATFORM),
        "post": part.has(OBSTACLE) and part.outline.radius < 0.3,
    }
    return next((name for name, fits in tests.items() if fits), "blocks")


@lru_cache(maxsize=256)
def _shadow(part: Prism, turn: float) -> Outline:
    """A deck's lies apart from it, and a wall's reaches out from its foot."""
    rise = part.bottom if part.has(PLATFORM) else 0.0
    far = part.top - (0.0 if part.has(PLATFORM) else part.bottom)
    ring = part.outline.placed(Pose((0, 0), turn)).ring
    near, long = (np.add(ring, (z * SHADOW, -z * SHADOW)) for z in (rise, far))
    strips = shapely.convex_hull(
        shapely.multipoints(
            [[near[n], near[n + 1], long[n], long[n + 1]] for n in range(len(ring) - 1)]
        )
    )
    whole = shapely.union_all([shapely.Polygon(near), *strips]).buffer(0.01, 1).simplify(0.02)
    return Outline.around(whole if isinstance(whole, shapely.Polygon) else shapely.Polygon(long))


def _fill(canvas: Canvas, sprite: str, size: float = 1) -> None:
    """One sprite, stretched over the whole outline."""
    west, south, east, north = canvas.outline.bounds
    middle = (west + east) / 2, (south + north) / 2
    canvas.stamp(sprite, middle, ((east - west) / 2 * size, (north - south) / 2 * size), 0)


def boards(canvas: Canvas, width: float, gap: float, tint: Colour, broken: float = 0) -> None:
    """Laid from side to side. A share of them are `broken` off short."""
    pose, across, length = frame_of(canvas)
    number = min(120, max(1, round(length / width)))
    for n in range(number):
        reach = across / 2 * (0.5 if canvas.chance(broken) else 1)
        at = pose.place((reach - across / 2, (n + 0.5) * length / number - length / 2))
        bearing = pose.turn + canvas.one_of((90, 270)) + gap * canvas.between(-40, 40)
        radii = (length / number - gap) * 2.6, reach
        canvas.stamp("plank", at, radii, bearing, canvas.vary(tint, 0.22))


@paints(PART, type="planks")
def planks(canvas: Canvas) -> None:
    with canvas.inside():
        canvas.cover("litter")
        boards(canvas, 0.36, 0, (240, 240, 236))
        canvas.wash((66, 88, 44), (canvas.noise(0.9) - 0.35 - 0.25 * canvas.depth).clip(0) * 1.3)
    for corner in canvas.outline.points[:8]:
        canvas.stamp("post", corner, 0.12)
    canvas.edge = 226, 196, 140


@paints("bridge")
@paints(PART, type="slats")
def slats(canvas: Canvas) -> None:
    weak = canvas.piece.has("weakened")
    with canvas.inside():
        boards(canvas, 0.32, 0.06, (200, 170, 160) if weak else (255, 255, 240), 0.5 * weak)
    pose, width, length = frame_of(canvas)
    lengths = min(60, max(1, round(length)))
    for side in (-1, 1):
        for n in range(lengths):
            snapped = weak and side == 1 and 0 < n < lengths - 1
            at = pose.place((side * (width / 2 - 0.08), ((n + 0.5) / lengths - 0.5) * length))
            if not snapped:
                canvas.stamp("rope", at, (0.75, length / lengths / 2), pose.turn)
    canvas.edge = theme.DANGER if weak else (196, 168, 116)


@paints(PART, type="ladder")
def ladder(canvas: Canvas) -> None:
    """It leans out from its top, so that it can be seen from above."""
    west, south, east, north = canvas.outline.bounds
    foot = south - 0.36
    for y in np.linspace(foot + 0.08, north - 0.05, min(40, round((north - foot) / 0.15))).tolist():
        canvas.stamp("pole", ((west + east) / 2, y), (0.34, (east - west) / 2), 90)
    for x in (west + 0.06, east - 0.06):
        canvas.stamp("pole", (x, (foot + north) / 2), (0.45, (north - foot) / 2), 0)
    canvas.edge = theme.DANGER if canvas.piece.has("weakened") else (92, 72, 44)


@paints(PART, type="post")
def post(canvas: Canvas) -> None:
    _fill(canvas, "post", 1.1)


@paints("walkway")
@paints(PART, type="flags")
def flags(canvas: Canvas) -> None:
    with canvas.inside():
        canvas.cover("weed", tint=(130, 130, 130))
        pave(canvas, "flagstone", 0.75, stone_of(canvas))
    canvas.edge = 216, 216, 196


@paints(PART, type="blocks")
def blocks(canvas: Canvas) -> None:
    with canvas.inside():
        canvas.cover("litter")
        pave(canvas, "block", 0.42, stone_of(canvas))


@paints(PART, type="rubble")
def rubble(canvas: Canvas) -> None:
    for at in canvas.scatter(0.4, 0.25):
        canvas.stamp("rubble", at, canvas.between(0.3, 0.42), tint=canvas.vary(stone_of(canvas)))
    canvas.edge = 78, 86, 70


@paints("jars")
@paints(PART, type="jars")
def jars(canvas: Canvas) -> None:
    radius = canvas.thickness / 2
    middle = canvas.outline.centroid
    if radius < 0.45:
        canvas.stamp("jar", middle, radius * 1.08)
        return
    with canvas.inside():
        canvas.cover("earth")
    size = min(0.5, radius * 0.52)
    for at in canvas.scatter(size * 1.8, size * 0.9):
        canvas.stamp("jar", at, size)


@paints("briar")
@paints(PART, type="thorns")
def thorns(canvas: Canvas) -> None:
    with canvas.inside():
        canvas.cover("litter", tint=(255, 170, 190))
    radius = min(0.48, canvas.thickness * 0.7)
    for at in canvas.scatter(radius * 0.75, radius * 0.6):
        canvas.stamp("briar", at, radius, tint=canvas.vary())
    canvas.edge = _DEADLY


@paints("pylon")
@paints(PART, type="machine")
def machine(canvas: Canvas) -> None:
    canvas.wash(_STARLIGHT, (canvas.depth + 0.4).clip(0, 0.4))
    with canvas.inside():
        _fill(canvas, "pylon")
    canvas.edge = _STARLIGHT


@paints("idol")
@paints(PART, type="idol")
def idol(canvas: Canvas) -> None:
    with canvas.inside():
        _fill(canvas, "idol")


@paints("gnarloak")
@paints(PART, type="maw")
def maw(canvas: Canvas) -> None:
    _fill(canvas, "open maw" if canvas.piece.has("awake") else "shut maw", 1.05)
    canvas.edge = _DEADLY


@paints(PART, type="boughs")
def boughs(canvas: Canvas) -> None:
    """They leave the trunk in view. Asleep they are mossy, and awake they are raw."""
    sprite = "raw bough" if canvas.piece.has("awake") else "bough"
    middle = canvas.outline.centroid
    for pose in canvas.round_edge(0.85):
        length = math.dist(middle, pose.at) - 0.3
        bearing = bearing_to(middle, pose.at)
        if length > 0.45:
            at = along(middle, bearing, 0.5 + length / 2)
            canvas.stamp(sprite, at, (min(0.65, length * 0.7), length * 0.58), bearing)
    canvas.edge = 58, 44, 32
