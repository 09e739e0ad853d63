"""Old World Builder's table of stat lines, which the player supplies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from sim.engine.errors import BadInput
from sim.files import kinds
from sim.files.disk import (
    blaming,
    naming_its_kind,
)
from sim.files.importing.containers import read_tree, tables
from sim.files.importing.listing import Line, Unit
from sim.files.importing.names import clean, plain, singular_words, without_notes

FILE_NAME = "rules-index-export.json"
MOST_ROWS = 20

_TROOPS = {
    "RI": "infantry",
    "HI": "heavy infantry",
    "MI": "monstrous infantry",
    "LCa": "light cavalry",
    "HCa": "heavy cavalry",
    "MCa": "monstrous cavalry",
    "LCh": "light chariot",
    "HCh": "heavy chariot",
    "MCr": "monstrous creature",
    "Be": "behemoth",
    "WB": "war beast",
    "WM": "war machine",
    "Sw": "swarm",
}


@dataclass(frozen=True)
class Listed:
    """One unit of the table. `words` are its name's, in the singular."""

    name: str
    words: list[str]
    lines: list[Line]
    troop: str


class StatTable:
    def __init__(self, data: Any) -> None:
        self.units: list[Listed] = []
        self.add(data)
        if not self.units:
            raise BadInput(f"it holds no stat lines. Use Old World Builder's {FILE_NAME}.")

    def __len__(self) -> int:
        return len(self.units)

    def add(self, data: Any) -> None:
        entries = data.items() if isinstance(data, dict) else ()
        self.units += [_listed(name, entry) for name, entry in entries if tables(entry, "stats")]
        self._by_name = {unit.name: unit for unit in self.units}
        self._by_words = {"".join(unit.words): unit for unit in reversed(self.units)}

    def find(self, name: str, army: str) -> Listed | None:
        return self.exactly(name) or self.nearest(name, army)

    def exactly(self, name: str) -> Listed | None:
        """A name's `{tag}` says whose unit it is, and the table keeps only some tags."""
        for spelling in (re.sub("[{}]", "", name), name, without_notes(name)):
            found = self._by_name.get(plain(spelling))
            if found := found or self._by_words.get("".join(singular_words(spelling))):
                return found
        return None

    def nearest(self, name: str, army: str) -> Listed | None:
        """The one unit that a longer or a shorter name must mean, if there is only one."""
        words = singular_words(without_notes(name))
        hints = set(singular_words(" ".join([army, *re.findall(r"\{([^{}]*)\}", name)])))
        hints -= {"of", "and"}
        for candidates in self._kin(words):
            fits = [len(hints.intersection(unit.words)) for unit in candidates]
            best = [unit for unit, fit in zip(candidates, fits, strict=True) if fit == max(fits)]
            if found := _plainest(best):
                return found
        return None

    def _kin(self, words: list[str]) -> Iterator[list[Listed]]:
        if not words:
            return
        # Empire Knights of Morr are Empire Knights. A Giant Squid is no Giant.
        for length in range(len(words) - 1, 1, -1):
            yield [unit for unit in self.units if unit.words == words[:length]]
        # The Empire Steam Tank's first row is Steam Tank.
        yield [unit for unit in self.units if singular_words(unit.lines[0]["name"]) == words]
        yield [unit for unit in self.units if _shortens(words, unit.words)]

    def fill(self, unit: Unit, name: str, army: str) -> Unit:
        """Give a unit its stat lines, or the reason why it has none."""
        exact = self.exactly(name)
        if found := exact or self.nearest(name, army):
            unit.lines = list(found.lines)
            unit.from_a_table = True
            unit.troop = found.troop
            if not exact:
                unit.borrowed = f"the stat table's {found.name!r}"
        else:
            unit.lacks = f"the stat table has no {name!r}"
            if close := get_close_matches(plain(name), self._by_name, n=1, cutoff=0.8):
                unit.lacks += f". Did you mean {close[0]!r}?"
        return unit


def _shortens(short: list[str], full: list[str]) -> bool:
    """Orion has a title after his name, and the Hounds of Orion are not he."""
    before = full[: -len(short)]
    ending = full[-len(short) :]
    return full[: len(short)] == short or (ending == short and before[-1:] != ["of"])


def _plainest(units: list[Listed]) -> Listed | None:
    """The one of which the rest are variants: an Orc Boar Chariot, and not a Black Orc one."""
    if not units:
        return None
    plainest = min(units, key=lambda unit: len(unit.words))
    variants = (u.lines == plainest.lines or {*u.words} > {*plainest.words} for u in units)
    return plainest if all(variants) else None


def _listed(name: str, entry: dict[str, Any]) -> Listed:
    lines: list[Line] = [
        {"name": ""} | {plain(stat): clean(value) for stat, value in row.items()}
        for row in tables(entry, "stats")[:MOST_ROWS]
    ]
    name = plain(clean(name))
    return Listed(name, singular_words(name), lines, _TROOPS.get(clean(entry.get("troopType")), ""))


def read_table(path: Path) -> StatTable:
    with blaming(path), naming_its_kind(path, kinds.STAT_TABLE, kinds.ARMY_LIST):
        return StatTable(read_tree(path))
