"""What special rules do between deployment and the first turn."""

from dataclasses import replace

from sim.engine.battle import Battle, Step
from sim.engine.dice import Pick
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.systems.mordheim.hooks import Deployed
from sim.systems.mordheim.spells import Spell
from sim.systems.mordheim.warriors import warrior


@saved("mordheim.prepare")
class Prepare(Step):
    async def run(self, battle: Battle) -> None:
        for model in list(battle.models.values()):
            if warrior(model).lore and not warrior(model).spells:
                await _learn_a_spell(battle, model)
        await battle.fire(Deployed())


async def _learn_a_spell(battle: Battle, model: Model) -> None:
    profile = warrior(model)
    lore = [spell for spell in Spell.book().values() if spell.lore == profile.lore]
    spell = await Pick("spell", lore, side=model.side)
    taught = model.but(profile=replace(profile, spells=(spell.name,)))
    battle.record("spell", f"{model.name} knows {spell.title}.", taught, side=model.side)
