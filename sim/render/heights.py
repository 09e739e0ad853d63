"""Height seen from above: parts with their shadows and labels, and models that are up or under."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely

from sim.engine.parts import Marker, Model, Terrain
from sim.engine.words import inches
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point, Pose, along
from sim.geometry.prisms import HEADROOM, PLATFORM, Prism
from sim.render import paint, theme
from sim.render.art.works import PART, material
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.terrain import TerrainArt
from sim.render.text import lettering

SHADOW = 0.11
"""How far a shadow falls to the south-east for each inch of height."""
SEEN_THROUGH = 0.3


class WorksArt:
    """Paints each part as a small piece of terrain of its own."""

    def __init__(self, art: TerrainArt) -> None:
        self._art = art
        self._kept: dict[str, tuple[Terrain, list[tuple[Prism, Terrain, Outline]]]] = {}

    def draw(
        self, pen: Pen, built: Sequence[tuple[Terrain, float, tuple[int, ...]]], ground: str
    ) -> None:
        """Each piece comes with how solid it is, and which of its parts are seen through."""
        parts = [
            (*each, alpha * (SEEN_THROUGH if n in clear else 1))
            for piece, alpha, clear in built
            for n, each in enumerate(self._split(piece))
        ]
        parts.sort(key=lambda each: (each[0].top, -each[0].outline.radius))
        for part, look, shadow, alpha in parts:
            if not part.low and look.type != "boughs":
                paint.wash(pen.surface, [pen.camera.pixels(shadow.ring)], (0, 0, 0), 0.34 * alpha)
            self._art.draw_ground(pen, look, ground, alpha)
        for piece, alpha, _ in built:
            for top, at in deck_labels(piece).items() if alpha == 1 else ():
                tag(pen, inches(top), at)

    def _split(self, piece: Terrain) -> list[tuple[Prism, Terrain, Outline]]:
        kept = self._kept.get(piece.id)
        if kept is None or kept[0] is not piece:
            split = []
            for n, (local, part) in enumerate(zip(piece.parts, piece.built, strict=True)):
                look = Terrain.standing(
                    f"{piece.id}#{n}", "", PART, local.outline, material(piece, part)
                )
                pose = Pose(part.outline.centroid, piece.pose.turn)
                shadow = _shadow(local, piece.pose.turn).placed(Pose(piece.at))
                split.append((part, look.but(pose=pose, marks=piece.marks), shadow))
            kept = self._kept[piece.id] = piece, split
        return kept[1]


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


def deck_labels(piece: Terrain) -> dict[float, Point]:
    """One for each height of platform, near a corner of the largest."""
    decks = sorted(
        (p for p in piece.built if p.has(PLATFORM) and not p.low), key=lambda p: p.outline.radius
    )
    labels = {}
    for deck in decks:
        (x, y), (cx, cy) = deck.outline.points[-1], deck.outline.centroid
        share = 1 if piece.kind == "bridge" else min(1.0, 0.85 / deck.outline.radius)
        labels[deck.top] = x + (cx - x) * share, y + (cy - y) * share
    return labels


def seen_through(
    piece: Terrain, things: Sequence[Model | Marker], level: float | None
) -> tuple[int, ...]:
    """The decks that have something beneath them, or are above the level being looked at."""
    return tuple(
        n
        for n, part in enumerate(piece.built)
        if part.bottom
        and part.has(PLATFORM)
        and ((level is not None and part.bottom > level) or any(_beneath(t, part) for t in things))
    )


def _beneath(thing: Model | Marker, part: Prism) -> bool:
    radius = thing.footprint.radius
    if thing.z > part.bottom - HEADROOM + EPS or not part.outline.near(thing.at, radius):
        return False
    return part.outline.depth(thing.at) > -0.6 * radius


def tag(pen: Pen, words: str, at: Point, colour: theme.Colour = theme.CHALK) -> None:
    sprite = lettering(words, max(7, round(10 * pen.weight)), colour, True)
    x, y = pen.camera.pixel(at)
    paint.box(
        pen.surface,
        sprite.get_rect(center=(x, y)).inflate(5 * pen.weight, -1),
        theme.INK,
        round(4 * pen.weight),
    )
    paint.centred(pen.surface, sprite, (x, y))


def draw_heights(pen: Pen, scene: Scene, models: Sequence[Model]) -> None:
    """Say how high each model is that is off the floor, and which are under something."""
    roofs = [
        p for piece in scene.terrain.values() for p in piece.built if p.bottom and p.has(PLATFORM)
    ]
    for model in models if roofs else (model for model in models if model.z):
        at = along(model.at, 180, model.footprint.radius * 1.08)
        if model.z:
            tag(pen, inches(model.z), at, theme.GOOD)
        elif any(roof.outline.holds(model.at) for roof in roofs):
            tag(pen, "under", at, theme.MUTED)
