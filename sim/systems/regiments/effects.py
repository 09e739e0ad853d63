"""What a hit, a removal, a modifier or a point from a dice table means for regiments."""

from collections.abc import Sequence

from sim.engine.battle import Battle
from sim.engine.hooks import Hooks, Modifier
from sim.engine.queries.effects import Hits, Modifiable, Slain, modifiers
from sim.engine.scoring import Margin
from sim.systems.regiments.harm import batter, suffer, victims
from sim.systems.regiments.hits import Hit
from sim.systems.regiments.hooks import ToHit
from sim.systems.regiments.options import options
from sim.systems.regiments.units import regiment_of


def install(hooks: Hooks) -> None:
    hooks.on(Hits, _hits)
    hooks.on(Slain, _slain)
    hooks.answer(Modifiable, lambda *_: ("attacks", "move"))
    hooks.answer(ToHit, _to_hit)
    hooks.answer(Margin, lambda battle, _: [max(1, options(battle).margin)])


def _to_hit(battle: Battle, query: ToHit) -> Sequence[Modifier]:
    unit = query.unit
    return modifiers(battle, battle.models[unit.ensign], "attacks") if unit.members else ()


async def _hits(battle: Battle, moment: Hits) -> None:
    if unit := regiment_of(battle, battle.models[moment.model]):
        text = f"{moment.cause} strikes {unit.name}"
        await batter(battle, unit, moment.hits, Hit(moment.strength), text, rules=[moment.rule])


async def _slain(battle: Battle, moment: Slain) -> None:
    """A regiment loses one model, from the back."""
    if unit := regiment_of(battle, battle.models[moment.model]):
        last = [victims(battle, unit)[0].id]
        await suffer(battle, unit, last, moment.text, slays=True, rules=[moment.rule])
