"""Hills: open ground that hides what is behind it, and lifts those who stand on it."""

from sim.engine.battle import Battle
from sim.systems.regiments import field
from sim.systems.regiments.units import Regiment

HILL = "hill"
RANKS_ON_A_HILL = 2
"""So many ranks shoot from one."""


def wholly_on_a_hill(battle: Battle, unit: Regiment) -> bool:
    hills = battle.pieces(HILL)
    return any(all(map(hill.shape.holds, unit.block.corners)) for hill in hills)


def mostly_on_a_hill(battle: Battle, unit: Regiment) -> bool:
    return bool(battle.pieces(HILL) and field.mostly_in(battle, unit, HILL))


def elevation(battle: Battle, unit: Regiment) -> float:
    """How far up a hill its front rank stands, in inches from the foot. 0 is on the level."""
    hills = battle.pieces(HILL)
    if not hills:
        return 0.0
    middle = unit.block.place(0, -unit.troop.base.depth / 2)
    return round(max(0.0, *(hill.shape.depth(middle) for hill in hills)), 1)
