"""A listed unit as an entry in a Mordheim roster."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from sim.engine.books import Row, names_of
from sim.engine.words import listed
from sim.files.importing import mordheim_weapons
from sim.files.importing.ledger import Ledger
from sim.files.importing.listing import RULE, Found, Item, Listing, Unit, look_up
from sim.files.importing.names import counted, figure, key, notes_of, pieces, plain, without_notes
from sim.systems.mordheim import equipment
from sim.systems.mordheim.charts import NO_ROLL
from sim.systems.mordheim.specials import CHARACTERISTICS, PRAYERS, Special, Trait
from sim.systems.mordheim.spells import Spell
from sim.systems.mordheim.warriors import Stats, Warrior

R = TypeVar("R", bound=Row)
Kit = equipment.Item

# A word in a caster's type, and the lore that it means. Any other has lesser magic.
_LORES = {
    "priest": PRAYERS,
    "matriarch": PRAYERS,
    "necromancer": "necromancy",
    "liche": "necromancy",
    "magister": "chaos rituals",
    "eshin": "horned rat",
    "skaven": "horned rat",
    "carnival": "nurgle rituals",
}
# Injuries and mutations that a list has already worked into the stat line.
_IN_THE_STAT_LINE = (
    "leg wound",
    "chest wound",
    "blinded in one eye",
    "nervous condition",
    "hand injury",
    "cloven hoofs",
)
# Any warrior with no weapon fights at no penalty, unless his roster gives him a fist.
_UNARMED = (
    "no need for weapons",
    "no weapons",
    "natural weapons",
    "teeth and claws",
    "fights unarmed",
)
# A warrior with all of these is undead, whether or not his list says so.
_THE_DEAD = {"no pain", "ignores psychology", "immune to poison"}
_HUMANS = r"mercenar|reikland|middenheim|marienburg|witch hunter|sister|averland|ostland|kislev"
# The first whose word is in an unknown item's name stands in for it.
_NEAREST = {
    "pistol": "pistol",
    "crossbow": "crossbow",
    "handgun": "handgun",
    "rifle": "handgun",
    "bow": "longbow",
    "sling": "sling",
    "throwing": "throwing knives",
    "javelin": "javelin",
    "two handed": "double-handed weapon",
    "double handed": "double-handed weapon",
    "halberd": "halberd",
    "sword": "sword",
    "blade": "sword",
    "hammer": "hammer",
    "axe": "axe",
    "star": "morning star",
    "flail": "flail",
    "lance": "lance",
    "spear": "spear",
    "pike": "spear",
    "dagger": "dagger",
    "knife": "dagger",
    "mace": "mace",
    "club": "club",
    "staff": "club",
    "whip": "steel whip",
    "claw": "club",
    "hand weapon": "club",
    "leather": "toughened leathers",
}
_HANDS = 2

_MANS_BEST_MOVEMENT = 6


@dataclass
class _Played:
    """What a unit's items come to."""

    leader: bool
    experience: int
    kit: list[Kit] = field(default_factory=list)
    rules: list[Special] = field(default_factory=list)
    spells: list[Spell] = field(default_factory=list)


def heading(listing: Listing) -> dict[str, Any]:
    """What hatred and spells know the whole warband as."""
    faction = plain(listing.faction)
    if re.search(_HUMANS, faction):
        return {"kind": [faction, "human"]}
    # Not all who follow a vampire or a daemon are one themselves.
    if not faction or re.search("undead|possessed", faction):
        return {}
    return {"kind": [faction]}


def entry(unit: Unit, ledger: Ledger) -> dict[str, Any]:
    line = unit.lines[0]
    ledger.use(line)
    stats = {name: ledger.fit(Stats, name, line.get(name)) for name in CHARACTERISTICS}
    played = _read_items(unit, stats["m"], ledger)
    _, calling = counted(line.get("name", ""))
    kind = plain(calling)
    written = [it.name if it.bundled else mordheim_weapons.written(it) for it in played.kit]
    large = any(Trait.LARGE in rule.traits for rule in played.rules)
    return {
        "name": unit.name,
        "count": unit.count,
        "hero": unit.tagged("hero", "heroes", "hired sword", "dramatis personae"),
        "leader": played.leader,
        "kind": None if kind in plain(unit.name) else [kind],
        "stats": stats,
        "equipment": written,
        "special": list(dict.fromkeys(names_of(played.rules))),
        "spells": list(dict.fromkeys(names_of(played.spells))),
        "save": _own_save(line.get("sv", ""), played.kit, played.rules),
        "base": "40mm" if large else None,
        "cost": max(0, round(unit.points / unit.count)),
        "experience": max(0, played.experience),
    }


def _read_items(unit: Unit, movement: int, ledger: Ledger) -> _Played:
    line = unit.lines[0]
    calling = f"{line.get('name', '')} {unit.name}"
    played = _Played(unit.tagged("leader"), int(figure(line.get("experience", "")) or 0))
    casters: list[tuple[Item, str]] = []  # Each item that makes it one, with its lore if it says.
    for item in unit.items:
        if leads := look_up(item, lambda name: key(name) == "leader" or None):
            played.leader = True
            ledger.take(item, "leader", leads.exact)
        elif key(item.name) in ("experience", "xp", "exp"):
            played.experience += item.number
            ledger.play(item)
        elif key(item.name) in map(key, _IN_THE_STAT_LINE):
            ledger.pass_over(item)
        elif key(item.name) in map(key, _UNARMED):
            ledger.play(item)
        elif lore := _lore_named(without_notes(item.name), calling):
            casters.append((item, lore))
        elif any(_spells_in(item).values()):
            casters.append((item, ""))
        elif found := _known(Spell, item, ledger):
            played.spells += found.things
        elif "weapon" not in item.kind and (named := _rules(item, movement, ledger)):
            played.rules += named
        else:
            played.kit += _kit(item, ledger)
    for item, _ in casters:
        played.spells += filter(None, _spells_in(item).values())
    for item, lore in casters:
        played.rules += _magic(item, lore, played.spells, ledger)
    for item in unit.items:
        if item.kind == RULE and mordheim_weapons.is_rule_of(item.name, played.kit):
            ledger.play(item)
    if _THE_DEAD.issubset(names_of(played.rules)):
        played.rules += Special.called(["undead"])
    return played


def _own_save(printed: str, kit: list[Kit], rules: list[Special]) -> int | None:
    """What is left of a printed save, which counts the armour, the shield and any thick hide."""
    equipped = Warrior("", Stats(), names_of(kit), names_of(rules))
    save = int(figure(printed) or NO_ROLL) + equipped.abilities.total("armour")
    if save >= equipped.armour(melee=False):
        return None
    if equipped.has_shield:
        save += 1
    return max(2, save)


@cache
def _by_key(table: str) -> dict[str, Any]:
    kind = next(kind for kind in (Kit, Special, Spell) if kind.table == table)
    return {key(name): row for row in kind.book().values() for name in (*row.also, row.name)}


def _find(kind: type[R], name: str) -> R | None:
    """Lists also write names in the plural."""
    found = kind.find(name) or _by_key(kind.table).get(key(name))
    return found or kind.find(name.removesuffix("s"))


def _known(kind: type[R], item: Item, ledger: Ledger) -> Found[R] | None:
    if found := look_up(item, lambda name: _find(kind, name)):
        ledger.take(item, listed(names_of(found.things)), found.exact)
    return found


def _rules(item: Item, movement: int, ledger: Ledger) -> list[Special]:
    if key(item.name) == key("ferocious charge"):  # In a list, it is the Slayers' skill.
        ledger.stand_in(item, "one more attack on the charge")
        return list(Special.called(["ferocious charge"]))
    if found := _known(Special, item, ledger):
        return found.things
    name = without_notes(item.name)
    if key(name) == "charge" and movement > _MANS_BEST_MOVEMENT:  # The Dire Wolves' rule.
        name = "ferocious charge"
    elif hated := re.fullmatch(r"(?i)(?:hates?|hatred)(?::| of| for| against)? (.+)", name):
        name = f"hatred ({hated[1].removeprefix('all ')})"
    if not (rule := Special.find(name)):
        return []
    ledger.take(item, rule.name, not notes_of(item.name))
    return [rule]


def _lore(name: str) -> str | None:
    caster = Special.book()["caster"].with_bracket(name)
    return caster.lore if caster else None


def _lore_named(name: str, calling: str) -> str | None:
    """The lore, if this is the name of one, or of the rule that makes a caster."""
    if lore := _lore(name):
        return lore
    if not (rule := _find(Special, name)) or not rule.lore:
        return None
    if rule.lore == PRAYERS:
        return PRAYERS
    return next((lore for word, lore in _LORES.items() if word in calling.lower()), rule.lore)


def _spells_in(item: Item) -> dict[str, Spell | None]:
    """Of `Wizard (Warpfire, Gnawdoom)`, by the names that it gives them."""
    names = (name for note in notes_of(item.name) for name in pieces(note))
    return {name: _spell(name) for name in names if not _lore(name)}


def _spell(name: str) -> Spell | None:
    """`Warpfire [-1]` is one easier, for having been learnt twice."""
    easier = re.fullmatch(r"(.+?) *\[-(\d)\]", name)
    if easier and (spell := _find(Spell, easier[1])):
        return spell.with_bracket(str(spell.difficulty - int(easier[2])))
    return _find(Spell, name)


def _magic(item: Item, lore: str, spells: list[Spell], ledger: Ledger) -> list[Special]:
    """A caster whose list names no spell that is played rolls for one."""
    if spells:
        ledger.play(item)
        for name, spell in _spells_in(item).items():
            if not spell:
                ledger.leave_out(name)
        return []
    ledger.stand_in(item, "one prayer, at random" if lore == PRAYERS else "one spell, at random")
    lore = next(filter(None, map(_lore, notes_of(item.name))), lore)
    return list(Special.called(["priest" if lore == PRAYERS else f"caster ({lore})"]))


def _kit(item: Item, ledger: Ledger) -> list[Kit]:
    if item.kind == RULE and not _is_limb(item.name):
        return []
    found = look_up(item, _one_piece)
    printed = mordheim_weapons.from_profile(item)
    # A weapon's own numbers say more than a part of its name does.
    if found and (found.exact or not printed):
        ledger.take(item, listed(names_of(found.things)), found.exact)
        return found.things * _number(found.things[0], found.number)
    number = item.number * counted(item.name)[0]
    if printed:
        weapon, unread = printed
        ledger.take(item, f"its numbers, without {listed(unread)}" if unread else "", not unread)
        return [weapon] * _number(weapon, number)
    if ours := Kit.find(_nearest(item) or ""):
        ledger.stand_in(item, ours.name)
        return [ours] * _number(ours, number)
    return []


def _is_limb(name: str) -> bool:
    """Lists give a claw or a tail as a rule, where Birnam has it as a weapon."""
    weapon = _find(Kit, name)
    return weapon is not None and weapon.extra


def _one_piece(name: str) -> Kit | None:
    """A brace is read as two."""
    return None if plain(name).startswith("brace") else _find(Kit, name)


def _number(item: Kit, number: int) -> int:
    return 1 if item.pair else min(_HANDS, number)


def _nearest(item: Item) -> str | None:
    name = plain(item.name).replace("armor", "armour")
    if not ("weapon" in item.kind or name.endswith(("armour", "hand weapon", "leathers"))):
        return None
    if named := next((ours for word, ours in _NEAREST.items() if word in name), None):
        return named
    return "club" if "weapon" in item.kind and item.line else None


def profile(entry: dict[str, Any]) -> dict[str, Any]:
    return dict(entry["stats"])
