"""Why games go as they do, and the warnings."""

import json

import pytest

from sim.engine.parts import Result
from sim.files.scenarios import load_scenario
from sim.lab.accounts import account_of, as_json
from sim.lab.experiment import Batch, Terms
from sim.lab.games import set_up
from sim.lab.playtest import Playtest
from sim.lab.printout import printout
from sim.lab.running import play
from sim.lab.story import Story, told
from sim.lab.variants import without_each_rule
from tests.lab.duel import duel
from tests.lab.imagined import SCENARIO, game
from tests.lab.test_verdict import HILL
from tests.tables import birnam_json, in_process


def played(path, games, *settings, **more):
    play(test := Playtest.load(path, games, settings=settings, **more), 1)
    return test


def warnings(test):
    return {warning["id"]: warning["text"] for warning in as_json(test)["warnings"]}


@pytest.mark.parametrize(
    "name", ["tainted-copse", "cursed-relics", "sundered-scales", "special-feature"]
)
def test_every_loss_is_some_units_kill_in_every_game(name):
    totals = as_json(played(name, 1))
    for side, units in enumerate(totals["units"]):
        assert sum(unit["losses"] for unit in units) == totals["losses"][side]
        assert sum(unit["kills"] for unit in units) == totals["losses"][1 - side]
        assert sum(unit["cost"] for unit in units) == totals["cost"][side]
    credited = [unit for units in totals["units"] for unit in units if unit["models"]]
    assert sum(unit["kills"] for unit in credited) >= sum(totals["losses"]) / 3
    assert totals["objectives"]


def test_the_objectives_that_are_seen_held_are_those_that_scored():
    totals = as_json(played("sundered-scales", 1))
    for side, units in enumerate(totals["units"]):
        points = sum(unit["points"] for unit in units)
        assert points == pytest.approx(totals["points"]["Objectives"][side], abs=0.05)


def test_it_says_who_held_an_objective_in_each_round():
    rooted = (f"forces.{seat}.roster.warriors.1.stats.m=0" for seat in (1, 2))
    test = played(HILL, 4, "rules.mordheim.rounds=2", *rooted)
    totals = as_json(test)
    (hill,) = totals["objectives"]
    assert (hill["held"], hill["reached"]) == ([[1, 1], [0, 0]], [1, 0])
    assert totals["units"][0][0]["points"] == pytest.approx(2, abs=0.01)
    assert (totals["decided"], totals["by_mission"]["count"]) == ([4, 0], 4)
    assert "100 : 0   100 : 0" in "\n".join(printout(test))


def test_an_objective_that_nobody_reaches_decides_nothing(tmp_path):
    far = "markers=[{ kind = 'objective', name = 'the shrine', at = [200, 12] }]"
    zones = [
        f"forces.{n}.zone=[[0,{y}],[6,{y}],[6,{y + 2}],[0,{y + 2}]]" for n, y in ((1, 9), (2, 13))
    ]
    rules = "rules.hold-objective={}", "rules.mordheim.rounds=4", "table=[204,24]"
    found = warnings(played(duel(tmp_path, rigged=True), 24, far, *zones, *rules))
    assert found["objective-never-reached"] == "Nobody reached the shrine in 24 games."
    assert "100% of the wins" in found["mission-seldom-decides"]


def test_a_scenario_with_no_mission_is_not_blamed_for_it(tmp_path):
    assert set(warnings(played(duel(tmp_path, rigged=True), 24))) == {"seat-with-force"}


def test_a_piece_that_scores_where_it_lay_was_nudged():
    battle = set_up(load_scenario("cursed-relics"), 1)
    near, far, *_ = battle.markers.values()
    moved = near.moved((near.at[0], 26)), far.moved((far.at[0], 40))
    battle.record("test", "", *moved, Result(0, "points"))
    assert told(battle)[1].pieces == {"brought": 2, "nudged": 1}


def imagined(count, scenario=SCENARIO, **terms):
    test = Playtest([Batch(scenario)], count, Terms())
    for fixture in test.due():
        test.add(game(fixture, fixture.seed % 2, **{k: v(fixture) for k, v in terms.items()}))
    return test


def test_warnings_of_nudging_and_of_a_first_round_that_decides():
    test = imagined(60, story=lambda fixture: Story((fixture.seed % 2,) * 2))
    test.batches[0].deeds.pieces.update(brought=40, nudged=30)
    assert {"decided-in-round-1", "pieces-nudged"} <= set(warnings(test))
    late = imagined(60, story=lambda fixture: Story((0, 1 - fixture.seed % 2)))
    late.batches[0].deeds.pieces.update(brought=40, nudged=10)
    assert set(warnings(late)) == {"seat-with-force"}
    assert as_json(late)["decided"] == [0, 0, 60]
    assert as_json(late)["closeness"]["comebacks"] == 1


def test_warnings_of_uneven_points_and_of_what_a_list_leaves_out(tmp_path):
    (tmp_path / "band.yml").write_text(
        "warband: Band\nheros:\n- hero: Zoe\n  stats: M4, WS4, BS4, S3, T3, W1, I4, A1, Ld8\n"
        "  weapons: teapot\n"
    )
    in_process("import", tmp_path / "band.yml", "-o", roster := tmp_path / "band.toml")
    settings = f"forces.2.roster={json.dumps(str(roster))}", "forces.2.roster.warriors.1.cost=60"
    found = warnings(imagined(1, load_scenario("tainted-copse", settings)))
    assert "499 crowns for Mercenaries and 60 crowns for Band" in found["points-differ"]
    assert "Zoe: teapot" in found["rules-not-played"]


def test_only_rules_that_could_have_acted_are_listed(tmp_path):
    def listed(name, *settings):
        test = imagined(1, load_scenario(name, settings))
        assert as_json(test)["rules"].keys() == test.batches[0].scenario.clauses.keys()
        return {id for id, _, _ in account_of(test).details[0].rules}

    assert listed(duel(tmp_path), "rules.living-forest={}") == set()
    copse = listed("tainted-copse", "rules.living-forest.turn-on=6", "rules.happenings.on=0")
    assert {"forest.slow", "living-forest.turn"} <= copse
    assert copse.isdisjoint({"living-forest.swap", "happenings.roll"})
    assert "bridge.ladder" in listed("sundered-scales-mire") - listed("sundered-scales")


def test_each_rule_is_taken_out_and_one_that_favours_a_side_is_named():
    tables = "tables=[{ id = 'breeze', when = 'end-of-round', die = 'D6', rows = { '1-6' = {} } }]"
    flags = "--each-rule", "--games", 24, "--jobs", 1, "--set", tables
    written, hill, breeze = birnam_json("playtest", HILL, *flags)["variants"]
    assert (written["wins"], hill["wins"], breeze["wins"]) == ([24, 0], [0, 0], [24, 0])
    assert hill["effect"].startswith("Hold an objective favours Defenders: with it they win 100")
    assert breeze["effect"].startswith("Breeze favours neither side")


def test_a_rule_that_another_needs_is_not_compared(tmp_path):
    test = Playtest(without_each_rule(load_scenario("lustrian-jungle")), 1, Terms())
    assert "without Shifting Paths" in warnings(test)["rule-needed"]
    done = in_process("playtest", duel(tmp_path), "--each-rule")
    assert (done.returncode, "no rule that can be taken out" in done.stderr) == (2, True)


def test_varying_both_rosters_gives_a_grid_of_match_ups():
    vary = "forces.1.roster=mercenaries,undead", "forces.2.roster=undead,ratmen"
    test = Playtest.load("tainted-copse", 2, vary=vary)
    for fixture in test.due():
        test.add(game(fixture, int(fixture.variant == 1)))
    grid = account_of(test).grid
    assert (grid.rows, grid.columns) == (["Mercenaries", "Undead"], ["Undead", "Ratmen"])
    assert grid.shares == [[1, 0], [1, 1]]
    assert "Won by the first forces" in account_of(test).comparison.heads
