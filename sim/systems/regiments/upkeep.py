"""Keeping formations and combats true after casualties, moving terrain and the referee."""

import math

from sim.engine.battle import Battle, Step
from sim.engine.moments import Displaced
from sim.engine.parts import RESERVE, Model
from sim.engine.saved import saved
from sim.engine.words import listed
from sim.geometry.bases import Footprint
from sim.geometry.blocks import Block
from sim.geometry.room import nearest_free
from sim.systems.regiments import field
from sim.systems.regiments.approach import align
from sim.systems.regiments.buildings import in_the_open, walls_of
from sim.systems.regiments.fights import Fights, face_against, parted
from sim.systems.regiments.hooks import Entered
from sim.systems.regiments.travel import move_cues
from sim.systems.regiments.troops import Troop, troop_of
from sim.systems.regiments.units import (
    BADGES,
    Regiment,
    dressed,
    every_regiment,
    form_up,
    models_of,
    regiment,
    regiments,
)
from sim.systems.regiments.victory import CheckWipeout


def free_spot(battle: Battle, unit: Regiment, clearance: float = 0.0) -> Regiment | None:
    """The unit at the nearest place where there is room for it."""
    if unit.building:
        return unit
    if not clearance and not field.overlap(battle, unit.block, field.others(battle, unit.id)):
        return unit
    body = Footprint.of(unit.block.outline)
    solids = field.solids(battle, unit.id)
    spot = nearest_free(body, battle.scenario.table, solids, clearance=max(clearance, 0.01))
    return unit.at(unit.block.centred(spot)) if spot else None


async def close_gaps(battle: Battle) -> None:
    """Where casualties have opened a gap, whoever is free to moves up. Other pairs are parted."""
    for pair in parted(battle):
        for id, other in (pair, pair[::-1]):
            unit, foe = regiment(battle, id), regiment(battle, other)
            fights_nobody_else = battle.state(Fights).foes(id) == [other]
            if not fights_nobody_else or unit.building or not unit.on_table or not foe.on_table:
                continue
            if block := align(battle, unit, unit.block, foe, face_against(foe, unit)):
                text = f"{unit.does('close')} the gap."
                parts = dressed(battle, unit.at(block))
                cues = move_cues(unit, [unit.block, block])
                battle.record("close", text, *parts, side=unit.side, cues=cues)
                await _announce(battle, unit.id)
                break
    _part(battle, "")


@saved("regiments.close-gaps")
class CloseGaps(Step):
    async def run(self, battle: Battle) -> None:
        await close_gaps(battle)


def _part(battle: Battle, rule: str) -> None:
    if broken := parted(battle):
        pairs = tuple(pair for pair in battle.state(Fights).pairs if pair not in broken)
        names = [listed([regiment(battle, id).name for id in pair]) for pair in broken]
        text = f"The combat ends between {'; '.join(names)}: they are parted."
        battle.record("parted", text, Fights(pairs), rules=[rule])


async def _announce(battle: Battle, id: str) -> None:
    pieces = field.within(battle, regiment(battle, id))
    if ids := tuple(piece.id for piece in pieces if piece.id in battle.terrain):
        await battle.fire(Entered(id, ids))


def evict_from_lost_buildings(battle: Battle) -> None:
    """A referee may move or remove a building, and then its garrison forms up where it was."""
    for unit in regiments(battle):
        if not unit.building:
            continue
        building = battle.terrain.get(unit.building)
        if building and math.dist(walls_of(battle, building).front, unit.front) < 1e-6:
            continue
        ranked = in_the_open(unit)
        ranked = ranked.at(ranked.block.centred(unit.block.centre))
        _dress(battle, ranked)


def _dress(battle: Battle, unit: Regiment) -> None:
    if unit.on_table and (placed := free_spot(battle, unit)):
        battle.note(f"{unit.does('dress')} the ranks.", *dressed(battle, placed))
    else:
        off = [model.but(where=RESERVE) for model in models_of(battle, unit)]
        battle.note(f"{unit.does('are')} off the table.", unit.but(placed=False), *off)


async def after_displacement(battle: Battle, moment: Displaced) -> None:
    """A unit follows whichever of its models was moved, and closes ranks over any removed."""
    evict_from_lost_buildings(battle)
    touched: dict[str, list[Model]] = {}
    for model in (battle.models[id] for id in moment.models):
        if isinstance(model.profile, Troop):
            touched.setdefault(model.unit or model.id, []).append(model)
    known = {unit.id: unit for unit in every_regiment(battle)}
    gaps = False
    for id, models in touched.items():
        before = known.get(id) or form_up(models)[0].but(members=(), heroes=())
        unit = _follow(before, models)
        gaps |= unit.size != before.size
        _dress(battle, unit)
    if gaps:
        await close_gaps(battle)
    _part(battle, moment.rule)
    for id in touched:
        await _announce(battle, id)
    if touched:
        battle.then(CheckWipeout())


def _follow(unit: Regiment, models: list[Model]) -> Regiment:
    """A unit brought into line with some of its models, which have been moved, removed or added."""
    standing = [model for model in models if model.on_table]
    members = [model for model in standing if model.id in unit.members]
    if unit.placed:
        for model in members:
            unit = _with_badges_of(unit, model)
    if unit.building and not all(_at_its_post(unit, model) for model in standing):
        unit = in_the_open(unit)
    if members and not unit.building:
        unit = led_by(unit, members[0])
    unit = unit.less(m.id for m in models if not m.on_table and m.id in unit.members)
    for model in standing:
        if model.id not in unit.members:
            unit = _restored(unit, model)
    return unit


def _with_badges_of(unit: Regiment, model: Model) -> Regiment:
    """A badge that the referee has put on a model, or taken off it, is its whole unit's."""
    for badge in BADGES:
        expected = model.id == unit.ensign and unit.has(badge)
        if model.has(badge) != expected:
            unit = unit.marked(badge, model.has(badge))
    return unit


def _restored(unit: Regiment, model: Model) -> Regiment:
    """With a model that has been brought back."""
    troop = troop_of(model)
    joined = troop.character and troop.id == model.id and troop != unit.troop
    heroes = (*unit.heroes, troop) if joined else unit.heroes
    unit = unit.but(members=(*unit.members, model.id), heroes=heroes)
    return led_by(unit, model) if unit.size == 1 else unit


def _at_its_post(garrison: Regiment, model: Model) -> bool:
    if model.id not in garrison.members:
        return False
    spot = garrison.spots[garrison.members.index(model.id)]
    return math.dist(garrison.block.place(*spot), model.at) < 1e-6


def led_by(unit: Regiment, model: Model) -> Regiment:
    """A unit moved so that one of its members is in its place where it stands."""
    right, ahead = unit.spots[unit.members.index(model.id)]
    front = Block(model.at, model.facing, 0, 0).place(-right, -ahead)
    if unit.placed and math.dist(front, unit.front) < 1e-8 and model.facing == unit.facing:
        return unit
    return unit.at(Block(front, model.facing, 0, 0))
