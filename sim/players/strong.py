"""`strong`: where the advice is a close call, it plays each answer out and compares."""

import math
from dataclasses import dataclass, field, replace
from statistics import fmean

from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.engine.queries.advice import Candidate
from sim.engine.turns import last_round
from sim.players.futures import FUTURES, Glimpse, imagine
from sim.players.simple import first_legal, fresh_seed, ranked

POSITIONS, DEEPEST = 120, 28
"""The most that it looks at for one decision, and in one future."""
LAST_POSITIONS, LAST_DEEPEST = 360, 45
"""The same in the last round, where a future can reach the result."""
RIVALS = 2
CROWD = 14
"""With more units than this still to act, one move is not worth playing a whole turn out for."""
APART = 2.5
"""Moves of one model that end nearer together than this, in inches, are the same plan."""

# The rest are in average models.
CLOSE = 0.5
"""Advice that scores this much below the best is not worth a look."""
DOUBT = 0.5
"""How far out the advice may be."""
SHORT_SIGHT = 0.7
"""How far out a future may be that stops before the game does."""
LUCK = 0.5
"""How far two futures are taken to differ by luck, until several have been seen."""
CLEAR = 0.08
"""A smaller gain is mostly what the advice was keeping in hand for later."""


@dataclass
class _Rival:
    """Another answer, with its futures beside those of the answer that was advised."""

    candidate: Candidate
    advised: float
    pairs: list[tuple[Glimpse, Glimpse]] = field(default_factory=list)

    def weigh(self) -> tuple[float, float]:
        """How much better it is, and how far more futures might move that.

        The advice and the futures each count by how far they can be trusted, so that a few
        lucky dice do not overturn good advice.
        """
        if not self.pairs:
            return self.advised, 0.0
        gains = [own.value - usual.value for usual, own in self.pairs]
        gain, futures = fmean(gains), len(gains)
        scatter = LUCK**2 + gain**2 / (2 * futures) + sum((g - gain) ** 2 for g in gains)
        luck = scatter / futures**2
        ended = all(usual.ended and own.ended for usual, own in self.pairs)
        trust = DOUBT**2 / (DOUBT**2 + luck + (0 if ended else SHORT_SIGHT**2))
        edge = self.advised + trust * (gain - self.advised)
        return round(edge, 9), round(0.5 * math.sqrt(luck), 9)

    @property
    def in_doubt(self) -> bool:
        edge, doubt = self.weigh()
        return abs(edge - CLEAR) < doubt


def looks_ahead(game: Game) -> bool:
    """Setting up is too far from any outcome, so there it takes the advice."""
    return game.battle.clock.round > 0


def strong(game: Game) -> Candidate:
    advice = ranked(game, keen=True)
    best = first_legal(game, advice)
    rivals = _rivals(game, best, advice) if looks_ahead(game) else []
    _look_ahead(game, best, rivals)
    rival = max(rivals, key=lambda rival: rival.weigh()[0], default=None)
    if not rival or rival.weigh()[0] <= CLEAR:
        return best
    why = "; ".join(filter(None, (rival.candidate.reason, "it plays out best")))
    return replace(rival.candidate, reason=why)


def _look_ahead(game: Game, best: Candidate, rivals: list[_Rival]) -> None:
    closing = game.battle.clock.round == last_round(game.battle)
    left, deepest = (LAST_POSITIONS, LAST_DEEPEST) if closing else (POSITIONS, DEEPEST)
    seed = fresh_seed(game)
    for future in range(FUTURES):
        if not rivals or left < 2 * deepest:
            return
        if not (usual := imagine(game, best.answer, seed, future, deepest)):
            return
        left -= usual.positions
        for rival in rivals:
            most = min(left, deepest + 4)
            own = imagine(game, rival.candidate.answer, seed, future, most)
            left -= own.positions if own else most
            if own and own.comparable(usual):
                rival.pairs.append((usual, own))
        rivals = [rival for rival in rivals if rival.in_doubt]


def _rivals(game: Game, best: Candidate, advice: list[Candidate]) -> list[_Rival]:
    decision = game.pending
    assert decision
    phase = decision.passing and len(decision.models) > 1
    enemies = {model.unit or model.id for model in game.battle.enemies(decision.side)}
    if phase and best.answer.path and len(decision.models) + len(enemies) > CROWD:
        return []
    kept = [best]
    for candidate in advice:
        if len(kept) > RIVALS or round(best.score - candidate.score, 9) > CLOSE:
            break
        fresh = not any(_alike(candidate.answer, other.answer) for other in kept)
        if fresh and decision.allows(candidate.answer):
            kept.append(candidate)
    return [_Rival(candidate, min(0.0, candidate.score - best.score)) for candidate in kept[1:]]


def _alike(a: Answer, b: Answer) -> bool:
    if a.path and b.path and a.model == b.model:
        return math.dist(a.path[-1], b.path[-1]) < APART
    return a == b
