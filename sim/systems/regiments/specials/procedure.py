"""What every special rule that is a class has."""

from typing import ClassVar

from sim.engine.hooks import Hooks
from sim.systems.regiments.units import Regiment


class Procedure:
    name: ClassVar[str]
    """That of its row, which has its card, its other names and its edition."""
    in_both_editions: ClassVar[bool] = False
    """Other rows lead to it, in an edition where its own has no effect."""

    def install(self, hooks: Hooks) -> None:
        raise NotImplementedError

    def had_by(self, unit: Regiment) -> bool:
        return unit.troop.has(self.name)

    def had_by_all(self, unit: Regiment) -> bool:
        """By every character that has joined it, too."""
        return all(troop.has(self.name) for troop in unit.troops)
