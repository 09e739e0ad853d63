"""The moments and queries through which scenario rules reach into a battle of regiments."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from sim.engine.battle import Step
from sim.engine.hooks import Modifier, Moment, Query
from sim.engine.offers import Offer
from sim.engine.parts import Model, Terrain
from sim.systems.regiments.units import Regiment

Pace = Literal["walk", "march", "charge", "flee", "pursue"]


@dataclass(frozen=True)
class FormedUp(Moment):
    """The armies are in their regiments, and are about to deploy."""


@dataclass(frozen=True)
class Deployed(Moment):
    """Both armies have deployed, but for any units that were held back."""


@dataclass(frozen=True)
class Refreshed(Moment):
    """A player's turn has begun, and the last one's doings are forgotten."""

    side: int


@dataclass(frozen=True)
class ChargeDeclared(Moment):
    charger: str
    target: str


@dataclass(frozen=True)
class ChargesDeclared(Moment):
    """A side has declared all that it chooses to. The `idle` could have charged, and have not."""

    idle: tuple[str, ...]


@dataclass
class Reactions(Query[Offer[Step]]):
    """What a unit that is free to choose may do about a charge, beyond the usual three."""

    unit: Regiment
    charger: Regiment


@dataclass(frozen=True)
class ChoseToFlee(Moment):
    """A unit has made that move, as its reaction to a charge."""

    unit: str


@dataclass(frozen=True)
class Reinforcements(Moment):
    """A side's charges and compulsory moves are over."""

    side: int


@dataclass(frozen=True)
class Targeted(Moment):
    """A unit is about to be shot at, in the Shooting phase."""

    unit: str
    shooters: str


@dataclass(frozen=True)
class ShootingEnded(Moment):
    side: int


@dataclass(frozen=True)
class Crossed(Moment):
    """A unit's move has taken it over the vortex whose marker this is."""

    unit: str
    vortex: str


@dataclass(frozen=True)
class StartOfTurn(Moment):
    """A player's turn is under way, and Stupidity has been tested."""

    side: int


@dataclass(frozen=True)
class Entered(Moment):
    """A unit has been placed in, or has moved through, these pieces."""

    unit: str
    pieces: tuple[str, ...]


@dataclass(frozen=True)
class LostModels(Moment):
    """A unit has lost models, to `source` if that is a unit. `before` is how it stood."""

    before: Regiment
    source: str | None = None


@dataclass(frozen=True)
class Fumbled(Moment):
    """Models whose poison a rule lent have rolled natural 1s to hit: one entry for each."""

    unit: str
    models: tuple[str, ...]


@dataclass(frozen=True)
class Miscast(Moment):
    """Its usual effects are over. `wizard` is the model as it stood when it cast."""

    wizard: Model


@dataclass
class Unexplored(Query[bool]):
    """Whether a unit that moves by choice pauses on entering a piece."""

    terrain: Terrain


@dataclass(frozen=True)
class Hindrance:
    """What terrain does to a move. One that does not `bind` is an exemption, still worth naming."""

    words: str
    rule: str
    binds: bool = True


@dataclass
class Hindrances(Query[Hindrance]):
    """Whether a piece forbids a march, leaves a charge one die, cancels Swiftstride, or is
    dangerous to those who flee or pursue."""

    unit: Regiment
    terrain: Terrain
    topic: Literal["march", "charge", "swiftstride", "flight"]


@dataclass(frozen=True)
class Peril:
    """A dangerous terrain test: each model rolls a D6, and `fails` gives the faces that hurt it."""

    label: str
    fails: Callable[[Model], Sequence[int]]
    slays: bool = False
    rules: Sequence[str] = ()
    terrain: bool = True
    """False for fleeing through an enemy, which Move Through Cover does not help."""


@dataclass
class Perils(Query[Peril]):
    """The test that a piece sets, where one is due. The last answer stands."""

    unit: Regiment
    terrain: Terrain


@dataclass
class Cover(Query[Modifier]):
    """What a wood takes from shots. The last answer stands."""

    terrain: Terrain


@dataclass
class Initiative(Query[Modifier]):
    unit: Regiment


@dataclass
class ToHit(Query[Modifier]):
    unit: Regiment
    melee: bool


@dataclass
class Casting(Query[Modifier]):
    wizard: Model


@dataclass
class Resistance(Query[Modifier]):
    """Magic Resistance, as a positive number. Only the best counts."""

    unit: Regiment


@dataclass
class Grants(Query[str]):
    """The id of each rule that lends a unit Hatred, Stubborn or Unbreakable, by that name."""

    unit: Regiment
    special: str


@dataclass
class Venom(Query[tuple[str, str]]):
    """The members to which a rule lends Poisoned Attacks, each with that rule's id."""

    unit: Regiment


@dataclass
class Bonus(Query[Modifier]):
    """Victory points beyond the usual, were the battle to end now."""

    side: int
