"""Attacks and their odds, activations, abilities, reactions, initiative and victory."""

from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest

from sim.engine.dice import Dice
from sim.engine.errors import BadInput, Refused
from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.files.scenarios import load_scenario
from sim.players.computer import take_decision
from sim.systems.warcry.attacks import Attack, AttackChoice
from sim.systems.warcry.initiative import RollInitiative
from sim.systems.warcry.state import Hand, Standings, hand
from sim.systems.warcry.victory import ScoreRound, verdict
from tests.tables import piece, running
from tests.warcry_tables import (
    HIT,
    block,
    do,
    go,
    lost,
    man,
    offered,
    play,
    reaches,
    scenario,
    table,
    weapon,
)

SWAMP = piece("mire", "swamp", [2, 2, 5.6, 8])


def duel(ours=None, theirs=None, **more):
    return table([man((5, 5), **ours or {})], [man((6.5, 5), **theirs or {})], **more)


@pytest.mark.parametrize(
    ("arms", "toughness", "terrain", "mean", "eight"),
    [
        (weapon(2, 1, 1, 2), 4, [], 1, 0),
        (weapon(3, 3, 1, 3), 3, [], F(5, 2), F(1, 216)),
        (weapon(4, 5, 2, 5), 3, [], F(22, 3), F(576, 1296)),
        (weapon(4, 4, 2, 3), 3, [SWAMP], F(14, 3), F(165, 1296)),
    ],
)
def test_the_known_odds_are_exact_and_every_roll_matches_them(
    arms, toughness, terrain, mean, eight
):
    battle = duel(
        {"weapons": [arms]}, {"toughness": toughness, "wounds": 30}, terrain=terrain
    ).battle
    odds = AttackChoice(battle.models["a1"], 0, battle.models["b1"]).strike(battle).odds
    assert sum(damage * chance for damage, chance in odds.items()) == mean
    assert sum(chance for damage, chance in odds.items() if damage >= 8) == eight
    rolled = Counter()
    for dice in product(range(1, 7), repeat=arms["attacks"]):
        twin = battle.copy()
        twin.dice = Dice(0, typed=dice)
        running(twin, Attack("a1", 0, "b1")).advance()
        rolled[lost(twin, "b1")] += F(1, 6 ** len(dice))
    assert rolled == odds


def test_an_engaged_fighter_attacks_only_those_within_an_inch():
    bow = [weapon(range=12)]
    for x, targets in ((7, [HIT]), (7.01, [HIT, "attack b2 1"])):
        game = table([man((5, 5), weapons=bow)], [man((x, 5)), man((5, 12))])
        assert [key for key in offered(game) if "attack" in key] == targets


def test_missiles_keep_their_minimum_range_and_spare_friends():
    bow = [weapon(range=12, min_range=3)]
    assert HIT not in offered(table([man((5, 5), weapons=bow)], [man((9, 5))]))
    assert HIT in offered(table([man((5, 5), weapons=bow)], [man((9.01, 5))]))
    assert HIT not in offered(table([man((5, 5), weapons=bow), man((12, 7))], [man((12, 5))]))


def test_the_sides_alternate_and_a_waiting_fighter_has_one_action_later():
    game = table([man((5, 5))], [man((20, 5))], alert=True)
    do(game, "wait")
    assert game.pending.side == 1
    go(game, (21, 5), model="b1")
    go(game, (22, 5), model="b1")
    assert game.pending.side == 0
    assert "wait" not in offered(game)
    go(game, (6, 5))
    assert game.over


def test_one_ability_an_activation_spends_a_whole_set():
    game = duel(sets=[(4, 2), (2, 5)])
    with pytest.raises(Refused, match="cannot pay"):
        do(game, "onslaught", amount=2)
    assert hand(do(game, "onslaught"), 0).sets == ((2, 5),)
    assert "rush" not in offered(game)
    assert lost(do(game, HIT, 4, 4, 4), "b1") == 3


def test_rush_adds_an_inch_and_respite_heals_the_value():
    game = table([man((5, 5)), man((5, 15))], sets=[(2, 1), (2, 5)])
    game.battle.note("", game.battle.models["a2"].but(wounds=10))
    do(game, "rush")
    assert reaches(game, (10, 5)) and not reaches(game, (10.01, 5))
    do(game, "end")
    assert do(game, "respite", model="a2").models["a2"].wounds == 15


def test_inspiring_presence_activates_a_friend_next():
    game = table([man((5, 5)), man((12, 5)), man((5, 12.01))], sets=[(3, 1)], alert=True)
    do(game, "inspiring-presence")
    do(game, "end")
    assert (game.pending.side, game.pending.models) == (0, ["a2"])


def test_reckoning_needs_half_down_and_gives_a_move_and_an_attack():
    game = table([man((5, 5)), man((5, 15))], [man((9, 5))], sets=[(4, 2)])
    assert "reckoning" not in offered(game)
    game.battle.note("", game.battle.models["a2"].but(where="casualty"))
    game = play(game.battle, *game.battle.agenda)
    do(game, "reckoning")
    assert not reaches(game, (7.01, 5))
    go(game, (7, 5))
    for _ in range(3):
        do(game, HIT, 4, 1)
    assert (lost(game.battle, "b1"), game.over) == (3, True)


@pytest.mark.parametrize(
    ("ability", "first", "second"), [("Rock-shattering Blow", 6, 3), ("Envenomed Weapons", 4, 3)]
)
def test_a_boost_lasts_for_one_attack(ability, first, second):
    game = duel({"abilities": [ability]}, sets=[(2, 1)])
    do(game, ability.lower().replace(" ", "-"))
    assert lost(do(game, HIT, 3, 6), "b1") == first
    assert lost(do(game, HIT, 3, 6), "b1") == first + second


def test_hammering_strikes_follows_a_wound():
    game = duel({"abilities": ["Hammering Strikes"]}, sets=[(2, 5)])
    assert "hammering-strikes" not in offered(game)
    do(game, HIT, 4, 1)
    do(game, "hammering-strikes")
    assert lost(do(game, HIT, 4, 1), "b1") == 1 + 4


def test_the_gaze_lowers_toughness_and_agile_climbers_climb_free():
    game = duel({"abilities": ["Gaze of the Idolarc"]}, sets=[(3, 1)])
    do(game, "gaze-of-the-idolarc")
    do(game, "frail b1")
    assert lost(do(game, HIT, 3, 2), "b1") == 1
    tower = block("tower", (10, 8, 14, 12), 5)
    game = table([man((9.5, 10), abilities=["Agile Climbers"])], terrain=[tower], sets=[(2, 1)])
    assert not reaches(game, (12, 10), 5)
    do(game, "agile-climbers")
    assert reaches(game, (12, 10), 5)


def test_hit_and_run_gives_two_bonus_actions():
    game = duel({"abilities": ["Hit and Run"]}, sets=[(4, 1)])
    do(game, "hit-and-run")
    assert offered(game) == ["move", "disengage"]
    go(game, (3, 5), key="disengage")
    for y in (9, 13, 17):
        go(game, (3, y))
    assert game.over


@pytest.mark.parametrize(
    ("dice", "back"), [((4, 4), 0), ((2, 4), 0), ((1, 4), 2), ((2, 3), 1), ((1, 1), 3)]
)
def test_counter(dice, back):
    game = duel(alert=True)
    do(game, HIT)
    assert game.pending.standing
    assert lost(do(game, "counter", *dice), "a1") == back


def test_two_reactions_use_up_a_fighter_and_the_curse_softens_blows():
    game = duel(theirs={"abilities": ["Curse of Jade"]}, alert=True)
    for _ in range(2):
        do(game, HIT)
        do(game, "curse-of-jade", 4, 6)
    assert (lost(game.battle, "b1"), game.over) == (6, True)


def test_take_cover_turns_criticals_into_hits():
    wall = block("wall", (8, 1, 9, 15), 1, "obstacle")
    game = table([man((5, 5), weapons=[weapon(range=12)])], [man((12, 5))], [wall], alert=True)
    do(game, HIT)
    assert lost(do(game, "take-cover", 6, 6, 4, 3), "b1") == 1 + 3


def test_strike_them_down_and_slippery():
    game = duel(alert=True)
    go(game, (3, 5), key="disengage")
    assert lost(do(game, "strike-them-down", 4, 5), "a1") == 5
    game = duel(theirs={"abilities": ["Slippery"]}, alert=True)
    do(game, HIT)
    do(game, "decline", 4, 1)
    do(game, "slippery")
    go(game, (9, 5), model="b1", key="disengage")
    assert HIT not in offered(game)


def test_singles_take_the_initiative_and_wild_dice_can_seize_it():
    dice = (1, 2, 3, 4, 6, 6, 1, 2, 3, 5, 5, 5)
    battle = duel().battle
    battle.note("", Hand(wild=1, id="1"))
    game = play(battle, RollInitiative(), dice=dice)
    assert game.pending.side == 0
    do(game, "raise 6")
    do(game, "single")
    do(game, "single")
    assert battle.state(Standings).initiative == 1
    assert (hand(battle, 0), hand(battle, 1)) == (Hand(((3, 6),), id="0"), Hand(((3, 5),), id="1"))


def test_a_set_takes_one_wild_die_and_an_old_tie_is_not_rolled_again():
    battle = duel().battle
    battle.note("", Hand(wild=1, id="0"))
    game = play(battle, RollInitiative(), dice=(*[1, 2, 3, 4, 6, 6] * 2, 5, 2))
    do(game, "raise 6")
    assert game.pending.offer("raise 6") is None
    do(game, "save")
    do(game, "save")
    assert (battle.state(Standings).initiative, hand(battle, 0).wild) == (0, 1)


def test_groups_deploy_on_their_points_and_the_shield_comes_in_round_two():
    game = Game.start(scenario([man(None)] * 3, [man(None)] * 3), 1)
    seen = {}
    while game.battle.clock.round < 3:
        game.advance()
        seen[game.battle.clock.round] = {m.id: m.at for m in game.battle.side(0)}
        asked = game.pending
        model = None if asked.passing else asked.models[0]
        game.answer(Answer((asked.passing or asked.open(model)[-1]).key, model))
    assert (sorted(seen[1]), sorted(seen[2])) == (["a1", "a3"], ["a1", "a2", "a3"])
    assert seen[2]["a2"][0] >= 27.5 and seen[2]["a3"][1] <= 2.5


def test_an_objective_is_taken_within_three_inches_and_kept():
    token = [{"id": "o", "kind": "objective", "at": [10, 10]}]
    battle = table([man((13.5, 10))], [man((6.49, 10))], markers=token).battle
    play(battle, ScoreRound())
    battle.note("", battle.models["a1"].moved((25, 10)))
    play(battle, ScoreRound())
    assert (verdict(battle).winner, verdict(battle).score) == (0, (2, 0))


def test_reaper_and_no_quarter():
    game = duel(theirs={"wounds": 1}, warcry={"victory": "reaper"})
    play(do(game, HIT, 4, 1), ScoreRound())
    assert verdict(game.battle).score == (1, 0)
    ours, theirs = [man((5, 5)), man((14.5, 15)), man((15.49, 5))], [man((7, 5))]
    assert verdict(table(ours, theirs, warcry={"victory": "no-quarter"}).battle).score == (1, 0)


def test_treasure_is_picked_up_slows_its_carrier_and_is_dropped():
    token = [{"id": "t", "kind": "treasure", "at": [10, 5]}]
    game = table([man((5, 5), move=6)], markers=token, warcry={"victory": "treasure-hunters"})
    with pytest.raises(Refused, match="may not end on"):
        go(game, (10, 5))
    go(game, (8.5, 5))
    assert verdict(do(game, "take 1")).score == (1, 0)
    assert reaches(game, (12.5, 5)) and not reaches(game, (12.51, 5))
    do(game, "drop")
    assert do(game, "place", path=((10, 5),)).markers["t"].carrier is None


@pytest.mark.parametrize(
    ("men", "cause"),
    [
        ([man(None, group="dagger")] * 2, "Sizes may differ by 1"),
        ([man(None, leader=True)] * 2, "all marked as leader"),
        ([man(None, abilities=["Slipery"])], "not a known"),
        ([man(None, weapons=[weapon(range=3, min_range=3)])], "min-range"),
    ],
)
def test_a_bad_roster_is_refused(men, cause):
    with pytest.raises(BadInput, match=cause):
        scenario(men)


def test_a_player_forms_battle_groups_that_stay_even():
    game = Game.start(scenario([man(None)] * 4), 0)
    game.advance()
    while (game.pending.key, game.pending.side) != ("form-groups", 0):
        take_decision(game, "quick")
        game.advance()
    do(game, "a2")
    assert not game.pending.offer("hammer"), "that would leave the Shield empty"
    do(game, "a3")
    do(game, "a1")
    do(game, "hammer")
    groups = [model.profile.group for model in game.battle.force(0)]
    assert groups == ["Hammer", "Hammer", "Shield", "Dagger"]
    do(game, "keep")
    assert game.pending.key != "form-groups" or game.pending.side == 1


def test_the_bundled_warbands_are_legal_and_cost_about_the_same():
    costs = []
    for force in load_scenario("sundered-scales").forces:
        profiles = [model.profile for model in force.models]
        assert 3 <= len(profiles) <= 15 and 1 <= sum(p.has("hero") for p in profiles) <= 3
        costs.append(sum(profile.points for profile in profiles))
    assert sorted(costs) == [940, 1000]  # Each is its own box.
