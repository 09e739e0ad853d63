"""Seeded random mouse and key events on every screen, with resizing.

    python -m benchmarks.monkey [--events 100000] [--seed 1] [--only PLACE]

It visits each place in turn, and goes back there when the events have led it away. In a game it
also gives orders, as a careless player would. A crash prints its traceback, and the run goes on. A
stall prints its traceback and ends the run. How far a game gets between two events depends on the
clock, so a seed does not repeat exactly.
"""

import argparse
import faulthandler
import os
import sys
import tempfile
from collections import Counter
from functools import partial
from random import Random

os.environ |= {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
os.environ |= {"OPENBLAS_NUM_THREADS": "1"}

import pygame

from benchmarks.speed import bundled_games
from sim.app.companion.screen import CompanionScreen
from sim.app.companion.table import Companion
from sim.app.playtest import open_playtest
from sim.app.set_up import SetUp
from sim.app.show.screen import Show
from sim.app.table.screen import TableScreen
from sim.engine.game import Game
from sim.files import catalogue
from sim.files.scenarios import load_scenario
from sim.files.templates import draft_of
from sim.files.writing import user_folder
from sim.home import MISSIONS
from sim.players.computer import take_decision
from tests.monkey import careless_player, monkey
from tests.tables import bundled_scenarios
from tests.window import Driver

STUDIES = ["living-forest", "shifting-paths"]
GAMES = [name for name in bundled_scenarios() if name not in STUDIES]
ARMY_LIST = """Warband: The Strays (Mercenaries)
heroes:
  - hero: Zoë (Captain)
    stats: M4, WS4, BS4, S3, T3, W1, I4, A1, Ld8
    weapons: Sword, Net
    rules: Leader
henchmen:
  - group: Lads (4 Warriors)
    stats: M4, WS3, BS3, S3, T3, W1, I3, A1, Ld7
"""
PATIENCE = 24
"""Events after which it looks to see whether it has been led away."""
STALL = 30
"""Seconds in which a frame must end."""


def table(name, window, rng, refereeing=False):
    """Some way into a game, so that there are fights to meddle with."""
    game = Game.start(load_scenario(name), rng.randrange(1000))
    for _ in range(rng.choice((0, 60, 150, 300)) if game.battle.scenario.forces else 0):
        take_decision(game, "quick") if game.pending else game.step()
    players = rng.choice([("human", "quick"), ("human", "human"), ("random", "human")])
    screen = TableScreen(window, game, players)

    def show():
        window.show(TableScreen(window, screen.session.game, players))
        window.screen.session.refereeing = refereeing

    return show


def referee(window, rng):
    return table(rng.choice(GAMES), window, rng, refereeing=True)


def mission(window, rng):
    return table(rng.choice(list(catalogue.bundled(MISSIONS))), window, rng)


def set_up(window, rng):
    return lambda: window.show(SetUp(window, rng.choice(GAMES)))


def editor(window, rng):
    window.edit(draft_of(rng.choice(GAMES + STUDIES)))
    return partial(window.show, window.screen)


def companion(window, rng):
    scenario = load_scenario(rng.choice(STUDIES))
    return lambda: window.show(CompanionScreen(window, Companion.open(scenario)))


def show(window, rng):
    scenarios = [load_scenario(name) for name in rng.sample(bundled_games() + STUDIES, 2)]
    return lambda: window.show(Show(window, scenarios, minutes=0.2, seed=rng.randrange(1000)))


def playtest(window, rng):
    """Two games are played first, so that there are findings to click."""
    open_playtest(window, load_scenario("tainted-copse", ["rules.mordheim.rounds=2"]), games=2)
    dialog = window.dialogs[-1]
    while dialog.running:
        window.frame([], 0.05)
        pygame.time.wait(50)
    return lambda: (window.show_menu(), window.tell(dialog))


def importing(window, rng):
    (path := user_folder() / "strays.yml").write_text(ARMY_LIST, encoding="utf-8")
    return lambda: (window.show_menu(), window.open_file(path))


PLACES = {name: (partial(table, name), 1500) for name in bundled_games()}
PLACES |= {name: (partial(table, name), 400) for name in [*STUDIES, "relic-wood"]}
PLACES |= {
    "mission": (mission, 4000),
    "menu": (lambda window, rng: window.show_menu, 300),
    "set-up": (set_up, 500),
    "referee": (referee, 1200),
    "editor": (editor, 2500),
    "companion": (companion, 1200),
    "show": (show, 600),
    "playtest": (playtest, 400),
    "import": (importing, 300),
}
"""How to get to each, which gives a way back, and how many events a visit has."""


def visit(driver, place, rng, events):
    window, sent = driver.window, Counter()
    go_back = PLACES[place][0](window, rng)
    go_back()
    home, covered = [window.screen, *window.dialogs], 0
    while sent.total() < events:
        window.preferences.speed, window.running = rng.choice((1, 8, 8, 100)), True
        sent += careless_player(driver, rng, 2 * PATIENCE)
        sent += monkey(driver, rng, PATIENCE)
        now = [window.screen, *window.dialogs]
        covered = covered + 1 if len(now) > len(home) else 0
        if now[: len(home)] != home:
            go_back()
            home = [window.screen, *window.dialogs]
        elif covered > 1:
            window.dialogs[-1].close()
        elif place == "referee":
            window.screen.session.refereeing = True
    return sent


class Forgiving(Driver):
    def frame(self, events=(), seconds=0.05):
        faulthandler.dump_traceback_later(STALL, exit=True)
        self.window.frame(events, seconds)
        faulthandler.cancel_dump_traceback_later()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=PLACES, action="append")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["BIRNAM_HOME"] = home
        driver, rng, sent = Forgiving((800, 450)), Random(asked.seed), Counter()
        places = asked.only or list(PLACES)
        share = min(1, asked.events / sum(PLACES[place][1] for place in places))
        while sent.total() < asked.events:
            for place in places:
                if sent.total() < asked.events:
                    sent += visit(driver, place, rng, PLACES[place][1] * share)
                    crashes = driver.window.errors
                    print(f"{sent.total()} events, {crashes} crashes, after {place}", flush=True)
        driver.window.close()
    print("\n| Screen | Events |\n|---|--:|")
    for name, events in sent.most_common():
        print(f"| {name} | {events} |")
    sys.exit(bool(driver.window.errors))


if __name__ == "__main__":
    main()
