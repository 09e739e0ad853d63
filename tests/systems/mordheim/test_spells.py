"""Casting, and each spell and prayer."""

import pytest

from sim.engine.dice import Dice
from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.moments import TurnBegan, TurnEnded
from sim.engine.offers import Answer
from sim.engine.parts import Clock
from sim.systems.mordheim.checks import stat
from sim.systems.mordheim.endings import RoutTest
from sim.systems.mordheim.fights import opponents
from sim.systems.mordheim.harm import inflict
from sim.systems.mordheim.melee import Strike
from sim.systems.mordheim.preparing import Prepare
from sim.systems.mordheim.psychology import immune_to_fear
from sim.systems.mordheim.shooting import ChooseShots
from sim.systems.mordheim.spells import Spell
from sim.systems.mordheim.turn import BeginRecovery, BeginShooting, ForgetTurn
from sim.systems.mordheim.wounding import Outcome
from tests.systems.mordheim.duels import FAR, fight, them, us
from tests.systems.mordheim.skirmish import go, man, offered, play, skirmish, state
from tests.tables import Doing, piece
from tests.window import Driver

OUT, UP = "casualty", "standing"
CAST = "6 6 "


def table(spell, *enemies, friends=(), kit=(), **more):
    return skirmish([us(*kit, spells=[spell], **more), *friends], [*enemies, FAR])


def cast(battle, target, dice="", then=(), roll=CAST):
    (spell,) = battle.models["a1"].profile.magic
    first = Answer(f"cast {spell.name} {target}", "a1")
    return play(battle, ChooseShots(0), answers=[first, *then], dice=roll + dice)


def targets(battle):
    game = play(battle, ChooseShots(0))
    return [key.rpartition(" ")[2] for key in offered(game, "a1")] if game.pending else []


def firing(moment):
    return Doing(lambda battle: battle.fire(moment))


def felling(id, outcome):
    return Doing(lambda battle: inflict(battle, battle.models[id], outcome, ""))


def is_enchanted(battle, id="a1"):
    return bool(battle.models[id].profile.enchantments)


@pytest.mark.parametrize(
    ("rules", "roll", "works"),
    [
        ([], "3 3", False),
        ([], "3 4", True),
        (["sorcery"], "3 3", True),
        (["mind focus"], "1 4  3", True),
        (["mind focus"], "4 1  2", False),
    ],
)
def test_2d6_must_reach_the_difficulty_and_there_is_one_try(rules, roll, works):
    battle = table("gnawdoom", them(gap=5), special=rules, kit=["sling"])
    game = cast(battle, "b1", " 1 1  1 1" * works, roll=roll)
    assert not game.pending


def test_sorcery_is_no_help_to_a_prayer():
    battle = table("hammer of sigmar", special=["sorcery"])
    cast(battle, "a1", roll="3 3")
    assert not is_enchanted(battle)


@pytest.mark.parametrize(
    ("spell", "more", "may"),
    [
        ("gnawdoom", {"marks": ["ran"]}, True),
        ("gnawdoom", {"marks": ["knocked-down"]}, False),
        ("gnawdoom", {"marks": ["shot"]}, False),
        ("gnawdoom", {"marks": ["stupid"]}, False),
        ("gnawdoom", {"kit": ["buckler"]}, False),
        ("gnawdoom", {"kit": ["toughened leathers"]}, False),
        ("gnawdoom", {"kit": ["heavy armour"], "special": ["warrior wizard"]}, True),
        ("soulfire", {"kit": ["heavy armour"]}, True),
    ],
)
def test_who_may_cast(spell, more, may):
    assert bool(targets(table(spell, them(gap=3), **more))) == may


def test_a_target_must_be_in_range_and_in_sight_but_may_be_fighting():
    enemies = [them(), man(19.1, 10), man(10, 5, marks=["hidden"]), man(3, 10), man(15, 15)]
    rock = piece("rock", "rock", [5, 8, 7, 12])
    battle = skirmish([us(spells=["gnawdoom"])], enemies, [rock], fights=["a1 b1"])
    assert targets(battle) == ["b1", "b5"]


@pytest.mark.parametrize(
    ("spell", "victim", "dice", "left"),
    [
        ("fires of u'zhul", them(gap=18), "3 5", OUT),
        ("fires of u'zhul", them("heavy armour", gap=5), "6 6", UP),
        ("fires of u'zhul", them(gap=5, special=["dodge"]), "3 5", OUT),
        ("silver arrows of arha", them(gap=24), "1  4 3 3  4 5", OUT),
        ("dread of aramar", them(gap=12), "3 4", UP),
        ("dread of aramar", them(gap=12), "4 4  1 1", "fleeing"),
        ("spell of doom", them(gap=12), "3", UP),
        ("spell of doom", them("gromril armour", gap=12, w=3), "4 5", OUT),
        ("vision of torment", them("helmet", gap=6), "", "stunned"),
        ("vision of torment", them(gap=6, special=["dead"]), "", "knocked-down"),
        ("gnawdoom", them(gap=8), "1 2  5 5 6  5", OUT),
        ("buboes", them("gromril armour", gap=8), "4 5", OUT),
        ("fires of u'zhul", them(gap=5, special=["daemon soul"]), "4", UP),
        ("fires of u'zhul", them(gap=5, special=["daemon soul"]), "3  3 5", OUT),
        ("fires of u'zhul", them(gap=5, special=["daemonic aura"]), "3 5", OUT),
        ({"name": "bolt", "range": 9, "hits": 2, "strength": 5}, them(gap=9), "1 2 5", OUT),
    ],
)
def test_spells_at_one_enemy(spell, victim, dice, left):
    battle = table(spell, victim)
    cast(battle, "b1", dice)
    assert state(battle, "b1") == left


@pytest.mark.parametrize(
    ("spell", "enemies", "found"),
    [
        ("fires of u'zhul", [them(gap=3), them(gap=6)], ["b1"]),
        ("vision of torment", [them(gap=3), man(15, 10)], ["b1"]),
        ("dread of aramar", [them(gap=3, special=["dead"]), man(15, 10)], ["b2"]),
        ("lifestealer", [them(gap=3, special=["possessed"]), man(15, 10)], ["b2"]),
    ],
)
def test_spells_that_are_choosy(spell, enemies, found):
    assert targets(table(spell, *enemies)) == found


def test_silver_arrows_are_not_cast_in_a_fight():
    assert not targets(fight(us(spells=["silver arrows"])))


def test_lifestealer_gives_the_caster_the_wound_and_the_kill():
    battle = table("lifestealer", them("gromril armour", gap=6))
    cast(battle, "b1", "5")
    assert (battle.models["a1"].wounds, battle.models["a1"].count("kills")) == (2, 1)


def test_dark_blood_costs_its_caster_an_injury():
    battle = table("dark blood", them(gap=8))
    cast(battle, "b1", "2  2 1  5  6")
    assert (state(battle, "b1"), state(battle, "a1")) == (OUT, "stunned")


def test_warpfire_splashes_friend_and_foe():
    battle = table("warpfire", them(gap=8), man(13, 19), man(13.1, 22), friends=[man(8, 19)])
    cast(battle, "b1", "1 3 1  4 3  4 5")
    assert [state(battle, id) for id in ("b1", "a2", "b2")] == ["knocked-down", "stunned", OUT]


def test_the_protection_of_sigmar_stops_a_spell_for_everyone():
    battle = table("warpfire", them(gap=8), man(12, 19, special=["protection of sigmar"]))
    cast(battle, "b1", "4")
    assert battle.events[-1].text == "B2 dispels Warpfire."


def test_the_other_rituals_of_nurgle():
    battle = table("pestilence", them("gromril armour", gap=12))
    cast(battle, "a1", "4 5")
    assert state(battle, "b1") == OUT
    battle = table("stench of nurgle", them(gap=6, a=2), man(12, 10, a=2))
    cast(battle, "a1", "4 3")
    assert [stat(battle, battle.models[id], "a") for id in ("b1", "b2")] == [1, 2]
    battle = fight(us(spells=["scabrous hide"]))
    cast(battle, "a1")
    play(battle, Strike("b1"), dice="4 4 2")
    assert state(battle, "a1") == UP


def test_word_of_pain_spares_nobody_and_soulfire_spares_friends():
    near = them("heavy armour", gap=3), man(6, 10, special=["dead"])
    battle = table("word of pain", *near, friends=[man(12, 10)])
    cast(battle, "a1", "4 5  4 5  3")
    assert [state(battle, id) for id in ("a2", "b1", "b2")] == [OUT, OUT, UP]
    battle = table("soulfire", *near, friends=[man(12, 10)])
    cast(battle, "a1", "3  2 5")
    assert [state(battle, id) for id in ("a2", "b1", "b2")] == [UP, UP, OUT]


def test_the_eye_of_the_warp_scatters_those_who_touch_its_caster():
    battle = fight(us(spells=["eye of the warp"]))
    cast(battle, "a1", "4 4  1  2 2")
    assert (state(battle, "b1"), battle.models["b1"].at) == ("fleeing", (10, 15))


@pytest.mark.parametrize("spell", ["flight of zimmeran", "wings of darkness"])
def test_a_flight_goes_over_anything_or_into_contact(spell):
    battle = table(spell, them(gap=2), them(gap=11))
    game = cast(battle, "a1")
    assert not game.pending.allows(go("a1", (22.1, 10), how="fly"))
    game.answer(go("a1", (10, 16), how="fly"))
    assert battle.models["a1"].at == (10, 16)
    battle = table(spell, man(11.2, 15), them(gap=11))
    cast(battle, "a1", then=["charge b2 by a1"])
    assert opponents(battle, battle.models["a1"]) == [battle.models["b2"]]
    assert battle.models["a1"].has("charged")


def test_black_fury_charges_and_lasts_the_turn():
    assert not targets(table("black fury", them(gap=12.1)))
    battle = table("black fury", them(gap=12))
    cast(battle, "a1", then=["charge b1 by a1"])
    play(battle, Strike("a1"), firing(TurnEnded(0)), dice="1 1 4  3 5")
    assert (state(battle, "b1"), is_enchanted(battle)) == (OUT, False)


def zombie(x, y, **more):
    model = man(x, y, **more)
    model[0]["name"] = "Zombie"
    return model


def test_the_call_of_vanhel_walks_a_zombie_again():
    friends = [zombie(10, 14, marks=["moved"]), man(12, 10)]
    battle = table("call of vanhel", them(gap=8), friends=friends)
    assert targets(battle) == ["a2"]
    cast(battle, "a2", then=["charge b1 by a2"])
    assert opponents(battle, battle.models["a2"])
    battle = table("call of vanhel", friends=friends)
    cast(battle, "a2", then=[go("a2", (10, 18))])
    assert battle.models["a2"].at == (10, 18)


def test_re_animation_raises_a_zombie_that_has_just_fallen():
    battle = table("re-animation", friends=[zombie(30, 30), man(30, 20), zombie(20, 20)])
    play(battle, felling("a4", Outcome.OUT))
    battle.note("", Clock(1, 2, 1))
    play(battle, felling("a2", Outcome.OUT), felling("a3", Outcome.OUT))
    battle.note("", Clock(2, 3, 0))
    assert targets(battle) == ["a2"]
    game = cast(battle, "a2")
    assert not game.pending.allows(Answer("raise", None, ((17.1, 10),)))
    game.answer(Answer("raise", None, ((17, 10),)))
    assert (state(battle, "a2"), battle.models["a2"].wounds) == (UP, 1)


def test_the_luck_of_shemtek_lasts_until_its_casters_next_turn():
    battle = fight(us(spells=["luck of shemtek"]))
    cast(battle, "a1")
    play(battle, firing(TurnBegan(1)), Strike("a1"), dice="1 4  1 4  1")
    play(battle, firing(TurnBegan(0)))
    assert not is_enchanted(battle)


def test_the_sword_of_rezhebel_is_kept_by_leadership():
    battle = table("sword of rezhebel")
    cast(battle, "a1")
    play(battle, BeginShooting(0), dice="3 4")
    assert [stat(battle, battle.models["a1"], name) for name in ("a", "s", "ws")] == [2, 5, 5]
    play(battle, BeginShooting(0), dice="4 4")
    assert not is_enchanted(battle)


def test_death_vision_causes_fear_for_good_and_is_not_offered_again():
    battle = table("death vision")
    cast(battle, "a1")
    play(battle, ForgetTurn(), firing(TurnBegan(0)), BeginShooting(0))
    assert battle.models["a1"].profile.causes_fear
    assert not targets(battle)


def test_the_sorcerers_curse_re_rolls_hits_and_saves():
    battle = fight(us(spells=["sorcerer's curse"]), them("heavy armour"))
    cast(battle, "b1")
    play(battle, Strike("b1"), Strike("a1"), dice="4 3  4 4  5 4  5")
    assert state(battle, "b1") == OUT


@pytest.mark.parametrize(
    ("die", "then", "left", "raised"), [("1", [], OUT, 3), ("2", ["t"], UP, 4), ("6", [], UP, 4)]
)
def test_the_eye_of_god_is_a_gamble_that_is_taken_once(die, then, left, raised):
    battle = table("eye of god", friends=[man(13, 10)])
    cast(battle, "a2", die, then)
    assert (state(battle, "a2"), stat(battle, battle.models["a2"], "t")) == (left, raised)
    play(battle, ForgetTurn())
    assert not targets(battle)


def test_the_hammer_of_sigmar_doubles_wounds_until_the_next_shooting_phase():
    battle = fight(us("hammer", spells=["hammer of sigmar"]), them(w=3))
    cast(battle, "a1")
    play(battle, Strike("a1"), BeginShooting(0), dice="4 2")
    assert (battle.models["b1"].wounds, is_enchanted(battle)) == (1, False)


def test_hearts_of_steel_lasts_until_the_priest_falls():
    friends = [man(19, 10), man(19.1, 12), man(1, 1, where=OUT)]
    battle = table("hearts of steel", friends=friends)
    cast(battle, "a1")
    assert [immune_to_fear(battle, battle.models[id]) for id in ("a2", "a3")] == [True, False]
    play(battle, RoutTest(0), felling("a1", Outcome.KNOCKED_DOWN), dice="4 4")
    assert (battle.result, is_enchanted(battle)) == (None, False)


def test_the_shield_of_faith_wards_off_spells_until_it_fades():
    battle = table("shield of faith", them(gap=3, spells=["gnawdoom"]))
    cast(battle, "a1")
    play(battle, BeginRecovery(0), dice="3")
    assert not play(battle, ChooseShots(1)).pending
    play(battle, BeginRecovery(0), dice="2")
    assert play(battle, ChooseShots(1)).pending


def test_the_healing_hand():
    friends = [man(12, 10, w=3), man(8, 10, marks=["stunned"]), man(10, 14, marks=["stunned"])]
    battle = table("healing hand", friends=friends)
    battle.note("", battle.models["a2"].but(wounds=1))
    cast(battle, "a2")
    assert battle.models["a2"].wounds == 3
    assert [state(battle, id) for id in ("a3", "a4")] == [UP, "stunned"]


def test_the_armour_of_righteousness():
    battle = fight(us(spells=["armour of righteousness"]))
    cast(battle, "a1")
    play(battle, Strike("b1"), dice="4 4 2")
    assert (state(battle, "a1"), battle.models["a1"].profile.causes_fear) == (UP, True)


@pytest.mark.parametrize(
    ("rule", "spell"),
    [
        ("caster", "flight of zimmeran"),
        ("Wizard (Necromancy)", "re-animation"),
        ("priest", "hearts of steel"),
    ],
)
def test_a_caster_with_no_spell_rolls_for_one(rule, spell):
    battle = skirmish([us(special=[rule])], [man(40, 40, special=[rule], spells=["warpfire"])])
    play(battle, Prepare(), dice="2")
    assert battle.models["a1"].profile.spells == (spell,)


def test_a_bracket_is_the_difficulty():
    assert Spell.find("Spell of Doom (8+)").difficulty == 8


@pytest.mark.parametrize(
    ("spell", "words"),
    [
        ("warpfier", "Did you mean .*warpfire"),
        ({"name": "x", "range": 9}, "does nothing"),
        ({"name": "x", "hits": 1}, "Give it a `range`"),
        ({"name": "x", "range": 9, "hits": "10D6"}, "from 0 to 20"),
        ({"name": "x", "range": 9, "heals": True}, "it is for friends"),
        ({"name": "x", "like": "warpfire", "difficulty": 13}, r"\(x\).difficulty: 13 is too high"),
    ],
)
def test_what_makes_no_sense_is_refused_with_its_place(spell, words):
    with pytest.raises(BadInput, match=words):
        table(spell)


def test_a_person_casts_and_flies_in_the_window():
    battle = table("flight of zimmeran", them(gap=15))
    battle.agenda, battle.dice = (ChooseShots(0), ChooseShots(0)), Dice(0, loaded=(6, 6))
    driver = Driver.playing(Game(battle), ("human", "quick"))
    driver.screen.club.coach.dismiss()
    driver.settle()
    driver.click((10, 10))
    driver.press("Flight of Zimmeran")
    driver.settle()
    driver.drag((10, 10), (20, 12))
    driver.settle()
    assert driver.battle.models["a1"].at == pytest.approx((20, 12), abs=0.1)


def test_a_person_places_a_raised_zombie_in_the_window():
    battle = table("re-animation", friends=[zombie(30, 30)])
    play(battle, felling("a2", Outcome.OUT))
    battle.agenda, battle.dice = (ChooseShots(0), ChooseShots(0)), Dice(0, loaded=(6, 6))
    driver = Driver.playing(Game(battle), ("human", "quick"))
    driver.screen.club.coach.dismiss()
    driver.settle()
    driver.click((10, 10))
    driver.press("Re-animation on Zombie")
    driver.settle()
    driver.click((14, 10))
    driver.settle()
    assert driver.battle.models["a2"].at == pytest.approx((14, 10), abs=0.1)
