"""Each skill and warband rule, and those that a roster writes itself."""

import pytest

from sim.engine.errors import BadInput, Refused
from sim.engine.goals import Goals
from sim.engine.offers import Answer
from sim.engine.table.heights import stood
from sim.systems.mordheim.checks import leadership
from sim.systems.mordheim.endings import RoutTest
from sim.systems.mordheim.falls import EdgeTest
from sim.systems.mordheim.fights import opponents
from sim.systems.mordheim.melee import Brawl, Strike
from sim.systems.mordheim.movement import ChooseMoves
from sim.systems.mordheim.preparing import Prepare
from sim.systems.mordheim.psychology import AllAlone
from sim.systems.mordheim.shooting import why_not_shoot
from sim.systems.mordheim.specials import Special
from sim.systems.mordheim.turn import BeginMovement, ForgetTurn, Recover
from sim.systems.mordheim.warriors import warrior
from tests.systems.mordheim.duels import FAR, fight, shoot, shot_at, strike, strikers, them, us
from tests.systems.mordheim.skirmish import go, man, offered, play, skirmish, state
from tests.tables import block, piece, way

OUT, UP = "casualty", "standing"
CHARGED = {"marks": ["charged"]}
SLAYER = {"name": "slayer", "to-wound": 2, "against": ["large"], "when": ["charging"]}


def skilled(*skills):
    return {"special": list(skills)}


@pytest.mark.parametrize(
    ("attacker", "victim", "dice", "left"),
    [
        (us(**skilled("strike to injure")), them(), "4 4 4", OUT),
        (us(**skilled("web of steel")), them("light armour"), "4 6 2  5 1", OUT),
        (us(), them("light armour", **skilled("step aside")), "4 4 1 5", UP),
        (us(s=9), them(**skilled("step aside")), "4 4 4 5", OUT),
        (us(**skilled("mighty blow")), them(), "4 3 5", OUT),
        (us("pistol", **skilled("mighty blow")), them(), "1 4 2", UP),
        (us(), them(**skilled("resilient")), "4 4", UP),
        (us(s=4), them("light armour", **skilled("resilient")), "4 4 5", OUT),
        (us(**skilled("unstoppable charge"), **CHARGED), them(), "3 4 5", OUT),
        (us(**skilled("unstoppable charge")), them(), "3", UP),
        (us(**skilled("ferocious charge"), **CHARGED), them(), "1 1", UP),
        (us("gromril sword", **skilled("expert swordsman"), **CHARGED), them(), "1 1", UP),
        (us("axe", **skilled("expert swordsman"), **CHARGED), them(), "1", UP),
        (us(**skilled("perfect killer")), them("light armour"), "4 4 5", OUT),
        (us(), them(**skilled("jump up")), "4 4 2", UP),
        (us(), them("helmet", **skilled("jump up")), "4 4 3 4", "knocked-down"),
        (us(), them(**skilled("jump up", "no pain")), "4 4 3", "knocked-down"),
        (us(), them(**skilled("dodge")), "4 4 5", OUT),
        (us(), them(**skilled("hard to kill")), "4 4 5", "stunned"),
        (us(), them(**skilled("hard to kill")), "4 4 6", OUT),
        (us("club"), them(**skilled("hard head")), "4 4 2", "knocked-down"),
        (us("morning star", "dagger", **skilled("arms master")), them(), "1 1", UP),
        (us(**skilled("blessed sight")), them(), "1 4 4 5", OUT),
        (us(), them("light armour", **skilled("shaggy hide")), "4 4 5", UP),
        (us(), them(**skilled("ward save (4+)")), "4 4 4", UP),
        (us("halberd", "club", "dagger", **skilled("one arm")), them(), "4 3", UP),
        (us(**skilled("burn the witch")), them(spells=["warpfire"]), "1 4 4 5", OUT),
        (us(**skilled("burn the witch")), them(spells=["soulfire"]), "1", UP),
        (us(**skilled("pit fighter")), them(), "3", UP),
        (us(a=2, **skilled("dead")), them(**skilled("sign of sigmar")), "1", UP),
        (us(a=2), them(**skilled("sign of sigmar")), "1 1", UP),
        (us("club", "club"), them(**skilled("tentacle")), "1", UP),
        (us(), them(**skilled("tentacle")), "1", UP),
        (us(**skilled("righteous fury")), them(**skilled("dead")), "1 1", UP),
        (us("sword", "axe", "dagger", **skilled("tail fighting")), them(), "1 1 1", UP),
        (us("sword", "axe", "club", **skilled("tail fighting")), them(), "1 1", UP),
        (us(), them("halberd", "shield", **skilled("tail fighting")), "4 4 6", UP),
        (us("sword", "axe", "club", **skilled("extra arm")), them(), "1 1 1", UP),
        (us(**skilled("extra arm")), them(), "1 1", UP),
        (us(**skilled("art of silent death")), them(), "4 1  5 1  5 1", OUT),
        (us("club", **skilled("art of silent death")), them(), "4 5 5", OUT),
        (us(), them(**skilled("true grit")), "4 4 3", "knocked-down"),
        (us(), them(**skilled("true grit")), "4 4 5", "stunned"),
        (us(), them(**skilled("thick skull")), "4 4 3 2", "stunned"),
        (us(), them("helmet", **skilled("thick skull")), "4 4 3 2", "knocked-down"),
        (us(**skilled("monster slayer")), them(t=9), "4 4 5", OUT),
        (us(**skilled("berserker"), **CHARGED), them(), "3 4 5", OUT),
        (us("dwarf axe", **skilled("berserk charge"), **CHARGED), them(), "1 1", UP),
        (us(**skilled("crushing blow")), them("sword"), "4 4 5", OUT),
        (us(**skilled("'eadbasher")), them(), "4 4 1", "stunned"),
        (us(**skilled("horned one"), **CHARGED), them(), "1 1", UP),
        (us(), them(**skilled("cloud of flies")), "4", UP),
        (us(), them(**skilled("daemonic aura")), "4 4 5", UP),
        (us(**skilled(SLAYER), **CHARGED), them(**skilled("large")), "4 2 5", OUT),
        (us(**skilled(SLAYER), **CHARGED), them(), "4 2", UP),
        (us(**skilled(SLAYER)), them(**skilled("large")), "4 2", UP),
    ],
)
def test_blows(attacker, victim, dice, left):
    assert strike(attacker, victim, dice) == left


@pytest.mark.parametrize(
    ("rule", "kind"), [("hate orcs and goblins", "Night Goblins"), ("manhater", "Humans")]
)
def test_a_hatred_knows_its_enemy_by_kind(rule, kind):
    hated = them()
    hated[0]["kind"] = [kind]
    assert strike(us(**skilled(rule)), hated, "1 4 4 5") == OUT
    assert strike(us(**skilled(rule)), them(), "1") == UP


def test_spines_prick_before_any_blow_and_black_blood_answers_a_wound():
    battle = fight(us(i=4), them(**skilled("spines")))
    play(battle, Brawl(("a1", "b1")), dice="6 1  1")
    assert (state(battle, "a1"), strikers(battle)) == ("knocked-down", [None, "b1"])
    battle = fight(us(), them(**skilled("blackblood")))
    play(battle, Strike("a1"), dice="4 4 5  4 3")
    assert (state(battle, "a1"), state(battle, "b1")) == ("stunned", OUT)


def test_absolute_faith_has_a_second_try_at_fear():
    battle = skirmish([us(**skilled("absolute faith"))], [them(gap=3, **skilled("fear"))])
    play(battle, ChooseMoves(0, True), answers=["charge b1 by a1"], dice="6 6  1 1")
    assert opponents(battle, battle.models["a1"])


def test_a_pit_fighter_is_better_indoors():
    house = piece("house", "building", [7, 7, 14, 14])
    assert strike(us(**skilled("pit fighter")), them(), "3 1 4 5", [house]) == OUT


def test_a_combat_master_has_one_more_attack_against_two_and_is_never_all_alone():
    master = us(**skilled("combat master"))
    battle = skirmish([master], [them(), man(11, 10)], fights=["a1 b1", "a1 b2"])
    play(battle, Strike("a1"), AllAlone("a1"), answers=["strike b1"], dice="1 1")
    assert strike(master, them(), "1") == UP


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (us("double-handed weapon", i=4, **skilled("strongman")), them()),
        (us(i=4, **skilled("lightning reflexes")), them(**CHARGED)),
    ],
)
def test_skills_that_strike_sooner(first, second):
    battle = fight(first, second)
    play(battle, Brawl(("a1", "b1")), dice="1 1")
    assert strikers(battle) == ["a1", "b1"]


@pytest.mark.parametrize(
    ("shooter", "gap", "need", "shots"),
    [
        (us("bow", **skilled("quick shot")), 5, 4, 2),
        (us("crossbow", **skilled("quick shot")), 5, 4, 2),
        (us("handgun", **skilled("quick shot")), 5, 4, 1),
        (us("pistol", "pistol", **skilled("pistolier")), 2, 4, 2),
        (us("bow", **skilled("eagle eyes")), 30, 5, 1),
        (us("bow", **skilled("eagle eyes")), 15, 4, 1),
        (us("crossbow", marks=["moved"], **skilled("nimble", "quick shot")), 5, 5, 1),
        (us("throwing knives", **skilled("knife-fighter")), 5, 4, 3),
    ],
)
def test_shooting_skills(shooter, gap, need, shots):
    battle = skirmish([shooter], [them(gap=gap), FAR])
    shoot(battle, "1 " * shots)
    assert battle.events[-1].dice[0].need == need


def test_a_trick_shooter_ignores_cover():
    wood = [piece("wood", "forest", [5, 16.2, 15, 20])]
    assert shot_at(us("bow"), them(gap=5), wood).need == 5
    assert shot_at(us("bow", **skilled("trick shooter")), them(gap=5), wood).need == 4


@pytest.mark.parametrize(
    ("gun", "skill", "waits"),
    [("pistol", "pistolier", False), ("handgun", "hunter", False), ("pistol", "hunter", True)],
)
def test_skills_that_reload(gun, skill, waits):
    battle = skirmish([us(gun, **skilled(skill))], [them(gap=2)])
    shoot(battle, "1")
    play(battle, ForgetTurn(), Recover(0))
    assert bool(why_not_shoot(battle, battle.models["a1"])) == waits


def test_a_dodge_comes_before_a_charm():
    battle = skirmish([us("bow")], [them("lucky charm", gap=5, **skilled("dodge")), FAR])
    assert shoot(battle, "4 5") == UP
    play(battle, ForgetTurn())
    assert shoot(battle, "4 4 3 4 5") == OUT


def test_battle_tongue_carries_further():
    battle = skirmish([us(ld=9, **skilled("battle tongue")), man(23, 10), man(10, 23.1)], [FAR])
    assert [leadership(battle, battle.models[id])[0] for id in ("a2", "a3")] == [9, 7]


def test_a_bellowing_roar_has_a_second_try_at_a_rout_test():
    battle = skirmish([us(**skilled("bellowing roar")), man(1, 1, where=OUT)], [FAR])
    play(battle, RoutTest(0), dice="6 6  1 1")
    assert not battle.result


def test_a_sprinter_runs_and_charges_three_times_as_far():
    battle = skirmish([us(**skilled("sprint"))], [them(gap=12)])
    assert play(battle, ChooseMoves(0, True)).pending.allows(go("a1", (22, 10), how="run"))
    play(battle, ChooseMoves(0, True), answers=["charge b1 by a1"])
    assert opponents(battle, battle.models["a1"])


def test_a_leap_adds_its_roll_and_clears_an_enemy():
    battle = skirmish([us(**skilled("leap"))], [them(gap=2)])
    game = play(battle, BeginMovement(0), ChooseMoves(0, True), dice="3")
    assert game.pending.allows(go("a1", (10, 17)))
    assert not game.pending.allows(go("a1", (10, 17.1)))


def test_a_smashed_leg_cannot_run():
    battle = skirmish([us(**skilled("smashed leg"))], [FAR])
    assert offered(play(battle, ChooseMoves(0, True)), "a1") == ["move"]


@pytest.mark.parametrize(("skill", "height"), [("wall runner", 3), ("scale sheer surfaces", 6)])
def test_skills_that_climb_with_no_test(skill, height):
    tower = block("tower", [10, 10, 14, 14], height)
    battle = skirmish([man(9.5, 12, **skilled(skill))], [FAR], [tower])
    climb = way("move", "a1", (9.5, 12, height), (10.5, 12, height))
    play(battle, ChooseMoves(0, True), answers=[climb])
    assert battle.models["a1"].z == height


def acrobat_on_a_tower(height, enemy=FAR, marks=()):
    acrobat = man(10.5, 12, marks=marks, **skilled("acrobat"))
    battle = skirmish([acrobat], [enemy], [block("tower", [10, 10, 14, 14], height)])
    battle.note("", stood(battle.models["a1"], (10.5, 12, height)))
    return battle


def test_an_acrobat_drops_with_one_test():
    battle = acrobat_on_a_tower(10)
    play(battle, ChooseMoves(0, True), answers=[way("move", "a1", (9.4, 12, 0))], dice="3")
    assert battle.models["a1"].z == 0
    battle = acrobat_on_a_tower(10, marks=["knocked-down"])
    play(battle, EdgeTest("a1"), dice="4 3")
    assert battle.events[-1].text == "A1 lands unhurt."


def test_an_acrobat_has_a_second_try_at_a_dive():
    battle = acrobat_on_a_tower(3, man(7, 12))
    play(battle, ChooseMoves(0, True), answers=["charge b1 by a1"], dice="4 3")
    assert battle.models["a1"].has("dived")


@pytest.mark.parametrize(
    ("spot", "refusal"), [((24, 20), None), ((24, 29), 'over 12"'), ((40, 20), "would see it")]
)
def test_an_infiltrator_starts_far_off_and_out_of_sight(spot, refusal):
    wall = piece("rock", "rock", [20, 31, 28, 33])
    battle = skirmish([man(24, 2, **skilled("infiltration")), man(20, 2)], [man(24, 40)], [wall])
    game = play(battle, Prepare())
    assert list(game.pending.models) == ["a1"]
    if refusal:
        with pytest.raises(Refused, match=refusal):
            game.answer(Answer("infiltrate", "a1", (spot,)))
    else:
        game.answer(Answer("infiltrate", "a1", (spot,)))
        assert (battle.models["a1"].at, state(battle, "a1")) == (spot, UP)


def test_the_loser_of_a_roll_off_infiltrates_first():
    battle = skirmish([us(**skilled("infiltration"))], [man(40, 40, **skilled("infiltration"))])
    assert play(battle, Prepare(), dice="6 1").pending.side == 1


def test_every_rule_is_on_the_card_and_ones_own_is_worded_from_its_numbers():
    battle = skirmish([us(**skilled(*Special.book(), SLAYER))], [FAR])
    card = battle.scenario.system.card(battle, battle.models["a1"])
    about = {keyword.name.lower(): keyword.about for keyword in card.keywords}
    assert about.keys() >= Special.book().keys()
    assert about["slayer"] == "+2 to wound, charging, against large."


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("resillient", "Did you mean .*resilient"),
        ({"name": "x", "to-hit": 9}, r"special\[1\] \(x\).to-hit: 9 is too high"),
        ({"name": "x", "a": 1, "when": ["chargign"]}, "Did you mean .*charging"),
        ({"name": "x", "ws": 1, "against": ["orc"]}, "takes no `against`"),
        ({"name": "x", "when": ["charging"]}, "changes nothing"),
    ],
)
def test_what_makes_no_sense_is_refused_with_its_place(rule, words):
    with pytest.raises(BadInput, match=words):
        skirmish([us(**skilled(rule))], [FAR])


@pytest.mark.parametrize(
    ("keys", "injury", "left"),
    [
        ({"stunned-on": 5, "out-on": 6}, 4, "knocked-down"),
        ({"stunned-on": 5, "out-on": 6}, 5, "stunned"),
        ({"out-on": 6, "when": ["in shooting"]}, 5, OUT),
        ({"jumps-up": True}, 2, UP),
    ],
)
def test_a_roster_may_write_its_own_injury_chart(keys, injury, left):
    assert strike(us(), them(**skilled({"name": "own", **keys})), f"4 4 {injury}") == left


def test_flags_are_worded_for_the_card_and_known_to_other_rules():
    battle = fight(us(**skilled({"name": "own", "sprints": True, "causes-fear": True})))
    profile = warrior(battle.models["a1"])
    assert profile.rules[0].words == "It causes fear. It runs and charges three times its Movement."
    assert profile.abilities.answers_to(["causes fear"])


def test_the_chance_of_a_rout_counts_what_rules_add_to_the_test():
    battle = skirmish([us()], [them(gap=9, **skilled({"name": "banner", "rout": 2}))])
    (rout,) = battle.gather(Goals(0))
    assert rout.chance == pytest.approx(6 / 36)
