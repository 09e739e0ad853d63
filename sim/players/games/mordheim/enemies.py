"""The enemy in arrays, which last for as long as none of them changes."""

from dataclasses import dataclass

import numpy as np

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.geometry.plane import Floats
from sim.players.games.mordheim.fighters import Fighter, charge_of, fighter, longest
from sim.systems.mordheim.warriors import Mark, Warrior, standing, warrior


@dataclass(frozen=True)
class Enemies:
    models: list[Model]
    fighters: list[Fighter]
    centres: np.ndarray
    heights: Floats
    radii: Floats
    charges: Floats
    """How far each could charge in its next turn; −1 if it could not."""
    ranges: Floats
    """The same for shooting."""
    felt: Floats
    """How far from its centre each matters."""
    longest: float
    """The longest range among them, standing or not."""


def enemies_of(battle: Battle, side: int) -> Enemies:
    if battle.side(None):  # Wild creatures are rare, and not worth a cache of their own.
        return battle.for_now(("enemies", side), lambda: _enemies(battle.enemies(side)))
    return battle.of_side(1 - side, "as enemies", lambda: _enemies(battle.side(1 - side)))


def _enemies(models: list[Model]) -> Enemies:
    models = [model for model in models if not model.has(Mark.TRAPPED)]
    radii = np.array([model.footprint.radius for model in models])
    charges = np.array([charge_of(warrior(m)) if _free(m) else -1.0 for m in models])
    ranges = np.array([_range(warrior(m)) if standing(m) else -1.0 for m in models])
    return Enemies(
        models,
        [fighter(model) for model in models],
        np.array([complex(*model.at) for model in models], np.complex128),
        np.array([model.z for model in models]),
        radii,
        charges,
        ranges,
        radii + np.maximum(np.maximum(charges, ranges), 12.0),
        max((_range(warrior(model)) for model in models), default=0.0),
    )


def _free(model: Model) -> bool:
    return standing(model) and not model.has(Mark.STUCK, Mark.NETTED)


def _range(profile: Warrior) -> float:
    return longest(profile).range if profile.missiles else -1.0
