"""`strong`: `quick` with a search. It plays plan against plan, then tries who acts and how."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import fmean

from sim.engine.game import Game
from sim.engine.history import Intent
from sim.players.at_random import fresh_seed
from sim.players.choice import Choice
from sim.players.futures import STRATA, Playout, play_on
from sim.players.quick import Quick, first_legal
from sim.players.view import View

# Effort is counted in decisions played out, never in seconds, so that a seed repeats.
ENEMY_PLANS = 2
"""How many of the enemy's plans ours are tried against."""
MOST_FUTURES = 4 * STRATA
"""Two ideas that this many cannot part are as good as each other."""
SURE = 1.5
"""An edge of so many errors needs no more futures."""
READ_FOR_EACH = 12
"""So many candidates are read, at most, for each different answer that is wanted."""
WON = 0.97
"""A game that plays out as well as this needs no better idea."""


@dataclass
class Idea:
    """`prior` is how much better than the first idea it is taken to be, before any playout."""

    play: Callable[[int], Playout | None]
    prior: float
    gains: list[float] = field(default_factory=list)

    def estimate(self, doubt: float, luck: float) -> tuple[float, float]:
        """Its edge over the first idea, and how far out that may be.

        The prior and the playouts each count by how far they can be trusted, so that a few lucky
        dice do not overturn good sense.
        """
        if not self.gains:
            return self.prior, doubt
        mean = fmean(self.gains)
        count = len(self.gains)
        scatter = (2 * luck**2 + sum((gain - mean) ** 2 for gain in self.gains)) / (count + 1)
        trust = doubt**2 / (doubt**2 + scatter / count)
        return round(self.prior + trust * (mean - self.prior), 9), doubt * math.sqrt(1 - trust)


def best_idea(
    ideas: Sequence[Idea], effort: float, doubt: float, luck: float, slack: float = 1.0
) -> int:
    """Play ideas out on shared dice, until one is surely best or the effort is spent.

    An idea is dropped once it is `slack` errors behind the best. Most moves change little, so a
    small slack keeps the effort for the few that change much.
    """
    rivals = list(range(1, len(ideas)))
    best = 0
    for future in range(MOST_FUTURES):
        if not rivals or effort <= 0:
            break
        usual = ideas[0].play(future)
        if not usual or (future == 0 and usual.chance > WON):
            break
        effort -= usual.decisions
        for idea in (ideas[n] for n in rivals):
            tried = idea.play(future)
            if tried:
                effort -= tried.decisions
                idea.gains.append(tried.chance - usual.chance)
            else:  # The rules refuse it in this future.
                effort -= 1
                idea.gains.append(-1.0)
        edges = {0: (0.0, 0.0)} | {n: ideas[n].estimate(doubt, luck) for n in rivals}
        best = max(edges, key=lambda n: edges[n][0])
        lead, error = edges[best]
        rivals = [n for n in rivals if edges[n][0] + slack * edges[n][1] >= lead]
        if future > 0 and rivals == [best] and lead > SURE * error:
            break
    return best


@dataclass
class Strong:
    quick: Quick = field(default_factory=Quick)

    def __call__(self, game: Game) -> Choice:
        assert game.pending
        view = self.quick.view(game)
        if view.intent is not game.intent(view.side) and view.decision.key in view.tactics.acting:
            intent = self._best_plan(game, view)
            weights = self.quick.weights(view.tactics, intent)
            view = replace(view, intent=intent, weights=weights)
        return self._best_answer(game, view)

    def _best_plan(self, game: Game, view: View) -> Intent:
        battle = view.battle
        side = view.side
        weights = view.weights
        ours = self.quick.suitable(battle, side, game.intent(side))[: round(weights.plans_tried)]
        theirs = self.quick.suitable(battle, 1 - side)[:ENEMY_PLANS]
        seed = fresh_seed(game)
        far_enough = view.tactics.horizon(view, round(weights.plan_rounds))

        def idea(rank: int) -> Idea:
            def play(future: int) -> Playout | None:
                held = {side: ours[rank].id, 1 - side: theirs[future % len(theirs)].id}
                players = [self.quick.held_to(held[each]) for each in (0, 1)]
                return play_on(game, None, players, seed, future, far_enough)

            return Idea(play, -weights.plan_doubt * math.sqrt(rank))

        ideas = [idea(rank) for rank in range(len(ours))]
        terms = weights.plan_doubt, weights.plan_luck, weights.plan_slack
        best = best_idea(ideas, weights.plan_effort, *terms)
        return self.quick.intend(battle, side, game.intent(side), False, ours[best].id)

    def _best_answer(self, game: Game, view: View) -> Choice:
        weights = view.weights
        effort = view.tactics.effort(view) if view.battle.clock.round else 0.0
        wanted = round(weights.answers_tried) if effort else 1
        candidates = islice(view.tactics.candidates(view), READ_FOR_EACH * wanted)
        found = _different(view, candidates, wanted)
        best = first_legal(game, view, found)
        if len(found) < 2:
            return best
        seed = fresh_seed(game)
        far_enough = view.tactics.horizon(view, 1)

        def idea(choice: Choice) -> Idea:
            def play(future: int) -> Playout | None:
                first = replace(choice, intent=choice.intent or view.intent)
                return play_on(game, first, [self.quick] * 2, seed, future, far_enough)

            behind = min(0.0, choice.score - best.score) * weights.model_chance
            return Idea(play, behind - weights.answer_habit)

        terms = weights.answer_doubt, weights.answer_luck, weights.answer_slack
        chosen = found[best_idea([idea(choice) for choice in found], effort, *terms)]
        if chosen is not best:
            chosen.reason = "; ".join(filter(None, (chosen.reason, "it plays out best")))
        chosen.intent = chosen.intent or view.intent
        return chosen


def _different(view: View, choices: Iterable[Choice], wanted: int) -> list[Choice]:
    """The first few legal ones that are not the same idea."""
    kept: list[Choice] = []
    for choice in choices:
        new = not any(_alike(choice, other, view.weights.apart) for other in kept)
        if new and view.decision.allows(choice.answer):
            kept.append(choice)
            if len(kept) == wanted:
                break
    return kept


def _alike(first: Choice, second: Choice, apart: float) -> bool:
    a, b = first.answer, second.answer
    if a.path and b.path and a.model == b.model:
        return math.dist(a.path[-1], b.path[-1]) < apart
    return a == b and first.intent == second.intent
