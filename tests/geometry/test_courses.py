"""The fast paths for height, judged by Shapely."""

import math
from itertools import pairwise

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.geometry.approaches import DetourMap, columns
from sim.geometry.bases import Footprint
from sim.geometry.climbs import Reach
from sim.geometry.courses import Course
from sim.geometry.floors import reached
from sim.geometry.outline import Outline
from sim.geometry.prisms import Prism
from sim.geometry.works import Works

ELL = Outline.of([(4, 4), (8, 4), (8, 5), (5, 5), (5, 8), (4, 8)])
PRISMS = [
    Prism(ELL, 0, 2),
    Prism(Outline.box(9, 6, 12, 9), 0, 2.5, ("obstacle", "platform")),
    Prism(Outline.box(6, 7, 9, 9), 2.3, 2.5, ("platform",)),
]
COURSE = Course((16, 14), 0.5, Works(PRISMS))
coordinate = st.integers(100, 1300).map(lambda n: n / 100 + 0.0013)
points = st.tuples(coordinate, coordinate)


@given(points)
def test_gaps_match_shapely(point):
    wanted = [prism.outline.polygon.distance(shapely.Point(point)) for prism in PRISMS]
    assert [prism.gap(*point) for prism in PRISMS] == pytest.approx(wanted)


@given(points, points, st.sampled_from([0, 2.5]))
def test_every_route_found_is_legal_and_clear_of_every_part(start, end, z):
    if not COURSE.footing((*start, 0)).free:
        return
    for careful in (True, False):
        if (route := Reach(COURSE, (*start, 0), 12, careful).to((*end, z))) and len(route) > 1:
            trip = COURSE.follow(route)
            assert not trip.fault and trip.cost <= 12 + 1e-6
            assert not careful or all(drop < 2 for drop in trip.drops)
            for a, b in pairwise(route):
                leg = shapely.LineString([a[:2], b[:2]])
                assert all(p.outline.polygon.distance(leg) > 0.499 for p in PRISMS if p.stops(a[2]))


def test_a_sloping_line_is_inside_a_prism_only_between_its_bottom_and_top():
    prism = Prism(Outline.box(2, -1, 8, 1), 3, 5)
    lines = [((0, 0, 0), (10, 0, 10)), ((0, 0, 5), (10, 0, 5)), ((10, 0, 10), (0, 0, 0))]
    assert [prism.inches_through(*line) for line in lines] == pytest.approx([2, 0, 2], abs=1e-5)


@given(points, points)
def test_lines_match_shapely(start, end):
    line, a, b = shapely.LineString([start, end]), (*start, 0), (*end, 0)
    wall = ELL.polygon
    assert PRISMS[0].inches_across(a, b) == pytest.approx((line & wall).length, abs=1e-6)
    if start != end and COURSE.footing(a).free and COURSE.footing(b).free:
        gap = min(prism.outline.polygon.distance(line) for prism in PRISMS if prism.stops(0))
        assert abs(gap - 0.5) < 2e-4 or (COURSE.blocker(a, b) is not None) == (gap < 0.5)


@settings(max_examples=12)
@given(points)
def test_the_ground_shown_in_reach_is_the_ground_that_routes_reach(start):
    if not COURSE.footing((*start, 0)).free:
        return
    reach = Reach(COURSE, (*start, 0), 7, careful=False)
    grid = [(x + 0.13, y + 0.21) for x in range(16) for y in range(14)]
    for z, area in filter(None, reached(reach, [0, 2.5])):
        for at in grid:
            if COURSE.footing((*at, z)).stands and not area.boundary.dwithin(
                shapely.Point(at), 0.35
            ):
                assert area.contains(shapely.Point(at)) == bool(reach.to((*at, z))), (at, z)


@pytest.mark.parametrize(
    ("start", "end"),
    [((2, 2, 0), (3, 11, 0)), ((8, 7.5, 0), (13, 7.5, 0)), ((14, 7, 0), (7, 8, 2.5))],
)
def test_the_chart_is_within_an_inch_of_the_cheapest_walk(start, end):
    ground = DetourMap(COURSE.works, COURSE.table, 0.5)
    detour = ground.detours(Footprint(end[:2], 0), end[2], 0.01)[ground.cells(*columns([start]))]
    true = COURSE.follow(Reach(COURSE, start, 20).to(end)).cost
    assert math.dist(start, end) + detour[0] == pytest.approx(true, abs=1)
