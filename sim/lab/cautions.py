"""Warnings: what the figures alone would hide, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass

from sim.engine.rule import Scenario
from sim.engine.words import capital, count, inches, listed, percent
from sim.lab.causes import Causes
from sim.lab.experiment import Batch
from sim.lab.factors import Factors
from sim.lab.margins import Share
from sim.lab.story import NUDGE

ENOUGH = 20
"""Games, or pieces. With fewer, `never` and `most` say little."""
ALWAYS = 0.85
SELDOM = 0.3
UNEVEN_POINTS = 0.1
NOT_PLAYED_SHOWN = 5


@dataclass(frozen=True)
class Caution:
    """Scripts know it by its id."""

    id: str
    text: str


def cautions(batch: Batch, factors: Factors, causes: Causes, swap: bool) -> list[Caution]:
    return [
        *_always_winning(factors),
        *_too_soon(batch, causes),
        *_mission(batch, causes),
        *_forces(batch.scenario),
        *_entangled(factors, may_swap=not swap and not batch.scenario.placed),
    ]


def _always_winning(factors: Factors) -> Iterator[Caution]:
    for factor in factors.others:
        best = factor.shares[factor.leader]
        if best.share >= ALWAYS and best.low > 0.5:
            often = "every time" if best.count == best.of else f"{percent(best.share)} of the time"
            text = f"{capital(factor.names[factor.leader])} wins {often}, whichever force it is."
            yield Caution(f"{factor.id}-always-wins", text)


def _too_soon(batch: Batch, causes: Causes) -> Iterator[Caution]:
    outcomes = [game.outcome for game in batch.games if game.outcome]
    over = Share.among((outcome.seed, outcome.rounds <= 1) for outcome in outcomes)
    lead = causes.lead_holds(1)
    if over.low > 0.2:
        yield Caution("over-in-round-1", f"{percent(over.share)} of games are over in round 1.")
    elif lead.low > ALWAYS and 2 * lead.of > len(outcomes):
        text = f"Round 1 all but decides it: the side ahead then wins {percent(lead.share)}."
        yield Caution("decided-in-round-1", text)


def _mission(batch: Batch, causes: Causes) -> Iterator[Caution]:
    deeds = batch.deeds
    mission = causes.by_mission
    if mission.of and mission.high < SELDOM:
        yield Caution(
            "mission-seldom-decides",
            f"The mission seldom decides it: {percent(1 - mission.share)} of the wins owe nothing "
            "to it.",
        )
    for objective in causes.objectives:
        sides = [side for side in (0, 1) if deeds.offered[objective, side] >= ENOUGH]
        never = [side for side in sides if not deeds.reached[objective, side]]
        # Each side may well keep to its own places, so those count only if nobody comes.
        if never and (never == sides or objective.verb != "hold"):
            who = "Nobody" if len(never) == 2 else f"Nobody of {batch.scenario.side_name(never[0])}"
            games = count(deeds.offered[objective, never[0]], "game")
            deed = _DEEDS[objective.verb].format(objective.name)
            yield Caution("objective-never-reached", f"{who} {deed} in {games}.")
    brought = deeds.pieces["brought"]
    nudged = deeds.pieces["nudged"]
    if brought >= ENOUGH and 2 * nudged > brought:
        yield Caution(
            "pieces-nudged",
            f"Pieces are picked up only to be nudged over the line: {percent(nudged / brought)} of "
            f"those that score end within {inches(NUDGE)} of where they lay.",
        )


_DEEDS = {
    "hold": "reached {}",
    "reach": "reached {}",
    "leave": "left by {}",
    "bring": "brought a piece to {}",
    "carry": "ended a round carrying {}",
}


def _forces(scenario: Scenario) -> Iterator[Caution]:
    costs = [scenario.cost(side) for side in (0, 1)]
    if min(costs) and max(costs) > (1 + UNEVEN_POINTS) * min(costs):
        prices = [
            f"{count(costs[side], scenario.system.coin)} for {scenario.side_name(side)}"
            for side in (0, 1)
        ]
        yield Caution("points-differ", f"The forces' points differ: {listed(prices)}.")
    for force in scenario.forces:
        if force.not_played:
            shown = list(force.not_played[:NOT_PLAYED_SHOWN])
            if more := len(force.not_played) - len(shown):
                shown.append(f"and {more} more")
            text = f"The list of {force.name} has rules that are not played. {'; '.join(shown)}."
            yield Caution("rules-not-played", text)


def _entangled(factors: Factors, may_swap: bool) -> Iterator[Caution]:
    """A warning for each factor whose rows only repeat another's."""
    force = factors.force
    seat = factors.seat
    turn = factors.turn
    if seat.always_with(force) is not None:
        mend = " --swap parts them." if may_swap else ""
        text = f"Each force kept its seat, so force and seat cannot be told apart.{mend}"
        yield Caution("seat-with-force", text)
    if (side := turn.always_with(force)) is not None:
        yield Caution(
            "turn-with-force",
            f"{force.names[side]} went first in every game, so force and first turn cannot be "
            "told apart.",
        )
    elif (half := turn.always_with(seat)) is not None:
        yield Caution(
            "turn-with-seat",
            f"Whoever had {seat.names[half]} went first in every game, so seat and first turn "
            "cannot be told apart.",
        )
