"""The computer at the table: off the window's thread, thinking ahead, and keeping its counsel."""

import pickle
import time

import pygame
import pytest

from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.files.scenarios import load_scenario
from sim.players import pondering
from sim.players.computer import computer, play_out, take_decision
from sim.players.quick import Quick
from sim.players.snapshots import position
from tests.window import Driver

SHORT = ["rules.tainted-copse.rounds=2"]


@pytest.mark.worker
def test_quick_plays_the_same_game_and_never_on_the_windows_thread(monkeypatch):
    scenario, players = load_scenario("tainted-copse", SHORT), ("quick", "quick:race")
    expected = [event.text for event in play_out(Game.start(scenario, 1), players).battle.events]
    monkeypatch.setattr(Quick, "__call__", lambda *_: pytest.fail("it thought in the window"))
    driver = Driver.playing(Game.start(scenario, 1), players)
    deadline = time.monotonic() + 240
    while not driver.session.finished and time.monotonic() < deadline:
        driver.frame()
        time.sleep(0.003)
    driver.session.thinker.stop()
    assert [event.text for event in driver.battle.events] == expected


def at_the_humans_move():
    game = Game.start(load_scenario("tainted-copse", ["rules.happenings=false"]), 1)
    game.advance()
    while (game.pending.key, game.pending.side) != ("move", 0):
        take_decision(game, "quick")
        game.advance()
    return game


def pass_until_the_computers_go(game):
    while game.pending.side == 0:
        game.answer(Answer(game.pending.passing.key), remark="They pass.")
        game.advance()


def test_what_it_ponders_is_used_only_if_the_person_passes():
    game, players = at_the_humans_move(), ("human", "quick")
    elsewhere = Game.resume(game.battle.scenario, pickle.loads(pickle.dumps(position(game))))
    pondering.ponder(elsewhere, players)
    pass_until_the_computers_go(game)
    assert pondering.pondered(game, "quick") == computer("quick")(game)

    other = at_the_humans_move()
    take_decision(other, "quick")
    other.advance()
    pass_until_the_computers_go(other)
    assert pondering.pondered(other, "quick") is None


def test_strong_starts_thinking_when_the_person_hesitates(monkeypatch):
    driver, guesses = Driver.playing(at_the_humans_move(), ("human", "strong")), []
    monkeypatch.setattr(driver.session.thinker, "guess", lambda game, _: guesses.append(game))
    driver.settle()
    driver.frame(seconds=1)
    assert guesses


def test_an_opponent_sees_its_reasons_only_on_request():
    game = at_the_humans_move()
    pass_until_the_computers_go(game)
    take_decision(game, "quick")
    game.advance()
    event = next(e for e in reversed(game.battle.events) if e.why and e.side == 1)
    driver = Driver.playing(game)
    assert driver.session.reason_for(event) == ""
    driver.key(pygame.K_y, text="y")
    assert driver.session.reason_for(event) == event.why
    assert Driver.playing(game, ("quick", "quick")).session.reason_for(event) == event.why
