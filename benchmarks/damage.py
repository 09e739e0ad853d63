"""Many damaged files: `python -m benchmarks.damage --files 300`.

It prints each one that was neither refused in plain words nor played, with its seed.
"""

import argparse
import faulthandler
import traceback
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.damage import KINDS, trial

STALLED = 120
"""Seconds on one file, after which it shows where it is and stops."""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(KINDS), help=", ".join(KINDS))
    parser.add_argument("--files", type=int, default=300, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--decisions", type=int, default=60, help="to play in a file that opens")
    parser.add_argument("--refusals", action="store_true", help="print these too")
    asked = parser.parse_args()
    print("| Damage | Refused | Played | Failed |\n|---|--:|--:|--:|")
    for kind in asked.kinds:
        tally = Counter()
        for seed in range(asked.seed, asked.seed + asked.files):
            faulthandler.dump_traceback_later(STALLED, exit=True)
            try:
                with TemporaryDirectory() as folder:
                    refusal = trial(kind, seed, Path(folder), asked.decisions)
            except Exception:
                print(traceback.format_exc(limit=-3), flush=True)
                tally["failed"] += 1
                continue
            tally["refused" if refusal else "played"] += 1
            if refusal and asked.refusals:
                print(refusal)
        counts = f"{tally['refused']} | {tally['played']} | {tally['failed']}"
        print(f"| {kind} | {counts} |", flush=True)


if __name__ == "__main__":
    main()
