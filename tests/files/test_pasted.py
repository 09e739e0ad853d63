"""Trench Companion's export, and text copied from Old World Builder and from Warcrier.

The tables in `lists/warcry/` are made up.
"""

import json
import shutil
import subprocess
import sys

import pygame
import pytest

from sim.engine.errors import BadInput
from sim.files.importing.importer import import_list, import_pasted
from tests.files.test_accounting import LISTS, STATS, accounted, entries, models_of, named
from tests.files.test_importing import play
from tests.tables import ROOT, in_process
from tests.window import Driver

FIGHTERS = LISTS / "warcry/fighters.json"
WARCRIER = (LISTS / "pasted-warcrier.txt").read_text(encoding="utf-8")
HEAD = "Watch [300 pts]\nWarhammer: The Old World, Empire of Man, Open War\n"
FOOT = '\n---\nCreated with "Old World Builder"\n\n[https://old-world-builder.com]'
ARMY = {
    "plain": f"===\n{HEAD}===\n\n++ Characters [1,100 pts] ++\n\nCaptain [100 pts] \n"
    "- Hand weapon\n- General\n- On foot\n\n++ Core Units [200 pts] ++\n\n"
    "20 State Troops [200 pts] \n- Halberds\n- Light armour\n- Standard bearer [Old Rag]\n" + FOOT,
    "compact": "++ Characters [100 pts] ++\nCaptain [100 pts]\n(Hand weapon, General)\n\n"
    "++ Core Units [200 pts] ++\n20 State Troops [200 pts]\n"
    "(Halberds, Light armour, Standard bearer [Old Rag])\n" + FOOT,
    "markdown": f"## {HEAD}\n### Characters [100 pts]\n- Captain [100 pts] \n -# (General)\n"
    "### Core Units [200 pts]\n- 20 State Troops [200 pts] \n"
    " -# (Halberds, Light armour, Standard bearer [Old Rag])\n\n"
    '*Created with "Old World Builder"* - https://old-world-builder.com',
    "one line a unit": f"{HEAD}\nCaptain, General - 100\n"
    "20 State Troops, Halberds, Light armour, Standard bearer [Old Rag] - 200\n" + FOOT,
}


def pasted(text, stats=STATS):
    return import_pasted(text.encode(), "pasted", stats)


def core(*lines):
    return f"{HEAD}\n++ Core Units [300 pts] ++\n\n" + "\n".join(lines)


@pytest.mark.parametrize("form", ARMY)
@pytest.mark.parametrize("mangle", [str, lambda text: f"```\n{text}\n```".replace("\n", "\r\n> ")])
def test_every_form_of_the_builders_text_is_the_same_army(form, mangle):
    imported = pasted(mangle(ARMY[form]))
    captain, troops = entries(imported)
    assert imported.summary == "The Old World: 2 units, 21 models, 300 points."
    assert (captain["category"], captain["general"]) == ("character", True)
    assert (troops["points"], troops["save"]) == (10, 6)
    assert {"halberd", "standard"} <= set(models_of(imported)[1].profile.kit)
    assert "State Troops: Old Rag" in named(imported)


def test_text_without_special_rules_says_how_to_get_them():
    bare, ruled = (
        pasted(core("10 State Troops [300 pts]", more)) for more in ("", "Special Rules: Fear")
    )
    assert ("have the builder show them" in bare.share_in_words, ruled.advice) == (True, "")
    assert "any special rules" in named(bare)
    assert entries(ruled)[0]["special"] == ["fear"]


def test_text_with_stats_needs_no_table():
    row = "[Bog\xa0Man]\xa0M(4)\xa0WS(2)\xa0BS(-)\xa0S(5)\xa0T(4)\xa0W(1)\xa0I(1)\xa0A(1)\xa0Ld(6)"
    for table in (None, STATS):
        imported = pasted(core("10 Bog Men [300 pts]", "- Shields", "", row), table)
        assert (imported.units[0]["profile"]["s"], imported.units[0]["count"]) == (5, 10)
        assert ("its troop type" in named(imported)) == (table is None)


def test_a_detachment_whose_brackets_run_over_lines():
    lines = "20 State Troops [300 pts]", "- 10x Gor Herd [Shields + Hand weapons (tooth", "- nail)]"
    troops, gors = entries(pasted(core(*lines)))
    assert (troops["points"], gors["points"], gors["count"], gors["save"]) == (10, 10, 10, 6)


def test_a_character_rides_what_the_table_knows_as_a_mount():
    text = ARMY["plain"].replace("On foot", "Boar Chariot")
    assert entries(pasted(text))[0]["stats"]["m"] == 7


def test_a_cohort_is_as_many_as_its_sorts():
    lines = (
        "Skeleton Infantry Cohort [300 pts]",
        "- 12x Royal Host Warrior",
        "- 8x Royal Host Archer",
    )
    assert pasted(core(*lines)).facts["models"] == 20


def test_a_list_that_hides_its_points_plays():
    text = (
        "++ Characters ++\n\nCaptain\n- General\n\n++ Core Units ++\n\n10 State Troops\n- Shields"
    )
    assert pasted(text).summary == "The Old World: 2 units, 11 models."


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (core("[who?]"), r"line 6: '\[who\?\]' is no unit"),
        (ARMY["plain"].replace("Core Units", "Unités de base"), "line 13: .* language to English"),
        (ARMY["plain"].replace(": The Old World", " 40K"), "this list is for warhammer 40"),
        (HEAD, "it has no unit"),
        (core("10 State Trops [300 pts]"), "Did you mean 'state troops'"),
        (core("\n" * 6000), "over 5,000 lines"),
        ("  ", "it is empty"),
    ],
)
def test_wrong_text_is_refused_with_its_cause(text, words):
    with pytest.raises(BadInput, match=words):
        pasted(text)


@pytest.mark.parametrize(
    ("text", "table"), [(ARMY["plain"], "rules-index-export.json"), (WARCRIER, "fighters.json")]
)
def test_text_without_stat_lines_names_the_table_to_supply(text, table):
    with pytest.raises(BadInput, match=f"no stat lines. Get .*{table}"):
        pasted(text, None)


def test_a_warcrier_fighter_is_its_own_warbands(tmp_path):
    imported = accounted(LISTS / "pasted-warcrier.txt", FIGHTERS)
    master, rats = entries(imported)
    assert (imported.name, imported.points, master["leader"], rats["count"]) == (
        "Test",
        215,
        True,
        2,
    )
    assert (master["move"], master["weapons"][0]["range"], master["wounds"]) == (6, 2, 11)
    assert "Packmaster: [Triple] Whistle" in named(imported)
    assert "Blade: [Triple] Whistle" not in named(imported)
    assert play(imported, tmp_path, short=True).rounds > 0


def test_an_ally_does_not_lead_and_a_stranger_is_named():
    more = "- Bog Slinger (90pts, Hero)\n- Clanrat with Rusty Blad (70pts)\n- Packmaster"
    imported = pasted(WARCRIER.replace("- Packmaster", more), FIGHTERS)
    ally, master, _ = entries(imported)
    assert ("leader" in ally, master["leader"], ally["weapons"][1]["min-range"]) == (False, True, 3)
    assert "Did you mean 'Clanrat with Rusty Blade'?" in named(imported)


def test_warcrys_tables_are_kept_one_by_one(tmp_path):
    assert "4 fighters" in in_process("import", FIGHTERS).stdout
    assert "abilities.json" in pasted(WARCRIER, None).advice
    shutil.copy(FIGHTERS.with_name("abilities.json"), tmp_path / "download")
    assert "3 abilities" in in_process("import", tmp_path / "download").stdout
    assert pasted(WARCRIER, None).advice == ""


def test_trench_companion(tmp_path):
    data = json.loads((LISTS / "trench-companion-tts.json").read_bytes())
    officer = data["models"][0]
    officer["keywords"] = [{"keyword-name": word} for word in ("LEADER", "TOUGH", "ELITE")]
    officer["injuries"] = [{"injury-name": "Bad Knee"}]
    officer["equipment"] += [{"equipment-name": "Standard Armour", "equipment-type": "armour"}]
    officer |= {"stat-armour": "-1", "cost": {"ducats": 80, "glory": 2}}
    (tmp_path / "band").write_text(json.dumps(data))
    imported = accounted(tmp_path / "band")
    model = models_of(imported)[0]
    assert (model.leader, model.profile.kit) == (True, ("rifle", "standard armour"))
    assert (model.profile.ranged, model.profile.armour, model.profile.abilities) == (
        2,
        -1,
        ("tough", "elite"),
    )
    assert model.reminders == ("Bad Knee", "its cost of 2 in Glory")
    assert import_list(LISTS / "trench-companion-tts.json").points == 120


def test_a_list_on_standard_input():
    command = sys.executable, "-m", "sim", "import", "-", "--json", "--stats", STATS
    done = subprocess.run(command, input=ARMY["plain"].encode(), capture_output=True, cwd=ROOT)
    assert json.loads(done.stdout)["models"] == 21


def test_the_window_takes_a_list_from_the_clipboard(monkeypatch):
    in_process("import", STATS)
    driver = Driver()
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: "")
    driver.press("Paste a list")
    assert "The clipboard: it is empty" in driver.window.dialogs.pop().paragraphs[0]
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: ARMY["plain"])
    driver.key(pygame.K_v, pygame.KMOD_CTRL)
    driver.press("Play it")
    assert driver.screen.scenario.forces[0].name == "Watch"
    driver.window.close()
