"""A turn's charges, planned together, so that nobody goes in alone against a crowd."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from sim.engine.offers import Answer
from sim.engine.parts import Model
from sim.players.choice import Choice
from sim.players.games.mordheim.charging import (
    CHARGERS,
    SURROUNDED,
    Charge,
    Charger,
    able,
    arrives,
    fight_worth,
)
from sim.players.games.mordheim.enemies import enemies_of
from sim.players.games.mordheim.fighters import TYPICAL, Fighter, blows, fighter, in_melee
from sim.players.view import View
from sim.systems.mordheim.fights import Fights, opponents
from sim.systems.mordheim.warriors import standing, warrior

NEXT_TURN = 6.0
"""A friend this far beyond its own charge can still join a fight next turn."""
HOPELESS = -0.15
"""No charge that is worth less than this is added, in the hope that others will make up for it."""


def charges(view: View, thorough: bool, otherwise: Iterable[Choice]) -> Iterator[Choice]:
    """A search is also offered the two extremes: that everyone who can charges, and that none does.

    `otherwise` is what the side does once it has made its charges.
    """
    if planned := _as_planned(view):
        yield planned
        return
    chargers = list(islice(able(view, thorough), CHARGERS))
    order, totals = Assault(view, chargers).plan() if chargers else ([], np.zeros(1))
    best = int(np.argmax(totals.round(9)))
    counts = [best, 0]
    if thorough:
        counts.append(len(order))
    for count in dict.fromkeys(counts):
        if count:
            first, *rest = order[:count]
            then = tuple((charge.answer, charge.reason) for charge in rest)
            intent = replace(view.intent, then=then)
            yield Choice(first.answer, totals[count], first.reason, intent)
        else:
            legal = (choice for choice in otherwise if view.decision.allows(choice.answer))
            yield replace(next(legal, Choice(Answer("done"))), score=0.0)


def _as_planned(view: View) -> Choice | None:
    battle = view.battle
    steps = view.intent.then
    for done, (answer, reason) in enumerate(steps, 1):
        model = battle.models[answer.model or ""]
        target = battle.models[answer.offer.removeprefix("charge ")]
        if view.decision.offer(answer.offer, model.id) and arrives(battle, model, target):
            return Choice(answer, 0.0, reason, replace(view.intent, then=steps[done:]))
    return None


class Assault:
    """It adds the best charge to those before it, and counts the enemy's answer after each."""

    def __init__(self, view: View, chargers: Sequence[tuple[Model, list[Model]]]) -> None:
        self.view = view
        self.weights = view.weights
        self.chargers = [(Charger(view, model), targets) for model, targets in chargers]
        self.reply = CounterCharge(view)

    def plan(self) -> tuple[list[Charge], np.ndarray]:
        """The charges in order, and what each number of them is worth, from none upwards."""
        battle = self.view.battle
        while True:
            order, totals = self._in_order()
            wanted = order[: max(1, int(np.argmax(totals.round(9))))]
            # If the first can go alone, the others are checked when their turn comes.
            if order and totals[1] > 0:
                wanted = wanted[:1]
            blocked = [each for each in wanted if not arrives(battle, each.model, each.target)]
            if not blocked:
                return order, totals
            for charger, targets in self.chargers:
                gone = [each.target for each in blocked if each.model is charger.model]
                targets[:] = [target for target in targets if target not in gone]

    def _in_order(self) -> tuple[list[Charge], np.ndarray]:
        fighting: dict[str, list[Model]] = {}
        offers: dict[str, list[Charge]] = {}
        for _, targets in self.chargers:
            for target in targets:
                if target.id not in fighting:
                    foes = opponents(self.view.battle, target)
                    fighting[target.id] = [friend for friend in foes if standing(friend)]
                    offers[target.id] = self._at(target, fighting[target.id], [])
        order: list[Charge] = []
        totals = [0.0]
        gains = 0.0

        def merit(charge: Charge) -> float:
            return charge.worth + self.reply.spared(order, charge)

        while any(offers.values()):
            remaining = (each for charges in offers.values() for each in charges)
            best = max(remaining, key=lambda charge: round(merit(charge), 9))
            if merit(best) < HOPELESS:
                break
            order.append(best)
            gains += best.worth - self.weights.least_charge
            totals.append(gains - self.reply.cost(order))
            for charges in offers.values():
                charges[:] = [each for each in charges if each.model is not best.model]
            fighting[best.target.id].append(best.model)
            offers[best.target.id] = self._at(best.target, fighting[best.target.id], order)
        return order, np.array(totals)

    def _at(self, target: Model, helpers: Sequence[Model], order: Sequence[Charge]) -> list[Charge]:
        if len(helpers) >= SURROUNDED:
            return []
        gone = {charge.model.id for charge in order}
        so_far = fight_worth(self.view, target, helpers, None)
        return [
            charger.at(target, helpers, so_far)
            for charger, targets in self.chargers
            if charger.model.id not in gone and any(each is target for each in targets)
        ]


class CounterCharge:
    """The enemies who would fall on our chargers, and who could not have reached us otherwise."""

    def __init__(self, view: View) -> None:
        battle = view.battle
        self.view, self.enemies = view, enemies_of(battle, view.side)
        enemies = self.enemies
        busy = battle.state(Fights).foes
        friends = [model for model in battle.side(view.side) if standing(model)]
        self.centres = np.array([complex(*model.at) for model in friends], np.complex128)
        self.ids = [model.id for model in friends]
        unengaged = np.array([id not in busy for id in self.ids], dtype=bool)
        self.paces = np.array([warrior(model).stats.m for model in friends], float) * unengaged
        self.help = np.array([self._harm(fighter(model)) for model in friends]) * unengaged
        after_a_step_back = np.abs(self.centres[:, None] - enemies.centres) + self.paces[:, None]
        anyway = (after_a_step_back <= enemies.charges + 1).any(axis=0)
        free = np.array([model.id not in busy for model in enemies.models]) & ~anyway
        self.harms = np.array([self._harm(each) for each in enemies.fighters]) * free
        self.rows = {model.id: n for n, model in enumerate(enemies.models)}

    def _harm(self, attacker: Fighter) -> float:
        return in_melee(blows(attacker, TYPICAL, True), self.view.weights)

    def spared(self, order: Sequence[Charge], charge: Charge) -> float:
        """What tying one more enemy down saves those who have charged already."""
        if not order or any(each.target is charge.target for each in order):
            return 0.0
        return self.view.weights.pinning * float(self.harms[self.rows[charge.target.id]])

    def cost(self, order: Sequence[Charge]) -> float:
        view = self.view
        enemies = self.enemies
        weights = self.view.weights
        targets = list({self.rows[charge.target.id] for charge in order})
        fights = enemies.centres[targets]
        comers = np.abs(enemies.centres[:, None] - fights).min(axis=1) <= enemies.charges + 1
        comers[targets] = False
        harm = float(np.sort(self.harms[comers])[-(SURROUNDED - 1) * len(order) :].sum())
        if not harm:
            return 0.0
        gone = {charge.model.id for charge in order}
        near = np.abs(self.centres[:, None] - fights).min(axis=1) <= 2 * self.paces + NEXT_TURN
        backing = weights.backing * self.help[near & [id not in gone for id in self.ids]].sum()
        worth = sum(view.worth(charge.model) for charge in order) / len(order)
        return float(weights.caution * weights.counter_charge * worth * harm**2 / (harm + backing))
