"""The victory conditions that work in any game, and how points decide one."""

import pytest

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.parts import CASUALTY, Result
from sim.engine.scoring import paid, points, with_points
from sim.players.computer import play_out
from sim.rules.missions.judging import Judge
from tests.rules.test_dice_tables import GAMES, deployed, game_of
from tests.tables import rules_named, running, scenario_of


def judge(battle, *models):
    battle.note("", *models)
    running(battle, Judge("end-of-round")).step()
    return points(battle, 0).total, points(battle, 1).total


def beside_the_middle(model, gap):
    return model.moved((30 + gap + model.base.width / 2 + 25 / 25.4 / 2, 24))


@pytest.mark.parametrize(("gap", "score"), [(3, (2, 0)), (3.01, (0, 0))])
def test_an_objective_is_held_from_within_reach(gap, score):
    battle = deployed("mordheim", rules={"hold-objective": {"points": 2}})
    assert judge(battle, beside_the_middle(battle.side(0)[0], gap)) == score
    assert not battle.result


def test_equal_numbers_hold_nothing():
    battle = deployed("mordheim", rules={"hold-objective": {}})
    ours, theirs = battle.side(0)[0].moved((28, 24)), battle.side(1)[0].moved((32, 24))
    assert judge(battle, ours, theirs) == (0, 0)


def test_enough_points_win_at_once():
    battle = deployed("mordheim", rules={"hold-objective": {"to-win": 2}})
    judge(battle, battle.side(1)[0].moved((32, 24)))
    assert not battle.result
    judge(battle)
    assert (battle.result.winner, battle.result.reason) == (1, "objectives")
    assert battle.result.score == (0, 2)
    assert "victory.objective" in rules_named(battle)


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize(("short", "across"), [(0, 1), (0.01, 0)])
def test_crossing_counts_at_the_far_edge(swap, short, across):
    battle = deployed("mordheim", rules={"cross-the-table": {"to-win": 1}}, swap=swap)
    model = battle.side(0)[0]
    y = 42 - short - model.base.width / 2
    assert judge(battle, model.moved((1, 48 - y if swap else y))) == (across, 0)
    assert bool(battle.result) == bool(across) == ("victory.crossing" in rules_named(battle))


def test_casualties_count_the_leader_more_and_a_share_wins():
    battle = deployed("mordheim", rules={"casualties": {"leader": 3, "to-win": 50}})
    enemy = sorted(battle.force(1), key=lambda model: not model.leader)
    half = -(-len(enemy) // 2)
    dead = [model.but(where=CASUALTY) for model in enemy]
    assert judge(battle, *dead[: half - 1]) == (half + 2, 0)
    assert not battle.result
    judge(battle, dead[half - 1])
    assert (battle.result.winner, battle.result.reason) == (0, "casualties")
    assert "victory.casualties" in rules_named(battle)


@pytest.mark.parametrize(
    ("system", "rules", "scored", "winner", "score"),
    [
        ("mordheim", {"casualties": {}}, 1, 0, (1, 0)),
        ("mordheim", {"casualties": {}}, 0, 1, (0, 0)),
        ("mordheim", {"casualties": {"adds": True}}, 1, 1, (3, 5)),
        ("mordheim", {}, 3, None, (5, 5)),
        ("old-world", {}, 102, None, (104, 5)),
        ("old-world", {}, 103, 0, (105, 5)),
    ],
)
def test_how_points_join_the_games_own_score(system, rules, scored, winner, score):
    battle = deployed(system, rules=rules)
    battle.note("", paid(battle, "Test", 0, scored))
    result = with_points(battle, Result(1, "own", "", (2, 5)), decide=True)
    assert (result.winner, result.score) == (winner, score)


def test_a_rout_loses_whatever_the_points():
    battle = deployed("mordheim", rules={"casualties": {}})
    battle.note("", paid(battle, "Test", 0, 9))
    result = with_points(battle, Result(1, "rout"), decide=False)
    assert (result.winner, result.reason, result.score) == (1, "rout", (9, 0))
    assert result.text.endswith("the score is 9 to 0.")


@pytest.mark.parametrize("system", GAMES)
@pytest.mark.parametrize("rule", ["hold-objective", "cross-the-table"])
def test_quick_plays_the_mission_in_every_game(system, rule):
    options = {rule: {"within": 16} if rule == "cross-the-table" else {}}
    options[system] = {"turns" if system == "trench-crusade" else "rounds": 5}
    options[system] |= {"victory": "reaper"} if system == "warcry" else {}
    game = play_out(Game.start(game_of(system, rules=options), 1), ("quick", "random"))
    assert game.battle.result.winner == 0
    assert game.battle.result.score[0] > game.battle.result.score[1]


def test_what_cannot_be_won_is_refused():
    with pytest.raises(BadInput, match=r"rules\.casualties: it needs a game"):
        scenario_of(rules={"casualties": {}})
    with pytest.raises(BadInput, match="Did you mean 'objective'"):
        game_of("mordheim", rules={"hold-objective": {"objective": "objectve"}})
