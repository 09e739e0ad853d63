"""Blows and shots that roll to hit, and whom they fall on."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.engine.battle import Battle
from sim.engine.dice import Handful
from sim.engine.words import count
from sim.systems.regiments.charts import AFTER_A_SIX, IMPOSSIBLE
from sim.systems.regiments.harm import (
    SCREEN,
    after_rerolls,
    batter,
    exposed,
    roll_amount,
    roll_damage,
    successes,
    suffer,
)
from sim.systems.regiments.hits import Attack
from sim.systems.regiments.hooks import Fumbled, Venom
from sim.systems.regiments.units import Regiment, regiment

MOST_OVERKILL = 5


class HitsRolled(NamedTuple):
    total: int
    poisoned: int = 0
    """How many of them were natural 6s with poison."""
    fumbles: tuple[str, ...] = ()
    """A model's id for each natural 1 rolled with poison that a scenario rule lent."""


async def roll_to_hit(
    battle: Battle, unit: Regiment, models: Sequence[str], blows: Attack
) -> HitsRolled:
    """A die for each entry in `models`."""
    side = unit.side
    if blows.automatic:
        return HitsRolled(sum([await roll_amount(blows.automatic, "hits", side) for _ in models]))
    lent_poison = dict(battle.gather(Venom(unit)))
    cited = [*blows.rules, *blows.tally.rules]
    cited += [lent_poison[id] for id in models if id in lent_poison]
    reasons = [reason for reason in (blows.basis, *blows.tally.reasons) if reason]
    need = max(2, min(6, blows.need))
    first = await Handful("to hit", len(models), side=side, need=need, reasons=reasons, rules=cited)
    rolled = list(zip(models, await after_rerolls(first, need, blows.reroll, side), strict=True))
    hits = sum(die >= need for _, die in rolled)
    poisoned = sum(die == 6 and (blows.poisoned or id in lent_poison) for id, die in rolled)
    fumbles = tuple(id for id, die in rolled if die == 1 and id in lent_poison)
    if blows.need <= 6:
        return HitsRolled(hits, poisoned, fumbles)
    second = AFTER_A_SIX.get(blows.need, IMPOSSIBLE)
    how = f"{blows.need}+ takes a 6, and then {second}+"
    return HitsRolled(await successes("6s again", hits, second, side, how), 0, fumbles)


def _shots_on_each_character(unit: Regiment, hits: int) -> int:
    """With too few to screen them, each ordinary model takes one hit, and all share the rest."""
    if unit.rank_and_file >= SCREEN:
        return 0
    ordinary = unit.size - len(unit.heroes)
    return max(0, hits - ordinary) // unit.size


async def attack(
    battle: Battle,
    unit: Regiment,
    models: Sequence[str],
    blows: Attack,
    target: Regiment,
    deed: str,
    at: str = "",
) -> int:
    """Roll a die for each entry in `models`, through to casualties. Gives the wounds that score.

    They fall on the unit, unless they are aimed `at` one of its members.
    """
    melee = blows.hit.melee
    source = models[len(models) // 2]
    hits = await roll_to_hit(battle, unit, models, blows)
    on_each_character = 0 if melee else _shots_on_each_character(target, hits.total)
    on_the_unit = hits.total - on_each_character * len(target.heroes)
    struck = [battle.models[at]] if at else exposed(battle, target, melee)
    poisoned = min(hits.poisoned, on_the_unit)
    damage = await roll_damage(battle, target, struck, on_the_unit, blows.hit, poisoned)

    scoring = min(damage.scoring, sum(model.wounds for model in struck))
    if at and at == target.duellist and damage.surplus:
        overkill = min(MOST_OVERKILL, damage.surplus)
        scoring += overkill
        battle.explain(f"Overkill in a challenge adds {overkill} to the combat result.")

    tally = count(hits.total, "hit")
    if not blows.automatic:
        tally = f"{count(len(models), 'attack' if melee else 'shot')}, {tally}"
    await suffer(battle, target, damage.lost, f"{deed}: {tally}", source=source, melee=melee)
    if on_each_character:
        for hero in target.heroes:
            text = f"Shots find {hero.name}"
            now = regiment(battle, target.id)
            await batter(
                battle, now, on_each_character, blows.hit, text, model=hero.id, source=source
            )
    if hits.fumbles:
        await battle.fire(Fumbled(unit.id, hits.fumbles))
    return scoring
