"""A game cut down to what a player needs, for thinking about in another process."""

from dataclasses import replace

from sim.engine.events import Change, Event
from sim.engine.game import Game
from sim.engine.history import Bookmark, History, Reply
from sim.engine.offers import Answer


def position(game: Game) -> History:
    """One event sets the table as the running step found it. `Game.resume` takes it up.

    The bookmarks keep their number, since a player's own dice depend on it. The first of them
    carries each side's intent.
    """
    mark = game.bookmarks[-1]
    past = game.battle.copy()
    while len(past.events) > mark.events:
        past.revert()
    shelves = past.terrain, past.models, past.markers, past.states
    parts = [part for shelf in shelves for part in shelf.values()]
    table = Event("set-up", "", tuple(Change(None, part) for part in parts))
    intents = tuple(Reply("", side, Answer(""), 0, intent=game.intent(side)) for side in (0, 1))
    first = Bookmark(0, (), game.bookmarks[0].dice, intents)
    blank = replace(first, replies=())
    earlier = [blank if n else first for n in range(len(game.bookmarks) - 1)]
    return History([table], [*earlier, replace(mark, events=1)], True)
