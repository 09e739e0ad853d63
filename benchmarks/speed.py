"""Whole games a second between quick players, on one core: `python -m benchmarks.speed`.

Times are CPU times, scaled to a machine on which the loop in `pace` takes 0.20 s.
"""

import argparse
import os
import sys
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from sim.files.scenarios import load_scenario
from sim.lab.margins import Share
from sim.lab.played import Fixture, packed, play_one

REFERENCE = 0.20


def bundled_games():
    return [
        "tainted-copse",
        "cursed-relics",
        "sundered-scales",
        "special-feature",
        "lustrian-jungle",
    ]


def pace():
    """What to multiply this machine's seconds by."""
    table, start = {}, time.process_time()
    for i in range(2_000_000):
        table[i & 1023] = (i * 0.5) ** 0.5
    return REFERENCE / (time.process_time() - start)


def peak_memory():
    if sys.platform == "win32":
        return "not measured"
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"{peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=bundled_games())
    parser.add_argument("--games", type=int, default=40, help="in each scenario")
    asked = parser.parse_args()
    print("| Scenario | Games | Loop, s | Games a second | Scaled | First force wins | Errors |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in asked.scenarios:
        texts = [packed(load_scenario(name), swap) for swap in (False, True)]
        seconds, paces, outcomes = 0.0, [], []
        for n in range(asked.games):
            if n % 5 == 0:  # A shared machine's pace drifts.
                paces.append(pace())
            start, fixture = time.process_time(), Fixture(1 + n // 2, bool(n % 2))
            outcomes.append(play_one(texts[n % 2], fixture, ("quick", "quick")).outcome)
            seconds += time.process_time() - start
        loop = sum(REFERENCE / each for each in paces) / len(paces)
        rate = asked.games / seconds
        wins = Share.among((o.seed, o.winner == 0) for o in outcomes if o and o.winner is not None)
        figures = f"{loop:.2f} | {rate:.2f} | {rate * loop / REFERENCE:.1f}"
        print(
            f"| {name} | {asked.games} | {figures} | {wins} | {outcomes.count(None)} |", flush=True
        )
    print(f"\nPeak memory after all {asked.games * len(asked.scenarios)} games: {peak_memory()}")


if __name__ == "__main__":
    main()
