"""What a hit, a removal or a modifier from a dice table means in Trench Crusade."""

from sim.engine.battle import Battle
from sim.engine.events import Blow
from sim.engine.hooks import Hooks, Modifier
from sim.engine.parts import CASUALTY
from sim.engine.queries.effects import Hits, Modifiable, Slain, modifiers
from sim.systems.trench_crusade.hooks import ActionDice
from sim.systems.trench_crusade.injuries import Hit, fell, injure
from sim.systems.trench_crusade.morale import check_wipeout

RIFLE_STRENGTH = 3
"""A hit has one injury die more for each point of Strength above this, or one less below."""
MOST_DICE = 3


def install(hooks: Hooks) -> None:
    hooks.on(Hits, _hits)
    hooks.on(Slain, _slain)
    hooks.answer(Modifiable, lambda *_: ("attacks",))
    hooks.answer(ActionDice, lambda battle, query: modifiers(battle, query.model, "attacks"))


async def _hits(battle: Battle, moment: Hits) -> None:
    dice = min(MOST_DICE, moment.strength - RIFLE_STRENGTH)
    hit = Hit((Modifier(moment.cause, dice, moment.rule),) if dice else ())
    for _ in range(moment.hits):
        if battle.models[moment.model].on_table:
            await injure(battle, moment.model, hit)


async def _slain(battle: Battle, moment: Slain) -> None:
    out = battle.models[moment.model].but(where=CASUALTY, marks={})
    blow = Blow(None, out.id, "Out of Action", harmed=True)
    await fell(battle, out, f"{moment.text}.", blow, was_down=False, rules=[moment.rule])
    await check_wipeout(battle)
