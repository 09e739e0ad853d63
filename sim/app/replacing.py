"""Which files the window may write over: a game only with a game, a scenario with a scenario."""

from contextlib import suppress
from pathlib import Path

from sim.engine.errors import BadInput
from sim.files import kinds
from sim.files.disk import first_bytes, read_toml
from sim.files.rosters import is_roster
from sim.files.saves import SUFFIX
from sim.files.values import tidy_keys

GAME = "a saved game"
SCENARIO = "a scenario"
_WRITTEN_AS = {SUFFIX: GAME, ".toml": SCENARIO}


def check_replaceable(path: Path, suffix: str) -> None:
    """`suffix` is the usual one of what is being saved. Its own kind still needs a question."""
    kind = _kind_of(path)
    if kind and kind != _WRITTEN_AS.get(suffix):
        raise BadInput(f"{path}: it is {kind}, which this would destroy. Choose another name.")


def _kind_of(path: Path) -> str:
    from sim.files.importing.importer import is_army_list  # It would slow the window's start.

    known = kinds.kind_of(first_bytes(path))
    if known is kinds.SAVE:
        return GAME
    if is_army_list(path):
        return known.what if known else "an army list"
    with suppress(BadInput):
        if is_roster(tidy_keys(read_toml(path))):
            return "a roster"
        return SCENARIO
    return _WRITTEN_AS.get(path.suffix.lower(), "")  # Even one that is damaged.
