"""Trench Crusade's battlekit as a list prints it, read into rows."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from sim.engine.errors import BadInput
from sim.engine.words import listed
from sim.files.importing.listing import Item
from sim.files.importing.names import counted, figure, key, pieces, plain
from sim.files.schema import read_as
from sim.systems.trench_crusade.armoury import Battlekit
from sim.systems.trench_crusade.kit_keywords import KitKeyword
from sim.systems.trench_crusade.traits import Trait

Row = dict[str, Any]

# A keyword with a number, and the key that it sets.
_NUMBERED = {
    r"([-+]\d) ?(?:injury dice|(?:dice|d) to injur\w*(?: rolls?)?)": "injury-dice",
    r"([-+]\d) ?(?:injury modifier|to injury rolls?)": "injury-modifier",
    r"([-+]\d) ?(?:dice|(?:dice|d) to hit)": "dice",
    r"automatic \(?(\d+)\)?": "automatic",
    r"cleave \(?(\d)\)?": "cleave",
    r"blast \(?(\d+)\W*": "blast",
    r"armou?r[- ]piercing ?\(?(\d?)\)?": "piercing",
}
_NO_RULE = "consumable", "deployable"

# What a name tells, where the list gives no numbers.
_IMPLIED = {
    "flame": "flamethrower",
    "shotgun": "shotgun",
    "grenade": "grenades",
    "pistol": "pistol",
    "machine gun": "machine gun",
    "great": "great sword",
    "sword": "sword",
    "axe": "sword",
    "dagger": "knife",
    "knife": "knife",
}


@cache
def _by_key() -> dict[str, str]:
    return _names_by_key(Battlekit.book().values())


@cache
def _keywords() -> dict[str, str]:
    return _names_by_key(KitKeyword.book().values())


def _names_by_key(rows: Iterable[Battlekit | KitKeyword]) -> dict[str, str]:
    return {key(name): row.name for row in rows for name in (row.name, *row.also)}


def known(name: str) -> str | None:
    """The bundled item of that name, in the singular or the plural."""
    return _by_key().get(key(name))


def stand_in(item: Item) -> str | None:
    """For a weapon of which the list gives only the name."""
    if "weapon" not in item.kind:
        return None
    return _implied(item) or ("rifle" if _is_ranged(item) else "club")


def _is_ranged(item: Item) -> bool:
    return "ranged" in item.kind or bool(figure(item.line.get("range", "")))


def _implied(item: Item) -> str | None:
    for word, name in _IMPLIED.items():
        if word in plain(item.name) and bool(Battlekit.book()[name].range) == _is_ranged(item):
            return name
    return None


def as_printed(item: Item) -> tuple[Row, str] | None:
    """Its row, and what the row lacks. None if the list gives nothing that can be played."""
    line = item.line
    if "keywords" not in line and ("range" not in line or _implied(item)):
        return None
    _, name = counted(item.name)
    row: Row = {"name": name or item.name} | _sort(item)
    lacking = []
    for printed in pieces(f"{line.get('keywords', '')}, {line.get('modifiers', '')}"):
        keyword = printed
        if ammunition := re.fullmatch(r"(?i)ammunition \((.+)\)", printed):
            row["kind"] = "ammunition"
            keyword = ammunition[1]
        if not _add(row, keyword):
            lacking.append(printed)
    if plain(line.get("rules", "")):
        lacking.append("its own rules")
    does_nothing = row.keys() == {"name", "kind"}
    if does_nothing:
        return None
    try:
        read_as(Battlekit, row)
    except BadInput:
        return None
    return row, listed(lacking, "or")


def _sort(item: Item) -> Row:
    """Its kind, its range and its hands."""
    sort = plain(item.line.get("type", ""))
    reach = item.line.get("range", "")
    inches = figure(reach.rpartition("/")[2]) or figure(reach)  # As in `Melee/12"`.
    melee = "melee" in plain(reach)
    if inches:
        row: Row = {"range": int(inches) if inches % 1 == 0 else inches}
        if melee:
            row["keywords"] = ["pistol"]
        return row
    if melee:
        return {"keywords": ["two-handed"]} if figure(sort) == 2 else {}
    if "shield" in f"{sort} {plain(item.name)}":
        return {"kind": "shield"}
    return {"kind": "armour" if "armo" in sort else "gear"}


def _add(row: Row, printed: str) -> bool:
    """Whether it is a keyword that the row can take."""
    text = re.sub("[−–]", "-", printed.lower())
    for pattern, name in _NUMBERED.items():
        if match := re.fullmatch(pattern, text):
            worn = name == "injury-modifier" and row.get("kind") in ("armour", "shield", "gear")
            row["armour" if worn else name] = int(match[1] or 1)
            return True
    if keyword := _keywords().get(key(text)):
        row["keywords"] = list(dict.fromkeys([*row.get("keywords", ()), keyword]))
        return True
    if trait := Trait.find(text):
        row["gives"] = [*row.get("gives", ()), trait.name]
        return True
    return plain(text) in _NO_RULE


def is_in_the_glossary(rule: str) -> bool:
    """Lists attach to an item the definition of each keyword that it names."""
    stem = re.sub(r"[(\[].*|\d", "", rule)
    numbered = "dice", "injury dice", "injury modifier", "automatic", "cleave", "blast"
    families = *numbered, "armour piercing", "ammunition", "negate", "ignore"
    return key(stem) in _keywords() or key(stem) in map(key, families) or bool(Trait.find(stem))
