"""Saving, continuing, and staying up whatever happens."""

from random import Random

import pygame
import pytest

from benchmarks.monkey import PLACES, visit
from sim.app.menu import Menu
from sim.app.table.drags.moving import MoveDrag
from sim.app.table.screen import TableScreen
from sim.engine.game import Game
from sim.engine.offers import Place
from sim.files.saves import open_save
from sim.files.scenarios import load_scenario
from sim.files.writing import user_folder
from sim.players.computer import take_decision
from tests.tables import birnam, facts
from tests.window import Driver


def test_two_games_without_a_seed_differ():
    driver, seeds = Driver(), set()
    for _ in range(2):
        driver.press("Tainted Copse")
        driver.press("Start")
        seeds.add(driver.session.game.seed)
        driver.press("Menu")
    assert len(seeds) == 2


def test_the_set_up_screen_chooses_forces_and_players():
    driver = Driver()
    driver.press("Tainted Copse")
    driver.press("Undead")  # The lower of the two rows.
    driver.press("Random")
    driver.press("Start")
    assert [force.name for force in driver.battle.scenario.forces][1] == "Undead"
    assert driver.session.players == ["human", "random"]


def test_continue_brings_back_the_game_that_was_left():
    driver = Driver.playing("tainted-copse", seed=3)
    driver.settle()
    driver.press("Ready")
    driver.settle()
    assert not driver.session.autosave.problem(wait=True)
    assert open_save(driver.session.autosave.path).game.battle.clock.turn >= 1
    left = facts(driver.battle)
    driver.press("Menu")
    driver.press("Continue")
    assert facts(driver.battle) == left


def test_a_game_is_saved_under_a_typed_name_and_opened_from_the_list():
    driver = Driver.playing("tainted-copse")
    driver.settle()
    saved = facts(driver.battle)
    driver.key(pygame.K_s, pygame.KMOD_CTRL)
    driver.type("club night")
    driver.key(pygame.K_RETURN)
    driver.press("Menu")
    driver.press("Open")
    driver.press("club night.birnam")
    assert facts(driver.battle) == saved


def test_a_broken_file_gets_the_message_that_the_command_gives(tmp_path):
    path = tmp_path / "broken.toml"
    path.write_text("table = [48, 48]\n[rules.living-forrest]\n")
    driver = Driver()
    driver.frame(pygame.Event(pygame.DROPFILE, file=str(path)))
    assert birnam("check", path).stderr == f"birnam: {driver.window.dialogs[0].paragraphs[0]}\n"
    driver.press("Close")
    assert isinstance(driver.screen, Menu)


def test_an_unexpected_error_saves_the_game_and_says_where(monkeypatch):
    driver = Driver.playing("tainted-copse")
    driver.settle()
    driver.press("Ready")
    with monkeypatch.context() as patch:
        patch.setattr(Game, "step", lambda game: 1 / 0)
        for _ in range(5):
            driver.window.frame([], 1)
    [rescued] = user_folder().glob("rescued-*")
    assert driver.window.running
    assert str(rescued) in driver.window.dialogs[0].paragraphs[0]
    driver.window.open_file(rescued)
    assert isinstance(driver.screen, TableScreen)


@pytest.mark.parametrize("place", [place for place in PLACES if place != "playtest"])
def test_random_input_never_crashes_the_window(place):
    driver = Driver((800, 450), menu=False)
    sent = visit(driver, place, Random(place), 100)
    driver.window.close()
    assert sent.total() >= 100
    assert driver.window.errors == 0


def test_a_click_in_the_same_frame_as_a_key_meets_the_buttons_that_the_key_left():
    driver = Driver.playing("tainted-copse", seed=3)
    driver.settle()
    driver.press("Ready")
    driver.settle()
    driver.key(pygame.K_TAB)
    move = next(hit for name, hit in driver.buttons().items() if name.startswith("Move "))
    undo = pygame.Event(pygame.KEYDOWN, key=pygame.K_z, mod=pygame.KMOD_CTRL, unicode="")
    kinds = pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP
    driver.frame(undo, *(pygame.Event(kind, pos=move.rect.center, button=1) for kind in kinds))
    assert driver.session.decision.key == "deploy"
    assert not isinstance(driver.screen.hand.drag, MoveDrag)


def test_a_model_is_deployed_by_dragging_its_button_to_the_table():
    game = Game.start(load_scenario("claim-no-mans-land"), 1)
    game.advance()
    while not (game.pending.side == 0 and isinstance(game.pending.open(None)[-1], Place)):
        take_decision(game, "quick")
        game.advance()
    offer = game.pending.open(None)[-1]
    spot = offer.region.representative_point().coords[0]
    driver = Driver.playing(game)
    driver.settle()
    button = driver.buttons()[offer.label].rect.center
    driver.mouse(pygame.MOUSEMOTION, button)
    driver.mouse(pygame.MOUSEBUTTONDOWN, button)
    driver.point_at(spot)
    driver.let_go()
    driver.settle()
    assert driver.battle.models[offer.piece.id].at == pytest.approx(spot, abs=0.1)
