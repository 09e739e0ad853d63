"""What a hit, a removal or a modifier from a dice table means in Mordheim."""

from collections.abc import Sequence

from sim.engine.battle import Battle
from sim.engine.hooks import Hooks, Modifier
from sim.engine.queries.effects import Aspect, Hits, Modifiable, Slain, modifiers
from sim.systems.mordheim.harm import inflict, resolve, suffer
from sim.systems.mordheim.hooks import StatChange, ToHit
from sim.systems.mordheim.wounding import Hit, Outcome

_STATS: dict[str, Aspect] = {"m": "move", "t": "toughness"}


def install(hooks: Hooks) -> None:
    hooks.on(Hits, _hits)
    hooks.on(Slain, _slain)
    hooks.answer(Modifiable, lambda *_: ("attacks", "move", "toughness"))
    hooks.answer(ToHit, lambda battle, query: modifiers(battle, query.attacker, "attacks"))
    hooks.answer(StatChange, _stat)


def _stat(battle: Battle, query: StatChange) -> Sequence[Modifier]:
    return modifiers(battle, query.model, _STATS[query.stat]) if query.stat in _STATS else ()


async def _hits(battle: Battle, moment: Hits) -> None:
    victim = battle.models[moment.model]
    harm = await resolve(battle, victim, [Hit(moment.strength)] * moment.hits, None)
    text = f"{moment.cause} hits {victim.name}{harm.words}."
    await suffer(battle, "hazard", text, harm, rules=[moment.rule])


async def _slain(battle: Battle, moment: Slain) -> None:
    await inflict(battle, battle.models[moment.model], Outcome.OUT, f"{moment.text}.", moment.rule)
