"""An ability is imported if all of its wording is one of the shapes. These are made up."""

import pytest

from sim.files.importing.warcry_wording import row_of
from tests.files.test_accounting import GAMES, entries, named, read, weapon  # noqa: F401
from tests.files.test_importing import pick, roster

PICK = 'Pick a visible enemy fighter within 7" of this fighter'
ROUND = "Until the end of the battle round, "
VALUE = "the value of this ability"


@pytest.mark.parametrize(
    ("wording", "row"),
    [
        (
            f"{PICK} and roll 3 dice. For each roll of 2-4, allocate 2 damage points to that "
            "fighter. For each roll of 5+, allocate D3 damage points to that fighter.",
            {"target": "enemy", "within": 7, "on": 2, "dice": 3, "harm": 2}
            | {"high-on": 5, "high-harm": "D3"},
        ),
        (
            f"{PICK} and roll a dice. On a roll of 5+, {ROUND}that fighter cannot make "
            "move actions.",
            {"target": "enemy", "within": 7, "on": 5, "lasts": "round", "bars": ["move"]},
        ),
        (
            f"{ROUND}add {VALUE} to the Strength characteristic of missile attack actions made by "
            "friendly fighters while they are within 2” of this fighter.",
            {"target": "friends", "within": 2, "visible": False, "lasts": "round"}
            | {"weapons": "missile", "strength": "value"},
        ),
        (
            "This fighter makes a bonus disengage action. Then, they can make a bonus move action.",
            {"bonus": ["disengage", "move"]},
        ),
        (
            "This fighter makes a bonus melee attack action. Add 4 to the Strength characteristic "
            "of that attack action.",
            {"bonus": ["melee attack"], "lasts": "bonus actions", "strength": 4},
        ),
        (
            f"Remove a number of damage points allocated to this fighter equal to double {VALUE}.",
            {"heal": "twice"},
        ),
        # Something is left over, or the clauses do not fit together.
        ("This fighter makes a bonus move action, and must end it in a pond.", None),
        (f"{PICK}. This fighter makes a bonus move action.", None),
        (f"{PICK} and roll a dice. On a roll of 3, allocate 1 damage point to that fighter.", None),
        (
            f"{PICK}. Allocate 2 damage points to that fighter and roll a dice. On a roll of 4+, "
            f"{ROUND}that fighter cannot make reactions.",
            None,
        ),
        (f"{PICK}. Allocate 900 damage points to that fighter.", None),
        ("", None),
    ],
)
def test_wording_gives_a_row_only_if_all_of_it_is_understood(wording, row):
    found = row_of("[Triple] Odd Trick (Faction: Moles)", wording)
    assert found == (row and {"name": "Odd Trick", "cost": "triple"} | row)


def test_a_name_of_digits_stays_text():
    assert row_of("[Quad] 13", "This fighter makes a bonus move action.")["name"] == "13"


def test_a_factions_abilities_go_to_those_with_the_runemarks(read):  # noqa: F811
    game, line, arm = GAMES["warcry"]
    mole, brute = (
        pick("Mole", line, weapon(arm), type="model", rules=marks) for marks in ([], ["Brute"])
    )
    tree = roster(game, mole, brute)
    bonus = "This fighter makes a bonus attack action."
    tree["roster"]["forces"][0]["rules"] = [
        {"name": "Faction Abilities", "description": ""},
        {"name": "[Quad] Maul (Faction: Moles, Brute)", "description": bonus},
        {"name": "[Quad] Flap (Faction: Moles, Fly)", "description": bonus},
        {"name": "[Double] Dig (Faction: Moles, Brute)", "description": "It digs."},
    ]
    imported = read(tree)
    plain, strong = entries(imported)
    assert "abilities" not in plain
    assert strong["abilities"] == [{"name": "Maul", "cost": "quad", "bonus": ["attack"]}]
    assert named(imported) == "Mole: [Double] Dig (Faction: Moles, Brute)"
    assert imported.no_effect == ["Faction Abilities", "[Quad] Flap (Faction: Moles, Fly)"]
