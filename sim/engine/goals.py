"""What pays, in terms that any scenario can state and any player can read.

A goal is a fact about the rules as they stand now: who can meet it, where, when, and for how many
points. It says nothing of whether it is wise.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from sim.engine.hooks import Query
from sim.engine.parts import Model
from sim.geometry.bases import Footprint
from sim.geometry.plane import EPS

When = Literal["at-once", "end-of-turn", "end-of-round", "end-of-game"]


@dataclass(frozen=True)
class Area:
    """A base is there if it is within so many inches of the ground, which lies at height `z`."""

    ground: Footprint
    within: float = 0.0
    z: float = 0.0
    any_height: bool = False
    """It is a piece of terrain or a zone, and all of its floors count."""

    def holds(self, model: Model) -> bool:
        base = model.footprint
        if self.any_height or model.z == self.z:
            return base.within(self.within, self.ground)
        return math.hypot(base.gap(self.ground), model.z - self.z) <= self.within + EPS


@dataclass(frozen=True, kw_only=True)
class Goal:
    """`id` stays the same from round to round. `name` reads well after "to hold" or "for"."""

    id: str
    name: str
    points: float = 0.0
    """Each time that it is met, in the units of the game's score."""
    wins: bool = False
    when: When = "end-of-game"
    first_round: int = 1
    last_round: int | None = None
    rewards: float = 0.0
    """Campaign rewards each time, which do not count towards winning."""
    stated: bool = False
    """Its rule puts it in words itself."""
    able: frozenset[str] | None = None
    """The ids of the models that count, unless all do."""
    own_score: bool = False
    """Its points are the game's own, which a scenario's victory conditions may replace."""

    def counts(self, model: Model) -> bool:
        return self.able is None or model.id in self.able


@dataclass(frozen=True, kw_only=True)
class Hold(Goal):
    """Have more models there than the enemy, or the nearest, or the only ones."""

    area: Area
    by: Literal["most", "nearest", "alone"] = "most"
    keeper: int | None = None
    """The side that keeps it unless the other takes it, even with nobody there."""
    dormant: bool = False
    """It pays nothing yet, but may later."""
    stays_held: bool = False
    """Whoever takes it becomes its keeper."""
    wholly: bool = False
    """Only a base that is wholly inside counts, at any height."""
    denies: bool = False
    """It is the enemy's goal, which this side can only keep from them."""


@dataclass(frozen=True, kw_only=True)
class Claim(Hold):
    """One model there is enough: it takes up the offer with this key, or searches the place."""

    offer: str = ""
    searching: bool = False


@dataclass(frozen=True, kw_only=True)
class Reach(Goal):
    """Each model there earns the points. If it wins, it takes `count` of them."""

    area: Area
    count: int = 1


@dataclass(frozen=True, kw_only=True)
class Leave(Goal):
    """Take `count` more models off the table there, each by the offer with this key."""

    area: Area
    count: int = 1
    offer: str


@dataclass(frozen=True, kw_only=True)
class Bring(Goal):
    """Take markers to an area. With no area it is enough to carry them."""

    markers: tuple[str, ...]
    area: Area | None = None
    pays: Literal["each", "any", "most"] = "each"
    """For each marker there, once for any, or once for having more there than the enemy has."""
    in_hand: bool = False
    """A marker counts only while it is carried."""
    pick_up_within: float = 0.0
    pick_up: str = "pick-up"
    """With a marker's id after it, the key of the offer to pick that up."""
    guarded_within: float | None = None
    """A standing enemy this near a marker keeps it from being picked up."""


@dataclass(frozen=True, kw_only=True)
class Slay(Goal):
    """`bounties` gives the points for each enemy model, by its id."""

    bounties: Mapping[str, float]
    whole_units: bool = False
    """A regiment pays its models' bounties only when the last of them falls."""


@dataclass(frozen=True, kw_only=True)
class Break(Goal):
    """After `count` more losses, the enemy gives up with this `chance` each round."""

    count: int
    chance: float = 1.0
    wins: bool = True


@dataclass
class Goals(Query[Goal]):
    """Everything that would pay a side."""

    side: int


@dataclass(frozen=True)
class Avoid:
    """Ground that harms a model which ends its move there."""

    name: str
    area: Area
    hits: float = 0.0
    """The mean number that it takes before it next moves, of this `strength`."""
    strength: int = 3
    lost: float = 0.0
    """The chance that it is removed outright."""
    penalty: float = 0.0
    """The mean number taken from its dice or characteristics. A bonus is negative."""
    wholly: bool = False
    """Only a base that is wholly inside suffers."""
    carried_off: float = 0.0
    """The chance that the ground takes it far across the table before it next moves."""
    wounds: float = 0.0
    """The mean number that it loses with no roll to wound, in a game that counts damage."""
    thrown_off: float = 0.0
    """The chance that it is put somewhere else before the round is scored."""


@dataclass
class Dangers(Query[Avoid]):
    model: Model
