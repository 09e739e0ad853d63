"""Play in which every table is judged, for the long benchmarks and their short forms in CI."""

import tomllib
from collections import defaultdict
from copy import deepcopy
from functools import cache
from random import Random

import numpy as np
import shapely

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.parts import Model, Piece
from sim.engine.queries.rulings import Faults
from sim.engine.study import as_study
from sim.engine.table.legality import faults, objection
from sim.engine.turns import BeginRound
from sim.files.importing.importer import import_list, is_army_list
from sim.files.importing.supplied import is_stat_table
from sim.files.scenarios import load_scenario, read_scenario
from sim.files.values import tidy_keys
from sim.players.computer import MOST_DECISIONS, take_decision

_WANDERS = "{id}.kind=jungle", "{id}.type=shifting-paths"
_STIRS = ("{id}.kind=forest",)
MOVERS = {
    "tainted-copse": {"old-oaks": _WANDERS},
    "cursed-relics": {
        "great-crater": _WANDERS,
        **dict.fromkeys(("saints-crater", "devils-crater", "sump", "slough"), _STIRS),
    },
    "sundered-scales": {
        "black-mire": _WANDERS,
        **dict.fromkeys(("reed-mire", "still-water", "leech-water"), _STIRS),
    },
    "special-feature": {"mere": _WANDERS, "fen": _STIRS},
    "lustrian-jungle": dict.fromkeys(("green-deep", "howler-wood", "orchid-hollow"), _STIRS),
}


def on_moving_ground(name):
    """A bundled game in which at least four pieces move, some by each of the two rules."""
    changes = [f"terrain.{s.format(id=id)}" for id, each in MOVERS[name].items() for s in each]
    rules = "rules.living-forest={}", "rules.shifting-paths.moves-on=1"
    return load_scenario(name, [*rules, *changes])


@cache
def bundled(name, moving):
    """Not in the benchmark's own script, where a worker process could not find it."""
    return on_moving_ground(name) if moving else load_scenario(name)


@cache
def lists_by_game(folder):
    """Each list in a folder, with its file's name. One that is in two containers counts once."""
    games = defaultdict(dict)
    for path in sorted(folder.rglob("*")):
        if not path.is_file() or not is_army_list(path) or is_stat_table(path):
            continue
        try:
            imported = import_list(path)
        except BadInput as error:
            print(f"Refused: {error}")
        else:
            games[imported.system].setdefault(imported.toml, (path.name, imported))
    return {game: list(lists.values()) for game, lists in games.items()}


def with_lists(name, folder, seed):
    """A bundled scenario between two of a folder's lists, which the seed picks."""
    lists = lists_by_game(folder)[bundled(name, False).system.id]
    return _between(name, folder, *Random(seed).choices(range(len(lists)), k=2))


@cache
def _between(name, folder, *numbers):
    data = deepcopy(dict(bundled(name, False).source))
    lists = lists_by_game(folder)[data["system"]]
    for force, number in zip(data["forces"], numbers, strict=True):
        _, imported = lists[number]
        force["roster"] = tidy_keys(tomllib.loads(imported.toml))
    return read_scenario(data)


def soak(scenario, seed, players=("random", "random")):
    return play_judged(Game.start(scenario, seed), players)


def play_judged(game, players, watch=lambda game: None):
    """Play a game out, and fail on a stall or on any illegal table that a player is shown."""
    battle = game.battle
    judged = 0
    for _ in range(MOST_DECISIONS):
        game.advance()
        changes = [change for event in battle.events[judged:] for change in event.changes]
        if moved := {change.after.id for change in changes if _moves(change)}:
            # Any new clash has a piece in it that moved, so only those need a look.
            pieces = [*battle.terrain.values(), *battle.on_table(), *battle.markers.values()]
            found = [objection(battle, piece) for piece in pieces if piece.id in moved]
            found = [*filter(None, found), *battle.gather(Faults())]
            assert not found, f"{found} after {battle.events[-1].text!r}"
        judged = len(battle.events)
        watch(game)
        if not game.pending:
            assert battle.result, "the game stopped with no result"
            assert_legal(battle)
            return battle
        take_decision(game, players[game.pending.side])
    raise AssertionError("the game has stalled")


def assert_legal(battle):
    found = [(piece and piece.id, cause) for piece, cause in faults(battle)]
    assert not found, f"{found} after {battle.events[-1].text!r}"


def _moves(change):
    before, after = change.before, change.after
    if isinstance(before, Model) and isinstance(after, Model):
        return any(getattr(before, k) != getattr(after, k) for k in ("at", "z", "facing", "where"))
    return isinstance(after, Piece)


def soak_terrain(scenario, seed, turns):
    """How many times terrain moved, and the largest overlap that Shapely found after any move."""
    game, moves, worst = Game.start(as_study(scenario), seed), 0, 0.0
    battle, table = game.battle, shapely.box(0, 0, *scenario.table).buffer(1e-6)
    for turn in range(1, turns + 1):
        while battle.clock.round < turn or not isinstance(battle.agenda[0], BeginRound):
            before = dict(battle.terrain)
            game.step()
            for piece in (p for p in battle.terrain.values() if p is not before[p.id]):
                shape = piece.shape.polygon
                assert table.covers(shape), f"{piece.id} is off the table in turn {turn}"
                others = [p.shape.polygon for p in battle.terrain.values() if p is not piece]
                near = np.array(others)[shapely.intersects(shape, others)]
                shared = shapely.area(shapely.intersection(shape, near)).max(initial=0)
                assert shared < 1e-5, f"{piece.id} overlaps other terrain in turn {turn}"
                moves, worst = moves + 1, max(worst, shared)
        assert not [cause for _, cause in faults(battle)], f"an illegal table in turn {turn}"
    return moves, worst
