"""Warbands exported from Trench Companion. They have stat lines, and only the names of kit."""

from typing import Any

from sim.files.disk import blaming
from sim.files.importing.containers import number, tables
from sim.files.importing.listing import (
    MOST_ITEMS,
    MOST_UNITS,
    RULE,
    Item,
    Listing,
    Unit,
    check_size,
)
from sim.files.importing.names import clean

Node = dict[str, Any]

_STATS = {
    "movement": "stat-move",
    "ranged": "stat-ranged",
    "melee": "stat-melee",
    "armour": "stat-armour",
}
# Each list of a model's rules, and the key that names one of them.
_RULES = {
    "keywords": "keyword-name",
    "abilities": "ability-name",
    "upgrades": "upgrade-name",
    "advancements": "advancement-name",
    "injuries": "injury-name",
}


def is_warband(data: Any) -> bool:
    return isinstance(data, dict) and bool(data.keys() & {"warband-name", "ducat-rating"})


def read(data: Node) -> Listing:
    models = tables(data, "models")
    check_size(len(models), MOST_UNITS, "units")
    units = []
    glory = 0.0
    for n, model in enumerate(models, 1):
        with blaming(f"models[{n}]"):
            units.append(_unit(model))
            glory += _cost(model, "glory")
    items = [Item(f"its cost of {glory:g} in Glory")] if glory else []
    listing = Listing(clean(data.get("warband-name")), "trench-crusade", units, items=items)
    listing.other_points = max(0, number(data, "ducat-rating") - sum(u.points for u in units))
    return listing


def _cost(model: Node, money: str) -> float:
    cost = model.get("cost")
    return number(cost, money) if isinstance(cost, dict) else 0


def _unit(model: Node) -> Unit:
    name = clean(model.get("name")) or clean(model.get("model-name")) or "Unnamed"
    unit = Unit(name, points=_cost(model, "ducats"))
    line = {ours: clean(model.get(theirs)) for ours, theirs in _STATS.items()}
    if line["movement"]:
        unit.lines.append(line | {"name": name})
    for kit in tables(model, "equipment"):
        kind = clean(kit.get("equipment-type"))
        unit.items.append(Item(clean(kit.get("equipment-name")), kind=kind))
    for section, named in _RULES.items():
        unit.items += [Item(clean(rule.get(named)), kind=RULE) for rule in tables(model, section)]
    check_size(len(unit.items), MOST_ITEMS, "rules and items in one unit")
    return unit
