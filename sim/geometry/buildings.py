"""A building, made from any outline: walls with doorways and windows, floors, and a ladder."""

import math
from collections.abc import Iterator
from itertools import pairwise

import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from sim.geometry.outline import Outline, polygons_in
from sim.geometry.plane import Point, Pose, bearing_to, between
from sim.geometry.prisms import LADDER, OBSTACLE, PLATFORM, Prism

# All in inches.
STOREY = 3.0
WALL = 0.3
BOARDS = 0.2
"""How thick a floor is."""
OPENING = 1.7
"""The width of a doorway or window, which a 40 mm base fits through."""
SILL = 1.0
LINTEL = 2.3
BAY = 5.0
"""About how much wall there is to each opening."""
WELL = 2.0
"""The side of the hole in each floor that the ladder goes up through."""
STANDING_ROOM = 0.5
"""The radius of the base that must fit inside, and on each floor."""

MOST_OPENINGS = 8
WALL_NAME = "wall"
SILL_NAME = "sill"
LINTEL_NAME = "lintel"


class TooSmall(ValueError):
    """Says what there is no room for."""


def building(outline: Outline, floors: int) -> list[Prism]:
    """It is open to the sky. The ground floor is the table."""
    rooms = polygons_in(outline.polygon.buffer(-WALL, join_style="mitre"))
    if len(rooms) != 1 or not _has_room(rooms[0], STANDING_ROOM):
        raise TooSmall("one room that a model can stand in")
    room = rooms[0]
    walls = outline.polygon - room
    openings = _openings(outline.polygon, room, walls)
    if not openings:
        raise TooSmall("a doorway")
    top = floors * STOREY
    piers = polygons_in(walls - shapely.union_all(openings).buffer(1e-4, join_style="mitre"))
    parts = [_part(pier, 0, top, WALL_NAME, OBSTACLE) for pier in piers if pier.area > 0.01]
    doorways = openings[0], max(openings, key=lambda each: round(each.distance(openings[0]), 3))
    for opening in openings:
        parts += _above(opening, floors, doorway=opening in doorways)
    if floors > 1:
        parts += _upstairs(room, floors, doorways)
    return parts


def _part(shape: Polygon, bottom: float, top: float, name: str, *types: str) -> Prism:
    return Prism(Outline.around(_simplified(shape, 1e-3)), bottom, top, types, name)


def _simplified(shape: Polygon, tolerance: float) -> Polygon:
    return polygons_in(shape.simplify(tolerance))[0]


def _corners(shape: Polygon) -> list[Point]:
    """With the first again at the end."""
    return [(x, y) for x, y in _simplified(shape, 0.05).exterior.coords]


def _has_room(shape: BaseGeometry, radius: float) -> bool:
    return not shape.buffer(-radius).is_empty


def _openings(outside: Polygon, room: Polygon, walls: BaseGeometry) -> list[Polygon]:
    """The stretches of wall that are cut away, those in the longest walls first."""
    found: list[Polygon] = []
    for at, bearing in _sites(outside):
        cut = _box(Pose(at, bearing), (-2 * WALL, 2 * WALL), (-OPENING / 2, OPENING / 2))
        pieces = polygons_in(walls & cut)
        if len(pieces) != 1 or any(pieces[0].distance(other) < WALL for other in found):
            continue
        if (room & cut).area > OPENING * WALL / 4:
            found.append(pieces[0])
    return found[:MOST_OPENINGS]


def _sites(outside: Polygon) -> list[tuple[Point, float]]:
    """Spots on the outline, each with the bearing of the wall there."""
    sides = sorted(pairwise(_corners(outside)), key=lambda side: -round(math.dist(*side), 3))
    bay = max(BAY, outside.length / MOST_OPENINGS)
    sites = []
    for start, end in sides:
        length = math.dist(start, end)
        if length >= OPENING + 2 * WALL:
            bays = max(1, round(length / bay))
            shares = ((n + 0.5) / bays for n in range(bays))
            sites += [(between(start, end, share), bearing_to(start, end)) for share in shares]
    return sites or list(_sites_on_a_curve(outside))


def _sites_on_a_curve(outside: Polygon) -> Iterator[tuple[Point, float]]:
    ring = outside.exterior
    number = min(4, int(ring.length // (2 * OPENING)))
    for n in range(number):
        far = n * ring.length / number
        before, at, after = (
            ring.interpolate((far + step) % ring.length).coords[0]
            for step in (-OPENING / 2, 0, OPENING / 2)
        )
        yield (at[0], at[1]), bearing_to((before[0], before[1]), (after[0], after[1]))


def _box(pose: Pose, across: tuple[float, float], ahead: tuple[float, float]) -> Polygon:
    return Outline.box(across[0], ahead[0], across[1], ahead[1]).placed(pose).polygon


def _above(opening: Polygon, floors: int, doorway: bool) -> Iterator[Prism]:
    """The wall that is left under and over the windows of one bay."""
    if not doorway:
        yield _part(opening, 0, SILL, SILL_NAME, OBSTACLE)
    for floor in range(floors):
        next_sill = SILL if floor + 1 < floors else 0
        top = (floor + 1) * STOREY + next_sill
        yield _part(opening, floor * STOREY + LINTEL, top, LINTEL_NAME, OBSTACLE)


def _upstairs(room: Polygon, floors: int, doorways: tuple[Polygon, Polygon]) -> list[Prism]:
    """The ladder stands in a corner, out of the doorways."""
    corners = _corners(room)
    sides = [*pairwise(corners), *pairwise(reversed(corners))]
    doors = shapely.union_all(doorways)
    sides.sort(key=lambda side: -round(doors.distance(shapely.Point(side[0])), 3))
    for corner, onward in sides:
        pose = Pose(corner, bearing_to(corner, onward))
        well = _box(pose, (-WELL, WELL), (-WELL, WELL))
        decks = polygons_in(room - well)
        wells = polygons_in(room & well)
        if len(decks) != 1 or len(wells) != 1 or decks[0].interiors:
            continue
        reach = LineString([pose.place((0, 0.3)), pose.place((0, 1.3))])
        ladders = polygons_in(room & reach.buffer(0.2, cap_style="flat"))
        if len(ladders) != 1 or ladders[0].area < 0.05:
            continue
        if _has_room(decks[0], STANDING_ROOM) and _has_room(wells[0] - ladders[0], STANDING_ROOM):
            heights = [floor * STOREY for floor in range(1, floors)]
            return [
                *(_part(decks[0], z - BOARDS, z, "floor", PLATFORM) for z in heights),
                _part(ladders[0], 0, heights[-1], "ladder", OBSTACLE, LADDER),
            ]
    raise TooSmall("a ladder and a floor above")
