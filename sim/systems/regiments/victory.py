"""Victory points, and the end of the battle."""

import math
from collections.abc import Iterator

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll
from sim.engine.hooks import Modifier, Tally
from sim.engine.moments import RoundEnded, TimeUp
from sim.engine.parts import CASUALTY, Model, Result
from sim.engine.saved import saved
from sim.engine.scoring import own_score
from sim.engine.turns import end_game
from sim.engine.words import capital
from sim.systems.regiments.hooks import Bonus, LostModels
from sim.systems.regiments.options import edition, options
from sim.systems.regiments.rows import BATTLE_STANDARD, PEASANTRY, STANDARD
from sim.systems.regiments.troops import Troop, troop_of
from sim.systems.regiments.units import Mark, regiment, regiment_of

# The Old World, "Battle and turn": a battle of random length
FIRST_ROUND_THAT_CAN_END = 5
ENDS_ON = 10
"""On a D6 plus the number of the round."""
LONGEST = ENDS_ON - 1
"""The round in which a battle of random length is sure to stop."""


def entries(battle: Battle, side: int) -> list[list[Model]]:
    """A side's models, by the roster entry that they came from."""
    groups: dict[str, list[Model]] = {}
    for model in battle.force(side):
        groups.setdefault(troop_of(model).id, []).append(model)
    return list(groups.values())


def _cost(models: list[Model]) -> int:
    troop = troop_of(models[0])
    return troop.points * len(models) + troop.extra_points


def _has_a_trophy(troop: Troop) -> bool:
    return troop.has(STANDARD) and not troop.has(PEASANTRY)


def _shattered(battle: Battle, models: list[Model]) -> bool:
    """Whether it yields half its cost for being down to a quarter."""
    living = sum(model.where != CASUALTY for model in models)
    return edition(battle).half_points and living <= len(models) / 4


def still_to_yield(battle: Battle, models: list[Model]) -> int:
    """What destroying the rest of a roster entry would add, with any standard that it bears."""
    rules = edition(battle)
    troop = troop_of(models[0])
    points = _cost(models)
    if _shattered(battle, models):
        points //= 2
    if models[0].leader:
        points += options(battle).general_points
    if troop.has(BATTLE_STANDARD):
        points += rules.battle_standard_points
    if _has_a_trophy(troop):
        points += rules.standard_points
    return points


def spoils(battle: Battle, models: list[Model]) -> Iterator[Modifier]:
    """What one roster entry yields to its enemy."""
    rules = edition(battle)
    troop = troop_of(models[0])
    living = [model for model in models if model.where != CASUALTY]
    unit = regiment_of(battle, living[0]) if living else None
    fleeing = rules.half_points and bool(unit and unit.fleeing)
    half_cost = math.ceil(_cost(models) / 2)
    if not living:
        yield Modifier(f"{troop.name} destroyed", _cost(models))
    elif fleeing:
        yield Modifier(f"{troop.name} fleeing", half_cost)
    elif _shattered(battle, models):
        yield Modifier(f"{troop.name} shattered", half_cost)
    if fleeing or not living:
        if models[0].leader:
            yield Modifier("the General", options(battle).general_points)
        if troop.has(BATTLE_STANDARD):
            yield Modifier("the battle standard", rules.battle_standard_points)
    # Before any loss, its regiment may not even have formed up.
    has_losses = len(living) < len(models)
    if has_losses and _has_a_trophy(troop) and regiment(battle, troop.id).has(Mark.STANDARD_LOST):
        yield Modifier("a standard", rules.standard_points)


def points(battle: Battle, side: int) -> Tally:
    won = [prize for models in entries(battle, 1 - side) for prize in spoils(battle, models)]
    return Tally([*won, *battle.gather(Bonus(side))])


def score_lines(battle: Battle, side: int) -> Iterator[tuple[str, int]]:
    """Units are grouped by their fate, so that the list is the same for any army."""
    for models in entries(battle, 1 - side):
        for prize in spoils(battle, models):
            name = prize.name.replace(f"{troop_of(models[0]).name} ", "units ", 1)
            yield capital(name), prize.value
    for bonus in battle.gather(Bonus(side)):
        yield capital(bonus.name), bonus.value


def _wiped_out(battle: Battle, side: int) -> bool:
    return all(model.where == CASUALTY for model in battle.force(side))


def verdict(battle: Battle, reason: str = "points") -> Result:
    score = own_score(battle)
    high, low = max(score), min(score)
    left = [side for side in (0, 1) if not _wiped_out(battle, side)]
    if len(left) == 1 and edition(battle).wipeout_wins:
        text = f"{battle.scenario.side_name(left[0])} win, with no enemy left on the field."
        return Result(left[0], reason, text, score)
    if high - low < options(battle).margin:
        return Result(None, reason, f"A draw, at {score[0]} victory points to {score[1]}.", score)
    side = score.index(high)
    how = "a crushing victory" if high >= 2 * low else "a victory"
    text = f"{battle.scenario.side_name(side)} win {how}, by {high} points to {low}."
    return Result(side, reason, text, score)


async def finish(battle: Battle, reason: str) -> None:
    await battle.fire(TimeUp())
    if reason != "wipeout" or not edition(battle).wipeout_wins:
        lead = options(battle).margin
        battle.explain(
            f"A lead of {lead} wins, and twice the enemy's points is a crushing victory."
        )
    await end_game(battle, verdict(battle, reason), on_points=reason != "wipeout")


async def roll_for_length(battle: Battle, moment: RoundEnded) -> None:
    if not options(battle).random_length or not FIRST_ROUND_THAT_CAN_END <= moment.round < LONGEST:
        return
    need = ENDS_ON - moment.round
    reasons = [f"with {moment.round} for the round, {ENDS_ON} ends the battle"]
    if await Roll("game length", need=need, reasons=reasons) >= need:
        await finish(battle, "points")
    else:
        battle.record("length", "The battle goes on for another round.")


async def watch_for_wipeout(battle: Battle, moment: LostModels) -> None:
    if not regiment(battle, moment.before.id).members:
        battle.then(CheckWipeout())


@saved("regiments.check-wipeout")
class CheckWipeout(Step):
    async def run(self, battle: Battle) -> None:
        if _wiped_out(battle, 0) or _wiped_out(battle, 1):
            await finish(battle, "wipeout")
