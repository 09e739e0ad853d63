"""How long `balance` and `playtest --plans` take: `python -m benchmarks.lab_time [SCENARIO ...]`.

The aim is 5 minutes each on two cores. The clock is only fair on a quiet machine. On a busy one,
take half of the CPU time as an estimate. Windows does not count the workers' CPU time.
"""

import argparse
import os
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from joblib.externals.loky import get_reusable_executor

from benchmarks.speed import REFERENCE, bundled_games, pace
from sim.files.scenarios import load_scenario
from sim.lab.accounts import account_of
from sim.lab.balance import Balance, most_games_for
from sim.lab.experiment import Terms, budget_for
from sim.lab.plan_test import PlanTest
from sim.lab.printout import printout
from sim.lab.report import write_report
from sim.lab.running import play

SEARCHES = {"balance": (Balance, most_games_for), "plans": (PlanTest, budget_for)}


def processor_seconds():
    """With that of the workers, which is counted only once they have ended."""
    get_reusable_executor(reuse=True).shutdown(wait=True)
    return sum(os.times()[:4])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=bundled_games())
    parser.add_argument("--only", choices=SEARCHES)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--reports", metavar="FOLDER", help="also keep what each found")
    asked = parser.parse_args()
    print("| Scenario | Search | Games | Clock, s | CPU, s | Loop, s | It found |")
    print("|---|---|--:|--:|--:|--:|---|")
    for name in asked.scenarios:
        for search in [asked.only] if asked.only else SEARCHES:
            loop = REFERENCE / pace()
            clock, processor = time.perf_counter(), processor_seconds()
            scenario = load_scenario(name)
            kind, games_for = SEARCHES[search]
            test = kind(scenario, games_for(scenario), Terms(name=name))
            play(test, asked.jobs)
            account = account_of(test)
            times = f"{time.perf_counter() - clock:.0f} | {processor_seconds() - processor:.0f}"
            found = " ".join((account.answer.text, *(each.text for each in account.warnings)))
            row = f"| {name} | {search} | {test.played} | {times} | {loop:.2f} | {found} |"
            print(row, flush=True)
            if asked.reports:
                page = Path(asked.reports, f"{name}-{search}.html")
                write_report(page, test)
                page.with_suffix(".txt").write_text("\n".join(printout(test)), encoding="utf-8")


if __name__ == "__main__":
    main()
