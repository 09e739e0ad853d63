"""What every special rule that is a class has."""

from abc import ABC, abstractmethod
from typing import ClassVar

from sim.engine.hooks import Hooks
from sim.engine.parts import Model
from sim.systems.mordheim.warriors import warrior


class Procedure(ABC):
    key: ClassVar[str]
    """The trait or number by which a row gives it to a warrior. A weapon's has none."""

    @abstractmethod
    def install(self, hooks: Hooks) -> None: ...

    def had_by(self, model: Model) -> bool:
        return self.key in warrior(model).abilities.keys
