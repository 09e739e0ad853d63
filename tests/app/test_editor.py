"""The editor, worked with the mouse and the keys."""

from random import Random

import pygame
import pytest
from PIL import Image, ImageDraw

from sim.app.editor.dice_page import ROW
from sim.app.editor.screen import Editor
from sim.app.editor.slots import is_table, slots
from sim.app.table.screen import TableScreen
from sim.files import catalogue
from sim.files.scenarios import load_scenario
from sim.files.templates import blank, draft_of
from sim.files.writing import user_folder
from sim.home import ROSTERS, SCENARIOS
from sim.lab.games import run_game
from tests.monkey import monkey
from tests.window import Driver


class Designer(Driver):
    @classmethod
    def editing(cls, draft, size=(1280, 720)):
        designer = cls(size)
        designer.window.edit(draft_of(draft) if isinstance(draft, str) else draft)
        designer.frame()
        return designer

    @property
    def survey(self):
        return self.screen.bench.survey

    @property
    def problems(self):
        return [problem.text for problem in self.survey.problems]

    def terrain(self, id):
        return self.survey.battle.terrain[id]

    def use(self, name, panel=0.9):
        """Click the control of exactly this name, scrolling its panel until it shows."""
        for turn in (0, 99, *[-4] * 40):
            if turn:
                width, height = self.window.native.size
                self.mouse(pygame.MOUSEMOTION, (width * panel, height / 2))
                self.frame(pygame.Event(pygame.MOUSEWHEEL, y=turn))
            if (hit := self.buttons().get(name)) and hit.rect.h > 10:
                assert hit.click, f"{name} is greyed"
                return self.click_pixel(hit.rect.center)
        raise AssertionError(f"{name!r} is not among {list(self.buttons())}")

    def fill(self, name, text):
        self.use(name)
        self.frame(pygame.Event(pygame.TEXTINPUT, text=text))
        self.key(pygame.K_RETURN)

    def choose(self, name, label):
        self.use(name)
        self.use(label, panel=0.5)

    def grip(self, job):
        return next(grip.at for grip in self.screen.tool.grips() if grip.job == job)


def test_the_tutorial_builds_saves_opens_and_plays_a_scenario():
    """Step for step as docs/editor.md has it."""
    d = Designer()
    d.use("Editor")
    d.use("Mordheim")
    d.fill("name", "Hungry Fen")
    d.fill("table.0", "3ft")
    d.fill("table.1", "3ft")
    d.choose("ground", "Swamp")

    d.use("Forest")
    d.click((8, 18))
    d.click((28, 18))
    d.use("Draw")
    d.use("Swamp")
    for corner in [(14, 15), (22, 15), (23, 20), (18, 22), (13, 20), (14, 15)]:
        d.click(corner)
    d.fill("terrain.2.name", "The Maw")
    d.use("Select")
    d.drag((8, 18), (13, 18))
    assert d.problems == ["The Maw overlaps Forest 1."] and not d.buttons()["Play"].click
    d.use("Undo")

    d.use("Forces")
    d.choose("forces.1.roster", "Undead")
    d.choose("forces.0.roster", "Mercenaries")
    d.use("Draw the south zone")
    d.drag((6, 0), (30, 6))
    d.use("Forces")
    d.use("open forces.0.roster.warriors.0")
    d.fill("forces.0.roster.warriors.0.stats.ws", "6")
    d.choose("add forces.0.roster.warriors.0.equipment", "Helmet")

    d.use("Rules")
    d.use("Living Forest")
    d.fill("rules.living-forest.angle", "90")
    d.use("open rules.mordheim")
    d.fill("rules.mordheim.rounds", "6")

    d.use("Dice")
    d.use("Add a dice table")
    d.fill("tables.0.name", "The fen feeds")
    d.choose("tables.0.each", "Every swamp")
    d.choose("add tables.0.rows.1-3", "Drift")
    d.use("Add a row")
    d.choose("add tables.0.rows.6", "Hits")
    d.fill("tables.0.rows.6.hits", "1")

    d.use("Save")
    d.key(pygame.K_RETURN)
    d.use("Menu")
    d.use("Open")
    d.use("hungry-fen.toml")
    d.use("Start")
    d.settle()

    scenario = d.battle.scenario
    assert (scenario.name, scenario.table, scenario.ground) == ("Hungry Fen", (36, 36), "swamp")
    assert [piece.name for piece in scenario.terrain] == ["Forest 1", "Forest 2", "The Maw"]
    assert d.battle.terrain["swamp-1"].shape.bounds == pytest.approx((13, 15, 23, 22), abs=0.02)
    captain = d.battle.models["a1"]
    assert captain.profile.stats.ws == 6 and "helmet" in captain.profile.kit
    assert captain.at[1] < 6 and scenario.forces[1].name == "Undead"
    assert scenario.source["tables"][0]["rows"] == {
        "1-3": {"drift": "D6"},
        "4-5": {},
        "6": {"hits": "1"},
    }
    for _ in range(400):
        if d.battle.clock.round == 2:
            break
        d.key(pygame.K_c)
        d.settle()
    assert d.battle.clock.round == 2

    game = run_game(load_scenario(user_folder() / "hungry-fen.toml"), 1, ("quick", "quick"))
    assert game.battle.result and game.battle.clock.round <= 6
    assert any(e.text.startswith("The Maw drifts") for e in game.battle.events)


@pytest.fixture
def boxed():
    d = Designer.editing(blank(""))
    d.use("Box")
    d.drag((10, 10), (20, 14))
    d.use("Select")
    return d


def test_moving_turning_and_scaling(boxed):
    d = boxed
    d.drag((15, 12), (25, 22))
    assert d.terrain("forest-1").shape.bounds == pytest.approx((20, 20, 30, 24))
    d.drag(d.grip("turn"), (35, 22))
    assert d.terrain("forest-1").shape.bounds == pytest.approx((23, 17, 27, 27))
    x, y = d.grip("scale")
    d.drag((x, y), (25 + 2 * (x - 25), 22 + 2 * (y - 22)))
    assert d.terrain("forest-1").shape.bounds == pytest.approx((21, 12, 29, 32))
    d.drag((25, 22), (-5, 22))
    assert d.terrain("forest-1").shape.bounds == pytest.approx((0, 12, 8, 32))
    for _ in range(3):
        d.key(pygame.K_RIGHT)
    assert d.terrain("forest-1").shape.bounds[0] == pytest.approx(0.3)
    d.key(pygame.K_z, pygame.KMOD_CTRL)
    assert d.terrain("forest-1").shape.bounds[0] == pytest.approx(0)


def test_reshaping_and_an_outline_that_would_cross_itself(boxed):
    d = boxed
    d.drag((15, 14), (15, 18))
    assert d.terrain("forest-1").shape.polygon.area == pytest.approx(60)
    d.drag((15, 18), (15, 5))
    assert "crosses itself" in d.screen.toast[0]
    d.point_at((15, 18))
    d.key(pygame.K_BACKSPACE)
    assert d.terrain("forest-1").shape.polygon.area == pytest.approx(40)


def test_a_freehand_loop_that_overshoots_makes_one_outline():
    d = Designer.editing(blank(""))
    d.use("Draw")
    d.hold((9, 10), (15, 10))
    for point in [(20, 10), (20, 15), (20, 20), (10, 20), (10, 15), (10, 9)]:
        d.point_at(point)
    d.let_go()
    assert d.terrain("forest-1").shape.bounds == pytest.approx((10, 10, 20, 20))


def test_copying_and_removing_several(boxed):
    d = boxed
    d.key(pygame.K_d, pygame.KMOD_CTRL)
    assert list(d.survey.battle.terrain) == ["forest-1", "forest-2"] and not d.problems
    d.drag((2, 2), (40, 30))
    d.key(pygame.K_DELETE)
    assert "terrain" not in d.screen.bench.draft.data


def test_a_value_out_of_range_is_refused_and_a_click_elsewhere_keeps_a_good_one():
    d = Designer.editing("living-forest")
    d.use("Rules")
    d.use("open rules.living-forest")
    d.fill("rules.living-forest.angle", "400")
    assert "the most is 180" in d.screen.toast[0] and not d.screen.bench.draft.unsaved
    d.use("rules.living-forest.drift-on")
    d.type("4")
    d.use("+ rules.living-forest.drift-on")
    assert d.survey.scenario.rules[0].drift_on == 5


def test_a_broken_file_opens_with_its_problem_and_the_rest_of_its_table(tmp_path):
    text = (SCENARIOS / "tainted-copse.toml").read_text()
    (tmp_path / "bad.toml").write_text(text.replace('kind = "forest"', 'kind = "forrest"', 1))
    d = Designer.editing(str(tmp_path / "bad.toml"))
    assert "Did you mean 'forest'" in d.problems[0] and "thorn-wood" in d.survey.battle.terrain


@pytest.mark.parametrize("system", catalogue.systems())
def test_every_game_has_forms_and_its_forces_can_be_placed(system):
    d = Designer.editing(blank(system))
    d.use("Forces")
    d.screen.bench.deploy(0)
    unit = next(thing for thing in d.survey.things if thing.place[0] == "start")
    middle = tuple(side / 2 for side in d.survey.table)
    d.drag(unit.centre, middle)
    assert not d.problems
    d.use("Forces")
    d.use(next(name for name in d.buttons() if name.startswith("open forces.0.roster.")))
    d.fill(
        next(name for name in d.buttons() if name.endswith(".0.name") and "roster" in name), "Zed"
    )
    d.use("Rules")
    d.use(f"open rules.{system}")
    assert any(name.startswith(f"rules.{system}.") for name in d.buttons())
    d.use("Play")
    d.settle()
    stands = [d.battle.models[model.id].at for model in unit.pieces]
    centre = [(min(axis) + max(axis)) / 2 for axis in zip(*stands, strict=True)]
    assert centre == pytest.approx(middle, abs=0.5)
    assert any(model.name.startswith("Zed") for model in d.battle.force(0))
    d.use("Back")
    assert isinstance(d.screen, Editor) and d.screen.bench.draft.unsaved


def test_dice_rows_always_cover_the_die(boxed):
    d = boxed
    d.use("Dice")
    d.use("Add a dice table")
    d.choose("add tables.0.rows.4-6", "Turn")

    def rows():
        assert not d.problems
        return {key: list(row) for key, row in d.survey.data["tables"][0]["rows"].items()}

    d.fill("tables.0.rows.4-6", "3+")
    assert rows() == {"1-2": [], "3-6": ["turn"]}
    d.fill("tables.0.die", "2d6")
    assert rows() == {"2-7": [], "8-12": ["turn"]}
    d.fill("tables.0.rows.2-7", "3-7")
    assert list(rows()) == ["2", "3-7", "8-12"]
    d.use("remove tables.0.rows.2")
    d.use("remove tables.0.rows.2-7")
    assert rows() == {"2-12": ["turn"]}


def test_unsaved_work_is_offered_again(boxed):
    boxed.window.close()
    d = Designer()
    d.use("Editor")
    d.press("New scenario")
    assert list(d.survey.battle.terrain) == ["forest-1"]


def test_saving_keeps_comments_and_asks_before_losing_another_programs_change(tmp_path):
    path, typed = tmp_path / "mine.toml", b'# Mine\r\nName = "Old"  # why\r\ntable = [24, 24]\r\n'
    path.write_bytes(typed)
    d = Designer.editing(str(path))
    d.fill("name", "New")
    d.use("Save")
    assert path.read_bytes() == typed.replace(b"Old", b"New")
    path.write_bytes(typed)
    d.use("Save")
    assert path.read_bytes() == typed
    d.use("Write over those changes")
    assert b"New" in path.read_bytes()


def test_playtest_plays_placed_forces_from_their_own_edges():
    d = Designer.editing(blank("mordheim"))
    d.screen.bench.deploy(0)
    d.frame()
    d.use("Playtest")
    dialog = d.window.dialogs[-1]
    test = dialog.tab.results.test
    assert test.batches[0].scenario.placed and not test.terms.swap
    dialog.close()


def test_a_position_goes_from_the_table_to_the_editor_and_back():
    d = Designer.playing("tainted-copse")
    d.settle()
    stood = {model.id: model.at for model in d.battle.on_table()}
    d.use("Edit")
    assert not d.problems
    d.use("Play")
    d.settle()
    assert isinstance(d.screen, TableScreen) and d.session.decision.key == "deploy"
    assert {model.id: model.at for model in d.battle.on_table()} == stood


def test_ctrl_e_takes_the_position_even_with_a_piece_in_hand():
    d = Designer.playing("cursed-relics")
    d.settle()
    assert d.screen.hand.drag
    d.key(pygame.K_e, pygame.KMOD_CTRL)
    assert isinstance(d.screen, Editor) and not d.problems


def test_a_slanted_photo_is_squared_onto_the_table(tmp_path):
    photo = Image.new("RGB", (400, 300), "blue")
    ImageDraw.Draw(photo).polygon([(100, 0), (200, 0), (200, 300), (0, 300)], "red")
    photo.save(tmp_path / "table.png")
    d = Designer.editing(blank(""))
    d.frame(pygame.Event(pygame.DROPFILE, file=str(tmp_path / "table.png")))
    west, east = (d.buttons()[name].rect.center for name in ("NW", "NE"))
    for corner, share in ((west, 0.25), (east, 0.75)):
        d.mouse(pygame.MOUSEBUTTONDOWN, corner)
        d.mouse(pygame.MOUSEMOTION, (west[0] + (east[0] - west[0]) * share, west[1]))
        d.let_go()
    d.use("Trace")
    for spot, redder in (((2, 45), True), ((22, 45), True), ((26, 45), False), ((46, 3), False)):
        colour = d.window.native.get_surface().get_at(tuple(map(int, d.screen.camera.pixel(spot))))
        assert (colour.r > colour.b) == redder


def test_random_input_never_breaks_it():
    d, rng = Designer.editing("shifting-paths", (800, 450)), Random(1)
    editor = d.screen
    for _ in range(8):
        monkey(d, rng, 25)
        d.window.show(editor)
    assert editor.bench.draft.past


def test_a_dropped_roster_is_fielded_and_one_for_another_game_is_refused():
    d = Designer.editing(blank("mordheim"))
    d.frame(pygame.Event(pygame.DROPFILE, file=str(ROSTERS / "undead.toml")))
    d.use("Field it second")
    assert d.survey.scenario.forces[1].name == "Undead"
    d.frame(pygame.Event(pygame.DROPFILE, file=str(ROSTERS / "new-antioch.toml")))
    assert "is for Trench Crusade" in d.window.dialogs[-1].paragraphs[0]


def test_every_field_of_every_rule_and_roster_reads_back_what_its_form_shows():
    def walk(kind):
        for slot in slots(kind).values():
            inner = slot.item if is_table(slot.item) else slot.hint
            yield from walk(inner) if is_table(inner) else [slot]

    systems = catalogue.systems().values()
    kinds = *catalogue.rules().values(), *systems, *(system.roster for system in systems), ROW
    for slot in (slot for kind in kinds for slot in walk(kind)):
        value = slot.starter()
        assert slot.read(slot.parsed(slot.shown(value)) or value) == slot.read(value), slot


def test_a_box_becomes_a_building_with_three_floors_whose_parts_can_be_edited(boxed):
    d = boxed
    d.click((15, 12))
    d.choose("kind", "Building")
    d.use("+ terrain.0.floors")
    house = d.survey.battle.pieces("building")[0]
    assert [part.top for part in house.parts if part.platform] == [3, 6]
    d.use("Edit its parts")
    d.screen.bench.put(("terrain", 0, "parts", 0, "top"), 4)
    d.frame()
    edited = d.survey.battle.pieces("building")[0]
    assert not d.problems
    assert [part.top for part in edited.parts] == [4, *(part.top for part in house.parts[1:])]


def test_a_warrior_is_given_a_spell_and_a_weapon_of_ones_own():
    d, adept = Designer.editing("tainted-copse"), "forces.1.roster.warriors.0"
    d.use("Forces")
    d.use(f"open {adept}")
    d.choose(f"add {adept}.spells", "Gnawdoom")
    d.use(f"write {adept}.equipment")
    d.choose(f"add {adept}.equipment.2", "Range")
    d.fill(f"{adept}.equipment.2.range", "36")
    profile = d.survey.battle.scenario.forces[1].models[0].profile
    assert (profile.spells, profile.missiles[0].range) == (("gnawdoom",), 36)
