"""An import accounts for every unit, model, item and point: each is played, stood in for, or named.

The lists in `lists/` were once misread. `lists/stats.json` is a stat table made up for them.
"""

import json
import tomllib
from pathlib import Path
from random import Random

import pytest

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.parts import CASUALTY
from sim.files import catalogue, rosters
from sim.files.importing.containers import read_tree, tables
from sim.files.importing.importer import import_list, read_listing
from sim.files.importing.ledger import Fate, Ledger
from sim.files.importing.listing import Item, Unit
from sim.files.importing.names import clean, key
from sim.files.importing.stat_table import StatTable, read_table
from sim.systems.regiments.victory import spoils
from tests.files.test_importing import (
    ANSWERS,
    SAMPLES,
    needs_samples,
    pick,
    play,
    profile,
    roster,
    stats,
)
from tests.tables import scenario_of

LISTS = Path(__file__).with_name("lists")
STATS = LISTS / "stats.json"
REAL_STATS = SAMPLES / "old-world-builder/rules-index-export.json"


def entries(imported):
    return next(value for value in imported.roster.values() if isinstance(value, list))


def models_of(imported):
    return rosters.muster(imported.roster, catalogue.systems()[imported.system](), 0).models


def named(imported):
    return "\n".join(imported.facts["ignored"])


def worth(entry):
    return entry["count"] * entry.get("points", entry.get("cost")) + entry.get("extra-points", 0)


def selections(node):
    for child in (*tables(node, "forces"), *tables(node, "selections")):
        yield child
        yield from selections(child)


def accounted(path, stats=STATS):
    """Import a list, and hold its account against the list, the roster and what is printed."""
    imported, listing = import_list(path, stats), read_listing(path, stats)
    units = [each for unit in listing.units for each in (unit, *unit.detachments)]
    records, facts = imported.records, imported.facts

    fielded = facts["models"] + facts["detached"]
    assert len(models_of(imported)) == fielded
    assert fielded + facts["left_out"]["models"] == sum(unit.count for unit in units)
    assert sum(record.models for record in records) == sum(unit.count for unit in units)

    assert imported.points == pytest.approx(sum(u.points for u in units) + listing.other_points)
    played = sum(r.points for r in records if r.fate == Fate.PLAYED)
    rounded = sum(
        float(r.remark.replace(",", "")) for r in records if r.fate == Fate.STOOD_IN and r.points
    )
    assert sum(map(worth, entries(imported))) == pytest.approx(played + rounded)

    told = {(record.who, record.what) for record in records}
    for unit in units:
        items = [*unit.items, *(unit.mount.items if unit.mount else ())] if unit.lines else []
        assert {(unit.name, item.label) for item in items} <= told
        assert unit.lines or f"{unit.name}: {unit.count} model" in named(imported)
    for record in records:
        if record.fate == Fate.NO_EFFECT:
            assert key(record.what) in map(key, imported.no_effect)
        elif record.fate != Fate.PLAYED:
            assert key(record.words) in map(key, imported.unplayed[record.who])
    assert tomllib.loads(imported.toml).get("not-played", []) == imported.facts["ignored"]

    if "roster" in (tree := read_tree(path)):
        accounted_in_the_file(tree["roster"], imported, units)
    return imported


def accounted_in_the_file(tree, imported, units):
    """What the reader made of a BattleScribe file, against a plain walk through it."""
    nodes = list(selections(tree))
    costs = [cost for node in nodes for cost in tables(node, "costs")]
    assert imported.points == pytest.approx(sum(float(cost["value"]) for cost in costs))
    if all(unit.lines for unit in units):
        told = {key(record.what) for record in imported.records}
        for node in nodes:
            things = [p for p in tables(node, "profiles") if p["typeName"] not in NOT_ITEMS]
            names = {key(clean(each.get("name"))) for each in (node, *things)}
            a_choice = node.get("type") == "upgrade" and not tables(node, "selections")
            assert names & told or not (a_choice or things), node["name"]
            assert {key(clean(rule["name"])) for rule in tables(node, "rules")} <= told


NOT_ITEMS = "Model", "Unit", "Base"


@pytest.fixture
def read(tmp_path):
    def importing(content):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / "list").write_text(text, encoding="utf-8")
        return accounted(tmp_path / "list")

    return importing


def test_what_no_game_claims_is_named():
    sword, charm = Item("Sword"), Item("Charm")
    ledger = Ledger(Unit("Guard", 3, 100, [{"name": "Guard"}, {"name": "Dog"}], [sword, charm]))
    ledger.play(sword)
    ledger.use({"name": "Guard"})
    lost = [record.words for record in ledger.close(3, 99) if record.fate != Fate.PLAYED]
    assert lost == ["Charm", "the stat line of Dog", "100 points (played as 99)"]


@needs_samples
@pytest.mark.parametrize("name", ANSWERS)
def test_players_lists_are_accounted_for_and_lose_no_point(name):
    imported = accounted(SAMPLES / name, REAL_STATS)
    assert sum(map(worth, entries(imported))) == ANSWERS[name][3]


@needs_samples
def test_no_sample_goes_untried():
    lists = {path.relative_to(SAMPLES).as_posix() for path in SAMPLES.glob("*/*")}
    for name in lists - ANSWERS.keys():
        try:
            accounted(SAMPLES / name, REAL_STATS)
        except BadInput as error:
            assert "this list is for" in str(error) or "stat table" in str(error)


# One unit of each game: its name in BattleScribe, a stat line, and a weapon that the game knows.
GAMES = {
    "mordheim": ("Mordheim", stats("Guard", "4 3 3 3 3 1 3 1 7"), "Halberd"),
    "old-world": ("The Old World", stats("Guard", "4 3 3 3 3 1 3 1 7"), "Halberd"),
    "fantasy-8th": ("Warhammer Fantasy 8th", stats("Guard", "4 3 3 3 3 1 3 1 7"), "Halberd"),
    "trench-crusade": (
        "Trench Crusade",
        profile("Guard", "Unit", Movement='6"', Ranged="0", Melee="0"),
        "Polearm",
    ),
    "warcry": ("Warcry", profile("Guard", "Model", Move=4, Toughness=3, Wounds=8), "Glaive"),
}
REGIMENTS = "old-world", "fantasy-8th"


def weapon(name, **more):
    numbers = profile(name, "Weapon", Range="Melee", Attacks=2, Strength=4, Damage="1/3")
    return pick(name, numbers, **more)


def armed(imported, name):
    """How many models carry a weapon."""
    kits = [
        getattr(model.profile, "kit", None)
        or [w.name for w in getattr(model.profile, "weapons", ())]
        for model in models_of(imported)
    ]
    return sum(name.lower() in map(str.lower, kit) for kit in kits)


def guards(line, *inside, number=5, cost=50):
    return pick("Guard", line, *inside, type="model", number=number, cost=cost)


ONE_IS_ARMED = {
    "one of a number": lambda line, arm: guards(line, weapon(arm, cost=5)),
    "a model of its own": lambda line, arm: pick(
        "Guards",
        guards(line, number=4, cost=40),
        guards(line, weapon(arm, cost=5), number=1, cost=10),
        type="unit",
    ),
    "a model with its unit's stat line": lambda line, arm: pick(
        "Guards",
        line,
        pick("Guard", type="model", number=4, cost=40),
        pick("Chief", weapon(arm, cost=5), type="model", cost=10),
        type="unit",
    ),
    "one among totals": lambda line, arm: pick(
        "Guards", guards(line), weapon("Spoon", number=5), weapon(arm, cost=5), type="unit"
    ),
}


@pytest.mark.parametrize("shape", ONE_IS_ARMED)
@pytest.mark.parametrize("system", GAMES)
def test_one_models_weapon_never_arms_the_unit(system, shape, read):
    game, line, arm = GAMES[system]
    imported = read(roster(game, ONE_IS_ARMED[shape](line, arm)))
    assert (imported.facts["models"], sum(map(worth, entries(imported)))) == (5, 55)
    if system in REGIMENTS:
        assert armed(imported, arm) == 0
        assert f"{arm} (left out: only 1 of 5 models have it)" in named(imported)
    else:
        assert armed(imported, arm) == 1
        assert [entry["count"] for entry in entries(imported) if worth(entry) == 15] == [1]


@pytest.mark.parametrize("system", GAMES)
def test_a_champions_weapon_is_named_as_his(system, read):
    game, line, arm = GAMES[system]
    chief = pick("Chief", weapon(arm), type="crew")
    imported = read(roster(game, pick("Guards", guards(line), chief, type="unit")))
    assert armed(imported, arm) == 0
    assert f"{arm} (left out: it is only for Chief)" in named(imported)


@pytest.mark.parametrize("system", GAMES)
def test_a_weapon_for_each_model_or_for_the_unit_arms_them_all(system, read):
    game, line, arm = GAMES[system]
    for unit in (
        guards(line, weapon(arm, number=5)),
        pick("Guards", guards(line), weapon(arm), type="unit"),
    ):
        imported = read(roster(game, unit))
        assert (armed(imported, arm), arm in named(imported)) == (5, False)


@pytest.mark.parametrize("system", GAMES)
def test_a_unit_with_no_stat_line_is_named_and_the_rest_play(system, read):
    game, line, _ = GAMES[system]
    rabble = pick("Rabble", type="model", number=20, cost=60)
    imported = read(roster(game, guards(line), rabble, pick("Map", cost=7)))
    assert imported.facts["left_out"] == {"units": 1, "models": 20, "points": 67}
    assert imported.summary.endswith("50 points. Left out: 1 unit, 20 models, 67 points.")
    assert "The whole force: Map\nThe whole force: 7 points in no unit" in named(imported)


@pytest.mark.parametrize("system", GAMES)
def test_random_lists_are_accounted_for(system, read):
    game, line, arm = GAMES[system]
    rng = Random(system)

    def kit(most):
        names = rng.sample([arm, "Shield", "Light armour (old)", "Spoon", "Fear", "Pistol"], 2)
        made = rng.choice([pick, weapon])
        return [made(n, number=rng.randint(1, most), cost=rng.randint(0, 9)) for n in names]

    def model():
        number = rng.randint(1, 4)
        return guards(line, *kit(number + 1), number=number, cost=rng.randint(5, 60))

    def unit():
        extras = [
            pick("Chief", stats("Chief", "4 4 3 3 3 1 3 2 7"), *kit(1), type="crew", cost=5),
            pick("Horse", stats("Horse", "8 3 0 3 3 1 3 1 5"), *kit(1), type="mount", cost=9),
            pick("Pony", type="mount", rules=["Smelly"]),
            model(),
            *kit(3),
        ]
        return pick("Band", model(), *rng.sample(extras, 2), type="unit", rules=["Drilled"])

    for _ in range(25):
        assert read(roster(game, unit(), model(), unit(), *kit(1))).units


def test_most_of_a_regiment_arms_it_and_says_so(read):
    game, line, arm = GAMES["old-world"]
    imported = read(roster(game, guards(line, weapon(arm, number=4))))
    assert armed(imported, arm) == 5
    assert "played as halberd for all, though only 4 of 5 models have it" in named(imported)


def test_a_pets_teeth_and_a_mounts_weapon_are_not_their_masters(read):
    dog = pick("Dog", stats("Dog", "6 4 0 4 3 1 4 1 5"), weapon("Halberd"))
    imported = read(roster("Mordheim", guards(GAMES["mordheim"][1], dog, number=1)))
    assert (armed(imported, "halberd"), "the stat line of Dog" in named(imported)) == (0, True)
    line = stats("Horse", "8 3 0 3 - - 3 1 -")
    horse = pick("Horse", line, weapon("Halberd"), pick("Barding"), type="mount")
    imported = read(roster("The Old World", guards(GAMES["old-world"][1], horse, number=1)))
    assert (armed(imported, "halberd"), entries(imported)[0]["save"]) == (0, 6)


def test_glory_and_a_stated_total_are_named(read, tmp_path):
    game, line, _ = GAMES["trench-crusade"]
    tree = roster(game, guards(line, pick("Medal", number=5, cost=2, money="Glory Points")))
    tree["roster"]["costs"] = [{"name": "Ducats", "value": 60}]
    (tmp_path / "list").write_text(json.dumps(tree))
    imported = import_list(tmp_path / "list")
    assert imported.unplayed["The whole force"] == [
        "its cost of 2 in Glory",
        "10 points in no unit",
    ]


# The lists that were once misread


def misread(name):
    return accounted(LISTS / name)


def builder(*units, **more):
    return {"game": "the-old-world", "army": "empire-of-man", "core": list(units)} | more


def chosen(name, points=0, **more):
    return {"name_en": name, "points": points, "active": True} | more


def troops(**more):
    return {"name_en": "State Troops", "strength": 10, "points": 5} | more


@pytest.mark.parametrize("name", ["steam-tank", "cohort", "giant-has-no-attacks"])
def test_stand_ins_play(name, tmp_path):
    assert play(misread(f"{name}.owb.json"), tmp_path, short=True).rounds > 0


def test_names_that_the_stat_table_spells_otherwise():
    imported = misread("steam-tank.owb.json")
    assert imported.summary == "The Old World: 3 units, 16 models, 425 points."
    assert [unit["profile"]["t"] for unit in imported.units] == [3, 3, 8]
    assert "Steam Tank (played as the stat table's 'empire steam tank')" in named(imported)


ORDERS = "Panther", "of the White Wolf", "of the Fiery Heart", "of the Blazing Sun", "of Morr"
SPELLINGS = {
    **{
        f"{knights} Knights {order}": f"{knights.lower()} knights"
        for knights in ("Empire", "Inner Circle", "Demigryph")
        for order in ORDERS
    },
    **{f"Chaos Furies of {god}": "chaos furies" for god in ("Khorne", "Nurgle", "Slaanesh")},
    "Steam Tank": "empire steam tank",
    "Orion": "orion the king in the woods",
    "Araloth": "araloth lord of talsyn",
    "Kralmaw": "kralmaw the prophet of ruin",
    "Ghorros": "ghorros warhoof",
    "Boar Chariot": "orc boar chariot",
    "Wolf Chariot": "goblin wolf chariot",
    "Tiranoc Chariots": "tiranoc chariot",
    "Griffon {high-elf-realms}": "griffon high elves",
    "Skeleton Warriors {tomb kings}": "skeleton warriors tomb kings",
    "Giant Squid": None,
    "Knights": None,
}
DECOYS = "hounds of orion", "black orc boar chariot", "giant", "griffon empire", "knights errant"


def check_spellings(table):
    for name, wanted in SPELLINGS.items():
        found = table.exactly(name) or table.nearest(name, "")
        assert (found and found.name) == wanted, name


def test_longer_and_shorter_names_find_their_unit():
    names = [*DECOYS, *filter(None, SPELLINGS.values())]
    check_spellings(StatTable({name: {"stats": [{"Name": name}]} for name in names}))


@needs_samples
def test_they_find_it_in_the_real_table_too():
    check_spellings(read_table(REAL_STATS))


@needs_samples
def test_every_unit_of_the_real_table_can_move_and_fight(tmp_path):
    names = [unit.name for unit in read_table(REAL_STATS).units]
    idle = []
    for start in range(0, len(names), 40):
        units = [{"name_en": name, "points": 9} for name in names[start : start + 40]]
        (tmp_path / "list").write_text(json.dumps(builder(*units)))
        imported = import_list(tmp_path / "list", REAL_STATS)
        assert len(imported.units) == len(units)
        idle += [u["name"] for u in imported.units if not u["profile"]["a"] * u["profile"]["m"]]
    assert idle == ["herdstone"]


def test_one_unknown_unit_never_sinks_a_list(read):
    stranger = {"name_en": "State Trops", "strength": 4, "points": 6, "detachments": [troops()]}
    imported = read(builder(troops(mounts=[chosen("Moon Calf", 8)]), stranger, stranger))
    assert (imported.facts["models"], imported.points) == (30, 206)
    lost = "4 models and 24 points (left out: the stat table has no 'State Trops'. Did you mean"
    assert (named(imported).count(lost), "Moon Calf" in named(imported)) == (2, True)


def test_a_chariot_is_found_as_a_mount(read):
    captain = {"name_en": "Captain", "points": 50, "mounts": [chosen("Boar Chariot", 90)]}
    (entry,) = entries(read(builder(characters=[captain])))
    assert (entry["stats"]["m"], entry["stats"]["t"], worth(entry)) == (7, 5, 140)


@pytest.mark.parametrize(
    ("name", "lost"),
    [
        ("one-special-weapon-old-world.json", "Great Weapon (left out: it is only for Chief)"),
        ("one-special-weapon-old-world.json", "Crossbow (left out: it is only for Chief)"),
        ("some-models-armed.owb.json", "Great weapons (left out: only 2 of 6 models have it)"),
    ],
)
def test_a_regiment_does_not_take_what_a_few_carry(name, lost):
    imported = misread(name)
    assert not any("equipment" in entry for entry in entries(imported))
    assert lost in named(imported)


def test_a_champion_keeps_his_own_weapon():
    (herd,) = entries(misread("champions-weapon.owb.json"))
    assert herd["equipment"] == ["two hand weapons"]
    assert herd["champion"] == {
        "name": "True-horn",
        "stats": {"a": 2},
        "equipment": ["great weapon"],
    }


def test_some_models_pay_for_their_own_weapons():
    assert misread("some-models-armed.owb.json").points == 278


def test_a_cohort_is_counted_by_its_sorts_of_model(read):
    imported = misread("cohort.owb.json")
    assert (imported.facts["models"], imported.points) == (20, 100)
    assert "10 × Royal Host Archers (played as Royal Host Warrior)" in named(imported)
    tree = json.loads((LISTS / "cohort.owb.json").read_bytes())
    cohort = tree["core"][0]
    cohort["options"][1]["stackableCount"] = 15
    cohort["equipment"] = [chosen("Hand weapons (both), Spears (Warriors), Warbows (Archers)")]
    (entry,) = entries(imported := read(tree))
    assert (entry["count"], entry["equipment"], entry["stats"]["bs"]) == (25, ["warbow"], 3)
    assert "Spears (Warriors) (left out: it is only for Warriors)" in named(imported)


@pytest.mark.parametrize(
    ("condition", "counts"),
    [
        ({"armyComposition": "knightly-order"}, True),
        ({"armyComposition": ["nuln", "knightly-order"]}, True),
        ({"armyComposition": "nuln"}, False),
        ({"armyComposition": "empire-of-man", "active": False, "alwaysActive": True}, False),
        ({"armyComposition": "nuln", "stackable": True, "minimum": 10}, False),
        ({"requiredMagicItem": "Lucky Pebble"}, False),
    ],
)
def test_an_option_of_another_army_list_is_skipped(condition, counts, read):
    unit = troops(options=[chosen("Stubborn", 10, **condition)])
    imported = read(builder(unit, armyComposition="knightly-order"))
    assert (imported.points, "stubborn" in imported.toml.lower()) == (50 + 10 * counts, counts)


def test_the_builders_other_ways_to_cost_a_unit(read):
    pebbles = {"name_en": "Pebble*", "points": 5, "stackable": True, "amount": 2}
    rune = {"name_en": "Rune", "points": 30, "perModel": True, "perModelPoints": 2}
    assert read(builder(troops(items=[{"selected": [pebbles, rune]}]))).points == 80
    detached = troops(options=[chosen("Detachment")], command=[chosen("Musician", 5)])
    assert read(builder(detached)).points == 50


def test_a_destroyed_unit_yields_all_its_points():
    forces = [{"roster": misread("rounded-points.owb.json").roster}] * 2
    battle = Game.start(scenario_of(system="old-world", table=[72, 48], forces=forces), 1).battle
    fallen = [model.but(where=CASUALTY) for model in battle.force(0)]
    assert next(spoils(battle, fallen)).value == 179


def test_a_note_in_brackets_hides_no_armour():
    imported = misread("armour-with-a-note.owb.json")
    assert (entries(imported)[0]["save"], imported.unplayed) == (4, {})


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("Calloused hide (counts as light armour)", {"save": 6}),
        ("Great weapons (Big choppas)", {"equipment": ["great weapon"]}),
        ("Bellower (musician)", {"equipment": ["musician"]}),
        ("Hand weapon and shield", {"equipment": ["shield"], "save": 6}),
        ("Stubborn (0-1 per 1000 points)", {"special": ["stubborn"]}),
        ("Regeneration (5+, State Troopers only)", {"special": ["regeneration (5+)"]}),
        ("Halberd (Sergeant only)", {}),
        ("Look-out Gnoblar (Standard bearer)", {}),
        ("Armour Bane (1)", {"special": ["armour bane (1)"]}),
        ("Armour Bane (2 - Sergeant only)", {}),
        ("Hatred (Elves)", {"special": ["hatred (elves)"]}),
        ("Fear (of Elves)", {}),
        ("Poisoned Attacks (javelins only)", {"special": ["poisoned attacks (shooting only)"]}),
    ],
)
def test_a_note_may_say_what_a_thing_is_or_whose(name, wanted, read):
    (bare,) = entries(read(builder(troops())))
    imported = read(builder(troops(options=[chosen(name)])))
    (entry,) = entries(imported)
    assert len(entry.pop("reminders", [])) == len(bare.pop("reminders", [])) + (not wanted)
    assert entry == bare | wanted
    assert wanted or name in named(imported)


@pytest.mark.parametrize("system", ["mordheim", "trench-crusade"])
def test_a_note_hides_no_item_in_a_skirmish_game(system, read):
    game, line, _ = GAMES[system]
    imported = read(roster(game, guards(line, pick("Shield (dented)"), number=1)))
    assert armed(imported, "shield") == 1
    assert imported.facts["ignored"] == ["Guard: Shield (dented) (played as shield)"]


def test_a_weapons_armour_bane_is_not_counted_twice(read):
    game, line, arm = GAMES["old-world"]
    halberd = weapon(arm, number=5, rules=["Armour Bane (1)"])
    assert (
        not {"armour-bane", "special"}
        & entries(read(roster(game, guards(line, halberd))))[0].keys()
    )


def test_a_wizard_keeps_his_level(read):
    magic = chosen("Wizard", options=[chosen("Level 3 Wizard", 30)])
    imported = read(builder(characters=[{"name_en": "Captain", "options": [magic]}]))
    assert (entries(imported)[0]["level"], len(imported.facts["ignored"])) == (3, 1)


def test_a_giant_fights():
    imported = misread("giant-has-no-attacks.owb.json")
    assert imported.units[0]["profile"]["a"] == 4
    assert imported.facts["ignored"] == ["Giant: Attacks * (played as 4)"]


def test_a_unit_without_stats_is_named():
    lost = "Rabble: 20 models and 60 points (left out: the list gives no stat line)"
    assert misread("unit-without-stats.json").facts["ignored"] == [lost]


def test_a_warband_with_its_keys_in_the_singular():
    imported = misread("henchman-typo.yml")
    assert (imported.facts["models"], armed(imported, "flail"), imported.unplayed) == (4, 1, {})


LINE = "stats: M4, WS3, BS3, S3, T3, W1, I3, A1, Ld7"
BAND = f"heros:\n- hero: Boss (Captain)\n  {LINE}\nhenchmen:\n- group: Lads (2 Men)\n  {LINE}\n"


@pytest.mark.parametrize(
    ("section", "title", "models"),
    [
        ("henchmen", "group: Dogs (3 Hounds)", 6),
        ("Henchmen", "group: Dogs (3x Hounds)", 6),
        ("hiredswords", "hiredsword: Ogre (Bodyguard)", 4),
        ("Hired Swords", "hero: Ogre (Bodyguard)", 4),
        ("hencmen", "group: Dogs (three Hounds)", 6),
        ("pets", "name: Dogs (Hounds) x3", 6),
        ("henchmen", "group: 3 Dogs", 6),
        ("henchmen", "group: Dogs (Hounds)\n  count: 3", 6),
    ],
)
def test_every_section_of_a_warband_is_read(section, title, models, read):
    assert read(f"{BAND}{section}:\n- {title}\n  {LINE}\n").facts["models"] == models


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (
            "  wepons: Flail\n",
            "Lads: the unknown key 'wepons', with Flail (did you mean 'weapons'?)",
        ),
        ("treasure: A map\n", "The whole force: the unknown key 'treasure', with A map"),
        ("- group: Dogs (3 Hounds)\n", "Dogs: 3 models (left out: the list gives no stat line)"),
        ("  weapons:\n  - Net: torn\n", "Lads: Net: torn"),
    ],
)
def test_what_a_warband_does_not_play_is_named(more, words, read):
    assert read(BAND + more).facts["ignored"] == [words]


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (f"  group: Dogs (3 Hounds)\n  {LINE}\n", "line 5: the key 'group' is given twice"),
        ("  weapons: Axe\n  weapons: Bow\n", "line 5: the key 'weapons' is given twice"),
        (f"- group: Dogs (Level 2 Hounds)\n  {LINE}\n", r"henchmen\[2\]: group: it is not plain"),
    ],
)
def test_an_ambiguous_warband_is_refused_by_its_key(more, words, read):
    with pytest.raises(BadInput, match=words):
        read(BAND + more)


def test_a_brace_is_two_pistols():
    (boss,) = entries(misread("brace-of-pistols.json"))
    assert (boss["equipment"], boss["experience"]) == (["pistol", "pistol"], 20)


@pytest.mark.parametrize(
    ("typed", "kit"),
    [
        ("Pair of swords", ["sword"] * 2),
        ("Two Daggers", ["dagger"] * 2),
        ("Dagger x2", ["dagger"] * 2),
        ("Dagger (2)", ["dagger"] * 2),
        ("Brace of duelling pistols", ["duelling pistol"] * 2),
        ("Sword and Dagger; Bow", ["sword", "dagger", "bow"]),
        ("Two-handed sword", ["double-handed weapon"]),
        ("Two handed mallet", ["double-handed weapon"]),
    ],
)
def test_weapons_are_counted_as_people_write_them(typed, kit, read):
    assert entries(read(f"{BAND}  weapons: {typed}\n"))[1]["equipment"] == kit


def test_a_hand_weapon_is_a_weapon_and_none_is_nothing():
    imported = misread("hand-weapon.mordheim.yml")
    assert models_of(imported)[0].profile.hands.second
    assert imported.facts["ignored"] == ["Boss: Hand weapon (played as club)"]


def test_trench_weapons_that_were_once_stood_in_for():
    imported = misread("trench-stand-ins.json")
    a, b, _ = (model.profile for model in models_of(imported))
    assert (a.kit, b.guns[0].range) == (("rifle", "bayonet"), 18)
    assert named(imported) == "C: Flame Cannon (played as flamethrower)"


def trench_kit(read, name, sort, reach, keywords, text="", kind="Weapon", *others, **more):
    game, line, _ = GAMES["trench-crusade"]
    numbers = profile(name, kind, Type=sort, Range=reach, Keywords=keywords, Rules=text)
    return read(roster(game, guards(line, pick(name, numbers, **more), *others, number=1)))


@pytest.mark.parametrize(
    ("sort", "reach", "keywords", "row"),
    [
        (
            "2-Handed",
            "Melee",
            "+1 INJURY MODIFIER, HEAVY, CLEAVE 2",
            {"keywords": ["two-handed", "heavy"], "injury-modifier": 1, "cleave": 2},
        ),
        ("1-Handed", "Melee", "−1 DICE, ARMOUR-PIERCING", {"dice": -1, "piercing": 1}),
        (
            "2-Handed",
            '36"',
            "AUTOMATIC 3, +2 INJURY DICE",
            {"range": 36, "automatic": 3, "injury-dice": 2},
        ),
        ("1-Handed", '12"/Melee', "-", {"range": 12, "keywords": ["pistol"]}),
        (
            "Grenade",
            '8"',
            "ASSAULT, BLAST 3”, CONSUMABLE, CRITICAL, GAS, IGNORE ARMOUR, IGNORE COVER, "
            "IGNORE LONG RANGE",
            {
                "range": 8,
                "blast": 3,
                "keywords": [
                    "assault",
                    "critical",
                    "gas",
                    "ignores armour",
                    "ignores cover",
                    "ignores long range",
                ],
            },
        ),
        (
            "Armour",
            "",
            "-3 INJURY MODIFIER, IMPERVIOUS",
            {"kind": "armour", "armour": -3, "keywords": ["impervious"]},
        ),
        (
            "Equipment",
            "",
            "BLESSED 2, NEGATE GAS",
            {"kind": "gear", "gives": ["blessed (2)", "negate gas"]},
        ),
    ],
)
def test_an_unknown_trench_item_takes_its_numbers_from_the_list(sort, reach, keywords, row, read):
    imported = trench_kit(read, "Relic", sort, reach, keywords)
    assert (entries(imported)[0]["equipment"], imported.unplayed) == ([{"name": "Relic"} | row], {})


def test_a_trench_weapon_with_a_rule_of_its_own_is_not_counted_as_played(read):
    imported = trench_kit(read, "Relic", "1-Handed", '9"', "RISKY, SMELLY", "It sings.")
    assert models_of(imported)[0].profile.guns[0].range == 9
    assert named(imported) == "Guard: Relic (played as printed, without SMELLY or its own rules)"


def test_ammunition_finds_its_gun_and_a_definition_gives_no_ability(read):
    printed = "Equipment", "", "AMMUNITION (+1 DICE)", "", "Battlekit", pick("Musket")
    imported = trench_kit(read, "Bright Shot", *printed, rules=["Infiltrator"])
    soldier = models_of(imported)[0].profile
    assert (soldier.guns[0].dice, soldier.abilities) == (1, ())
