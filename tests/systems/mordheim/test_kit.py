"""Each weapon, armour and piece of gear, and those that a roster writes itself."""

import pytest

from sim.engine.errors import BadInput
from sim.engine.moments import TurnBegan, TurnEnded
from sim.systems.mordheim.checks import pace, passes, stat
from sim.systems.mordheim.endings import RoutTest
from sim.systems.mordheim.equipment import Item
from sim.systems.mordheim.melee import Brawl, Strike
from sim.systems.mordheim.movement import ChooseMoves, why_not_move
from sim.systems.mordheim.shooting import why_not_shoot
from sim.systems.mordheim.turn import BeginRecovery, ForgetTurn, Recover
from sim.systems.mordheim.wounding import to_save
from tests.systems.mordheim.duels import FAR, fight, shoot, shot_at, strike, strikers, them, us
from tests.systems.mordheim.skirmish import man, play, skirmish, state
from tests.tables import Doing, block, piece, way

OUT, UP = "casualty", "standing"
CHARGED = {"marks": ["charged"]}


@pytest.mark.parametrize(
    ("attacker", "victim", "dice", "left"),
    [
        (us("fist", a=2), them(), "4 4", UP),
        (us("fist"), them(), "4 5 6", UP),
        (us("morning star", "dagger"), them(), "4 3 5", OUT),
        (us("lance", special=["mounted"], **CHARGED), them(), "4 2 5", OUT),
        (us("lance", **CHARGED), them(), "4 3", UP),
        (us("sigmarite warhammer"), them(), "4 3 2", "stunned"),
        (us("sigmarite warhammer"), them(), "4 2", UP),
        (us("sigmarite warhammer"), them(special=["dead"]), "4 2 5", OUT),
        (us("sigmarite warhammer"), them(special=["possessed"]), "4 5 5", OUT),
        (us("steel whip"), them("sword"), "4 4 5", OUT),
        (us("steel whip", **CHARGED), them(), "1 1", UP),
        (us("dwarf axe"), them("light armour"), "4 4 5", OUT),
        (us(), them("dwarf axe"), "4 5", UP),
        (us("fighting claws", "shield"), them(), "1 1", UP),
        (us(), them("fighting claws"), "4 1 5", UP),
        (us("weeping blades"), them(t=7), "6 1 1 5", OUT),
        (us("weeping blades"), them(special=["immune to poison"]), "6 1 1", UP),
        (us("gromril club"), them("light armour"), "4 4 5", OUT),
        (us("duelling pistol"), them(), "1 3 3 5", OUT),
        (us("brace of pistols", "sword"), them(), "4 4 3 1 5", OUT),
        (us("sword", "black lotus"), them(), "6 1 5", OUT),
        (us("sword", "black lotus"), them(), "6 6 1 1 5", OUT),
        (us("sword", "club", "black lotus"), them(), "1 6 1", UP),
        (us("sword", "club", "black lotus (club)"), them(), "1 6 1 5", OUT),
        (us("sword", "dark venom"), them(), "4 3 5", OUT),
        (us("sword", "dark venom"), them(special=["dead"]), "4 3", UP),
        (us(), them("ithilmar armour"), "4 4 5", UP),
        (us(), them("toughened leathers", "shield"), "4 4 5 5", OUT),
        (us(), them("toughened leathers"), "4 4 6", UP),
        (us(), them("morning star", "buckler"), "4 4 5", OUT),
        (us(), them("morning star", "shield"), "4 4 6", UP),
        (us("sword", "dagger", "great claw"), them(), "1 4 3 5", OUT),
        (us("scorpion tail"), them(), "1 4 2 5", OUT),
        (us("scorpion tail"), them(special=["dead"]), "1 4 4", UP),
        (us({"name": "maul", "strength": 5}), them(), "4 2 5", OUT),
        (us({"name": "cleaver", "like": "axe", "strength-bonus": 1}), them(), "4 3 5", OUT),
        (us(), them({"name": "amulet", "gives": {"ward": 5}}), "4 4 5", UP),
    ],
)
def test_blows(attacker, victim, dice, left):
    assert strike(attacker, victim, dice) == left


def test_ithilmar_strikes_sooner():
    battle = fight(us("sword (ithilmar)"), them(i=3))
    play(battle, Brawl(("a1", "b1")), dice="1 1")
    assert strikers(battle) == ["a1", "b1"]


def test_a_whip_has_one_early_blow_at_a_charger():
    battle = fight(us("steel whip", i=4), them(**CHARGED))
    play(battle, Brawl(("a1", "b1")), dice="1 1 1")
    assert strikers(battle) == ["a1", "b1", "a1"]


def test_a_crossbow_pistol_shoots_at_minus_2_before_the_first_blows_only():
    battle = fight(us("crossbow pistol", bs=4), them(i=4, w=3))
    play(battle, Brawl(("a1", "b1")), Brawl(("a1", "b1")), dice="5 3  1 1  1 1")
    assert (strikers(battle), battle.models["b1"].wounds) == (["a1", "b1", "a1", "b1", "a1"], 2)


@pytest.mark.parametrize(
    ("name", "reach", "strength", "save", "need", "shots"),
    [
        ("elf bow", 36, 3, 5, 4, 1),
        ("repeater crossbow", 24, 3, 4, 5, 2),
        ("crossbow pistol", 10, 4, 5, 4, 1),
        ("javelin", 8, 2, 4, 4, 1),
        ("blowpipe", 8, 1, 3, 4, 1),
        ("duelling pistol", 10, 4, 6, 3, 1),
        ("warplock pistol", 8, 5, 7, 4, 1),
        ("handgun", 24, 4, 6, 4, 1),
        ("hochland long rifle", 48, 4, 6, 4, 1),
        ("blunderbuss", 16, 3, 4, 1, 1),
        ({"name": "long gun", "range": 36, "strength": 4}, 36, 4, 5, 4, 1),
    ],
)
def test_missiles(name, reach, strength, save, need, shots):
    shot = shot_at(us(name, s=2), them(gap=2))
    assert (shot.missile.range, shot.hit.strength, to_save(4, shot.hit)) == (reach, strength, save)
    assert (shot.need, shot.shots) == (need, shots)


@pytest.mark.parametrize(
    ("kit", "waits"), [(["handgun"], True), (["pistol"], True), (["pistol", "pistol"], False)]
)
def test_a_gun_fires_every_other_turn_unless_it_is_one_of_a_brace(kit, waits):
    battle = skirmish([us(*kit)], [them(gap=2)])
    shoot(battle, "1")
    play(battle, ForgetTurn(), Recover(0))
    assert why_not_shoot(battle, battle.models["a1"]) == "reloading" * waits


def test_a_handgun_cannot_move_and_fire_but_a_javelin_loses_nothing():
    assert not shot_at(us("handgun", marks=["moved"]), them(gap=5))
    assert shot_at(us("javelin", marks=["moved"]), them(gap=7)).need == 4


def test_a_long_rifle_picks_its_target():
    battle = skirmish([us("hochland long rifle")], [man(20, 10), man(10, 15)])
    assert shoot(battle, "4 3 5") == OUT


def test_a_blunderbuss_hits_all_on_its_line_once():
    battle = skirmish([us("blunderbuss"), man(10.9, 13)], [them(gap=6), man(10, 25), man(12, 20)])
    shoot(battle, "4 1  4 1  4 1", "shoot b1 blunderbuss")
    assert [id for id in battle.models if state(battle, id) != UP] == ["a2", "b1", "b2"]
    play(battle, ForgetTurn())
    assert why_not_shoot(battle, battle.models["a1"]) == "has used its blunderbuss"


@pytest.mark.parametrize(("test", "hidden"), [("4", True), ("3", False)])
def test_a_blowpipe_wounds_on_a_6_with_no_critical_and_may_stay_hidden(test, hidden):
    battle = skirmish([us("blowpipe", marks=["hidden"])], [them(gap=3), FAR])
    assert shoot(battle, f"6 {test} 6  1  5") == OUT
    assert battle.models["a1"].has("hidden") == hidden


@pytest.mark.parametrize(("test", "held"), [("3", ""), ("4", "caught in a net")])
def test_a_net_holds_its_target_for_its_next_turn(test, held):
    battle = skirmish([us("net")], [them("bow", gap=7)])
    shoot(battle, f"4 {test}", "shoot b1 net")
    play(battle, Doing(lambda battle: battle.fire(TurnEnded(0))))
    netted = battle.models["b1"]
    assert (why_not_move(battle, netted), why_not_shoot(battle, netted)) == (held, held)
    play(battle, Doing(lambda battle: battle.fire(TurnEnded(1))))
    assert not why_not_move(battle, battle.models["b1"])


def test_an_elven_cloak_and_hunting_arrows():
    assert shot_at(us("bow"), them("elven cloak", gap=5)).need == 5
    assert strike(us(), them("elven cloak"), "4 4 5") == OUT
    assert shoot(skirmish([us("bow", "hunting arrows")], [them(gap=5), FAR]), "4 4 4") == OUT
    assert shot_at(us("crossbow", "hunting arrows"), them(gap=5)).hit.injury == 0


@pytest.mark.parametrize(("armour", "walk"), [("heavy armour", 3), ("ithilmar armour", 4)])
def test_only_heavy_armour_slows_one_with_a_shield(armour, walk):
    battle = skirmish([us(armour, "shield")], [FAR])
    assert pace(battle, battle.models["a1"]) == walk


def test_a_lucky_charm_has_one_try_at_the_first_hit():
    battle = fight(us(), them("lucky charm"))
    play(battle, Strike("a1"), dice="4 4")
    assert state(battle, "b1") == UP
    play(battle, Strike("a1"), dice="4 4 5")
    assert state(battle, "b1") == OUT


def test_a_rabbits_foot_re_rolls_one_die():
    battle = fight(us("rabbit's foot"), them("heavy armour", "rabbit's foot"))
    play(battle, Strike("a1"), dice="4  1 4  1 5")
    play(battle, Strike("a1"), dice="4  1")
    play(battle, Strike("a1"), dice="4  4  1  5")
    assert state(battle, "b1") == OUT


def rolled(battle, name, dice):
    results = []

    async def test(battle):
        results.append(await passes(battle, battle.models["a1"], name))

    play(battle, Doing(test), dice=dice)
    return results[0]


def test_a_rabbits_foot_also_serves_for_a_test():
    battle = fight(us("rabbit's foot"))
    assert [rolled(battle, "i", "6 1"), rolled(battle, "i", "6")] == [True, False]


@pytest.mark.parametrize("relic", ["holy relic", "unholy relic"])
def test_a_relic_passes_the_first_leadership_test(relic):
    battle = fight(us(relic))
    assert [rolled(battle, "ld", ""), rolled(battle, "ld", "6 6")] == [True, False]
    battle = skirmish([us(relic), man(1, 1, where=OUT)], [FAR])
    play(battle, RoutTest(0))
    assert not battle.result
    play(battle, RoutTest(0), dice="4 4")
    assert battle.result.winner == 1


def test_a_war_horn_sounds_for_the_first_rout_test_or_when_it_is_told_to():
    battle = skirmish([us("war horn"), man(1, 1, where=OUT)], [FAR])
    turn = Doing(lambda battle: battle.fire(TurnBegan(0))), RoutTest(0), ForgetTurn()
    play(battle, *turn, dice="4 4")
    assert not battle.result
    play(battle, *turn, dice="4 4")
    assert battle.result
    battle = skirmish([us("war horn"), man(30, 30)], [FAR])
    play(battle, ChooseMoves(0, True), answers=["horn by a1"])
    assert stat(battle, battle.models["a2"], "ld") == 8


@pytest.mark.parametrize(("fights", "wounds"), [([], 3), (["a1 b1"], 1)])
def test_healing_herbs_work_out_of_a_fight(fights, wounds):
    battle = skirmish([us("healing herbs", w=3)], [them()], fights=fights)
    battle.note("", battle.models["a1"].but(wounds=1))
    play(battle, BeginRecovery(0))
    assert battle.models["a1"].wounds == wounds


@pytest.mark.parametrize(("kit", "dice"), [("rope and hook", "4 3"), ("fighting claws", "4")])
def test_help_in_climbing(kit, dice):
    battle = skirmish([man(9.5, 12, kit)], [FAR], [block("tower", [10, 10, 14, 14], 3)])
    climb = way("move", "a1", (9.5, 12, 3), (10.5, 12, 3))
    play(battle, ChooseMoves(0, True), answers=[climb], dice=dice)
    assert battle.models["a1"].z == 3


def test_every_item_has_its_place_on_the_card():
    for name in Item.book():
        battle = skirmish([us(name)], [FAR], [piece("wood", "forest", [20, 20, 24, 24])])
        card = battle.scenario.system.card(battle, battle.models["a1"])
        assert name in repr(card).lower()
        rules = [*card.keywords, *(rule for line in card.weapons for rule in line.keywords)]
        assert all(rule.about.endswith(".") for rule in rules)


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ("handgnu", "Did you mean .*handgun"),
        ("gromril bow", "not a known item"),
        ("black lotus (pistol)", "not a known item"),
        ({"name": "gun", "range": 500}, r"equipment\[1\] \(gun\).range: 500.* is too high"),
        ({"name": "gun", "range": -5}, r"equipment\[1\] \(gun\).range: -5.* is too low"),
        ({"name": "gun", "range": 9, "strength": 0}, r"\(gun\).strength: 0 is too low"),
        ({"name": "gun", "reloads": True}, "`reloads` is for missile weapons"),
        ({"name": "mail", "save": 5, "strength": 4}, "armour takes no `strength`"),
        ({"name": "ring", "gives": {"wrad": 5}}, "Did you mean .*ward"),
    ],
)
def test_what_makes_no_sense_is_refused_with_its_place(item, words):
    with pytest.raises(BadInput, match=words):
        skirmish([us(item)], [FAR])
