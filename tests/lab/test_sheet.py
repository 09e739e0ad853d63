import html
import json
import re

import pytest

from sim.files.catalogue import bundled
from sim.files.scenarios import load_scenario
from sim.home import SCENARIOS
from sim.lab.sheet import write_sheet
from sim.lab.sheet.contents import contents_of
from tests.lab.duel import duel
from tests.tables import in_process


def sheet(folder, *words):
    done = in_process("sheet", *words, "-o", folder / "sheet.html")
    assert (done.returncode, done.stderr) == (0, "")
    return html.unescape((folder / "sheet.html").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", bundled(SCENARIOS))
def test_a_sheet_has_every_piece_unit_and_rule_on_one_page(name, tmp_path):
    scenario, page = load_scenario(name), sheet(tmp_path, name)
    assert all(piece.name in page for piece in scenario.terrain)
    assert all(m.name.rstrip(" 0123456789") in page for f in scenario.forces for m in f.models)
    assert all(w in page for id, w in scenario.clauses.items() if id not in scenario.idle_clauses)
    assert all(scenario.strength(side) in page for side in range(len(scenario.forces)))
    assert not re.search(r"<script|\bsrc=|href=", page)


def test_a_force_is_listed_with_its_weapons_and_special_rules(tmp_path):
    assert "Sword, Dagger, Pistol. Leader, Far-reaching leader" in sheet(tmp_path, "tainted-copse")
    assert 'Dagger 1" A4 S3 Dmg1/4' in sheet(tmp_path, "sundered-scales")


def test_it_says_what_this_scenario_changes(tmp_path):
    settings = "rules.cursed-relics.aura=4.5", "forces.2.head-start=3", "forces.1.first=true"
    page = sheet(tmp_path, "cursed-relics", *(w for each in settings for w in ("--set", each)))
    assert re.search(r"In this scenario:</b> <i>[^<]*: 4\.5\.", page)
    assert "Heretics start with 3 points." in page
    assert "New Antioch take the first turn" in page


def test_victory_is_worded_from_the_goals(tmp_path):
    rules = "hold-objective={ within = 2, points = 3, from-round = 2 }", "cross-the-table={}"
    page = sheet(tmp_path, duel(tmp_path), *(w for r in rules for w in ("--set", f"rules.{r}")))
    assert 'from round 2, score 3 points for having more models within 2" of the objective' in page
    assert "win for having 1 model at the far edge" in page
    assert 'Reds deploy within 8" of the south edge' in page


def test_names_stay_text(tmp_path):
    write_sheet(path := tmp_path / "a.html", load_scenario(duel(tmp_path, ("<q>", "{{x"))), "<q>")
    assert "<q>" not in path.read_text(encoding="utf-8")


def test_it_takes_a_verdict_only_from_a_playtest_of_that_scenario(tmp_path):
    path, found = duel(tmp_path), tmp_path / "found.json"
    found.write_text(in_process("playtest", path, "--games", 2, "--jobs", 1, "--json").stdout)
    assert json.loads(found.read_text())["verdict"] in sheet(tmp_path, path, "--verdict", found)
    changed = "--set", "forces.1.size=3", "-o", tmp_path / "other.html"
    assert "another version" in in_process("sheet", path, "--verdict", found, *changed).stderr
    for text, said in (
        ('{"scenario": "Other", "verdict": "Fair."}', "it is about 'Other'"),
        ('{"scenario": "Reds duel"}', "no one verdict"),
        ("[1]", "not a playtest's JSON"),
        ("Fair", "not a playtest's JSON"),
    ):
        found.write_text(text)
        done = in_process("sheet", path, "--verdict", found, "-o", tmp_path / "other.html")
        assert (done.returncode, said in done.stderr) == (2, True)


def test_one_that_cannot_fit_runs_on_and_says_so(tmp_path):
    rocks = [
        {"kind": "rock", "outline": [[x, y], [x + 1, y], [x, y + 1]]}
        for x in range(1, 47, 2)
        for y in range(10, 38, 2)
    ]
    terrain = "terrain=" + json.dumps(rocks).replace(":", "=")
    flags = "--set", "table=[48,48]", "--set", terrain, "-o", tmp_path / "a.html", "--json"
    done = in_process("sheet", duel(tmp_path), *flags)
    assert (json.loads(done.stdout)["one_page"], "runs on" in done.stderr) == (False, True)
    assert f"Rock {len(rocks)}" in (tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["breakthrough", "surprise-attack", "claim-no-mans-land"])
def test_each_sentence_of_a_mission_is_printed_once_in_its_place(name):
    scenario = load_scenario(name)
    contents = contents_of(scenario, "", 1)
    page = " ".join((*contents.setting_up, *contents.victory, *(w for _, w, _ in contents.rules)))
    (mission,) = (rule for rule in scenario.rules if "mission.set-up" in rule.clauses)
    assert {page.count(sentence) for sentence in mission.clauses.values()} == {1}
    assert mission.clauses["mission.set-up"] in contents.setting_up
