"""Height seen from above: the labels of decks, and what lies under them."""

from collections.abc import Sequence

from sim.engine.parts import BUILDING, Marker, Model, Terrain
from sim.engine.words import inches
from sim.geometry.plane import EPS, Point
from sim.geometry.prisms import HEADROOM, PLATFORM, Prism
from sim.render import paint, theme
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.text import lettering

ON_ANOTHER_FLOOR = 0.4


def deck_tags(pen: Pen, piece: Terrain) -> None:
    for top, at in deck_labels(piece).items():
        tag(pen, inches(top), at)


def deck_labels(piece: Terrain) -> dict[float, Point]:
    """One for each height of platform, near a corner of the largest."""
    decks = sorted(
        (p for p in piece.built if p.has(PLATFORM) and not p.low), key=lambda p: p.outline.radius
    )
    labels = {}
    for deck in decks:
        beneath = sum(each.top < deck.top and each.outline == deck.outline for each in decks)
        x, y = deck.outline.points[(-1 - beneath) % len(deck.outline.points)]
        cx, cy = deck.outline.centroid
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


def show_floor(scene: Scene, model: Model) -> None:
    """Open a building at the floor that a model is on. Those on its other floors are faint."""
    for piece in scene.terrain.values():
        if piece.kind == BUILDING and piece.shape.holds(model.at):
            scene.level = model.z
            scene.roof = piece.id
            for other in scene.models.values():
                if abs(other.z - model.z) > HEADROOM and piece.shape.holds(other.at):
                    scene.faded.setdefault(other.id, ON_ANOTHER_FLOOR)


def _beneath(thing: Model | Marker, part: Prism) -> bool:
    radius = thing.footprint.radius
    if thing.z > part.bottom - HEADROOM + EPS or not part.outline.near(thing.at, radius):
        return False
    return part.outline.depth(thing.at) > -0.6 * radius


def tag(pen: Pen, words: str, at: Point, colour: theme.Colour = theme.CHALK) -> None:
    sprite = lettering(words, max(7, round(10 * pen.weight)), colour, True)
    box = sprite.get_rect(center=pen.camera.pixel(at)).inflate(5 * pen.weight, -1)
    paint.box(pen.surface, box, theme.INK, round(4 * pen.weight))
    paint.centred(pen.surface, sprite, box.center)


def is_under(model: Model, decks: Sequence[Prism]) -> bool:
    return any(deck.top > model.z + EPS and deck.bears(model.at, deck.top) for deck in decks)
