"""The moves that are worth a look, and where each would leave a unit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sim.engine.offers import Answer
from sim.engine.table.drill import Manoeuvre
from sim.geometry.blocks import Block, swerve
from sim.geometry.plane import Floats, Point, along, bearing_to
from sim.players.games.regiments.blocks import Blocks, directions
from sim.players.games.regiments.holding import TOUCHING
from sim.players.games.regiments.worths import Worths
from sim.systems.regiments import field
from sim.systems.regiments.manoeuvres import MARCH
from sim.systems.regiments.units import Mark, Regiment

# Degrees: the wheels that a regiment tries, and the lines off its way that a nimble unit does.
WHEELS = -45, -20, 20, 45
FINE_WHEELS = -70, -50, -35, -22, -10, 10, 22, 35, 50, 70
BEARINGS = 0, -25, 25, -55, 55, -90, 90, -135, 135, 180
FINE_BEARINGS = tuple(range(-165, 181, 15))
SHORT = 0.002
"""How far a move stops short of what it would touch."""
LEAST_MOVE = 0.2
"""Inches."""
MOST_WHEEL = 80
WORTH_A_REFORM = 25
"""Degrees."""


class Order(NamedTuple):
    """Turn by `degrees`, then go `far` on a line `aside` from the new facing."""

    degrees: float
    far: float
    aside: float = 0.0
    reform: bool = False


STAY = Order(0, 0)


@dataclass
class Orders:
    """The first is to stay."""

    unit: Regiment
    move: Manoeuvre[Any]
    orders: list[Order]

    def __post_init__(self) -> None:
        block = self.move.block
        degrees, far, aside, reform = np.array(self.orders, float).T
        self.reforms = reform > 0
        facings = directions(block.facing + degrees)
        centres = complex(*block.centre) + far * directions(block.facing + degrees + aside)
        self.costs: Floats = far
        if not self.move.free:
            wheels = np.where(self.reforms, 0, degrees)
            # From the corner that it wheels about to its centre, as the unit sees it.
            arm = -block.depth / 2 + 1j * np.sign(wheels) * block.width / 2
            centres += np.where(self.reforms, 0, arm * (facings - facings[0]))
            self.costs = np.radians(np.abs(wheels)) * block.width + far * np.where(aside, 2, 1)
        self.ends = Blocks.like(block, centres, facings)

    def answer(self, row: int) -> Answer:
        order = self.orders[row]
        unit = self.unit
        if order.reform:
            facing = round((unit.facing + order.degrees) % 360, 3)
            return Answer("reform", unit.ensign, (), facing, unit.abreast)
        return self.move.order(unit.ensign, order.degrees, order.far, order.aside)


def orders_for(
    worths: Worths, unit: Regiment, move: Manoeuvre[Any], turn: float, foe: Point, fine: bool
) -> Orders:
    """`turn` would set it on its way, and `foe` is where it would like to face."""
    near = [
        other
        for other in (*worths.ours, *worths.enemies)
        if other.id != unit.id and unit.block.near(other.block, move.allowance + field.APART)
    ]
    stride = move.stride
    most = move.allowance
    paces = {stride / 2, stride, (stride + most) / 2, most}
    if worths.rules.difficult_terrain and not move.free:
        paces |= {stride - 1, most - MARCH}  # What difficult terrain would leave.
    if fine:
        paces |= {most * n / 8 for n in range(1, 8)}
    kind = _free_orders if move.free else _drilled_orders
    distances = sorted(pace for pace in paces if pace > LEAST_MOVE)
    found = kind(worths, unit, near, distances, turn, foe, fine)
    return Orders(unit, move, list(dict.fromkeys((STAY, *found, *_to_touch(worths, unit, move)))))


def _room(
    worths: Worths, unit: Regiment, near: Sequence[Regiment], start: Block, bearing: float
) -> float:
    """How far it can go before it is too close to another unit."""
    room = math.inf
    for other in near:
        keeps_apart = other.side != unit.side or worths.rules.clear_of_friends
        spare = 1.2 * field.APART if keeps_apart else 0.05  # A slanting approach needs over 1".
        room = min(room, start.run_to(other.block, bearing) - spare)
    return room


def _free_orders(
    worths: Worths,
    unit: Regiment,
    near: Sequence[Regiment],
    paces: Sequence[float],
    turn: float,
    foe: Point,
    fine: bool,
) -> Iterator[Order]:
    block = unit.block
    if not unit.has(Mark.MOVED):
        yield Order(round(swerve(block.facing, bearing_to(block.centre, foe)), 3), 0)
    for off in FINE_BEARINGS if fine else BEARINGS:
        bearing = block.facing + turn + off
        room = math.inf if unit.troop.fly else _room(worths, unit, near, block, bearing)
        for far in dict.fromkeys(min(pace, room) for pace in paces):
            if far > LEAST_MOVE:
                facing = bearing_to(along(block.centre, bearing, far), foe)
                degrees = round(swerve(block.facing, facing), 3)
                yield Order(degrees, far - SHORT, turn + off - degrees)


def _drilled_orders(
    worths: Worths,
    unit: Regiment,
    near: Sequence[Regiment],
    paces: Sequence[float],
    turn: float,
    foe: Point,
    fine: bool,
) -> Iterator[Order]:
    block = unit.block
    about = round(swerve(block.facing, bearing_to(block.centre, foe)))
    wanted = (max(-MOST_WHEEL, min(MOST_WHEEL, each)) for each in (turn, round(turn / 2), about))
    wheels = [each for each in (*wanted, *(FINE_WHEELS if fine else WHEELS)) if abs(each) > 2]
    for degrees in dict.fromkeys((0, *wheels)):
        arc = block.arc(degrees)
        if paces and arc < paces[-1]:
            yield Order(degrees, 0)
            room = _room(worths, unit, near, block.wheeled(degrees), block.facing + degrees)
            for far in dict.fromkeys(min(pace - arc, room) for pace in paces):
                if far > LEAST_MOVE:
                    yield Order(degrees, far - SHORT)
    if not unit.has(Mark.MOVED):
        far = worths.charge_range(unit).base / 2 - SHORT
        yield from (Order(0, far, aside) for aside in (90, 180, 270))
        for degrees_round in (turn, about):
            if abs(degrees_round) > WORTH_A_REFORM:
                yield Order(degrees_round, 0, reform=True)


def _to_touch(worths: Worths, unit: Regiment, move: Manoeuvre[Any]) -> Iterator[Order]:
    """Moves that end against a place that goes to the nearest."""
    block = unit.block
    for contest in worths.claims.contests:
        gap = next((gap for each, gap in contest.gaps if each.id == unit.id), 0.0)
        if contest.goal.by != "nearest" or not TOUCHING < gap < move.allowance:
            continue
        turn = round(swerve(block.facing, bearing_to(block.centre, contest.goal.area.ground.at)))
        for degrees in [turn] if move.free else dict.fromkeys((0, turn // 2, turn)):
            start = block.centred(block.centre, block.facing + degrees)
            left = move.allowance
            if not move.free:
                start = block.wheeled(degrees)
                left -= block.arc(degrees)
            far, met = field.run(worths.battle, start, start.facing, max(0, left), ())
            if met and far > SHORT:
                gap = field.APART if worths.rules.clear_of_friends else 0.0
                yield Order(degrees, far - SHORT - gap)
