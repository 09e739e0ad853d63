"""A forest that takes in both sides of a fight does not end it, in any game."""

import pytest

from sim.engine.table.legality import faults
from sim.engine.table.riding import CLEARANCE
from sim.rules.living_forest import RollForSection
from sim.systems.mordheim.fights import Fights
from sim.systems.regiments.fights import Fights as Combats
from sim.systems.trench_crusade.field import foes_of
from sim.systems.warcry.measuring import foes
from tests import regiments, trenches, warcry_tables
from tests.systems.mordheim.skirmish import man, skirmish
from tests.tables import piece, rolling, rules_named, running

FOREST = {"living-forest": {}}
WOOD = piece("wood", "forest", [2, 4, 12, 16])
"""It drifts 6" east, to lie from 8 to 18."""


def drift_east(battle, inches=6):
    game = running(battle, RollForSection("wood", 1, 1))
    with rolling(game, 1, 90, inches):
        game.step()
    assert "living-forest.engulf" in rules_named(battle)
    assert not list(faults(battle))


def inside(battle, *ids):
    wood = battle.terrain["wood"].shape
    return all(battle.models[id].footprint.margin(wood) > CLEARANCE - 1e-4 for id in ids)


@pytest.mark.parametrize("base", ['1"', "1x1"])
@pytest.mark.parametrize(("first", "second"), [((17.4, 10), (18.4, 10)), ((18, 10), (18, 11))])
def test_mordheim_fighters_keep_their_contact(first, second, base):
    ours, theirs = [man(*first, base=base)], [man(*second, base=base)]
    battle = skirmish(ours, theirs, [WOOD], FOREST, ["a1 b1"])
    drift_east(battle)
    assert inside(battle, "a1", "b1")
    assert battle.state(Fights).foes == {"a1": ["b1"], "b1": ["a1"]}
    assert battle.models["b1"].at == pytest.approx((17.49, second[1]), abs=1e-3)


def test_a_whole_brawl_goes_in_together_and_clear_of_bystanders():
    ours = [man(18, 9), man(18, 11), man(17, 14)]
    battle = skirmish(ours, [man(18, 10), man(16.8, 10)], [WOOD], FOREST, ["a1 b1", "a2 b1"])
    drift_east(battle)
    assert inside(battle, *battle.models)
    assert len(battle.state(Fights).pairs) == 2
    assert battle.models["b2"].gap(battle.models["b1"]) > CLEARANCE - 1e-4


def test_a_fighter_that_the_forest_does_not_reach_is_parted_from_the_rest():
    battle = skirmish([man(18, 10)], [man(18, 11), man(19, 10)], [WOOD], FOREST, ["a1 b1", "a1 b2"])
    drift_east(battle)
    assert battle.models["b2"].at == (19, 10)
    assert battle.state(Fights).foes == {"a1": ["b1"], "b1": ["a1"]}


def test_enemies_who_only_stand_close_each_take_their_nearest_spot():
    battle = skirmish([man(17, 10)], [man(18.2, 11)], [WOOD], FOREST)
    drift_east(battle)
    assert battle.models["a1"].at == (17, 10)
    assert battle.models["b1"].at == pytest.approx((17.49, 11), abs=1e-3)


def test_a_fight_that_the_forest_cannot_hold_stays_as_it_is():
    copse = piece("wood", "forest", [10, 9.3, 11.4, 10.7])
    battle = skirmish([man(16, 10)], [man(17, 10)], [copse], FOREST, ["a1 b1"])
    drift_east(battle)
    assert [model.at for model in battle.on_table()] == [(16, 10), (17, 10)]
    assert battle.state(Fights).pairs


def test_a_melee_in_trench_crusade_goes_on():
    ours, theirs = [trenches.man(14, 16.3)], [trenches.man(14, 14.4)]
    battle = trenches.skirmish(ours, theirs, [WOOD], rules=FOREST, steps=()).battle
    gap = battle.models["a1"].gap(battle.models["b1"])
    drift_east(battle)
    assert inside(battle, "a1", "b1")
    assert foes_of(battle, battle.models["a1"])
    assert battle.models["a1"].gap(battle.models["b1"]) == pytest.approx(gap)


def test_a_melee_in_warcry_goes_on():
    ours, theirs = [warcry_tables.man((14, 16.3))], [warcry_tables.man((14, 14.4))]
    battle = warcry_tables.table(ours, theirs, [WOOD], rules=FOREST).battle
    drift_east(battle)
    assert inside(battle, "a1", "b1")
    assert foes(battle, battle.models["a1"])
    assert battle.models["a1"].gap(battle.models["b1"]) == pytest.approx(0.9)


@pytest.mark.parametrize("system", [regiments.OLD, regiments.EIGHTH])
def test_a_combat_of_regiments_goes_on(system):
    wood = piece("wood", "forest", [2, 18, 12, 30])
    south, north = [regiments.unit(18, 24)], [regiments.unit(19, 24, 180)]
    battle = regiments.battle_of(system, south, north, [wood], FOREST, fights=[("a1", "b1")])
    drift_east(battle)
    assert inside(battle, *battle.models)
    assert battle.state(Combats).pairs == (("a1", "b1"),)
