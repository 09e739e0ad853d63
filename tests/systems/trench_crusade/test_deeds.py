"""Claims and Glorious Deeds, as a mission pays for them."""

import pytest

from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.engine.scoring import points
from sim.engine.table.heights import stood
from sim.rules.missions.acts import Credit
from sim.rules.missions.state import Act
from sim.systems.trench_crusade.activation import NextGo
from tests.tables import block, rolling, running
from tests.trenches import JUST, do, man, offered, scenario

RELIQUARY = {"id": "box", "kind": "reliquary", "at": [10, 12]}


def table(goal, ours, theirs, z=0, **more):
    battle = Game.start(scenario(ours, theirs, goals=[goal | {"points": 1}], **more), 0).battle
    for model, (at, marks, _) in zip(list(battle.models.values()), (*ours, *theirs), strict=True):
        battle.note("", stood(model, (*at, z)).but(marks=marks))
    battle.note("", battle.clock.but(round=1))
    game = running(battle, NextGo(0))
    game.advance()
    return game


def score(game):
    return points(game.battle, 0).total


@pytest.mark.parametrize(("dice", "claimed"), [((4, 3), 1), ((3, 3), 0)])
def test_a_claim_takes_a_success_roll_and_has_one_try(dice, claimed):
    goal = {"claim": "reliquary", "tested": True}
    game = table(goal, [man(10, 10.5)], [man(40, 40)], markers=[RELIQUARY])
    do(game, "claim box", dice=dice)
    assert score(game) == claimed
    assert "claim box" not in offered(game)
    assert "move" in offered(game)


@pytest.mark.parametrize(("deed", "paid"), [("melee-kill", 1), ("long-shot", 0)])
def test_a_kill_in_melee_is_one_deed_and_not_another(deed, paid):
    game = table({"deed": deed}, [man(10, 10)], [man(10, 11), man(40, 40), man(44, 44)])
    do(game, next(key for key in offered(game) if key.startswith("fight")), dice=(4, 3, 6, 6))
    assert score(game) == paid


def test_a_long_shot_at_an_elite_in_cover():
    crater = {"id": "hole", "kind": "crater", "outline": [[8, 28], [12, 28], [12, 32], [8, 32]]}
    theirs = [man(40, 40), man(10, 30, abilities=["elite"]), man(44, 44)]
    game = table({"deed": "long-shot"}, [man(10, 10)], theirs, terrain=[crater])
    shot = next(key for key in offered(game) if key.startswith("shoot") and "b2" in key)
    do(game, shot, dice=(4, 4, 4, 4, 6, 6))
    assert score(game) == 1


@pytest.mark.parametrize(("height", "paid"), [(3, 1), (3 - 100 * JUST, 0)])
def test_toppling_an_enemy(height, paid):
    tower = [block("tower", [10, 10, 16, 16], height)]
    game = table(
        {"deed": "topple"}, [man(13, 11)], [man(13, 15.4), man(11, 15)], height, terrain=tower
    )
    shot = next(key for key in offered(game) if key.startswith("shoot") and "b1" in key)
    with rolling(game, 4, 4, 4, 4, 1, 1, *[1, 1, 1] * paid):
        game.answer(Answer(shot, "a1"))
        game.advance()
        while game.pending.key == "spend":
            game.answer(Answer("keep"))
            game.advance()
    assert score(game) == paid


@pytest.mark.parametrize(("blood", "paid"), [(5, 1), (4, 0)])
def test_a_sixth_blood(blood, paid):
    theirs = [man(10, 20, marks={"blood": blood}), man(40, 40), man(44, 44)]
    game = table({"deed": "sixth-blood"}, [man(10, 10)], theirs)
    shot = next(key for key in offered(game) if key.startswith("shoot") and "b1" in key)
    with rolling(game, 4, 4, 1, 2):
        game.answer(Answer(shot, "a1"))
        game.advance()
        while game.pending.key == "spend":
            game.answer(Answer("keep"))
            game.advance()
    assert score(game) == paid


@pytest.mark.parametrize(("slayer", "round", "paid"), [("a1", 1, 1), ("a2", 1, 0), ("a1", 2, 0)])
def test_a_count_may_have_to_be_made_by_one_model_in_one_round(slayer, round, paid):
    goal = {"deed": "melee-kill", "count": 2, "by-one": True, "in-one-round": True}
    game = table(goal, [man(10, 10), man(20, 10)], [man(40, 40)])
    acts = Act(0, "a1", 1), Act(0, slayer, round)
    game = running(game.battle.copy(), *(Credit("goal-1", act) for act in acts))
    game.step()
    game.step()
    assert score(game) == paid
