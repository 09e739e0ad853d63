"""Putting things down: one's own fighters, the mission's tokens, a blast, and a falling enemy."""

from collections.abc import Iterator

import numpy as np
import shapely

from sim.engine.goals import Hold
from sim.engine.history import Intended
from sim.engine.offers import Answer, Place
from sim.engine.parts import Marker
from sim.engine.table.falling import Landings
from sim.engine.table.heights import stood
from sim.geometry.approaches import Points, columns
from sim.geometry.plane import Floats
from sim.players.choice import Choice
from sim.players.destinations import destination
from sim.players.games.warcry.contest import LATER, NOW, nearness
from sim.players.games.warcry.evaluator import Evaluator
from sim.players.heights import compass, inches_outside, pairs, places, round_edge
from sim.players.view import View
from sim.systems.warcry.deployment import deployment_point
from sim.systems.warcry.fighters import fighter
from sim.systems.warcry.harm import deadly_near, fall_damage
from sim.systems.warcry.outcomes import D6, Blast

TRIED = 6
"""How many of the best spots are offered, in case some are refused."""
LANDINGS_TRIED = 31


def _answers(
    key: str, model: str | None, points: Points, gains: Floats, reason: str
) -> Iterator[Choice]:
    for row in (-gains).round(9).argsort(kind="stable")[:TRIED].tolist():
        x, y = pairs(points)[row].round(6).tolist()
        yield Choice(Answer(key, model, ((x, y),)), float(gains[row]), reason)


def deployments(view: View) -> Iterator[Intended]:
    """Each moves up towards its job, with an eye on the other objectives. The slow choose first."""
    battle = view.battle
    weights = view.weights
    holds = [goal for goal in view.goals if isinstance(goal, Hold)]
    bases = {model.id: (complex(*model.at), model.footprint.radius) for model in battle.on_table()}
    models = [battle.models[id] for id in view.decision.models]
    for model in sorted(models, key=lambda model: fighter(model).move):
        if not (to := destination(view, model)):
            continue
        start, radius = bases.pop(model.id)
        spot = deployment_point(battle, view.side, fighter(model).group)
        points = np.concatenate(([start], _rim(spot.ends, spot.reach - radius - 0.01)))
        spots = points, np.zeros(len(points))
        way = inches_outside(to.area, spots, radius)
        if holds:
            to_go = places(battle, ((g.area, g.wholly) for g in holds)).outside(spots, radius)
            paying = np.array([1 / (1 + weights.sleeping * goal.dormant) for goal in holds])
            way += weights.central * paying.dot(to_go) / paying.sum()
        gains = way[0] - way
        good = gains > weights.worth_moving
        if good.any():
            for centre, size in bases.values():
                good &= np.abs(points - centre) > radius + size + 0.01
        bases[model.id] = start, radius
        for choice in _answers("deploy", model.id, points[good], gains[good], to.reason):
            if view.decision.allows(choice.answer):
                bases[model.id] = complex(*choice.answer.path[0]), radius
                yield choice.answer, to.reason
                break
    yield Answer("ready"), ""


def _rim(ends: tuple[tuple[float, float], ...], reach: float) -> Points:
    """Two rows of spots along the front of a deployment point or edge."""
    first, last = (complex(*end) for end in ends)
    if first == last:
        return first + np.concatenate((reach * compass(36), 0.55 * reach * compass(12)))
    line = np.linspace(first, last, 45)
    aside = 1j * reach * (last - first) / abs(last - first)
    return np.concatenate((line + aside, line - aside))


def _tried(offer: Place[Marker]) -> Points:
    """The piece's own spot, and some round the edge of where it may go."""
    edge = round_edge(shapely.simplify(offer.region, 0.05).buffer(-0.02), 1.5, 24)
    return np.concatenate(([complex(*offer.piece.at)], edge))


def tokens(evaluator: Evaluator) -> Iterator[Choice]:
    """An objective or a treasure goes nearer to us than to the enemy."""
    offer = evaluator.view.decision.offer("place")
    assert isinstance(offer, Place)
    fighters = evaluator.fighters
    points = _tried(offer)
    near = nearness(
        np.abs(points - fighters.points[:, None]), 2 * fighters.paces[:, None], evaluator.weights
    )
    gains = (fighters.signs * fighters.present).dot(near)
    yield from _answers("place", None, points, gains, "nearer to us")


def blasts(evaluator: Evaluator, blast: Blast) -> Iterator[Choice]:
    offer = evaluator.view.decision.offer("place")
    assert isinstance(offer, Place)
    fighters = evaluator.fighters
    rim = _tried(offer)
    points = np.concatenate((rim, (rim[1:] + rim[0]) / 2))
    level = np.maximum(
        np.abs(points - fighters.points[:, None]) - fighters.profiles.radii[:, None], 0
    )
    caught = np.hypot(level, fighters.heights[:, None]) <= blast.reach
    harms = [
        evaluator.damage(model, blast.damage) if model.on_table else 0 for model in fighters.models
    ]
    gains = (-fighters.signs * harms).dot(caught)
    yield from _answers("place", None, points, gains, "where it hurts the enemy most, and us least")


def landings(evaluator: Evaluator, fall: Landings) -> Iterator[Choice]:
    """As far down as can be, beside something deadly, and away from where it is needed."""
    battle = evaluator.view.battle
    contest = evaluator.contest
    model = fall.model
    spots = fall.spots[:: 1 + len(fall.spots) // LANDINGS_TRIED]
    needed = np.zeros(len(spots))
    if contest.holds:
        row = evaluator.fighters.rows[model.id]
        needs = contest.needs[:, :, row]
        to_go = contest.places.outside(columns(spots), model.footprint.radius)
        near = nearness(to_go, fighter(model).move, evaluator.weights)
        needed = needs[NOW].dot(to_go == 0) + (needs[NOW] + needs[LATER]).dot(near) / 2
    for (x, y, z), use in zip(spots, needed.tolist(), strict=True):
        harm = evaluator.damage(model, fall_damage(battle, model.z - z))
        reason = "where it does least good"
        if deadly := deadly_near(battle, stood(model, (x, y, z))):
            harm += evaluator.damage(model, D6)
            reason = f"beside {deadly[0]}"
        yield Choice(Answer("land", None, ((x, y),)), harm - use, reason)
