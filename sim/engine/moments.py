"""The moments and queries that every game shares. Each system exports more of its own."""

from dataclasses import dataclass
from typing import NamedTuple

from sim.engine.battle import Step
from sim.engine.hooks import Moment, Query
from sim.engine.offers import Offer
from sim.engine.parts import Model, Result, Terrain
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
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


class Going(NamedTuple):
    """What an inch costs in a piece; `cost` is infinite where the mover may not go."""

    cost: float
    rule: str = ""


@dataclass
class PathCost(Query[Going]):
    """How a piece slows a model. The last answer stands, so a rule can overrule its system."""

    model: Model
    terrain: Terrain


@dataclass
class Rounds(Query[int]):
    """How long the game lasts. The last answer stands."""


@dataclass(frozen=True)
class Ruled:
    """An outline that a rule lays down."""

    outline: Outline
    name: str
    rule: str = ""


@dataclass
class DeployZone(Query[Ruled]):
    """Where a side sets up. The last answer stands."""

    side: int


@dataclass
class KeepClear(Query[Footprint]):
    """Ground that terrain may not take when the table is laid by seed or by the players."""


@dataclass
class Actions(Query[Offer[Step]]):
    """What a rule lets a model do, beside what its system offers at the same `time`."""

    model: Model
    time: str


@dataclass
class Bars(Query[str]):
    """Why a model may not take the action of this name."""

    model: Model
    action: str


@dataclass
class Faults(Query[str]):
    """What is illegal about the table as it stands, beyond what is illegal in every game."""
