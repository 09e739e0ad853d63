"""The moments and queries through which scenario rules reach into Warcry."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from sim.engine.battle import Battle, Step
from sim.engine.goals import Area
from sim.engine.hooks import Modifier, Moment, Query
from sim.engine.parts import Model, Part
from sim.engine.ranges import Range
from sim.geometry.prisms import Prism
from sim.systems.warcry.fighters import Weapon
from sim.systems.warcry.outcomes import Outcome
from sim.systems.warcry.talents import Talent

DOUBLE, TRIPLE, QUAD = 2, 3, 4


@dataclass(frozen=True)
class RoundClosing(Moment):
    """The fighting is over for this round, and it has not been scored."""


@dataclass
class StrengthChange(Query[Modifier]):
    model: Model
    weapon: Weapon


@dataclass
class ToughnessChange(Query[Modifier]):
    model: Model


@dataclass(frozen=True)
class DeadlyFloor:
    """Deadly floor. It harms whoever walks into it or, if `within`, walks about in it."""

    ground: Prism
    rule: str
    within: bool = True


@dataclass
class DeadlyFloors(Query[DeadlyFloor]):
    pass


@dataclass
class Citation(Query[str]):
    """The id under which a scenario restates a core rule, for that rule's events to name."""

    topic: Literal["deadly", "hanging-bridge", "tokens"]


@dataclass(frozen=True)
class Use:
    """An ability being used. The event that shows its effect also records `paid`."""

    model: Model
    value: int
    paid: tuple[Part, ...]
    opening: str
    """`Skink 2 uses Rush (double 4)`"""


@dataclass(frozen=True)
class Ability:
    name: str
    size: int
    about: str
    use: Callable[[Battle, Use], Awaitable[None]]
    barred: str = ""
    by_value: bool = False
    """A higher value makes it stronger, so it is paid with the highest set and not the lowest."""
    outcomes: Callable[[int], Sequence[Outcome]] | None = None
    """What it would do at a given value."""
    range: Range | None = None
    talent: Talent | None = None
    """Its row, unless a rule has written it as code."""

    @property
    def key(self) -> str:
        return self.name.lower().replace(" ", "-")


@dataclass
class Abilities(Query[Ability]):
    """What a fighter could spend dice on, with the barred ones that are worth showing."""

    model: Model


@dataclass(frozen=True)
class ActionSite:
    """Ground beside which a fighter could do something, for an action or for a set of dice."""

    deed: str
    """Reads well after "to"."""
    area: Area
    outcomes: Sequence[Outcome]
    takes_action: bool = True


@dataclass
class ActionSites(Query[ActionSite]):
    """At least those within so many inches of a fighter."""

    model: Model
    within: float


@dataclass(frozen=True)
class Action(Step):
    """Any other step that a fighter is offered also takes one of its actions."""

    kind: ClassVar[str]
