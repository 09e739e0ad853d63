"""The computer's Warcry: its odds against the dice, and positions with one right answer."""

from dataclasses import dataclass
from statistics import fmean

import pytest

from sim.engine.battle import Step
from sim.engine.dice import Dice
from sim.engine.game import Game
from sim.engine.offers import Option
from sim.engine.queries.advice import Worth
from sim.engine.queries.rulings import Actions, Bars
from sim.players.computer import computer, give
from sim.systems.warcry.activation import Activate
from sim.systems.warcry.attacks import Attack, AttackChoice
from tests.tables import piece
from tests.warcry_tables import SPAN, lost, man, play, table, weapon

ROLLS = 2000
both = pytest.mark.parametrize("player", ["quick", "strong"])


def go(game, player):
    """What the first side does with one fighter."""
    given = []
    while game.pending and game.pending.side == 0 and not game.battle.models["a1"].has("activated"):
        given.append(computer(player)(game))
        give(game, given[-1])
        game.advance()
    return given


def offers(choices):
    return [choice.answer.offer for choice in choices]


def test_the_odds_of_an_attack_in_a_swamp_are_those_of_the_dice():
    ours, theirs = man((5, 5), weapons=[weapon(4, 3, 2, 4)]), man((6.5, 5), wounds=7)
    means = []
    for terrain in ([], [piece("mire", "swamp", [6, 2, 12, 8])]):
        battle = table([ours], [theirs, man((29, 21))], terrain).battle
        strike = AttackChoice(battle.models["a1"], 0, battle.models["b1"]).strike(battle)
        losses = []
        for seed in range(ROLLS):
            twin = battle.copy()
            twin.agenda, twin.dice = (Attack("a1", 0, "b1"),), Dice(seed)
            Game(twin).advance()
            losses.append(min(7, lost(twin, "b1")))
        mean, falls = strike.mean_and_kill(7)
        assert mean == pytest.approx(fmean(losses), abs=0.15)
        assert falls == pytest.approx(losses.count(7) / ROLLS, abs=0.03)
        means.append(mean)
    assert means[0] != means[1]


@both
def test_it_finishes_the_fighter_that_one_blow_fells(player):
    game = table([man((5, 5), weapons=[weapon(4)])], [man((6.5, 5)), man((5, 6.5), wounds=1)])
    assert offers(go(game, player))[0].startswith("attack b2")


@both
def test_it_takes_an_empty_objective_in_the_last_round(player):
    token = [{"kind": "objective", "at": [14, 10]}]
    game = table([man((5, 10))], [man((2, 14))], markers=token, round=4)
    go(game, player)
    (objective,) = game.battle.markers.values()
    assert game.battle.models["a1"].footprint.within(3, objective.footprint)


@both
def test_it_neither_hacks_at_an_empty_bridge_nor_heals_the_unhurt(player):
    heavy = man((7, 10), 2.5, weapons=[weapon(strength=5)])
    done = offers(go(table([heavy], terrain=SPAN, sets=[(3, 5)]), player))
    assert done
    assert not [key for key in done if key.startswith(("cut", "respite"))]


@dataclass(frozen=True)
class Pray(Step):
    model: str

    async def run(self, battle):
        battle.record("pray", "It prays.", battle.models[self.model].marked("prayed"))


def with_hooks(*answers):
    battle = table([man((5, 5))], [man((9, 5))]).battle
    for query, provider in answers:
        battle.scenario.hooks.answer(query, provider)
    return play(battle, Activate(0))


@both
def test_it_takes_a_designer_s_action_that_has_a_worth(player):
    def prayers(battle, query):
        if not query.model.has("prayed"):
            yield Option("pray", "Pray", Pray(query.model.id))

    worth = Worth, lambda battle, query: [1.0] * (query.offer == "pray")
    assert "pray" in offers(go(with_hooks((Actions, prayers), worth), player))


@both
def test_it_keeps_to_a_designer_s_bars(player):
    assert "move" in offers(go(with_hooks(), player))
    rooted = Bars, lambda battle, query: ["is rooted"] * (query.action == "move")
    assert "move" not in offers(go(with_hooks(rooted), player))
