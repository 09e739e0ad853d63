"""What a regiment's items and rules add up to: for its models, their mounts and their champion."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, NamedTuple

from sim.engine.books import BOOKS, names_of
from sim.engine.words import listed
from sim.files.importing.ledger import Ledger
from sim.files.importing.listing import ATTACHED, IN_THE_RANKS, RULE, Item, Line, Unit
from sim.files.importing.names import key, notes_of, plain, singular_words, without_notes
from sim.files.importing.regiment_rows import limited, row_named, rows_of
from sim.files.schema import as_written
from sim.geometry.bases import Base
from sim.systems.regiments.row_effects import STRIKING
from sim.systems.regiments.rows import CLOSE_ORDER, MUSICIAN, SHIELD, STANDARD, Kit, Special
from sim.systems.regiments.troops import Category, Stats, Troop, TroopType

_COMMAND = STANDARD, MUSICIAN
_FIGURES = {"save", "save_bonus", "fly", "magic_resistance"}
"""A row that sets only these is written as the entry's own figures."""
_MOUNTS_RULES = "any special rules of its "
_NOT_FOR_THE_MOUNT = re.compile(r"(?i)not apply to .*mount")


@dataclass(frozen=True)
class Rows:
    """A unit's stat lines, with those of the one who fights and of whatever carries him."""

    all: list[Line]
    fighter: Line
    steed: Line | None
    ridden: list[Line]
    """The steed's, and the first of a mount that is listed apart, which may be a chariot's."""
    champion: Line | None = None
    crew: list[Line] = field(default_factory=list)
    """Those who fight from the same base, besides."""

    def named(self, words: str) -> list[Line]:
        """Those that a note such as `Archers and Master only` speaks of."""
        named = []
        for part in re.split(r"(?i)\band\b|[&,/]| - ", words):
            wanted = set(singular_words(part)) - {"only", "the"}
            rows = [row for row in self.all if wanted <= set(singular_words(row["name"]))]
            if wanted and rows:
                named.append(min(rows, key=lambda row: len(row["name"])))
            elif wanted == {"rider"}:
                named.append(self.fighter)
            elif wanted == {"mount"} and self.steed:
                named.append(self.steed)
            elif wanted == {"champion"} and self.champion:
                named.append(self.champion)
        return named


class Reading(NamedTuple):
    """What an item is played as, and whose it is."""

    rows: list[Special]
    exact: bool
    whose: Literal["unit", "champion", "another"] = "unit"
    owner: str = ""

    @property
    def words(self) -> str:
        return listed([row.stem for row in self.rows])

    @property
    def lacks(self) -> str:
        return listed([row.lacks for row in self.rows if row.lacks])


@dataclass
class Outfit:
    rows: list[Special] = field(default_factory=list)

    def add(self, rows: Iterable[Special]) -> None:
        self.rows += [row for row in rows if row.name not in names_of(self.rows)]

    def troop(self) -> Troop:
        """Enough of one to ask what it fights with."""
        kit = tuple(row.name for row in self.rows if isinstance(row, Kit))
        specials = tuple(row.name for row in self.rows if not isinstance(row, Kit))
        base = Base("square", 1, 1)
        own = tuple(row for row in self.rows if not row.bundled)
        bare = Troop("", "", "", Category.CORE, TroopType.INFANTRY, base, Stats())
        return replace(bare, kit=kit, specials=specials, own=own)

    def written(self, figures_too: bool) -> dict[str, Any]:
        """Its rows as a roster writes them, without those that say nothing."""
        idle = ["hand weapon"]
        if not any(row.open_order for row in self.rows):
            idle.append(CLOSE_ORDER)
        rows = [row for row in self.rows if row.name not in idle]
        rows = [row for row in rows if figures_too or not _is_a_figure(row)]

        def form(row: Special) -> Any:
            return row.name if row.bundled else {"name": row.name} | as_written(row)

        return {
            "equipment": [form(row) for row in rows if isinstance(row, Kit)],
            "special": [form(row) for row in rows if not isinstance(row, Kit)],
        }


def _is_a_figure(row: Special) -> bool:
    plain_row = row.name != SHIELD and not row.includes and not row.more
    return plain_row and bool(row.changes) and row.changes.keys() <= _FIGURES


def outfits_of(
    unit: Unit, items: list[Item], rows: Rows, edition: str, ledger: Ledger
) -> tuple[Outfit, Outfit]:
    """The unit's, and what its champion has besides."""
    known: dict[Item, Reading] = {}
    for item in items:
        if item.kind == IN_THE_RANKS:
            ledger.stand_in(item, rows.fighter["name"] or "the rest")
        if reading := _read(item, rows, edition):
            known[item] = reading
    bearers = _bearers(unit, {item: it for item, it in known.items() if it.whose == "unit"})
    outfit = Outfit()
    champions = Outfit()
    for item, reading in known.items():
        if 2 * bearers[item] > unit.count:
            outfit.add(reading.rows)
        elif reading.whose == "champion":
            champions.add(reading.rows)
    troops = {"unit": outfit.troop(), "champion": Outfit([*outfit.rows, *champions.rows]).troop()}
    for item, reading in known.items():
        share = f"{bearers[item]} of {unit.count} models have it"
        if item.kind == IN_THE_RANKS:
            continue
        troop = troops.get(reading.whose, troops["unit"])
        if not all(
            row.name in names_of(troop.rows) or row.name == "hand weapon" for row in reading.rows
        ):
            ledger.leave_out(
                item, f"it is only for {reading.owner}" if reading.owner else f"only {share}"
            )
        elif _is_spare(troop, reading.rows[0]):
            ledger.leave_out(item, "it fights with another weapon")
        elif 0 < bearers[item] < unit.count:
            ledger.stand_in(item, f"{reading.words} for all, though only {share}")
        elif reading.lacks:
            ledger.stand_in(item, f"printed, but for {reading.lacks}")
        else:
            ledger.take(item, reading.words, reading.exact)
    return outfit, champions


def _is_spare(troop: Troop, row: Special) -> bool:
    """Whether it is a weapon that is never used, beside a better one."""
    if not isinstance(row, Kit) or row.one_attack or row.last_hits:
        return False
    if row.range:
        used = [troop.missile, troop.breath]
    elif row.is_weapon:
        used = [troop.weapon_for(charging, row.who == "mount") for charging in (False, True)]
    else:
        return False
    return row.name not in names_of(filter(None, used))


def _bearers(unit: Unit, known: dict[Item, Reading]) -> Counter[Item]:
    """How many models have each item. A list may give one weapon to a unit in several lots."""
    models: Counter[str] = Counter()
    for item, reading in known.items():
        for row in reading.rows:
            serves_all = row.name in _COMMAND or row.who == "unit"
            models[row.name] += unit.count if serves_all else item.bearers or unit.count
    return Counter({item: min(models[row.name] for row in it.rows) for item, it in known.items()})


def _read(item: Item, rows: Rows, edition: str) -> Reading | None:
    if item.kind in (ATTACHED, "spell"):
        return None
    if item.name.startswith(_MOUNTS_RULES):
        return _of_a_mount(item.name.removeprefix(_MOUNTS_RULES), rows, edition)
    name, owners, limit = _parted(item, rows)
    found = rows_of(replace(item, name=name))
    if not found or not all(row.plays_in(edition) for row in found.things):
        return None
    things = [limited(row, limit) if limit else row for row in found.things]
    if item.kind == IN_THE_RANKS:
        return Reading(things, True) if things[0].name in _COMMAND else None
    if item.weapon and _strikes(things[0]):
        return None  # It is that weapon's, and each weapon's row has its own already.
    if rows.steed and things[0].name == "spear":
        things = [Kit.book()["cavalry spear"]]
    reading = Reading(things, found.exact)
    for words in owners:
        reading = _for(reading, words, rows)
    return reading


def _parted(item: Item, rows: Rows) -> tuple[str, list[str], str]:
    """Its name without the notes that say whose it is; those notes; and a limit to one weapon."""
    owners = [item.owner] if item.owner else []
    kept = []
    limit = ""
    for note in notes_of(item.name):
        value = ""
        rest = note
        if match := re.fullmatch(r"\s*([-+]?[\dD+]+)\s*(?:[,;]| - )\s*(.+)", note):
            value = match[1]
            rest = match[2]
        weapon = row_named(re.sub(r"(?i)\s*\bonly\b", "", rest))
        only = bool(re.search(r"(?i)\bonly\b", rest))
        if _NOT_FOR_THE_MOUNT.search(rest):
            owners.append("rider")
        elif only and isinstance(weapon, Kit) and (weapon.range or weapon.is_weapon):
            limit = "shooting only" if weapon.range else "combat only"
        elif only or plain(rest) == "champion" or (rows.named(rest) and not _names_enemies(item)):
            owners.append(rest)
        else:
            value = note
        kept += [value] * bool(value)
    return without_notes(item.name) + "".join(f" ({note})" for note in kept), owners, limit


def _names_enemies(item: Item) -> bool:
    row = row_named(without_notes(item.name))
    return bool(row and row.bracket == "against")


def _strikes(row: Special) -> bool:
    """Whether it changes blows, so that it matters who on the base has it."""
    if isinstance(row, Kit) and row.range:
        return False
    return any(STRIKING & clause.changes.keys() for clause in row.clauses)


def _for(reading: Reading, words: str, rows: Rows) -> Reading:
    """A mount's armour and its wings serve its rider. Its weapons do not."""
    named = rows.named(words)
    first = reading.rows[0]
    ridden = any(row in rows.ridden for row in named)
    if rows.fighter in named:
        alone = rows.steed and not ridden and _strikes(first) and first.who == "model"
        if alone and not isinstance(first, Kit):
            return reading._replace(rows=[limited(row, "rider only") for row in reading.rows])
        return reading
    if ridden:
        things = [limited(row, "mount only") if _strikes(row) else row for row in reading.rows]
        return reading._replace(rows=things)
    carried = first.who == "unit" and key(words) == key("standard bearer")
    shot = isinstance(first, Kit) and first.range and any(row in rows.crew for row in named)
    if carried or shot:
        return reading
    owner = re.sub(r"(?i)^[\W\d]+|\s*\bonly\b", "", words).strip() or "some"
    if rows.champion and rows.champion in named:
        return reading._replace(whose="champion", owner=owner)
    return reading._replace(whose="another", owner=owner)


@cache
def _mounts() -> dict[str, list[str]]:
    table = tomllib.loads((BOOKS / "regiments/mounts.toml").read_text(encoding="utf-8"))
    return {key(name): items for name, items in table.items()}


def _of_a_mount(name: str, rows: Rows, edition: str) -> Reading | None:
    names = _mounts().get(key(name), []) if edition == "old-world" and rows.steed else []
    items = (Item(each, kind=RULE, owner="mount") for each in names)
    things = [row for item in items if (it := _read(item, rows, edition)) for row in it.rows]
    return Reading(things, True) if things else None
