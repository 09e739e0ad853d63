"""A cannon ball: where it lands, how it bounces, and whom it strikes on the way."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import shapely

from sim.engine.battle import Battle
from sim.engine.words import inches
from sim.geometry.plane import Floats, Point, along, bearing_to, off_line
from sim.systems.regiments import field
from sim.systems.regiments.aiming import Aim
from sim.systems.regiments.artillery import (
    ARTILLERY_DIE,
    INCHES,
    artillery_die,
    middle_member,
    misfire,
    units_outdoors,
)
from sim.systems.regiments.fights import is_flank
from sim.systems.regiments.hills import HILL
from sim.systems.regiments.odds import harm_of_hit, mixed, totals
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import Kit
from sim.systems.regiments.sight import View
from sim.systems.regiments.templates import strike_models
from sim.systems.regiments.units import Regiment

JUST_INSIDE = 0.1
"""A gunner aims so that some roll would land the ball this far onto the first base."""


class Crossing(NamedTuple):
    """A base on the line of fire, in inches from the muzzle. `row` is its rank, or its file."""

    near: float
    far: float
    unit: Regiment
    member: str
    row: int


class Line(NamedTuple):
    crossings: list[Crossing]
    walls: list[tuple[float, float]]
    hills: list[float]
    """Where each begins."""

    def struck(self, lands: float, bounces: float) -> list[Crossing]:
        """One a rank, from where the ball lands until it is spent or something stops it."""
        if any(near <= lands <= far for near, far in self.walls):
            return []
        stops = [*(near for near, _ in self.walls), *self.hills]
        end = min([lands + bounces, *(stop for stop in stops if stop > lands)])
        rows: dict[tuple[str, int], Crossing] = {}
        for each in self.crossings:
            if each.far >= lands and each.near <= end:
                rows.setdefault((each.unit.id, each.row), each)
                if each.unit.troop.monster:
                    break
        return list(rows.values())


def _crossings(unit: Regiment, muzzle: Point, bearing: float) -> Iterator[Crossing]:
    """The line is clipped to each base, along each of the unit's two axes in turn."""
    start = unit.block.local(muzzle)
    next_inch = unit.block.local(along(muzzle, bearing, 1))
    halves = unit.troop.base.width / 2, unit.troop.base.depth / 2
    from_a_flank = is_flank(unit.block.face_to(muzzle))
    for number, spot in enumerate(unit.spots):
        near, far = 0.0, math.inf
        for axis, half in enumerate(halves):
            step = next_inch[axis] - start[axis] or 1e-12
            edges = [(spot[axis] + side * half - start[axis]) / step for side in (-1, 1)]
            near, far = max(near, min(edges)), min(far, max(edges))
        if near < far:
            rank, file = unit.slot(number)
            yield Crossing(near, far, unit, unit.members[number], file if from_a_flank else rank)


def _line(battle: Battle, gun: Regiment, muzzle: Point, bearing: float, length: float) -> Line:
    end = along(muzzle, bearing, length)
    units = [
        unit
        for unit in units_outdoors(battle)
        if unit.id != gun.id and off_line(unit.block.centre, muzzle, end) < unit.block.radius
    ]
    crossings = [each for unit in units for each in _crossings(unit, muzzle, bearing)]
    line = Line(sorted(crossings, key=lambda each: round(each.near, 9)), [], [])
    for piece in (*field.walls(battle), *battle.pieces(HILL)):
        if off_line(piece.at, muzzle, end) > piece.shape.radius:
            continue
        part = shapely.intersection(shapely.LineString([muzzle, end]), piece.shape.polygon)
        if fars := [math.dist(muzzle, at) for at in shapely.get_coordinates(part).tolist()]:
            if piece.kind == HILL:
                line.hills.append(min(fars))
            else:
                line.walls.append((min(fars), max(fars)))
    return line


@dataclass
class Cannonball(Aim):
    line: Line
    point: float
    """How far from the muzzle it is aimed."""
    short: float
    """How far that is before the target."""

    @cached_property
    def hits(self) -> Counter[int]:
        """Of the 30 rolls that are no misfire, how many strike so many of the target."""
        rolls = product(INCHES, ARTILLERY_DIE.values())
        struck = (self.line.struck(self.point + lands, bounces) for lands, bounces in rolls)
        return Counter(sum(each.unit.id == self.target.id for each in row) for row in struck)

    def lines(self) -> list[str]:
        return [f"Aimed {inches(self.short, 0)} short", "It hits one model a rank"]

    def odds(self, battle: Battle) -> Floats:
        each = harm_of_hit(edition(battle), self.hit(battle), self.defence(battle)).felled
        misfires = Counter({0: len(ARTILLERY_DIE)})
        ways = self.hits + misfires
        return mixed([(totals([hits], each)[0], n / ways.total()) for hits, n in ways.items()])

    async def fire(self, battle: Battle, deed: str) -> None:
        unit = self.unit
        lands = await artillery_die("lands", unit.side)
        if not lands:
            await misfire(battle, unit.id)
            return
        bounces = await artillery_die("bounces", unit.side)
        struck = self.line.struck(self.point + lands, bounces)
        flight = f'bounces {bounces}"' if bounces else "does not bounce"
        text = (
            f"{unit.does(deed)} {self.target.name}, aiming {inches(self.short, 0)} short. "
            f'The ball lands {lands}" on and {flight}{"." if struck else ", hitting nobody."}'
        )
        battle.record("shot", text, side=unit.side)
        for id in dict.fromkeys(each.unit.id for each in struck):
            members = [each.member for each in struck if each.unit.id == id]
            hit = self.hit(battle)
            await strike_models(battle, id, members, hit, "The ball strikes", unit.ensign)


def lay(battle: Battle, gun: Regiment, target: Regiment, view: View, weapon: Kit) -> Aim | None:
    """Through the middle of the target, at the point that hits the most of it."""
    middle = middle_member(target)
    muzzle = gun.block.nearest(middle)
    line = _line(battle, gun, muzzle, bearing_to(muzzle, middle), weapon.range + 2 * max(INCHES))
    first = next((each.near for each in line.crossings if each.unit.id == target.id), None)
    if first is None:
        return None
    points = dict.fromkeys(max(0.0, min(weapon.range, first + JUST_INSIDE - n)) for n in INCHES)
    aims = [Cannonball(gun, target, view, weapon, line, point, first - point) for point in points]
    return max(aims, key=lambda aim: sum(aim.hits.elements()))
