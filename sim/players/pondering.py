"""Thinking in a person's time: the computer answers ahead of time, as if they had passed.

An answer is used only in exactly the position that it was found in. So the game is the same
however long the person takes.
"""

from collections import deque
from collections.abc import Sequence

from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.players.choice import Choice
from sim.players.computer import HUMAN, computer, give

AHEAD = 3
"""How many of the computer's questions are answered. Its plan for the round is among the first."""

_found: deque[tuple[object, Choice]] = deque(maxlen=4 * AHEAD)


def ponder(game: Game, players: Sequence[str]) -> None:
    answered = 0
    while game.pending and answered < AHEAD:
        asked = game.pending
        player = players[game.pending.side]
        if player != HUMAN:
            if not (choice := pondered(game, player)):
                choice = computer(player)(game)
                _found.append((_situation(game, player), choice))
            give(game, choice)
            answered += 1
        elif asked.passing:
            game.answer(Answer(asked.passing.key))
        else:
            return
        game.advance()


def pondered(game: Game, player: str) -> Choice | None:
    situation = _situation(game, player) if _found else None
    return next((choice for known, choice in _found if known == situation), None)


def _situation(game: Game, player: str) -> object:
    """All that a computer player's answer depends on."""
    assert game.pending
    battle = game.battle
    mark = game.bookmarks[-1]
    shelves = battle.terrain, battle.models, battle.markers, battle.states
    replies = [reply.answer for reply in mark.replies]
    return (
        (battle.scenario.source, game.seed, player, len(game.bookmarks)),
        (mark.agenda, mark.dice, replies, game.intent(game.pending.side)),
        [dict(shelf) for shelf in shelves],
    )
