"""Morale checks, and the ways in which a game ends."""

import math

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.hooks import Modifier, Tally
from sim.engine.offers import Option
from sim.engine.parts import CASUALTY, RESERVE, Result
from sim.engine.queries.rulings import NoRoutTests
from sim.engine.saved import saved
from sim.engine.scoring import own_score
from sim.engine.turns import end_game, end_if_gone_by_a_goal, last_round
from sim.engine.words import percent
from sim.systems.trench_crusade.hooks import Citation, Fled
from sim.systems.trench_crusade.odds import SUCCESS, passes
from sim.systems.trench_crusade.options import options
from sim.systems.trench_crusade.rolls import Nerve, shaken, throw
from sim.systems.trench_crusade.troops import Mark, standing


def losses(battle: Battle, side: int) -> int:
    return sum(model.where == CASUALTY for model in battle.force(side))


def fallen(battle: Battle, side: int) -> int:
    """Down or Out of Action."""
    return losses(battle, side) + sum(model.has(Mark.DOWN) for model in battle.side(side))


def breaking_point(battle: Battle, side: int) -> int:
    return max(1, math.ceil(len(battle.force(side)) * options(battle).morale_at - 1e-9))


def morale_dice(battle: Battle, side: int) -> Tally:
    """Trench Crusade, "Morale": one more die for a Leader who is not Down."""
    for model in battle.side(side):
        if model.leader and standing(model):
            return Tally([Modifier(f"{model.name} leads", 1)])
    return Tally()


def on_points(battle: Battle, reason: str, opening: str) -> Result:
    score = own_score(battle)
    if score[0] == score[1]:
        return Result(None, reason, f"{opening}: a draw, with {score[0]} VP each.", score)
    winner = score.index(max(score))
    text = f"{opening}: {battle.scenario.side_name(winner)} win by {max(score)} VP to {min(score)}."
    return Result(winner, reason, text, score)


async def flee(battle: Battle, side: int, reason: str, how: str) -> None:
    name = battle.scenario.side_name
    await battle.fire(Fled(side, reason, f"{name(side)} {how}"))
    text = f"{name(side)} {how}, and {name(1 - side)} win."
    result = Result(1 - side, reason, text, own_score(battle))
    await end_game(battle, result, battle.gather(Citation("morale")))


async def check_wipeout(battle: Battle) -> None:
    for side in (0, 1):
        if not any(model.on_table or model.where == RESERVE for model in battle.force(side)):
            await end_if_gone_by_a_goal(battle, side)
            await flee(battle, side, "wipeout", "have nobody left on the table")


@saved("trench-crusade.morale-check")
class MoraleCheck(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        side = self.side
        was_shaken = shaken(battle, self.side)
        if any(battle.gather(NoRoutTests())):
            return
        if not was_shaken and fallen(battle, side) < breaking_point(battle, side):
            return
        dice = morale_dice(battle, side)
        name = battle.scenario.side_name(side)
        down = f"{fallen(battle, side)} of {len(battle.force(side))} are Down or Out of Action"
        cause = f"{down}, and checks start at {breaking_point(battle, side)}."
        battle.explain("A Shaken warband must check again." if was_shaken else cause)
        label = f"morale {SUCCESS}+ ({percent(passes(dice.total))})"
        if await throw(battle, label, dice, side) >= SUCCESS:
            recovered = ", and are no longer Shaken" if was_shaken else ""
            text = f"{name} pass their morale check{recovered}."
            battle.record("morale", text, Nerve(False, id=str(side)), side=side, key=True)
        elif was_shaken:
            await flee(battle, side, "morale", "fail their morale check again and flee")
        else:
            text = f"{name} fail their morale check, and are Shaken."
            battle.record("morale", text, Nerve(True, id=str(side)), side=side, key=True)
            battle.then(StandOrFlee(side))


@saved("trench-crusade.stand-or-flee")
class StandOrFlee(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        if battle.clock.round == last_round(battle):
            return
        prompt = "Shaken: every roll is Risky next turn, and a second failed check ends the game"
        offers = [Option("stand", "Fight on", False, passes=True), Option("flee", "Flee", True)]
        if await Decision(self.side, "stand-or-flee", prompt, offers):
            await flee(battle, self.side, "morale", "sound the retreat")
