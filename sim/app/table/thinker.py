"""Slow players think in another process, while the window goes on drawing."""

import pickle
import sys
from concurrent.futures import Future
from typing import Any

from sim.app.worker import Worker
from sim.engine.decisions import Decision
from sim.engine.game import Game
from sim.engine.queries.advice import Candidate
from sim.lab.played import packed, unpacked
from sim.players.computer import COMPUTERS
from sim.players.position import position
from sim.players.simple import quick
from sim.players.strong import looks_ahead


class Thinker:
    def __init__(self) -> None:
        self.worker = Worker()
        self._asked: tuple[Decision[Any], Future[Candidate]] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._asked and not self._asked[1].done())

    def ask(self, game: Game, player: str) -> Future[Candidate]:
        """Undo and the referee always make a new decision, so a stale reply is never used."""
        assert game.pending
        if not self._asked or self._asked[0] is not game.pending:
            if self._asked:
                self._asked[1].cancel()
            scenario = packed(game.battle.scenario)
            if looks_ahead(game):
                reply = self.worker.submit(_think, scenario, pickle.dumps(position(game)), player)
            else:  # Meanwhile the worker starts, and so is ready for the first real question.
                self.worker.submit(_load, scenario)
                reply = Future()
                reply.set_result(COMPUTERS[player](game))
            self._asked = game.pending, reply
        return self._asked[1]

    def choice(self, game: Game, player: str) -> Candidate | None:
        """None until the player has chosen. Ask again each frame."""
        assert game.pending
        reply = self.ask(game, player)
        if not reply.done():
            return None
        if not reply.exception() and game.pending.allows(reply.result().answer):
            return reply.result()
        trouble = reply.exception() or "Its answer no longer fits."
        print(f"birnam: quick stands in for {player}. {trouble}", file=sys.stderr)
        return quick(game)

    def stop(self) -> None:
        self._asked = None
        self.worker.stop()


def _load(scenario: str) -> None:
    unpacked(scenario)


def _think(scenario: str, history: bytes, player: str) -> Candidate:
    rules = unpacked(scenario)  # First, since this loads the types that the history names.
    return COMPUTERS[player](Game.resume(rules, pickle.loads(history)))
