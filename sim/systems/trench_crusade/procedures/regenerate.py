"""REGENERATE, for any row that sets `regenerates`."""

from sim.engine.battle import Battle
from sim.systems.trench_crusade.hooks import ActivationBegan
from sim.systems.trench_crusade.troops import Mark, sheddable_blood, soldier, with_markers


async def shed_blood(battle: Battle, moment: ActivationBegan) -> None:
    model = battle.models[moment.model]
    if shed := min(soldier(model).total("regenerates"), sheddable_blood(model)):
        text = f"{model.name} regenerates, and sheds {shed} Blood."
        battle.record("ability", text, with_markers(model, Mark.BLOOD, -shed), side=model.side)
