"""A map of the ways among buildings: through doorways, up ladders and round corners.

This is for advice. It ignores models and slow ground, and is made once for a table and a base.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from sim.geometry.bases import Footprint
from sim.geometry.courses import Course
from sim.geometry.gaits import Gait
from sim.geometry.ground import Solid
from sim.geometry.legs import Route, Spot
from sim.geometry.outline import Outline, polygons_in
from sim.geometry.plane import EPS, Floats, Point, Size
from sim.geometry.prisms import STATURE, Prism
from sim.geometry.room import nearest_in
from sim.geometry.shortest_paths import all_pairs
from sim.geometry.works import Works

RISK = 6.0
"""A test to climb or jump counts as so many inches of walking."""
LONGEST_LEG = 20.0
NEIGHBOURS = 28
"""From any spot, only so many of the nearest nodes are looked for."""
SITES = 3
"""Besides its ladders, each platform gets so many places to climb or jump."""


class Streets:
    """Nodes are the corners to turn, the ends of each climb, and `posts` to look out from."""

    def __init__(
        self, works: Works, blocks: tuple[Outline, ...], table: Size, radius: float, gait: Gait
    ) -> None:
        solids = [Solid(Footprint.of(block), radius) for block in blocks]
        self._course = Course(table, radius, works, solids, gait=gait)
        self.levels = works.levels
        self._rooms = {z: self._room(z, radius * 1.012 + 0.002, "round") for z in works.levels}
        beyond = shapely.box(-1, -1, table[0] + 1, table[1] + 1)
        self._barred = {z: beyond - room.buffer(1e-4, 1) for z, room in self._rooms.items()}
        shapely.prepare(list(self._barred.values()))

        roomy = {z: self._room(z, radius + 0.04, "mitre") for z in works.levels}
        corners = [(*at, z) for z, room in roomy.items() for at in _reflex_corners(room)]
        posts = list(dict.fromkeys(self._posts()))
        links = list(self._links(roomy))
        ends = [spot for start, end, _ in links for spot in (start, end)]
        self.nodes: list[Spot] = list(dict.fromkeys((*posts, *corners, *ends)))
        self.posts = range(len(posts))
        self.spots: Floats = np.array(self.nodes).reshape(-1, 3)
        self.firm = np.array([self.stands(node) for node in self.nodes], dtype=bool)
        self._legs = self._level_legs()
        number = {node: n for n, node in enumerate(self.nodes)}
        for start, end, cost in links:
            self._legs[number[start], number[end]] = cost
        self._ways = all_pairs(self._legs)
        self._seen: dict[Spot, tuple[Spot, Floats]] = {}

    # Making the map

    def _room(self, z: float, keep: float, join: str) -> BaseGeometry:
        """The centres at one height that are `keep` from every wall."""
        course = self._course
        width, depth = self._course.table
        room: BaseGeometry = shapely.box(keep, keep, width - keep, depth - keep)
        if z:
            decks = [p for p in course.works.prisms if p.platform and abs(p.top - z) <= EPS]
            grown = [deck.outline.polygon.buffer(0.01, join_style="mitre") for deck in decks]
            inset = 0.02 + keep - course.radius
            room &= shapely.union_all(grown).buffer(-inset, join_style="mitre")
        walls: list[BaseGeometry] = [wall.outline.polygon for wall in course.works.walls(z)]
        walls += [block.footprint.core for block in course.blocks]
        shapes = np.array(walls, object)
        wide = shapely.buffer(shapes, keep, quad_segs=6, join_style=join, mitre_limit=1.5)  # type: ignore[call-overload]
        return room - shapely.union_all(wide)

    def _posts(self) -> Iterator[Spot]:
        """In the middle of each platform, and behind each wall on one that can be seen over."""
        for z in self._course.works.levels[1:]:
            room = self._rooms[z]
            for prism in self._course.works.prisms:
                if prism.platform and prism.top == z:
                    yield from self._near(room, prism.outline.centroid, z, prism.outline.radius)
                elif prism.stops(z) and prism.top < z + STATURE:
                    yield from self._near(room, prism.outline.centroid, z, 1.2)

    def _near(self, room: BaseGeometry, at: Point, z: float, within: float) -> Iterator[Spot]:
        if (spot := nearest_in(room, at)) and math.dist(spot, at) <= within:
            yield round(spot[0], 6), round(spot[1], 6), z

    def _links(self, rooms: dict[float, BaseGeometry]) -> Iterator[tuple[Spot, Spot, float]]:
        """The legs from one level to another, and their costs."""
        for deck in (prism for prism in self._course.works.prisms if prism.platform):
            sites = [(at, list(self._legs_at(at, deck.top, rooms))) for at in self._lips(deck)]
            sites.sort(key=lambda site: round(_cost_to_climb(site[1], deck.top), 3))
            chosen: list[Point] = []
            for at, legs in sites:
                if len(chosen) <= SITES and all(math.dist(at, other) > 2.5 for other in chosen):
                    chosen.append(at)
                    yield from legs

    def _lips(self, deck: Prism) -> Iterator[Point]:
        """Spots beside a platform, or beside a ladder to it, with room to go up or down."""
        course = self._course
        x, y, size = deck.circle
        ladders = [p for p in course.works.near(x, y, size) if p.has(*course.gait.ladders)]
        for prism in (*ladders, deck):
            ring = prism.outline.polygon.buffer(course.radius * 1.05 + 0.01, 3).segmentize(0.4)
            for x, y in shapely.get_coordinates(ring).round(6).tolist():
                seen = course.footing((x, y, deck.top))
                if seen.free and seen.shaft[0] < deck.top and deck.gap(x, y) < course.step:
                    yield x, y

    def _legs_at(
        self, at: Point, top: float, rooms: dict[float, BaseGeometry]
    ) -> Iterator[tuple[Spot, Spot, float]]:
        """Between a platform and the next firm ground below it, by way of one spot."""
        course = self._course
        hanging = (*at, top)
        floor = course.footing(hanging).shaft[0]
        above = next(self._near(rooms[top], at, top, course.step + 0.1), None)
        levels = [z for z in reversed(course.works.levels) if floor - EPS <= z < top]
        landings = (spot for z in levels for spot in self._near(rooms[z], at, z, course.step + 0.1))
        if not above or not (below := next(landings, None)):
            return
        foot = (*at, below[2])
        climb = list(pairwise(dict.fromkeys((below, foot, hanging, above))))
        legs = [*climb, *((end, start) for start, end in climb), (above, (*at, floor))]
        for start, end in legs:
            trip = course.follow((start, end))
            if not trip.fault:
                tests = sum(map(course.is_long, trip.feats))
                yield start, end, trip.cost + RISK * tests + EPS

    def _level_legs(self) -> Floats:
        legs = np.full((len(self.nodes),) * 2, np.inf)
        for z in self._rooms:
            rows = (self.firm & (self.spots[:, 2] == z)).nonzero()[0].tolist()
            first, second = np.array(list(combinations(rows, 2)), np.intp).reshape(-1, 2).T
            lengths = np.hypot(*(self.spots[first, :2] - self.spots[second, :2]).T)
            near = lengths <= LONGEST_LEG
            first = first[near]
            second = second[near]
            lengths = lengths[near]
            clear = self.clear(self.spots[first, :2], self.spots[second, :2], z)
            legs[first[clear], second[clear]] = lengths[clear] + EPS
            legs[second[clear], first[clear]] = lengths[clear] + EPS
        return legs

    # Reading it

    def level_of(self, z: float) -> float:
        return max(level for level in self._rooms if level <= z + EPS)

    def stands(self, spot: Spot) -> bool:
        barred = self._barred.get(spot[2])
        return barred is not None and not shapely.intersects_xy(barred, spot[0], spot[1])

    def clear(self, starts: Floats | Point, ends: Floats | Point, z: float) -> NDArray[np.bool_]:
        """Whether a base can walk each straight line at one height."""
        lines = np.stack(np.broadcast_arrays(np.atleast_2d(starts), np.atleast_2d(ends)), axis=1)
        return ~np.asarray(shapely.intersects(self._barred[z], shapely.linestrings(lines)))

    def nearest_to(self, ground: Footprint) -> Iterator[Spot]:
        """In each room of each floor, the spot that is nearest some ground."""
        for z, rooms in self._rooms.items():
            for room in polygons_in(rooms):
                x, y = shapely.get_coordinates(shapely.shortest_line(room, ground.core))[0].tolist()
                yield x, y, z

    def entry(self, spot: Spot) -> Spot:
        """The nearest spot that is on the map."""
        return self._neighbours(spot)[0]

    def _neighbours(self, spot: Spot) -> tuple[Spot, Floats]:
        """A spot's entry, and how far each node is from that in a straight line, if it is clear."""
        if spot not in self._seen:
            if len(self._seen) > 2000:
                self._seen.clear()
            z = self.level_of(spot[2])
            at = spot[:2]
            if not self.stands((*at, z)):
                at = nearest_in(self._rooms[z], at) or at
            far = np.hypot(*(self.spots[:, :2] - at).T) + EPS
            far[~self.firm | (self.spots[:, 2] != z)] = np.inf
            order = far.round(9).argsort(kind="stable")[: int(np.isfinite(far).sum())]
            costs = np.full(len(far), np.inf)
            for rows in (order[:NEIGHBOURS], order[NEIGHBOURS:]):
                if len(rows) and np.isinf(costs).all():
                    rows = rows[self.clear(at, self.spots[rows, :2], z)]
                    costs[rows] = far[rows]
            self._seen[spot] = (*at, z), costs
        return self._seen[spot]

    def from_spot(self, start: Spot) -> Floats:
        """The inches to each node."""
        costs = self._neighbours(start)[1]
        rows = np.isfinite(costs).nonzero()[0]
        inches: Floats = (costs[rows, None] + self._ways[rows]).min(axis=0, initial=np.inf)
        return inches

    def to_spot(self, end: Spot) -> Floats:
        """The inches from each node."""
        costs = self._neighbours(end)[1]
        rows = np.isfinite(costs).nonzero()[0]
        inches: Floats = (self._ways[:, rows] + costs[rows]).min(axis=1, initial=np.inf)
        return inches

    def nodes_to(self, start: Spot, node: int) -> list[int]:
        """Those on the way to one that can be reached."""
        onward = self._ways[:, node]
        path = [int((self._neighbours(start)[1] + onward).argmin())]
        while path[-1] != node and len(path) <= len(self.nodes):
            path.append(int((self._legs[path[-1]] + onward).argmin()))
        return path

    def route_to(self, start: Spot, node: int) -> Route:
        return self._route(start, self.nodes_to(start, node))

    def _route(self, start: Spot, nodes: Sequence[int], *last: Spot) -> Route:
        return tuple(
            dict.fromkeys((start, self.entry(start), *(self.nodes[n] for n in nodes), *last))
        )

    def way(self, start: Spot, end: Spot) -> tuple[Route, float] | None:
        """The shortest route, and its inches."""
        first = self.entry(start)
        last, costs = self._neighbours(end)
        if first[2] == last[2] and (first == last or self.clear(first[:2], last[:2], last[2])[0]):
            return self._route(start, (), last), math.dist(first, last)
        totals = self.from_spot(start) + costs
        if not len(totals) or np.isinf(totals[node := int(totals.round(9).argmin())]):
            return None
        return self._route(start, self.nodes_to(start, node), last), float(totals[node])


def _reflex_corners(room: BaseGeometry) -> Iterator[Point]:
    """Those that jut into a region, which are the only ones that a shortest way turns at."""
    for part in polygons_in(room.simplify(0.01)):
        part = shapely.orient_polygons(part)
        for ring in (part.exterior, *part.interiors):
            points = shapely.get_coordinates(ring)[:-1]
            ax, ay = (points - np.roll(points, 1, 0)).T
            bx, by = (np.roll(points, -1, 0) - points).T
            yield from map(tuple, points[ax * by - ay * bx < 0].round(6).tolist())


def _cost_to_climb(legs: Sequence[tuple[Spot, Spot, float]], top: float) -> float:
    """What a site costs to climb by. One that cannot be climbed comes last."""
    climbs = [cost for start, end, cost in legs if start[2] < end[2] == top]
    steps = [cost for start, end, cost in legs if start[2] == end[2]]
    return climbs[0] + sum(steps) if climbs and steps else 1000.0 - len(legs)


streets = lru_cache(maxsize=16)(Streets)
