"""Offering moves along with charges, so that nobody has to say that there are no charges."""

from dataclasses import replace
from typing import Any

from sim.engine.decisions import Decision
from sim.engine.game import Game
from sim.engine.offers import Answer


def with_moves(game: Game) -> Decision[Any] | None:
    """The pending decision, with the offers of the next one if passing leads straight there."""
    asked = game.pending
    if not asked or not asked.or_move or not asked.passing:
        return asked
    twin = game.fork(asked.side, 0)
    so_far = len(twin.battle.events)
    twin.answer(Answer(asked.passing.key))
    twin.advance()
    moves = twin.pending
    eventful = any(event.dice or not event.quiet for event in twin.battle.events[so_far:])
    if eventful or not moves or moves.side != asked.side or not moves.models:
        return replace(asked, or_move="")
    return Decision(
        asked.side,
        asked.key,
        asked.or_move,
        asked.offers,
        models=list(dict.fromkeys((*asked.models, *moves.models))),
        menu=lambda id: [*asked.shown(id), *moves.shown(id)],
        about=asked.about,
        or_move=asked.or_move,
    )
