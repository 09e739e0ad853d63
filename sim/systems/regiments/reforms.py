"""Changing a unit's facing and frontage on the spot."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.errors import Refused
from sim.engine.offers import Answer, Offer, Option, Preview
from sim.engine.table.drill import Reform
from sim.engine.words import count
from sim.geometry.blocks import swerve
from sim.geometry.plane import EPS
from sim.systems.regiments import field
from sim.systems.regiments.nerve import in_column, rank_bonus
from sim.systems.regiments.options import edition
from sim.systems.regiments.travel import relocate
from sim.systems.regiments.units import Regiment, bases

T = TypeVar("T")


def shape_words(unit: Regiment) -> str:
    return f"{unit.abreast} wide and {unit.ranks} deep"


def reform_offer(battle: Battle, unit: Regiment, then: Callable[[Regiment], T]) -> Reform[T]:
    def formed(answer: Answer) -> Regiment:
        files = max(1, min(unit.size, round(answer.amount) or unit.abreast))
        return unit.formed(files, answer.facing)

    def judge(answer: Answer) -> T:
        if not 0 <= answer.amount <= unit.size:
            raise Refused(f"A frontage runs from 1 to {count(unit.size, 'model')}")
        after = formed(answer)
        if reason := field.crowding(battle, unit, after.block, unit.block):
            raise Refused(reason)
        return then(after)

    def explain(answer: Answer) -> Preview:
        after = formed(answer)
        column = in_column(edition(battle), after)
        line = "A marching column" if column else f"Rank bonus +{rank_bonus(battle, after)}"
        return Preview(shape_words(after), [line], ghosts=bases(battle, after))

    ensign = battle.models[unit.ensign]
    return Reform("reform", "Reform", ensign, unit.block, unit.abreast, unit.size, judge, explain)


def pivot_offer(battle: Battle, unit: Regiment, then: Callable[[Regiment], T]) -> Reform[T]:
    """A quarter turn at most, in the same ranks."""
    offer = reform_offer(battle, unit, then)

    def judge(answer: Answer) -> T:
        if answer.facing is not None and abs(swerve(unit.facing, answer.facing)) > 90 + EPS:
            raise Refused("A pivot is 90° at most")
        return offer.judge(replace(answer, amount=unit.abreast))

    def explain(answer: Answer) -> Preview:
        return offer.explain(replace(answer, amount=unit.abreast))

    return replace(offer, key="pivot", label="Pivot", judge=judge, explain=explain)


async def reform(battle: Battle, unit: Regiment, deed: str = "reform") -> None:
    text = f"{unit.does(deed)}, {shape_words(unit)}."
    if unit.size == 1:
        text = f"{unit.does('turn')}."
    await relocate(battle, unit, [unit.block], "reform", text, pace="walk")


async def free_reform(battle: Battle, unit: Regiment) -> None:
    offers: list[Offer[Regiment | None]] = [
        reform_offer(battle, unit, lambda after: after),
        Option("stay", "Stay as they are", None, passes=True),
    ]
    prompt = f"{unit.name} may reform"
    if after := await Decision(unit.side, "free-reform", prompt, offers, about=unit.id):
        await reform(battle, after)
