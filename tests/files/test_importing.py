"""Army lists: small ones written for these tests, and players' own where they are at hand."""

import copy
import json
import os
import tomllib
import zipfile
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pygame
import pytest

import sim
from sim.engine.errors import BadInput
from sim.files.importing import containers
from sim.files.importing.importer import import_list, is_army_list, keep, scenario_for
from tests.tables import ROOT, birnam, birnam_json

SAMPLES = Path(os.environ.get("BIRNAM_SAMPLES", ROOT.parent / "shared/samples"))
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="BIRNAM_SAMPLES names no folder")


def profile(name, kind, **line):
    listed = [{"name": key.replace("_", " "), "$text": value} for key, value in line.items()]
    return {"name": name, "typeName": kind, "characteristics": listed}


def stats(name, printed, **more):
    names = "M", "WS", "BS", "S", "T", "W", "I", "A", "LD"
    return profile(name, "Model", **dict(zip(names, printed.split(), strict=True)), **more)


def pick(name, *inside, type="upgrade", number=1, cost=0, money="pts", tags=(), rules=()):
    return {
        "name": name,
        "type": type,
        "number": number,
        "costs": [{"name": money, "value": cost}],
        "categories": [{"name": tag} for tag in tags],
        "rules": [{"name": rule} for rule in rules],
        "profiles": [each for each in inside if "typeName" in each],
        "selections": [each for each in inside if "typeName" not in each],
    }


def roster(game, *selections, id="x"):
    force = {"catalogueName": "Ours", "forces": [{"selections": list(selections)}]}
    heading = {"name": "Château Guard", "gameSystemName": game, "gameSystemId": id}
    return {"roster": heading | {"forces": [force]}}


def as_xml(tag, table):
    element = ElementTree.Element(tag)
    for key, value in table.items():
        if isinstance(value, list):
            ElementTree.SubElement(element, key).extend(as_xml("item", each) for each in value)
        elif key == "$text":
            element.text = str(value)
        else:
            element.set(key, str(value))
    return element


MORDHEIM = roster(
    "Mordheim",
    pick("Campaign Rules", pick("Enabled")),
    pick(
        "Reeve",
        stats("Reeve", "4 4 4 3 3 1 4 1 8"),
        pick("Duelling Pistol", profile("Duelling Pistol", "Ranged Weapon", Range='10"')),
        pick("Sword", profile("Sword", "HtH Weapon", Str="As user"), cost=10, money=" gc"),
        pick("Lucky Charm"),
        type="model",
        cost=60,
        money=" gc",
        tags=["Heroes"],
        rules=["Leader"],
    ),
    pick(
        "Squigs",
        stats("Squig", "2d6 4 0 4 3 1 4 1 5"),
        pick("Squig", type="model", number=3, cost=45, money=" gc"),
        pick("Light Armour"),
        type="unit",
    ),
)
TRENCH = roster(
    "Trench Crusade",
    pick(
        "Provost",
        profile(
            "Provost",
            "Unit",
            Movement='6"/Infantery',
            Ranged="+2 Dice",
            Melee="-1 DICE",
            Armour="-2",
            Base="30x60mm",
        ),
        pick("Reinforced Armour", profile("Reinforced Armour", "Battlekit", Keywords="-")),
        pick("Trench Shield", profile("Trench Shield", "Battlekit", Keywords="-")),
        pick("Sword/Axe", profile("Sword/Axe", "Weapon", Range="Melee"), rules=["Critical"]),
        pick("Jezzail", profile("Jezzail", "Weapon", Type="2-Handed", Range='24"')),
        type="model",
        cost=120,
        money="Ducats",
        tags=["Elite", "Tough", "Leader"],
    ),
    pick(
        "Wisp",
        profile("Wisp", "Unit", Movement='8"/Flying', Ranged="N/A", Melee="0", Base="40 mm"),
        type="model",
        number=2,
    ),
    id="sys-4f3d-c5c9-7df1-ad01",
)
WARCRY = roster(
    "Warhammer Age of Sigmar: Warcry",
    pick(
        "Wyrm",
        profile("Wyrm", "Model", Move="✹", Toughness=4, Wounds=40),
        profile("Jaws", "Weapon", Range=2, Attacks=4, Strength=5, Damage="✹/✹"),
        profile("11-20", "Damage Points Allocated", Move=6, Damage="2/4"),
        profile("0-10", "Damage Points Allocated", Move=9, Damage="4/8"),
        cost="300.0",
        tags=["Monsters"],
    ),
    pick(
        "Archer",
        profile("Archer", "Model", Move=4, Toughness=3, Wounds=8),
        pick(
            "Bow",
            profile("Bow", "Weapon", Range="3-15", Attacks=2, Strength=3, Damage="1/3"),
            type="model",
        ),
        pick(
            "Knife",
            profile("Knife", "Weapon", Range=1, Attacks=2, Strength=3, Damage="1/2"),
            type="model",
        ),
        type="unit",
        tags=["Leader"],
    ),
)
OLD_WORLD = roster(
    "Warhammer The Old World",
    pick(
        "Lancers",
        profile("Lancers", "Unit", Troop_Type="Heavy cavalry", Unit_Size="5+"),
        pick(
            "Lancer",
            stats("Lancer", "- 4 3 3 3 1 3 1 8"),
            pick(
                "Horse",
                stats("Horse", "7 3 - 3 - - 3 1 -"),
                pick("Barding"),
                type="mount",
                number=6,
            ),
            pick("Lance", number=6),
            pick("Heavy Armour", number=6),
            pick("Shield", number=6, cost=12),
            type="model",
            number=6,
            cost=120,
        ),
        pick("Standard Bearer", type="crew", cost=6),
        type="unit",
        rules=["Swiftstride", "Hatred (Elves)"],
    ),
    pick(
        "Duke",
        stats("Duke", "4 6 3 4 4 3 5 4 9"),
        pick(
            "Griffon",
            stats("Griffon", "6 5 - 5 (+1) (+3) 5 4 -"),
            profile("Base", "Base", Base_Size="50x50"),
            type="mount",
            tags=["Monstrous creature"],
            rules=["Fly (9)"],
        ),
        type="model",
        tags=["Characters"],
    ),
)
EIGHTH = roster(
    "Warhammer Fantasy 8th ed",
    pick(
        "Outriders",
        stats("Pony", "8 3 0 3 3 1 3 1 5"),
        stats("Outrider", "4 3 4 3 3 1 3 1 7", ArmourSave="5+", WardSave="6+", Type="Ca"),
        pick("Outrider", type="model", number=5),
        type="unit",
    ),
)
BUILDER = {
    "game": "the-old-world",
    "name": "Levy",
    "points": 2000,
    "core": [
        {
            "name_en": "Pikemen {renegade}",
            "points": 5,
            "minimum": 10,
            "equipment": [
                {
                    "name_en": "Hand weapons, Halberds",
                    "points": 1,
                    "perModel": True,
                    "active": True,
                },
                {"name_en": "Great weapons", "points": 2, "perModel": True},
            ],
            "options": [{"name_en": "Zealot", "points": 25, "stackableCount": 2}],
            "detachments": [{"name_en": "Pikemen", "points": 5, "strength": 4}],
        }
    ],
}
TABLE = {"pikeman": {"stats": [dict(zip(["M", "WS", "T", "W", "I", "Ld"], "433137", strict=True))]}}
WARBAND = """\ufeffWarband: Les Égarés (Mercenaries)\r
HEROS:\r
  - Hero:   Zoë (Captain) [ 20 xp ]\r
    stats: m4, ws4 ,BS 4, S3, T3, W1, I4, A1, LD8, Sv3+\r
    weapons: 2X  daggers, Long Bow, Net\r
    armour: HEAVY ARMOR, shield\r
    rules: Leader, Wizard (Fire, Ice)\r
henchmen:\r
  - group: Lads (4 Warriors) [0XP]\r
    stats: M4, WS3, BS3, S3, T3, W1, I3, A1, Ld7, Sv-\r
    weapons:\r
"""


@pytest.fixture
def read(tmp_path):
    def importing(content, **more):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        (tmp_path / "list").write_bytes(content.encode() if isinstance(content, str) else content)
        (tmp_path / "rules-index-export.json").write_text(json.dumps(TABLE))
        return import_list(tmp_path / "list", **more)

    return importing


def zipped(tmp_path, **files):
    with zipfile.ZipFile(tmp_path / "zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{name}.ros", content)
    return (tmp_path / "zip").read_bytes()


def play(imported, tmp_path, short=False):
    (tmp_path / "roster.toml").write_text(imported.toml, encoding="utf-8")
    settings = [f"forces.1.roster={(tmp_path / 'roster.toml').as_posix()}"]
    length = "turns" if imported.system == "trench-crusade" else "rounds"
    settings += [f"rules.{imported.system}.{length}=1"] * short
    return sim.run(scenario_for(imported.system), settings=settings)


@pytest.mark.parametrize("tree", [MORDHEIM, TRENCH, WARCRY, OLD_WORLD, EIGHTH])
def test_json_xml_and_zip_read_alike_and_play(tree, read, tmp_path):
    element = as_xml("roster", tree["roster"] | {"xmlns": "urn:any"})
    xml = ElementTree.tostring(element, "utf-8", xml_declaration=True)
    imported = read(tree)
    assert read(b"\xef\xbb\xbf" + xml) == imported == read(zipped(tmp_path, any=xml))
    assert tomllib.loads(imported.toml) == imported.roster
    assert play(imported, tmp_path, short=True).rounds > 0


def test_mordheim(read):
    imported = read(MORDHEIM)
    reeve, squigs = imported.roster["warriors"]
    assert (reeve["leader"], reeve["cost"]) == (True, 70)
    assert reeve["equipment"] == ["duelling pistol", "sword", "lucky charm"]
    assert (squigs["count"], squigs["stats"]["m"], squigs["equipment"]) == (3, 7, ["light armour"])
    assert imported.facts["ignored"][0] == "Squigs: Movement 2d6 (played as 7)"


def test_trench_crusade_counts_armour_once(read):
    imported = read(TRENCH)
    jezzail = {"name": "Jezzail", "range": 24}
    provost, wisp = imported.roster["models"]
    assert imported.units[0]["profile"] == {"movement": 6, "ranged": 2, "melee": -1, "armour": -3}
    assert provost["equipment"] == ["reinforced armour", "shield", "sword", jezzail]
    assert (provost["base"], provost["abilities"]) == ("30x60mm oval", ["elite", "tough"])
    assert (wisp["count"], wisp["base"]) == (2, "40mm")
    assert (wisp["abilities"], imported.facts["ignored"]) == (["flying"], [])


def test_warcry_reads_the_damage_table_and_counts_no_weapon_as_a_model(read):
    imported = read(WARCRY)
    wyrm, archer = imported.roster["fighters"]
    assert (wyrm["move"], wyrm["weapons"][0]["critical"], imported.points) == (9, 8, 300)
    assert (archer["count"], archer["leader"], archer["weapons"][0]["min-range"]) == (1, True, 3)


def test_riders_take_from_their_mounts(read):
    imported = read(OLD_WORLD)
    lancers, duke = imported.roster["units"]
    assert (lancers["count"], lancers["points"], lancers["save"]) == (6, 23, 3)
    assert (lancers["stats"]["m"], lancers["special"]) == (7, ["swiftstride", "hatred (elves)"])
    assert (duke["stats"]["t"], duke["stats"]["w"], duke["fly"]) == (5, 6, 9)
    assert (duke["type"], duke["base"]) == ("monster", "50x50mm")
    assert imported.facts["ignored"] == []


def test_eighth_edition_lists_a_horse_as_one_more_row(read):
    (unit,) = read(EIGHTH).roster["units"]
    assert (unit["stats"]["m"], unit["stats"]["ld"], unit["save"], unit["ward"]) == (8, 7, 5, 6)
    assert (unit["type"], unit["base"], unit["count"]) == ("heavy cavalry", "25x50mm", 5)


def test_the_oldest_schema(read):
    line = "".join(
        f'<characteristic name="{name}" value="4"/>' for name in ("Move", "Toughness", "Wounds")
    )
    imported = read(
        '<roster gameSystemName="Warcry"><forces><force><categories><category name="Leader">'
        '<selections><selection name="Elder" points="95.0"><profiles><profile profileTypeName='
        f'"Model"><characteristics>{line}</characteristics></profile></profiles></selection>'
        "</selections></category></categories></force></forces></roster>"
    )
    assert (imported.points, imported.roster["fighters"][0]["leader"]) == (95, True)


def test_old_world_builder(read, tmp_path):
    facts = read(BUILDER).facts
    assert (facts["models"], facts["detached"], facts["points"]) == (10, 4, 130)
    assert read(BUILDER).roster["units"][0]["equipment"] == ["halberd"]
    backup = [BUILDER, BUILDER | {"name": "Second"}]
    assert read(backup, which="second").name == read(backup, which="2").name == "Second"
    with pytest.raises(BadInput, match=r"--list`: 1 \(Levy\) or 2 \(Second\)"):
        read(backup)
    (tmp_path / "rules-index-export.json").unlink()
    with pytest.raises(BadInput, match="--stats"):
        import_list(tmp_path / "list", which="1")


def test_yaml_as_people_type_it(read):
    imported = read(WARBAND)
    zoe = imported.roster["warriors"][0]
    assert (imported.name, imported.facts["models"], zoe["name"]) == ("Les Égarés", 5, "Zoë")
    assert zoe["equipment"] == ["dagger", "dagger", "longbow", "net", "heavy armour", "shield"]
    assert (zoe["save"], zoe["experience"], zoe["stats"]["bs"]) == (4, 20, 4)
    assert imported.facts["ignored"] == ["Zoë: Wizard (Fire, Ice) (played as one spell, at random)"]


def test_names_stay_text(read):
    tree = copy.deepcopy(MORDHEIM)
    reeve = tree["roster"]["forces"][0]["forces"][0]["selections"][1]
    reeve["customName"] = 'A "B"\nsystem = 1\0\ud800'
    imported = read(tree)
    assert tomllib.loads(imported.toml)["warriors"][0]["name"] == 'A "B" system = 1'
    reeve["customName"] = "Smith \U0001f469\u200d\U0001f527"
    assert read(tree).roster["warriors"][0]["name"] == reeve["customName"]


REFUSALS = {
    "for Trench Hammer": roster("Trench Hammer", id="sys-4f3d-c5c9-7df1-ad01"),
    "for the-horus-heresy": BUILDER | {"game": "the-horus-heresy"},
    "no models": roster("Mordheim"),
    "Did you mean 'pikeman'": {"game": "the-old-world", "core": [{"name_en": "Pikman"}]},
    "Save it as UTF-8": WARBAND[1:].encode("cp1252"),
    r"heros\[1\]: stats: Zoë has no WS": WARBAND.replace("ws4", ""),
    "line 2: it is not valid YAML": "heros:\n- a: b: c",
    "not valid JSON": '{"roster": ',
    "not valid XML": "<roster>",
    "cut off": b"PK\3\4 and no more",
    "not an army list": "Dear diary",
    "it is empty": "",
    "Indent with spaces": "heros:\n\t- hero: Zoë\n\t\tstats: M4",
    "Mend '```yaml'": "```yaml\nheros:",
    "warband: it takes only a name": "warband:\n  heros: []\nhenchmen: []",
    "DOCTYPE": '<!DOCTYPE a [<!ENTITY b "c">]><roster>&b;</roster>',
    "over 10 MB": b" " * (containers.LARGEST + 1),
    "64 KB": "a: b\n" * 14_000,
    "nested more than 60": "<a>" * 100_000,
    "nested more than 60 deep": "[" * 100_000,
    "nested more than 60 deep, which": "a: " + "[" * 100,
    "50,000 XML elements": "<a>" + "<b/>" * 50_000,
    "200,000 values": [0] * 200_001,
    "10,000 selections": roster("Mordheim", pick("x", *[{}] * 10_000)),
    "300 units": roster("Mordheim", *[pick("x")] * 301),
    "the most is 200": WARBAND.replace("(4 ", "(201 "),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_refusals_name_the_file_and_the_cause(words, read):
    with pytest.raises(BadInput, match=f"list: .*{words}"):
        read(REFUSALS[words])


def test_a_zip_is_limited_by_what_it_unpacks_to(read, tmp_path):
    with pytest.raises(BadInput, match="unpacks to over 10 MB"):
        read(zipped(tmp_path, big=" " * (containers.LARGEST + 1)))
    with pytest.raises(BadInput, match="holds 2 files"):
        read(zipped(tmp_path, one="", two=""))


def slots(holder):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from slots(holder[key])


@pytest.mark.parametrize("tree", [MORDHEIM, TRENCH, WARCRY, OLD_WORLD, EIGHTH, BUILDER])
def test_a_damaged_list_is_read_or_refused(tree, read):
    rng, outcomes = Random(1), set()
    odd = None, "", "-", "*", -3, 0, 10**30, float("nan"), True, [], {}, [7], "99D99", "(+9)", "²"
    for _ in range(30):
        damaged = copy.deepcopy(tree)
        for holder, key in rng.sample(list(slots(damaged)), 3):
            holder[key] = rng.choice(odd)
        try:
            imported = read(damaged)
        except BadInput:
            outcomes.add("refused")
        else:
            assert tomllib.loads(imported.toml) == imported.roster
            outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_keeping_a_roster_overwrites_no_other(read):
    first, second = read(MORDHEIM), read(WARCRY)
    names = [keep(each).name for each in (first, second, first)]
    assert names == ["chateau-guard.toml", "chateau-guard-2.toml", "chateau-guard.toml"]


def test_a_save_is_no_list_whatever_its_name(tmp_path):
    (tmp_path / "game.json").write_text('{"birnam": "save"}')
    assert not is_army_list(tmp_path / "game.json")


def test_a_list_given_as_a_scenario_is_pointed_to_import(tmp_path):
    (tmp_path / "band.yml").write_text(WARBAND, encoding="utf-8")
    with pytest.raises(BadInput, match="birnam import"):
        sim.run("tainted-copse", settings=[f"forces.1.roster={(tmp_path / 'band.yml').as_posix()}"])


def test_the_command(tmp_path):
    source, output = tmp_path / "band.yml", tmp_path / "band.toml"
    source.write_text(WARBAND, encoding="utf-8")
    facts = birnam_json("import", source, "-o", output)
    assert (facts["system"], facts["models"], facts["units"][1]["count"]) == ("mordheim", 5, 4)
    assert birnam_json("check", output)["models"] == 5
    refused = birnam("import", source, "-o", source)
    assert (refused.returncode, "overwrite" in refused.stderr) == (2, True)


def test_a_dropped_list_is_played_with_one_key(tmp_path):
    from sim.app.window import Window

    (tmp_path / "band.yml").write_text(WARBAND, encoding="utf-8")
    window = Window((1280, 720))
    window.frame([pygame.Event(pygame.DROPFILE, file=str(tmp_path / "band.yml"))], 0)
    assert window.dialogs[-1].title == "Les Égarés"
    window.frame([pygame.Event(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0, unicode="\r")], 0)
    assert (window.screen.scenario.forces[0].name, window.errors) == ("Les Égarés", 0)
    window.close()


ANSWERS = {
    "battlescribe/warcry-nurgle.ros": ("warcry", 6, 6, 915),
    "battlescribe/warcry-nurgle.rosz": ("warcry", 6, 6, 915),
    "battlescribe/warcry-stormcast-vanguard.ros": ("warcry", 5, 5, 990),
    "battlescribe/warcry-stormcast-warrior.rosz": ("warcry", 5, 5, 995),
    "newrecruit/tow-dark-elves.json": ("old-world", 10, 64, 2398),
    "old-world-builder/dark-elves.owb.json": ("old-world", 10, 60, 2400),
    "old-world-builder/wood-elves.owb.json": ("old-world", 14, 45, 2397),
    "old-world-builder/ogre-kingdoms.owb.json": ("old-world", 13, 87, 2399),
    "mordheim/witchhunter.mordheim.yml": ("mordheim", 7, 12, 0),
    "mordheim/vampires.mordheim.yml": ("mordheim", 9, 15, 0),
    "mordheim/deadguard-skaven.yml": ("mordheim", 6, 19, 0),
}


@needs_samples
@pytest.mark.parametrize("name", ANSWERS)
def test_players_lists_add_up_and_play(name, tmp_path):
    imported = import_list(SAMPLES / name)
    facts = imported.facts
    assert (facts["system"], len(facts["units"]), facts["models"], facts["points"]) == ANSWERS[name]
    first = facts["units"][0]["profile"]
    assert "nurgle" not in name or first["move"] == 12
    assert "dark-elves" not in name or (first["ws"], first["ld"]) == (7, 10)
    assert play(imported, tmp_path).rounds > 0


@needs_samples
@pytest.mark.parametrize(
    ("name", "game"),
    [
        ("40k8-not-zipped.rosz", "Warhammer 40,000"),
        ("aos4-stormcast.json", "Age of Sigmar"),
        ("aos4-stormcast.rosz", "Age of Sigmar"),
    ],
)
def test_players_lists_for_other_games_are_refused(name, game):
    with pytest.raises(BadInput, match=f"this list is for {game}"):
        import_list(SAMPLES / "other-games" / name)
