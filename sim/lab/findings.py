"""What a batch of games shows. The terminal, the report and the window all print this."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean, median_low
from typing import Any

from sim.engine.words import capital, count
from sim.lab.causes import Causes
from sim.lab.cautions import cautions
from sim.lab.experiment import Batch, Experiment
from sim.lab.factors import by_edge, roles_of
from sim.lab.games import Outcome
from sim.lab.margins import Share
from sim.lab.played import Fixture, Played, fingerprint
from sim.lab.tables import Table
from sim.lab.verdict import judge


@dataclass(frozen=True)
class Notable:
    title: str
    fixture: Fixture
    story: str

    @property
    def seed(self) -> str:
        return f"seed {self.fixture.seed}" + ", swapped" * self.fixture.swap


class Findings:
    def __init__(self, test: Experiment, batch: Batch) -> None:
        self.test = test
        self.batch = batch
        self.scenario = batch.scenario
        self.names = [self.scenario.side_name(side) for side in (0, 1)]
        self.label = batch.label
        self.games = sorted(batch.games, key=lambda game: game.fixture)
        self.failures = [game for game in self.games if not game.outcome]
        self.finished = [(game, game.outcome) for game in self.games if game.outcome]
        factors = test.factors(batch)
        self.force = factors.force
        self.seat = factors.seat
        self.turn = factors.turn
        self.by_force = self.force.shares
        self.draws = sum(outcome.winner is None for _, outcome in self.finished)
        self.reasons = dict(sorted(Counter(o.reason for _, o in self.finished).items()))
        self.lengths = dict(sorted(Counter(o.rounds for _, o in self.finished).items()))
        self.causes = Causes(batch)
        self.warnings = cautions(batch, factors, self.causes, test.terms.swap)
        self.verdict = judge(self.force, factors.others, test.terms.players, len(self.failures))

    @property
    def wins(self) -> list[tuple[str, Share, int | None]]:
        """Rows of a name, its share of the decided games, and its side if it is a force."""
        rows: list[tuple[str, Share, int | None]] = [
            (f"{self.names[side]} ({self.test.terms.players[side]})", self.by_force[side], side)
            for side in (0, 1)
        ]
        for factor in (self.seat, self.turn):
            rows += [(capital(factor.names[half]), factor.shares[half], None) for half in (0, 1)]
        return rows

    @property
    def forces(self) -> str:
        sides = (f"{self.names[side]} ({self.scenario.strength(side)})" for side in (0, 1))
        return " against ".join(sides)

    @property
    def totals(self) -> str:
        wins = (f"{self.by_force[side].count} to {self.names[side]}" for side in (0, 1))
        return (
            f"{count(len(self.games), 'game')}: {', '.join(wins)}, "
            f"{count(self.draws, 'draw')}, {count(len(self.failures), 'error')}"
        )

    @property
    def endings(self) -> list[tuple[str, Share, list[int]]]:
        """Each ending, its share of the finished games, and how often each force won by it."""
        outcomes = [outcome for _, outcome in self.finished]
        return [
            (
                reason,
                Share.among((o.seed, o.reason == reason) for o in outcomes),
                [sum(o.reason == reason and o.winner == side for o in outcomes) for side in (0, 1)],
            )
            for reason in sorted(self.reasons, key=lambda reason: -self.reasons[reason])
        ]

    @property
    def rounds(self) -> dict[str, float]:
        rounds = [outcome.rounds for _, outcome in self.finished] or [0]
        return {
            "least": min(rounds),
            "median": median_low(rounds),
            "mean": round(fmean(rounds), 2),
            "most": max(rounds),
        }

    @property
    def length(self) -> str:
        least, median, mean, most = self.rounds.values()
        if least == most:
            return f"Every game lasts {count(int(most), 'round')}."
        return f"Games last {least} to {most} rounds: {median} is the median, {mean:.1f} the mean."

    @property
    def points(self) -> dict[str, list[float]]:
        """What each force scores from each source in a mean game."""
        games = [game for game, _ in self.finished]
        sources = dict.fromkeys(name for game in games for side in game.points for name in side)
        return {
            name: [round(fmean(g.points[side].get(name, 0) for g in games), 3) for side in (0, 1)]
            for name in sources
        }

    @property
    def points_table(self) -> Table:
        sources = [*self.points.items(), ("(Models lost)", self.losses)]
        rows = [[source, *(f"{n:.1f}" for n in points)] for source, points in sources]
        return Table(["Points in a mean game", *self.names], rows)

    @property
    def losses(self) -> list[float]:
        games = [game for game, _ in self.finished]
        return [round(fmean([g.losses[side] for g in games] or [0]), 3) for side in (0, 1)]

    @property
    def rules(self) -> list[tuple[str, float, float]]:
        """Each rule that could act, how often it does in a mean game, and in what share of them."""
        games = max(1, len(self.finished))
        idle = self.scenario.idle_clauses
        return [
            (id, acts / games, self.batch.acted_in[id] / games)
            for id, acts in sorted(self.batch.acts.items())
            if acts or id not in idle
        ]

    @property
    def notable(self) -> list[Notable]:
        return [
            Notable(title, game.fixture, f"{outcome.text} ({count(outcome.rounds, 'round')})")
            for title, (game, outcome) in self._notable()
        ]

    def _notable(self) -> Iterator[tuple[str, tuple[Played, Outcome]]]:
        if not (games := self.finished):
            return
        usual = Counter((o.winner, o.reason) for _, o in games).most_common(1)[0][0]
        alike = [pair for pair in games if (pair[1].winner, pair[1].reason) == usual]
        rounds = self.rounds["median"]
        lead = median_low(map(_lead, alike))
        yield "Typical", min(alike, key=lambda p: (abs(p[1].rounds - rounds), _gap(_lead(p), lead)))
        if len(self.lengths) > 1:
            yield "Shortest", min(games, key=lambda pair: pair[1].rounds)
            yield "Longest", max(games, key=lambda pair: pair[1].rounds)
        yield "Bloodiest", max(games, key=lambda pair: sum(pair[0].losses))
        for side, best in ((0, max), (1, min)):
            if won := [pair for pair in games if pair[1].winner == side]:
                yield f"Best for {self.names[side]}", best(won, key=_lead)

    def as_json(self) -> dict[str, Any]:
        def shares(pair: Sequence[Share]) -> list[dict[str, Any]]:
            return [asdict(share) for share in pair]

        roles = roles_of(self.scenario)
        edge = by_edge(self.games, self.test.confidence(self.batch))
        return (
            counts([self.batch])
            | self.causes.as_json()
            | (
                {"by_role": dict(zip(roles, shares(self.seat.shares), strict=True))}
                if roles
                else {}
            )
            | {
                "cost": [self.scenario.cost(side) for side in (0, 1)],
                "fingerprint": fingerprint(self.scenario),
                "forces": self.names,
                "verdict": self.verdict.text,
                "fairness": self.verdict.word,
                "warnings": [asdict(warning) for warning in self.warnings],
                "by_force": shares(self.by_force),
                "by_seat": shares(self.seat.shares),
                "by_edge": dict(zip(edge.names, shares(edge.shares), strict=True)),
                "by_turn": dict(zip(("first", "second"), shares(self.turn.shares), strict=True)),
                "rounds": self.rounds,
                "lengths": self.lengths,
                "points": self.points,
                "losses": self.losses,
                "notable": [
                    {
                        "title": game.title,
                        "seed": game.fixture.seed,
                        "swap": game.fixture.swap,
                        "command": self.test.command(game.fixture),
                    }
                    for game in self.notable
                ],
            }
        )


def counts(batches: Sequence[Batch]) -> dict[str, Any]:
    """The part of the JSON that can be summed over batches."""
    games = [game for batch in batches for game in sorted(batch.games, key=lambda g: g.fixture)]
    outcomes = [game.outcome for game in games if game.outcome]
    winners = Counter(outcome.winner for outcome in outcomes)
    rules: Counter[str] = Counter()
    for batch in batches:
        rules.update(batch.acts)
    failures = [
        {"seed": game.fixture.seed, "swap": game.fixture.swap, "error": game.error}
        for game in games
        if not game.outcome
    ]
    return {
        "games": len(games),
        "wins": [winners[0], winners[1]],
        "draws": winners[None],
        "errors": len(failures),
        "reasons": dict(sorted(Counter(outcome.reason for outcome in outcomes).items())),
        "rules": dict(sorted(rules.items())),
        "failures": failures,
    }


def _lead(pair: tuple[Played, Outcome]) -> tuple[int, int]:
    """How far the first force is ahead: on points, and then on losses."""
    game, outcome = pair
    return outcome.score[0] - outcome.score[1], game.losses[1] - game.losses[0]


def _gap(a: tuple[int, int], b: tuple[int, int]) -> tuple[int, int]:
    return abs(a[0] - b[0]), abs(a[1] - b[1])
