"""Brings a TOML document into line with changed data, and leaves the rest of its text alone."""

import re
import textwrap
from typing import Any

import tomlkit
from tomlkit import TOMLDocument
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Comment, InlineTable, Item, Table, Whitespace

from sim.engine.errors import BadInput
from sim.files.disk import parse_toml
from sim.files.values import slug, tidy_keys

Data = dict[str, Any]
Place = tuple[str | int, ...]

WIDTH = 100


def written(data: Data) -> str:
    document = tomlkit.document()
    _sync(document, {}, data, ())
    return _spaced(document.as_string())


def rewritten(text: str, old: Data, new: Data) -> str:
    """`old` is what `text` says, with tidy keys. The result says `new`."""
    try:
        document = tomlkit.parse(text.rstrip("\n") + "\n")
        _sync(document, old, new, ())
        _hoist(document, set(new) - set(old))
        result = _spaced(document.as_string())
        if tidy_keys(parse_toml(result)) == new:
            return result
    except (TOMLKitError, BadInput):
        pass
    # Some layouts, such as dotted keys, cannot take every change. Their comments move to the top.
    return "".join(f"{line}\n" for line in _comments(text)) + written(new)


def _hoist(document: TOMLDocument, added: set[str]) -> None:
    """Move new values above the comments that lead into the first table."""
    body = document.body
    free = 0
    for index, (key, item) in enumerate(body):
        if key and not isinstance(item, Table | AoT):
            if key.key in added and free:
                body.insert(free, body.pop(index))
                after = body[index + 1][1] if index + 1 < len(body) else None
                if isinstance(body[index][1], Comment):
                    _close_up(after)
            free = free + 1 if key.key in added and free else index + 1


def _close_up(item: object) -> None:
    """Take away the blank line that tomlkit puts between a new value and the next table."""
    if isinstance(item, Table | AoT):
        item.trivia.indent = ""
        inside = item[:1] if isinstance(item, AoT) else [v for _, v in item.value.body[:1]]
        for first in inside:
            _close_up(first)


def _comments(text: str) -> list[str]:
    return [line[line.index("#") :] for line in text.splitlines() if "#" in line]


def _spaced(text: str) -> str:
    """A blank line before each heading that follows a value."""
    lines = [""]
    quoted = False
    for line in text.rstrip("\n").split("\n"):
        before = lines[-1].strip()
        if not quoted and re.match(r"\[\[?[A-Za-z]", line):
            lines += [""] * bool(before and before[0] not in "#[")
        quoted ^= (line.count('"""') + line.count("'''")) % 2 == 1
        lines.append(line)
    return "\n".join(lines[1:]) + "\n"


def _sync(table: Any, old: Data, new: Data, place: Place) -> None:
    spelt = {slug(key): key for key in table}
    for key in old:
        if key not in new:
            _drop(table, spelt[key])
    for key, value in new.items():
        if key in old and old[key] == value and type(old[key]) is type(value):
            continue
        item = table[spelt[key]] if key in old else None
        if isinstance(value, dict) and isinstance(old.get(key), dict) and _is_open(item):
            _sync(item, old[key], value, (*place, key))
            if key == "rows" and isinstance(item, Table):
                _reorder(item, list(value))
            if not value and isinstance(item, Table) and item.is_super_table():
                table[spelt[key]] = tomlkit.table()
        elif isinstance(item, AoT) and _are_tables(value):
            _sync_entries(item, old[key], value, (*place, key))
        else:
            fresh = _item(value, (*place, key))
            if item is not None and isinstance(fresh, Table | AoT) != isinstance(item, Table | AoT):
                _drop(table, spelt[key])
            notes = _trailing(table, take=True) if isinstance(table, Table) else []
            table[spelt.get(key, key)] = fresh
            if notes:
                _last_table(table).value.body.extend((None, note) for note in notes)


def _reorder(table: Table, keys: list[str]) -> None:
    """A dice table's rows read from low to high, whichever was added last."""
    spelt = {slug(key): key for key in table}
    if list(spelt) != keys:
        notes = _trailing(table, take=True)
        for key in (spelt[key] for key in keys):
            item = table.item(key)
            table.remove(key)
            table.append(key, item)
        _last_table(table).value.body.extend((None, note) for note in notes)


def _is_open(item: object) -> bool:
    return isinstance(item, dict) and not isinstance(item, InlineTable)


def _are_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _sync_entries(entries: AoT, old: list[Data], new: list[Data], place: Place) -> None:
    old = old.copy()
    while len(old) > len(new):
        gone = next((n for n, entry in enumerate(new) if entry != old[n]), len(new))
        notes = _trailing(entries[gone])
        if gone:
            _last_table(entries[gone - 1]).value.body.extend((None, note) for note in notes)
        else:
            entries[1].trivia.indent += "".join(note.as_string() for note in notes).lstrip("\n")
        del entries[gone], old[gone]
    for n, entry in enumerate(new):
        if n >= len(old):
            notes = _trailing(entries[-1], take=True)
            entries.append(_table(entry, (*place, n)))
            _last_table(entries[-1]).value.body.extend((None, note) for note in notes)
        elif entry != old[n]:
            _sync(entries[n], old[n], entry, (*place, n))


def _last_table(table: Table) -> Table:
    last = table.value.body[-1][1] if table.value.body else None
    last = last[-1] if isinstance(last, AoT) and last else last
    return _last_table(last) if isinstance(last, Table) else table


def _trailing(table: Table, take: bool = False) -> list[Item]:
    """The comments at a table's foot, which are about whatever comes next."""
    body = _last_table(table).value.body
    start = len(body)
    while start and isinstance(body[start - 1][1], Comment | Whitespace):
        start -= 1
    while start < len(body) and isinstance(body[start][1], Comment):
        start += 1  # With no blank line above them, they are the table's own.
    notes = [item for _, item in body[start:]]
    if not any(isinstance(note, Comment) for note in notes):
        return []
    if take:
        del body[start:]
    return notes


def _drop(table: Any, key: str) -> None:
    """Remove a key, but not the comments that follow it."""
    item = table[key]
    item = item[-1] if isinstance(item, AoT) and item else item
    notes = _trailing(item) if isinstance(item, Table) else []
    if not notes or not isinstance(table, Table | TOMLDocument):
        del table[key]
        return
    body = (table.value if isinstance(table, Table) else table).body
    index = max(n for n, (name, _) in enumerate(body) if name and name.key == key)
    del table[key]
    body[index] = None, Whitespace("".join(note.as_string() for note in notes), fixed=True)


def _table(data: Data, place: Place) -> Table:
    table = tomlkit.table(is_super_table=True if place == ("rules",) and data else None)
    _sync(table, {}, data, place)
    return table


def _item(value: Any, place: Place) -> Item:
    """As the bundled files would write it."""
    if isinstance(value, dict):
        section = place[0] == "rules" and len(place) <= 2
        if section or len(place) == 1 or place[-1] in ("roster", "rows"):
            return _table(value, place)
    if _are_tables(value) and len(place) <= 4 and place[0] != "start":
        entries = tomlkit.aot()
        for n, entry in enumerate(value):
            entries.append(_table(entry, (*place, n)))
        return entries
    text = spelt_out(value)
    if isinstance(value, list) and len(text) + len(str(place[-1])) + 3 > WIDTH:
        lines = [""]
        for each in map(spelt_out, value):
            if lines[-1] and (len(lines[-1]) + len(each) + 3 > WIDTH or each[0] == "{"):
                lines.append("")
            lines[-1] += f" {each},"
        text = "[\n" + textwrap.indent("\n".join(lines), " ") + "\n]"
    return tomlkit.value(text)


def spelt_out(value: Any) -> str:
    """A value as TOML, on one line."""
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(key).as_string()} = {spelt_out(v)}" for key, v in value.items())
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(spelt_out, value))}]"
    return str(tomlkit.item(value).as_string())
