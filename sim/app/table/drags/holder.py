"""What a drag may ask of the hand that holds it."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from sim.app.table.session import Session
from sim.engine.battle import Battle
from sim.engine.offers import Option, Preview
from sim.engine.parts import Marker, Model, Terrain
from sim.geometry.plane import Point

Movable = Model | Marker | Terrain


class Holder(Protocol):
    """`Hand` is the only one, and says what each of these means."""

    session: Session
    pointer: Point
    slack: float
    armed: str | None
    warn: Callable[[Sequence[Model]], list[str]]

    @property
    def battle(self) -> Battle: ...

    def select(self, *pieces: Movable) -> None: ...

    def acting(self, id: str) -> str | None: ...

    def option_at(self, point: Point, model: str | None) -> Option[Any] | None: ...

    def why_not_attack(self, point: Point, model: str | None) -> str: ...

    def zones_entered(self, preview: Preview) -> list[str]: ...
