"""Walking, climbing, jumping, flying and falling, and sight and cover with height."""

import math
from dataclasses import replace
from random import Random

import pytest

from sim.engine.errors import Refused
from sim.engine.offers import Answer
from sim.engine.referee import Ruling
from sim.engine.table.legality import faults
from sim.players.computer import computer
from sim.rules.dice_tables.rolling import Begin
from sim.rules.living_forest import RollForSection
from sim.systems.warcry.harm import Fall
from tests.tables import piece
from tests.warcry_tables import (
    HIT,
    TOWER,
    block,
    do,
    go,
    lost,
    man,
    offered,
    play,
    reaches,
    table,
    weapon,
)

DECK = block("deck", (10, 8, 14, 12), 2.5, "platform", bottom=2.3)
BOW = [weapon(range=12)]


def sight(game, viewer="a1", target="b1"):
    battle = game.battle
    return battle.scenario.system.sight(battle, battle.models[viewer], battle.models[target])


def test_a_move_reaches_exactly_its_allowance():
    game = table([man((5, 5))])
    with pytest.raises(Refused, match="beyond this model"):
        do(game, "move", path=((9.01, 5),))
    assert do(game, "move", path=((9, 5),)).models["a1"].at == (9, 5)


def test_climbing_costs_its_height():
    game = table([man((9.5, 10))], terrain=[TOWER])
    assert reaches(game, (11.5, 10), 2)
    assert not reaches(game, (11.51, 10), 2)
    assert go(game, (11.5, 10), z=2).models["a1"].z == 2


def test_low_terrain_is_stepped_over_and_an_inch_is_not():
    for top, passes in ((0.99, True), (1, False)):
        game = table([man((5, 10))], terrain=[block("wall", (6, 1, 7, 21), top, "obstacle")])
        assert reaches(game, (9, 10)) == passes
        assert reaches(game, (8, 10)), "a wall is climbed on one side and jumped from"


def test_a_fighter_stands_under_a_deck_but_cannot_climb_one_with_no_strut():
    game = table([man((9, 10), move=8)], [man((12, 10), 2.5)], [DECK])
    assert not reaches(game, (10.5, 9), 2.5)
    battle = go(game, (12, 10))
    assert not list(faults(battle))
    assert battle.scenario.system.distance(battle, battle.models["a1"], battle.models["b1"]) == 2.5
    assert not sight(game).seen


def test_unscalable_parts_and_mounts_are_not_climbed():
    smooth = block("tower", (10, 8, 14, 12), 2, "obstacle", "platform", "unscalable")
    assert not reaches(table([man((9.5, 10))], terrain=[smooth]), (11, 10), 2)
    assert not reaches(table([man((9.5, 10), runemarks=["mount"])], terrain=[TOWER]), (11, 10), 2)


@pytest.mark.parametrize(
    ("top", "dice", "damage"), [(1.99, (), 0), (2, (1,), 3), (2, (3,), 1), (2, (4,), 0)]
)
def test_a_jump_costs_only_its_length_and_hurts_from_two_inches(top, dice, damage):
    game = table([man((13, 10), top)], terrain=[block("tower", (10, 8, 14, 12), top)])
    assert lost(go(game, (17, 10), *dice), "a1") == damage


def test_a_drag_climbs_down_when_it_can_afford_to_and_warns_when_it_cannot():
    game = table([man((13.5, 10), 2)], terrain=[TOWER])
    move = game.pending.offer("move", "a1")
    assert move.preview(move.towards((17, 10), 0)).verdict == "risky"
    assert move.preview(move.towards((15, 10), 0)).verdict == "fine"
    assert lost(go(game, (15, 10)), "a1") == 0


def test_a_gap_is_jumped_on_the_level():
    game = table([man((13.5, 10), 2)], terrain=[TOWER, block("other", (16, 8, 19, 12), 2)])
    assert go(game, (17.5, 10), z=2).models["a1"].z == 2


def test_a_flier_pays_nothing_for_height_and_must_land():
    game = table([man((8, 10), runemarks=["fly"])], terrain=[TOWER])
    with pytest.raises(Refused, match="nothing to stand on"):
        do(game, "move", path=((9.5, 10),), heights=(1,))
    assert go(game, (12, 10), z=2).models["a1"].z == 2


def test_fighters_and_walls_block_the_way():
    game = table([man((5, 5)), man((7, 5))], terrain=[block("wall", (3, 6, 7, 6.1), 3, "obstacle")])
    for end, culprit in (((9, 5), "A2"), ((5, 8), "[Ww]all")):
        with pytest.raises(Refused, match=f"blocked by {culprit}"):
            do(game, "move", path=(end,))
    assert reaches(game, (8, 4.2))


@pytest.mark.parametrize("types", [("obstacle",), ("obstacle", "ladder")])
def test_a_climber_falls_at_the_end_of_its_activation_unless_on_a_ladder(types):
    game = table([man((9.5, 10))], terrain=[block("wall", (10, 8, 11, 12), 6, *types)])
    go(game, (9.5, 10), z=3)
    do(game, "end")
    if "ladder" in types:
        assert game.battle.models["a1"].z == 3
        return
    assert game.pending.side == 1
    with pytest.raises(Refused, match="within 2"):
        do(game, "land", path=((7.49, 10),))
    battle = do(game, "land", 1, path=((7.5, 10),))
    assert (battle.models["a1"].z, lost(battle, "a1")) == (0, 3)


@pytest.mark.parametrize(
    ("x", "more", "tests"),
    [(11, {}, True), (11.01, {}, False), (11, {"runemarks": ["fly"]}, False)],
)
def test_any_attack_at_an_open_edge_brings_a_falling_test(x, more, tests):
    game = table([man((3, 10), weapons=BOW)], [man((x, 10), 2, **more)], [TOWER])
    do(game, HIT, 1, 1, *[1] * tests)
    assert (game.pending.key == "fall") == tests


def test_an_engaged_fighter_must_disengage_to_get_away():
    game = table([man((5, 5))], [man((7, 5))])
    with pytest.raises(Refused, match="must disengage"):
        do(game, "move", path=((4, 5),))
    with pytest.raises(Refused, match="over 1"):
        do(game, "disengage", path=((5.2, 5.2),))
    assert go(game, (2, 5), key="disengage").models["a1"].at == (2, 5)
    assert "disengage" not in offered(game)


def test_a_disengage_neither_jumps_nor_climbs():
    game = table(
        [man((13.4, 10), 2)], [man((12, 10), 2)], [TOWER, block("other", (15, 8, 19, 12), 2)]
    )
    for end, z in (((16, 10), 2), ((14.5, 10), 0)):
        assert not game.pending.allows(Answer("disengage", "a1", (end,), heights=(z,)))


@pytest.mark.parametrize(
    ("top", "seen", "cover"), [(0.9, True, False), (1, True, True), (2, False, False)]
)
def test_a_wall_is_seen_over_gives_cover_or_hides(top, seen, cover):
    game = table([man((5, 10))], [man((12, 10))], [block("wall", (8, 5, 9, 15), top, "obstacle")])
    assert (sight(game).seen, sight(game).cover) == (seen, cover)
    assert sight(game, "b1", "a1").seen == seen


def test_a_wall_within_half_an_inch_of_the_attacker_gives_no_cover():
    for east, cover in ((6, False), (6.05, True)):
        wall = block("wall", (5.6, 5, east, 15), 1, "obstacle")
        assert sight(table([man((5, 10))], [man((12, 10))], [wall])).cover == cover


def test_high_ground_is_cover_from_two_inches():
    for top, cover in ((1.99, False), (2, True)):
        deck = block("deck", (10, 8, 14, 12), top, "platform", bottom=1.8)
        assert sight(table([man((3, 10))], [man((10.2, 10), top)], [deck])).cover == cover


def test_a_fighter_in_between_blocks_sight():
    assert not sight(table([man((5, 10)), man((8, 10))], [man((12, 10))])).seen
    assert sight(table([man((5, 10)), man((8, 10.3))], [man((12, 10))])).seen


def test_range_is_measured_in_three_dimensions():
    for x, able in ((5.2, True), (5.19, False)):
        deck = block("deck", (10, 8, 14, 12), 3, "platform", bottom=2.9)
        game = table([man((x, 10), weapons=[weapon(range=5)])], [man((10.2, 10), 3)], [deck])
        assert ("attack b1 1" in offered(game)) == able


def test_a_fighter_that_a_referee_leaves_in_mid_air_is_set_down():
    battle = table([man((12, 10), 2)], terrain=[TOWER]).battle
    play(battle, Ruling("gone", removed=(battle.terrain["tower"],)))
    assert (battle.models["a1"].z, list(faults(battle))) == (0, [])


def test_a_drifting_forest_passes_beneath_a_fighter_on_a_platform():
    terrain = [TOWER, piece("oaks", "forest", [3, 8, 8, 12])]
    battle = table(
        [man((10.1, 10), 2), man((9, 9))], terrain=terrain, rules={"living-forest": {}}
    ).battle
    play(battle, RollForSection("oaks", 1, 1), dice=(1, 90, 6))
    assert (battle.models["a1"].at, battle.models["a1"].z) == ((10.1, 10), 2)
    assert battle.models["a2"].footprint.wholly_in(battle.terrain["oaks"].shape)


def test_heights_that_do_not_fit_the_path_are_refused():
    game = table([man((5, 5))])
    answer = Answer("move", "a1", ((6, 5),))
    for heights in ((0, 0), (float("nan"),), (-1,)):
        assert not game.pending.allows(replace(answer, heights=heights))


@pytest.mark.parametrize("point", [(9.9, 10), (9, 5), (10, 14.6), (12.1, 10), (7, 6)])
def test_a_drag_that_asks_too_much_stops_at_a_legal_spot_nearby(point):
    game = table([man((9, 10))], [man((9, 12.5))], [TOWER])
    move = game.pending.offer("move", "a1")
    answer = move.towards(point, move.ways.level_at(point), snap=4.5)
    assert game.pending.allows(answer) and math.dist(answer.path[-1], point) < math.dist(
        (9, 10), point
    )


def test_all_the_ground_lit_for_a_fall_is_legal():
    battle = table([man((13.6, 10), 2), man((15, 11))], terrain=[TOWER]).battle
    land = play(battle, Fall("a1")).pending.offer("land")
    rng = Random(1)
    assert land.region.area > 1
    assert not any(land.objection(land.sample(None, rng).path[0], None) for _ in range(60))


def test_quick_goes_round_a_wall_that_hides_its_objective():
    wall = block("wall", (8, 7, 8.4, 16), 4, "obstacle", "unscalable")
    token = [{"kind": "objective", "at": [14, 11]}]
    answer = computer("quick")(table([man((7.4, 11))], terrain=[wall], markers=token)).answer
    assert answer.path[-1][1] < 8


@pytest.mark.parametrize(("west", "able"), [(3.95, True), (4.05, False)])
def test_a_fighter_may_disengage_if_there_is_any_room_at_all(west, able):
    walls = [((1, 3, 8, 4.45), "south"), ((1, 5.55, 8, 7), "north"), ((1, 4.45, west, 5.55), "end")]
    terrain = [block(id, box, 3, "obstacle") for box, id in walls]
    game = table([man((5, 5))], [man((6.5, 5))], terrain)
    assert ("disengage" in offered(game)) == able


def rock_table(row, ours, **more):
    """A dice table has just acted on a plain rock, 2" high."""
    rolled = {"id": "quake", "each": "rock", "rows": {"1-6": row}}
    rock = piece("rock", "rock", [10, 8, 14, 12])
    return table(ours, terrain=[rock], tables=[rolled], **more).battle


def test_a_rock_that_drifts_carries_those_on_top_and_drops_those_on_its_side():
    token = {"kind": "objective", "at": [13, 11]}
    battle = rock_table({"drift": 5}, [man((12, 10), 2), man((9.5, 10), 1)], markers=[token])
    play(battle, Begin("quake"), dice=(1, 90))
    assert [(model.at, model.z) for model in battle.side(0)] == [((17, 10), 2), ((9.5, 10), 0)]
    assert [(marker.at, marker.z) for marker in battle.markers.values()] == [((18, 11), 2)]


def test_a_rock_that_drifts_into_a_climber_pushes_it_aside():
    battle = rock_table({"drift": 2}, [man((14.5, 10), 1)])
    play(battle, Begin("quake"), dice=(1, 90))
    assert not battle.models["a1"].z and not list(faults(battle))


def test_a_token_comes_down_when_its_rock_is_removed():
    token = {"kind": "objective", "at": [13, 11]}
    battle = rock_table({"remove": True}, [man((2, 2))], markers=[token])
    play(battle, Begin("quake"), dice=(1,))
    assert [marker.z for marker in battle.markers.values()] == [0]
