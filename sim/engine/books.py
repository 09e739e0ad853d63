"""A rule book's tables, as data: weapons, armour, special rules, spells and abilities.

Each game has a subclass of `Row` for each of its tables, and the bundled rows are in
`assets/books/`. A roster names a bundled row, or writes one of its own in the same form.
"""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, lru_cache
from typing import Any, ClassVar, Self

from pydantic import TypeAdapter

from sim.engine.rule import option
from sim.home import ASSETS

BOOKS = ASSETS / "books"
_BRACKET = re.compile(r"(.*?)\s*(?:\((.+)\)|\s([+-]?\d+)\+?\"?)")


def spelling(name: str) -> str:
    """The same for `Light Armour`, `light-armour` and `LIGHT_ARMOUR`."""
    return re.sub(r"[\W_]+", "", name.casefold())


@dataclass(frozen=True, kw_only=True)
class Row:
    """A subclass is `@saved`, since a profile keeps the rows that its roster wrote."""

    table: ClassVar[str]
    """Its file in `assets/books/`, such as `mordheim/equipment`."""
    what: ClassVar[str] = "item"
    """As in "… is not a known item"."""

    name: str
    about: str = option("", "What its card says; worded from its numbers if left out")
    also: tuple[str, ...] = option((), "Other names that army lists give it")
    bracket: str = option("", "The key that a number after its name sets, as in `Fly (9)`")

    @classmethod
    def book(cls) -> dict[str, Self]:
        """The bundled rows by name, in the order of their file."""
        return _book(cls)  # type: ignore[arg-type,return-value]

    @classmethod
    def find(cls, name: str) -> Self | None:
        """A bundled row, however its name is spelt, with any bracket filled in."""
        return _find(cls, name)  # type: ignore[arg-type,return-value]

    @classmethod
    def called(cls, names: Iterable[str], own: Sequence[Self] = ()) -> tuple[Self, ...]:
        """The rows behind the names in a profile, which keeps its roster's `own`."""
        written = {row.name: row for row in own}
        return tuple(filter(None, (written.get(name) or cls.find(name) for name in names)))

    @property
    def bundled(self) -> bool:
        return type(self).find(self.name) == self

    def with_bracket(self, text: str) -> Self | None:
        """None if it takes no such bracket. A table whose brackets hold words overrides this."""
        number = re.fullmatch(r"\s*([+-]?\d{1,3})\s*[+\"]?\s*", text)
        if not self.bracket or not number:
            return None
        value: Any = int(number[1])
        key = self.bracket.replace("-", "_")
        limits = next(field.metadata for field in fields(self) if field.name == key)
        least = limits.get("least")
        most = limits.get("most")
        if (least is not None and value < least) or (most is not None and value > most):
            return None
        return replace(self, name=f"{self.name} ({value})", **{key: value})

    def fault(self) -> str:
        """What makes no sense in a row whose numbers are each within their limits."""
        return ""


def names_of(rows: Iterable[Row]) -> tuple[str, ...]:
    return tuple(row.name for row in rows)


def _underscored(data: Any) -> Any:
    if isinstance(data, dict):
        return {key.replace("-", "_"): _underscored(value) for key, value in data.items()}
    return [_underscored(each) for each in data] if isinstance(data, list) else data


def bundled_data(kind: type[Row]) -> list[dict[str, Any]]:
    """Each row as a roster would write it. The file has one table for each, under its name."""
    tables = tomllib.loads((BOOKS / f"{kind.table}.toml").read_text(encoding="utf-8"))
    return [{"name": name, **table} for name, table in tables.items()]


@cache
def _book(kind: Any) -> dict[str, Row]:
    adapter = TypeAdapter(kind)
    rows = (adapter.validate_python(_underscored(data)) for data in bundled_data(kind))
    return {row.name: row for row in rows}


@cache
def _spellings(kind: Any) -> dict[str, Row]:
    rows = _book(kind).values()
    others = {spelling(name): row for row in rows for name in row.also}
    return others | {spelling(row.name): row for row in rows}


@lru_cache(maxsize=4096)
def _find(kind: Any, name: str) -> Row | None:
    if row := _spellings(kind).get(spelling(name)):
        return row
    if not (match := _BRACKET.fullmatch(name.strip())):
        return None
    row = _spellings(kind).get(spelling(match[1]))
    return row and row.with_bracket(match[2] or match[3])
