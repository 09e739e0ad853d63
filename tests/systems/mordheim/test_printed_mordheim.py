"""The book's numbers that no story in the other files pins, each as the book prints it."""

from dataclasses import astuple

import pytest

from sim.engine.hooks import Modifier
from sim.engine.table.deploying import zone_of
from sim.systems.mordheim.blows import hit_with, to_hit, weapons_of
from sim.systems.mordheim.charges import targets
from sim.systems.mordheim.checks import chance_to_pass
from sim.systems.mordheim.endings import GiveUp
from sim.systems.mordheim.equipment import Item
from sim.systems.mordheim.experience import Awards, awards
from sim.systems.mordheim.hooks import ToHit
from sim.systems.mordheim.melee import Brawl, Strike
from sim.systems.mordheim.movement import ChooseMoves
from sim.systems.mordheim.shooting import aims
from sim.systems.mordheim.sight import spotter
from sim.systems.mordheim.situations import in_a_fight
from sim.systems.mordheim.system import Mordheim
from sim.systems.mordheim.warriors import Stats
from sim.systems.mordheim.wounding import Hit, to_save
from tests.systems.mordheim.skirmish import ROADS, go, man, play, skirmish, state
from tests.tables import piece

FAR = man(40, 40)


def duel(ours, theirs):
    return skirmish([man(10, 10, **ours)], [theirs, FAR], fights=["a1 b1"])


def rolls(battle):
    return {roll.label: roll for event in battle.events for roll in event.dice}


def test_the_defaults():
    assert astuple(Stats()) == (4, 3, 3, 3, 3, 1, 3, 1, 7)
    rules = Mordheim()
    assert (rules.no_running_within, rules.intercept, rules.rout_at) == (8, 2, 0.25)
    assert zone_of(skirmish([man(5, 5)], [FAR]), 0).outline.bounds == (0, 0, 48, 8)


@pytest.mark.parametrize(
    ("weapon", "strength", "save"),
    [
        ("dagger", 3, 3),
        ("sword", 3, 4),
        ("axe", 3, 5),
        ("halberd", 4, 5),
        ("flail", 5, 6),
        ("double-handed weapon", 5, 6),
        ("pistol", 4, 6),
    ],
)
def test_the_strength_of_a_first_blow_and_what_it_leaves_of_a_4_up_save(weapon, strength, save):
    battle = skirmish([man(10, 10, weapon)], [man(11, 10)], fights=["a1 b1"])
    model = battle.models["a1"]
    hit = hit_with(battle, model, weapons_of(model.profile, in_a_fight(battle, model))[-1])
    assert (hit.strength, to_save(4, hit)) == (strength, save)


@pytest.mark.parametrize(
    ("name", "reach", "strength", "save"),
    [
        ("short bow", 16, 3, 4),
        ("bow", 24, 3, 4),
        ("longbow", 30, 3, 4),
        ("crossbow", 30, 4, 5),
        ("sling", 18, 3, 4),
        ("throwing knives", 6, 2, 4),
        ("pistol", 6, 4, 6),
    ],
)
def test_a_missiles_range_and_strength_and_what_it_leaves_of_a_4_up_save(
    name, reach, strength, save
):
    battle = skirmish([man(5, 5, name, s=2)], [man(8, 5)])
    (shot,) = aims(battle, battle.models["a1"])
    assert Item.find(name).range == reach
    assert (shot.hit.strength, to_save(4, shot.hit)) == (strength, save)


@pytest.mark.parametrize(("bs", "need", "shots"), [(10, 2, 2), (3, 5, 2), (2, 6, 2), (1, 6, 1)])
def test_a_slings_two_shots_are_each_at_minus_1_and_a_1_always_misses(bs, need, shots):
    battle = skirmish([man(5, 5, "sling", bs=bs)], [man(8, 5)])
    (shot,) = aims(battle, battle.models["a1"])
    assert (shot.need, shot.shots, shot.tally.total) == (need, shots, 1 - shots)


def test_a_charge_may_be_declared_at_twice_movement_and_no_further():
    battle = skirmish([man(5, 5)], [man(14, 5), man(5, 14.01)])
    assert [enemy.id for enemy in targets(battle, battle.models["a1"])] == ["b1"]


def test_a_run_is_slowed_by_ground_that_a_walk_would_not_reach():
    battle = skirmish([man(5, 5)], [FAR], [piece("wood", "forest", [11, 4.5, 12, 5.5])])
    decision = play(battle, ChooseMoves(0, True)).pending
    assert decision.allows(go("a1", (12, 5), how="run"))
    assert not decision.allows(go("a1", (12.01, 5), how="run"))


@pytest.mark.parametrize(("ld", "chance"), [(1, 0), (2, 1), (7, 21), (9, 30), (10, 33)])
def test_the_chance_of_a_leadership_test(ld, chance):
    battle = skirmish([man(5, 5, ld=ld)], [FAR])
    assert chance_to_pass(battle, battle.models["a1"], "ld") == pytest.approx(chance / 36)


def test_only_a_6_fails_the_best_characteristic():
    wood = piece("wood", "forest", [7, 2, 14, 8])
    for die, found in (("5", True), ("6", False)):
        battle = skirmish([man(5, 5, i=10)], [man(9, 5)], [wood])
        assert chance_to_pass(battle, battle.models["a1"], "i") == pytest.approx(5 / 6)
        play(battle, ChooseMoves(0, True), dice=die, answers=["charge b1 by a1"])
        assert battle.models["a1"].has("charged") == found


def test_the_best_initiative_spots_the_hidden_at_10():
    wood = piece("wood", "forest", [2, 2, 8, 8])
    for x, spotted in ((16, True), (16.01, False)):
        battle = skirmish([man(5, 5)], [man(x, 5, i=10)], [wood])
        assert bool(spotter(battle, battle.models["a1"])) == spotted


def test_no_save_is_better_than_2_up():
    assert to_save(2, Hit(3, pierce=-1)) == 2


def test_the_afraid_hit_only_on_a_6():
    battle = duel({"ws": 9, "marks": ["afraid"]}, man(11, 10))
    assert to_hit(battle, battle.models["a1"], battle.models["b1"])[0] == 6


@pytest.mark.parametrize(("modifier", "need"), [(6, 2), (-6, 6)])
def test_modifiers_keep_the_roll_to_hit_from_2_to_6(modifier, need):
    battle = duel({}, man(11, 10))
    battle.scenario.hooks.answer(ToHit, lambda *_: [Modifier("test", modifier)])
    assert to_hit(battle, battle.models["a1"], battle.models["b1"])[0] == need


@pytest.mark.parametrize(
    ("theirs", "dice", "result"),
    [
        (man(11, 10, t=7), "4", "standing"),  # No roll can wound, so none is made.
        (man(11, 10, t=4), "4 6 3 1 1", "knocked-down"),  # A critical, when 5 was needed.
        (man(11, 10), "4 6 5 1 2", "stunned"),  # The worst critical adds 2, and not 3.
        (man(11, 10, "sword", ws=0), "4 1", "knocked-down"),  # No die is there to be parried.
    ],
)
def test_blows_at_the_ends_of_the_charts(theirs, dice, result):
    battle = duel({}, theirs)
    play(battle, Strike("a1"), dice=dice)
    assert state(battle, "b1") == result


def test_a_6_parries_a_5():
    battle = duel({}, man(11, 10, "sword"))
    play(battle, Strike("a1"), dice="5 6")
    assert (state(battle, "b1"), rolls(battle)["parry"].need) == ("standing", 6)


def test_a_blow_that_needs_only_a_2_is_still_rolled_and_can_be_parried():
    battle = duel({}, man(11, 10, "sword"))
    battle.scenario.hooks.answer(ToHit, lambda *_: [Modifier("test", 2)])
    play(battle, Strike("a1"), dice="2 3")
    assert rolls(battle)["parry"].need == 3


def test_one_who_has_just_stood_strikes_after_a_double_handed_weapon():
    battle = duel({"i": 9, "marks": ["stood"]}, man(11, 10, "double-handed weapon", i=1))
    play(battle, Brawl(("a1", "b1")), dice="1 1")
    assert [event.side for event in battle.events if event.kind == "strike"] == [1, 0]


def test_a_bog_takes_d3_plus_1_rounds():
    battle = skirmish([man(5, 5)], [FAR], [piece("mire", "swamp", [5.5, 2, 9, 8])])
    play(battle, ChooseMoves(0, True), dice="1 3", answers=[go("a1", (6, 5))])
    assert (rolls(battle)["bog"].need, rolls(battle)["rounds to sink"].sides) == (2, 3)
    assert battle.models["a1"].count("stuck") == 4


@pytest.mark.parametrize(
    ("hero", "steps"),
    [
        (True, [2, 4, 6, 8, 11, 14, 17, 20, 24, 28, 32, 36, 41, 46, 51, 57, 63, 69, 76, 83, 90]),
        (False, [2, 5, 9, 14]),
    ],
)
def test_the_experience_at_which_each_advances(hero, steps):
    battle = skirmish([man(5, 5), man(7, 5, hero=hero)], [FAR])
    advances = [list(awards(battle, 0, Awards(n, 0, 0)))[1].advances for n in range(100)]
    assert [n for n in range(1, 100) if advances[n] > advances[n - 1]] == steps


@pytest.mark.parametrize("units", range(1, 6))
def test_a_hero_dies_on_11_to_15(units):
    ours = [man(5, 5), man(1, 1, hero=True, where="casualty")]
    battle = skirmish(ours, [FAR], ROADS, {"tainted-copse": {}})
    play(battle, GiveUp(0), dice=f"1 {units}")
    assert battle.models["a2"].has("dies")
