"""SKIRMISHER: slipping away before a charge."""

from collections.abc import Iterator
from functools import partial

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.dice import Roll
from sim.engine.hooks import Hooks
from sim.engine.offers import Option
from sim.engine.parts import Model
from sim.engine.table.moving import Move
from sim.engine.words import inches
from sim.geometry.legs import Route
from sim.systems.trench_crusade.field import foes_of
from sim.systems.trench_crusade.hooks import Charged, ChargeWarnings, forbidden
from sim.systems.trench_crusade.movement import course_within, why_not_end
from sim.systems.trench_crusade.procedures.procedure import Procedure
from sim.systems.trench_crusade.traits import Ability
from sim.systems.trench_crusade.travel import travel, warnings
from sim.systems.trench_crusade.troops import side_of, standing


class Skirmisher(Procedure):
    ability = Ability.SKIRMISHER
    about = 'if charged while unengaged, it may first move D3"'

    def install(self, hooks: Hooks) -> None:
        hooks.answer(ChargeWarnings, self.warn)
        hooks.on(Charged, self.react)

    def warn(self, battle: Battle, query: ChargeWarnings) -> Iterator[str]:
        if self._may_evade(battle, query.target):
            yield f'{query.target.name} may first evade D3"'

    async def react(self, battle: Battle, moment: Charged) -> None:
        model = battle.models[moment.target]
        if self._may_evade(battle, model):
            await _evade(battle, model, battle.models[moment.model])

    def _may_evade(self, battle: Battle, model: Model) -> bool:
        if not self.had_by(model) or not standing(model):
            return False
        return not foes_of(battle, model) and not forbidden(battle, model, "move")


async def _evade(battle: Battle, model: Model, charger: Model) -> None:
    why = battle.why  # That reason is the charger's.
    battle.why = ""
    far = await Roll("evade", 1, 3, side=model.side)
    text = f"{charger.name} starts to charge {model.name}, who may evade {inches(far)}."
    battle.record("evade", text, side=model.side)
    move: Move[Route | None] = Move(
        "evade",
        f"Evade {inches(far)}",
        model,
        far,
        partial(course_within, battle, model, far),
        partial(why_not_end, battle, model, ()),
        lambda route: route,
        hint="drag",
        warnings=partial(warnings, battle, model),
    )
    route = await Decision(
        side_of(model),
        "evade",
        f"Drag {model.name} up to {inches(far)}, before {charger.name} charges",
        [Option("stand", "Stand", None, passes=True)],
        models=[model.id],
        menu=lambda id: [move] if id == model.id else [],
        about=charger,
    )
    if route:
        await travel(battle, model, route, "move", "evades")
    battle.why = why
