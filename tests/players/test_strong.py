"""`strong`: how it weighs playouts, and that it is only a function of the position."""

import pickle
from dataclasses import replace
from random import Random
from statistics import fmean, pstdev

import pytest

from sim.engine.dice import Dice, Handful
from sim.engine.game import Game
from sim.files.scenarios import load_scenario
from sim.players.computer import give, take_decision
from sim.players.futures import Playout, SharedDice, play_on
from sim.players.quick import Quick
from sim.players.search import Idea, Strong, best_idea
from sim.players.snapshots import position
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


def test_an_idea_that_changes_nothing_is_dropped_after_one_future():
    played = []

    def idea(chance, prior):
        return Idea(lambda future: played.append(future) or Playout(chance, 1), prior)

    assert best_idea([idea(0.5, 0), idea(0.5, -0.005)], 200, 0.05, 0.05, slack=0) == 0
    assert played == [0, 0]
    assert best_idea([idea(0.5, 0), idea(0.5, -0.005), idea(0.6, -0.01)], 200, 0.05, 0.05, 0) == 2


def test_shared_dice_that_are_read_alone_fall_evenly_and_sums_keep_their_spread():
    battle = Game.start(load_scenario("special-feature"), 1).battle
    hits, sums = [], []
    for future in range(120):
        dice = SharedDice(7, battle=battle, future=future)
        hits.append(sum(die >= 4 for die in dice.throw_all(Handful("to hit", 12, need=4))[0]))
        sums.append(sum(dice.throw_all(Handful("charge", 2))[0]))
    assert set(hits) <= {5, 6, 7}
    assert fmean(hits) == pytest.approx(6, abs=0.15)
    assert fmean(sums) == pytest.approx(7)
    assert pstdev(sums) == pytest.approx(2.42, abs=0.3)


@pytest.mark.parametrize("name", ["sundered-scales", "special-feature", "lustrian-jungle"])
def test_it_plays_out_both_its_plans_and_its_answers(name, monkeypatch):
    game = Game.start(load_scenario(name), 1)
    game.advance()
    while game.battle.clock.round < 2:
        take_decision(game, "quick")
        game.advance()
    tried = set()

    def watched(game, first, *more):
        tried.add("answer" if first else "plan")
        return play_on(game, first, *more)

    monkeypatch.setattr("sim.players.search.play_on", watched)
    while len(tried) < 2 and game.battle.clock.round == 2:
        give(game, Strong()(game))
        game.advance()
    assert tried == {"plan", "answer"}
