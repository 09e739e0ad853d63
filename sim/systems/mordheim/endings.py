"""Rout tests, and the other ways in which a game of Mordheim ends."""

import math

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll
from sim.engine.parts import CASUALTY, RESERVE, Model, Result
from sim.engine.queries.rulings import NoRoutTests
from sim.engine.saved import saved
from sim.engine.scoring import own_score
from sim.engine.turns import end_game, end_if_gone_by_a_goal
from sim.systems.mordheim.checks import leadership_roll, rout_leadership, stat
from sim.systems.mordheim.hooks import Citation
from sim.systems.mordheim.options import options
from sim.systems.mordheim.specials import ReRoll
from sim.systems.mordheim.warriors import Mark


def losses(battle: Battle, side: int) -> int:
    return [model.where for model in battle.force(side)].count(CASUALTY)


def rout_point(battle: Battle, side: int) -> int:
    """The losses at which a warband starts to test. Escaped models count towards its size."""
    return max(1, math.ceil(len(battle.force(side)) * options(battle).rout_at - 1e-9))


def must_test_for_rout(battle: Battle, side: int) -> bool:
    return losses(battle, side) >= rout_point(battle, side)


def rout_tester(battle: Battle, side: int) -> Model | None:
    """Whose Leadership a rout test uses: the leader's, or else the best of those awake."""
    awake = [model for model in battle.side(side) if not model.has(Mark.STUNNED)]
    leader = next((model for model in awake if model.leader), None)
    return leader or max(awake, key=lambda model: stat(battle, model, "ld"), default=None)


def result(battle: Battle, winner: int | None, reason: str, text: str) -> Result:
    return Result(winner, reason, text, own_score(battle))


async def lose(battle: Battle, side: int, reason: str, how: str) -> None:
    name = battle.scenario.side_name
    text = f"{name(side)} {how}, and {name(1 - side)} win."
    await end_game(battle, result(battle, 1 - side, reason, text), battle.gather(Citation("rout")))


async def check_wipeout(battle: Battle) -> None:
    for side in (0, 1):
        if not battle.side(side) and all(m.where != RESERVE for m in battle.force(side)):
            await end_if_gone_by_a_goal(battle, side)
            await lose(battle, side, "wipeout", "have nobody left on the table")


@saved("mordheim.rout-test")
class RoutTest(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        if not must_test_for_rout(battle, self.side) or any(battle.gather(NoRoutTests())):
            return
        lost = losses(battle, self.side)
        size = len(battle.force(self.side))
        least = rout_point(battle, self.side)
        battle.explain(
            f"With {lost} of {size} out of action they must test each turn: it starts at {least}."
        )
        if not (chief := rout_tester(battle, self.side)):
            await lose(battle, self.side, "rout", "have nobody awake to hold them, so they rout")
            return
        value = rout_leadership(battle, chief)
        dice = Roll(
            f"rout test: {value} or less",
            2,
            side=self.side,
            reasons=[f"{chief.name}'s Leadership {value}"],
            rules=battle.gather(Citation("rout")),
        )
        if roll := await leadership_roll(battle, chief, dice, value, ReRoll.ROUT):
            battle.explain(f"Rolled {roll}, needing {value} or less.")
        if roll > value:
            await lose(battle, self.side, "rout", "fail their rout test")
        else:
            text = f"{battle.scenario.side_name(self.side)} pass their rout test."
            battle.record("rout-test", text, side=self.side, key=True)


@saved("mordheim.give-up")
class GiveUp(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        await lose(battle, self.side, "rout", "choose to rout")
