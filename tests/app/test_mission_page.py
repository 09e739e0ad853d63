"""Making a mission in the editor, with the mouse."""

import pytest

from sim.files import catalogue
from sim.files.missions import in_words
from sim.files.templates import blank
from sim.home import MISSIONS
from tests.app.test_editor import Designer


def test_a_mission_is_made_from_a_bare_table():
    """Step for step as docs/missions.md has it."""
    d = Designer.editing(blank("mordheim"))
    d.use("Mission")
    for side, role in enumerate(("attacker", "defender")):
        d.use(f"open forces.{side}")
        d.choose(f"add forces.{side}", "Role")
        d.type(role)
    d.use("Draw a zone")
    d.drag((0, 42), (12, 48))
    d.use("Mission")
    d.choose("Add a goal", "Reach a place")
    d.use("Click it on the table…", panel=0.5)
    d.click((5, 45))
    assert d.problems == []
    d.choose("add goals.0", "For")
    d.use("Attacker", panel=0.5)
    d.choose("add goals.0", "Wins")
    d.choose("add goals.0", "Count")
    d.use("remove goals.0.points")
    assert d.survey.data["goals"] == [
        {"reach": "zone-1", "for": "attacker", "wins": True, "count": "2"}
    ]
    assert d.problems == []
    sentence = "The attacker wins by having 2 models at Zone 1."
    assert in_words(d.survey.scenario)["goal.1"] == sentence


@pytest.mark.parametrize("name", catalogue.bundled(MISSIONS))
def test_every_part_of_a_template_opens_in_a_form(name):
    d = Designer.editing(name)
    d.use("Mission")
    data = d.survey.data
    lists = "goals", "forces", "tokens", "reserves"
    places = [(key, n) for key in lists for n in range(len(data.get(key, ())))]
    d.screen.forms.opened |= {*places, ("set-up",), ("ending",)}
    d.frame()
    assert d.problems == []
    assert d.survey.data == data


def test_the_menu_keeps_the_missions_apart():
    d = Designer()
    assert "Break Point" not in d.buttons()
    d.use("Missions")
    d.use("Breakthrough")
    assert type(d.screen).__name__ == "SetUp"
