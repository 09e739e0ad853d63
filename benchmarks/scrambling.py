"""How a script gets about on ground that has height."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sim.engine.battle import Battle
from sim.engine.goals import Area, Hold
from sim.engine.offers import Answer
from sim.engine.parts import Model
from sim.engine.table.moving import Move
from sim.players.heights import compass, inches_outside, joined, places, round_edge
from sim.players.jobs import inches_to

LOOKS, SEARCHES = 40, 4


def towards(
    battle: Battle, offer: Move[Any], area: Area, charted: bool, inside: Area | None = None
) -> Iterator[Answer]:
    """To firm footing as near an area as one move goes, without leaving `inside`."""
    model = offer.mover
    start, radius = complex(*model.at), model.footprint.radius
    fan = start + np.outer([0.999, 0.8, 0.5], compass(24)).ravel() * offer.allowance
    rim = round_edge(area.ground.offset(area.within + radius - 0.05), 0.6, 30)
    groups = [(np.array([start]), model.z), (rim, area.z)]
    groups += [(fan, z) for z in offer.ways.levels]
    if charted:
        place = places(battle, [(area, False)])
        spots = joined([*groups, place.stations(radius)])
        left = place.to_go(spots, radius, not offer.course.gait.flying)[0]
    else:
        spots = joined(groups)
        left = inches_outside(area, spots, radius)
    if inside:
        left[(inches_outside(inside, spots, radius) > 0) | (left > 0)] += 100
        left[0] = min(left[0], 100)
    reach, looks, searches = offer.ways.careful, LOOKS, SEARCHES
    for row in (left + 0.01 * np.abs(spots[0] - start)).round(6).argsort(kind="stable").tolist():
        end = round(spots[0][row].real, 6), round(spots[0][row].imag, 6), float(spots[1][row])
        if not looks or left[row] >= left[0]:
            return
        if reach.least(end) > offer.allowance or not reach.footing(end).stands:
            continue
        looks -= 1
        route = reach.straight_to(end)
        if not route and searches and reach.least(end) < offer.allowance - 0.2:
            searches -= 1
            route = reach.to(end)
        if route:
            yield offer.answer(route)


def share_of(battle: Battle, model: Model, holds: Sequence[Hold]) -> Area:
    """The nearest go to each objective: one to each that is dormant, and the rest evenly."""
    models = battle.side(model.side)
    paying = sum(not goal.dormant for goal in holds)
    spare = len(models) - (len(holds) - paying)
    room = {goal.id: 1 if goal.dormant else max(1, -(-spare // max(paying, 1))) for goal in holds}
    trips = [(inches_to(goal.area, each.at), each.id, goal) for each in models for goal in holds]
    sent = set()
    for _, id, goal in sorted(trips, key=lambda trip: round(trip[0], 6)):
        if id not in sent and room[goal.id]:
            if id == model.id:
                return goal.area
            sent.add(id)
            room[goal.id] -= 1
    return min((goal.area for goal in holds), key=lambda area: inches_to(area, model.at))
