"""A plan gives each unit a job, so that the objectives are shared out.

A job is a verb, and then the id of a goal or a marker if it has one: `hold ford`, `hunt`.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sim.engine.battle import Battle
from sim.engine.goals import Area, Bring, Claim, Goal, Hold, Leave, Reach
from sim.engine.queries.rulings import DeployZone
from sim.engine.table.places import area_of
from sim.geometry.plane import Point
from sim.players.plans import Plan
from sim.players.stakes import Stakes, prize_of, rounds_left
from sim.players.units import Unit

# Jobs that name a goal or a marker
HOLD = "hold"
REACH = "reach"
BRING = "bring"
GUARD = "guard"
# Jobs that stand alone
HUNT = "hunt"
MASS = "mass"
SHOOT = "shoot"
WAIT = "wait"

LOYALTY = 1.25
"""A unit likes the job that it had by this much, so that it does not dither between two."""
RIVALS_WITHIN = 8.0
"""An enemy this near a prize is taken to be after it."""
BROAD = 15.0
"""Inches from a goal's middle to its far end."""


@dataclass(frozen=True)
class Post:
    """A prize that a unit can be sent after."""

    job: str
    goal: Goal
    area: Area
    prize: float


def nearest_point(area: Area, start: Point) -> Point:
    """Of the area's ground: its edge if it has corners, and else its middle."""
    corners = area.ground.corners
    if not corners:
        return area.ground.at
    if corners.holds(start):
        return start
    return corners.nearest(start)


def inches_to(area: Area, start: Point) -> float:
    far = math.dist(start, nearest_point(area, start))
    return max(0.0, far - area.ground.padding - area.within)


def rounds_to(battle: Battle, unit: Unit, area: Area) -> float:
    """One in reserve is taken to start from the nearest part of its deployment zone."""
    model = unit.model
    start = unit.model.at
    if not model.on_table and model.side is not None:
        zones = battle.gather(DeployZone(model.side))
        start = area.ground.at
        if zones and not zones[-1].outline.holds(start):
            start = zones[-1].outline.nearest(start)
    return max(0.0, inches_to(area, start) - model.footprint.radius) / max(unit.pace, 0.1)


def is_broad(area: Area) -> bool:
    """Whether there is a way to it round those who guard it, as there is to a table edge."""
    return area.ground.radius >= BROAD


def race(battle: Battle, units: Sequence[Unit], goals: Sequence[Goal]) -> float:
    """The rounds that a force needs to win by getting somewhere; infinite if it cannot."""
    soonest = math.inf
    for goal in goals:
        if isinstance(goal, Reach | Leave) and goal.wins:
            able = [unit for unit in units if goal.counts(unit.model)]
            arrivals = sorted((rounds_to(battle, unit, goal.area), unit.heads) for unit in able)
            short = goal.count
            for rounds, heads in arrivals:
                short -= heads
                if short <= 0:
                    soonest = min(soonest, rounds)
                    break
    return soonest if soonest <= rounds_left(battle) else math.inf


def deal(
    stakes: Stakes,
    plan: Plan,
    ours: Sequence[Unit],
    theirs: Sequence[Unit],
    before: Mapping[str, str],
) -> dict[str, str]:
    runners = round(max(plan.runners, plan.objectives * stakes.arrivals) * len(ours))
    if race(stakes.battle, ours, stakes.goals) <= 1:  # No plan passes up a win this round.
        needed = min(g.count for g in stakes.goals if isinstance(g, Reach | Leave) and g.wins)
        runners = max(runners, needed + 1)
    jobs = _runners(stakes, ours, runners)
    free = [unit for unit in ours if unit.id not in jobs]
    jobs |= _errands(stakes, free, theirs, math.ceil(plan.objectives * len(ours)), before)
    free = [unit for unit in ours if unit.id not in jobs]
    jobs |= _guards(stakes, free, round(plan.guards * len(ours)))
    for unit in ours:
        if unit.id not in jobs:
            jobs[unit.id] = SHOOT if unit.fire * plan.shooters > unit.blows else plan.rest
    return jobs


def _runners(stakes: Stakes, units: Sequence[Unit], most: int) -> dict[str, str]:
    """Those who would arrive soonest run, if they can arrive in time."""
    if not most:
        return {}
    battle = stakes.battle
    goals = [goal for goal in stakes.goals if isinstance(goal, Reach | Leave)]
    goals.sort(key=lambda goal: not goal.wins)
    trips = []
    for unit in units:
        ways = [(rounds_to(battle, unit, g.area), g.id) for g in goals if g.counts(unit.model)]
        rounds, goal = min(ways, key=lambda way: round(way[0], 9), default=(math.inf, ""))
        if rounds <= rounds_left(battle):
            trips.append((round(rounds, 9), unit.id, goal))
    return {id: f"{REACH} {goal}" for _, id, goal in sorted(trips)[:most]}


def posts(stakes: Stakes) -> Iterator[Post]:
    battle = stakes.battle
    carried: dict[str, Post] = {}
    for goal in stakes.goals:
        prize = prize_of(battle, goal, stakes.weights, stakes.point)
        if isinstance(goal, Hold):
            yield Post(f"{HOLD} {goal.id}", goal, goal.area, prize)
        elif isinstance(goal, Reach) and goal.able is not None and not goal.wins:
            yield Post(f"{REACH} {goal.id}", goal, goal.area, prize)
        elif isinstance(goal, Bring):
            for id in goal.markers:
                area = area_of(battle, battle.markers[id], goal.pick_up_within)
                so_far = carried[id].prize if id in carried else 0.0
                carried[id] = Post(f"{BRING} {id}", goal, area, so_far + prize)
    yield from carried.values()


def _errands(
    stakes: Stakes,
    units: Sequence[Unit],
    enemies: Sequence[Unit],
    most: int,
    before: Mapping[str, str],
) -> dict[str, str]:
    """The best pair of a unit and a prize first. Each unit sent makes its prize less inviting."""
    prizes = [post for post in posts(stakes) if post.prize > 0]
    if not prizes or not units:
        return {}
    weights = stakes.weights
    appeal = np.array([[_appeal(stakes, unit, post, before) for post in prizes] for unit in units])
    rivals = [_rivals(post, enemies) for post in prizes]
    jobs: dict[str, str] = {}
    while len(jobs) < min(most, len(units)):
        row, column = divmod(int(appeal.round(9).argmax()), len(prizes))
        if appeal[row, column] < weights.least_prize:
            break
        jobs[units[row].id] = prizes[column].job
        rivals[column] -= units[row].heads
        kept = weights.contested if rivals[column] >= 0 else weights.crowding
        goal = prizes[column].goal
        if isinstance(goal, Claim) and goal.searching:  # One is enough to look.
            kept = 0.0
        elif isinstance(goal, Hold) and goal.wins:  # The whole enemy will come for it.
            kept = weights.contested
        appeal[:, column] *= min(kept, 1.0)
        appeal[row] = 0
    return jobs


def _appeal(stakes: Stakes, unit: Unit, post: Post, before: Mapping[str, str]) -> float:
    """What a prize is worth for each average model that goes after it."""
    rounds = rounds_to(stakes.battle, unit, post.area)
    if not post.goal.counts(unit.model) or rounds > rounds_left(stakes.battle):
        return 0.0
    weights = stakes.weights
    gunner = 1 + weights.gunners * unit.fire / (unit.fire + unit.blows + 1e-9)
    loyalty = LOYALTY if before.get(unit.id) == post.job else 1.0
    size = math.sqrt(max(unit.strength, 0.1))  # A strong unit costs more, but holds better.
    return post.prize * math.exp(-rounds / weights.patience) * loyalty / gunner / size


def _rivals(post: Post, enemies: Sequence[Unit]) -> int:
    near = [unit for unit in enemies if unit.model.on_table]
    return sum(unit.heads for unit in near if inches_to(post.area, unit.model.at) < RIVALS_WITHIN)


def _guards(stakes: Stakes, units: Sequence[Unit], most: int) -> dict[str, str]:
    """Each guards the nearest place that the enemy wants, and the best fighters guard first."""
    places = [
        (goal.id, goal.area)
        for goal in stakes.enemy_goals
        if isinstance(goal, Reach | Leave | Bring) and goal.area
    ]
    if not places:
        return {}
    jobs = {}
    for unit in sorted(units, key=lambda unit: unit.fire - unit.blows)[:most]:
        id, _ = min(places, key=lambda place: round(rounds_to(stakes.battle, unit, place[1]), 9))
        jobs[unit.id] = f"{GUARD} {id}"
    return jobs
