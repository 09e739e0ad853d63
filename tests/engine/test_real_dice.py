from random import Random

import pytest

from sim.engine.errors import Refused
from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.engine.real_dice import UseRealDice, die_asked
from sim.files.opening import open_game
from sim.players.computer import computer, take_decision

GAMES = "tainted-copse", "lustrian-jungle", "sundered-scales", "cursed-relics", "special-feature"


@pytest.mark.parametrize("name", GAMES)
def test_a_players_dice_and_the_tables_are_the_ones_typed(name):
    game, rng, typed = open_game(name, 1).game, Random(1), []
    game.interject(UseRealDice((0,)))
    while len(typed) < 40 or game.bookmarks[-1].replies:
        if die := die_asked(game.pending):
            assert game.pending.side == 0
            assert computer("quick")(game).answer.offer == "roll"
            with pytest.raises(Refused):
                game.answer(Answer("die", amount=die.sides + 1))
            twin = Game.resume(game.battle.scenario, game.history)
            assert (twin.pending.prompt, twin.battle.dice) == (
                game.pending.prompt,
                game.battle.dice,
            )
            typed.append(rng.randint(1, die.sides - (die.face == "scatter")))
            game.answer(Answer("die", amount=typed[-1]))
        else:
            take_decision(game, "quick") if game.pending else game.step()
    rolls = [roll for event in game.battle.events for roll in event.dice if roll.side != 1]
    assert [value for roll in rolls for value in roll.values] == typed


@pytest.mark.parametrize("name", ["living-forest", "shifting-paths"])
def test_a_study_that_asks_for_no_dice_advances_one_turn_at_a_time(name):
    game = open_game(name, 1).game
    for turn in (1, 2, 3):
        game.advance()
        assert game.battle.clock.round == turn
