"""Rows of a rule book's table: bundled, named with brackets, or written in a roster."""

from dataclasses import dataclass

import pytest

from sim.engine import books
from sim.engine.books import Row, bundled_data
from sim.engine.errors import BadInput
from sim.engine.rule import option
from sim.files import catalogue
from sim.files.schema import read_as
from sim.files.values import tidy_keys


@dataclass(frozen=True, kw_only=True)
class Gun(Row):
    table = "guns"
    range: int = option(0, "Range", least=0, most=60)
    armour_bane: int = option(0, "Armour Bane", least=0, most=6)


@dataclass(frozen=True)
class Entry:
    equipment: tuple[Gun, ...] = ()


@pytest.fixture
def read(tmp_path, monkeypatch):
    text = 'handgun = { range = 24, also = ["hand gun", "musket"], bracket = "armour-bane" }'
    (tmp_path / "guns.toml").write_text(text)
    monkeypatch.setattr(books, "BOOKS", tmp_path)
    return lambda *items: read_as(Entry, {"equipment": list(items)}).equipment


def test_a_name_is_found_however_it_is_spelt(read):
    assert {gun.name for gun in read("HANDGUN", " Hand-Gun", "musket")} == {"handgun"}


@pytest.mark.parametrize("typed", ["Handgun (2)", "handgun 2", "handgun(2+)"])
def test_a_bracket_sets_its_number_and_the_name_leads_back_to_it(read, typed):
    (gun,) = read(typed)
    assert (gun.armour_bane, gun.bundled, Gun.called([gun.name])) == (2, True, (gun,))


def test_a_roster_writes_its_own_row_or_starts_from_a_bundled_one(read):
    own, like = read({"name": "pike", "range": 3}, {"name": "jezzail", "like": "handgun"})
    assert (own.range, like.range, own.bundled, like.bundled) == (3, 24, False, False)
    assert Gun.called(["pike", "handgun"], [own])[0] is own


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("handgn", r"equipment\[1\]: 'handgn' is not a known item. Did you mean .*handgun"),
        ("handgun (9)", "is not a known item"),
        ({"name": "pike", "range": 99}, r"equipment\[1\] \(pike\).range: 99 is too high"),
        ({"name": "pike", "rnage": 9}, "Did you mean .*range"),
    ],
)
def test_a_wrong_row_is_refused_with_its_place(read, typed, words):
    with pytest.raises(BadInput, match=words):
        read(typed)


def test_every_bundled_row_reads_the_same_as_one_that_a_roster_writes():
    catalogue.systems()
    for kind in (kind for kind in Row.__subclasses__() if kind.__module__.startswith("sim.")):
        for data in bundled_data(kind):
            assert read_as(kind, tidy_keys(data)) == kind.book()[data["name"]]
