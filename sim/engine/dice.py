"""Dice, and the rolls that a step can await."""

from collections.abc import Container, Generator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from hashlib import blake2b
from random import Random
from typing import Any, Generic, Literal, TypeVar

from sim.engine.errors import BadDie
from sim.engine.saved import saved

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Rolls = TypeVar("Rolls", bound=Container[int])

Face = Literal["die", "scatter", "pick"]


def chance(*seeds: object) -> float:
    """A number in [0, 1) that depends only on its seeds, on every machine."""
    digest = blake2b(repr(seeds).encode(), digest_size=6).digest()
    return int.from_bytes(digest) / (1 << 48)


def stream(*seeds: object) -> Random:
    """Draws that depend only on these seeds, and take none of the game's dice."""
    return Random(chance(*seeds))


def row_for(roll: int, chart: Mapping[Rolls, T]) -> T:
    """The row of a chart whose key holds a roll."""
    return next(row for rolls, row in chart.items() if roll in rolls)


@saved("dice")
class Dice:
    """Die n is a hash of the seed and n, so going back in time keeps the dice."""

    seed: int
    thrown: int = 0
    typed: tuple[float, ...] = ()
    """Results to use first, in the order that the rules ask."""
    loaded: tuple[int, ...] = ()
    """A referee's choice for the next six-sided dice."""
    real: tuple[int, ...] = ()
    """The sides whose players are asked for each die, as they roll real ones."""

    def throw_all(self, request: "Throw[Any]") -> tuple[tuple[float, ...], "Dice"]:
        face, sides, count = request.dice()
        dice = self
        values = []
        for _ in range(count):
            value, dice = dice.throw(face, sides, request.label)
            values.append(value)
        return tuple(values), dice

    def throw(self, face: Face, sides: int, label: str) -> tuple[float, "Dice"]:
        if self.typed:
            return checked(self.typed[0], face, sides, label), replace(self, typed=self.typed[1:])
        if self.loaded and (face, sides) == ("die", 6):
            return self.loaded[0], replace(self, loaded=self.loaded[1:])
        value = showing(chance(self.seed, self.thrown), face, sides)
        return value, Dice(self.seed, self.thrown + 1, (), self.loaded, self.real)


def showing(luck: float, face: Face, sides: int) -> float:
    """What a die shows, for a luck from 0 up to 1."""
    if face == "scatter":
        return round(luck * 360, 6) % 360
    return int(luck * sides) + 1


def checked(value: float, face: Face, sides: int, label: str) -> float:
    if face == "scatter":
        if 0 <= value <= 360:
            return value % 360
        raise BadDie(f"{value:g} is not a bearing ({label}). Give degrees from 0 to 360.")
    if value in range(1, sides + 1):
        return int(value)
    what = f"a D{sides}" if face == "die" else f"a pick among {sides}"
    raise BadDie(f"{value:g} is impossible for {what} ({label}). Give 1 to {sides}.")


@saved("rolled")
class Rolled:
    """Dice as they fell, with what they were for."""

    label: str
    values: tuple[float, ...]
    face: Face = "die"
    sides: int = 6
    side: int | None = None
    need: int | None = None
    """The least that each die had to show, where each is read alone."""
    reasons: tuple[str, ...] = ()
    """The modifiers that applied, in words."""
    ignored: tuple[int, ...] = ()
    """The positions of dice that did not count."""

    def __str__(self) -> str:
        unit = "°" if self.face == "scatter" else ""
        return " ".join(f"{value:.0f}{unit}" for value in self.values)


class Request(Generic[T_co]):
    """What a step awaits. The game sends the answer back in; there is no event loop."""

    def __await__(self) -> Generator["Request[T_co]", Any, T_co]:
        answer: T_co = yield self
        return answer


@dataclass(frozen=True)
class Throw(Request[T_co]):
    """Any use of dice. The next event that is recorded shows them and names their `rules`."""

    label: str
    _: KW_ONLY
    side: int | None = None
    need: int | None = None
    reasons: Sequence[str] = ()
    rules: Sequence[str] = ()

    def dice(self) -> tuple[Face, int, int]:
        """The kind of die, its sides, and how many."""
        raise NotImplementedError

    def read(self, values: tuple[float, ...]) -> T_co:
        raise NotImplementedError

    def shown(self, values: tuple[float, ...]) -> Rolled:
        face, sides, _ = self.dice()
        return Rolled(self.label, values, face, sides, self.side, self.need, tuple(self.reasons))


@dataclass(frozen=True)
class Roll(Throw[int]):
    """The sum of `count` dice: `await Roll("rout test", 2)` is 2D6."""

    count: int = 1
    sides: int = 6

    def dice(self) -> tuple[Face, int, int]:
        return "die", self.sides, self.count

    def read(self, values: tuple[float, ...]) -> int:
        return int(sum(values))


@dataclass(frozen=True)
class Handful(Throw[tuple[int, ...]]):
    """`count` D6, each read alone. With `keep`, only the best (or, if negative, worst) so many."""

    count: int
    keep: int | None = None

    def dice(self) -> tuple[Face, int, int]:
        return "die", 6, self.count

    def read(self, values: tuple[float, ...]) -> tuple[int, ...]:
        ignored = self._ignored(values)
        return tuple(int(value) for n, value in enumerate(values) if n not in ignored)

    def shown(self, values: tuple[float, ...]) -> Rolled:
        rolled = super().shown(values)
        return rolled if self.keep is None else replace(rolled, ignored=self._ignored(values))

    def _ignored(self, values: tuple[float, ...]) -> tuple[int, ...]:
        if self.keep is None:
            return ()
        ranked = sorted(range(len(values)), key=values.__getitem__, reverse=self.keep > 0)
        return tuple(sorted(ranked[abs(self.keep) :]))


@dataclass(frozen=True)
class Scatter(Throw[float]):
    """A bearing. A scatter die always gives a direction."""

    def dice(self) -> tuple[Face, int, int]:
        return "scatter", 360, 1

    def read(self, values: tuple[float, ...]) -> float:
        return values[0]


@dataclass(frozen=True)
class Pick(Throw[T]):
    """One of the candidates at random. It takes no die where there is only one."""

    candidates: Sequence[T]

    def dice(self) -> tuple[Face, int, int]:
        number = len(self.candidates)
        return "pick", number, 1 if number > 1 else 0

    def read(self, values: tuple[float, ...]) -> T:
        return self.candidates[int(values[0]) - 1 if values else 0]

    def shown(self, values: tuple[float, ...]) -> Rolled:
        among = f"one of {len(self.candidates)}, at random"
        return Rolled(self.label, values, "pick", len(self.candidates), self.side, reasons=(among,))


async def roll_off(label: str = "roll-off") -> int:
    """The side that rolls higher, side 0 rolling first. Ties roll again."""
    while True:
        first = await Roll(label, side=0, reasons=["the higher roll wins"])
        second = await Roll(label, side=1)
        if first != second:
            return 0 if first > second else 1
