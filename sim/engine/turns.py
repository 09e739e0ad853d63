"""The turn loop: laying the table, rounds, turns, phases and the end of the game."""

from collections.abc import Iterable, Sequence

from sim.engine.battle import Battle, Step
from sim.engine.dice import roll_off
from sim.engine.moments import (
    GameEnded,
    RoundBegan,
    RoundEnded,
    TableLaid,
    TimeUp,
    TurnBegan,
    TurnEnded,
)
from sim.engine.parts import ESCAPED, Result
from sim.engine.queries.rulings import Opening, Rounds, SeatsExchanged
from sim.engine.saved import saved
from sim.engine.scoring import SetsTheGoals, with_points
from sim.engine.table.layout import PlaceTerrain, starting_terrain


@saved("set-up")
class SetUp(Step):
    async def run(self, battle: Battle) -> None:
        scenario = battle.scenario
        models = [*scenario.pieces, *(m for force in scenario.forces for m in force.models)]
        # One that the file places stands in for the roster's model of the same id.
        models = list({model.id: model for model in (*models, *scenario.placed)}.values())
        states = scenario.states or (battle.clock,)
        terrain = starting_terrain(battle)
        text = f"{scenario.name} is set up, with seed {battle.dice.seed}."
        battle.record("set-up", text, *terrain, *models, *scenario.markers, *states)
        if scenario.layout == "players":
            battle.then(PlaceTerrain(0))
        battle.then(*scenario.agenda or [Muster()])


@saved("muster")
class Muster(Step):
    async def run(self, battle: Battle) -> None:
        await battle.fire(TableLaid())
        openings = battle.gather(Opening()) or [battle.scenario.system.opening(battle)]
        battle.then(*openings[-1], BeginRound())


@saved("roll-for-first-turn")
class RollForFirstTurn(Step):
    rule: str = ""

    async def run(self, battle: Battle) -> None:
        if give_first_turn(battle) is not None:
            return
        side = await roll_off("first turn")
        text = f"The first turn goes to {battle.scenario.side_name(side)}."
        battle.record(
            "first-turn", text, battle.clock.but(first=side), side=side, rules=[self.rule]
        )


def give_first_turn(battle: Battle) -> int | None:
    """Record the side that the scenario sends first, if it names one. That is for round 1 only."""
    side = battle.scenario.first_side
    if side is None or battle.clock.round > 1:
        return None
    if any(battle.gather(SeatsExchanged())):
        side = 1 - side
    text = f"The scenario gives the first turn to {battle.scenario.side_name(side)}."
    battle.record("first-turn", text, battle.clock.but(first=side), side=side)
    return side


@saved("begin-round")
class BeginRound(Step):
    async def run(self, battle: Battle) -> None:
        number = battle.clock.round + 1
        clock = battle.clock.but(round=number, side=None, phase="")
        battle.record("round", f"{battle.scenario.system.round_word} {number} begins.", clock)
        await battle.fire(RoundBegan(number))
        battle.then(*battle.scenario.system.round(battle), EndRound())


@saved("begin-turn")
class BeginTurn(Step):
    side: int | None

    async def run(self, battle: Battle) -> None:
        clock = battle.clock.but(turn=battle.clock.turn + 1, side=self.side, phase="")
        whose = "" if self.side is None else f": {battle.scenario.side_name(self.side)}"
        battle.record("turn", f"Turn {clock.turn} begins{whose}.", clock, quiet=True)
        await battle.fire(TurnBegan(self.side))


@saved("begin-phase")
class BeginPhase(Step):
    name: str

    async def run(self, battle: Battle) -> None:
        clock = battle.clock.but(phase=self.name)
        battle.record("phase", f"{self.name} begins.", clock, quiet=True)


@saved("end-turn")
class EndTurn(Step):
    async def run(self, battle: Battle) -> None:
        await battle.fire(TurnEnded(battle.clock.side))


@saved("end-round")
class EndRound(Step):
    async def run(self, battle: Battle) -> None:
        await battle.fire(RoundEnded(battle.clock.round))
        battle.then(CheckTime())


@saved("check-time")
class CheckTime(Step):
    async def run(self, battle: Battle) -> None:
        last = last_round(battle)
        if last is None or battle.clock.round < last:
            battle.then(BeginRound())
        else:
            await TimeRunsOut().run(battle)


@saved("time-runs-out")
class TimeRunsOut(Step):
    async def run(self, battle: Battle) -> None:
        await battle.fire(TimeUp())
        await end_game(battle, battle.scenario.system.verdict(battle), on_points=True)


async def end_if_gone_by_a_goal(battle: Battle, side: int) -> None:
    """For a side with nobody left. If some went as its mission asks, it is not wiped out."""
    escaped = any(model.where == ESCAPED for model in battle.force(side))
    if escaped and not battle.result and any(battle.gather(SetsTheGoals())):
        battle.explain(f"{battle.scenario.side_name(side)} have nobody left on the table.")
        await TimeRunsOut().run(battle)


def last_round(battle: Battle) -> int | None:
    limits = battle.gather(Rounds())
    return limits[-1] if limits else None


def turn(side: int | None, steps: Iterable[Step]) -> Sequence[Step]:
    """A player's turn; with no side, a round of alternating activations."""
    return BeginTurn(side), *steps, EndTurn()


def turn_order(battle: Battle) -> tuple[int, int]:
    return battle.clock.first, 1 - battle.clock.first


async def end_game(
    battle: Battle, result: Result, rules: Iterable[str] = (), on_points: bool = False
) -> None:
    """End the game, unless it has ended. The running step finishes; no other starts.

    Rules' points join the score, and with `on_points` they may change the winner.
    """
    if not battle.result:
        result = with_points(battle, result, on_points)
        battle.record("result", result.text, result, side=result.winner, rules=rules)
        await battle.fire(GameEnded(result))
