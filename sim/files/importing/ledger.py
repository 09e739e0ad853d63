"""Accounts for all that a list holds: each thing is played, stood in for, or named as left out.

A unit's ledger opens with every item and stat line that the reader found. A game claims those
that it plays. Whatever nobody has claimed when the ledger closes is left out, and so named,
unless it is known to have no effect in battle.
"""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Any

from sim.engine.words import count
from sim.files.importing.listing import Item, Line, Unit
from sim.files.importing.names import figure, key, without_notes

_BLANKS = "", "-", "–", "—", "n/a"


class Fate(StrEnum):
    PLAYED = "played"
    STOOD_IN = "stood in for"
    LEFT_OUT = "left out"
    NO_EFFECT = "of no effect in battle"


@dataclass(frozen=True)
class Record:
    """One thing's fate. Each of the list's models and points is counted in exactly one record."""

    who: str
    what: str
    fate: Fate
    remark: str = ""
    """What stands in for it, or why it is left out where that is not plain."""
    models: int = 0
    points: float = 0
    items: int = 0
    """How many items and rules it adds to the share. A unit's repeats of one count once."""

    @property
    def lost(self) -> bool:
        """Whether a battle lacks it, as printed."""
        return self.fate in (Fate.STOOD_IN, Fate.LEFT_OUT)

    @property
    def words(self) -> str:
        if self.fate == Fate.STOOD_IN:
            return f"{self.what} (played as {self.remark})"
        if self.remark:
            return f"{self.what} (left out: {self.remark})"
        return self.what


def points_in_words(points: float) -> str:
    return f"{round(points, 2):,.10g} point{'' if points == 1 else 's'}"


def counted_once(records: list[Record]) -> list[Record]:
    """Each name counts for one item, and is played only if no record says otherwise."""
    deciding: dict[str, Record] = {}
    for record in sorted(records, key=lambda record: not record.lost):
        if record.fate != Fate.NO_EFFECT and record.what:
            deciding.setdefault(key(record.what), record)
    counted = {id(record) for record in deciding.values()}
    return [replace(record, items=int(id(record) in counted)) for record in records]


def fate_unclaimed(name: str, no_effect: Container[str]) -> Fate:
    return Fate.NO_EFFECT if key(without_notes(name)) in no_effect else Fate.LEFT_OUT


class Ledger:
    def __init__(self, unit: Unit, no_effect: Container[str] = ()) -> None:
        """`no_effect` holds the `key` of each name that changes nothing in this game's battles."""
        self._unit = unit
        self._no_effect = no_effect
        parts = [unit, unit.mount] if unit.mount else [unit]
        self._claims: dict[Item, list[Record]] = {i: [] for part in parts for i in part.items}
        self._unused = [line for part in parts for line in part.lines]
        self._others: list[Record] = []
        for part in parts:
            if part.borrowed:
                self.stand_in(part.name, part.borrowed)

    def play(self, item: Item) -> None:
        self._record(item, Fate.PLAYED)

    def stand_in(self, thing: Item | str, ours: str) -> None:
        self._record(thing, Fate.STOOD_IN, ours)

    def leave_out(self, thing: Item | str, why: str = "") -> None:
        name = thing.name if isinstance(thing, Item) else thing
        self._record(thing, fate_unclaimed(name, self._no_effect), why)

    def pass_over(self, thing: Item | str) -> None:
        """It has no effect in battle, though no list of names could say so: a heading, say."""
        self._record(thing, Fate.NO_EFFECT)

    def take(self, item: Item, ours: str, exact: bool) -> None:
        """Play an item, as itself if it is `exact`."""
        if exact:
            self.play(item)
        else:
            self.stand_in(item, ours)

    def use(self, *lines: Line | None) -> None:
        """These stat lines are played."""
        self._unused = [line for line in self._unused if line not in lines]

    def fit(
        self,
        kind: Any,
        name: str,
        printed: str | float | None,
        label: str = "",
        otherwise: int | None = None,
    ) -> int:
        """A figure as the field of that name in a roster's dataclass allows it.

        A blank is 0. One that is no figure, such as `*`, is `otherwise`, or the field's default.
        """
        spec = next(each for each in fields(kind) if each.name == name)
        shown = f"{printed:g}" if isinstance(printed, float | int) else (printed or "-").strip()
        value = figure(printed) if isinstance(printed, str) else printed
        if value is None and shown.lower() in _BLANKS:
            value = 0
        wanted: Any = next(each for each in (value, otherwise, spec.default, 0) if each is not None)
        if spec.metadata["most"] is not None:
            wanted = min(wanted, spec.metadata["most"])
        fitted = int(max(wanted, spec.metadata["least"]))
        if fitted != value or re.search(r"[dD]\d", shown):
            self.stand_in(f"{label or spec.metadata['about']} {shown}", str(fitted))
        return fitted

    def close(self, models: int, points: float) -> list[Record]:
        """Every record, given the models and points that the roster has for this unit."""
        unit = self._unit
        assert models == unit.count, "A game fields every model of a unit, or the unit is left out."
        size = Record(unit.name, count(models, "model"), Fate.PLAYED, models=models)
        cost = Record(unit.name, points_in_words(unit.points), Fate.PLAYED, points=unit.points)
        if round(unit.points, 2) != points:
            cost = Record(unit.name, cost.what, Fate.STOOD_IN, f"{points:,g}", points=unit.points)
        for line in self._unused:
            self.leave_out(f"the stat line of {line['name'] or 'another model'}")
        for item, claims in self._claims.items():
            if not claims:
                self.leave_out(item)
        items = [record for claims in self._claims.values() for record in claims]
        return [size, *counted_once([*items, *self._others]), cost]

    def reminders(self, group: Unit) -> list[str]:
        """What the card of some of its models says is not played, once the ledger is closed."""
        lost = {key(record.words): record.words for record in self._of(group) if record.lost}
        return list(lost.values())

    def _of(self, group: Unit) -> Iterator[Record]:
        for item, claims in self._claims.items():
            if item.bearers is None or item in group.items:
                yield from claims
        yield from self._others

    def abandon(self) -> list[Record]:
        """The one record of a unit that cannot be fielded. Its items go with it."""
        unit = self._unit
        what = count(unit.count, "model")
        if unit.points:
            what += f" and {points_in_words(unit.points)}"
        names = {key(item.label) for item in self._claims}
        items = sum(name not in self._no_effect for name in names)
        size = unit.count, unit.points
        return [Record(unit.name, what, Fate.LEFT_OUT, unit.lacks, *size, items=max(1, items))]

    def _record(self, thing: Item | str, fate: Fate, remark: str = "") -> None:
        if isinstance(thing, Item):
            self._claims[thing].append(Record(self._unit.name, thing.label, fate, remark))
        else:
            self._others.append(Record(self._unit.name, thing, fate, remark))
