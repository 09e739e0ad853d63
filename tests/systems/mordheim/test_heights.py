"""Climbing, jumping, falling and shooting among buildings; models as cover; charging two."""

import pytest

from sim.engine.errors import Refused
from sim.engine.offers import Answer
from sim.engine.table.heights import stood
from sim.systems.mordheim.blows import hit_with, to_hit
from sim.systems.mordheim.fights import opponents
from sim.systems.mordheim.harm import inflict
from sim.systems.mordheim.movement import ChooseMoves
from sim.systems.mordheim.psychology import KeepFleeing
from sim.systems.mordheim.shooting import ChooseShots, aims
from sim.systems.mordheim.sight import sight
from sim.systems.mordheim.warriors import warrior
from sim.systems.mordheim.wounding import Outcome
from tests.systems.mordheim.skirmish import man, offered, play, skirmish, state
from tests.tables import Doing, block, piece, way

FAR = man(45, 45)
HOUSE = piece("house", "building", [10, 10, 16, 16], floors=2)
NO_HARM = "1 1"
"""One hit from a fall, which does not wound."""


def table(ours, theirs=(FAR,), terrain=(HOUSE,), **heights):
    battle = skirmish(ours, theirs, terrain)
    for id, z in heights.items():
        battle.note("", stood(battle.models[id], (*battle.models[id].at, z)))
    return battle


def move(battle, *spots, how="move", dice=""):
    play(battle, ChooseMoves(0, True), answers=[way(how, "a1", *spots)], dice=dice)
    return *battle.models["a1"].at, battle.models["a1"].z


def refuses(battle, words, *spots, how="move"):
    with pytest.raises(Refused, match=words):
        move(battle, *spots, how=how)


@pytest.mark.parametrize(("die", "z"), [("3", 3), ("4", 0)])
def test_a_wall_takes_an_initiative_test_and_failing_it_leaves_the_climber_below(die, z):
    battle = table([man(9.5, 12)], terrain=[block("tower", [10, 10, 14, 14], 3)])
    assert move(battle, (9.5, 12, 3), (10.4, 12, 3), dice=die)[2] == z


def test_only_a_wall_that_it_starts_touching_and_tops_in_one_walk_can_be_climbed():
    def by(height, x=9.5, **more):
        return table([man(x, 12, **more)], terrain=[block("tower", [10, 10, 14, 14], height)])

    refuses(by(2, x=9.2), "starts its move touching", (9.5, 12, 2), (10.1, 12, 2))
    refuses(by(3.5), "beyond", (9.5, 12, 3.5), (10.1, 12, 3.5))
    refuses(by(3), "must finish its climb", (9.5, 12, 2))
    refuses(by(3), "cannot climb", (9.5, 12, 3), (10.1, 12, 3), how="run")
    refuses(by(3, special=["animal"]), "cannot climb", (9.5, 12, 3), (10.1, 12, 3))


def test_a_failed_climb_down_is_a_fall_from_the_top():
    battle = table([man(10.2, 12)], terrain=[block("tower", [10, 10, 14, 14], 3)], a1=3)
    assert move(battle, (9.5, 12, 3), (9.5, 12, 0), dice=f"4 {NO_HARM}")[2] == 0
    assert any(event.text == 'A1 falls 3".' for event in battle.events)


def test_a_ladder_and_a_sill_take_no_test():
    battle = table([man(13, 13, m=6)])
    offer = play(battle, ChooseMoves(0, True)).pending.offer("run", "a1")
    for end in ((13, 13, 3), (8.5, 13, 0), (13, 8.5, 0)):
        assert not offer.course.follow(offer.ways.to(end)).risky_climbs


@pytest.mark.parametrize(("height", "dice"), [(1.9, ""), (2, "3"), (3.9, "3"), (6, "3 3 3")])
def test_a_jump_down_is_free_and_takes_a_test_for_each_full_two_inches(height, dice):
    battle = table([man(10.5, 12)], terrain=[block("tower", [10, 10, 14, 14], height)], a1=height)
    assert move(battle, (9.4, 12, 0), (6.5, 12, 0), dice=dice) == (6.5, 12, 0)


def test_no_jump_is_over_six_inches():
    battle = table([man(10.5, 12)], terrain=[block("tower", [10, 10, 14, 14], 6.1)], a1=6.1)
    refuses(battle, 'jump down 6"', (9.4, 12, 0))


def test_a_fall_is_d3_hits_at_its_height_with_no_save_and_ends_the_move():
    ours = [man(10.5, 12, "gromril armour")]
    battle = table(ours, terrain=[block("tower", [10, 10, 14, 14], 4)], a1=4)
    # Strength 4 wounds on 3: the second test fails, two hits, one wound, and knocked down.
    assert move(battle, (9.4, 12, 0), (6.5, 12, 0), dice="1 4  2  2 3  1") == (9.4, 12, 0)
    assert state(battle, "a1") == "knocked-down"


@pytest.mark.parametrize(("gap", "dice", "z"), [(1, "", 3), (3, "3", 3), (3, f"4 {NO_HARM}", 0)])
def test_a_gap_wider_than_a_step_takes_a_test(gap, dice, z):
    roofs = block("west", [6, 10, 10, 14], 3), block("east", [10 + gap, 10, 18, 14], 3)
    assert move(table([man(9.8, 12)], terrain=roofs, a1=3), (13.2, 12, 3), dice=dice)[2] == z


def test_no_gap_is_over_three_inches():
    roofs = block("west", [6, 10, 10, 14], 3), block("east", [13.1, 10, 18, 14], 3)
    refuses(table([man(9.8, 12)], terrain=roofs, a1=3), 'gap of 3"', (13.3, 12, 3))


@pytest.mark.parametrize(("x", "dives"), [(6.6, True), (6.2, False)])
def test_a_charge_that_lands_within_two_inches_dives(x, dives):
    battle = table([man(10.5, 12)], [man(x, 12)], [block("tower", [10, 10, 14, 14], 3)], a1=3)
    play(battle, ChooseMoves(0, True), answers=["charge b1 by a1"], dice="3")
    charger, target = battle.models["a1"], battle.models["b1"]
    assert opponents(battle, charger) == [target]
    assert to_hit(battle, charger, target)[0] == 4 - dives
    assert hit_with(battle, charger, warrior(charger).hands[0]).strength == 3 + dives


def test_a_failed_dive_falls_and_does_not_charge():
    battle = table([man(10.5, 12)], [man(7, 12)], [block("tower", [10, 10, 14, 14], 3)], a1=3)
    play(battle, ChooseMoves(0, True), answers=["charge b1 by a1"], dice=f"4 {NO_HARM}")
    assert (battle.models["a1"].z, opponents(battle, battle.models["a1"])) == (0, [])


def test_a_charge_goes_in_by_the_door_and_up_the_ladder():
    battle = table([man(13, 12, m=6)], [man(13, 13)], b1=3)
    play(battle, ChooseMoves(0, True), answers=["charge b1 by a1"], dice="1")
    assert battle.models["a1"].z == 3
    assert opponents(battle, battle.models["a1"])


@pytest.mark.parametrize(("x", "dice", "z"), [(11.51, "", 3), (11.5, "3", 3), (11.5, "4 1 1", 0)])
def test_one_knocked_down_within_an_inch_of_a_drop_may_fall(x, dice, z):
    battle = table([man(x, 13)], terrain=[block("tower", [10, 10, 16, 16], 3)], a1=3)
    knock = Doing(lambda b: inflict(b, b.models["a1"], Outcome.KNOCKED_DOWN, "Down."))
    play(battle, knock, dice=dice)
    assert battle.models["a1"].z == z


def targets(battle):
    return [shot.target.id for shot in aims(battle, battle.models["a1"])]


@pytest.mark.parametrize(("height", "allowed"), [(2, ["b1"]), (2.1, ["b1", "b2"])])
def test_from_over_two_inches_up_any_target_may_be_picked(height, allowed):
    tower = block("tower", [10, 10, 12, 12], height)
    battle = table([man(11.6, 11, "bow")], [man(17, 13), man(20, 8)], [tower], a1=height)
    assert targets(battle) == allowed


def test_an_enemy_in_the_same_building_comes_first():
    tower = block("tower", [10, 10, 16, 16], 3)
    battle = table([man(15.5, 11, "bow")], [man(11, 15), man(20, 11)], [tower], a1=3, b1=3)
    assert targets(battle) == ["b1"]


def test_a_window_gives_sight_and_cover_and_a_wall_gives_neither():
    battle = table([man(13, 10.81, "bow")], [man(13, 2), man(2, 15)], a1=3)
    archer, ahead, aside = battle.models.values()
    assert (sight(battle, archer, ahead).seen, sight(battle, archer, ahead).cover) == (True, False)
    assert (sight(battle, ahead, archer).seen, sight(battle, ahead, archer).cover) == (True, True)
    assert not sight(battle, stood(archer, (11.2, 15, 0)), aside).seen


def test_one_who_flees_leaves_by_the_ladder_and_lives():
    battle = table([man(13, 13, marks=["fleeing"])], a1=3)
    play(battle, KeepFleeing("a1"), dice="5 5")
    assert (state(battle, "a1"), battle.models["a1"].z) == ("fleeing", 0)


@pytest.mark.parametrize(("y", "need"), [(10.3, 5), (10.4, 4)])
def test_a_model_in_the_line_of_a_shot_is_cover(y, need):
    battle = table([man(5, 10, "bow"), man(10, y)], [man(15, 10)], ())
    assert [shot.need for shot in aims(battle, battle.models["a1"])] == [need]


@pytest.mark.parametrize(("dice", "friend"), [("3", "standing"), ("4 4 1", "knocked-down")])
def test_a_shot_that_misses_by_one_hits_the_cover(dice, friend):
    battle = table([man(5, 10, "bow"), man(10, 10)], [man(15, 10)], ())
    play(battle, ChooseShots(0), answers=["shoot b1 by a1"], dice=dice)
    assert (state(battle, "a2"), state(battle, "b1")) == (friend, "standing")


@pytest.mark.parametrize(("apart", "foes"), [(1.99, 2), (2.01, 1)])
def test_a_charger_engages_two_that_it_can_touch_at_once(apart, foes):
    battle = table([man(10, 5)], [man(10, 10), man(10 + apart, 10)], ())
    game = play(battle, ChooseMoves(0, True), answers=["charge b1 by a1"])
    if foes == 2:
        assert offered(game, None) == ["also b2", "only"]
        game.answer(Answer("also b2"))
    assert len(opponents(battle, battle.models["a1"])) == foes
