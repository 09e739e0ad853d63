import math

import pytest
import shapely

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.queries.display import Notes, Zones
from sim.engine.turns import CheckTime
from sim.files.scenarios import load_scenario
from sim.rules.special_feature import Boon, SpecialFeature
from sim.systems.regiments.aftermath import Aftermath
from sim.systems.regiments.magic import Cast
from sim.systems.regiments.manoeuvres import manoeuvre_offer
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.sight import look
from sim.systems.regiments.turn import Refresh, Start
from sim.systems.regiments.units import Mark, regiment
from tests.regiments import FAR, OLD, battle_of, hero, log, mark, play, rolled, unit
from tests.tables import piece, rules_named


def table(south, north=(FAR,), box=(34, 22, 38, 26), **more):
    terrain = [piece("stone", "feature", box)]
    return battle_of(OLD, south, north, terrain, {"special-feature": {}}, **more)


def holders(battle):
    return [each.id for each in battle.scenario.rule(SpecialFeature).holders(battle)]


@pytest.mark.parametrize(
    ("box", "message"),
    [((33, 23, 39, 25), '6.3" at its widest'), ((35, 22, 39, 26), 'centre is 1" from')],
)
def test_place_refuses_a_feature_too_wide_or_off_centre(box, message):
    """feature.place"""
    with pytest.raises(BadInput, match=message):
        table([unit(20, 10)], box=box)
    assert table([unit(20, 10)], box=(33.6, 22.2, 38.4, 25.8)).terrain  # Exactly 6" across.


@pytest.mark.parametrize("layout", ["file", "seeded"])
def test_other_terrain_keeps_clear_of_the_centre(layout):
    battle = Game.start(load_scenario("special-feature", [f"layout={layout}"]), 3).battle
    rest = [p for p in battle.terrain.values() if p.kind != "feature"]
    assert battle.terrain["monolith"].at == pytest.approx((36, 24), abs=0.001)
    assert min(-p.shape.depth((36, 24)) for p in rest) >= 12 - 1e-6


def test_it_blocks_movement_and_sight():
    """feature.blocks"""
    battle = table([unit(36, 20, count=3)], [unit(36, 28, 180, 3)])
    move = manoeuvre_offer(battle, regiment(battle, "a1"))
    assert "Stone" in move.preview(move.order("a1-2", 0, 2.1)).label
    assert look(battle, regiment(battle, "a1"), regiment(battle, "b1")).why == "behind Stone"


@pytest.mark.parametrize(
    ("entry", "state", "note"),
    [
        (unit(36, 16), "", "Controls Stone"),
        (unit(36, 15.99), "", '6.01" away, beyond 6"'),
        (unit(36, 20, count=9), "", "Unit Strength 9, under 10"),
        (unit(36, 20, count=5, type="light cavalry"), "", "Controls Stone"),
        (unit(36, 20, category="special"), "", "not a Core unit"),
        (unit(36, 20), Mark.FLEEING, "fleeing"),
        (unit(36, 20), Mark.STUPID, "stupid"),
    ],
)
def test_who_can_control_it(entry, state, note):
    battle = table([entry])
    mark(battle, "a1", state, bool(state))
    assert note in battle.gather(Notes(battle.models["a1-1"]))[-1]
    play(battle, Start(1), dice=[1] * (note == "Controls Stone"))
    assert ("feature.control" in rules_named(battle)) == (note == "Controls Stone")


def test_stupidity_is_tested_first():
    battle = table([unit(36, 20, special=["stupidity"])])
    play(battle, Refresh(0), Start(0), dice=(6, 6))
    assert "feature.control" not in rules_named(battle)


@pytest.mark.parametrize(
    ("y", "count", "holder"), [(28.02, 20, ["a1"]), (28.01, 20, ["b1"]), (28, 10, [])]
)
def test_the_closest_then_the_stronger(y, count, holder):
    battle = table([unit(36, 20)], [unit(36, y, 180, count)])
    assert holders(battle) == holder
    play(battle, Start(0), dice=[1] * len(holder))
    assert ("feature.contested" in rules_named(battle)) == (not holder)


def test_the_owner_picks_between_tied_friends():
    battle = table([unit(36, 20), unit(36, 28, 180)])
    play(battle, Start(0), dice=[1], answers=["a2"])
    assert battle.state(Boon).unit == "a2"


def test_the_zone_is_the_true_offset():
    zone = table([unit(36, 20)]).gather(Zones())[-1]
    assert zone.label == "Held by Men"
    assert zone.region.area == pytest.approx(16 + 4 * 4 * 6 + math.pi * 36, rel=0.001)
    assert not zone.region.contains(shapely.Point(43, 31))


@pytest.mark.parametrize(("roll", "casts"), [(2, False), (3, True)])
def test_a_tingle_takes_three_from_casting(roll, casts):
    battle = table([unit(36, 20)], [hero(26, 19, 90, spells=["fireball"])])
    play(battle, Start(1), Cast("b1", "fireball", "a1"), dice=(roll, 4, 5))
    assert ("casts Fireball" in log(battle)) == casts != ("feature.tingle" in rules_named(battle))


@pytest.mark.parametrize(("roll", "turn", "hates"), [(4, 1, True), (5, 1, False), (4, 2, False)])
def test_hatred_lasts_the_turn(roll, turn, hates):
    battle = table([unit(28, 24)], [unit(28, 24, 180, 5, stats={"a": 0})], fights=[("a1", "b1")])
    play(battle, Start(0), dice=[roll])
    battle.note("", battle.clock.but(turn=turn))
    rolls = rolled(battle, Fight(("a1",)), *[1] * 20)
    assert ("misses again" in [each.label for each in rolls]) == hates
    assert ("feature.hatred" in rules_named(battle)) == (roll == 4)


def test_the_unbreakable_take_no_break_test():
    battle = table([unit(28, 24)], [unit(28, 24, 180, 5)], fights=[("a1", "b1")])
    play(battle, Start(0), Aftermath(("b1",), ("a1",), 9, ()), dice=[5], answers=["chase"])
    assert regiment(battle, "a1").front == pytest.approx((28, 22))
    assert "feature.unbreakable" in rules_named(battle)


@pytest.mark.parametrize(("y", "score"), [(16, 200), (15.9, 0)])
def test_control_at_the_end_is_worth_200(y, score):
    battle = table([unit(36, y)])
    battle.note("", battle.clock.but(round=6))
    play(battle, CheckTime())
    assert battle.result.score == (score, 0)
    assert ("feature.victory" in rules_named(battle)) == bool(score)
