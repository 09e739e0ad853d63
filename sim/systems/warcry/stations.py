"""Where the computer might move a fighter, and the way to the best of those spots."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from sim.engine.queries.advice import Candidate
from sim.engine.table.climbing import Scramble, stood
from sim.geometry.climbs import Route
from sim.geometry.courses import Course, Works
from sim.geometry.plane import EPS, Floats, Size
from sim.geometry.prisms import Spot
from sim.systems.warcry.measuring import ENGAGED, HIGH_GROUND
from sim.systems.warcry.outlook import Outlook, Points, Prospect
from sim.systems.warcry.stakes import best_attack

SEARCHES = 4
"""The most spots out of plain view to which a route is sought, for one offer."""
_COMPASS = np.exp(2j * np.pi * np.arange(16) / 16)
_EIGHT = _COMPASS[::2].copy()
_FAN = np.concatenate((_COMPASS, 0.7 * _COMPASS, 0.35 * _EIGHT))


@lru_cache(maxsize=48)
def _perches(works: Works, table: Size, radius: float) -> tuple[Points, Floats]:
    """Spots to stand on round each platform, at its rim and a little way in."""
    empty = Course(table, radius, works)
    spots = [
        (x, y, deck.top)
        for deck in works.prisms
        if deck.platform
        for inset, step in ((0.05, 0.8), (0.65, 1.2))
        for x, y in shapely.get_coordinates(
            deck.outline.polygon.buffer(-inset, join_style="mitre").segmentize(step)
        )
        .round(6)
        .tolist()
    ]
    return _columns([spot for spot in dict.fromkeys(spots) if empty.footing(spot).stands])


@lru_cache(maxsize=48)
def _lips(works: Works, table: Size, radius: float) -> tuple[Points, Floats]:
    """Spots to hang at beside each high platform, at the top of a safe climb."""
    empty = Course(table, radius, works)
    spots = [
        (x, y, deck.top)
        for deck in works.prisms
        if deck.platform and deck.top >= HIGH_GROUND
        for x, y in shapely.get_coordinates(
            deck.outline.polygon.buffer(radius * 1.03 + 0.01, quad_segs=3).segmentize(0.4)
        )
        .round(6)
        .tolist()
    ]
    seen = ((spot, empty.footing(spot)) for spot in spots)
    return _columns([spot for spot, at in seen if at.clinging and at.safe_holds[1] > 0])


def _columns(spots: Sequence[Spot]) -> tuple[Points, Floats]:
    x, y, z = np.array(spots).reshape(-1, 3).T
    return x + 1j * y, z


def survey(outlook: Outlook, moves: Sequence[Scramble[Any]], actions: int) -> Prospect:
    """The fighter's own spot, then a fan, beside each enemy, at each goal and on each platform."""
    model, start, radius = outlook.model, outlook.at, outlook.radius
    if not moves:
        return Prospect(outlook, np.array([start]), np.array([model.z]), actions)
    course, far = moves[0].course, max(move.allowance for move in moves) - 1e-3
    levels = (model.z, 0.0) if model.z else (0.0,)
    groups: list[tuple[Any, float]] = [([start], model.z)]
    groups += [(start + _FAN * (move.allowance - 1e-3), z) for move in moves for z in levels]
    for enemy in outlook.enemies:
        apart = radius + enemy.footprint.radius
        if math.dist(model.at, enemy.at) <= far + apart + ENGAGED:
            groups.append((complex(*enemy.at) + _EIGHT * (apart + 0.6), enemy.z))
    for goal in outlook.goals:
        if (way := abs(goal.at - start)) > EPS:
            straight = [start + (goal.at - start) * min(1, far / way)]
            groups += [(straight, z) for z in sorted({*levels, goal.z})]
        if way <= far + goal.reach + radius:
            groups.append((goal.at + _EIGHT * (radius + 0.8 * goal.reach), goal.z))
            if 0 < goal.z < goal.reach:  # It is in reach from the floor.
                below = math.sqrt(goal.reach**2 - goal.z**2) - 0.02
                groups.append((goal.at + _COMPASS * (radius + below), 0.0))
    perches, tops = _perches(course.works, course.table, radius)
    points = np.concatenate([*(group for group, _ in groups), perches])
    heights = np.concatenate((np.repeat([z for _, z in groups], [len(g) for g, _ in groups]), tops))
    least = np.abs(points - start)
    if not course.flying:
        least += np.maximum(heights - model.z, 0) * course.climb_cost
    kept = least <= far + 1e-4
    return Prospect(outlook, points[kept], heights[kept], actions)


def best_moves(
    prospect: Prospect, move: Scramble[Any], to_beat: float, most: int
) -> list[Candidate]:
    """The best few places to go. Ways are found only to good ones."""
    outlook, found = prospect.outlook, []
    for row, route, risk in _ways(prospect, move, to_beat):
        attack = None
        if prospect.actions and prospect.attack[row]:
            attack = best_attack(outlook.battle, stood(outlook.model, route[-1]))
        value = prospect.value(row, attack) - risk
        found.append(Candidate(move.answer(route), value, prospect.reason(row, attack)))
        if len(found) == most:
            break
    to_beat = max([to_beat, *(candidate.score for candidate in found)])
    return [*found, *_hanging_on(outlook, move, to_beat)] if prospect.actions else found


def _ways(
    prospect: Prospect, move: Scramble[Any], to_beat: float
) -> Iterator[tuple[int, Route, float]]:
    """Rows of the prospect, roughly best first, each with a route and what that risks."""
    model, values, nearest = move.mover, prospect.values, prospect.nearest
    able = values > to_beat
    if move.course.walking:
        able &= (nearest > ENGAGED) & (prospect.heights == model.z)
    elif nearest[0] <= ENGAGED:
        able &= nearest <= nearest[0] + EPS
    able[0] = False
    if not len(rows := np.flatnonzero(able)):
        return
    rows = rows[np.argsort(-values[rows].round(9), kind="stable")]
    reach, searches = move.ways.careful, SEARCHES
    hidden: list[tuple[int, Spot]] = []
    failed: list[Spot] = []

    def round_about(floor: float) -> Iterator[tuple[int, Route, float]]:
        nonlocal searches
        for row, spot in hidden:
            if values[row] <= floor:
                break
            hopeful = searches and reach.least(spot) < move.allowance - 0.05
            if hopeful and all(math.dist(spot, other) > 0.7 for other in failed):
                searches -= 1
                if (route := reach.to(spot)) and not move.objection(route):
                    yield row, route, 0.0
                    continue
                failed.append(spot)
            stuck = model.z >= HIGH_GROUND or floor == -math.inf
            if stuck and values[row] - 0.1 > floor and (route := move.ways.bold.straight_to(spot)):
                if not move.objection(route):
                    yield row, route, 0.1
        hidden.clear()

    points, heights = prospect.points[rows].round(6).tolist(), prospect.heights[rows].tolist()
    for row, point, z in zip(rows.tolist(), points, heights, strict=True):
        spot = point.real, point.imag, z
        if reach.least(spot) > move.allowance or not reach.footing(spot).stands:
            continue
        if not (route := reach.straight_to(spot)):
            hidden.append((row, spot))
        elif len(route) > 1 and not move.objection(route):
            yield from round_about(values[row] + 0.01)
            yield row, route, 0.0
    yield from round_about(-math.inf)


def _hanging_on(outlook: Outlook, move: Scramble[Any], to_beat: float) -> Iterator[Candidate]:
    """A climb to the lip of a platform, to step on with the next action."""
    model, course = move.mover, move.course
    goals = [g for g in outlook.goals if g.z > model.z and g.worth > max(0.2, to_beat)]
    if not goals or course.flying or course.walking:
        return
    points, heights = _lips(course.works, course.table, course.radius)
    rise = heights - model.z
    kept = (rise > 0) & (np.abs(points - outlook.at) + rise * course.climb_cost <= move.allowance)
    if not kept.any():
        return
    points, heights, reach = points[kept], heights[kept], move.ways.careful
    for x, y, z, radius in reach.course.bodies:
        if z > model.z:  # Whoever is up there may be in the way, or strike it off.
            kept = np.abs(points - complex(x, y)) > radius + outlook.radius + 1.05
            points, heights = points[kept], heights[kept]
    left = outlook.to_go(points, heights)
    worths = 0.85 * outlook.pull(left, 0) + 0.1 * outlook.pull(left, 1)
    values = worths.max(axis=0)
    rows = [
        row for row in np.argsort(-values.round(9), kind="stable").tolist() if values[row] > to_beat
    ]
    for find, most in ((reach.straight_to, 10), (reach.to, 1)):
        for row in rows[:most]:
            spot = float(points[row].real), float(points[row].imag), float(heights[row])
            if (route := find(spot)) and not move.objection(route):
                why = outlook.goals[int(worths[:, row].argmax())].reason
                yield Candidate(move.answer(route), float(values[row]), why)
                return
