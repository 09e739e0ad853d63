import json
from dataclasses import dataclass, replace

import pytest

from sim.engine.errors import BadInput
from sim.engine.history import Reply
from sim.engine.offers import Answer
from sim.engine.saved import TYPES
from sim.files import saves
from sim.files.opening import open_game
from sim.files.saves import Saver, open_save, write_save
from sim.files.scenarios import load_scenario
from sim.geometry.outline import Outline
from sim.home import SCENARIOS
from sim.lab.games import pass_turns, run_terrain
from sim.players.computer import play_out, take_decision
from sim.rules.living_forest import LivingForest
from tests.tables import facts

PLAYERS = "human", "quick"


def started(name="tainted-copse", decisions=12):
    game = open_game(str(name), 5).game
    for _ in range(decisions):
        game.advance()
        take_decision(game, "quick", stop=True)
    game.advance()
    return game


@pytest.fixture
def save(tmp_path):
    write_save(tmp_path / "any name", started(), PLAYERS)
    return tmp_path / "any name"


def test_undo_reaches_back_past_the_moment_of_saving(save):
    game = open_save(save).game
    for _ in range(5):
        game.undo()
    assert facts(game.battle) == facts(started(decisions=7).battle)


def test_a_save_does_not_need_its_scenario_file(tmp_path):
    source = tmp_path / "copse.toml"
    source.write_bytes((SCENARIOS / "tainted-copse.toml").read_bytes())
    game = started(source)
    write_save(tmp_path / "save", game, PLAYERS)
    source.write_text("table = [24, 24]")
    opened = open_save(tmp_path / "save").game
    assert facts(play_out(opened).battle) == facts(play_out(game).battle)


def test_a_reply_to_a_question_that_has_changed_restarts_its_step(tmp_path):
    game = started()
    history = game.history
    stale = Reply("a question of an older rule", 0, Answer("done"), len(history.events))
    history.bookmarks[-1] = replace(history.bookmarks[-1], replies=(stale,))
    Saver().write(tmp_path / "save", game.battle.scenario, history, PLAYERS)
    opened = open_save(tmp_path / "save").game
    assert opened.restarted
    assert opened.pending.key == game.pending.key


def test_a_cut_off_save_is_refused(save):
    save.write_bytes(save.read_bytes()[:-2000])
    with pytest.raises(BadInput, match=r"any name: line \d+, column \d+: the save is cut off"):
        open_save(save)


def test_a_newer_save_is_refused(save):
    save.write_text(json.dumps(json.loads(save.read_text()) | {"format": 2}))
    with pytest.raises(BadInput, match=r"any name: format: it is format 2.*Install a newer Birnam"):
        open_save(save)


def test_a_save_that_an_editor_has_laid_out_afresh_still_opens(save):
    text = json.dumps(json.loads(save.read_text()), indent=2, ensure_ascii=False)
    save.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert facts(open_save(save).game.battle) == facts(started().battle)


def resealed(save, change):
    """As another release would have written it."""
    data = json.loads(save.read_text(encoding="utf-8"))
    change(data)
    body = {key: saves._compact(data[key]) for key in list(data)[3:]}
    save.write_text(json.dumps(data | {"checksum": saves._checksum(body)}), encoding="utf-8")
    return save


def rows(data, tag):
    return [fields for each, fields in data["rows"] if each == tag]


def test_a_field_that_was_added_since_takes_its_default(save):
    older = resealed(save, lambda data: [event.pop("why") for event in rows(data, "event")])
    expected = [replace(event, why="") for event in started().battle.events]
    assert open_save(older).game.battle.events == expected


def test_a_class_may_be_renamed_and_grow(save, monkeypatch):
    @dataclass(frozen=True)
    class Renamed(Outline):
        smooth: bool = False

    monkeypatch.setitem(TYPES, "outline", Renamed)
    outline = open_save(save).game.battle.terrain["old-oaks"].outline
    assert (type(outline), outline.smooth) == (Renamed, False)
    assert outline.points == started().battle.terrain["old-oaks"].outline.points


def test_a_changed_rule_leaves_the_past_alone_and_governs_the_future(tmp_path, monkeypatch):
    game = run_terrain(load_scenario("living-forest"), 1, 5)
    write_save(tmp_path / "save", game, PLAYERS)

    def stricter(rule, scenario):
        raise BadInput("rules.living-forest: no such table may be laid any more.")

    async def becalmed(step, battle):
        battle.record("calm", "Nothing stirs.")

    monkeypatch.setattr(LivingForest, "check", stricter)
    monkeypatch.setattr(TYPES["living-forest.stir"], "run", becalmed)
    opened = open_save(tmp_path / "save").game
    assert facts(opened.battle) == facts(game.battle)
    assert pass_turns(opened, 2).battle.terrain == game.battle.terrain


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda data: data["rows"].append(["weather", {}]), "'weather' is unknown"),
        (lambda data: rows(data, "model")[0].update(mood=2), r"\(model\): 'mood' is unknown"),
        (lambda data: data["scenario"].update(format=2), "scenario: format: it is format 2"),
    ],
)
def test_what_only_a_newer_release_knows_is_refused_and_never_dropped(save, change, said):
    with pytest.raises(BadInput, match=f"{said}.*newer Birnam"):
        open_save(resealed(save, change))


def test_a_reason_that_waits_for_its_event_is_kept(tmp_path):
    game = open_game("lustrian-jungle", 2).game
    while not (game.pending and game.bookmarks[-1].why):
        assert not game.over
        take_decision(game, "quick") if game.pending else game.step()
    write_save(tmp_path / "save", game, PLAYERS)
    opened = open_save(tmp_path / "save").game
    assert (opened.battle.why, facts(opened.battle)) == (game.battle.why, facts(game.battle))
