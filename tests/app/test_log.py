"""The log by turn, its key events, the timeline, and the tables of scores."""

import pytest

from sim.app.table.log import dot_colour
from sim.engine.chronicle import Chronicle, fallen
from sim.engine.scoring import final_scores
from sim.files.opening import open_game
from sim.players.computer import play_out
from sim.render import theme
from tests.window import Driver


@pytest.fixture(scope="module", params=["special-feature", "sundered-scales"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def battle(name):
    return play_out(open_game(name, 1).game, ("quick", "quick")).battle


def test_every_line_is_in_one_turn_and_the_turns_are_in_order(battle):
    chapters = Chronicle(battle.scenario).chapters(battle.events)
    lines = [
        n for n, event in enumerate(battle.events) if not event.quiet and event.kind != "round"
    ]
    assert [n for chapter in chapters for n in chapter.events] == lines
    assert chapters[0].title == "Setting up"
    assert chapters[1].title.startswith("Round 1")
    assert [chapter.round for chapter in chapters] == sorted(chapter.round for chapter in chapters)


def test_the_result_and_the_fall_of_a_lone_model_are_key_events(battle):
    keys = {
        n for chapter in Chronicle(battle.scenario).chapters(battle.events) for n in chapter.keys
    }
    for n, event in enumerate(battle.events):
        if not event.quiet and any(model.unit is None for model in fallen(event)):
            assert n in keys
    assert len(battle.events) - 1 in keys
    assert len(keys) < len(battle.events) / 4


def test_a_chronicle_follows_undo(battle):
    chronicle = Chronicle(battle.scenario)
    chronicle.chapters(battle.events)
    fewer = battle.events[: len(battle.events) // 2]
    assert chronicle.chapters(fewer) == Chronicle(battle.scenario).chapters(fewer)


def test_the_table_of_points_adds_up_to_the_score(battle):
    assert final_scores(battle).rows
    assert tuple(final_scores(battle).totals) == tuple(battle.result.score)


def test_a_key_event_on_the_timeline_shows_its_moment(name):
    driver = Driver.playing(play_out(open_game(name, 1).game, ("quick", "quick")))
    driver.settle()
    driver.press("Key events")
    mark = [label for label in driver.buttons() if label.startswith("key event ")][1]
    driver.press(mark)
    assert driver.session.reviewing
    assert driver.session.playback.cursor == int(mark.split()[-1]) + 1


def test_a_turn_in_the_log_folds_away():
    driver = Driver.playing("sundered-scales")
    driver.settle()
    assert "log line" in driver.buttons()
    driver.press("log turn Setting up")
    driver.frame()
    assert "log line" not in driver.buttons()


def test_a_line_about_a_killing_has_the_colour_of_the_side_that_strikes(battle):
    killings = [
        event
        for event in battle.events
        if not event.headline and any(model.side == 0 for model in fallen(event))
        if event.side == 1
    ]
    assert killings
    assert {dot_colour(event) for event in killings} == {theme.side_colour(1)}
