"""Easing, and how each kind of cue finds the class that acts it out."""

from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

from sim.engine.events import Cue, Event
from sim.engine.parts import Marker, Model, Terrain
from sim.geometry.plane import between
from sim.render.pen import Pen
from sim.render.scene import Scene

C = TypeVar("C", bound=Cue)
P = TypeVar("P", Model, Terrain, Marker)


def span(t: float, start: float, end: float) -> float:
    """How far `t` is through a stretch of an animation, from 0 to 1."""
    return min(1.0, max(0.0, (t - start) / (end - start)))


def eased(share: float) -> float:
    return share * share * (3 - 2 * share)


def facing_of(piece: Model | Terrain | Marker) -> float:
    if isinstance(piece, Marker):
        return 0.0
    return piece.facing if isinstance(piece, Model) else piece.pose.turn


def part_way(before: P, after: P, share: float) -> P:
    """A piece on the straight way from one place to another, turning the shorter way."""
    turn = (facing_of(after) - facing_of(before) + 180) % 360 - 180
    return before.moved(between(before.at, after.at, share), facing_of(before) + turn * share)


class Act(Generic[C]):
    """Acts out one cue. Time runs from 0 to 1, and the scene starts as the event leaves things."""

    seconds: float = 0.5
    moves_terrain: ClassVar[bool] = False
    settles: tuple[float, float] = (0.0, 1.0)
    """When the event's other changes, which no cue explains, slide into place."""

    def __init__(self, cue: C, event: Event) -> None:
        self.cue = cue
        self.event = event

    def change(self, kind: type[P], id: str) -> tuple[P, P] | None:
        """A piece before and after the event, if the event changed it."""
        for change in self.event.changes:
            before = change.before
            after = change.after
            if isinstance(before, kind) and isinstance(after, kind) and after.id == id:
                return before, after
        return None

    def pose(self, scene: Scene, t: float) -> None:
        """Put pieces where they are at this time."""

    def under(self, pen: Pen, scene: Scene, t: float) -> None:
        """Draw on the ground."""

    def over(self, pen: Pen, scene: Scene, t: float) -> None:
        """Draw on top of everything."""


ACTS: dict[type[Cue], type[Act[Any]]] = {}

A = TypeVar("A", bound=type[Act[Any]])


def acts(cue: type[Cue]) -> Callable[[A], A]:
    def register(act: A) -> A:
        ACTS[cue] = act
        return act

    return register
