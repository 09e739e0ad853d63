"""The book's numbers that no story in the other files pins, each at its boundary."""

from dataclasses import astuple

import pytest

from sim.engine.offers import Answer
from sim.systems.warcry import stats
from sim.systems.warcry.abilities import abilities_of
from sim.systems.warcry.deployment import deployment_point
from sim.systems.warcry.fighters import Group
from sim.systems.warcry.harm import Fall
from sim.systems.warcry.initiative import RollInitiative
from sim.systems.warcry.state import hand
from sim.systems.warcry.system import Warcry
from sim.systems.warcry.victory import LayTokens
from tests.warcry_tables import (
    HIT,
    TOWER,
    block,
    do,
    go,
    lost,
    man,
    offered,
    play,
    reaches,
    table,
    weapon,
)

JUST = 0.01
TREASURE = {"id": "gold", "kind": "treasure", "at": [10, 5], "base": "20mm"}


def needs(battle):
    return {roll.label: roll.need for event in battle.events for roll in event.dice}


def placing(game, *at):
    return game.pending.allows(Answer("place", None, (at,)))


def test_the_defaults():
    """Rounds, then deployment, initiative dice, control, a long drop and a fall's leeway."""
    assert astuple(Warcry()) == (4, "ley-lines", "first-blood", 3, 6, 3, 2, 2)


def test_a_disengage_is_3_whatever_the_fighters_move():
    for move in (1, 8):
        decision = table([man((10, 5), move=move)], [man((11.5, 5))]).pending
        assert decision.allows(Answer("disengage", "a1", ((7, 5),)))
        assert not decision.allows(Answer("disengage", "a1", ((7 - JUST, 5),)))


@pytest.mark.parametrize(("reach", "reaction"), [(3, ["counter", "decline"]), (3 + JUST, [])])
def test_a_weapon_is_for_melee_up_to_3(reach, reaction):
    game = table([man((5, 5), weapons=[weapon(1, range=reach)])], [man((8, 5))], alert=True)
    do(game, HIT, *(() if reaction else (1,)))
    assert [key for key in offered(game, None) if key != "end"] == reaction


def test_what_each_ability_costs():
    talents = ["Rock-shattering Blow", "Hammering Strikes", "Gaze of the Idolarc"]
    talents += ["Agile Climbers", "Envenomed Weapons", "Hit and Run"]
    battle = table([man((5, 5), abilities=talents), man((5, 9))]).battle
    battle.note("", battle.models["a2"].but(where="casualty"))
    assert {each.name: each.size for each in abilities_of(battle, battle.models["a1"])} == {
        "Rush": 2,
        "Respite": 2,
        "Onslaught": 3,
        "Inspiring Presence": 3,
        "Reckoning": 4,
        "Rock-shattering Blow": 2,
        "Hammering Strikes": 2,
        "Gaze of the Idolarc": 3,
        "Agile Climbers": 2,
        "Envenomed Weapons": 2,
        "Hit and Run": 4,
    }


def test_reckoning_is_not_for_a_warband_with_a_third_down():
    battle = table([man((5, 5)), man((5, 9)), man((5, 13))]).battle
    battle.note("", battle.models["a2"].but(where="casualty"))
    assert "Reckoning" not in [each.name for each in abilities_of(battle, battle.models["a1"])]


@pytest.mark.parametrize(("x", "able"), [(15, True), (15 + JUST, False)])
def test_the_gaze_reaches_9(x, able):
    game = table([man((5, 5), abilities=["Gaze of the Idolarc"])], [man((x, 5))], sets=[(3, 4)])
    assert ("gaze-of-the-idolarc" in offered(game)) == able


def test_a_shattering_blow_adds_1_strength_and_cover_1_toughness():
    battle = table([man((5, 5))]).battle
    model = battle.models["a1"].marked("shattering")
    assert stats.strength(battle, model, model.profile.weapons[0])[0] == 4
    assert stats.toughness(battle, model, "behind a wall")[0] == 4


@pytest.mark.parametrize("die", [4, 6])
@pytest.mark.parametrize(("printed", "damage"), [(4, 3), (1, 1)])
def test_the_curse_of_jade_takes_1_from_each_hit_but_never_the_last(printed, damage, die):
    ours = [man((5, 5), weapons=[weapon(1, damage=printed, critical=printed)])]
    game = table(ours, [man((6.5, 5), abilities=["Curse of Jade"])], alert=True)
    do(game, HIT)
    assert lost(do(game, "curse-of-jade", die), "b1") == damage


@pytest.mark.parametrize(("dice", "damage"), [((3,), 0), ((4, 5), 5)])
def test_strike_them_down_hits_on_4(dice, damage):
    game = table([man((10, 5))], [man((11.5, 5))], alert=True)
    go(game, (8, 5), key="disengage")
    battle = do(game, "strike-them-down", *dice)
    assert (lost(battle, "a1"), needs(battle)["Strike Them Down"]) == (damage, 4)


@pytest.mark.parametrize(("die", "damage"), [(3, 3), (4, 1)])
def test_take_cover_works_on_4(die, damage):
    wall = block("wall", (8, 2, 9, 8), 1, "obstacle")
    game = table([man((5, 5), weapons=[weapon(1, range=12)])], [man((12, 5))], [wall], alert=True)
    do(game, HIT)
    battle = do(game, "take-cover", 6, die)
    assert (lost(battle, "b1"), needs(battle)["Take Cover"]) == (damage, 4)


@pytest.mark.parametrize(("underside", "fits"), [(1, True), (1 - JUST, False)])
def test_a_fighter_needs_1_of_headroom(underside, fits):
    deck = block("deck", (7, 2, 12, 8), 1.2, "platform", bottom=underside)
    assert reaches(table([man((6, 5))], terrain=[deck]), (9, 5)) == fits


def test_a_2_passes_a_falling_test():
    game = table([man((12, 10), 2, [weapon(1)])], [man((13.5, 10), 2)], [TOWER])
    battle = do(game, HIT, 1, 2)
    assert (game.pending.key, needs(battle)["falling test"]) == ("act", 2)


@pytest.mark.parametrize(("die", "damage"), [(1, 3), (2, 1), (3, 1), (4, 0)])
def test_impact_damage(die, damage):
    game = play(table([man((13.5, 10), 2)], terrain=[TOWER]).battle, Fall("a1"))
    battle = do(game, "land", die, path=((15, 10),))
    assert (lost(battle, "a1"), needs(battle)["impact"]) == (damage, 4)


def test_a_wild_die_adds_one_single_and_doubles_outlast_the_initiative():
    dice = 1, 1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 6
    game = play(table([man((5, 5))]).battle, RollInitiative(), dice=dice)
    assert game.pending.offer("single").hint == "7 to 4"
    assert hand(do(game, "single"), 1).singles == 7
    assert hand(do(game, "save"), 0).sets == ((2, 1),)


@pytest.mark.parametrize(("move", "burdened"), [(8, 6), (5, 3), (4, 3), (3, 3), (2, 2)])
def test_treasure_takes_2_from_move_down_to_3(move, burdened):
    battle = table([man((5, 5), move=move)]).battle
    assert stats.move(battle, battle.models["a1"], burdened=True) == burdened


@pytest.mark.parametrize(("x", "asked"), [(8.5, "pick-up"), (8.5 - JUST, "act")])
def test_treasure_is_picked_up_within_1_of_its_centre(x, asked):
    game = table([man((6, 5))], markers=[TREASURE])
    go(game, (x, 5))
    assert game.pending.key == asked


def test_treasure_is_dropped_within_1():
    game = table([man((6, 5))], markers=[TREASURE])
    go(game, (8.5, 5))
    do(game, "take 1")
    do(game, "drop")
    assert placing(game, 10, 5) and not placing(game, 10 + JUST, 5)


def test_ley_lines_lie_within_1_of_the_middle_and_of_each_quarters_middle():
    game = play(table([man((1, 1))]).battle, LayTokens())
    for x, y in (15, 11), (7.5, 16.5), (22.5, 16.5), (7.5, 5.5), (22.5, 5.5):
        assert game.pending.side == 1, "the defender places them"
        assert placing(game, x + 1, y) and not placing(game, x + 1 + JUST, y)
        assert placing(game, x, y - 1) and not placing(game, x, y - 1 - JUST)
        do(game, "suggested")
    assert game.over


def test_five_treasures_go_down_in_turn_within_5_of_the_middle_and_over_3_apart():
    game = play(table([man((1, 1))], warcry={"victory": "treasure-hunters"}).battle, LayTokens())
    assert placing(game, 16, 11) and not placing(game, 16 + JUST, 11)
    sides = [game.pending.side]
    do(game, "place", path=((15, 11),))
    assert placing(game, 18 + JUST, 11) and not placing(game, 18, 11)
    assert placing(game, 20, 11) and not placing(game, 20 + JUST, 11)
    while game.pending:
        sides.append(game.pending.side)
        do(game, "suggested")
    assert sides == [1, 0, 1, 0, 1]


@pytest.mark.parametrize(
    ("name", "group", "south", "north", "round"),
    [
        ("first-blood", Group.DAGGER, [(24, 11)], [(6, 11)], 1),
        ("first-blood", Group.SHIELD, [(30, 0), (30, 22)], [(0, 0), (0, 22)], 2),
        ("first-blood", Group.HAMMER, [(15, 0)], [(15, 22)], 1),
        ("bloodbath", Group.DAGGER, [(15, 5)], [(15, 17)], 1),
        ("bloodbath", Group.SHIELD, [(22, 6)], [(8, 16)], 1),
        ("bloodbath", Group.HAMMER, [(0, 11)], [(30, 11)], 2),
    ],
)
def test_the_deployment_maps(name, group, south, north, round):
    battle = table([man((5, 5))], warcry={"map": name}).battle
    for side, ends in enumerate((south, north)):
        found = deployment_point(battle, side, group)
        assert (sorted(set(found.ends)), found.round) == (ends, round)
