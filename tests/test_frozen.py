"""What has been released stays: see "What later releases keep" in docs/commands.md.

Nothing under `frozen/` is ever edited to make these pass. `tests/freeze.py` adds to it.
"""

import gzip
import json
import re
import subprocess
import sys

import pytest

from sim.engine.game import Game
from sim.files import catalogue, rosters
from sim.files.saves import open_save, write_save
from sim.files.scenarios import load_scenario
from sim.players.computer import play_out, take_decision
from tests.freeze import GAMES, PLAYERS, SAMPLES, SEED
from tests.promises import FILE, broken, promises
from tests.tables import ROOT

samples = pytest.mark.parametrize(
    "folder", sorted(FILE.parent.glob("*/*/")), ids=lambda path: f"{path.parent.name}/{path.name}"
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
    assert {path.name for path in SAMPLES.iterdir()} >= set(GAMES)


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
        assert tag == new_tag
        assert_holds(old, new, [*fields.values()], [new_fields[key] for key in fields], checked)


@samples
def test_a_released_save_opens_whole_and_plays_to_the_end(folder, released, tmp_path):
    (tmp_path / "old").write_text(json.dumps(released), encoding="utf-8")
    saved = open_save(tmp_path / "old")
    game, again = saved.game, as_saved(saved.game, tmp_path / "new")
    assert (saved.players, again["scenario"]) == (PLAYERS, released["scenario"])
    # The action under way runs again, under today's rules. All before it is fact.
    marks = len(released["bookmarks"]) - 1
    events = released["rows"][released["bookmarks"][-1]["@"]][1]["events"]
    was, now = ([it["events"][:events], it["bookmarks"][:marks]] for it in (released, again))
    assert_holds(released, again, was, now, set())
    game.undo()
    game.redo()
    assert play_out(game).battle.result.reason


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
