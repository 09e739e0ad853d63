"""Move and disengage actions, and what the ground does to those who take them."""

import math
from functools import partial
from itertools import pairwise
from typing import ClassVar

import shapely

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Roll
from sim.engine.events import Walk
from sim.engine.moments import Moved
from sim.engine.offers import Offer, Option, barred
from sim.engine.parts import Marker, Model
from sim.engine.saved import saved
from sim.engine.table.carrying import held_markers, pick_up
from sim.engine.table.heights import bearer, span, spot_of, stood
from sim.engine.table.moving import Move
from sim.engine.words import inches
from sim.geometry.courses import Course, Trip
from sim.geometry.floors import standing_room
from sim.geometry.gaits import Gait
from sim.geometry.legs import Route, Spot, from_above
from sim.geometry.plane import EPS, Point, along, bearing_to, off_line
from sim.geometry.prisms import LADDER, STAIRS
from sim.systems.warcry import reactions, stats
from sim.systems.warcry.fighters import Runemark, fighter, side_of
from sim.systems.warcry.harm import fall_damage, hurt, impact, is_long_drop, ladder_rules
from sim.systems.warcry.hooks import (
    Action,
    Citation,
    DeadlyFloor,
    DeadlyFloors,
    StrengthChange,
    ToughnessChange,
)
from sim.systems.warcry.measuring import (
    ENGAGED,
    aloft,
    course_of,
    foes,
    from_point,
    ladder_of,
    near,
)
from sim.systems.warcry.options import options
from sim.systems.warcry.outcomes import D6, Damage
from sim.systems.warcry.state import TREASURE, carried, tokens

DISENGAGE = 3.0
"""How far a fighter may walk to disengage."""
PICK_UP = 1.0
"""How near a treasure token's centre it must pass."""


def course(battle: Battle, model: Model, walking: bool = False) -> Course:
    profile = fighter(model)
    mounted = profile.has(Runemark.MOUNT)
    gait = Gait(
        ladders=(STAIRS,) if mounted else (LADDER, STAIRS),
        walls="none" if mounted else "free",
        climb_cost=0.0 if stats.climbs_freely(battle, model) else 1.0,
        walking=walking,
        flying=profile.has(Runemark.FLY) and not walking and not carried(battle, model),
        long_drop=options(battle).long_drop,
    )
    way = course_of(battle, model, gait)
    way.hazards = [deadly_floor.ground for deadly_floor in battle.gather(DeadlyFloors())]
    return way


def move_offer(battle: Battle, model: Model, at_most: int = 0) -> Move[Step]:
    allowance = stats.move(battle, model)
    if at_most:
        allowance = min(allowance, at_most)
    flies = fighter(model).has(Runemark.FLY) and not carried(battle, model)
    return Move(
        "move",
        f"{'Fly' if flies else 'Move'} {inches(allowance)}",
        model,
        allowance,
        partial(course, battle, model),
        partial(_why_not_end, battle, model),
        lambda route: Travel(model.id, route),
        hint="drag",
        warnings=partial(_warnings, battle, model, flies),
    )


def _why_not_end(battle: Battle, model: Model, route: Route) -> str | None:
    if close := foes(battle, model):
        ended = stood(model, route[-1])
        least = min(span(model, foe) for foe in close)
        for foe in close:
            if span(model, foe) <= least + EPS < span(ended, foe):
                return f"It must disengage to get further from {foe.name}"
    return _on_treasure(battle, model, route[-1])


def _on_treasure(battle: Battle, model: Model, end: Spot) -> str | None:
    for token in tokens(battle, TREASURE):
        loose = not token.carrier and token.z == end[2]
        if loose and token.footprint.overlaps(stood(model, end).footprint):
            return f"It may not end on {token.name}"
    return None


def disengage_offer(battle: Battle, model: Model) -> Offer[Step]:
    if not (close := foes(battle, model)):
        return barred("disengage", "Disengage", f"no enemy within {inches(ENGAGED)}")
    if carried(battle, model):
        return barred("disengage", "Disengage", "carrying treasure")
    if aloft(battle, model):
        return barred("disengage", "Disengage", "climbing")

    def objection(route: Route) -> str | None:
        ended = stood(model, route[-1])
        for foe in foes(battle, ended):
            return f"It must end over {inches(ENGAGED)} from {foe.name}"
        return _on_treasure(battle, model, route[-1])

    offer: Move[Step] = Move(
        "disengage",
        f"Disengage {inches(DISENGAGE)}",
        model,
        DISENGAGE,
        partial(course, battle, model, True),
        objection,
        lambda route: Disengage(model.id, route),
        hint="drag away",
        extends="move",
        warnings=partial(_warnings, battle, model, False),
    )
    if not _way_out(battle, offer, close[0]):
        return barred("disengage", "Disengage", "hemmed in")
    return offer


def _way_out(battle: Battle, offer: Move[Step], foe: Model) -> bool:
    """Whether it has any legal disengage. A few straight steps away mostly settle that."""
    model = offer.mover
    reach = offer.ways.bold

    def clear(at: Point) -> bool:
        spot = (*at, model.z)
        return reach.footing(spot).stands and not offer.objection((spot_of(model), spot))

    away = bearing_to(foe.at, model.at)
    turns = sorted(range(-140, 141, 20), key=abs)
    for steps in ((1.2, 2.9), (0.6, 2.0)):
        for at in (along(model.at, away + turn, far) for turn in turns for far in steps):
            if clear(at) and reach.straight_to((*at, model.z)):
                return True
    # Otherwise find all the ground where it could end, and try spots round the edge of that.
    room = standing_room(reach.course, model.at, DISENGAGE, model.z, model.z)
    room &= shapely.Point(model.at).buffer(DISENGAGE - 1e-3)
    for enemy in near(model, DISENGAGE + ENGAGED, battle.enemies(model.side)):
        if (rise := abs(enemy.z - model.z)) < ENGAGED:
            level = math.sqrt(ENGAGED**2 - rise**2) + model.footprint.radius
            room -= enemy.footprint.offset(level + 0.01).simplify(0.005)
    rim = shapely.get_coordinates(room.segmentize(0.5)).tolist()
    return any(clear((x, y)) and reach.to((x, y, model.z)) for x, y in rim)


def deadly_floor_on(battle: Battle, route: Route) -> DeadlyFloor | None:
    """The deadly floor that a route on foot walks into or about in."""
    for deadly_floor in battle.gather(DeadlyFloors()):
        outline = deadly_floor.ground.outline
        began_in = not route[0][2] and outline.holds(route[0][:2])
        if began_in and not deadly_floor.within:
            continue
        for start, end in pairwise(route):
            walks_in = not start[2] and deadly_floor.ground.inches_across(start, end) > EPS
            jumps_in = start[2] > end[2] == 0 and outline.holds(end[:2])
            if walks_in or jumps_in:
                return deadly_floor
    return None


def risks(battle: Battle, way: Course, route: Route) -> list[Damage]:
    """The damage of each roll that a route would bring."""
    trip = way.follow(route)
    deadly = trip.risky_climbs
    if not way.gait.flying and deadly_floor_on(battle, route):
        deadly += 1
    return [*[D6] * deadly, *(fall_damage(battle, drop) for drop in trip.drops)]


def _warnings(battle: Battle, model: Model, flies: bool, route: Route, trip: Trip) -> list[str]:
    long = [drop for drop in trip.drops if is_long_drop(battle, drop)]
    lines = ["Impact: 3 damage on a 1, 1 on a 2 or 3"] * len(long)
    lines += ["Climbs deadly terrain: D6 damage"] * trip.risky_climbs
    if not flies and (deadly_floor := deadly_floor_on(battle, route)):
        lines.append(f"{deadly_floor.ground.name} is deadly: D6 damage")
    ended = stood(model, route[-1])
    if trip.clinging and not ladder_of(battle, ended):
        lines.append("Still climbing: it falls if its activation ends here")
    there = battle.gather(StrengthChange(ended, fighter(model).weapons[0]))
    there += battle.gather(ToughnessChange(ended))
    return [*lines, *(str(change) for change in there if change.value < 0)]


def _deed(battle: Battle, model: Model, ended: Model, trip: Trip, flies: bool) -> str:
    far = inches(trip.cost)
    platform = bearer(battle.terrain.values(), ended.at, ended.z)
    onto = f" onto {platform.name}" if platform and ended.z != model.z else ""
    if flies:
        return f"flies {far}{onto}"
    if trip.clinging:
        return f"moves {far}, and hangs on {inches(ended.z)} up"
    if trip.climbed > 0:
        return f"moves {far}, climbing {inches(trip.climbed)}{onto}"
    if trip.drops:
        return f"moves {far}, jumping down {inches(sum(trip.drops))}{onto}"
    if trip.climbed:
        return f"moves {far}, climbing down {inches(-trip.climbed)}"
    if platform and platform is not bearer(battle.terrain.values(), model.at, model.z):
        return f"moves {far} onto {platform.name}"
    wet = [p for p in battle.pieces("swamp") if not ended.z and ended.footprint.wholly_in(p.shape)]
    return f"wades {far} in {wet[0].name}" if wet else f"moves {far}"


async def _go(battle: Battle, model: Model, route: Route, walking: bool) -> Trip:
    """Harm met on the way is rolled where the move ends."""
    way = course(battle, model, walking)
    trip = way.follow(route)
    ended = stood(model, route[-1])
    if walking:
        deed = f"disengages {inches(trip.cost)}"
    else:
        deed = _deed(battle, model, ended, trip, way.gait.flying)
    path = from_above(route)
    battle.record(
        "move",
        f"{model.name} {deed}.",
        ended,
        *held_markers(battle, [ended]),
        side=model.side,
        rules=ladder_rules(battle, ended) if trip.clinging else [],
        cues=[Walk(model.id, path)] if len(path) > 1 else [],
    )
    harms = [("climbs deadly terrain", battle.gather(Citation("deadly")))] * trip.risky_climbs
    if not way.gait.flying and (deadly_floor := deadly_floor_on(battle, route)):
        harms.append((f"is seared by {deadly_floor.ground.name}", [deadly_floor.rule]))
    for words, rules in harms:
        if battle.models[model.id].on_table:
            damage = await Roll("deadly terrain", side=model.side)
            hurt(battle, model.id, damage, f"{model.name} {words}", rules=rules)
    for drop in trip.drops:
        if is_long_drop(battle, drop) and battle.models[model.id].on_table:
            await impact(battle, model.id)
    if battle.models[model.id].on_table:
        await battle.fire(Moved(model.id, path))
    return trip


def _treasure_passed(battle: Battle, model: Model, route: Route, cost: float) -> list[Marker]:
    """Treasure that it ends beside, or passes on a move that it could have made burdened."""
    loose = [token for token in tokens(battle, TREASURE) if not token.carrier]
    if not loose or carried(battle, model) or fighter(model).has(Runemark.BEAST, Runemark.MONSTER):
        return []
    is_short = cost <= stats.move(battle, model, burdened=True) + EPS
    legs = list(pairwise(route)) if is_short and not fighter(model).has(Runemark.FLY) else []

    def nearest_approach(token: Marker) -> float:
        gaps = [from_point(model, token.at, token.z)]
        for start, end in legs:
            level = off_line(token.at, start[:2], end[:2]) - model.footprint.radius
            gaps.append(math.hypot(max(0, level), start[2] - token.z))
        return min(gaps)

    return [token for token in loose if nearest_approach(token) <= PICK_UP + EPS]


async def _offer_treasure(battle: Battle, model: Model, route: Route, cost: float) -> None:
    if not (passed := _treasure_passed(battle, model, route, cost)):
        return
    offers: list[Offer[Marker | None]] = [
        Option(f"take {n}", f"Pick up {token.name}", token, target=token.id)
        for n, token in enumerate(passed, 1)
    ]
    offers.append(Option("leave", "Leave it", None, passes=True))
    prompt = f"{model.name} can pick up treasure"
    side = side_of(model)
    if token := await Decision(side, "pick-up", prompt, offers, standing="Picking up treasure"):
        pick_up(battle, model, token)


@saved("warcry.move")
class Travel(Action):
    kind: ClassVar[str] = "move"

    model: str
    route: Route

    async def run(self, battle: Battle) -> None:
        trip = await _go(battle, battle.models[self.model], self.route, walking=False)
        model = battle.models[self.model]
        if model.on_table:
            await _offer_treasure(battle, model, self.route, trip.cost)


@saved("warcry.disengage")
class Disengage(Action):
    kind: ClassVar[str] = "disengage"

    model: str
    route: Route
    provokes: bool = True

    async def run(self, battle: Battle) -> None:
        if self.provokes:
            await reactions.strike_them_down(battle, battle.models[self.model])
        if (model := battle.models[self.model]).on_table:
            await _go(battle, model, self.route, walking=True)
