"""Warbands dealt from every row of the book, played through with all the checks of random play."""

from dataclasses import fields
from random import Random

import pytest
import tomlkit

from sim.systems.mordheim.equipment import Item
from sim.systems.mordheim.specials import Special, Trait, When
from sim.systems.mordheim.spells import Lasts, Spell, Target
from tests import test_random_play as random_play
from tests.tables import ROOT, piece

SIZE = 8
OWN = {
    "equipment": {"name": "long gun", "range": 36, "strength": 4, "gives": {"injury": 1}},
    "special": {"name": "slayer", "to-wound": 1, "against": ["zombie"], "re-roll": ["misses"]},
    "spells": {"name": "bolt", "like": "warpfire", "range": 18, "hits": "D6"},
}
TERRAIN = [
    piece("house", "building", [4, 13, 11, 19], floors=2),
    piece("wood", "forest", [19, 12, 25, 18]),
    piece("fen", "swamp", [13, 15, 16, 18]),
]


def dealt(rng, name):
    warriors = []
    for n in range(SIZE):
        entry = {
            "name": f"{'Zombie' if n % 2 else name} {n}",
            "stats": {"w": rng.choice([1, 1, 2])},
        }
        entry["equipment"] = rng.sample(list(Item.book()), 4)
        entry["special"] = rng.sample(list(Special.book()), 4)
        if n % 2:
            entry["special"].append(rng.choice(["animosity", "frenzy", "stupidity", "leap"]))
        else:
            entry["special"].append("warrior wizard")
            entry["spells"] = rng.sample(list(Spell.book()), 3)
        warriors.append(entry)
    for key, row in OWN.items():
        warriors[0][key].append(row)
    return {"roster": {"name": name, "system": "mordheim", "warriors": warriors}}


def scenario_file(seed, folder):
    rng = Random(seed)
    data = {"format": 1, "name": "The book", "system": "mordheim", "table": [30, 32]}
    data |= {"rules": {"mordheim": {"rounds": 6, "rout-at": 0.5}}, "terrain": TERRAIN}
    data["forces"] = [dealt(rng, "Red"), dealt(rng, "Blue")]
    (folder / "book.toml").write_text(tomlkit.dumps(data), encoding="utf-8")
    return str(folder / "book.toml")


@pytest.mark.parametrize(("seed", "players"), random_play.MATCHES)
def test_a_whole_game(seed, players, tmp_path):
    random_play.test_a_whole_game(scenario_file(seed, tmp_path), seed, players, tmp_path)


def test_the_docs_name_every_row_and_key():
    text = (ROOT / "docs/mordheim.md").read_text(encoding="utf-8")
    kinds = Item, Special, Spell
    keys = [f"`{field.name.replace('_', '-')}`" for kind in kinds for field in fields(kind)]
    names = [*(name for kind in kinds for name in kind.book()), *Trait, *When, *Target, *Lasts]
    assert {word for word in (*keys, *names) if word not in text} == {"`also`", "`bracket`"}
