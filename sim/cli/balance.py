"""`birnam balance`."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from sim import shell
from sim.cli import experiments, flags, outputs
from sim.engine.errors import BadInput

commands = Typer()


@commands.command()
@outputs.sparing_inputs()
def balance(
    scenario: flags.Scenario,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=LOW..HIGH", help="What to search. If left out, the weaker force's size."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE.toml", help="Write the scenario, if it is fair."),
    ] = None,
    games: Annotated[
        int | None, Option(min=1, help="The most games in all: 780, or 540 for armies.")
    ] = None,
    seed: experiments.FirstSeed = 1,
    jobs: flags.Jobs = None,
    players: flags.Players = "quick,quick",
    swap: experiments.BothSeats = False,
    settings: flags.Settings = None,
    cluster: experiments.Cluster = None,
    csv: experiments.Csv = None,
    report: Annotated[
        Path | None, Option(metavar="REPORT.html", help="Write a report, with the reasons.")
    ] = None,
    replace: flags.Replace = False,
    json: flags.Json = False,
) -> None:
    """Find the fairest value of a number in a scenario, and confirm it on fresh seeds."""
    from sim.files.carrying_over import original, write_changed
    from sim.files.scenarios import load_scenario
    from sim.lab.balance import Balance, most_games_for
    from sim.lab.experiment import Terms
    from sim.lab.pages import check_page_name
    from sim.players.computer import read_players

    terms = Terms(seed, read_players(players, humans=False), swap, scenario, settings or ())
    check_page_name(report, "report")
    experiments.check_workers(jobs, cluster)
    if vary and len(vary) > 1:
        raise BadInput("--vary: balance searches one key. Give the others a value with --set.")
    if output and output.suffix.lower() != ".toml":
        raise BadInput(
            f"{output}: this is for the scenario. End its name with .toml, or use --report."
        )
    loaded = load_scenario(scenario, terms.settings)
    test = Balance(loaded, games or most_games_for(loaded), terms, vary[0] if vary else None)
    before = original(scenario) if output else None
    outputs.check(output, csv, report, replace=replace)
    written: list[Path] = []

    def write_scenario(path: Path) -> None:
        assert before and test.confirming
        write_changed(path, test.confirming.scenario, before)
        written.append(path)

    def tell() -> None:
        files = experiments.games_files(test, csv, report)
        try:
            outputs.write_each((output if test.found else None, write_scenario), *files)
        finally:
            experiments.tell(test, json, file=str(written[0]) if written else None)
        if written:
            experiments.warn(f"wrote {written[0]}.")
        elif test.dial and test.best is not None:
            words = ["new", str(output or "balanced.toml"), "--from", scenario]
            words += [*test.flags(test.batches[0]), "--set", test.dial.setting(test.best)]
            lead = "To write it" if test.found else "To write the closest all the same"
            experiments.warn(f"no scenario was written. {lead}: {shell.birnam(*words)}")

    experiments.conduct(test, jobs, cluster, tell)
