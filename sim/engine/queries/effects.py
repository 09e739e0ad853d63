"""Hits and modifiers in no game's terms. Each system's `effects.py` turns them into its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sim.engine.battle import Battle
from sim.engine.hooks import Modifier, Moment, Query
from sim.engine.parts import Model

Aspect = Literal["attacks", "move", "toughness"]


@dataclass(frozen=True)
class Hits(Moment):
    """Hits from no model land on this one, or on its regiment. Strength 3 is a common soldier's."""

    model: str
    hits: int
    strength: int
    cause: str
    rule: str = ""


@dataclass(frozen=True)
class Slain(Moment):
    """A model is removed as a casualty, with no roll. `text` is a sentence without its stop."""

    model: str
    text: str
    rule: str = ""


@dataclass
class Modifiers(Query[Modifier]):
    """What rules that know no game add to a model, or to the regiment that it stands in."""

    model: Model
    to: Aspect


@dataclass
class Modifiable(Query[Aspect]):
    """The aspects for which a system asks `Modifiers`."""


def modifiers(battle: Battle, model: Model, to: Aspect) -> Sequence[Modifier]:
    """Asked on every roll, so it costs next to nothing in a game that has none."""
    return battle.gather(Modifiers(model, to)) if Modifiers in battle.scenario.hooks.by_type else ()
