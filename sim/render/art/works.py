"""The materials that the parts of built terrain are drawn in, and the tokens that lie on them."""

import math

import numpy as np
import pygame
import shapely

from sim.engine.parts import Terrain
from sim.geometry.plane import Point, along, between
from sim.geometry.prisms import DEADLY, LADDER, OBSTACLE, PLATFORM, STAIRS, UNSCALABLE, Prism
from sim.render import theme
from sim.render.art import tokens
from sim.render.art.canvas import Canvas, paints
from sim.render.art.stone import pave
from sim.render.art.texture import blend
from sim.render.theme import Colour

PART = "walkway"
"""The kind under which a part is painted, with its material as the type."""
STARLIGHT: Colour = 110, 226, 232
_ROPE: Colour = 206, 180, 122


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


def _boards(canvas: Canvas, colour: Colour, width: float, gap: float, missing: float = 0) -> None:
    west, south, east, north = canvas.piece.outline.bounds
    for y in np.arange(south, north, width).tolist():
        end = between((west, y), (east, y), 0.45)[0] if canvas.rng.random() < missing else east
        wood, top = canvas.vary(colour, 0.13), y + width - gap
        canvas.polygon([(west, y), (end, y), (end, top), (west, top)], wood)
        grain = y + canvas.rng.uniform(0.2, 0.6) * width
        canvas.stroke([(west, grain), (end, grain + 0.02)], theme.mix(wood, theme.INK, 0.2), 0.012)
        for x in (west + 0.14, end - 0.14):
            canvas.disc((x, (y + top) / 2), 0.022, theme.mix(wood, theme.INK, 0.6))


@paints(PART, type="planks")
def planks(canvas: Canvas, ground: str) -> None:
    canvas.fill(blend((58, 40, 24), (70, 50, 30), canvas.noise(1)))
    _boards(canvas, (164, 126, 80), 0.34, 0.035)
    canvas.trim()
    canvas.edge = 226, 196, 140


@paints("bridge")
@paints(PART, type="slats")
def slats(canvas: Canvas, ground: str) -> None:
    west, south, east, north = canvas.piece.outline.bounds
    weak = canvas.piece.has("weakened")
    _boards(canvas, (132, 92, 60) if weak else (176, 140, 88), 0.31, 0.08, 0.5 * weak)
    canvas.trim()
    canvas.stroke([(west + 0.06, south), (west + 0.06, north)], _ROPE, 0.08)
    for end, way in ((south, 1), (north, -1)):
        slack = [
            (east - 0.06, end + way * 1.0),
            (east + 0.15, end + way * 1.4),
            (east + 0.3, end + way * 1.5),
        ]
        canvas.stroke([(east - 0.06, end), *(slack if weak else [(east - 0.06, 0.0)])], _ROPE, 0.08)
    canvas.edge = theme.DANGER if weak else (92, 72, 44)


@paints(PART, type="ladder")
def ladder(canvas: Canvas, ground: str) -> None:
    west, south, east, north = canvas.piece.outline.bounds
    for x in (west + 0.06, east - 0.06):
        canvas.stroke([(x, north), (x, south - 0.36)], _ROPE, 0.07)
    for y in np.arange(south - 0.3, north, 0.14).tolist():
        canvas.stroke([(west, y), (east, y)], (232, 210, 160), 0.045)
    canvas.edge = theme.DANGER if canvas.piece.has("weakened") else (92, 72, 44)


@paints(PART, type="post")
def post(canvas: Canvas, ground: str) -> None:
    canvas.polygon(canvas.piece.outline.points, (88, 60, 34))
    canvas.disc((0, 0), canvas.piece.outline.heart * 0.6, (132, 98, 58))


@paints("walkway")
@paints(PART, type="flags")
def flags(canvas: Canvas, ground: str) -> None:
    canvas.fill(blend((62, 80, 56), (92, 96, 80), canvas.noise(0.7)))
    pave(canvas, (158, 158, 138), 0.8, 0.8, 0.03)
    canvas.trim()
    canvas.edge = 216, 216, 196


@paints(PART, type="blocks")
def blocks(canvas: Canvas, ground: str) -> None:
    canvas.fill(blend((54, 66, 52), (74, 76, 68), canvas.noise(0.6)))
    pave(canvas, (140, 146, 132), 0.55, 0.4, 0.02)
    canvas.trim()


@paints(PART, type="rubble")
def rubble(canvas: Canvas, ground: str) -> None:
    for at in canvas.scatter(0.22, 0.1):
        size = canvas.rng.uniform(0.07, 0.14)
        canvas.disc((at[0] + 0.03, at[1] - 0.03), size, (44, 50, 40))
        canvas.disc(at, size, canvas.vary((116, 122, 106), 0.15))
    canvas.edge = 78, 86, 70


@paints("jars")
@paints(PART, type="jars")
def jars(canvas: Canvas, ground: str) -> None:
    heart = canvas.piece.outline.heart
    canvas.polygon(canvas.piece.outline.points, (58, 52, 38))
    several = [(along((0, 0), n * 120 + 20, heart * 0.54), heart * 0.5) for n in range(3)]
    for at, size in several if heart > 0.45 else [((0.0, 0.0), heart)]:
        clay = canvas.vary((190, 104, 62), 0.1)
        for share, colour in (
            (1, theme.mix(clay, theme.INK, 0.4)),
            (0.88, clay),
            (0.6, (70, 176, 160)),
            (0.5, clay),
            (0.32, theme.INK),
        ):
            canvas.disc(at, size * share, colour)


@paints("briar")
@paints(PART, type="thorns")
def thorns(canvas: Canvas, ground: str) -> None:
    canvas.fill(blend((40, 22, 28), (70, 36, 40), canvas.noise(0.4)))
    canvas.trim()
    for at in canvas.scatter(0.2, 0.08):
        bearing = canvas.rng.uniform(0, 360)
        cane = [along(at, bearing + n * 45, 0.2) for n in range(5)]
        canvas.stroke(cane, canvas.vary((132, 58, 58), 0.2), 0.045)
        canvas.stroke([cane[2], along(at, bearing + 90, 0.33)], (232, 204, 176), 0.025)
    canvas.edge = 196, 70, 66


def _rings(canvas: Canvas, colours: list[Colour]) -> None:
    """Steps that climb to the middle, each lit on two sides."""
    for n, colour in enumerate(colours):
        ring = [between(corner, (0, 0), n / len(colours)) for corner in canvas.piece.outline.points]
        canvas.polygon(ring, colour)
        canvas.stroke([*ring, ring[0]], theme.mix(colour, theme.INK, 0.45), 0.02)


@paints("pylon")
@paints(PART, type="machine")
def machine(canvas: Canvas, ground: str) -> None:
    _rings(canvas, [(74, 92, 96), (104, 126, 126), STARLIGHT, (52, 72, 80), (220, 252, 252)])
    canvas.edge = STARLIGHT


@paints("idol")
@paints(PART, type="idol")
def idol(canvas: Canvas, ground: str) -> None:
    heart = canvas.piece.outline.heart
    _rings(canvas, [(58, 140, 112), (88, 182, 146)])
    for side in (-1, 1):
        canvas.disc((side * heart * 0.45, heart * 0.25), heart * 0.3, (226, 252, 244))
        canvas.disc((side * heart * 0.45, heart * 0.25), heart * 0.13, theme.INK)
    canvas.stroke([(-heart * 0.5, -heart * 0.35), (heart * 0.5, -heart * 0.35)], theme.INK, 0.04)


@paints("gnarloak")
@paints(PART, type="maw")
def maw(canvas: Canvas, ground: str) -> None:
    heart, awake = canvas.piece.outline.heart, canvas.piece.has("awake")
    canvas.fill(blend((84, 58, 42), (156, 116, 80), canvas.noise(0.25)))
    canvas.trim()
    canvas.edge = 196, 70, 66
    if not awake:
        canvas.stroke([(x * heart / 6, 0.07 * (-1) ** x) for x in range(-4, 5)], theme.INK, 0.05)
        return
    canvas.disc((0, 0), heart * 0.85, (190, 36, 48))
    canvas.disc((0, 0), heart * 0.5, (40, 4, 12))
    for bearing in range(0, 360, 36):
        tooth = [
            along((0, 0), bearing + n, heart * far)
            for n, far in ((-13, 0.85), (0, 0.36), (13, 0.85))
        ]
        canvas.polygon(tooth, (244, 234, 210))


@paints(PART, type="boughs")
def boughs(canvas: Canvas, ground: str) -> None:
    """They leave the trunk in view. Asleep they are bare and mossy, and awake they are raw."""
    awake, outline = canvas.piece.has("awake"), canvas.piece.outline
    bark, leaf = ((128, 44, 44), (214, 72, 60)) if awake else ((58, 40, 28), (112, 150, 70))
    tips: list[Point] = [
        (x, y)
        for x, y in shapely.get_coordinates(outline.polygon.exterior.segmentize(0.8))[:-1].tolist()
    ]
    for tip in tips:
        if (far := math.hypot(*tip)) > 0.85:
            root = between((0, 0), tip, 0.62 / far)
            knee = along(between(root, tip, 0.5), canvas.rng.uniform(0, 360), 0.2 if awake else 0.1)
            canvas.stroke([root, knee], bark, 0.17)
            canvas.stroke([knee, tip], bark, 0.1)
            for _ in range(11):
                twig = along(tip, canvas.rng.uniform(0, 360), canvas.rng.uniform(0.05, 0.25))
                if awake:
                    canvas.stroke([knee, twig], canvas.vary(leaf, 0.2), 0.04)
                else:
                    canvas.disc(twig, canvas.rng.uniform(0.09, 0.15), canvas.vary(leaf, 0.2))
    canvas.edge = theme.mix(bark, theme.INK, 0.3)


def pool(canvas: Canvas) -> None:
    """Over a swamp's water: a sunken ring of glyphs, which blazes when it is energised."""
    live, heart = canvas.piece.has("energised"), canvas.piece.outline.heart
    if live:
        glow = blend((30, 150, 170), (190, 252, 255), canvas.noise(0.7) * canvas.depth.clip(0, 1.2))
        canvas.fill(blend((78, 74, 46), glow, (canvas.depth - 0.05) / 0.2))
    ink = (244, 255, 255) if live else (66, 128, 128)
    for share in (0.36, 0.66):
        canvas.stroke([along((0, 0), n * 10, heart * share) for n in range(37)], ink, 0.04)
    for bearing in range(0, 360, 30):
        steps = ((0, 0.42), (0, 0.6), (13, 0.6), (13, 0.5))
        canvas.stroke([along((0, 0), bearing + n, heart * far) for n, far in steps], ink, 0.04)


def _objective(surface: pygame.Surface, radius: float) -> None:
    middle = surface.get_rect().center
    pygame.draw.circle(surface, theme.INK, middle, radius)
    pygame.draw.circle(
        surface, (196, 170, 250), middle, radius * 0.88, max(1, round(radius * 0.14))
    )
    star = [along(middle, n * 45, radius * (0.26 if n % 2 else 0.7)) for n in range(8)]
    pygame.draw.polygon(surface, (232, 220, 255), star)


def _treasure(surface: pygame.Surface, radius: float) -> None:
    middle = surface.get_rect().center
    pygame.draw.circle(surface, theme.INK, middle, radius)
    for share, colour in ((0.8, (40, 170, 130)), (0.45, (170, 250, 220))):
        pygame.draw.polygon(
            surface, colour, [along(middle, n * 60, radius * share) for n in range(6)]
        )


tokens.MARKERS.update(objective=_objective, treasure=_treasure)
