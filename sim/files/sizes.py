"""A force's `size`: its roster with more or fewer of its rank and file."""

import math
from typing import Any

from sim.engine.errors import BadInput
from sim.files.values import slug

Entry = dict[str, Any]


def resized(roster: dict[str, Any], system: str, change: int) -> dict[str, Any]:
    """A roster that has been read without fault, with so many models more."""
    key = next(key for key, value in roster.items() if _lists_models(value))
    entries: list[Entry] = roster[key]
    written = [_count(entry, system) for entry in entries]
    counts = written.copy()
    ranks = [n for n, entry in enumerate(entries) if not _is_hero(entry)] or [len(entries) - 1]
    for _ in range(change):
        counts[min(ranks, key=lambda n: (counts[n] + 1) / written[n])] += 1
    for _ in range(-change):
        spare = [n for n in reversed(ranks) if counts[n]]
        if not spare:
            raise BadInput(f"its heroes alone number {sum(counts)}. Ask for that many or more.")
        counts[max(spare, key=lambda n: counts[n] / written[n])] -= 1
    hosts = {slug(str(entry["name"])) for entry, n in zip(entries, counts, strict=True) if n}
    fielded = []
    for entry, before, count in zip(entries, written, counts, strict=True):
        if slug(str(entry.get("joins"))) not in hosts:
            entry = _without(entry, "joins")
        # Battle groups must stay even, so the game deals out newcomers, or after cuts everyone.
        if "group" in entry and count > before:
            fielded += [entry, _counting(_without(entry, "group"), system, count - before)]
        elif count:
            entry = _without(entry, "group") if change < 0 else entry
            entry = _widened(entry, system, count / before)
            fielded.append(_counting(entry, system, count))
    return roster | {key: fielded}


def _lists_models(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(entry, dict) for entry in value)


def _is_hero(entry: Entry) -> bool:
    words = [entry.get("category"), *entry.get("runemarks", ())]
    marked = any(entry.get(key) is True for key in ("leader", "hero", "general"))
    return marked or any(slug(str(word)) in ("character", "hero") for word in words)


def _given(entry: Entry, system: str, key: str) -> Any:
    """An entry may give another value for one edition."""
    return entry.get(system, {}).get(key, entry.get(key))


def _giving(entry: Entry, system: str, key: str, value: int) -> Entry:
    if system in entry:
        return entry | {system: entry[system] | {key: value}}
    return entry | {key: value}


def _count(entry: Entry, system: str) -> int:
    return int(_given(entry, system, "count") or 1)


def _counting(entry: Entry, system: str, count: int) -> Entry:
    return _giving(entry, system, "count", count)


def _widened(entry: Entry, system: str, growth: float) -> Entry:
    """A regiment keeps its shape. One that only grew deeper would become a marching column."""
    files = _given(entry, system, "files")
    if not files or growth <= 1:
        return entry
    return _giving(entry, system, "files", math.ceil(int(files) * math.sqrt(growth)))


def _without(entry: Entry, key: str) -> Entry:
    return {name: value for name, value in entry.items() if name != key}
