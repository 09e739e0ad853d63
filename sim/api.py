"""The functions that `sim` exports."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from sim.files.reports import table_json
from sim.files.scenarios import load_scenario
from sim.lab.games import Outcome, run_game, run_terrain
from sim.players.computer import read_players

__all__ = ["Outcome", "run", "terrain"]


def run(
    scenario: str | PathLike[str],
    *,
    seed: int = 1,
    players: Sequence[str] = ("quick", "quick"),
    settings: Sequence[str] = (),
    swap: bool = False,
) -> Outcome:
    """Play one whole game between computer players. `settings` are as for `--set`."""
    loaded = load_scenario(scenario, _several(settings), swap=swap)
    sides = read_players(",".join(_several(players)), humans=False)
    return Outcome.of(run_game(loaded, seed, sides))


def terrain(
    scenario: str | PathLike[str],
    *,
    turns: int = 1,
    seed: int = 1,
    dice: Sequence[float] = (),
    settings: Sequence[str] = (),
) -> dict[str, Any]:
    """Run only the moving-terrain rules, and give the table as `birnam terrain --json` does."""
    loaded = load_scenario(scenario, _several(settings))
    return table_json(run_terrain(loaded, turns, seed, dice).battle)


def _several(texts: Sequence[str]) -> Sequence[str]:
    """A lone string is a sequence too, but of letters."""
    return [texts] if isinstance(texts, str) else texts
