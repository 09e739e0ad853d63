"""Each special rule that changes a test, a reaction or a move, with its dice."""

import pytest

from sim.engine.errors import Refused
from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.players.computer import take_decision
from sim.systems.regiments.aftermath import Aftermath
from sim.systems.regiments.charges import Charge, Declare, DeclareCharges, why_not_charge
from sim.systems.regiments.distances import charge_range
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.flight import KeepFleeing, Panic, Rally, panic_tests_nearby
from sim.systems.regiments.manoeuvres import Advance, allowance
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.movement import BeginMoves
from sim.systems.regiments.nerve import leadership, rank_bonus
from sim.systems.regiments.reacting import React
from sim.systems.regiments.shooting import ChooseShots, Shoot
from sim.systems.regiments.turn import CompulsoryMoves, Start
from sim.systems.regiments.units import Mark, regiment
from sim.systems.regiments.victory import still_to_yield
from tests.regiments import EIGHTH, OLD, battle_of, hero, log, mark, play, step_once, unit
from tests.tables import piece, rolling, scenario_of

FAIL, PASS = (6, 6), (1, 1)
IDLE = {"stats": {"a": 0}}
RIDERS = {"type": "heavy cavalry", "count": 5, "stats": {"m": 7}}
BANNER = {"special": ["battle standard"]}


def men(battle, id="a1"):
    return regiment(battle, id)


def facing(ours=None, theirs=None, gap=8, system=OLD, friends=()):
    south = [unit(20, 20, **ours or {}), *friends]
    north = [unit(20, 20 + gap, 180, **theirs or {})]
    return battle_of(system, south, north, fights=[("b1", "a1")] * (not gap))


def rule(*names, **more):
    return {"special": list(names), **more}


@pytest.mark.parametrize(
    ("special", "test", "dice"),
    [
        ("immune to psychology", "Panic", ()),
        ("frenzy", "Panic", ()),
        ("grail vow", "Panic", ()),
        ("undead", "Panic", ()),
        ("veteran", "Panic", (*FAIL, *PASS)),
        ("mark of chaos undivided", "Panic", (*FAIL, *PASS)),
        ("valour of ages", "Panic from losses", (*FAIL, *PASS)),
        ("valour of ages", "Panic from flight", (*FAIL, *PASS)),
        ("cold blooded", "Panic from losses", (6, 4, 3)),
    ],
)
def test_those_who_do_not_panic(special, test, dice):
    battle = facing(rule(special))
    play(battle, Panic("a1", test=test), dice=dice)
    assert men(battle).front == (20, 20)


def test_valour_of_ages_is_no_help_when_a_friend_breaks():
    battle = facing(rule("valour of ages"))
    play(battle, Panic("a1"), dice=(*FAIL, 2, 2))
    assert "fall back" in log(battle)


@pytest.mark.parametrize(
    ("x", "bearer", "ours", "dice"),
    [
        (35, BANNER, {}, (*FAIL, *FAIL)),
        (35.01, BANNER, {}, FAIL),
        (41, rule("battle standard", "large target"), {}, (*FAIL, *FAIL)),
        (30, BANNER, rule("levies"), FAIL),
    ],
)
def test_the_battle_standard_re_rolls_a_rally_in_its_range(x, bearer, ours, dice):
    battle = facing(ours, friends=[hero(x, 20, **bearer)])
    mark(battle, "a1", Mark.FLEEING)
    step_once(battle, Rally("a1"), *dice)


def lose(battle, *dice, margin=2, answers=(), charged=()):
    step_once(battle, Aftermath(("b1",), ("a1",), margin, charged), *dice, answers=answers)
    return log(battle)


@pytest.mark.parametrize(
    ("dice", "answers", "fate"),
    [
        ((*FAIL, *PASS), [], "Give Ground"),
        ((3, 4), ["keep"], "Fall Back"),
        ((3, 4, *FAIL), ["again"], "break"),
    ],
)
def test_the_battle_standard_re_rolls_a_break_test_and_the_second_stands(dice, answers, fate):
    battle = facing(gap=0, friends=[hero(30, 20, **BANNER)])
    assert fate in lose(battle, *dice, answers=[*answers, "chase"])


def test_a_veteran_does_not_re_roll_a_break_test():
    assert "break" in lose(facing(rule("veteran"), gap=0), *FAIL, answers=["chase"])


@pytest.mark.parametrize(("ours", "fate"), [({}, "break"), (rule("terror"), "Fall Back")])
def test_terror_shakes_the_losers(ours, fate):
    assert fate in lose(facing(ours, rule("terror"), 0), 3, 4, answers=["chase"])


@pytest.mark.parametrize(("special", "left"), [(["undead"], 7), (["undead", "indomitable (2)"], 9)])
def test_the_unstable_crumble(special, left):
    battle = facing(rule(*special), gap=0)
    assert "Unbreakable" in lose(battle, margin=3, answers=["chase"])
    assert men(battle).size == left


def test_the_undead_do_not_march():
    battle = facing(rule("undead"), gap=20)
    assert allowance(battle, men(battle)) == (4, 4)


@pytest.mark.parametrize(
    ("charged", "spent", "fate"), [(1, 0, "Give"), (0, 0, "Fall"), (1, 1, "Fall")]
)
def test_a_shieldwall_stands_a_charge_once(charged, spent, fate):
    battle = facing(rule("shieldwall", equipment=["shield"]), gap=0)
    mark(battle, "a1", Mark.SHIELDWALL_SPENT, spent)
    assert f"must {fate}" in lose(battle, 3, 4, answers=["chase"], charged=("b1",) * charged)
    assert men(battle).has(Mark.SHIELDWALL_SPENT) == bool(charged)


def test_frenzy_must_pursue_and_ends_with_a_lost_round():
    battle = facing(rule("frenzy"), rule("frenzy"), 0)
    assert "will follow" in lose(battle, *PASS)
    assert (men(battle).has(Mark.BEATEN), men(battle, "b1").has(Mark.BEATEN)) == (True, False)


@pytest.mark.parametrize(("system", "dice", "charges"), [(OLD, (), True), (EIGHTH, PASS, False)])
def test_frenzy_must_charge(system, dice, charges):
    battle = facing(rule("frenzy"), system=system)
    play(battle, DeclareCharges(0), dice=dice, answers=["done"])
    assert ("declare a charge" in log(battle)) == charges


@pytest.mark.parametrize(
    ("broken", "friend", "tests"),
    [
        ([], [], True),
        (["peasantry"], ["knight's vow"], False),
        ([], ["knight's vow"], True),
        (["levies"], [], False),
        (["levies"], ["levies"], True),
        (["largely insignificant"], ["largely insignificant"], False),
        (["goblins"], ["ignore goblin panic"], False),
        (["ignore goblin panic"], ["ignore goblin panic"], True),
    ],
)
def test_whose_fate_brings_panic(broken, friend, tests):
    battle = facing(rule(*broken), friends=[unit(28, 20, special=friend)])
    assert bool(panic_tests_nearby(battle, men(battle), 10, "broke")) == tests


@pytest.mark.parametrize(("x", "value"), [(31, 9), (31.01, 7)])
def test_peasants_follow_knights_and_yield_no_trophy(x, value):
    knights = unit(x, 20, special=["knight's vow"], stats={"ld": 9})
    battle = facing(rule("peasantry", equipment=["standard"]), friends=[knights])
    assert leadership(battle, men(battle))[0] == value
    assert still_to_yield(battle, battle.force(0)[:10]) == 100


def test_levies_have_no_help_from_the_general():
    battle = facing(rule("levies"), friends=[hero(25, 20, stats={"ld": 9})])
    assert leadership(battle, men(battle))[0] == 7


@pytest.mark.parametrize(("x", "dice"), [(30, PASS), (30.01, ())])
def test_a_rallying_cry_reaches_as_far_as_its_leadership(x, dice):
    crier = hero(x, 20, name="Crier", **rule("rallying cry"))
    battle = facing(friends=[hero(60, 5, general=True), crier])
    mark(battle, "a1", Mark.FLEEING)
    play(battle, Start(0), dice=dice)
    assert men(battle).fleeing != bool(dice)


# Charges


@pytest.mark.parametrize(
    ("ours", "dice", "flees"),
    [
        ({}, (*FAIL, 3, 3), True),
        ({}, PASS, False),
        (rule("fear"), PASS, False),
        (rule("terror"), (), False),
        (rule("immune to psychology"), (), False),
    ],
)
def test_terror_tests_the_target_of_a_charge(ours, dice, flees):
    battle = facing(ours, rule("terror"))
    play(battle, Declare("b1", "a1", 0), React("b1", "a1"), dice=dice)
    assert men(battle).fleeing == flees


@pytest.mark.parametrize(("theirs", "dice"), [("terror", PASS), ("fear", ())])
def test_those_who_cause_fear_fear_only_terror(theirs, dice):
    step_once(
        facing(rule("fear", **IDLE), rule(theirs, count=15, **IDLE), 0), Fight(("a1",)), *dice
    )


def reactions(battle):
    return [offer.key for offer in play(battle, React("b1", "a1")).pending.open()]


@pytest.mark.parametrize(
    ("theirs", "gap", "may"), [(RIDERS, 7, True), (RIDERS, 6.9, False), ({}, 8, False)]
)
def test_who_may_counter_charge(theirs, gap, may):
    assert ("counter" in reactions(facing(rule("counter charge"), theirs, gap))) == may


def test_both_count_as_charging_after_a_counter_charge():
    battle = facing(rule("counter charge"), RIDERS, 10)
    play(battle, React("b1", "a1"), Charge("b1", "a1", 0), dice=(3, 1, 1), answers=["counter"])
    assert men(battle).front == pytest.approx((20, 24))
    assert engaged(battle, men(battle))
    assert [men(battle, id).count(Mark.CHARGED) for id in ("a1", "b1")] == [5, 7]


def test_fire_and_flee_shoots_and_runs_on_the_higher_die():
    bows = rule("fire & flee", equipment=["javelin"], count=2)
    assert "fire-and-flee" not in reactions(facing(bows, gap=3.9))
    battle = facing(bows, gap=4)
    play(battle, React("b1", "a1"), dice=(1, 1, 5, 2), answers=["fire-and-flee"])
    assert '2 shots, 0 hits, no harm. Men flee 5".' in log(battle)


def test_a_feigned_flight_rallies_at_once():
    battle = facing(rule("feigned flight"))
    play(battle, React("b1", "a1"), dice=(3, 3), answers=["flee", "stay"])
    assert (men(battle).fleeing, men(battle).block.centre) == (False, pytest.approx((20, 13)))


def test_the_evasive_fall_back_once_and_the_shots_follow():
    battle = facing(rule("evasive"), {"equipment": ["warbow"], "count": 1})
    rolls = step_once(battle, Shoot("b1", "a1"), 6, 2, 1, answers=["evade"])
    assert rolls[-1] == ("to hit", 1, 5)
    step_once(battle, Shoot("b1", "a1"), 1)


@pytest.mark.parametrize(("spent", "bonus"), [(0, 0), (1, 1)])
def test_a_first_charge_disrupts(spent, bonus):
    battle = facing(theirs=rule("first charge"), gap=5)
    mark(battle, "b1", Mark.FIRST_CHARGE_SPENT, spent)
    play(battle, Charge("b1", "a1", 0), dice=(1, 1))
    assert rank_bonus(battle, men(battle)) == bonus


def test_a_failed_charge_spends_the_first():
    battle = facing(theirs=rule("first charge"), gap=9)
    play(battle, Charge("b1", "a1", 0), dice=(1, 1))
    assert men(battle, "b1").has(Mark.FIRST_CHARGE_SPENT)


def test_the_finest_warhorses_re_roll_ones():
    battle = facing(rule("finest warhorses"), gap=10)
    assert charge_range(battle, men(battle), []).chance(10) == pytest.approx(1 - (29 / 36) ** 2)
    play(battle, Charge("a1", "b1", 0), dice=(1, 3, 6))
    assert engaged(battle, men(battle))


# Moves


@pytest.mark.parametrize(
    ("special", "far", "may"),
    [
        (["open order"], 4, True),
        (["open order"], 8, False),
        (["open order", "fast cavalry"], 8, True),
    ],
)
def test_open_order_pivots_after_a_move(special, far, may):
    battle = facing(rule(*special), gap=20)
    game = play(battle, Advance("a1", 0, far), BeginMoves(0))
    assert bool(game.pending and game.pending.offer("pivot", "a1-3")) == may
    if may:
        with pytest.raises(Refused, match="90°"):
            game.answer(Answer("pivot", "a1-3", (), 91))
        game.answer(Answer("pivot", "a1-3", (), 90))
        game.advance()
        assert (men(battle).facing, game.pending) == (90, None)


def test_in_8th_fast_cavalry_reform_before_and_after_moving():
    battle = facing(rule("fast cavalry"), gap=20, system=EIGHTH)
    game = play(battle, BeginMoves(0), answers=[Answer("reform", "a1-3", (), 90, 5)])
    for answer in (
        game.pending.offer("move", "a1-3").order("a1-3", 0, 8),
        Answer("reform", "a1-3", (), 0, 5),
    ):
        game.answer(answer)
        game.advance()
    assert (men(battle).facing, men(battle).block.centre) == (0, pytest.approx((28, 19)))


def test_the_drilled_redress_for_nothing_and_march_untested():
    battle = facing(rule("drilled"), gap=7.5)
    play(battle, BeginMoves(0), answers=[Answer("widen", "a1-3")])
    play(battle, Advance("a1", 0, 6))
    assert (men(battle).abreast, men(battle).front) == (6, pytest.approx((20, 26)))


@pytest.mark.parametrize(("state", "moves"), [(Mark.MOVED, True), (Mark.MARCHED, False)])
def test_a_reserve_move_follows_the_shooting(state, moves):
    battle = facing(rule("reserve move"), gap=20, friends=[unit(40, 20)])
    mark(battle, "a1", state)
    decision = play(battle, ChooseShots(0)).pending
    assert bool(decision) == moves
    if moves:
        assert (list(decision.models), decision.offer("move", "a1-3").allowance) == (["a1-3"], 4)


def test_a_chariot_is_wrecked_by_a_wood():
    chariot = unit(20, 10, count=1, type="heavy chariot", stats={"w": 4})
    battle = battle_of(OLD, [chariot], terrain=[piece("wood", "forest", [10, 11, 30, 30])])
    play(battle, Advance("a1", 0, 3), dice=(1, 3))
    assert battle.models["a1-1"].wounds == 1


def test_flight_loses_the_ladys_blessing():
    battle = facing(rule("blessings of the lady"))
    mark(battle, "a1", Mark.BLESSED)
    mark(battle, "a1", Mark.FLEEING)
    play(battle, KeepFleeing("a1"), dice=(1, 2))
    assert not men(battle).has(Mark.BLESSED)


# Before the battle


def until(key, special, system=OLD, seed=1):
    """A game of one such unit and two plain ones, played by the computer up to a decision."""
    armies = [unit(0, 0, special=special), unit(0, 0, name="Others")], [unit(0, 0)]
    forces = [{"roster": {"units": [entry for _, entry in army]}} for army in armies]
    game = Game.start(scenario_of(system=system, table=[72, 48], forces=forces), seed)
    game.advance()
    while game.pending.key != key:
        take_decision(game, "quick")
        game.advance()
    return game


def test_scouts_deploy_last_and_over_twelve_inches_from_the_enemy():
    game = until("scout", ["scouts"])
    x, y = men(game.battle, "b1").front
    with pytest.raises(Refused, match='12" from'):
        game.answer(Answer("place", None, ((x, y - 12.9),), 0))
    game.answer(Answer("place", None, ((x, y - 13.1),), 0))
    assert "ahead of its army" in why_not_charge(game.battle, men(game.battle))


@pytest.mark.parametrize(
    ("special", "system", "far"),
    [("vanguard", OLD, 4), ("vanguard", EIGHTH, 12), ("fast cavalry", EIGHTH, 12)],
)
def test_a_vanguard_moves_before_the_first_turn(special, system, far):
    game = until("manoeuvre", [special], system)
    move = game.pending.offer("move", "a1-3")
    assert (game.battle.clock.round, list(game.pending.models), move.allowance) == (
        0,
        ["a1-3"],
        far,
    )
    game.answer(move.order("a1-3", 0, far))
    game.advance()
    if not game.battle.clock.round:  # Fast Cavalry may still reform.
        game.answer(Answer("done"))
        game.advance()
    assert men(game.battle).has(Mark.BEGAN_AHEAD)


@pytest.mark.parametrize(
    ("system", "round", "dice", "arrives"),
    [
        (OLD, 1, (), False),
        (OLD, 2, (3,), False),
        (OLD, 2, (4,), True),
        (OLD, 5, (), True),
        (EIGHTH, 2, (3,), True),
    ],
)
def test_ambushers_roll_to_arrive(system, round, dice, arrives):
    game = until("lie-in-wait", ["ambushers"], system)
    game.answer(Answer("ambush"))
    game.advance()
    while not game.battle.clock.round:
        take_decision(game, "quick")
        game.advance()
    battle = game.battle.copy()
    battle.note("", battle.clock.but(round=round))
    game = play(battle, CompulsoryMoves(0), dice=dice)
    assert bool(game.pending) == arrives
    if arrives:
        with rolling(game):
            game.answer(Answer("place", None, ((3, 24),)))
        assert (men(battle).facing, *men(battle).front) == pytest.approx((90, 2, 24), abs=0.01)
        assert allowance(battle, men(battle)) == (4, 4)


@pytest.mark.parametrize("seed", range(4))
def test_an_army_that_prays_goes_second(seed):
    battle = until("manoeuvre", ["blessings of the lady"], seed=seed).battle
    assert (battle.clock.first, men(battle).has(Mark.BLESSED)) == (1, True)
