"""Where a new scenario begins: a commented copy, a position in a game, or a bare table."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import MISSING, fields
from enum import Enum
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from sim.engine.game import Game
from sim.engine.rule import Rule
from sim.engine.words import listed
from sim.files import catalogue
from sim.files.disk import LARGEST_TOML, read_text, read_toml
from sim.files.drafts import Draft, changed, entries
from sim.files.positions import base_words, position
from sim.files.rewriting import Data, spelt_out, written
from sim.files.rosters import bundled_rosters, read_roster
from sim.files.saves import is_save, open_save
from sim.files.scenarios import load_scenario
from sim.files.shapes import figure
from sim.files.values import slug, tidy_keys
from sim.geometry.bases import Base
from sim.home import FEATURES, ROSTERS, SCENARIOS
from sim.rules.missions.format import Seat

HEADING = """\
# A Birnam scenario. Change it here or with `birnam edit`, and try it with `birnam check`.
# Lengths are inches unless they say otherwise ("25mm", "4ft"). The origin is the south-west
# corner, x runs east and y north, and facings are degrees clockwise from north.

"""

_OF_THE_SEAT = "zone", "first", *(slug(field.name) for field in fields(Seat))
_OF_A_MISSION = "goals", "zones", "tokens", "reserves", "set-up", "ending"
_NOTES = {
    "[[forces]]": "The first force starts south. `roster` is a bundled name (see `birnam list`) or "
    "a file beside this one. `zone`, an outline, says where it deploys.",
    "[[terrain]]": "An outline lists its corners in order. Pieces may touch, but not overlap.",
    "[[pieces]]": "Models with no stat line. `files` and `ranks` make a block.",
    "[[markers]]": "Tokens. They block nothing.",
    "[[zones]]": "Named ground, for goals and for `deploy`.",
    "[[goals]]": "Each has one verb: hold, reach, leave, bring, slay, break, claim or deed. "
    "It pays `points`, or `wins`, or names a `reward`. `for` keeps it to one role.",
    "[[tokens]]": "Markers that the seed or the players place, or that must be searched for.",
    "[[reserves]]": "Who starts off the table, and how they come on.",
    "[[tables]]": "Dice tables: when each is rolled, for what, and what each result does.",
    "[start]": "Where the models stand. `memory` holds the round, scores, fights and marks of the "
    "game that this came from: remove it to start at round 1.",
}


def draft_of(name: str) -> Draft:
    """A user's file to edit in place, or a copy of a bundled scenario or of a save's position."""
    if is_save(Path(name)):
        return from_position(open_save(Path(name)).game)
    path = catalogue.locate(name, SCENARIOS, "scenario")
    return copy_of(name) if catalogue.is_bundled(path) else Draft.open(path)


def copy_of(name: str) -> Draft:
    if is_save(Path(name)):
        return draft_of(name)
    load_scenario(name)
    path = catalogue.locate(name, SCENARIOS, "scenario")
    return Draft(commented(read_text(path, LARGEST_TOML)), folder=path.resolve().parent)


def from_position(game: Game, events: int | None = None) -> Draft:
    data = position(game, events)
    for key, part, home in (("forces", "roster", ROSTERS), ("terrain", "feature", FEATURES)):
        known = {stem: read_roster(path) for stem, path in catalogue.bundled(home).items()}
        for n, entry in enumerate(entries(data, key)):
            for stem in (stem for stem, inside in known.items() if inside == entry.get(part)):
                data = changed(data, (key, n, part), stem)
    return Draft(commented(written(data)))


def blank(system: str) -> Draft:
    """A bare table, like the one that a bundled scenario of this game has."""
    data: Data = {"format": 1, "name": "New scenario", "table": [48, 48], "ground": "grass"}
    for path in catalogue.bundled(SCENARIOS).values() if system else ():
        if (other := tidy_keys(read_toml(path))).get("system") == system:
            data["table"] = other["table"]
    return Draft(HEADING + written(with_system(data, system)))


def with_system(data: Data, system: str) -> Data:
    """The same table for another game, with forces that suit that game."""
    dropped = "start", "pieces" if system else "forces", "system"
    new = {key: value for key, value in data.items() if key not in dropped}
    if isinstance(rules := new.get("rules"), dict):
        new["rules"] = {id: rules[id] for id in rules if id not in catalogue.systems()}
    if not system:
        return {key: value for key, value in new.items() if key not in _OF_A_MISSION}
    stems: list[Any] = list(bundled_rosters(catalogue.systems()[system]()))
    forces = [each if isinstance(each, dict) else {} for each in entries(data, "forces")]
    kept = [{key: f[key] for key in _OF_THE_SEAT if key in f} for f in (*forces, {}, {})]
    new["forces"] = [{"roster": (stems * 2 or [{}, {}])[n]} | kept[n] for n in (0, 1)]
    return new | {"system": system}


def commented(text: str) -> str:
    """With a note on each section, and each rule's options at their defaults."""
    text = text.replace("\r\n", "\n")
    if text.startswith(HEADING):
        return text
    given = Draft(text).data.get("rules", {})
    notes = dict(_NOTES)
    lines = []
    known: dict[str, type[Rule]] = {**catalogue.rules(), **catalogue.systems()}
    for line in text.splitlines():
        lines += _comment(notes.pop(line.strip(), ""))
        named = re.fullmatch(r"\[rules\.([\w-]+)\]\s*", line)
        if named and (rule := known.get(slug(named[1]))):
            lines += [""] * bool(lines and lines[-1])
            lines += [line, *_options(rule, given[rule.id])]
        else:
            lines.append(line)
    return HEADING + "\n".join(lines) + "\n"


def _comment(words: str) -> list[str]:
    return textwrap.wrap(words, 100, initial_indent="# ", subsequent_indent="# ")


def _options(rule: type[Rule], given: Data) -> Iterator[str]:
    hints = get_type_hints(rule)
    for field in fields(rule):
        key = slug(field.name)
        about = field.metadata.get("about", "")
        if key in given or field.default is MISSING or not about:
            continue
        if get_origin(hint := hints[field.name]) is Literal:
            about += f": {listed([str(name) for name in get_args(hint)], 'or')}"
        if field.default is None:
            yield f"# {key}: {about}"
        else:
            yield f"# {key} = {spelt_out(plain(field.default))}  # {about}"


def plain(value: Any) -> Any:
    """A field's default as a file would give it."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Base):
        return base_words(value)
    if isinstance(value, tuple):
        return [plain(each) for each in value]
    if hasattr(value, "__dataclass_fields__"):
        pairs = ((slug(f.name), plain(getattr(value, f.name))) for f in fields(value))
        return {key: each for key, each in pairs if each is not None}
    return figure(value, 9) if isinstance(value, float) else value
