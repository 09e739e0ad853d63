"""Each terrain study for 10,000 turns, judged after every move: `python -m benchmarks.studies`."""

import argparse
import time

from benchmarks.speed import peak_memory
from sim.files.scenarios import load_scenario
from tests.soaking import soak_terrain


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=["shifting-paths", "living-forest"])
    parser.add_argument("--turns", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    print("| Study | Turns | Moves | Largest overlap, square inches | CPU s | Peak memory |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in asked.scenarios:
        start = time.process_time()
        moves, overlap = soak_terrain(load_scenario(name), asked.seed, asked.turns)
        cost = f"{time.process_time() - start:.0f} | {peak_memory()}"
        print(f"| {name} | {asked.turns} | {moves} | {overlap:.1e} | {cost} |", flush=True)


if __name__ == "__main__":
    main()
