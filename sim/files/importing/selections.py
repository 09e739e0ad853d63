"""BattleScribe's tree of selections: what each one is, and which models it was made for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sim.files.importing.containers import number, tables
from sim.files.importing.listing import (
    MOST_ITEMS,
    RULE,
    Item,
    Line,
    Unit,
    check_size,
)
from sim.files.importing.names import LONGEST_NAME, LONGEST_RULE, clean, key, plain

Node = dict[str, Any]

_STATS = {"ws", "t"}, {"toughness", "wounds"}, {"movement", "melee"}
_PROSE = "description", "keywords", "modifiers", "rules", "special", "special rules"
_MONEY = "pts", "points", "gc", "ducats"


def selections_of(holder: Node) -> list[Node]:
    """The oldest files list selections under their categories."""
    under = [
        {"categories": [{"name": category.get("name")}]} | selection
        for category in tables(holder, "categories")
        for selection in selections_of(category)
    ]
    return tables(holder, "selections") + under


def among(node: Node, nodes: Sequence[Node]) -> bool:
    return any(node is other for other in nodes)


def walk(node: Node, *apart: Node) -> Iterator[Node]:
    yield node
    for child in tables(node, "selections"):
        if not among(child, apart):
            yield from walk(child, *apart)


def type_of(node: Node) -> str:
    return plain(clean(node.get("type")))


def typed(node: Node, kind: str) -> list[Node]:
    """The outermost selections of a type."""
    if type_of(node) == kind:
        return [node]
    return [found for child in tables(node, "selections") for found in typed(child, kind)]


def profiles_of(node: Node) -> Iterator[tuple[str, Line]]:
    for profile in tables(node, "profiles"):
        line = {
            plain(clean(each.get("name"))): clean(
                each.get("value", each.get("$text")), _longest(each)
            )
            for each in tables(profile, "characteristics")
        }
        kind = plain(clean(profile.get("typeName") or profile.get("profileTypeName")))
        yield kind, line | {"name": clean(profile.get("name"))}


def _longest(characteristic: Node) -> int:
    return LONGEST_RULE if plain(clean(characteristic.get("name"))) in _PROSE else LONGEST_NAME


def _is_stats(line: Line) -> bool:
    return any(names <= line.keys() for names in _STATS)


def stat_lines(node: Node) -> list[Line]:
    return [line for _, line in profiles_of(node) if _is_stats(line)]


def number_of(node: Node) -> int:
    return max(1, int(number(node, "number", 1)))


def name_of(node: Node) -> str:
    return clean(node.get("customName")) or clean(node.get("name")) or "Unnamed"


def paid(nodes: Sequence[Node], money: Sequence[str]) -> float:
    costs = [cost for node in nodes for cost in tables(node, "costs")]
    return sum(number(cost, "value") for cost in costs if plain(clean(cost.get("name"))) in money)


def cost_of(nodes: Sequence[Node]) -> float:
    """Each selection's cost is already the total for its `number`."""
    return paid(nodes, _MONEY) + sum(number(node, "points") for node in nodes)


@dataclass(frozen=True)
class _Holder:
    """Those whom a selection was made for: so many `models` of the unit, or its `owner`."""

    models: int
    owner: str = ""
    each: int = 0
    """Up to this, a selection's `number` is for each model. Above, it is their total."""


@dataclass(frozen=True)
class Entry:
    """A selection that stands for `count` models, which its `models` may list."""

    top: Node
    models: list[Node]
    count: int
    system: str = ""

    def unit(self, *apart: Node) -> Unit:
        """Leaving alone the selections that are `apart`."""
        nodes = list(walk(self.top, *apart))
        check_size(len(nodes), MOST_ITEMS, "selections in one unit")
        unit = Unit(name_of(self.top), self.count, cost_of(nodes))
        unit.items = list(self._items(self.top, self._whole(), apart))
        check_size(len(unit.items), MOST_ITEMS, "rules and items in one unit")
        main = max(self.models or [self.top], key=number_of)
        for node in sorted(nodes, key=lambda node: node is not main):
            unit.tags += [clean(category.get("name")) for category in tables(node, "categories")]
            unit.lines += stat_lines(node)
            for _, line in profiles_of(node):
                unit.troop = unit.troop or line.get("troop type", "")
                unit.base = unit.base or line.get("base size", "")
        return unit

    def steeds(self) -> list[Node]:
        """The mounts that most of it rides. One that only its champion rides is not among them."""
        mounts = [
            mount
            for mount in typed(self.top, "mount")
            if mount is not self.top and any(map(stat_lines, walk(mount)))
        ]
        if not mounts:
            return []
        commonest = key(name_of(max(mounts, key=number_of)))
        alike = [mount for mount in mounts if key(name_of(mount)) == commonest]
        for_all = self._whole().each and any(among(m, selections_of(self.top)) for m in alike)
        return alike if for_all or 2 * sum(map(number_of, alike)) >= self.count else []

    def _whole(self) -> _Holder:
        """A unit that counts its models apart may pick a thing once, for all of them."""
        picks = [node for node in selections_of(self.top) if not among(node, self.models)]
        totals = any(number_of(pick) > 2 and number_of(pick) % self.count == 0 for pick in picks)
        if totals or number_of(self.top) == self.count:
            return _Holder(self.count)
        # A group of henchmen is always armed alike, so two daggers are two for each.
        return _Holder(self.count, each=2 if self.system == "mordheim" else 1)

    def _items(self, node: Node, holder: _Holder, apart: Sequence[Node]) -> Iterator[Item]:
        is_model = among(node, self.models)
        if node is self.top or is_model:
            if is_model and (self.models[1:] or number_of(node) == self.count):
                holder = _Holder(number_of(node))
            yield from (self._held(item, holder, holder.models) for item in described(node))
        elif self._is_someone(node):
            yield from (item for item in items_of(node) if _is_title(item, node))
            holder = _Holder(number_of(node), _owner_name(node))
            theirs = (item for item in items_of(node) if not _is_title(item, node))
            yield from (replace(item, owner=holder.owner) for item in theirs)
        else:
            yield from self._shared_out(node, holder)
        for child in tables(node, "selections"):
            if not among(child, apart):
                yield from self._items(child, holder, apart)

    def _is_someone(self, node: Node) -> bool:
        """A champion, a crew, a mount or a pet, whose things are not the unit's."""
        if type_of(node) in ("crew", "mount") or "champion" in plain(name_of(node)).split()[-1:]:
            return True
        # In Warcry a choice of weapons may bring a stat line, and it is the fighter's own.
        if self.system == "warcry" or not stat_lines(node):
            return False
        first = next(each for each in (*self.models, *walk(self.top)) if stat_lines(each))
        return node is not first

    def _shared_out(self, node: Node, holder: _Holder) -> Iterator[Item]:
        total = number_of(node)
        if total <= holder.each and total % holder.models:
            total *= holder.models
        each, spare = divmod(total, holder.models)
        for n, item in enumerate(items_of(node)):
            price = 0 if n else cost_of([node]) / total
            if each:
                every = replace(item, number=item.number * each, points=price * (total - spare))
                yield self._held(every, holder, holder.models)
            if spare:
                yield self._held(replace(item, points=price * spare), holder, spare)

    def _held(self, item: Item, holder: _Holder, bearers: int) -> Item:
        if holder.owner:
            return replace(item, owner=holder.owner)
        return replace(item, bearers=bearers) if bearers < self.count else item


def _owner_name(node: Node) -> str:
    return next((line["name"] for line in stat_lines(node)), "") or name_of(node)


def _is_title(item: Item, node: Node) -> bool:
    """Being a champion or a musician is a fact about the unit."""
    return item.kind == "command" or key(item.name) == key(clean(node.get("name")))


def described(node: Node) -> list[Item]:
    """Its rules, and its profiles other than those that make the unit's stat line."""
    profiles = [
        Item(line["name"], kind=kind, line=line, text=line.get("description", ""))
        for kind, line in profiles_of(node)
        if not (_is_stats(line) or line.keys() & {"troop type", "base size"})
    ]
    rules = [
        Item(clean(rule.get("name")), kind=RULE, text=clean(rule.get("description"), LONGEST_RULE))
        for rule in tables(node, "rules")
    ]
    return profiles + rules


def _is_kit(item: Item) -> bool:
    return "weapon" in item.kind or item.kind == "battlekit"


def items_of(node: Node) -> list[Item]:
    """What one of a selection is."""
    name = clean(node.get("name"))
    items = described(node)
    if any(map(_is_kit, items)):
        items = [item if _is_kit(item) else replace(item, weapon=name) for item in items]
    profiles = [item for item in items if item.line]
    heading = not [*profiles_of(node)] and tables(node, "selections") and not cost_of([node])
    named = any(key(item.name) == key(name) for item in profiles)
    if named or heading or stat_lines(node):
        return items
    if len(profiles) == 1 and "weapon" in profiles[0].kind:
        # The selection's name says more: a Brace of Pistols has the profile of one Pistol.
        return [replace(profiles[0], name=name), *items[1:]]
    if type_of(node) in ("model", "unit") and profiles:
        return items
    return [*items, Item(name)]
