"""Armies dealt at random from the tables: whatever rules meet, a game stays legal and whole."""

from random import Random

import pytest
import tomlkit

from sim.systems.regiments.rows import Kit, Special, Spell
from tests import test_random_play

RIDDEN = {"stats": {"m": 8}, "mount": {}, "base": "25x50mm"}
BODIES = [
    {"count": 16, "champion": {"stats": {"a": 2}}},
    {"count": 10, "champion": {"stats": {"a": 2}}},
    {"type": "heavy cavalry", "count": 5, "champion": {}, **RIDDEN},
    {"type": "war beast", "count": 5, "stats": {"m": 9}, "base": "25x50mm"},
    {"type": "heavy chariot", "stats": {"m": 7, "w": 4}, "crew": [{}], "base": "50x100mm"},
    {"type": "behemoth", "stats": {"m": 6, "s": 6, "t": 5, "w": 5}, "base": "50x100mm"},
    {"category": "character", "stats": {"w": 3, "a": 3, "ld": 9}},
    {"category": "character", "type": "light cavalry", **RIDDEN},
]
ENGINES = "cannon", "stone thrower", "bolt thrower"
BY_NATURE = "behemoth", "light chariot", "heavy chariot", "war machine", "battle standard"
OWN = {"name": "rot", "shape": "hex", "value": 5, "range": 36, "toughness": -1}


def army(system, rng):
    special = [name for name in Special.book() if name not in BY_NATURE]
    spells = [name for name, spell in Spell.book().items() if spell.plays_in(system)]
    units = [
        {**body, "special": rng.sample(special, 4), "equipment": rng.sample(list(Kit.book()), 3)}
        for body in BODIES
    ]
    units.append({"type": "war machine", "stats": {"w": 3}, "equipment": [rng.choice(ENGINES)]})
    units.append({"category": "character", "level": 3, "spells": [*rng.sample(spells, 2), OWN]})
    named = [{"name": f"Unit {n}", "points": 20, **unit} for n, unit in enumerate(units)]
    return {"system": system, "name": f"Host {rng.randrange(1000)}", "units": named}


def scenario(system, seed, folder):
    rng = Random(seed)
    for side in "ab":
        (folder / f"{side}.toml").write_text(tomlkit.dumps(army(system, rng)))
    tower = [[22, 22], [26, 22], [26, 26], [22, 26]]
    table = {
        "format": 1,
        "name": "Motley",
        "system": system,
        "table": [60, 48],
        "forces": [{"roster": "a.toml"}, {"roster": "b.toml"}],
        "terrain": [{"id": "tower", "kind": "building", "outline": tower}],
    }
    (folder / "motley.toml").write_text(tomlkit.dumps(table))
    return str(folder / "motley.toml")


@pytest.mark.parametrize(("seed", "players"), test_random_play.MATCHES[1:])
@pytest.mark.parametrize("system", ["old-world", "fantasy-8th"])
def test_a_whole_game(system, seed, players, tmp_path):
    path = scenario(system, seed, tmp_path)
    test_random_play.test_a_whole_game(path, seed, players, tmp_path)
