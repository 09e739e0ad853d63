import pytest

from sim.engine.offers import Answer
from sim.engine.parts import CASUALTY
from sim.systems.regiments import editions
from sim.systems.regiments.aftermath import Aftermath
from sim.systems.regiments.fights import Fights
from sim.systems.regiments.hits import Defence, Hit, saves, to_hit, to_wound
from sim.systems.regiments.magic import Cast
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.nerve import leadership, rank_bonus
from sim.systems.regiments.shooting import Shoot, aim
from sim.systems.regiments.units import Mark, regiment
from sim.systems.regiments.victory import points, verdict
from sim.systems.regiments.wizards import Winds
from tests.regiments import EIGHTH, OLD, battle_of, hero, log, mark, play, rolled, unit
from tests.tables import piece

RULES = {OLD: editions.OLD_WORLD, EIGHTH: editions.EIGHTH}
LOCKED = [("a1", "b1")]
IDLE = {"stats": {"a": 0}}


def clash(system, ours=None, theirs=None):
    south, north = [unit(20, 20, **ours or {})], [unit(20, 20, 180, **theirs or {}), unit(60, 40)]
    return battle_of(system, south, north, fights=LOCKED)


def test_the_charts():
    assert [to_hit(RULES[OLD], ws, 3) for ws in (1, 3, 4, 6, 7)] == [5, 4, 3, 3, 2]
    assert to_hit(RULES[EIGHTH], 7, 3) == 3
    assert [to_wound(RULES[OLD], 3, t) for t in (1, 3, 5, 8, 9)] == [2, 4, 6, 6, 7]
    assert to_wound(RULES[EIGHTH], 3, 9) == 6


@pytest.mark.parametrize(
    ("system", "expected"), [(OLD, [("armour", 4)]), (EIGHTH, [("armour", 6), ("ward", 6)])]
)
def test_saves_and_parrying(system, expected):
    troop = regiment(clash(system, {"save": 4, "equipment": ["shield"]}), "a1").troop
    assert (
        list(saves(RULES[system], Defence(troop, 3), Hit(5, 1, melee=True, frontal=True)))
        == expected
    )


@pytest.mark.parametrize(
    ("system", "entry", "charged", "attacks"),
    [
        (OLD, {"count": 20}, False, 10),
        (OLD, {"count": 20}, True, 5),
        (OLD, {"count": 20, "equipment": ["spear"]}, False, 15),
        (OLD, {"count": 11, "files": 11, "stats": {"a": 2}}, False, 18),
        (EIGHTH, {"count": 20}, True, 10),
        (EIGHTH, {"count": 11, "files": 11, "stats": {"a": 2}}, False, 14),
        (EIGHTH, {"count": 30, "files": 10}, False, 18),
        (
            EIGHTH,
            {"count": 6, "files": 3, "type": "monstrous infantry", "stats": {"a": 4}},
            False,
            21,
        ),
        (
            EIGHTH,
            {"count": 6, "files": 3, "type": "monstrous cavalry", "stats": {"a": 2}},
            False,
            12,
        ),
    ],
)
def test_who_strikes(system, entry, charged, attacks):
    battle = clash(system, entry, IDLE)
    mark(battle, "a1", Mark.CHARGED, charged)
    assert len(rolled(battle, Fight(("a1",)))[0].values) == attacks


@pytest.mark.parametrize(("system", "reply"), [(OLD, 7), (EIGHTH, 10)])
def test_only_in_8th_do_the_ranks_step_up(system, reply):
    battle = clash(system, {"count": 5, "stats": {"i": 4}}, {"count": 20})
    rolls = rolled(battle, Fight(("a1",)), 4, 4, 4, 1, 1, 4, 4, 4, *[1] * reply)
    assert len(rolls[2].values) == reply
    assert regiment(battle, "b1").members == tuple(f"b1-{n}" for n in range(1, 18))


@pytest.mark.parametrize(
    ("system", "result"),
    [
        (OLD, "Ranks 2 0, Standard 1 0, Flank 1 0, Close order 1 1, Numbers 1 0"),
        (EIGHTH, "Ranks 3 0, Standard 1 0, Flank 1 0, Charge 1 0"),
    ],
)
def test_the_result_of_a_flank_charge(system, result):
    south = [unit(17.5, 22, 90, 25, equipment=["standard"], **IDLE)]
    battle = battle_of(system, south, [unit(20, 20, 180, 20, **IDLE)], fights=LOCKED)
    mark(battle, "a1", Mark.CHARGED)
    rolled(battle, Fight(("a1",)))
    (combat,) = (event for event in battle.events if event.kind == "combat")
    assert ", ".join(f"{name} {a} {b}" for name, a, b in combat.scores.rows) == result
    assert "no rank bonus, being disrupted by Men in the flank" in combat.because[0]
    assert rank_bonus(battle, regiment(battle, "b1")) == 0


def lose(battle, dice, answers=(), margin=2):
    play(battle, Aftermath(("a1",), ("b1",), margin, ()), dice=dice, answers=answers)
    return regiment(battle, "b1")


def test_the_old_worlds_three_fates():
    battle = clash(OLD)
    assert lose(battle, (2, 3), ["chase"]).front == pytest.approx((20, 22))
    assert battle.state(Fights).pairs
    battle = clash(OLD)
    shaken = lose(battle, (3, 3, 6, 2, 1, 1), ["chase"])
    assert (shaken.front, shaken.facing, shaken.fleeing) == (pytest.approx((20, 26)), 180, False)
    assert lose(clash(OLD), (4, 4, 3, 3, 1, 1), ["chase"]).fleeing
    assert not lose(clash(OLD), (4, 4, 2, 2, 3, 3), ["chase"]).members


@pytest.mark.parametrize(("friends", "flees"), [(5, False), (4, True)])
def test_it_is_the_whole_losing_side_that_must_be_outnumbered_two_to_one(friends, flees):
    north = [unit(20, 20, 180, 5), unit(25, 20, 180, friends, special=["unbreakable"])]
    battle = battle_of(OLD, [unit(22.5, 20, 0, 20, 10)], north, fights=[*LOCKED, ("a1", "b2")])
    rolled(battle, Aftermath(("a1",), ("b1", "b2"), 2, ()), 3, 3)
    assert ("Men break, outnumbered by more than two to one." in log(battle)) == flees


@pytest.mark.parametrize(("system", "left", "prize"), [(OLD, 10, 50), (EIGHTH, 9, 25)])
def test_in_8th_a_standard_bearer_dies_when_his_unit_breaks(system, left, prize):
    battle = clash(system, theirs={"equipment": ["standard"]})
    broken = lose(battle, (6, 6, 6, 6, 1, 1), ["chase"])
    assert (broken.size, broken.has_standard) == (left, system == OLD)
    name = "Rival Men fleeing" if system == OLD else "a standard"
    assert [(each.name, each.value) for each in points(battle, 0).modifiers] == [(name, prize)]


def test_pursuit_into_a_unit_that_falls_back_is_a_charge():
    battle = clash(OLD)
    lose(battle, (3, 3, 3, 2, 4, 4), ["chase"])
    assert battle.state(Fights).pairs and regiment(battle, "a1").has(Mark.CHARGED)


@pytest.mark.parametrize(("pursuit", "left"), [((3, 3), 0), ((3, 2), 10)])
def test_in_8th_an_equal_roll_catches(pursuit, left):
    assert lose(clash(EIGHTH), (3, 3, 3, 3, *pursuit), ["chase"]).size == left


@pytest.mark.parametrize("entry", [{"count": 15}, {"special": ["stubborn"]}])
def test_the_steadfast_ignore_the_margin(entry):
    battle = clash(EIGHTH, theirs=entry)
    lose(battle, (3, 4), margin=9)
    assert battle.state(Fights).pairs


def test_an_overrun_into_a_fresh_enemy_is_a_charge():
    battle = battle_of(EIGHTH, [unit(20, 20)], [unit(21, 25, 180)])
    play(battle, Aftermath(("a1",), (), 0, ("a1",)), dice=(3, 3), answers=["chase"])
    assert battle.state(Fights).pairs == (("a1", "b1"),)


@pytest.mark.parametrize(("x", "value"), [(35, 9), (35.01, 7)])
def test_the_general_lends_his_leadership(x, value):
    battle = battle_of(OLD, [unit(20, 20), hero(x, 20, stats={"ld": 9})])
    assert leadership(battle, regiment(battle, "a1"))[0] == value


@pytest.mark.parametrize(("system", "need"), [(OLD, 5), (EIGHTH, 5)])
def test_failing_a_fear_test(system, need):
    battle = clash(system, theirs={"count": 15, "special": ["fear"], **IDLE})
    assert rolled(battle, Fight(("a1",)), 4, 4)[1].need == need


def volley(system, y=20, terrain=(), others=(), **entry):
    bows = unit(20, 10, equipment=["warbow"], count=20, **entry)
    battle = battle_of(system, [bows, *others], [unit(20, y, 180, 12)], terrain)
    found = aim(battle, regiment(battle, "a1"), regiment(battle, "b1"))
    return found and [(len(models), shots.need) for models, shots in found.shots]


def test_who_shoots_and_at_what():
    assert volley(OLD, 18) == [(14, 4)]
    assert volley(EIGHTH, 22) == [(5, 4), (11, 5)]
    assert volley(OLD, 34) == [(5, 5)]
    assert volley(OLD, 34.01) is None


@pytest.mark.parametrize(("system", "shots"), [(OLD, 5), (EIGHTH, 10)])
def test_there_is_no_volley_fire_after_moving(system, shots):
    battle = battle_of(system, [unit(20, 10, equipment=["warbow"], count=20)], [unit(20, 16, 180)])
    mark(battle, "a1", Mark.MOVED)
    found = aim(battle, regiment(battle, "a1"), regiment(battle, "b1"))
    assert [len(models) for models, _ in found.shots] == [shots]


@pytest.mark.parametrize(("system", "sixes"), [(OLD, 5 / 6), (EIGHTH, 1)])
def test_the_forecast_of_a_volley_counts_poison(system, sixes):
    south = [unit(20, 10, count=5, equipment=["poisoned javelin"])]
    battle = battle_of(system, south, [unit(20, 14, 180)])
    found = aim(battle, regiment(battle, "a1"), regiment(battle, "b1"))
    assert found.wounds(battle) == pytest.approx(5 * (2 / 6 * 0.5 + sixes / 6))


def test_woods_and_units_block_sight_in_one_edition_and_give_cover_in_the_other():
    wood, screen = [piece("wood", "forest", [10, 12, 30, 16])], [unit(20, 14, count=12, files=12)]
    assert volley(OLD, 18, wood) is volley(OLD, 18, others=screen) is None
    assert volley(EIGHTH, 18, wood) == [(16, 5)]
    assert volley(EIGHTH, 18, others=screen) == [(16, 6)]


@pytest.mark.parametrize(("system", "panic"), [(OLD, ()), (EIGHTH, (1, 1))])
def test_losing_exactly_a_quarter(system, panic):
    south = [unit(20, 10, count=3, equipment=["crossbow"])]
    battle = battle_of(system, south, [unit(20, 20, 180, 12)])
    play(battle, Shoot("a1", "b1"), dice=(4, 4, 4, 3, 3, 3, *panic))
    assert regiment(battle, "b1").size == 9


def duel(system, spell="fireball", **theirs):
    return battle_of(
        system, [hero(20, 10, spells=[spell]), unit(50, 10)], [unit(20, 20, 180, 20, **theirs)]
    )


@pytest.mark.parametrize(("dispel", "left"), [((4, 5), 20), ((4, 4, 1, 1, 3, 3), 18)])
def test_a_dispel_must_exceed_the_casting_roll(dispel, left):
    battle = duel(OLD)
    play(battle, Cast("a1", "fireball", "b1"), dice=(3, 4, *dispel), answers=["2"])
    assert regiment(battle, "b1").size == left


def test_magic_resistance_spoils_the_casting_roll():
    battle = duel(OLD, **{"magic-resistance": 1})
    play(battle, Cast("a1", "fireball", "b1"), dice=(3, 4))
    assert "fails to cast" in log(battle)


def test_a_miscast_can_still_cast_the_spell():
    battle = duel(OLD, "oaken shield")
    play(battle, Cast("a1", "oaken shield", "a1"), dice=(1, 1, 5, 5))
    assert regiment(battle, "a1").has(Mark.OAKEN_SHIELD)


def test_two_sixes_cannot_be_dispelled_and_then_miscast():
    battle = duel(EIGHTH, "flesh to stone")
    battle.note("", Winds(6, 6))
    play(
        battle,
        Cast("a1", "flesh to stone", "a2"),
        dice=(6, 1, 6, 4, 4, 1, 2),
        answers=[Answer("3")],
    )
    assert regiment(battle, "a2").has(Mark.FLESH_TO_STONE)
    assert (battle.state(Winds).power, battle.state(Winds).dispel) == (1, 6)


@pytest.mark.parametrize(("system", "score", "winner"), [(OLD, 155, 0), (EIGHTH, 0, None)])
def test_fleeing_units_and_generals_yield_points_only_in_the_old_world(system, score, winner):
    battle = battle_of(system, [unit(20, 10)], [unit(20, 30), hero(joins="men")])
    mark(battle, "b1", Mark.FLEEING)
    assert (points(battle, 0).total, verdict(battle).winner) == (score, winner)


def test_a_fleeing_battle_standard_yields_its_points_in_the_old_world():
    north = [unit(20, 30), hero(40, 30, general=True), hero(50, 30, special=["battle standard"])]
    battle = battle_of(OLD, [unit(20, 10)], north)
    mark(battle, "b3", Mark.FLEEING)
    assert points(battle, 0).total == 5 + 50


@pytest.mark.parametrize(("system", "winner"), [(OLD, None), (EIGHTH, 0)])
def test_in_8th_wiping_the_enemy_out_wins_whatever_the_score(system, winner):
    battle = battle_of(system, [unit(20, 10)], [unit(20, 30, points=1)])
    battle.note("", *(model.but(where=CASUALTY) for model in battle.force(1)))
    assert verdict(battle).winner == winner
