"""Plans: which is picked, the jobs that it gives, and holding a player to one."""

import tomllib
from collections import Counter

import pytest

from benchmarks.scripts import SCRIPTS
from benchmarks.tables import TUNING
from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.table.deploying import HELD_BACK
from sim.files.scenarios import load_scenario
from sim.players import forecast
from sim.players.computer import computer, give, play_out, read_players
from sim.players.games import tactics_for
from sim.players.plans import plans, tuned, weights_file
from sim.players.quick import Quick
from sim.players.stakes import Stakes
from tests.freeze import GAMES
from tests.systems.mordheim.skirmish import ROADS, man, skirmish
from tests.tables import piece


def line(y, count, *kit, **stats):
    return [man(18 + 2 * n, y, *kit, **stats) for n in range(count)]


def test_plans_name_only_weights_and_ways_that_exist():
    battle = skirmish(line(5, 2), line(40, 2))
    tactics = tactics_for(battle.scenario.system)
    stakes = Stakes(battle, 0, Quick().weights(tactics), tactics.strength)
    ways = forecast.ways(stakes, tactics.units(battle, 0), tactics.units(battle, 1))
    assert all(0 <= way <= 1 for way in ways.values())
    for plan in plans().values():
        assert plan.stance.keys() <= tuned("").keys()
        assert {*plan.suits, plan.needs} - {""} <= ways.keys()


@pytest.mark.parametrize("game", TUNING)
def test_no_weight_of_one_game_has_the_name_of_a_shared_one(game):
    own = tomllib.loads(weights_file(game).read_text(encoding="utf-8"))["own"]
    assert not own.keys() & tuned("").keys()


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        (line(38, 6, "club"), line(36, 6, "club", m=2, marks=["knocked-down"]), True),
        (line(6, 6, "club"), [man(30 + 2 * n, 12, "club") for n in range(6)], False),
    ],
)
def test_it_races_when_it_would_win_the_race_and_not_when_it_would_lose(ours, theirs, expected):
    battle = skirmish(ours, theirs, ROADS, {"tainted-copse": {}})
    assert (Quick().suitable(battle, 0)[0].id == "race") == expected


def test_archers_hold_back_from_brutes_and_brutes_close():
    battle = skirmish(line(5, 6, "longbow", bs=5, ws=2), line(40, 6, "halberd", ws=4))
    assert Quick().suitable(battle, 0)[0].id == "hold-back"
    assert Quick().suitable(battle, 1)[0].id in ("hunt", "mass")


def test_it_besieges_an_enemy_that_waits_and_that_it_outranges():
    ours = [*line(5, 2, "bow", bs=4), *line(8, 4, "club")]
    battle = skirmish(ours, line(44, 8, "sling"))
    tactics = tactics_for(battle.scenario.system)
    stakes = Stakes(battle, 0, Quick().weights(tactics), tactics.strength)
    units = tactics.units(battle, 0), tactics.units(battle, 1)
    waiting, coming = (forecast.ways(stakes, *units, waits) for waits in (True, False))
    assert waiting["win-by-assault"] < forecast.FAIR_FIGHT
    assert forecast.suitable(waiting, stakes.weights)[0].id == "hold-back"
    assert forecast.suitable(coming, stakes.weights)[0].id != "hold-back"


def test_objectives_are_shared_out():
    rocks = [piece(f"rock-{x}", "rock", [x, 22, x + 2, 24]) for x in (8, 22, 36)]
    rules = {"hold-objective": {"objective": "rock"}}
    battle = skirmish(line(8, 6, "club"), line(44, 6, "club"), rocks, rules)
    intent = Quick().intend(battle, 0, None, False)
    assert intent.plan in ("objectives", "race")
    sent = Counter(intent.jobs.values())
    assert all(1 <= sent[f"hold rock-{x}"] <= 3 for x in (8, 22, 36))


@pytest.mark.parametrize("plan", plans())
@pytest.mark.parametrize("name", GAMES)
def test_a_player_can_be_held_to_any_plan_in_any_game(name, plan):
    game = play_out(Game.start(load_scenario(name), 1), (f"quick:{plan}", "quick"))
    replies = [reply for mark in game.bookmarks for reply in mark.replies if reply.side == 0]
    assert {reply.intent.plan for reply in replies} == {plan}
    assert game.battle.result.reason


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize("name", GAMES)
def test_every_script_plays_every_game(name, script):
    game = Game.start(load_scenario(name), 1)
    game.advance()
    while game.pending:
        give(game, (SCRIPTS[script], computer("quick"))[game.pending.side](game))
        game.advance()
    assert game.battle.result.reason


def test_players_are_read_with_their_plans():
    assert read_players("Quick: Hunt , strong", humans=False) == ("quick:hunt", "strong")
    with pytest.raises(BadInput, match=r"no plan called 'hutn'.*hunt"):
        read_players("quick:hutn,quick", humans=False)
    with pytest.raises(BadInput, match="only quick can be held to a plan"):
        read_players("strong:hunt,quick", humans=False)


def test_a_side_waits_for_its_reserves_and_its_enemy_strikes_before_they_come():
    late = [man(0, 0, "club", marks=[HELD_BACK], where="reserve") for _ in range(6)]
    battle = skirmish([*line(20, 2, "club"), *late], line(40, 8, "club"))
    assert Quick().suitable(battle, 0)[0].id == "hold-back"
    assert Quick().suitable(battle, 1)[0].id == "hunt"


@pytest.mark.parametrize(
    ("roster", "side", "bold"),
    [("ratmen", 0, True), ("ratmen", 1, False), ("mercenaries", 0, False)],
)
def test_a_side_is_bold_only_if_the_enemy_can_win_by_outnumbering_it(roster, side, bold):
    game = Game.start(load_scenario("defend-the-find", [f"forces.2.roster={roster}"]), 1)
    game.advance()
    assert bool(Quick().intend(game.battle, side, None, True).boldness) == bold
