"""Where to walk or run: towards the job, in company, and out of the enemy's charges."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sim.engine.goals import Area, Leave
from sim.engine.offers import Answer
from sim.engine.parts import Model
from sim.engine.table.moving import Move
from sim.geometry.legs import Route
from sim.players.choice import Choice
from sim.players.destinations import Destination, destination
from sim.players.games.mordheim.charging import fall_cost
from sim.players.games.mordheim.shots import best_shot
from sim.players.games.mordheim.survey import TAKEN, Survey
from sim.players.jobs import SHOOT, inches_to, nearest_point
from sim.players.positions import (
    FAN,
    FINE_FAN,
    Positions,
    fanned,
)
from sim.players.town import Town, town_for
from sim.players.view import View
from sim.systems.mordheim.fights import opponents
from sim.systems.mordheim.shooting import why_not_shoot
from sim.systems.mordheim.sight import why_not_hide
from sim.systems.mordheim.warriors import Mark, standing, warrior
from sim.systems.mordheim.wilderness import RESCUE_REACH

WORTH_HIDING = 14.0
"""A model hides only with an enemy this near."""
SHUFFLE = 0.5
"""A move that a wall cuts shorter than this is none."""


def moves(view: View, model: Model, thorough: bool = False) -> Iterator[Choice]:
    """What one model that is free to move might do, best first. Nothing if it should stay."""
    battle = view.battle
    decision = view.decision
    yield from view.recommended(model)
    if standing(model) and opponents(battle, model):
        return  # Its foe lies at its feet.
    if not (to := _rescue(view, model) or destination(view, model)):
        return
    if isinstance(to.goal, Leave) and inches_to(to.area, model.at) < 3 * warrior(model).stats.m:
        yield Choice(Answer(to.goal.offer, model.id), to.worth, f"to leave by {to.goal.name}")
    offers = decision.offer("move", model.id), decision.offer("run", model.id)
    paces = [offer for offer in offers if isinstance(offer, Move)]
    fastest = paces[-1]
    town = town_for(battle, model, paces[0].course.gait, to.area, fastest.allowance)

    # The rows are: staying put, then the straight moves, then those that bend or climb.
    strides = _strides(view, model, to, paces, thorough)
    bearings = FINE_FAN if thorough else FAN
    aim = town.heading if town else nearest_point(to.area, model.at)
    straight = fanned(fastest, aim, [inches for _, inches in strides], bearings)
    bent = _among_buildings(town, paces, bool(warrior(model).missiles)) if town else []
    first_bent = 1 + len(straight)
    keys = [paces[0].key]
    keys += [key for key, _ in strides for _ in bearings]
    keys += [move.key for move, _ in bent]

    bent_ends = np.array([route[-1] for _, route in bent]).reshape(-1, 3)
    positions = Positions(np.concatenate(([model.at], straight, bent_ends[:, :2])))
    positions.heights = np.concatenate((np.full(first_bent, model.z), bent_ends[:, 2]))
    if town:
        shuffles = np.hypot(*(straight - model.at).T) < SHUFFLE
        positions.scores[1:first_bent][~town.is_underfoot(straight) | shuffles] = TAKEN
        positions.scores[first_bent:] -= [_risk(view, *each) for each in bent]
    walks = np.array([key == "move" for key in keys])
    Survey(view, model, to, positions, fastest.allowance, walks, town).weigh(thorough)

    for row in positions.best_rows():
        if row < first_bent:
            x, y = positions.ends[row].tolist()
            answer = Answer(keys[row], model.id, ((x, y),))
        else:
            move, route = bent[row - first_bent]
            answer = move.answer(route)
        yield Choice(answer, positions.gain(row), positions.reason(row))


def _strides(
    view: View, model: Model, to: Destination, paces: Sequence[Move[Any]], thorough: bool
) -> list[tuple[str, float]]:
    """How far it might go, each with the key of the offer that allows it."""
    walk = paces[0]
    strides = [(move.key, move.allowance) for move in paces]
    if thorough:  # Also moves that stop short.
        between = sum(move.allowance for move in paces) / len(paces)
        strides += [(walk.key, walk.allowance / 2), (paces[-1].key, between)]
    if view.job(model)[0] == SHOOT:  # Also a move that only just brings it in range.
        short_of = inches_to(to.area, model.at) - model.footprint.radius
        if 0.1 < short_of < walk.allowance:
            strides.append((walk.key, short_of))
    return strides


def _among_buildings(
    town: Town, paces: Sequence[Move[Any]], shoots: bool
) -> list[tuple[Move[Any], Route]]:
    """Moves that bend or climb: along its way, and for a shooter to a window."""
    found = [(move, town.along_the_way(move.course, move.allowance)) for move in paces]
    if shoots:
        found += [(paces[0], route) for route in town.to_posts(paces[0].allowance)]
    return [(move, route) for move, route in found if route]


def _risk(view: View, move: Move[Any], route: Route) -> float:
    return fall_cost(view, move.mover, move.course.follow(route))


def hiding(view: View, model: Model) -> Iterator[Choice]:
    """The hidden can be neither shot nor charged, but cannot shoot."""
    battle = view.battle
    if not model.near(WORTH_HIDING, battle.enemies(model.side)) or why_not_hide(battle, model):
        return
    if why_not_shoot(battle, model) or not best_shot(view, model):
        yield Choice(Answer("hide", model.id), 0.0, "to be neither shot nor charged")


def _rescue(view: View, model: Model) -> Destination | None:
    for friend in view.battle.side(model.side):
        if Mark.STUCK in friend.marks and model.within(RESCUE_REACH + 3, friend):
            area = Area(friend.footprint, RESCUE_REACH - 0.2)
            return Destination(area, 2 * view.worth(friend), f"to pull {friend.name} out")
    return None
