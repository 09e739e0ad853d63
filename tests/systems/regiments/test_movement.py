import math
from dataclasses import replace
from random import Random

import pytest
import shapely

from sim.engine.errors import Refused
from sim.engine.offers import Answer
from sim.engine.referee import Ruling
from sim.geometry.blocks import Block, Face
from sim.systems.regiments.approach import approach
from sim.systems.regiments.charges import (
    Charge,
    DeclareCharges,
    approaches,
    explain,
    why_not_charge,
)
from sim.systems.regiments.fights import Fights
from sim.systems.regiments.flight import KeepFleeing, Rally
from sim.systems.regiments.manoeuvres import Advance, manoeuvre_offer
from sim.systems.regiments.movement import BeginMoves, why_not_move
from sim.systems.regiments.shooting import why_not_shoot
from sim.systems.regiments.turn import Refresh
from sim.systems.regiments.units import Mark, regiment
from tests.regiments import EIGHTH, OLD, battle_of, hero, log, mark, play, unit
from tests.tables import assert_apart, piece, running

BOTH = pytest.mark.parametrize("system", [OLD, EIGHTH])


def near(*values):
    return pytest.approx(values, abs=0.001)


def verdict(battle, degrees, far, aside=0):
    move = manoeuvre_offer(battle, regiment(battle, "a1"))
    return move.preview(move.order("a1-1", degrees, far, aside))


@pytest.mark.parametrize("seed", range(40))
def test_blocks_measure_as_shapely_does(seed):
    rng = Random(seed)
    a, b = (
        Block((rng.uniform(0, 9), rng.uniform(0, 9)), rng.uniform(0, 360), rng.uniform(1, 6), 2)
        for _ in "ab"
    )
    first, second = shapely.Polygon(a.corners), shapely.Polygon(b.corners)
    assert a.gap(b) == pytest.approx(first.distance(second))
    assert a.overlaps(b) == first.intersects(second)
    bearing = rng.uniform(0, 360)
    swept = (first | shapely.Polygon(a.slid(bearing, 30).corners)).convex_hull
    far = a.run_to(b, bearing)
    assert math.isfinite(far) == swept.intersects(second)
    if 0 < far < math.inf:
        assert a.slid(bearing, far).gap(b) < 1e-6 < a.slid(bearing, far - 0.01).gap(b)


@BOTH
def test_a_wheel_keeps_one_corner_and_costs_the_others_arc(system):
    battle = battle_of(system, [unit(20, 10)])
    play(battle, Advance("a1", 45, 0))
    men = regiment(battle, "a1")
    assert (*men.block.corners[0], men.facing, men.spent) == near(22.5, 10, 45, 5 * math.pi / 4)
    assert {battle.models[id].facing for id in men.members} == {45}


@BOTH
@pytest.mark.parametrize(
    ("far", "aside", "legal"), [(8, 0, True), (8.01, 0, False), (2, 180, True), (2.01, 90, False)]
)
def test_it_marches_only_forward_and_steps_aside_at_half_rate(system, far, aside, legal):
    battle = battle_of(system, [unit(20, 10)])
    assert (verdict(battle, 0, far, aside).verdict != "illegal") == legal


def test_a_formed_unit_cannot_slide_aslant():
    assert "straight ahead" in verdict(battle_of(OLD, [unit(20, 10)]), 0, 3, 30).label


@pytest.mark.parametrize(("system", "legal"), [(OLD, True), (EIGHTH, False)])
def test_only_the_old_world_has_marching_columns_and_lets_friends_stand_close(system, legal):
    column = battle_of(system, [unit(20, 10, files=2)])
    friends = battle_of(system, [unit(20, 10), unit(20, 16.5)])
    assert (verdict(column, 0, 12).verdict != "illegal") == legal
    assert (verdict(friends, 0, 4).verdict != "illegal") == legal


@BOTH
def test_a_move_ends_an_inch_from_the_enemy(system):
    battle = battle_of(system, [unit(20, 10)], [unit(20, 14, 180)])
    assert verdict(battle, 0, 3).verdict == "fine"
    assert '1" from' in verdict(battle, 0, 3.01).label


@pytest.mark.parametrize(("y", "dice", "end"), [(18, (4, 4), 14), (18, (3, 4), 17), (18.1, (), 17)])
def test_marching_near_the_enemy_takes_a_test(y, dice, end):
    battle = battle_of(OLD, [unit(20, 10)], [unit(20, y, 180)])
    play(battle, BeginMoves(0), dice=dice, answers=[Answer("move", "a1-3", ((20, 16),))])
    assert regiment(battle, "a1").front == near(20, end)
    assert regiment(battle, "a1").has(Mark.MARCHED)


def test_a_reform_keeps_the_centre_and_ends_the_move():
    battle = battle_of(EIGHTH, [unit(20, 10)])
    game = play(battle, BeginMoves(0), answers=[Answer("reform", "a1-3", (), 90, 10)])
    men = regiment(battle, "a1")
    assert (*men.block.centre, men.facing, men.ranks) == near(20, 9, 90, 1)
    assert game.over


def test_the_old_world_allows_one_kind_of_manoeuvre():
    battle = battle_of(OLD, [unit(20, 10)])
    game = play(battle, BeginMoves(0), answers=[Answer("turn left", "a1-3")])
    men = regiment(battle, "a1")
    assert (men.facing, men.files, men.spent) == (270, 2, 1)
    with pytest.raises(Refused, match="One kind"):
        game.answer(Answer("move", men.ensign, amount=10))


def test_a_character_joins_and_leaves():
    battle = battle_of(OLD, [unit(20, 10), hero(25, 10)])
    play(battle, BeginMoves(0), answers=[Answer("join a1", "a2")])
    assert (regiment(battle, "a1").strength, battle.models["a2"].at) == (11, (20, 9.5))
    play(battle, Refresh(0), BeginMoves(0), answers=[Answer("leave a2", "a2", ((20, 13),))])
    assert (regiment(battle, "a1").size, battle.models["a2"].unit) == (10, None)
    assert_apart(battle)


@pytest.mark.parametrize(
    ("system", "gap", "special", "chance"),
    [
        (OLD, 8, [], 27 / 36),
        (OLD, 10, [], 11 / 36),
        (OLD, 10.01, [], None),
        (OLD, 13, ["swiftstride"], 90 / 216),
        (EIGHTH, 11, [], 21 / 36),
        (EIGHTH, 11, ["swiftstride"], 174 / 216),
        (EIGHTH, 16.01, [], None),
    ],
)
def test_the_chance_of_a_charge(system, gap, special, chance):
    battle = battle_of(system, [unit(20, 10, special=special)], [unit(20, 10 + gap, 180)])
    ways = list(approaches(battle, regiment(battle, "a1")))
    assert [way.chance for way in ways] == ([pytest.approx(chance)] if chance else [])
    assert all(explain(battle, way).ghosts[0].at == near(18, 9.5 + gap) for way in ways)


@BOTH
def test_a_flank_charge_ends_flush_against_the_flank(system):
    battle = battle_of(system, [unit(12, 21, 80)], [unit(20, 20, 180, 20)])
    assert approach(battle, regiment(battle, "a1"), regiment(battle, "b1")).face == Face.RIGHT
    play(battle, DeclareCharges(0), dice=(6, 6), answers=[Answer("charge b1", "a1-3"), "hold"])
    men = regiment(battle, "a1")
    assert (men.front[0], men.facing) == near(17.5, 90)
    assert battle.state(Fights).pairs == (("a1", "b1"),)


@BOTH
def test_two_chargers_share_a_front(system):
    battle = battle_of(system, [unit(17, 10), unit(23.5, 10)], [unit(20, 15, 180)])
    charges = Answer("charge b1", "a1-3"), Answer("charge b1", "a2-3")
    answers = [*charges, "hold"] if system == OLD else [charges[0], "hold", charges[1], "hold"]
    play(battle, DeclareCharges(0), dice=(6, 6, 6, 6), answers=answers)
    assert [regiment(battle, id).front for id in ("a1", "a2")] == [near(17.5, 15), near(22.5, 15)]


@BOTH
def test_a_failed_charge_moves_the_higher_die(system):
    battle = battle_of(system, [unit(20, 10)], [unit(20, 20, 180)])
    play(battle, Charge("a1", "b1", 0), dice=(3, 1))
    assert regiment(battle, "a1").front == near(20, 13)


@pytest.mark.parametrize(("flight", "left"), [((1, 1), 0), ((6, 6), 10)])
def test_a_charge_that_reaches_a_fleeing_unit_destroys_it(flight, left):
    battle = battle_of(EIGHTH, [unit(20, 10)], [unit(20, 15, 180), unit(60, 40)])
    play(
        battle,
        DeclareCharges(0),
        dice=(*flight, 2, 2),
        answers=[Answer("charge b1", "a1-3"), "flee"],
    )
    assert regiment(battle, "b1").size == left


@pytest.mark.parametrize(
    ("weapon", "gap", "barred"),
    [("warbow", 4, ""), ("warbow", 3.9, "the chargers are too close"), ("javelin", 1, "")],
)
def test_stand_and_shoot_needs_room(weapon, gap, barred):
    battle = battle_of(EIGHTH, [unit(20, 10)], [unit(20, 10 + gap, 180, equipment=[weapon])])
    game = play(battle, DeclareCharges(0), answers=[Answer("charge b1", "a1-3")])
    assert next(o for o in game.pending.shown() if o.key == "shoot").barred == barred


def test_in_the_old_world_a_unit_reacts_once_and_flees_from_the_strongest():
    battle = battle_of(OLD, [unit(20, 15), unit(14, 21, 90, 15)], [unit(20, 20, 180)])
    declared = [Answer("charge b1", "a1-3"), Answer("charge b1", "a2-3")]
    game = play(battle, DeclareCharges(0), answers=declared)
    assert game.pending.about == ("b1", "a2")
    game.answer(Answer("hold"))
    game.advance()
    assert game.over and log(battle).count("Men hold.") == 1


@pytest.mark.parametrize(("system", "barred"), [(OLD, ""), (EIGHTH, "it must hold")])
def test_only_in_8th_must_the_unbreakable_hold(system, barred):
    north = [unit(20, 15, 180, special=["unbreakable"], equipment=["warbow"])]
    battle = battle_of(system, [unit(20, 10)], north)
    game = play(battle, DeclareCharges(0), answers=[Answer("charge b1", "a1-3")])
    assert next(o for o in game.pending.shown() if o.key == "flee").barred == barred


def test_the_impetuous_must_charge_if_they_fail():
    battle = battle_of(OLD, [unit(20, 10, special=["impetuous"])], [unit(20, 15, 180)])
    play(battle, DeclareCharges(0), dice=(4, 4, 2, 2), answers=["done", "hold"])
    assert battle.state(Fights).pairs


@BOTH
def test_fleeing_goes_on_until_clear_and_panics_friends(system):
    battle = battle_of(system, [unit(20, 10), unit(20, 15)])
    mark(battle, "a1", Mark.FLEEING)
    play(battle, KeepFleeing("a1"), dice=(2, 2, 1, 1))
    assert regiment(battle, "a1").front[1] == pytest.approx(17 if system == OLD else 18)
    assert "pass a Panic test" in log(battle)


@pytest.mark.parametrize(("system", "left"), [(OLD, 7), (EIGHTH, 9)])
def test_only_those_who_flee_through_an_enemy_risk_it(system, left):
    battle = battle_of(system, [unit(20, 10)], [unit(23, 12, 180)])
    mark(battle, "a1", Mark.FLEEING)
    play(battle, KeepFleeing("a1"), dice=(6, 6, 1, 2, 3, 4))
    assert regiment(battle, "a1").size == left


@pytest.mark.parametrize("wall", [[17, 13, 23, 17], [17, 17.5, 23, 20]])
def test_in_the_old_world_all_of_a_flight_goes_round_impassable_terrain(wall):
    battle = battle_of(
        OLD,
        [unit(20, 10), unit(20, 16)][: 1 + (wall[1] > 17)],
        terrain=[piece("tor", "rock", wall)],
    )
    mark(battle, "a1", Mark.FLEEING)
    before = regiment(battle, "a1").block.centre
    game = running(battle, KeepFleeing("a1"))
    battle.dice = replace(battle.dice, typed=(3, 3))
    game.step()
    after = regiment(battle, "a1")
    path = shapely.LineString([before, after.block.centre])
    assert after.size == 10 and path.distance(shapely.box(*wall)) >= 2.5


def test_touching_the_table_edge_destroys_a_fleeing_unit():
    battle = battle_of(OLD, [unit(20, 4, 180), unit(50, 10)])
    mark(battle, "a1", Mark.FLEEING)
    play(battle, KeepFleeing("a1"), dice=(2, 2))
    assert not regiment(battle, "a1").members


@pytest.mark.parametrize(
    ("system", "started", "dice", "rallies"),
    [
        (OLD, 20, (3, 4), True),
        (OLD, 21, (3, 4), False),
        (EIGHTH, 21, (3, 4), True),
        (EIGHTH, 39, (3, 4), True),
        (EIGHTH, 40, (1, 2), False),
        (OLD, 40, (3, 3), True),
        (OLD, 41, (1, 2), False),
        (EIGHTH, 41, (1, 1), True),
    ],
)
def test_rallying(system, started, dice, rallies):
    battle = battle_of(system, [unit(20, 10)])
    battle.note("", regiment(battle, "a1").but(started=started).marked(Mark.FLEEING))
    play(battle, Rally("a1"), dice=dice)
    assert regiment(battle, "a1").fleeing != rallies


@pytest.mark.parametrize(("system", "excuse"), [(OLD, ""), (EIGHTH, "just rallied")])
def test_a_musician_helps_to_rally_and_only_the_old_world_then_acts(system, excuse):
    battle = battle_of(system, [unit(20, 10, equipment=["musician", "warbow"])])
    mark(battle, "a1", Mark.FLEEING)
    play(battle, Rally("a1"), dice=(4, 4), answers=["stay"])
    rallied = regiment(battle, "a1")
    assert why_not_move(battle, rallied) == why_not_shoot(battle, rallied) == excuse
    assert why_not_charge(battle, rallied) == "just rallied"


@pytest.mark.parametrize(("system", "y"), [(OLD, 16), (EIGHTH, 14)])
def test_only_in_the_old_world_does_a_musician_help_to_march(system, y):
    battle = battle_of(system, [unit(20, 10, equipment=["musician"])])
    mark(battle, "a1", Mark.ENEMY_NEAR)
    play(battle, Advance("a1", 0, 6), dice=(4, 4))
    assert regiment(battle, "a1").front == near(20, y)


@pytest.mark.parametrize(("system", "dice", "y"), [(OLD, (4, 4), 10), (EIGHTH, (4, 4, 3), 13)])
def test_stupidity(system, dice, y):
    battle = battle_of(system, [unit(20, 10, special=["stupidity"])])
    assert play(battle, Refresh(0), BeginMoves(0), dice=dice).over
    assert regiment(battle, "a1").front == near(20, y)


def test_dangerous_terrain_tests_only_the_bases_that_cross_it():
    battle = battle_of(OLD, [unit(20, 10)], terrain=[piece("bog", "swamp", [21, 11, 30, 20])])
    play(battle, Advance("a1", 0, 3), dice=(1, 2, 2, 2))
    assert regiment(battle, "a1").size == 9


def test_a_flyer_passes_over_what_blocks_others():
    wall = [piece("wall", "wall", [10, 13, 30, 14])]
    assert "blocked by Wall" in verdict(battle_of(OLD, [unit(20, 10)], terrain=wall), 0, 7).label
    assert verdict(battle_of(OLD, [unit(20, 10, fly=10)], terrain=wall), 0, 7).verdict == "fine"


def test_a_unit_follows_the_referee():
    battle = battle_of(OLD, [unit(20, 10)], [unit(20, 10, 180)], fights=[("a1", "b1")])
    play(battle, Ruling("", (battle.models["a1-1"].but(where="casualty"),)))
    assert (regiment(battle, "a1").size, battle.models["a1-10"].at) == (9, (18, 9.5))
    play(battle, Ruling("", (battle.models["a1-3"].moved((40, 20), 90).marked(Mark.FLEEING),)))
    men = regiment(battle, "a1")
    assert (men.front, men.fleeing, battle.state(Fights).pairs) == (near(40.5, 20), True, ())
    assert_apart(battle)
