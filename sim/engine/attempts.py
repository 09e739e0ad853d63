"""A roll for a mission's claim, in a game that has none of its own."""

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll
from sim.engine.saved import saved

ATTEMPT_ON = 4


@saved("attempt")
class Attempt(Step):
    model: str
    done: Step
    missed: Step

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        passed = await Roll("claim", side=model.side, need=ATTEMPT_ON) >= ATTEMPT_ON
        verb = "passes" if passed else "fails"
        battle.record("task", f"{model.name} {verb} the roll to claim.", side=model.side)
        battle.then(self.done if passed else self.missed)
