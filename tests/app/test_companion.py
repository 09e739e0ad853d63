from random import Random

import pygame
import pytest

from sim.app.companion.screen import CompanionScreen
from sim.app.companion.table import Companion, size_of
from sim.app.companion.tape import oclock, read_pair, tape
from sim.engine.errors import BadInput, Refused
from sim.engine.table.legality import faults
from sim.files.scenarios import load_scenario
from tests.monkey import monkey
from tests.window import Driver

WOOD = "forest", ""


def laid(*pieces, scenario="living-forest"):
    """A window on rectangles, each a sort, a size and a centre, with real dice."""
    companion = Companion.open(load_scenario(scenario), seed=1)
    companion.remove(*companion.battle.terrain.values())
    for sort, size, at in pieces:
        companion.put(companion.add(sort, size, oval=False).moved(at))
    driver = Driver()
    driver.window.show(CompanionScreen(driver.window, companion))
    driver.frame()
    driver.press("I roll real dice")
    return driver, companion


def two_woods():
    return laid((WOOD, (6, 4), (10, 10)), (WOOD, (6, 4), (19.5, 10)))


def enter(driver, *texts):
    for text in texts:
        driver.type(text)
        driver.key(pygame.K_RETURN)


def said(driver):
    return driver.screen.moves[0][1]


def test_a_drift_is_told_in_tape_measure_words():
    driver, _ = two_woods()
    driver.key(pygame.K_SPACE)
    enter(driver, "1", "3", "5")
    assert said(driver) == """Wood 1: 3½" towards 3 o'clock, until it touches Wood 2"""
    driver.key(pygame.K_SPACE)
    enter(driver, "2", "9", "4")
    assert said(driver) == "Wood 2: stays, held by Wood 1"


def test_an_impossible_die_is_asked_for_again():
    driver, companion = two_woods()
    driver.key(pygame.K_SPACE)
    enter(driver, "7")
    assert "cannot show 7" in driver.screen.pad.problem
    enter(driver, "1", "13")
    assert "not a direction" in driver.screen.pad.problem
    enter(driver, "12", "0", "2")
    assert companion.battle.terrain["piece-1"].at == pytest.approx((10, 12))


def test_a_partner_is_given_by_its_own_number():
    driver, _ = laid(*((WOOD, (6, 4), (x, 10)) for x in (6, 16, 26, 36)))
    driver.key(pygame.K_SPACE)
    enter(driver, "6", "1")
    assert driver.screen.pad.problem == "1 is not a choice here. Give 2, 3 or 4."
    enter(driver, "3")
    assert said(driver) == "Wood 1: swap with Wood 3"


def test_an_arrow_can_be_dragged_on_the_table_or_the_clock():
    driver, _ = two_woods()
    driver.key(pygame.K_SPACE)
    driver.press("die 1")
    driver.drag((30, 30), (30, 20))
    driver.press("die 2")
    assert said(driver) == """Wood 1: 2" towards 6 o'clock"""
    driver.key(pygame.K_SPACE)
    driver.press("die 1")
    x, y = driver.buttons()["clock"].rect.center
    driver.mouse(pygame.MOUSEBUTTONDOWN, (x, y))
    driver.mouse(pygame.MOUSEMOTION, (x, y - 300))
    driver.let_go()
    driver.press("die 6")
    assert said(driver) == """Wood 2: 6" towards 12 o'clock"""


def test_a_correction_between_two_dice_keeps_those_given_and_so_does_the_save():
    driver, companion = two_woods()
    driver.key(pygame.K_SPACE)
    enter(driver, "1", "3")
    driver.drag((19.5, 10), (21, 10))
    driver.window.open_file(companion.path)
    driver.frame()
    enter(driver, "6")
    assert said(driver) == """Wood 1: 5" towards 3 o'clock, until it touches Wood 2"""
    driver.key(pygame.K_z, pygame.KMOD_CTRL)
    enter(driver, "1")
    assert said(driver) == """Wood 1: 1" towards 3 o'clock"""


def test_pieces_are_added_by_size_and_never_overlap():
    driver, companion = laid()
    for size in ("8 x 5½", "20x10cm", "99 x 2"):
        driver.press("new size")
        enter(driver, size)
    assert "Each side" in driver.screen.toast[0]
    sizes = [side for piece in companion.battle.terrain.values() for side in size_of(piece)]
    assert sizes == pytest.approx([8, 5.5, 7.874, 3.937], abs=1e-3)
    assert not list(faults(companion.battle))
    driver.key(pygame.K_ESCAPE)
    driver.key(pygame.K_ESCAPE)
    driver.press("table")
    enter(driver, "6ft x 4ft")
    reopened = Companion.open(load_scenario("living-forest")).battle
    assert (reopened.scenario.table, len(reopened.terrain)) == ((72, 48), 2)


def test_a_jungle_is_told_to_go_round():
    jungle = ("jungle", "shifting-paths"), (4, 4), (10, 10)
    driver, _ = laid(jungle, (("rock", ""), (1, 1), (13, 12)), scenario="shifting-paths")
    driver.key(pygame.K_SPACE)
    enter(driver, "4", "3", "6")
    assert said(driver).startswith("Jungle 1: ")
    assert "going round" in said(driver)


def test_a_fresh_table_keeps_the_last_and_a_still_scenario_is_refused():
    scenario = load_scenario("living-forest")
    path = Companion.open(scenario).path
    old = path.read_bytes()
    for _ in range(2):
        Companion.open(scenario, fresh=True)
    assert path.with_stem(f"{path.stem}-before").read_bytes() == old
    with pytest.raises(BadInput, match="none of them moves terrain"):
        Companion.open(load_scenario("cursed-relics"))


def test_random_handling_leaves_a_legal_table():
    driver, companion = two_woods()
    driver.window.show_menu = lambda: None
    monkey(driver, Random(1), 150)
    assert not list(faults(companion.battle))


@pytest.mark.parametrize(
    "text",
    ["7.5x5", " 7½ × 5 ", '7 1/2" by 5"', "7,5 X 5", "7.5, 5", "7.5 5", "19.05 x 12.7 cm"],
)
def test_sizes_as_people_type_them(text):
    assert read_pair(text, "") == pytest.approx((7.5, 5))


@pytest.mark.parametrize("text", ["", "big", "1 x 2 x 3", "nan x 2", "8 x"])
def test_what_is_not_a_size_is_refused(text):
    with pytest.raises(Refused):
        read_pair(text, "8 x 5")


@pytest.mark.parametrize("size", [(0.25, 4), (0, 0), (-3, 4), (6, 500), (0.25, 500)])
def test_a_piece_too_small_or_too_large_is_refused_with_the_limits(size):
    _, companion = two_woods()
    before = dict(companion.battle.terrain)
    wood = next(iter(before.values()))
    limits = 'from ½" to 48"'
    with pytest.raises(Refused, match=limits):
        companion.add(WOOD, size, oval=False)
    with pytest.raises(Refused, match=limits):
        companion.resize(wood, size)
    assert dict(companion.battle.terrain) == before


def test_rounding():
    assert [tape(n) for n in (0, 0.2, 3.4, 3.9)] == ['0"', '¼"', '3½"', '4"']
    assert [oclock(n) for n in (355, 15, -90)] == ["12 o'clock", "half past 12", "9 o'clock"]
