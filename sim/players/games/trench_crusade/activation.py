"""One model's whole activation: its moves, its attack and its marker, in the best order."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sim.engine.history import Intended
from sim.engine.offers import Answer
from sim.engine.parts import Model
from sim.engine.table.heights import stood
from sim.engine.table.moving import going_by
from sim.geometry.legs import Route
from sim.geometry.plane import EPS, Floats
from sim.players.games.trench_crusade import charts
from sim.players.games.trench_crusade.attacks import attack_worth
from sim.players.games.trench_crusade.ends import mine_risk, risk_of
from sim.players.games.trench_crusade.itineraries import Itineraries, Itinerary
from sim.players.games.trench_crusade.scene import Scene
from sim.players.games.trench_crusade.survey import Load, Survey
from sim.systems.trench_crusade import charges, melee, shooting
from sim.systems.trench_crusade.activation import readied
from sim.systems.trench_crusade.armoury import Weapon
from sim.systems.trench_crusade.attacks import AIM_DICE, ELEVATED, Attack
from sim.systems.trench_crusade.field import MELEE, sight
from sim.systems.trench_crusade.hooks import forbidden
from sim.systems.trench_crusade.movement import why_not_go
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.procedures.actions import TakeAim
from sim.systems.trench_crusade.rolls import dice_for, shaken
from sim.systems.trench_crusade.troops import Ability, Mark, pace, soldier

NEGLIGIBLE = 0.003
"""An attack worth less than this is not worth the dice."""
MOST_CHARGE_TARGETS = 8
LUCKY_CHARGE_BONUS = 5
"""A charge that needs more than this is not considered."""
FROM_ABOVE = 0.35
"""About the share that one more die adds to a shot."""


@dataclass
class ActionList:
    """What a model means to do, in order, and what that gains over doing nothing."""

    gain: float
    steps: list[Intended]


class Activation:
    def __init__(self, scene: Scene, model: Model) -> None:
        self.scene = scene
        self.weights = scene.weights
        self.battle = battle = scene.view.battle
        self.mover = scene.warbands.index[model.id]
        self.model = model = readied(model)
        self.in_melee = bool(scene.warbands.in_melee[self.mover])
        self.walk = "retreat" if self.in_melee else "move"
        self.can_walk = not why_not_go(battle, model, self.walk)
        stuck_in_melee = self.in_melee and not self.can_walk
        self.can_dash = not why_not_go(battle, model, "dash") and not stuck_in_melee
        self.guns = () if forbidden(battle, model, "shoot") else tuple(shooting.loaded(model))

    def best(self) -> ActionList:
        if self.in_melee:
            fight = self._fight(self.model)
            if fight.steps or not self.can_walk or self._is_content():
                return fight
        survey = self.survey
        if survey.carried is not None:  # A carrier cannot attack.
            load = survey.loads[0]
            way = self._itineraries.best(load.worths, np.zeros(len(load.worths)))
            return ActionList(way.worth - load.worths[0], self._steps(way, load))
        idle = survey.worths[0]
        shots = self._shots
        at_its_feet = [load for load in survey.loads if load.touches[0]]
        further = [load for load in survey.loads if not load.touches[0]]
        way = self._itineraries.best(survey.worths, shots, further)
        in_hand = None
        for load in at_its_feet:
            laden = self._itineraries.best(load.worths, np.full(len(shots), self._shot_first))
            if laden.worth > way.worth + NEGLIGIBLE:
                way = laden
                in_hand = load
        charge = self._charge(way.worth - idle)
        return charge or ActionList(way.worth - idle, self._steps(way, in_hand))

    def _is_content(self) -> bool:
        """Whether one that has fought has nothing to retreat for, so far as a glance tells."""
        scene = self.scene
        errand = scene.contest.errands[self.mover] + scene.holds.roles[self.mover]
        idle = errand < NEGLIGIBLE and bool(soldier(self.model).hands)
        return idle and not scene.thorough

    @cached_property
    def survey(self) -> Survey:
        legs = [self.can_walk, self.can_dash].count(True)
        return Survey(self.scene, self.model, legs, pace(self.model), self._charge_targets)

    @cached_property
    def _itineraries(self) -> Itineraries:
        walk_cost = dash_odds = None
        if self.can_walk:
            blows = melee.parting_blows(self.battle, self.model) if self.in_melee else ()
            walk_cost = self.weights.parting * sum(attack_worth(self.scene, each) for each in blows)
        if self.can_dash:
            net = dice_for(self.battle, self.model).total - self.model.count(Mark.BLOOD)
            dash_odds = passes(net)
        return Itineraries(self.survey, walk_cost, dash_odds)

    def _step(self, key: str, why: str, route: Route = ()) -> Intended:
        if route:
            return going_by(key, route, self.model.id), why
        return Answer(key, self.model.id), why

    def _steps(self, way: Itinerary, in_hand: Load | None) -> list[Intended]:
        """`in_hand` is a marker that it has, or picks up before it goes."""
        survey = self.survey
        stops = (0, *way.rows)  # Where it stands is the first.
        last = stops[-1]
        if in_hand:
            load: Load | None = in_hand
            lifts_at = 0
        else:
            load, lifts_at = self._lift(way)
        fires_at = self._firing_stop(way, lifts_at if load else None)
        keys = ("dash", self.walk) if way.dashes_first else (self.walk, "dash")
        steps = []
        for stop, row in enumerate(stops):
            if stop:
                route = survey.ends.route(stops[stop - 1], row)
                why = self._why_go(last, load, stop > lifts_at)
                if stop == fires_at and not load and self._gains_shot(row, last):
                    why = "for a better shot"
                steps.append(self._step(keys[stop - 1], why, route))
            if stop == fires_at:
                shots = self._shooting(row)
                steps += shots
                if shots and self._ends_there:
                    break
            if load and stop == lifts_at and survey.carried is None:
                marker = self.scene.contest.markers[load.row]
                key = f"{self.scene.contest.rules.pick_up} {marker.id}"
                steps.append(self._step(key, "to take it further"))
        return steps

    def _lift(self, way: Itinerary) -> tuple[Load | None, int]:
        """The marker that it picks up on its way, and at which stop. Of equal stops, the first."""
        survey = self.survey
        found = []
        for stop, row in enumerate(way.rows, 1):
            for n, load in enumerate(survey.loads):
                if load.touches[row] and not load.touches[0]:
                    found.append((round(load.worths[way.rows[-1]], 9), -stop, n))
        if not found:
            return None, 0
        worth, negated_stop, n = max(found)
        if worth <= survey.worths[way.rows[-1]]:
            return None, 0
        return survey.loads[n], -negated_stop

    def _why_go(self, last: int, load: Load | None, laden: bool) -> str:
        if not load:
            return self.survey.reason(last)
        return f"{'carrying' if laden else 'fetching'} {self.scene.contest.markers[load.row].name}"

    def _gains_shot(self, row: int, last: int) -> bool:
        """Whether the shot is the most that it gains by going there."""
        return bool(self._shots[row] - self._shots[0] > max(self.survey.positions.gain(last), 0))

    # Shooting

    @cached_property
    def _aims(self) -> Floats:
        """What a shot from each end (rows) would take from each enemy in sight, roughly."""
        profile = soldier(self.model)
        lines = self.survey.lines
        if not self.guns:
            return np.zeros(lines.gaps.shape)
        fired = self.model.count(Mark.SHOTS)
        light = charts.light_guns(profile, self.guns)
        aims = self.scene.shots(lines, charts.shots(profile.ranged, light, fired))
        if light != self.guns:
            aims[0] = self.scene.shots(lines, charts.shots(profile.ranged, self.guns, fired))[0]
        warbands = self.scene.warbands
        rise = self.survey.ends.heights[:, None] - warbands.heights[warbands.theirs]
        above = rise >= ELEVATED - EPS
        worths: Floats = aims * self.weights.shooting * (1 + FROM_ABOVE * above)
        return worths

    @cached_property
    def _best_aims(self) -> Floats:
        best: Floats = (self._aims * self.survey.lines.seen).max(axis=1, initial=0)
        return best

    @cached_property
    def _ends_there(self) -> bool:
        """Whether it can go no further once it has fired."""
        heavy = soldier(self.model).weighed_down_by
        return any(gun.rules.reload or heavy(gun) for gun in self.guns)

    @cached_property
    def _shot_first(self) -> float:
        """What is left of the shot from here, if it must be able to go on afterwards."""
        if self._ends_there:
            return 0.0
        risky = any(gun.rules.risky for gun in self.guns)
        if risky or shaken(self.battle, self.scene.warbands.side):
            return float(self._best_aims[0]) * self.weights.risky_first
        return float(self._best_aims[0])

    @cached_property
    def _shots(self) -> Floats:
        """The shot that it has if it goes to each end."""
        shots = np.maximum(self._best_aims, self._shot_first)
        shots[0] = self._best_aims[0]
        return shots

    def _firing_stop(self, way: Itinerary, lifts_at: int | None) -> int:
        """It fires before it picks a marker up, and before a Dash if it has anything to fire at."""
        if not way.rows or lifts_at == 0:
            return 0
        here = self._shot_first
        first = self._best_aims[way.rows[0]]
        if here and (here >= first or way.dashes_first):
            return 0
        if first or lifts_at == 1 or not self._best_aims[way.rows[-1]]:
            return 1
        return len(way.rows)

    def _shooting(self, row: int, assault: bool = False) -> list[Intended]:
        """Its best shot from an end, after aiming if that pays. With `assault`, before a charge."""
        model = self.model
        if row:
            model = stood(model, self.survey.ends.spot(row)).marked(Mark.MOVED)
        guns = [gun for gun in shooting.loaded(model) if gun.rules.assault or not assault]
        if not guns:
            return []
        shots = [
            (self._fire_worth(attack), attack)
            for target in self._likeliest_targets(model, row)
            for attack in _attacks_on(target, model, guns)
        ]
        worth, attack = max(shots, key=lambda each: each[0], default=(0.0, None))
        if not attack or worth < NEGLIGIBLE:
            return []
        steps = [self._step(shooting.shot_key(attack), self.scene.why_attack(attack.target))]
        if soldier(model).has(Ability.AIM) and not model.has(Ability.AIM):
            steady = passes(dice_for(self.battle, model).total + TakeAim.dice)
            if steady * self._fire_worth(attack, AIM_DICE) > worth:
                steps.insert(0, self._step(Ability.AIM.value, "for a surer shot"))
        return steps

    def _likeliest_targets(self, model: Model, row: int) -> list[Model]:
        """The few that are worth judging by the rules' own sight and odds."""
        warbands = self.scene.warbands
        # The rough test of sight may be wrong, so an enemy that it hides is only marked down.
        rough = (self._aims[row] * (0.5 + self.survey.lines.seen[row])).round(9).tolist()
        order = sorted(range(len(rough)), key=rough.__getitem__, reverse=True)
        most = 5 if self.scene.thorough else 1
        found: list[Model] = []
        for n in order[: most + 2]:
            target = warbands.models[warbands.theirs][n]
            if rough[n] > 0 and len(found) < most and sight(self.battle, model, target).seen:
                found.append(target)
        return found

    def _fire_worth(self, attack: Attack, more_dice: int = 0) -> float:
        gun = attack.weapon
        rolls = gun.automatic * (gun.actions - self.model.count(Mark.SHOTS))
        return round(rolls * attack_worth(self.scene, attack, more_dice), 9)

    # Melee

    def _fight(self, model: Model) -> ActionList:
        if melee.why_not_fight(self.battle, model):
            return ActionList(0.0, [])
        blows = melee.blows(self.battle, model)
        if not blows:
            return ActionList(0.0, [])
        worths = [round(attack_worth(self.scene, blow), 9) for blow in blows]
        target = blows[worths.index(max(worths))].target
        step = self._step(f"fight {target.id}", self.scene.why_attack(target))
        return ActionList(max(worths), [step])

    @cached_property
    def _charge_targets(self) -> list[int]:
        """The enemies that it might charge, as far as their distance tells."""
        if not self.can_walk or self.in_melee:
            return []
        warbands = self.scene.warbands
        reach = charges.reach(self.battle, self.model, LUCKY_CHARGE_BONUS) + MELEE
        gaps = warbands.gaps[self.mover].round(9).tolist()
        near = [n for n in range(len(gaps))[warbands.theirs] if gaps[n] <= reach]
        if not near or charges.why_not_charge(self.battle, self.model):
            return []
        return sorted(near, key=gaps.__getitem__)[:MOST_CHARGE_TARGETS]

    def _charge(self, to_beat: float) -> ActionList | None:
        """Its best charge, if that gains more than `to_beat`."""
        if not self._charge_targets:
            return None
        battle = self.battle
        model = self.model
        best = None
        # Routes are slow to find, so a target's are found only if a straight one would do.
        for at_best, enemy, gain in sorted(self._straight_charges(to_beat), reverse=True):
            target = self.scene.warbands.models[enemy]
            if at_best <= to_beat or not sight(battle, model, target).seen:
                continue
            for way in charges.routes(battle, model, target):
                risk = risk_of(model, way.trip) + mine_risk(battle, model, way.route)
                worth = self._charge_worth(way.need, gain) - risk * self.scene.worths[self.mover]
                if worth > to_beat:
                    to_beat = worth
                    best = way
        if not best:
            return None
        steps = self._shooting(0, assault=True) if self._has_assault_gun else []
        why = self.scene.why_attack(best.target)
        steps += [self._step(best.key, why), self._step(f"fight {best.target.id}", why)]
        return ActionList(to_beat, steps)

    def _straight_charges(self, to_beat: float) -> Iterator[tuple[float, int, float]]:
        """For each target: its worth across open ground, its number, and the gain on arriving."""
        survey = self.survey
        for enemy, row in zip(self._charge_targets, survey.charge_rows, strict=True):
            gain = survey.worths[row] - survey.worths[0] + self._blows_at(enemy, row)
            if self._shot_before_charge + gain > to_beat:
                need = self.scene.warbands.gaps[self.mover, enemy] - MELEE
                yield self._charge_worth(need, gain), enemy, gain

    def _charge_worth(self, need: float, gain: float) -> float:
        odds = charges.chance(self.battle, self.model, need)
        falling_short = (1 - odds) * self.weights.falling_short
        return round(self._shot_before_charge + odds * gain - falling_short, 9)

    @cached_property
    def _has_assault_gun(self) -> bool:
        return any(gun.rules.assault for gun in self.guns)

    @property
    def _shot_before_charge(self) -> float:
        return self._shot_first if self._has_assault_gun else 0.0

    def _blows_at(self, enemy: int, row: int) -> float:
        warbands = self.scene.warbands
        model = self.model
        if model.has(Mark.FOUGHT):
            return 0.0
        profile = soldier(model)
        target = warbands.models[enemy]
        lost = round(self.survey.lines.dice_lost[row])
        if soldier(target).flags.fear and not profile.ignores_fear:
            lost += 1
        chart = charts.blows(profile, target.has(Mark.DOWN))
        harm = chart[min(max(lost, 0), charts.MOST_LOST), warbands.armours[enemy]]
        return self.weights.aggression * float(harm.dot(self.scene.stakes[enemy]))


def _attacks_on(target: Model, model: Model, guns: list[Weapon]) -> list[Attack]:
    return [Attack(model, target, gun) for gun in guns if model.within(gun.range, target)]
