"""A mission's data as its steps read it, and who has which role."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from sim.engine.battle import Battle
from sim.engine.parts import Marker, Model
from sim.engine.queries.rulings import SeatsExchanged
from sim.engine.rule import Rule, Scenario
from sim.engine.table.places import same_name
from sim.rules.missions.format import (
    Ending,
    GoalEntry,
    Handling,
    Reserves,
    Seat,
    SetUp,
    Tokens,
    ZoneEntry,
)


@dataclass(frozen=True)
class Stated:
    """A goal as a rule states it."""

    id: str
    entry: GoalEntry
    clause: str
    """The id that its events name."""
    label: str
    """Its line in the score."""
    reason: str = "goal"
    """The word for the ending, if it wins."""


@dataclass(frozen=True)
class Scoring(Rule):
    """Any rule that states goals. They are all judged alike."""

    @property
    def stated(self) -> tuple[Stated, ...]:
        raise NotImplementedError

    @property
    def points_to_win(self) -> int:
        return 0


@dataclass(frozen=True)
class Layout(Scoring):
    """A mission, apart from its hooks."""

    title: ClassVar[str] = "Mission"

    seats: tuple[Seat, ...] = ()
    zones: tuple[ZoneEntry, ...] = ()
    goals: tuple[GoalEntry, ...] = ()
    tokens: tuple[Tokens, ...] = ()
    markers: Mapping[str, Handling] = field(default_factory=dict)
    """For those in the file that are handled, by id."""
    reserves: tuple[Reserves, ...] = ()
    set_up: SetUp = field(default_factory=SetUp)
    ending: Ending = field(default_factory=Ending)
    names: Mapping[str, str] = field(default_factory=dict)
    """The name of each piece, marker and zone in the file, by id."""

    def handling(self, marker: Marker) -> Handling | None:
        if marker.id in self.markers:
            return self.markers[marker.id]
        return next((each for each in self.tokens if same_name(each.kind, marker.kind)), None)


_NO_MISSION = Layout(seats=(Seat(), Seat()))


def layout(scenario: Scenario) -> Layout:
    return next((rule for rule in scenario.rules if isinstance(rule, Layout)), _NO_MISSION)


def all_goals(battle: Battle) -> Iterator[Stated]:
    for rule in battle.scenario.rules:
        if isinstance(rule, Scoring):
            yield from rule.stated


def seat_number(battle: Battle, side: int) -> int:
    """A swap exchanges the seats, and so may a choice in setting up. Both together cancel."""
    exchanged = battle.scenario.swapped != any(battle.gather(SeatsExchanged()))
    return 1 - side if exchanged else side


def seat_of(battle: Battle, side: int) -> Seat:
    return layout(battle.scenario).seats[seat_number(battle, side)]


def plays(battle: Battle, side: int, role: str) -> bool:
    """Every side plays the role that is left empty."""
    return not role or same_name(role, seat_of(battle, side).role)


def sides_in(battle: Battle, role: str) -> list[int]:
    return [side for side in (0, 1) if plays(battle, side, role)]


def qualifies(battle: Battle, model: Model, sorts: tuple[str, ...]) -> bool:
    system = battle.scenario.system
    return all(system.is_a(battle, model, sort) for sort in sorts)
