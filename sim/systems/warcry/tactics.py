"""How the computer activates a fighter. Scores are in average fighters won or lost."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.offers import Answer, Option
from sim.engine.parts import Model
from sim.engine.queries.advice import Candidate, Goal, Goals, Hazards, Worth
from sim.engine.table.climbing import Scramble, spot_of, stood
from sim.engine.table.scouting import apart
from sim.engine.table.walking import nearest
from sim.geometry.courses import Survey
from sim.geometry.plane import EPS, Floats, fan
from sim.geometry.prisms import PLATFORM, Prism
from sim.systems.warcry import stats
from sim.systems.warcry.abilities import payers
from sim.systems.warcry.activation import ACTIONS, activation_of, ready
from sim.systems.warcry.attacks import Aim, aims
from sim.systems.warcry.fighters import Mark, Runemark, fighter, side_of, worth
from sim.systems.warcry.hooks import Abilities, Prize
from sim.systems.warcry.measuring import ENGAGED, HIGH_GROUND, aloft, foes, parts
from sim.systems.warcry.moves import move_offer
from sim.systems.warcry.options import options
from sim.systems.warcry.state import carried, hand
from sim.systems.warcry.stats import Strike

CAUTION = 0.45
"""How much of the harm that enemies could do at a spot is expected to come."""
GOALS = 4
"""How many of its most promising goals a fighter weighs."""
_COMPASS = fan(np.linspace(0, 337.5, 16))


def harm_worth(battle: Battle, victim: Model, mean: float, kill: float) -> float:
    value = worth(victim) + bool(carried(battle, victim))
    return value * (0.65 * mean / fighter(victim).wounds + 0.55 * kill)


def blow_worth(battle: Battle, blow: Strike, victim: Model) -> float:
    return harm_worth(battle, victim, *blow.outlook(victim.wounds))


def _aim_worth(battle: Battle, aim: Aim) -> float:
    return blow_worth(battle, aim.strike(battle), aim.target)


def _best_attack(battle: Battle, model: Model) -> float:
    return max((_aim_worth(battle, aim) for aim in aims(battle, model)), default=0.0)


def _rough(battle: Battle, attacker: Model, number: int, victim: Model) -> float:
    """What an attack is worth by the printed profiles, wherever the two stand."""
    weapon, tough = fighter(attacker).weapons[number], fighter(victim).toughness
    blow = Strike(weapon.attacks, weapon.strength, tough, weapon.damage, weapon.critical)
    return blow_worth(battle, blow, victim)


def choose_fighter(battle: Battle, ids: Sequence[str]) -> Model:
    """Those in a fight go before they are killed; those far from one go next, to see the field."""

    def urgency(model: Model) -> float:
        if close := foes(battle, model):
            hurt = 1 - model.wounds / fighter(model).wounds
            return 1 + max(_rough(battle, model, 0, foe) for foe in close) + 0.3 * hurt
        enemy = nearest(model, battle.enemies(model.side))
        return 0.01 * min(model.gap(enemy) if enemy else 0, 20) - model.has(Mark.WAITING)

    return max((battle.models[id] for id in ids), key=lambda model: round(urgency(model), 9))


class Outlook:
    """The worth of places to one fighter, as the table stands."""

    def __init__(self, battle: Battle, model: Model) -> None:
        self.battle, self.model = battle, model
        self.enemies = battle.enemies(model.side)
        self.goals = [goal for goal in battle.gather(Goals(model)) if goal.worth > 0]
        if (quarry := nearest(model, self.enemies)) and not carried(battle, model):
            reach = max(weapon.range for weapon in fighter(model).weapons)
            self.goals.append(
                Prize(quarry.footprint, 0.15, "to close with the enemy", reach, quarry.z)
            )
        self.pace = stats.move(battle, model)
        self.flies = fighter(model).has(Runemark.FLY)
        hazards = battle.gather(Hazards(model))
        self.hazards = [h for h in hazards if h.place.outline.near(model.at, self.pace + 1)]
        self.last_round = battle.clock.round >= options(battle).rounds
        self.goals = sorted(self.goals, key=lambda goal: -round(self._promise(goal), 9))[:GOALS]
        self._menace = [fighter(e).move + fighter(e).weapons[0].range for e in self.enemies]
        self._threats: dict[str, float] = {}

    def _promise(self, goal: Goal) -> float:
        away = math.dist(self.model.at, goal.place.at) - goal.reach - 2 * self.pace
        return goal.worth * (1 if away <= 0 else 0.6 * math.exp(-away / (2.5 * self.pace)))

    def _threat(self, enemy: Model) -> float:
        if enemy.id not in self._threats:
            self._threats[enemy.id] = _rough(self.battle, enemy, 0, self.model)
        return self._threats[enemy.id]

    def to_go(self, goal: Goal, spots: Floats) -> Floats:
        z = goal.z if isinstance(goal, Prize) else 0.0
        level = np.maximum(goal.place.gaps_to(spots[:, :2]) - self.model.footprint.radius, 0)
        left = np.hypot(level, spots[:, 2] - z) - goal.reach
        climb = np.maximum(z - spots[:, 2], 0) * (z >= HIGH_GROUND)
        if self.flies:
            climb *= 0
        # A climb starts at the platform's edge, which is nearer in than the goal's reach.
        way = level - goal.reach * np.where(climb > 0, 0.45, 1) + climb
        if z < goal.reach:  # It can also be reached from below.
            way = np.minimum(way, level - math.sqrt(goal.reach**2 - z**2) + 0.5)
        return np.where(left <= 0, 0, np.maximum(left, way))

    def pull(self, spots: Floats, moves: int) -> tuple[Floats, np.ndarray]:
        """The worth of each spot's best goal, with so many moves to come, and which that is."""
        values = np.zeros((len(self.goals) + 1, len(spots)))
        for row, goal in enumerate(self.goals):
            left = self.to_go(goal, spots)
            short = np.maximum(left + 0.3 - moves * self.pace, 0)
            later = (0.1 if self.last_round else 0.6) * np.exp(
                -short / (2.5 * fighter(self.model).move)
            )
            values[row] = goal.worth * np.where(
                left <= 0, 1, np.where(short <= 0, 0.93 - 0.005 * left, later)
            )
        return values.max(axis=0), values.argmax(axis=0)

    def _spans(self, spots: Floats) -> tuple[Floats, Floats]:
        level = np.maximum(apart(spots[:, :2], self.enemies) - self.model.footprint.radius, 0)
        return level, spots[:, 2:] - np.array([enemy.z for enemy in self.enemies])

    def attack(self, spots: Floats) -> Floats:
        """Roughly what one attack would be worth from each spot."""
        best = np.zeros(len(spots))
        if not self.enemies:
            return best
        far = np.hypot(*self._spans(spots))
        allowed = np.where((far <= ENGAGED).any(axis=1, keepdims=True), far <= ENGAGED, True)
        for number, weapon in enumerate(fighter(self.model).weapons):
            able = allowed & (far <= weapon.range) & (far > (weapon.min_range or -1))
            for column in np.nonzero(able.any(axis=0))[0].tolist():
                value = _rough(self.battle, self.model, number, self.enemies[column])
                best = np.maximum(best, able[:, column] * value)
        return best

    def danger(self, spots: Floats) -> Floats:
        model, danger = self.model, np.zeros(len(spots))
        if self.enemies:
            level, rise = self._spans(spots)
            far, threats = np.hypot(level, rise), np.zeros(level.shape)
            for column in np.nonzero(far.min(axis=0) < self._menace)[0].tolist():
                enemy = self.enemies[column]
                weapon, pace = fighter(enemy).weapons[0], fighter(enemy).move
                walk = level[:, column] + np.maximum(rise[:, column], 0)
                blows = np.where(
                    far[:, column] <= weapon.range, 1.6, 0.7 * (walk <= pace + weapon.range)
                )
                idle = (0.0 if self.last_round else 0.7) if enemy.has(Mark.DONE) else 1.0
                if blows.any():
                    threats[:, column] = blows * idle * self._threat(enemy)
            danger += CAUTION * (0.7 * threats.max(axis=1) + 0.3 * threats.sum(axis=1))
            if not fighter(model).weapons[0].melee:  # High ground is cover, and hard to reach.
                danger -= 0.06 * (spots[:, 2] >= HIGH_GROUND) * (far.min(axis=1) < 12)
        exposed = danger > 0.01
        for hazard in self.hazards:
            z = hazard.z if isinstance(hazard, Prize) else 0.0
            if hazard.reach < 0:  # Only a base that is wholly inside suffers.
                inner = _inner(self.battle, hazard, model.footprint.radius)
                inside = shapely.intersects_xy(inner, spots[:, 0], spots[:, 1])
                danger += hazard.worth * inside * (spots[:, 2] == z) * (0.3 + 0.7 * exposed)
            else:
                danger += (
                    hazard.worth
                    * (hazard.place.gaps_to(spots[:, :2]) <= hazard.reach)
                    * (spots[:, 2] == z)
                )
        return danger

    def value(
        self, spots: Floats, actions: int, attack: Floats | None = None
    ) -> tuple[Floats, np.ndarray]:
        """Standing at each spot with so many actions left, and the goal served; -1 for a fight."""
        attack = self.attack(spots) if attack is None else attack
        danger = self.danger(spots)
        held, goal = self.pull(spots, 0)
        staying = held + attack * (actions + 0.25 * (not self.last_round)) - danger
        goal = np.where(actions * attack > held, -1, goal)
        if not actions:
            return staying, goal
        onward, further = self.pull(spots, actions)
        if self.enemies:  # A fighter that is engaged cannot simply walk on.
            onward *= np.hypot(*self._spans(spots)).min(axis=1) > ENGAGED
        onward -= 0.03
        return np.maximum(staying, onward), np.where(onward > staying, further, goal)

    def reason(self, goal: int, spot: Floats) -> str:
        if goal < 0:
            return "to attack from high ground" if spot[2] >= HIGH_GROUND else "to attack"
        return self.goals[goal].reason if goal < len(self.goals) else "to get out of harm's way"


def _inner(battle: Battle, hazard: Goal, radius: float) -> shapely.Geometry:
    return battle.remember(
        ("inside", hazard.place.at, radius), lambda: hazard.place.core.buffer(-radius)
    )


def _ends(outlook: Outlook, move: Scramble[Any]) -> Survey:
    """Spots worth weighing: a fan, beside each enemy, at each goal, and on each platform."""
    model, far = move.mover, move.allowance - 1e-3
    radius, start = model.footprint.radius, np.array(model.at)
    points = [
        start + _COMPASS * far,
        start + _COMPASS * far * 0.7,
        start + _COMPASS[::2] * far * 0.35,
    ]
    for enemy in outlook.enemies:
        if model.gap(enemy) <= far + ENGAGED:
            points.append(enemy.at + _COMPASS[::2] * (radius + enemy.footprint.radius + 0.6))
    for goal in outlook.goals:
        if (way := math.dist(model.at, goal.place.at)) > EPS:
            points.append(np.array([start + (goal.place.at - start) * min(1, far / way)]))
        if way <= far + goal.reach + radius + goal.place.radius:
            points.append(
                goal.place.at + _COMPASS[::2] * (goal.place.radius + radius + 0.8 * goal.reach)
            )
            if isinstance(goal, Prize) and 0 < goal.z < goal.reach:  # In reach from the floor.
                below = math.sqrt(goal.reach**2 - goal.z**2) - 0.02
                points.append(goal.place.at + _COMPASS * (goal.place.radius + radius + below))
    flat = np.concatenate(points)
    spots = [np.insert(flat, 2, z, axis=1) for z in move.levels]
    for _, part in parts(outlook.battle):
        if part.has(PLATFORM) and part.outline.near(model.at, far):
            spots.append(_perches(part))
    every = np.concatenate(spots).round(6)
    seen = move.careful.course.survey(every[np.hypot(*(every[:, :2] - start).T) <= move.allowance])
    return seen.only(seen.free & seen.supported)


@lru_cache(maxsize=256)
def _perches(deck: Prism) -> Floats:
    rim = deck.outline.polygon.buffer(-0.05, join_style="mitre").boundary.segmentize(0.8)
    return np.insert(shapely.get_coordinates(rim), 2, deck.top, axis=1)


def _handholds(outlook: Outlook, move: Scramble[Any]) -> Floats:
    """Where a fighter could hang at the lip of a platform, to step on with its next action."""
    model, none = move.mover, np.empty((0, 3))
    wanted = any(isinstance(g, Prize) and g.z > model.z and g.worth > 0.2 for g in outlook.goals)
    decks = [
        part
        for _, part in parts(outlook.battle)
        if part.has(PLATFORM)
        and part.top - model.z >= HIGH_GROUND
        and part.outline.near(model.at, move.allowance - (part.top - model.z) + move.course.touch)
    ]
    if not wanted or not decks or move.course.flying:
        return none
    bends = move.careful.bends
    above = [other for other in outlook.battle.on_table() if other.z > model.z]
    bends = bends[(apart(bends[:, :2], above) > model.footprint.radius + 1.05).all(axis=1)]
    bends = bends[move.careful.course.survey(bends).clinging] if len(bends) else bends
    return np.vstack(
        [
            bends[
                (bends[:, 2] == deck.top)
                & (deck.footprint.gaps_to(bends[:, :2]) <= move.course.touch)
            ]
            for deck in decks
            if len(bends)
        ]
        or [none]
    )


def _moves(
    outlook: Outlook, move: Scramble[Any], actions: int, to_beat: float, most: int
) -> Iterator[Candidate]:
    """The best few places to go, leaving so many actions. Routes are found only for good ones."""
    battle, model = outlook.battle, move.mover
    ends = _ends(outlook, move)
    holds = _handholds(outlook, move) if actions else ends.spots[:0]
    spots = np.vstack((ends.spots, holds))
    if not len(spots):
        return
    values, goals = outlook.value(spots, actions)
    hanging = np.arange(len(spots)) >= len(ends.spots)
    if len(holds):
        values[hanging] = 0.85 * outlook.pull(holds, 0)[0] + 0.1 * outlook.pull(holds, 1)[0]
    reached = np.r_[np.isfinite(move.careful.straight_to(ends)), hanging[hanging]]
    plain = max(to_beat, values[reached].max(initial=-math.inf))
    if len(better := np.nonzero(~reached & (values > plain + 0.01))[0]):
        reached[better] = np.isfinite(move.careful.costs_to(ends.only(better)))
    if model.z >= HIGH_GROUND or not reached.any():
        values -= 0.1 * ~reached
        reached |= np.r_[np.isfinite(move.bold.straight_to(ends)), hanging[hanging]]
    rows = np.nonzero(reached & (values > to_beat))[0]
    for row in rows[np.argsort(-values[rows].round(9), kind="stable")][:40].tolist():
        x, y, z = spots[row].tolist()
        if move.objection((spot_of(model), (x, y, z))):
            continue
        value, goal = values[row : row + 1], goals[row : row + 1]
        if actions and not hanging[row] and outlook.attack(spots[row : row + 1])[0]:
            true = np.array([_best_attack(battle, stood(outlook.model, (x, y, z)))])
            value, goal = outlook.value(spots[row : row + 1], actions, true)
        if (route := move.way_to((x, y, z))) and len(route) > 1:
            why = outlook.reason(int(goal[0]), spots[row])
            yield Candidate(move.answer(route), float(value[0]), why)
            if not (most := most - 1):
                return


def activate(battle: Battle, decision: Decision[Any]) -> list[Candidate]:
    model = choose_fighter(battle, decision.models)
    state, outlook = activation_of(battle, model), Outlook(battle, model)
    actions = 1 if decision.key == "slip" else state.actions + len(state.bonus)
    here = np.array([spot_of(model)])
    idle = float(outlook.value(here, 0)[0][0]) - 0.4 * aloft(battle, model)
    offers = decision.open(model.id)
    keys = {offer.key for offer in offers}
    found = [
        Candidate(
            Answer(aim.key, model.id),
            _after_attack(outlook, here, aim, actions),
            "its best chance to wound",
        )
        for aim in (aims(battle, model) if any(key.startswith("attack") for key in keys) else ())
        if aim.key in keys
    ]
    attacking = max((candidate.score for candidate in found), default=-math.inf)
    for offer in offers:
        if isinstance(offer, Scramble):
            found += _moves(outlook, offer, actions - 1, max(idle, attacking) - 0.05, 2)
        elif type(offer) is Option and (gain := sum(battle.gather(Worth(model, offer.key)))) > 0:
            after = float(outlook.value(here, actions - 1)[0][0])
            found.append(
                Candidate(Answer(offer.key, model.id), after + gain, "the ground is a weapon")
            )
    if rest := next((key for key in ("wait", "hold") if key in keys), None):
        found.append(Candidate(Answer(rest, model.id), idle + 0.02, "it is well placed"))
    elif decision.passing:
        found.append(Candidate(Answer(decision.passing.key), idle + 0.02, "it is well placed"))
    best = max((candidate.score for candidate in found), default=idle)
    if decision.key != "slip":
        found += _abilities(outlook, keys, best, attacking >= best, actions)
    return found


def _after_attack(outlook: Outlook, here: Floats, aim: Aim, actions: int) -> float:
    gain = _aim_worth(outlook.battle, aim)
    value = gain + float(outlook.value(here, actions - 1, np.array([gain]))[0][0])
    return value - 0.4 * (actions == 1 and aloft(outlook.battle, aim.attacker))


def _abilities(
    outlook: Outlook, keys: set[str], best: float, attacking: bool, actions: int
) -> Iterator[Candidate]:
    battle, model = outlook.battle, outlook.model
    sets = hand(battle, side_of(model)).sets
    if not sets:
        return
    # Dice that are not spent this round are lost, so they get cheaper as fighters run out.
    price = 0.02 + 0.1 * max(0.0, 1 - len(sets) / max(len(ready(battle, side_of(model))) - 1, 1))
    for ability in battle.gather(Abilities(model)):
        if ability.key not in keys:
            continue
        size, value = sets[payers(battle, model, ability)[0] - 1]
        gain = ability.worth(value) if ability.worth else 0.0
        if ability.boost:
            boosted = ability.boost(value)
            if boosted.has(Mark.RUSHING, Mark.CLIMBER):
                gain = (
                    0.0
                    if attacking or actions < ACTIONS
                    else _gain_in_reach(outlook, boosted, actions, best)
                )
            elif attacking:
                gain = _best_attack(battle, boosted) - _best_attack(battle, model)
                gain *= actions if boosted.has(Mark.ONSLAUGHT) else 1
        if (net := gain - price * (1 + 0.3 * (size - ability.size))) > 0:
            yield Candidate(Answer(ability.key, model.id), best + net, "worth the dice")


def _gain_in_reach(outlook: Outlook, boosted: Model, actions: int, best: float) -> float:
    """Planning a move is dear, so it is done only where the extra reach could tell."""
    model, here = outlook.model, np.array([spot_of(outlook.model)])
    if not actions or foes(outlook.battle, model):
        return 0.0
    goals = [goal for goal in outlook.goals if goal.worth > best]
    gaps = [float(outlook.to_go(goal, here)[0]) for goal in goals]
    if boosted.has(Mark.RUSHING):
        worthwhile = any(
            -1 < gap - n * outlook.pace <= n for gap in gaps for n in range(1, actions + 1)
        )
    else:
        high = [isinstance(goal, Prize) and goal.z > model.z + 1 for goal in goals]
        worthwhile = any(
            up and 0 < gap < actions * outlook.pace + 2 for up, gap in zip(high, gaps, strict=True)
        )
    if not worthwhile:
        return 0.0
    keen = copy(outlook)
    keen.model, keen.pace = boosted, stats.move(outlook.battle, boosted)
    moves = _moves(keen, move_offer(outlook.battle, boosted), actions - 1, best, 1)
    return max((candidate.score - best for candidate in moves), default=0.0)
