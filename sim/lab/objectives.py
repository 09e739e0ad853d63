"""Who is meeting each of a scenario's goals, read from the goals alone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.engine.battle import Battle
from sim.engine.goals import Area, Bring, Goal, Hold, Leave, Reach
from sim.engine.parts import ESCAPED, Marker, Model
from sim.engine.table.places import ground_of
from sim.engine.words import capital
from sim.geometry.plane import EPS
from sim.players.stakes import goals_of


class Objective(NamedTuple):
    """Goals that only pay differently for the same deed are one objective."""

    verb: str
    name: str

    @property
    def label(self) -> str:
        return _LABELS[self.verb].format(name=self.name, title=capital(self.name))


_LABELS = {
    "hold": "{title}",
    "reach": "Models at {name}",
    "leave": "Models out by {name}",
    "bring": "Pieces in {name}",
    "carry": "Carrying {name}",
}


@dataclass(frozen=True)
class Claim:
    """How one side stands with one goal, at one moment."""

    goal: Goal
    side: int
    objective: Objective
    present: bool
    """It has a model or a piece there."""
    met: bool
    times: int
    """How many times over the goal would pay now."""
    models: Sequence[Model]
    """Those who have the credit."""

    @property
    def wins(self) -> bool:
        goal = self.goal
        if isinstance(goal, Leave):
            return goal.wins and goal.count <= 0
        return goal.wins and self.times >= (goal.count if isinstance(goal, Reach) else 1)


def claims(battle: Battle) -> Iterator[Claim]:
    for side in (0, 1):
        for goal in goals_of(battle, side):
            if isinstance(goal, Hold) and goal.denies:
                continue
            if isinstance(goal, Hold):
                yield _holding(battle, goal, side)
            elif isinstance(goal, Bring):
                yield _bringing(battle, goal, side)
            elif isinstance(goal, Reach):
                yield _counting("reach", goal, side, _there(battle, goal, side))
            elif isinstance(goal, Leave):
                gone = [model for model in battle.force(side) if model.where == ESCAPED]
                yield _counting("leave", goal, side, gone)


def _counting(verb: str, goal: Goal, side: int, models: Sequence[Model]) -> Claim:
    objective = Objective(verb, goal.name)
    return Claim(goal, side, objective, bool(models), bool(models), len(models), models)


def _gap(model: Model, area: Area) -> float:
    """Height counts only for a place that is a point or a token."""
    gap = max(0.0, model.footprint.gap(area.ground))
    return gap if area.ground.corners else math.hypot(gap, model.z - area.z)


def _there(battle: Battle, goal: Hold | Reach, side: int) -> list[Model]:
    area = goal.area
    near = (m for m in battle.side(side) if m.footprint.within(area.within, area.ground))
    return [m for m in near if goal.counts(m) and _gap(m, area) <= area.within + EPS]


def _twin(battle: Battle, goal: Goal, side: int) -> Goal | None:
    """The enemy's goal of the same id."""
    return next((other for other in goals_of(battle, 1 - side) if other.id == goal.id), None)


def _holding(battle: Battle, goal: Hold, side: int) -> Claim:
    twin = _twin(battle, goal, side)
    ours = _there(battle, goal, side)
    theirs = _there(battle, twin if isinstance(twin, Hold) else goal, 1 - side)
    if goal.keeper is not None:
        held = goal.keeper == side  # As a round ends, the rules have just settled it.
    elif goal.by == "most":
        held = len(ours) > len(theirs)
    elif goal.by == "alone":
        held = bool(ours) and not theirs
    else:
        held = _nearest(ours, goal.area) < _nearest(theirs, goal.area) - EPS
    times = int(held and not goal.dormant)
    return Claim(goal, side, Objective("hold", goal.name), bool(ours), held, times, ours)


def _nearest(models: Sequence[Model], area: Area) -> float:
    return min((_gap(model, area) for model in models), default=math.inf)


def brought(battle: Battle, goal: Bring, side: int) -> list[Marker]:
    """The markers that count for a side."""
    found = []
    for marker in (battle.markers[id] for id in goal.markers if id in battle.markers):
        ours = marker.carrier is not None and battle.models[marker.carrier].side == side
        if (goal.in_hand or not goal.area) and not ours:
            continue
        if not goal.area or ground_of(battle, marker).within(goal.area.within, goal.area.ground):
            found.append(marker)
    return found


def _bringing(battle: Battle, goal: Bring, side: int) -> Claim:
    markers = brought(battle, goal, side)
    times = len(markers)
    if goal.pays == "most":
        twin = _twin(battle, goal, side)
        theirs = brought(battle, twin, 1 - side) if isinstance(twin, Bring) else []
        times = int(len(markers) > len(theirs))
    elif goal.pays == "any":
        times = min(times, 1)
    carriers = [battle.models[marker.carrier] for marker in markers if marker.carrier]
    ours = [model for model in carriers if model.side == side]
    objective = Objective("bring" if goal.area else "carry", goal.name)
    return Claim(goal, side, objective, bool(markers), bool(markers), times, ours)
