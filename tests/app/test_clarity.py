"""What a newcomer meets: questions beside their answers, refusals that help, and clear labels."""

from itertools import combinations

import pygame
import pytest

from sim.app.editor.screen import choose_draft
from sim.app.menu import Menu
from sim.app.window import DROWSY, Window
from sim.engine.game import Game
from sim.engine.queries.display import Zones
from sim.files.scenarios import load_scenario
from sim.players.computer import computer, take_decision
from sim.render.camera import Camera
from sim.render.captions import type_size
from sim.render.stage import Stage
from sim.render.zones import labels, occupied
from tests.window import Driver


def played_until(name, reached, seed=1):
    game = Game.start(load_scenario(name), seed)
    game.advance()
    while not reached(game):
        take_decision(game, "quick")
        game.advance()
    return game


def test_a_question_selects_its_unit_and_stands_beside_its_answers():
    game = played_until("special-feature", lambda game: game.pending.key == "react")
    driver = Driver.playing(game, ("human", "human"))
    driver.settle()
    assert driver.screen.hand.model.unit == game.pending.about[0]
    buttons = driver.buttons()
    last = max(buttons[o.label].rect.bottom for o in game.pending.shown() if not o.passes)
    assert 0 < buttons["Hold  (Space)"].rect.top - last < 50


def test_a_relic_too_near_another_is_refused_for_that_and_the_refusal_does_not_linger():
    driver = Driver.playing(played_until("cursed-relics", lambda g: g.battle.markers, 5))
    driver.settle()
    [(x, y)] = [relic.at for relic in driver.battle.markers.values()]
    inwards = 1 if x < 24 else -1
    driver.click((x + inwards, y + 0.4))
    assert '6"' in driver.screen.toast[0]
    driver.click((x + 8 * inwards, y + 0.4))
    assert len(driver.battle.markers) > 1
    assert driver.screen.toast[2] <= 0


def test_the_referee_adds_the_terrain_of_this_game():
    driver = Driver.playing("cursed-relics")
    driver.key(pygame.K_F2)
    assert {"Trench", "Crater", "Marker"} <= driver.buttons().keys()
    assert driver.buttons().keys().isdisjoint({"Jungle", "Pylon", "Gnarloak"})


@pytest.mark.parametrize("projector", [False, True])
def test_a_zone_label_hides_no_token_and_no_other_label(projector):
    battle = played_until("cursed-relics", lambda game: game.battle.clock.round == 1).battle
    surface = pygame.Surface((1280, 720))
    camera = Camera.fitting(battle.scenario.table, surface.get_rect())
    pen = Stage(projector).pen(surface, camera)
    placed = labels(pen, battle, battle.gather(Zones()))
    rects = [rect for *_, rect in placed]
    assert len(rects) >= 2
    assert all(rect.collidelist(list(occupied(pen, battle))) < 0 for rect in rects)
    assert not any(a.colliderect(b) for a, b in combinations(rects, 2))
    assert all(size >= type_size(720) for _, _, size, _ in placed) == projector


def test_what_is_kept_of_a_frame_is_what_would_be_drawn_afresh():
    driver = Driver.playing("cursed-relics", seed=2)
    driver.window.preferences.speed = 8
    ui, surface = driver.window.ui, driver.window.native.get_surface()
    for _ in range(12):
        driver.settle()
        driver.frame()
        kept = pygame.image.tobytes(surface, "RGB")
        ui.handle(pygame.Event(pygame.KEYUP))
        for _ in range(2):
            driver.frame()
        assert pygame.image.tobytes(surface, "RGB") == kept
        driver.session.answer(computer("quick")(driver.session.game).answer)


def test_an_idle_window_stops_drawing_until_an_event_and_keeps_its_first_dialog(monkeypatch):
    window, drawn, ticks = Window((800, 450)), [], iter(range(10**6))
    choose_draft(window)

    def events():
        tick = next(ticks)
        window.running = tick < 2 * DROWSY + 10
        return [pygame.Event(pygame.WINDOWEXPOSED)] * (not window.running)

    monkeypatch.setattr(pygame.event, "get", events)
    monkeypatch.setattr(window, "frame", lambda events, seconds: drawn.append(len(events)))
    window.run()
    assert drawn == [0] * DROWSY + [1]
    assert (type(window.screen), window.dialogs[0].title) == (Menu, "Make a scenario")
