"""Each keyword and each item's own rule with scripted dice, and rows that a roster writes."""

import pytest

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.parts import Marker
from sim.files.saves import open_save, write_save
from sim.geometry.bases import Base
from sim.players.computer import play_out, take_decision
from sim.systems.trench_crusade.activation import NextGo
from sim.systems.trench_crusade.armoury import Battlekit
from sim.systems.trench_crusade.attacks import Attack
from sim.systems.trench_crusade.charges import bonus_dice
from sim.systems.trench_crusade.falls import fall
from sim.systems.trench_crusade.odds import chance_of
from sim.systems.trench_crusade.procedures import PROCEDURES
from sim.systems.trench_crusade.traits import Ability, Trait
from sim.systems.trench_crusade.troops import soldier
from tests.tables import Doing, piece, running
from tests.trenches import BASE, do, man, marks, offered, play, reasons, refused, scenario, skirmish

FAR = man(45, 45)
HIT, MISS = (4, 4), (1, 2)


def gun(**row):
    return {"name": "gun", "range": 24, **row}


def facing(ours, *kit, gap=4, **theirs):
    """`b1` is so far from `a1`, and `b2` keeps the game going."""
    return skirmish([ours], [man(10, 10 + BASE + gap, *kit, **theirs), FAR])


def fate(game, id="b1"):
    model = game.battle.models[id]
    if not model.on_table:
        return "out"
    return f"{'down, ' * model.has('down')}{model.count('blood')} blood"


def shot(weapon, injury, *kit, **theirs):
    game = facing(man(10, 10, weapon), *kit, **theirs)
    name = weapon if isinstance(weapon, str) else weapon["name"]
    do(game, f"shoot b1 {name}", dice=(*HIT, *injury))
    return fate(game)


PLATE = {"name": "plate", "kind": "armour", "armour": -2, "keywords": ["impervious"]}


@pytest.mark.parametrize(
    ("weapon", "kit", "injury", "result"),
    [
        (gun(), ["reinforced armour"], (5, 5), "down, 1 blood"),
        (gun(piercing=1), ["reinforced armour"], (5, 5), "out"),
        (gun(piercing=1), ["club"], (4, 4), "down, 1 blood"),
        (gun(piercing=2), [PLATE, "shield"], (5, 5), "down, 1 blood"),
        (gun(keywords=["ignores armour"]), [PLATE, "shield"], (5, 5), "down, 1 blood"),
        (gun(keywords=["ignores armour"]), [PLATE, "shield"], (5, 6), "out"),
        (gun(keywords=["deadly"]), ["club"], (3, 3, 3), "out"),
        (gun(**{"injury-modifier": 1}), ["club"], (4, 4), "out"),
        (gun(**{"injury-modifier": -2}), ["reinforced armour"], (6, 6), "out"),
        (gun(keywords=["gas"]), ["combat helmet"], (2, 2), "2 blood"),
        (gun(keywords=["gas"]), ["gas mask"], (2, 2), "1 blood"),
        ("blunderbuss", ["combat helmet"], (2, 2), "1 blood"),
        ("musket", ["club"], (6, 6, 1), "down, 1 blood"),
    ],
)
def test_a_weapon_against_armour_and_gear(weapon, kit, injury, result):
    assert shot(weapon, injury, *kit) == result


@pytest.mark.parametrize(("ability", "keyword"), [("demonic", "fire"), ("golem", "gas")])
def test_a_keyword_that_negates_another(ability, keyword):
    assert shot(gun(keywords=[keyword]), (2, 2), abilities=[ability]) == "1 blood"


def test_the_odds_allow_for_piercing_and_deadly():
    battle = facing(
        man(10, 10, gun(piercing=1, keywords=["deadly", "flamethrower"])), armour=-2
    ).battle
    ours, theirs = battle.models["a1"], battle.models["b1"]
    assert Attack(ours, theirs, soldier(ours).guns[0]).injury_odds(0).out == chance_of(10, 0, 3)


def test_only_a_bloodbath_destroys_a_golem():
    assert shot("rifle", (6, 6), abilities=["golem"]) == "down, 1 blood"
    game = facing(man(10, 10), abilities=["golem"], marks={"down": 1, "blood": 3})
    do(game, "shoot b1 rifle", dice=HIT)
    do(game, "bloodbath", None, dice=(3, 3, 3))
    assert fate(game) == "out"


@pytest.mark.parametrize(("gap", "injury_dice"), [(6, 4), (6.01, 2)])
def test_a_heavy_shotgun_is_worse_close_up(gap, injury_dice):
    game = facing(man(10, 10, "heavy shotgun"), gap=gap)
    do(game, "shoot b1 heavy shotgun", dice=(4, 4, 4, *[1] * injury_dice))
    assert fate(game) == "1 blood"


def test_ammunition_goes_to_the_first_gun_that_takes_it():
    game = facing(man(10, 10, "grenades", "rifle", "pistol", "incendiary ammunition"))
    guns = soldier(game.battle.models["a1"]).guns
    assert [each.name for each in guns if "fire" in each.keywords] == ["rifle"]
    do(game, "shoot b1 rifle", dice=(*HIT, 2, 2))
    assert fate(game) == "2 blood"


@pytest.mark.parametrize(("weapon", "choices"), [("automatic rifle", 1), ("automatic pistol", 2)])
def test_an_automatic_rifle_keeps_to_one_target(weapon, choices):
    game = skirmish([man(10, 10, weapon)], [man(10, 14), man(12, 14)])
    do(game, f"shoot b1 {weapon}", dice=MISS)
    assert len(offered(game, None)) == choices + 1


def test_a_satchel_charge_scatters_where_the_enemy_likes_and_is_used_up():
    game = skirmish([man(10, 10, "satchel charge", "club")], [man(10, 14), FAR])
    do(game, "shoot b1 satchel charge", dice=(2, 3, 6))
    assert game.pending.side == 1
    labels = {offer.label: offer.key for offer in game.pending.offers}
    assert set(labels) == {"Catch N 1", "Catch S and N 1"}
    do(game, labels["Catch S and N 1"], None, dice=(1, 1, 1, 1, 1, 1))
    assert (fate(game, "a1"), fate(game)) == ("1 blood", "1 blood")
    model = game.battle.models["a1"]
    game.battle.note(
        "", model.but(marks={"used satchel charge": model.count("used satchel charge")})
    )
    again = running(game.battle, NextGo(0))
    again.advance()
    assert not [key for key in offered(again) if "satchel" in key]


def test_cover_is_always_had_but_may_be_ignored():
    game = facing(man(10, 10, "rifle", "grenades"), abilities=["cover"])
    assert (reasons(game, "shoot b1 rifle"), reasons(game, "shoot b1 grenades")) == (
        ["−1 cover"],
        [],
    )


def test_blessed_and_regenerate():
    (model,) = scenario([man(0, 0, abilities=["Blessed 2"])], [FAR]).forces[0].models
    assert model.count("blessing") == 2
    for abilities, left in ((["regenerate (2)"], 1), (["regenerate", "golem"], 3)):
        game = facing(man(10, 10, abilities=abilities, marks={"blood": 3}))
        do(game, "wait")
        assert marks(game, "a1")["blood"] == left


# Melee


def brawl(*kit, theirs=None, **ours):
    return facing(man(10, 10, *kit, **ours), gap=0.5, **theirs or {})


def test_cleave_strikes_again_before_the_off_hand():
    game = brawl("knife", {"name": "scythe", "cleave": 2})
    do(game, "fight b1", dice=(*MISS, *MISS, 1, 1, 1, 1))
    blows = [
        event.text.split(" with its ")[1] for event in game.battle.events if "misses" in event.text
    ]
    assert [blow.split()[0] for blow in blows] == ["scythe", "scythe", "knife"]


@pytest.mark.parametrize(
    ("kit", "dice"),
    [
        (["flail", "flail"], 3 + 3),
        (["sword", {"name": "main gauche", "dice": -1, "keywords": ["ignores off-hand"]}], 2 + 3),
    ],
)
def test_dice_in_the_off_hand(kit, dice):
    do(brawl(*kit), "fight b1", dice=[1] * dice)


@pytest.mark.parametrize(
    ("down", "injury", "result"), [(0, (4, 5), "down, 1 blood"), (1, (4, 5, 1), "out")]
)
def test_a_misericordia_ignores_the_armour_of_the_fallen(down, injury, result):
    game = brawl("misericordia", theirs={"armour": -2, "marks": {"down": 1} if down else {}})
    do(game, "fight b1", dice=(*HIT, *injury))
    assert fate(game) == result


def test_an_anti_tank_hammer_hurts_its_wielder():
    game = brawl("anti-tank hammer", theirs={"armour": -3})
    do(game, "fight b1", dice=(*HIT, 4, 5, 1))
    assert (fate(game, "a1"), fate(game)) == ("1 blood", "out")


@pytest.mark.parametrize(
    ("kit", "hands"),
    [
        (["bayonet", "knife"], ["bayonet"]),
        (["great hammer", "knife"], ["great hammer", "knife"]),
        (["sword", "club", {"name": "flag", "kind": "gear", "keywords": ["held"]}], ["sword"]),
        (["sword", "club", {"name": "hook", "dice": -1, "keywords": ["held"]}], ["sword", "hook"]),
    ],
)
def test_cumbersome_and_held_take_even_the_hands_of_the_strong(kit, hands):
    battle = brawl(*kit, abilities=["strong"]).battle
    assert [weapon.name for weapon in soldier(battle.models["a1"]).hands] == hands


def test_a_rosters_own_abilities_change_the_dice():
    dread = {"name": "dread", "enemy-dice": -2, "within": 3, "blows-at-it": -1, "fear": True}
    fury = {"name": "fury", "melee-injury-dice": 2, "charge-dice": 3, "negates": ["fear"]}
    game = brawl("club", abilities=[fury], theirs={"abilities": [dread]})
    assert reasons(game, "fight b1") == ["−1 dread", "−2 N 1's dread"]
    assert bonus_dice(game.battle.models["a1"]) == 3
    do(game, "fight b1", dice=(4, 4, 4, 4, 4, 1, 1, 4, 5))
    assert fate(game) == "out"


# Actions and moves


@pytest.mark.parametrize(
    ("offer", "dice", "result"),
    [
        ("medic a2", HIT, "down, 1 blood"),
        ("medic a2 up", HIT, "2 blood"),
        ("medic a2", MISS, "down, 2 blood"),
    ],
)
def test_a_medi_kit(offer, dice, result):
    hurt = {"down": 1, "blood": 2}
    friends = (
        man(11, 10.9, marks=hurt),
        man(10, 8, marks=hurt),
        man(9, 10.5, marks={"blood": 1}, abilities=["golem"]),
    )
    game = skirmish([man(10, 10, "medi-kit"), *friends], [FAR])
    assert [key for key in offered(game) if "medic" in key] == ["medic a2", "medic a2 up"]
    do(game, offer, dice=dice)
    assert fate(game, "a2") == result


def test_a_flyer_crosses_walls_wire_and_enemies_and_tests_only_where_it_lands():
    terrain = [piece("wall", "wall", [5, 11, 15, 11.5]), piece("wire", "wire", [5, 12, 15, 14])]

    def table(*abilities):
        return skirmish([man(10, 10, abilities=list(abilities))], [man(11.5, 13), FAR], terrain)

    refused(table(), "blocked", "move", "a1", (10, 16))
    game = table("flying")
    do(game, "move", "a1", (10, 16))
    assert game.battle.models["a1"].at == (10, 16)
    game = table("flying")
    do(game, "move", "a1", (8, 13), dice=(*MISS, 2, 2))
    assert (game.battle.models["a1"].at, fate(game, "a1")) == ((8, 13), "1 blood")


def test_a_flyer_charges_over_a_screen_of_enemies():
    theirs = [man(10, 17), man(11.2, 13.5)]
    assert "charge b1" not in offered(skirmish([man(10, 10)], theirs))
    game = skirmish([man(10, 10, abilities=["flying"])], theirs)
    do(game, "charge b1", dice=[1])
    assert "fight b1" in offered(game)


def test_a_flyer_falls_unhurt():
    drop = Doing(lambda battle: fall(battle, "a1", (10, 10, 6)))
    game = skirmish([man(10, 10, abilities=["flying"])], [FAR], steps=[drop])
    play(game)
    assert fate(game, "a1") == "0 blood"


@pytest.mark.parametrize(("bonus", "caught"), [(2, False), (3, True)])
def test_a_skirmisher_evades_before_the_charge_is_rolled(bonus, caught):
    game = facing(man(10, 10), gap=8, abilities=["skirmisher"])
    do(game, "charge b1", dice=[2])
    refused(game, '2"', "evade", "b1", (10, 20.01 + BASE))
    do(game, "evade", "b1", (10, 20 + BASE), dice=[bonus])
    assert ("fight b1" in offered(game)) == caught


def test_a_skirmisher_that_is_engaged_or_down_stays():
    ours = [man(10, 10), man(10, 16.5)]
    for friends, down in ((ours, {}), (ours[:1], {"down": 1})):
        game = skirmish(friends, [man(10, 15, abilities=["skirmisher"], marks=down)])
        do(game, "charge b1", dice=[1])
        assert "fight b1" in offered(game)


def minefield(*abilities):
    battle = skirmish([man(10, 10, abilities=list(abilities))], [FAR], steps=[]).battle
    battle.note("", Marker("the mine", "mine", Base.round_mm(25), (10, 13), id="mine"))
    game = running(battle, NextGo(0))
    game.advance()
    return game


@pytest.mark.parametrize(
    ("injury", "y", "result"), [((2, 2), 16, "2 blood"), ((4, 4), 13 - BASE, "down, 2 blood")]
)
def test_a_mine_goes_off_once_where_it_is_touched(injury, y, result):
    game = minefield()
    do(game, "move", "a1", (10, 16), dice=injury)
    assert game.battle.models["a1"].at[1] == pytest.approx(y, abs=0.01)
    assert (fate(game, "a1"), game.battle.markers) == (result, {})


@pytest.mark.parametrize(
    ("ability", "y", "dice"), [("negate mined", 16, ()), ("flying", 16, ()), ("flying", 13, (2, 2))]
)
def test_who_passes_a_mine(ability, y, dice):
    game = minefield(ability)
    do(game, "move", "a1", (10, y), dice=dice)
    assert bool(game.battle.markers) != bool(dice)


def pair():
    team = [man(10, 10, abilities=["fireteam"]), man(12, 10, abilities=["fireteam"])]
    return skirmish([*team, man(30, 2, abilities=["fireteam"])], [man(11, 18), FAR])


def test_a_fireteam_mixes_its_actions_and_stops_together():
    game = pair()
    assert "fireteam" not in offered(game, "a3")
    do(game, "fireteam")
    do(game, "move", "a1", (10, 12))
    do(game, "shoot b1 rifle", "a2", dice=MISS)
    do(game, "dash", "a1", (10, 14), dice=MISS)
    assert (game.pending.side, marks(game, "a1"), marks(game, "a2")) == (1, *[{"activated": 1}] * 2)


# The computer


def until_the_enemys_go(game):
    while game.pending and not (game.pending.side == 1 and game.pending.key == "activate"):
        take_decision(game, "quick")
        game.advance()
    return " ".join(event.text for event in game.battle.events)


def test_the_computer_treats_a_friend():
    hurt = man(11, 10, marks={"down": 1, "activated": 1})
    medic = man(10, 10, "medi-kit", movement=0)
    log = until_the_enemys_go(skirmish([medic, hurt], [FAR]))
    assert "helps S 2 up" in log or "fails to treat S 2" in log


def test_the_computer_fires_both_of_a_fireteam_at_once():
    guns = {10: "machine gun", 12: "rifle"}
    team = [man(x, 10, guns[x], abilities=["fireteam"], movement=0) for x in guns]
    log = until_the_enemys_go(skirmish(team, [man(11, 18, abilities=["golem"]), FAR]))
    assert log.index("as a fireteam") < log.index("its rifle") < log.index("its machine gun")


def test_the_computer_evades_and_keeps_off_mines():
    game = facing(man(10, 10), gap=8, abilities=["skirmisher"])
    do(game, "charge b1", dice=[3])
    take_decision(game, "quick")
    game.advance()
    assert game.battle.models["b1"].at[1] > 20.9 + BASE
    assert "sets off" not in until_the_enemys_go(minefield())


# Rosters


def test_every_bundled_row_has_words_on_the_card():
    men = [man(0, 0, "rifle", name) for name in Battlekit.book()]
    for ours in (men, [man(0, 0, abilities=[name]) for name in Trait.book()]):
        battle = Game.start(scenario(ours, [FAR]), 1).battle
        for model in battle.force(0):
            card = battle.scenario.system.card(battle, model)
            assert all(len(keyword.about) > 8 for keyword in card.keywords)


def test_every_ability_that_a_row_can_name_is_a_procedure():
    assert set(PROCEDURES) == set(Ability)


def test_a_keyword_counts_once_however_often_an_item_has_it():
    book = Battlekit.book()
    rifle = book["sniper rifle"].loaded_with(book["dum-dum bullets"])
    assert (rifle.keywords.count("critical"), rifle.rules.critical_injury_dice) == (2, 1)


def test_a_weapon_may_have_the_name_of_a_mark():
    game = facing(man(10, 10, gun(name="blood")))
    do(game, "shoot b1 blood", dice=MISS)
    assert fate(game, "a1") == "0 blood"


def test_a_save_keeps_a_rosters_own_rows(tmp_path):
    band = [man(0, 0, gun(dice=2), abilities=[{"name": "shade", "shots-at-it": -2}])]
    game = play_out(Game.start(scenario(band, band, {"trench-crusade": {"turns": 1}}), 1))
    write_save(tmp_path / "save", game, ("quick", "quick"))
    again = soldier(open_save(tmp_path / "save").game.battle.models["a1"])
    assert (again.guns[0].dice, again.total("shots_at_it")) == (2, -2)


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (
            man(0, 0, "muskett"),
            r"equipment\[1\]: 'muskett' is not a known item. Did you mean 'musket'",
        ),
        (man(0, 0, abilities=["skirmsher"]), "Did you mean 'skirmisher'"),
        (man(0, 0, gun(dice=9)), r"equipment\[1\] \(gun\).dice: 9 is too high"),
        (man(0, 0, gun(keywords=["dedly"])), r"keywords\[1\]: .*Did you mean 'deadly'"),
        (man(0, 0, gun(gives=["negate gass"])), "Did you mean 'negate gas'"),
        (man(0, 0, gun(armour=-1)), 'armour is not for kind = "weapon"'),
        (man(0, 0, gun(range=0, blast=2)), "blast is for a ranged weapon"),
        (man(0, 0, gun(), gun(dice=1)), "two different things are called 'gun'"),
        (man(0, 0, "grenades", "dum-dum bullets"), "no gun is left that takes"),
        (man(0, 0, abilities=[{"name": "moody"}]), r"abilities\[1\] \(moody\): it does nothing"),
        (man(0, 0, abilities=["blessed 7"]), "is not a known ability"),
    ],
)
def test_a_wrong_row_is_refused_with_its_place(wrong, words):
    with pytest.raises(BadInput, match=words):
        scenario([wrong], [FAR])
