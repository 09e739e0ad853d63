"""A listing as a roster, with every unit taken through its ledger."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from sim.engine.books import BOOKS
from sim.engine.errors import BadInput
from sim.files import rosters
from sim.files.importing import mordheim, regiments, trench_crusade, warcry
from sim.files.importing.imported import Imported
from sim.files.importing.ledger import (
    Fate,
    Ledger,
    Record,
    counted_once,
    fate_unclaimed,
    points_in_words,
)
from sim.files.importing.listing import Item, Listing, Unit
from sim.files.importing.names import key
from sim.files.importing.regiment_hosts import join_characters

Entry = dict[str, Any]

_WHOLE_FORCE = "The whole force"


@dataclass(frozen=True)
class Game:
    """How units become a game's roster entries. The texts are keys of its roster."""

    entries: str
    entry: Callable[[Unit, Ledger], Entry]
    profile: Callable[[Entry], dict[str, Any]]
    cost: str = "points"
    leader: str = "leader"
    faction: str = "about"
    in_ranks: bool = False
    """A unit stays one entry, even if its models are not armed alike."""
    plays: Callable[[str], bool] = field(default=lambda rule: False)
    """Whether a rule of the whole force is part of the core game."""
    finish: Callable[[list[Entry]], None] = field(default=lambda entries: None)
    """What is left to settle once every entry is known."""
    share_out: Callable[[Listing], list[Item]] = field(default=lambda listing: [])
    """Moves rules of the whole force to its units, and returns those that change nothing."""
    heading: Callable[[Listing], dict[str, Any]] = field(default=lambda listing: {})
    """Any keys of its own that the whole roster has."""


def _regiments(eighth: bool) -> Game:
    entry = partial(regiments.entry, eighth=eighth)
    game = Game("units", entry, regiments.profile, leader="general", faction="army", in_ranks=True)
    return replace(game, finish=partial(join_characters, eighth=eighth))


GAMES = {
    "mordheim": Game(
        "warriors", mordheim.entry, mordheim.profile, cost="cost", heading=mordheim.heading
    ),
    "trench-crusade": Game("models", trench_crusade.entry, trench_crusade.profile, cost="cost"),
    "warcry": Game(
        "fighters", warcry.entry, warcry.profile, plays=warcry.played, share_out=warcry.share_out
    ),
    "old-world": _regiments(eighth=False),
    "fantasy-8th": _regiments(eighth=True),
}


@cache
def no_effect_in(system: str) -> frozenset[str]:
    names = tomllib.loads((BOOKS / "no-effect.toml").read_text(encoding="utf-8"))
    return frozenset(map(key, names[system]))


def convert(listing: Listing) -> Imported:
    muster = _Muster(GAMES[listing.system], no_effect_in(listing.system))
    for item in muster.game.share_out(listing):
        muster.records.append(Record(_WHOLE_FORCE, item.label, Fate.NO_EFFECT))
    units = [told for unit in listing.units for told in muster.add(unit)]
    if not units:
        raise BadInput(_nobody(listing))
    muster.add_whole_force(listing)
    muster.game.finish(muster.entries)
    roster = {
        "format": rosters.FORMAT,
        "system": listing.system,
        "name": listing.name,
        muster.game.faction: listing.faction,
        muster.game.entries: muster.entries,
        **muster.game.heading(listing),
    }
    return Imported(_lean(roster), units, muster.records, listing.advice.strip())


@dataclass
class _Muster:
    game: Game
    no_effect: frozenset[str]
    entries: list[Entry] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)

    def add(self, unit: Unit) -> list[dict[str, Any]]:
        """Field a unit, and tell of it. If it is left out, its detachments take its place."""
        ledger = Ledger(unit, self.no_effect)
        if not unit.lines:
            self.records += ledger.abandon()
            return self._detachments(unit)
        groups = self._groups(unit, ledger)
        entries = [self._entry(group, ledger) for group in groups]
        if unit.detachments:
            ledger.stand_in("its detachments", "units of their own")
        models = sum(entry["count"] for entry in entries)
        self.records += ledger.close(models, sum(map(self._worth, entries)))
        for group, entry in zip(groups, entries, strict=True):
            entry["reminders"] = ledger.reminders(group)
        profile = _lean(self.game.profile(entries[0]))
        told: dict[str, Any] = {"name": unit.name, "count": unit.count, "profile": profile}
        if detachments := self._detachments(unit):
            told["detachments"] = detachments
        return [told]

    def add_whole_force(self, listing: Listing) -> None:
        """What no one unit has is on the leader's card."""
        records = [Record(_WHOLE_FORCE, it.label, self._fate(it.name)) for it in listing.items]
        self.records += counted_once(records)
        leader = next((entry for entry in self.entries if entry[self.game.leader]), self.entries[0])
        lost = (record.words for record in records if record.lost and record.what)
        leader["reminders"] = list(dict.fromkeys([*leader["reminders"], *lost]))
        if points := round(listing.other_points, 2):
            what = f"{points_in_words(points)} in no unit"
            self.records.append(Record(_WHOLE_FORCE, what, Fate.LEFT_OUT, points=points))

    def _fate(self, rule: str) -> Fate:
        return Fate.PLAYED if self.game.plays(rule) else fate_unclaimed(rule, self.no_effect)

    def _detachments(self, unit: Unit) -> list[dict[str, Any]]:
        return [told for part in unit.detachments for told in self.add(part)]

    def _groups(self, unit: Unit, ledger: Ledger) -> list[Unit]:
        if self.game.in_ranks:
            return [unit]
        for item in unit.items:
            if item.owner:
                ledger.leave_out(item, f"it is only for {item.owner}")
        return unit.armed_alike()

    def _entry(self, unit: Unit, ledger: Ledger) -> Entry:
        entry = self.game.entry(unit, ledger)
        leader = self.game.leader
        if entry[leader] and any(other[leader] for other in self.entries):
            entry[leader] = False
            ledger.leave_out(f"being a second {leader}")
        elif entry[leader] and unit.count > 1:
            ledger.stand_in(f"{unit.count} {leader}s", "one")
        self.entries.append(entry)
        return entry

    def _worth(self, entry: Entry) -> int:
        return int(entry["count"] * entry[self.game.cost] + (entry.get("extra-points") or 0))


def _nobody(listing: Listing) -> str:
    if not listing.units:
        return "it lists no models with a stat line. Add some, and export it again."
    first = listing.units[0]
    return f"none of its units can be played, such as {first.name} ({first.lacks}). {listing.mend}"


def _lean(value: Any) -> Any:
    """Without the keys that say nothing."""
    if isinstance(value, list):
        return [_lean(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {k: _lean(v) for k, v in value.items() if v is not False and v not in (None, "", [])}
