"""`birnam run` and `birnam terrain`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from sim.cli import flags
from sim.engine.errors import BadInput

if TYPE_CHECKING:
    from sim.engine.game import Game

commands = Typer()


@commands.command()
def run(
    scenario: flags.ScenarioOrSave,
    seed: flags.Seed = None,
    players: flags.Players = "quick,quick",
    swap: flags.Swap = False,
    settings: flags.Settings = None,
    trace: flags.Trace = None,
    save: flags.Save = None,
    json: flags.Json = False,
) -> None:
    """Play a game to its end, with no window."""
    from sim.files.opening import open_game
    from sim.files.saves import is_save
    from sim.lab.games import Outcome, check_is_game
    from sim.players.computer import play_out, read_players

    sides = read_players(players, humans=False)
    game = open_game(scenario, seed, settings or (), swap).game
    check_is_game(game.battle.scenario)
    going_on = save and is_save(Path(scenario))  # A save may be written back over itself.
    flags.check_outputs(scenario, trace)
    flags.check_outputs(None if going_on else scenario, trace, save)
    if game.restarted:
        print("birnam: a rule has changed, so the last action starts again.", file=sys.stderr)
    play_out(game, sides)
    _write_outputs(game, sides, trace, save)
    if json:
        flags.print_json(asdict(Outcome.of(game)))
    else:
        _print_log(game)


@commands.command()
def terrain(
    scenario: flags.Scenario,
    turns: Annotated[int, Option(min=0, help="How many player turns, up to 10,000.")] = 1,
    seed: flags.Seed = None,
    dice: Annotated[str, Option(help='The next rolls, such as "1 90 5"; then the seed.')] = "",
    settings: flags.Settings = None,
    trace: flags.Trace = None,
    save: flags.Save = None,
    json: flags.Json = False,
) -> None:
    """Run only the rules that move terrain."""
    from sim.files.disk import blaming
    from sim.files.opening import new_seed
    from sim.files.reports import table_json
    from sim.files.scenarios import load_scenario
    from sim.lab.games import run_terrain

    loaded = load_scenario(scenario, settings or ())
    flags.check_outputs(scenario, trace, save)
    if not any(rule.moves_terrain for rule in loaded.rules):
        print(f"birnam: {loaded.name} has no rule that moves terrain.", file=sys.stderr)
    with blaming("--dice"):
        game = run_terrain(loaded, turns, new_seed() if seed is None else seed, _read_dice(dice))
    if unused := game.battle.dice.typed:
        print(f"birnam: --dice: {len(unused)} of the rolls were not needed.", file=sys.stderr)
    _write_outputs(game, ("human", "human"), trace, save)
    if json:
        if seed is None and game.battle.dice.thrown:
            print(f"birnam: the seed was {game.seed}.", file=sys.stderr)
        flags.print_json(table_json(game.battle))
    else:
        _print_log(game)


def _read_dice(text: str) -> list[float]:
    rolls = []
    for word in text.replace(",", " ").split():
        try:
            rolls.append(float(word.rstrip("°")))
        except ValueError:
            raise BadInput(f'{word!r} is not a number. Write the rolls as "1 90 5".') from None
    return rolls


def _write_outputs(
    game: "Game", players: tuple[str, str], trace: Path | None, save: Path | None
) -> None:
    from sim.files.reports import write_trace
    from sim.files.saves import write_save

    if trace:
        write_trace(trace, game.battle)
    if save:
        write_save(save, game, players)


def _print_log(game: "Game") -> None:
    for event in game.battle.events:
        if not event.quiet:
            indent = "" if event.kind in ("set-up", "round", "result") else "  "
            why = f" ({event.why})" if event.why else ""
            dice = f"  [{event.rolls}]" if event.dice else ""
            print(f"{indent}{event.text}{why}{dice}")
