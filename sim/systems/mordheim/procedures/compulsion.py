"""The charge that Frenzy and Animosity force on a model."""

from sim.engine.battle import Battle, Step
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.systems.mordheim import charges
from sim.systems.mordheim.approach import approach
from sim.systems.mordheim.checks import full_tilt
from sim.systems.mordheim.fights import engaged
from sim.systems.mordheim.movement import can_charge


def nearest_in_reach(battle: Battle, model: Model) -> Model | None:
    """The nearest enemy that its charge would really reach."""
    if not model.on_table or engaged(battle, model) or not can_charge(battle, model):
        return None
    reach = full_tilt(battle, model)
    for enemy in charges.targets(battle, model):
        way = approach(battle, model, enemy, reach)
        if way and way.is_within(reach):
            return enemy
    return None


@saved("mordheim.must-charge")
class MustCharge(Step):
    model: str
    cause: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if enemy := nearest_in_reach(battle, model):
            text = f"{model.name} {self.cause}, and must charge."
            battle.record("compelled", text, side=model.side)
            battle.then(charges.Charge(model.id, enemy.id))
