"""Tables that the player supplies, for lists that hold no stat lines of their own."""

from collections.abc import Callable, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from sim.engine.errors import BadInput
from sim.engine.words import count
from sim.files import kinds
from sim.files.disk import blaming, first_bytes, naming_its_kind, read_text
from sim.files.importing import stat_table, warcry_data
from sim.files.importing.containers import LARGEST, read_tree
from sim.files.inputs import same_file
from sim.files.writing import user_folder, write_text

T = TypeVar("T", bound=Sized)


@dataclass(frozen=True)
class Table(Generic[T]):
    kind: kinds.Kind
    file_name: str
    parse: Callable[[Any], T]
    holds: tuple[str, str]
    """What it has one of, and several."""

    def read(self, path: Path) -> T:
        with blaming(path), naming_its_kind(path, self.kind, kinds.ARMY_LIST):
            return self.parse(read_tree(path))


UNITS = Table(kinds.STAT_TABLE, stat_table.FILE_NAME, stat_table.StatTable, ("unit", "units"))
FIGHTERS = Table(
    kinds.FIGHTERS, warcry_data.FIGHTERS_FILE, warcry_data.Fighters, ("fighter", "fighters")
)
ABILITIES = Table(
    kinds.ABILITIES, warcry_data.ABILITIES_FILE, warcry_data.Abilities, ("ability", "abilities")
)
_TABLES: tuple[Table[Any], ...] = UNITS, FIGHTERS, ABILITIES


@dataclass(frozen=True)
class Shelf:
    """Where one list's tables are looked for: `given` is the one that `--stats` named."""

    given: Path | None = None
    beside: Path | None = None

    def stats(self, table: Table[T]) -> T | None:
        if self.given and not self.given.exists():
            raise BadInput(f"--stats {self.given}: there is no such file.")
        return table.read(self.given) if self.given else self.find(table)

    def find(self, table: Table[T]) -> T | None:
        """Beside the named table, or else beside the list, or else the one that is kept."""
        for folder in (self.given and self.given.parent, self.beside, user_folder()):
            if folder and (path := folder / table.file_name).is_file():
                return table.read(path)
        return None


def _table_in(path: Path) -> Table[Any] | None:
    kind = kinds.kind_of(first_bytes(path))
    return next((table for table in _TABLES if table.kind is kind), None)


def is_stat_table(path: Path) -> bool:
    return _table_in(path) is not None


@dataclass(frozen=True)
class Kept:
    table: Table[Any]
    path: Path
    units: int

    @property
    def summary(self) -> str:
        return (
            f"it is {self.table.kind.what}, with {count(self.units, *self.table.holds)}. "
            "It is kept, and that builder's lists will use it from now on."
        )


def keep_table(path: Path) -> Kept:
    """Copy a table to where later imports look, once it has proved sound."""
    table = _table_in(path) or UNITS
    kept = Kept(table, user_folder() / table.file_name, len(table.read(path)))
    if not same_file(path, kept.path):
        write_text(kept.path, read_text(path, LARGEST))
    return kept
