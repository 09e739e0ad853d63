"""How a game stands: named features, and from them a side's odds of winning."""

import math
from collections.abc import Sequence

from sim.engine.battle import Battle
from sim.engine.goals import Area, Break, Bring, Hold, Reach
from sim.engine.scoring import with_points
from sim.engine.turns import last_round
from sim.players.jobs import inches_to, race, rounds_to
from sim.players.plans import VALUE, Weights
from sim.players.stakes import Stakes, points_ahead, rounds_left
from sim.players.units import Unit
from sim.players.view import Tactics

CARRY = 12.0
"""A marker this many inches short of its place has about a third of its worth."""
KEEPER = 0.5
"""Holding a place already is as good as having this many models there."""
UNCLAIMED = 0.2
"""Keeps a place from counting in full for a side that is only on its way there."""


def log_odds(battle: Battle, side: int, tactics: Tactics, weights: Weights) -> float:
    """Of winning, by the table alone."""
    found = features(battle, side, tactics, weights)
    return float(sum(vars(weights)[VALUE + name] * n for name, n in found.items()))


def features(battle: Battle, side: int, tactics: Tactics, weights: Weights) -> dict[str, float]:
    """Each is our figure less the enemy's, and about 1 where it would decide the game."""
    ours = _standing(Stakes(battle, side, weights, tactics.strength), tactics)
    theirs = _standing(Stakes(battle, 1 - side, weights, tactics.strength), tactics)
    found = {name: ours[name] - theirs[name] for name in ours}
    played = battle.clock.round / (last_round(battle) or math.inf)
    for name in ("strength", "points", "prospects"):
        found[f"late_{name}"] = found[name] * played
    return found


def _standing(stakes: Stakes, tactics: Tactics) -> dict[str, float]:
    battle = stakes.battle
    side = stakes.side
    units = tactics.units(battle, side)
    enemies = tactics.units(battle, 1 - side)
    lost = sum(
        tactics.strength(model) * (1 - tactics.health(battle, model)) for model in battle.side(side)
    )
    forces = sum(map(tactics.strength, battle.force(0) + battle.force(1))) / 2
    score = with_points(battle, battle.scenario.system.verdict(battle), True).score
    at_stake = stakes.kill_points + stakes.mission_points or math.inf
    breaks = [goal for goal in stakes.goals if isinstance(goal, Break)]
    return {
        "strength": (sum(unit.strength for unit in units) - lost) / forces,
        "breaking": sum(math.sqrt(goal.chance) / (1 + goal.count) for goal in breaks),
        "points": score[side] / at_stake,
        "prospects": _prospects(stakes, units, enemies) / at_stake,
        "race": 1 / (1 + race(battle, units, stakes.goals)),
    }


def _prospects(stakes: Stakes, units: Sequence[Unit], enemies: Sequence[Unit]) -> float:
    """The points that a side is well placed to score."""
    battle = stakes.battle
    total = 0.0
    for goal in stakes.goals:
        points = points_ahead(battle, goal, stakes.weights)
        able = [unit for unit in units if goal.counts(unit.model)]
        if isinstance(goal, Hold):
            ours = _presence(battle, able, goal.area)
            theirs = _presence(battle, enemies, goal.area)
            if goal.keeper == stakes.side:
                ours += KEEPER
            elif goal.keeper is not None:
                theirs += KEEPER
            total += points * ours**2 / (ours**2 + theirs**2 + UNCLAIMED)
        elif isinstance(goal, Reach):
            total += points * _presence(battle, able, goal.area)
        elif isinstance(goal, Bring):
            for marker in (battle.markers[id] for id in goal.markers):
                carrier = battle.models.get(marker.carrier or "")
                grip = float(carrier.side == stakes.side) if carrier else 0.5
                to_go = inches_to(goal.area, marker.at) if goal.area else 0.0
                total += points * grip * math.exp(-to_go / CARRY)
    return total


def _presence(battle: Battle, units: Sequence[Unit], area: Area) -> float:
    """Heads there, and a share of those that could get there in time."""
    trips = [(rounds_to(battle, unit, area), unit.heads) for unit in units]
    left = rounds_left(battle)
    return sum(heads * math.exp(-1.5 * rounds) for rounds, heads in trips if rounds <= left)
