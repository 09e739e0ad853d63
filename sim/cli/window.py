"""`birnam` and `birnam play`: the commands that open the window."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Context, Exit, Option, Typer

from sim import __version__
from sim.cli import flags
from sim.engine.errors import BadInput

commands = Typer()


@contextmanager
def loading() -> Iterator[None]:
    """Nearly all that is made before the window opens is kept, so looking for garbage is waste."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def menu(
    context: Context,
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(f"birnam {__version__}")
        raise Exit
    if context.invoked_subcommand is None:
        with loading():
            from sim.app.window import Window

            window = Window()
            window.show_menu()
        window.run()


@commands.command()
def play(
    scenario: flags.ScenarioOrSave,
    seed: flags.Seed = None,
    players: Annotated[
        str | None, Option(metavar="A,B", help="Who plays each side: human,quick, or a save's own.")
    ] = None,
    swap: flags.Swap = False,
    settings: flags.Settings = None,
) -> None:
    """Open the table."""
    with loading():
        from sim.app.companion.table import PLAYERS
        from sim.app.table.screen import TableScreen
        from sim.app.window import Window
        from sim.files.opening import open_game
        from sim.files.saves import is_save
        from sim.players.computer import read_players

        sides = read_players(players, humans=True) if players else None
        opened = open_game(scenario, seed, settings or (), swap)
        if opened.players == PLAYERS:
            raise BadInput(f"{scenario}: it is a companion's save. Use `birnam companion`.")
        source = Path(scenario) if is_save(Path(scenario)) else None
        window = Window()
        table = TableScreen(window, opened.game, sides or opened.players, source)
    window.run(table)
