"""The keys of a mission, as a scenario file gives them."""

import math
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from sim.engine.amounts import Amount, Count
from sim.engine.rule import Inches, option
from sim.geometry.bases import Base
from sim.geometry.outline import Outline

T = TypeVar("T")

When = Literal["at-once", "start-of-turn", "end-of-turn", "end-of-round", "end-of-game"]
VERBS = "hold", "reach", "leave", "bring", "slay", "break", "claim", "deed"

ROLL_OFF = "roll-off"
CHOICE = "choice"
FEWER = "fewer-models"
MORE = "more-models"
DICE = "dice"
WHO = ROLL_OFF, CHOICE, FEWER, MORE
"""The ways to name a side, besides its role. With `choice`, the roll-off's winner says."""

EDGES = "south", "north", "west", "east"
OWN_EDGE = "own-edge"
ENEMY_EDGE = "enemy-edge"
OWN_ZONE = "own-zone"
ENEMY_ZONE = "enemy-zone"
ANY_EDGE = "any-edge"
TABLE = "table"
FIXED_PLACES = *EDGES, ANY_EDGE, TABLE
RELATIVE_PLACES = OWN_EDGE, ENEMY_EDGE, OWN_ZONE, ENEMY_ZONE
BUILT_IN_PLACES = *FIXED_PLACES, *RELATIVE_PLACES

ANY = "any"

CLAIM_WITHIN = 1.0
LEAVE_WITHIN = 0.5
"""How near a place a model must be to claim it, or to leave by it, unless the goal says."""


def named(default: T, about: str, picks: Literal["place", "role", "who", "sort", "deed"]) -> T:
    """A field that names something else in the scenario, which the editor offers to pick."""
    metadata = {"about": about, "least": None, "most": None, "picks": picks}
    return field(default=default, metadata=metadata)


def number_of(count: Count, whole: int) -> int:
    """A share of a whole is rounded up."""
    if count.endswith("%"):
        return math.ceil(whole * float(count[:-1]) / 100 - 1e-9)
    return int(count or 0)


@dataclass(frozen=True)
class ZoneEntry:
    id: str
    outline: Outline
    name: str = ""


@dataclass(frozen=True, kw_only=True)
class Seat:
    """What goes with a place at the table. A swap exchanges all of this, and not the rosters."""

    role: str = option("", "Any word, such as attacker")
    deploy: tuple[str, ...] = named((), "Where it deploys; of several, one is picked", "place")
    within: Inches = option(0.0, "How far from that place it may stand", least=0, most=300)
    from_enemy: Inches = option(0.0, "How far it deploys from every enemy", least=0, most=100)
    from_edges: Inches = option(0.0, "How far it deploys from every edge", least=0, most=100)
    apart: Inches = option(0.0, "How far its models deploy from each other", least=0, most=48)
    garrison: str = named("", "A building that one of its regiments may start in", "place")
    garrison_size: int = option(20, "The most models in that regiment", least=1, most=100)


@dataclass(frozen=True)
class SetUp:
    first_seat: str = named("", "Who takes the first force's role and zone", "who")
    deploys_first: str = named("", "Who deploys first", "who")
    picks_zone: str = named("", "Who picks among zones, or dice; else the first to deploy", "who")
    in_turns: bool | None = option(None, "The sides place one unit each in turn")
    seize_on: int = option(0, "The D6 on which the other side says who goes first", least=0, most=6)


@dataclass(frozen=True)
class Ending:
    rounds: int | None = option(None, "The last round, if not the game's own", least=1, most=1000)
    roll_from: int = option(0, "From this round on, a roll may end the game", least=0, most=1000)
    ends_on: int = option(10, "What that D6 and the round must come to", least=2, most=1006)
    to_win: int = option(0, "Points that win as a round ends", least=0, most=100_000)
    rout_tests: bool = option(True, "Losses bring the game's tests of nerve")
    own_score: bool = option(False, "The game's own score counts beside the goals' points")
    rewards: tuple[str, ...] = option((), "Campaign rewards to name on the result screen")


@dataclass(frozen=True, kw_only=True)
class Handling:
    """What can be done with a marker or a token."""

    carried: bool = option(False, "It is taken by touching it, and dropped by a casualty")
    heavy: bool = option(False, "It halves the move of a carrier who has no friend beside him")
    only: tuple[str, ...] = named((), "Which models may find it and carry it", "sort")
    until_round: int = option(0, "It is removed as this round ends", least=0, most=1000)


@dataclass(frozen=True, kw_only=True)
class Tokens(Handling):
    """Markers that the file does not put anywhere."""

    kind: str = option("token", "What goals call them")
    count: Amount = option("1", "How many: a number, or dice such as D3+1")
    placed_by: Literal["seed", "players"] = option("seed", "Who puts them down")
    from_edges: Inches = option(6.0, "How far they lie from every edge", least=0, most=100)
    apart: Inches = option(6.0, "How far they lie from each other", least=0, most=100)
    hidden_in: str = named("", "They are not placed, but searched for in these", "place")
    found_on: int = option(12, "The 2D6 that finds one", least=2, most=12)
    base: Base = Base.round_mm(25)


@dataclass(frozen=True)
class Reserves:
    for_: str = named("", "A role; both sides if left out", "role")
    starts_on: int = option(1, "The D6 on which a unit starts on the table", least=1, most=7)
    at_most: int = option(0, "The most that start; a base of 40 mm is two", least=0, most=600)
    from_round: int = option(1, "The first round in which any arrive", least=1, most=1000)
    arrives_on: int = option(1, "The D6 on which a unit arrives", least=1, most=6)
    each_round: Amount = option("", "How many units arrive in a round, if not all")
    by: tuple[str, ...] = named((OWN_EDGE,), "Where; dice pick one of several each round", "place")
    from_enemy: Inches = option(0.0, "How far from every enemy they arrive", least=0, most=100)
    may_wait: bool = option(False, "Their side says when they come")
    may_charge: bool = option(True, "They may charge in the turn that they arrive")


@dataclass(frozen=True)
class GoalEntry:
    """It has at most one verb. With none it is always met."""

    name: str = option("", "What the score calls it")
    for_: str = named("", "A role; both sides if left out", "role")
    hold: str = named("", "A place to have more models at", "place")
    reach: str = named("", "A place to get models to", "place")
    leave: str = named("", "A place to take models off the table by", "place")
    bring: str = named("", "Markers to carry", "place")
    slay: str = named("", "Enemies to put out of action", "sort")
    break_: Count = option("", "The enemy has less than this left, such as 25%")
    claim: str = named("", "Markers to claim by an action, once a round each", "place")
    deed: str = named("", "One of the game's own feats", "deed")
    to: str = named("", "Where the markers must be brought", "place")
    off: bool = option(False, "They must be carried off the table there")
    near: str = named("", "A place that the slain must be at", "place")
    contesting: bool = option(False, "The slayer must be at that place too")
    within: Inches | None = option(None, "How near the place counts", least=0, most=300)
    inside: bool = option(False, "Only a model inside the place counts")
    nearest: Amount = option("", "Only so many of the places count, nearest the centre")
    only: tuple[str, ...] = named((), "Which models count", "sort")
    by: Literal["most", "alone", "nearest", "foothold"] = option("most", "What holds a place")
    stays_held: bool = option(False, "It stays held until the enemy takes it")
    tested: bool = option(False, "Claiming takes the game's own roll for an action")
    count: Count = option("", "How many it takes, or a share such as 50%")
    by_one: bool = option(False, "One model must make up that count")
    in_one_round: bool = option(False, "The count must be made in one round")
    when: When | None = option(None, "When it is judged")
    turn_of: str = named("", "Only in this role's turns", "role")
    from_round: int = option(1, "The first round that counts", least=1, most=1000)
    until_round: int = option(0, "The last round that counts", least=0, most=1000)
    once: bool = option(False, "It pays once, to the first side that meets it")
    at_most: int = option(0, "The most times that it pays in a round", least=0, most=1000)
    points: int = option(0, "Points each time", least=-1000, most=100_000)
    wins: bool = option(False, "It wins the game")
    reward: str = option("", "A campaign reward, named on the result screen")

    @property
    def verbs(self) -> dict[str, str]:
        """Each that it gives, with its object."""
        given = ((verb, getattr(self, "break_" if verb == "break" else verb)) for verb in VERBS)
        return {verb: what for verb, what in given if what}

    @property
    def verb(self) -> str:
        return next(iter(self.verbs), "")

    @property
    def place(self) -> str:
        """Where it is met, if anywhere."""
        return self.hold or self.reach or self.leave or self.claim or self.to or self.near

    @property
    def distance(self) -> float:
        if self.within is not None:
            return self.within
        if self.claim:
            return CLAIM_WITHIN
        return LEAVE_WITHIN if self.leave or self.off else 0.0

    @property
    def is_act(self) -> bool:
        """It is met by what a model does at one moment, and not by how the table stands."""
        asks_how = self.near or self.by_one or self.in_one_round
        return bool(self.claim or self.deed or (self.slay and asks_how))

    @property
    def timing(self) -> When:
        if self.when:
            return self.when
        if self.is_act or (self.wins and self.verb not in ("hold", "")):
            return "at-once"
        counts_the_departed = self.slay or self.leave or self.off
        only_a_reward = not (self.points or self.wins)
        return "end-of-game" if counts_the_departed or only_a_reward else "end-of-round"

    def counts_in(self, round: int) -> bool:
        return self.from_round <= round <= (self.until_round or round)
