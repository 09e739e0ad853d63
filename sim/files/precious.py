"""Tells a person's own work from a command's output, which the command could make again."""

import json
import re
from contextlib import suppress
from pathlib import Path

from sim.files import kinds
from sim.files.disk import LARGEST_TOML, first_bytes

# Only the first line that is no comment is judged, so that a file with a slip in it counts too.
_TOML = re.compile(r"""(?:\s|#.*)*+(?:\[+[\w. "'-]+\]|[\w. "'-]+=)""")
_IMPORTED = re.compile(rb"# [^\n:]+: \d+ units?, \d+ models?")


def work_in(path: Path, saving: bool = False) -> str | None:
    """What would be lost with this file, if anything. With `saving`, a save is to replace it."""
    if _TOML.match(_text_of(path)):
        return "a scenario, roster or feature"
    kind = kinds.kind_of(first_bytes(path))
    if kind is kinds.SAVE and saving:
        return "a game that a person played" if _is_persons_game(path) else None
    if kind and kind in (kinds.SAVE, *kinds.LISTS, *kinds.TABLES):
        return kind.what
    return None


def is_imported(path: Path) -> bool:
    """A roster that `birnam import` wrote, though it may have been edited since."""
    return bool(_IMPORTED.match(first_bytes(path)))


def _is_persons_game(path: Path) -> bool:
    """A save that neither `run` nor `terrain` wrote. Those have no human, or no game."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        save = json.loads(path.read_bytes())
        is_game = "system" in save["scenario"]
        return "companion" in save["players"] or ("human" in save["players"] and is_game)
    return False


def _text_of(path: Path) -> str:
    """Not through `disk.read_text`, since a look at an output does not make it an input."""
    with suppress(OSError):
        if path.is_file():
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                return file.read(LARGEST_TOML)
    return ""
