"""Champions and characters: who falls, whom blows and shots may pick out, and challenges."""

import pytest

from sim.engine.offers import Answer
from sim.players.computer import take_decision
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.nerve import leadership
from sim.systems.regiments.shooting import Shoot, aim
from sim.systems.regiments.turn import Refresh
from sim.systems.regiments.units import Mark, regiment
from sim.systems.regiments.victory import points
from tests.regiments import EIGHTH, OLD, battle_of, hero, log, mark, play, step_once, unit

FIGHT = Fight(("a1",))
IDLE = {"stats": {"a": 0}}
BOSS = {"name": "Boss", "stats": {"a": 0, "ld": 9}}
LOCKED = [("a1", "b1")]


def test_a_champion_stands_in_front_and_has_one_more_attack():
    battle = battle_of(OLD, [unit(20, 20, champion={})], [unit(20, 20, 180, **IDLE)], fights=LOCKED)
    assert regiment(battle, "a1").members.index("a1-10") == 2
    assert [dice for _, dice, _ in step_once(battle, FIGHT, *[1] * 11)] == [9, 2]


def test_a_champion_shoots_with_his_own_skill():
    bows = unit(20, 10, count=5, equipment=["warbow"], champion={"stats": {"bs": 4}})
    battle = battle_of(OLD, [bows], [unit(20, 15, 180)])
    assert step_once(battle, Shoot("a1", "b1"), *[1] * 5) == [("to hit", 4, 4), ("to hit", 1, 3)]


def shot_at(*north, shots=5):
    return battle_of(OLD, [unit(20, 10, count=shots, files=shots, equipment=["warbow"])], north)


def test_a_champion_falls_last_and_counts_with_his_unit():
    battle = shot_at(unit(20, 15, 180, 4, champion=BOSS), shots=3)
    step_once(battle, Shoot("a1", "b1"), *[4] * 6)
    assert regiment(battle, "b1").members == ("b1-4",)
    assert points(battle, 0).total == 20


def test_shots_do_not_reach_a_character_among_five():
    battle = shot_at(unit(20, 15, 180, 5), hero(joins="men"), shots=7)
    step_once(battle, Shoot("a1", "b1"), *[4] * 14)
    assert regiment(battle, "b1").members == ("b2",)


def test_with_fewer_he_shares_the_hits_that_are_left_over():
    battle = shot_at(unit(20, 15, 180, 2), hero(joins="men", stats={"t": 5}))
    rolls = step_once(battle, Shoot("a1", "b1"), *[4] * 5, *[1] * 5)
    assert rolls[1:] == [("to wound", 4, 4), ("to wound", 1, 6)]


@pytest.mark.parametrize(("x", "y", "target"), [(26, 16, False), (26.01, 16, True), (24, 13, True)])
def test_a_lone_character_beside_his_troops_is_shot_only_if_he_is_nearest(x, y, target):
    battle = shot_at(unit(20, 15, 180), hero(x, y, 180))
    assert bool(aim(battle, regiment(battle, "a1"), regiment(battle, "b2"))) == target


def against_a_boss(*south, system=OLD, **boss):
    north = [unit(20, 20, 180, champion=BOSS | boss, **IDLE)]
    return battle_of(system, south, north, fights=LOCKED)


def test_only_those_in_base_contact_strike_a_champion_and_the_excess_is_lost():
    battle = against_a_boss(unit(20, 20, count=5))
    rolls = step_once(battle, FIGHT, *[4] * 6, 1, 1, answers=["at b1-10"])
    assert [dice for _, dice, _ in rolls] == [3, 3, 2]
    assert (regiment(battle, "b1").size, "Boss falls" in log(battle)) == (9, True)
    assert ("Wounds", 1, 0) in battle.events[-1].scores.rows


LORD = hero(joins="men", name="Lord", stats={"a": 8, "i": 9, "w": 2})


@pytest.mark.parametrize("system", [OLD, EIGHTH])
@pytest.mark.parametrize(("wounds", "score"), [(1, 1), (4, 4), (8, 6)])
def test_a_challenge_scores_up_to_five_for_overkill(wounds, score, system):
    battle = against_a_boss(unit(20, 20, **IDLE), LORD, system=system)
    dice = [*[4] * wounds, *[1] * (8 - wounds), *[4] * wounds]
    step_once(battle, FIGHT, *dice, answers=["challenge a2", "accept b1-10"])
    assert ("Wounds", score, 0) in battle.events[-1].scores.rows
    assert (regiment(battle, "b1").size, regiment(battle, "a1").duellist) == (9, "")


def test_a_challenge_goes_on_and_nobody_else_strikes_the_pair():
    battle = against_a_boss(unit(20, 20, count=4), LORD, stats={"a": 1})
    step_once(battle, FIGHT, *[1] * 13, answers=["challenge a2", "accept b1-10"])
    step_once(battle, Refresh(1))
    rolls = step_once(battle, FIGHT, *[1] * 13)
    assert [dice for _, dice, _ in rolls] == [8, 4, 1]
    assert "Lord strikes Rival Boss" in log(battle)
    assert "Boss strikes Lord" in log(battle)


def test_one_who_refuses_gives_no_attacks_or_leadership():
    battle = against_a_boss(unit(20, 20, **IDLE), LORD, stats={"a": 3, "ld": 9})
    mark(battle, "b1", Mark.BLESSED)
    step_once(battle, FIGHT, *[1] * 8, answers=["challenge a2", "refuse"])
    assert leadership(battle, regiment(battle, "b1"))[0] == 7
    assert not regiment(battle, "b1").has(Mark.BLESSED)


def test_a_lone_model_or_a_grail_knight_cannot_refuse():
    alone = battle_of(OLD, [unit(20, 20, **IDLE), LORD], [hero(20, 20, 180, **IDLE)], fights=LOCKED)
    sworn = against_a_boss(unit(20, 20, **IDLE), LORD, special=["grail vow"])
    for battle in (alone, sworn):
        step_once(battle, FIGHT, *[1] * 8, answers=["challenge a2"])
        assert "accepts the challenge" in log(battle)


def test_the_other_side_may_challenge_if_the_first_does_not():
    game = play(against_a_boss(unit(20, 20, **IDLE), LORD), FIGHT, answers=[Answer("none")])
    assert (game.pending.key, game.pending.side) == ("challenge", 1)


def test_the_computer_sends_a_champion_against_a_lord_and_not_its_wizard():
    wizard = hero(joins="men", spells=["fireball"], points=200, stats={"w": 2})
    north = [unit(20, 20, 180, champion={}), wizard]
    battle = battle_of(OLD, [unit(20, 20), LORD], north, fights=LOCKED)
    game = play(battle, FIGHT, answers=["challenge a2"])
    take_decision(game, "quick")
    assert "Hero accepts" not in log(battle)
