"""Deploying one model at a time: near its errand, or with a field of fire."""

from collections.abc import Iterator

import numpy as np
import shapely

from sim.engine.goals import Bring, Hold
from sim.engine.offers import Answer, Place
from sim.engine.parts import Model
from sim.engine.table.deploying import zone_of
from sim.engine.table.places import screens
from sim.geometry.crossings import as_complex
from sim.players import jobs, positions
from sim.players.choice import Choice
from sim.players.destinations import destination
from sim.players.games.trench_crusade.ground import Spots, as_point, as_points, in_sight, sheltered
from sim.players.games.trench_crusade.survey import inches_left
from sim.players.games.trench_crusade.warbands import rated
from sim.players.placing import zone_spots
from sim.players.positions import STRIDE, Positions
from sim.players.view import View
from sim.systems.trench_crusade.troops import Ability, soldier

DEPTH = 3.0
"""Only the spots that are this near the front of the zone are tried."""
ROWS_APART = 1.4
"""Inches between the rows of spots that are tried."""
SPREAD = 2.0
"""Models nearer together than this are caught by one blast."""


def deployments(view: View) -> Iterator[Choice]:
    """The weakest go down first, so that the best can answer what the enemy has shown."""
    battle = view.battle
    weights = view.weights
    offers = [offer for offer in view.decision.open() if isinstance(offer, Place)]
    offer = min(offers, key=lambda each: view.tactics.strength(battle.models[each.piece.id]))
    model = battle.models[offer.piece.id]
    radius = model.footprint.radius
    spots = _spots_to_try(view, model)
    others = battle.on_table()
    gaps = positions.gaps_to(as_points(spots), others) - radius
    free = (gaps > 0.05).all(axis=1)
    spots = spots[free]
    gaps = gaps[free]
    if not len(spots):
        return
    to = destination(view, model)
    # Gains are told from the middle of the zone, moved along to face its errand.
    middle = complex(*zone_of(battle, view.side).outline.centroid)
    if to and to.goal:
        middle = complex(to.area.ground.at[0], middle.imag)
    spots = np.concatenate(([middle], spots))
    found = Positions(as_points(spots))
    if to:
        worth = to.worth if to.goal else to.worth * weights.facing
        left = inches_left(view, to, spots, radius)
        in_time = (left <= 2 * soldier(model).movement) * bool(to.goal)
        found.add(to.reason, worth * (weights.in_time * in_time - left / STRIDE))
    found.add("in cover", weights.caution * weights.dug_in * sheltered(battle, spots))
    found.scores[1:] -= weights.bunching * (gaps < SPREAD).sum(axis=1)
    if view.job(model)[0] not in (jobs.BRING, jobs.HOLD, jobs.REACH):
        seen = in_sight(battle, spots, _likely_enemy_spots(view)).mean(axis=1)
        fire = weights.shooting * weights.field_of_fire * rated(soldier(model)).fire
        found.add("for its field of fire", fire * seen)
    best_first = (-found.scores[1:]).round(9).argsort(kind="stable") + 1  # Row 0 is the middle.
    for row in best_first.tolist():
        answer = Answer(offer.key, None, (as_point(spots[row]),))
        yield Choice(answer, found.gain(row), found.reason(row))


def _spots_to_try(view: View, model: Model) -> Spots:
    """The front of the zone; and for an Infiltrator, behind whatever is tall."""
    battle = view.battle
    radius = model.footprint.radius
    zone = zone_of(battle, view.side)
    if zone.towards:
        return as_complex(zone_spots(view, radius))
    west, south, east, north = zone.outline.bounds
    inset = radius + 0.001
    depths = np.arange(inset, min(DEPTH + inset, north - south), ROWS_APART)
    ys = north - depths if north + south < battle.scenario.table[1] else south + depths
    spots = (np.arange(west + inset, east - inset, 1.0) + 1j * ys[:, None]).ravel()
    if not soldier(model).has(Ability.INFILTRATOR):
        return spots
    rims = [piece.shape.polygon.buffer(radius + 0.05, 1).exterior for piece in screens(battle)]
    if not rims:
        return spots
    hideouts = as_complex(shapely.get_coordinates(shapely.segmentize(rims, 2.0)))
    enemies = np.array([complex(*enemy.at) for enemy in battle.side(1 - view.side)])
    if len(enemies):
        hideouts = hideouts[~in_sight(battle, hideouts, enemies).any(axis=1)]
    return np.concatenate((spots, hideouts))


def _likely_enemy_spots(view: View) -> Spots:
    """Where the enemy will be: at the prizes, and across the middle of the table."""
    battle = view.battle
    width, depth = battle.scenario.table
    points = [(width * n / 6, depth / 2) for n in range(1, 6)]
    points += [enemy.at for enemy in battle.side(1 - view.side)]
    for goal in view.enemy_goals:
        if isinstance(goal, Bring):
            points += [battle.markers[id].at for id in goal.markers]
        elif isinstance(goal, Hold):
            points.append(goal.area.ground.at)
    return as_complex(np.array(points))
