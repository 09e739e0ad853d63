"""`birnam new`."""

import pytest
from typer.testing import CliRunner

from sim.cli import app
from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.files.saves import write_save
from sim.files.scenarios import load_scenario


def new(*words):
    return CliRunner().invoke(app, ["new", *map(str, words)], catch_exceptions=False)


def test_it_writes_a_commented_copy_and_never_over_a_file(tmp_path):
    path = tmp_path / "mine.toml"
    new(path, "--from", "Tainted Copse")
    text = path.read_text()
    assert "# drift-on = 2  # The highest roll" in text
    assert load_scenario(path) == load_scenario("tainted-copse")
    with pytest.raises(BadInput, match="exists already"):
        new(path, "--from", "living-forest")
    assert path.read_text() == text


def test_a_save_gives_its_position(tmp_path):
    game = Game.start(load_scenario("tainted-copse"), 1)
    game.advance()
    write_save(tmp_path / "game", game, ("human", "quick"))
    new(tmp_path / "here.toml", "--from", tmp_path / "game")
    standing = [model for model in load_scenario(tmp_path / "here.toml").placed if model.on_table]
    assert standing and standing == game.battle.on_table()


def test_a_copy_takes_settings(tmp_path):
    new(tmp_path / "mine.toml", "--from", "living-forest", "--set", "rules.living-forest.angle=90")
    assert load_scenario(tmp_path / "mine.toml").rules[0].angle == 90
