"""A listed unit as an entry in a Trench Crusade roster."""

import re
from typing import Any

from sim.engine.words import listed
from sim.files import values
from sim.files.importing import trench_weapons
from sim.files.importing.ledger import Ledger
from sim.files.importing.listing import RULE, Item, Unit, look_up
from sim.files.importing.names import counted, figure, key, plain
from sim.files.schema import read_as
from sim.systems.trench_crusade.armoury import BEST_ARMOUR, Battlekit
from sim.systems.trench_crusade.traits import Trait
from sim.systems.trench_crusade.troops import HANDS, Entry

Written = str | dict[str, Any]
"""A bundled item's name, or a row."""

_LEADER = "leader"
_CORE_RULE = key("+/- dice")


def entry(unit: Unit, ledger: Ledger) -> dict[str, Any]:
    line = unit.lines[0]
    ledger.use(line)
    keywords = _keywords(unit, ledger)
    if "fly" in plain(line.get("movement", "")):
        keywords.append("flying")
    abilities = [keyword for keyword in dict.fromkeys(keywords) if keyword != _LEADER]
    kit: list[Written] = []
    # Ammunition needs its gun, and a bayonet gives way to a shield.
    items = sorted((item for item in unit.items if item.kind != RULE), key=_is_an_extra)
    carried = set()
    for item in items:
        if _equip(item, kit, abilities, ledger):
            carried.add(key(item.name))
    for item in unit.items:
        if key(item.name) == _CORE_RULE or _defines_a_keyword_of(item, carried, kit):
            ledger.play(item)
    return {
        "name": unit.name,
        "count": unit.count,
        "leader": _LEADER in keywords,
        "movement": ledger.fit(Entry, "movement", line.get("movement")),
        "ranged": ledger.fit(Entry, "ranged", line.get("ranged"), "Ranged"),
        "melee": ledger.fit(Entry, "melee", line.get("melee"), "Melee"),
        "armour": _own_armour(int(figure(line.get("armour", "")) or 0), kit),
        "equipment": kit,
        "abilities": abilities,
        "base": _base(line.get("base", ""), ledger),
        "cost": max(0, round(unit.points / unit.count)),
    }


def _keyword(name: str) -> str | None:
    if key(name) == _LEADER:
        return _LEADER
    trait = Trait.find(name)
    return trait.name if trait else None


def _keywords(unit: Unit, ledger: Ledger) -> list[str]:
    """Lists give them as rules, or as the headings that a model is listed under."""
    keywords = []
    for item in unit.items:
        # Kit that names a keyword, even to forbid it, comes with that keyword's definition.
        if not item.weapon and (found := look_up(item, _keyword)):
            keywords += found.things
            ledger.take(item, listed(found.things), found.exact)
    for tag in unit.tags:
        if keyword := _keyword(tag):
            keywords.append(keyword)
        else:
            ledger.leave_out(tag)
    # `Regenerate` may head the definition of the `REGENERATE 2` that it has.
    numbered = {name.partition(" (")[0] for name in keywords if " (" in name}
    return [name for name in keywords if name not in numbered]


def _is_an_extra(item: Item) -> bool:
    words = plain(f"{item.name} {item.line.get('keywords', '')}")
    return bool(re.search("ammunition|bullets|bayonet", words))


def _rows(kit: list[Written]) -> tuple[Battlekit, ...]:
    return tuple(read_as(Battlekit, each) for each in kit)


def _equip(item: Item, kit: list[Written], abilities: list[str], ledger: Ledger) -> bool:
    """Add an item to the kit, if the rules let one model carry it with the rest."""
    things: list[Written]
    number = item.number * counted(item.name)[0]
    if found := look_up(item, trench_weapons.known):
        things = [*found.things]
        number = found.number
        played_as = "" if found.exact else listed(found.things)
    elif printed := trench_weapons.as_printed(item):
        row, lacking = printed
        things = [row]
        played_as = f"printed, without {lacking}" if lacking else ""
    elif played_as := trench_weapons.stand_in(item) or "":
        things = [played_as]
    else:
        return False
    for thing in things * min(HANDS, number):
        most = HANDS if read_as(Battlekit, thing).kind == "weapon" else 1
        if kit.count(thing) == most:
            continue
        with_it = Entry(name="", equipment=_rows([*kit, thing]), abilities=Trait.called(abilities))
        if with_it.fault():
            ledger.leave_out(item, "it cannot be carried with the rest")
            break
        kit.append(thing)
    added = any(thing in kit for thing in things)
    if added:
        ledger.take(item, played_as, exact=not played_as)
    return added


def _defines_a_keyword_of(item: Item, carried: set[str], kit: list[Written]) -> bool:
    """Whether a listed rule only defines a keyword that the kit plays already."""
    if item.kind != RULE or not trench_weapons.is_in_the_glossary(item.name):
        return False
    if key(item.weapon) in carried:
        return True
    return any(key(item.name) == key(keyword) for row in _rows(kit) for keyword in row.keywords)


def _worn(kit: list[Written]) -> int:
    return sum(row.armour for row in _rows(kit))


def _own_armour(printed: int, kit: list[Written]) -> int:
    """Some lists print Armour with the kit counted, and some without."""
    printed = max(BEST_ARMOUR, -abs(printed))
    worn = _worn(kit)
    includes_kit = printed == worn or any(row.kind == "armour" for row in _rows(kit))
    return min(0, printed - worn) if includes_kit else printed


def _base(printed: str, ledger: Ledger) -> str | None:
    sizes = re.findall(r"\d{2,3}", printed)
    if len(sizes) > 1 and re.search(r"\d\s*(mm)?\s*[x×]", printed):
        text = f"{sizes[0]}x{sizes[1]}mm oval"
    else:
        text = f"{sizes[0]}mm" if sizes else ""
    try:
        values.base(text)
    except ValueError:
        if plain(printed):
            ledger.stand_in(f"base {printed}", "25mm")
        return None
    return text


def profile(entry: dict[str, Any]) -> dict[str, Any]:
    kit = _worn(entry["equipment"])
    stats = {name: entry[name] for name in ("movement", "ranged", "melee")}
    return stats | {"armour": max(BEST_ARMOUR, entry["armour"] + kit)}
