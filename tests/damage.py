"""Damaged scenarios, rosters and saves, for `benchmarks/damage.py` and its short form in CI.

Each must be refused in plain words, or else be played on, undone, saved and drawn.
"""

import json
import math
import re
from collections import defaultdict
from copy import deepcopy
from dataclasses import MISSING, fields
from datetime import date
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.study import is_study
from sim.engine.table.legality import faults
from sim.files import catalogue
from sim.files.opening import open_game
from sim.files.positions import position
from sim.files.saves import open_save, write_save
from sim.files.scenarios import load_scenario, read_scenario
from sim.files.templates import plain
from sim.files.values import slug
from sim.home import SCENARIOS
from sim.lab.games import pass_turns
from sim.players.computer import take_decision
from sim.render.picture import picture
from tests.tables import bundled_scenarios, facts

NUMBERS = 0, -1, 1, 2, 0.5, 1e-9, 7, 47.9, 100, 2400, 10**6, 2**63, 10**400, -1e308
NUMBERS += math.inf, -math.inf, math.nan
TEXTS = "", " ", "no-such-id", "a1", "森 🌲", "{0} %s <b>", "a\nb", "\0", "x" * 300, "x" * 5000
TEXTS += "~nobody/x", "..", "99999999999mm", "0mm", "12x0.1", "100D100", "²", "1-999999999"
OTHERS = True, False, [], {}, [[]], [{}], {"id": {}}, [1, 2, 3], date(2020, 2, 2)
BYTES = b"", b"0", b"9", b"-", b"e9", b'"', b"[", b"]", b"{", b"}", b"\n", b"\0", b"\xff", b"#"

_VICTORIES = {"hold-objective": {}, "cross-the-table": {}, "casualties": {}}
_ROW = {"drift": "D6", "turn": 90, "hits": "D3", "strength": 3, "points": 1, "message": "Boo"}
_TABLE = {"id": "gas", "when": "end-of-turn", "per": "piece", "within": 6, "die": "D6"}


@cache
def small(name, extras=False):
    """A bundled scenario as data, with few models, and every option there to be damaged."""
    data = {"rules": {}} | deepcopy(dict(load_scenario(name).source))
    for force in data.get("forces", ()):
        for key, entries in force["roster"].items():
            if isinstance(entries, list) and isinstance(entries[0], dict):
                force["roster"][key] = entries[:3]
                for entry in entries:
                    entry.pop("joins", None)  # These two rely on entries that are left out.
                    entry.pop("group", None)
                    entry["count"] = min(entry.get("count", 1), 6 if key == "units" else 1)
    if extras:
        data["rules"] |= _VICTORIES if "forces" in data else {}
        rows = {"1-3": _ROW, "4,5": {"modifier": -1, "to": "attacks"}, "6+": {"remove": True}}
        movable = [piece.kind for piece in load_scenario(name).terrain if not piece.parts]
        data["tables"] = [_TABLE | {"each": each, "rows": rows} for each in movable[:1]]
        well = {"id": "well", "kind": "objective", "at": [2, 20], "base": "40mm"}
        data["markers"] = [*data.get("markers", ()), well]
    scenario = read_scenario(deepcopy(data))
    for rule in (scenario.system, *(r for r in scenario.rules if r.id in catalogue.rules())):
        options = (f for f in fields(rule) if f.default not in (MISSING, None, ()))
        if defaults := {slug(f.name): plain(f.default) for f in options}:
            data["rules"][rule.id] = defaults | data["rules"].get(rule.id, {})
    return data


@cache
def under_way(name):
    game = Game.start(read_scenario(deepcopy(small(name))), 1)
    if is_study(game.battle.scenario):
        return pass_turns(game, 1)
    game.advance()
    while game.battle.clock.round < 2 and game.pending:
        take_decision(game, "quick", stop=True)
        game.advance()
    return game


def toml(value):
    """Any value, however unfit, as a person might have typed it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(k)} = {toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def as_toml(data):
    return "".join(f"{toml(key)} = {toml(value)}\n" for key, value in data.items()).encode()


def _slots(holder, kind=""):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        here = f"{kind}.{key}" if isinstance(key, str) else f"{kind}[]"
        yield here, holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key], here)


def damage_data(data, rng):
    """Change one value, in place. Each kind of place is as likely as any other."""
    kinds = defaultdict(list)
    for kind, *slot in _slots(data):
        kinds[kind].append(slot)
    holder, key = rng.choice(kinds[kind := rng.choice(list(kinds))])
    was, roll = holder[key], rng.random()
    if roll < 0.12:
        del holder[key]
        return f"{kind} dropped"
    if roll < 0.22 and isinstance(holder, list):
        holder.append(deepcopy(was))
        return f"{kind} repeated"
    if roll < 0.3:  # Another entry's value: an id twice, or two things in one spot.
        other, theirs = rng.choice(kinds[kind])
        holder[key] = deepcopy(other[theirs])
    elif roll < 0.33:
        for _ in range(rng.choice((1, 20, 200))):
            holder[key] = [holder[key]]
    elif roll < 0.45 or not isinstance(was, int | float | str):
        holder[key] = deepcopy(rng.choice(NUMBERS + TEXTS + OTHERS * 3))
    else:
        holder[key] = rng.choice(TEXTS if isinstance(was, str) else NUMBERS)
    return f"{kind} = {holder[key]!r:.40}"


def damage_bytes(data, rng):
    at, roll = rng.randrange(len(data)), rng.random()
    end = len(data) if roll < 0.2 else at + rng.choice((0, 1, 1, 1, 40))
    put = b"" if roll < 0.2 else data[at:end] * 2 if roll < 0.3 else rng.choice(BYTES)
    return data[:at] + put + data[end:], f"bytes {at} to {end} = {put!r:.40}"


def _scenario(name, folder, rng):
    data = deepcopy(small(name, extras=rng.random() < 0.4))
    done = damage_data(data, rng)
    return as_toml(data), done


def _extremes(name, folder, rng):
    """Many numbers at once, each as high or as low as will be read."""
    data, done = deepcopy(small(name, extras=rng.random() < 0.4)), []
    numbers = [slot for slot in _slots(data) if type(slot[1][slot[2]]) in (int, float)]
    numbers = [slot for slot in numbers if "outline" not in slot[0]]
    for kind, holder, key in rng.sample(numbers, min(12, len(numbers))):
        was, holder[key] = holder[key], rng.choice((-2400, 2400, 0))
        if limit := re.search(r"(?:least|most) is (-?[\d.]+)\.", refusal := _refusal(data)):
            holder[key] = json.loads(limit[1])
            refusal = _refusal(data)
        if refusal:
            holder[key] = was
        else:
            done.append(f"{kind} = {holder[key]}")
    return as_toml(data), "; ".join(done)


def _refusal(data):
    try:
        read_scenario(data)
    except BadInput as error:
        return str(error)
    return ""


def _position(name, folder, rng):
    data = deepcopy(position(under_way(name)))
    part = {key: data[key] for key in ("start", "terrain", "markers") if key in data}
    done = damage_data(part if rng.random() < 0.7 else data, rng)
    return as_toml(data | part), done


def _roster(name, folder, rng):
    data = deepcopy(small(name))
    if "forces" not in data:
        return _scenario(name, folder, rng)
    roster, data["forces"][0]["roster"] = data["forces"][0]["roster"], "band.toml"
    if rng.random() < 0.8:
        done = damage_data(roster, rng)
        text = as_toml(roster)
    else:
        text, done = damage_bytes(as_toml(roster), rng)
    (folder / "band.toml").write_bytes(text)
    return as_toml(data), done


def _scenario_bytes(name, folder, rng):
    return damage_bytes(catalogue.locate(name, SCENARIOS, "scenario").read_bytes(), rng)


@cache
def _saved(name):
    with TemporaryDirectory() as folder:
        write_save(path := Path(folder, "save"), under_way(name), ("human", "quick"))
        return path.read_bytes()


def _save(name, folder, rng):
    data = json.loads(_saved(name))
    part = {key: data.pop(key) for key in rng.sample(list(data), 2)}
    done = damage_data(part, rng)
    return json.dumps(data | part, default=str).encode(), done


def _save_bytes(name, folder, rng):
    return damage_bytes(_saved(name), rng)


KINDS = {
    "scenario": _scenario,
    "scenario-bytes": _scenario_bytes,
    "extremes": _extremes,
    "position": _position,
    "roster": _roster,
    "save": _save,
    "save-bytes": _save_bytes,
}


def trial(kind, seed, folder, decisions, names=()):
    """Damage a file and judge it. Gives the refusal, or None if the file was played."""
    rng = Random(f"{kind} {seed}")
    name = rng.choice(names or bundled_scenarios())
    data, done = KINDS[kind](name, folder, rng)
    (path := folder / "file").write_bytes(data)
    try:
        try:
            saved = open_game(str(path), None if kind.startswith("save") else seed)
        except BadInput as error:
            return _judged(str(error), path)
        if kind.startswith("save"):
            assert facts(saved.game.battle) == facts(under_way(name).battle)
            assert saved.players == ("human", "quick")
        _play_on(saved.game, decisions, rng, folder)
    except Exception as error:
        error.add_note(f"{kind} {seed}, from {name}: {done}")
        raise
    return None


def _judged(refusal, path):
    assert refusal.startswith(f"{path}: "), refusal
    assert len(refusal) < 1000, refusal
    assert not re.search(r"Input should|Error|<class|_type|field\d", refusal), refusal
    return refusal.removeprefix(f"{path}: ")


def _play_on(game, decisions, rng, folder):
    if is_study(game.battle.scenario):
        pass_turns(game, game.battle.clock.round + 1)
    else:
        game.advance()
        for _ in range(decisions):
            if game.pending:
                take_decision(game, rng.choice(("quick", "random")), stop=True)
                game.advance()
        assert game.pending or game.battle.result
    assert not [cause for _, cause in faults(game.battle)]
    picture(game.battle, (160, 90))
    write_save(folder / "again", game, ("human", "quick"))
    again = open_save(folder / "again").game
    assert facts(again.battle) == facts(game.battle)
    if again.can_undo:
        again.undo()
        assert again.pending
