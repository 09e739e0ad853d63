"""The share of players' lists that is played, by game: `python -m benchmarks.imports [FOLDER]`.

An item or rule counts once for each unit that has it. A stand-in is not played. Only what has no
effect in battle is left out.
"""

import argparse
from collections import Counter
from pathlib import Path

from sim.files.importing.imported import Share
from sim.files.importing.names import key, without_notes
from tests.files.test_importing import SAMPLES
from tests.soaking import lists_by_game


def commonest(records, most):
    names, counts = {}, Counter()
    for record in records:
        if record.lost and record.items:
            name = without_notes(record.what)
            counts[names.setdefault(key(name), name)] += record.items
    return ", ".join(f"{name} {count}" for name, count in counts.most_common(most))


def row(name, records):
    share = Share.of(records)
    return f"| {name} | {share.played} | {share.items} | {share.percent}% |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=SAMPLES)
    parser.add_argument("--names", type=int, default=15, help="how many unplayed names to show")
    asked = parser.parse_args()
    games = lists_by_game(asked.folder)
    if not games:
        parser.error(f"{asked.folder} holds no army lists. Name a folder that does.")
    records = {
        game: [record for _, imported in lists for record in imported.records]
        for game, lists in games.items()
    }
    print("\n| Game or list | Played | Items and rules | Share |")
    print("|---|--:|--:|--:|")
    for game, lists in games.items():
        print(row(f"**{game}**", records[game]))
        for name, imported in lists:
            print(row(name, imported.records))
    for game in games:
        print(f"\nNot played in {game}: {commonest(records[game], asked.names) or 'nothing'}")


if __name__ == "__main__":
    main()
