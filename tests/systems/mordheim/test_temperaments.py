"""Frenzy, hatred, stupidity and animosity, and those who know no fear."""

import pytest

from sim.engine.table.heights import stood
from sim.systems.mordheim.fights import opponents
from sim.systems.mordheim.melee import Brawl, Strike
from sim.systems.mordheim.movement import ChooseMoves, DeclareCharges, why_not_move
from sim.systems.mordheim.psychology import AllAlone
from sim.systems.mordheim.shooting import why_not_shoot
from sim.systems.mordheim.turn import BeginMovement, ForgetTurn, Recover
from tests.systems.mordheim.duels import FAR, fight, strike, strikers, them, us
from tests.systems.mordheim.skirmish import man, play, skirmish, state
from tests.tables import block

MOVEMENT = BeginMovement(0), DeclareCharges(0)


def test_frenzy_doubles_attacks_but_not_the_second_weapon():
    assert strike(us("club", "club", a=2, special=["frenzy"]), them(), "1 1 1 1 1") == "standing"


def test_the_frenzied_must_charge_after_the_other_charges_and_fear_nothing():
    battle = skirmish([us(special=["frenzy"])], [them(gap=8, special=["fear"])])
    game = play(battle, *MOVEMENT, answers=["done"])
    assert opponents(battle, battle.models["a1"]) == [battle.models["b1"]]
    assert not game.pending


def test_the_frenzied_move_freely_with_nobody_in_reach():
    battle = skirmish([us(special=["frenzy"])], [them(gap=8.1)])
    assert play(battle, *MOVEMENT).pending.key == "move"


def test_frenzy_ends_for_good_with_a_fall():
    battle = fight(us(), them(special=["frenzy"]))
    play(battle, Strike("a1"), Recover(1), Strike("b1"), dice="4 4 1  1")
    assert strikers(battle) == ["a1", "b1"]


@pytest.mark.parametrize(
    ("rule", "dice"),
    [
        ("frenzy", ""),
        ("fearless", ""),
        ("deathwish", ""),
        ("immune to fear", "1 1"),
    ],
)
def test_who_is_never_all_alone(rule, dice):
    battle = skirmish([us(special=[rule])], [them(), man(11, 10)], fights=["a1 b1", "a1 b2"])
    play(battle, AllAlone("a1"), dice=dice)


@pytest.mark.parametrize("rule", ["immune to fear", "fearless", "fearsome"])
def test_who_charges_the_fearsome_with_no_test(rule):
    battle = skirmish([us(special=[rule])], [them(gap=3, special=["fear"])])
    play(battle, ChooseMoves(0, True), answers=["charge b1 by a1"])
    assert opponents(battle, battle.models["a1"])


def test_hatred_re_rolls_misses_in_the_first_round_only():
    battle = fight(us(special=["hatred"]), them(a=0, i=1))
    play(battle, Brawl(("a1", "b1")), Brawl(("a1", "b1")), dice="1 1  1")


@pytest.mark.parametrize(("enemy", "dice"), [("dead", "1 1"), ("large", "1")])
def test_hatred_of_some_enemies(enemy, dice):
    strike(us(special=["Hatred (Elves and Undead)"]), them(special=[enemy]), dice)


@pytest.mark.parametrize(
    ("dice", "y", "barred"), [("3 4", 10, False), ("4 4  3", 12, True), ("4 4  4", 10, True)]
)
def test_stupidity(dice, y, barred):
    battle = skirmish([us("bow", special=["stupidity"])], [FAR])
    play(battle, BeginMovement(0), dice=dice)
    model = battle.models["a1"]
    assert model.at == (10, y)
    assert bool(why_not_move(battle, model)) == bool(why_not_shoot(battle, model)) == barred


def test_the_stupid_strike_no_blow_until_they_pass_but_are_not_helpless():
    battle = fight(us(special=["stupidity"]), them(i=1))
    play(battle, BeginMovement(0), ForgetTurn(), Brawl(("a1", "b1")), dice="6 6  3")
    play(battle, BeginMovement(0), Brawl(("a1", "b1")), dice="1 1  1 1")
    assert strikers(battle) == ["b1", "a1", "b1"]


def test_the_stupid_stop_short_of_an_enemy_and_walk_off_an_edge():
    battle = skirmish([us(special=["stupidity"])], [them(gap=2)])
    play(battle, BeginMovement(0), dice="6 6  1")
    assert battle.models["a1"].gap(battle.models["b1"]) == pytest.approx(1, abs=0.01)
    battle = skirmish([us(special=["stupidity"])], [FAR], [block("tower", [7, 7, 13, 11], 3)])
    battle.note("", stood(battle.models["a1"], (10, 10, 3)))
    play(battle, BeginMovement(0), dice="6 6  1  1 1")
    assert battle.models["a1"].z == 0


def mob(*kit, apart=5, enemy=FAR):
    orcs = [man(10, 10, *kit, special=["animosity"]), man(10 + apart, 10, special=["animosity"])]
    return skirmish([man(2, 2, special=["animosity"]), *orcs], [enemy])


def test_animosity_spares_heroes_and_mostly_comes_to_nothing():
    battle = mob()
    play(battle, BeginMovement(0), dice="2  1 5")
    assert [why_not_move(battle, model) for model in battle.side(0)] == ["", "", "squabbling"]


def test_animosity_starts_a_brawl_of_one_round():
    battle = mob()
    play(battle, BeginMovement(0), dice="1 1  1  4 4 3")
    assert (strikers(battle), state(battle, "a2")) == (["a2", "a3"], "stunned")
    assert not opponents(battle, battle.models["a3"])
    assert why_not_move(battle, battle.models["a3"]) == "squabbling"


def test_animosity_shoots_a_friend_who_is_out_of_reach():
    battle = mob("bow", apart=12)
    play(battle, BeginMovement(0), dice="1 1  4 4 5")
    assert (state(battle, "a3"), battle.models["a2"].count("kills")) == ("casualty", 0)


def test_animosity_hurries_on_and_must_then_charge():
    battle = mob(enemy=man(10, 22))
    play(battle, *MOVEMENT, dice="1 6  2", answers=["done"])
    assert opponents(battle, battle.models["a2"]) == [battle.models["b1"]]


@pytest.mark.parametrize(("marks", "asked"), [([], True), (["stupid"], False), (["netted"], False)])
def test_the_stupid_and_the_netted_do_not_intercept(marks, asked):
    battle = skirmish([us()], [them(gap=7), man(11.5, 14, marks=marks)])
    game = play(battle, ChooseMoves(0, True), answers=["charge b1 by a1"])
    assert bool(game.pending) == asked
