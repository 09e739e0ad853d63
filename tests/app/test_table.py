"""The table, played through real pygame events."""

import math

import pygame
import pytest

from sim.app.table.dialogs import Outcome
from sim.app.table.tools import Ruler
from sim.engine.game import Game
from sim.engine.referee import Ruling
from sim.files.scenarios import load_scenario
from sim.systems.mordheim.movement import ChooseMoves
from tests.systems.mordheim.skirmish import ROADS, man
from tests.systems.mordheim.skirmish import skirmish as warbands
from tests.tables import facts, piece, running, scenario_of
from tests.window import Driver

CTRL = pygame.KMOD_CTRL
GIANT = {"warriors": [{"name": "Giant", "stats": {}, "base": "50mm", "equipment": ["bow"]}]}
PAIR = {"warriors": [{"name": "Guard", "stats": {}, "count": 2, "equipment": ["bow"]}]}


def skirmish(ours=PAIR, terrain=(), enemy=(24, 40), rules=()):
    """A person's movement phase, with the first model at (24, 20)."""
    forces = [{"roster": ours}, {"roster": PAIR}]
    rules = {id: {} for id in rules}
    scenario = scenario_of(system="mordheim", forces=forces, terrain=list(terrain), rules=rules)
    driver = Driver.playing(Game.start(scenario, 1, dice=(6, 1)))
    driver.settle()
    models = driver.battle.models
    driver.press("Ready")
    driver.settle()
    driver.session.rule(Ruling("set.", (models["a1"].moved((24, 20)), models["b1"].moved(enemy))))
    driver.settle()
    return driver


def near(x, y):
    return pytest.approx((x, y), abs=0.01)


def test_a_whole_turn_with_the_mouse_from_the_menu():
    driver = Driver()
    driver.press("Tainted Copse")
    driver.press("seed")
    driver.type("3")
    driver.press("Start")
    driver.settle()
    assert driver.session.game.seed == 3
    driver.drag(driver.battle.models["a1"].at, (22, 1))
    assert driver.battle.models["a1"].at == near(22, 1)
    driver.press("Ready")
    while driver.settle() or driver.session.decision.key != "move":
        driver.key(pygame.K_c)
    turn, start = driver.battle.clock.turn, driver.battle.models["a1"].at
    driver.drag(start, (start[0] - 3, start[1]))
    assert driver.battle.models["a1"].at == near(start[0] - 3, start[1])
    before = dict(driver.battle.terrain)
    while driver.battle.clock.turn == turn:
        driver.settle()
        driver.press(driver.session.decision.passing.label)
        driver.settle()
    assert driver.session.playback.shown.terrain == driver.battle.terrain != before


@pytest.mark.parametrize("name", ["tainted-copse", "special-feature", "lustrian-jungle"])
def test_a_game_handed_to_the_computer_ends_on_the_result_screen(name):
    driver = Driver.playing(name, seed=2, size=(800, 450))
    while not driver.window.dialogs:
        driver.session.skip()
        driver.session.hand_over()
        driver.session.update(1)
        driver.session.finished and driver.frame()
    assert isinstance(driver.window.dialogs[0], Outcome)
    driver.press("Play again")
    assert driver.battle.clock.round == 0


@pytest.mark.parametrize("zoom", [1, 2.5, 6])
def test_a_base_grabbed_by_its_rim_does_not_jump(zoom):
    driver = skirmish(GIANT)
    driver.screen.camera = driver.screen.camera.looking_at((24, 21), zoom)
    driver.hold((24.9, 20), (24.9, 23))
    assert driver.screen.hand.drag.preview.label == '3" of 4"'
    driver.let_go()
    assert driver.battle.models["a1"].at == near(24, 23)


@pytest.mark.parametrize(
    ("to", "ends", "verb"), [(24.5, 24, "moves"), (26, 26, "runs"), (29.5, 28, "runs")]
)
def test_a_drop_snaps_to_the_limit_of_a_walk_or_a_run(to, ends, verb):
    driver = skirmish()
    driver.drag((24, 20), (24, to))
    assert driver.battle.models["a1"].at == near(24, ends)
    assert verb in driver.session.playback.latest().text


def test_a_model_picked_up_with_shift_runs_however_short_the_way(monkeypatch):
    driver = skirmish()
    monkeypatch.setattr("pygame.key.get_mods", lambda: pygame.KMOD_LSHIFT)
    driver.drag((24, 20), (24, 22))
    assert driver.battle.models["a1"].at == near(24, 22)
    assert "runs" in driver.session.playback.latest().text


def test_an_illegal_drop_says_why_and_changes_nothing():
    driver = skirmish()
    before = facts(driver.battle)
    driver.drag((24, 20), (24, 33))
    assert driver.screen.toast[0] == '13" is beyond this model\'s 8"'
    assert driver.screen.hand.spring
    assert facts(driver.battle) == before


def test_a_route_bends_round_a_wall():
    driver = skirmish(terrain=[piece("wall", "wall", [23, 21.5, 25.5, 22])])
    driver.hold((24, 20), (24, 24))
    assert min(x for x, _ in driver.screen.hand.drag.preview.path) < 22.6
    driver.let_go()
    assert driver.battle.models["a1"].at == near(24, 24)


def test_a_drop_on_a_friend_lands_in_base_contact():
    driver = skirmish()
    driver.session.rule(Ruling("set.", (driver.battle.models["a2"].moved((24, 23)),)))
    driver.settle()
    driver.drag((24, 20), (24, 22.5))
    assert driver.battle.models["a1"].gap(driver.battle.models["a2"]) == pytest.approx(0, abs=0.002)


def test_clicks_add_waypoints_and_backspace_removes_one():
    driver = skirmish()
    for point in [(24, 20), (26, 20), (26, 21)]:
        driver.click(point)
    driver.key(pygame.K_BACKSPACE)
    driver.click((26, 18.5))
    driver.click((26, 18.5))
    path = driver.session.playback.latest().cues[0].path
    assert list(path) == [near(24, 20), near(26, 20), near(26, 18.5)]


def test_a_distance_and_a_bearing_can_be_typed():
    driver = skirmish()
    driver.hold((24, 20), (24, 22))
    driver.type("2.5@90")
    driver.key(pygame.K_RETURN)
    assert driver.battle.models["a1"].at == near(26.5, 20)


def test_dropping_on_an_enemy_charges_it():
    driver = skirmish(enemy=(24, 26))
    driver.hold((24, 20), (24, 26))
    assert driver.screen.hand.drag.preview.label.startswith("Charge")
    driver.let_go()
    driver.settle()
    assert "charge" in [event.kind for event in driver.battle.events]


def test_clicking_an_enemy_shoots_it():
    driver = skirmish(enemy=(24, 30))
    driver.press("End movement")
    driver.settle()
    driver.click((24, 30))
    driver.settle()
    assert next(e for e in driver.battle.events if e.kind == "shot").cues[0].target == "b1"


def both_selected(**table):
    driver = skirmish(**table)
    driver.session.rule(Ruling("set.", (driver.battle.models["a2"].moved((26, 20)),)))
    driver.settle()
    driver.drag((22, 18), (28, 22))
    return driver


def test_one_of_a_group_charges_alone():
    driver = both_selected(enemy=(24, 26))
    driver.drag((24, 20), (24, 26))
    driver.settle()
    models = driver.battle.models
    assert (models["a1"].has("charged"), models["a2"].at) == (True, (26, 20))


def test_a_group_is_warned_of_a_bog_in_the_way_of_any_of_them():
    driver = both_selected(terrain=[piece("mire", "swamp", [25, 21, 30, 25], name="Mire")])
    driver.hold((24, 20), (24, 23))
    assert "Mire: stuck on a 1" in driver.screen.hand.drag.preview.lines


def test_all_of_a_group_who_can_reach_the_exit_leave_by_it():
    ours = [man(22, 44), man(25, 44), man(24, 36), *(man(x, 5) for x in (5, 8, 11))]
    battle = warbands(ours, [man(44, 24)], ROADS, {"tainted-copse": {}})
    driver = Driver.playing(running(battle, ChooseMoves(0, True)))
    driver.settle()
    driver.drag((18, 33), (29, 46))
    driver.drag((22, 44), (22, 47.6))
    driver.settle()
    first, second, third = (driver.battle.models[id] for id in ("a1", "a2", "a3"))
    assert (first.where, second.where, third.at) == (
        "escaped",
        "escaped",
        pytest.approx((24, 39.6), abs=0.1),
    )


def test_several_models_move_together_and_come_back_together():
    driver = both_selected()
    driver.drag((24, 20), (24, 23))
    assert [driver.battle.models[id].at for id in ("a1", "a2")] == [near(24, 23), near(26, 23)]
    driver.key(pygame.K_z, CTRL)
    assert [driver.battle.models[id].at for id in ("a1", "a2")] == [(24, 20), (26, 20)]


def test_undo_waits_at_the_persons_last_decision_and_keeps_the_dice():
    driver = skirmish(terrain=[piece("oaks", "forest", [5, 20, 11, 24])], rules=["living-forest"])
    before = facts(driver.battle)
    stories = []
    for _ in range(2):
        driver.key(pygame.K_c)
        driver.settle()
        stories.append([event.text for event in driver.battle.events])
        driver.key(pygame.K_z, CTRL)
        for _ in range(20):
            driver.frame()
        assert facts(driver.battle) == before
        assert driver.session.decision.key == "move"
    assert stories[0] == stories[1]
    driver.key(pygame.K_y, CTRL)
    assert [event.text for event in driver.battle.events] == stories[0]
    driver.key(pygame.K_r, CTRL)
    assert driver.battle.dice.seed != before[3].seed
    assert driver.battle.models == dict(before[0][1])


def test_the_timeline_shows_the_past_and_plays_on_from_it():
    driver = skirmish()
    driver.drag((24, 20), (24, 23))
    present, track = facts(driver.battle), driver.buttons()["timeline"].rect
    driver.click_pixel((track.x + track.w * 0.5, track.centery))
    assert driver.session.playback.shown.models["a1"].at[1] < 10
    assert facts(driver.battle) == present
    driver.press("Play on from here")
    assert driver.battle.models["a1"].at[1] < 10


def test_a_referee_moves_an_enemy_and_sets_its_state_and_can_undo_both():
    driver = skirmish()
    driver.key(pygame.K_F2)
    driver.drag((24, 40), (10, 10))
    driver.press("Stunned")
    assert driver.battle.models["b1"].at == near(10, 10)
    assert driver.battle.events[-1].text == "Referee: Rival Guard 1: now stunned."
    driver.key(pygame.K_z, CTRL)
    driver.key(pygame.K_z, CTRL)
    assert (driver.battle.models["b1"].at, driver.battle.models["b1"].marks) == ((24, 40), {})


def test_a_study_adds_drags_and_rolls_terrain_with_a_chosen_die():
    driver = Driver.playing("living-forest", ("human", "human"))
    driver.press("Swamp")
    driver.click((24.8, 24.6))
    assert "would overlap Old Oaks" in driver.screen.toast[0]
    oaks, scout = driver.battle.terrain["old-oaks"].at, driver.battle.models["scout"].at
    driver.drag((22.5, 24), (21.5, 24))
    assert driver.battle.models["scout"].at == near(scout[0] - 1, scout[1])
    assert driver.battle.terrain["old-oaks"].at == near(oaks[0] - 1, oaks[1])
    driver.key(pygame.K_ESCAPE)
    driver.press("3")
    driver.key(pygame.K_SPACE)
    driver.settle()
    assert driver.session.playback.latest().text.startswith("Old Oaks turns")


def test_the_ruler_measures_edge_to_edge():
    driver = skirmish(terrain=[piece("oaks", "forest", [30, 18, 36, 22])])
    driver.press("Measure")
    assert isinstance(driver.screen.tool, Ruler)
    for end, inches in [((24.2, 40), 20 - 25 / 25.4), ((33, 21), 6 - 12.5 / 25.4)]:
        driver.drag((24, 20.2), end)
        assert driver.screen.tool.reading()[0] == pytest.approx(inches)


def test_the_wheel_zooms_at_the_pointer():
    driver = skirmish()
    driver.point_at((20, 28))
    driver.frame(*[pygame.Event(pygame.MOUSEWHEEL, y=1)] * 3)
    assert driver.screen.camera.zoom > 1.5
    assert driver.screen.camera.point(driver.window.ui.pointer) == near(20, 28)
    driver.key(pygame.K_f)
    assert driver.screen.camera.zoom == 1


def test_players_place_the_terrain_in_turn():
    driver = Driver.playing(Game.start(load_scenario("tainted-copse", ["layout=players"]), 1))
    driver.settle()
    driver.point_at((10, 24))
    driver.key(pygame.K_e)
    driver.click((10, 24))
    driver.settle()
    first = driver.battle.pieces("forest")[0]
    assert (math.dist(first.at, (10, 24)), first.pose.turn) == near(0, 15)
    assert len(driver.battle.pieces("forest")) == 2
