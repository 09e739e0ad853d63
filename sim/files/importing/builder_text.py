"""Lists copied as text from Old World Builder: plain, compact, Markdown or one line a unit.

Each unit is put back into the form of that builder's files, which `builder.py` then reads.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sim.engine.errors import BadInput
from sim.files.disk import blaming
from sim.files.importing import builder
from sim.files.importing.listing import (
    MOST_ITEMS,
    MOST_UNITS,
    RULE,
    Item,
    Listing,
    Unit,
    check_size,
)
from sim.files.importing.names import LONGEST_TEXT, clean, key, plain, singular_words, without_notes
from sim.files.importing.pasted import POINTS, lines_of, points_in
from sim.files.importing.stat_table import FILE_NAME, Listed, StatTable

Node = dict[str, Any]

_COST = rf"(?: ?\[(?P<points>{POINTS})\])"
_TITLE = re.compile(rf"(?i)(?:## )?(?P<name>.*?){_COST}?")
_GAME = re.compile(r"(?i)(?P<game>(?:warhammer|the old world)[^,\[]*), (?P<army>[^,]+).*")
_SECTION = re.compile(rf"(?i)(?:\+\+|###) ?(?P<name>[^\[+]+?){_COST}?(?: ?\+\+)?")
_UNIT = re.compile(rf"(?i)(?:[-•*] )?(?:(?P<count>\d{{1,6}})x? )?(?P<name>[^\[]+?){_COST}")
_UNPRICED = re.compile(r"(?:(?P<count>\d{1,6})x? )?(?P<name>[^\[]+)")
_ONE_LINE = re.compile(
    r"(?:(?P<count>\d{1,6}) )?(?P<name>[^,]+)(?:, (.*))? [-–] (\d{1,6}(?:\.\d)?)"
)
_RULES = re.compile(r"(?i)(?:- )?_*special rules(?: \((?P<whose>[^()]+)\))?:_* ?(?P<rules>.*)")
_STATS = re.compile(r"(?:- )?(?:\[(?P<name>[^\[\]]*)\] )?(?P<figures>M\(.*Ld\([^()]*\))")
_FIGURE = re.compile(r"(\w+)\(((?:[^()]|\([^()]*\))*)\)")
_BULLET = re.compile(r"(?:-#|[-–•*]) ?(.*)")
_NOTE = re.compile(r"(?i)(?:- )?_*(?:custom )?note:?_*:? .*")
_END = re.compile(r"(?i)\W*(created with|https?://old-world-builder)")
_PAGE = re.compile(r" ?\[[^\[\]]*\bp\.? ?\d+\]")

_FULL_COMMAND = "Champion", "Standard bearer", "Musician"
_ON_FOOT = "infantry", "heavy infantry", "monstrous infantry", "swarm", "war machine", ""
_NO_RULES = "any special rules, which the text does not list"
_NO_TROOP = "its troop type, which the text does not give"


@dataclass
class _Block:
    """One unit's lines."""

    line: int
    section: str
    name: str
    count: int
    points: float
    options: list[str] = field(default_factory=list)
    rules: dict[str, str] = field(default_factory=dict)
    """By the `key` of the detachment that has them, or by nothing if they are the unit's."""
    stats: list[dict[str, str]] = field(default_factory=list)


@dataclass
class _Text:
    name: str = ""
    points: float = 0
    game: str = "the old world"
    army: str = ""
    section: str = ""
    blocks: list[_Block] = field(default_factory=list)

    def add(self, number: int, line: str, after_a_gap: bool) -> None:
        if section := _SECTION.fullmatch(line):
            self.section = _section(section["name"])
        elif not (self.section or self.army):
            self._head(line)
        elif not (self.blocks and self._describe(self.blocks[-1], line)):
            self._list(number, line, after_a_gap)

    def _head(self, line: str) -> None:
        if game := _GAME.fullmatch(line):
            self.game = re.sub("^warhammer the", "the", plain(game["game"]))
            self.army = clean(game["army"])
        elif title := _TITLE.fullmatch(line):
            self.name = clean(title["name"])
            self.points = points_in(title["points"] or "0")

    def _describe(self, block: _Block, line: str) -> bool:
        if rules := _RULES.fullmatch(line):
            block.rules[key(rules["whose"] or "")] = _PAGE.sub("", rules["rules"])
        elif stats := _STATS.fullmatch(line):
            figures = dict(_FIGURE.findall(stats["figures"]))
            if stats["name"]:  # A unit whose figures the builder lacks has a row of blanks.
                block.stats.append({"name": stats["name"]} | figures)
        return bool(rules or stats or _NOTE.fullmatch(line))

    def _list(self, number: int, line: str, after_a_gap: bool) -> None:
        bullet = _BULLET.fullmatch(line)
        option = bullet[1] if bullet else line
        if unit := _UNIT.fullmatch(line):
            self._open(number, unit, points_in(unit["points"]))
        elif not self.section and (unit := _ONE_LINE.fullmatch(line)):
            self._open(number, unit, float(unit[4])).options.append(unit[3] or "")
        elif self.blocks and option.startswith("(") and option.endswith(")"):
            self.blocks[-1].options.append(option[1:-1])
        elif self.blocks and self.section and (bullet or self.blocks[-1].points):
            self.blocks[-1].options.append(option)
        elif self.section and after_a_gap and (unit := _UNPRICED.fullmatch(line)):
            self._open(number, unit, 0)
        else:
            raise BadInput(
                f"{clean(line)!r} is no unit, such as `20 State Troops [120 pts]`. Mend it, or "
                "copy the list again with its points."
            )

    def _open(self, number: int, unit: re.Match[str], points: float) -> _Block:
        check_size(len(self.blocks) + 1, MOST_UNITS, "units")
        count = int(unit["count"] or 0)
        self.blocks.append(_Block(number, self.section, clean(unit["name"]), count, points))
        return self.blocks[-1]


def _section(heading: str) -> str:
    for section in builder.SECTIONS:
        if singular_words(section)[0] in singular_words(heading) or section == plain(heading):
            return section
    raise BadInput(
        f"{clean(heading)!r} is not a section that Birnam knows, such as Core Units. Set the "
        "builder's language to English, and copy the list again."
    )


def _parse(text: str) -> _Text:
    parsed = _Text()
    previous = 0
    for number, line in lines_of(text):
        if parsed.blocks and _END.match(line):
            break
        if plain(line):
            with blaming(f"line {number}"):
                parsed.add(number, line, after_a_gap=number > previous + 1 or not parsed.blocks)
            previous = 0 if _SECTION.fullmatch(line) else number
    if not parsed.blocks:
        raise BadInput("it has no unit, such as `20 State Troops [120 pts]`. Copy the whole list.")
    return parsed


def read(text: str, table: StatTable | None) -> Listing:
    parsed = _parse(text)
    system = builder.system_of({"game": parsed.game})
    stats = _with_printed_stats(table, parsed)
    units = []
    for block in parsed.blocks:
        with blaming(f"line {block.line}"):
            units.append(_unit(block, parsed.army, stats))
    listing = Listing(parsed.name, system, units, parsed.army, mend=builder.MEND)
    spent = sum(block.points for block in parsed.blocks)
    listing.other_points = max(0, parsed.points - spent)
    if not any(block.rules for block in parsed.blocks):
        listing.advice = "For its special rules, have the builder show them, and copy it again."
        for unit in units:
            unit.items.append(Item(_NO_RULES, kind=RULE))
    if not table:
        listing.advice += f" For troop types and mounts, supply the builder's {FILE_NAME}."
        for unit in units:
            unit.items.append(Item(_NO_TROOP, kind=RULE))
    return listing


def _with_printed_stats(table: StatTable | None, parsed: _Text) -> StatTable:
    """The table comes first, because it also knows troop types."""
    printed = {block.name: {"stats": block.stats} for block in parsed.blocks if block.stats}
    if not table and not printed:
        raise BadInput(builder.NO_TABLE)
    if not table:
        return StatTable(printed)
    table.add({name: rows for name, rows in printed.items() if not table.find(name, parsed.army)})
    return table


def _unit(block: _Block, army: str, stats: StatTable) -> Unit:
    known = stats.find(block.name, army)
    check_size(sum(map(len, block.options)), LONGEST_TEXT, "characters of options in one unit")
    options = list(_split(_PAGE.sub("", ", ".join(block.options)), ","))
    check_size(len(options), MOST_ITEMS, "rules and items in one unit")
    section = block.section or _guess_section(block, known, options)
    character = section in builder.CHARACTERS
    entry: Node = {"name_en": block.name, "strength": block.count, "points": 1}
    entry["specialRules"] = {"name_en": block.rules.get("", "")}
    for option in options:
        for node in _nodes(option):
            group = _group(node, known, character, army, stats)
            entry.setdefault(group, []).append(node)
            if group == "detachments":
                node["strength"] = node["stackableCount"]
                node["specialRules"] = {"name_en": block.rules.get(key(node["name_en"]), "")}
            elif not block.count and node["stackableCount"] and _row_number(node, known) == 0:
                entry["points"] = 0  # A cohort, which is bought as so many of each sort.
    unit = builder.unit_of(entry, section, army, stats)
    _share_points(unit, block.points)
    return unit


def _guess_section(block: _Block, known: Listed | None, options: list[str]) -> str:
    """The shortest form has no headings, and gives every regiment its number of models."""
    leads = any(re.match(r"(?i)general$|wizard|level \d|battle standard", each) for each in options)
    person = known is not None and re.search("infantry|cavalry", known.troop)
    return "characters" if not block.count and (leads or person) else "core"


def _split(text: str, sign: str) -> Iterator[str]:
    """At each sign outside brackets."""
    depth = start = 0
    for at, letter in enumerate(f"{text} "):
        depth = max(0, depth + (letter in "([") - (letter in ")]"))
        if at == len(text) or (text.startswith(sign, at) and not depth):
            if piece := text[start:at].strip():
                yield piece
            start = at + len(sign)


def _nodes(option: str) -> Iterator[Node]:
    """`2x Fanatics [Ball & chain]` is two of a choice, with another choice made for it."""
    if key(option) == key("full command"):
        yield from (node for name in _FULL_COMMAND for node in _nodes(name))
        return
    name, _, inside = option.partition("[")
    number = re.match(r"(\d{1,6})[x×]? (.+)", name)
    inner = [
        {"name_en": each, "active": True}
        for part in _split(inside.rpartition("]")[0], ",")
        for each in _split(part, " + ")
    ]
    yield {
        "name_en": clean(number[2] if number else name),
        "stackableCount": int(number[1]) if number else 0,
        "points": 1,
        "active": True,
        "options": inner,
    }


def _row_number(node: Node, known: Listed | None) -> int | None:
    """Which of a unit's stat lines a choice names, if any."""
    names = [singular_words(without_notes(line["name"])) for line in known.lines] if known else []
    wanted = singular_words(without_notes(node["name_en"]))
    return names.index(wanted) if wanted in names else None


def _group(node: Node, known: Listed | None, character: bool, army: str, stats: StatTable) -> str:
    """The text does not say what sort of choice each is."""
    name = node["name_en"]
    row = _row_number(node, known)
    if node["stackableCount"]:
        own_unit = stats.exactly(name) if row is None or node["options"] else None
        return "detachments" if own_unit or (row is None and node["options"]) else "options"
    if not character:
        titled = re.search(r"(?i)champion|standard bearer|musician", name)
        return "command" if titled or row else "options"
    if plain(name) == "on foot" or stats.exactly(name):
        return "mounts"
    beast = stats.nearest(name, army)
    return "mounts" if beast and beast.troop not in _ON_FOOT and beast is not known else "options"


def _share_points(unit: Unit, points: float) -> None:
    """The text gives one cost for a unit and its detachments."""
    models = unit.count + sum(part.count for part in unit.detachments)
    for part in unit.detachments:
        part.points = points * part.count // models
    unit.points = points - sum(part.points for part in unit.detachments)
