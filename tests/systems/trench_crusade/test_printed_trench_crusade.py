"""The book's numbers that no story in the other files pins, each as the book prints it."""

from dataclasses import astuple

import pytest

from sim.systems.trench_crusade.armoury import Battlekit
from sim.systems.trench_crusade.attacks import hit_of
from sim.systems.trench_crusade.charges import chance
from sim.systems.trench_crusade.odds import injuries
from sim.systems.trench_crusade.rolls import dice_for
from sim.systems.trench_crusade.system import TrenchCrusade
from sim.systems.trench_crusade.troops import soldier
from tests.trenches import do, man, rolls, skirmish

FAR = [man(45, 45)]

# Range, dice, injury dice, shots in an action, Shoot actions, and blast.
ARMOURY = {
    "rifle": (24, 0, 0, 1, 1, 0),
    "semi-automatic rifle": (24, 0, 0, 1, 1, 0),
    "pistol": (12, 0, 0, 1, 1, 0),
    "silenced pistol": (12, 0, 0, 1, 1, 0),
    "shotgun": (12, 1, 0, 1, 1, 0),
    "submachine gun": (16, 0, 0, 1, 2, 0),
    "sniper rifle": (48, 1, 0, 1, 1, 0),
    "machine gun": (36, 0, 0, 3, 1, 0),
    "flamethrower": (8, 0, -1, 1, 1, 0),
    "grenades": (8, 0, 0, 1, 1, 2),
    "knife": (0, -1, 0, 1, 1, 0),
    "club": (0, 0, 0, 1, 1, 0),
    "sword": (0, 0, 0, 1, 1, 0),
    "great sword": (0, 0, 1, 1, 1, 0),
    "polearm": (0, 0, 0, 1, 1, 0),
    "automatic pistol": (12, 0, 0, 2, 1, 0),
    "automatic rifle": (24, 0, 0, 2, 1, 0),
    "automatic shotgun": (12, 1, 0, 1, 1, 0),
    "heavy shotgun": (12, 1, 1, 1, 1, 0),
    "heavy flamethrower": (8, 0, -1, 2, 1, 0),
    "grenade launcher": (36, 0, 0, 1, 1, 3),
    "musket": (18, 0, -1, 1, 1, 0),
    "anti-materiel rifle": (36, 0, 1, 1, 1, 0),
    "blunderbuss": (10, 0, 0, 1, 1, 0),
    "incendiary grenades": (8, 0, 0, 1, 1, 0),
    "molotov cocktail": (6, 0, -1, 1, 1, 0),
    "gas grenades": (8, 0, -1, 1, 1, 3),
    "satchel charge": (6, 0, 1, 1, 1, 3),
    "flail": (0, 1, 0, 1, 1, 0),
    "anti-tank hammer": (0, 0, 1, 1, 1, 0),
}


def test_the_defaults():
    """Turns, a zone's depth, difficult ground, a charge, an Infiltrator's distance, and morale."""
    assert astuple(TrenchCrusade()) == (4, 12, 2, 12, 8, 0.5)


@pytest.mark.parametrize("name", ARMOURY)
def test_each_weapons_line(name):
    it = Battlekit.book()[name]
    assert (it.range, it.dice, it.injury_dice, it.automatic, it.actions, it.blast) == ARMOURY[name]


@pytest.mark.parametrize(
    ("kit", "own", "armour"),
    [
        (["standard armour"], 0, -1),
        (["reinforced armour"], 0, -2),
        (["shield"], 0, -1),
        (["reinforced armour", "shield"], 0, -3),
        (["reinforced armour", "shield"], -2, -3),
    ],
)
def test_armour_adds_up_to_minus_3(kit, own, armour):
    battle = skirmish([man(5, 5, *kit, armour=own)], FAR).battle
    assert soldier(battle.models["a1"]).armour == armour


@pytest.mark.parametrize(("weapon", "dice"), [("club", 1), ("sword", 2)])
def test_a_critical_adds_injury_dice(weapon, dice):
    assert [modifier.value for modifier in hit_of(Battlekit.book()[weapon], True).dice] == [dice]


@pytest.mark.parametrize(("dice", "thrown"), [((5, 6, 1, 1), 2), ((6, 6, 1, 1, 1), 3)])
def test_only_a_12_is_critical(dice, thrown):
    game = skirmish([man(5, 5)], [man(10, 5)])
    do(game, "shoot b1 rifle", dice=dice)
    assert len(rolls(game)[-1].values) == thrown


def test_a_model_that_is_down_rolls_one_die_fewer():
    battle = skirmish([man(5, 5, marks={"down": 1})], FAR).battle
    assert dice_for(battle, battle.models["a1"]).total == -1


@pytest.mark.parametrize(("need", "sixths"), [(7, 6), (7.01, 5), (12, 1), (12.01, 0)])
def test_the_chance_of_a_charge(need, sixths):
    battle = skirmish([man(5, 5)], FAR).battle
    assert chance(battle, battle.models["a1"], need) == pytest.approx(sixths / 6)


def test_a_shock_charge_keeps_only_the_better_die():
    game = skirmish([man(5, 5, abilities=["shock charge"])], [man(17, 5)])
    do(game, "charge b1", dice=(2, 3))
    assert (game.battle.models["a1"].at, rolls(game)[-1].ignored) == ((14, 5), (0,))


@pytest.mark.parametrize(
    ("marks", "way", "dice", "kept", "each"),
    [
        ({"blood": 2}, "all", 2, 2, "+1"),
        ({"blood": 6}, "bloodbath", 0, 3, "+1"),
        ({"blessing": 2}, "all", -2, 2, "−1"),
    ],
)
def test_the_odds_shown_for_spending_markers_on_an_injury(marks, way, dice, kept, each):
    game = skirmish([man(5, 5)], [man(10, 5, marks=marks)])
    do(game, "shoot b1 rifle", dice=(4, 4))
    assert game.pending.offer(way).value.odds == injuries(dice, 0, kept)
    assert f"for {each} die each" in game.pending.prompt
