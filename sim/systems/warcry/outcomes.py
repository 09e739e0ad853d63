"""What an action, an ability or an answer would do, with its odds, whichever rule offers it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from sim.engine.offers import Option
from sim.engine.parts import Model
from sim.geometry.outline import Outline

T_co = TypeVar("T_co", covariant=True)

Damage = Mapping[int, float]
"""The chance of each total."""


def exactly(faces: tuple[int, ...], dice: int) -> dict[int, Fraction]:
    """The chance of each total of so many dice, given what each face does."""
    ways = Counter({0: 1})
    for _ in range(dice):
        before = ways
        ways = Counter()
        for total, number in before.items():
            for face in faces:
                ways[total + face] += number
    return {total: Fraction(number, len(faces) ** dice) for total, number in sorted(ways.items())}


@lru_cache(maxsize=1024)
def rolled(faces: tuple[int, ...], dice: int = 1) -> Damage:
    return {total: float(chance) for total, chance in exactly(faces, dice).items()}


D3 = rolled((1, 2, 3))
D6 = rolled((1, 2, 3, 4, 5, 6))


def summed(one: Damage, times: int) -> Damage:
    """The total of so many tries."""
    totals: Damage = {0: 1.0}
    for _ in range(times):
        after: dict[int, float] = defaultdict(float)
        for total, chance in totals.items():
            for more, its_chance in one.items():
                after[total + more] += chance * its_chance
        totals = dict(after)
    return totals


def mean_of(damage: Damage) -> float:
    return sum(total * chance for total, chance in damage.items())


def against(damage: Damage, wounds: int) -> tuple[float, float]:
    """The mean loss to a fighter with so many wounds left, and the chance that it is taken down."""
    mean = sum(min(total, wounds) * chance for total, chance in damage.items())
    return mean, sum(chance for total, chance in damage.items() if total >= wounds)


def at_least(need: int) -> float:
    """The chance of rolling so much on a D6."""
    return min(6, max(0, 7 - need)) / 6


@dataclass(frozen=True, kw_only=True)
class Outcome:
    chance: float = 1.0


@dataclass(frozen=True)
class Harms(Outcome):
    model: Model
    damage: Damage


@dataclass(frozen=True)
class MakesFall(Outcome):
    """It falls from where it stands, and its enemy says where it lands."""

    model: Model
    damage: Damage


@dataclass(frozen=True)
class Heals(Outcome):
    model: Model
    wounds: int


@dataclass(frozen=True)
class ReducesDamage(Outcome):
    """A blow that is coming does less damage."""

    model: Model
    before: Damage
    after: Damage


@dataclass(frozen=True)
class LetsDisengage(Outcome):
    """It may disengage at once."""

    model: Model


@dataclass(frozen=True)
class Weakens(Outcome):
    """For the rest of the round."""

    model: Model
    move: int = 0
    toughness: int = 0


@dataclass(frozen=True)
class Inspires(Outcome):
    """It activates next."""

    model: Model


@dataclass(frozen=True)
class GrantsActions(Outcome):
    """Bonus actions, each as the kinds of action that it may be."""

    actions: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class LendsActions(Outcome):
    """A friend makes these bonus actions at once."""

    model: Model
    actions: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Changes(Outcome):
    """For the rest of the round it is `changed`. The rules can be asked for the odds of that."""

    model: Model
    changed: Model


@dataclass(frozen=True)
class GrantsWildDie(Outcome):
    """For a later round."""


@dataclass(frozen=True)
class ChangesSet(Outcome):
    """The value of one of the side's sets of dice rises by so much."""

    by: int


@dataclass(frozen=True)
class ChangesFloor(Outcome):
    """Some floor becomes deadly to walk on, or stops being so."""

    floor: Outline
    deadly: bool


@dataclass(frozen=True)
class HelpsNextTry(Outcome):
    """Nothing happens yet, but another try would then do this."""

    outcomes: Sequence[Outcome]


@dataclass(frozen=True)
class OneOf(Outcome):
    """The side picks among these."""

    options: Sequence[Sequence[Outcome]]


@dataclass
class OutcomeOption(Option[T_co]):
    """A button that says what it would do."""

    outcomes: Sequence[Outcome]


@dataclass(frozen=True)
class Blast:
    """What a token that is being placed will do to everyone within its reach."""

    reach: float
    damage: Damage
