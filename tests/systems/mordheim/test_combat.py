"""Close combat, wounds, criticals, injuries and equipment."""

import pytest

from sim.geometry.plane import along
from sim.systems.mordheim.charts import to_hit_in_melee, to_wound
from sim.systems.mordheim.melee import Brawl, Strike
from sim.systems.mordheim.turn import BeginCombat
from sim.systems.mordheim.wounding import Hit, to_save
from tests.systems.mordheim.skirmish import man, play, skirmish, state


def duel(attacker=(), defender=(), ours=None, theirs=None):
    return skirmish(
        [man(10, 10, *attacker, **ours or {}), man(10, 6)],
        [man(11, 10, *defender, **theirs or {}), man(11, 14)],
        fights=["a1 b1"],
    )


def strike(dice, *kits, **stats):
    battle = duel(*kits, **stats)
    play(battle, Strike("a1"), dice=dice)
    return state(battle, "b1")


def test_the_chart_to_hit():
    assert [to_hit_in_melee(3, ws) for ws in range(8)] == [1, 3, 3, 4, 4, 4, 4, 5]


def test_the_chart_to_wound():
    assert [to_wound(s, 5) for s in range(1, 9)] == [7, 6, 6, 5, 4, 3, 2, 2]


def test_strength_worsens_a_save_from_4_up():
    assert [to_save(4, Hit(s)) for s in (2, 3, 4, 5, 9, 10)] == [4, 4, 5, 6, 10, 10]


@pytest.mark.parametrize(
    ("dice", "result"),
    [
        ("3", "standing"),
        ("4 3", "standing"),
        ("4 4 2", "knocked-down"),
        ("4 4 3", "stunned"),
        ("4 4 4", "stunned"),
        ("4 4 5", "casualty"),
    ],
)
def test_a_blow_hits_wounds_and_injures(dice, result):
    assert strike(dice) == result


def test_only_the_last_wound_brings_an_injury_and_the_worst_counts():
    assert strike("4 4", theirs={"w": 2}) == "standing"
    assert strike("4 4 4 4 4 4 3 1", ours={"a": 3}, theirs={"w": 2}) == "stunned"


def test_a_critical_deals_two_wounds():
    armour = ["heavy armour"]
    assert strike("4 6 2 5", [], armour) == "standing"
    assert strike("4 6 2 4 1 3", [], armour) == "stunned"
    assert strike("4 6 3 1 1", [], armour) == "knocked-down"
    assert strike("4 6 5 1 3", [], armour) == "casualty"


def test_no_critical_when_a_6_was_needed_and_never_two():
    assert strike("4 6 1", theirs={"t": 5}) == "knocked-down"
    assert strike("4 4 6 6 3 1 1 1", ours={"a": 2}) == "knocked-down"


@pytest.mark.parametrize(
    ("kit", "need"),
    [
        (["shield"], 6),
        (["light armour"], 6),
        (["heavy armour"], 5),
        (["gromril armour"], 4),
        (["light armour", "shield"], 5),
    ],
)
def test_armour_saves(kit, need):
    assert strike(f"4 4 {need}", [], kit) == "standing"
    assert strike(f"4 4 {need - 1} 1", [], kit) == "knocked-down"


def test_a_dagger_gives_a_save_and_an_axe_takes_one():
    assert strike("4 4 6", ["dagger"]) == "standing"
    assert strike("4 4 1", ["axe"], ["light armour"]) == "knocked-down"


def test_a_club_stuns_on_a_2_and_a_helmet_may_stop_it():
    assert strike("4 4 2", ["club"]) == "stunned"
    assert strike("4 4 2 4", ["club"], ["helmet"]) == "knocked-down"
    assert strike("4 4 2 3", ["club"], ["helmet"]) == "stunned"


def test_heavy_weapons_add_strength():
    assert strike("4 3 1", ["halberd"]) == "knocked-down"
    assert strike("4 2 1", ["double-handed weapon"]) == "knocked-down"


def test_a_flail_and_a_pistol_help_in_the_first_round_only():
    battle = duel(["flail"], ["pistol"])
    play(battle, Brawl(("a1", "b1")), dice="6 1  4 1  1 1")
    assert next(e for e in battle.events if e.kind == "strike").dice[-1].need == 2
    play(battle, Brawl(("a1", "b1")), dice="6 1  4 3  1")
    assert state(battle, "b1") == "standing"


def test_a_second_weapon_adds_an_attack_but_not_beside_a_spear():
    assert strike("1 1", ["club", "dagger"]) == "standing"
    assert strike("1", ["spear", "dagger"]) == "standing"


def test_a_parry_must_beat_the_best_hit():
    assert strike("4 5", [], ["sword"]) == "standing"
    assert strike("4 4 4 1", [], ["sword"]) == "knocked-down"
    assert strike("6 4 1", [], ["sword"]) == "knocked-down"
    assert strike("4 1 5", [], ["sword", "buckler"]) == "standing"
    assert strike("4 2 1", [], ["sword"], ours={"s": 6}) == "knocked-down"


def test_one_parry_a_phase():
    ours = [man(10, 10), man(12, 10)]
    battle = skirmish(ours, [man(11, 10, "sword")], fights=["a1 b1", "a2 b1"])
    play(battle, Strike("a1"), Strike("a2"), dice="4 6  4 4 1")
    assert state(battle, "b1") == "knocked-down"


def test_the_fallen_are_finished():
    assert strike("4", theirs={"marks": ["knocked-down"]}) == "casualty"
    assert strike("3", theirs={"marks": ["knocked-down"]}) == "knocked-down"
    assert strike("", theirs={"marks": ["stunned"]}) == "casualty"


def test_finishing_the_fallen_takes_a_second_attacker():
    assert strike("4 4 4 4 1 1", ours={"a": 2}) == "knocked-down"


def test_the_fallen_are_safe_while_a_friend_stands():
    theirs = [man(11, 10, marks=["stunned"]), man(9, 10)]
    battle = skirmish([man(10, 10)], theirs, fights=["a1 b1", "a1 b2"])
    play(battle, Strike("a1"), dice="1")
    assert state(battle, "b1") == "stunned"


def test_attacks_are_split_before_rolling():
    battle = skirmish([man(10, 10, a=2)], [man(11, 10), man(9, 10)], fights=["a1 b1", "a1 b2"])
    play(battle, Strike("a1"), dice="4 4 1  4 4 3", answers=["split b1 b2"])
    assert (state(battle, "b1"), state(battle, "b2")) == ("knocked-down", "stunned")


@pytest.mark.parametrize(
    ("kit", "ours", "tie", "first"),
    [
        ([], {"i": 4}, "", 0),
        ([], {"i": 2}, "", 1),
        ([], {}, "3 3 2 5", 1),
        ([], {"i": 1, "marks": ["charged"]}, "", 0),
        (["spear"], {"i": 1}, "", 0),
        (["double-handed weapon"], {"i": 9, "marks": ["charged"]}, "", 1),
        ([], {"i": 9, "marks": ["stood"]}, "", 1),
    ],
)
def test_who_strikes_first(kit, ours, tie, first):
    battle = duel(kit, ours=ours)
    play(battle, Brawl(("a1", "b1")), dice=f"{tie} 1 1")
    assert [event.side for event in battle.events if event.kind == "strike"] == [first, 1 - first]


def test_the_dead_are_never_stunned():
    assert strike("4 4 3", theirs={"special": ["dead"]}) == "knocked-down"


def test_special_fighters():
    charging = {"marks": ["charged"]}
    expert = {"special": ["expert swordsman"]}
    assert strike("1 4 4 1", ["sword"], ours=expert | charging) == "knocked-down"
    assert strike("1", ["sword"], ours=expert) == "standing"
    assert strike("1 1", ours={"special": ["ferocious charge"]} | charging) == "standing"
    assert strike("4 4 1", [], ["shield"], ours={"special": ["perfect killer"]}) == "knocked-down"


def test_the_afraid_hit_only_on_6s():
    assert strike("5", ours={"marks": ["afraid"]}) == "standing"


def outnumbered(friend_at):
    ours = [man(20, 20, i=5), man(20, friend_at)]
    return skirmish(ours, [man(19, 20), man(21, 20.0)], fights=["a1 b1", "a1 b2"])


def test_a_friend_within_6_keeps_a_model_from_being_all_alone():
    play(outnumbered(27), BeginCombat(0), dice="1 1 1", answers=["strike b1"])


@pytest.mark.parametrize(
    ("dice", "result"),
    [("3 4", "standing"), ("4 4  1 1  2 3", "fleeing"), ("4 4  4 1  4 3", "stunned")],
)
def test_all_alone_a_model_tests_and_takes_a_hit_from_each_as_it_breaks(dice, result):
    battle = outnumbered(27.01)
    play(battle, BeginCombat(0), dice=f"1 1 1 {dice}", answers=["strike b1"])
    assert state(battle, "a1") == result


def test_a_giant_in_a_crowd_is_offered_one_even_split_of_the_many_millions():
    crowd = [man(*along((20, 20), 15 * n, 4.25)) for n in range(24)]
    fights = [f"a1 b{n}" for n in range(1, 25)]
    game = play(skirmish([man(20, 20, a=10, base='7.5"')], crowd, fights=fights), Strike("a1"))
    splits = [offer.value for offer in game.pending.offers if offer.key.startswith("split")]
    assert splits == [tuple(f"b{n}" for n in range(1, 11))]
