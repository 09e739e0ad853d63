"""Infiltration: once both sides have deployed, it may start anywhere far off and out of sight."""

from collections.abc import Iterator
from functools import partial

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import roll_off
from sim.engine.hooks import Hooks
from sim.engine.moments import Moved
from sim.engine.offers import Offer, Option
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.deploying import stand_offer
from sim.engine.words import inches
from sim.systems.mordheim.hooks import Deployed
from sim.systems.mordheim.infiltration import DISTANCE, far_enough, why_not_there
from sim.systems.mordheim.procedures.procedure import Procedure
from sim.systems.mordheim.specials import Trait


class Infiltration(Procedure):
    key = Trait.INFILTRATES

    def install(self, hooks: Hooks) -> None:
        hooks.on(Deployed, self.send_in)

    async def send_in(self, battle: Battle, _: Deployed) -> None:
        """If both sides have some, the loser of a roll-off places first."""
        sides = [side for side in (0, 1) if self._infiltrators(battle, side)]
        if len(sides) > 1:
            last = await roll_off("who infiltrates last")
            sides = [1 - last, last]
            text = f"{battle.scenario.side_name(sides[0])} place their infiltrators first."
            battle.record("deploy", text, side=sides[0])
        battle.then(*(Infiltrate(side, self._infiltrators(battle, side)) for side in sides))

    def _infiltrators(self, battle: Battle, side: int) -> tuple[str, ...]:
        """A model that the scenario has placed stays where it is."""
        placed = {model.id for model in battle.scenario.placed if model.on_table}
        able = filter(self.had_by, battle.side(side))
        return tuple(model.id for model in able if model.id not in placed)


@saved("mordheim.infiltrate")
class Infiltrate(Step):
    side: int
    waiting: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        ids = [id for id in self.waiting if battle.models[id].on_table]

        def menu(id: str) -> Iterator[Offer[Model | None]]:
            if id in ids:
                model = battle.models[id]
                centres = partial(far_enough, battle, model)
                judge = partial(why_not_there, battle)
                yield stand_offer(battle, model, centres, judge, "infiltrate", "Infiltrate")

        prompt = f"Drag an infiltrator out of sight, and over {inches(DISTANCE)} from the enemy"
        ready: list[Offer[Model | None]] = [Option("ready", "Ready", None, passes=True)]
        if placed := await Decision(self.side, "infiltrate", prompt, ready, models=ids, menu=menu):
            battle.record("place", f"{placed.name} infiltrates.", placed, side=self.side)
            await battle.fire(Moved(placed.id, (placed.at,)))
            battle.then(Infiltrate(self.side, tuple(id for id in ids if id != placed.id)))
