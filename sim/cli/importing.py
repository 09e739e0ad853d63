"""`birnam import`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from sim import shell
from sim.cli import flags, outputs
from sim.engine.errors import BadInput

commands = Typer()


@commands.command("import")
@outputs.sparing_inputs()
def import_(
    file: Annotated[
        Path,
        Argument(
            metavar="FILE",
            help="A .ros, .rosz, .json, .yml or text list, - to paste, or a stat table to keep.",
        ),
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="FILE.toml", help="Write the roster, instead of printing."
        ),
    ] = None,
    stats: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Old World Builder's rules-index-export.json, or Warcry's fighters.json.",
        ),
    ] = None,
    which: Annotated[
        str, Option("--list", metavar="NAME|N", help="One list of an Old World Builder backup.")
    ] = "",
    replace: flags.Replace = False,
    json: flags.Json = False,
) -> None:
    """Turn an army list into a roster, and say what will not be played."""
    from sim.files.importing.importer import import_list, import_pasted, scenario_for
    from sim.files.importing.supplied import is_stat_table

    if is_stat_table(file):
        _keep_table(file, output, json)
        return
    if str(file) == "-":
        imported = import_pasted(_standard_input(), "standard input", stats, which)
    else:
        imported = import_list(file, stats, which)
    if output:
        _write_roster(output, imported.toml, replace)
    if json:
        flags.print_json(imported.facts)
    elif not output:
        sys.stdout.buffer.write(imported.toml.encode())  # TOML is UTF-8, whatever the console is.
        print(f"birnam: {imported.share_in_words}", file=sys.stderr)
        print("birnam: add -o FILE.toml to keep this roster.", file=sys.stderr)
    else:
        print(f"{imported.name}. {imported.summary}\n{imported.share_in_words}")
        print("\nNot played as printed:" if imported.unplayed else "\nAll of it is played.")
        for who, lost in imported.unplayed.items():
            print(f"  {who}: {'; '.join(lost)}")
        if imported.no_effect:
            print(f"\nOf no effect in battle: {'; '.join(imported.no_effect)}")
        setting = f"forces.1.roster={output.as_posix()}"
        command = shell.birnam("play", scenario_for(imported.system), "--set", setting)
        print(f"\nTo play it:\n  {command}")


def _standard_input() -> bytes:
    from sim.files.importing.containers import LARGEST

    if sys.stdin is None:
        return b""
    if sys.stdin.isatty():
        end = "Ctrl+Z and Enter" if sys.platform == "win32" else "Ctrl+D"
        print(f"birnam: paste the list, then press {end} on a new line.", file=sys.stderr)
    return sys.stdin.buffer.read(LARGEST + 1)


def _write_roster(path: Path, text: str, replace: bool) -> None:
    """An earlier import gives way, so that a script can run again. It may hold a player's edits."""
    from sim.files.precious import is_imported
    from sim.files.writing import free_name, write_text, writing

    again = is_imported(path)
    outputs.check(path, replace=replace or again)
    with writing(path):
        if again and not replace and (earlier := path.read_bytes()) != text.encode():
            copy = free_name(path.with_stem(f"{path.stem}-old"))
            copy.write_bytes(earlier)
            print(f"birnam: the roster that was in {path} is kept as {copy}.", file=sys.stderr)
    write_text(path, text)


def _keep_table(file: Path, output: Path | None, json: bool) -> None:
    from sim.files.importing.supplied import keep_table

    kept = keep_table(file)
    if output:
        raise BadInput(f"{file}: {kept.summary} It is no list, so {output} was not written.")
    if json:
        flags.print_json({"kind": "stat table", "units": kept.units, "kept": str(kept.path)})
    else:
        print(f"{file}: {kept.summary}\nKept as {kept.path}")
