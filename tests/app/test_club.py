import pygame
import pytest

from sim.app.dice_pad import read_dice
from sim.app.exporting import Progress
from sim.app.preferences import Preferences
from sim.app.show.screen import Show, programme
from sim.app.table.keys import bindings
from sim.app.table.screen import TableScreen
from sim.engine.errors import Refused
from sim.engine.real_dice import Die
from sim.files.opening import open_game
from sim.files.saves import open_save, write_save
from sim.files.scenarios import load_scenario
from sim.files.writing import user_folder
from sim.lab.games import run_terrain
from sim.players.computer import take_decision
from sim.render.film import Film
from tests.cli.test_outputs import hold
from tests.window import Driver


def showing(*names, **options):
    driver = Driver((800, 450))
    driver.window.show(Show(driver.window, list(map(load_scenario, names)), seed=1, **options))
    return driver


def test_the_show_has_every_game_with_moving_terrain_first():
    moves = [any(rule.moves_terrain for rule in scenario.rules) for scenario in programme()]
    assert moves == [True, True, False, False, False]


def test_the_show_ends_on_time_unless_it_loops():
    driver, seconds = showing("living-forest", "shifting-paths", minutes=0.5, loop=False), 0
    show = driver.screen
    while driver.window.running:
        show.update(0.1)
        seconds += 0.1
    assert seconds == pytest.approx(30, abs=0.5)
    driver = showing("living-forest", minutes=0.1)
    for _ in range(200):
        driver.screen.update(0.1)
    assert driver.window.running
    assert driver.screen.laps == 3


def test_the_presenters_keys():
    driver = showing("shifting-paths", "cursed-relics", minutes=2)
    show = driver.screen
    driver.key(pygame.K_RIGHT)
    while len(show.chapter.shown.events) < 40:
        show.update(0.1)
    driver.key(pygame.K_SPACE)
    elapsed, seen = show.chapter.elapsed, len(show.chapter.shown.events)
    driver.drag((10, 10), (20, 20))
    assert (show.chapter.elapsed, len(show.pointing.arrows)) == (elapsed, 1)
    driver.frame(seconds=6)
    assert not show.pointing.arrows
    driver.key(pygame.K_RETURN)
    assert isinstance(driver.screen, TableScreen)
    assert seen - 8 <= driver.session.playback.cursor <= seen + 2
    driver.settle()
    assert driver.session.decision


@pytest.mark.parametrize("size", [(1024, 768), (800, 600), (1280, 720)])
def test_the_orders_can_be_given_on_a_projector_of_any_shape(size):
    driver = Driver.playing("sundered-scales", size=size)
    driver.settle()
    offers = [offer.label for offer in driver.session.decision.open()]
    driver.press("Projector")
    driver.mouse(pygame.MOUSEMOTION, (size[0] - 30, size[1] - 30))
    driver.frame()
    answered = driver.session.answered
    driver.press(offers[0])
    assert driver.session.answered == answered + 1


def test_a_column_with_no_room_draws_no_scroll_bar():
    ui = Driver().window.ui
    with ui.scrolling("squeezed", pygame.Rect(0, 50, 100, -5)):
        pass
    assert "scroll squeezed" not in [hit.name for hit in ui.hits]


def test_the_projector_view_is_lighter_and_can_still_be_played():
    def ground():
        return sum(
            driver.window.native.get_surface().get_at(driver.screen.camera.pixel((17, 5)))[:3]
        )

    driver = Driver.playing("living-forest", ("human", "human"))
    before = ground()
    driver.press("Projector")
    assert ground() > before + 50
    assert "Menu" not in driver.buttons()
    driver.drag((29.5, 29.5), (30, 31))
    assert driver.battle.models["archer"].at == pytest.approx((30, 31), abs=0.1)
    driver.key(pygame.K_v)
    assert "Menu" in driver.buttons()


def test_closing_the_other_display_leaves_the_game_running():
    driver = Driver.playing("living-forest", ("human", "human"))
    projector = driver.screen.club.projector
    projector.open(0)
    driver.frame()
    surface = projector.second.get_surface()
    assert sum(pygame.transform.average_color(surface)[:3]) > 100
    driver.frame(pygame.Event(pygame.WINDOWCLOSE, window=projector.second))
    assert driver.window.running
    assert projector.second is None


@pytest.mark.parametrize("cancel", [False, True])
def test_export_from_the_window(cancel):
    game = run_terrain(load_scenario("shifting-paths"), 2, 1)
    driver = Driver.playing(game, ("human", "human"))
    for label in ("Export", "GIF", "800×450", "This turn", "4×", "Choose a file"):
        driver.press(label)
    driver.key(pygame.K_RETURN)
    if cancel:
        driver.key(pygame.K_ESCAPE)
    while driver.window.dialogs and driver.window.dialogs[-1].title == "Exporting":
        driver.frame()
    made = [path.name for path in user_folder().iterdir() if "gif" in path.name]
    assert made == ([] if cancel else ["shifting-paths.gif"])


def test_an_export_whose_file_is_held_is_kept_under_another_name(tmp_path, monkeypatch):
    driver = Driver.playing("shifting-paths", ("human", "human"))
    monkeypatch.chdir(tmp_path)
    hold(monkeypatch, "table.png")
    film = Film(driver.battle, range(1), (160, 90))
    driver.window.tell(Progress(driver.window, film, tmp_path / "table.png", None))
    while driver.window.dialogs[-1].title == "Exporting":
        driver.frame()
    assert driver.window.dialogs[-1].paragraphs[0].endswith("table-2.png")
    assert pygame.image.load("table-2.png").size == (160, 90)


@pytest.mark.parametrize("name", ["living-forest", "shifting-paths"])
def test_putting_real_dice_away_in_a_study_plays_only_the_throw_that_was_asked_for(name):
    driver = Driver.playing(name)
    driver.press("Real dice")
    game = driver.session.game
    while not game.pending:
        game.step()
    driver.session.skip()
    driver.frame()
    steps = len(game.bookmarks)
    driver.press("Real dice")
    assert not game.battle.dice.real
    assert not game.pending
    assert game.battle.clock.round == 1
    assert len(game.bookmarks) == steps + 2


def test_a_real_die_survives_undo_and_saves(tmp_path):
    driver = Driver.playing("cursed-relics")
    driver.press("Real dice")
    game, pad = driver.session.game, driver.screen.club.pad
    while not (game.pending and game.pending.key == "real-die" and "1 of 2" in game.pending.prompt):
        take_decision(game, "quick") if game.pending else game.step()
    driver.session.skip()
    driver.frame()
    for text in ("9", "5", "2"):
        driver.type(text)
        driver.key(pygame.K_RETURN)
        assert bool(pad.problem) == (text == "9")
    driver.key(pygame.K_z, pygame.KMOD_CTRL)
    assert game.battle.dice.typed == (5,)
    write_save(tmp_path / "save", game, ("human", "quick"))
    driver.window.open_file(tmp_path / "save")
    assert not open_save(tmp_path / "save").game.restarted
    seen = len(driver.battle.events)
    driver.frame()
    driver.press("die 6")
    assert next(e.dice for e in driver.battle.events[seen:] if e.dice)[0].values == (5, 6)


@pytest.mark.parametrize(
    ("face", "text", "values"),
    [
        ("die", "3 5, 6", [3, 5, 6]),
        ("die", "356", [3, 5, 6]),
        ("scatter", " 2 O'Clock", [60]),
        ("scatter", "12", [0]),
        ("scatter", "2:30", [75]),
        ("scatter", "2.5", [75]),
        ("scatter", "100°", [100]),
        ("die", "3 7", None),
        ("die", "1 1 1 1", None),
        ("die", "2.5", None),
        ("scatter", "90", None),
        ("scatter", "400°", None),
    ],
)
def test_dice_as_people_type_them(face, text, values):
    die = Die("die", "", face, 6, left=3)
    if values:
        assert read_dice(die, text) == values
    else:
        with pytest.raises(Refused):
            read_dice(die, text)


def test_tips_follow_the_first_game_and_can_be_dismissed_for_good():
    game = open_game("tainted-copse", 1).game
    while not (game.pending and game.pending.side == 0 and game.battle.clock.phase == "Movement"):
        take_decision(game, "quick") if game.pending else game.step()
    driver = Driver.playing(game)
    assert driver.screen.club.coach.lesson.id == "move"
    driver.press("No more tips")
    assert "move" in Preferences.load().learnt
    assert "Got it" not in Driver.playing(game).buttons()


def test_no_key_at_the_table_has_two_meanings():
    screen = Driver.playing("living-forest", ("human", "human")).screen
    keys = [b.key for b in (*bindings(screen), *screen.club.bindings())]
    assert len(keys) == len(set(keys))
