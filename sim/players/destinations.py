"""Where a unit's job takes it, as the table stands now."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.engine.goals import Area, Bring, Claim, Goal, Hold, Leave, Reach
from sim.engine.parts import Marker, Model
from sim.engine.queries.rulings import DeployZone
from sim.engine.table.heights import entered
from sim.engine.table.places import area_of
from sim.geometry.bases import Footprint
from sim.geometry.legs import Spot
from sim.geometry.plane import Point, Pose, along, bearing_to
from sim.players import jobs
from sim.players.jobs import inches_to, is_broad, nearest_point
from sim.players.town import vantage
from sim.players.view import View

MOST_WORTH = 3.0
"""No errand pulls harder than this, so that a rich prize does not blind a model to all danger."""
CLOSE = 1.0
"""How near a hunter tries to get, and how far inside an area a holder."""
CLUSTER = 9.0
"""Models this near to one of them are a body."""
BEHIND = 3.0
"""How far behind the shooters their guards wait."""
ESCORT = 4.0
"""How far ahead of a carrier its escort goes, and a guard stands before the enemy."""

# What each part in carrying a marker is worth, as a divisor of the marker's prize
FETCHING = 2
KEEPING = 3
RETAKING = 3
GUARDING = 4
ESCORTING = 5


@dataclass(frozen=True)
class Destination:
    """`worth` is what ten inches of progress towards the area earn."""

    area: Area
    worth: float
    reason: str
    goal: Goal | None = None
    """The goal that getting there meets, if any."""


def destination(view: View, model: Model) -> Destination | None:
    burden = next((m for m in view.battle.markers.values() if m.carrier == model.id), None)
    if burden and (found := _carry(view, model, burden)):
        return found
    verb, id = view.job(model)
    match verb:
        case jobs.HOLD | jobs.REACH:
            found = _go_to(view, model, id)
        case jobs.BRING:
            found = _fetch(view, model, id)
        case jobs.GUARD:
            found = _guard(view, model, id)
        case jobs.WAIT:
            found = _wait(view, model)
        case _:
            found = None
    return found or _hunt(view, model, verb)


def _errand(view: View, prize: float) -> float:
    return view.weights.mission * min(prize, MOST_WORTH)


def _go_to(view: View, model: Model, id: str) -> Destination | None:
    goal = next((goal for goal in view.goals if goal.id == id), None)
    if not isinstance(goal, Hold | Reach | Leave) or not goal.counts(model):
        return None
    area = goal.area
    worth = _errand(view, view.prize(goal))
    if not isinstance(goal, Hold):
        if goal.wins and (flank := _way_round(view, model, area)):
            reason = f"round the enemy's flank, for {goal.name}"
            return Destination(Area(Footprint(flank, 0), CLOSE), worth, reason, goal)
        return Destination(area, worth, f"making for {goal.name}", goal)
    if isinstance(goal, Claim):
        verb = "search" if goal.searching else "claim"
        return Destination(area, worth, f"to {verb} {goal.name}", goal)
    within = 0.0 if goal.by == "nearest" else max(0.0, area.within - CLOSE)
    if goal.when == "end-of-game":
        worth /= 1 + view.weights.slack * min(view.rounds_left - 1, 5)
    return Destination(replace(area, within=within), worth, f"to hold {goal.name}", goal)


def _way_round(view: View, model: Model, area: Area) -> Point | None:
    """Level with the enemies who bar the way to a broad goal, and wide of them on the near side."""
    if not is_broad(area):
        return None
    gate = nearest_point(area, model.at)
    way = Pose(model.at, bearing_to(model.at, gate))
    to_go = math.dist(model.at, gate)
    places = (way.local(enemy.at) for enemy in view.battle.side(1 - view.side))
    barring = [(aside, ahead) for aside, ahead in places if 0 < ahead < to_go]
    berth = view.weights.berth
    if not any(abs(aside) < berth for aside, _ in barring):
        return None
    left = min(aside for aside, _ in barring) - berth
    right = max(aside for aside, _ in barring) + berth
    level = max(ahead for _, ahead in barring) + ESCORT
    x, y = way.place((min(left, right, key=abs), level))
    width, depth = view.battle.scenario.table
    return min(max(x, CLOSE), width - CLOSE), min(max(y, CLOSE), depth - CLOSE)


def bringing(view: View, marker: Marker) -> list[Bring]:
    return [goal for goal in view.goals if isinstance(goal, Bring) and marker.id in goal.markers]


def unmet(view: View, marker: Marker) -> list[Bring]:
    """The goals that would pay more if a marker were carried further."""
    ground = area_of(view.battle, marker, 0).ground
    return [
        goal
        for goal in bringing(view, marker)
        if goal.area and not ground.within(goal.area.within, goal.area.ground)
    ]


def _carry(view: View, model: Model, marker: Marker) -> Destination | None:
    """To the furthest place that pays, since the nearer ones mostly lie on the way."""
    goals = unmet(view, marker) or bringing(view, marker)
    if not goals:
        return None
    worth = _errand(view, sum(map(view.prize, bringing(view, marker))))
    goal = max(goals, key=lambda goal: inches_to(goal.area, model.at) if goal.area else -1)
    if goal.area:
        return Destination(goal.area, worth, f"carrying {marker.name} to {goal.name}", goal)
    home = _zone_middle(view, view.side)
    area = Area(Footprint(home, 0), ESCORT)
    return Destination(area, worth / KEEPING, f"to keep {marker.name} safe")


def _fetch(view: View, model: Model, id: str) -> Destination | None:
    marker = view.battle.markers.get(id)
    if not marker or not (goals := bringing(view, marker)):
        return None
    worth = _errand(view, sum(map(view.prize, goals)))
    carrier = view.battle.models.get(marker.carrier or "")
    if carrier and carrier.side != view.side:
        area = Area(carrier.footprint, _range(view, model), carrier.z)
        reason = f"hunting {carrier.name}, who has {marker.name}"
        return Destination(area, worth / RETAKING, reason)
    if carrier:
        onward = _carry(view, carrier, marker)
        assert onward
        ahead = _towards(carrier.at, nearest_point(onward.area, carrier.at), ESCORT)
        area = Area(Footprint(ahead, 0), ESCORT - CLOSE, carrier.z)
        return Destination(area, worth / ESCORTING, f"escorting {carrier.name}")
    if unmet(view, marker) or any(goal.in_hand and not goal.area for goal in goals):
        area = area_of(view.battle, marker, goals[0].pick_up_within)
        return Destination(area, worth / FETCHING, f"fetching {marker.name}", goals[0])
    area = area_of(view.battle, marker, CLOSE)
    return Destination(area, worth / GUARDING, f"guarding {marker.name}")


def _guard(view: View, model: Model, id: str) -> Destination | None:
    """Before the nearest of the enemies who are furthest on their way."""
    goal = next((goal for goal in view.enemy_goals if goal.id == id), None)
    if not isinstance(goal, Reach | Leave | Bring) or not goal.area:
        return None
    area = goal.area
    enemies = [enemy for enemy in view.battle.side(1 - view.side) if goal.counts(enemy)]
    if not enemies:
        return None
    enemies.sort(key=lambda enemy: round(inches_to(area, enemy.at), 9))
    leading = len(goal.markers) if isinstance(goal, Bring) else goal.count
    quarry = _nearest(model.at, enemies[: leading + 1])
    if math.dist(model.at, quarry.at) < view.weights.standing_ground:
        return None  # It is too late to give ground, so it fights.
    gate = nearest_point(area, quarry.at)
    # It gives ground rather than leave the way open behind it.
    ahead = max(ESCORT, math.dist(model.at, quarry.at) / 2)
    post = Area(Footprint(_towards(quarry.at, gate, ahead), 0), CLOSE)
    return Destination(post, view.weights.guarding, f"to head off {quarry.name}")


def _wait(view: View, model: Model) -> Destination:
    friends = view.battle.side(view.side)
    shooters = [friend for friend in friends if view.job(friend)[0] == jobs.SHOOT]
    if shooters and model.on_table:
        # A ring round a straggler would pen it in, and keep its guards out of the battle.
        enemies = view.battle.side(1 - view.side)
        enemy_at = middle_of(enemies) if enemies else model.at
        shooters.sort(key=lambda shooter: round(math.dist(shooter.at, enemy_at), 9))
        ward = _nearest(model.at, shooters[: (len(shooters) + 1) // 2])
        post = along(ward.at, bearing_to(enemy_at, ward.at), BEHIND)
        area = Area(Footprint(post, 0), ESCORT, ward.z)
        return Destination(area, view.weights.urge / 2, f"to guard {ward.name}")
    middle = middle_of(friends) if friends else _zone_middle(view, view.side)
    area = Area(Footprint(middle, 0), ESCORT + math.sqrt(len(friends)))
    return Destination(area, view.weights.urge / 2, "to keep together")


def _hunt(view: View, model: Model, verb: str) -> Destination | None:
    battle = view.battle
    urge = view.weights.urge
    enemies = view.tactics.quarries(battle, view.side)
    if not enemies or not model.on_table:
        aim = middle_of(enemies) if enemies else _zone_middle(view, 1 - view.side)
        return Destination(Area(Footprint(aim, 0)), urge, "to face the enemy")
    strays = verb == jobs.MASS or (verb == jobs.SHOOT and view.weights.cohesion > 1)
    if strays and (found := _rejoin(view, model)):
        return found
    if verb == jobs.MASS:
        quarry = _nearest(main_body(view), enemies)
    else:
        quarry = _nearest(model.at, enemies)
    if verb == jobs.SHOOT:
        if window := _window(view, model):
            area = Area(Footprint(window[:2], 0), -model.footprint.radius, window[2])
            return Destination(area, 2 * urge, "for a field of fire")
        area = Area(quarry.footprint, _range(view, model), quarry.z)
        return Destination(area, urge, "to get within range")
    area = Area(quarry.footprint, CLOSE, quarry.z)
    return Destination(area, urge, f"to close with {quarry.name}")


def _window(view: View, model: Model) -> Spot | None:
    battle = view.battle
    tactics = view.tactics
    if not entered(battle) or view.rounds_left == 1:
        return None
    gait = tactics.gait(model)
    if not gait:
        return None
    return battle.about(model, "window", lambda: vantage(battle, model, gait, tactics.gun(model)))


def main_body(view: View) -> Point:
    """The middle of the largest cluster of a side's models."""

    def find() -> Point:
        points = np.array([complex(*model.at) for model in view.battle.side(view.side)])
        sample = points[:: 1 + len(points) // 24]
        near = np.abs(sample[:, None] - points) < CLUSTER
        middle = points[near[near.sum(axis=1).argmax()]].mean()
        return float(middle.real), float(middle.imag)

    return view.battle.of_side(view.side, "main body", find)


def _rejoin(view: View, model: Model) -> Destination | None:
    """One that has been parted from the rest goes back to them."""
    body = main_body(view)
    if model.unit or math.dist(model.at, body) < CLUSTER + ESCORT:
        return None
    quarry = _nearest(body, view.battle.side(1 - view.side))
    meeting = _towards(body, quarry.at, min(ESCORT, math.dist(body, quarry.at) / 4))
    area = Area(Footprint(meeting, 0), ESCORT)
    return Destination(area, view.weights.rejoining * view.weights.cohesion, "to rejoin the others")


def _range(view: View, model: Model) -> float:
    return max(CLOSE, view.tactics.stand_off(view.battle, model))


def _nearest(at: Point, models: Sequence[Model]) -> Model:
    gaps = [math.dist(at, model.at) for model in models]
    return models[gaps.index(min(gaps))]


def _towards(start: Point, end: Point, inches: float) -> Point:
    return along(start, bearing_to(start, end), min(inches, math.dist(start, end)))


def middle_of(models: Sequence[Model]) -> Point:
    xs, ys = zip(*[model.at for model in models], strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def _zone_middle(view: View, side: int) -> Point:
    zones = view.battle.gather(DeployZone(side))
    width, depth = view.battle.scenario.table
    return zones[-1].outline.centroid if zones else (width / 2, depth / 2)
