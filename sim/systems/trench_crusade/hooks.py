"""The moments and queries through which scenario rules reach into Trench Crusade.

Rules also answer the engine's `Actions(model, "activation")` with offers of an `Action`, and
`Bars(model, action)` for "move", "dash", "charge", "retreat", "shoot", "fight" and "ability".
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.hooks import Modifier, Moment, Query
from sim.engine.offers import Offer
from sim.engine.parts import Marker, Model
from sim.engine.queries.rulings import Bars
from sim.geometry.bases import Footprint
from sim.systems.trench_crusade.troops import acting


@dataclass(frozen=True)
class Action(Step):
    """Something that a model does in its activation. Choosing one activates the model."""

    model: str

    async def run(self, battle: Battle) -> None:
        if acting(model := battle.models[self.model]):
            await self.perform(battle, model)

    async def perform(self, battle: Battle, model: Model) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class JointActivation(Action):
    """A first action that activates more than one model."""

    def next_step(self) -> Step:
        """The step that asks for their actions, and ends their activations."""
        raise NotImplementedError


@dataclass(frozen=True)
class PuttingDown:
    """What a rule's question about putting a marker down is about. Its first offer places it."""

    carrier: Model
    marker: Marker


@dataclass(frozen=True)
class ActivationBegan(Moment):
    """The model has stood up if it was Down, and has yet to act."""

    model: str


@dataclass(frozen=True)
class Charged(Moment):
    """A charge is declared, and its dice are yet to be rolled."""

    model: str
    target: str


@dataclass(frozen=True)
class ActivationEnded(Moment):
    """The model is still on its feet, and the next has not been chosen."""

    model: str


@dataclass(frozen=True)
class Felled(Moment):
    """A model is felled, Down or for good. The markers that it carried lie under it."""

    model: str
    dropped: tuple[str, ...]
    was_down: bool = False


@dataclass(frozen=True)
class Fled(Moment):
    """A warband has left the field. It loses, unless a handler ends the game otherwise."""

    side: int
    reason: str
    how: str
    """The start of a sentence."""


@dataclass
class ActionDice(Query[Modifier]):
    """Dice added to every success roll that a model makes where it stands. Not morale or injury."""

    model: Model


@dataclass
class Landing(Query[str]):
    """What it would mean for a model to end a move where it stands, for the preview."""

    model: Model


@dataclass
class ChargeWarnings(Query[str]):
    """What may happen to a charge at this target, for the preview."""

    target: Model


@dataclass
class OwnActions(Query[Offer[Action]]):
    """The actions that a model's abilities give it: those that are `aimed` at a model, or not."""

    model: Model
    aimed: bool


@dataclass
class JointActivations(Query[Offer[Step]]):
    """Ways to activate a model together with another. Each offers a `JointActivation`."""

    model: Model


@dataclass(frozen=True)
class ForwardGround:
    """Where a model may deploy outside its zone."""

    centres: Callable[[], BaseGeometry]
    """For lighting up. `why_not` is the judge."""
    why_not: Callable[[Model], str | None]
    rules: Callable[[], list[str]]
    """The ids of the scenario's rules that limit it."""


@dataclass
class ForwardDeployment(Query[ForwardGround]):
    """A model that has any deploys after all those that have none."""

    model: Model


@dataclass(frozen=True)
class Forbidden:
    """Ground that an Infiltrator keeps `distance` from."""

    place: Footprint
    distance: float
    name: str
    rule: str = ""


@dataclass
class NoInfiltrating(Query[Forbidden]):
    """What Infiltrators keep away from, besides the enemy."""


@dataclass
class Citation(Query[str]):
    """The id under which a scenario restates a core rule, for that rule's events to name."""

    topic: Literal["deploy", "first-turn", "morale"]


def forbidden(battle: Battle, model: Model, action: str) -> str:
    """Why a scenario rule bars an action, if one does."""
    return next(iter(battle.gather(Bars(model, action))), "")
