"""Hooks are types: a moment is something to act on, and a query is something to answer."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from sim.engine.words import signed

if TYPE_CHECKING:
    from sim.engine.battle import Battle

T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Moment:
    """Handlers may roll, ask, record events and put steps on the agenda."""


class Query(Generic[T_co]):
    """Answering changes nothing, and an answer is never part of a battle or a save.

    Whoever asks may keep the answer in one of the battle's caches. So it must depend only on the
    query, the scenario and the battle's parts, and a provider cannot count on being asked again.
    Queries are not frozen: a game makes thousands, and a frozen one takes three times as long.
    """


@dataclass(frozen=True)
class Modifier:
    """A change to a number, with its name for the player and its rule id for the statistics."""

    name: str
    value: int
    rule: str = ""

    def __str__(self) -> str:
        return f"{signed(self.value)} {self.name}"


@dataclass(frozen=True)
class Tally:
    """All the modifiers to one number."""

    modifiers: Sequence[Modifier] = ()

    @property
    def total(self) -> int:
        return sum([modifier.value for modifier in self.modifiers]) if self.modifiers else 0

    @property
    def reasons(self) -> list[str]:
        return [str(modifier) for modifier in self.modifiers]

    @property
    def rules(self) -> list[str]:
        return [modifier.rule for modifier in self.modifiers if modifier.rule]

    def __add__(self, more: Iterable[Modifier]) -> "Tally":
        return Tally((*self.modifiers, *more))


M = TypeVar("M", bound=Moment)
Q = TypeVar("Q", bound=Query[Any])


@dataclass
class Hooks:
    """Everything that a scenario's system and rules have installed, in the order installed."""

    by_type: dict[type, list[Callable[..., Any]]] = field(default_factory=dict)

    def on(self, moment: type[M], handler: Callable[["Battle", M], Awaitable[None]]) -> None:
        self.by_type.setdefault(moment, []).append(handler)

    def answer(self, query: type[Q], provider: Callable[["Battle", Q], Iterable[object]]) -> None:
        self.by_type.setdefault(query, []).append(provider)
