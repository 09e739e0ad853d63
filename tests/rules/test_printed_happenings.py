"""The chart's numbers that the stories in `test_happenings.py` leave loose."""

import pytest

from sim.engine.turns import EndTurn
from sim.rules.happenings.bestiary import BESTIARY
from sim.rules.happenings.haunts import FireHits, ThornsAndScreams
from sim.rules.happenings.rule import CHART
from sim.rules.happenings.weather import RollForBough
from sim.systems.mordheim.hooks import ToHit
from sim.systems.mordheim.shooting import aims, why_not_shoot
from sim.systems.mordheim.turn import BeginRecovery, BeginShooting
from tests.systems.mordheim.skirmish import man, play, skirmish
from tests.tables import piece

WOOD = piece("wood", "forest", [12, 14, 20, 26])
INSIDE, BESIDE, FAR = man(16, 20), man(10, 20), man(40, 24)

ROWS = {
    "Creatures": [11, 12, 13, 14, 15],
    "Voices": [16],
    "A challenger": [42, 43],
    "For the campaign": [22, 54, 55, 56, 62, 63, 64, 66],
}
# M, WS, BS, S, T, W, I, A and Ld.
LINES = {
    "clay soldier": "4 4 0 4 4 2 3 1 10",
    "bear": "6 3 0 5 5 2 2 2 6",
    "boar": "7 3 0 3 4 1 3 1 3",
    "mad boar": "7 3 0 3 4 1 3 1 3",
    "marauder": "4 4 3 3 3 1 4 1 7",
    "monkey warrior": "6 4 0 3 3 1 5 2 7",
    "wolf": "6 4 0 4 3 1 4 1 5",
    "champion": "4 7 3 5 4 2 6 4 8",
    "oak": "0 3 0 4 5 4 2 4 0",
    "plant": "0 2 0 2 1 2 1 3 0",
}


def happened(number, dice, ours=(INSIDE,), theirs=(FAR,), answers=()):
    battle = skirmish(ours, theirs, [WOOD], {"happenings": {}})
    play(battle, BeginRecovery(0), dice=f"1 {number // 10} {number % 10} {dice}", answers=answers)
    return battle


def rolls(battle, label):
    return [roll for event in battle.events for roll in event.dice if roll.label == label]


def last_to_wound(battle):
    return rolls(battle, "to wound")[-1].need


@pytest.mark.parametrize("title", ROWS)
def test_the_results_that_share_a_row(title):
    assert [list(rolls) for rolls, row in CHART.items() if row.title == title] == [ROWS[title]]


def test_each_creatures_line():
    assert {name: " ".join(map(str, beast.line)) for name, beast in BESTIARY.items()} == LINES
    assert BESTIARY["champion"].save == 4


@pytest.mark.parametrize(
    ("dice", "name"),
    [
        ("2 2", "Clay Soldier"),
        ("2 3", "Bear"),
        ("4 4", "Marauder"),
        ("5 5", "Monkey Warrior"),
    ],
)
def test_where_one_kind_of_pack_gives_way_to_the_next(dice, name):
    battle = happened(11, f"{dice}  1  1", [man(24, 24)], [man(26, 24)], ["anywhere"])
    assert {model.profile.group for model in battle.side(None)} == {name}
    assert rolls(battle, "how many")[0].sides == 3


def test_one_champion_comes():
    battle = happened(43, "1", [man(24, 24)], [man(26, 24)], ["anywhere"])
    assert len(battle.side(None)) == 1


@pytest.mark.parametrize(
    ("number", "dice", "label", "sides"),
    [
        (21, "1", "turns", 3),
        (35, "1 1", "rounds", 3),
        (44, "1", "turns", 3),
        (53, "1 1", "turns", 3),
        (61, "1 1", "pieces", 3),
        (65, "1", "turns", 6),
    ],
)
def test_the_die_for_how_long_or_how_many(number, dice, label, sides):
    assert rolls(happened(number, dice), label)[0].sides == sides


def test_the_strength_of_each_hit():
    """Against Toughness 3, a Strength of 4 needs 3, 3 needs 4, 2 needs 5, and 1 needs 6."""
    thorns = happened(32, "1")
    assert last_to_wound(thorns) == 4
    assert last_to_wound(play(thorns, ThornsAndScreams(("a1",)), dice="1").battle) == 4
    assert last_to_wound(happened(33, "1 1")) == 4
    assert last_to_wound(play(happened(46, ""), RollForBough(0), dice="1 6 1").battle) == 3
    fire = happened(51, "", [INSIDE, BESIDE])
    assert last_to_wound(play(fire, FireHits(("a1",)), dice="1").battle) == 4
    assert last_to_wound(play(fire, FireHits(("a2",)), dice="1").battle) == 5


@pytest.mark.parametrize(("number", "dice"), [(53, "1"), (35, "1 6")])
def test_a_scream_and_hail_are_strength_1(number, dice):
    """Strength 1 alone needs a 6 against Toughness 4, and cannot wound Toughness 5."""
    battle = happened(number, f"{dice} 1", [man(10, 20, t=4)], [man(10, 22, t=5)])
    assert [roll.need for roll in rolls(battle, "to wound")] == [6]


def test_heavy_hail_is_minus_2_for_one_turn():
    battle = happened(35, "3 6 1 1", [BESIDE])
    query = ToHit(battle.models["a1"], battle.models["b1"])
    assert (battle.tally(query).total, rolls(battle, "hail")[0].need) == (-2, 6)
    play(battle, EndTurn())
    assert battle.tally(query).total == -1


@pytest.mark.parametrize(("die", "bar"), [("3", "damp powder"), ("4", "")])
def test_powder_stays_dry_in_a_storm_on_4(die, bar):
    battle = happened(44, "1", [man(30, 24, "pistol")], [man(34, 24)])
    play(battle, BeginShooting(0), dice=die)
    assert why_not_shoot(battle, battle.models["a1"]) == bar
    assert rolls(battle, "powder")[0].need == 4


def test_the_best_tailwind_adds_6():
    battle = happened(44, "1", [man(5, 5, "short bow")], [man(28, 5)])
    play(battle, BeginShooting(0), dice="4 6")
    assert list(aims(battle, battle.models["a1"]))
    assert rolls(battle, "wind")[0].need == 4
