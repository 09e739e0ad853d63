"""What happens when a spell goes wrong: the miscast table of each edition."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from sim.engine.battle import Battle
from sim.engine.dice import Roll
from sim.engine.parts import Model
from sim.geometry.bases import Footprint
from sim.systems.regiments.harm import batter, successes, suffer
from sim.systems.regiments.hits import Hit
from sim.systems.regiments.options import edition
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import DRAINED, models_of, regiment, regiment_of, regiments
from sim.systems.regiments.wizards import Winds, wizards_of_side


class Mishap(Enum):
    BLAST = auto()
    HITS_THE_WIZARD = auto()
    HITS_THOSE_TOUCHING = auto()
    HITS_EVERY_WIZARD = auto()
    WIZARD_STOPS = auto()
    """The attempt works at its casting value, but is the wizard's last in this turn."""
    SIDE_STOPS = auto()
    """It works and cannot be dispelled, but is that side's last in this turn."""
    LEVELS_LOST = auto()


class MiscastResult(NamedTuple):
    mishap: Mishap
    hit: Hit = Hit(0)
    template: int = 0
    """Inches across."""
    removes_wizard_on: int = 0
    """The highest D6 that does."""


# The Old World, "Miscast": 2D6
MISCASTS_OLD_WORLD = {
    (2, 4): MiscastResult(Mishap.BLAST, Hit(strength=10, piercing=4), template=5),
    (5, 6): MiscastResult(Mishap.BLAST, Hit(strength=6, piercing=2), template=3),
    (7, 7): MiscastResult(Mishap.HITS_THE_WIZARD, Hit(strength=4, piercing=1)),
    (8, 9): MiscastResult(Mishap.WIZARD_STOPS),
    (10, 12): MiscastResult(Mishap.SIDE_STOPS),
}

# 8th edition, "Miscast": 2D6. All but the last also drain D6 power dice, if the wizard remains.
MISCASTS_8TH = {
    (2, 4): MiscastResult(Mishap.BLAST, Hit(strength=10), template=5, removes_wizard_on=3),
    (5, 6): MiscastResult(Mishap.BLAST, Hit(strength=10), template=3),
    (7, 7): MiscastResult(Mishap.HITS_THOSE_TOUCHING, Hit(strength=10)),
    (8, 9): MiscastResult(Mishap.HITS_EVERY_WIZARD, Hit(strength=6)),
    (10, 12): MiscastResult(Mishap.LEVELS_LOST),
}

_WORDS = {
    Mishap.BLAST: 'a {template}" blast of Strength {strength}',
    Mishap.HITS_THE_WIZARD: "a Strength {strength} hit on the wizard",
    Mishap.HITS_THOSE_TOUCHING: "a Strength {strength} hit on each model in contact",
    Mishap.HITS_EVERY_WIZARD: "a Strength {strength} hit on each of that side's wizards",
    Mishap.WIZARD_STOPS: "the attempt works all the same",
    Mishap.SIDE_STOPS: "the attempt works perfectly",
    Mishap.LEVELS_LOST: "D3 Levels are lost",
}


def chance_of_mishap(mishap: Mishap) -> float:
    """On The Old World's table."""
    spans = [span for span, result in MISCASTS_OLD_WORLD.items() if result.mishap == mishap]
    totals = [first + second for first in range(1, 7) for second in range(1, 7)]
    return sum(low <= total <= high for total in totals for low, high in spans) / len(totals)


async def miscast(battle: Battle, wizard: Model, verb: str = "cast") -> tuple[bool, bool]:
    """Roll on The Old World's table. Gives whether the attempt succeeds, and whether perfectly."""
    result = await _roll_on(battle, wizard, MISCASTS_OLD_WORLD)
    if result.mishap == Mishap.WIZARD_STOPS:
        text = f"The magic barely holds, and {wizard.name} can {verb} no more."
        _silence(battle, text, [wizard])
        return True, False
    if result.mishap == Mishap.SIDE_STOPS:
        text = f"The magic tears loose, and that side can {verb} no more this turn."
        _silence(battle, text, wizards_of_side(battle, wizard.side))
        return True, True
    await _deal_hits(battle, wizard, result)
    return False, False


async def miscast_in_8th(battle: Battle, wizard: Model) -> None:
    side = wizard.side
    result = await _roll_on(battle, wizard, MISCASTS_8TH)
    if result.mishap == Mishap.LEVELS_LOST:
        lost = await Roll("Levels lost", sides=3, side=side)
        battle.explain("Each Level lost takes a spell with it.")
        now = battle.models[wizard.id]
        battle.note("Levels are lost.", now.marked(DRAINED, now.count(DRAINED) + lost))
        _silence(battle, f"The miscast burns the spells from {wizard.name}’s mind.", [wizard])
        return
    await _deal_hits(battle, wizard, result)
    unit = regiment_of(battle, battle.models[wizard.id])
    if unit and result.removes_wizard_on:
        roll = await Roll(f"dragged away on 1 to {result.removes_wizard_on}", side=side)
        if roll <= result.removes_wizard_on:
            await suffer(battle, unit, [wizard.id], f"The rift swallows {wizard.name}", slays=True)
            return
    winds = battle.state(Winds)
    lost = min(winds.power, await Roll("power lost", side=side))
    battle.explain(f"It takes D6 of the {winds.power} that are left.")
    text = f"The miscast drains {lost} of the power dice."
    battle.record("miscast", text, winds.but(power=winds.power - lost), side=side)


async def _roll_on(
    battle: Battle, wizard: Model, table: Mapping[tuple[int, int], MiscastResult]
) -> MiscastResult:
    roll = await Roll("miscast", 2, side=wizard.side)
    result = next(result for (low, high), result in table.items() if low <= roll <= high)
    words = _WORDS[result.mishap].format(template=result.template, strength=result.hit.strength)
    battle.explain("The miscast table is read on the sum of two dice.")
    text = f"{wizard.name} rolls {roll} on the miscast table: {words}."
    battle.record("miscast", text, side=wizard.side, key=True)
    return result


def _silence(battle: Battle, text: str, models: Sequence[Model]) -> None:
    winds = battle.state(Winds)
    silenced = *winds.silenced, *(model.id for model in models)
    battle.record("miscast", text, winds.but(silenced=silenced))


async def _deal_hits(battle: Battle, wizard: Model, result: MiscastResult) -> None:
    match result.mishap:
        case Mishap.BLAST:
            await _blast(battle, wizard, Footprint(wizard.at, result.template / 2), result.hit)
        case Mishap.HITS_THOSE_TOUCHING:
            await _blast(battle, wizard, wizard.footprint, result.hit, spares_wizard=True)
        case Mishap.HITS_THE_WIZARD:
            await _hit_model(battle, wizard, result.hit)
        case Mishap.HITS_EVERY_WIZARD:
            for each in wizards_of_side(battle, wizard.side):
                await _hit_model(battle, each, result.hit)


async def _hit_model(battle: Battle, model: Model, hit: Hit) -> None:
    if unit := regiment_of(battle, battle.models[model.id]):
        await batter(battle, unit, 1, hit, f"Raw magic lashes {model.name}", model=model.id)


async def _blast(
    battle: Battle, wizard: Model, area: Footprint, hit: Hit, spares_wizard: bool = False
) -> None:
    """Hit each base that an area touches. One that is only partly under it may need a roll."""
    need = edition(battle).partly_under_on
    touched = {
        unit.id: [model for model in models_of(battle, unit) if model.footprint.within(0, area)]
        for unit in regiments(battle)
    }
    for id, models in touched.items():
        troops = [model for model in models if not troop_of(model).character]
        partly = [m for m in troops if need > 1 and not m.footprint.wholly_in(area.outline)]
        hits = len(troops) - len(partly)
        hits += await successes("partly under", len(partly), need, wizard.side)
        if hits:
            unit = regiment(battle, id)
            await batter(battle, unit, hits, hit, f"The blast catches {unit.name}")
        for model in models:
            if troop_of(model).character and not (spares_wizard and model.id == wizard.id):
                await _hit_model(battle, model, hit)
