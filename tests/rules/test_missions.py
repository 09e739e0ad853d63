"""Goals, roles, tokens, reserves and endings, each at its boundary; and what is refused."""

import re
from statistics import median

import pytest

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.goals import Goals, Hold, Reach
from sim.engine.offers import Answer
from sim.engine.parts import CASUALTY, ESCAPED, RESERVE
from sim.engine.scoring import points, points_by_source
from sim.files import catalogue
from sim.files.positions import position
from sim.files.rosters import read_roster
from sim.files.scenarios import load_scenario, read_scenario
from sim.home import MISSIONS, ROSTERS
from sim.lab.reaching import out_of_reach
from sim.players.computer import play_out, take_decision
from sim.players.games import tactics_for
from sim.players.quick import Quick
from sim.players.stakes import Stakes
from sim.rules.missions.judging import Judge
from sim.rules.missions.rule import CloseRound
from sim.rules.missions.sites import sites
from tests.rules.test_dice_tables import GAMES
from tests.tables import Doing, birnam_json, piece, rectangle, rolling, running, scenario_of

FORD = {"id": "ford", "outline": rectangle(0, 20, 10, 28)}
CHEST = {"id": "chest", "kind": "treasure", "at": [30, 24], "carried": True}
ROLES = {"role": "attacker"}, {"role": "defender"}
TOUCHING = 25 / 25.4


def mission(*goals, system="mordheim", seats=ROLES, **more):
    forces = [
        {"roster": read_roster(ROSTERS / f"{name}.toml"), **seat}
        for name, seat in zip(GAMES[system], seats, strict=True)
    ]
    data = {"zones": [FORD], "markers": [CHEST], "table": [60, 48]} | more
    return scenario_of(system=system, forces=forces, goals=list(goals), **data)


def begun(scenario, seed=1):
    game = Game.start(scenario, seed)
    while game.battle.clock.round == 0:
        take_decision(game, "quick") if game.pending else game.step()
    return game.battle


def put(battle, *models, dice=()):
    """Change some models in a step of the game, and play on until it asks something."""

    async def change(battle):
        battle.record("move", "They move.", *models)

    game = running(battle, Doing(change))
    with rolling(game, *dice):
        while battle.agenda and not battle.result and not game.pending:
            game.step()
    return game


def judged(battle, when="end-of-round"):
    running(battle, Judge(when)).step()
    return points(battle, 0).total, points(battle, 1).total


def at_the_ford(model, n, gap=0.0):
    return model.moved((10 + gap + model.base.width / 2, 21 + 2 * n))


@pytest.mark.parametrize(("gap", "wins"), [(2, True), (2.01, False)])
def test_enough_models_at_a_place_win_at_once(gap, wins):
    battle = begun(
        mission({"for": "attacker", "reach": "ford", "within": 2, "count": 2, "wins": True})
    )
    first, second = battle.side(0)[:2]
    put(battle, at_the_ford(first, 0))
    assert not battle.result
    put(battle, at_the_ford(second, 1, gap))
    assert bool(battle.result) == wins
    assert not wins or (battle.result.winner, battle.result.reason) == (0, "goal")


@pytest.mark.parametrize("swap", [False, True])
def test_a_goal_is_only_for_its_role_and_a_swap_exchanges_them(swap):
    battle = begun(mission({"for": "attacker", "reach": "ford", "wins": True}, swap=swap))
    put(battle, at_the_ford(battle.side(1 - swap)[0], 0))
    assert not battle.result
    put(battle, at_the_ford(battle.side(swap)[0], 1))
    assert battle.result.winner == swap


def test_only_the_sorts_named_count():
    battle = begun(mission({"reach": "ford", "only": "standing", "points": 1}))
    one, other = battle.side(0)[:2]
    put(battle, at_the_ford(one, 0), at_the_ford(other, 1).marked("stunned"))
    assert judged(battle) == (1, 0)


@pytest.mark.parametrize(
    ("by", "score"), [("most", (2, 0)), ("alone", (0, 0)), ("nearest", (0, 2))]
)
def test_each_way_to_hold_a_place(by, score):
    battle = begun(mission({"hold": "ford", "within": 3, "by": by, "points": 2}))
    ours = [at_the_ford(model, n, 2) for n, model in enumerate(battle.side(0)[:2])]
    put(battle, *ours, at_the_ford(battle.side(1)[0], 2, 1))
    assert judged(battle) == score


def test_a_contested_place_is_won_with_its_head_count():
    battle = begun(mission({"hold": "ford", "within": 3, "wins": True, "when": "end-of-round"}))
    ours = [at_the_ford(model, n, 2) for n, model in enumerate(battle.side(0)[:2])]
    put(battle, *ours, at_the_ford(battle.side(1)[0], 2, 1))
    judged(battle)
    assert battle.result.text.endswith("win, holding Ford (2 models to 1).")


def test_the_log_names_the_sort_of_model_that_counted():
    battle = begun(mission({"reach": "ford", "only": "hero", "wins": True}))
    put(battle, at_the_ford(battle.side(0)[0], 0))
    assert battle.result.text.endswith("win, with 1 hero model at Ford.")


def test_a_place_that_stays_held_pays_after_its_holder_has_gone():
    battle = begun(mission({"hold": "ford", "stays-held": True, "points": 1}))
    model = battle.side(0)[0]
    put(battle, at_the_ford(model, 0))
    judged(battle)
    put(battle, model)
    assert judged(battle) == (2, 0)


@pytest.mark.parametrize(("round", "score"), [(1, 0), (2, 1), (3, 1), (4, 0)])
def test_a_goal_pays_only_in_its_rounds(round, score):
    battle = begun(mission({"hold": "ford", "from-round": 2, "until-round": 3, "points": 1}))
    put(battle, at_the_ford(battle.side(0)[0], 0), battle.clock.but(round=round))
    assert judged(battle) == (score, 0)


@pytest.mark.parametrize(("left", "broken"), [(4, False), (3, True)])
def test_an_army_breaks_below_its_share_rounded_down(left, broken):
    battle = begun(mission({"break": "25%", "wins": True}))
    enemies = battle.force(1)
    assert len(enemies) // 4 == 4
    put(battle, *(model.but(where=CASUALTY) for model in enemies[left:]))
    assert bool(battle.result) == broken


def beside_the_chest(battle, gap=0.0):
    return battle.side(0)[0].moved((30 + TOUCHING + gap, 24))


@pytest.mark.parametrize(("gap", "taken"), [(0, True), (0.01, False)])
def test_a_marker_is_taken_by_touching_it(gap, taken):
    battle = begun(mission({"bring": "treasure", "to": "ford", "wins": True}))
    put(battle, beside_the_chest(battle, gap))
    assert bool(battle.markers["chest"].carrier) == taken


def test_a_casualty_drops_a_marker_and_another_brings_it_home():
    battle = begun(mission({"bring": "treasure", "to": "ford", "wins": True}))
    put(battle, carrier := beside_the_chest(battle))
    put(battle, carrier := carrier.moved((20, 24)))
    put(battle, carrier.but(where=CASUALTY))
    assert (battle.markers["chest"].carrier, battle.markers["chest"].at) == (None, (20, 24))
    put(battle, thief := battle.side(1)[0].moved((20, 24.5)))
    put(battle, thief.moved((5, 24)))
    assert battle.result.winner == 1


def test_a_model_may_leave_by_the_place_named():
    battle = begun(mission({"for": "attacker", "leave": "ford", "points": 3}))
    model = battle.side(0)[0]
    game = put(battle, at_the_ford(model, 0))
    game.answer(Answer("leave"))
    assert battle.models[model.id].where == ESCAPED
    assert points(battle, 0).total == 3


HOUSES = [piece(f"house-{n}", "building", [12 * n, 20, 12 * n + 6, 26], floors=1) for n in (1, 3)]


@pytest.mark.parametrize(("dice", "found"), [((6, 6), True), ((6, 5), False)])
def test_a_place_is_searched_once_and_the_last_holds_it_for_certain(dice, found):
    tokens = [{"kind": "idol", "hidden-in": "building", "carried": True}]
    scenario = mission({"bring": "idol", "points": 1}, tokens=tokens, terrain=HOUSES, markers=[])
    game = Game.start(scenario, 1)
    while not (game.pending and game.battle.clock.round):
        take_decision(game, "quick") if game.pending else game.step()
    battle = game.battle.copy()
    first, second = battle.side(0)[:2]
    put(battle, first.moved((15, 23)), dice=dice)
    assert bool(battle.markers) == found
    put(battle, second.moved((14, 22)))
    put(battle, second.moved((39, 23)))
    assert [marker.carrier for marker in battle.markers.values()] == [(second, first)[found].id]


@pytest.mark.parametrize("placed_by", ["seed", "players"])
def test_tokens_keep_their_distances(placed_by):
    tokens = [{"kind": "shard", "count": 4, "placed-by": placed_by, "from-edges": 10, "apart": 8}]
    shards = list(begun(mission(tokens=tokens, markers=[])).markers.values())
    assert len(shards) == 4
    assert all(10 < shard.at[0] < 50 and 10 < shard.at[1] < 38 for shard in shards)
    assert min(a.footprint.gap(b.footprint) for a in shards for b in shards if a is not b) >= 8


@pytest.mark.parametrize(("die", "ends"), [(6, True), (5, False)])
def test_a_roll_may_end_the_game(die, ends):
    lasting = {"for": "defender", "when": "end-of-game", "wins": True}
    battle = begun(mission(lasting, ending={"roll-from": 4, "ends-on": 10}))
    battle.note("", battle.clock.but(round=4))
    game = running(battle, CloseRound())
    with rolling(game, die):
        while battle.agenda and not battle.result:
            game.step()
    assert (battle.result and battle.result.winner) == (1 if ends else None)


@pytest.mark.parametrize("system", GAMES)
def test_a_force_deploys_at_its_place_and_away_from_the_enemy(system):
    seats = (
        {"role": "attacker", "deploy": "west", "within": 14},
        {"role": "defender", "deploy": "table", "from-enemy": 20},
    )
    battle = begun(
        mission(
            system=system,
            seats=seats,
            **{"set-up": {"deploys-first": "attacker", "in-turns": False}},
        )
    )
    assert len(battle.on_table()) == len(battle.models)
    assert max(model.at[0] for model in battle.side(0)) < 14
    assert min(a.gap(b) for a in battle.side(0) for b in battle.side(1)) >= 20 - 1e-6


@pytest.mark.parametrize("seed", range(4))
def test_a_defender_who_may_stand_anywhere_stands_between_the_attacker_and_his_goal(seed):
    battle = begun(load_scenario("breakthrough"), seed)
    (goal,) = (goal for goal in battle.gather(Goals(0)) if isinstance(goal, Reach))
    attackers, defenders = (
        median(model.footprint.gap(goal.area.ground) for model in battle.side(side))
        for side in (0, 1)
    )
    assert defenders < attackers - 10


@pytest.mark.parametrize("system", GAMES)
def test_reserves_come_on_by_their_edge_in_their_round(system):
    seats = [
        seat | {"deploy": edge, "within": 12}
        for seat, edge in zip(ROLES, ("south", "north"), strict=True)
    ]
    reserves = [{"for": "defender", "starts-on": 7, "from-round": 2, "by": "east"}]
    game = Game.start(mission(system=system, seats=seats, reserves=reserves), 1)
    arrivals = {}
    while not game.over and game.battle.clock.round < 3:
        for model in game.battle.side(1) if game.battle.clock.round else ():
            arrivals.setdefault(model.id, (game.battle.clock.round, model.at[0]))
        take_decision(game, "quick") if game.pending else game.step()
    late = [x for round, x in arrivals.values() if round == 2]
    assert len(late) > len(arrivals) / 2
    assert min(late) > 50
    assert not [model for model in game.battle.force(1) if model.where == RESERVE]


@pytest.mark.parametrize("system", GAMES)
@pytest.mark.parametrize("by", ["own-zone", "east"])
def test_a_home_zone_stays_where_it_is_while_reserves_come_on(system, by):
    seats = [
        seat | {"deploy": edge, "within": 12}
        for seat, edge in zip(ROLES, ("south", "north"), strict=True)
    ]
    reserves = [{"for": "defender", "starts-on": 7, "by": by}]
    game = Game.start(mission(system=system, seats=seats, reserves=reserves), 1)
    homes = set()
    while not (game.battle.clock.round and game.battle.side(1)):
        take_decision(game, "quick") if game.pending else game.step()
        homes |= {site.area.ground for site in sites(game.battle, "own-zone", 1)}
    [home] = homes
    assert by == "east" or all(model.footprint.within(6, home) for model in game.battle.side(1))


@pytest.mark.parametrize("place", ["own-zone", "enemy-zone", "own-edge"])
def test_a_side_cannot_deploy_by_where_it_deploys(place):
    seats = ROLES[0] | {"deploy": place}, ROLES[1]
    with pytest.raises(BadInput, match=r"forces\[1\].deploy: .* depends on where it deploys"):
        mission(seats=seats, reserves=[{"starts-on": 4}])


@pytest.mark.parametrize("system", GAMES)
def test_a_model_that_a_file_places_has_its_last_wound(system):
    start = {"models": [{"id": "a1", "at": [20, 10], "wounds": 0}]}
    assert [model.wounds for model in mission(system=system, start=start).placed] == [1]


@pytest.mark.parametrize("system", GAMES)
@pytest.mark.parametrize("verb", [{"slay": "any"}, {"hold": "chest"}, {"reach": "ford"}])
def test_a_heavy_penalty_does_not_make_the_computer_shun_points(system, verb):
    battle = begun(mission({"hold": "ford", "points": 1}, verb | {"points": -100}, system=system))
    tactics = tactics_for(battle.scenario.system)
    stakes = Stakes(battle, 0, Quick().weights(tactics), tactics.strength)
    assert stakes.point > 0
    assert [goal.points for goal in stakes.goals if isinstance(goal, Hold | Reach)] == [1]


@pytest.mark.parametrize("system", GAMES)
def test_the_ledger_adds_up_in_every_game(system):
    goals = {"hold": "chest", "within": 12, "points": 2}, {"slay": "any", "points": 1}
    game = Game.start(mission(*goals, system=system, ending={"rounds": 3}), 2)
    battle = play_out(game, ("quick", "quick")).battle
    for side in (0, 1):
        lines = points_by_source(battle, side)
        assert set(lines) <= {"Objectives", "Casualties"}
        assert sum(lines.values()) == battle.result.score[side]
    assert sum(battle.result.score)


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ({"reach": "fort", "wins": True}, r"goals\[1\].reach: no zone.*'fort'.*ford"),
        ({"for": "atacker", "reach": "ford", "wins": True}, "no force has the role.*attacker"),
        ({"reach": "ford"}, "pays nothing"),
        ({"reach": "ford", "hold": "ford", "points": 1}, "a goal of its own"),
        ({"reach": "ford", "count": 99, "wins": True}, "nobody can meet it: it takes 99"),
        ({"reach": "ford", "count": "120%", "wins": True}, "more than all"),
        ({"bring": "ford", "to": "south", "wins": True}, "no marker or token"),
        ({"hold": "ford", "from-round": 500, "points": 1}, "starts in round 500"),
        ({"reach": "own-edge", "wins": True}, "won before anyone moves"),
        ({"for": "attacker", "wins": True}, "won before anyone moves"),
        ({"when": "end-of-game", "wins": True}, "nobody can win"),
        ({"slay": "elite", "points": 1}, "no sort of model"),
        ({"deed": "topple", "points": 1}, "no deed"),
    ],
)
def test_a_goal_that_cannot_work_is_refused_with_the_cause(goal, cause):
    with pytest.raises(BadInput, match=cause):
        mission(goal)


def test_a_goal_that_nobody_can_walk_to_is_reported():
    rock = piece("rock", "rock", [24, 18, 36, 30])
    goal = {"hold": "cave", "points": 1}
    cave = {"id": "cave", "outline": rectangle(28, 22, 32, 26)}
    assert not out_of_reach(mission(goal, zones=[cave], markers=[]))
    (warning,) = out_of_reach(mission(goal, zones=[cave], markers=[], terrain=[rock]))
    assert "Nobody can get to Cave" in warning


@pytest.mark.parametrize("name", catalogue.bundled(MISSIONS))
def test_every_goal_of_a_template_is_in_reach(name):
    assert not out_of_reach(load_scenario(name))


def test_a_template_is_played_in_the_living_forest_by_one_more_line(tmp_path):
    path = tmp_path / "mixed.toml"
    path.write_text((MISSIONS / "break-point.toml").read_text() + "[rules.living-forest]\n")
    battle = play_out(Game.start(load_scenario(path), 1), ("quick", "quick")).battle
    assert any(rule.startswith("living-forest.") for event in battle.events for rule in event.rules)
    assert battle.result.reason == "goal"


def test_a_playtest_reports_by_role():
    report = birnam_json("playtest", "defend-the-find", "--games", "2", "--jobs", "1")
    assert set(report["by_role"]) == {"attacker", "defender"}
    assert sum(share["count"] for share in report["by_role"].values()) == 2


@pytest.mark.parametrize("name", catalogue.bundled(MISSIONS))
def test_a_position_from_a_mission_keeps_the_mission(name):
    game = Game.start(scenario := load_scenario(name), 1)
    while not (game.pending and game.battle.clock.round):
        take_decision(game, "quick") if game.pending else game.step()
    again = read_scenario(position(game))
    assert again.clauses == scenario.clauses
    resumed = Game.start(again, 1)
    resumed.advance()
    assert resumed.battle.gather(Goals(0)) == game.battle.gather(Goals(0))


@pytest.mark.parametrize("name", ["defend-the-find", "hidden-treasure", "surprise-attack"])
def test_names_in_any_case_and_with_spaces_play_the_same_game(name, tmp_path):
    def typed(found):
        return found[1] + found[2].replace("-", " ").title()

    keys = "first-seat|deploys-first|picks-zone|for|hold|bring|to|only|turn-of|hidden-in|deploy"
    text = re.sub(
        rf"^((?:{keys}) = )(.*)", typed, (MISSIONS / f"{name}.toml").read_text(), flags=re.M
    )
    (tmp_path / "typed.toml").write_text(text)
    clean, loose = (begun(load_scenario(each)) for each in (name, tmp_path / "typed.toml"))
    assert loose.models == clean.models
    assert loose.gather(Goals(0)) == clean.gather(Goals(0))


@pytest.mark.parametrize("system", ["mordheim", "trench-crusade"])
def test_a_side_that_has_all_gone_by_its_goal_is_not_wiped_out(system):
    battle = begun(mission({"for": "attacker", "leave": "ford", "points": 3}, system=system))
    last, *rest = battle.side(0)
    game = put(battle, at_the_ford(last, 0), *(model.but(where=ESCAPED) for model in rest))
    game.answer(Answer("leave"))
    assert (battle.result.winner, battle.result.score) == (0, (3 * (len(rest) + 1), 0))


@pytest.mark.parametrize("system", GAMES)
def test_the_computer_claims_a_marker_in_every_game(system):
    box = {"id": "box", "at": [30, 13]}
    goal = {"claim": "box", "tested": True, "wins": True}
    game = Game.start(mission(goal, system=system, markers=[box], ending={"rounds": 6}), 1)
    assert play_out(game, ("quick", "quick")).battle.result.reason == "goal"
