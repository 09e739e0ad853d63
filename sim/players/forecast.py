"""Each way to win and to lose, from 0 to 1, and the plan that suits them best."""

import math
from collections.abc import Mapping, Sequence

from sim.engine.battle import Battle
from sim.engine.goals import Break, Bring, Goal, Hold, Leave, Reach
from sim.engine.scoring import with_points
from sim.engine.table.deploying import HELD_BACK
from sim.players.jobs import is_broad, race, rounds_to
from sim.players.plans import Plan, Weights, plans
from sim.players.stakes import Stakes, rounds_left
from sim.players.units import Unit

VOLLEYS = 3
"""About how many rounds of shooting a force gets before the enemy is upon it."""
GUNSHOT = 2.5
"""A force that is so many rounds from the enemy is taken to be under its fire."""
OUTRANGE = 3.0
"""With so many inches more range, a force can shoot and not be shot at."""
CAUGHT = 0.9
"""How many runners each enemy in their way stops."""
COMMITTED = 0.3
"""With this share of its units about to meet the enemy, a force is committed to a fight."""
ON_THAT_FLANK = 0.5
"""The share of those who guard a broad goal that a runner must still get past."""
AT_GRIPS = 0.1
"""An enemy that waits is met only by units within this share of a round's pace."""
MASSED = 8.0
"""Units this near to one of them can all help it."""
FAIR_FIGHT = 0.45
"""With less chance than this in an assault, waiting for a draw is right."""
DECISIVE = 0.8
"""Where a place or a marker can win the game, the mission is at least this share of it."""
CLEAR_LEAD = 0.125
"""A lead of this share of all the points is a clear one."""
LONG_WAIT = 12
"""After this many rounds with no winner in sight, a game is surely drifting to a draw."""


def logistic(lead: float) -> float:
    return 1 / (1 + math.exp(-max(-30.0, min(30.0, lead))))


def ways(
    stakes: Stakes, ours: Sequence[Unit], theirs: Sequence[Unit], enemy_waits: bool = False
) -> dict[str, float]:
    """By the names that a plan's `suits` uses."""
    battle = stakes.battle
    our_endurance = _endurance(ours, stakes.enemy_goals)
    their_endurance = _endurance(theirs, stakes.goals)

    # Close combat: the share of the other side's endurance that each takes in a round.
    our_blows = sum(unit.blows for unit in ours) / their_endurance
    their_blows = sum(unit.blows for unit in theirs) / our_endurance
    by_blows = logistic(2 * math.log((our_blows + 1e-3) / (their_blows + 1e-3)))

    # Shooting, likewise.
    our_fire = sum(unit.fire for unit in ours) / their_endurance
    their_fire = sum(unit.fire for unit in theirs) / our_endurance
    lead_in_fire = math.tanh(VOLLEYS * (our_fire - their_fire))
    in_contact = _near(ours, theirs, AT_GRIPS if enemy_waits else 1)
    under_fire = _near(ours, theirs, GUNSHOT)
    # Once some are at grips, holding the others back only feeds them to the enemy piecemeal.
    uncommitted = max(0.0, 1 - in_contact / COMMITTED)
    outshooting = uncommitted * max(0.0, lead_in_fire)
    outshot = max(0.0, -lead_in_fire)
    by_assault = by_blows * (1 - outshot)

    # The mission, as a share of all the points that there are.
    points = stakes.kill_points + stakes.mission_points
    mission = stakes.mission_points / points if points else 0.0
    if stakes.decisive:
        mission = max(mission, DECISIVE)

    siege = 0.0
    if enemy_waits:
        siege = outshooting
        if _range(ours) > _range(theirs) + OUTRANGE:
            siege = max(siege, uncommitted * (1 - outshot * under_fire))
        siege *= 1 - mission  # It wins only by kills.

    score = with_points(battle, battle.scenario.system.verdict(battle), True).score
    lead = (score[stakes.side] - score[1 - stakes.side]) / points if points else 0.0
    late = 1 / rounds_left(battle)
    waited = max(late, min(1.0, battle.clock.round / LONG_WAIT))
    drifting = waited * _restlessness(lead, by_assault) * (1 - max(outshooting, siege))

    our_race = race(battle, ours, stakes.goals)
    their_race = race(battle, theirs, stakes.enemy_goals)
    enemy_has_a_place = any(isinstance(goal, Reach | Leave | Bring) for goal in stakes.enemy_goals)
    return {
        "win-by-blows": by_blows,
        "win-by-assault": by_assault,
        "win-by-fire": outshooting,
        "win-by-siege": siege,
        "lose-by-fire": outshot * under_fire * (1 - siege),
        "win-by-kills": 1 - mission,
        "win-by-objectives": mission,
        "win-by-race": _wins_race(battle, stakes.goals, ours, theirs, our_race, their_race),
        "lose-by-race": _wins_race(battle, stakes.enemy_goals, theirs, ours, their_race, our_race),
        "lose-by-numbers": float(_crowded_out(stakes.enemy_goals, ours, theirs)),
        "enemy-goal": float(enemy_has_a_place),
        "ahead": late * max(0.0, math.tanh(lead / CLEAR_LEAD)),
        "behind": late * max(0.0, math.tanh(-lead / CLEAR_LEAD)),
        "drifting-to-a-draw": drifting,
        "awaiting-reserves": _held_back(ours),
        "enemy-awaiting-reserves": _held_back(theirs),
        "in-contact": in_contact,
        "enemy-massed": _massed(theirs),
    }


def _restlessness(lead: float, by_assault: float) -> float:
    """A draw is half a win, so only a side that is behind gains by forcing a bad fight."""
    if lead < 0:
        return 1.0
    if lead > 0:
        return 0.0
    return min(1.0, by_assault / FAIR_FIGHT) ** 3


def suitable(ways: Mapping[str, float], weights: Weights) -> list[Plan]:
    """The plans that make sense here, best first."""

    def merit(plan: Plan) -> float:
        suits = sum(ways[way] * weight for way, weight in plan.suits.items())
        return round(suits + weights.liking(plan), 9)

    able = [plan for plan in plans().values() if not plan.needs or ways[plan.needs] > 0]
    return sorted(able, key=merit, reverse=True)


def _held_back(units: Sequence[Unit]) -> float:
    """The share of a force's strength that will arrive later."""
    late = sum(unit.strength for unit in units if unit.model.has(HELD_BACK))
    return late / sum(unit.strength for unit in units) if late else 0.0


def _range(units: Sequence[Unit]) -> float:
    return max((unit.range for unit in units), default=0.0)


def _endurance(units: Sequence[Unit], enemy_goals: Sequence[Goal]) -> float:
    """The strength that a force can lose before it is beaten."""
    strength = sum(unit.strength for unit in units)
    each = strength / max(1, sum(unit.heads for unit in units))
    breaks = [goal for goal in enemy_goals if isinstance(goal, Break)]
    # While it passes its tests it goes on losing about one model a round.
    limits = [each * (goal.count + 1 / max(goal.chance, 0.1)) for goal in breaks]
    return max(0.1, min([strength, *limits]))


def _wins_race(
    battle: Battle,
    goals: Sequence[Goal],
    runners: Sequence[Unit],
    enemies: Sequence[Unit],
    rounds: float,
    rival: float,
) -> float:
    """Runners must be sooner than their rivals, with enough to spare for those caught."""
    if math.isinf(rounds):
        return 0.0
    goal = min((g for g in goals if isinstance(g, Reach | Leave) and g.wins), key=lambda g: g.count)
    sooner = 1.0 if math.isinf(rival) else logistic(1.2 * (rival - rounds))
    # An enemy is in the way if it is nearer the goal than the runners are, or is among them.
    ahead: float = sum(
        unit.heads
        for unit in enemies
        if rounds_to(battle, unit, goal.area) < rounds - 0.5
        or (not unit.down and _near([unit], runners, 1))
    )
    if is_broad(goal.area):
        ahead *= ON_THAT_FLANK
    spare = sum(unit.heads for unit in runners if goal.counts(unit.model)) - goal.count
    return sooner * logistic(0.5 * (spare + 1 - CAUGHT * ahead))


def _crowded_out(enemy_goals: Sequence[Goal], ours: Sequence[Unit], theirs: Sequence[Unit]) -> bool:
    """Whether the enemy can win before the end with no fight, by bringing more to one place."""
    sudden = [goal for goal in enemy_goals if goal.wins and goal.when != "end-of-game"]
    counted = any(isinstance(goal, Hold) and goal.by == "most" for goal in sudden)
    return counted and sum(unit.heads for unit in theirs) > sum(unit.heads for unit in ours)


def _near(ours: Sequence[Unit], theirs: Sequence[Unit], rounds: float) -> float:
    """The share of our units that could meet an enemy in so many rounds."""
    spots = [unit.model.at for unit in theirs if unit.model.on_table]
    standing = [unit for unit in ours if unit.model.on_table]
    near = [
        unit
        for unit in standing
        if any(math.dist(unit.model.at, at) < rounds * unit.pace + 2 for at in spots)
    ]
    return len(near) / max(1, len(ours))


def _massed(units: Sequence[Unit]) -> float:
    """The share of a force that is near enough to one spot to fall on whatever comes there."""
    spots = [unit.model.at for unit in units if unit.model.on_table]
    if not spots:
        return 1.0
    crowds = (sum(math.dist(at, other) < MASSED for other in spots) for at in spots[:24])
    return max(crowds) / len(spots)
