"""A Mordheim list's kit, rules and spells, as the book's rows."""

import pytest

from tests.files.test_accounting import models_of
from tests.files.test_importing import pick, profile, read, roster, stats  # noqa: F401

LINE = "M4, WS3, BS3, S3, T3, W1, I3, A1, Ld7"


@pytest.fixture
def hero(read):  # noqa: F811
    def importing(key, text, kind="Captain", save="-"):
        head = f"warband: Band (Reikland)\nheros:\n- hero: Zoe ({kind})\n"
        imported = read(f"{head}  stats: {LINE}, Sv{save}\n  {key}: {text}\n")
        return models_of(imported)[0].profile, imported.facts["ignored"]

    return importing


@pytest.mark.parametrize(
    ("typed", "kit"),
    [
        ("Rabbits Foot, Rope & Hook", ("rabbit's foot", "rope and hook")),
        ("Gromril Axe, Sword (Ithilmar)", ("gromril axe", "ithilmar sword")),
        ("Pair of Fighting Claws, Javelins", ("fighting claws", "javelin")),
        ("2x Sigmarite Warhammer", ("sigmarite warhammer",) * 2),
        ("Brace of Warplock Pistols", ("warplock pistol",) * 2),
        ("Holy (Unholy) Relic, Toughened Leather", ("holy relic", "toughened leathers")),
    ],
)
def test_kit_as_people_write_it(typed, kit, hero):
    warrior, ignored = hero("armour", typed)
    assert (warrior.kit, ignored) == (kit, [])


@pytest.mark.parametrize(
    ("typed", "rules"),
    [
        ("Pit Fighter, Burn the Witch!", ("pit fighter", "burn the witch")),
        ("Hates Skaven, Hatred of Elves", ("hatred (skaven)", "hatred (elves)")),
        ("Hatred (Orcs & Goblins), Leg Wound", ("hatred (orcs, goblins)",)),
        ("Horrible Scars, Hardened", ("fear", "immune to fear")),
    ],
)
def test_rules_as_people_write_them(typed, rules, hero):
    warrior, ignored = hero("rules", typed)
    assert (warrior.specials, ignored) == (rules, [])
    assert warrior.abilities.answers_to(["humans"]) and warrior.abilities.answers_to(["captain"])


@pytest.mark.parametrize(
    ("typed", "spells", "lore", "ignored"),
    [
        ("Wizard (Warpfire, Gnawdoom)", ("warpfire", "gnawdoom"), None, []),
        ("Wizard, Spell of Doom (8+)", ("spell of doom (8)",), None, []),
        ("Seer (Warpfire [-1])", ("warpfire (7)",), None, []),
        ("Wizard (Warpfire, Zap)", ("warpfire",), None, ["Zoe: Zap"]),
        ("Wizard", (), "necromancy", ["Zoe: Wizard (played as one spell, at random)"]),
        ("Prayers", (), "prayers of sigmar", ["Zoe: Prayers (played as one prayer, at random)"]),
    ],
)
def test_casters(typed, spells, lore, ignored, hero):
    warrior, named = hero("rules", typed, "Necromancer")
    assert (warrior.spells, warrior.lore, named) == (spells, lore, ignored)


def test_a_printed_save_counts_a_hide_once(hero):
    warrior, _ = hero("armour", "Light Armour, Shield, Shaggy Hide", save="4+")
    assert (warrior.save, warrior.armour(melee=False)) == (None, 5)


@pytest.mark.parametrize(
    ("printed", "numbers", "ignored"),
    [
        (
            {"Range": '36"', "Str": "5", "Special": "Move or Fire, Save modifier -3"},
            {"range": 36, "strength": 5, "move_or_fire": True, "pierce": 1},
            [],
        ),
        (
            {"Range": "Close Combat", "Str": "As user (+1)", "Special": "Two-handed, Parry"},
            {"range": 0, "strength_bonus": 1, "two_handed": True, "parries": True},
            [],
        ),
        (
            {"Range": '12"', "Str": "4", "Special": "Explodes"},
            {"range": 12, "strength": 4},
            ["Zoe: Oddity (played as its numbers, without Explodes)"],
        ),
    ],
)
def test_an_unknown_weapon_has_the_numbers_on_its_list(printed, numbers, ignored, read):  # noqa: F811
    weapon = pick("Oddity", profile("Oddity", "Weapon", **printed))
    zoe = pick("Zoe", stats("Zoe", "4 3 3 3 3 1 3 1 7"), weapon, type="model")
    imported = read(roster("Mordheim", zoe))
    (item,) = models_of(imported)[0].profile.items
    assert {key: getattr(item, key) for key in numbers} == numbers
    assert imported.facts["ignored"] == ignored
    assert 'name = "oddity"' in imported.toml


def test_a_weapons_rule_is_played_if_the_warrior_has_such_a_weapon(read):  # noqa: F811
    line, rules = stats("Zoe", "4 3 3 3 3 1 3 1 7"), ["Parry", "Concussion", "Scorpion Tail"]
    imported = read(roster("Mordheim", pick("Zoe", line, pick("Sword"), type="model", rules=rules)))
    assert set(models_of(imported)[0].profile.kit) == {"sword", "scorpion tail"}
    assert imported.facts["ignored"] == ["Zoe: Concussion"]
