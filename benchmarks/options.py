"""Scenarios drawn at random, each refused or played out: `python -m benchmarks.options`.

It prints each fault with its seed. `--show SEED` prints that seed's scenario file.
"""

import argparse
import time
import traceback
import warnings
from pathlib import Path

from sim.files.rewriting import written
from sim.lab.running import in_order
from tests.drawn_scenarios import draw_scenario
from tests.trials import trial


def outcome(seed, rounds):
    warnings.simplefilter("error", RuntimeWarning)  # NumPy's, of a sum that has no answer.
    start = time.process_time()
    try:
        refused = len(trial(seed, rounds))
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(frame.filename).name}:{frame.lineno}"
        print(f"seed {seed}: {where}: {type(error).__name__}: {error}", flush=True)
        return True, 0, time.process_time() - start
    return False, refused, time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenarios", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=6, help="the most that a game may last")
    parser.add_argument("--show", type=int, metavar="SEED")
    parser.add_argument("--jobs", type=int)
    asked = parser.parse_args()
    if asked.show is not None:
        print(written(draw_scenario(asked.show, asked.rounds)[0]))
        return
    seeds = range(asked.seed, asked.seed + asked.scenarios)
    tasks = [(seed, asked.rounds) for seed in seeds]
    failed, refused, seconds = zip(*in_order(outcome, tasks, asked.jobs), strict=True)
    slowest, seed = max(zip(seconds, seeds, strict=True))
    print("| Scenarios | Drafts refused | Failed | Slowest trial |")
    print("|--:|--:|--:|---|")
    print(f"| {len(seeds)} | {sum(refused)} | {sum(failed)} | {slowest:.0f} s, seed {seed} |")


if __name__ == "__main__":
    main()
