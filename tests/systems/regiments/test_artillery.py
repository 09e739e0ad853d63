"""Cannon, stone throwers, bolt throwers and breath, and the machines that fire them."""

import pytest

from sim.systems.regiments.aftermath import Aftermath
from sim.systems.regiments.charges import why_not_charge
from sim.systems.regiments.flight import Panic
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.reacting import React
from sim.systems.regiments.shooting import Shoot, aim, aims, why_not_shoot
from sim.systems.regiments.units import Mark, regiment
from tests.regiments import EIGHTH, OLD, battle_of, hero, log, mark, play, step_once, unit
from tests.tables import piece

FIRE = Shoot("a1", "b1")
MISFIRE = 6
BLOCK = unit(20, 30, 180, 25)


def machine(weapon, y=10):
    return unit(
        20, y, count=1, name="Gun", type="war machine", equipment=[weapon], stats={"w": 3, "a": 3}
    )


def battery(weapon, *north, system=OLD, terrain=()):
    return battle_of(system, [machine(weapon)], north or [BLOCK], terrain)


def left(battle, id="b1"):
    return regiment(battle, id).size


def aimed(battle):
    return aim(battle, regiment(battle, "a1"), regiment(battle, "b1"))


def face_that_lands_on_the_front(battle):
    return round(aimed(battle).short / 2)


@pytest.mark.parametrize(("bounce", "hits"), [(1, 3), (5, 5), (MISFIRE, 1)])
def test_a_cannon_ball_hits_one_model_a_rank(bounce, hits):
    battle = battery("cannon")
    lands = face_that_lands_on_the_front(battle)
    rolls = step_once(battle, FIRE, lands, bounce, *[2] * hits, *[1] * hits)
    assert (rolls[2], left(battle)) == (("to wound", hits, 2), 25 - hits)


def test_a_monster_stops_the_ball_and_loses_several_wounds():
    giant = unit(20, 30, 180, 1, type="monster", stats={"w": 6})
    battle = battery("great cannon", giant, unit(20, 32, 180))
    step_once(battle, FIRE, face_that_lands_on_the_front(battle), 5, 2, 3)
    assert (battle.models["b1-1"].wounds, left(battle, "b2")) == (2, 10)


def test_a_hill_stops_the_bounce():
    battle = battery("cannon", terrain=[piece("down", "hill", [10, 31.5, 30, 40])])
    step_once(battle, FIRE, face_that_lands_on_the_front(battle), 5, 1, 1)


def test_in_8th_a_cannon_allows_no_armour_and_costs_d6():
    ogres = unit(20, 30, 180, 3, save=1, stats={"w": 6})
    battle = battery("cannon", ogres, system=EIGHTH)
    step_once(battle, FIRE, face_that_lands_on_the_front(battle), 1, 2, 6)
    assert left(battle) == 2


@pytest.mark.parametrize(
    ("roll", "wounds", "shoots"), [(1, None, None), (2, 2, 3), (4, 2, 3), (5, 3, 2)]
)
def test_the_misfire_table(roll, wounds, shoots):
    battle = battery("cannon")
    step_once(battle, FIRE, MISFIRE, roll)
    assert (battle.models["a1-1"].wounds if left(battle, "a1") else None) == wounds
    mark(battle, "a1", Mark.SHOT, 0) if wounds else None
    for round in (2, 3) if wounds else ():
        battle.note("", battle.clock.but(round=round))
        assert bool(why_not_shoot(battle, regiment(battle, "a1"))) == (round < shoots)


@pytest.mark.parametrize(("look_out", "dice", "lives"), [(2, (1,), True), (1, (2, 1), False)])
def test_look_out_sir(look_out, dice, lives):
    battle = battery("cannon", unit(20, 30, 180, 9), hero(joins="men"))
    step_once(battle, FIRE, face_that_lands_on_the_front(battle), MISFIRE, look_out, *dice)
    assert battle.models["b2"].on_table == lives


def test_in_8th_a_lone_character_beside_his_troops_has_a_look_out_of_four():
    battle = battery("cannon", hero(20, 30, 180), unit(25, 30, 180), system=EIGHTH)
    step_once(battle, FIRE, face_that_lands_on_the_front(battle), 1, 4, 2, 1)
    assert (left(battle), left(battle, "b2")) == (1, 9)


def test_a_stone_hits_harder_under_its_centre_and_those_at_its_edge_on_four():
    battle = battery("stone thrower")
    rolls = step_once(battle, FIRE, 1, 5, *[4, 3] * 4, *[3] * 4, 2, 1)
    assert [roll[1:] for roll in rolls[2:5]] == [(8, 4), (4, 3), (1, 2)]
    assert left(battle) == 20


def test_in_8th_a_stone_hits_every_base_that_it_touches():
    rolls = step_once(battery("stone thrower", system=EIGHTH), FIRE, 1, 5, *[1] * 9)
    assert [roll[1:] for roll in rolls[2:]] == [(8, 4), (1, 2)]


def test_a_stone_scatters_and_even_a_hit_does_where_it_cannot_see():
    battle = battery("stone thrower")
    step_once(battle, FIRE, 5, 4, 90)
    assert 'scatters 10"' in log(battle)
    battle = battery("stone thrower", terrain=[piece("wood", "forest", [5, 15, 35, 20])])
    step_once(battle, FIRE, 5, 5, 90)
    assert 'scatters 7"' in log(battle)


@pytest.mark.parametrize(("y", "may"), [(22, True), (21.9, False)])
def test_a_stone_thrower_has_a_least_range(y, may):
    assert bool(aimed(battery("stone thrower", unit(20, y, 180)))) == may


def test_a_bolt_goes_through_the_ranks_ever_weaker():
    rolls = step_once(battery("bolt thrower"), FIRE, 4, *[1] * 5)
    assert [need for _, _, need in rolls] == [4, 2, 2, 3, 4, 5]


def test_in_8th_a_bolt_goes_on_only_while_it_kills():
    battle = battery("bolt thrower", system=EIGHTH)
    step_once(battle, FIRE, 4, 2, 1, 1)
    assert left(battle) == 24


@pytest.mark.parametrize("weapon", ["dragon fire", "noxious breath", "soporific breath"])
@pytest.mark.parametrize(("system", "again"), [(OLD, True), (EIGHTH, False)])
def test_breath_covers_a_teardrop_and_in_8th_comes_once(weapon, system, again):
    battle = battle_of(system, [unit(20, 24, count=1, equipment=[weapon])], [unit(20, 30, 180, 3)])
    step_once(battle, Shoot("a1", "b1", breath=True), *[1, 4, 1, 1][: 3 + (system == OLD)])
    assert not list(aims(battle, regiment(battle, "a1")))
    battle.note("", battle.clock.but(turn=3))
    assert bool(list(aims(battle, regiment(battle, "a1")))) == again


def test_a_machine_shoots_all_round_but_not_after_moving_or_at_a_charge():
    battle = battery("cannon", unit(20, 4))
    gun = regiment(battle, "a1")
    assert aimed(battle)
    assert why_not_shoot(battle, gun.marked(Mark.MOVED)) == "cannot move and fire"
    assert why_not_charge(battle, gun) == "a war machine"
    play(battle, React("b1", "a1"))
    assert "Gun holds." in log(battle)


def test_shots_strike_the_machine_and_blows_its_crew():
    battle = battery("cannon", unit(20, 14, 180, 3, equipment=["crossbow"]))
    assert step_once(battle, Shoot("b1", "a1"), 4, 4, 4, 6, 6, 5)[1] == ("to wound", 3, 6)
    assert (battle.models["a1-1"].wounds, battle.models["a1-1"].count("damaged")) == (3, 2)
    step_once(battle, Shoot("b1", "a1"), 4, 1, 1, 6)
    assert not left(battle, "a1")


def test_each_wound_of_the_crew_costs_an_attack_and_a_broken_machine_is_destroyed():
    raider = unit(20, 10, 180, 1, stats={"i": 5})
    battle = battle_of(OLD, [machine("cannon")], [raider], fights=[("b1", "a1")])
    rolls = step_once(battle, Fight(("a1",)), 4, 4, 1, 1)
    assert rolls[1:] == [("to wound", 1, 4), ("to hit", 2, 4)]
    play(battle, Aftermath(("b1",), ("a1",), 1, ()), dice=(3, 4))
    assert not left(battle, "a1")


def test_a_crew_that_panics_misses_its_next_shot():
    battle = battery("cannon")
    play(battle, Panic("a1"), dice=(6, 6))
    assert why_not_shoot(battle, regiment(battle, "a1")) == "its crew are not ready"


@pytest.mark.parametrize(("y", "reaches"), [(44, True), (48, False)])
def test_the_cannon_of_the_sky_titans_has_36_inches(y, reaches):
    south = [machine("cannon of the sky-titans", y=8)]
    battle = battle_of(OLD, south, [unit(20, y - 1, 180)])
    assert bool(list(aims(battle, regiment(battle, "a1")))) == reaches


@pytest.mark.parametrize(("special", "shoots"), [(["firing platform"], True), ([], False)])
def test_a_firing_platform_shoots_to_its_rear(special, shoots):
    south = [unit(20, 30, count=1, equipment=["bow"], special=special)]
    battle = battle_of(OLD, south, [unit(20, 20)])
    assert bool(list(aims(battle, regiment(battle, "a1")))) == shoots
