"""The community's tables of Warcry fighters and abilities, which the player supplies."""

import re
from collections import defaultdict
from difflib import get_close_matches
from typing import Any

from sim.engine.errors import BadInput
from sim.engine.words import capital
from sim.files.importing.containers import tables
from sim.files.importing.listing import ABILITY, MOST_ITEMS, Item, Unit, check_size
from sim.files.importing.names import LONGEST_RULE, clean, key, plain

Node = dict[str, Any]

FIGHTERS_FILE = "fighters.json"
ABILITIES_FILE = "abilities.json"
WHERE_FROM = "the warcry_data project (krisling049/warcry_data on GitHub, in docs/)"

_FACTION = re.compile(r" with the ([^.]{1,60}?)(?: faction)? runemark\b")
_MOST_WEAPONS = 10
_FIGURES = "movement", "toughness", "wounds", "weapons"


def _rows(data: Any, *keys: str) -> list[Node]:
    return [row for row in tables({"rows": data}, "rows") if row.keys() >= set(keys)]


def _runemarks(row: Node) -> list[str]:
    marks = row.get("runemarks")
    return [clean(mark) for mark in marks[:MOST_ITEMS]] if isinstance(marks, list) else []


def _factions(row: Node) -> set[str]:
    names = (row.get(name) for name in ("warband", "subfaction", "bladeborn"))
    return {key(clean(name)) for name in names} - {""}


class Fighters:
    def __init__(self, data: Any) -> None:
        self._rows = _rows(data, "name", *_FIGURES)
        if not self._rows:
            raise BadInput(f"it holds no fighters. Use {FIGHTERS_FILE} from {WHERE_FROM}.")
        self._named: dict[str, list[Node]] = defaultdict(list)
        self._alliances: dict[str, str] = {}
        for row in self._rows:
            self._named[plain(clean(row["name"]))].append(row)
            self._alliances |= dict.fromkeys(_factions(row), clean(row.get("grand_alliance")))

    def __len__(self) -> int:
        return len(self._rows)

    def fill(self, unit: Unit, warband: str) -> Node | None:
        """Give a fighter its figures and return its row, or give it the reason why it has none."""
        rows = self._likeliest(unit, key(warband))
        if not rows:
            unit.lacks = f"{FIGHTERS_FILE} has no {unit.name!r}"
            if close := get_close_matches(plain(unit.name), self._named, n=1, cutoff=0.8):
                unit.lacks += f". Did you mean {clean(self._named[close[0]][0]['name'])!r}?"
            return None
        row = rows[0]
        if any(other[name] != row[name] for other in rows for name in _FIGURES):
            unit.lacks = f"{FIGHTERS_FILE} has several of that name, and none is of this warband"
            return None
        line = {name: clean(row[name]) for name in ("name", "toughness", "wounds")}
        unit.lines = [line | {"move": clean(row["movement"])}]
        unit.items += map(_weapon, tables(row, "weapons")[:_MOST_WEAPONS])
        unit.items += [Item(capital(mark)) for mark in _runemarks(row)]
        if key(warband) in self._alliances and key(warband) not in _factions(row):
            unit.tags.append("ally")
        return row

    def _likeliest(self, unit: Unit, warband: str) -> list[Node]:
        """Several warbands may share a name. An ally is of the same grand alliance."""

        def fit(row: Node) -> tuple[bool, bool, bool]:
            allied = clean(row.get("grand_alliance")) == self._alliances.get(warband)
            return warband in _factions(row), allied, row.get("points") == unit.points / unit.count

        rows = self._named.get(plain(unit.name), [])
        best = max(map(fit, rows), default=None)
        return [row for row in rows if fit(row) == best]


def _weapon(row: Node) -> Item:
    """The table names a weapon only by the picture on its card."""
    name = capital(clean(row.get("runemark")).replace("-", " ")) or "Weapon"
    name = {"Ranged": "Missile weapon"}.get(name, name)
    line = {
        "name": name,
        "range": f"{clean(row.get('min_range'))}-{clean(row.get('max_range'))}",
        "attacks": clean(row.get("attacks")),
        "strength": clean(row.get("strength")),
        "damage": f"{clean(row.get('dmg_hit'))}/{clean(row.get('dmg_crit'))}",
    }
    return Item(name, kind="weapon", line=line)


class Abilities:
    def __init__(self, data: Any) -> None:
        self._rows = _rows(data, "name", "warband", "cost", "description")
        if not self._rows:
            raise BadInput(f"it holds no abilities. Use {ABILITIES_FILE} from {WHERE_FROM}.")

    def __len__(self) -> int:
        return len(self._rows)

    def of(self, fighter: Node, warband: list[Node]) -> list[Item]:
        """Those of its faction for which it has every runemark."""
        shared = _factions(fighter).intersection(*map(_factions, warband))
        factions = _factions(fighter)
        marks = set(_runemarks(fighter))
        items = [
            Item(
                f"[{capital(clean(row['cost']))}] {clean(row['name'])}",
                kind=ABILITY,
                text=_for_any_friend(clean(row["description"], LONGEST_RULE), shared),
            )
            for row in self._rows
            if key(clean(row["warband"])) in factions and marks.issuperset(_runemarks(row))
        ]
        check_size(len(items), MOST_ITEMS, "abilities for one fighter")
        return items


def _for_any_friend(wording: str, shared: set[str]) -> str:
    """A faction's runemark limits nothing in a warband whose fighters all have it."""
    return _FACTION.sub(lambda match: "" if key(match[1]) in shared else match[0], wording)
