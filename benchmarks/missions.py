"""How the mission templates end, and how often each goal is met: `python -m benchmarks.missions`.

`quick` plays both sides, and every other game has the seats swapped. Any error stops the run.
"""

import argparse
import os
from collections import Counter

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.ladder import FIRST_SEED
from benchmarks.tables import Table, scenario_of
from sim.engine.game import Game
from sim.files import catalogue
from sim.home import MISSIONS
from sim.lab.running import in_order
from sim.players.computer import play_out


def played(name: str, seed: int) -> tuple[str, set[str]]:
    """The ending, and the clauses that were met."""
    game = Game.start(scenario_of(Table(name), swap=bool(seed % 2)), seed)
    battle = play_out(game, ("quick", "quick")).battle
    assert battle.result
    ending = "draw" if battle.result.winner is None else battle.result.reason
    return ending, {rule for event in battle.events for rule in event.rules}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(catalogue.bundled(MISSIONS)))
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--jobs", type=int)
    asked = parser.parse_args()
    print("| Mission | Endings | Games in which each goal was met |\n|---|---|---|")
    for name in asked.names:
        tasks = [(name, FIRST_SEED + n) for n in range(asked.games)]
        games = list(in_order(played, tasks, asked.jobs))
        endings = Counter(ending for ending, _ in games).most_common()
        goals = [id for id in scenario_of(Table(name), False).clauses if id.startswith("goal.")]
        met = [str(sum(goal in rules for _, rules in games)) for goal in goals]
        told = ", ".join(f"{ending} {times}" for ending, times in endings)
        print(f"| {name} | {told} | {', '.join(met)} |", flush=True)


if __name__ == "__main__":
    from benchmarks.missions import main as importable_main  # Workers must find `played`.

    importable_main()
