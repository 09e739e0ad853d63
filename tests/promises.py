"""All that scripts and files may rely on, worked out from the code as plain facts.

Each thing `has` facts, which may only grow. What it `needs` may only shrink, and its `limits` may
only widen. `frozen/promises.json` holds what has been released.
"""

import csv
import dataclasses
import inspect
import json
import math
import re
from collections import defaultdict
from collections.abc import Mapping
from enum import Enum
from functools import reduce
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints
from unittest.mock import patch

from typer.main import get_command

import sim
from sim.cli import app
from sim.engine.books import Row
from sim.engine.parts import KINDS
from sim.engine.saved import TAGS, TYPES
from sim.files import catalogue
from sim.files.migrations import MIGRATIONS, Becomes, migrated
from sim.files.opening import open_game
from sim.files.scenario_format import MOST, ScenarioFile
from sim.files.templates import plain
from sim.files.values import slug
from sim.home import FEATURES, ROSTERS, SCENARIOS
from sim.players.computer import COMPUTERS
from tests.tables import ROOT, in_process

FILE = ROOT / "tests/frozen/promises.json"

_FOR_RULES = {
    "battle": "pieces on_table side clock.round",
    "hooks": "on",
    "model": "id name at side gap",
    "piece": "id name at shape.holds",
    "rule": "id title moves_terrain install",
}
"""What docs/own-rules.md names. The rest of these classes is internal."""
_KEYED_BY_DATA = "reasons", "rules", "lengths", "points", "terrain", "varied"
_WARBAND = (
    "warband: Band\nheros:\n- hero: Zoe\n  stats: M4, WS4, BS4, S3, T3, W1, I4, A1, Ld8\n"
    "  weapons: net\n"
)


def broken(released, now):
    """Each promise that no longer holds."""
    for name, was in released.items():
        if name.startswith("saved ") and name.removeprefix("saved ") in MIGRATIONS:
            yield from _not_migrated(name.removeprefix("saved "), was, now)
            continue
        if not (thing := now.get(name)):
            yield f"{name} is gone"
            continue
        lost = (it for it in was["has"] if not _still_has(thing, it))
        yield from (f"{name} has lost `{it}`" for it in lost)
        yield from (f"{name} now needs `{it}`" for it in thing["needs"] if it not in was["needs"])
        for key, (least, most) in was["limits"].items():
            low, high = thing["limits"].get(key, (None, None))
            if _or(low, -math.inf) > _or(least, -math.inf) or _or(high) < _or(most):
                yield f"{name} has narrowed `{key}`"


def _still_has(thing, fact):
    """A field that takes any text still takes each name that it took."""
    return fact in thing["has"] or re.sub(r"'[^']*'$", "str", fact) in thing["has"]


def _not_migrated(tag, was, now):
    """A released type that has changed must still come out as one of today's."""
    names = {fact.partition(":")[0] for fact in was["has"]}
    unconverted = {
        old: dataclasses.replace(row, convert=None) if isinstance(row, Becomes) else row
        for old, row in MIGRATIONS.items()
    }
    with patch.dict(MIGRATIONS, unconverted):  # Only the samples have values to convert.
        today, fields = migrated(tag, dict.fromkeys(names))
    if not (thing := now.get(f"saved {today}")):
        yield f"saved {tag} migrates to {today}, which is gone"
        return
    known = {fact.partition(":")[0] for fact in thing["has"]}
    yield from (f"saved {tag} has lost `{name}`" for name in sorted(fields.keys() - known))
    yield from (f"saved {tag} now needs `{it}`" for it in thing["needs"] if it not in fields)


def _or(limit, otherwise=math.inf):
    return otherwise if limit is None else limit


def promises(folder):
    things = defaultdict(lambda: {"has": [], "needs": [], "limits": {}})
    _python(things)
    _commands(things)
    _outputs(things, folder)
    _files(things)
    for tag, kind in TYPES.items():
        _fields(things, f"saved {tag}", kind)
    return dict(sorted(things.items()))


def _python(things):
    things["sim"]["has"] += dir(sim)
    for name in ("run", "terrain", "option", "drift", "hit", "award", "Roll"):
        _signature(things[f"sim.{name}"], getattr(sim, name), 3 if name == "Roll" else None)
    for name in ("Outcome", "TurnEnded", "RoundEnded"):
        things[f"sim.{name}"]["has"] += [f.name for f in dataclasses.fields(getattr(sim, name))]
    battle = open_game("living-forest", 1).game.battle
    found = {"battle": battle, "hooks": battle.scenario.hooks, "rule": battle.scenario.rules[0]}
    found |= {"model": battle.on_table()[0], "piece": battle.pieces("forest")[0]}
    for owner, names in _FOR_RULES.items():
        for name in names.split():
            things[f"a {owner}"]["has"].append(name)
            if callable(member := reduce(getattr, name.split("."), found[owner])):
                _signature(things[f"a {owner}.{name}"], member)


def _signature(thing, function, first=None):
    thing["has"].append("awaited" if inspect.iscoroutinefunction(function) else "called")
    parameters = inspect.signature(function).parameters.values()
    for n, each in enumerate(sorted(parameters, key=lambda each: each.kind)[:first]):
        place = {each.KEYWORD_ONLY: "by name", each.VAR_POSITIONAL: "many"}.get(each.kind, n)
        thing["has"].append(f"{each.name}, {place}")
        if each.default is not each.empty:
            thing["has"].append(f"{each.name} = {each.default!r}")
        elif each.kind != each.VAR_POSITIONAL:
            thing["needs"].append(each.name)


def _commands(things):
    things["players"]["has"] += COMPUTERS
    root = get_command(app)
    for name, command in {"": root, **root.commands}.items():
        thing = things[f"birnam {name}".strip()]
        for n, each in enumerate(command.params):
            if each.param_type_name == "argument":
                words = [f"argument {n + 1}"]
            else:
                words = [f"{flag}{'' if each.is_flag else ' VALUE'}" for flag in each.opts]
            thing["has"] += words
            thing["needs"] += words[:1] if each.required else []
            if each.default not in (None, False, "") and not each.required:
                thing["has"].append(f"{words[0]} = {each.default}")


def _outputs(things, folder):
    (folder / "band.yml").write_text(_WARBAND, encoding="utf-8")
    short = "--set", "rules.trench-crusade.turns=1", "--set", "rules.cursed-relics.turns=1"
    one, save, trace = ("--games", 1, "--jobs", 1), folder / "save", folder / "trace"
    vary = "--vary", "rules.cursed-relics.aura=2,3", "--csv", folder / "csv"
    for name, words in {
        "list": ["list"],
        "run": ["run", "cursed-relics", *short, "--seed", 1, "--save", save, "--trace", trace],
        "check SCENARIO": ["check", "cursed-relics"],
        "check ROSTER": ["check", "undead"],
        "check FEATURE": ["check", "rope-bridge"],
        "check SAVE": ["check", save],
        "terrain": ["terrain", "living-forest", "--seed", 1],
        "playtest": ["playtest", "cursed-relics", *short, *one],
        "playtest --vary": ["playtest", "cursed-relics", *short, *one, *vary],
        "forecast": ["forecast", "living-forest", "--turns", 1, "--runs", 1, "--jobs", 1],
        "render": ["render", "shifting-paths", "--size", "64x64", "-o", folder / "table.png"],
        "new": ["new", folder / "new.toml", "--from", "shifting-paths"],
        "import": ["import", folder / "band.yml"],
    }.items():
        done = in_process(*words, "--json")
        assert done.returncode == 0, done.stderr
        things[f"JSON of {name}"]["has"] += sorted(set(_keys(json.loads(done.stdout))))
    lines = [json.loads(line) for line in trace.read_text(encoding="utf-8").splitlines()]
    things["JSON of --trace"]["has"] += sorted({key for line in lines for key in _keys(line)})
    with (folder / "csv").open(encoding="utf-8") as file:
        things["columns of --csv"]["has"] += [
            f"{n} {c}" for n, c in enumerate(next(csv.reader(file)))
        ][:-1]


def _keys(value, path=""):
    if isinstance(value, list):
        yield f"{path}[]"
        for each in value:
            yield from _keys(each, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith(_KEYED_BY_DATA):
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from _keys(each, f"{path}.{key}")


def _files(things):
    for folder in (SCENARIOS, ROSTERS, FEATURES):
        things[f"bundled {folder.name}"]["has"] += catalogue.bundled(folder)
    things["kinds of terrain"]["has"] += KINDS
    things["kinds of terrain"]["has"] += [f"{k} {t}" for k in KINDS for t in KINDS[k].types]
    _fields(things, "file scenario", ScenarioFile)
    things["file scenario"]["limits"] |= {key: [None, most] for key, most in MOST.items()}
    for id, rule in (catalogue.systems() | catalogue.rules()).items():
        _fields(things, f"file rules.{id}", rule)
        things[f"rule ids of {id}"]["has"] += rule.clauses
        if getattr(rule, "roster", None):
            _fields(things, f"file roster {id}", rule.roster)


def _fields(things, name, kind):
    """A dataclass as a save holds it, or as a typed file does, with its defaults and limits."""
    thing, hints, typed = things[name], get_type_hints(kind), name.startswith("file")
    for field in dataclasses.fields(kind):
        key = slug(field.name).strip("-") if typed else field.name
        for atom in _atoms(hints[field.name]):
            if isinstance(atom[-1], type):
                if typed and not atom[-1].__module__.startswith("sim.geometry"):
                    _fields(things, f"{name}.{key}", atom[-1])
                atom = (*atom[:-1], "table" if typed else TAGS.get(atom[-1], "object"))
            thing["has"].append(f"{key}: {' '.join(atom)}")
        if field.default is field.default_factory is dataclasses.MISSING:
            thing["needs"].append(key)
        elif typed and key != "format" and field.default not in (dataclasses.MISSING, None, "", ()):
            thing["has"].append(f"{key} = {plain(field.default)}")
        limits = [field.metadata.get("least"), field.metadata.get("most")]
        if typed and hints[field.name] in (int, float, int | None, float | None):
            thing["limits"][key] = limits
    thing["has"] = list(dict.fromkeys(thing["has"]))


def _atoms(hint):
    """Each form that a value may take, so that a type can widen and its class be renamed."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return [atom for each in arguments for atom in _atoms(each)]
    if origin in (tuple, Mapping, dict):
        word, inner = ("list of", arguments) if origin is tuple else ("map of", arguments[1:])
        return [(word, *atom) for each in inner if each is not ... for atom in _atoms(each)]
    if origin is Literal or (isinstance(hint, type) and issubclass(hint, Enum)):
        return [(repr(plain(each)),) for each in arguments or hint]
    if isinstance(hint, type) and issubclass(hint, Row):
        names = [name for row in hint.book().values() for name in (row.name, *row.also)]
        return [*((repr(name),) for name in names), (hint,)]
    if dataclasses.is_dataclass(hint):
        return [(hint,)]
    return [("none" if hint is NoneType else hint.__name__,)]
