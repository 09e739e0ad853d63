"""How often the lab is wrong, on games that are drawn with known chances and not played.

`python -m benchmarks.lab_errors [--runs N]`
"""

import argparse
import os
from collections import Counter
from statistics import fmean, median

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from sim.files.scenarios import load_scenario
from sim.lab.accounts import account_of
from sim.lab.balance import most_games_for
from sim.lab.payoffs import solve
from tests.lab.imagined import balanced, ever_accused, planned, rising, until_sure, word_of


def looking(runs):
    print("| A fair scenario, looked at every 20 games | Ever uneven | Ever a real change |")
    for name, times, terms in (
        ("One seat, to 1,000 games", runs, (False, 0, 1000)),
        ("Both seats, to 1,000 games", runs, (True, 0, 1000)),
        ("Both seats, pairs that end alike", runs, (True, 1, 1000)),
        ("24 variants, to 200 games each", runs // 4, (True, 0.3, 200, 24)),
    ):
        uneven, changed = zip(*(ever_accused(seed, *terms) for seed in range(times)), strict=True)
        print(f"| {name} | {sum(uneven)} of {times} | {sum(changed)} |", flush=True)


def stopping(runs):
    print("| True share | Median games | Most | Verdicts |")
    for chance in (0.5, 0.58, 0.65, 0.75, 0.9):
        tests = [until_sure(chance, seed) for seed in range(runs // 2)]
        games = [test.played for test in tests]
        words = dict(Counter(word_of(test, test.batches[0]) for test in tests))
        print(f"| {chance:.0%} | {median(games):.0f} | {max(games)} | {words} |", flush=True)


def balancing(runs):
    for skirmish_or_army in ("tainted-copse", "special-feature"):
        balancing_within(most_games_for(load_scenario(skirmish_or_army)), runs)


def balancing_within(budget, runs):
    print(f"| Curve, within {budget} | Found | Wrongly | None is fair | Mean miss | Mean games |")
    for name, curve, vary in (
        ("Gentle", rising(130, 150), "0..400"),
        ("Coarse steps", rising(3.2, 1.5), "0..10"),
        ("Two steps from what is written", rising(1.8, 2.4), "0..12"),
        ("Steep, in a wide range", rising(37, 2), "0..1000"),
        ("Levels off at 25% and 75%", lambda x: 0.25 + 0.5 * rising(12, 2)(x), "0..20"),
        ("A hump", lambda x: 0.52 - 0.004 * (x - 10) ** 2, "0..20"),
        ("Fair already", lambda x: 0.5, "0..20"),
        ("Leaps from 25% to 75%", lambda x: 0.75 if x > 6 else 0.25, "0..20"),
        ("Never above 30%", lambda x: 0.1 + 0.01 * x, "0..20"),
    ):
        tests = [balanced(curve, vary, seed, games=budget) for seed in range(runs // 5)]
        misses = [abs(curve(test.best) - 0.5) for test in tests]
        wrong = sum(test.found and miss > 0.15 for test, miss in zip(tests, misses, strict=True))
        found = f"{sum(test.found for test in tests)} of {len(tests)}"
        games = fmean(test.played for test in tests)
        none = sum(" is fair. The closest" in account_of(test).answer.text for test in tests)
        print(f"| {name} | {found} | {wrong} | {none} | {fmean(misses):.1%} | {games:.0f} |")


def planning(runs):
    print("| Table | Interval holds the true value | A plan is named as dominant | Wrongly |")
    rng = np.random.default_rng(1)
    lead = np.full((4, 4), 0.45)
    lead[2] = 0.7
    for name, table in (
        ("All plans alike", lambda: np.full((4, 4), 0.5)),
        ("Cells at random, 20% to 80%", lambda: rng.uniform(0.2, 0.8, (4, 4))),
        ("One plan is 25 points better", lambda: lead),
    ):
        held = named = wrongly = 0
        for seed in range(times := runs // 5):
            test = planned(cells := table(), seed)
            rows, columns = solve(cells)
            held += test.value().low <= rows @ cells @ columns <= test.value().high
            for side, own in enumerate((cells, 1 - cells.T)):
                if (best := test.payoffs().dominant(side)) is not None:
                    named += 1
                    wrongly += (own - own[best]).max() > 0.1 or (own == own[best]).all()
        print(f"| {name} | {held} of {times} | {named} | {wrongly} |", flush=True)


def main():
    parts = {part.__name__: part for part in (looking, stopping, balancing, planning)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=int, default=200)
    asked = parser.parse_args()
    for name in asked.parts:
        parts[name](asked.runs)
        print()


if __name__ == "__main__":
    main()
