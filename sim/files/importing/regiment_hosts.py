"""The unit in which each imported character starts. No list says, so it is the likeliest one."""

from collections import Counter
from typing import Any

from sim.engine.words import numbered
from sim.files.schema import read_as
from sim.systems.regiments.armies import Entry, why_not_join
from sim.systems.regiments.editions import EIGHTH, OLD_WORLD
from sim.systems.regiments.troops import Troop

SMALLEST_HOST = 3
MOST_IN_ONE_UNIT = 3
_WOULD_BE_LOST = "scouts", "ambushers", "vanguard"
"""A unit cannot use these with a character who lacks them."""


def join_characters(entries: list[dict[str, Any]], eighth: bool) -> None:
    """Fighters go with the costliest unit that fights, and wizards with one that shoots."""
    _tell_apart(entries)
    rules = EIGHTH if eighth else OLD_WORLD
    troops = [read_as(Entry, _given(each)).troop("", "", rules) for each in entries]
    guests: Counter[str] = Counter()
    for entry, hero in zip(entries, troops, strict=True):
        able = [h for h in troops if _suits(hero, h) and guests[h.name] < MOST_IN_ONE_UNIT]
        if able:
            host = max(able, key=lambda host: _appeal(hero, host, guests[host.name]))
            entry["joins"] = host.name
            guests[host.name] += 1


def _tell_apart(entries: list[dict[str, Any]]) -> None:
    """Number the units that share a name, since `joins` and the log know a unit by its name."""
    names = numbered([entry["name"] for entry in entries], str.casefold)
    for entry, name in zip(entries, names, strict=True):
        entry["name"] = name


def _given(table: dict[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in table.items() if value is not None}
    return {key: _given(it) if isinstance(it, dict) else it for key, it in given.items()}


def _suits(hero: Troop, host: Troop) -> bool:
    if not hero.character or host.count < SMALLEST_HOST or why_not_join(hero, host):
        return False
    alike = (hero.infantry and host.infantry) or (hero.mounted and host.mounted)
    keeps_up = hero.stats.m >= host.stats.m - 1 and bool(hero.fly) == bool(host.fly)
    return alike and keeps_up and all(hero.has(it) for it in _WOULD_BE_LOST if host.has(it))


def _appeal(hero: Troop, host: Troop, guests: int) -> tuple[bool, float]:
    return bool(host.missile) == hero.wizard, host.points * host.count / (1 + guests)
