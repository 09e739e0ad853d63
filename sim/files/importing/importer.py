"""From a file of any known format to a roster that plays."""

import re
from pathlib import Path

from sim.engine.errors import BadInput
from sim.files import catalogue, kinds, rosters
from sim.files.disk import (
    LIST_SUFFIXES,
    MEGABYTE,
    blaming,
    first_bytes,
    head_of,
    naming_its_kind,
    naming_the_kind_of,
    read_bytes,
    read_toml,
)
from sim.files.importing import (
    battlescribe,
    builder,
    builder_text,
    trench_companion,
    warband_yaml,
    warcrier,
)
from sim.files.importing.containers import LARGEST, tables, text_of, tree_of
from sim.files.importing.conversion import convert
from sim.files.importing.imported import Imported
from sim.files.importing.listing import Listing
from sim.files.importing.names import clean, plain
from sim.files.importing.supplied import UNITS, Shelf
from sim.files.writing import file_stem, user_folder, write_text, writing
from sim.home import SCENARIOS

_CODE_FENCE = re.compile(rb"^```\w*", re.MULTILINE)  # A chat's, round a list that was sent there.


def is_army_list(path: Path) -> bool:
    """Whether a file looks like another program's, and not like a scenario, roster or save."""
    head = first_bytes(path)
    kind = kinds.kind_of(head)
    if kind in (*kinds.LISTS, kinds.SAVE, kinds.OUR_TOML):
        return kind in kinds.LISTS
    return path.suffix.lower() in LIST_SUFFIXES or head.startswith((b"PK\3\4", b"<?xml"))


def import_list(path: Path, stats: Path | None = None, which: str = "") -> Imported:
    """`stats` is a table for a list that has no stat lines. `which` is one list of a backup."""
    with blaming(path):
        return _imported(read_listing(path, stats, which), clean(path.stem))


def import_pasted(data: bytes, source: str, stats: Path | None = None, which: str = "") -> Imported:
    """`source` is where it came from, such as the clipboard."""
    with blaming(source):
        if len(data) > LARGEST:
            raise BadInput(f"it is over {LARGEST // MEGABYTE} MB, the limit for a list.")
        if not data.strip():
            raise BadInput("it is empty. Copy a list in its builder first.")
        data = _CODE_FENCE.sub(b"", data)
        return _imported(_listing(data, Shelf(stats), which), "Pasted list")


def _imported(listing: Listing, unnamed: str) -> Imported:
    listing.name = listing.name or unnamed
    imported = convert(listing)
    rosters.muster(imported.roster, catalogue.systems()[listing.system](), 0)
    return imported


def keep(imported: Imported) -> Path:
    """Write a roster among the player's own, and never over one that differs."""
    folder = user_folder() / "rosters"
    text = imported.toml
    stem = file_stem(plain(imported.name), "roster")
    path = folder / f"{stem}.toml"
    copies = 1
    with writing(path):
        folder.mkdir(exist_ok=True)
        while path.exists() and path.read_bytes() != text.encode():
            path = folder / f"{stem}-{(copies := copies + 1)}.toml"
    write_text(path, text)
    return path


def scenario_for(system: str) -> str:
    """The bundled scenario in which a roster is first tried."""
    bundled = catalogue.bundled(SCENARIOS)
    return next(
        name for name in sorted(bundled) if read_toml(bundled[name]).get("system") == system
    )


def read_listing(path: Path, stats: Path | None = None, which: str = "") -> Listing:
    with naming_its_kind(path, *kinds.LISTS):
        data = read_bytes(path, LARGEST)
    return _listing(data, Shelf(stats, path.parent), which)


def _listing(content: bytes, shelf: Shelf, which: str) -> Listing:
    head = head_of(content)
    kind = kinds.kind_of(head)
    if kind is kinds.BUILDER_TEXT:
        return builder_text.read(text_of(content), shelf.stats(UNITS))
    if kind is kinds.WARCRIER_TEXT:
        return warcrier.read(text_of(content), shelf)
    with naming_the_kind_of(head, *kinds.LISTS):
        data = tree_of(text_of(content))
    if isinstance(data, dict) and isinstance(data.get("roster"), dict):
        return battlescribe.read(data["roster"])
    if trench_companion.is_warband(data):
        return trench_companion.read(data)
    if warband_yaml.is_warband(data):
        return warband_yaml.read(data)
    found = [data, *tables({"lists": data}, "lists"), *tables(data, "lists")]
    if lists := [each for each in found if builder.is_list(each)]:
        chosen = builder.choose(lists, which)
        builder.system_of(chosen)
        return builder.read(chosen, shelf.stats(UNITS))
    if isinstance(data, dict) and data.keys() & {"catalogue", "gameSystem"}:
        raise BadInput("it is a game's data file, not a list. Export a roster, and import that.")
    with naming_the_kind_of(head, *kinds.LISTS):
        raise BadInput(
            "it is not an army list that Birnam knows. Import one from BattleScribe, New Recruit, "
            "Old World Builder, Trench Companion or Warcrier, or a Mordheim warband in YAML."
        )
