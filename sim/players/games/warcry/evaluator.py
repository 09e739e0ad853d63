"""What damage, and anything else that an offer would do, is worth as the table stands."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from sim.engine.offers import Option
from sim.engine.parts import Model
from sim.geometry.outline import Outline
from sim.geometry.plane import Floats
from sim.players.games.warcry.contest import LATER, NOW, ObjectiveContest
from sim.players.games.warcry.fighter_arrays import FighterArrays, chance_to_fall
from sim.players.view import View
from sim.systems.warcry import outcomes as does
from sim.systems.warcry import stats
from sim.systems.warcry.attacks import Attack, AttackChoice
from sim.systems.warcry.bonus import action_offers
from sim.systems.warcry.boosts import in_force
from sim.systems.warcry.fighters import Mark, Weapon, fighter
from sim.systems.warcry.outcomes import D6, Damage, Outcome, against, mean_of
from sim.systems.warcry.state import Activation
from sim.systems.warcry.stats import AttackRoll, mean_and_kill, strike, to_hit

THOROUGH_PASSES = 3
"""How many times `strong` lets the fighters shift between objectives, when it counts heads."""


class Evaluator:
    """All in average models. It works out only as much as it is asked for.

    At a `glance`, damage is judged by the fighter that takes it, and not by where that stands.
    """

    def __init__(self, view: View, thorough: bool = False, glance: bool = False) -> None:
        self.view = view
        self.weights = view.weights
        self.thorough = thorough
        self.glance = glance and not thorough
        self.wounding = self.weights.wounding / (1 + self.weights.wounding)
        """The share of a fighter that goes with its wounds. The rest goes when it falls."""
        self._floors: dict[Outline, float] = {}

    @cached_property
    def fighters(self) -> FighterArrays:
        return FighterArrays(self.view)

    @cached_property
    def contest(self) -> ObjectiveContest:
        return ObjectiveContest(self.fighters, passes=THOROUGH_PASSES if self.thorough else 1)

    @cached_property
    def lasting(self) -> Floats:
        """What each fighter is worth to its side in the rounds to come."""
        lasting: Floats = (
            self.fighters.worths + self.contest.stakes[LATER] * self.weights.later_head
        )
        return lasting

    @cached_property
    def pending(self) -> Floats:
        """What the attacks that each has yet to make this round are worth to its side."""
        fighters = self.fighters
        whole = self.lasting * fighters.wounds / fighters.profiles.wounds + self.contest.stakes[NOW]
        pending: Floats = np.minimum(fighters.blows, 1).dot(whole) * self.weights.pre_empting
        return pending

    @cached_property
    def _worths_and_perils(self) -> list[tuple[float, float, float]]:
        """For each: its worth in later rounds, its worth in this one, and its peril."""
        fighters = self.fighters
        passing = self.contest.stakes[NOW] * self.weights.head + self.pending
        return list(
            zip(self.lasting.tolist(), passing.tolist(), fighters.perils.tolist(), strict=True)
        )

    def harm(self, model: Model, mean: float, fall: float) -> float:
        """What it costs its side that a fighter takes damage, with a chance of going down."""
        share = self.wounding * mean / fighter(model).wounds + (1 - self.wounding) * fall
        if self.glance:
            return share * self.view.worth(model) + fall * self.weights.usual_head
        lasting, passing, peril = self._worths_and_perils[self.fighters.rows[model.id]]
        wounds = model.wounds
        if peril and fall < 0.999 and mean < wounds:  # Others may finish it off this round.
            left = (wounds - mean) / (1 - fall)
            fall += (1 - fall) * (chance_to_fall(peril * wounds / left) - chance_to_fall(peril))
        return lasting * share + passing * fall

    def damage(self, model: Model, damage: Damage) -> float:
        return self.harm(model, *against(damage, model.wounds))

    def attacks(self, aim: AttackChoice, blow: AttackRoll, count: int) -> float:
        """By the rules' own odds."""
        odds = blow.mean_and_kill(aim.target.wounds, count)
        return self.stance(aim.weapon.melee) * self.harm(aim.target, *odds)

    def rough_attacks(self, weapon: Weapon, enemy: Model, count: int) -> float:
        """By the printed profiles."""
        need = to_hit(weapon.strength, fighter(enemy).toughness)
        odds = mean_and_kill(
            weapon.attacks * count, need, weapon.damage, weapon.critical, enemy.wounds
        )
        return self.stance(weapon.melee) * self.harm(enemy, *odds)

    def stance(self, melee: bool) -> float:
        return self.weights.aggression if melee else self.weights.shooting

    def worth(self, outcomes: Iterable[Outcome]) -> float:
        """To our side."""
        return sum(each.chance * self._worth(each) for each in outcomes if each.chance)

    def _worth(self, outcome: Outcome) -> float:
        weights = self.weights
        match outcome:
            case does.OneOf(options):
                return max(map(self.worth, options), default=0.0)
            case does.HelpsNextTry(next_try):
                return weights.readying * self.worth(next_try)
            case does.Harms(model, damage):
                return self._against(model) * self.damage(model, damage)
            case does.MakesFall(model, damage):
                place = weights.unseating * self.contest.stakes[NOW, self.fighters.rows[model.id]]
                place += weights.tumble * self.view.worth(model)
                return self._against(model) * (self.damage(model, damage) + float(place))
            case does.Heals(model, wounds):
                healed = min(wounds, fighter(model).wounds - model.wounds)
                return self._against(model) * self.harm(model, -healed, 0) if healed else 0.0
            case does.ReducesDamage(model, before, after):
                spared = self.damage(model, before) - self.damage(model, after)
                return -self._against(model) * spared
            case does.Weakens(model, move, toughness):
                return self._against(model) * self._weakening(model, move, toughness)
            case does.Changes(model, changed):
                return -self._against(model) * self._change(model, changed)
            case does.LendsActions(model, actions):
                return sum(self._bonus_action(model, kinds) for kinds in actions)
            case does.Inspires(model):
                return weights.inspiring * float(self.urgency[self.fighters.rows[model.id]])
            case does.GrantsWildDie():
                return weights.wild_die if self.view.rounds_left > 1 else 0.0
            case does.ChangesSet(by):
                return weights.pip * by
            case does.ChangesFloor(floor, deadly):
                if floor not in self._floors:
                    self._floors[floor] = self._deadly_floor(floor)
                return self._floors[floor] * (1 if deadly else -1)
        return 0.0

    def _against(self, model: Model) -> int:
        """The sign that turns harm to a model into a gain for our side."""
        return -1 if model.side == self.view.side else 1

    def _weakening(self, model: Model, move: int, toughness: int) -> float:
        fighters = self.fighters
        row = fighters.rows[model.id]
        if toughness:
            # Each point lost, up to two, makes one more face hit: about a quarter more damage.
            lost = min(toughness, fighter(model).toughness - 1, 2)
            more = lost / 4 * fighters.perils[row] * model.wounds
            return self.harm(model, min(float(more), model.wounds - 1), 0)
        if model.has(Mark.DONE) or not self.contest.holds:
            return 0.0
        contest = self.contest
        too_far = contest.to_go[:, row] > fighters.actions[row] * max(1, fighters.paces[row] - move)
        return float((contest.needs[NOW, :, row] * contest.presence[NOW, :, row]).dot(too_far))

    def _change(self, model: Model, changed: Model) -> float:
        """To its own side. Attacks are judged by their odds against the nearest enemy."""
        battle = self.view.battle
        fighters = self.fighters
        row = fighters.rows[model.id]
        if not fighters.hostile[row].any():
            return 0.0
        foe = fighters.models[
            int(np.where(fighters.hostile[row], fighters.gaps[row], np.inf).argmin())
        ]

        def damage(attacker: Model, target: Model) -> float:
            blows = (strike(battle, attacker, w, target, "") for w in fighter(attacker).weapons)
            return max(mean_of(blow.harm) for blow in blows)

        gain = float(self.pending[row]) * (damage(changed, foe) / damage(model, foe) - 1)
        more = (damage(foe, changed) / damage(foe, model) - 1) * fighters.perils[row] * model.wounds
        gain -= self.harm(model, min(max(float(more), -model.wounds), model.wounds - 1), 0)
        if model.has(Mark.DONE) or model.id == battle.state(Activation).model:
            return gain
        bars = {bar for boost in in_force(battle, changed) for bar in boost.talent.bars}
        gain -= self.weights.barring * len(bars - {"move"})
        if fighters.pinned[row]:
            return gain
        pace = stats.move(battle, model)
        faster = -pace if "move" in bars else stats.move(battle, changed) - pace
        if faster < 0:
            gain -= self._weakening(model, -faster, 0) + float(self.pending[row]) * -faster / pace
        return gain + self.weights.stride * faster

    def _bonus_action(self, model: Model, kinds: tuple[str, ...]) -> float:
        battle = self.view.battle
        worths = [0.0]
        if "move" in kinds and not self.fighters.pinned[self.fighters.rows[model.id]]:
            worths.append(self.weights.stride * stats.move(battle, model))
        for offer in action_offers(battle, model, [kind for kind in kinds if kind != "move"]):
            if isinstance(offer, Option) and isinstance(attack := offer.value, Attack):
                aim = AttackChoice(model, attack.weapon, battle.models[attack.target])
                worths.append(self.attacks(aim, aim.strike(battle), 1))
        return max(worths)

    def _deadly_floor(self, floor: Outline) -> float:
        """Those in it suffer as they leave, and those near it must go round."""
        gain = 0.0
        for model, walks in zip(self.fighters.models, self.fighters.walks, strict=True):
            near = math.dist(model.at, floor.centroid) - floor.radius
            if model.on_table and walks and not model.z and near < fighter(model).move:
                share = self.weights.wading if floor.holds(model.at) else self.weights.barrier
                gain += self._against(model) * share * self.damage(model, D6)
        return gain

    @cached_property
    def urgency(self) -> Floats:
        """What each fighter stands to lose by acting later: its life, or its chance to kill."""
        fighters = self.fighters
        weights = self.weights
        doomed = chance_to_fall(fighters.perils) * (self.pending + weights.fleeing * self.lasting)
        first_blow = (chance_to_fall(fighters.threats) * self.pending).max(axis=1)
        urgency: Floats = doomed + weights.first_blow * first_blow
        return urgency
