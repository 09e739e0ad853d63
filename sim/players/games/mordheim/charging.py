"""Who can charge whom. A charge is worth what it adds to the fight that it joins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from sim.engine.battle import Battle
from sim.engine.goals import Hold, Leave
from sim.engine.offers import Answer
from sim.engine.parts import Model
from sim.engine.table.heights import entered, spot_of
from sim.engine.table.walking import ground_for, street_map
from sim.geometry.courses import Trip
from sim.geometry.plane import EPS, ray
from sim.players.destinations import destination
from sim.players.games.mordheim.enemies import enemies_of
from sim.players.games.mordheim.fighters import (
    at_range,
    blows,
    charge_of,
    clash,
    fighter,
    in_melee,
    knocked_down_as,
)
from sim.players.jobs import inches_to
from sim.players.positions import STRIDE
from sim.players.view import View
from sim.systems.mordheim import charges, falls, odds
from sim.systems.mordheim.abilities import AT_REST
from sim.systems.mordheim.approach import approach
from sim.systems.mordheim.checks import chance_to_pass, full_tilt
from sim.systems.mordheim.falls import gait_of
from sim.systems.mordheim.fights import Fights, opponents
from sim.systems.mordheim.movement import why_not_move
from sim.systems.mordheim.psychology import fears
from sim.systems.mordheim.sight import sight
from sim.systems.mordheim.specials import ReRoll
from sim.systems.mordheim.warriors import DOWN, Mark, standing, warrior
from sim.systems.mordheim.wounding import Hit

CHARGERS = 16
"""How many models' charges are planned at once."""
TARGETS = 3
"""How many of the nearest enemies each of them considers."""
SURROUNDED = 4
"""There is seldom room for more than this many round one base, and never need."""


@dataclass
class Charge:
    model: Model
    target: Model
    worth: float
    reason: str

    @property
    def answer(self) -> Answer:
        return Answer(f"charge {self.target.id}", self.model.id)


def able(view: View, thorough: bool) -> Iterator[tuple[Model, list[Model]]]:
    """Models that may charge, with the targets that a straight line would reach."""
    battle = view.battle
    enemies = enemies_of(battle, view.side)
    fights = battle.state(Fights).foes
    for model in battle.side(view.side) if enemies.models else ():
        if model.has(Mark.MOVED):
            continue
        gaps = np.abs(enemies.centres - complex(*model.at)) - enemies.radii - model.footprint.radius
        if gaps.min() > charge_of(warrior(model)) + 2.5:
            continue
        if why_not_move(battle, model) or charges.why_not_charge(battle, model):
            continue
        reach = full_tilt(battle, model)
        to = destination(view, model)
        if to and isinstance(to.goal, Leave) and inches_to(to.area, model.at) < reach:
            continue  # It can leave the table instead.
        ground = ground_for(battle, model, reach)
        rows = gaps.round(9).argsort(kind="stable")[: 3 * TARGETS]
        targets = (
            enemy
            for enemy in (enemies.models[n] for n in rows if gaps[n] < reach + 2)
            if len(fights.get(enemy.id, ())) < SURROUNDED
            and ground.effort(model.at, *ray(*model.footprint.tape_to(enemy.footprint))) <= reach
            and _has_way(view, model, enemy, reach)
            and charges.may_charge(battle, model, enemy)
        )
        if found := list(islice(targets, 2 * TARGETS if thorough else TARGETS)):
            yield model, found


def _has_way(view: View, model: Model, target: Model, reach: float) -> bool:
    """Whether the way round walls is short enough, or it might jump down."""
    battle = view.battle
    if not entered(battle) or model.z > target.z:
        return True
    found = street_map(battle, model, gait_of(model)).way(spot_of(model), spot_of(target))
    return bool(found and found[1] <= reach + model.footprint.radius + target.footprint.radius)


def fall_cost(view: View, model: Model, trip: Trip) -> float:
    """What the climbs and jumps of a route are expected to cost."""
    cost = 0.0
    for feat in trip.feats:
        fails = 1 - falls.chance_of(view.battle, model, Trip(feats=[feat]))
        if feat.kind == "climb" and feat.inches > 0:
            continue  # It only stays where it is.
        hit = Hit(max(1, int(model.z if feat.kind == "gap" else abs(feat.inches))), saveable=False)
        victim = odds.printed_victim(warrior(model), model.wounds, AT_REST, None)
        cost += fails * at_range(odds.of_hits((hit, hit), victim), view.weights)
    return cost * view.worth(model)


class Charger:
    """One model's charges, apart from what the enemy would do about them."""

    def __init__(self, view: View, model: Model) -> None:
        self.view = view
        self.model = model
        self.to = destination(view, model)
        weights = view.weights
        self.forgone = max((choice.score for choice in view.recommended(model)), default=0.0)
        if any(foe.has(*DOWN) for foe in opponents(view.battle, model)):
            self.forgone += weights.finishing * view.worth(model)
        if warrior(model).missiles:
            self.forgone += weights.shooting * weights.spoilt_shot
        self._nerves: dict[str, float] = {}

    def at(self, target: Model, helpers: Sequence[Model], so_far: float) -> Charge:
        """`so_far` is what the fight is worth with only the `helpers` in it."""
        view = self.view
        weights = view.weights
        worth = fight_worth(view, target, helpers, self.model) - so_far
        reason = self._reason(target, helpers, worth)
        if not helpers and not target.has(*DOWN):
            worth += self._pre_empted(target)
        worth += weights.eagerness * weights.aggression - self.forgone
        worth -= self._delay(target)
        if self.model.z:
            worth = self._after_the_drop(target, worth)
        if target.id not in self._nerves:
            self._nerves[target.id] = _nerve(view, self.model, target)
        return Charge(self.model, target, worth * self._nerves[target.id], reason)

    def _reason(self, target: Model, helpers: Sequence[Model], worth: float) -> str:
        if target.has(*DOWN):
            return "to finish it off"
        if helpers:
            return "to outnumber it"
        if worth > 0:
            return "the odds are good"
        if self._is_threatened_by(target):
            return "better than being charged"
        return "to keep it busy"

    def _is_threatened_by(self, target: Model) -> bool:
        return standing(target) and self.model.gap(target) < charge_of(warrior(target))

    def _pre_empted(self, target: Model) -> float:
        """What it saves by charging one who would have charged it."""
        if not self._is_threatened_by(target):
            return 0.0
        weights = self.view.weights
        dealt, taken = clash(fighter(target), fighter(self.model), weights)
        return weights.pre_empting * max(0.0, dealt * self.view.worth(self.model) - taken)

    def _delay(self, target: Model) -> float:
        """What the fight takes from its errand."""
        to = self.to
        if not to or not to.goal:
            return 0.0
        weights = self.view.weights
        further = inches_to(to.area, target.at) - inches_to(to.area, self.model.at)
        cost = to.worth * further / STRIDE * weights.detour
        if not isinstance(to.goal, Hold):  # A place can be held while fighting.
            cost += to.worth * weights.held_up
        return cost

    def _after_the_drop(self, target: Model, worth: float) -> float:
        """A charge from a height may end in a fall."""
        battle = self.view.battle
        way = approach(battle, self.model, target, full_tilt(battle, self.model))
        if not way:
            return worth
        chance = falls.chance_of(battle, self.model, way.trip, way.dives)
        return worth * chance - fall_cost(self.view, self.model, way.trip)


def fight_worth(
    view: View, target: Model, helpers: Sequence[Model], charger: Model | None
) -> float:
    """What a round against one enemy is worth, with the round after if it is still standing."""
    battle = view.battle
    weights = view.weights
    attackers = [charger, *helpers] if charger else helpers
    stunned = float(target.has(Mark.STUNNED))
    knocked_down = float(target.has(Mark.KNOCKED_DOWN))
    if not attackers:
        lying = weights.shot_stun * stunned + weights.shot_knock_down * knocked_down
        return weights.aggression * lying * view.worth(target)
    upright = 1 - stunned - knocked_down
    wounded = 0.0
    out = 0.0
    fallen = knocked_down_as(target)
    for attacker in attackers:
        # Whoever strikes later finishes what the earlier ones have felled.
        finished = knocked_down * blows(fighter(attacker), fallen).out if knocked_down else 0.0
        out += stunned + finished
        stunned = 0.0
        knocked_down = knocked_down - finished
        if upright:
            hurt = odds.in_melee(battle, attacker, target, charging=attacker is charger)
            wounded += upright * hurt.wounded
            knocked_down += upright * hurt.knocked_down
            stunned += upright * hurt.stunned
            out += upright * hurt.out
            upright *= 1 - hurt.felled
    prize = weights.aggression * view.worth(target)
    worth = prize * in_melee(odds.Injuries(wounded, knocked_down, stunned, out), weights)
    if upright and standing(target):
        theirs = fighter(target)
        answer = max(
            in_melee(blows(theirs, fighter(m)), weights) * view.worth(m) for m in attackers
        )
        again = prize * sum(in_melee(blows(fighter(m), theirs), weights) for m in attackers)
        worth += upright * (weights.grinding * (again - answer) - answer)
    return worth


def _nerve(view: View, model: Model, target: Model) -> float:
    """The share of a charge's worth that is left after the tests to make it."""
    battle = view.battle
    chance = 1.0
    if not sight(battle, model, target).seen:
        chance *= 0.5 + 0.5 * chance_to_pass(battle, model, "i")  # Failing leaves it its move.
    if fears(battle, model, target):
        chance *= chance_to_pass(battle, model, "ld", ReRoll.FEAR)
    return chance


def arrives(battle: Battle, model: Model, target: Model) -> bool:
    """By the rules' own route, which is dear to find."""
    reach = full_tilt(battle, model)
    way = approach(battle, model, target, reach)
    return way is not None and way.cost <= reach + EPS
