"""Buildings by mouse, which is the same in each of the three skirmish games."""

import pygame
import pytest

from sim.engine.game import Game
from sim.engine.table.heights import stood
from sim.players.computer import take_decision
from sim.render.heights import show_floor
from sim.render.scene import Scene
from tests.players.test_town import SEATS, SKIRMISHES
from tests.rules.test_missions import mission
from tests.tables import piece, running
from tests.window import Driver

HOUSE = piece("house", "building", [27, 20, 33, 26], floors=2)


def indoors(system, *heights):
    """It is the first side's go, and its first models stand in the house."""
    seats = SEATS[0] | {"first": True}, SEATS[1]
    game = Game.start(mission(system=system, seats=seats, terrain=[HOUSE], markers=[]), 1)
    while not (game.pending and game.battle.clock.round and game.pending.models):
        take_decision(game, "quick") if game.pending else game.step()
    battle = game.battle.copy()
    models = [
        stood(m, (29.3 + 1.7 * n, 23, z))
        for n, (m, z) in enumerate(zip(battle.side(0), heights, strict=False))
    ]
    battle.note("", *models)
    return running(battle, *battle.agenda), models


@pytest.mark.parametrize("system", SKIRMISHES)
def test_a_selected_model_shows_its_own_floor_and_the_others_are_faint(system):
    game, (below, above) = indoors(system, 0, 3)
    for chosen, other in ((below, above), (above, below)):
        show_floor(scene := Scene(game.battle), chosen)
        assert (scene.level, list(scene.faded)) == (chosen.z, [other.id])


@pytest.mark.parametrize("system", SKIRMISHES)
@pytest.mark.parametrize(("presses", "z"), [(0, 3), (1, 0)])
def test_a_drop_keeps_to_its_floor_unless_the_key_picks_another(system, presses, z):
    game, (model,) = indoors(system, 3)
    driver = Driver.playing(game, ("human", "human"))
    driver.settle()
    driver.hold(model.at, (30.2, 22))
    for _ in range(presses):
        driver.key(pygame.K_h)
    driver.let_go()
    driver.settle()
    moved = driver.battle.models[model.id]
    assert (moved.at, moved.z) == (pytest.approx((30.2, 22), abs=0.2), z)
