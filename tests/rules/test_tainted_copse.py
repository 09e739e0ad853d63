"""The scenario's clauses, each at its boundary, and whole games on other tables."""

import pytest

from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.engine.queries.display import Debrief
from sim.engine.table.legality import faults
from sim.engine.turns import RollForFirstTurn
from sim.files.scenarios import load_scenario
from sim.players.computer import computer, play_out, take_decision
from sim.rules.living_forest import RollForSection
from sim.systems.mordheim.endings import GiveUp, RoutTest
from sim.systems.mordheim.fights import Fights
from sim.systems.mordheim.melee import Strike
from sim.systems.mordheim.movement import ChooseMoves, DeclareCharges
from sim.systems.mordheim.turn import BeginCombat, Recover
from tests.systems.mordheim.skirmish import ROADS, go, man, offered, play, skirmish, state
from tests.tables import assert_apart, facts, piece, rolling, rules_named

SWAMP = piece("mire", "swamp", [12, 14, 18, 26])
FAR = man(44, 24)
LOST = man(1, 1, where="casualty")
GONE = man(1, 1, where="escaped", ld=10)


def copse(ours, theirs=(FAR,), terrain=(), fights=(), **options):
    rules = {"tainted-copse": options, "living-forest": {}}
    return skirmish(ours, theirs, [*ROADS, *terrain], rules, fights)


def bundled(seed, *settings):
    return Game.start(load_scenario("tainted-copse", settings), seed)


@pytest.mark.parametrize("layout", ["file", "seeded", "players"])
def test_copse_terrain_is_mostly_forest_with_a_road_mid_edge(layout):
    game, placers = bundled(4, f"layout={layout}"), []
    game.advance()
    while game.pending.key == "place-terrain":
        placers.append(game.pending.side)
        take_decision(game, "quick")
        game.advance()
    battle = game.battle
    assert placers == ([0, 1] * 7 if layout == "players" else [])
    assert (len(battle.pieces("forest")), len(battle.pieces("swamp"))) == (11, 3)
    assert [road.at[0] for road in battle.pieces("road")] == [24, 24]
    assert "copse.terrain" in rules_named(battle)
    assert_apart(battle)


def test_copse_deploy_is_wholly_on_the_own_road():
    game = bundled(1)
    game.advance()
    west, *_ = game.battle.terrain["south-road"].shape.bounds
    edge = west + game.battle.models["a1"].footprint.radius
    assert game.pending.allows(go("a1", (edge, 1), how="deploy"))
    assert not game.pending.allows(go("a1", (edge - 0.01, 1), how="deploy"))
    assert not game.pending.allows(go("a1", (24, 47), how="deploy"))
    assert "copse.deploy" in rules_named(game.battle)


def test_copse_first_turn_goes_to_the_higher_roll_and_ties_roll_again():
    battle = copse([man(24, 3)])
    step = battle.scenario.system.opening(battle)[-1]
    assert step == RollForFirstTurn("copse.first-turn")
    play(battle, step, dice="4 4 2 3")
    assert battle.clock.first == 1


def test_copse_swamp_quarters_speed_and_bars_charges():
    battle = copse([man(12, 20), man(11, 16)], [man(15, 16)], [SWAMP])
    game = play(battle, ChooseMoves(0, True))
    assert game.pending.allows(go("a1", (13, 20)))
    assert not game.pending.allows(go("a1", (13.01, 20)))
    assert "charge b1" not in offered(game, "a1")
    play(battle, ChooseMoves(0, True), dice="2", answers=["charge b1 by a2"])
    assert battle.events[-1].kind == "failed-charge"
    assert "copse.swamp" in battle.events[-1].rules


def test_copse_swamp_takes_a_stuck_model_after_its_rounds():
    battle = copse([man(11, 20), man(3, 3)], terrain=[SWAMP])
    play(battle, ChooseMoves(0, True), dice="1 1", answers=[go("a1", (12.5, 20))])
    play(battle, Recover(0))
    assert state(battle, "a1") == "stuck"
    play(battle, Recover(0))
    assert state(battle, "a1") == "casualty"


@pytest.mark.parametrize(
    ("x", "dice", "result"), [(10, "3", "standing"), (10, "4", "stuck"), (9.99, "", "stuck")]
)
def test_copse_swamp_gives_up_a_model_to_a_strong_friend_within_2(x, dice, result):
    battle = copse([man(13, 20, marks=["stuck"]), man(x, 20)], terrain=[SWAMP])
    play(battle, BeginCombat(0), dice=dice)
    assert state(battle, "a1") == result


@pytest.mark.parametrize(
    ("at", "escapes"),
    [((24, 39.5), True), ((24, 39.49), False), ((24, 1), False), ((5, 47), False)],
)
def test_copse_escape_is_by_the_edge_of_the_enemys_road(at, escapes):
    game = play(copse([man(*at), man(3, 3)]), ChooseMoves(0, True))
    assert ("escape" in offered(game, "a1")) == escapes


def test_copse_escape_needs_half_rounded_up_and_is_no_loss():
    battle = copse([man(22, 46), man(26, 46), man(3, 3)])
    play(battle, ChooseMoves(0, True), answers=["escape by a1"])
    assert not battle.result
    play(battle, RoutTest(0), ChooseMoves(0, True), answers=["escape by a2"])
    assert (battle.result.winner, battle.result.reason, battle.result.score) == (
        0,
        "escape",
        (2, 0),
    )
    assert "copse.escape" in rules_named(battle)


@pytest.mark.parametrize(("dice", "winner"), [("3 4", None), ("4 4  3", 1)])
def test_copse_rout_borrows_no_leadership_from_the_escaped(dice, winner):
    battle = copse([GONE, man(3, 3), man(5, 3), LOST])
    play(battle, RoutTest(0), dice=dice)
    assert (battle.result and battle.result.winner) == winner
    assert "copse.rout" in rules_named(battle)


def test_copse_rout_counts_the_escaped_in_the_size_of_the_warband():
    battle = copse([GONE, GONE, man(3, 3), man(5, 3), LOST])
    play(battle, RoutTest(0), dice="")
    assert not battle.result


def test_copse_rout_fleeing_off_the_enemys_road_is_no_escape_and_an_empty_side_loses():
    battle = copse([man(24, 46, marks=["fleeing"]), GONE, LOST])
    play(battle, DeclareCharges(0), dice="1 2  3 3  3")
    assert state(battle, "a1") == "casualty"
    assert (battle.result.winner, battle.result.reason) == (1, "wipeout")


def test_copse_experience_has_three_awards():
    ours = [man(10, 10), man(3, 3, hero=True), man(5, 3), LOST]
    battle = copse(ours, [man(11, 10, marks=["stunned"])], fights=["a1 b1"])
    play(battle, Strike("a1"), dice="2  3 3")
    assert [text.split()[0] for _, text in battle.gather(Debrief(0))[1:]] == [
        "+3",
        "+1",
        "+1",
        "dead",
    ]
    assert "copse.experience" in rules_named(battle)


@pytest.mark.parametrize(
    ("hero", "dice", "award"),
    [
        (False, "2", "dead"),
        (False, "3", "+1 experience: survives"),
        (True, "1 1", "dead"),
        (True, "1 5", "dead"),
        (True, "2 2", "+1 experience: survives"),
        (True, "6 1", "+1 experience: survives"),
        (True, "6 6", "+2 experience: survives, against the odds; 1 advance"),
        # Multiple Injuries never kill or capture: those rolls are made again.
        (True, "1 6  1  1 1  6 1  2 1  3 3", "+1 experience: survives"),
        (True, "2 1  2  3 3  6 6", "+2 experience: survives, against the odds; 1 advance"),
    ],
)
def test_copse_experience_one_who_is_out_of_action_rolls_to_survive(hero, dice, award):
    battle = copse([man(3, 3), man(1, 1, where="casualty", hero=hero)])
    play(battle, GiveUp(0), dice=dice)
    assert dict(battle.gather(Debrief(0)))["A2"] == award


def test_copse_experience_dies_with_a_hero_but_lives_on_in_a_group():
    battle = bundled(1).battle
    hero, *others = battle.force(0)
    group = [model for model in others if model.profile.group == "Warrior"]
    fallen = [model.but(where="casualty") for model in (hero.marked("kills", 2), *group)]
    battle.note("", *fallen)
    play(battle, GiveUp(0), dice="1 1 " + "1 " * (len(group) - 1) + "3")
    awards = dict(battle.gather(Debrief(0)))
    assert awards[hero.name] == "dead"
    assert awards[group[0].profile.group].startswith(f"+1 experience: 1 of {len(group)} survive")


def test_undo_brings_back_a_fight_that_a_swap_ended():
    woods = piece("east", "forest", [34, 20, 42, 28]), piece("west", "forest", [8, 22, 12, 26])
    battle = copse([man(13.7, 24), man(3, 3)], [man(14.7, 24)], woods, ["a1 b1"])
    game = play(battle, ChooseMoves(0, True), RollForSection("east", 1, 2), ChooseMoves(0, True))
    before = facts(battle)
    with rolling(game, 5):
        game.answer(Answer("done"))
        game.advance()
    assert "living-forest.engulf" in rules_named(battle)
    assert not battle.state(Fights).pairs
    game.undo()
    assert battle.state(Fights).pairs
    assert (facts(battle)[:3], battle.events) == (before[:3], before[4])


@pytest.mark.parametrize("player", ["quick", "random"])
def test_walled_in_warbands_draw_at_the_round_cap(player):
    walls = piece("w1", "wall", [0, 7, 48, 8]), piece("w2", "wall", [0, 40, 48, 41])
    scenario = copse([man(0, 0)] * 3, [man(0, 0)] * 3, walls).scenario
    battle = play_out(Game.start(scenario, 1), (player, player)).battle
    assert (battle.result.winner, battle.result.reason, battle.clock.round) == (None, "time", 30)


@pytest.mark.parametrize(
    "settings",
    [
        ("forces.1.roster=undead", "layout=seeded"),
        ("forces.2.roster=undead", "layout=players", "terrain.12.kind=ruin"),
    ],
)
def test_other_warbands_and_tables_stay_legal(settings):
    game = bundled(2, "rules.happenings.on=4", *settings)
    game.advance()
    while game.pending:
        assert not list(faults(game.battle))
        take_decision(game, ("quick", "random")[game.pending.side])
        game.advance()
    assert game.battle.result


@pytest.mark.parametrize(("ws", "charges"), [(2, False), (6, True)])
def test_the_computer_charges_a_guard_only_on_good_odds(ws, charges):
    battle = copse([man(24, 36, ws=ws, s=ws - 1)], [man(24, 42, "sword", "dagger", ws=4, s=4)])
    battle.record("round", "", battle.clock.but(round=3))
    assert (
        computer("quick")(play(battle, DeclareCharges(0))).answer.offer == "charge b1"
    ) == charges
