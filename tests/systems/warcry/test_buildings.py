"""Buildings: what is made from an outline, and Warcry among them."""

import math
from itertools import combinations
from random import Random

import pytest
import shapely

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.table.heights import spot_of
from sim.files.scenarios import read_scenario
from sim.geometry.buildings import SILL_NAME, STOREY, TooSmall, building
from sim.geometry.climbs import Reach
from sim.geometry.courses import Course
from sim.geometry.gaits import Gait
from sim.geometry.outline import Outline
from sim.geometry.plane import Pose
from sim.geometry.works import Works
from sim.players.computer import take_decision
from sim.systems.warcry.measuring import course_of, sight
from tests.warcry_tables import man, reaches, scenario, table


def house(west, south, east, north, **more):
    corners = [[west, south], [east, south], [east, north], [west, north]]
    return {"kind": "building", "outline": corners, **more}


def outlines(rng):
    yield Outline.box(0, 0, 4, 4)
    yield Outline.box(0, 0, 20, 5)
    yield Outline.of([(0, 0), (9, 0), (9, 4), (4, 4), (4, 9), (0, 9)])
    yield Outline.of([(0, 0), (10, 0), (4, 8)])
    yield Outline.around(shapely.Point(0, 0).buffer(3, 6))
    for _ in range(10):
        turns = [(n + rng.uniform(0, 0.6)) * math.tau / 6 for n in range(6)]
        radii = [rng.uniform(3.5, 6) for _ in turns]
        yield Outline.of(
            (r * math.sin(turn), r * math.cos(turn)) for r, turn in zip(radii, turns, strict=True)
        )


@pytest.mark.parametrize("outline", list(outlines(Random(1))))
def test_any_outline_has_a_door_to_walk_in_by_and_a_ladder_to_every_floor(outline):
    outline = outline.placed(Pose((24, 24), 17))
    parts = building(outline, 3)
    assert not any(a.overlaps(b) for a, b in combinations(parts, 2))
    assert outline.polygon.buffer(0.01).covers(
        shapely.union_all([p.outline.polygon for p in parts])
    )
    floors = [part for part in parts if part.platform]
    assert [floor.top for floor in floors] == [STOREY, 2 * STOREY]
    middle = shapely.maximum_inscribed_circle(floors[0].outline.polygon).coords[0]
    start = 24, outline.bounds[1] - 1, 0.0
    walker = Course((60, 60), 0.49, Works(parts), gait=Gait(walking=True))
    inside = Reach(walker, start, 40).to((*middle, 0.0))
    assert inside
    climber = Course((60, 60), 0.49, Works(parts), gait=Gait(("ladder",), "none"))
    for floor in floors:
        assert Reach(climber, inside[-1], 30).to((*middle, floor.top))


@pytest.mark.parametrize(("side", "floors"), [(2.5, 1), (4, 2)])
def test_the_sizes_that_the_refusal_asks_for_are_enough(side, floors):
    assert building(Outline.box(0, 0, side, side), floors)
    with pytest.raises(TooSmall):
        building(Outline.box(0, 0, side - 1, side - 1), floors)


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        (house(5, 5, 6, 9), "no room for one room that a model can stand in"),
        (house(5, 5, 8, 8), "no room for a ladder"),
        (house(5, 5, 11, 11, floors=7), "floors"),
        (house(5, 5, 11, 11, floors=2, kind="ruin"), "only a building"),
    ],
)
def test_a_building_that_cannot_be_built_is_refused_with_its_place(entry, said):
    with pytest.raises(BadInput, match=rf"terrain\[1\].*{said}"):
        read_scenario({"table": [30, 22], "terrain": [entry]})


def test_a_marker_lies_on_the_top_floor():
    data = {"table": [30, 22], "terrain": [house(10, 8, 16, 14, floors=3)]}
    assert read_scenario(data | {"markers": [{"at": [13, 11]}]}).markers[0].z == 2 * STOREY


def test_a_fighter_walks_in_at_the_door_and_not_through_a_window():
    built = table([man((2, 2))], terrain=[house(10, 8, 16, 14)]).battle.pieces("building")[0]
    sills = [part.outline.centroid for part in built.built if part.name == SILL_NAME]
    for x, y in ((13, 8.15), (13, 13.85), (10.15, 11), (15.85, 11)):
        outside, inside = ((x + (x - 13) * share, y + (y - 11) * share) for share in (0.3, -0.4))
        game = table([man(outside, move=3)], terrain=[house(10, 8, 16, 14)])
        offer = game.pending.offer("move", "a1")
        straight = offer.course.follow([(*outside, 0), (*inside, 0)])
        assert bool(straight.fault) == any(math.dist(sill, (x, y)) < 0.1 for sill in sills)


def test_a_floor_costs_its_height_and_hides_whoever_is_under_it():
    terrain = [house(10, 8, 16, 14)]
    assert not reaches(table([man((13, 11), move=3)], terrain=terrain), (13, 11), STOREY)
    assert reaches(table([man((13, 11), move=9)], terrain=terrain), (13, 11), STOREY)
    battle = table([man((13, 11), STOREY)], [man((13.2, 11.2))], terrain).battle
    assert not sight(battle, battle.models["a1"], battle.models["b1"]).seen


@pytest.mark.parametrize("player", ["random", "quick"])
def test_in_a_town_nobody_is_ever_inside_a_wall_or_in_the_air(player):
    town = [house(x, y, x + 5, y + 5, floors=3) for x in (5, 12.5, 20) for y in (4, 13)]
    men = [man(None)] * 4
    game = Game.start(scenario(men, men, town), 1)
    game.advance()
    while game.pending:
        for model in game.battle.on_table():
            footing = course_of(game.battle, model).footing(spot_of(model))
            assert footing.stands or footing.clinging
        take_decision(game, player)
        game.advance()
    assert game.battle.result
