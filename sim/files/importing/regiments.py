"""A listed unit as an entry in an army's roster, for either edition."""

import math
import re
from dataclasses import replace
from typing import Any

from sim.files.importing.ledger import Ledger
from sim.files.importing.listing import ATTACHED, IN_THE_RANKS, Item, Line, Unit
from sim.files.importing.names import figure, key, notes_of, plain, without_notes
from sim.files.importing.regiment_items import Outfit, Rows, outfits_of
from sim.files.importing.regiment_rows import nearest_weapon, row_named
from sim.systems.regiments.armies import Details, Figures
from sim.systems.regiments.rows import Kit, Spell, lores
from sim.systems.regiments.troops import Category, Machine, Mount, Stats, TroopType, effects_of

_MOST_POINTS = 5000
_HIGHEST_LEVEL = 4
_WIZARDS = "wizard", "levelwizard", "wizardlevel"
_USUAL_LORE = "battle magic"
_WIDEST_LINE = 10
"""The most files in which missile troops are drawn up."""

# The first whose words are in the troop type: what it is played as, its base, and if that is exact.
_TROOPS = (
    ("monstrous infantry", TroopType.MONSTROUS_INFANTRY, "40x40", True),
    ("monstrous cavalry", TroopType.MONSTROUS_CAVALRY, "50x75", True),
    ("monstrous beast", TroopType.MONSTROUS_CAVALRY, "50x50", False),
    ("monstrous creature", TroopType.MONSTER, "50x50", True),
    ("behemoth", TroopType.BEHEMOTH, "60x100", True),
    ("monster", TroopType.MONSTER, "50x100", True),
    ("light chariot", TroopType.LIGHT_CHARIOT, "50x100", True),
    ("chariot", TroopType.HEAVY_CHARIOT, "50x100", True),
    ("war machine", TroopType.WAR_MACHINE, "50x75", True),
    ("swarm", TroopType.MONSTROUS_INFANTRY, "40x40", False),
    ("beast", TroopType.WAR_BEAST, "25x50", True),
    ("light cavalry", TroopType.LIGHT_CAVALRY, "30x60", True),
    ("cavalry", TroopType.HEAVY_CAVALRY, "30x60", True),
    ("heavy infantry", TroopType.HEAVY_INFANTRY, "25x25", True),
    ("infantry", TroopType.INFANTRY, "25x25", True),
)
_INITIALS = {"in": "infantry", "ca": "cavalry", "mi": "monstrous infantry", "mo": "monster"}
_INITIALS |= {"mc": "monstrous cavalry", "ch": "chariot", "wm": "war machine", "wb": "war beast"}
_INITIALS |= {"mb": "monstrous beast", "sw": "swarm"}


def _troop(unit: Unit, rides: bool) -> tuple[str, TroopType, str, bool]:
    """A character takes the type of its mount."""
    for each in filter(None, (unit.mount, unit)):
        printed = plain(each.troop or (each.lines[0].get("type", "") if each.lines else ""))
        printed = _INITIALS.get(printed.partition(" ")[0], printed)
        tags = {plain(tag) for tag in each.tags}
        for row in _TROOPS:
            if (row[0] in printed or row[0] in tags) and not (rides and row[0] == "infantry"):
                beast = each is unit.mount and "beast" in row[0]
                rider = TroopType.LIGHT_CAVALRY if row[1] == TroopType.WAR_BEAST else row[1]
                return (row[0], rider, row[2], True) if beast else row
    return _TROOPS[-3] if rides else _TROOPS[-1]


def _first(lines: list[Line], stat: str) -> str:
    """Chariots, machines and riders spread one stat line over several rows."""
    printed = [line.get(stat, "") for line in lines]
    figures = [text for text in printed if figure(text) is not None or "*" in text]
    return [*figures, *printed][0]


def _steed(unit: Unit, eighth: bool) -> Line | None:
    """The row of whatever carries it."""
    lines = unit.lines
    walk = figure(lines[0].get("m", ""))
    steeds = [line for line in (unit.mount.lines if unit.mount else []) if _has(line, "m")]
    if not walk:
        steeds += [line for line in lines if _has(line, "m") and not _has(line, "t")]
    elif eighth or "cavalry" in plain(unit.troop):
        # The older catalogues list a horse as one more row, faster than its rider.
        steeds += [line for line in lines if (figure(line.get("m", "")) or 0) > walk + 1]
    return next(iter(steeds), None)


def _has(line: Line, stat: str) -> bool:
    return bool(figure(line.get(stat, "")))


def _number_of(line: Line) -> int:
    """`Crew (x2)` is two."""
    number = re.search(r"\(\s*[x×]\s*(\d)\s*\)", line["name"])
    return max(1, int(number[1])) if number else 1


def _stats(unit: Unit, rows: Rows, arm: TroopType, ledger: Ledger) -> dict[str, int]:
    lines = unit.lines
    ridden = unit.mount.lines[0] if unit.mount else {}
    ledger.use(lines[0], rows.fighter, *rows.ridden)
    printed: dict[str, str | float] = {
        stat: _first(lines if stat in ("m", "t", "w") else [rows.fighter, *lines], stat)
        for stat in Figures.__dataclass_fields__
    }
    if arm == TroopType.WAR_MACHINE and _has(rows.fighter, "t"):
        printed |= {stat: _first([rows.fighter, *lines], stat) for stat in ("t", "w")}
    if (attacks := figure(str(printed["a"]))) and _number_of(rows.fighter) > 1:
        printed["a"] = attacks * _number_of(rows.fighter)
    if rows.steed:
        printed["m"] = rows.steed["m"]
    for stat in ("t", "w"):
        own = figure(str(printed[stat])) or 0
        if more := figure(text := ridden.get(stat, "")):
            printed[stat] = own + more if "+" in text[:2] else max(own, more)
    if not figure(str(printed["ld"])):
        printed["ld"] = "?"
    for stat in ("m", "a"):  # Whoever can fight has these, though the list may not say.
        if _has(rows.fighter, "ws") and figure(str(printed[stat])) is None:
            printed[stat] = str(printed[stat]).strip("-") or "?"
    usual = {stat: getattr(Stats(), stat) for stat in printed}
    # A giant rolls on a chart instead of attacking. Other monsters have about this many Attacks.
    usual["a"] = max(1, int(figure(str(printed["w"])) or 0) * 2 // 3)
    return {
        stat: ledger.fit(Figures, stat, text, otherwise=usual[stat])
        for stat, text in printed.items()
    }


def _base(unit: Unit, usual: str, eighth: bool, ledger: Ledger) -> str:
    if eighth:
        usual = {"25x25": "20x20", "30x60": "25x50"}.get(usual, usual)
    printed = (unit.mount and unit.mount.base) or unit.base
    given = re.search(r"(\d{2,3})\D{1,6}(\d{2,3})", printed)
    if given and all(10 <= int(side) <= 200 for side in given.groups()):
        return f"{given[1]}x{given[2]}mm"
    if plain(printed):
        ledger.stand_in(f"base {printed}", f"{usual}mm")
    return f"{usual}mm"


def _mount(steed: Line | None, ledger: Ledger) -> dict[str, int] | None:
    if not (steed and _has(steed, "ws") and (_has(steed, "a") or "*" in steed.get("a", ""))):
        return None
    if (attacks := figure(steed["a"])) and _number_of(steed) > 1:
        steed = {**steed, "a": f"{attacks * _number_of(steed):g}"}
    return {
        stat: ledger.fit(Mount, stat, steed.get(stat), f"{steed['name']}'s {stat.upper()}")
        for stat in Mount.__dataclass_fields__
    }


def _champion_item(unit: Unit, rows: Rows) -> tuple[Item, Line] | None:
    """The choice of a champion, and his stat line. Where there is none, it is the usual one."""
    others = [row for row in unit.lines if row is not rows.fighter and row is not rows.steed]
    others = [row for row in others if _has(row, "ws") and _has(row, "t")]
    for item in unit.items if unit.count > 1 else ():
        if item.kind in (ATTACHED, IN_THE_RANKS) or item.owner or "only" in plain(item.name):
            continue
        name = without_notes(item.name)
        own = [row for row in others if key(without_notes(row["name"])) == key(name)]
        marked = "champion" in map(plain, notes_of(item.name)) and not row_named(name)
        if own or marked or plain(name) == "champion":
            return item, [*own, *others, {"name": name}][0]
    return None


def _rows(unit: Unit, eighth: bool) -> tuple[Rows, Item | None]:
    """Its stat lines by their parts, and the item that chose its champion."""
    fighter = next((row for row in unit.lines if _has(row, "ws")), unit.lines[0])
    steed = _steed(unit, eighth)
    mounts = unit.mount.lines if unit.mount else []
    rows = Rows([*unit.lines, *mounts], fighter, steed, [*mounts[:1], *filter(None, [steed])])
    arm = _troop(unit, bool(steed))[1]
    if arm in (
        TroopType.LIGHT_CHARIOT,
        TroopType.HEAVY_CHARIOT,
        TroopType.MONSTER,
        TroopType.BEHEMOTH,
    ):
        others = (row for row in rows.all if row is not fighter and row is not steed)
        crew = [row for row in others if _has(row, "ws") and _has(row, "a") and not _has(row, "t")]
        rows = replace(rows, crew=crew)
    item, champion = _champion_item(unit, rows) or (None, None)
    return replace(rows, champion=champion), item


def _champion(rows: Rows, outfit: Outfit, stats: dict[str, int], ledger: Ledger) -> dict[str, Any]:
    assert rows.champion is not None
    line = rows.champion
    name = rows.champion["name"] or "Champion"
    ledger.use(line)
    own = {
        stat: ledger.fit(Figures, stat, line[stat], f"{name}'s {stat.upper()}")
        for stat in stats
        if _has(line, stat) and line[stat] != rows.fighter.get(stat)
    }
    if _has(line, "a"):
        own = own or {"a": stats["a"]}
    else:
        ledger.stand_in(f"the stat line of {name}", "one more Attack")
    return {"name": name, "stats": own or None, **outfit.written(figures_too=True)}


def _level(item: Item) -> int | None:
    """That of the wizard which an item makes: 0 if it gives none, and None if it makes none."""
    if key(re.sub(r"\d+", "", plain(item.name))) not in _WIZARDS:
        return None
    printed = re.search(r"\d", item.name)
    return min(_HIGHEST_LEVEL, int(printed[0])) if printed else 0


def _magic(items: list[Item], edition: str, ledger: Ledger) -> dict[str, Any]:
    """The spells that it lists, or its lore. A wizard of any other lore is given the usual one."""
    levels = {item: level for item in items if (level := _level(item)) is not None}
    if not levels:
        return {}
    for item in levels:
        ledger.play(item)
    level = max(levels.values()) or 1
    spells = {
        item: spell
        for item in items
        if item.kind == "spell" and (spell := Spell.find(without_notes(item.name)))
        if spell.plays_in(edition)
    }
    named = {item: plain(item.name).removeprefix("lore of ") for item in items}
    chosen = {
        item: lore for item, lore in named.items() if lore in lores() and edition == "old-world"
    }
    names = list(dict.fromkeys(spell.name for spell in spells.values()))
    if len(names) == level or chosen:
        for item in (*spells, *chosen):
            ledger.play(item)
        if len(names) == level:
            return {"spells": names, "level": level}
        return {"lore": next(iter(chosen.values())), "level": level}
    if edition == "old-world":
        ledger.stand_in("its spells", f"those of {_USUAL_LORE.title()}")
        return {"lore": _USUAL_LORE, "level": level}
    ledger.stand_in("its spells", "Fireball alone")
    return {"spells": ["fireball"], "level": level}


def _is_general(items: list[Item], ledger: Ledger) -> bool:
    marks = [item for item in items if key(item.name) in ("general", "armygeneral")]
    for item in marks:
        ledger.play(item)
    return bool(marks)


def _protection(
    line: Line, outfit: Outfit, edition: str, rides: bool, ledger: Ledger
) -> dict[str, Any]:
    effects = effects_of(outfit.troop(), frozenset([edition]))
    save = effects.save - effects.save_bonus - (rides and edition != "old-world")
    if printed := re.fullmatch(r"([1-6])\+", line.get("armoursave", "")):
        save = min(save, int(printed[1]))
    figures = {
        "save": max(1, save) if save < 7 else None,
        "fly": effects.fly or None,
        "magic-resistance": effects.magic_resistance or None,
    }
    for name, stat in (("ward", "wardsave"), ("magic_resistance", "mr")):
        if _has(line, stat):
            figures[name.replace("_", "-")] = ledger.fit(Details, name, line[stat])
    return figures


def _hull(unit: Unit, rows: Rows, arm: TroopType, outfit: Outfit, ledger: Ledger) -> dict[str, Any]:
    """What a chariot or a war machine has of its own."""
    hull = next((row for row in rows.all if not _has(row, "ws") and _has(row, "t")), None)
    ledger.use(hull)
    if arm in (TroopType.LIGHT_CHARIOT, TroopType.HEAVY_CHARIOT) and hull and _has(hull, "s"):
        return {"impact-strength": ledger.fit(Details, "impact_strength", hull["s"])}
    if arm != TroopType.WAR_MACHINE:
        return {}
    if (
        not outfit.troop().missile
    ):  # A list may leave it to the machine's name to say what it fires.
        known = row_named(unit.name)
        if isinstance(known, Kit) and known.range:
            outfit.add([known])
        elif weapon := nearest_weapon(unit.name):
            outfit.add([weapon])
            ledger.stand_in("its weapon", weapon.name)
    printed = {stat: hull[stat] for stat in ("t", "w") if hull and _has(hull, stat)}
    return {
        "machine": {stat: ledger.fit(Machine, stat, it) for stat, it in printed.items()} or None
    }


def _files(count: int, arm: TroopType, outfit: Outfit) -> int | None:
    """Archers stand in a line, and a large block is no deeper than it is wide."""
    troop = outfit.troop()
    archers = troop.missile and not troop.missile.quick and not troop.has("skirmishers")
    files = math.ceil(math.sqrt(count + 2))
    if archers and arm in (TroopType.INFANTRY, TroopType.HEAVY_INFANTRY):
        files = max(files, min(count, _WIDEST_LINE))
    return files if files > 5 else None


def _pass_over_spare_lines(unit: Unit, ledger: Ledger) -> None:
    """A stat table has a line for every model that a unit could include, chosen or not."""
    chosen = {key(without_notes(item.name)) for item in unit.items}
    for line in unit.lines if unit.from_a_table else ():
        if _has(line, "t") and key(without_notes(line["name"])).rstrip("s") not in chosen:
            ledger.use(line)


def entry(unit: Unit, ledger: Ledger, eighth: bool) -> dict[str, Any]:
    edition = "fantasy-8th" if eighth else "old-world"
    rows, champion = _rows(unit, eighth)
    troop, arm, base, exact = _troop(unit, bool(rows.steed))
    if arm == TroopType.WAR_MACHINE and unit.count > 1:
        arm = TroopType.INFANTRY
        exact = False
    if not exact:
        ledger.stand_in(f"the troop type {troop}", arm)
    character = unit.count == 1 and unit.tagged(
        "character", "named character", "lord", "hero", "heroes", "special character"
    )
    items = [*unit.items, *(unit.mount.items if unit.mount else ())]
    for item in items:
        if item is champion or plain(item.name) == "on foot":
            ledger.play(item)
    kit = [item for item in items if item is not champion]
    outfit, champions = outfits_of(unit, kit, rows, edition, ledger)
    stats = _stats(unit, rows, arm, ledger)
    hull = _hull(unit, rows, arm, outfit, ledger)
    ledger.use(*rows.crew)
    _pass_over_spare_lines(unit, ledger)
    general = character and (_is_general(items, ledger) or unit.tagged("general"))
    if general and outfit.troop().has("loner"):
        general = False
        ledger.leave_out("being the General", "it is a Loner")
    section = next((c for c in (Category.RARE, Category.SPECIAL) if unit.tagged(c)), Category.CORE)
    points, extra_points = divmod(max(0, round(unit.points)), unit.count)
    return {
        "name": unit.name,
        "category": (Category.CHARACTER if character else section).value,
        "type": arm.value,
        "count": unit.count,
        "files": _files(unit.count, arm, outfit),
        "general": general,
        "points": min(points, _MOST_POINTS),
        "extra-points": extra_points or None,
        "base": _base(unit, base, eighth, ledger),
        "stats": stats,
        "mount": _mount(rows.steed, ledger),
        "crew": [each for row in rows.crew if (each := _mount(row, ledger))],
        **hull,
        **_protection(unit.lines[0], outfit, edition, bool(rows.steed), ledger),
        **outfit.written(figures_too=False),
        "champion": champion and _champion(rows, champions, stats, ledger),
        **(_magic(items, edition, ledger) if character else {}),
    }


def profile(entry: dict[str, Any]) -> dict[str, Any]:
    return dict(entry["stats"])
