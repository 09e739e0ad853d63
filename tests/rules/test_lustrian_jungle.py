import pytest

from sim.engine.errors import BadInput
from sim.engine.turns import EndTurn
from sim.systems.regiments.aftermath import Aftermath
from sim.systems.regiments.charges import Charge, approaches
from sim.systems.regiments.combatants import combatant
from sim.systems.regiments.fights import Fights
from sim.systems.regiments.flight import KeepFleeing
from sim.systems.regiments.magic import Cast
from sim.systems.regiments.manoeuvres import Advance, manoeuvre_offer
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.miscasts import Winds
from sim.systems.regiments.shooting import Shoot
from sim.systems.regiments.strikes import waves
from sim.systems.regiments.units import SAPPED, Mark, regiment
from tests.regiments import EIGHTH, FAR, OLD, battle_of, hero, log, mark, play, rolled, unit
from tests.tables import piece, rules_named

RULES = {"lustrian-jungle": {}, "shifting-paths": {}}
LOCKED, IDLE = [("a1", "b1")], {"stats": {"a": 0}}
HORSE = {"type": "light cavalry", "count": 5}


def jungle(south, north=(FAR,), type="geomantic-locus", system=EIGHTH, **more):
    """It covers x from 10 to 30, and y from 20 to 30."""
    terrain = [piece("green", "jungle", [10, 20, 30, 30], type=type)]
    return battle_of(system, south, north, terrain, RULES, **more)


def march(battle, far=8):
    move = manoeuvre_offer(battle, regiment(battle, "a1"))
    return move.preview(move.order("a1-1", 0, far))


def test_it_needs_shifting_paths():
    with pytest.raises(BadInput, match=r"Add \[rules.shifting-paths\]"):
        battle_of(EIGHTH, [unit(20, 10)], rules={"lustrian-jungle": {}})


@pytest.mark.parametrize("system", [OLD, EIGHTH])
@pytest.mark.parametrize(("y", "need"), [(19.01, 6), (19, 4)])
def test_hard_cover_for_a_unit_mostly_inside(system, y, need):
    battle = jungle([unit(20, 10, equipment=["crossbow"])], [unit(20, y, 180)], system=system)
    assert rolled(battle, Shoot("a1", "b1"))[0].need == need
    assert ("jungle.cover" in rules_named(battle)) == (need == 6)


def test_dangerous_terrain_fails_on_5_even_for_natives():
    battle = jungle(
        [unit(20, 18, count=5, type="light cavalry", special=["stupidity"])], army="lizardmen"
    )
    play(battle, Advance("a1", 0, 6), dice=(1, 4, 5, 6, 2))
    assert regiment(battle, "a1").size == 3
    assert {"jungle.dangerous", "jungle.exempt"} <= rules_named(battle)


@pytest.mark.parametrize(("y", "legal"), [(12, True), (12.01, False), (31.9, False), (32, True)])
def test_no_march_into_or_out_of_it(y, legal):
    """jungle.no-march"""
    assert ("no marching in Green" not in march(jungle([unit(20, y)])).label) == legal


def test_a_march_cannot_be_split_to_get_out():
    battle = jungle([unit(20, 31)])
    play(battle, Advance("a1", 0, 3))
    assert march(battle, 2).verdict == "illegal"


@pytest.mark.parametrize(
    ("entry", "army"),
    [
        ({"fly": 4}, ""),
        ({"special": ["strider"]}, ""),
        ({"special": ["skirmishers"]}, ""),
        ({}, "Lizardmen"),
        ({}, "AMAZONS."),
    ],
)
def test_the_exempt_march_and_charge_freely(entry, army):
    battle = jungle([unit(20, 22, **entry)], [unit(20, 33, 180)], army=army)
    (way,) = approaches(battle, regiment(battle, "a1"))
    assert march(battle).verdict != "illegal"
    assert (way.reach.keep, set(way.reach.rules)) == (2, {"jungle.exempt"})


@pytest.mark.parametrize(("y", "dice", "bound"), [(20, (1, 2), False), (20.01, (3,), True)])
def test_a_charge_that_touches_it_rolls_one_die(y, dice, bound):
    battle = jungle([unit(20, 14)], [unit(20, y, 180)])
    play(battle, Charge("a1", "b1", 0), dice=dice)
    assert battle.state(Fights).pairs
    assert ("jungle.charge" in rules_named(battle)) == bound


def test_swiftstride_is_no_help_to_a_charge():
    battle = jungle([unit(20, 16, special=["swiftstride"])], [unit(20, 22, 180)])
    play(battle, Charge("a1", "b1", 0), dice=[2])
    assert "jungle.swiftstride" in rules_named(battle)


@pytest.mark.parametrize(
    ("y", "dice", "end", "left"),
    [(22, (2, 2, 5, 1, 1, 1, 1, 1, 1, 1, 1, 1), 26, 9), (33, (2, 2, 6), 41, 10)],
)
def test_flight_through_it_is_slow_and_dangerous(y, dice, end, left):
    battle = jungle([unit(20, y, special=["swiftstride"])])
    mark(battle, "a1", Mark.FLEEING)
    play(battle, KeepFleeing("a1"), dice=dice)
    assert (regiment(battle, "a1").front[1], regiment(battle, "a1").size) == (end, left)
    assert ({"jungle.flight", "jungle.swiftstride"} <= rules_named(battle)) == (left == 9)


def test_an_overrun_through_it_is_dangerous():
    battle = jungle([unit(20, 18, count=5)])
    play(battle, Aftermath(("a1",), (), 0, ("a1",)), dice=(2, 2, 6, 1, 1, 1, 1), answers=["chase"])
    assert regiment(battle, "a1").size == 4


def test_it_is_revealed_once_and_a_walker_may_stop_there():
    battle = jungle([unit(20, 18)], type="")
    play(battle, Advance("a1", 0, 2))
    assert battle.terrain["green"].type == ""
    play(battle, Advance("a1", 0, 2), dice=[5])
    assert battle.terrain["green"].type == "bloodswarm-canopy"
    assert 20 < regiment(battle, "a1").front[1] < 20.11
    play(battle, Advance("a1", 0, 1.5))
    assert "jungle.reveal" in rules_named(battle)


def test_a_charger_reveals_it_and_goes_on():
    battle = jungle([unit(40, 25, 270)], [unit(26, 25, 90)], type="", army="lizardmen")
    play(battle, Charge("a1", "b1", 0), dice=(6, 6, 3))
    assert (regiment(battle, "a1").front[0], battle.terrain["green"].type) == (
        26,
        "geomantic-locus",
    )


@pytest.mark.parametrize(
    ("y", "printed", "now", "need"), [(20.01, 3, 2, 5), (20.01, 1, 1, 5), (20, 3, 3, 4)]
)
def test_tangled_undergrowth_hampers(y, printed, now, need):
    south, north = [unit(20, y, stats={"i": printed})], [unit(20, y, 180, **IDLE)]
    battle = jungle(south, north, "tangled-undergrowth", fights=LOCKED)
    men = regiment(battle, "a1")
    assert next(waves(combatant(battle, men))).initiative == now
    assert rolled(battle, Fight(("a1",)))[0].need == need
    assert ("jungle.tangled" in rules_named(battle)) == (need == 5)


@pytest.mark.parametrize(("y", "stubborn"), [(20, True), (19.99, False)])
def test_a_unit_wholly_in_the_undergrowth_is_stubborn(y, stubborn):
    battle = jungle([unit(20, y)], [unit(20, y, 180)], "tangled-undergrowth", fights=LOCKED)
    play(battle, Aftermath(("a1",), ("b1",), 3, ()), dice=(3, 4))
    assert (
        ("Men hold" in log(battle))
        == stubborn
        == ("jungle.tangled-stubborn" in rules_named(battle))
    )


def test_quicksand_replaces_a_test_that_was_due_and_takes_whole_models():
    riders = unit(20, 18, **HORSE, stats={"w": 3}, special=["stupidity"])
    battle = jungle([riders], type="quicksand-basin", army="lizardmen")
    play(battle, Advance("a1", 0, 3))
    play(battle, Advance("a1", 0, 3), dice=(1, 2, 3, 6, 2))
    assert regiment(battle, "a1").size == 3
    assert "jungle.quicksand" in rules_named(battle)


@pytest.mark.parametrize(("y", "casts"), [(20.01, True), (20, False)])
def test_the_locus_helps_a_wizard_whose_own_base_is_inside(y, casts):
    battle = jungle([hero(20, y, spells=["oaken shield"])], system=OLD)
    play(battle, Cast("a1", "oaken shield", "a1"), dice=(2, 3))
    assert ("casts Oaken" in log(battle)) == casts == ("jungle.locus" in rules_named(battle))


def test_a_miscast_in_the_locus_strikes_friend_and_foe():
    north = [unit(20, 29, 180), unit(26, 30, 180)]
    battle = jungle([hero(20, 22, spells=["flesh to stone"])], north)
    battle.note("", Winds(2, 0))
    play(
        battle,
        Cast("a1", "flesh to stone", "a1"),
        dice=(6, 6, 5, 5, 1, 1, 1, 2, 3, 2),
        answers=["2"],
    )
    assert [regiment(battle, id).size for id in ("a1", "b1", "b2")] == [1, 9, 10]
    assert "jungle.locus-miscast" in rules_named(battle)


def test_vines_poison_and_lash_only_the_models_inside():
    south = [unit(30, 24, count=4, files=4, equipment=["crossbow"], save=4, stats={"w": 3})]
    battle = jungle(south, [unit(30, 34, 180, 20)], "serpent-vine-thicket")
    play(battle, Shoot("a1", "b1"), dice=(6, 1, 6, 1, 1, 3))
    assert regiment(battle, "b1").size == 19
    assert [(m.wounds, m.count(SAPPED)) for m in battle.side(0)] == [(3, 0), (2, 1), (3, 0), (3, 0)]
    assert {"jungle.vines", "jungle.vines-backlash"} <= rules_named(battle)


@pytest.mark.parametrize(("save", "alive"), [(4, True), (3, False)])
def test_a_model_sapped_to_nothing_is_removed(save, alive):
    south = [unit(20, 24, count=1, save=4, stats={"w": 3, "t": 1}), unit(50, 10)]
    battle = jungle(south, [unit(20, 24, 180, **IDLE)], "serpent-vine-thicket", fights=LOCKED)
    rolled(battle, Fight(("a1",)), 1, save)
    assert battle.models["a1-1"].on_table == alive


def test_the_swarm_bites_both_sides_and_spoils_aim():
    south = [unit(14, 20.01, equipment=["crossbow"]), unit(26, 20)]
    battle = jungle(south, [unit(14, 29.9, 180)], "bloodswarm-canopy")
    play(battle, EndTurn(), dice=(2, 5, 4, 1, 6))
    assert [regiment(battle, id).size for id in ("a1", "a2", "b1")] == [9, 10, 9]
    assert "−1 Bloodswarm Canopy" in rolled(battle, Shoot("a1", "b1"))[0].reasons
    assert {"jungle.swarm", "jungle.swarm-aim"} <= rules_named(battle)


@pytest.mark.parametrize(
    ("y", "dice", "moved", "fighting"),
    [(29, (4, 180, 3), 3, False), (28, (4, 180, 3), 3, True), (29, (4, 90, 3), 0, True)],
)
def test_shifting_paths_breaks_off_a_combat_that_it_pulls_apart(y, dice, moved, fighting):
    battle = jungle([unit(20, y)], [unit(20, y, 180)], "shifting-paths", fights=LOCKED)
    play(battle, EndTurn(), dice=dice)
    assert regiment(battle, "a1").front == pytest.approx((20, y - moved))
    assert bool(battle.state(Fights).pairs) == fighting
    assert ("shifting-paths.break-off" in rules_named(battle)) != fighting
