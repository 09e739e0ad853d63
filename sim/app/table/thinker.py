"""The computer thinks in another process, while the window goes on drawing."""

import pickle
import sys
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from sim.app.worker import Worker
from sim.engine.decisions import Decision
from sim.engine.game import Game
from sim.lab.played import packed, unpacked
from sim.players.choice import Choice
from sim.players.computer import computer
from sim.players.pondering import ponder, pondered
from sim.players.snapshots import position


class Thinker:
    def __init__(self) -> None:
        self.worker = Worker()
        self._asked: tuple[Decision[Any], Future[Choice]] | None = None
        self._guessed: tuple[Decision[Any], Future[None]] | None = None
        self._scenario = ""

    @property
    def busy(self) -> bool:
        return bool(self._asked and not self._asked[1].done())

    def warm_up(self, game: Game) -> None:
        """Start the process now, so that it is ready for the first question."""
        if not self._scenario:
            self.worker.submit(_load, self._packed(game))

    def ask(self, game: Game, player: str) -> Future[Choice]:
        """Undo and the referee always make a new decision, so a stale reply is never used."""
        assert game.pending
        if not self._asked or self._asked[0] is not game.pending:
            self._forget()
            self._asked = game.pending, self.submit(game, player)
        return self._asked[1]

    def submit(self, game: Game, player: str) -> Future[Choice]:
        return self.worker.submit(_think, self._packed(game), pickle.dumps(position(game)), player)

    def guess(self, game: Game, players: Sequence[str]) -> None:
        """While a person decides, work on the question that would follow if they passed."""
        asked = game.pending
        if asked and asked.passing and not (self._guessed and self._guessed[0] is asked):
            history = pickle.dumps(position(game))
            self._guessed = asked, self.worker.submit(_ponder, self._packed(game), history, players)

    def choice(self, game: Game, player: str) -> Choice | None:
        """None until the player has chosen. Ask again each frame."""
        assert game.pending
        reply = self.ask(game, player)
        if not reply.done():
            return None
        if not reply.exception() and game.pending.allows(reply.result().answer):
            return reply.result()
        trouble = reply.exception() or "Its answer no longer fits."
        print(f"birnam: quick stands in for {player}. {trouble}", file=sys.stderr)
        return computer("quick")(game)

    def stop(self) -> None:
        self._forget()
        self._scenario = ""
        self.worker.stop()

    def _forget(self) -> None:
        if self._asked:
            self._asked[1].cancel()
        if self._guessed:
            self._guessed[1].cancel()
        self._asked = self._guessed = None

    def _packed(self, game: Game) -> str:
        self._scenario = self._scenario or packed(game.battle.scenario)
        return self._scenario


def _load(scenario: str) -> None:
    unpacked(scenario)


def _resumed(scenario: str, history: bytes) -> Game:
    rules = unpacked(scenario)  # First, since this loads the types that the history names.
    return Game.resume(rules, pickle.loads(history))


def _think(scenario: str, history: bytes, player: str) -> Choice:
    game = _resumed(scenario, history)
    return pondered(game, player) or computer(player)(game)


def _ponder(scenario: str, history: bytes, players: Sequence[str]) -> None:
    ponder(_resumed(scenario, history), players)
