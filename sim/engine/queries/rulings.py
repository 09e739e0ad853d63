"""What every game asks its rules: where models may go, what they may do, and for how long."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.engine.battle import Step
from sim.engine.events import Event
from sim.engine.hooks import Query
from sim.engine.offers import Offer
from sim.engine.parts import Model, Terrain
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.geometry.plane import Point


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
    towards: Point | None = None
    """The point that those who deploy there face, unless it is a strip along their own edge."""
    from_enemy: float = 0.0
    apart: float = 0.0
    """How far they stand from every enemy, and from each other."""


@dataclass
class DeployZone(Query[Ruled]):
    """Where a side sets up. The last answer stands."""

    side: int
    at_the_start: bool = False
    """As the game began, even while reserves are coming on somewhere else."""


@dataclass
class SeatsExchanged(Query[bool]):
    """Whether a choice in the game gave each side the zone that was meant for the other."""


@dataclass
class KeepClear(Query[Footprint]):
    """Ground that terrain may not take when the table is laid by seed or by the players."""


@dataclass
class Crowding(Query[str]):
    """Why an impassable piece may not be laid there: it takes room that setting up will need."""

    piece: Terrain
    terrain: Sequence[Terrain]
    """All that would then stand, with the piece."""


@dataclass
class Engagements(Query[str]):
    """The ids of the models, or of the units, that a model is fighting."""

    model: Model


class Garrison(NamedTuple):
    """`building` is the id of a piece of terrain, and `models` are those inside."""

    building: str
    side: int
    models: tuple[str, ...]


@dataclass
class Garrisons(Query[Garrison]):
    """Every building that a unit occupies."""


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
class WhyNoTarget(Query[str]):
    """A sentence on why the decision with this key offers a model no attack on an enemy."""

    model: Model
    enemy: Model
    decision: str


@dataclass
class Faults(Query[str]):
    """What is illegal about the table as it stands, beyond what is illegal in every game."""


@dataclass
class Opening(Query[Sequence[Step]]):
    """The steps between laying the table and the first round, in place of the system's own."""


@dataclass
class Aftermath(Query[Step]):
    """Steps to run at once, because of the events of the step that has just ended."""

    events: Sequence[Event]


class Deed(NamedTuple):
    """One of a system's own `deeds`. `model` is the id of the one that did it, if one did."""

    id: str
    side: int
    model: str = ""


@dataclass
class Deeds(Query[Deed]):
    """Those that were done in the events of one step."""

    events: Sequence[Event]


@dataclass
class NoRoutTests(Query[bool]):
    """If any answer is true, losses bring no test that could end the game."""
