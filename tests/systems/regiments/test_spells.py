"""Battle Magic, spell by spell, and the spells that a roster writes."""

import pytest

from sim.engine.errors import Refused
from sim.engine.offers import Answer
from sim.engine.parts import CASUALTY
from sim.systems.regiments.lores import RollSpells
from sim.systems.regiments.magic import Cast, Conveyances, EndSpells, offers
from sim.systems.regiments.manoeuvres import Advance, allowance
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.shooting import Shoot
from sim.systems.regiments.turn import Start
from sim.systems.regiments.units import Mark, regiment
from sim.systems.regiments.vortices import DispelVortex, Wander
from sim.systems.regiments.wizards import Winds, spells_of
from tests.regiments import EIGHTH, OLD, battle_of, hero, log, play, step_once, unit

CAST = 5, 5


def table(spell, system=OLD, **theirs):
    south = [hero(20, 10, spells=[spell]), unit(26, 14, count=2, equipment=["warbow"])]
    return battle_of(system, south, [unit(20, 20, 180, 20, **theirs)])


def cast(battle, spell, target, *dice, answers=()):
    play(battle, Cast("a1", spell, target), dice=(*CAST, *dice), answers=["allow", *answers])


def test_a_wizard_rolls_a_spell_a_level_and_may_swap_one():
    battle = battle_of(OLD, [hero(20, 10, lore="Battle Magic", level=2)])
    play(battle, RollSpells("a1"), dice=(1, 1, 4), answers=["swap 4"])
    assert [spell.name for spell in spells_of(battle.models["a1"])] == ["fireball", "hammerhand"]


def test_hammerhand_is_cast_in_combat_and_its_wounds_score():
    south, north = (
        [hero(20, 20, spells=["hammerhand"])],
        [unit(20, 20, 180, save=4, stats={"a": 0})],
    )
    battle = battle_of(OLD, south, north, fights=[("a1", "b1")])
    answers = ["cast a1 hammerhand b1", "allow"]
    rolls = step_once(battle, Fight(("a1",)), *CAST, 1, 1, 3, 3, 5, 5, 1, answers=answers)
    assert rolls[2:4] == [("to wound", 2, 3), ("armour save", 2, 6)]
    assert ("Wounds", 2, 0) in battle.events[-1].scores.rows


def test_arrow_attraction_re_rolls_ones_until_the_casters_next_turn():
    battle = table("curse of arrow attraction")
    cast(battle, "curse of arrow attraction", "b1")
    play(battle, EndSpells(1))
    assert step_once(battle, Shoot("a2", "b1"), 1, 2, 2)[1] == ("1s again", 1, 4)
    play(battle, EndSpells(0))
    step_once(battle, Shoot("a2", "b1"), 1, 2)


@pytest.mark.parametrize(
    ("special", "dice", "words"),
    [
        ([], (6, 6, 3, 3), 'fall back 3"'),
        (["undead"], (6, 6), 'give ground 2"'),
        (["undead"], (1, 1), "pass"),
    ],
)
def test_cowardly_flight_tests_even_the_fearless(special, dice, words):
    battle = table("curse of cowardly flight", special=special)
    cast(battle, "curse of cowardly flight", "b1", *dice)
    assert words in log(battle)


def test_arcane_urgency_moves_a_friend_that_has_moved():
    battle = table("arcane urgency")
    assert not play(battle, Conveyances(0)).pending
    play(battle, Advance("a2", 0, 8))
    answers = [Answer("cast a1 arcane urgency a2", "a1"), "allow"]
    game = play(battle, Conveyances(0), dice=CAST, answers=answers)
    assert list(game.pending.models) == ["a2-1"]
    assert allowance(battle, regiment(battle, "a2")) == (4, 8)


def pillar():
    battle = table("pillar of fire", special=["immune to psychology"])
    cast(battle, "pillar of fire", "a1", answers=[Answer("place", None, ((20, 18),))])
    return battle


@pytest.mark.parametrize(("at", "words"), [((20, 18.6), "clear of every unit"), ((7, 10), "range")])
def test_a_pillar_of_fire_is_placed_in_range_and_clear_of_bases(at, words):
    game = play(
        table("pillar of fire"), Cast("a1", "pillar of fire", "a1"), dice=CAST, answers=["allow"]
    )
    with pytest.raises(Refused, match=words):
        game.answer(Answer("place", None, (at,)))


def test_it_burns_and_slows_an_enemy_that_crosses_it():
    battle = pillar()
    assert step_once(battle, Advance("b1", 0, 2), 1, 4, 1, 1, 1)[1] == ("to wound", 4, 4)
    assert allowance(battle, regiment(battle, "b1"))[0] == 1


def test_it_wanders_on_until_it_is_clear_and_burns_those_on_its_way():
    battle = pillar()
    step_once(battle, Wander("pillar-of-fire-a1"), 0, 3, 1, 4, 4, 1, 1)
    assert battle.markers["pillar-of-fire-a1"].at == pytest.approx((20, 25.5))
    assert regiment(battle, "b1").size == 18


@pytest.mark.parametrize(("dice", "stays"), [((4, 5), True), ((5, 5), False)])
def test_it_is_dispelled_later_against_its_casting_value(dice, stays):
    battle = pillar()
    play(battle, DispelVortex("pillar-of-fire-a1"), dice=dice, answers=["2"])
    assert bool(battle.markers) == stays


def test_it_ends_with_its_wizard():
    battle = pillar()
    battle.note("", battle.models["a1"].but(where=CASUALTY), regiment(battle, "a1").but(members=()))
    play(battle, Start(1))
    assert not battle.markers


def test_in_8th_a_fireball_may_be_boosted():
    battle = battle_of(EIGHTH, [hero(20, 10, spells=["fireball"])], [unit(20, 40, 180, 20)])
    battle.note("", Winds(6, 0))
    boosted = list(offers(battle, regiment(battle, "a1"), ["missile"]))
    assert [offer.hint for offer in boosted] == ["10+", "18+"]
    rolls = step_once(battle, boosted[0].value, 4, 5, 1, 1, 1, 1, answers=["2"])
    assert rolls[1][:2] == ("hits", 2)


def test_a_rosters_own_hex_lasts_and_changes_the_dice():
    wither = {"name": "wither", "shape": "hex", "range": 18, "toughness": -1}
    battle = table(wither)
    cast(battle, "wither", "b1")
    assert step_once(battle, Shoot("a2", "b1"), 4, 1, 1)[1] == ("to wound", 1, 3)
    play(battle, EndSpells(0))
    assert not regiment(battle, "b1").has("wither", Mark.OAKEN_SHIELD)
