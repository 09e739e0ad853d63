"""Each special rule and weapon that changes a blow, a shot or a save, with its dice."""

import pytest

from sim.engine.books import bundled_data
from sim.engine.errors import BadInput
from sim.files.schema import read_as
from sim.files.values import tidy_keys
from sim.systems.regiments.combatants import combatant
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.rows import Kit, Special, Spell
from sim.systems.regiments.shooting import Shoot, aim, why_not_shoot
from sim.systems.regiments.strikes import waves
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import Mark, models_of, regiment
from tests.regiments import EIGHTH, OLD, battle_of, hero, mark, step_once, unit
from tests.tables import piece

FIGHT = Fight(("a1",))
HIT, WOUND, SAVE, WARD = "to hit", "to wound", "armour save", "ward save"


def duel(ours, theirs=None, charged=0, system=OLD, army=""):
    """One model, against ten that wear heavy armour and never strike or fear."""
    theirs = {"save": 5, "special": [], **(theirs or {})}
    theirs["stats"] = {"a": 0, **theirs.get("stats", {})}
    theirs["special"] = [*theirs["special"], "immune to psychology"]
    south = [unit(20, 20, **{"count": 1} | ours)]
    battle = battle_of(system, south, [unit(20, 20, 180, **theirs)], fights=[("a1", "b1")])
    mark(battle, "a1", Mark.CHARGED, charged)
    return battle


def rule(*names, **more):
    return {"special": list(names), **more}


def item(*names, **more):
    return {"equipment": list(names), **more}


def wounds(battle, id="b1"):
    return sum(model.wounds for model in models_of(battle, regiment(battle, id)))


@pytest.mark.parametrize(
    ("ours", "charged", "to_wound", "save"),
    [
        ({}, 0, 4, 5),
        (rule("khopesh"), 0, 4, 6),
        (rule("ensorcelled weapons"), 0, 4, 6),
        (rule("khopesh", equipment=["whip"]), 0, 4, 5),
        (rule("choppas"), 1, 4, 6),
        (item("flail"), 1, 2, None),
        (item("flail"), 0, 4, None),
        (item("morning star"), 1, 3, 6),
        (item("morning star"), 0, 4, 6),
        (item("cavalry spear"), 1, 3, 6),
        (item("cavalry spear"), 0, 4, 5),
        (item("wicked claws"), 0, 4, None),
        (item("horns of stone"), 0, 4, None),
        (item("great tusks"), 0, 4, 6),
        (item("banner of har ganeth"), 0, 4, 6),
        (item("lance", "morning star"), 0, 4, 6),
        (item("lance", "morning star"), 1, 2, None),
        (item({"name": "maul", "strength-bonus": 1, "piercing": 1}), 0, 3, 6),
    ],
)
def test_strength_and_piercing(ours, charged, to_wound, save):
    rolls = step_once(duel(ours, charged=charged), FIGHT, 4, 5, *[1] * bool(save))
    assert rolls == [(HIT, 1, 4), (WOUND, 1, to_wound), *[(SAVE, 1, save)] * bool(save)]


@pytest.mark.parametrize(
    ("ours", "to_wound", "save"),
    [(rule("armour piercing"), 4, 6), (item("flail"), 2, None), (item("morning star"), 3, 6)],
)
def test_strength_and_piercing_in_8th(ours, to_wound, save):
    rolls = step_once(duel(ours, system=EIGHTH), FIGHT, 4, 5, *[1] * bool(save))
    assert rolls[1:] == [(WOUND, 1, to_wound), *[(SAVE, 1, save)] * bool(save)]


@pytest.mark.parametrize(
    ("ours", "system", "charged", "attacks"),
    [
        (item("two hand weapons"), OLD, 0, 2),
        (item("brace of pistols"), OLD, 0, 2),
        (rule("extra attacks (2)"), OLD, 0, 3),
        (rule("furious charge"), OLD, 4, 2),
        (rule("furious charge"), OLD, 3, 1),
        (rule("devastating charge"), EIGHTH, 1, 2),
        (rule("frenzy"), OLD, 1, 2),
        (rule("frenzy"), OLD, 0, 1),
        (rule("frenzy"), EIGHTH, 0, 2),
    ],
)
def test_attacks(ours, system, charged, attacks):
    battle = duel(ours, None, charged, system)
    assert step_once(battle, FIGHT, *[1] * attacks) == [(HIT, attacks, 4)]


@pytest.mark.parametrize(
    ("state", "attacks"), [([Mark.FOLLOWED], 2), ([Mark.FOLLOWED, Mark.BEATEN], 1)]
)
def test_frenzy_follows_up_until_it_is_beaten(state, attacks):
    battle = duel(rule("frenzy"))
    for each in state:
        mark(battle, "a1", each)
    assert step_once(battle, FIGHT, *[1] * attacks) == [(HIT, attacks, 4)]


@pytest.mark.parametrize(
    ("ours", "foe", "locked", "dice", "again"),
    [
        (rule("hatred"), "Men", False, (2, 2), "misses again"),
        (rule("hatred"), "Men", True, (2,), None),
        (rule("hatred (High Elves)"), "High Elf Archers", False, (2, 2), "misses again"),
        (rule("hatred (High Elves)"), "Dark Elves", False, (2,), None),
        (rule("hatred (Orcs & Goblins)"), "Night Goblins", False, (2, 2), "misses again"),
        (rule("eternal hatred"), "High Elves", True, (2, 2), "misses again"),
        (rule("ithilmar weapons"), "Men", True, (1, 2), "1s again"),
        (rule("ithilmar weapons"), "Men", True, (2,), None),
        (rule("murderous"), "Men", True, (4, 1, 2), "1s again"),
        (rule("murderous", equipment=["halberd"]), "Men", True, (4, 1), None),
    ],
)
def test_re_rolls(ours, foe, locked, dice, again):
    battle = duel(ours, {"name": foe})
    mark(battle, "a1", Mark.LOCKED, locked)
    labels = [label for label, _, _ in step_once(battle, FIGHT, *dice)]
    assert [label for label in labels if "again" in label] == [again] * bool(again)


@pytest.mark.parametrize(
    ("ours", "system", "locked", "order"),
    [
        (rule("elven reflexes", mount={}), OLD, False, [4, 3]),
        (rule("elven reflexes"), OLD, True, [3]),
        (rule("strike first", mount={}), OLD, False, [10, 3]),
        (rule("strike last"), OLD, False, [1]),
        (rule("strike first", equipment=["great weapon"]), OLD, False, [3]),
        (item("whip"), OLD, False, [10]),
        (rule("strike first"), EIGHTH, False, [11]),
        (rule("strike last"), EIGHTH, False, [0]),
    ],
)
def test_the_order_of_blows(ours, system, locked, order):
    battle = duel(ours, system=system)
    mark(battle, "a1", Mark.LOCKED, locked)
    assert [w.initiative for w in waves(combatant(battle, regiment(battle, "a1")))] == order


@pytest.mark.parametrize(("initiative", "dice"), [(3, (2, 2)), (4, (2,))])
def test_in_8th_striking_first_re_rolls_against_no_higher_initiative(initiative, dice):
    step_once(duel(rule("strike first"), {"stats": {"i": initiative}}, 0, EIGHTH), FIGHT, *dice)


@pytest.mark.parametrize(("charged", "initiative"), [(1, 4), (0, 3)])
def test_thrusting_spears_are_quicker_against_a_frontal_charge(charged, initiative):
    battle = duel(item("thrusting spear"))
    mark(battle, "b1", Mark.CHARGED, charged)
    assert next(waves(combatant(battle, regiment(battle, "a1")))).initiative == initiative


@pytest.mark.parametrize(
    ("ours", "attacks"),
    [
        (item("thrusting spear"), 15),
        (rule("fight in extra rank"), 15),
        (item("cavalry spear", type="light cavalry"), 10),
        ({"type": "light cavalry"}, 5),
    ],
)
def test_an_extra_rank(ours, attacks):
    assert step_once(duel({"count": 20} | ours), FIGHT, *[1] * attacks) == [(HIT, attacks, 4)]


@pytest.mark.parametrize(("ours", "attacks"), [({}, 4), (rule("martial prowess"), 8)])
def test_martial_prowess_supports_to_the_flank(ours, attacks):
    south, north = [unit(20, 20, count=20, **ours)], [unit(22.5, 18, 270, stats={"a": 0})]
    battle = battle_of(OLD, south, north, fights=[("b1", "a1")])
    assert step_once(battle, FIGHT, *[1] * attacks) == [(HIT, attacks, 4)]


OGRES = {"type": "monstrous infantry", "stats": {"w": 3}}
GIANT = {"type": "monster", "count": 1, "stats": {"w": 5}}


@pytest.mark.parametrize(
    ("ours", "theirs", "dice", "lost"),
    [
        (rule("killing blow"), OGRES, (4, 6), 3),
        (rule("killing blow"), OGRES, (4, 5, 1), 1),
        (rule("killing blow"), OGRES | {"ward": 5, "regeneration": 2}, (4, 6, 5), 0),
        (rule("killing blow"), GIANT, (4, 6, 1), 1),
        (rule("monster slayer"), GIANT, (4, 6), 5),
        (rule("multiple wounds (D3)"), OGRES, (4, 4, 1, 2), 2),
        (rule("multiple wounds (2)"), {}, (4, 4, 1), 1),
        (item("ogre blade"), OGRES, (4, 2, 3), 3),
        (item("serrated maw"), OGRES, (4, 6), 2),
        (rule("poisoned attacks"), {}, (6, 2, 1), 1),
    ],
)
def test_what_a_wound_costs(ours, theirs, dice, lost):
    battle = duel(ours, theirs)
    before = wounds(battle)
    step_once(battle, FIGHT, *dice)
    assert before - wounds(battle) == lost


def test_one_attack_is_made_with_the_maw_and_the_mounts_weapons_are_not_the_riders():
    ours = item("wicked claws (mount only)", "serrated maw (mount only)", mount={"a": 3, "i": 1})
    rolls = step_once(duel(ours), FIGHT, 4, 4, 6, 4, 1, 4, 1)
    assert [roll[:2] for roll in rolls] == [
        *[(HIT, 1), (WOUND, 1), (SAVE, 1)],
        *[(HIT, 2), (WOUND, 1), (HIT, 1)],
    ]


def test_a_boar_gores_on_the_charge():
    rolls = step_once(duel(rule("tusker charge", mount={"i": 1}), charged=1), FIGHT, 1, 4, 3, 1)
    assert rolls[2:] == [(WOUND, 1, 3), (SAVE, 1, 6)]


@pytest.mark.parametrize(
    ("ours", "system", "charged", "first"),
    [
        (rule("impact hits (2)"), OLD, 4, [(WOUND, 2, 4), (SAVE, 1, 5)]),
        (rule("impact hits (2)", "bull charge"), OLD, 4, [(WOUND, 2, 4), (SAVE, 1, 6)]),
        (rule("impact hits (2)", "thunderous charge", save=7), OLD, 4, [(WOUND, 2, 4)]),
        (rule("impact hits (2)", equipment=["halberd"]), OLD, 4, [(WOUND, 2, 4), (SAVE, 1, 5)]),
        (rule("impact hits (2)"), OLD, 3, []),
        (rule("impact hits (2)"), EIGHTH, 1, [(WOUND, 2, 4), (SAVE, 1, 5)]),
    ],
)
def test_impact_hits_come_first_at_bare_strength(ours, system, charged, first):
    dice = [4, 1, 1][: len(first) + bool(first)]
    assert step_once(duel(ours, None, charged, system), FIGHT, *dice, 1) == [*first, (HIT, 1, 4)]


def test_ogre_charge_pierces_by_its_ranks():
    ours = rule("impact hits (1)", "ogre charge", count=6, files=3, type="monstrous infantry")
    rolls = step_once(duel(ours, charged=4), FIGHT, 4, 1, 1, 6, 1, 1, 1)
    assert rolls[:2] == [(WOUND, 3, 4), (SAVE, 1, 6)]


def test_a_heavy_chariot_crashes_in_with_its_own_strength():
    ours = rule(
        "impact hits (D6+1)", type="heavy chariot", mount={"a": 2}, **{"impact-strength": 5}
    )
    rolls = step_once(duel(ours, charged=4), FIGHT, 1, 2, 1, 1, 1, 1)
    assert rolls == [("hits", 1, None), (WOUND, 2, 2), (HIT, 1, 4), (HIT, 2, 4)]


def test_in_8th_every_chariot_has_impact_hits():
    rolls = step_once(duel({"type": "light chariot"}, None, 1, EIGHTH), FIGHT, 2, 1, 1, 1)
    assert rolls[1] == (WOUND, 2, 4)


@pytest.mark.parametrize(
    ("ours", "theirs", "system", "after"),
    [
        (rule("stomp attacks (2)"), {}, OLD, [(WOUND, 2, 4), (SAVE, 1, 5)]),
        (rule("stomp attacks (2)", type="behemoth"), {}, OLD, [(WOUND, 2, 4)]),
        (rule("stomp attacks (2)", type="behemoth"), GIANT, OLD, [(WOUND, 2, 4), (SAVE, 1, 5)]),
        (rule("stomp attacks (2)"), item("monster hunter's tapestry"), OLD, []),
        (rule("stomp attacks (2)"), OGRES, EIGHTH, []),
    ],
)
def test_stomps_come_last(ours, theirs, system, after):
    dice = [4, 1, 1][: len(after) + bool(after)]
    assert step_once(duel(ours, theirs, 0, system), FIGHT, 1, *dice) == [(HIT, 1, 4), *after]


def test_thunderstomp_and_troll_vomit():
    assert step_once(duel(rule("thunderstomp"), system=EIGHTH), FIGHT, 1, 2, 1, 1)[2] == (
        WOUND,
        2,
        4,
    )
    ours = item("troll vomit", stats={"s": 5})
    assert step_once(duel(ours), FIGHT, 1, 4) == [(HIT, 1, 4), (WOUND, 1, 4)]


STRONG = {"stats": {"s": 5}}
REGROWS = "Regeneration save"


@pytest.mark.parametrize(
    ("ours", "theirs", "saves"),
    [
        ({}, item("talisman of protection"), [(WARD, 5)]),
        ({}, rule("chaos armour (4+)"), [(WARD, 4)]),
        ({}, rule("daughters of eternity"), [(WARD, 4)]),
        ({}, rule("ward (6+)"), [(WARD, 6)]),
        ({}, rule("dark runes"), [(WARD, 5)]),
        (rule("magical attacks"), rule("dark runes"), []),
        ({}, item("pendant of khaeleth"), [(WARD, 5)]),
        (STRONG, item("pendant of khaeleth"), [(WARD, 4)]),
        (item("burning blade"), rule("regeneration (5+)"), [(REGROWS, 5)]),
        (rule("flaming attacks"), rule("regeneration (5+)", "flammable"), []),
        ({}, rule("regeneration (5+)", "flammable"), [(REGROWS, 5)]),
        ({}, item("light armour"), [(SAVE, 6)]),
        ({}, item("heavy armour", "barding"), [(SAVE, 4)]),
        ({}, item("full plate armour", "shield"), [(SAVE, 3)]),
        ({}, item("heavy armour", "shield", "great weapon"), [(SAVE, 5)]),
        ({}, rule("scaly skin (5+)", "armoured hide (1)"), [(SAVE, 4)]),
        ({}, rule("armour value (3+)"), [(SAVE, 3)]),
    ],
)
def test_saves(ours, theirs, saves):
    rolls = step_once(duel(ours, {"save": None} | theirs), FIGHT, 4, 5, *[1] * len(saves))
    assert [(label, need) for label, _, need in rolls[2:]] == saves


@pytest.mark.parametrize(("ours", "need"), [({}, 6), (STRONG, 5)])
def test_the_ladys_ward_holds_while_blessed(ours, need):
    battle = duel(ours, rule("blessings of the lady", save=7))
    step_once(battle.copy(), FIGHT, 4, 5)
    mark(battle, "b1", Mark.BLESSED)
    assert step_once(battle, FIGHT, 4, 5, 1)[2] == (WARD, 1, need)


def test_a_charmed_shield_wards_one_wound_a_game():
    battle = duel({"stats": {"a": 2}}, item("charmed shield", count=1, save=7, **OGRES))
    assert step_once(battle, FIGHT, 4, 4, 4, 4, 5)[2:] == [(WARD, 1, 5)]
    mark(battle, "a1", Mark.FOUGHT, 0)
    step_once(battle, FIGHT, 4, 1, 4)
    assert wounds(battle) == 1


def test_the_shield_of_ghrond_weakens_a_hit():
    assert step_once(duel({}, item("shield of ghrond")), FIGHT, 4, 4)[1] == (WOUND, 1, 5)


@pytest.mark.parametrize(("ours", "dice"), [({}, (6,)), (rule("magical attacks"), (6, 1))])
def test_only_magic_wounds_the_ethereal(ours, dice):
    step_once(duel(ours, rule("ethereal")), FIGHT, *dice)


def test_in_8th_flames_cost_the_flammable_double():
    battle = duel(rule("flaming attacks"), OGRES | rule("flammable", "regeneration"), 0, EIGHTH)
    step_once(battle, FIGHT, 4, 4, 1)
    assert wounds(battle) == 28


@pytest.mark.parametrize(
    ("ours", "row"),
    [(item("war banner"), ("War banner", 1, 0)), (rule("horde", count=20), ("Ranks", 3, 1))],
)
def test_the_combat_result(ours, row):
    battle = duel(ours | {"stats": {"a": 0}})
    step_once(battle, FIGHT)
    assert row in battle.events[-1].scores.rows


# Shooting


def shooting(ours, theirs=None, gap=4, terrain=(), others=(), system=OLD):
    south = [unit(20, 10, **{"count": 1} | ours), *others]
    return battle_of(system, south, [unit(20, 10 + gap, 180, save=4, **theirs or {})], terrain)


@pytest.mark.parametrize(
    ("weapon", "reach", "shots", "need", "to_wound", "saves"),
    [
        ("shortbow", 18, 1, 4, 4, (4, 4)),
        ("longbow", 30, 1, 4, 4, (4, 5)),
        ("asrai longbow", 32, 1, 4, 4, (4, 5)),
        ("repeater crossbow", 24, 2, 5, 4, (4, 5)),
        ("handgun", 24, 1, 4, 3, (5, 6)),
        ("repeater handgun", 24, 3, 5, 3, (5, 6)),
        ("pistol", 12, 1, 4, 3, (5, 6)),
        ("brace of pistols", 12, 2, 5, 3, (5, 6)),
        ("sling", 18, 2, 5, 4, (4, 4)),
        ("blowpipe", 12, 2, 5, 4, (4, 4)),
        ("throwing weapons", 9, 2, 5, 4, (4, 4)),
        ("throwing axe", 9, 1, 4, 3, (4, 4)),
        ("blackbriar javelin", 12, 1, 4, 4, (5, 5)),
        ("harpoon launcher", 36, 1, 4, 2, (6, 6)),
        ({"name": "long gun", "range": 36, "strength": 4}, 36, 1, 4, 3, (4, 4)),
    ],
)
def test_missile_weapons(weapon, reach, shots, need, to_wound, saves):
    for die, save in zip((5, 6), saves, strict=True):
        rolls = step_once(shooting(item(weapon)), Shoot("a1", "b1"), 5, *[1] * (shots - 1), die, 6)
        assert [roll[1:] for roll in rolls] == [(shots, need), (1, to_wound), (1, save)]
    for gap, reaches in ((reach, True), (reach + 0.01, False)):
        battle = shooting(item(weapon), gap=gap)
        assert bool(aim(battle, regiment(battle, "a1"), regiment(battle, "b1"))) == reaches


def test_multiple_shots_are_not_fired_where_one_hits_more():
    battle = shooting(item("sling", stats={"bs": 1}))
    assert step_once(battle, Shoot("a1", "b1"), 1) == [(HIT, 1, 6)]


@pytest.mark.parametrize(("weapon", "need"), [("pistol", 4), ("longbow", 5), ("handgun", 6)])
def test_moving_and_shooting(weapon, need):
    battle = shooting(item(weapon))
    mark(battle, "a1", Mark.MOVED)
    assert step_once(battle, Shoot("a1", "b1"), 1) == [(HIT, 1, need)]


@pytest.mark.parametrize(
    ("ours", "system", "may"),
    [
        (item("throwing weapons"), OLD, True),
        (item("pistol"), OLD, False),
        (item("pistol", special=["fast cavalry"]), EIGHTH, True),
    ],
)
def test_shooting_after_a_march(ours, system, may):
    battle = shooting(ours, system=system)
    mark(battle, "a1", Mark.MARCHED)
    assert (not why_not_shoot(battle, regiment(battle, "a1"))) == may


def test_bodkins_pierce_only_with_the_bow():
    ours = item("asrai longbow", "arcane bodkins")
    assert step_once(shooting(ours), Shoot("a1", "b1"), 4, 4, 6)[2] == (SAVE, 1, 6)
    assert step_once(duel(ours), FIGHT, 4, 4, 6)[2] == (SAVE, 1, 5)


@pytest.mark.parametrize(
    ("ours", "theirs", "shots", "need"),
    [({}, {}, 5, 5), (rule("ignores cover"), {}, 5, 4), ({}, rule("large target"), 10, 4)],
)
def test_cover_and_large_targets(ours, theirs, shots, need):
    wood = [piece("wood", "forest", [10, 13, 30, 20])]
    battle = shooting(item("crossbow", count=10) | ours, theirs, terrain=wood)
    assert step_once(battle, Shoot("a1", "b1"), *[1] * shots) == [(HIT, shots, need)]


@pytest.mark.parametrize(("theirs", "seen"), [({}, False), (rule("large target"), True)])
def test_a_large_target_is_seen_over_others(theirs, seen):
    battle = shooting(item("longbow"), theirs, 8, others=[unit(20, 14, count=15, files=15)])
    assert bool(aim(battle, regiment(battle, "a1"), regiment(battle, "b1"))) == seen


# The tables


@pytest.mark.parametrize("kind", [Special, Kit, Spell])
def test_every_bundled_row_is_sound_and_reads_as_a_roster_would_write_it(kind):
    for data in bundled_data(kind):
        assert read_as(kind, tidy_keys(data)) == kind.book()[data["name"]]


@pytest.mark.parametrize("system", [OLD, EIGHTH])
def test_every_item_has_its_words(system):
    for name in Kit.book():
        battle = battle_of(system, [unit(20, 10, equipment=[name], mount={})])
        card = battle.scenario.system.card(battle, battle.models["a1-1"])
        keywords = [*card.keywords, *(each for line in card.weapons for each in line.keywords)]
        assert all(keyword.about.endswith(".") for keyword in keywords), name


def test_a_rosters_own_rule_is_played_and_worded():
    grudge = {"name": "grudge", "to-hit": 1, "when": ["first round"], "against": "Men"}
    battle = duel(rule(grudge))
    card = battle.scenario.system.card(battle, battle.models["a1-1"])
    assert card.keywords[0].about == "In a first round, against Men: +1 to hit."
    assert step_once(battle, FIGHT, 1) == [(HIT, 1, 3)]


def test_rules_give_an_entry_its_figures():
    ours = rule("fly (9)", "magic resistance (-2)", equipment=["obsidian lodestone"])
    troop = troop_of(duel(ours).models["a1-1"])
    assert (troop.fly, troop.magic_resistance) == (9, 2)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (unit(20, 10, **item("handgn")), r"equipment\[1\]: 'handgn'.*Did you mean .*handgun"),
        (unit(20, 10, **rule("stomp attacks (99)")), "is not a known special rule"),
        (unit(20, 10, **item({"name": "gun", "range": 999})), r"\(gun\).range: 999 is too high"),
        (unit(20, 10, **item({"name": "gun", "fires": "cannon"})), "needs a range and a strength"),
        (unit(20, 10, **item({"name": "gun", "min-range": 6})), "range of 0. Lower the min-range"),
        (unit(20, 10, **rule({"name": "grim", "includes": ["fer"]})), "Did you mean .*fear"),
        (unit(20, 10, **rule({"name": "big", "stomps": "D3-2"})), "a whole number from 1"),
        (unit(20, 10, count=1, champion={}), "champion: one model has nobody to lead"),
        (unit(20, 10, type="war machine"), "a war machine is one model"),
        (hero(lore="batle magic"), "Did you mean .*battle magic"),
        (hero(spells=[{"name": "zap", "range": 9}]), "needs hits and a strength"),
        (hero(general=True, special=["loner"]), "a Loner is never the General"),
    ],
)
def test_what_makes_no_sense_is_refused_with_its_place(entry, words):
    with pytest.raises(BadInput, match=words):
        battle_of(OLD, [entry])


@pytest.mark.parametrize(
    ("ours", "theirs", "words"),
    [
        (["loner"], [], "Loners"),
        ([], ["loner"], "Loners"),
        ([], ["largely insignificant"], "notice"),
    ],
)
def test_some_keep_to_themselves(ours, theirs, words):
    with pytest.raises(BadInput, match=words):
        battle_of(OLD, [unit(20, 10, special=theirs), hero(joins="men", special=ours)])


@pytest.mark.parametrize(("way", "crushed", "left"), [("front", [3, 2, 2, 1], 8), ("rear", [], 10)])
def test_a_slain_giant_falls_where_the_winner_of_a_roll_off_says(way, crushed, left):
    giant = unit(20, 20, 180, 1, 1, stats={"s": 6, "a": 0}, special=["timmm-berrr!"])
    battle = battle_of(OLD, [unit(20, 20, save=6)], [giant], fights=[("a1", "b1")])
    slain, roll_off = [6, *[1] * 9, 6], [1, 6]
    step_once(battle, FIGHT, *slain, *roll_off, *crushed, answers=[f"fall {way}"])
    assert regiment(battle, "a1").size == left
