"""Freeze a save at every kind of decision: `python -m tests.freeze_decisions`, at each release.

It plays games until it has met each question of each game, and each saved type, and keeps those
that no release has frozen. Saves of one game repeat each other, so they go into one solid archive,
which is named after the commit.
"""

import io
import json
import subprocess
import sys
import tarfile
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.engine.real_dice import UseRealDice
from sim.engine.referee import FreshDice, LoadDice, Ruling
from sim.engine.saved import TAGS, TYPES
from sim.files import catalogue
from sim.files.saves import write_save
from sim.files.scenarios import load_scenario
from sim.home import MISSIONS
from sim.players.computer import play_out, take_decision
from sim.systems.warcry.fighters import Mark
from tests.systems.mordheim import test_whole_book
from tests.systems.regiments import test_motley_armies
from tests.tables import ROOT

FROZEN = Path(__file__).parent / "frozen"
PLAYERS = "human", "quick"
MATCHES = ("quick", "quick"), ("random", "quick"), ("quick", "random"), ("random", "random")

_TREASURE = "rules.warcry.victory=treasure-hunters", "rules.warcry.map=bloodbath"
_HAPPENINGS = "rules.happenings.on=6", "rules.tainted-copse.rounds=8"
_SHORT = "rules.mordheim.rounds=3", "rules.tainted-copse.rounds=3"
_VICTORY = "rules.hold-objective={}", "rules.cross-the-table={}", "rules.casualties={}"
TABLES = [
    # The scenario, its settings, and how many seeds are searched.
    ("tainted-copse", (), 8),
    ("tainted-copse", (*_HAPPENINGS, "forces.2.roster=undead"), 24),
    ("tainted-copse", ("layout=players", *_SHORT, *_VICTORY), 1),
    ("cursed-relics", (), 24),
    ("cursed-relics", ("rules.cursed-relics.secret-orders=true",), 4),
    ("relic-wood", (), 2),
    ("sundered-scales", (), 40),
    ("sundered-scales-mire", _TREASURE, 8),
    ("sundered-scales", ("rules.warcry.victory=reaper",), 1),
    ("sundered-scales", ("rules.warcry.victory=no-quarter",), 1),
    ("special-feature", (), 32),
    (
        "special-feature",
        ("rules.special-feature.range=48", "rules.old-world.random-length=true"),
        4,
    ),
    ("lustrian-jungle", (), 32),
    ("lustrian-jungle", ("forces.2.roster=orcs-and-goblins",), 8),
    *((name, (), 4) for name in catalogue.bundled(MISSIONS)),
    *((str(path), (), 4) for path in sorted(ROOT.glob("benchmarks/scenarios/town*.toml"))),
]
DEALT_GAMES = 24
"""For each game whose forces can be dealt from its whole book."""


@cache
def decisions():
    """The text of each save that a release has frozen, by `release/game/question`."""
    saves = {}
    for path in sorted(FROZEN.glob("decisions-*.tar.xz")):
        release = path.name.removeprefix("decisions-").removesuffix(".tar.xz")
        with tarfile.open(path) as archive:
            saves |= {f"{release}/{it.name}": archive.extractfile(it).read() for it in archive}
    return saves


def tags_in(value, seen):
    """The tags of all the saved objects in a value, but for those whose ids have been seen."""
    if isinstance(value, tuple | list):
        return {tag for each in value for tag in tags_in(each, seen)}
    if not is_dataclass(value) or id(value) in seen:
        return set()
    seen[id(value)] = value
    return {TAGS[type(value)]} | tags_in([getattr(value, f.name) for f in fields(value)], seen)


class Collection:
    def __init__(self, folder):
        self.file = folder / "save"
        self.saves = {}
        self.names = {name.partition("/")[2] for name in decisions()}
        self.tags = {tag for text in decisions().values() for tag, _ in json.loads(text)["rows"]}

    def keep(self, name, game):
        if name in self.names:
            return
        self.names.add(name)
        write_save(self.file, game, PLAYERS)
        self.saves[name] = self.file.read_bytes()
        self.tags |= tags_in([game.battle.events, game.bookmarks], {})

    def search(self, game, players):
        """Keep each question that is new, and then the last one if the game held any new type."""
        system = game.battle.scenario.system.id
        game.advance()
        while game.pending:
            self.keep(f"{system}/{game.pending.key}", game)
            take_decision(game, players[game.pending.side], stop=True)
            game.advance()
        game.undo()
        if new := tags_in([game.battle.events, game.bookmarks], {}) - self.tags:
            self.keep(f"{system}/after-{min(new)}", game)


def opening(name, key, settings=()):
    """A game at the first question of this kind that comes after setting up."""
    game = Game.start(load_scenario(name, settings), 0)
    game.advance()
    while game.pending.key != key or not game.battle.clock.round:
        take_decision(game, "quick", stop=True)
        game.advance()
    return game


def idle_until(game, key):
    while game.pending.key != key:
        if passing := game.pending.passing:
            game.answer(Answer(passing.key))
        else:
            take_decision(game, "quick", stop=True)
        game.advance()
    return game


def fleeing_warriors():
    """Charges are a question of their own only if someone is fleeing, and fails to rally."""
    game = opening("tainted-copse", "move")
    game.interject(FreshDice(1))
    game.interject(LoadDice((6,) * 60))
    fleeing = [model.marked("fleeing") for model in game.battle.side(0)[-3:]]
    game.interject(Ruling("they flee.", tuple(fleeing)))
    mover, enemy = game.battle.side(0)[0], game.battle.side(1)[0]
    game.interject(Ruling("they meet.", (mover.moved((enemy.at[0], enemy.at[1] - 4)),)))
    return idle_until(game, "charge")


def tied_regiments():
    """Two friendly regiments, as strong as each other, mirrored about the feature."""
    unit = '{name="%s", category="core", type="infantry", count=10, files=5, points=50, stats={}}'
    roster = f'forces.1.roster={{name="Twins", units=[{unit % "Left"}, {unit % "Right"}]}}'
    game = opening("special-feature", "manoeuvre", [roster])
    moved = []
    for x, unit in zip((29, 43), game.battle.units(), strict=False):
        east = x - sum(model.at[0] for model in unit) / len(unit)
        north = 24 - sum(model.at[1] for model in unit) / len(unit)
        moved += [model.moved((model.at[0] + east, model.at[1] + north)) for model in unit]
    game.interject(Ruling("they stand by the feature.", tuple(moved)))
    return game


def crowded_bridge():
    """Two fighters on a bridge whose tree is sure to wake."""
    game = opening("sundered-scales", "activate", ["rules.sundered-scales.wake-bonus=5"])
    bridge = game.battle.terrain["north-bridge"]
    fighters = []
    while len(fighters) < 2 or game.pending.key != "activate":
        take_decision(game, "quick", stop=True)
        game.advance()
        fighters = [m for m in game.battle.on_table() if m.has(Mark.DONE) and m.base.width < 1.3]
    placed = [
        model.moved(bridge.pose.place((0, along))).but(z=2.5)
        for model, along in zip(fighters, (-0.7, 0.7), strict=False)
    ]
    game.interject(Ruling("they stand on the bridge.", tuple(placed)))
    return idle_until(game, "fall-order")


def dealt_scenarios(seed, folder):
    yield load_scenario(test_whole_book.scenario_file(seed, folder))
    for system in ("old-world", "fantasy-8th"):
        yield load_scenario(test_motley_armies.scenario(system, seed, folder))


def collect(folder):
    collection = Collection(folder)
    for rare in (fleeing_warriors, tied_regiments, crowded_bridge):
        collection.search(rare(), MATCHES[0])
    collection.keep("mordheim/finished", play_out(opening("tainted-copse", "move", _SHORT)))
    for name, settings, seeds in TABLES:
        scenario = load_scenario(name, settings)
        for seed in range(seeds):
            collection.search(Game.start(scenario, seed), MATCHES[seed % len(MATCHES)])
        if (key := f"{scenario.system.id}/real-die") not in collection.names:
            game = Game.start(scenario, 0)
            game.interject(UseRealDice((0, 1)))
            game.advance()
            while game.pending.key != "real-die":
                take_decision(game, "quick", stop=True)
                game.advance()
            collection.keep(key, game)
    for seed in range(DEALT_GAMES):
        for scenario in dealt_scenarios(seed, folder):
            collection.search(Game.start(scenario, seed), MATCHES[seed % len(MATCHES)])
    return collection


if __name__ == "__main__":
    commit = subprocess.check_output(["git", "rev-parse", "--short=7", "HEAD"], text=True).strip()
    if (path := FROZEN / f"decisions-{commit}.tar.xz").exists():
        sys.exit(f"{path.name} is frozen already.")
    with TemporaryDirectory() as scratch:
        found = collect(Path(scratch))
    with tarfile.open(path, "w:xz", preset=9) as archive:
        for name, data in found.saves.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    print(f"{len(found.saves)} saves:", *found.saves)
    print("Types in none of them:", *sorted(TYPES.keys() - found.tags))
