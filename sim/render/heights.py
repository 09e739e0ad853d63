"""Height seen from above: parts with their shadows and labels, and models that are up or under."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely
from pygame import Rect, Surface

from sim.engine.parts import Marker, Model, Terrain
from sim.engine.words import inches
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point, Pose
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
    _draw_tag(pen, words, colour, _tag_box(pen, words, at))


def _lettered(pen: Pen, words: str, colour: theme.Colour) -> Surface:
    return lettering(words, max(7, round(10 * pen.weight)), colour, True)


def _tag_box(pen: Pen, words: str, at: Point) -> Rect:
    box = _lettered(pen, words, theme.CHALK).get_rect(center=pen.camera.pixel(at))
    return box.inflate(5 * pen.weight, -1)


def _draw_tag(pen: Pen, words: str, colour: theme.Colour, box: Rect) -> None:
    paint.box(pen.surface, box, theme.INK, round(4 * pen.weight))
    paint.centred(pen.surface, _lettered(pen, words, colour), box.center)


def draw_heights(pen: Pen, scene: Scene, models: Sequence[Model]) -> None:
    """Say how high each model is that is off the floor, and which are under something.

    A tag goes where it hides nothing. In a crowd, one that repeats its platform's is left out.
    """
    decks = [p for piece in scene.terrain.values() for p in piece.built if p.platform]
    tags = []
    for model in models if decks else (model for model in models if model.z):
        over = [deck.top for deck in decks if deck.bears(model.at, deck.top)]
        if over and max(over) > model.z + EPS:
            tags.append((False, model, "under", theme.MUTED))
        elif model.z:
            tags.append((model.z in over, model, inches(model.z), theme.GOOD))
    if not tags:
        return
    taken = [
        _tag_box(pen, inches(top), at)
        for piece in scene.terrain.values()
        for top, at in deck_labels(piece).items()
    ]
    faces: list[Model | Marker] = [*models, *scene.markers.values()]
    for face in faces:
        side = 1.15 * face.footprint.radius * pen.camera.scale
        taken.append(Rect(0, 0, side, side).move_to(center=pen.camera.pixel(face.at)))
    for repeats, model, words, colour in sorted(tags, key=lambda each: each[0]):
        box = _tag_box(pen, words, model.at)
        rim = round(0.6 * model.footprint.radius * pen.camera.scale) + 2
        down, aside = rim + box.h // 2, rim + box.w // 2
        spots = [box.move(step) for step in ((0, down), (-aside, 0), (aside, 0), (0, -down))]
        clear = (spot for spot in spots if spot.collidelist(taken) < 0)
        if best := next(clear, None if repeats else spots[0]):
            taken.append(best)
            _draw_tag(pen, words, colour, best)
