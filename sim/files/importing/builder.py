"""Lists from Old World Builder. They hold no stat lines, so the player supplies its table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from sim.engine.errors import BadInput
from sim.engine.words import capital, listed
from sim.files.disk import blaming
from sim.files.importing.containers import number, tables
from sim.files.importing.listing import (
    ATTACHED,
    IN_THE_RANKS,
    MOST_ITEMS,
    MOST_UNITS,
    RULE,
    Item,
    Line,
    Listing,
    Unit,
    check_size,
)
from sim.files.importing.names import clean, pieces, plain, singular_words, without_notes
from sim.files.importing.stat_table import FILE_NAME, StatTable

Node = dict[str, Any]

MEND = "Use a newer stat table."
NO_TABLE = (
    f"a list from Old World Builder has no stat lines. Get that project's {FILE_NAME}, and "
    "import it or drop it on the window first, or name it with --stats."
)

CHARACTERS = "characters", "lords", "heroes"
SECTIONS = *CHARACTERS, "core", "special", "rare", "mercenaries", "allies"
_GROUPS = "equipment", "armor", "options", "command", "mounts"
_GAMES = {"the old world": "old-world", "warhammer fantasy 8": "fantasy-8th"}


def is_list(data: Any) -> bool:
    return isinstance(data, dict) and "game" in data and not data.keys().isdisjoint(SECTIONS)


def choose(lists: list[Node], wanted: str) -> Node:
    """One of a backup's lists, by its name or its number from 1."""
    names = [clean(each.get("name")) for each in lists]
    for n, name in enumerate(names):
        if wanted.strip() == str(n + 1) or (wanted and plain(wanted) == plain(name)):
            return lists[n]
    if len(lists) == 1 and not wanted:
        return lists[0]
    shown = listed([f"{n} ({name})" for n, name in enumerate(names[:30], 1)], "or")
    raise BadInput(f"it holds {len(lists)} lists. Say which, with `birnam import --list`: {shown}.")


def system_of(data: Node) -> str:
    game = clean(data.get("game"))
    if plain(game) not in _GAMES:
        raise BadInput(
            f"game: this list is for {game or 'an unnamed game'}, which Birnam does not play. "
            "Import one for The Old World."
        )
    return _GAMES[plain(game)]


@dataclass(frozen=True)
class _Army:
    """`composition` is the army list that it was chosen from. Some choices belong to only one."""

    name: str
    composition: str
    stats: StatTable


@dataclass(frozen=True)
class _Choice:
    """`owner` is the champion or the mount that it was chosen for."""

    group: str
    node: Node
    owner: str = ""

    @property
    def name(self) -> str:
        return _shown(self.node.get("name_en"))

    @property
    def stack(self) -> int | None:
        """How many were taken, if it is taken by number."""
        stacks = self.node.get("stackable") or self.node.get("stackableCount")
        if not stacks or self.group == "magic":  # A magic item has an `amount` instead.
            return None
        return max(0, int(number(self.node, "stackableCount") or number(self.node, "minimum")))

    def cost(self, unit: Unit) -> float:
        node = self.node
        points = number(self.node, "points")
        if self.stack is not None:
            return points * self.stack
        if not unit.tagged("characters") and not self.owner:
            for_units = "perModelPoints" if node.get("perModel") else "perUnitPoints"
            points = number(node, for_units) or points
        points *= number(node, "amount") or 1
        if node.get("perModel") and not (self.owner and self.group == "magic"):
            points *= unit.count
        return points


def read(data: Node, stats: StatTable | None) -> Listing:
    if not stats:
        raise BadInput(NO_TABLE)
    entries = [entry for section in SECTIONS for entry in tables(data, section)]
    check_size(sum(1 + len(tables(each, "detachments")) for each in entries), MOST_UNITS, "units")
    name = clean(data.get("army"))
    army = _Army(name, clean(data.get("armyComposition")) or name, stats)
    units = []
    for section in SECTIONS:
        for n, entry in enumerate(tables(data, section), 1):
            with blaming(f"{section}[{n}]"):
                units.append(_unit(entry, clean(entry.get("unitType")) or section, army))
    faction = capital(name.replace("-", " "))
    return Listing(clean(data.get("name")), system_of(data), units, faction, mend=MEND)


def unit_of(entry: Node, section: str, army: str, stats: StatTable) -> Unit:
    return _unit(entry, section, _Army(army, army, stats))


def _shown(name: object) -> str:
    return clean(re.sub(r"\{[^{}]*\}|\*", "", clean(name)))


def _choices(entry: Node, army: _Army) -> list[_Choice]:
    """A list names every possible choice. These are the ones that were made, and that count."""
    magic = {plain(choice.name) for choice in _magic(entry, "")}

    def counts(choice: _Choice) -> bool:
        node = choice.node
        only_in = node.get("armyComposition") or army.composition
        needs = plain(clean(node.get("requiredMagicItem")))
        if army.composition not in (only_in if isinstance(only_in, list | dict) else [only_in]):
            return False
        if needs and needs not in magic:
            return False
        if choice.stack is not None:
            return choice.stack > 0
        return any(node.get(flag) for flag in ("active", "alwaysActive", "equippedDefault"))

    def made(holder: Node, owner: str) -> Iterator[_Choice]:
        for group in _GROUPS:
            for choice in filter(counts, (_Choice(group, n, owner) for n in tables(holder, group))):
                yield choice
                someone = group in ("command", "mounts") or army.stats.exactly(choice.name)
                yield from made(choice.node, without_notes(choice.name) if someone else owner)
        yield from _magic(holder, owner)

    # The builder remembers the command of a unit that has become a detachment, and ignores it.
    if any(n.get("name_en") == "Detachment" and n.get("active") for n in tables(entry, "options")):
        entry = entry | {"command": []}
    return list(made(entry, ""))


def _magic(holder: Node, owner: str) -> Iterator[_Choice]:
    for shelf in (*tables(holder, "items"), holder.get("magic")):
        yield from (_Choice("magic", item, owner) for item in tables(shelf, "selected"))


def _unit(entry: Node, section: str, army: _Army) -> Unit:
    name = clean(entry.get("name_en"))
    if ally := clean(entry.get("army")):
        army = replace(army, name=ally, composition=ally)
    count = max(1, int(number(entry, "strength") or number(entry, "minimum")))
    shown = clean(entry.get("name")) or _shown(name) or "Unnamed"
    unit = Unit(shown, count, number(entry, "points") * count, tags=[section])
    army.stats.fill(unit, name, army.name)
    choices = _choices(entry, army)
    check_size(len(choices), MOST_ITEMS, "rules and items in one unit")
    sorts = [] if unit.points else [choice for choice in choices if _is_models(choice, unit)]
    if sorts:
        _form_cohort(unit, sorts)
    for choice in choices:
        unit.points += choice.cost(unit)
        if choice not in sorts:
            _add(unit, choice, army)
    unit.items += [Item(rule, kind=RULE) for rule in _names(_special_rules(entry, army))]
    if lore := clean(entry.get("activeLore")):
        unit.items.append(Item(capital(lore.replace("-", " ")), kind=RULE))
    check_size(len(unit.items), MOST_ITEMS, "rules and items in one unit")
    parts = [part for part in tables(entry, "detachments") if number(part, "strength", 1)]
    unit.detachments = [_unit(part | {"detachments": []}, section, army) for part in parts]
    return unit


def _special_rules(entry: Node, army: _Army) -> Any:
    """An army list may give a unit other rules than its usual ones."""
    compositions = entry.get("armyComposition")
    ours = compositions.get(army.composition) if isinstance(compositions, dict) else None
    if isinstance(ours, dict) and ours.get("specialRules"):
        return ours["specialRules"]
    return entry.get("specialRules")


def _row_of(choice: _Choice, unit: Unit) -> Line | None:
    words = singular_words(without_notes(choice.name))
    rows = (line for line in unit.lines if singular_words(without_notes(line["name"])) == words)
    return next(rows, None)


def _is_models(choice: _Choice, unit: Unit) -> bool:
    return bool(choice.stack and (_row_of(choice, unit) or number(choice.node, "minimum")))


def _form_cohort(unit: Unit, sorts: list[_Choice]) -> None:
    """A unit that costs nothing itself is bought as so many models of each sort."""
    unit.count = sum(sort.stack or 0 for sort in sorts)
    main = max(sorts, key=lambda sort: sort.cost(unit))
    row = _row_of(main, unit)
    unit.lines.sort(key=lambda line: line is not row)
    unit.items += [Item(s.name, s.stack or 0, IN_THE_RANKS) for s in sorts if s is not main]


def _add(unit: Unit, choice: _Choice, army: _Army) -> None:
    if choice.group == "mounts" and plain(choice.name) == "on foot":
        return
    if choice.group == "mounts" and not unit.mount:
        mount = army.stats.fill(Unit(choice.name), clean(choice.node.get("name_en")), army.name)
        if mount.lines:
            unit.mount = mount
            unit.items.append(Item(f"any special rules of its {mount.name}", kind=RULE))
            return
    if choice.stack and (_row_of(choice, unit) or army.stats.exactly(choice.name)):
        unit.items.append(Item(choice.name, choice.stack, ATTACHED))
        return
    # A character is its own general, and carries its own banner.
    owner = choice.owner
    if unit.tagged(*CHARACTERS) and not army.stats.exactly(owner):
        owner = ""
    bearers = choice.stack if choice.stack and choice.stack < unit.count else None
    names = [choice.name] if choice.group == "magic" else _names(choice.node)
    unit.items += [Item(name, bearers=bearers, owner=owner) for name in names]


def _names(node: Any) -> list[str]:
    """One choice may bundle several things."""
    text = node.get("name_en") if isinstance(node, dict) else ""
    return [_shown(name) for name in pieces(text)] if isinstance(text, str) else []
