"""Every short cut gives what the plain way gives."""

import math
from random import Random

import numpy as np
import pytest
import shapely

from sim.engine.table.arriving import entering
from sim.geometry import sight
from sim.geometry.bases import Footprint
from sim.geometry.crossings import length_inside, rays, screened
from sim.geometry.ground import Ground, Slow, Solid
from sim.geometry.legs import lifted
from sim.geometry.outline import Outline
from sim.geometry.plane import along, length_of, ray
from sim.geometry.room import nearest_free
from sim.geometry.routes import Routes

SEEDS = range(12)


def spot(rng):
    return rng.uniform(1, 29), rng.uniform(1, 29)


def star(rng):
    centre, corners = spot(rng), rng.randint(4, 14)
    return Outline.of(along(centre, 360 * n / corners, rng.uniform(1, 4)) for n in range(corners))


def rough_ground(rng):
    solids = [Solid(Footprint.of(star(rng)), rng.choice((1e-3, 0.5))) for _ in range(3)]
    solids += [Solid(Footprint(spot(rng), 0.5), 0.6) for _ in range(5)]
    return Ground((30, 30), 0.5, [Slow(star(rng), rng.choice((2, 4))) for _ in range(4)], solids)


def free_spot(ground, rng):
    while True:
        at = Footprint(spot(rng), 0)
        if not any(solid.footprint.within(solid.keep + 0.05, at) for solid in ground.solids):
            return at.at


@pytest.mark.parametrize("seed", SEEDS)
def test_one_line_costs_and_goes_as_it_does_among_many(seed):
    rng = Random(seed)
    ground = rough_ground(rng)
    starts, ends = (np.array([spot(rng) for _ in range(60)]) for _ in range(2))
    costs = ground.costs(starts, ends)
    directions, lengths = rays(starts, ends)
    reached = np.minimum(ground.advance(starts, directions, 7), lengths)
    for start, end, cost, far in zip(starts.tolist(), ends.tolist(), costs, reached, strict=True):
        assert ground.cost((start, end)) == pytest.approx(cost)
        assert length_of(ground.clip((start, end), 7)) == pytest.approx(far, abs=1e-6)
    assert np.isinf(costs).any() and np.isfinite(costs).any()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_line_is_blocked_just_when_shapely_finds_it_too_near_a_solid(seed):
    rng = Random(seed)
    ground = rough_ground(rng)
    for _ in range(40):
        path = free_spot(ground, rng), spot(rng)
        line = shapely.LineString(path)
        room = min(
            line.distance(s.footprint.core) - s.footprint.padding - s.keep for s in ground.solids
        )
        assert math.isinf(ground.cost(path)) == (room < 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_one_line_and_one_point_against_shapely(seed):
    rng = Random(seed)
    outline = star(rng)
    for _ in range(30):
        start, end = along(outline.centroid, rng.uniform(0, 360), rng.uniform(0, 6)), spot(rng)
        inside = shapely.LineString((start, end)).intersection(outline.polygon)
        assert length_inside(outline, start, *ray(start, end)) == pytest.approx(inside.length)
        first = shapely.Point(start).distance(inside) if inside.length else None
        assert entering(lifted((start, end)), outline) == pytest.approx(first)
        to_edge = outline.polygon.exterior.distance(shapely.Point(start))
        assert math.dist(start, outline.nearest(start)) == pytest.approx(to_edge)
        assert outline.holds(start) == outline.polygon.covers(shapely.Point(start))
        assert outline.depth(start) == pytest.approx(to_edge if outline.holds(start) else -to_edge)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_base_is_taken_in_at_the_nearest_spot_of_all_that_hold_it(seed):
    rng = Random(seed)
    outline = star(rng)
    room = outline.polygon.buffer(-0.41, 64)
    for _ in range(30):
        start = along(outline.centroid, rng.uniform(0, 360), rng.uniform(0, 4))
        at = nearest_free(Footprint(start, 0.4), (99, 99), [], inside=outline, clearance=0.01)
        assert outline.depth(at) >= 0.41
        assert math.dist(start, at) == pytest.approx(room.distance(shapely.Point(start)), abs=2e-3)


@pytest.mark.parametrize("seed", SEEDS)
def test_screened_lines_are_those_that_cross_an_edge(seed):
    rng = Random(seed)
    walls = [star(rng) for _ in range(4)]
    edges = shapely.MultiLineString([wall.ring for wall in walls])
    eyes, targets = [spot(rng) for _ in range(7)], [spot(rng) for _ in range(5)]
    cut = [[shapely.LineString((a, b)).intersects(edges) for b in targets] for a in eyes]
    assert screened(walls, np.array(eyes), np.array(targets)).tolist() == cut


@pytest.mark.parametrize("seed", SEEDS)
def test_the_lane_settles_sight_as_the_lines_would(seed, monkeypatch):
    rng = Random(seed)
    walls = [star(rng) for _ in range(4)]
    pairs = [[Footprint(spot(rng), rng.choice((0, 0.5, 1))) for _ in range(2)] for _ in range(60)]
    quickly = [sight.view(*pair, walls).clear for pair in pairs]
    monkeypatch.setattr(sight, "_across_lane", lambda *_: None)
    assert [sight.view(*pair, walls).clear for pair in pairs] == quickly
    assert {0, 1} < set(quickly)


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_a_star_finds_the_cheapest_of_several_ends(seed):
    rng = Random(seed)
    ground = rough_ground(rng)
    routes = Routes(ground, free_spot(ground, rng), 18)
    ends = np.array([free_spot(ground, rng) for _ in range(3)])
    route, least = routes.to_any(ends), routes.costs_to(ends).min()
    if least > 18:
        assert route is None
    else:
        assert ground.cost(route) == pytest.approx(least, abs=1e-5)
