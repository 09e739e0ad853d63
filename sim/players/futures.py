"""Imagined futures, whose dice fall alike whichever answer is being tried."""

from collections import Counter
from dataclasses import dataclass, field

from sim.engine.battle import Battle
from sim.engine.dice import Dice, Face, chance
from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.engine.queries.advice import Prospects
from sim.engine.turns import last_round
from sim.players.simple import quick

VICTORY = 6.0
"""What winning is worth, in average models, on top of how the table stands."""
FUTURES = 8
"""How many make a fair sample."""


@dataclass(frozen=True, kw_only=True)
class _Fated(Dice):
    """A die depends on who rolls it and what for, and not on how many came before.

    So the same shot, or the same forest, has the same luck after either answer, and what is left
    between the two futures is mostly the answer. Over all the futures, each die has
    every degree of luck once.
    """

    battle: Battle
    future: int
    seen: Counter[object] = field(default_factory=Counter)

    def throw(self, face: Face, sides: int, label: str) -> tuple[float, Dice]:
        step = self.battle.agenda[0]
        ids = [value for value in vars(step).values() if isinstance(value, str)]
        purpose = self.battle.clock.turn, type(step).__name__, *ids[:1], label.partition(":")[0]
        self.seen[purpose] += 1
        key = self.seed, purpose, self.seen[purpose]
        order = sorted(range(FUTURES), key=lambda n: chance(n, *key))
        luck = (order[self.future] + chance(*key)) / FUTURES
        return (round(luck * 360, 6) % 360 if face == "scatter" else int(luck * sides) + 1), self


@dataclass(frozen=True)
class Glimpse:
    """How a future stands where it was left, and how many positions it took to get there."""

    value: float
    positions: int
    ended: bool
    cut_short: bool = False
    """It was making for the end of the game, and ran out of positions."""

    def comparable(self, other: "Glimpse") -> bool:
        return not (self.ended and other.cut_short) and not (other.ended and self.cut_short)


def imagine(game: Game, answer: Answer, seed: int, future: int, most: int) -> Glimpse | None:
    """Give an answer, and let quick players go on until the enemy has had its reply.

    In the last round they go on to the end, if that is near. None if `most` positions do not
    reach the reply.
    """
    assert game.pending
    side = game.pending.side
    twin = game.fork(side, seed)
    if twin.restarted or not twin.pending or not twin.pending.allows(answer):
        return None
    battle = twin.battle
    battle.dice = _Fated(seed, battle=battle, future=future)
    closing = battle.clock.round == last_round(battle)
    twin.answer(answer)
    replied, standing, positions = False, None, 0
    for positions in range(1, most + 1):
        twin.advance()
        if not (asked := twin.pending):
            winner = battle.result.winner if battle.result else None
            bonus = 0 if winner is None else VICTORY if winner == side else -VICTORY
            return Glimpse(_prospects(battle, side) + bonus, positions, True)
        if asked.models:  # A choice among models is a side's own go, and not a reaction.
            if replied and asked.side == side and standing is None:
                standing = _prospects(battle, side)
                if not closing:
                    break
            replied |= asked.side != side
        twin.answer(quick(twin).answer)
    return None if standing is None else Glimpse(standing, positions, False, closing)


def _prospects(battle: Battle, side: int) -> float:
    return sum(battle.gather(Prospects(side)))
