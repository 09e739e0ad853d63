"""The moments that every game shares. Each system exports more of its own."""

from dataclasses import dataclass

from sim.engine.hooks import Moment
from sim.engine.parts import Result
from sim.geometry.plane import Path


@dataclass(frozen=True)
class TableLaid(Moment):
    """The terrain stands, and nobody has deployed."""


@dataclass(frozen=True)
class RoundBegan(Moment):
    round: int


@dataclass(frozen=True)
class TurnBegan(Moment):
    """`side` is None in games that alternate activations: their round is one shared turn."""

    side: int | None


@dataclass(frozen=True)
class TurnEnded(Moment):
    side: int | None


@dataclass(frozen=True)
class RoundEnded(Moment):
    round: int


@dataclass(frozen=True)
class TimeUp(Moment):
    """The last round is over, and the system is about to name the winner."""


@dataclass(frozen=True)
class GameEnded(Moment):
    """For awards. Handlers may record events, but the agenda is over."""

    result: Result


@dataclass(frozen=True)
class Moved(Moment):
    """A model has gone along a path under its own power, or been placed (a path of one point)."""

    model: str
    path: Path


@dataclass(frozen=True)
class Displaced(Moment):
    """Terrain, or the referee, has moved or removed these models. The system ends their fights."""

    models: tuple[str, ...]
    rule: str = ""


@dataclass(frozen=True)
class OfferGarrison(Moment):
    """Before deployment, a side may put one Core infantry unit of at `most` so many inside.

    That unit may not choose to leave in round 1. A game that has no garrisons ignores this.
    """

    side: int
    building: str
    most: int
