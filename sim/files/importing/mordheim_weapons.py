"""A Mordheim weapon that is not in the book, from the profile that its list prints."""

import re
from typing import Any

from sim.files.importing.listing import Item
from sim.files.importing.names import counted, figure, pieces, plain, without_notes
from sim.files.schema import as_written
from sim.systems.mordheim import equipment
from sim.systems.mordheim.charts import save_penalty

Kit = equipment.Item

LONGEST_REACH = 3
"""A weapon with no more range than this is for close combat."""

LONGEST_RANGE = 120

# The book's names for what weapons do, with the keys that they set.
_IN_MELEE: dict[str, dict[str, Any]] = {
    "parry": {"parries": True},
    "two handed": {"two_handed": True},
    "strike first": {"strikes_first": True},
    "strikes first": {"strikes_first": True},
    "strike last": {"strikes_last": True},
    "strikes last": {"strikes_last": True},
    "unwieldy": {"alone": True},
    "difficult to use": {"difficult": True},
    "cannot be parried": {"unparried": True},
    "whipcrack": {"whipcrack": True},
    "pair": {"pair": True},
    "concussion": {"stuns": True},
    "cutting edge": {"pierce": 1},
}
_AT_RANGE: dict[str, dict[str, Any]] = {
    "move or fire": {"move_or_fire": True},
    "prepare shot": {"reloads": True, "powder": True},
    "thrown weapon": {"thrown": True},
    "thrown": {"thrown": True},
    "fire twice": {"repeater": True},
    "fire twice at half range": {"rapid": True},
    "pick target": {"any_target": True},
    "fire once": {"once": True},
    "accuracy": {"to_hit": 1},
    "hand to hand": {"pistol": True, "family": "pistol"},
}
# Those whose number is printed elsewhere.
_OF_ANY: dict[str, dict[str, Any]] = {
    "heavy": {"first_round_strength": True},
    "cavalry bonus": {"charge_strength": True},
    "save modifier": {"pierce": True},
    "1 enemy armour save": {"pierce": True},
}
_STRENGTH_COLUMNS = "str", "strength", "s"
_RULE_COLUMNS = "special", "special rules", "special rule", "rules", "notes"
_SAVE = re.compile(r"(?:armour )?save (?:modifier )?-(\d)|-(\d) (?:armour )?save(?: modifier)?")


def from_profile(item: Item) -> tuple[Kit, list[str]] | None:
    """The weapon, and the rules on its profile that could not be read."""
    printed = next((item.line[it] for it in _STRENGTH_COLUMNS if it in item.line), "")
    keys = _strength(printed)
    if "weapon" not in item.kind or keys is None:
        return None
    reach = figure(item.line.get("range", "")) or 0
    if reach > LONGEST_REACH:
        keys["range"] = min(reach, LONGEST_RANGE)
    unread = []
    for column in _RULE_COLUMNS:
        for rule in pieces(item.line.get(column, "")):
            if not _add_rule(keys, rule):
                unread.append(rule)
    _, name = counted(item.name)
    return Kit(name=without_notes(name).lower() or "weapon", **keys), unread


def _add_rule(keys: dict[str, Any], rule: str) -> bool:
    """Set a weapon's keys for a printed rule. False if the rule is not known."""
    shoots = "range" in keys
    if save := _SAVE.fullmatch(rule.lower().replace("−", "-").rstrip(".")):
        # A printed modifier includes what the Strength takes off.
        beyond_strength = int(save[1] or save[2]) - save_penalty(keys.get("strength", 0))
        keys["pierce"] = min(6, max(0, beyond_strength))
    elif plain(rule) == "heavy" and not shoots and keys.get("strength_bonus", 0) > 0:
        keys["first_round_strength"] = keys.pop("strength_bonus")
    elif known := (_AT_RANGE if shoots else _IN_MELEE).get(plain(rule)):
        keys |= known
    else:
        return False
    return True


def _strength(printed: str) -> dict[str, Any] | None:
    """`4`, `As user` or `As user +1`. None if it is anything else."""
    text = re.sub(r"[\s()]", "", printed.lower().replace("−", "-"))
    if re.fullmatch(r"[1-9]|10", text):
        return {"strength": int(text)}
    own = re.fullmatch(r"(?:(?:as)?user|s|-)?(\+[1-7]|-[1-5])?", text)
    if not text or not own:
        return None
    return {"strength_bonus": int(own[1])} if own[1] else {}


def is_rule_of(name: str, kit: list[Kit]) -> bool:
    """Whether a list's rule is one that some of this kit has already, as a sword has Parry."""
    keys = (_IN_MELEE | _AT_RANGE | _OF_ANY).get(plain(name))
    if not keys:
        return False
    return any(all(getattr(item, key) for key in keys) for item in kit)


def written(weapon: Kit) -> dict[str, Any]:
    """As a roster gives it."""
    table: dict[str, Any] = as_written(weapon)
    if weapon.range and not weapon.range % 1:
        table["range"] = int(weapon.range)
    return table
