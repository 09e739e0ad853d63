"""The way into base contact: a charge's route, and who can step into it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import shapely

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.table.arriving import contact_spots, most_direct, settle, why_not_stand
from sim.engine.table.heights import spot_of, stood
from sim.engine.table.walking import berths, course_for
from sim.geometry.courses import Course, Trip
from sim.geometry.ground import Solid
from sim.geometry.legs import Route, first_stretch, from_above
from sim.geometry.plane import EPS, Floats, off_line
from sim.geometry.room import centres_between
from sim.systems.mordheim.falls import TEST_EACH, gait_of
from sim.systems.mordheim.fights import CONTACT, Fights, engaged
from sim.systems.mordheim.options import options
from sim.systems.mordheim.travel import in_the_way
from sim.systems.mordheim.warriors import HELD, Mark, standing

DIVE = 2.0
"""A charge that jumps down within so many inches of its target is a diving charge."""
OVERSHOOT = 2.0
"""Routes up to so many inches too long are found too: a failed charge still follows its route."""


@dataclass(frozen=True)
class Approach:
    route: Route
    trip: Trip
    dives: bool = False

    @property
    def cost(self) -> float:
        return self.trip.cost

    def is_within(self, reach: float) -> bool:
        return self.cost <= reach + EPS


def approach(
    battle: Battle, model: Model, target: Model, reach: float, diving: bool = False
) -> Approach | None:
    """The most direct route into contact, round enemies and swamps, whatever it costs.

    It takes no risk in jumping, unless it is `diving` or no other way is short enough.
    """

    def find() -> Approach | None:
        spots = contact_spots(battle, model, target)
        safe = None if diving else _to(battle, model, target, spots, reach, careful=True)
        if safe and safe.is_within(reach):
            return safe
        if not model.z:  # From the ground there is nothing to jump off.
            return safe
        return _to(battle, model, target, spots, reach, careful=False) or safe

    return battle.for_now(("approach", model.id, model.at, target.id, reach, diving), find)


def _course(battle: Battle, model: Model, reach: float) -> Course:
    swamps = [
        Solid(piece.footprint, 1e-3, piece.name, None)
        for piece in battle.pieces("swamp")
        if piece.shape.near(model.at, reach)
    ]
    enemies = berths(model, in_the_way(battle, model), reach)
    return course_for(battle, model, gait_of(model, hurried=True), reach, [*enemies, *swamps])


def _to(
    battle: Battle, model: Model, target: Model, spots: Floats, reach: float, careful: bool
) -> Approach | None:
    """To the nearest of some spots. A `careful` route makes no jump that takes a test."""
    course = _course(battle, model, reach + OVERSHOOT)
    route = most_direct(course, spot_of(model), spots, target.z, reach + OVERSHOOT, careful)
    if not route:
        return None
    trip = course.follow(route)
    if trip.fault:
        return None
    jumps = [feat for feat in trip.feats if feat.kind == "drop" and feat.inches >= TEST_EACH - EPS]
    if not jumps:
        return Approach(route, trip)
    landed = stood(model, route[jumps[-1].leg + 1])
    return Approach(route, trip, dives=landed.within(DIVE, target))


def into_both(
    battle: Battle, model: Model, target: Model, reach: float
) -> Iterator[tuple[Model, Approach]]:
    """Each other enemy that a charge could touch as well as its target, with the way there."""
    fighting = battle.state(Fights).foes.get(model.id, ())
    for other in target.near(2 * model.footprint.radius, battle.enemies(model.side)):
        if other.id in (target.id, *fighting) or other.has(Mark.HIDDEN, Mark.TRAPPED):
            continue
        spots = _touching_both(battle, model, target, other)
        spots.sort(key=lambda at: round(math.dist(model.at, at), 9))
        way = _to(battle, model, target, np.array(spots), reach, careful=True) if spots else None
        if way and way.is_within(reach):
            yield other, replace(way, dives=False)


def _touching_both(
    battle: Battle, model: Model, first: Model, second: Model
) -> list[tuple[float, float]]:
    if first.z != second.z:
        return []
    if model.footprint.corners or first.footprint.corners or second.footprint.corners:
        spots = [(x, y) for x, y in contact_spots(battle, model, first).tolist()]
    else:
        spots = centres_between(model.footprint.radius + 1e-7, first.footprint, second.footprint)
    there = [stood(model, (*at, first.z)) for at in spots]
    return [m.at for m in there if m.within(CONTACT, second) and not why_not_stand(battle, m)]


@dataclass(frozen=True)
class Interception:
    """The charger gets as far as `route`, and there meets `blocker`, who has stepped across."""

    route: Route
    blocker: Model


def interceptions(
    battle: Battle, model: Model, target: Model, route: Route
) -> Sequence[Interception]:
    """Unengaged enemies beside the route, and where each would meet the charger."""
    path = from_above(route)
    if len(path) < 2 or target.side is None:
        return []
    line = shapely.LineString(path)
    reach = options(battle).intercept + model.footprint.half_width + EPS
    found = []
    for enemy in battle.side(target.side):
        base = enemy.footprint
        # A quick test by its centre rules most of them out.
        if all(off_line(enemy.at, *leg) > reach + base.radius for leg in pairwise(path)):
            continue
        free = standing(enemy) and not enemy.has(*HELD) and not engaged(battle, enemy)
        if enemy.id == target.id or not free or line.distance(base.core) - base.padding > reach:
            continue
        if interception := _step_in(battle, model, enemy, route, line):
            found.append(interception)
    return found


def _step_in(
    battle: Battle, charger: Model, enemy: Model, route: Route, line: shapely.LineString
) -> Interception | None:
    """An enemy steps to the nearest point of the route, which `line` shows from above."""
    far = line.project(shapely.Point(enemy.at))
    if not EPS < far < line.length - EPS:  # He is behind the charger, or beyond its target.
        return None
    short = first_stretch(route, far - enemy.footprint.radius - charger.footprint.radius)
    short = settle(battle, charger, short)
    stopped = stood(charger, short[-1])
    spots = contact_spots(battle, enemy, stopped, ignore=charger.id)
    if not len(spots) or stopped.z != enemy.z:
        return None
    off_route = np.hypot(*(spots - line.interpolate(far).coords[0]).T)
    x, y = spots[off_route.argmin()].tolist()
    if _is_walled_off(battle, enemy, (x, y)):
        return None
    return Interception(short, enemy.moved((x, y)))


def _is_walled_off(battle: Battle, model: Model, at: tuple[float, float]) -> bool:
    on_foot = replace(gait_of(model), walking=True)
    course = course_for(battle, model, on_foot, math.dist(model.at, at))
    return not course.flat and bool(course.follow((spot_of(model), (*at, model.z))).fault)
