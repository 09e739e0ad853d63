"""Hills: sight across and from them, ranks that shoot, and the high ground."""

import pytest

from sim.players.computer import take_decision
from sim.systems.regiments.combat_odds import fighters_with
from sim.systems.regiments.hills import mostly_on_a_hill
from sim.systems.regiments.movement import ChooseMoves
from sim.systems.regiments.options import edition
from sim.systems.regiments.results import scores
from sim.systems.regiments.sight import look
from sim.systems.regiments.units import Mark, regiment
from sim.systems.regiments.volleys import shooters
from tests.regiments import EIGHTH, OLD, battle_of, mark, unit
from tests.tables import piece, running

HILL = [piece("down", "hill", [10, 10, 30, 20])]


def sees(battle, viewer="a1", target="b1"):
    return look(battle, regiment(battle, viewer), regiment(battle, target)).seen


@pytest.mark.parametrize("system", [OLD, EIGHTH])
@pytest.mark.parametrize(("front", "seen"), [(9.9, False), (10.1, True)])
def test_a_hill_hides_only_from_those_who_are_off_it(system, front, seen):
    battle = battle_of(system, [unit(20, front)], [unit(20, 26, 180)], HILL)
    assert sees(battle) == sees(battle, "b1", "a1") == seen


@pytest.mark.parametrize(("front", "seen"), [(11.9, False), (12.1, True)])
def test_a_unit_wholly_on_a_hill_sees_and_is_seen_over_others(front, seen):
    screen = unit(20, 24, count=15, files=15)
    battle = battle_of(OLD, [unit(20, front), screen], [unit(20, 30, 180)], HILL)
    assert sees(battle) == sees(battle, "b1", "a1") == seen


def test_it_does_not_see_over_another_on_the_hill():
    screen = unit(20, 17, count=15, files=15)
    assert not sees(battle_of(OLD, [unit(20, 13), screen], [unit(20, 30, 180)], HILL))


@pytest.mark.parametrize(("front", "shots"), [(8, 5), (15, 10)])
def test_two_ranks_shoot_from_a_hill(front, shots):
    battle = battle_of(OLD, [unit(20, front, count=15, equipment=["crossbow"])], terrain=HILL)
    assert len(list(shooters(battle, regiment(battle, "a1")))) == shots


def results(system, front, charged=False):
    """The two meet at `front`, with the first unit to the south."""
    forces = [unit(20, front)], [unit(20, front, 180)]
    battle = battle_of(system, *forces, HILL, fights=[("a1", "b1")])
    if charged:
        mark(battle, "a1", Mark.CHARGED, 5)
    fighters = fighters_with(battle, "a1")
    sides = [[each for each in fighters if each.unit.side == side] for side in (0, 1)]
    return scores(edition(battle), sides, (0, 0))


@pytest.mark.parametrize(
    ("front", "points"), [(20, [1, 0]), (18, [1, 0]), (15, [0, 0]), (12, [0, 1]), (25, [0, 0])]
)
def test_the_higher_front_rank_has_the_high_ground(front, points):
    assert [score["high ground"] for score in results(OLD, front)] == points


def test_in_8th_edition_only_a_charge_downhill_scores():
    assert results(EIGHTH, 20, charged=True)[0]["charging downhill"]
    assert not results(EIGHTH, 20)[0]["charging downhill"]
    assert not results(EIGHTH, 12, charged=True)[0]["charging downhill"]


def test_the_computer_takes_two_ranks_of_crossbows_up_a_hill():
    bows = unit(20, 6, count=10, equipment=["crossbow"])
    battle = battle_of(OLD, [bows], [unit(20, 38, 180, count=20)], HILL)
    game = running(battle, ChooseMoves(0))
    game.advance()
    take_decision(game, "quick")
    game.advance()
    assert mostly_on_a_hill(battle, regiment(battle, "a1"))
