"""Which of a person's decisions are left to the computer."""

import math
from collections.abc import Sequence
from typing import Any, Literal

from sim.engine.decisions import Decision
from sim.engine.game import Game
from sim.players.computer import HUMAN

STAND_IN = "quick"
"""Who takes a decision that a person hands over."""

StandingChoice = Literal["computer", "decline"]


class HandingOver:
    """A person may hand over one kind of decision, a recurring question, a turn or the game."""

    def __init__(self, game: Game, players: Sequence[str]) -> None:
        self._game = game
        self._players = players
        self.standing: dict[str, StandingChoice] = {}
        """For each recurring question that a person has settled."""
        self._last_turns: dict[int, float] = {}
        """For each side that a person has left to the computer, the last turn that it plays."""
        self._kind: tuple[int, str] | None = None
        """The side and the key of the decisions that are handed over until another kind comes."""

    @property
    def sides(self) -> list[int]:
        """The people's sides that the computer is playing now."""
        turn = self._game.battle.clock.turn
        return [side for side, last in self._last_turns.items() if turn <= last]

    def is_for_a_person(self, asked: Decision[Any] | None) -> bool:
        if not asked or self._players[asked.side] != HUMAN or asked.side in self.sides:
            return False
        return not self._is_of_the_kind(asked) and asked.standing not in self.standing

    def player_for(self, asked: Decision[Any]) -> str:
        """The computer player that takes a decision which is not for a person."""
        player = self._players[asked.side]
        return STAND_IN if player == HUMAN else player

    def declines(self, asked: Decision[Any]) -> bool:
        return self._players[asked.side] == HUMAN and self.standing.get(asked.standing) == "decline"

    def hand_over_kind(self, asked: Decision[Any]) -> None:
        self._kind = asked.side, asked.key

    def hand_over_side(self, side: int, whole_game: bool) -> None:
        self._last_turns[side] = math.inf if whole_game else self._game.battle.clock.turn

    def take_back_kind(self) -> None:
        self._kind = None

    def take_back_sides(self) -> None:
        self._last_turns.clear()

    def come_to(self, asked: Decision[Any]) -> None:
        """The computer is about to decide. A decision of another kind ends the handing over."""
        # Where the sides take turns to set up, the enemy's go does not end one's own.
        enemy_sets_up = not self._game.battle.clock.round and self._players[asked.side] != HUMAN
        if not self._is_of_the_kind(asked) and not asked.standing and not enemy_sets_up:
            self._kind = None

    def _is_of_the_kind(self, asked: Decision[Any]) -> bool:
        """In setting up, the computer also finishes a change that takes several answers."""
        if not self._kind or self._kind[0] != asked.side:
            return False
        intent = self._game.intent(asked.side)
        midway = not self._game.battle.clock.round and bool(intent and intent.then)
        return self._kind[1] == asked.key or midway
