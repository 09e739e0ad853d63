"""Mutations that harm whoever is in contact: spines, and blood that burns."""

from sim.engine.battle import Battle, Step
from sim.engine.hooks import Hooks
from sim.engine.saved import saved
from sim.systems.mordheim.fights import CONTACT
from sim.systems.mordheim.harm import hazard
from sim.systems.mordheim.hooks import BrawlBegan, Wounded
from sim.systems.mordheim.procedures.procedure import Procedure
from sim.systems.mordheim.warriors import warrior
from sim.systems.mordheim.wounding import Hit


class Spines(Procedure):
    key = "spines"

    def install(self, hooks: Hooks) -> None:
        hooks.on(BrawlBegan, self.prick)

    async def prick(self, battle: Battle, moment: BrawlBegan) -> None:
        for id in moment.models:
            model = battle.models[id]
            if self.had_by(model) and model.on_table:
                battle.then(HarmAllRound(id, self.key))


class Blackblood(Procedure):
    key = "blood"

    def install(self, hooks: Hooks) -> None:
        hooks.on(Wounded, self.spurt)

    async def spurt(self, battle: Battle, moment: Wounded) -> None:
        if moment.melee and self.had_by(battle.models[moment.victim]):
            battle.then(HarmAllRound(moment.victim, self.key))


@saved("mordheim.harm-all-round")
class HarmAllRound(Step):
    """One hit on each model that touches the mutant, or the spot where it has just fallen."""

    model: str
    key: str

    async def run(self, battle: Battle) -> None:
        mutant = battle.models[self.model]
        hit = Hit(warrior(mutant).abilities.total(self.key))
        what = "A spine" if self.key == Spines.key else "The blood"
        cause = f"{what} of {mutant.name}"
        for other in mutant.near(CONTACT, battle.on_table()):
            if other.id != mutant.id and not battle.result:
                await hazard(battle, battle.models[other.id], hit, cause)
