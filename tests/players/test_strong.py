import pickle
from dataclasses import dataclass, replace

import pytest

from sim.engine.battle import Step
from sim.engine.decisions import Decision
from sim.engine.dice import Dice, Roll
from sim.engine.game import Game
from sim.engine.offers import Answer, Option
from sim.engine.parts import Result
from sim.engine.queries.advice import Advice, Candidate
from sim.engine.rule import Scenario, System
from sim.engine.turns import end_game
from sim.files.scenarios import load_scenario
from sim.players.computer import take_decision
from sim.players.position import position
from sim.players.simple import quick
from sim.players.strong import strong
from tests.tables import facts


@dataclass(frozen=True)
class Bet(Step):
    async def run(self, battle):
        needs = battle.scenario.system.needs
        offers = [
            Option(key, key, need) for key, need in zip(("advised", "other"), needs, strict=True)
        ]
        need = await Decision(0, "bet", "Which?", offers)
        await end_game(battle, Result(int(await Roll("bet") < need), "bet", "It is settled."))


@dataclass(frozen=True)
class Betting(System):
    """One roll decides the game, and the advice has not looked at the odds."""

    needs: tuple[int, int]

    def install(self, hooks):
        advice = [Candidate(Answer("advised"), 0.1), Candidate(Answer("other"), 0)]
        hooks.answer(Advice, lambda battle, query: advice)

    def round(self, battle):
        return [Bet()]


def bet(needs, seed):
    game = Game.start(Scenario("Bet", (24, 24), Betting(needs)), seed)
    game.advance()
    return game


def test_it_overrules_advice_that_plays_out_badly_and_says_so():
    choices = [strong(bet((6, 2), seed)) for seed in range(20)]
    assert quick(bet((6, 2), 1)).answer.offer == "advised"
    # It may stop early, when the first few futures happen to show no difference.
    assert [(c.answer.offer, c.reason) for c in choices].count(("other", "it plays out best")) >= 18


@pytest.mark.parametrize("needs", [(4, 4), (3, 5)])
def test_luck_alone_never_overrules_advice(needs):
    assert {strong(bet(needs, seed)).answer.offer for seed in range(20)} == {"advised"}


@pytest.mark.parametrize("name", ["cursed-relics", "special-feature"])
def test_it_changes_nothing_foresees_no_dice_and_thinks_alike_in_another_process(name):
    game = Game.start(load_scenario(name), 1)
    game.advance()
    while game.battle.clock.round < 3:
        take_decision(game, "quick")
        game.advance()
    for _ in range(4):
        before = facts(game.battle)
        choice = strong(game)
        assert facts(game.battle) == before
        twin = Game.resume(game.battle.scenario, pickle.loads(pickle.dumps(position(game))))
        twin.battle.dice = Dice(99)
        if len(game.battle.events) == game.bookmarks[-1].events and not game.battle._rolled:
            twin.bookmarks[-1] = replace(twin.bookmarks[-1], dice=Dice(99))
        assert strong(twin) == choice
        game.answer(choice.answer)
        game.advance()
