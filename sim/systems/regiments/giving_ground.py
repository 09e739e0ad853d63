"""Giving Ground, and following up."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sim.engine.battle import Battle, Step
from sim.engine.saved import saved
from sim.engine.words import inches
from sim.geometry.plane import EPS, bearing_to, heading
from sim.systems.regiments import field
from sim.systems.regiments.fights import CONTACT, Fights, engaged, face_against, opponents
from sim.systems.regiments.harm import destroy
from sim.systems.regiments.travel import move_cues, relocate
from sim.systems.regiments.units import Mark, Regiment, regiment, regiments

GIVE_GROUND_INCHES = 2.0


class Shift(NamedTuple):
    """A move in a straight line, with no change of facing."""

    bearing: float
    far: float


@saved("regiments.give-ground")
class GiveGround(Step):
    """`following` pairs each winner that follows up with the loser that it follows."""

    losers: tuple[str, ...]
    following: tuple[tuple[str, str], ...]

    async def run(self, battle: Battle) -> None:
        fought = battle.state(Fights)
        shifts = {}
        for id in self.losers:
            if shift := await _give_ground(battle, regiment(battle, id)):
                shifts[id] = shift
        waiting = {winner: shifts[loser] for winner, loser in self.following if loser in shifts}
        while waiting:
            # One follower may stand in another's way, so the one with the most room goes first.
            id = max(waiting, key=lambda id: _room(battle, regiment(battle, id), waiting[id]))
            await _follow_up(battle, regiment(battle, id), waiting.pop(id), fought)


def _away(unit: Regiment, foes: Sequence[Regiment]) -> float | None:
    """The bearing directly away from every side that is fought. Opposite sides cancel out."""
    sides = [heading(unit.facing + face) for face in sorted({face_against(unit, f) for f in foes})]
    east = -sum(x for x, _ in sides)
    north = -sum(y for _, y in sides)
    return bearing_to((0, 0), (east, north)) if math.hypot(east, north) > EPS else None


def _room(battle: Battle, unit: Regiment, shift: Shift) -> float:
    """How much of a shift a unit makes before it touches another, or impassable terrain."""
    rest = field.others(battle, unit.id)
    return round(field.run(battle, unit.block, shift.bearing, shift.far, rest)[0], 9)


def _retreat(battle: Battle, unit: Regiment, foes: Sequence[Regiment]) -> Shift | None:
    """How a unit Gives Ground, unless it cannot break contact with every foe."""
    bearing = _away(unit, foes)
    if bearing is None:
        return None
    block = unit.block
    enemies = [enemy.block for enemy in regiments(battle, 1 - unit.side) if enemy not in foes]
    limits = [(enemy, min(field.APART, block.gap(enemy))) for enemy in enemies]

    def keeps_apart(far: float) -> bool:
        end = block.slid(bearing, far)
        return all(end.gap(enemy) >= least - EPS / 2 for enemy, least in limits)

    far = field.furthest(_room(battle, unit, Shift(bearing, GIVE_GROUND_INCHES)), keeps_apart)
    if any(foe.block.within(CONTACT, block.slid(bearing, far)) for foe in foes):
        return None
    return Shift(bearing, far)


async def _give_ground(battle: Battle, unit: Regiment) -> Shift | None:
    """Gives the move that it made, if it is still there to be followed."""
    foes = opponents(battle, unit)
    if not foes:
        return None
    shift = _retreat(battle, unit, foes)
    if not shift:
        text = f"{unit.name} cannot break contact, and {unit.verb('stay')} locked in combat."
        hemmed = _away(unit, foes) is None
        battle.explain(
            "It is fought on opposite sides." if hemmed else "There is no room behind it."
        )
        battle.record("break", text, side=unit.side)
        return None
    route = [unit.block, unit.block.slid(*shift)]
    if not route[-1].on_table(battle.scenario.table):
        text = f"{unit.does('give ground')} off the table, and {unit.verb('are')} destroyed."
        last = unit.at(field.at_the_edge(battle, unit.block, *shift))
        await destroy(battle, last, text, cues=move_cues(unit, route))
        return None
    text = f"{unit.does('give ground')} {inches(shift.far)}."
    if shift.far < GIVE_GROUND_INCHES - field.NO_MOVE:
        rest = field.others(battle, unit.id)
        room, met = field.run(battle, unit.block, shift.bearing, GIVE_GROUND_INCHES, rest)
        cause = 'it must keep 1" from other enemies'
        if met and room <= shift.far + EPS:
            cause = f"{met.name} would be in the way"
        battle.explain(f"It stops short of {inches(GIVE_GROUND_INCHES)}: {cause}.")
    fights = battle.state(Fights).left_by(unit.id)
    await relocate(battle, _afresh(unit), route, "give-ground", text, fights, pace="walk")
    return shift


async def _follow_up(battle: Battle, unit: Regiment, shift: Shift, fought: Fights) -> None:
    """Make the same move as the loser, or as much of it as there is room for."""
    if not unit.on_table or engaged(battle, unit):
        return
    block = unit.block
    end = field.at_the_edge(battle, block, shift.bearing, _room(battle, unit, shift))
    foes = [regiment(battle, id) for id in fought.foes(unit.id)]
    met = [f for f in foes if f.on_table and not f.fleeing and end.within(CONTACT, f.block)]
    fights = battle.state(Fights)
    for foe in met:
        fights = fights.joined(unit.id, foe.id)
    text = f"{unit.does('follow up')}."
    if not met:
        far = field.furthest(
            math.dist(block.front, end.front),
            lambda far: not field.crowding(battle, unit, block.slid(shift.bearing, far), block),
        )
        if blocker := field.too_close_to(battle, unit, block.slid(shift.bearing, far + 0.1), block)[
            0
        ]:
            battle.explain(f"It can come no closer to {blocker}.")
        if far < field.NO_MOVE:
            battle.record("follow-up", f"{unit.does('have')} no room to follow up.", side=unit.side)
            return
        end = block.slid(shift.bearing, far)
        text = f"{unit.does('follow up')} {inches(far)}, but cannot regain contact."
    if met and any("followed up" in troop.conditions for troop in unit.troops):
        unit = unit.marked(Mark.FOLLOWED)
    await relocate(battle, _afresh(unit), [block, end], "follow-up", text, fights, pace="walk")


async def give_ground_from(battle: Battle, unit: Regiment, bearing: float) -> None:
    """Give Ground out of combat, as far as there is room."""
    far = 0.0 if unit.building else _room(battle, unit, Shift(bearing, GIVE_GROUND_INCHES))
    far = max(0.0, field.back_off(battle, unit, unit.block, bearing, far, unit.block)[0])
    route = [unit.block, unit.block.slid(bearing, far)]
    text = f"{unit.does('give ground')} {inches(far)}."
    await relocate(battle, _afresh(unit), route, "give-ground", text, pace="walk")


def _afresh(unit: Regiment) -> Regiment:
    """This is a move of its own, so dangerous terrain that was tested earlier is tested again."""
    return unit.but(tested=())
