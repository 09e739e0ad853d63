"""`birnam playtest`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

from typer import Exit, Option, Typer

from sim.cli import flags
from sim.engine.errors import BadInput

commands = Typer()

INTERRUPTED = 130


@contextmanager
def progress(doing: str, total: int) -> Iterator[Callable[[], None]]:
    """A bar on standard error, if that is a terminal, and what moves it on by one."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console, columns = Console(stderr=True), Progress.get_default_columns()
    with Progress(
        *columns,
        MofNCompleteColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task(doing, total=total)
        yield lambda: bar.advance(task)


@commands.command()
def playtest(
    scenario: flags.Scenario,
    games: Annotated[int, Option(min=1, help="How many games; with --vary, of each value.")] = 100,
    seed: Annotated[int, Option(help="The first game's seed; the rest count up.")] = 1,
    jobs: flags.Jobs = None,
    players: flags.Players = "quick,quick",
    swap: Annotated[
        bool, Option("--swap", help="Play each seed from both table edges, as two of the games.")
    ] = False,
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=2,3,4", help="Play the same seeds with each value.")
    ] = None,
    settings: flags.Settings = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on the Dask scheduler at this address.")
    ] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write one row a game.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="REPORT.html", help="Write a report.")
    ] = None,
    json: flags.Json = False,
) -> None:
    """Play many games, and say whether the scenario is fair."""
    from sim.lab.cluster import play_on_cluster
    from sim.lab.findings import as_json
    from sim.lab.playtest import Playtest
    from sim.lab.printout import printout
    from sim.lab.running import play
    from sim.lab.sheet import write_sheet
    from sim.players.computer import read_players

    sides = read_players(players, humans=False)
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"{output}: the report is a web page. End its name with .html.")
    flags.check_outputs(scenario, csv, output)
    if cluster is not None and (jobs or not cluster.strip()):
        raise BadInput("--cluster: give it a scheduler's address, and leave out --jobs.")
    test = Playtest.load(scenario, games, seed, sides, swap, settings or (), vary or ())
    if test.games != games:
        print(f"birnam: --swap plays pairs of games, so that makes {test.games}.", file=sys.stderr)
    with suppress(KeyboardInterrupt), progress("Playing", test.planned) as tick:
        play_on_cluster(test, cluster.strip(), tick) if cluster else play(test, jobs, tick)
    flags.print_json(as_json(test)) if json else print(*printout(test), sep="\n")
    if csv and test.played:
        write_sheet(csv, test)
    if output and test.played:
        from sim.lab.report import write_report

        write_report(output, test)
    if test.played < test.planned:
        print(f"birnam: stopped after {test.played} of {test.planned} games.", file=sys.stderr)
        raise Exit(INTERRUPTED)
