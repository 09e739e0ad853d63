"""An army list in no program's terms: what every reader gives, and every game takes."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from sim.engine.errors import BadInput
from sim.files.importing.names import counted, key, without_notes

T = TypeVar("T")

MOST_UNITS = 300
MOST_MODELS = 600
MOST_ITEMS = 400
MOST_DEALT = 20

Line = Mapping[str, str]
"""Characteristics as printed, by `plain` name. A stat line also has its `name`."""

# Kinds of item that a reader makes itself. The rest are the kinds of the list's own profiles.
RULE = "rule"
ABILITY = "ability"
IN_THE_RANKS = "models of another sort, which the unit's count includes"
ATTACHED = "models that come with the unit, outside its count"


@dataclass(frozen=True, eq=False)
class Item:
    """Kit, a rule or a keyword. `kind` and `line` are its profile's, if it has one."""

    name: str
    number: int = 1
    """For each model that has it."""
    kind: str = ""
    line: Line = field(default_factory=dict)
    bearers: int | None = None
    """How many of the unit's models have it, if not all."""
    points: float = 0
    """What those bearers paid for it."""
    owner: str = ""
    """The champion, crew or mount that it belongs to, if any."""
    weapon: str = ""
    """The weapon whose rule it is, if any."""
    text: str = ""
    """Its rule, as the list words it."""

    @property
    def label(self) -> str:
        if self.kind in (IN_THE_RANKS, ATTACHED):
            return f"{self.number} × {self.name}"
        return self.name


@dataclass(frozen=True)
class Found(Generic[T]):
    """What an item is in a game. It is not `exact` if some of its name had to be passed over."""

    things: list[T]
    number: int
    exact: bool


def look_up(item: Item, know: Callable[[str], T | None]) -> Found[T] | None:
    """Try each way to read an item's name, until the game knows the whole of one."""
    for names, number, exact in _readings(item):
        things = [thing for name in names if (thing := know(name)) is not None]
        if len(things) == len(names):
            return Found(things, number * item.number, exact)
    return None


def _readings(item: Item) -> Iterator[tuple[list[str], int, bool]]:
    for text, exact in ((item.name, True), (without_notes(item.name), False)):
        number, name = counted(text)
        yield [text], 1, exact
        yield [name], number, exact
        yield re.split(r"(?i) (?:and|&|\+|with) ", text), 1, exact
    yield [item.line.get("name", "")], counted(item.name)[0], False


@dataclass
class Unit:
    """`points` are for all its models. `tags` are the headings that it is listed under."""

    name: str
    count: int = 1
    points: float = 0
    lines: list[Line] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    troop: str = ""
    base: str = ""
    mount: "Unit | None" = None
    detachments: list["Unit"] = field(default_factory=list)
    from_a_table: bool = False
    """Its `lines` are all that such a unit could have, and not only those that it has."""
    borrowed: str = ""
    """Whose stat lines it has, if not its own."""
    lacks: str = "the list gives no stat line"
    """Why it has no `lines`, if it has none."""

    def tagged(self, *words: str) -> bool:
        return any(key(tag) in map(key, words) for tag in self.tags)

    def armed_alike(self) -> list["Unit"]:
        """Its models in groups that carry the same. What only some have is dealt round."""
        common = [item for item in self.items if not item.owner and item.bearers is None]
        dealt = [item for item in self.items if not item.owner and item.bearers]
        if not dealt:
            return [replace(self, items=common)]
        check_size(self.count, MOST_MODELS, "models in one unit")
        check_size(len(dealt), MOST_DEALT, "items that only some of one unit's models have")
        hands: list[tuple[Item, ...]] = [()] * self.count
        cards = [item for item in dealt for _ in range(min(self.count, item.bearers or 0))]
        for n, item in enumerate(cards):
            hands[n % self.count] += (item,)
        basic_cost = (self.points - sum(item.points for item in dealt)) / self.count
        groups = []
        for hand in dict.fromkeys(hands):
            count = hands.count(hand)
            cost = basic_cost + sum(item.points / cards.count(item) for item in hand)
            groups.append(replace(self, count=count, points=cost * count, items=[*common, *hand]))
        return groups


@dataclass
class Listing:
    """`items` belong to the whole force, and `other_points` were spent outside its units."""

    name: str
    system: str
    units: list[Unit]
    faction: str = ""
    items: list[Item] = field(default_factory=list)
    other_points: float = 0
    mend: str = "Export it again, with its profiles."
    """What to do if no unit has a stat line."""
    advice: str = ""
    """How to have more of it played."""

    def __post_init__(self) -> None:
        check_size(len(self.units), MOST_UNITS, "units")
        check_size(len({item.name for item in self.items}), MOST_ITEMS, "rules for the whole force")


def check_size(number: int, most: int, what: str) -> None:
    if number > most:
        raise BadInput(f"it has over {most:,} {what}, which is the limit. Split the list.")
