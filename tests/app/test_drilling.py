from random import Random

import pygame
import pytest

from sim.engine.turns import EndTurn
from sim.systems.regiments.charges import DeclareCharges
from sim.systems.regiments.movement import BeginMoves
from sim.systems.regiments.turn import Refresh
from sim.systems.regiments.units import Mark, regiment
from tests.monkey import monkey
from tests.regiments import EIGHTH, battle_of, unit
from tests.tables import piece, running
from tests.window import Driver


def near(*values):
    return pytest.approx(values, abs=0.15)


def at_the_table(step, **entry):
    battle = battle_of(EIGHTH, [unit(20, 10, **entry), unit(50, 10)], [unit(20, 22, 180)])
    driver = Driver.playing(running(battle, step, EndTurn()))
    driver.settle()
    return driver


def men(driver):
    driver.settle()
    return regiment(driver.battle, "a1")


@pytest.mark.parametrize(
    ("to", "y", "marched"), [(12, 13, False), (13.4, 14, False), (18, 18, True)]
)
def test_dragging_advances_and_snaps_to_the_walk_and_the_march(to, y, marched):
    driver = at_the_table(BeginMoves(0))
    driver.drag((21, 9), (21.2, to))
    assert (men(driver).front, men(driver).has(Mark.MARCHED)) == (near(20, y), marched)


def test_typed_inches_are_exact_however_the_pointer_strays():
    driver = at_the_table(BeginMoves(0))
    driver.hold((20, 9), (20.6, 14))
    driver.type("3.5")
    driver.let_go()
    assert men(driver).front == pytest.approx((20, 13.5))


def test_a_corner_wheels_it_and_shows_the_cost():
    driver = at_the_table(BeginMoves(0))
    driver.click((20, 9))
    driver.hold((17.25, 10.25), (18, 13))
    driver.type("30")
    assert driver.screen.hand.drag.preview.lines[0] == 'Wheel 30° costs 2.6"'
    driver.let_go()
    assert (*men(driver).block.corners[0], men(driver).facing) == near(22.5, 10, 30)


def test_skirmishers_are_dragged_any_way():
    driver = at_the_table(BeginMoves(0), special=["skirmishers"])
    x, y = men(driver).block.centre
    driver.drag((20.75, 8.75), (18.75, 6.75))  # Held by the gap between four bases.
    assert (men(driver).block.centre, men(driver).facing) == (near(x - 2, y - 2), 0)


def test_reforming_faces_the_pointer():
    driver = at_the_table(BeginMoves(0))
    driver.click((20, 9))
    driver.press("Reform")
    driver.key(pygame.K_e)
    driver.click((30, 9))
    assert (men(driver).facing, men(driver).files) == (90, 6)


def test_a_charge_shows_its_chance_and_its_end_before_it_is_declared():
    driver = at_the_table(DeclareCharges(0))
    driver.hold((20, 9), (21, 23))
    preview = driver.screen.hand.drag.preview
    assert (preview.label, preview.ghosts[2].at) == ("42% to reach Rival Men", near(20, 21.5))
    driver.let_go()
    assert men(driver).has(Mark.DECLARED)


def before_charges(second=(50, 10)):
    battle = battle_of(EIGHTH, [unit(20, 10), unit(*second)], [unit(20, 22, 180)])
    driver = Driver.playing(running(battle, DeclareCharges(0), BeginMoves(0), EndTurn()))
    driver.settle()
    return driver


@pytest.mark.parametrize(("id", "x"), [("a1", 20), ("a2", 50)])
def test_a_move_ends_the_charges_and_one_undo_brings_them_back(id, x):
    driver = before_charges()
    assert "Or drag to move" in driver.screen.prompt()[1]
    driver.drag((x, 9), (x, 12))
    driver.settle()
    assert regiment(driver.battle, id).front == near(x, 13)
    assert driver.session.decision.key == "manoeuvre"
    driver.key(pygame.K_z, pygame.KMOD_CTRL)
    driver.settle()
    assert regiment(driver.battle, id).front == near(x, 10)
    driver.drag((20, 9), (21, 23))
    assert men(driver).has(Mark.DECLARED)


@pytest.mark.parametrize(
    ("to", "why"),
    [((21, 23), "cannot charge Rival Men: outside its front arc"), ((50, 40), "beyond")],
)
def test_a_refused_drop_does_not_cost_the_charges(to, why):
    driver = before_charges()
    driver.drag((50, 9), to)
    assert why in driver.screen.toast[0]
    assert driver.session.game.pending.key == "declare"


def test_no_tip_about_setting_up_comes_once_the_battle_has_begun():
    coach = before_charges().screen.club.coach
    assert coach.lesson.id == "attack"


def test_nobody_moves_until_the_declared_charges_have_been_rolled():
    driver = before_charges(second=(27, 10))
    driver.drag((20, 9), (21, 23))
    driver.settle()
    driver.drag((27, 9), (27, 12))
    assert "cannot move now" in driver.screen.toast[0]
    assert regiment(driver.battle, "a2").front == near(27, 10)


@pytest.mark.parametrize("name", ["special-feature", "lustrian-jungle"])
def test_random_handling_breaks_nothing(name):
    driver = Driver.playing(name, size=(960, 600))
    while driver.battle.clock.round < 1 or driver.session.decision.key != "manoeuvre":
        driver.key(pygame.K_SPACE, 0, " ")
        driver.frame(seconds=1)
        driver.settle()
    monkey(driver, Random(3), 150)
    assert not driver.window.errors


def test_a_unit_is_dropped_on_a_building_and_later_placed_beside_it():
    tower = piece("tower", "building", [17, 12, 23, 18])
    armies = [unit(20, 10, count=20), unit(50, 10)], [unit(20, 32, 180)]
    steps = BeginMoves(0), Refresh(0), BeginMoves(0), EndTurn()
    driver = Driver.playing(running(battle_of(EIGHTH, *armies, [tower]), *steps))
    driver.settle()
    driver.drag((20, 9), (20, 15))
    assert men(driver).building == "tower"
    driver.press("End movement")
    driver.settle()
    driver.click(driver.battle.models["a1-1"].at)
    driver.press("Leave Tower")
    driver.point_at((27, 15))
    driver.click((27, 15))
    assert (men(driver).building, men(driver).block.centre) == ("", near(27, 15))
