import math
import zipfile

import numpy as np
import pygame
import pytest
from PIL import Image

from sim.engine.events import Change, Event
from sim.engine.game import Game
from sim.files.scenarios import load_scenario
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.home import ASSETS
from sim.lab.games import run_terrain
from sim.render import theme
from sim.render.art import stock
from sim.render.bake.__main__ import pictures
from sim.render.bake.recipes import SPRITES, TILES
from sim.render.camera import Camera
from sim.render.furrows import FRESHNESS, furrows
from sim.render.models import base_box
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.stage import Stage
from sim.render.studio import GALLERY
from sim.render.table import TableView
from sim.render.zones import table_box
from tests.regiments import EIGHTH, battle_of, unit
from tests.tables import piece, scenario_of

SIZE = 480, 480


def whole(battle):
    return Camera.fitting(battle.scenario.table, pygame.Rect((0, 0), SIZE))


def drawn(view, battle, camera):
    """Once the view has nothing left to paint."""
    surface = pygame.Surface(SIZE)
    for _ in range(5000):
        view.draw(Pen(surface, camera), Scene(battle))
        if not view.unfinished:
            return pygame.surfarray.array3d(surface).astype(int)
    raise AssertionError("it never finishes painting")


def test_the_archive_holds_every_recipe_and_is_small():
    with zipfile.ZipFile(stock.ARCHIVE) as archive:
        assert {path.split("/")[0] for path in archive.namelist()} == {*SPRITES, *TILES}
        for path, fresh in pictures("post"):
            kept = Image.open(archive.open(path))
            assert abs(np.asarray(kept, int) - np.asarray(fresh))[..., 3].mean() < 3
    assert set(theme.GROUNDS) <= set(TILES)
    assert sum(path.stat().st_size for path in ASSETS.rglob("*")) < 15e6


def test_painting_by_steps_ends_in_the_same_picture_after_a_zoom_and_a_move():
    before, after = (run_terrain(load_scenario("living-forest"), n, 3).battle for n in (1, 2))
    close = whole(after).looking_at((20, 24), 2.5)
    GALLERY.cache_clear()
    view = TableView(gradual=True)
    drawn(view, before, whole(before))
    drawn(view, before, close)
    wrong = abs(drawn(view, after, close) - drawn(TableView(), after, close)).max(axis=2) > 24
    assert wrong.mean() < 0.002


def test_terrain_may_come_and_go_at_any_step_of_a_zoom(monkeypatch):
    def one_step(job, seconds):
        try:
            next(job)
        except StopIteration as end:
            return end.value

    monkeypatch.setattr("sim.render.backdrop.advanced", one_step)
    battle = Game.start(load_scenario("living-forest"), 1).battle
    removal = Event("referee", "", changes=(Change(battle.pieces("forest")[0], None),))
    view, close = TableView(gradual=True), whole(battle).looking_at((20, 24), 1.2)
    drawn(view, battle, whole(battle))
    while view.backdrop.lags(close):
        battle.revert() if battle.events[-1] is removal else battle.apply(removal)
        for _ in range(2):  # The frame at an event takes no step.
            view.draw(Pen(pygame.Surface(SIZE), close), Scene(battle))
    wrong = abs(drawn(view, battle, close) - drawn(TableView(), battle, close)).max(axis=2) > 24
    assert wrong.mean() < 0.002


def test_a_half_turn_shows_even_on_a_square_wood():
    scenario = scenario_of(
        table=[12, 12], ground="tainted", terrain=[piece("oaks", "forest", [3, 3, 9, 9])]
    )
    battle = Game.start(scenario, 1).battle
    surfaces = [pygame.Surface(SIZE) for _ in range(3)]
    for surface, turn in zip(surfaces, (0, 180, 0), strict=True):
        scene = Scene(battle)
        scene.show(battle.terrain["oaks"].but(pose=battle.terrain["oaks"].pose.turned(turn)))
        GALLERY.cache_clear()
        TableView().draw(Pen(surface, whole(battle)), scene)
    first, turned, again = (pygame.surfarray.array3d(s)[140:340, 140:340] * 1.0 for s in surfaces)
    assert (first == again).all()
    # The light stays in the north-west, so only the hues turn with the piece.
    before, after = (each[..., 0] - each[..., 1] for each in (first, turned))
    assert np.corrcoef(before.flat, after[::-1, ::-1].flat)[0, 1] > 0.6
    assert np.corrcoef(before.flat, after.flat)[0, 1] < 0.3


def test_furrows_fade_turn_by_turn_and_go():
    scenario = load_scenario("living-forest")
    battles = [run_terrain(scenario, turns, 3).battle for turns in range(1, len(FRESHNESS) + 2)]
    shown = [{marks.patch.id: alpha for marks, alpha in furrows(b.events)} for b in battles]
    latest = list(shown[0])[-1]
    plainness = [each.get(latest, 0) for each in shown]
    assert plainness == sorted(plainness, reverse=True)
    assert 0 < plainness[1] < plainness[0]
    assert plainness[-1] == 0


@pytest.mark.parametrize("name", ["living-forest", "shifting-paths"])
def test_pieces_are_named_clear_of_the_models_and_of_each_other(name):
    battle = run_terrain(load_scenario(name), 2, 3).battle
    camera = Camera.fitting(battle.scenario.table, pygame.Rect(0, 0, 800, 620))
    view = TableView()
    view.draw(Pen(pygame.Surface((800, 620)), camera), Scene(battle))
    names = view.backdrop.names
    assert {each.piece.name for each in names.pieces} == {p.name for p in battle.terrain.values()}
    boxes = [each.box for each in (*names.pieces, *names.plates)]
    models = [base_box(camera, model).inflate(-4, -4) for model in battle.on_table()]
    for n, box in enumerate(boxes):
        assert box.collidelist(boxes[:n]) < 0
    assert all(each.box.collidelist(models) < 0 for each in names.pieces)


@pytest.mark.parametrize("name", ["sundered-scales", "shifting-paths"])
def test_names_leave_most_of_a_projected_table_in_view(name):
    battle = run_terrain(load_scenario(name), 2, 1).battle
    surface = pygame.Surface((1024, 768))
    camera = Camera.fitting(battle.scenario.table, pygame.Rect(0, 0, 1024, 560))
    view = TableView()
    view.draw(Stage(projector=True).pen(surface, camera), Scene(battle))
    names = *view.backdrop.names.pieces, *view.backdrop.names.plates
    table = table_box(camera)
    assert 0 < sum(each.box.w * each.box.h for each in names) < 0.2 * table.w * table.h


@pytest.mark.parametrize("gap", [4, 0, -1.5, -4])
def test_a_halo_lies_outside_on_or_inside_a_base_with_corners(gap):
    surface = pygame.Surface(SIZE)
    pen = Pen(surface, Camera.fitting((48, 48), surface.get_rect()))
    square = Outline.box(20, 20, 28, 28)
    pen.halo(Footprint((24, 24), 6, square), theme.CHALK, 3, gap)
    lit = pygame.surfarray.array3d(surface)[240:, 240, 0] > 100
    edge = 4 * pen.camera.scale
    assert lit.nonzero()[0].mean() == pytest.approx(edge + (gap + 1.5) * pen.weight, abs=1.5)


def test_a_plate_is_not_put_where_it_would_name_a_neighbour():
    # The riders face east, and the place behind them lies right under the other unit.
    ours = [unit(30, 22, 90, 2, 2, name="Riders of a Long Name"), unit(22, 24, count=5)]
    battle = battle_of(EIGHTH, ours)
    camera = Camera.fitting(battle.scenario.table, pygame.Rect(0, 0, 800, 540))
    view = TableView()
    view.draw(Pen(pygame.Surface((800, 540)), camera), Scene(battle))
    for plate in view.backdrop.names.plates:
        at = camera.point(plate.box.center)
        nearest = min(battle.on_table(), key=lambda model: math.dist(model.at, at))
        assert nearest.id in plate.unit.members
