"""No action in the window destroys a game, a scenario or a roster without a question."""

import os
import shutil
import sys
import threading
from pathlib import Path

import pygame
import pytest

from sim.app import folders
from sim.app.companion.screen import CompanionScreen
from sim.app.companion.table import Companion
from sim.app.editor.screen import Editor
from sim.app.menu import Menu
from sim.app.preferences import Preferences
from sim.app.screen import Question
from sim.app.table import autosave
from sim.app.table.autosave import Autosave, recent_games
from sim.app.window import Window
from sim.files.drafts import Draft
from sim.files.opening import open_game
from sim.files.saves import open_save, write_save
from sim.files.scenarios import load_scenario
from sim.files.templates import blank
from sim.files.writing import user_folder
from sim.home import ROSTERS, SCENARIOS
from sim.players.computer import play_out
from tests.tables import facts, in_process
from tests.window import Driver

RANGE = str(Path(__file__).with_name("range.toml"))
PLAYERS = "human", "quick"


def playing(seed=1):
    driver = Driver.playing(RANGE, seed=seed)
    driver.settle()
    return driver


def end_phase(driver):
    driver.key(pygame.K_SPACE)
    driver.settle()


def editing(name="Fen", draft=None):
    driver = Driver()
    driver.window.edit(draft or blank("mordheim"))
    driver.screen.bench.put(("name",), name)
    driver.frame()
    return driver


def save(driver, name="", mod=0):
    driver.key(pygame.K_s, pygame.KMOD_CTRL | mod)
    driver.type(name)
    driver.key(pygame.K_RETURN)


def titles(driver):
    return [dialog.title for dialog in driver.window.dialogs]


def kept_facts():
    return [facts(open_save(game.path).game.battle) for game in recent_games()]


def autosaved(game):
    saver = Autosave()
    saver.write(game, PLAYERS)
    assert not saver.problem(wait=True)
    return saver.path


# Autosaves


def test_each_game_keeps_its_own_autosave_and_continue_lists_them():
    driver = playing(seed=1)
    end_phase(driver)
    first = facts(driver.battle)
    driver.press("Menu")
    driver.press("Editor")
    driver.press("Mordheim")
    driver.key(pygame.K_F5)
    driver.settle()
    driver.press("Back")
    driver.press("Menu")
    driver.press("Continue")
    assert [game.label.title for game in recent_games()] == ["New scenario", "Range"]
    driver.press("game 2")
    assert facts(driver.battle) == first
    end_phase(driver)
    driver.press("Menu")
    assert [game.label.title for game in recent_games()] == ["Range", "New scenario"]


def test_two_windows_keep_two_games_even_from_one_autosave():
    first, second = playing(), playing()
    for driver in (first, second):
        driver.press("Menu")
    assert len(recent_games()) == 2
    recent_games()[1].discard()
    for driver in (first, second):
        driver.press("Continue")
    end_phase(first)
    second.drag((12, 4), (12, 7))
    second.settle()
    left = [facts(driver.battle) for driver in (first, second)]
    for driver in (first, second):
        driver.press("Menu")
    assert len(kept_facts()) == 2
    assert all(each in kept_facts() for each in left)


@pytest.mark.parametrize("name", ["autosave.birnam", "mine.birnam"])
def test_a_named_save_and_the_releases_autosave_are_opened_and_left_alone(name):
    game = playing().session.game
    write_save(path := user_folder() / name, game, PLAYERS)
    for kept in recent_games():
        if kept.path != path:
            kept.discard()
    before = path.read_bytes()
    driver = Driver()
    driver.press("Continue") if name == "autosave.birnam" else driver.window.open_file(path)
    driver.settle()
    assert facts(driver.battle) == facts(game.battle)
    end_phase(driver)
    played = facts(driver.battle)
    driver.press("Menu")
    assert path.read_bytes() == before
    assert kept_facts()[0] == played


@pytest.fixture
def slow_disk(monkeypatch):
    """No autosave is written until the window waits for one."""
    waited_for, write, problem = threading.Event(), Autosave._write, Autosave.problem

    def write_late(*arguments):
        waited_for.wait(60)
        write(*arguments)

    def notice_waiting(autosave, wait=False):
        if wait:
            waited_for.set()
        return problem(autosave, wait)

    monkeypatch.setattr(Autosave, "_write", write_late)
    monkeypatch.setattr(Autosave, "problem", notice_waiting)
    yield
    waited_for.set()


@pytest.mark.usefixtures("slow_disk")
def test_play_goes_on_while_the_disk_is_slow_and_leaving_waits_for_it():
    driver = playing()
    end_phase(driver)
    played = facts(driver.battle)
    assert not recent_games()
    driver.press("Menu")
    assert kept_facts() == [played]


def test_playing_on_from_the_past_keeps_the_game_as_it_first_went():
    driver = playing()
    end_phase(driver)
    whole = facts(driver.battle)
    driver.session.review(3)
    driver.frame()
    driver.press("Play on from here")
    driver.settle()
    driver.press("Menu")
    assert len(kept_facts()) == 2
    assert whole in kept_facts()


def test_a_study_is_kept_once_it_has_been_changed():
    driver = Driver.playing("living-forest", ("human", "human"))
    driver.press("Menu")
    assert not recent_games()
    driver.press("Living Forest")
    driver.click(next(iter(driver.battle.terrain.values())).at)
    driver.key(pygame.K_DELETE)
    changed = facts(driver.battle)
    driver.press("Menu")
    assert kept_facts() == [changed]


def test_only_finished_games_go_by_themselves(monkeypatch):
    monkeypatch.setattr(autosave, "FINISHED_KEPT", 2)
    unfinished = autosaved(open_game(RANGE, 1).game)
    over = play_out(open_game(RANGE, 1, ["rules.mordheim.rounds=1"]).game)
    mislabelled = autosaved(over)
    write_save(mislabelled, open_game(RANGE, 2).game, PLAYERS)
    finished = [autosaved(over) for _ in range(4)]
    assert {game.path for game in recent_games()} == {unfinished, mislabelled, *finished[2:]}
    assert len(list(unfinished.parent.iterdir())) == 8


def test_too_many_unfinished_games_bring_one_question():
    game = open_game(RANGE, 1).game
    paths = [autosaved(game) for _ in range(autosave.TOO_MANY_UNFINISHED)]
    for age, path in enumerate(paths):
        os.utime(path, (1e9 - age, 1e9 - age))
    driver = Driver()
    assert titles(driver) == ["Clear out old games?"]
    driver.key(pygame.K_RETURN)
    driver.window.show_menu()
    assert (titles(driver), len(recent_games())) == ([], len(paths))
    Driver().press("Discard the oldest")
    assert [game.path for game in recent_games()] == paths[: autosave.UNFINISHED_KEPT]


def test_discarding_a_game_takes_a_question():
    for seed in (1, 2):
        autosaved(open_game(RANGE, seed).game)
    driver = Driver()
    driver.press("Continue")
    driver.press("Discard")
    driver.key(pygame.K_RETURN)
    assert len(recent_games()) == 2
    driver.press("Discard")
    driver.press("Discard it")
    assert len(recent_games()) == 1


# Replacing files


def test_a_second_scenario_replaces_the_first_only_after_a_question():
    save(editing())
    path = user_folder() / "fen.toml"
    first = path.read_bytes()
    driver = editing("FEN")
    save(driver)
    assert titles(driver)[-1] == "Replace that file?"
    driver.key(pygame.K_RETURN)
    assert (path.read_bytes(), driver.screen.bench.draft.path.name) == (first, "fen-2.toml")
    save(driver, "fen", pygame.KMOD_SHIFT)
    driver.press("Replace")
    assert (Draft.open(path).name, titles(driver)) == ("FEN", [])


def test_the_opened_file_is_saved_unasked_unless_it_has_changed():
    save(driver := editing())
    path = user_folder() / "fen.toml"
    save(driver, "fen", pygame.KMOD_SHIFT)
    assert titles(driver) == []
    path.write_bytes("name = 'Forêt'".encode("cp1252"))
    driver.key(pygame.K_s, pygame.KMOD_CTRL)
    assert titles(driver) == ["The file has changed"]
    driver.press("Save under another name")
    driver.key(pygame.K_RETURN)
    assert titles(driver)[-1] == "Replace that file?"


def exporting():
    driver = playing()
    driver.key(pygame.K_x)
    driver.press("Choose a file")
    return driver


@pytest.mark.parametrize(
    ("start", "name", "kind"),
    [
        (playing, "fen.toml", "a scenario"),
        (playing, "fen.txt", "a scenario"),
        (playing, "broken.TOML", "a scenario"),
        (playing, "band.toml", "a roster"),
        (playing, "list.json", "an army list"),
        (editing, "band.toml", "a roster"),
        (editing, "game.toml", "a saved game"),
        (exporting, "game.png", "a saved game"),
    ],
)
def test_a_file_of_another_kind_is_never_replaced(start, name, kind):
    driver = start()
    path = user_folder() / name
    if path.stem == "game":
        write_save(path, open_game(RANGE, 1).game, PLAYERS)
    elif path.stem in ("list", "broken"):
        path.write_text('{"name": "Mine"}' if path.stem == "list" else "table = [")
    else:
        shutil.copy(RANGE if path.stem == "fen" else min(ROSTERS.glob("*.toml")), path)
    before = path.read_bytes()
    save(driver, name)
    assert f"it is {kind}" in driver.window.dialogs[-1].paragraphs[0]
    assert path.read_bytes() == before


@pytest.mark.parametrize(("start", "name"), [(playing, "old.birnam"), (exporting, "old.png")])
def test_a_save_or_an_export_asks_before_replacing(start, name):
    driver = start()
    (path := user_folder() / name).write_bytes(b"\xff earlier")
    save(driver, "old")
    assert titles(driver)[-1] == "Replace that file?"
    driver.press("Cancel")
    assert path.read_bytes() == b"\xff earlier"


def test_two_windows_keep_their_own_copies_of_one_recovered_draft():
    first = editing("First").screen.bench.draft
    [(second, _)] = Draft.recoverable()
    second.become(second.data | {"name": "Second"})
    first.become(first.data | {"name": "Third"})
    assert {draft.name for draft, _ in Draft.recoverable()} == {"Second", "Third"}


def test_what_is_being_typed_is_kept_when_the_window_closes():
    driver = editing()
    driver.press("name")
    driver.type("Mire")
    driver.frame(pygame.Event(pygame.WINDOWCLOSE), pygame.Event(pygame.QUIT))
    assert not driver.window.running
    assert [draft.name for draft, _ in Draft.recoverable()] == ["Mire"]


# The companion


@pytest.fixture
def companion_of(monkeypatch):
    opened = []
    monkeypatch.setattr(Window, "run", lambda window, screen: opened.append(screen.companion))

    def run(*words):
        assert in_process("companion", *words).returncode == 0
        return opened[-1]

    return run


def pieces(companion):
    return len(companion.battle.terrain)


def take_one_off(companion):
    companion.remove(next(iter(companion.battle.terrain.values())))
    return pieces(companion)


def test_a_copy_that_keeps_its_name_has_its_own_table(companion_of, tmp_path):
    left = take_one_off(companion_of("living-forest"))
    copy = Path(shutil.copy(SCENARIOS / "living-forest.toml", tmp_path))
    assert pieces(companion_of(copy)) == left + 1
    take_one_off(companion_of(copy, "--set", "rules.living-forest.angle=90"))
    take_one_off(companion_of(copy))
    assert pieces(companion_of(copy)) == left - 1
    assert pieces(companion_of("living-forest")) == left
    copy.write_text(copy.read_text("utf-8").replace('ground = "', 'layout = "file"\nground = "', 1))
    assert pieces(companion_of(copy)) == left + 1


def test_the_table_that_the_release_kept_for_a_file_goes_on(companion_of, tmp_path):
    text = (SCENARIOS / "living-forest.toml").read_text("utf-8").replace("Living Forest", "Ours", 1)
    (ours := tmp_path / "ours.toml").write_text(text, "utf-8")
    (other := tmp_path / "other.toml").write_text(text.rpartition("[[terrain]]")[0], "utf-8")
    older = Companion.open(load_scenario(str(ours)))
    assert older.path.name == "companion-ours.birnam"
    take_one_off(older)
    left = take_one_off(older)
    assert pieces(companion_of(other)) == left + 1
    assert pieces(companion_of(ours)) == left


def test_two_companions_on_one_table_both_keep_theirs():
    first, second = (Companion.open(load_scenario("living-forest")) for _ in range(2))
    take_one_off(second)
    first.remove(*first.battle.terrain.values())
    for companion in (first, second):
        assert pieces(open_save(companion.path).game) == pieces(companion)


# A saves folder that cannot be written


@pytest.fixture(params=["read-only", "cannot be made"])
def no_saves(request, monkeypatch, tmp_path):
    """Permissions do not stop root, so the system's answer about them is given here."""
    if request.param == "read-only":
        home = user_folder()
        monkeypatch.setattr(os, "access", lambda path, _: not Path(path).is_relative_to(home))
    else:
        (tmp_path / "file").touch()
        monkeypatch.setenv("BIRNAM_HOME", str(tmp_path / "file/home"))


@pytest.mark.usefixtures("no_saves")
def test_the_editor_says_once_that_it_keeps_no_copy_and_asks_before_leaving(tmp_path):
    driver = editing()
    assert titles(driver) == ["No copy is kept for recovery"]
    driver.press("Close")
    driver.press("Forest")
    driver.click((10, 20))
    driver.click((30, 20))
    driver.press("Undo")
    assert (titles(driver), len(driver.screen.bench.draft.data["terrain"])) == ([], 1)
    driver.key(pygame.K_F5)
    driver.frame(pygame.Event(pygame.WINDOWCLOSE), pygame.Event(pygame.QUIT))
    while "changes to Fen" not in driver.window.dialogs[-1].paragraphs[0]:
        driver.press("Leave and lose it")  # The game that was being tried.
    assert driver.window.running
    assert titles(driver) == ["This is not saved"]
    driver.press("Save it elsewhere")
    driver.type(str(tmp_path / "fen"))
    driver.key(pygame.K_RETURN)
    assert Draft.open(tmp_path / "fen.toml").name == "Fen"


@pytest.mark.usefixtures("no_saves")
@pytest.mark.parametrize("leave", ["Menu", "New", "drop"])
def test_every_way_out_of_unkept_changes_asks(leave):
    driver = editing()
    editor = driver.screen
    driver.press("Close")
    driver.frame(pygame.Event(pygame.DROPFILE, file=RANGE)) if leave == "drop" else driver.press(
        leave
    )
    if leave == "New":
        driver.press("Mordheim")
    assert driver.screen is editor
    driver.press("Leave and lose it")
    assert driver.screen is not editor
    assert isinstance(driver.screen, Menu if leave == "Menu" else Editor)


@pytest.mark.usefixtures("no_saves")
def test_the_table_says_once_that_it_cannot_autosave_and_asks_before_leaving(tmp_path):
    driver = Driver.playing(RANGE)
    said = []
    driver.screen.say = lambda words, refused=False: said.append(words)
    while driver.battle.clock.round < 3:
        end_phase(driver)
    assert [words.split(".")[0] for words in said] == ["The autosave failed"]
    driver.press("Menu")
    assert isinstance(driver.window.dialogs[-1], Question)
    driver.key(pygame.K_RETURN)
    driver.type(str(tmp_path / "game"))
    driver.key(pygame.K_RETURN)
    assert facts(open_save(tmp_path / "game.birnam").game.battle) == facts(driver.battle)
    driver.press("Menu")
    assert (type(driver.screen), titles(driver)) == (Menu, [])


@pytest.mark.usefixtures("no_saves")
def test_the_companion_works_unsaved_and_asks_before_leaving(tmp_path):
    driver = Driver(menu=False)
    companion = Companion.open(load_scenario("living-forest"), fresh=True)
    driver.window.show(CompanionScreen(driver.window, companion))
    driver.key(pygame.K_SPACE)
    assert companion.problem.startswith("Not saved")
    assert titles(driver) == []
    driver.press("Menu")
    driver.press("Save it elsewhere")
    driver.type(str(tmp_path / "table"))
    driver.key(pygame.K_RETURN)
    left = take_one_off(companion)
    driver.press("Menu")
    assert isinstance(driver.screen, Menu)
    assert pieces(open_save(tmp_path / "table.birnam").game) == left


# File dialogs


def test_a_file_dialog_starts_in_documents_and_then_in_the_last_folder(tmp_path, monkeypatch):
    (club := tmp_path / "Documents/club").mkdir(parents=True)
    monkeypatch.setattr(folders, "user_documents_path", lambda: club.parent)
    driver = playing()
    driver.window.preferences.folder = None
    save(driver, "club/game")
    assert (club / "game.birnam").is_file()
    driver.window.preferences = Preferences.load()
    for expected in (club, club.parent):
        driver.key(pygame.K_o, pygame.KMOD_CTRL)
        assert driver.window.dialogs[-1].folder == expected
        driver.key(pygame.K_ESCAPE)
        shutil.rmtree(club, ignore_errors=True)


def test_a_file_dialog_reaches_the_drives(tmp_path):
    driver = Driver()
    driver.press("Open")
    driver.press("Drives")
    driver.press(tmp_path.anchor)
    assert driver.window.dialogs[-1].folder == Path(tmp_path.anchor)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_dialog_lists_odd_files():
    odd = user_folder() / os.fsdecode(b"for\xeat")
    odd.mkdir()
    shutil.copy(RANGE, odd / "old.toml")
    os.utime(odd / "old.toml", (-1e9, -1e9))
    (odd / "loop").symlink_to("loop")
    driver = Driver()
    driver.press("Open")
    driver.press("for?t")
    driver.press("old.toml")
    assert driver.screen.scenario.name == "Range"


@pytest.mark.parametrize("seconds", [-1e12, 1e12, 1e30])
def test_a_date_that_the_system_cannot_give_is_left_out(seconds):
    assert folders.date_of(seconds) == ""
