"""Every row of the chart. Dice run: the D6, the D66, any victim, then the row's own."""

import pytest

from sim.engine.dice import row_for
from sim.engine.goals import Dangers
from sim.engine.offers import Answer
from sim.engine.queries.display import Debrief, Notes, Standing, Zones
from sim.engine.table.legality import faults
from sim.engine.turns import BeginTurn, EndTurn
from sim.rules.happenings.rule import CHART
from sim.systems.mordheim.blows import to_hit
from sim.systems.mordheim.checks import chance_to_pass, pace, stat
from sim.systems.mordheim.fights import opponents
from sim.systems.mordheim.melee import Strike
from sim.systems.mordheim.movement import ChooseMoves
from sim.systems.mordheim.shooting import aims, why_not_shoot
from sim.systems.mordheim.turn import BeginCombat, BeginRecovery, BeginShooting
from tests.systems.mordheim.skirmish import ROADS, go, man, play, skirmish, state
from tests.tables import piece, rules_named

WOOD, SWAMP = piece("wood", "forest", [12, 14, 20, 26]), piece("mire", "swamp", [12, 14, 20, 26])
FAR = man(40, 24)
QUIET = "2"


def finds_of(battle):
    return [row for row in battle.gather(Debrief(0)) if row[0] != "Out of action"]


def wild(ours, theirs=(FAR,), terrain=(), fights=(), **options):
    return skirmish(ours, theirs, terrain, {"happenings": options}, fights)


def happen(battle, number, dice="", **more):
    game = play(battle, BeginRecovery(0), dice=f"1 {number // 10} {number % 10} {dice}", **more)
    assert not list(faults(battle))
    cards = [event.headline for event in battle.events if event.headline]
    assert any(card.rule == f"Random happening · {number}" and card.story for card in cards)
    return game


def need(battle):
    return to_hit(battle, battle.models["a1"], battle.models["b1"])[0]


def test_the_chart_has_all_36_rows():
    rolls = sorted(roll for rolls in CHART for roll in rolls)
    assert rolls == [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]


def test_happenings_roll_on_a_1_and_happenings_repeat():
    battle = wild([man(5, 5)])
    play(battle, BeginRecovery(0), dice=QUIET)
    assert not rules_named(battle)
    happen(battle, 22)
    assert rules_named(battle) == {"happenings.roll"}
    happen(battle, 66)
    assert rules_named(battle) == {"happenings.roll", "happenings.repeat"}
    assert [name for name, _ in finds_of(battle)] == ["Happening 22", "Happening 66"]


def test_without_repeat_there_is_one_happening():
    battle = wild([man(5, 5)], repeat=False)
    happen(battle, 22)
    play(battle, BeginRecovery(0), dice="")


def test_a_row_that_finds_nothing_is_rolled_again():
    battle = wild([man(5, 5)])
    play(battle, BeginRecovery(0), dice="1  2 4  3 2  1 6  5 4")
    assert battle.events[-1].headline.rule.endswith("54")


@pytest.mark.parametrize(
    ("dice", "name", "number"),
    [
        ("1 1  6 6  1 2  1", "Clay Soldier", 2),
        ("3 3  1", "Bear", 1),
        ("3 4  3", "Boar", 3),
        ("4 5  3", "Marauder", 4),
        ("5 6  2", "Monkey Warrior", 3),
    ],
)
def test_11_to_15_bring_a_pack(dice, name, number):
    battle = wild([man(24, 24)], [man(26, 24)])
    happen(battle, 13, f"{dice} 1", answers=["anywhere"])
    assert [model.profile.group for model in battle.side(None)] == [name] * number


def test_happenings_creatures_are_placed_by_the_edge_far_from_warriors_and_together():
    battle = wild([man(24, 30)], [man(26, 24)])
    game = happen(battle, 11, "3 4  2  1")
    r = game.pending.offers[0].piece.footprint.radius

    def allowed(x, y):
        return game.pending.allows(Answer("place", None, ((x, y),)))

    assert game.pending.side == 0
    assert allowed(5, 42 - r) and not allowed(5, 41.99 - r)
    assert allowed(24, 42.51 + r) and not allowed(24, 42.5 + r)
    game.answer(Answer("place", None, ((5, 45),)))
    game.advance()
    assert allowed(7 + 2 * r, 45) and not allowed(7.01 + 2 * r, 45)
    assert "happenings.creatures" in rules_named(battle)


def test_42_a_champion_hunts_the_nearest_warrior_just_before_its_players_turn():
    battle = wild([man(24, 30), man(3, 3)], [man(26, 24)])
    happen(battle, 42, "1", answers=[Answer("place", None, ((24, 46),))])
    play(battle, BeginTurn(1))
    assert battle.models["wild-1"].at == (24, 46)
    play(battle, BeginTurn(0))
    assert battle.models["wild-1"].at == pytest.approx((24, 38), abs=1e-3)
    play(battle, BeginTurn(0), dice="1  3 1 1 1  2 5")
    assert state(battle, "a1") == "casualty"
    assert not battle.models["wild-1"].has("charged")


def test_16_calls_a_henchman_from_each_warband():
    battle = wild([man(5, 5), man(7, 5), man(9, 5, special=["animal"])], [FAR, man(42, 24)])
    happen(battle, 16, "4 4  3 4")
    assert (state(battle, "a2"), state(battle, "b2")) == ("casualty", "standing")


def test_21_slows_everyone_for_its_turns():
    battle = wild([man(5, 5)])
    happen(battle, 21, "2")
    a1 = battle.models["a1"]
    play(battle, EndTurn())
    assert (pace(battle, a1), chance_to_pass(battle, a1, "i"), need(battle)) == (2, 1 / 6, 5)
    assert "Spores" in battle.gather(Standing(0))[-1]
    play(battle, EndTurn())
    assert (pace(battle, a1), need(battle)) == (4, 4)


@pytest.mark.parametrize(("dice", "words"), [("3 4  2 3", "15 crowns"), ("4 4", "will leave")])
def test_23_a_purse(dice, words):
    battle = wild([man(5, 5), man(7, 5)])
    happen(battle, 23, dice)
    assert words in finds_of(battle)[0][1]


@pytest.mark.parametrize(("x", "roll"), [(12, 5), (11.99, 4)])
def test_24_midges_spoil_blows_struck_from_a_swamp(x, roll):
    battle = wild([man(x, 20)], terrain=[SWAMP])
    happen(battle, 24)
    assert need(battle) == roll


def test_25_a_haunted_swamp_drives_out_and_keeps_out():
    battle = wild([man(13, 20), man(15, 22, special=["fear"]), man(21, 20)], terrain=[SWAMP])
    happen(battle, 25, "4 4  1 2")
    assert battle.models["a1"].at == pytest.approx((10, 20))
    play(battle, ChooseMoves(0, True), dice="2  4 4  1 1", answers=[go("a3", (19.5, 20))])
    assert state(battle, "a3") == "fleeing" and battle.models["a3"].at[0] > 22


def test_26_a_boar_charges_a_stray_8_from_anyone():
    battle = wild([man(16, 20), man(25, 20)], terrain=[WOOD])
    happen(battle, 26)
    (boar,) = opponents(battle, battle.models["a1"])
    assert boar.has("charged") and boar.profile.fearless
    assert not row_for(26, CHART).needs(wild([man(16, 20), man(24.99, 20)], terrain=[WOOD]))


@pytest.mark.parametrize(
    ("dice", "result", "foe", "finds"),
    [
        ("1", "standing", "Angry Oak", 0),
        ("2", "standing", "Snapping Plant", 0),
        ("3  3 4", "standing", None, 0),
        ("3  4 4  1", "knocked-down", None, 0),
        ("3  4 4  5", "stunned", None, 0),
        ("3  4 4  6", "casualty", None, 0),
        ("4  4 4  1", "stunned", None, 0),
        ("4  4 4  2", "knocked-down", None, 0),
        ("4  4 4  3", "standing", None, 0),
        ("4  4 4  6", "standing", None, 1),
        ("5", "standing", None, 1),
    ],
)
def test_31_a_hero_within_2_of_a_forest(dice, result, foe, finds):
    battle = wild([man(9.5, 20), man(9.49, 16, hero=True)], terrain=[WOOD])
    happen(battle, 31, dice)
    assert state(battle, "a1") == result
    assert [m.name for m in opponents(battle, battle.models["a1"])] == [foe] * bool(foe)
    assert len(finds_of(battle)) == finds


def test_32_thorns_strike_now_and_in_each_own_recovery_and_let_models_leave():
    battle = wild([man(16, 20), man(12.5, 16)], terrain=[WOOD])
    happen(battle, 32, "3")
    assert play(battle, ChooseMoves(0, True)).pending.allows(go("a1", (20, 20)))
    play(battle, BeginRecovery(1), dice=QUIET)
    play(battle, BeginRecovery(0), dice=f"4 1 {QUIET}")
    assert state(battle, "a1") == "knocked-down"
    assert battle.gather(Dangers(battle.models["a1"])) and battle.gather(Zones())
    assert "Thorns" in battle.gather(Notes(battle.terrain["wood"]))[-1]


def test_33_a_well_keeps_a_model_out_of_reach_until_it_climbs_out():
    battle = wild([man(5, 5)], [man(6, 5, "bow", special=["large"])], fights=["a1 b1"])
    happen(battle, 33, "3")
    assert not list(aims(battle, battle.models["b1"]))
    play(battle, BeginRecovery(1), dice=f"4 {QUIET}")
    assert state(battle, "a1") == "trapped"
    play(battle, BeginRecovery(0), dice=f"3 {QUIET}")
    assert state(battle, "a1") == "standing"


@pytest.mark.parametrize(("die", "result"), [("3", "standing"), ("4", "casualty")])
def test_34_takes_whoever_is_closest_to_the_biggest_swamp(die, result):
    battle = wild([man(5, 5), man(8, 20)], terrain=[piece("pool", "swamp", [2, 2, 4, 4]), SWAMP])
    happen(battle, 34, die)
    assert state(battle, "a2") == result


def test_35_hail_troubles_those_in_the_open():
    battle = wild([man(5, 5), man(16, 20)], terrain=[WOOD])
    happen(battle, 35, "1 5")
    assert need(battle) == 5
    assert to_hit(battle, battle.models["a2"], battle.models["b1"])[0] == 4
    play(battle, EndTurn(), BeginRecovery(1), dice=f"6  6 1  5  {QUIET}")
    assert (need(battle), state(battle, "a1")) == (6, "knocked-down")
    play(battle, EndTurn())
    assert need(battle) == 4


@pytest.mark.parametrize(("special", "result"), [([], "knocked-down"), (["animal"], "casualty")])
def test_36_a_snare(special, result):
    battle = wild([man(5, 5), man(16, 20, special=special)], terrain=[WOOD])
    happen(battle, 36)
    assert state(battle, "a2") == result


def test_41_a_wolfs_bite_brings_a_fever():
    battle = wild([man(5, 5, w=3)])
    happen(battle, 41, "1")
    play(battle, BeginCombat(0), dice="3 3 4  1")
    play(battle, BeginRecovery(0), dice=f"1 {QUIET}")
    assert battle.models["a1"].wounds == 1
    play(battle, BeginRecovery(0), dice=f"6 {QUIET}")
    assert not battle.models["a1"].has("feverish")


def test_44_a_storm_takes_shots_and_powder():
    ours = [man(5, 5, "bow"), man(5, 7, "short bow"), man(21, 9, "pistol")]
    battle = wild(ours, [man(24, 6)])
    happen(battle, 44, "1")
    play(battle, BeginShooting(0), dice="3  4 3  3")
    needs = [[shot.need for shot in aims(battle, battle.models[id])] for id in ("a1", "a2")]
    assert needs == [[6], [5]]
    assert why_not_shoot(battle, battle.models["a3"]) == "damp powder"
    play(battle, EndTurn())
    assert not list(aims(battle, battle.models["a2"]))


def test_44_a_storm_widens_bogs_and_puts_out_fires():
    battle = wild([man(8, 20), man(8, 17)], terrain=[SWAMP])
    happen(battle, 51)
    happen(battle, 44, "1")
    assert not battle.terrain["mire"].marks and not row_for(51, CHART).needs(battle)
    moves = go("a2", (10.99, 17)), go("a1", (11.1, 20))
    play(battle, ChooseMoves(0, True), dice="1 1", answers=moves)
    assert state(battle, "a1") == "stuck"


@pytest.mark.parametrize(("die", "result"), [("3", "standing"), ("4", "knocked-down")])
def test_45_roots(die, result):
    battle = wild([man(5, 5), man(39, 24)], fights=["a2 b1"])
    happen(battle, 45, die)
    assert state(battle, "a1") == result


def test_46_boughs_fall_on_a_1_from_then_on():
    battle = wild([man(5, 5)])
    happen(battle, 46)
    play(battle, EndTurn(), BeginRecovery(0), dice=f"2 {QUIET}")
    play(battle, EndTurn(), BeginRecovery(1), dice=f"1 4 3 1 {QUIET}")
    assert state(battle, "b1") == "knocked-down"


def test_51_fire_burns_those_who_stay_and_frightens_those_who_come():
    battle = wild([man(16, 20), man(9.5, 20), man(9.49, 16)], terrain=[WOOD])
    happen(battle, 51)
    play(battle, BeginShooting(0), dice="4 1  4")
    assert [state(battle, id) for id in ("a1", "a2")] == ["knocked-down", "standing"]
    play(battle, ChooseMoves(0, True), dice="4 4", answers=[go("a3", (12.5, 16))])
    assert battle.models["a3"].at[0] < 12


@pytest.mark.parametrize(("die", "result"), [("3", "standing"), ("4", "knocked-down")])
def test_52_a_killer_may_fall(die, result):
    battle = wild([man(5, 5)], [man(6, 5, marks=["stunned"]), FAR], fights=["a1 b1"])
    happen(battle, 52)
    play(battle, Strike("a1"), dice=die)
    assert state(battle, "a1") == result


def test_53_a_scream_hurts_within_8_and_moves_with_its_piece():
    battle = wild([man(3.5, 20, "gromril armour", w=2), man(3.49, 16)], terrain=[WOOD])
    happen(battle, 53, "2 6")
    assert (battle.models["a1"].wounds, need(battle)) == (1, 5)
    battle.record("drift", "", battle.terrain["wood"].moved((17, 20)))
    assert need(battle) == 4
    play(battle, EndTurn(), EndTurn())
    assert not battle.terrain["wood"].marks


def test_61_pieces_vanish_but_never_a_road():
    battle = wild([man(16, 20), man(14, 20)], terrain=[WOOD, *ROADS])
    happen(battle, 61, "3  3 4")
    assert list(battle.terrain) == ["south", "north"]
    assert (state(battle, "a1"), state(battle, "a2")) == ("standing", "casualty")


def test_65_wearies_the_armoured():
    dead = man(9, 5, "heavy armour", special=["dead"])
    battle = wild([man(5, 5, "light armour"), man(7, 5, "shield"), dead])
    happen(battle, 65, "6")
    lines = [(stat(battle, m, "m"), stat(battle, m, "ld")) for m in battle.side(0)]
    assert lines == [(3, 6), (4, 7), (4, 7)]
