"""Climbing, jumping, falling and shooting among buildings."""

import pytest

from sim.engine.errors import Refused
from sim.engine.offers import Answer
from sim.engine.table.heights import stood
from sim.systems.trench_crusade.activation import NextGo
from sim.systems.trench_crusade.field import foes_of, sight
from sim.systems.trench_crusade.injuries import Hit, injure
from tests.tables import Doing, block, piece, rolling, running, way
from tests.trenches import do, man, marks, reasons, rolls, skirmish

FAR = man(45, 45)
PASS, FAIL, UNHARMED = (4, 3), (3, 3), (1, 1, 1)


def table(ours, theirs=(FAR,), terrain=(), steps=(), **heights):
    battle = skirmish(ours, theirs, terrain, steps=()).battle
    for id, z in heights.items():
        battle.note("", stood(battle.models[id], (*battle.models[id].at, z)))
    game = running(battle, *steps or [NextGo(0)])
    if not steps:
        game.advance()
    return game


def tower(height):
    return [block("tower", [10, 10, 16, 16], height)]


def move(game, *spots, dice=(), then=()):
    with rolling(game, *dice):
        for answer in (way("move", "a1", *spots), *then):
            game.answer(answer)
            game.advance()
    model = game.battle.models["a1"]
    return *model.at, model.z


@pytest.mark.parametrize(("dice", "end"), [(PASS, (10.5, 13, 3)), (FAIL, (8, 13, 0))])
def test_a_climb_is_risky_and_failing_ends_the_activation_without_a_fall(dice, end):
    game = table([man(8, 13)], terrain=tower(3))
    assert move(game, (9.5, 13, 3), (10.5, 13, 3), dice=dice) == end
    assert ("active" in marks(game, "a1")) == (dice == PASS)


def test_an_obstacle_of_one_inch_is_open_ground_and_no_climb_stops_part_way():
    assert move(table([man(8, 13)], terrain=tower(1)), (9.5, 13, 1), (10.5, 13, 1))[2] == 1
    with pytest.raises(Refused, match="must finish its climb"):
        move(table([man(8, 13)], terrain=tower(3)), (9.5, 13, 2))


@pytest.mark.parametrize(("height", "dice"), [(2.9, ()), (3, UNHARMED), (6, (1, *UNHARMED))])
def test_a_jump_down_is_free_and_injures_from_three_inches(height, dice):
    game = table([man(10.5, 13)], terrain=tower(height), a1=height)
    assert move(game, (9.4, 13, 0), (4.5, 13, 0), dice=dice) == (4.5, 13, 0)


def roofs(gap):
    return [block("west", [6, 10, 10, 14], 3), block("east", [10 + gap, 10, 18, 14], 3)]


def test_a_gap_of_half_its_movement_is_a_risky_jump():
    assert move(table([man(9.5, 12)], terrain=roofs(3), a1=3), (14, 12, 3), dice=PASS)[2] == 3
    with pytest.raises(Refused, match='gap of 3"'):
        move(table([man(9.5, 12)], terrain=roofs(3.1), a1=3), (14, 12, 3))


@pytest.mark.parametrize("side", ["near", "far"])
def test_the_opponent_picks_the_side_that_a_failed_jump_falls_from(side):
    game = table([man(9.5, 12)], terrain=roofs(3), a1=3)
    x, _, z = move(game, (13.5, 12, 3), dice=(*FAIL, *UNHARMED), then=[Answer(side)])
    assert (z, x > 11.5) == (0, side == "far")


@pytest.mark.parametrize(
    ("x", "dice", "z"), [(11.5, (), 3), (11.49, PASS, 3), (11.49, (*FAIL, *UNHARMED), 0)]
)
def test_going_down_within_an_inch_of_a_ledge_takes_a_roll_with_no_penalty(x, dice, z):
    shot = Doing(lambda battle: injure(battle, "a1", Hit()))
    game = table([man(x, 13)], terrain=tower(3), steps=(shot,), a1=3)
    with rolling(game, 4, 3, *dice):
        game.advance()
        while game.pending:  # The enemy keeps the Blood.
            game.answer(Answer("keep"))
            game.advance()
    assert game.battle.models["a1"].z == z


@pytest.mark.parametrize(("height", "bonus"), [(2.9, []), (3, ["+1 elevated position"])])
def test_a_shot_from_three_inches_above_has_one_more_die(height, bonus):
    game = table([man(10.3, 13)], [man(3, 13)], tower(height), a1=height)
    assert reasons(game, "shoot b1 rifle") == bonus


def test_a_diving_charge_spares_the_fall_and_adds_a_die():
    game = table([man(10.3, 13)], [man(8, 13)], tower(3), a1=3)
    do(game, "charge b1", dice=(1, *PASS))
    assert reasons(game, "fight b1") == ["+1 diving charge"]


def test_a_failed_dive_goes_down_and_takes_the_fall():
    game = table([man(10.3, 13)], [man(8, 13)], tower(3), a1=3)
    do(game, "charge b1", dice=(1, *FAIL, *UNHARMED))
    assert "down" in marks(game, "a1")
    assert any("fall" in reason for reason in rolls(game)[-1].reasons)


def test_a_wall_parts_two_who_are_within_an_inch_and_a_window_gives_cover():
    house = [piece("house", "building", [10, 10, 16, 16], floors=2)]
    battle = table(
        [man(10.85, 14.9), man(13, 10.8)], [man(9.45, 14.9), man(13, 2)], house, a2=3
    ).battle
    inside, upstairs, outside, below = battle.models.values()
    assert (inside.within(1, outside), foes_of(battle, inside)) == (True, [])
    assert (sight(battle, below, upstairs).seen, sight(battle, below, upstairs).cover) == (
        True,
        True,
    )
