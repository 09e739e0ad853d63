"""What may decide a game before a die is thrown: the force, the seat and the first turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sim.engine.rule import Scenario
from sim.lab.margins import Confidence, Share
from sim.lab.played import Played

Holder = Callable[[Played], int | None]
"""The side that held the first half of a factor in a game, if either did."""


@dataclass(frozen=True)
class Factor:
    """Two halves, such as going first and going second, of which each side holds one."""

    id: str
    names: tuple[str, str]
    shares: tuple[Share, Share]
    """Of the decided games."""
    holders: tuple[int | None, ...]
    """For each finished game."""

    @classmethod
    def of(
        cls,
        id: str,
        names: tuple[str, str],
        holder: Holder,
        games: Sequence[Played],
        confidence: Confidence,
    ) -> "Factor":
        decided = [
            (game.fixture.seed, game.outcome.winner == holder(game))
            for game in games
            if game.outcome and game.outcome.winner is not None and holder(game) is not None
        ]
        lost = [(seed, not won) for seed, won in decided]
        shares = Share.among(decided, confidence), Share.among(lost, confidence)
        return cls(id, names, shares, tuple(holder(game) for game in games if game.outcome))

    @property
    def leader(self) -> int:
        return int(self.shares[1].count > self.shares[0].count)

    def always_with(self, other: "Factor") -> int | None:
        """The half of `other` that went with this one's first half in every game, if one did.

        The two then have the same wins, and the games cannot say which of them earned those.
        """
        pairs = zip(self.holders, other.holders, strict=True)
        halves = {int(ours != theirs) for ours, theirs in pairs if None not in (ours, theirs)}
        return halves.pop() if len(halves) == 1 else None


class Factors:
    """All of them, for the games of one batch."""

    def __init__(self, scenario: Scenario, games: Sequence[Played], confidence: Confidence) -> None:
        forces = scenario.side_name(0), scenario.side_name(1)
        turns = "going first", "going second"
        self.force = Factor.of("force", forces, lambda game: 0, games, confidence)
        self.seat = Factor.of("seat", _seats(scenario), lambda game: game.seat, games, confidence)
        self.turn = Factor.of("turn", turns, lambda game: game.first, games, confidence)
        # One that only repeats the force would have the verdict say the same thing twice.
        self.others = [f for f in (self.seat, self.turn) if f.always_with(self.force) is None]


def roles_of(scenario: Scenario) -> tuple[str, str] | None:
    """Of the two seats, if either has one."""
    first, second = (force.role for force in scenario.forces)
    return (first or "other side", second or "other side") if first or second else None


def _seats(scenario: Scenario) -> tuple[str, str]:
    """A seat is a force's place in the file. With no zone or models of its own, it is an edge."""
    if roles := roles_of(scenario):
        return f"the {roles[0]}", f"the {roles[1]}"
    if scenario.placed or any(force.zone for force in scenario.forces):
        return f"the seat of {scenario.side_name(0)}", f"the seat of {scenario.side_name(1)}"
    return "the south edge", "the north edge"


def by_edge(games: Sequence[Played], confidence: Confidence) -> Factor:
    """By the compass. It is for scripts, and no verdict rests on it."""
    return Factor.of("edge", ("south", "north"), lambda game: game.south, games, confidence)
