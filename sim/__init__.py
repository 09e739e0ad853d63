"""Birnam's public API. Everything in the packages below is internal and may change.

The names load on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sim.api import Outcome, run, terrain
    from sim.engine.battle import Battle
    from sim.engine.deeds import award, drift, hit
    from sim.engine.dice import Roll
    from sim.engine.errors import BadInput
    from sim.engine.hooks import Hooks
    from sim.engine.moments import RoundEnded, TurnEnded
    from sim.engine.rule import Rule, option

__version__ = "0.2.0"

__all__ = [
    "BadInput",
    "Battle",
    "Hooks",
    "Outcome",
    "Roll",
    "RoundEnded",
    "Rule",
    "TurnEnded",
    "award",
    "drift",
    "hit",
    "option",
    "run",
    "terrain",
]

_HOMES = {
    "BadInput": "sim.engine.errors",
    "Outcome": "sim.api",
    "run": "sim.api",
    "terrain": "sim.api",
    # For a designer's own rules.
    "Battle": "sim.engine.battle",
    "Hooks": "sim.engine.hooks",
    "Roll": "sim.engine.dice",
    "RoundEnded": "sim.engine.moments",
    "Rule": "sim.engine.rule",
    "TurnEnded": "sim.engine.moments",
    "award": "sim.engine.deeds",
    "drift": "sim.engine.deeds",
    "hit": "sim.engine.deeds",
    "option": "sim.engine.rule",
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
