"""Hits on particular models: who is under a template, and Look Out, Sir!"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.dice import Handful, Roll
from sim.geometry.plane import Floats
from sim.systems.regiments import field
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.harm import SCREEN, batter
from sim.systems.regiments.hits import Hit
from sim.systems.regiments.odds import Spread, totals
from sim.systems.regiments.options import edition
from sim.systems.regiments.sight import escort_of
from sim.systems.regiments.units import Regiment, regiment

# "Champions and characters": the rolls for Look Out, Sir! that pass a hit on.
LOOK_OUT_IN_A_UNIT = 2
LOOK_OUT_BESIDE_ONE = 4
"""Only in 8th edition."""


class Covered(NamedTuple):
    wholly: list[str]
    partly: list[str]


def covered(unit: Regiment, template: BaseGeometry) -> Covered:
    bases = field.footing(unit)
    whole = shapely.covers(template, bases)
    touched = shapely.intersects(template, bases)
    return Covered(
        [id for id, under in zip(unit.members, whole, strict=True) if under],
        [id for id, under in zip(unit.members, touched & ~whole, strict=True) if under],
    )


def template_odds(rules: Edition, wholly: int, partly: int, each: Spread) -> Floats:
    """The chance of each number of Wounds, where one hit has this spread."""
    grazed = (7 - rules.partly_under_on) / 6
    thinned = (1 - grazed + grazed * each[0], *(grazed * chance for chance in each[1:]))
    return np.convolve(totals([wholly], each)[0], totals([partly], thinned)[0])


async def caught(battle: Battle, under: Covered, side: int) -> list[str]:
    """Those that a template hits."""
    need = edition(battle).partly_under_on
    if need < 2:
        return [*under.wholly, *under.partly]
    dice = await Handful("partly under", len(under.partly), side=side, need=need)
    return [*under.wholly, *(id for id, die in zip(under.partly, dice, strict=True) if die >= need)]


async def _shielded_by(battle: Battle, unit: Regiment, name: str) -> Regiment | None:
    """The unit that takes a hit in place of a character or champion, if any does."""
    guards: Regiment | None = unit
    need = LOOK_OUT_IN_A_UNIT
    if unit.rank_and_file < SCREEN:
        guards = None if edition(battle).lone_characters_hide else escort_of(battle, unit)
        need = LOOK_OUT_BESIDE_ONE
    if not guards or await Roll("Look Out, Sir!", side=unit.side, need=need) < need:
        return None
    battle.explain(f"Look Out, Sir! One of {guards.name} takes the hit for {name}.")
    return guards


async def strike_models(
    battle: Battle, id: str, members: Sequence[str], hit: Hit, text: str, source: str
) -> None:
    """One hit on each of these members of a unit. The rank and file fall from the back."""
    unit = regiment(battle, id)
    members = [member for member in members if member in unit.members]
    ordinary = sum(not unit.troop_of(member).notable for member in members)
    for member in members:
        troop = unit.troop_of(member)
        if not troop.notable:
            continue
        now = regiment(battle, id)
        guards = await _shielded_by(battle, now, troop.name)
        if not guards:
            await batter(battle, now, 1, hit, f"{text} {troop.name}", model=member, source=source)
        elif guards.id == id:
            ordinary += 1
        else:
            await batter(battle, guards, 1, hit, f"{text} {guards.name}", source=source)
    if ordinary:
        now = regiment(battle, id)
        await batter(battle, now, ordinary, hit, f"{text} {unit.name}", source=source)
