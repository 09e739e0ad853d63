"""Leap: a D6 more of movement in each turn."""

from sim.engine.battle import Battle
from sim.engine.dice import Roll
from sim.engine.hooks import Hooks
from sim.systems.mordheim.fights import engaged
from sim.systems.mordheim.hooks import MovementBegan
from sim.systems.mordheim.movement import why_not_move
from sim.systems.mordheim.procedures.procedure import Procedure
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.warriors import Mark, standing


class Leap(Procedure):
    """It leaves its roll on the model, as the inches of `Mark.LEAP`."""

    key = Trait.LEAPS

    def install(self, hooks: Hooks) -> None:
        hooks.on(MovementBegan, self.roll)

    async def roll(self, battle: Battle, moment: MovementBegan) -> None:
        for model in filter(self.had_by, battle.side(moment.side)):
            if not standing(model) or engaged(battle, model) or why_not_move(battle, model):
                continue
            far = await Roll("leap", side=model.side)
            text = f'{model.name} can leap {far}" this turn.'
            battle.record("leap", text, model.marked(Mark.LEAP, far), side=model.side)
