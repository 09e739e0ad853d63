"""One listed name as rows of the regiments' tables: a bundled row, or a weapon's own numbers."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

from sim.engine.words import listed
from sim.files.importing.listing import RULE, Found, Item, look_up
from sim.files.importing.names import figure, key, notes_of, pieces, plain, without_notes
from sim.systems.regiments.rows import SHIELD, STANDARD, Kit, Special

_ARMY_LIMIT = re.compile(r"\(\s*0\s*[-–]\s*\d[^()]*\)")
_TRAILING_NUMBER = re.compile(r"(.+?)[\s:]+(-?\d{1,2}\+?\"?)")

# What is played in place of a weapon that is neither known nor given with its numbers.
_NEAREST = (
    (r"cannon\b", "cannon"),
    (r"bolt thrower|ballista|spear chukka", "bolt thrower"),
    (r"stone thrower|catapult|trebuchet|mortar|lobber|grudge thrower", "stone thrower"),
    ("crossbows?$", "crossbow"),
    ("(handgun|rifle|musket|jezzail)s?$", "handgun"),
    ("(pistol|handbow)s?$", "pistol"),
    ("bows?$", "warbow"),
    ("javelins?$|^throwing (spear|star|kni)", "javelin"),
    (r"shields?\b", SHIELD),
)

# The rules of a weapon's profile that are keys of `Kit`, and not special rules of their own.
_WEAPON_KEYS: dict[str, dict[str, Any]] = {
    key(name): keys
    for names, keys in (
        (("requires two hands", "require two hands"), {"two_handed": True}),
        (("volley fire",), {"volley": True}),
        (("quick shot", "quick to fire"), {"quick": True}),
        (("ponderous",), {"ponderous": True}),
        (("move or shoot", "move or fire"), {"move_or_shoot": True}),
        (("move & shoot",), {"march_and_shoot": True}),
        (("breath weapon",), {"fires": "breath", "range": 8}),
        (("cannon fire",), {"fires": "cannon"}),
        (("through & through",), {"fires": "bolt thrower"}),
    )
    for name in names
}
_ONE_ATTACK = re.compile(r"(?i)must make one of its attacks")


@cache
def _by_key() -> dict[str, Special]:
    """Lists write names in the plural too."""
    rows = [*Special.book().values(), *Kit.book().values()]
    return {key(name): row for row in rows for name in (*row.also, row.name)}


def row_named(name: str) -> Special | None:
    name = _ARMY_LIMIT.sub("", name).strip()
    if row := _by_key().get(key(name)):
        return row
    stem = without_notes(name)
    notes = notes_of(name)
    if not notes and (match := _TRAILING_NUMBER.fullmatch(name)):
        stem = match[1]
        notes = [match[2]]
    row = _by_key().get(key(stem))
    return row.with_bracket(", ".join(notes)) if row and notes else None


def rows_of(item: Item) -> Found[Special] | None:
    """They are not `exact` where they only stand in for it."""
    found = look_up(item, row_named)
    if not found:
        return _described(item) or _from_its_numbers(item) or _nearest(item)
    first = found.things[0]
    if first.name == "hand weapon" and found.number > 1:
        return Found([Kit.book()["two hand weapons"]], 1, exact=True)
    if first.name == "pistol" and found.number > 1:
        return Found([Kit.book()["brace of pistols"]], 1, exact=True)
    if found.exact:
        return found
    if first.fear and not first.terror:  # Its note names the only enemies that it frightens.
        return None
    # A note on kit says what it looks like. One on a rule may change the rule.
    labelled = isinstance(first, Kit) and row_named(without_notes(item.name)) is not None
    return None if first.bracket else Found(found.things, found.number, exact=labelled)


def _described(item: Item) -> Found[Special] | None:
    """`Calloused hide (light armour)`: the name is colour, and the note is what it counts as."""
    for note in notes_of(item.name):
        row = row_named(re.sub(r"(?i)^counts? as (an? )?", "", note))
        if isinstance(row, Kit) and row.name != STANDARD:
            return Found([row], item.number, exact=True)
    return None


def nearest_weapon(name: str) -> Kit | None:
    words = plain(without_notes(name))
    return next((Kit.book()[ours] for pattern, ours in _NEAREST if re.search(pattern, words)), None)


def _nearest(item: Item) -> Found[Special] | None:
    if item.kind in (RULE, "special rule", "spell") or not (kit := nearest_weapon(item.name)):
        return None
    return Found([kit], item.number, exact=False)


def _from_its_numbers(item: Item) -> Found[Special] | None:
    """Whatever of its profile is not understood is kept as what it `lacks`."""
    line = item.line
    strength = line.get("s", line.get("strength", "")).replace(" ", "")
    keys = _strength(strength)
    name = " ".join(re.sub(r"[()]", " ", without_notes(item.name)).lower().split())
    if "weapon" not in item.kind or keys is None or not name:
        return None
    reach = re.findall(r"\d{1,3}", line.get("range", line.get("r", "")))
    if reach:
        keys |= {"range": int(reach[-1]), "min_range": int(reach[0]) if reach[1:] else 0}
    keys["piercing"] = abs(int(figure(line.get("ap", "")) or 0))
    lacks = [rule for rule in pieces(line.get("special rules", "")) if not _add_rule(keys, rule)]
    note = line.get("notes", line.get("note", ""))
    if _ONE_ATTACK.search(note):
        keys["one_attack"] = True
    elif plain(note):
        lacks.append("its notes")
    kit = Kit(name=name, lacks=listed(lacks) if lacks else "", **keys)
    if kit.fault() or not _within_limits(kit) or not (kit.is_weapon or kit.range):
        return None
    return Found([kit], item.number, exact=True)


def _strength(printed: str) -> dict[str, Any] | None:
    if match := re.fullmatch(r"(?i)(?:s|user|asuser)?([-+]\d)?", printed):
        return {"strength_bonus": int(match[1] or 0)} if printed else None
    return {"strength": int(printed)} if printed.isdecimal() else None


def _add_rule(keys: dict[str, Any], rule: str) -> bool:
    """Whether one of a weapon's own rules is understood."""
    if shots := re.fullmatch(r"(?i)multiple shots \((\d{1,2})\)", rule):
        keys["shots"] = int(shots[1])
    elif known := _WEAPON_KEYS.get(key(rule)):
        keys |= known
    elif key(rule) == "cumbersome":  # It may not Stand & Shoot, which no artillery may.
        return True
    elif (row := row_named(rule)) and not isinstance(row, Kit) and row.changes and not row.against:
        keys |= row.changes
    else:
        return False
    return True


def _within_limits(kit: Kit) -> bool:
    limits = (
        (each.metadata, getattr(kit, name)) for name, each in kit.__dataclass_fields__.items()
    )
    return all(
        least <= value <= most
        for about, value in limits
        if (least := about.get("least")) is not None and (most := about.get("most")) is not None
    )


def limited(row: Special, limit: str) -> Special:
    """The same row with a limit such as `mount only`."""
    if not row.bundled:
        return replace(row, who="mount") if limit == "mount only" else row
    notes = ", ".join([*notes_of(row.name), limit])
    return type(row).find(f"{row.stem} ({notes})") or row
