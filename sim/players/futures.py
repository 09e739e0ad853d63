"""Playouts: imagined futures, whose dice fall alike whichever idea is being tried."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from sim.engine.battle import Battle
from sim.engine.dice import Dice, Handful, Throw, chance, showing
from sim.engine.game import Game
from sim.players.choice import Choice
from sim.players.forecast import logistic
from sim.players.games import tactics_for
from sim.players.quick import Quick
from sim.players.value import log_odds

STRATA = 6
"""Over this many futures, each die has every degree of luck once."""
GOLDEN = (5**0.5 - 1) / 2
"""Steps of this size round a circle spread out evenly, however many are taken."""
MARGIN = 0.15
"""The share of a finished game's worth that goes by its margin, so that one future can part two
ideas that both lose, or both win."""


@lru_cache(maxsize=4096)
def _luck(key: tuple[object, ...]) -> list[float]:
    order = sorted(range(STRATA), key=lambda n: chance(n, *key))
    return [(place + chance(*key)) / STRATA for place in order]


@dataclass(frozen=True, kw_only=True)
class SharedDice(Dice):
    """A die depends on who rolls it and what for, and not on how many came before.

    So the same shot, or the same forest, has the same luck after either idea, and what is left
    between the two futures is mostly the idea. Dice that are each read alone also fall evenly:
    twelve that need a 4 give six hits, give or take one.
    """

    battle: Battle
    future: int
    seen: Counter[object] = field(default_factory=Counter)

    def throw_all(self, request: Throw[Any]) -> tuple[tuple[float, ...], Dice]:
        face, sides, count = request.dice()
        step = self.battle.agenda[0]
        ids = [value for value in vars(step).values() if isinstance(value, str)]
        what = request.label.partition(":")[0].partition("(")[0]  # Without what it needs.
        purpose = self.battle.clock.turn, type(step).__name__, *ids[:1], request.side, what
        batch, stratum = divmod(self.future, STRATA)
        read_alone = isinstance(request, Handful) and request.need is not None
        values = []
        for _ in range(count):
            thrown = self.seen[purpose]
            self.seen[purpose] += 1
            if read_alone:
                luck = (_luck((self.seed, batch, purpose))[stratum] + thrown * GOLDEN) % 1
            else:
                luck = _luck((self.seed, batch, purpose, thrown))[stratum]
            values.append(showing(luck, face, sides))
        return tuple(values), self


@dataclass(frozen=True)
class Playout:
    chance: float
    """Of winning, from where it was left."""
    decisions: int


def play_on(
    game: Game,
    first: Choice | None,
    players: Sequence[Quick],
    seed: int,
    future: int,
    far_enough: Callable[[Game], bool],
) -> Playout | None:
    """Give the first answer, and let the players go on. None if the answer no longer fits."""
    assert game.pending
    side = game.pending.side
    twin = game.fork(side, seed)
    if twin.restarted or not twin.pending or (first and not twin.pending.allows(first.answer)):
        return None
    battle = twin.battle
    battle.dice = SharedDice(seed, battle=battle, future=future)
    choice = first or players[side](twin)
    decisions = 0
    while True:
        twin.answer(choice.answer, intent=choice.intent)
        twin.advance()
        decisions += 1
        if not twin.pending or far_enough(twin):
            break
        choice = players[twin.pending.side](twin)
    return Playout(_worth(twin, side, players[side]), decisions)


def _worth(game: Game, side: int, player: Quick) -> float:
    battle = game.battle
    tactics = tactics_for(battle.scenario.system)
    weights = player.weights(tactics)
    odds = log_odds(battle, side, tactics, weights)
    if result := battle.result:
        won = 0.5 if result.winner is None else float(result.winner == side)
        return (1 - MARGIN) * won + MARGIN * logistic(odds)
    if weights.unsettled and game.pending and game.pending.side == side:
        odds += weights.unsettled * tactics.unsettled(player.view(game))
    return logistic(odds)
