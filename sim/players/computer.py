"""The computer players, and playing a game through with them."""

from collections.abc import Callable, Sequence

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.queries.advice import Candidate
from sim.engine.words import suggest
from sim.players.simple import at_random, quick
from sim.players.strong import strong

__all__ = ["COMPUTERS", "HUMAN", "THINKERS", "play_out", "quick", "read_players", "take_decision"]

HUMAN = "human"

MOST_DECISIONS = 200_000
"""No game comes near this. One that reaches it has stalled."""


COMPUTERS: dict[str, Callable[[Game], Candidate]] = {
    "quick": quick,
    "strong": strong,
    "random": at_random,
}
THINKERS = ("strong",)
"""Too slow for the window's own process."""


def read_players(text: str, humans: bool) -> tuple[str, str]:
    """The two players in `human,quick`."""
    names = [name.strip().lower() for name in text.split(",")]
    if len(names) != 2:
        raise BadInput(
            f"--players: {text!r} does not name two players. Write them as quick,random."
        )
    known = [*COMPUTERS, *[HUMAN] * humans]
    for name in names:
        if name == HUMAN and not humans:
            raise BadInput("--players: a human needs the window. Use `birnam play`.")
        if name not in known:
            raise BadInput(f"--players: there is no player called {name!r}. {suggest(name, known)}")
    return names[0], names[1]


def take_decision(game: Game, player: str, stop: bool = False) -> None:
    choice = COMPUTERS[player](game)
    game.answer(choice.answer, why=choice.reason, stop=stop)


def play_out(game: Game, players: Sequence[str] = ("quick", "quick")) -> Game:
    """Let two computer players finish a game."""
    for _ in range(MOST_DECISIONS):
        game.advance()
        if not game.pending:
            return game
        take_decision(game, players[game.pending.side])
    raise RuntimeError(f"The game has stalled after {MOST_DECISIONS} decisions")
