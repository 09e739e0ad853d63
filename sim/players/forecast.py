"""Each way to win and to lose, from 0 to 1, and the plan that suits them best."""

import math
from collections.abc import Mapping, Sequence

from sim.engine.battle import Battle
from sim.engine.goals import Break, Bring, Goal, Leave, Reach
from sim.engine.scoring import with_points
from sim.players.jobs import race, rounds_to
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
AT_GRIPS = 0.1
"""An enemy that waits is met only by units within this share of a round's pace."""
MASSED = 8.0
"""Units this near to one of them can all help it."""
FAIR_FIGHT = 0.45
"""With less chance than this in an assault, waiting for a draw is right."""
LONG_WAIT = 12
"""After this many rounds with no winner in sight, a game is surely drifting to a draw."""


def logistic(lead: float) -> float:
    return 1 / (1 + math.exp(-max(-30.0, min(30.0, lead))))


def ways(
    stakes: Stakes, ours: Sequence[Unit], theirs: Sequence[Unit], enemy_waits: bool = False
) -> dict[str, float]:
    battle = stakes.battle
    our_grit = _grit(ours, stakes.enemy_goals)
    their_grit = _grit(theirs, stakes.goals)
    our_blows = sum(unit.blows for unit in ours) / their_grit
    their_blows = sum(unit.blows for unit in theirs) / our_grit
    fire = sum(unit.fire for unit in ours) / their_grit
    fire -= sum(unit.fire for unit in theirs) / our_grit

    # Once some are at grips, holding the others back only feeds them to the enemy piecemeal.
    in_contact = _near(ours, theirs, AT_GRIPS if enemy_waits else 1)
    under_fire = _near(ours, theirs, GUNSHOT)
    apart = max(0.0, 1 - in_contact / COMMITTED)
    outshooting = apart * max(0.0, math.tanh(VOLLEYS * fire))
    outshot = max(0.0, math.tanh(-VOLLEYS * fire))
    outranging = _range(ours) > _range(theirs) + OUTRANGE
    siege = enemy_waits * max(outshooting, outranging * apart * (1 - outshot * under_fire))

    our_race = race(battle, ours, stakes.goals)
    their_race = race(battle, theirs, stakes.enemy_goals)
    points = stakes.kill_points + stakes.mission_points
    mission = stakes.mission_points / points if points else 0.0
    siege *= 1 - mission  # It wins only by kills.
    score = with_points(battle, battle.scenario.system.verdict(battle), True).score
    lead = (score[stakes.side] - score[1 - stakes.side]) / points if points else 0.0
    late = 1 / rounds_left(battle)
    waited = max(late, min(1.0, battle.clock.round / LONG_WAIT))
    by_blows = logistic(2 * math.log((our_blows + 1e-3) / (their_blows + 1e-3)))
    by_assault = by_blows * (1 - outshot)
    # A draw is half a win, so only a side that is behind gains by forcing a bad fight.
    restless = 1.0 if lead < 0 else (lead == 0) * min(1.0, by_assault / FAIR_FIGHT) ** 3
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
        "enemy-goal": float(any(isinstance(g, Reach | Leave | Bring) for g in stakes.enemy_goals)),
        "ahead": late * max(0.0, math.tanh(8 * lead)),
        "behind": late * max(0.0, math.tanh(-8 * lead)),
        "drifting-to-a-draw": waited * restless * (1 - max(outshooting, siege)),
        "in-contact": in_contact,
        "enemy-massed": _massed(theirs),
    }


def suitable(ways: Mapping[str, float], weights: Weights) -> list[Plan]:
    """The plans that make sense here, best first."""

    def merit(plan: Plan) -> float:
        suits = sum(ways[way] * weight for way, weight in plan.suits.items())
        return round(suits + weights.liking(plan), 9)

    able = [plan for plan in plans().values() if not plan.needs or ways[plan.needs] > 0]
    return sorted(able, key=merit, reverse=True)


def _range(units: Sequence[Unit]) -> float:
    return max((unit.range for unit in units), default=0.0)


def _grit(units: Sequence[Unit], enemy_goals: Sequence[Goal]) -> float:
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
    ahead = sum(
        unit.heads
        for unit in enemies
        if rounds_to(battle, unit, goal.area) < rounds - 0.5
        or (not unit.down and _near([unit], runners, 1))
    )
    spare = sum(unit.heads for unit in runners if goal.counts(unit.model)) - goal.count
    return sooner * logistic(0.5 * (spare + 1 - CAUGHT * ahead))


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
