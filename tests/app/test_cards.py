"""Nothing is decided blind: cards, odds, threats and warnings in the window."""

import math

import pygame
import pytest
import shapely

from sim.app.army_lists import entries
from sim.app.set_up import SetUp
from sim.engine.offers import Answer
from sim.engine.queries.chances import Consequences, Exchanges, Threats
from sim.engine.queries.display import Stat, Zone
from sim.engine.turns import EndTurn
from sim.files.scenarios import load_scenario
from sim.render.head_counts import tag_box
from sim.render.models import base_box
from sim.render.pen import Pen
from sim.render.zones import labels
from sim.systems.mordheim.specials import Special as MordheimSpecial
from sim.systems.regiments.fights import Declared
from sim.systems.regiments.magic import ChooseSpells
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.miscasts import Winds
from sim.systems.regiments.reacting import React
from sim.systems.regiments.rows import Special
from sim.systems.regiments.units import Mark
from sim.systems.trench_crusade.kit_keywords import KitKeyword
from sim.systems.warcry.victory import CloseRound, on_its_mark
from tests import trenches, warcry_tables
from tests.regiments import EIGHTH, OLD, battle_of, hero, mark, unit
from tests.tables import facts, running
from tests.trenches import skirmish
from tests.warcry_tables import man, part, table
from tests.window import Driver

TREE = {"id": "tree", "kind": "gnarloak", "parts": [part((9, 9, 11, 11), 5, "obstacle")]}


def playing(game, players=("human", "quick")):
    driver = Driver.playing(game, players)
    driver.screen.club.coach.dismiss()
    driver.settle()
    return driver


def test_every_special_rule_has_its_words():
    assert all((rule.about or rule.words).endswith(".") for rule in MordheimSpecial.book().values())
    assert all(keyword.about.endswith(".") for keyword in KitKeyword.book().values())
    for system in (OLD, EIGHTH):
        battle = battle_of(system, [unit(20, 10, special=list(Special.book()))])
        card = battle.scenario.system.card(battle, battle.models["a1-1"])
        assert len(card.keywords) >= len(Special.book()) - 3  # Armour shows as the one save.
        assert all(keyword.about.endswith(".") for keyword in card.keywords)


def test_the_card_keeps_its_place_and_its_keywords_explain_themselves():
    crowd = [trenches.man(10 + 2 * n, 20) for n in range(8)]
    driver = playing(skirmish([trenches.man(10, 10, "machine gun"), trenches.man(40, 2)], crowd))
    places = []
    for at in (40, 2), (10, 10):
        driver.click(at)
        driver.frame()
        places.append(driver.screen.orders.card_rect.topleft)
    assert places[0] == places[1]
    assert "ends the activation" in driver.buttons()["keyword Reload"].tip
    assert driver.buttons()["weapon Machine gun"].hover.inches == 36


def test_pointing_at_an_enemy_shows_its_card_and_the_odds_both_ways():
    driver = playing(skirmish([trenches.man(10, 10)], [trenches.man(10, 18, "club")]))
    driver.point_at((10, 18))
    pointed = driver.screen.pointed
    shots, blows = pointed.exchanges
    assert pointed.model.id == "b1"
    assert (shots.ours.rolls, shots.theirs) == ("58% to hit", "No ranged weapon")
    # A hit of 7 to 11 and an injury of 7 or more, or a critical and the best two of three dice.
    assert shots.ours.chance == pytest.approx(20 / 36 * 21 / 36 + 1 / 36 * 174 / 216)
    assert blows.ours.chance == blows.theirs.chance
    driver.point_at((30, 30))
    assert pointed.model, "it stays long enough for the pointer to reach it"
    driver.frame(seconds=1)
    assert not pointed.model


def test_the_log_moves_down_for_the_card_of_whoever_is_pointed_at():
    driver = playing(skirmish([trenches.man(10, 10)], [trenches.man(10, 18, "club")]))
    before = driver.buttons()["Key events"].rect
    driver.point_at((10, 18))
    driver.frame()
    assert driver.buttons()["Key events"].rect.top >= driver.buttons()["pointed card"].rect.bottom
    driver.point_at((30, 30))
    driver.frame(seconds=1)
    driver.frame()
    assert driver.buttons()["Key events"].rect == before


def test_the_outcome_of_a_shot_stays_on_the_table_until_the_mouse_moves():
    driver = playing(skirmish([trenches.man(10, 10, ranged=-4)], [trenches.man(10, 30)]))
    driver.click((10, 30))
    driver.settle()
    assert driver.session.playback.animation.event.kind == "shoot"
    driver.point_at((12, 28))
    assert not driver.session.playback.animation


def test_a_model_that_lies_under_a_panel_is_not_pointed_at():
    driver = playing(skirmish([trenches.man(24, 24, "rifle")], [trenches.man(24, 40)]))
    driver.point_at((24, 40))
    driver.frame()
    assert driver.screen.overlays._hovered()
    middle = driver.screen.camera.pixel((24, 24))
    driver.screen.camera = driver.screen.camera.zoomed(1.6, middle)
    assert not driver.screen.camera.view.collidepoint(driver.screen.camera.pixel((24, 40)))
    driver.point_at((24, 40))
    driver.frame()
    assert not driver.screen.overlays._hovered()


def test_two_like_regiments_have_like_odds_and_asking_changes_nothing():
    battle = battle_of(OLD, [unit(20, 5)], [unit(20, 40, 180)])
    before = facts(battle)
    (combat,) = battle.gather(Exchanges(battle.models["a1-1"], battle.models["b1-1"]))
    assert 0.2 < combat.ours.chance < 0.5
    assert combat.ours.chance == pytest.approx(combat.theirs.chance)
    assert facts(battle) == before


@pytest.mark.parametrize(
    ("turn", "title", "weapons"),
    [
        (0, "If you charge its front", ("lance", "hand weapon")),
        (1, "If it charges your front", ("hand weapon", "lance")),
    ],
)
def test_the_odds_are_for_a_charge_by_the_side_whose_turn_it_is(turn, title, weapons):
    riders = {"equipment": ["lance"]}
    battle = battle_of(OLD, [unit(20, 10, **riders)], [unit(20, 16, 180, **riders)])
    battle.note("", battle.clock.but(side=turn))
    (combat,) = battle.gather(Exchanges(battle.models["a1-1"], battle.models["b1-1"]))
    assert combat.title.startswith(title)
    assert (combat.ours.weapon, combat.theirs.weapon) == weapons


def test_the_odds_are_for_a_charge_that_has_been_declared():
    battle = battle_of(EIGHTH, [unit(20, 10)], [unit(20, 21, 180)])
    battle.note("", battle.clock.but(side=1), Declared((("b1", "a1", 0),)))
    mark(battle, "b1", Mark.DECLARED)
    (combat,) = battle.gather(Exchanges(battle.models["a1-1"], battle.models["b1-1"]))
    assert combat.title == "If it charges your front (58% to reach)"


def test_a_borrowed_leadership_says_whose_it_is():
    general = hero(26, 10, stats={"ld": 9}, general=True)
    battle = battle_of(EIGHTH, [unit(20, 10), general])
    *_, leadership = battle.scenario.system.card(battle, battle.models["a1-1"]).stats
    assert leadership == Stat("Ld", "9", 1, ("the General's Leadership 9",))


def test_a_regiment_threatens_its_front_arc_as_far_as_its_longest_charge():
    battle = battle_of(EIGHTH, [unit(20, 10)])
    (charge,) = battle.gather(Threats(battle.models["a1-1"]))
    reached = [shapely.intersects_xy(charge.region, 20, y) for y in (25.9, 26.1, 5)]
    assert reached == [True, False, False]


def test_threats_warn_of_a_move_into_reach():
    driver = playing(table([man((10, 10))], [man((19, 10))]))
    driver.press("Threats")
    while driver.screen.threats.working:
        driver.frame()
    model, enemy = driver.battle.models["a1"], driver.battle.models["b1"]
    warn = driver.screen.hand.warn
    assert warn([model.moved((13.1, 10))]) == [f"In reach of {enemy.name}"]
    assert warn([model.moved((12.8, 10))]) == []


def test_each_charge_reaction_has_its_odds():
    battle = battle_of(EIGHTH, [unit(20, 10, equipment=["crossbow"])], [unit(20, 21, 180)])
    game = running(battle, React("b1", "a1"), EndTurn())
    driver = playing(game)
    odds = dict(battle.gather(Consequences(game.pending)))
    assert odds["hold"].startswith("58% that they reach")  # 7 on two dice.
    assert "wounds" in odds["shoot"]
    assert "off the table" in odds["flee"]
    assert driver.screen.pointed.model.unit == "b1"


def test_a_challenge_shows_the_two_who_would_fight_it_and_their_odds():
    weakling = hero(joins="men", name="Clerk", stats={"ws": 3, "t": 3, "w": 1, "a": 0})
    brute = hero(20, 20, 180, name="Brute", stats={"ws": 4, "s": 6, "a": 1})
    ours = [unit(50, 10, name="Onlookers"), unit(20, 20), weakling]
    battle = battle_of(EIGHTH, ours, [brute], fights=[("a2", "b1")])
    battle.note("", battle.clock.but(side=1))
    game = running(battle, Fight(("a2",)), EndTurn())
    game.advance()
    game.answer(Answer("challenge b1"))
    driver = playing(game)
    assert (driver.screen.hand.model.name, driver.screen.pointed.model.name) == ("Clerk", "Brute")
    # A 3 hits and a 2 wounds.
    assert dict(battle.gather(Consequences(game.pending))) == {
        "accept a3": "0% to slay Brute, 56% to fall"
    }


def test_a_spell_carries_its_range():
    battle = battle_of(EIGHTH, [hero(20, 10, spells=["fireball"])], [unit(20, 25, 180)])
    battle.note("", Winds(6, 0))
    game = running(battle, ChooseSpells(0))
    game.advance()
    spell, *_boosted = game.pending.open(game.pending.models[0])
    assert spell.range.label == 'Fireball 24"'


def test_a_lash_shows_its_reach_and_warns_of_friends():
    battle = table([man((20, 10))], [man((17, 14))], [TREE]).battle
    (threat,) = battle.gather(Threats(battle.terrain["tree"]))
    assert threat.region.bounds[2] == pytest.approx(23, abs=0.05)
    game = warcry_tables.play(battle, CloseRound(), dice=(1, 2, 5))
    preview = game.pending.offer("place").preview(Answer("place", path=((16, 10),)))
    assert (preview.label, preview.blast.inches) == ("D6 damage to 1 enemy", 6)
    assert battle.models["b1"].name in preview.warning


def test_a_shot_into_a_melee_and_a_blast_warn_of_friends():
    ours = [trenches.man(10, 10, "rifle", "grenades"), trenches.man(11.2, 16)]
    game = skirmish(ours, [trenches.man(10, 16), trenches.man(3, 10)])

    def warning(key, *path):
        return game.pending.offer(key, "a1").preview(Answer(key, "a1", path)).warning

    friend = game.battle.models["a2"].name
    assert friend in warning("shoot b1 rifle")
    assert friend in warning("lob grenades", (12, 15))
    assert not warning("shoot b2 rifle")
    assert not warning("lob grenades", (4, 10))


def test_head_counts_follow_the_model_in_the_hand():
    game = table([man((9, 11))], [man((17, 11))])
    game.battle.note("", on_its_mark(game.battle, "Middle"))
    driver = playing(game)
    counts = driver.screen.overlays.head_counts
    assert [count.heads for count in counts()] == [(0, 1)]
    driver.hold((9, 11), (12.5, 11))
    assert [count.heads for count in counts()] == [(1, 1)]


def test_a_head_count_steps_aside_from_a_model():
    game = table([man((9, 11))], [man((17, 11))])
    game.battle.note("", on_its_mark(game.battle, "Middle"))
    driver = playing(game)
    pen = Pen(pygame.Surface((1, 1)), driver.screen.camera)
    (count,) = driver.screen.overlays.head_counts()
    home = tag_box(pen, game.battle, count)
    model = game.battle.side(0)[0].moved(pen.camera.point(home.center))
    game.battle.note("", model)
    aside = tag_box(pen, game.battle, count)
    assert not aside.colliderect(base_box(pen.camera, model))
    assert math.dist(aside.center, home.center) <= 3 * 16


def test_a_label_keeps_clear_of_a_head_count():
    game = table([man((15, 12.4))], [man((17, 11))])  # The first takes the label's usual place.
    game.battle.note("", on_its_mark(game.battle, "Middle"))
    driver = playing(game)
    pen = Pen(pygame.Surface((1, 1)), driver.screen.camera)
    (count,) = driver.screen.overlays.head_counts()
    [(*_, box)] = labels(pen, game.battle, [Zone(shapely.Point(count.at).buffer(0.6), "Inactive")])
    assert not box.colliderect(tag_box(pen, game.battle, count))


def test_set_up_lists_both_armies_and_shows_a_card():
    driver = Driver(menu=False)
    driver.window.show(screen := SetUp(driver.window, "special-feature"))
    driver.frame()
    rows = [hit for name, hit in driver.buttons().items() if name.startswith("entry")]
    forces = load_scenario("special-feature").forces
    assert len(rows) >= 12
    driver.mouse(pygame.MOUSEMOTION, rows[0].rect.center)
    assert screen.lists.shown.name == forces[0].models[0].name
    assert any(name.startswith("weapon") for name in driver.buttons())


def test_the_card_is_of_whatever_is_being_deployed():
    driver = playing("special-feature")
    while not driver.screen.hand.drag:
        driver.key(pygame.K_SPACE)
        driver.settle()
    deploys = [name for name in driver.buttons() if name.startswith("Deploy")]
    for label in deploys[:2]:
        driver.press(label)
        driver.frame()
        shown = driver.screen.orders.face.piece
        assert shown.unit == driver.screen.hand.drag.piece.unit
        assert shown.name.startswith(label.removeprefix("Deploy ")[:5])


def test_an_army_list_counts_a_champion_with_his_unit():
    battle = battle_of(OLD, [unit(20, 20, count=10, champion={})], [unit(20, 40, 180)])
    assert [len(models) for models in entries(battle, 0)] == [10]
