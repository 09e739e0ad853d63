"""One order for what the rules take in parts, and the computer as a stand-in."""

import math

import pygame
import pytest

from sim.app.table.errands import Convoy
from sim.app.table.stacks import set_aside
from sim.engine.events import Blow
from sim.engine.game import Game
from sim.engine.parts import CASUALTY
from sim.engine.turns import EndTurn
from sim.players.computer import computer, give
from sim.systems.regiments.movement import BeginMoves, ChooseMoves
from sim.systems.regiments.units import regiment
from sim.systems.warcry.deployment import Arrive
from sim.systems.warcry.fighters import Group
from tests import trenches
from tests.regiments import EIGHTH, battle_of, hero, unit
from tests.tables import piece, running
from tests.trenches import skirmish
from tests.warcry_tables import SPAN, block, man, table
from tests.window import Driver

DECK = block("deck", (10, 8, 14, 12), 4, "platform", bottom=3.8)


def playing(game, players=("human", "quick")):
    driver = Driver.playing(game, players)
    driver.screen.club.coach.dismiss()
    driver.settle()
    return driver


def shots(driver):
    return [event.cues[0].target for event in driver.battle.events if event.kind == "shoot"]


def machine_gunner():
    theirs = [trenches.man(x, 40, "club", "reinforced armour", "shield") for x in (10, 12)]
    game = skirmish([trenches.man(10, 10, "machine gun", ranged=-4), trenches.man(2, 2)], theirs)
    driver = playing(game, ("human", "human"))
    driver.click((10, 10))
    return driver


def test_a_burst_is_one_click_and_one_undo():
    driver = machine_gunner()
    driver.click((12, 40))
    driver.settle()
    assert shots(driver) == ["b2"] * 3
    driver.press("Undo")
    driver.settle()
    assert shots(driver) == []


def test_a_burst_can_be_shared_out(monkeypatch):
    driver = machine_gunner()
    with monkeypatch.context() as patch:
        patch.setattr("sim.app.table.screen.shift_is_down", lambda: True)
        driver.click((12, 40))
    driver.settle()
    assert shots(driver) == ["b2"]
    driver.click((10, 40))
    driver.settle()
    assert shots(driver) == ["b2", "b1", "b1"]


def test_an_action_is_one_button_and_its_target_is_clicked():
    driver = playing(skirmish([trenches.man(10, 10)], [trenches.man(x, 14) for x in (8, 12)]))
    assert [name for name in driver.buttons() if "Charge" in name] == ["Charge…"]
    driver.press("Charge…")
    driver.click((30, 30))
    assert "ringed" in driver.screen.toast[0]
    driver.click((12, 14))
    driver.settle()
    charge = next(event for event in driver.battle.events if event.kind in ("charge", "shoot"))
    assert charge.text.endswith(f"into {driver.battle.models['b2'].name}.")


def test_a_march_that_a_jungle_stops_offers_to_go_on():
    terrain = [piece("green", "jungle", [10, 12, 30, 30])]
    rules = {"lustrian-jungle": {}, "shifting-paths": {}}
    battle = battle_of(EIGHTH, [unit(20, 10), unit(50, 10)], terrain=terrain, rules=rules)
    driver = playing(running(battle, BeginMoves(0), EndTurn()))
    driver.drag((20, 9), (20, 13))
    driver.settle()
    assert regiment(battle, "a1").front[1] < 12.2
    driver.press("Go on")
    driver.settle()
    assert regiment(battle, "a1").front == pytest.approx((20, 14), abs=0.1)
    assert not driver.session.next_part


def short_game():
    """Two rounds between two models that are too far apart to meet."""
    ours, theirs = (
        [trenches.man(0, 0, "club", movement=1)],
        [trenches.man(0, 0, "club", movement=1)],
    )
    game = Game.start(trenches.scenario(ours, theirs, {"trench-crusade": {"turns": 2}}), 1)
    game.advance()
    while not game.battle.clock.round:
        give(game, computer("quick")(game), stop=False)
        game.advance()
    return playing(game)


def test_the_computer_finishes_the_turn_and_one_undo_takes_it_back():
    driver = short_game()
    game = driver.session.game
    start, turn = len(game.battle.events), game.battle.clock.turn
    driver.press("The turn")
    driver.settle()
    assert (game.battle.clock.turn, driver.session.handing_over.sides) == (turn + 1, [])
    driver.press("Undo")
    driver.settle()
    assert len(game.battle.events) == start


def test_the_computer_finishes_the_game_unless_it_is_taken_over():
    driver = short_game()
    driver.press("The game")
    driver.press("Take over")
    driver.settle()
    assert driver.session.decision
    driver.press("The game")
    driver.settle()
    assert driver.session.finished


def test_back_to_now_and_the_reasons_have_buttons():
    driver = short_game()
    assert not driver.session.reasons
    driver.press("Why?")
    assert driver.session.reasons
    assert "Back to now" not in driver.buttons()
    timeline = driver.buttons()["timeline"].rect
    driver.click_pixel((timeline.x + 12, timeline.centery))
    assert driver.session.reviewing
    driver.press("Back to now")
    assert driver.session.decision


def test_a_drop_on_a_deck_never_ends_under_it_unless_that_is_asked_for():
    driver = playing(table([man((9, 10))], terrain=[DECK]))
    driver.drag((9, 10), (12, 10))
    assert driver.battle.models["a1"].at == (9, 10)
    driver.hold((9, 10), (12, 10))
    assert "H: go under it" in driver.screen.hand.drag.preview.lines
    driver.key(pygame.K_h)
    driver.let_go()
    assert driver.battle.models["a1"].at == pytest.approx((12, 10), abs=0.1)


def test_a_fighter_under_another_is_shown_and_picked_beside_it():
    driver = playing(table([man((10, 10)), man((3, 3))], [man((10, 10), 2.5)], SPAN))
    shown = set_aside(driver.battle)["a1"]
    assert math.dist(shown.at, (10, 10)) == pytest.approx(2 * shown.footprint.radius)
    driver.click(shown.at)
    assert driver.screen.hand.model == driver.battle.models["a1"]


def test_a_group_of_fighters_is_dragged_once_and_each_goes_in_its_activation():
    driver = playing(table([man((x, 3)) for x in (5, 7, 9)] + [man((20, 3))]))
    driver.drag((3, 1), (11, 5))
    driver.drag((7, 3), (7, 10))
    driver.settle()
    models = [driver.battle.models[f"a{n}"] for n in (1, 2, 3)]
    assert [model.at for model in models] == [pytest.approx((x, 10), abs=0.1) for x in (5, 7, 9)]
    assert list(driver.session.decision.models) == ["a4"]


@pytest.mark.parametrize("harmed", [False, True])
def test_a_group_waits_only_once_someone_is_hurt(harmed):
    battle = skirmish([trenches.man(10, 10)], [trenches.man(10, 30)]).battle
    group = Convoy(battle, 0, "move", {"a1": (10, 15)})
    battle.record("shoot", "A shot.", cues=[Blow("b1", "a1", "", harmed=harmed)])
    assert group.asks_first(battle) == harmed


def test_a_battle_group_deploys_together():
    game = table([man((x, 3)) for x in (5, 7, 9, 11, 13, 15)], round=0)
    battle = game.battle
    battle.note("", *(model.but(where="reserve") for model in battle.side(0)))
    driver = playing(running(battle, Arrive(0, Group.DAGGER), EndTurn()))
    before = battle.side(0)
    driver.drag((20, 7), (28, 15))
    driver.drag(before[0].at, (before[0].at[0] + 1.5, before[0].at[1]))
    driver.settle()
    shifts = [now.at[0] - was.at[0] for was, now in zip(before, battle.side(0), strict=True)]
    assert shifts == pytest.approx([1.5, 1.5], abs=0.1)


def test_one_press_hands_over_a_deployment_in_which_the_sides_take_turns():
    driver = Driver.playing("special-feature")
    driver.settle()
    assert driver.session.decision.key == "deploy-unit"
    driver.press("This")
    driver.settle()
    assert all(model.on_table for model in driver.battle.force(0))


def test_one_press_hands_over_all_the_changes_to_the_battle_groups():
    driver = Driver.playing("sundered-scales", seed=11)
    while driver.settle() or driver.session.decision.key != "form-groups":
        driver.press("This")
    driver.press("This")
    driver.settle()
    assert driver.session.decision.key not in ("form-groups", "regroup")


def test_a_drop_on_an_enemy_under_a_deck_goes_up_to_it_on_the_ground():
    driver = playing(table([man((8, 10))], [man((12, 10))], [DECK]))
    driver.drag((8, 10), (12, 10))
    driver.settle()
    fighter, enemy = driver.battle.models["a1"], driver.battle.models["b1"]
    assert fighter.z == 0
    assert fighter.gap(enemy) < 0.5


def remarks(driver):
    return [event.text for event in driver.battle.events if event.kind == "remark"]


def test_ending_the_movement_names_only_the_units_that_have_not_moved():
    ours = [unit(20, 10, name="Left"), unit(40, 10, name="Right"), hero(60, 10)]
    driver = playing(running(battle_of(EIGHTH, ours), BeginMoves(0), ChooseMoves(0)))
    driver.drag((20, 9), (20, 11))
    driver.settle()
    driver.key(pygame.K_SPACE)
    assert remarks(driver) == ["End movement, though Right and Hero could still act."]


@pytest.mark.parametrize(("enemy_at", "remarked"), [((10, 25), True), ((10, 46), False)])
def test_ending_an_activation_is_remarked_on_only_if_it_could_attack(enemy_at, remarked):
    driver = playing(skirmish([trenches.man(10, 10, "rifle")], [trenches.man(*enemy_at)]))
    driver.drag((10, 10), (10, 12))
    driver.settle()
    driver.key(pygame.K_SPACE)
    assert bool(remarks(driver)) == remarked


def test_a_selected_model_that_has_fallen_gives_way_to_its_unit():
    battle = battle_of(EIGHTH, [unit(20, 10)])
    fallen = battle.models[regiment(battle, "a1").members[-1]]
    battle.note("", regiment(battle, "a1").less([fallen.id]), fallen.but(where=CASUALTY))
    driver = playing(running(battle, BeginMoves(0), ChooseMoves(0)))
    driver.screen.hand.select(fallen)
    assert driver.screen.hand.model.on_table
    assert driver.screen.hand.model.unit == "a1"
