"""A file of the wrong kind is named for what it is, and a stat table is kept."""

import gzip
import json
import shutil
from pathlib import Path

import pygame
import pytest

from sim.app.window import Window
from sim.engine.errors import BadInput
from sim.files.importing.importer import import_list
from sim.home import ROSTERS
from tests.tables import ROOT, in_process

LISTS = Path(__file__).with_name("lists")
STATS = LISTS / "stats.json"
ARMY = LISTS / "steam-tank.owb.json"
PNG = (ROOT / "docs/images/table.png").read_bytes()

STRANGERS = {
    "table.png": (PNG, "a PNG picture"),
    "table.json": (PNG, "a PNG picture"),
    "large.png": (PNG + bytes(11 << 20), "a PNG picture"),
    "photo": (b"\xff\xd8\xff\xe0", "a JPEG picture"),
    "list.pdf": (b"%PDF-1.7\n", "a PDF"),
    "list.html": (b"<!DOCTYPE html><html></html>", "a web page"),
    "game.gz": (gzip.compress(b"{}"), "packed with gzip"),
    "list.txt": (b"++ Warband (Skaven) [500gc] ++\nAdept: Sword\n", "a list copied as text"),
    "folder": (None, "a folder"),
}


@pytest.fixture(params=STRANGERS)
def stranger(request, tmp_path):
    content, what = STRANGERS[request.param]
    path = tmp_path / request.param
    if content:
        path.write_bytes(content)
    else:
        path.mkdir()
    return path, f"{path}: it is {what}"


def drop(window, path):
    window.frame([pygame.Event(pygame.DROPFILE, file=str(path))], 0)
    assert window.errors == 0
    return window.dialogs[-1]


@pytest.fixture
def window():
    yield (window := Window((1280, 720)))
    window.close()


def test_a_command_or_the_window_says_what_a_file_is(stranger, window):
    path, words = stranger
    as_roster = "run", "tainted-copse", "--set", f"forces.1.roster='{path}'"
    for command in (("import", path), ("check", path), ("run", path), as_roster):
        done = in_process(*command)
        assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert words in drop(window, path).paragraphs[0]


@pytest.mark.parametrize("command", ["check", "run", "playtest"])
@pytest.mark.parametrize(
    ("path", "what"),
    [
        (STATS, "Old World Builder's stat table"),
        (ARMY, "an army list"),
        (LISTS / "pasted-owb.txt", "a list copied as text from Old World Builder"),
        (LISTS / "pasted-warcrier.txt", "a list copied as text from Warcrier"),
        (LISTS / "trench-companion-tts.json", "a warband from Trench Companion"),
    ],
)
def test_what_import_takes_is_pointed_there(command, path, what):
    said = in_process(command, path).stderr
    assert f"it is {what}" in said
    assert "`birnam import`" in said


def test_a_roster_needs_no_import():
    assert "needs no import" in in_process("import", ROSTERS / "empire.toml").stderr


def test_an_imported_stat_table_is_kept():
    assert "--stats" in in_process("import", ARMY).stderr
    assert json.loads(in_process("import", STATS, "--json").stdout)["units"] == 11
    assert import_list(ARMY).points == 425


def test_a_dropped_stat_table_is_kept_whatever_its_name(window, tmp_path):
    shutil.copy(STATS, tmp_path / "download (1)")
    assert drop(window, tmp_path / "download (1)").title == "Stat table kept"
    assert drop(window, ARMY).imported.points == 425


def test_a_damaged_stat_table_does_not_replace_the_kept_one(tmp_path):
    in_process("import", STATS)
    (tmp_path / "cut.json").write_bytes(STATS.read_bytes()[:300])
    assert "not valid JSON" in in_process("import", tmp_path / "cut.json").stderr
    assert import_list(ARMY).points == 425


def test_a_folder_is_no_stat_table(tmp_path):
    with pytest.raises(BadInput, match="it is a folder"):
        import_list(ARMY, tmp_path)
