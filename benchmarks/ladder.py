"""How often one player beats others: `python -m benchmarks.ladder quick scripts`.

Each seed is played twice, with the players changing seats, and every other pair from the other
table edge. A player is one of `--players`, or a script from `benchmarks/scripts.py`; `scripts` and
`plans` stand for all of them. `quick,caution=2` is `quick` with a weight changed.
"""

import argparse
import os
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.scripts import SCRIPTS
from benchmarks.speed import bundled_games
from benchmarks.tables import Table, scenario_of, unseen
from sim.engine.game import Game
from sim.files import catalogue
from sim.home import MISSIONS
from sim.lab.margins import Share
from sim.lab.running import in_order
from sim.players.computer import MOST_DECISIONS, Player, computer, give
from sim.players.plans import plans
from sim.players.quick import Quick

FIRST_SEED = 1_000_000
"""Tuning never uses a seed as high as this."""


@dataclass(frozen=True)
class Duel:
    seed: int
    won: bool | None
    seconds: float
    """Of CPU time, that the first player took to decide."""
    rounds: int


@cache
def player(name: str) -> Player:
    name, *changes = name.split(",")
    if changes:
        weights = {key: float(value) for key, _, value in (c.partition("=") for c in changes)}
        return Quick(name.partition(":")[2], weights)
    return SCRIPTS.get(name) or computer(name)


def play(game: Game, players: Sequence[Player]) -> list[float]:
    """Play a game out, and give each side's CPU seconds."""
    seconds = [0.0, 0.0]
    for _ in range(MOST_DECISIONS):
        game.advance()
        if not game.pending:
            return seconds
        side, start = game.pending.side, time.process_time()
        choice = players[side](game)
        seconds[side] += time.process_time() - start
        give(game, choice)
    raise RuntimeError("The game has stalled")


def duel(table: Table, seed: int, seat: int, ours: str, theirs: str) -> Duel:
    game = Game.start(scenario_of(table, swap=bool(seed % 2)), seed)
    players = [player(ours), player(theirs)]
    seconds = play(game, players[::-1] if seat else players)[seat]
    assert game.battle.result
    winner = game.battle.result.winner
    return Duel(seed, None if winner is None else winner == seat, seconds, game.battle.clock.round)


def row(table: str, rival: str, duels: Sequence[tuple[str, Duel]]) -> str:
    tally = Counter(each.won for _, each in duels)
    # Games on different tables share no dice, whatever their seeds.
    decided = [(hash((name, d.seed)), d.won) for name, d in duels if d.won is not None]
    counts = f"{len(duels)} | {tally[True]} | {tally[False]} | {tally[None]}"
    seats = [sum(bool(d.won) for _, d in duels[seat::2]) for seat in (0, 1)]
    pace = sum(d.seconds for _, d in duels) / max(1, sum(d.rounds for _, d in duels))
    share = Share.among(decided)
    return f"| {table} | {rival} | {counts} | {share} | {seats[0]}, {seats[1]} | {pace:.3f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player")
    parser.add_argument("rivals", nargs="+")
    parser.add_argument(
        "--on", nargs="+", default=bundled_games(), help="scenarios, `unseen`, `missions`"
    )
    parser.add_argument("--games", type=int, default=200, help="against each rival on each table")
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    parser.add_argument("--jobs", type=int)
    asked = parser.parse_args()
    groups = {"scripts": list(SCRIPTS), "plans": [f"quick:{plan}" for plan in plans()]}
    rivals = [name for each in asked.rivals for name in groups.get(each, [each])]
    sets = {"unseen": unseen, "missions": lambda: map(Table, catalogue.bundled(MISSIONS))}
    tables = [t for name in asked.on for t in (sets[name]() if name in sets else [Table(name)])]
    print("| Table | Rival | Games | Won | Lost | Drawn | Of decided games | By seat | s a round |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for rival in rivals:
        everything = []
        for table in tables:
            tasks = [
                (table, asked.seed + n // 2, n % 2, asked.player, rival) for n in range(asked.games)
            ]
            duels = [(table.title, each) for each in in_order(duel, tasks, asked.jobs)]
            print(row(table.title, rival, duels), flush=True)
            everything += duels
        if len(tables) > 1:
            print(row("All", rival, everything), flush=True)


if __name__ == "__main__":
    from benchmarks.ladder import main as importable_main  # Workers must be able to find `duel`.

    importable_main()
