"""`birnam render`."""

import math
import re
import signal
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from sim.cli import flags, outputs
from sim.engine.errors import BadInput

if TYPE_CHECKING:
    from collections.abc import Sequence

    from sim.engine.game import Game
    from sim.render.film import Film

commands = Typer()

MOST_TURNS = 9999


@commands.command()
@outputs.sparing_inputs()
def render(
    scenario: flags.ScenarioOrSave,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="A .png, .gif, .mp4 or .html to write.")
    ],
    turns: Annotated[
        str | None,
        Option(metavar="N|A-B", help="Only these turns; 0 is setting up."),
    ] = None,
    event: Annotated[
        float | None,
        Option(metavar="N", help="A picture of line N of the trace; 11.5 is halfway through 12."),
    ] = None,
    size: Annotated[str, Option(metavar="WxH", help="In pixels.")] = "1280x720",
    fps: Annotated[
        int | None, Option(min=1, max=50, help="Frames a second: 20 for GIF, 30 for MP4.")
    ] = None,
    speed: Annotated[float, Option(help="2 is twice as fast as the window.")] = 1.0,
    projector: flags.Projector = False,
    seed: flags.Seed = None,
    players: flags.Players = "quick,quick",
    swap: flags.Swap = False,
    settings: flags.Settings = None,
    replace: flags.Replace = False,
    json: flags.Json = False,
) -> None:
    """Make a picture, a film or a battle report. The computer plays a scenario first."""
    from sim.files.disk import blaming
    from sim.files.opening import open_game
    from sim.files.saves import is_save
    from sim.players.computer import read_players
    from sim.render.export import FRAMES_A_SECOND, check_export
    from sim.render.film import Film, events_of

    pixels = _read_size(size)
    span = _read_turns(turns)
    sides = read_players(players, humans=False)
    check_export(output)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that half a film is tidied away.
    suffix = output.suffix.lower()
    if not 0.1 <= speed <= 100:
        raise BadInput(f"--speed: {speed:g} is outside 0.1 to 100. The window plays at 1.")
    if event is not None and (suffix != ".png" or span or not 0 < event <= 100_000):
        raise BadInput("--event: give a number from 1 to 100000, for a .png, without --turns.")
    game = open_game(scenario, seed, settings or (), swap).game
    outputs.check(output, replace=replace)
    if not is_save(Path(scenario)):
        if event:
            _play(game, sides, MOST_TURNS, math.ceil(event))
        else:
            _play(game, sides, span[1] if span else 0 if suffix == ".png" else None)
    events = range(len(game.battle.events))
    moment = None
    if span:
        with blaming("--turns"):
            events = events_of(game.battle, *span)
    if event:
        if event > len(events):
            raise BadInput(f"--event: this game has {len(events)} events. Choose one of those.")
        events = range(math.ceil(event))
        moment = event % 1 or 1.0
    film = Film(
        game.battle, events, pixels, fps or FRAMES_A_SECOND.get(suffix, 1), speed, projector
    )
    output = outputs.write(output, lambda path: _draw(film, path, moment))
    if json:
        flags.print_json({"file": str(output), "bytes": output.stat().st_size, "seed": game.seed})
    else:
        print(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB), with seed {game.seed}.")


def _draw(film: "Film", path: Path, moment: float | None) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from sim.render.export import export

    console = Console(stderr=True, markup=False, highlight=False)
    in_words = not console.is_terminal and path.suffix.lower() != ".png"
    quarters = 0
    with (
        Progress(console=console, transient=True, disable=not console.is_terminal) as bar,
        closing(export(film, path, moment)) as work,
    ):
        task = bar.add_task("Drawing", total=1)
        for done in work:
            bar.update(task, completed=done)
            if in_words and int(done * 4) > quarters:
                quarters = int(done * 4)
                console.print(f"Drawing: {quarters * 25}%")


def _read_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,5})\s*[x×]\s*(\d{1,5})\s*", text.lower())
    if not match or not all(64 <= int(side) <= 8192 for side in match.groups()):
        raise BadInput(f"--size: {text!r} is not a size from 64x64 to 8192x8192, such as 1280x720.")
    return int(match[1]), int(match[2])


def _read_turns(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if match := re.fullmatch(r"\s*(\d{1,4})\s*(?:(?:-|–|\.\.|to)\s*(\d{1,4})\s*)?", text.lower()):
        return int(match[1]), int(match[2] or match[1])
    raise BadInput(f"--turns: {text!r} is not a turn from 0 to {MOST_TURNS}. Write 3, or 2-5.")


def _play(game: "Game", players: "Sequence[str]", turn: int | None, events: int = 0) -> None:
    """To the end of a turn, or until there are so many events. A study's whole game is one turn."""
    from sim.engine.study import is_study
    from sim.engine.turns import BeginRound, BeginTurn
    from sim.players.computer import take_decision

    battle = game.battle
    if turn is None:
        turn = 1 if is_study(battle.scenario) else MOST_TURNS
    while not game.over and not 0 < events <= len(battle.events):
        if battle.clock.turn >= turn and isinstance(battle.agenda[0], BeginRound | BeginTurn):
            return
        take_decision(game, players[game.pending.side]) if game.pending else game.step()
