"""What a hit, a removal or a modifier from a dice table means in Trench Crusade."""

from sim.engine.battle import Battle
from sim.engine.events import Blow
from sim.engine.hooks import Hooks, Modifier
from sim.engine.parts import CASUALTY
from sim.engine.queries.effects import Hits, Modifiable, Slain, modifiers
from sim.systems.trench_crusade.hooks import ActionDice, Felled
from sim.systems.trench_crusade.injuries import Hit, injure
from sim.systems.trench_crusade.morale import check_wipeout

RIFLE, MOST_DICE = 3, 3
"""The Strength that adds no injury dice, and the most that Strength adds."""


def install(hooks: Hooks) -> None:
    hooks.on(Hits, _hits)
    hooks.on(Slain, _slain)
    hooks.answer(Modifiable, lambda *_: ("attacks",))
    hooks.answer(ActionDice, lambda battle, query: modifiers(battle, query.model, "attacks"))


async def _hits(battle: Battle, moment: Hits) -> None:
    dice = min(MOST_DICE, moment.strength - RIFLE)
    hit = Hit((Modifier(moment.cause, dice, moment.rule),) if dice else ())
    for _ in range(moment.hits):
        if battle.models[moment.model].on_table:
            await injure(battle, moment.model, hit)


async def _slain(battle: Battle, moment: Slain) -> None:
    model = battle.models[moment.model]
    held = [marker for marker in battle.markers.values() if marker.carrier == model.id]
    battle.record(
        "injury",
        f"{moment.text}.",
        model.but(where=CASUALTY, marks={}),
        *(marker.but(carrier=None) for marker in held),
        side=model.side,
        rules=[moment.rule],
        cues=[Blow(None, model.id, "Out of Action", harmed=True)],
    )
    await battle.fire(Felled(model.id, tuple(marker.id for marker in held)))
    await check_wipeout(battle)
