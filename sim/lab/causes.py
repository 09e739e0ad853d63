"""Why the games of a batch went as they did: units, objectives, leads and margins."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from statistics import fmean, median_low
from typing import Any

from sim.engine.parts import Model
from sim.engine.words import count, percent
from sim.lab.experiment import Batch
from sim.lab.margins import Share
from sim.lab.objectives import Objective
from sim.lab.story import THOUSANDTHS, unit_name
from sim.lab.tables import Table

ROUNDS_SHOWN = 6
NO_UNIT = "No unit"


@dataclass(frozen=True)
class UnitRecord:
    """One name in a roster, in a mean game."""

    name: str
    models: int
    cost: int
    kills: float
    losses: float
    points: float


class Causes:
    def __init__(self, batch: Batch) -> None:
        self._scenario = batch.scenario
        self._deeds = batch.deeds
        self._games = [(game, game.outcome) for game in batch.games if game.outcome]
        self._won = [(game, outcome) for game, outcome in self._games if outcome.winner is not None]
        lengths = Counter(outcome.rounds for _, outcome in self._games)
        self.lasted = [
            sum(games for length, games in lengths.items() if length >= round_number)
            for round_number in range(1, max(lengths, default=0) + 1)
        ]
        """How many games had each round."""
        self.objectives = sorted({objective for objective, _ in self._deeds.offered})

    def units(self, side: int) -> list[UnitRecord]:
        entries: dict[str, list[Model]] = {}
        for model in self._scenario.forces[side].models:
            entries.setdefault(unit_name(model), []).append(model)
        deeds = self._deeds
        if deeds.kills[side, ""] or deeds.points[side, ""]:
            entries[""] = []
        games = max(1, len(self._games))
        return [
            UnitRecord(
                name or NO_UNIT,
                len(models),
                self._scenario.system.cost(models),
                round(deeds.kills[side, name] / games, 3),
                round(deeds.losses[side, name] / games, 3),
                round(deeds.points[side, name] / THOUSANDTHS / games, 3),
            )
            for name, models in entries.items()
        ]

    def held(self, objective: Objective, side: int) -> list[float]:
        """For each round, the share of the games that had it in which the side met this."""
        return [
            round(self._deeds.held[objective, side, number] / games, 3)
            for number, games in enumerate(self.lasted, 1)
        ]

    def reached(self, objective: Objective, side: int) -> float:
        return round(self._deeds.reached[objective, side] / max(1, len(self._games)), 4)

    def lead_holds(self, round_number: int) -> Share:
        """Of the decided games in which a side led after this round, those that it won."""
        return Share.among(
            (outcome.seed, leader == outcome.winner)
            for game, outcome in self._won
            for leader in game.story.leaders[round_number - 1 : round_number]
            if leader is not None
        )

    @cached_property
    def decided_in(self) -> Counter[int]:
        """The decided games, by the round in which the winner went ahead for good."""
        rounds: Counter[int] = Counter()
        for game, outcome in self._won:
            leaders = game.story.leaders
            behind = [n for n, leader in enumerate(leaders, 1) if leader != outcome.winner]
            rounds[max(behind, default=0) + 1] += 1
        return rounds

    @cached_property
    def by_mission(self) -> Share:
        return Share.among(
            (outcome.seed, game.story.by_mission)
            for game, outcome in self._won
            if game.story.by_mission is not None
        )

    @cached_property
    def closeness(self) -> dict[str, float]:
        """Of the decided games. Empty if there are none."""
        if not self._won:
            return {}
        sizes = [len(force.models) for force in self._scenario.forces]
        margins = []
        winners = []
        losers = []
        comebacks = 0
        for game, outcome in self._won:
            winner = int(outcome.winner == 1)
            margins.append(outcome.score[winner] - outcome.score[1 - winner])
            winners.append(game.losses[winner] / sizes[winner])
            losers.append(game.losses[1 - winner] / sizes[1 - winner])
            comebacks += 1 - winner in game.story.leaders[len(game.story.leaders) // 2 :]
        return {
            "margin": median_low(margins),
            "winner_losses": round(fmean(winners), 3),
            "loser_losses": round(fmean(losers), 3),
            "comebacks": round(comebacks / len(self._won), 3),
            "decided_in": median_low(self.decided_in.elements()),
        }

    @property
    def summary(self) -> str:
        if not (close := self.closeness):
            return ""
        words = [
            f"Half of the winners are ahead for good by round {close['decided_in']}, and "
            f"{percent(close['comebacks'])} were behind in the second half of the game.",
            f"They lose {percent(close['winner_losses'])} of their models, and the losers "
            f"{percent(close['loser_losses'])}.",
        ]
        if close["margin"] > 0:
            words.append(f"The median win is by {count(int(close['margin']), 'point')}.")
        if self.by_mission.of:
            words.append(f"The mission decides {percent(self.by_mission.share)} of the wins.")
        return " ".join(words)

    def unit_table(self, side: int) -> Table:
        units = self.units(side)
        heads = [self._scenario.side_name(side), "Models", "Cost", "Kills", "Losses", "Points"]
        rows = [
            [
                unit.name,
                str(unit.models or ""),
                str(unit.cost or ""),
                f"{unit.kills:.1f}",
                f"{unit.losses:.1f}" * bool(unit.models),
                f"{unit.points:.1f}",
            ]
            for unit in units
        ]
        if not self._deeds.points.total():
            return Table(heads[:-1], [row[:-1] for row in rows])
        return Table(heads, rows)

    @property
    def usual_rounds(self) -> int:
        """As many as a tenth of the games last."""
        return sum(10 * games >= len(self._games) for games in self.lasted)

    @property
    def _rounds_shown(self) -> list[int]:
        last = self.usual_rounds
        steps = range(1, ROUNDS_SHOWN + 1)
        return sorted({-(-step * last // ROUNDS_SHOWN) for step in steps} - {0})

    @property
    def objective_table(self) -> Table:
        rounds = self._rounds_shown
        rows = []
        for objective in self.objectives:
            first, second = (self.held(objective, side) for side in (0, 1))
            cells = (f"{100 * first[n - 1]:.0f} : {100 * second[n - 1]:.0f}" for n in rounds)
            rows.append([objective.label, *cells])
        names = " : ".join(self._scenario.side_name(side) for side in (0, 1))
        note = f"{names}, in 100 of the games that had that round."
        return Table(["Who has it after round", *map(str, rounds)], rows, note)

    @property
    def lead_table(self) -> Table:
        rounds = self._rounds_shown
        decided = max(1, len(self._won))
        settled = (sum(self.decided_in[n] for n in range(last + 1)) / decided for last in rounds)
        holds = (self.lead_holds(n) for n in rounds)
        rows = [
            ["Winner is ahead for good", *map(percent, settled)],
            ["Side ahead goes on to win", *(percent(s.share) if s.of else "-" for s in holds)],
        ]
        return Table(["When it is decided: round", *map(str, rounds)], rows, self.summary)

    def tables(self) -> Iterator[Table]:
        yield from map(self.unit_table, (0, 1))
        if self.objectives:
            yield self.objective_table
        if self._won:
            yield self.lead_table

    def as_json(self) -> dict[str, Any]:
        sides: Sequence[int] = 0, 1
        return {
            "units": [[asdict(unit) for unit in self.units(side)] for side in sides],
            "objectives": [
                {
                    "name": objective.name,
                    "goal": objective.verb,
                    "held": [self.held(objective, side) for side in sides],
                    "reached": [self.reached(objective, side) for side in sides],
                }
                for objective in self.objectives
            ],
            "closeness": self.closeness,
            "decided": [self.decided_in[n] for n in range(1, len(self.lasted) + 1)],
            "by_mission": asdict(self.by_mission),
        }
