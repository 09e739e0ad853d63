import sys
from dataclasses import replace

import numpy as np
import pygame
import pytest
from PIL import Image

from sim.engine.errors import BadInput
from sim.files.scenarios import load_scenario
from sim.lab.games import run_game, run_terrain
from sim.render.encoders import image_of
from sim.render.export import export
from sim.render.film import Film, events_of


@pytest.fixture(scope="module")
def film():
    battle = run_terrain(load_scenario("shifting-paths"), 3, 2).battle
    return Film(battle, events_of(battle, 1, 2), (321, 181), fps=10, speed=2)


def test_turns_share_out_the_events(film):
    spans = [events_of(film.battle, turn, turn) for turn in range(4)]
    assert [n for span in spans for n in span] == list(range(len(film.battle.events)))
    assert film.battle.events[spans[2].start].text == "Turn 2 begins."
    with pytest.raises(BadInput, match="no turn 4"):
        events_of(film.battle, 2, 4)


def test_a_gif_plays_back_the_films_frames_in_the_films_time(film, tmp_path):
    progress = list(export(film, tmp_path / "a.gif"))
    assert progress == sorted(progress)
    assert progress[-1] == 1
    frames = [np.asarray(image_of(surface), float) for surface, _ in film.frames()]
    with Image.open(tmp_path / "a.gif") as gif:
        clock = 0
        for number in range(gif.n_frames):
            gif.seek(number)
            assert abs(np.asarray(gif.convert("RGB")) - frames[clock // 100]).mean() < 6
            clock += gif.info["duration"]
        assert gif.n_frames > 10
    assert clock == 100 * len(frames)


def test_an_mp4_has_every_frame_at_an_even_size(film, tmp_path):
    av = pytest.importorskip("av")
    list(export(film, tmp_path / "a.mp4"))
    with av.open(tmp_path / "a.mp4") as video:
        sizes = [(frame.width, frame.height) for frame in video.decode(video=0)]
    assert sizes == [(322, 182)] * len(list(film.frames()))


def test_an_mp4_has_its_index_first_whatever_its_folder_is_called(film, tmp_path):
    pytest.importorskip("av")
    (folder := tmp_path / "Łoś %d #1").mkdir()
    list(export(film, folder / "a.mp4"))
    data = (folder / "a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_mp4_without_the_extra_says_how_to_install_it(film, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(BadInput, match=r"film extra.*-m pip install"):
        next(export(film, tmp_path / "a.mp4"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["none/a.gif", "a.bmp", "a" * 300 + ".png"])
def test_a_bad_path_is_reported_before_any_work(film, tmp_path, name):
    with pytest.raises(BadInput):
        next(export(replace(film, battle=None), tmp_path / name))


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.html"])
def test_a_failed_export_leaves_the_old_file_and_no_other(film, tmp_path, monkeypatch, name):
    def full(*_):
        raise OSError(28, "No space left on device")

    (tmp_path / name).write_text("old")
    work = export(film, tmp_path / name)
    next(work), next(work)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(BadInput, match="No space"):
        list(work)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_a_picture_can_catch_a_piece_on_its_way(film, tmp_path):
    index = next(n for n, event in enumerate(film.battle.events) if event.kind == "shift")
    for moment in (0.5, 1.0):
        list(export(replace(film, events=range(index + 1)), tmp_path / f"{moment}.png", moment))
    middle, end = (pygame.image.load(tmp_path / f"{moment}.png") for moment in (0.5, 1.0))
    assert middle.size == film.size
    assert image_of(middle) != image_of(end)


def test_a_report_holds_a_map_a_turn_the_story_and_the_score_and_names_stay_text(tmp_path):
    scenario = load_scenario("special-feature", ['name="<script>Ω</script>"'])
    battle = run_game(scenario, 1, ("quick", "quick")).battle
    list(export(Film(battle, range(len(battle.events)), (320, 180)), tmp_path / "a.html"))
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.count('src="data:image/jpeg') == page.count("src=") == battle.clock.turn + 1
    assert page.count("<li ") == sum(not e.quiet and e.kind != "round" for e in battle.events)
    assert "Score: {} to {}".format(*battle.result.score) in page
    assert "&lt;script&gt;Ω" in page
    assert "<script" not in page
