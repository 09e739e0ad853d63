"""Rosters from BattleScribe and New Recruit."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from sim.engine.errors import BadInput
from sim.files.disk import blaming
from sim.files.importing.containers import tables
from sim.files.importing.listing import (
    IN_THE_RANKS,
    MOST_ITEMS,
    MOST_UNITS,
    Item,
    Listing,
    Unit,
    check_size,
)
from sim.files.importing.names import clean, key, plain
from sim.files.importing.selections import (
    Entry,
    Node,
    cost_of,
    described,
    items_of,
    name_of,
    number_of,
    paid,
    profiles_of,
    selections_of,
    stat_lines,
    type_of,
    typed,
    walk,
)

MOST_ENTRIES = 10_000

# An id is not enough: other games have been built from copies of these data files.
_GAMES = {
    "mordheim": ("mordheim", ["9481a749-7900-614b-1695-bdc2899069c1"]),
    "warcry": ("warcry", ["e5fe-db52-95ba-6b62"]),
    "trench-crusade": ("trench crusade", ["sys-4f3d-c5c9-7df1-ad01"]),
    "old-world": ("^(warhammer )?(the )?old world", ["sys-31d1-bf57-53ea-ad55"]),
    "fantasy-8th": (
        "(fantasy|whfb|wfb).* 8(th)?\\b|armies project",
        ["be4eb679-97dc-4876-b582-19ff87fae0fd", "9e23-79cb-afed-cf4c", "5835-cbeb-a5c6-d13e"],
    ),
}
_OTHER_MONEY = "glory points", "glory"


def read(roster: Node) -> Listing:
    system = _system(roster)
    forces = list(_forces(roster))
    tops = [top for force in forces for top in selections_of(force)]
    check_size(len(tops), MOST_UNITS, "units")
    selections = [node for top in tops for node in walk(top)]
    nodes = [roster, *forces, *selections]
    entries = sum(1 + len(tables(node, "rules")) + len(tables(node, "profiles")) for node in nodes)
    check_size(entries, MOST_ENTRIES, "selections, rules and profiles")
    units: list[Unit] = []
    items = [item for node in (roster, *forces) for item in described(node)]
    for top in tops:
        with blaming(clean(top.get("name"))):
            if _is_unit(top):
                units += _units(top, system)
            else:
                items += [item for node in walk(top) for item in items_of(node)]
    if glory := paid(selections, _OTHER_MONEY):
        items.append(Item(f"its cost of {glory:g} in Glory"))
    total = max(cost_of(selections), cost_of([roster]))
    faction = clean(forces[0].get("catalogueName")) if forces else ""
    other_points = total - sum(unit.points for unit in units)
    return Listing(clean(roster.get("name")), system, units, faction, items, other_points)


def _system(roster: Node) -> str:
    name = clean(roster.get("gameSystemName"))
    id = clean(roster.get("gameSystemId"))
    for system, (pattern, ids) in _GAMES.items():
        renamed = system == "fantasy-8th" and re.search("fantasy|armies", plain(name))
        if re.search(pattern, plain(name)) or (id in ids and (renamed or not name)):
            return system
    raise BadInput(
        f"gameSystemName: this list is for {name or 'an unnamed game'}, which Birnam does not "
        "play. Import one for Mordheim, Warcry, Trench Crusade, The Old World or Fantasy 8th."
    )


def _forces(holder: Node) -> Iterator[Node]:
    for force in tables(holder, "forces"):
        yield force
        yield from _forces(force)


def _is_unit(top: Node) -> bool:
    """The rest are settings, and things bought for the whole force."""
    nodes = list(walk(top))
    if any(stat_lines(node) for node in nodes) or typed(top, "model"):
        return True
    return type_of(top) == "unit" and cost_of(nodes) > 0


def _units(top: Node, system: str) -> list[Unit]:
    """A regiment is one unit. In a skirmish game, models that differ are one each."""
    models = typed(top, "model")
    check_size(len(models), MOST_UNITS, "kinds of model")
    check_size(len(list(walk(top, *models))), MOST_ITEMS, "selections in one unit")
    if system in ("old-world", "fantasy-8th"):
        return [_regiment(top, models)]
    count = sum(map(number_of, models)) or number_of(top)
    if system == "warcry":
        most = max(map(number_of, [top, *models]))
        models = [model for model in models if model is top or not _is_weapon(model)]
        count = sum(map(number_of, models)) if models[1:] else most
    if not models[1:]:
        return [Entry(top, models, count, system).unit()]
    shared = Entry(top, models, count, system).unit(*models)
    largest = max(models, key=number_of)
    units = []
    for model in models:
        unit = Entry(model, [], number_of(model), system).unit()
        unit.points += shared.points * unit.count / count
        unit.lines = unit.lines or shared.lines
        unit.tags += shared.tags
        unit.items += [
            replace(item) for item in shared.items if item.bearers is None or model is largest
        ]
        units.append(unit)
    return units


def _is_weapon(node: Node) -> bool:
    """In Warcry a weapon may be typed as a model."""
    armed = any("weapon" in kind for kind, _ in profiles_of(node))
    return armed and not stat_lines(node) and not cost_of([node])


def _regiment(top: Node, models: list[Node]) -> Unit:
    main = max(models or [top], key=number_of)
    entry = Entry(top, models, sum(map(number_of, models)) or number_of(top))
    steeds = entry.steeds()
    unit = entry.unit(*steeds)
    unit.points = cost_of(list(walk(top)))
    name = plain(clean(main.get("name")))
    if own := stat_lines(main) or stat_lines(top) or unit.lines:
        first = max(own, key=lambda line: SequenceMatcher(None, plain(line["name"]), name).ratio())
        unit.lines.sort(key=lambda line: line != first)
    for model in models:
        if key(name_of(model)) != key(name_of(main)):
            unit.items.append(Item(name_of(model), number_of(model), IN_THE_RANKS))
    if steeds:
        mounts = [Entry(steed, [], number_of(steed)).unit() for steed in steeds]
        mount = replace(mounts[0], items=[item for each in mounts for item in each.items])
        if unit.lines:
            owner = mount.lines[0]["name"]
            mount.items = [replace(item, owner=owner, bearers=None) for item in mount.items]
            unit.mount = mount
        else:
            unit.lines = mount.lines
            unit.items += mount.items
    return unit
