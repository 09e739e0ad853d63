"""The Charge action: who may be charged, by what route, and how far the dice carry it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import shapely

from sim.engine.battle import Battle
from sim.engine.dice import Handful
from sim.engine.offers import Offer, Option, Preview, barred
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.arriving import contact_spots, most_direct, settle
from sim.engine.table.heights import spot_of, stood, supported
from sim.engine.table.legality import objection
from sim.engine.table.moving import feats_in
from sim.engine.table.walking import berths, course_for
from sim.engine.words import inches, inches_over, percent
from sim.geometry.courses import Course, Trip
from sim.geometry.ground import Ground, Solid
from sim.geometry.legs import Route, first_stretch, from_above, level_length, lifted
from sim.geometry.plane import (
    EPS,
    along,
    bearing_to,
    off_line,
    ray,
    tidy,
)
from sim.geometry.room import nearest_in
from sim.systems.trench_crusade.falls import flies, gait_of, risks_in
from sim.systems.trench_crusade.field import DANGEROUS, MELEE, foes_of, is_walled_off, sight
from sim.systems.trench_crusade.hooks import Action, Charged, ChargeWarnings
from sim.systems.trench_crusade.movement import why_not_go
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.options import options
from sim.systems.trench_crusade.rolls import dice_for
from sim.systems.trench_crusade.travel import danger_on, dive_in, travel, warnings
from sim.systems.trench_crusade.troops import Mark, pace, soldier

DETOUR = 6.0
"""How much longer than the straight line a route may be. Beyond that there is no way."""


@dataclass(frozen=True)
class ChargeRoute:
    """A route into base contact. `need` is what it costs to come within 1"."""

    target: Model
    route: Route
    trip: Trip
    need: float
    skirts: bool = False
    """It goes round dangerous ground and drops."""

    @property
    def key(self) -> str:
        key = f"charge {self.target.id}"
        return f"{key} round" if self.skirts else key


def why_not_charge(battle: Battle, model: Model) -> str:
    if reason := why_not_go(battle, model, "charge"):
        return reason
    if model.has(Mark.FIRED_NO_ASSAULT):
        return "not after shooting"
    return "in melee" if foes_of(battle, model) else ""


def bonus_dice(model: Model) -> int:
    """How many dice it rolls for its charge bonus. The highest counts."""
    profile = soldier(model)
    if any(map(profile.weighed_down_by, profile.battlekit)):
        return 0
    return max((trait.charge_dice for trait in profile.traits), default=1)


def reach(battle: Battle, model: Model, bonus: int) -> float:
    """Trench Crusade, "Actions": Movement and the bonus, up to the longest charge."""
    longest = max(options(battle).charge_range, pace(model))
    full = min(soldier(model).movement + bonus, longest)
    return full / 2 if model.has(Mark.DOWN, Mark.STOOD) else full


def chance(battle: Battle, model: Model, need: float) -> float:
    """The highest of its bonus dice must carry it far enough."""
    dice = bonus_dice(model)
    if not dice:
        return 1.0 if reach(battle, model, 0) >= need - EPS else 0.0
    for bonus in range(1, 7):
        if reach(battle, model, bonus) >= need - EPS:
            all_lower = ((bonus - 1) / 6) ** dice
            return 1 - all_lower
    return 0.0


def targets(battle: Battle, model: Model, only: str = "") -> list[Model]:
    limit = options(battle).charge_range
    near = model.near(limit, battle.enemies(model.side))
    return [e for e in near if only in ("", e.id) and sight(battle, model, e).seen]


def routes(battle: Battle, model: Model, target: Model) -> list[ChargeRoute]:
    """The shortest route, and the shortest that skirts danger and drops if that differs."""
    return battle.about(model, ("runs", target.id), lambda: list(_routes(battle, model, target)))


def _routes(battle: Battle, model: Model, target: Model) -> Iterator[ChargeRoute]:
    for skirts in (False, True):
        if not (route := _route(battle, model, target, skirts)):
            return
        course = _course(battle, model)
        way = first_stretch(route, _engages(battle, model, target, route))
        trip = course.follow(route)
        if flies(model) or not _intercepted(battle, model, target, way):
            yield ChargeRoute(target, route, trip, _cost(course, way), skirts)
        if not danger_on(battle, model, route) and not risks_in(trip):
            return


def _course(battle: Battle, model: Model) -> Course:
    far = options(battle).charge_range + DETOUR
    return battle.about(model, "charging", partial(course_for, battle, model, gait_of(model), far))


def _cost(course: Course, way: Route) -> float:
    """Of the first part of a route. If that ends on the level, it may stop in the air."""
    if course.gait.flying:
        return level_length(way)
    *whole_legs, end = way
    bend = whole_legs[-1]
    if end[2] != bend[2]:
        return course.follow(way).cost
    return course.follow(whole_legs).cost + math.dist(bend, end) + course.toll(bend, end)


def _route(battle: Battle, model: Model, target: Model, skirts: bool) -> Route | None:
    furthest = min(options(battle).charge_range, model.gap(target)) + DETOUR
    course = _course(battle, model)
    start = spot_of(model)
    solids = [*course.solids, *berths(model, [target], math.inf)]
    if skirts:
        pieces = (p for p in battle.pieces(*DANGEROUS) if not p.shape.holds(model.at))
        solids += [Solid(piece.footprint, 1e-3) for piece in pieces]
    course = replace(course, solids=solids, gait=gait_of(model, climbing=False))
    straight = _straight_in(battle, model, target)
    if straight and not course.follow(straight).fault:
        return straight
    spots = contact_spots(battle, model, target)
    # From above, the shortest way may be to jump. A wall is climbed only for want of a ladder.
    route = most_direct(course, start, spots, target.z, furthest, careful=skirts or not model.z)
    if not route and not skirts and target.z > model.z:
        climbing = replace(course, gait=gait_of(model))
        most = reach(battle, model, 6) + MELEE
        route = most_direct(climbing, start, spots, target.z, most, careful=False)
    return route


def _straight_in(battle: Battle, model: Model, target: Model) -> Route | None:
    """The usual case, which needs no search: round bases on the floor, with room between."""
    if model.footprint.corners or target.footprint.corners or model.z or target.z:
        return None
    spot = tidy(along(model.at, bearing_to(model.at, target.at), model.gap(target) - 1e-7))
    return None if objection(battle, model.moved(spot)) else lifted((model.at, spot))


def _intercepted(battle: Battle, model: Model, target: Model, way: Route) -> bool:
    """Whether the way to a target would engage some other enemy first."""
    way = first_stretch(way, max(level_length(way) - 1e-3, EPS))
    others = (enemy for enemy in battle.enemies(model.side) if enemy.id != target.id)
    return any(_passes_by(battle, model, enemy, way) for enemy in others)


def _passes_by(battle: Battle, model: Model, enemy: Model, way: Route) -> bool:
    """Within 1", and with no wall between."""
    base = enemy.footprint
    limit = MELEE + model.footprint.half_width
    for start, end in pairwise(way):
        leg = start[:2], end[:2]
        # Quick tests, by height and by the enemy's centre, rule most legs out.
        if abs(start[2] - enemy.z) >= MELEE or off_line(base.at, *leg) > limit + base.radius:
            continue
        line = shapely.LineString(leg)
        if line.distance(base.core) - base.padding <= limit:
            nearest = nearest_in(line, enemy.at) or leg[0]
            if not is_walled_off(battle, stood(model, (*nearest, start[2])), enemy):
                return True
    return False


def _engages(battle: Battle, model: Model, enemy: Model, route: Route) -> float:
    """After how many inches, as seen from above, a route comes within 1" of an enemy."""
    near = Solid(enemy.footprint, model.footprint.half_width + MELEE)
    ground = Ground(battle.scenario.table, 0, (), [near])
    gone = 0.0
    for start, end in pairwise(route):
        way, length = ray(start[:2], end[:2])
        if start[2] == enemy.z:
            inside = stood(model, start).within(MELEE, enemy)
            far = 0.0 if inside else ground.run(start[:2], way, length)
            there = stood(model, (start[0] + way[0] * far, start[1] + way[1] * far, start[2]))
            stops_there = far < length and supported(battle, there)
            if stops_there and not is_walled_off(battle, there, enemy):
                return gone + far
        gone += length
    return gone


def offers(battle: Battle, model: Model, only: str = "") -> Iterator[Offer[Action]]:
    """At every enemy, or `only` at the one with this id."""
    if reason := why_not_charge(battle, model):
        yield barred("charge", "Charge", reason, aimed=True)
        return
    seen = targets(battle, model, only)
    found = False
    for target in seen:
        for run in routes(battle, model, target):
            found = True
            how = ", round the danger" if run.skirts else ""
            yield Option(
                run.key,
                f"Charge {target.name}{how}",
                Charge(model.id, target.id, run.route),
                hint=f"{percent(chance(battle, model, run.need))} to reach",
                target=target.id,
                by_drop=True,
                explain=partial(_explain, battle, model, run),
            )
    if not found:
        none = f"no enemy in sight within {inches(options(battle).charge_range)}"
        yield barred("charge", "Charge", "no clear way in" if seen else none, aimed=True)


def _explain(battle: Battle, model: Model, run: ChargeRoute) -> Preview:
    odds = chance(battle, model, run.need)
    dice = bonus_dice(model)
    least = reach(battle, model, 1 if dice else 0)
    most = reach(battle, model, 6 if dice else 0)
    goes = f"{inches(least)} to {inches(most)}" if most > least else inches(most)
    risks = warnings(battle, model, run.route, run.trip)
    if dive_in(model, run.route, run.trip, run.target):
        lands = percent(passes(dice_for(battle, model).total))
        risks = [f"Diving charge: {lands} for +1 die, or it goes Down and takes the fall"]
    risks += battle.gather(ChargeWarnings(run.target))
    return Preview(
        f"Charge: {percent(odds)} to reach",
        [f"It needs {inches(run.need)} and goes {goes}", *feats_in(run.route, run.trip), *risks],
        from_above(run.route),
        [stood(model, run.route[-1])],
        "fine" if odds == 1 and not risks else "risky",
    )


def _range_words(battle: Battle, model: Model, bonus: int, need: float) -> str:
    """How a charge's range adds up, beside what it needs."""
    movement = soldier(model).movement
    far = reach(battle, model, bonus)
    words = f"Move {inches(movement)} + {bonus}"
    if not bonus:
        words = f"Move {inches(movement)}, with no bonus for a Heavy weapon,"
    elif bonus_dice(model) > 1:
        words += " (the higher die)"
    if model.has(Mark.DOWN, Mark.STOOD):
        words += " halved for having been Down"
    elif far < movement + bonus:
        words += " cut to the longest charge"
    needed = inches_over(need, far) if need > far else inches(need)
    return f"{words} makes {inches(far)}, and the way costs {needed}."


@saved("trench-crusade.charge")
class Charge(Action):
    target: str
    route: Route

    async def perform(self, battle: Battle, model: Model) -> None:
        stood_at = spot_of(battle.models[self.target])
        await battle.fire(Charged(self.model, self.target))
        target = battle.models[self.target]
        # With no way to where the target has gone, it charges where that was.
        evaded = target.on_table and spot_of(target) != stood_at
        ways = routes(battle, model, target) if evaded else []
        await self._go(battle, model, target, ways[0].route if ways else self.route)

    async def _go(self, battle: Battle, model: Model, target: Model, route: Route) -> None:
        course = course_for(battle, model, gait_of(model), level_length(route))
        need = _cost(course, first_stretch(route, _engages(battle, model, target, route)))
        odds = percent(chance(battle, model, need))
        rolled = await Handful(f"charge bonus ({odds})", bonus_dice(model), 1, side=model.side)
        bonus = max(rolled, default=0)
        battle.explain(_range_words(battle, model, bonus, need))
        route = settle(battle, model, course.clip(route, reach(battle, model, bonus)))
        arrives = target in foes_of(battle, stood(model, route[-1]))
        ending = f" into {target.name}" if arrives else f" at {target.name}, and falls short"
        charger = model.marked(Mark.MOVED).marked(Mark.CHARGED)
        await travel(battle, charger, route, "charge", "charges", ending, target)
