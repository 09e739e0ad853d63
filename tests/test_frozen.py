"""What has been released stays: see "What later releases keep" in docs/commands.md.

Nothing under `frozen/` is ever edited to make these pass. `tests/freeze.py` adds to it.
"""

import gzip
import json
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from sim.engine.game import Game
from sim.engine.history import History
from sim.engine.queries.display import Standing
from sim.files import catalogue, own_rules, rosters
from sim.files.migrations import MIGRATIONS, Retired
from sim.files.saves import open_save, write_save
from sim.files.scenarios import load_scenario
from sim.players.computer import play_out, take_decision
from tests.freeze import PLAYERS, SAMPLES, SCENARIO_FILES, SEED
from tests.freeze_decisions import decisions
from tests.promises import FILE, broken, promises
from tests.tables import ROOT, rules_named, scenario_of

samples = pytest.mark.parametrize(
    "folder",
    sorted(FILE.parent.glob("files-*/*/")),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)


def test_every_promise_holds(tmp_path):
    assert list(broken(json.loads(FILE.read_bytes()), promises(tmp_path))) == []


def test_only_additions_keep_a_promise():
    def lost(**changes):
        was = {"has": ["a"], "needs": ["a"], "limits": {"a": [0, 6]}}
        return list(broken({"it": was}, {"it": was | changes, "another": was}))

    assert lost(has=["a", "b"], needs=[], limits={"a": [-1, None]}) == []
    assert lost(has=["b"]) == ["it has lost `a`"]
    assert lost(needs=["a", "b"]) == ["it now needs `b`"]
    assert lost(limits={"a": [1, 6]}) == lost(limits={"a": [0, 5]}) == ["it has narrowed `a`"]


def test_no_bundled_rule_takes_an_id_that_is_kept_for_designers():
    assert [id for id in catalogue.rules() if id.startswith("my-")] == []


def test_todays_formats_have_their_samples():
    assert {path.name for path in SAMPLES.iterdir()} >= set(SCENARIO_FILES)


def test_opening_a_save_is_enough_to_know_every_saved_type():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "sim").rglob("*.py"))
    tags = {tag for text in sources for tag in re.findall(r'^@saved\("(.+)"\)', text, re.M)}
    code = "from sim.files import catalogue, codec, saves; catalogue.rules(); print(*codec.TYPES)"
    known = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert set() == tags - set(known) < tags


@pytest.fixture
def released(folder, monkeypatch):
    """A sample's save as JSON, in a Birnam that has no bundled files."""
    monkeypatch.setattr(catalogue, "bundled", lambda folder: {})
    return json.loads(gzip.decompress((folder / "save.gz").read_bytes()))


def as_saved(game, path):
    write_save(path, game, PLAYERS)
    return json.loads(path.read_bytes())


def kept_by(migration, tag, fields):
    """A row's tag today, and the fields that came through with their values."""
    if isinstance(migration, Retired):
        return migration.stand_in, {}
    today, kept = replace(migration, added={}, convert=None).apply(tag, fields)
    kept = {} if migration.convert else kept
    if today != tag and today in MIGRATIONS:
        return kept_by(MIGRATIONS[today], today, kept)
    return today, kept


def assert_holds(old, new, was, now, checked):
    """Every fact of a value in an old save is in a new one, which may have more fields."""
    if isinstance(was, list):
        for pair in zip(was, now, strict=True):
            assert_holds(old, new, *pair, checked)
    elif not isinstance(was, dict) or "map" in was:
        assert was == now
    elif (rows := (was["@"], now["@"])) not in checked:
        checked.add(rows)
        (tag, fields), (new_tag, new_fields) = old["rows"][rows[0]], new["rows"][rows[1]]
        if migration := MIGRATIONS.get(tag):  # What it keeps as it was must still be there.
            tag, fields = kept_by(migration, tag, fields)
        assert tag == new_tag
        assert_holds(old, new, [*fields.values()], [new_fields[key] for key in fields], checked)


def assert_keeps_its_past_and_plays_on(released, folder):
    (folder / "old").write_text(json.dumps(released), encoding="utf-8")
    saved = open_save(folder / "old")
    game, again = saved.game, as_saved(saved.game, folder / "new")
    assert (saved.players, again["scenario"]) == (PLAYERS, released["scenario"])
    # The action under way runs again, under today's rules. All before it is fact.
    marks = len(released["bookmarks"]) - 1
    events = released["rows"][released["bookmarks"][-1]["@"]][1]["events"]
    was, now = ([it["events"][:events], it["bookmarks"][:marks]] for it in (released, again))
    assert_holds(released, again, was, now, set())
    if game.can_undo:
        game.undo()
        game.redo()
    assert play_out(game).battle.result.reason


@samples
def test_a_released_save_opens_whole_and_plays_to_the_end(released, tmp_path):
    assert_keeps_its_past_and_plays_on(released, tmp_path)


@pytest.mark.parametrize("name", decisions())
def test_a_released_save_at_any_decision_plays_on(name, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "bundled", lambda folder: {})
    assert_keeps_its_past_and_plays_on(json.loads(decisions()[name]), tmp_path)


def test_play_goes_on_from_every_kind_of_step_in_a_released_past(tmp_path):
    """The timeline can take a player back to any step of an old save."""
    tried = set()
    for text in decisions().values():
        save = json.loads(text)
        rows, starts = save["rows"], {}
        for number, mark in enumerate(save["bookmarks"]):
            for step in rows[mark["@"]][1]["agenda"][:1]:
                starts.setdefault(rows[step["@"]][0], number)
        if not (new := {tag: n for tag, n in starts.items() if tag not in tried}):
            continue
        tried |= new.keys()
        (tmp_path / "old").write_bytes(text)
        saved = open_save(tmp_path / "old").game
        for number in new.values():
            past = History(saved.battle.events, saved.bookmarks[: number + 1])
            game = Game.resume(saved.battle.scenario, past)
            for _ in range(3):
                game.advance()
                if game.pending:
                    take_decision(game, "quick")
            assert game.pending or game.battle.agenda or game.battle.result
    assert len(tried) > 100


@pytest.fixture
def released_rules(monkeypatch, own_tags):
    folders = map(str, sorted(FILE.parent.glob("rules-*/")))
    monkeypatch.setenv(own_rules.VARIABLE, os.pathsep.join(folders))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)


@pytest.mark.usefixtures("released_rules")
def test_the_released_example_rules_run_unchanged():
    rules = "rules.hungry-forest={}", "rules.drought.dries-on=2", "rules.steady-aim={}"
    scenario = load_scenario("tainted-copse", [*rules, "rules.tainted-copse.rounds=6"])
    battle = play_out(Game.start(scenario, SEED)).battle
    assert {"hungry-forest", "drought.dry"} <= rules_named(battle)
    heat = sum(event.text == "The heat rises." for event in battle.events)
    assert f"Heat {heat}" in battle.gather(Standing(0))


@pytest.mark.usefixtures("released_rules")
def test_the_computer_takes_the_released_steady_aim():
    archers = {"warriors": [{"name": "Archer", "stats": {}, "equipment": ["longbow"]}]}
    rules = {"steady-aim": {}, "mordheim": {"rounds": 1}}
    game = {"system": "mordheim", "table": [24, 24], "forces": [{"roster": archers}] * 2}
    battle = play_out(Game.start(scenario_of(**game, rules=rules), 1)).battle
    assert "steady-aim.hit" in rules_named(battle)


@samples
def test_a_released_scenario_and_its_rosters_are_read_as_they_were(folder, released, tmp_path):
    scenario = load_scenario(folder / "scenario.toml")
    today = as_saved(Game.start(scenario, SEED), tmp_path / "save")
    was, now = (it["rows"][it["events"][0]["@"]][1]["changes"] for it in (released, today))
    assert_holds(released, today, was, now[: len(was)], set())
    assert today["scenario"] == released["scenario"]
    for path in folder.glob("roster-*.toml"):
        data = rosters.read_roster(path)
        assert all(rosters.muster(data, system(), 0).models for system in rosters.systems_of(data))


@samples
@pytest.mark.usefixtures("released")
def test_a_released_position_goes_on_from_where_it_was(folder):
    game = Game.start(load_scenario(folder / "position.toml"), SEED)
    assert game.battle.scenario.name.endswith(f"round {game.battle.clock.round}")
    for _ in range(3):
        game.advance()
        take_decision(game, "quick")
