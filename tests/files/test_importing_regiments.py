"""What an imported army keeps: weapons by their numbers, mounts, machines, spells and hosts."""

import json

import pytest

from sim.files.importing.importer import import_list
from tests.files.test_accounting import builder, chosen, entries, models_of
from tests.files.test_importing import pick, profile, roster, stats

KEYS = "M", "WS", "BS", "S", "T", "W", "I", "A", "Ld"


def listed(troop, **lines):
    rows = [
        {"Name": name.replace("_", " "), **dict(zip(KEYS, line.split(), strict=True))}
        for name, line in lines.items()
    ]
    return {"troopType": troop, "stats": rows}


TABLE = {
    "pikemen": listed("RI", Pikeman="4 3 3 3 3 1 3 1 7", Sergeant="4 3 3 3 3 1 3 2 7"),
    "gunners": listed("RI", Gunner="4 3 3 3 3 1 3 1 7"),
    "captain": listed("RI", Captain="4 5 5 4 4 2 4 2 9"),
    "pegasus": listed("MCa", Pegasus="8 3 - 4 - (+1) 4 2 -"),
    "great cannon": listed("WM", Great_Cannon="- - - - 7 4 - - -", Crew="4 3 3 3 3 3 3 3 7"),
    "war cart": listed(
        "HCh",
        Cart="- - - 5 5 4 - - -",
        **{"Driver (x2)": "- 3 3 3 - - 3 1 7", "Ox (x2)": "6 2 - 4 - - 2 1 -"},
    ),
}


@pytest.fixture
def read(tmp_path):
    def importing(tree):
        (tmp_path / "stats.json").write_text(json.dumps(TABLE))
        (tmp_path / "list").write_text(json.dumps(tree))
        return import_list(tmp_path / "list", tmp_path / "stats.json")

    return importing


def armed_with(**numbers):
    gun = pick("Thunder stick", profile("Thunder stick", "Weapon", **numbers))
    line = stats("Guard", "4 3 3 3 3 1 3 1 7")
    return roster("The Old World", pick("Guard", line, gun, type="model"))


def test_an_unknown_weapon_is_played_by_the_lists_own_numbers(read):
    rules = {"Special Rules": "Armour Bane (2), Multiple Shots (3), Ponderous"}
    imported = read(armed_with(R='30"', S="5", AP="-2", **rules))
    gun = models_of(imported)[0].profile.missile
    assert (gun.range, gun.strength, gun.piercing, gun.armour_bane) == (30, 5, 2, 2)
    assert (gun.shots, gun.ponderous, imported.ignored) == (3, True, [])


def test_a_rule_of_it_that_is_not_known_makes_it_a_stand_in(read):
    imported = read(armed_with(R="Combat", S="S+1", AP="-", **{"Special Rules": "Soul Stealer"}))
    assert models_of(imported)[0].profile.weapon.strength_bonus == 1
    assert imported.ignored == ["Guard: Thunder stick (played as printed, but for Soul Stealer)"]


def test_impossible_numbers_leave_it_out(read):
    assert read(armed_with(R='900"', S="55", AP="-")).ignored == ["Guard: Thunder stick"]


def test_a_war_machine_and_a_chariot(read):
    imported = read(builder({"name_en": "Great Cannon"}, {"name_en": "War Cart"}))
    gun, cart = (model.profile for model in models_of(imported))
    assert (gun.missile.name, gun.machine.t, gun.machine.w, gun.stats.t) == (
        "great cannon",
        7,
        4,
        3,
    )
    assert (cart.chariot, cart.impact_strength, cart.stats.t, cart.stats.m) == (True, 5, 5, 6)
    assert (cart.stats.s, cart.stats.a, cart.mount.a, imported.ignored) == (3, 2, 2, [])


def test_a_known_mount_brings_its_rules(read):
    imported = read(builder(characters=[{"name_en": "Captain", "mounts": [chosen("Pegasus")]}]))
    captain = models_of(imported)[0].profile
    assert (captain.fly, captain.has("counter charge"), imported.ignored) == (10, True, [])


def test_a_second_weapon_is_named_as_unused(read):
    imported = read(builder({"name_en": "Pikemen", "equipment": [chosen("Whips, Great weapons")]}))
    assert imported.ignored == ["Pikemen: Whips (left out: it fights with another weapon)"]


@pytest.mark.parametrize(("lore", "lost"), [("battle-magic", 0), ("necromancy", 2)])
def test_only_a_lore_that_is_known_counts_as_played(lore, lost, read):
    wizard = {"name_en": "Captain", "options": [chosen("Level 2 Wizard")], "activeLore": lore}
    imported = read(builder(characters=[wizard]))
    assert (entries(imported)[0]["lore"], len(imported.ignored)) == ("battle magic", lost)


def test_fighters_start_with_those_who_fight_and_wizards_with_those_who_shoot(read):
    pikes = {"name_en": "Pikemen", "strength": 20, "points": 5}
    guns = {"name_en": "Gunners", "strength": 10, "points": 9, "equipment": [chosen("Handguns")]}
    characters = [
        {"name_en": "Captain"},
        {"name_en": "Captain", "options": [chosen("Level 1 Wizard")]},
        {"name_en": "Captain", "options": [chosen("Loner")]},
    ]
    imported = read(builder(pikes, guns, characters=characters))
    assert [entry.get("joins") for entry in entries(imported)[:3]] == ["Pikemen", "Gunners", None]


def test_units_of_one_name_are_numbered(read):
    guard = pick("Guard", stats("Guard", "4 3 3 3 3 1 3 1 7"), type="model")
    imported = read(roster("The Old World", guard, guard))
    assert [model.name for model in models_of(imported)] == ["Guard 1", "Guard 2"]
