"""Whether a change has altered any game: `python -m benchmarks.same_games FOLDER`.

The first run writes each game's log, with its dice and where every model ended, into the folder.
Later runs compare with those, and print the first line that differs in each game.
"""

import argparse
import os
import sys
from itertools import zip_longest
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.speed import bundled_games
from sim.engine.game import Game
from sim.files.scenarios import load_scenario
from sim.players.computer import play_out


def transcript(scenario: str, seed: int, player: str) -> list[str]:
    game = Game.start(load_scenario(scenario), seed)
    play_out(game, (player, player))
    lines = [
        f"{event.text} {event.dice} {event.rules} {event.because}" for event in game.battle.events
    ]
    return lines + [f"{model.id} {model.at} {model.z}" for model in game.battle.models.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenarios", nargs="*", default=bundled_games())
    parser.add_argument("--games", type=int, default=3, help="for each scenario and player")
    parser.add_argument("--players", nargs="+", default=["quick", "random"])
    asked = parser.parse_args()
    asked.folder.mkdir(parents=True, exist_ok=True)
    written = same = different = 0
    for scenario in asked.scenarios:
        for player in asked.players:
            for seed in range(1, asked.games + 1):
                file = asked.folder / f"{Path(scenario).stem}-{player}-{seed}.txt"
                now = "\n".join(transcript(scenario, seed, player))
                if not file.exists():
                    file.write_text(now, encoding="utf-8")
                    written += 1
                elif (before := file.read_text(encoding="utf-8")) == now:
                    same += 1
                else:
                    pairs = zip_longest(before.splitlines(), now.splitlines())
                    was, became = next(pair for pair in pairs if pair[0] != pair[1])
                    print(f"{file.stem}\n  was {was}\n  now {became}")
                    different += 1
    print(f"{written} written, {same} the same, {different} different")
    sys.exit(bool(different))


if __name__ == "__main__":
    main()
