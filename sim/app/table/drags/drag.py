"""What every drag has in common, and how a kind of offer finds its drag."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

import pygame

from sim.app.keyboard import ARROWS, TURNS, Key, is_shifted, meaning, typed
from sim.app.table.drags.holder import Holder, Movable
from sim.engine.offers import Answer, Offer, Preview
from sim.engine.parts import Marker, Model, Terrain
from sim.geometry.bases import Footprint
from sim.geometry.plane import Point, along, bearing_to
from sim.render import theme
from sim.render.pen import Pen
from sim.render.table import draw_marker, draw_model

O = TypeVar("O", bound=Offer[Any])  # noqa: E741

SNAP_TO_LIMIT = 2.5
"""Inches past its whole reach within which a drop still lands at the limit."""

VERDICTS = {"fine": theme.CHALK, "risky": (255, 170, 120), "illegal": theme.DANGER}
_TYPED = re.compile(r"(\d*\.?\d*)(?:@(\d*\.?\d*))?")


class Drag:
    """Something held in the hand. It changes nothing until it is dropped."""

    keys: ClassVar[str] = "Arrows: nudge · Or type the inches"

    def __init__(self, hand: Holder, piece: Movable, grab: Point) -> None:
        self.hand = hand
        self.piece = piece
        self.preview = Preview()
        self.typed = ""
        self.level: float | None = None
        """The height that the player has picked, where there is a choice."""
        self.roof = ""
        """The id of the piece that it would end beneath, if no height was picked."""
        self.pointer = grab
        # The piece keeps its place under the pointer, so it does not jump when picked up.
        self._offset = piece.at[0] - grab[0], piece.at[1] - grab[1]

    @property
    def anchor(self) -> Point:
        """Where a typed distance is measured from."""
        return self.piece.at

    @property
    def wanted(self) -> Point:
        """Where the hand asks for the piece's centre."""
        spot = self.pointer[0] + self._offset[0], self.pointer[1] + self._offset[1]
        match = _TYPED.fullmatch(self.typed)
        far, bearing = (
            float(n) if n and n != "." else None for n in (match.groups() if match else ("", ""))
        )
        if far is None and bearing is None:
            return spot
        east, north = spot[0] - self.anchor[0], spot[1] - self.anchor[1]
        far = (east * east + north * north) ** 0.5 if far is None else far
        return along(
            self.anchor, bearing_to(self.anchor, spot) if bearing is None else bearing, far
        )

    def hint(self) -> str:
        """The keys that work while it is held."""
        return self.keys

    def aim(self) -> None:
        """Work out `preview` for where the pointer now is."""
        raise NotImplementedError

    def drop(self) -> None:
        """Do what the preview shows, or raise Refused."""
        raise NotImplementedError

    def click(self) -> bool:
        """A click while the piece follows the pointer with no button held. True keeps it held."""
        return False

    def turn(self, degrees: float) -> None:
        """The Q and E keys."""

    def key(self, event: pygame.Event) -> bool:
        """Whether the key meant something to this drag."""
        key = meaning(event)
        fine = is_shifted(event)
        # A Russian keyboard has no @, and a keypad has only the slash.
        letter = typed(event).replace(",", ".").replace("/", "@")
        if key in ARROWS:
            east, north = (way * (0.02 if fine else 0.1) for way in ARROWS[key])
            self._offset = self._offset[0] + east, self._offset[1] + north
        elif key in TURNS:
            self.turn(TURNS[key] * (1 if fine else 15))
        elif key == Key.BACKSPACE and self.typed:
            self.typed = self.typed[:-1]
        elif letter and len(self.typed) < 12 and _TYPED.fullmatch(self.typed + letter):
            self.typed += letter
        else:
            return False
        return True

    def under(self, pen: Pen) -> None:
        """Draw on the ground."""

    def over(self, pen: Pen) -> None:
        entry = [f"Typed {self.typed}: Enter to drop"] if self.typed else []
        ghosts = [ghost for ghost in self.preview.ghosts if isinstance(ghost, Model)]
        legal = self.preview.verdict != "illegal"
        threats = self.hand.warn(ghosts) if legal else []
        more = [*self.hand.zones_entered(self.preview), *threats, *entry]
        draw_preview(pen, self.preview, self.pointer, more)


class OfferDrag(Drag, Generic[O]):
    """Answers one kind of offer."""

    def __init__(
        self, hand: Holder, offer: O, model: str | None, piece: Movable, grab: Point
    ) -> None:
        super().__init__(hand, piece, grab)
        self.offer = offer
        self.model = model
        self.answer = Answer(offer.key, model)

    @classmethod
    def handles(cls, offer: O) -> Sequence[Point]:
        """Spots beside the model, such as a regiment's corners, that also pick this offer up."""
        return ()

    @classmethod
    def advertise(cls, pen: Pen, offer: O) -> None:
        """Show on the ground what the offer allows, before anything is picked up."""

    @classmethod
    def held(cls, offer: O) -> Movable | None:
        """The piece that the hand carries, where that is not the model on offer."""
        return None

    def drop(self) -> None:
        self.hand.session.answer(self.answer, carried=True)


DRAGS: dict[type, type[OfferDrag[Any]]] = {}

D = TypeVar("D", bound=type[OfferDrag[Any]])


def drags(kind: type) -> Callable[[D], D]:
    def register(drag: D) -> D:
        DRAGS[kind] = drag
        return drag

    return register


def drag_for(offer: Offer[Any]) -> type[OfferDrag[Any]] | None:
    return next((DRAGS[kind] for kind in type(offer).__mro__ if kind in DRAGS), None)


def draw_preview(pen: Pen, preview: Preview, at: Point, more: Sequence[str] = ()) -> None:
    colour = VERDICTS[preview.verdict]
    clear = 0.5
    if preview.blast:
        ink = theme.DANGER if preview.warning else theme.CHALK
        pen.region(preview.blast.region, ink, 1.6, 0.16, dashed=True)
    pen.line(preview.path, colour, 2)
    rings: dict[str, list[Model | Marker]] = {}
    for ghost in preview.ghosts:
        if isinstance(ghost, Terrain):
            pen.outline(ghost.shape, colour, 2, 0.18)
        else:
            draw_model(pen, ghost) if isinstance(ghost, Model) else draw_marker(pen, ghost)
            rings.setdefault(getattr(ghost, "unit", None) or ghost.id, []).append(ghost)
    for unit in rings.values() if preview.verdict != "fine" else ():
        pen.halo(Footprint.hull([ghost.footprint for ghost in unit]), colour, 1.5, 0)
    if preview.ghosts:
        # Above the ghosts that are by the pointer, and not above a straggler.
        spots = [ghost.at for ghost in preview.ghosts]
        nearest = min(spots, key=partial(math.dist, at))
        at = max((s for s in spots if math.dist(s, nearest) < 8), key=lambda spot: spot[1])
        clear = max(ghost.footprint.radius for ghost in preview.ghosts)
    if preview.label:
        # The tag goes on the far side from the route, so that it hides none of it.
        below = (
            len(preview.path) > 1 and len(preview.ghosts) < 2 and preview.path[-2][1] > at[1] + 0.5
        )
        lines = [*preview.lines, *more]
        if preview.warning:
            lines = [preview.label, *lines]
            colour = theme.DANGER
        pen.label(preview.warning or preview.label, at, colour, lines, clear=clear, below=below)
