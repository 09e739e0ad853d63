"""Armour Bane, saves against dangerous terrain, and who may dispel."""

import pytest

from sim.engine.errors import BadInput
from sim.files.rosters import read_roster
from sim.home import ROSTERS
from sim.systems.regiments import editions
from sim.systems.regiments.arms import arms_of, conditions, hit_of
from sim.systems.regiments.dispels import dispellers
from sim.systems.regiments.flight import KeepFleeing
from sim.systems.regiments.magic import Cast
from sim.systems.regiments.manoeuvres import Advance
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.shooting import Shoot, aim
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import Mark, regiment
from sim.systems.regiments.wizards import Winds
from tests.regiments import EIGHTH, OLD, battle_of, hero, log, mark, play, rolled, unit
from tests.tables import piece, scenario_of

BOG = [piece("bog", "swamp", [10, 11, 30, 30])]
CALM = 1, 1
"""A Panic test that is passed."""


def saves_rolled(rolls):
    return [(len(roll.values), roll.need) for roll in rolls if "armour" in roll.label]


@pytest.mark.parametrize(
    ("entry", "charged", "plain", "six"),
    [
        ({}, False, 2, 2),
        ({"equipment": ["halberd"]}, False, 3, 4),
        ({"equipment": ["halberd"]}, True, 4, 5),
        ({"equipment": ["great weapon"]}, False, 4, 5),
        ({"equipment": ["lance"]}, True, 4, 5),
        ({"equipment": ["lance"]}, False, 2, 2),
        ({"armour-bane": 1}, False, 2, 3),
        ({"armour-bane": 1, "equipment": ["great weapon"]}, False, 4, 6),
    ],
)
def test_armour_bane_bites_on_a_natural_six_to_wound(entry, charged, plain, six):
    north = [unit(20, 20, 180, save=2, stats={"a": 0})]
    battle = battle_of(OLD, [unit(20, 20, count=2, **entry)], north, fights=[("a1", "b1")])
    mark(battle, "a1", Mark.CHARGED, charged)
    expected = [(2, plain)] if plain == six else [(1, plain), (1, six)]
    assert saves_rolled(rolled(battle, Fight(("a1",)), 4, 4, 5, 6)) == expected


def test_a_six_on_a_re_roll_to_wound_counts():
    south = [unit(20, 20, count=1, special=["choppas"], **{"armour-bane": 1})]
    battle = battle_of(OLD, south, [unit(20, 20, 180, save=2)], fights=[("a1", "b1")])
    mark(battle, "a1", Mark.CHARGED, 4)
    assert saves_rolled(rolled(battle, Fight(("a1",)), 4, 1, 6)) == [(1, 4)]


def crossbows(system, save):
    south = [unit(20, 10, count=2, equipment=["crossbow"])]
    return battle_of(system, south, [unit(20, 20, 180, save=save)])


@pytest.mark.parametrize(
    ("system", "save", "expected"),
    [(OLD, 4, [(1, 4), (1, 6)]), (OLD, 5, [(1, 5)]), (EIGHTH, 4, [(2, 5)])],
)
def test_a_crossbow_has_armour_bane_2_in_the_old_world(system, save, expected):
    rolls = rolled(crossbows(system, save), Shoot("a1", "b1"), 4, 4, 5, 6)
    assert saves_rolled(rolls) == expected


def test_the_forecast_of_a_volley_counts_armour_bane():
    battle = crossbows(OLD, 4)
    found = aim(battle, regiment(battle, "a1"), regiment(battle, "b1"))
    assert found.wounds(battle) == pytest.approx(2 * 0.5 * (3 / 6 * 0.5 + 1 / 6 * 5 / 6))


@pytest.mark.parametrize(("rules", "bane"), [(editions.OLD_WORLD, 1), (editions.EIGHTH, 0)])
def test_the_bundled_trolls_have_armour_bane(rules, bane):
    forces = [{"roster": read_roster(ROSTERS / "orcs-and-goblins.toml")}] * 2
    army = scenario_of(system=rules.id, table=[72, 48], forces=forces).forces[0].models
    troll = next(troop_of(model) for model in army if model.name == "Trolls")
    blows, *_ = arms_of(rules, troll, conditions(rules), ())
    assert hit_of(blows, None).armour_bane == bane


# Dangerous terrain


def wade(system, dice, far=5, **entry):
    battle = battle_of(system, [unit(20, 10, count=2, **entry)], terrain=BOG)
    play(battle, Advance("a1", 0, far), dice=dice)
    return regiment(battle, "a1").size


@pytest.mark.parametrize("save", ["ward", "regeneration"])
@pytest.mark.parametrize(
    ("system", "dice", "left"),
    [(EIGHTH, (1, 2, 5), 2), (EIGHTH, (1, 2, 4, *CALM), 1), (OLD, (1, 2, *CALM), 1)],
)
def test_in_8th_dangerous_terrain_denies_only_armour(system, dice, left, save):
    assert wade(system, dice, save=2, **{save: 5}) == left


def test_in_8th_a_ward_saves_those_who_flee_through_an_enemy():
    battle = battle_of(EIGHTH, [unit(20, 10, count=2, ward=5)], [unit(20, 12, 180)])
    mark(battle, "a1", Mark.FLEEING)
    play(battle, KeepFleeing("a1"), dice=(6, 6, 1, 1, 5, 4))
    assert regiment(battle, "a1").size == 1


def test_move_through_cover_is_no_help_in_fleeing_through_an_enemy():
    south = [unit(20, 10, count=2, special=["move through cover"])]
    battle = battle_of(OLD, south, [unit(20, 12, 180)])
    mark(battle, "a1", Mark.FLEEING)
    play(battle, KeepFleeing("a1"), dice=(6, 6, 3, 4))
    assert regiment(battle, "a1").size == 1


@pytest.mark.parametrize(("system", "dice"), [(EIGHTH, ()), (OLD, (2, 2))])
def test_in_8th_skirmishers_take_no_test_for_marsh(system, dice):
    assert wade(system, dice, special=["skirmishers"]) == 2


@pytest.mark.parametrize(
    ("system", "type", "dice", "left"),
    [
        (EIGHTH, "light cavalry", (2, 3, *CALM), 1),
        (EIGHTH, "monstrous cavalry", (2, 3, *CALM), 1),
        (EIGHTH, "infantry", (2, 3), 2),
        (OLD, "light cavalry", (2, 3), 2),
    ],
)
def test_in_8th_cavalry_fail_in_marsh_on_1_or_2(system, type, dice, left):
    assert wade(system, dice, type=type) == left


def test_in_8th_cavalry_fail_in_a_wood_only_on_1():
    wood = [piece("wood", "forest", [10, 11, 30, 30])]
    battle = battle_of(EIGHTH, [unit(20, 10, count=2, type="light cavalry")], terrain=wood)
    play(battle, Advance("a1", 0, 5), dice=(2, 2))
    assert regiment(battle, "a1").size == 2


# Dispels


def duel(system=OLD, gap=10, fights=(), **wizard):
    """Our wizard is a1. Theirs is b1, a gap away, and b2 is another target."""
    south = [hero(20, 10, spells=["fireball"]), unit(20, 11 + gap, 180)]
    theirs = hero(20, 10 + gap, 180, name="Rival", spells=["fireball"], **wizard)
    battle = battle_of(system, south, [theirs, unit(30, 20, 180, 20)], fights=fights)
    battle.note("", Winds(6, 6))
    return battle


def ways_to_dispel(battle, target="b2"):
    game = play(battle, Cast("a1", "fireball", target), dice=(4, 4))
    return [offer.label for offer in game.pending.open() if not offer.passes]


@pytest.mark.parametrize(
    ("level", "gap", "reaches"),
    [(2, 18, True), (2, 18.01, False), (3, 24, True), (4, 24.01, False)],
)
def test_dispel_range_grows_at_level_3(level, gap, reaches):
    assert ("Rival dispels" in ways_to_dispel(duel(gap=gap, level=level))) == reaches


@pytest.mark.parametrize(
    ("target", "ways"), [("b1", ["Rival dispels", "Fated dispel"]), ("b2", ["Fated dispel"])]
)
def test_a_wizard_in_combat_dispels_only_what_is_aimed_at_his_unit(target, ways):
    assert ways_to_dispel(duel(fights=[("a2", "b1")]), target) == ways


def test_in_8th_a_wizard_dispels_from_anywhere_and_in_combat():
    battle = duel(EIGHTH, gap=30, fights=[("a2", "b1")], level=4)
    game = play(battle, Cast("a1", "fireball", "b2"), dice=(4, 4), answers=["2"])
    assert game.pending.about.needed == 9 - 4


def test_a_fated_dispel_has_no_bonus_and_no_risk_and_is_spent():
    battle = duel()
    play(battle, Cast("a1", "fireball", "b2"), dice=(4, 4, 1, 1, *[1] * 4), answers=["fated"])
    assert ways_to_dispel(battle) == ["Rival dispels"]
    battle = duel()
    play(battle, Cast("a1", "fireball", "b2"), dice=(4, 4, 4, 5, *[1] * 4), answers=["fated"])
    assert "not dispelled" in log(battle)


@pytest.mark.parametrize(
    ("table", "stopped", "wizard", "fated"),
    [
        ((3, 4, 1, 1, 1, 1, 1), False, True, True),
        ((4, 4), True, False, True),
        ((5, 5), True, False, False),
    ],
)
def test_an_outclassed_wizard_reads_the_miscast_table_as_a_dispel(table, stopped, wizard, fated):
    battle = duel()
    play(battle, Cast("a1", "fireball", "b2"), dice=(4, 4, 1, 1, *table), answers=["2"])
    assert ("Fireball is dispelled." in log(battle)) == stopped
    able = dispellers(battle, battle.models["a1"], regiment(battle, "b2"))
    assert (bool(able), not battle.state(Winds).fated) == (wizard, fated)


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ({"level": 2}, "level: that is for wizards"),
        ({"level": 1, "spells": ["fireball", "oaken shield"]}, "level: a wizard knows one spell"),
    ],
)
def test_a_level_must_suit_the_spells(entry, complaint):
    with pytest.raises(BadInput, match=complaint):
        battle_of(OLD, [hero(20, 10, **entry)])


@pytest.mark.parametrize(("system", "dice"), [(EIGHTH, ()), (OLD, (1, 2, 2))])
def test_a_strider_takes_no_test_for_marsh_or_takes_a_failed_one_again(system, dice):
    assert wade(system, dice, special=["strider"]) == 2
