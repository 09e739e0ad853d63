"""Slow ground, and the bog in every swamp."""

from collections.abc import Iterator
from functools import partial

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll
from sim.engine.parts import Model, Terrain
from sim.engine.queries.rulings import Going, PathCost
from sim.engine.saved import saved
from sim.engine.words import count
from sim.geometry.outline import Outline
from sim.systems.mordheim.checks import passes
from sim.systems.mordheim.fights import engaged
from sim.systems.mordheim.harm import inflict
from sim.systems.mordheim.hooks import BogReach, Citation, Halt, Hindrance, Hindrances
from sim.systems.mordheim.options import options
from sim.systems.mordheim.sight import WOODS
from sim.systems.mordheim.warriors import Mark, standing
from sim.systems.mordheim.wounding import Outcome

# Mordheim, "Wilderness"
RESCUE_REACH = 2.0
"""A friend within so many inches may pull a model out of a bog."""


def swamp_rule(battle: Battle) -> str:
    return "".join(battle.gather(Citation("swamp"))[-1:])


def slow_ground(battle: Battle, query: PathCost) -> Iterator[Going]:
    if query.terrain.kind in WOODS:
        yield Going(options(battle).forest_cost, "forest.slow")
    elif query.terrain.kind == "swamp":
        yield Going(options(battle).swamp_cost, swamp_rule(battle))


def bogs(battle: Battle, _: Hindrances) -> Iterator[Hindrance]:
    if not (stuck_on := options(battle).bog_on):
        return
    reach = battle.tally(BogReach()).total
    for swamp in battle.pieces("swamp"):
        outline = swamp.shape
        if reach:
            outline = battle.remember(("bog", swamp.id, reach), partial(_widened, swamp, reach))
        rolls = "a 1" if stuck_on == 1 else f"1 to {stuck_on}"
        warning = f"{swamp.name}: stuck on {rolls}"
        yield Hindrance(outline, warning, partial(_wade, battle, swamp), within=True)


def _widened(swamp: Terrain, reach: float) -> Outline:
    return Outline.around(swamp.shape.polygon.buffer(reach, 8))


async def _wade(battle: Battle, swamp: Terrain, model: Model) -> Halt | None:
    need = options(battle).bog_on + 1
    reasons = [f"to wade through {swamp.name}"]
    rules = [swamp_rule(battle)]
    if await Roll("bog", side=model.side, need=need, reasons=reasons, rules=rules) >= need:
        return None
    rounds = await Roll("rounds to sink", sides=3, side=model.side, reasons=["D3 + 1"]) + 1
    return Halt(f"sticks fast in {swamp.name}, with {rounds} rounds to live", (Mark.STUCK, rounds))


async def sink(battle: Battle, model: Model) -> None:
    """One more round in the bog."""
    left = model.count(Mark.STUCK) - 1
    rule = swamp_rule(battle)
    if left:
        text = f"{model.name} sinks deeper: {count(left, 'round')} left."
        battle.record("sink", text, model.marked(Mark.STUCK, left), side=model.side, rules=[rule])
    else:
        await inflict(battle, model, Outcome.OUT, f"The bog closes over {model.name}.", rule)


@saved("mordheim.rescue")
class Rescue(Step):
    """Friends beside the bog each try once to pull a model out."""

    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if not model.has(Mark.STUCK):
            return
        rules = [swamp_rule(battle)]
        for friend in battle.side(model.side):
            able = standing(friend) and not friend.has(Mark.STUCK) and not engaged(battle, friend)
            if not able or not friend.within(RESCUE_REACH, model):
                continue
            if await passes(battle, friend, "s"):
                text = f"{friend.name} hauls {model.name} free of the bog."
                free = model.without(Mark.STUCK)
                battle.record("rescue", text, free, side=model.side, rules=rules)
                return
            text = f"{friend.name} cannot pull {model.name} out."
            battle.record("rescue", text, side=model.side, rules=rules)
