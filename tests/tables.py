"""Small tables for tests, and dice that must be used exactly."""

import copy
import io
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from unittest import mock

import shapely
from shapely import affinity

from sim.cli import main
from sim.engine.battle import Step
from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.files import catalogue
from sim.files.reports import table_json
from sim.files.scenarios import read_scenario
from sim.files.values import tidy_keys
from sim.home import MISSIONS, SCENARIOS
from sim.lab.games import run_terrain

ROOT = Path(__file__).parent.parent


def bundled_scenarios():
    """The name of each, and of each mission."""
    return [*catalogue.bundled(SCENARIOS), *catalogue.bundled(MISSIONS)]


def rectangle(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north]]


def piece(id, kind, shape, **more):
    """Terrain, from a list of corners or from [west, south, east, north]."""
    outline = shape if isinstance(shape[0], list | tuple) else rectangle(*shape)
    return {"id": id, "kind": kind, "outline": [list(corner) for corner in outline], **more}


def block(id, box, height):
    """A building that is only a solid, with a top to stand on."""
    part = {"outline": rectangle(*box), "top": height, "types": ["obstacle", "platform"]}
    return {"id": id, "kind": "building", "parts": [part]}


def way(offer, model, *spots):
    """The answer that goes by some spots, each with its height."""
    return Answer(offer, model, tuple(s[:2] for s in spots), heights=tuple(s[2] for s in spots))


@dataclass(frozen=True)
class Doing(Step):
    """Awaits whatever a function of the battle gives."""

    deed: object

    async def run(self, battle):
        await self.deed(battle)


def scenario_of(**data):
    return read_scenario(tidy_keys({"name": "Test", "table": [48, 48], **copy.deepcopy(data)}))


def study(terrain, dice, pieces=(), rules=None, **more):
    """The battle after one turn of terrain, which must use exactly these dice."""
    rules = rules or {"living-forest": {}}
    scenario = scenario_of(rules=rules, terrain=list(terrain), pieces=list(pieces), **more)
    battle = run_terrain(scenario, 1, 0, [float(die) for die in dice.split()]).battle
    assert (battle.dice.typed, battle.dice.thrown) == ((), 0), "the dice were not used exactly"
    return battle


@contextmanager
def rolling(game, *dice):
    """Fail on any roll inside that is not scripted, and on any scripted roll that is not used."""
    battle = game.battle
    battle.dice = replace(battle.dice, typed=tuple(dice))
    game.bookmarks[-1] = replace(game.bookmarks[-1], dice=battle.dice)
    thrown = battle.dice.thrown
    yield
    assert battle.dice.thrown == thrown, (
        f"{battle.dice.thrown - thrown} unscripted dice were rolled"
    )
    assert not battle.dice.typed, f"scripted dice were left over: {battle.dice.typed}"


def running(battle, *steps):
    """A game that will run just these steps on a battle."""
    battle.agenda = steps
    return Game(battle)


def facts(battle):
    """Everything about a battle that two equal ones share, in order."""
    shelves = battle.terrain, battle.models, battle.markers
    ordered = [list(shelf.items()) for shelf in shelves]
    return ordered, dict(battle.states), battle.agenda, battle.dice, list(battle.events)


def rules_named(battle):
    return {rule for event in battle.events for rule in event.rules}


def shape_of(model):
    """A base from the table's JSON, built with Shapely alone."""
    (x, y), (width, depth) = model["at"], model["base"]
    unit = (
        shapely.box(-1, -1, 1, 1)
        if model["shape"] == "square"
        else shapely.Point(0, 0).buffer(1, 24)
    )
    sized = affinity.scale(unit, width / 2, depth / 2)
    return affinity.translate(affinity.rotate(sized, -model["facing"], (0, 0)), x, y)


def assert_apart(battle):
    """Judged by Shapely from the JSON, so that it shares no code with what it checks."""
    table = table_json(battle)
    bounds = shapely.box(0, 0, *table["size"]).buffer(1e-6)
    terrain = [(p["id"], shapely.Polygon(p["outline"])) for p in table["terrain"]]
    bases = [(m["id"], shape_of(m)) for m in table["models"] if not m["z"]]
    for shapes in (terrain, bases):
        for id, shape in shapes:
            assert bounds.covers(shape), f"{id} is off the table"
        for (a, first), (b, second) in combinations(shapes, 2):
            if first.intersects(second):
                assert first.intersection(second).area < 1e-5, f"{a} overlaps {b}"


def birnam(*arguments):
    """Run the real command."""
    command = [sys.executable, "-X", "utf8", "-m", "sim", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, encoding="utf-8", cwd=ROOT)


def in_process(*arguments, encoding="utf-8"):
    """The same, without the seconds that a new Python takes. Its pipes start in this encoding."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2))
    argv, handler = ["birnam", *map(str, arguments)], signal.getsignal(signal.SIGTERM)
    with redirect_stdout(out), redirect_stderr(err), mock.patch.dict(os.environ):
        try:
            with mock.patch.object(sys, "argv", argv):
                main()
        except SystemExit as exit:
            code = exit.code
        finally:
            signal.signal(signal.SIGTERM, handler)
    texts = (stream.buffer.getvalue().decode(errors="replace") for stream in (out, err))
    said = (text.replace("\r\n", "\n") for text in texts)  # As `subprocess` reads Windows' text.
    return subprocess.CompletedProcess(argv, code, *said)


def birnam_json(*arguments):
    done = birnam(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
