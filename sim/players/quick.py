"""`quick`: it picks a plan each round, and then takes the best-looking answer to each question."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

from sim.engine.battle import Battle
from sim.engine.game import Game
from sim.engine.history import Intent
from sim.engine.offers import Answer
from sim.players import forecast
from sim.players.at_random import at_random, fresh_seed
from sim.players.choice import Choice
from sim.players.destinations import middle_of
from sim.players.games import tactics_for
from sim.players.jobs import deal
from sim.players.placing import placements
from sim.players.plans import Plan, Weights, plans, tuned
from sim.players.questions import mission_answers
from sim.players.stakes import Stakes
from sim.players.view import Tactics, View

PATIENCE = 4
"""After this many rounds in which nobody falls, a side that is not winning grows bolder."""
SIEGE = 12
"""A side that can shoot an enemy that waits has patience for this many."""
BOLDER = {"caution": 0.5, "urge": 1.3}
"""By this much each round. It is not tuned, since a draw by waiting is no game for anyone."""
BOLDEST = 6
CREEPING = 1.5
"""An enemy that comes fewer inches than this in a round is waiting."""


@dataclass
class Quick:
    plan: str = ""
    """The plan that it is held to, if any."""
    changes: Mapping[str, float] = field(default_factory=dict)
    """Weights to use in place of the tuned ones."""
    _weights: dict[tuple[str, str, int], Weights] = field(default_factory=dict, repr=False)

    def __call__(self, game: Game) -> Choice:
        view = self.view(game)
        return first_legal(game, view, view.tactics.choices(view))

    def held_to(self, plan: str) -> "Quick":
        return replace(self, plan=plan)

    def view(self, game: Game) -> View:
        decision = game.pending
        assert decision
        battle = game.battle.seen_by(decision.side, fresh_seed(game))
        tactics = tactics_for(battle.scenario.system)
        intent = game.intent(decision.side)
        if not intent or self.must_plan(game, intent):
            deploying = decision.key in tactics.deploying
            intent = self.intend(battle, decision.side, intent, deploying, self.plan)
            if not deploying and decision.key not in tactics.acting:
                intent = replace(intent, round=-1)  # It only serves until its own go.
        return View(battle, decision, tactics, self.weights(tactics, intent), intent)

    def must_plan(self, game: Game, intent: Intent | None) -> bool:
        """Whether this is a side's first go of a round, or its first deployment in one."""
        assert game.pending
        key = game.pending.key
        tactics = tactics_for(game.battle.scenario.system)
        if key not in tactics.acting and key not in tactics.deploying:
            return False
        if not intent or intent.plan not in plans() or self.plan not in ("", intent.plan):
            return True
        deploying = key in tactics.deploying
        return intent.round != game.battle.clock.round or intent.deploying != deploying

    def weights(self, tactics: Tactics, intent: Intent | None = None) -> Weights:
        """With an intent, they hold its plan's stance, and its boldness."""
        plan = intent.plan if intent else ""
        boldness = intent.boldness if intent else 0
        key = tactics.weights, plan, boldness
        if key not in self._weights:
            weights = Weights(tuned(tactics.weights) | dict(self.changes))
            if plan in plans():
                weights = weights.times(plans()[plan].stance)
            for _ in range(boldness):
                weights = weights.times(BOLDER)
            self._weights[key] = weights
        return self._weights[key]

    def suitable(self, battle: Battle, side: int, before: Intent | None = None) -> list[Plan]:
        """The plans that make sense for a side, best first."""
        tactics = tactics_for(battle.scenario.system)
        stakes = Stakes(battle, side, self.weights(tactics), tactics.strength)
        ours = tactics.units(battle, side)
        theirs = tactics.units(battle, 1 - side)
        ways = forecast.ways(stakes, ours, theirs, _enemy_waits(battle, side, before))
        return forecast.suitable(ways, stakes.weights)

    def intend(
        self, battle: Battle, side: int, before: Intent | None, deploying: bool, plan: str = ""
    ) -> Intent:
        """Pick a plan, unless one is given, and share out its jobs."""
        tactics = tactics_for(battle.scenario.system)
        stakes = Stakes(battle, side, self.weights(tactics), tactics.strength)
        ours = tactics.units(battle, side)
        theirs = tactics.units(battle, 1 - side)
        ways = forecast.ways(stakes, ours, theirs, _enemy_waits(battle, side, before))
        plan = plan or forecast.suitable(ways, stakes.weights)[0].id
        jobs = deal(stakes, plans()[plan], ours, theirs, before.jobs if before else {})
        worths = stakes.worths()
        now = battle.clock.round

        stalled = ways["drifting-to-a-draw"] > 0 or ways["win-by-siege"] > 0
        stand_off = stalled and ways["win-by-assault"] > forecast.FAIR_FIGHT
        quiet_since = now
        if before and stand_off and len(before.worths) == len(worths):  # Nobody has fallen.
            quiet_since = before.quiet_since
        boldness = _boldness(ways, stakes.weights, now - quiet_since)

        enemies = battle.side(1 - side)
        enemy_at = middle_of(enemies) if enemies and not deploying else None
        point = round(stakes.point, 9)
        return Intent(now, deploying, plan, jobs, point, worths, quiet_since, boldness, enemy_at)


def _boldness(ways: Mapping[str, float], weights: Weights, quiet_rounds: int) -> int:
    """A side grows bold to end a stand-off, to get out from under fire, or to thin a crowd."""
    patience = PATIENCE + (SIEGE - PATIENCE) * ways["win-by-siege"]
    impatience = round(quiet_rounds - patience)
    storming = round(weights.storming * ways["lose-by-fire"] * ways["win-by-blows"])
    sallying = round(weights.sallying * ways["lose-by-numbers"])
    return min(max(impatience, storming, sallying), BOLDEST)


def _enemy_waits(battle: Battle, side: int, before: Intent | None) -> bool:
    """Whether it has come no nearer in a round. A long siege in which nobody falls is given up."""
    ours = battle.side(side)
    theirs = battle.side(1 - side)
    now = battle.clock.round
    if not before or not before.enemy_at or not ours or not theirs:
        return False
    if not 0 < before.round < now or now - before.quiet_since > SIEGE:
        return False
    here = middle_of(ours)
    return math.dist(here, before.enemy_at) - math.dist(here, middle_of(theirs)) < CREEPING


def first_legal(game: Game, view: View, choices: Iterable[Choice]) -> Choice:
    """With nothing better to do it passes, and if it may not pass, any answer is as good."""
    decision = view.decision
    answers = chain(choices, placements(view), mission_answers(view))
    legal = (each for each in answers if decision.allows(each.answer))
    choice = next(legal, None)
    if not choice and decision.passing:
        choice = Choice(Answer(decision.passing.key))
    if not choice:
        choice = at_random(game)
    choice.intent = choice.intent or view.intent
    return choice
