"""Entering and leaving a building, and being posted in one before the battle."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.moments import OfferGarrison
from sim.engine.offers import Offer, Option, Preview, barred
from sim.engine.parts import Model, Terrain
from sim.engine.queries.rulings import Garrison, Garrisons
from sim.engine.saved import saved
from sim.engine.table.drill import PlaceUnit
from sim.engine.words import count, inches, inches_over
from sim.geometry.bases import Footprint
from sim.geometry.blocks import Block
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point, bearing_to
from sim.geometry.room import centres_inside, without
from sim.systems.regiments import field
from sim.systems.regiments.buildings import (
    buildings,
    in_the_open,
    inside,
    walls_of,
    why_not_garrison,
)
from sim.systems.regiments.manoeuvres import allowance
from sim.systems.regiments.travel import relocate
from sim.systems.regiments.troops import Category
from sim.systems.regiments.units import (
    Mark,
    Regiment,
    bases,
    dressed,
    every_regiment,
    form_up,
    regiment,
    regiments,
)

DOORSTEP = 2.0
"""A unit that leaves a building forms up within so many inches of it."""
IN_VIEW = 12.0
"""A unit is told why it cannot enter a building that is this near."""


def garrisons(battle: Battle, _: Garrisons) -> Iterator[Garrison]:
    for unit in regiments(battle):
        if unit.building:
            yield Garrison(unit.building, unit.side, unit.members)


def occupy(battle: Battle, unit: Regiment, building: Terrain, deed: str) -> None:
    parts = dressed(battle, inside(battle, unit, building))
    text = f"{unit.does(deed)} {building.name}."
    battle.record("garrison", text, *parts, side=unit.side, key=True)


async def offer_garrison(battle: Battle, moment: OfferGarrison) -> None:
    building = battle.terrain.get(moment.building)
    if not building:
        return
    formed = {unit.id: unit for unit in every_regiment(battle)}
    army = [formed.get(unit.id, unit) for unit in form_up(battle.force(moment.side))]
    able = [
        unit
        for unit in army
        if unit.troop.category == Category.CORE
        and 0 < unit.size <= moment.most
        and not unit.placed
        and not why_not_garrison(battle, unit, building)
    ]
    offers: list[Offer[Regiment | None]] = [
        Option(f"garrison {unit.id}", unit.name, unit, hint=count(unit.size, "model"))
        for unit in able
    ]
    offers.append(Option("empty", "Leave it empty", None, passes=True))
    prompt = f"One Core infantry unit of at most {moment.most} may start in {building.name}"
    if unit := await Decision(moment.side, "garrison", prompt, offers, about=building.id):
        battle.explain("It may not choose to leave in the first round.")
        occupy(battle, unit.marked(Mark.POSTED), building, "garrison")
    else:
        if not able:
            battle.explain(f"No Core infantry unit of at most {moment.most} fits inside.")
        battle.record("garrison", f"{building.name} starts empty.", side=moment.side)


# Entering


def why_not_enter(battle: Battle, unit: Regiment, building: Terrain) -> str:
    if reason := why_not_garrison(battle, unit, building):
        return reason
    if unit.has(Mark.MARCHED):
        return "it has marched"
    walls = walls_of(battle, building)
    gap = unit.block.gap(walls)
    left, _ = allowance(battle, unit)
    if gap > left + EPS:
        return f"{inches_over(gap, left)} is beyond the {inches(left)} that it may walk"
    if gap <= field.APART + field.NO_MOVE:
        return ""
    if not unit.nimble and not unit.block.faces(walls):
        return "outside its front arc"
    return _in_the_way(battle, unit, building, walls)


def _in_the_way(battle: Battle, unit: Regiment, building: Terrain, walls: Block) -> str:
    """Ground that would slow or harm it must be crossed by an ordinary move."""
    door = walls.nearest(unit.block.nearest(walls.centre))
    start = unit.block.nearest(door)
    lane = Block(door, bearing_to(start, door), unit.troop.base.width, math.dist(start, door))
    for other in field.others(battle, unit.id):
        if lane.overlaps(other.block):
            return f"{other.name} would be in the way"
    for piece in battle.terrain.values():
        hinders = piece.traits.impassable or piece.kind in field.DIFFICULT
        if hinders and piece is not building and lane.outline.overlaps(piece.shape):
            return f"{piece.name} is in between, so it must move up to the walls first"
    return ""


def ways_in(battle: Battle, unit: Regiment) -> Iterator[Offer[Step]]:
    for building in buildings(battle):
        walls = walls_of(battle, building)
        if not unit.troop.infantry or not unit.block.within(IN_VIEW, walls):
            continue
        key = f"enter {building.id}"
        label = f"Enter {building.name}"
        if reason := why_not_enter(battle, unit, building):
            yield barred(key, label, reason)
            continue
        yield Option(
            key,
            label,
            Enter(unit.id, building.id),
            hint=inches(unit.block.gap(walls)),
            spot=building.shape.polygon,
            explain=partial(_as_garrison, battle, unit, building),
        )


def _as_garrison(battle: Battle, unit: Regiment, building: Terrain) -> Preview:
    lines = ["Hard cover, and sight all round", "Steadfast against an assault"]
    ghosts = bases(battle, inside(battle, unit, building))
    return Preview(f"Enter {building.name}", lines, ghosts=ghosts)


@saved("regiments.enter")
class Enter(Step):
    unit: str
    building: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit).marked(Mark.MOVED).marked(Mark.DONE)
        occupy(battle, unit, battle.terrain[self.building], "enter")


# Leaving


def why_not_leave(battle: Battle, unit: Regiment) -> str:
    posted = unit.has(Mark.POSTED) and battle.clock.round <= 1
    return "it must hold the building through round 1" if posted else ""


def _outside(garrison: Regiment, at: Point, facing: float | None) -> Regiment:
    ranked = in_the_open(garrison)
    return ranked.at(ranked.block.centred(at, facing))


def _doorstep(battle: Battle, garrison: Regiment) -> BaseGeometry:
    """The centres at which it could form up, facing as it does."""
    body = Footprint.of(_outside(garrison, (0, 0), None).block.outline)
    table = centres_inside(body, Outline.box(0, 0, *battle.scenario.table), 1e-4)
    too_far = without(table, body, [Footprint.of(garrison.block.outline)], DOORSTEP - 0.05)
    near_enough = shapely.difference(table, too_far)
    return without(near_enough, body, field.solids(battle), field.APART + 1e-3)


def way_out(battle: Battle, garrison: Regiment) -> Offer[Step]:
    label = f"Leave {battle.terrain[garrison.building].name}"
    if reason := why_not_leave(battle, garrison):
        return barred("leave", label, reason)
    room = _doorstep(battle, garrison)
    if room.is_empty:
        return barred("leave", label, "there is no room outside")

    def objection(at: Point, facing: float | None) -> str | None:
        unit = _outside(garrison, at, facing)
        if not unit.block.within(DOORSTEP, garrison.block):
            return f"{unit.name} must form up within {inches(DOORSTEP)} of the building"
        return field.crowding(battle, unit, unit.block) or None

    def then(at: Point, facing: float | None) -> Step:
        return ComeOut(garrison.id, at, garrison.facing if facing is None else facing)

    def ghosts(at: Point, facing: float | None) -> Sequence[Model]:
        return bases(battle, _outside(garrison, at, facing))

    ensign = battle.models[garrison.ensign].but(z=0.0)
    return PlaceUnit(
        "leave", label, ensign, lambda: room, objection, then, turns=True, ghosts=ghosts
    )


@saved("regiments.come-out")
class ComeOut(Step):
    unit: str
    to: Point
    facing: float

    async def run(self, battle: Battle) -> None:
        garrison = regiment(battle, self.unit)
        unit = _outside(garrison, self.to, self.facing).marked(Mark.MOVED).marked(Mark.DONE)
        text = f"{unit.does('leave')} {battle.terrain[garrison.building].name}."
        await relocate(battle, unit, [unit.block], "garrison", text, pace="walk")
