"""Cursed Relics in the window, with nothing but the mouse."""

import pygame

from sim.app.table.targets import gathered
from sim.engine.offers import Option, Place
from sim.engine.table.moving import Move
from sim.players.computer import computer
from tests.tables import rules_named
from tests.trenches import man, skirmish
from tests.window import Driver


def press(driver, label):
    """Scroll the left panel until a button shows."""
    for turn in (30, *[-1] * 40):
        if any(name.startswith(label) and hit.rect.h > 8 for name, hit in driver.buttons().items()):
            break
        driver.mouse(pygame.MOUSEMOTION, (100, 530))
        driver.frame(pygame.Event(pygame.MOUSEWHEEL, x=0, y=turn))
        driver.frame()
    driver.press(label)


def mime(driver, answer):
    """Give an answer as a person would."""
    decision, models = driver.session.decision, driver.battle.models
    offer = decision.offer(answer.offer, answer.model)
    if answer.model and driver.screen.hand.actor != answer.model:
        driver.key(pygame.K_ESCAPE)
        driver.click(models[answer.model].at)
        driver.frame()
    if isinstance(offer, Place):
        press(driver, offer.label)
        driver.click(answer.path[-1])
    elif isinstance(offer, Move):
        driver.drag(offer.mover.at, answer.path[-1])
    elif isinstance(offer, Option) and offer.by_drop:
        driver.drag(models[answer.model].at, models[offer.target].at)
    elif offer.target and offer.label not in driver.buttons():
        rows = gathered(driver.battle, decision.shown(answer.model))
        alike = (r for r in rows if offer.key in [o.key for o in getattr(r, "options", ())])
        action = next(alike, offer)
        press(driver, action.label)
        if action is not offer:
            driver.click((models.get(offer.target) or driver.battle.markers[offer.target]).at)
    else:
        press(driver, offer.label)


def test_a_person_plays_from_the_first_relic_to_the_final_score():
    driver = Driver.playing("cursed-relics", seed=3)
    game, answers, refusals = driver.session.game, 0, 0
    driver.settle()
    while not driver.session.finished:
        asked = game.pending
        mime(driver, computer("quick")(game).answer)
        answers += 1
        if game.pending is asked:  # A spot at the very limit can be a pixel too far.
            refusals += 1
            driver.key(pygame.K_ESCAPE)
            press(driver, "This  (C)")
        driver.settle()
    assert answers > 60
    assert refusals < answers / 10
    assert {"relics.place", "relics.deploy", "relics.pick-up"} <= rules_named(game.battle)
    assert "relics.score-turn" in rules_named(game.battle)


def test_a_piece_to_place_is_not_judged_until_the_pointer_has_moved_over_the_table():
    driver = Driver.playing("cursed-relics", ("human", "human"), seed=3)
    driver.settle()
    hand = driver.screen.hand
    driver.mouse(pygame.MOUSEMOTION, (100, 200))
    assert hand.drag.preview.verdict == "illegal"
    assert not hand.carrying
    driver.point_at((10, 10))
    assert hand.carrying.preview.verdict == "illegal"
    driver.click((10, 24))
    driver.settle()
    assert hand.drag.preview.verdict == "illegal"  # The pointer is still on the last relic.
    assert not hand.carrying


def test_a_click_shoots_and_a_drop_charges():
    for kind in ("shoot", "charge"):
        driver = Driver.playing(skirmish([man(10, 10)], [man(10, 16)]), ("human", "human"))
        driver.settle()
        if kind == "shoot":
            driver.click((10, 10))
            driver.click((10, 16))
        else:
            driver.drag((10, 10), (10, 16))
        driver.settle()
        assert next(event.kind for event in driver.battle.events if event.dice) == kind


def test_a_standing_choice_stops_the_questions_about_markers():
    gunner = man(10, 10, "submachine gun", ranged=-4, marks={"blessing": 6})
    driver = Driver.playing(skirmish([gunner], [man(10, 16, armour=-3)]), ("human", "human"))
    driver.settle()
    driver.click((10, 10))
    asked = []
    for _ in range(2):
        driver.click((10, 16))
        driver.settle()
        asked.append(driver.session.decision.key)
        if asked[-1] == "spend":
            driver.frame()
            press(driver, "Never")
            driver.settle()
    assert asked == ["spend", "activate"]
    assert driver.battle.models["a1"].count("blessing") == 6
