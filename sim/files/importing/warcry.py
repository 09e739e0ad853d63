"""A listed unit as an entry in a Warcry roster."""

import re
from dataclasses import replace
from typing import Any

from sim.files.importing.ledger import Ledger
from sim.files.importing.listing import RULE, Item, Line, Listing, Unit
from sim.files.importing.names import figure, key, keyed, plain, without_notes
from sim.files.importing.warcry_wording import cost_and_name, row_of
from sim.systems.warcry.fighters import CORE_OFFERS, MOST_ABILITIES, Entry, Runemark, Weapon
from sim.systems.warcry.talents import UNIVERSAL, Talent

_MOST_POINTS = 1000
_RUNEMARKS = keyed(Runemark, hero="leader, heroes", monster="gargantuan", icon="icon bearer")
_UNIVERSAL = keyed([*UNIVERSAL, "Inspiring Presence"])


def _bare(name: str) -> str:
    """An ability without its cost and its runemarks."""
    return key(without_notes(name))


def played(rule: str) -> bool:
    """Whether a rule of the whole force is part of the core game."""
    return _bare(rule) in _UNIVERSAL


def share_out(listing: Listing) -> list[Item]:
    """Give each fighter its faction's abilities, where they are listed for the whole force.

    Returns what has no effect in battle: headings, and abilities that nobody here may use.
    """
    idle = []
    for item in list(listing.items):
        if cost_and_name(item.name)[0] and re.search(r"(?i)\(faction\b", item.name):
            users = [unit for unit in listing.units if _may_use(unit, item)]
            for unit in users:
                unit.items.append(replace(item))
        elif _is_heading(item) and re.search(r"(?i)\babil\w+s\b", item.name):
            users = []
        else:
            continue
        listing.items.remove(item)
        if not users:
            idle.append(item)
    return idle


def _is_heading(item: Item) -> bool:
    return item.kind == RULE and not plain(item.text)


def _may_use(unit: Unit, ability: Item) -> bool:
    """Its name ends as in `(Faction: Iron Golem, Leader)`."""
    faction, *runemarks = ability.name.rpartition("(")[2].partition(":")[2].rstrip(")").split(",")
    names = [*unit.tags, *(item.name for item in unit.items)]
    signs = {_RUNEMARKS.get(key(name), key(name)) for name in names}
    of_the_faction = key(faction) in signs or not unit.tagged("ally", "allies", "thrall")
    return of_the_faction and all(_RUNEMARKS.get(key(m), key(m)) in signs for m in runemarks)


def _ability(item: Item) -> str | dict[str, Any] | None:
    """A bundled ability's name, or the row that its wording gives."""
    if bundled := Talent.find(without_notes(item.name)):
        return bundled.name
    row = row_of(item.name, item.text)
    return row if row and key(row["name"]) not in map(key, CORE_OFFERS) else None


def entry(unit: Unit, ledger: Ledger) -> dict[str, Any]:
    line = unit.lines[-1]  # A choice of weapons may bring its own stat line.
    ledger.use(line)
    rows = [item.line for item in unit.items if item.kind.startswith("damage")]
    fresh = min(
        rows, key=lambda row: int(re.findall(r"\d{1,4}|$", row["name"])[0] or 0), default={}
    )
    if rows:
        ledger.stand_in("its damage table", "unhurt throughout")
    marks = [_RUNEMARKS[key(tag)] for tag in unit.tags if key(tag) in _RUNEMARKS]
    weapons = []
    talents: dict[str, str | dict[str, Any]] = {}
    for item in unit.items:
        if {"attacks", "strength"} <= item.line.keys():
            weapons.append(_weapon(item, fresh, ledger))
        elif _bare(item.name) in _RUNEMARKS:
            marks.append(_RUNEMARKS[_bare(item.name)])
        elif item.kind.startswith("damage") or played(item.name):
            pass
        elif (talent := _ability(item)) and len(talents) < MOST_ABILITIES:
            if talents.setdefault(_bare(item.name), talent) != talent:
                continue
        else:
            continue
        ledger.play(item)
    if not weapons:
        ledger.stand_in("no weapon", "1 attack at Strength 3")
    move = line.get("move", "")
    return {
        "name": unit.name,
        "count": unit.count,
        "leader": unit.tagged("leader") and not unit.tagged("ally", "allies"),
        "move": ledger.fit(Entry, "move", move if figure(move) else fresh.get("move", move)),
        "toughness": ledger.fit(Entry, "toughness", line.get("toughness")),
        "wounds": ledger.fit(Entry, "wounds", line.get("wounds")),
        "points": max(0, min(_MOST_POINTS, round(unit.points / unit.count))),
        "runemarks": list(dict.fromkeys(marks)),
        "abilities": list(talents.values()),
        "base": "60mm" if Runemark.MONSTER in marks else None,
        "weapons": weapons or [{"name": "Unarmed"}],
    }


def _weapon(item: Item, fresh: Line, ledger: Ledger) -> dict[str, Any]:
    line = item.line
    name = item.line["name"] or item.name or "Weapon"
    reach = [int(n) for n in re.findall(r"\d{1,3}", line.get("range", ""))] or [1]
    damage = re.findall(r"\d{1,3}", line.get("damage", "") + " " + fresh.get("damage", ""))
    hit, critical = [*damage, *damage[-1:], "-", "-"][:2]
    far = min(60, max(1, *reach))
    return {
        "name": name,
        "range": far,
        "min-range": min(reach) if len(reach) > 1 and min(reach) < far else None,
        "attacks": ledger.fit(Weapon, "attacks", line["attacks"], f"{name}'s attacks"),
        "strength": ledger.fit(Weapon, "strength", line["strength"], f"{name}'s Strength"),
        "damage": ledger.fit(Weapon, "damage", hit, f"{name}'s damage"),
        "critical": ledger.fit(Weapon, "critical", critical, f"{name}'s critical damage"),
    }


def profile(entry: dict[str, Any]) -> dict[str, Any]:
    return {name: entry[name] for name in ("move", "toughness", "wounds", "weapons")}
