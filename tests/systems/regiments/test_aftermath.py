"""Giving Ground, Restraint, pursuit, and the Panic that comes of them."""

import gzip
import math
from pathlib import Path

import pytest

from sim.engine.offers import Answer
from sim.files.saves import open_save
from sim.players.computer import take_decision
from sim.systems.regiments.aftermath import Aftermath
from sim.systems.regiments.charges import DeclareCharges
from sim.systems.regiments.editions import COMBAT, MOVEMENT, SHOOTING
from sim.systems.regiments.fights import Fights
from sim.systems.regiments.flight import KeepFleeing, Panic
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.nerve import leadership
from sim.systems.regiments.shooting import Shoot
from sim.systems.regiments.units import Mark, regiment
from tests.regiments import EIGHTH, FAR, OLD, battle_of, hero, log, mark, play, unit
from tests.tables import assert_apart, piece

BOTH = pytest.mark.parametrize("system", [OLD, EIGHTH])
LOCKED = (("a1", "b1"),)
GIVES, FALLS_BACK, BREAKS = (1, 1), (3, 3), (6, 6)
"""Break tests at Leadership 7, having lost by 2."""
PASS, FAIL = (3, 4), (4, 4)


def near(*values):
    return pytest.approx(values, abs=1e-4)


def in_phase(battle, phase):
    battle.note("", battle.clock.but(phase=phase))
    return battle


def combat(system=OLD, y=20, friends=(), allies=(), terrain=(), fights=LOCKED, **winner):
    """Winners face north at Losers, who are 5" wide and 2" deep. `friends` are the losers'."""
    south = [unit(20, y, name="Winners", **winner), *allies]
    north = [unit(20, y, 180, name="Losers"), *friends, FAR]
    return in_phase(battle_of(system, south, north, terrain, fights=fights), COMBAT)


def settle(battle, dice, answers=(), winners=("a1",), losers=("b1",)):
    game = play(battle, Aftermath(winners, losers, 2, ()), dice=dice, answers=answers)
    assert_apart(battle)
    return game


def front(battle, id):
    return regiment(battle, id).front


def fights(battle):
    return battle.state(Fights).pairs


# Giving Ground


@pytest.mark.parametrize(("y", "left"), [(44, 10), (44.01, 0)])
def test_giving_ground_over_the_table_edge_destroys_a_unit(y, left):
    battle = combat(y=y)
    settle(battle, GIVES, ["chase"])
    assert regiment(battle, "b1").size == left
    assert fights(battle) == (LOCKED if left else ())


def test_friends_by_the_edge_panic_at_a_unit_that_is_driven_over_it():
    battle = combat(y=45, friends=[unit(30, 47, 180, count=5)])
    settle(battle, (*GIVES, *PASS), ["chase"])
    assert "destroyed. Men pass a Panic test." in log(battle)


@pytest.mark.parametrize(
    "behind",
    [{"friends": [unit(20, 22.75, 180)]}, {"terrain": [piece("tor", "rock", [10, 22.75, 30, 25])]}],
)
def test_it_gives_as_much_ground_as_there_is(behind):
    battle = combat(**behind)
    settle(battle, GIVES, ["chase"])
    assert [front(battle, "a1"), front(battle, "b1")] == [near(20, 20.75)] * 2
    assert fights(battle) == LOCKED


def test_a_friend_that_stops_it_short_of_the_edge_saves_it():
    battle = combat(y=44.5, friends=[unit(20, 47, 180, count=5)])
    settle(battle, GIVES, ["chase"])
    assert front(battle, "b1") == near(20, 45)


@pytest.mark.parametrize(("enemy", "y"), [(25, 22), (24.5, 21.5)])
def test_it_stops_an_inch_from_another_enemy(enemy, y):
    battle = combat(allies=[unit(20, enemy, 180)])
    settle(battle, GIVES, ["chase"])
    assert front(battle, "b1") == near(20, y)


def test_with_no_room_at_all_it_stays_locked():
    battle = combat(friends=[unit(20, 22, 180)])
    settle(battle, GIVES, ["chase"])
    assert (front(battle, "b1"), fights(battle)) == (near(20, 20), LOCKED)
    assert "cannot break contact" in log(battle)


@pytest.mark.parametrize("winners", [("a1", "a2"), ("a2", "a1")])
def test_fought_on_two_sides_it_goes_diagonally_and_both_follow(winners):
    both = (*LOCKED, ("a2", "b1"))
    battle = combat(allies=[unit(17.5, 22.5, 90)], fights=both, count=14, files=7)
    settle(battle, GIVES, ["chase", "chase"], winners)
    step = math.sqrt(2)
    assert (*front(battle, "b1"), regiment(battle, "b1").facing) == near(20 + step, 20 + step, 180)
    assert set(fights(battle)) == set(both)


def test_a_follower_goes_as_far_as_it_can():
    battle = combat(allies=[unit(24, 22, count=1)], count=18, files=9)
    settle(battle, GIVES, ["chase"])
    assert (front(battle, "a1"), fights(battle)) == (near(20, 21), ())


def test_fought_in_front_and_rear_it_is_surrounded():
    both = (*LOCKED, ("a2", "b1"))
    battle = combat(allies=[unit(20, 22, 180)], fights=both)
    settle(battle, GIVES, ["chase", "chase"], ("a1", "a2"))
    assert (front(battle, "b1"), fights(battle)) == (near(20, 20), both)


# Restraint


def test_a_winner_that_does_not_follow_up_may_reform():
    battle = combat()
    game = settle(battle, (*GIVES, *PASS), ["stay"])
    assert (game.pending.key, front(battle, "a1"), fights(battle)) == ("free-reform", (20, 20), ())


@pytest.mark.parametrize(("test", "held"), [(PASS, True), (FAIL, False)])
def test_a_warbands_ranks_do_not_help_it_to_restrain(test, held):
    battle = combat(count=15, special=["warband"])
    assert leadership(battle, regiment(battle, "a1"))[0] == 9
    game = settle(battle, GIVES)
    assert game.pending.offer("stay").hint == "Leadership 7"
    battle = combat(count=15, special=["warband"])
    settle(battle, (*GIVES, *test), ["stay"])
    assert (fights(battle) == ()) == held


@pytest.mark.parametrize(("special", "value"), [(["warband"], 10), ([], 9)])
def test_a_warbands_ranks_raise_only_a_warband_characters_leadership(special, value):
    chief = hero(joins="men", stats={"ld": 8}, special=special)
    battle = battle_of(OLD, [unit(20, 20, count=14, special=["warband"]), chief])
    assert leadership(battle, regiment(battle, "a1"))[0] == value


@pytest.mark.parametrize(
    ("system", "dice", "y"), [(OLD, PASS, 20), (OLD, (*FAIL, 2, 3), 25), (EIGHTH, (), 20)]
)
def test_only_in_the_old_world_does_declining_an_overrun_take_a_test(system, dice, y):
    battle = battle_of(system, [unit(20, 20)])
    game = play(battle, Aftermath(("a1",), (), 0, ("a1",)), dice=dice, answers=["stay"])
    assert front(battle, "a1") == near(20, y)
    assert bool(game.pending) == (y == 20)  # Those who stay may reform.


@BOTH
def test_a_unit_that_has_pursued_this_turn_reforms_untested(system):
    battle = combat(system)
    mark(battle, "a1", Mark.PURSUED, 5)
    assert settle(battle, (*BREAKS, 3, 3)).pending.key == "free-reform"
    battle = battle_of(system, [unit(20, 20)])
    mark(battle, "a1", Mark.PURSUED, 5)
    assert play(battle, Aftermath(("a1",), (), 0, ("a1",))).pending.key == "free-reform"


def test_a_winner_picks_which_loser_to_go_after():
    north = [unit(20, 20, 180, name="Firm"), unit(25, 20, 180, name="Shaky")]
    battle = battle_of(OLD, [unit(22.5, 20, 0, 20, 10)], north, fights=[*LOCKED, ("a1", "b2")])
    game = settle(battle, (*GIVES, *BREAKS), losers=("b1", "b2"))
    assert [o.label for o in game.pending.open()] == ["Follow up Firm", "Pursue Shaky", "Restrain"]


@pytest.mark.parametrize(("pursuit", "caught"), [((3, 3), True), ((3, 2), False)])
@pytest.mark.parametrize("retreat", [(*FALLS_BACK, 6, 1), (*BREAKS, 3, 3)])
def test_a_pursuer_that_just_touches_its_quarry_catches_it(retreat, pursuit, caught):
    battle = combat()
    settle(battle, (*retreat, *pursuit), ["chase"])
    assert (bool(fights(battle)) or not regiment(battle, "b1").members) == caught


def test_a_pursuer_with_no_room_is_told_what_stops_it():
    battle = combat(allies=[unit(24, 21, count=1, name="Scout")], count=18, files=9)
    settle(battle, (*BREAKS, 6, 6, 3, 3), ["chase"])
    assert "Winners have no room to pursue: Scout would be in the way." in log(battle)


# Panic


@BOTH
def test_friends_test_before_a_pursuer_can_reach_them(system):
    battle = combat(system, friends=[unit(20, 25, 180)])
    settle(battle, (*BREAKS, *PASS, 6, 6, 3, 3), ["chase"])
    assert "Losers break. Men pass a Panic test. Winners will pursue Losers." in log(battle)
    assert fights(battle) == (("a1", "b2"),)


def test_friends_who_are_fled_through_test_before_the_pursuit():
    """They stand beyond 6", so the Break test itself does not alarm them."""
    battle = combat(friends=[unit(20, 28.1, 180)])
    settle(battle, (*BREAKS, 6, 6, *PASS, 5, 5), ["chase"])
    assert 'Losers flee 12". Men pass a Panic test. Winners pursue' in log(battle)
    assert fights(battle) == (("a1", "b2"),)


def test_the_goblins_test_when_the_trolls_break_beside_them(tmp_path):
    packed = Path(__file__).with_name("no-panic.birnam.gz").read_bytes()
    (tmp_path / "save").write_bytes(gzip.decompress(packed))
    game = open_save(tmp_path / "save").game
    broke = [event.text for event in game.battle.events].index("Trolls break.")
    game.go_back(broke)
    game.advance()
    said = [event.text for event in game.battle.events[broke:] if not event.quiet]
    assert said[0] == "Trolls break."
    assert said[1].startswith(("Goblins pass a Panic test", "Goblins panic"))
    take_decision(game, "quick")


def test_losses_from_fleeing_through_an_enemy_after_combat_bring_no_panic():
    battle = combat(allies=[unit(20, 23.5, 180, count=5)])
    dice = (*FALLS_BACK, *PASS, 6, 6, 1, 1, 1, 1, 4, 4, 4, 4, 4, 4)
    settle(battle, dice, ["stay"])
    assert (regiment(battle, "b1").size, regiment(battle, "b1").fleeing) == (6, False)


@pytest.mark.parametrize(("started", "flees"), [(19, False), (20, True)])
def test_a_unit_makes_one_flight_a_phase(started, flees):
    battle = combat()
    battle.note("", regiment(battle, "b1").but(started=started))
    settle(battle, (*FALLS_BACK, *PASS, 4, 4), ["stay", "stay"])
    play(battle, Panic("b1"), dice=FAIL)
    assert (front(battle, "b1"), regiment(battle, "b1").fleeing) == (near(20, 24), flees)


@pytest.mark.parametrize(("system", "again", "y"), [(OLD, (), 21), (EIGHTH, (2, 2), 25)])
def test_a_unit_that_has_just_fled_runs_no_further_from_a_charge(system, again, y):
    battle = in_phase(battle_of(system, [unit(20, 10)], [unit(20, 15, 180), FAR]), MOVEMENT)
    battle.note("", regiment(battle, "b1").but(started=20))
    play(battle, Panic("b1"), dice=(*FAIL, 2, 2))
    play(battle, DeclareCharges(0), dice=(*again, 1, 1), answers=[Answer("charge b1", "a1-3")])
    assert front(battle, "b1") == near(20, y)


@pytest.mark.parametrize(("system", "test"), [(OLD, ()), (EIGHTH, PASS)])
def test_only_in_8th_do_chargers_test_for_losses_to_stand_and_shoot(system, test):
    north = [unit(20, 15, 180, count=3, equipment=["crossbow"])]
    battle = in_phase(battle_of(system, [unit(20, 10)], north), MOVEMENT)
    dice = (6, 6, 6, 5, 5, 5, *test, 6, 6)
    play(battle, DeclareCharges(0), dice=dice, answers=[Answer("charge b1", "a1-3"), "shoot"])
    assert (regiment(battle, "a1").size, fights(battle)) == (7, LOCKED)


def test_a_charger_tests_again_once_its_charge_is_over():
    battle = in_phase(battle_of(OLD, [unit(20, 10)], [unit(20, 19, 180)]), MOVEMENT)
    play(battle, DeclareCharges(0), dice=(1, 1), answers=[Answer("charge b1", "a1-3"), "hold"])
    play(battle, Panic("a1"), dice=PASS)


@pytest.mark.parametrize(("count", "test"), [(5, PASS), (4, ())])
def test_a_destroyed_unit_counts_the_strength_that_it_began_the_phase_with(count, test):
    south = [unit(x, 10, count=n, equipment=["crossbow"]) for x, n in ((17, 1), (23, 4))]
    north = [unit(20, 20, 180, count), unit(27, 20, 180)]
    battle = in_phase(battle_of(OLD, south, north), SHOOTING)
    play(battle, Shoot("a1", "b1"), dice=(5, 5))
    play(battle, Shoot("a2", "b1"), dice=(*[5] * 8, *test))
    assert not regiment(battle, "b1").members


def test_a_unit_cut_down_blow_by_blow_still_alarms_its_friends():
    south = [unit(20, 20, count=4, stats={"i": 5}), hero(joins="men", stats={"i": 4})]
    north = [unit(20, 20, 180, 5), unit(27, 22, 180)]
    battle = in_phase(battle_of(OLD, south, north, fights=LOCKED), COMBAT)
    play(battle, Fight(("a1",)), dice=(*[5] * 10, *PASS), answers=["unit"])
    assert "pass a Panic test" in log(battle)


@BOTH
def test_friends_that_are_fled_through_on_the_way_off_the_table_test(system):
    battle = battle_of(system, [unit(20, 13, 180), unit(20, 9, count=5), unit(50, 10)])
    mark(battle, "a1", Mark.FLEEING)
    battle.note("", regiment(battle, "a1").but(front=(20, 11.5)))
    play(battle, KeepFleeing("a1"), dice=(6, 6, *PASS))
    assert "off the table. Men pass a Panic test." in log(battle)


@pytest.mark.parametrize(("x", "test"), [(31, PASS), (31.01, ())])
def test_a_unit_that_flees_the_field_alarms_those_near_where_it_left(x, test):
    battle = battle_of(OLD, [unit(20, 10, 180), unit(x, 2)])
    mark(battle, "a1", Mark.FLEEING)
    play(battle, KeepFleeing("a1"), dice=(6, 6, *test))
    assert not regiment(battle, "a1").members
