"""One press does one thing, on any keyboard layout and with a Mac's conventions."""

import math
import re
from pathlib import Path

import pygame
import pytest

from sim.app import keyboard
from sim.app.companion.screen import CompanionScreen
from sim.app.companion.table import Companion
from sim.app.companion.tape import read_pair
from sim.app.editor.slots import Slot
from sim.app.keyboard import Key, Keyboard, key_name, meaning
from sim.app.set_up import SetUp
from sim.app.show.screen import Show
from sim.app.table.tools import Ruler
from sim.engine.errors import Refused
from sim.engine.rule import Inches
from sim.files.saves import open_save, write_save
from sim.files.scenarios import load_scenario
from sim.files.templates import blank
from tests.tables import ROOT
from tests.window import Driver

RANGE = str(Path(__file__).with_name("range.toml"))
CTRL, CMD, SHIFT, ALT_GR = pygame.KMOD_LCTRL, pygame.KMOD_LGUI, pygame.KMOD_LSHIFT, pygame.KMOD_RALT
OGRE = 12, 4


def press(key, text="", mod=0, place=0):
    code = ord(key) if isinstance(key, str) else key
    return pygame.Event(pygame.KEYDOWN, key=code, unicode=text, mod=mod, scancode=place)


SPACE = press(" ", " ", place=pygame.KSCAN_SPACE)


def at_the_range():
    driver = Driver.playing(RANGE)
    driver.settle()
    assert driver.session.decision.passing.label == "End movement"
    return driver


def editing():
    driver = Driver()
    driver.window.edit(blank("mordheim"))
    driver.frame()
    return driver


def remarks(battle):
    return [event.text for event in battle.events if event.kind == "remark"]


def double_click(driver, pixel, between=lambda: None):
    driver.mouse(pygame.MOUSEMOTION, pixel)
    for clicks in (1, 2):
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            driver.frame(pygame.Event(kind, pos=tuple(pixel), button=1, clicks=clicks))
        between()


def hold(driver, event, frames):
    keys = Keyboard()
    driver.frame(events=keys.read([event], 0.05))
    for _ in range(frames):
        driver.frame(events=keys.read([], 0.05))


# One press, one thing


def test_holding_space_ends_one_phase():
    driver = at_the_range()
    hold(driver, SPACE, 60)
    assert (driver.battle.clock.round, driver.session.decision.key) == (1, "shoot")


def test_a_held_arrow_goes_on_until_it_is_let_go():
    keys = Keyboard()
    keys.read([press(pygame.K_LEFT, place=pygame.KSCAN_LEFT)], 5)
    assert keys.read([], 0.3) == []
    assert [meaning(event) for event in keys.read([], 0.1)] == [Key.LEFT]
    keys.read([pygame.Event(pygame.KEYUP, scancode=pygame.KSCAN_LEFT)], 5)
    assert keys.read([], 5) == []


def test_a_held_arrow_changes_one_chapter_of_the_show():
    driver = Driver(menu=False)
    driver.window.show(Show(driver.window, [load_scenario("living-forest")] * 50, minutes=600))
    hold(driver, press(pygame.K_RIGHT), 15)
    assert driver.screen.number == 1


@pytest.mark.parametrize("button", ["End movement", "This  (C)"])
def test_a_double_click_answers_one_question(button):
    single, double = at_the_range(), at_the_range()
    single.press(button)
    single.settle()
    hit = next(hit for name, hit in double.buttons().items() if name.startswith(button))
    double_click(double, hit.rect.center, double.settle)
    assert len(double.battle.events) == len(single.battle.events)


def test_a_double_click_on_a_target_takes_one_shot():
    driver = at_the_range()
    driver.frame(SPACE)
    driver.settle()
    nearest = min(driver.battle.side(1), key=lambda model: math.dist(model.at, OGRE))
    double_click(driver, driver.screen.camera.pixel(nearest.at), driver.settle)
    assert driver.session.answered == 2


def test_a_double_click_does_not_reach_the_next_screen_but_steps_a_stepper_twice():
    driver = at_the_range()
    driver.window.preferences.speed = 1
    driver.key(pygame.K_TAB)
    double_click(driver, driver.buttons()["1×"].rect.center)
    assert driver.window.preferences.speed == 4

    driver.window.show(SetUp(driver.window, "tainted-copse"))
    driver.frame()
    double_click(driver, driver.buttons()["Back"].rect.center)
    assert type(driver.screen).__name__ == "Menu"


def test_a_double_click_stamps_one_piece():
    driver = editing()
    driver.press("Forest")
    double_click(driver, driver.screen.camera.pixel((20, 20)))
    assert len(driver.screen.bench.draft.data["terrain"]) == 1


def test_a_press_meant_for_the_show_answers_no_question():
    driver = at_the_range()
    driver.frame(SPACE)
    while not driver.session.decision:
        driver.frame()
    for _ in range(10):  # The first comes just too late, and the rest follow from it.
        driver.frame(SPACE, seconds=0.2)
        assert not driver.screen.resting  # Or the window would sleep, and its clock stop.
    driver.press("End shooting")
    assert driver.session.decision.key == "shoot"
    driver.settle()
    driver.frame(SPACE)
    assert len(remarks(driver.battle)) == 2


def test_a_click_that_cuts_the_show_short_takes_no_shot():
    driver = at_the_range()
    driver.window.preferences.speed = 0.1
    driver.frame(SPACE)
    driver.session.game.advance()
    assert not driver.session.decision
    driver.click(driver.battle.models["b1"].at)
    assert (driver.session.decision.key, driver.session.answered) == ("shoot", 1)


def test_space_hurries_a_replay_and_does_not_cut_the_game_off():
    driver = at_the_range()
    events = len(driver.battle.events)
    driver.window.preferences.speed = 0.1
    driver.session.review(1)
    driver.key(pygame.K_p)
    driver.frame(SPACE)
    assert len(driver.battle.events) == events


def test_a_phase_passed_with_things_left_to_do_leaves_a_line(tmp_path):
    driver = at_the_range()
    for _ in range(2):
        driver.frame(SPACE)
        driver.settle()
    lines = remarks(driver.battle)
    assert lines[1] == "End shooting, though Ogre, 弓兵 たろう and Стрілець Łukasz could still act."
    write_save(tmp_path / "save", driver.session.game, driver.session.players)
    assert remarks(open_save(tmp_path / "save").game.battle) == lines
    driver.frame(press("z", mod=CTRL))
    assert remarks(driver.battle) == lines[:1]
    driver.frame(press("y", mod=CTRL))
    assert remarks(driver.battle) == lines


def test_being_ready_leaves_no_line():
    driver = Driver.playing("tainted-copse", seed=3)
    driver.settle()
    driver.press("Ready")
    assert (driver.session.answered, remarks(driver.battle)) == (1, [])


# Layouts. The Russian, German and French events are as X11 sent them.


@pytest.mark.parametrize(
    ("event", "meant"),
    [
        (press("ь", "ь", 0, pygame.KSCAN_M), "M"),
        (press("я", "я", CTRL, pygame.KSCAN_Z), Key.UNDO),
        (press("ъ", "ъ", 0, pygame.KSCAN_RIGHTBRACKET), Key.FASTER),
        (press("9", "]", ALT_GR, pygame.KSCAN_9), Key.FASTER),
        (press("9", "]", ALT_GR | CTRL, pygame.KSCAN_9), Key.FASTER),  # AltGr on Windows
        (press("q", "@", ALT_GR, pygame.KSCAN_Q), ""),
        (press("e", "€", ALT_GR | CTRL, pygame.KSCAN_E), ""),
        (press("z", "\x1a", CTRL, pygame.KSCAN_Y), Key.UNDO),
        (press("+", "+", 0, pygame.KSCAN_RIGHTBRACKET), Key.ZOOM_IN),
        (press("+", "*", SHIFT, pygame.KSCAN_RIGHTBRACKET), ""),
        (press("ü", "ü", 0, pygame.KSCAN_LEFTBRACKET), ""),
        (press("6", "-", 0, pygame.KSCAN_6), Key.ZOOM_OUT),
        (press("6", "6", SHIFT, pygame.KSCAN_6), ""),
        (press("6", "", CTRL, pygame.KSCAN_6), Key.SMALLER),
        (press(",", ",", 0, pygame.KSCAN_M), ""),
        (press("a", "a", 0, pygame.KSCAN_Q), "A"),
        (press(";", ";", 0, pygame.KSCAN_Q), "Q"),  # Greek
        (press("m", "M", pygame.KMOD_CAPS | pygame.KMOD_NUM, pygame.KSCAN_M), "M"),
        (press(pygame.K_TAB, "\t", pygame.KMOD_LALT), ""),
        (press("c", "\x03", CTRL), ""),
        (press(1 << 30, "", 0, pygame.KSCAN_EQUALS), ""),  # A dead key
        (press("z", "z", CMD | SHIFT), Key.REDO),
        (press("z", "\x1a", CTRL | SHIFT), Key.REDO),
        (press("f", "f", CMD), Key.FULL_SCREEN),
        (press("f", "f", CMD | CTRL), ""),  # The Mac's Window menu acts on this one.
        (press("6", "]", pygame.KMOD_LALT, pygame.KSCAN_6), Key.FASTER),  # Option
        (press("/", "?", SHIFT), Key.HELP),
    ],
)
def test_what_a_press_means(event, meant):
    assert meaning(event) == meant


def test_only_the_keyboard_module_reads_key_codes():
    readers = [
        path.name
        for path in (ROOT / "sim/app").rglob("*.py")
        if re.search(r"pygame\.(K_|KMOD_)|event\.(key|mod)\b|Ctrl\+", path.read_text("utf-8"))
    ]
    assert readers == ["keyboard.py"]


def test_russian_shortcuts_work_at_the_table_and_type_nothing():
    driver = at_the_range()
    driver.frame(press("ь", "ь", 0, pygame.KSCAN_M))
    assert isinstance(driver.screen.tool, Ruler)
    save = press("ы", "ы", CTRL, pygame.KSCAN_S)
    assert Keyboard().read([save, pygame.Event(pygame.TEXTINPUT, text="ы")], 0) == [save]


def test_a_german_types_a_distance_and_a_bearing():
    driver = at_the_range()
    driver.hold(OGRE, (12, 6))
    driver.type("3,5")
    driver.frame(press("q", "@", ALT_GR, pygame.KSCAN_Q))
    driver.type("90")
    driver.key(pygame.K_RETURN)
    driver.settle()
    assert driver.battle.models["a1"].at == pytest.approx((15.5, 4), abs=0.25)


def test_a_decimal_comma_is_read_in_the_editor():
    assert Slot("reach", Inches).parsed("3,5") == 3.5
    assert Slot("name", str).parsed("3,5") == "3,5"
    driver = editing()
    driver.press("table.0")
    driver.type("3,5ft")
    driver.key(pygame.K_RETURN)
    assert driver.screen.bench.survey.table[0] == 42


@pytest.mark.parametrize("text", ["12,5, 30", "12,5 30", "12,5;30", "12,5 by 30", "12 1/2,30"])
def test_a_decimal_comma_is_read_in_the_companion(text):
    assert read_pair(text, "12, 30") == (12.5, 30)


def test_a_lone_comma_parts_a_place_and_is_unclear_in_a_size():
    assert read_pair("12,30", "12, 30") == (12, 30)
    with pytest.raises(Refused, match="one length or two"):
        read_pair("7,5", "8 x 5")


# A Mac


def test_cmd_shift_z_redoes():
    driver = at_the_range()
    driver.drag(OGRE, (12, 7))
    moved = driver.battle.models["a1"].at
    driver.frame(press("z", "z", CMD))
    assert driver.battle.models["a1"].at == OGRE
    driver.frame(press("z", "z", CMD | SHIFT))
    assert driver.battle.models["a1"].at == moved


def test_backspace_removes_as_referee_but_not_what_is_being_dragged():
    driver = at_the_range()
    driver.frame(press("k", "k", CMD))
    driver.hold(OGRE, (12, 7))
    driver.key(pygame.K_BACKSPACE)
    driver.let_go()
    assert driver.battle.models["a1"].on_table
    driver.key(pygame.K_BACKSPACE)
    assert not driver.battle.models["a1"].on_table


@pytest.mark.parametrize("start", [at_the_range, editing])
@pytest.mark.parametrize(("mac", "most"), [(True, 1.2), (False, 2.1)])
def test_four_fast_wheel_events_zoom_gently(start, mac, most, monkeypatch):
    monkeypatch.setattr(keyboard, "MAC", mac)
    driver = start()
    driver.point_at((12, 12))
    driver.frame(pygame.Event(pygame.MOUSEWHEEL, y=1, precise_x=4.0, precise_y=1.0))
    assert driver.screen.camera.zoom == 1
    driver.frame(*[pygame.Event(pygame.MOUSEWHEEL, y=5, precise_x=0.0, precise_y=5.2)] * 4)
    assert 1.1 < driver.screen.camera.zoom < most


def test_keys_are_named_for_the_system(monkeypatch):
    keys = Key.REDO, Key.FULL_SCREEN, Key.SMALLER
    monkeypatch.setattr(keyboard, "MAC", False)
    assert [key_name(key) for key in keys] == ["Ctrl+Y", "F11", "Ctrl −"]
    monkeypatch.setattr(keyboard, "MAC", True)
    assert [key_name(key) for key in keys] == ["Cmd+Shift+Z", "Cmd+F", "Cmd −"]
    assert at_the_range().buttons()["Save"].tip == "Cmd+S"


# Drags that are interrupted


@pytest.mark.parametrize(
    "event",
    [
        press(pygame.K_F1),
        press("s", mod=CTRL),
        press("x", "x"),
        press(pygame.K_F2),
        pygame.Event(pygame.WINDOWFOCUSLOST),
    ],
)
def test_an_interrupted_drag_ends(event):
    driver = at_the_range()
    driver.hold(OGRE, (12, 7))
    driver.frame(event)
    driver.point_at((12, 8))
    driver.let_go()
    if driver.window.dialogs:
        driver.key(pygame.K_ESCAPE)
    driver.point_at((14, 8))
    assert (driver.screen.hand.drag, driver.screen.hand.pressed) == (None, None)
    assert driver.battle.models["a1"].at == OGRE


def test_help_ends_a_drag_in_the_editor():
    driver = editing()
    driver.press("Forest")
    driver.click((20, 20))
    driver.press("Select")
    before = driver.screen.bench.draft.now
    driver.hold((20, 20), (30, 30))
    driver.key(pygame.K_F1)
    driver.let_go()
    driver.key(pygame.K_ESCAPE)
    driver.point_at((35, 35))
    driver.let_go()
    assert driver.screen.bench.draft.now is before


def test_the_companion_takes_a_macs_keys_and_lets_go():
    driver = Driver(menu=False)
    companion = Companion.open(load_scenario("living-forest"), seed=1)
    driver.window.show(CompanionScreen(driver.window, companion))
    driver.frame()
    piece = companion.battle.terrain["piece-1"]
    driver.hold(piece.at, (24, 24))
    driver.frame(pygame.Event(pygame.WINDOWFOCUSLOST))
    driver.let_go()
    driver.click(piece.at)
    driver.key(pygame.K_BACKSPACE)
    driver.frame(press("z", "z", CMD | SHIFT))
    assert "piece-1" not in companion.battle.terrain
    driver.frame(press("z", "z", CMD))
    assert companion.battle.terrain["piece-1"].at == piece.at
