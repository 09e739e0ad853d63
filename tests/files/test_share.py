"""What an import does not play is counted, and stays on the cards."""

import json

import pytest

from sim.app.editor.slots import slots
from sim.files.importing.importer import import_list
from sim.files.importing.ledger import Ledger
from sim.files.importing.listing import Item, Unit
from sim.systems.warcry.fighters import Entry
from tests.files.test_accounting import GAMES, guards, models_of, weapon
from tests.files.test_importing import pick, roster


@pytest.fixture
def read(tmp_path):
    def importing(game, *selections):
        (tmp_path / "list").write_text(json.dumps(roster(game, *selections)))
        return import_list(tmp_path / "list")

    return importing


@pytest.mark.parametrize("system", GAMES)
def test_what_is_not_played_is_counted_once_a_unit_and_stays_on_the_card(system, read):
    game, line, arm = GAMES[system]
    unit = guards(line, weapon(arm), pick("Teapot"), pick("Teapots"), number=1)
    imported = read(game, unit, unit, pick("Old map"))
    assert imported.facts["share"] == {"played": 2, "items": 5, "percent": 40}
    assert "Items and rules played: 2 of 5 (40%)." in imported.toml
    first, second = models_of(imported)
    assert (first.reminders, second.reminders) == (("Teapots", "Old map"), ("Teapots",))


def test_the_editor_keeps_a_reminder_with_a_comma_whole():
    slot, reminders = slots(Entry)["reminders"], ["Once a game, it sings", "Teapot"]
    assert slot.parsed(slot.shown(reminders)) == reminders


def test_only_the_model_that_has_a_thing_is_reminded_of_it(read):
    game, line, _ = GAMES["mordheim"]
    imported = read(game, guards(line, pick("Teapot", cost=5), number=3))
    assert [model.reminders for model in models_of(imported)] == [("Teapot",), (), ()]


def test_a_campaign_skill_is_named_apart_and_not_counted(read):
    game, line, arm = GAMES["mordheim"]
    imported = read(game, guards(line, weapon(arm), pick("Haggle"), number=1))
    facts = imported.facts
    assert (facts["no_effect"], facts["ignored"], facts["share"]["items"]) == (["Haggle"], [], 1)
    assert models_of(imported)[0].reminders == ()


def test_a_unit_that_is_left_out_takes_its_items_from_the_share(read):
    game, line, arm = GAMES["mordheim"]
    rabble = pick("Rabble", pick("Sword"), pick("Bow"), type="model", cost=9)
    assert read(game, guards(line, weapon(arm), number=1), rabble).share.percent == 33


def test_a_stand_in_is_not_played_even_if_a_namesake_is():
    first, second = Item("Whip"), Item("Whip")
    ledger = Ledger(Unit("Guard", items=[first, second]))
    ledger.play(first)
    ledger.stand_in(second, "club")
    assert [record.lost for record in ledger.close(1, 0) if record.items] == [True]
