"""`strong`: how it weighs playouts, and that it is only a function of the position."""

import pickle
from dataclasses import replace
from random import Random

import pytest

from sim.engine.dice import Dice
from sim.engine.game import Game
from sim.files.scenarios import load_scenario
from sim.players.computer import give, take_decision
from sim.players.futures import Playout
from sim.players.position import position
from sim.players.quick import Quick
from sim.players.search import Idea, Strong, best_idea
from tests.tables import facts

STRONG = Strong(Quick(changes={"plan_effort": 100, "answer_effort": 200}))


def bet(chance, prior, rng):
    return Idea(lambda future: Playout(0.9 * (rng.random() < chance), 1), prior)


def test_playouts_overturn_a_first_idea_that_is_much_worse():
    picks = []
    for rng in map(Random, range(20)):
        picks.append(best_idea([bet(0.2, 0, rng), bet(0.8, -0.02, rng)], 200, 0.05, 0.1))
    assert picks.count(1) >= 18


def test_luck_seldom_overturns_a_better_one():
    picks = []
    for rng in map(Random, range(20)):
        picks.append(best_idea([bet(0.6, 0, rng), bet(0.5, -0.05, rng)], 200, 0.05, 0.1))
    assert picks.count(0) >= 18


@pytest.mark.parametrize("name", ["tainted-copse", "cursed-relics", "special-feature"])
def test_it_changes_nothing_foresees_no_dice_and_thinks_alike_in_another_process(name):
    game = Game.start(load_scenario(name), 1)
    game.advance()
    while game.battle.clock.round < 3:
        take_decision(game, "quick")
        game.advance()
    for _ in range(3):
        before = facts(game.battle)
        choice = STRONG(game)
        assert facts(game.battle) == before
        twin = Game.resume(game.battle.scenario, pickle.loads(pickle.dumps(position(game))))
        twin.battle.dice = Dice(99)
        if len(game.battle.events) == game.bookmarks[-1].events and not game.battle._rolled:
            twin.bookmarks[-1] = replace(twin.bookmarks[-1], dice=Dice(99))
        assert STRONG(twin) == choice
        give(game, choice)
        game.advance()
