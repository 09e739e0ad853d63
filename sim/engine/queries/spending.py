"""Dice that a side holds in sets, and the offer to spend one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from sim.engine.errors import Refused
from sim.engine.hooks import Query
from sim.engine.offers import Answer, Option

T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Held:
    """Dice of one face that are spent together. A face of 0 is wild."""

    size: int
    face: int
    name: str = ""


@dataclass
class Tray(Query[Held]):
    """The dice in front of a side. An answer's `amount` counts these from 1."""

    side: int


@dataclass
class Spend(Option[T_co]):
    """A button that costs a set of dice: the answer's `amount`, or the first that can pay."""

    sets: Sequence[int]
    paid: Callable[[int], T_co]

    def accept(self, answer: Answer) -> T_co:
        if not answer.amount:
            return self.value
        if answer.amount not in self.sets:
            raise Refused(f"Those dice cannot pay for {self.label}")
        return self.paid(int(answer.amount))

    def sample(self, model: str | None, rng: Random) -> Answer:
        return Answer(self.key, model, amount=rng.choice(self.sets))
