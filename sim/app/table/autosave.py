"""Each game's own autosave, and the list of them that Continue shows.

Beside each is a small label, so that listing them opens none.
"""

import secrets
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from sim.engine.game import Game
from sim.engine.history import History
from sim.engine.rule import Scenario
from sim.files.claims import Claim
from sim.files.saves import SUFFIX, Saver
from sim.files.writing import file_stem, user_folder, write_text, writing

FINISHED_KEPT = 10
"""Older finished games go by themselves. An unfinished one goes only after a question."""
TOO_MANY_UNFINISHED = 40
UNFINISHED_KEPT = 20


class Label(BaseModel):
    title: str
    details: str = ""
    finished: bool = False
    size: int = 0
    """Of the save that it describes, so that it is not believed of another."""


@dataclass(frozen=True)
class KeptGame:
    path: Path
    label: Label
    changed: float

    def discard(self) -> None:
        with writing(self.path):
            self.path.unlink(missing_ok=True)
            _label_path(self.path).unlink(missing_ok=True)


def _folder() -> Path:
    return user_folder() / "autosaves"


def _label_path(save: Path) -> Path:
    return save.with_name(f".{save.stem}.json")


def _label_of(save: Path) -> Label | None:
    with suppress(OSError, ValidationError):
        label = Label.model_validate_json(_label_path(save).read_bytes())
        if label.size == save.stat().st_size:
            return label
    return None


def recent_games() -> list[KeptGame]:
    """Latest first. The first release's single autosave is offered too, and never written."""
    single = user_folder() / f"autosave{SUFFIX}"
    titles = {single: "The last game of an earlier version"}
    with suppress(OSError):
        titles |= {path: path.stem for path in _folder().glob(f"*{SUFFIX}")}
    games = []
    for path, title in titles.items():
        with suppress(OSError):
            label = _label_of(path) or Label(title=title)
            games.append(KeptGame(path, label, path.stat().st_mtime))
    return sorted(games, key=lambda game: game.changed, reverse=True)


def surplus_games() -> list[KeptGame]:
    """The oldest unfinished games, once there are enough to ask about."""
    unfinished = [game for game in recent_games() if not game.label.finished]
    if len(unfinished) < TOO_MANY_UNFINISHED:
        return []
    return unfinished[UNFINISHED_KEPT:]


def _describe(game: Game) -> Label:
    battle = game.battle
    stage = f"{battle.scenario.system.round_word} {battle.clock.round}"
    if battle.result:
        stage = "Finished"
    elif not battle.clock.round:
        stage = "Setting up"
    sides = " against ".join(force.name for force in battle.scenario.forces)
    details = " · ".join(filter(None, (stage, sides, f"seed {game.seed}")))
    return Label(title=battle.scenario.name, details=details, finished=bool(battle.result))


class Autosave:
    """It writes off the window's thread, so that a slow disk drops no frame."""

    def __init__(self) -> None:
        self._saver = Saver()
        self._worker = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._claim: Claim | None = None
        self._written: object = None
        self._opened: History | None = None
        """The game as a named save has it, which needs no autosave until it changes."""

    @property
    def path(self) -> Path | None:
        return self._claim.path if self._claim else None

    def opened_from(self, source: Path, game: Game) -> None:
        """A game that comes from an autosave goes on in it. Any other file is left alone."""
        if _label_of(source):
            self._claim = Claim.taken(source)
        else:
            self._opened = game.history

    def write(self, game: Game, players: Sequence[str]) -> None:
        history = game.history
        if history == self._opened:
            return
        self._opened = None
        if self._writing:
            self._writing.cancel()  # One that has not begun is out of date already.
        self._writing = self._worker.submit(
            self._write, game.battle.scenario, history, tuple(players), _describe(game)
        )

    def branch(self) -> None:
        """What has been written stays, as a game of its own, and later writes go to a new file."""
        self._writing = None
        self._worker.submit(setattr, self, "_claim", None)

    def problem(self, wait: bool = False) -> str:
        """Why the last save failed, once."""
        if not self._writing or not (wait or self._writing.done()):
            return ""
        error = self._writing.exception()
        self._writing = None
        return f"The autosave failed. {error}" if error else ""

    def _write(
        self, scenario: Scenario, history: History, players: Sequence[str], label: Label
    ) -> None:
        if not self._claim:
            name = f"{file_stem(scenario.name, 'battle')}-{secrets.token_hex(4)}{SUFFIX}"
            self._claim = Claim(_folder() / name)
        if self._claim.intact and self._written == (history, players):
            return
        with self._claim.writing() as path:
            self._saver.write(path, scenario, history, players)
        label.size = path.stat().st_size
        write_text(_label_path(path), label.model_dump_json())
        self._written = history, players
        if label.finished:
            finished = [game for game in recent_games() if game.label.finished]
            for game in finished[FINISHED_KEPT:]:
                if game.path != path:
                    game.discard()
