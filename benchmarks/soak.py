"""Many games, with every table judged: `python -m benchmarks.soak --games 2000`.

It prints each error, stall or illegal table with its seed, and the rules that never acted.
"""

import argparse
import gc
import warnings
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from benchmarks.speed import bundled_games, peak_memory
from sim.lab.running import in_order
from tests.soaking import bundled, soak, with_lists
from tests.stale_caches import checked_caches
from tests.tables import rules_named


def play(name, moving, lists, seed, player, check_caches):
    gc.set_threshold(30_000)  # As in a playtest.
    warnings.simplefilter("error", RuntimeWarning)  # NumPy's, of a sum that has no answer.
    try:
        with checked_caches() if check_caches else nullcontext():
            scenario = with_lists(name, lists, seed) if lists else bundled(name, moving)
            battle = soak(scenario, seed, (player, player))
    except Exception as error:
        print(f"{name}, seed {seed}: {type(error).__name__}: {error}", flush=True)
        return "failed", set(), peak_memory()
    return battle.result.winner, rules_named(battle), peak_memory()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=bundled_games())
    parser.add_argument("--games", type=int, default=2000, help="in each scenario")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--player", default="random")
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--moving", action="store_true", help="with four or more moving pieces")
    change.add_argument("--lists", type=Path, metavar="FOLDER", help="with forces imported from it")
    parser.add_argument("--check-caches", action="store_true", help="against fresh values")
    parser.add_argument("--jobs", type=int)
    asked = parser.parse_args()
    print("| Scenario | Games | Wins, wins, draws | Failed | A worker's peak | Never acted |")
    print("|---|--:|--:|--:|--:|---|")
    for name in asked.scenarios:
        seeds = range(asked.seed, asked.seed + asked.games)
        table = name, asked.moving, asked.lists
        tasks = [(*table, seed, asked.player, asked.check_caches) for seed in seeds]
        winners, named, peaks = zip(*in_order(play, tasks, asked.jobs), strict=True)
        tally = Counter(winners)
        idle = ", ".join(sorted(set(bundled(name, asked.moving).clauses).difference(*named)))
        counts = f"{tally[0]}, {tally[1]}, {tally[None]} | {tally['failed']}"
        print(f"| {name} | {asked.games} | {counts} | {peaks[-1]} | {idle} |", flush=True)


if __name__ == "__main__":
    main()
