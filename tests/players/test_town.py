"""The computer among buildings."""

import pytest

from sim.engine.game import Game
from sim.players.computer import take_decision
from sim.players.games import tactics_for
from tests.rules.test_missions import mission
from tests.tables import block, piece

SKIRMISHES = "mordheim", "trench-crusade", "warcry"
SEATS = {"deploy": "south", "within": 8}, {"deploy": "north", "within": 8}


def first_to(wanted, scenario, rounds):
    """The first model of side 0 to be as wanted, within so many rounds."""
    game = Game.start(scenario, 1)
    while not game.over and game.battle.clock.round <= rounds:
        if model := next(filter(wanted, game.battle.side(0)), None):
            return model
        take_decision(game, "quick") if game.pending else game.step()
    return None


@pytest.mark.parametrize("system", SKIRMISHES)
def test_it_climbs_for_a_goal(system):
    scenario = mission(
        {"hold": "flag", "within": 1, "points": 1},
        system=system,
        seats=SEATS,
        terrain=[piece("house", "building", [27, 9, 33, 15], floors=2)],
        markers=[{"id": "flag", "at": [30, 12]}],
    )
    assert first_to(lambda model: model.z == 3, scenario, 3)


@pytest.mark.parametrize("system", SKIRMISHES)
def test_it_finds_the_door(system):
    """The place is just behind the near wall, and the doors are in the long sides."""
    hall = piece("hall", "building", [27, 9, 33, 19], floors=1)
    scenario = mission(
        {"hold": "hall", "inside": True, "points": 1},
        system=system,
        seats=SEATS,
        terrain=[hall],
        markers=[],
    )
    assert first_to(lambda m: 27 < m.at[0] < 33 and 9 < m.at[1] < 19, scenario, 3)


@pytest.mark.parametrize("system", SKIRMISHES[:2])
def test_a_shooter_climbs_for_a_field_of_fire(system):
    """A wall across the table hides the enemy from the ground floor."""
    terrain = [
        piece("tower", "building", [27, 3, 33, 9], floors=2),
        block("wall", [0, 11, 60, 12], 2),
    ]
    seats = SEATS[0], {"deploy": "north", "within": 20}
    scenario = mission(system=system, seats=seats, terrain=terrain, markers=[])
    gun = tactics_for(scenario.system).gun
    assert first_to(lambda model: model.z == 3 and gun(model), scenario, 3)
