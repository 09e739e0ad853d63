"""The moments and queries through which scenario rules reach into Mordheim."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from sim.engine.battle import Step
from sim.engine.hooks import Modifier, Moment, Query
from sim.engine.parts import Model
from sim.geometry.outline import Outline
from sim.systems.mordheim.equipment import Missile
from sim.systems.mordheim.specials import Characteristic


@dataclass(frozen=True)
class Deployed(Moment):
    """Both sides have deployed, and the first turn is still to be rolled for."""


@dataclass(frozen=True)
class RecoveryBegan(Moment):
    """A player's turn is under way: any rout test is passed, and nobody has stood up yet."""

    side: int


@dataclass(frozen=True)
class MovementBegan(Moment):
    """The knocked down are on their feet, and no charge has been declared."""

    side: int


@dataclass
class Compulsory(Query[Step]):
    """The moves that a side must make, after its charges and before the rest."""

    side: int


@dataclass(frozen=True)
class ShootingBegan(Moment):
    side: int


@dataclass(frozen=True)
class BrawlBegan(Moment):
    """A round of one combat is about to be fought."""

    models: tuple[str, ...]


@dataclass
class EarlyBlows(Query[Step]):
    """Attacks that a model makes as early as a charger's, apart from its usual ones."""

    model: Model


@dataclass
class IgnoresPsychology(Query[str]):
    """Why a model takes no test of psychology now. With `charge`, as one brings it into a fight."""

    model: Model
    charge: bool = False


@dataclass(frozen=True)
class Wounded(Moment):
    """An attack has caused an unsaved wound."""

    attacker: str
    victim: str
    melee: bool


@dataclass(frozen=True)
class Floored(Moment):
    """A model has been knocked down or stunned."""

    model: str


@dataclass(frozen=True)
class OutOfAction(Moment):
    """A model has been put out of action."""

    model: str


@dataclass
class StatChange(Query[Modifier]):
    model: Model
    stat: Characteristic


@dataclass
class Handicap(Query[Modifier]):
    """A change to a characteristic that counts only when it is tested."""

    model: Model
    stat: Characteristic


@dataclass
class HalfPace(Query[str]):
    """The id of each rule that halves a model's Movement."""

    model: Model


@dataclass
class ToHit(Query[Modifier]):
    """`missile` is None in close combat."""

    attacker: Model
    target: Model
    missile: Missile | None = None


@dataclass
class ExtraRange(Query[Modifier]):
    shooter: Model
    missile: Missile


@dataclass
class BogReach(Query[Modifier]):
    """Inches beyond its bank at which a swamp can suck a model down."""


@dataclass(frozen=True)
class Halt:
    """Ends a move at a hindrance: just short of it, or just inside with a mark."""

    text: str
    mark: tuple[str, int] | None = None


@dataclass
class Hindrance:
    """Ground that tries a model whose centre enters it or, if `within`, moves in it."""

    outline: Outline
    warning: str
    trial: Callable[[Model], Awaitable[Halt | None]]
    within: bool = False


@dataclass
class Hindrances(Query[Hindrance]):
    model: Model


@dataclass
class Citation(Query[str]):
    """The id under which a scenario restates a core rule, for that rule's events to name."""

    topic: Literal["first-turn", "rout", "swamp"]
