"""Who activates, and how it spends its actions and its dice."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from sim.engine.goals import Hold, Leave
from sim.engine.history import Intended
from sim.engine.offers import Answer, Offer, Option
from sim.engine.parts import Model
from sim.engine.queries.spending import Spend
from sim.engine.table.heights import stood
from sim.engine.table.moving import Move
from sim.players.choice import Choice
from sim.players.games.warcry.contest import LATER, NOW
from sim.players.games.warcry.evaluator import Evaluator
from sim.players.games.warcry.fighter_arrays import chance_to_fall
from sim.players.games.warcry.survey import SpotSurvey
from sim.players.games.warcry.ways import MoveFinder
from sim.players.view import View
from sim.systems.warcry.abilities import abilities_of, payers
from sim.systems.warcry.activation import activation_of, ready
from sim.systems.warcry.attacks import Attack, AttackChoice, aims
from sim.systems.warcry.bonus import action_offers
from sim.systems.warcry.fighters import Mark, fighter
from sim.systems.warcry.figures import amount
from sim.systems.warcry.hooks import Ability
from sim.systems.warcry.moves import DISENGAGE, move_offer
from sim.systems.warcry.outcomes import GrantsActions, Heals, OutcomeOption
from sim.systems.warcry.state import hand
from sim.systems.warcry.stats import AttackRoll
from sim.systems.warcry.talents import Talent
from sim.systems.warcry.using import AbilityUse

LOOKS = 12
THOROUGH_LOOKS = 80
"""The most spots that are looked at for one fighter."""
SLACK = 0.3
"""Inches that a disengage and a move are taken to lose by not being in one straight line."""


def activation_order(evaluator: Evaluator) -> dict[str, float]:
    """Those with a blow to strike or to fear go first, and those with a choice to make go last."""
    view = evaluator.view
    if len(view.decision.models) == 1:
        return {view.decision.models[0]: 0.0}
    fighters = evaluator.fighters
    contest = evaluator.contest
    weights = evaluator.weights
    priorities = evaluator.urgency + weights.in_a_fight * fighters.pinned
    priorities -= weights.swiftness * fighters.paces * fighters.actions
    if contest.holds:
        elsewhere = contest.needs[NOW] * contest.able[NOW] * ~contest.inside
        priorities -= weights.choices * elsewhere.sum(axis=0)
        priorities += weights.settled * contest.inside.any(axis=0)
    priorities -= [weights.waited if model.has(Mark.WAITING) else 0.0 for model in fighters.models]
    scores = priorities.round(9).tolist()
    return {id: scores[fighters.rows[id]] for id in view.decision.models}


@dataclass
class Attacks:
    gain: float
    aim: AttackChoice
    blow: AttackRoll
    count: int

    @property
    def steps(self) -> list[Intended]:
        return [(Answer(self.aim.key, self.aim.attacker.id), "its best target")] * self.count


@dataclass
class ActionSequence:
    """A way to spend the rest of an activation, and what that gains over doing nothing."""

    gain: float = 0.0
    steps: list[Intended] = field(default_factory=list)
    """Each answer, with its reason."""
    attacks: Attacks | None = None
    row: int = 0
    """The surveyed spot where it ends."""

    def choice(self, view: View) -> Choice:
        (answer, reason), *then = self.steps
        return Choice(answer, self.gain, reason, replace(view.intent, then=tuple(then)))


class ActivationSearch:
    """One fighter's activation, from where it has got to."""

    def __init__(
        self, evaluator: Evaluator, model: Model, bonus: Sequence[Offer[Any]] = ()
    ) -> None:
        """With `bonus`, it is only the one action that those offers would give it."""
        self.evaluator = evaluator
        self.view = view = evaluator.view
        self.weights = evaluator.weights
        self.model = model
        self.offers = {offer.key: offer for offer in bonus or view.decision.open(model.id)}
        state = activation_of(view.battle, model)
        self.actions = state.actions + len(state.bonus)
        self._one_off = bool(bonus) or view.decision.key in ("slip", "bonus")
        self._must_stand = bool(state.bonus) and "move" not in state.bonus[0] and not self._one_off
        if self._one_off:
            self.actions = 1
        self._best: dict[int, ActionSequence] = {}

    def sequences(self) -> list[ActionSequence]:
        """Best first. Doing nothing is among them."""
        best = self.best(self.actions)
        found = [best, *self._others(), *self._abilities(best), self._rest(self._skipping())]
        if "wait" in self.offers and ready(self.view.battle, 1 - self.view.side):
            found += self._waiting(best.gain)
        return sorted((each for each in found if each.steps), key=lambda c: -round(c.gain, 9))

    def _skipping(self) -> float:
        """What it could still do where it stands, if it passed up a bonus attack or disengage."""
        attacks = self._attacks(self.actions - 1, self.model) if self._must_stand else None
        return attacks.gain if attacks else 0.0

    def _rest(self, gain: float, reason: str = "it is best where it is") -> ActionSequence:
        for key in ("wait", "hold"):
            if key in self.offers:
                return ActionSequence(gain, [(Answer(key, self.model.id), reason)])
        passing = self.view.decision.passing
        return ActionSequence(gain, [(Answer(passing.key if passing else ""), "")])

    def _waiting(self, to_beat: float) -> Iterator[ActionSequence]:
        """It gives up an action, so that the enemy must show more of its hand."""
        risk = self.weights.waiting_risk * float(self.evaluator.urgency[self._row])
        counted = self.evaluator.contest.pay[NOW].any()
        gain = (self.weights.tempo if counted else self.weights.idle_tempo) - risk
        later = self.best(1, -math.inf if self.evaluator.thorough else to_beat - gain)
        steps = self._rest(0.0, "to see what the enemy does first").steps
        yield replace(later, gain=later.gain + gain, steps=steps)

    # Its actions

    @cached_property
    def _row(self) -> int:
        return self.evaluator.fighters.rows[self.model.id]

    def _move_offer(self, key: str) -> Move[Any] | None:
        offer = self.offers.get(key)
        return offer if isinstance(offer, Move) else None

    @cached_property
    def stays(self) -> bool:
        """Whether it is plain, without a survey, that it should stay and fight."""
        evaluator = self.evaluator
        if not self.actions:
            return True
        if evaluator.thorough or self._one_off:
            return False
        fighters = evaluator.fighters
        contest = evaluator.contest
        row = self._row
        if not fighters.pinned[row] or not (attacks := self._attacks(self.actions)):
            return False
        if any(not isinstance(goal, Hold) and not goal.own_score for goal in self.view.goals):
            return False
        # The most that leaving could gain: its life, and a place where it is needed more.
        lure = (
            chance_to_fall(fighters.perils[row] + fighters.next_perils[row])
            * evaluator.lasting[row]
        )
        if contest.holds:
            needs = contest.needs[NOW, :, row] * (contest.able[NOW, :, row] > 0)
            needs += contest.needs[LATER, :, row] * contest.able[LATER, :, row] / 2
            lure += needs.max() - needs.dot(contest.inside[:, row])
        return bool(attacks.gain * self.weights.staying_put > lure)

    @cached_property
    def survey(self) -> SpotSurvey:
        move = self._move_offer("move")
        disengage = self._move_offer("disengage")
        moves = min(self.actions, 2)
        strides = []
        if move:
            paces = [move.allowance, *(offer.allowance for offer in self._improved_moves.values())]
            strides = [pace * n for pace in dict.fromkeys(paces) for n in range(1, moves + 1)]
            strides.insert(1, move.allowance / 2)
        if disengage:
            strides = [DISENGAGE, DISENGAGE / 2]
            if move and moves > 1:
                strides.append(DISENGAGE + move.allowance - SLACK)
        return SpotSurvey(self.evaluator, self.model, strides)

    @cached_property
    def ways(self) -> MoveFinder:
        return MoveFinder(self.survey, self._move_offer("move"), self._move_offer("disengage"))

    @cached_property
    def _aims(self) -> list[tuple[AttackChoice, AttackRoll]]:
        battle = self.view.battle
        found = [
            AttackChoice(self.model, offer.value.weapon, battle.models[offer.value.target])
            for offer in self.offers.values()
            if isinstance(offer, Option) and isinstance(offer.value, Attack)
        ]
        return [(aim, aim.strike(battle)) for aim in found]

    def _attacks(self, count: int, there: Model | None = None) -> Attacks | None:
        """At the best target, from where it stands or from somewhere else."""
        if not count:
            return None
        battle = self.view.battle
        ways = [(aim, aim.strike(battle)) for aim in aims(battle, there)] if there else self._aims
        found = [
            Attacks(self.evaluator.attacks(a, blow, count), a, blow, count) for a, blow in ways
        ]
        return max(found, key=lambda each: round(each.gain, 9), default=None)

    def best(self, actions: int, to_beat: float = -math.inf) -> ActionSequence:
        if actions not in self._best:
            attacks = self._attacks(actions)
            best = (
                ActionSequence(attacks.gain, attacks.steps, attacks)
                if attacks
                else ActionSequence()
            )
            if actions and not self.stays:
                best = self.best_move(self.ways, actions, max(to_beat, best.gain)) or best
            self._best[actions] = best
        return self._best[actions]

    def prospects(self, ways: MoveFinder, actions: int, bar: float) -> list[tuple[int, float]]:
        """The spots that may gain more than `bar`, best first, with what each may gain."""
        survey = self.survey
        spare = actions - ways.moves
        values = np.where(spare >= 0, survey.gains, -math.inf)
        for count in range(1, actions):
            there = survey.attacks(count)
            if survey.sites:
                there = np.maximum(there, survey.site_actions[0])
            here = self._attacks(count)
            values += (spare == count) * np.maximum(there, here.gain if here else 0)
        values[0] = -math.inf
        rows = (values > bar).nonzero()[0]
        rows = rows[(-values[rows]).round(9).argsort(kind="stable")]
        return list(zip(rows.tolist(), values[rows].tolist(), strict=True))

    def best_move(self, ways: MoveFinder, actions: int, bar: float) -> ActionSequence | None:
        """The best that gains more than `bar`. Routes are found only to the spots that look best.

        Straight routes are tried first. Then the spots that had none get a search, which is slow.
        """
        thorough = self.evaluator.thorough
        most_looks = THOROUGH_LOOKS if thorough else LOOKS
        # By how much a spot must promise to beat the best so far, to be worth the work.
        margin = 0.0 if thorough else self.weights.near_enough
        search_margin = 0.0 if thorough else self.weights.roundabout
        best = None
        blocked: list[tuple[int, float]] = []
        for row, prospect in self.prospects(ways, actions, bar):
            if len(blocked) > most_looks or (best and prospect <= bar + margin):
                break
            if not ways.has_room(row):
                continue
            sequence = self.going(ways, row, actions, search=False)
            if not sequence:
                blocked.append((row, prospect))
            elif sequence.gain > bar:
                best = sequence
                bar = sequence.gain
        for row, prospect in blocked:
            if prospect <= bar + search_margin:
                break
            sequence = self.going(ways, row, actions, search=True)
            if sequence and sequence.gain > bar:
                best = sequence
                bar = sequence.gain
        return best

    def alternatives(self, most: int) -> Iterator[ActionSequence]:
        """The best of each other kind: by its objective, and by whom it ends beside."""
        if not self.actions:
            return
        best = self.best(self.actions)
        for aim, blow in self._aims:
            if not best.attacks or best.row or best.attacks.aim != aim:
                gain = self.evaluator.attacks(aim, blow, self.actions)
                attacks = Attacks(gain, aim, blow, self.actions)
                yield ActionSequence(gain, attacks.steps, attacks)
        kinds = self.survey.kinds()
        seen = {kinds[best.row]}
        prospects = self.prospects(self.ways, self.actions, best.gain - self.weights.long_shot)
        for row, _ in prospects[: 3 * THOROUGH_LOOKS]:
            if len(seen) > most:
                return
            if kinds[row] in seen or not self.ways.has_room(row):
                continue
            if sequence := self.going(self.ways, row, self.actions, search=True):
                seen.add(kinds[row])
                yield sequence

    def going(
        self, ways: MoveFinder, row: int, actions: int, search: bool
    ) -> ActionSequence | None:
        """Its spare actions are spent before it moves or after, whichever gains more."""
        survey = self.survey
        if not (way := ways.to(row, search)):
            return None
        gain = float(survey.gains[row]) - way.risk
        spare = actions - len(way.answers)
        before = self._attacks(spare)
        after = None
        if spare and survey.attacks(spare)[row]:
            after = self._attacks(spare, stood(self.model, ways.spot(row)))
        attacks = max(filter(None, (before, after)), key=lambda a: round(a.gain, 9), default=None)
        blows = attacks.gain if attacks else 0.0
        if spare and survey.sites:
            gains, reasons = survey.site_actions
            if gains[row] > blows:
                steps = [(answer, reasons[0]) for answer in way.answers]
                return ActionSequence(gain + float(gains[row]), steps, row=row)
        if attacks and attacks is after and blows > gain:
            reason = f"to attack {attacks.aim.target.name}"
        else:
            reason = survey.reason(row)
        steps = [(answer, reason) for answer in way.answers]
        if attacks:
            steps = steps + attacks.steps if attacks is after else attacks.steps + steps
        return ActionSequence(gain + blows, steps, attacks, row)

    def _others(self) -> Iterator[ActionSequence]:
        """The actions that scenario rules offer."""
        view = self.view
        id = self.model.id
        found = [(c.score, c.answer.offer, c.reason) for c in view.recommended(self.model)]
        for offer in self.offers.values():
            if (
                isinstance(offer, OutcomeOption)
                and (gain := self.evaluator.worth(offer.outcomes)) > 0
            ):
                found.append((gain - self.weights.inertia, offer.key, "it is worth an action"))
        for goal in view.goals:
            if isinstance(goal, Leave) and goal.offer in self.offers and goal.counts(self.model):
                found.append((view.prize(goal), goal.offer, f"to leave by {goal.name}"))
        for gain, key, reason in found:
            costs_dice = isinstance(self.offers[key], Spend)
            rest = self.best(self.actions if costs_dice else self.actions - 1)
            can_repeat = self.actions > 1 and isinstance(self.offers[key], OutcomeOption)
            afterwards = max(rest.gain, gain if can_repeat else 0.0)
            yield replace(rest, gain=gain + afterwards, steps=[(Answer(key, id), reason)])

    # Its dice

    @cached_property
    def _open(self) -> list[tuple[Ability, int, float]]:
        """Each ability that it could use, the value of the dice that pay, and their price."""
        battle = self.view.battle
        weights = self.weights
        sets = hand(battle, self.view.side).sets
        if not sets or activation_of(battle, self.model).used_ability:
            return []
        # Dice that are not spent this round are lost, so they get cheaper as fighters run out.
        fighters = len(ready(battle, self.view.side))
        price = weights.inertia + weights.dice * max(0, fighters - len(sets)) / (fighters + 1)
        found = []
        for ability in abilities_of(battle, self.model):
            if ability.key in self.offers:
                size, value = sets[payers(battle, self.model, ability)[0] - 1]
                found.append((ability, value, price * (1 + weights.big_set * (size - 2))))
        return found

    @cached_property
    def _improved_moves(self) -> dict[str, Move[Any]]:
        """The moves that abilities would improve."""
        if "move" not in self.offers or self.evaluator.fighters.pinned[self._row]:
            return {}
        moves = {}
        for ability, value, _ in self._open:
            talent = ability.talent
            if not talent or talent.target != "self" or talent.bonus:
                continue
            if talent.move or (talent.free_climbing and self.evaluator.thorough):
                boosted = self._using(talent, value).boosted()
                moves[ability.key] = move_offer(self.view.battle, boosted)
        return moves

    def _using(self, talent: Talent, value: int) -> AbilityUse:
        return AbilityUse(self.view.battle, self.model, talent, value)

    def _abilities(self, best: ActionSequence) -> Iterator[ActionSequence]:
        for ability, value, price in self._open:
            for sequence in self._uses(ability, value, price, best):
                if sequence.gain - price > best.gain:
                    yield replace(sequence, gain=sequence.gain - price)

    def _uses(
        self, ability: Ability, value: int, price: float, best: ActionSequence
    ) -> Iterator[ActionSequence]:
        used = Answer(ability.key, self.model.id)
        talent = ability.talent
        if talent and talent.after_move:
            yield from self._charging(best, used, self._using(talent, value))
            return
        if gain := self._gain(ability, value, best):
            yield replace(best, gain=best.gain + gain, steps=[(used, "it is worth the dice")])
        if self.actions and ability.key in self._improved_moves:
            ways = MoveFinder(self.survey, self._improved_moves[ability.key], None)
            if sequence := self.best_move(ways, self.actions, best.gain + price):
                reason = next(reason for answer, reason in sequence.steps if answer.path)
                sequence.steps.insert(0, (used, reason))
                yield sequence
        if talent and talent.offensive and talent.target == "self" and not talent.bonus:
            yield from self._boosted(best, used, self._using(talent, value))

    def _charging(
        self, best: ActionSequence, used: Answer, using: AbilityUse
    ) -> Iterator[ActionSequence]:
        """For an ability that does its harm where the move ends."""
        if best.row and "move" in self.offers:
            there = replace(using, user=stood(self.model, self.ways.spot(best.row)))
            gain = best.gain + self.evaluator.worth(there.outcomes())
            yield replace(best, gain=gain, steps=[(used, "to charge in"), *best.steps])

    def _boosted(
        self, best: ActionSequence, used: Answer, using: AbilityUse
    ) -> Iterator[ActionSequence]:
        """The dice are spent just before the attack."""
        if not (attacks := best.attacks):
            return
        aim = replace(attacks.aim, attacker=attacks.aim.attacker.but(marks=using.boosted().marks))
        count = 1 if using.talent.lasts == "next action" else attacks.count
        gain = self.evaluator.attacks(aim, aim.strike(self.view.battle), count)
        gain -= self.evaluator.attacks(attacks.aim, attacks.blow, count)
        steps = best.steps.copy()
        steps.insert(steps.index(attacks.steps[0]), (used, "to hit harder"))
        yield replace(best, gain=best.gain + gain, steps=steps)

    def _gain(self, ability: Ability, value: int, best: ActionSequence) -> float:
        outcomes = ability.outcomes(value) if ability.outcomes else ()
        unhurt = self.model.wounds >= fighter(self.model).wounds
        if unhurt and not ability.talent and any(isinstance(each, Heals) for each in outcomes):
            return 0.0
        gain = self.evaluator.worth(outcomes)
        for each in outcomes:
            if isinstance(each, GrantsActions) and ability.talent:
                gain += each.chance * self._bonus(self._using(ability.talent, value), best)
        return gain

    def _bonus(self, using: AbilityUse, best: ActionSequence) -> float:
        """A move and then another bonus action are taken to be worth one more action."""
        talent = using.talent
        first, *later = talent.bonus_kinds
        if "move" in first and (later or (best.steps and not talent.bonus_move)):
            return self.best(self.actions + 1).gain - best.gain if best.steps else 0.0
        model = using.boosted() if talent.lingers else self.model
        reach = amount(talent.bonus_move, using.value)
        offers = action_offers(self.view.battle, model, first, reach)
        if not (allowed := [offer for offer in offers if not offer.barred]):
            return 0.0
        bonus = ActivationSearch(self.evaluator, model, allowed).best(1)
        # Moving off would lose it the attacks that it has in hand.
        return bonus.gain - (best.gain if bonus.row else 0.0)
