"""Stupidity: a test each turn, or it does nothing of use until the next."""

from collections.abc import Iterator

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll
from sim.engine.hooks import Hooks
from sim.engine.parts import Model
from sim.engine.queries.rulings import Bars
from sim.engine.saved import saved
from sim.engine.table.heights import supported
from sim.engine.words import inches
from sim.geometry.legs import level_length
from sim.systems.mordheim.checks import pace, passes
from sim.systems.mordheim.falls import fall
from sim.systems.mordheim.fights import engaged
from sim.systems.mordheim.hooks import MovementBegan
from sim.systems.mordheim.movement import why_not_move
from sim.systems.mordheim.procedures.procedure import Procedure
from sim.systems.mordheim.psychology import ignores_psychology
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.travel import arrive, straight_on, travel
from sim.systems.mordheim.warriors import Mark, standing, warrior

# Mordheim, "Psychology": the D6 after a failed test. On 4–6 it stands still.
SHAMBLES_UP_TO = 3


class Stupidity(Procedure):
    key = Trait.STUPIDITY

    def install(self, hooks: Hooks) -> None:
        hooks.on(MovementBegan, self.test)
        hooks.answer(Bars, self.bar)

    async def test(self, battle: Battle, moment: MovementBegan) -> None:
        for model in battle.side(moment.side):
            if model.has(Mark.STUPID) or self.had_by(model):
                battle.then(StupidityTest(model.id))

    def bar(self, battle: Battle, query: Bars) -> Iterator[str]:
        if Mark.STUPID in query.model.marks:
            yield "in a stupor"


@saved("mordheim.stupor")
class StupidityTest(Step):
    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model].without(Mark.STUPID)
        battle.note(f"{model.name} is out of its stupor.", model)
        if not standing(model) or not warrior(model).has(Trait.STUPIDITY):
            return
        if ignores_psychology(battle, model):
            return
        if await passes(battle, model, "ld", "stupidity"):
            battle.record("stupidity", f"{model.name} keeps its wits.", side=model.side)
            return
        free = not engaged(battle, model) and not why_not_move(battle, model)
        model = model.marked(Mark.STUPID)
        reasons = [f"it shambles on with 1–{SHAMBLES_UP_TO}"]
        if free and await Roll("stupor", side=model.side, reasons=reasons) <= SHAMBLES_UP_TO:
            await _shamble(battle, model.marked(Mark.MOVED))
        else:
            battle.record("stupidity", f"{model.name} stands in a stupor.", model, side=model.side)


async def _shamble(battle: Battle, model: Model) -> None:
    """The way that it faces, at half pace, and over any edge."""
    route, end = straight_on(battle, model, model.facing, pace(battle, model) / 2)
    stop = await travel(battle, model, route)
    text = f"{model.name} shambles on {inches(level_length(stop.route))} in a stupor"
    await arrive(battle, "move", text, stop)
    over_the_edge = model.z and not supported(battle, model.moved(end))
    if over_the_edge and not stop.halt and battle.models[model.id].on_table:
        await fall(battle, model.id, (*end, model.z))
