"""From the name of a place to the ground that it stands for."""

import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.goals import Area
from sim.engine.parts import Marker, Terrain
from sim.engine.queries.rulings import DeployZone
from sim.engine.table.places import area_of, places, same_name
from sim.engine.words import spoken
from sim.geometry.bases import Footprint
from sim.geometry.buildings import WALL
from sim.geometry.outline import Outline, polygons_in
from sim.geometry.plane import EPS, Point, Size
from sim.rules.missions.format import (
    ANY_EDGE,
    EDGES,
    ENEMY_EDGE,
    ENEMY_ZONE,
    OWN_EDGE,
    OWN_ZONE,
    RELATIVE_PLACES,
    TABLE,
)
from sim.rules.missions.plan import Stated, layout
from sim.rules.missions.state import Fronts, Record

HAIR = 0.002
"""How deep an edge is, and how wide the cut that opens a ring of ground."""
THRESHOLD = WALL + 0.05
"""A base is inside a place if it reaches this far in, which is past the wall of a building."""


@dataclass(frozen=True)
class Site:
    id: str
    name: str
    area: Area
    """With no distance."""
    piece: Terrain | Marker | None = None

    def within(self, distance: float, inside: bool = False) -> Area:
        ground = self.area.ground
        if inside and ground.corners:
            ground = _inset(ground.corners)
        return Area(ground, distance, self.area.z, self.area.any_height)


@lru_cache(maxsize=256)
def _inset(outline: Outline) -> Footprint:
    inner = polygons_in(outline.polygon.buffer(-THRESHOLD, join_style="mitre"))
    return Footprint.of(Outline.around(max(inner, key=lambda p: p.area)) if inner else outline)


def _ground(id: str, name: str, outline: Outline) -> Site:
    return Site(id, name, Area(Footprint.of(outline), any_height=True))


@lru_cache(maxsize=64)
def _edge(table: Size, edge: str, name: str = "") -> Site:
    width, depth = table
    box = {
        "south": (0, 0, width, HAIR),
        "north": (0, depth - HAIR, width, depth),
        "west": (0, 0, HAIR, depth),
        "east": (width - HAIR, 0, width, depth),
    }[edge]
    return _ground(edge, name or f"the {edge} edge", Outline.box(*box))


def fronts_between(table: Size, ours: Point, theirs: Point) -> Fronts:
    """From where the first side stands to where the second does."""
    across, up = ((b - a) / size for a, b, size in zip(ours, theirs, table, strict=True))
    if abs(up) >= abs(across) - EPS:
        return Fronts(axis=1, rising=up > 0)
    return Fronts(axis=0, rising=across > 0)


def fronts_as_deployed(battle: Battle) -> Fronts | None:
    if not battle.side(0) or not battle.side(1):
        return None
    first, second = (
        (fmean(m.at[0] for m in models), fmean(m.at[1] for m in models))
        for models in (battle.side(0), battle.side(1))
    )
    return fronts_between((1, 1), first, second)


def own_edge(battle: Battle, side: int) -> str:
    """Until the fronts are known, the sides face each other as the file seats them."""
    fronts = battle.states.get((Fronts, ""))
    if not isinstance(fronts, Fronts):
        fronts = Fronts(1, battle.scenario.starts_south(0))
    low, high = ("south", "north") if fronts.axis else ("west", "east")
    return low if fronts.rising == (side == 0) else high


def is_relative(name: str) -> bool:
    """Whether a place depends on where the sides deploy."""
    return any(same_name(name, each) for each in RELATIVE_PLACES)


def sites(battle: Battle, name: str, side: int) -> list[Site]:
    """The file's own zones, terrain and markers come before the places that every table has."""
    table = battle.scenario.table
    found = [
        _ground(zone.id, zone.name or spoken(zone.id), zone.outline)
        for zone in layout(battle.scenario).zones
        if same_name(name, zone.id)
    ]
    found += [Site(p.id, p.name, area_of(battle, p, 0), p) for p in places(battle, name)]
    if found:
        return found
    if same_name(name, OWN_EDGE):
        return [_edge(table, own_edge(battle, side), "the home edge")]
    if same_name(name, ENEMY_EDGE):
        return [_edge(table, own_edge(battle, 1 - side), "the far edge")]
    if same_name(name, OWN_ZONE):
        return _deployment_zone(battle, side, "the home zone")
    if same_name(name, ENEMY_ZONE):
        return _deployment_zone(battle, 1 - side, "the far zone")
    if same_name(name, TABLE):
        return [_ground(TABLE, "the table", Outline.box(0, 0, *table))]
    every = same_name(name, ANY_EDGE)
    return [_edge(table, edge) for edge in EDGES if every or same_name(name, edge)]


def _deployment_zone(battle: Battle, side: int, name: str) -> list[Site]:
    """Nothing, in a game that deploys without zones."""
    zones = battle.gather(DeployZone(side, at_the_start=True))
    return [_ground(f"zone-{side}", name, zones[-1].outline)] if zones else []


def sites_of(battle: Battle, goal: Stated, side: int) -> list[Site]:
    found = sites(battle, goal.entry.place, side) if goal.entry.place else []
    chosen = battle.state(Record, goal.id).places
    return found if chosen is None else [site for site in found if site.id in chosen]


def area_for(goal: Stated, site: Site) -> Area:
    return site.within(goal.entry.distance, goal.entry.inside)


def nearest_the_centre(battle: Battle, found: list[Site], number: int) -> list[Site]:
    width, depth = battle.scenario.table
    centre = width / 2, depth / 2
    return sorted(found, key=lambda site: round(math.dist(site.area.ground.at, centre), 6))[:number]


def region_of(table: Size, grounds: tuple[Footprint, ...], distance: float) -> BaseGeometry:
    """The part of the table that is within a distance of some ground."""
    grown = [ground.core.buffer(distance + ground.padding, 8) for ground in grounds]
    return shapely.union_all(grown) & shapely.box(0, 0, *table)


def one_outline(region: BaseGeometry) -> Outline | None:
    """Of its largest part. An outline has no holes, so a ring is cut through to each."""
    if not (parts := polygons_in(region)):
        return None
    shape = max(parts, key=lambda part: round(part.area, 6))
    while shape.interiors:
        hole = shapely.Polygon(shape.interiors[0])
        corner = shapely.Point(shape.bounds[:2])
        cut = shapely.shortest_line(hole, corner).buffer(HAIR / 2, cap_style="square")
        shape = max(polygons_in(shape - cut), key=lambda part: part.area)
    return Outline.around(polygons_in(shape.simplify(HAIR / 20))[0])
