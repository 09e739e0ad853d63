"""What a hit, a removal or a modifier from a dice table means in Warcry."""

from sim.engine.battle import Battle
from sim.engine.dice import Handful
from sim.engine.hooks import Hooks
from sim.engine.queries.effects import Hits, Modifiable, Slain, modifiers
from sim.systems.warcry.harm import damage_words, hurt
from sim.systems.warcry.hooks import StrengthChange, ToughnessChange
from sim.systems.warcry.stats import AttackRoll, toughness

DAMAGE = 2
CRITICAL = 4
"""What a hit from a dice table does. The game has no such rule, so these are a common weapon's."""


def install(hooks: Hooks) -> None:
    hooks.on(Hits, _hits)
    hooks.on(Slain, _slain)
    hooks.answer(Modifiable, lambda *_: ("attacks", "move", "toughness"))
    hooks.answer(StrengthChange, lambda battle, query: modifiers(battle, query.model, "attacks"))
    hooks.answer(ToughnessChange, lambda battle, q: modifiers(battle, q.model, "toughness"))


async def _hits(battle: Battle, moment: Hits) -> None:
    model = battle.models[moment.model]
    tough, tally = toughness(battle, model)
    need = AttackRoll(moment.hits, moment.strength, tough, DAMAGE, CRITICAL).need
    reasons = [f"S{moment.strength} v T{tough}", *tally.reasons]
    dice = await Handful("damage", moment.hits, need=need, reasons=reasons, rules=tally.rules)
    hits = sum(need <= die < 6 for die in dice)
    criticals = dice.count(6)
    damage = hits * DAMAGE + criticals * CRITICAL
    battle.explain(damage_words(hits, DAMAGE, criticals, CRITICAL))
    hurt(battle, model.id, damage, f"{moment.cause} strikes {model.name}", rules=[moment.rule])


async def _slain(battle: Battle, moment: Slain) -> None:
    hurt(battle, moment.model, battle.models[moment.model].wounds, moment.text, rules=[moment.rule])
