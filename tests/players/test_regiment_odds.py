"""The odds that the computer plays regiments by, against the dice, with scenario rules in force."""

from collections import Counter

import pytest

from sim.engine.dice import Dice
from sim.engine.game import Game
from sim.engine.hooks import Modifier
from sim.engine.offers import Answer
from sim.engine.queries.effects import Modifiers
from sim.rules.special_feature import HATRED, TINGLE, UNBREAKABLE, Boon
from sim.systems.regiments import magic
from sim.systems.regiments.aftermath import Aftermath
from sim.systems.regiments.charges import approaches, as_if_charged
from sim.systems.regiments.combat_odds import combat_odds, fighters_with
from sim.systems.regiments.magic import Cast
from sim.systems.regiments.manoeuvres import Advance
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.results import FALL_BACK, FLEE, GIVE_GROUND
from sim.systems.regiments.rows import Spell
from sim.systems.regiments.shooting import Shoot, aim, aims
from sim.systems.regiments.spell_effects import harm_odds
from sim.systems.regiments.spell_odds import Dispeller, spell_odds
from sim.systems.regiments.travel import share_lost
from sim.systems.regiments.units import Mark, models_of, regiment, regiments
from sim.systems.regiments.wizards import Winds
from tests.regiments import EIGHTH, OLD, battle_of, hero, log, mark, unit
from tests.tables import piece

ROLLS = 600
JUNGLE = {"lustrian-jungle": {}, "shifting-paths": {}}
COMMAND = ["standard", "musician"]
ORCS = {"special": ["choppas", "warband"], "stats": {"t": 4, "ld": 6}, "equipment": COMMAND}
BRUTES = {"type": "monstrous infantry", "stats": {"s": 5, "t": 4, "w": 3, "a": 3, "i": 2}}
DRAGON = {
    "type": "behemoth",
    "base": "2x3",
    "stats": {"m": 6, "ws": 6, "s": 4, "t": 6, "w": 7, "a": 3, "ld": 9},
    "mount": {"ws": 6, "s": 7, "i": 4, "a": 4},
    "save": 4,
    "equipment": ["wicked claws (mount only)", "serrated maw (mount only)"],
    "special": ["terror", "stomp attacks (D6)"],
}
LANCERS = {"type": "heavy cavalry", "equipment": ["lance"], "mount": {}, "save": 3}


def feature(south, north, clause, holder):
    terrain = [piece("stone", "feature", [34, 22, 38, 26])]
    battle = battle_of(OLD, south, north, terrain, {"special-feature": {}})
    battle.note("", Boon(battle.clock.turn, holder, clause))
    return battle


def jungle(south, north, type):
    terrain = [piece("green", "jungle", [10, 18, 30, 30], type=type)]
    return battle_of(EIGHTH, south, north, terrain, JUNGLE)


def wounds(battle, id):
    return sum(model.wounds for model in models_of(battle, regiment(battle, id)))


def futures(battle, step):
    for seed in range(ROLLS):
        twin = battle.copy()
        twin.agenda, twin.dice = (step,), Dice(seed)
        game = Game(twin)
        game.step()
        yield game


class BreakTests(Aftermath):
    """Only the tests, with no moves after them."""

    async def run(self, battle):
        battle.fates = await self._break_tests(battle)


def passing(game):
    """The odds foresee no choice that has yet to be made, so none is taken up."""
    while game.pending:
        game.answer(
            Answer("stubborn" if game.pending.key == "stubborn" else game.pending.passing.key)
        )


def fought(battle, ids):
    """The share of rounds that each side wins, and what befalls each unit."""
    found = Counter()
    for game in futures(battle, Fight(ids)):
        twin = game.battle
        twin.fates = {}
        passing(game)
        for after in [step for step in twin.agenda if isinstance(step, Aftermath)]:
            found["wins", regiment(twin, after.winners[0]).side] += 1
            twin.agenda = (BreakTests(**vars(after)),)
            game.step()
            passing(game)
        for id in ids:
            found[id, "wounds"] += wounds(battle, id) - wounds(twin, id)
            found[id, "destroyed"] += not wounds(twin, id)
        found.update(twin.fates.items())
    return Counter({key: count / ROLLS for key, count in found.items()})


def duelling(battle, *models):
    for model in (battle.models[id] for id in models):
        battle.note("", regiment(battle, model.unit or model.id).but(duellist=model.id))
    return battle


def charged(battle):
    """With every unit of the first side in contact."""
    for charger in regiments(battle, 0):
        battle = as_if_charged(battle, next(approaches(battle, charger)))
    return battle


def cursed(battle):
    """A designer's modifier, which knows no game."""
    hooks = battle.scenario.hooks
    hooks.answer(
        Modifiers, lambda _, q: [Modifier("omen", 1)] * (q.to == "attacks" and q.model.side == 1)
    )
    return battle


def halberds(*at):
    return unit(*at, count=18, files=6, equipment=["halberd", *COMMAND], save=6)


COMBATS = {
    "hatred": lambda: feature([halberds(20, 16)], [unit(20, 20, 180, 20, **ORCS)], HATRED, "a1"),
    "unbreakable": lambda: feature(
        [unit(20, 14, count=5, **LANCERS)], [unit(20, 20, 180, 10)], UNBREAKABLE, "b1"
    ),
    "fear, regeneration and a flank": lambda: feature(
        [unit(14, 21, 90, 4, 4, **BRUTES, special=["fear"], regeneration=5, armour_bane=1)],
        [unit(20, 20, 180, 10, equipment=["great weapon"], save=4)],
        TINGLE,
        "b1",
    ),
    "undergrowth": lambda: jungle(
        [halberds(20, 16)],
        [unit(20, 20, 180, 12, 6, special=["cold blooded"], stats={"s": 4, "a": 2, "ld": 6})],
        "tangled-undergrowth",
    ),
    "a designer's modifier, and a hero": lambda: cursed(
        battle_of(
            EIGHTH,
            [unit(20, 14, count=5, **LANCERS)],
            [unit(20, 20, 180, 14, **ORCS), hero(joins="men", stats={"a": 3, "i": 5, "w": 2})],
        )
    ),
    "ogres' impact against a champion and the undead": lambda: battle_of(
        OLD,
        [unit(20, 14, count=6, files=3, **BRUTES, special=["impact hits (D3)", "ogre charge"])],
        [unit(20, 20, 180, 25, champion={}, save=5, special=["undead", "indomitable (1)"])],
    ),
    "a dragon against a battle standard": lambda: battle_of(
        OLD,
        [hero(20, 14, **DRAGON)],
        [
            unit(20, 20, 180, 9, **BRUTES, equipment=["great weapon"], special=["murderous"]),
            hero(40, 40, general=True),
            hero(30, 22, special=["battle standard"]),
        ],
    ),
    "frenzy and killing blow against a shieldwall": lambda: battle_of(
        OLD,
        [unit(20, 15, count=15, special=["frenzy", "killing blow", "first charge", "hatred"])],
        [unit(20, 20, 180, 20, save=4, equipment=["shield"], special=["shieldwall"])],
    ),
    "a chariot against those who strike first": lambda: battle_of(
        EIGHTH,
        [unit(20, 14, count=1, type="heavy chariot", mount={"a": 2}, stats={"t": 4, "w": 4})],
        [unit(20, 20, 180, 10, special=["strike first", "armour piercing"])],
    ),
    "two on one": lambda: battle_of(
        OLD,
        [unit(20, 17, count=10), unit(14, 22, 90, 10, name="Others")],
        [unit(20, 20, 180, 20, **ORCS)],
    ),
}


@pytest.mark.parametrize("name", COMBATS)
def test_the_odds_of_a_combat_are_those_of_the_dice(name):
    assert_true_odds(charged(COMBATS[name]()))


@pytest.mark.parametrize(
    "challenger", [DRAGON, {"stats": {"a": 3, "w": 2, "s": 5}, "joins": "men"}]
)
def test_the_odds_of_a_combat_with_a_challenge_are_those_of_the_dice(challenger):
    south = [hero(20, 15, **challenger), *[unit(20, 16, count=14)] * ("joins" in challenger)]
    north = [unit(20, 20, 180, 19, **ORCS), hero(joins="men", stats={"a": 4, "s": 6, "w": 3})]
    assert_true_odds(duelling(charged(battle_of(OLD, south, north)), "a1", "b2"))


def assert_true_odds(battle):
    fighters = fighters_with(battle, "b1")
    rolled = fought(battle, tuple(fighter.unit.id for fighter in fighters))
    for rough, slack in ((False, 0.05), (True, 0.12)):
        odds = combat_odds(fighters, rough)
        assert [rolled["wins", 0], rolled["wins", 1]] == pytest.approx(odds.wins, abs=slack)
        for id, prospect in odds.units.items():
            assert rolled[id, "wounds"] == pytest.approx(prospect.wounds, abs=5 * slack)
            fates = [rolled[id, fate] for fate in ("destroyed", FLEE, FALL_BACK, GIVE_GROUND)]
            assert fates == pytest.approx(prospect[1:], abs=slack)


def test_the_feature_and_the_jungle_change_the_odds():
    def dealt(battle):
        return combat_odds(fighters_with(charged(battle), "b1")).units["b1"].wounds

    armies = [halberds(20, 16)], [unit(20, 20, 180, 20, **ORCS)]
    hating, plain = (dealt(feature(*armies, clause, "a1")) for clause in (HATRED, TINGLE))
    assert hating == pytest.approx(1.5 * plain, rel=0.01)
    tangled, plain = (
        dealt(jungle(*armies, each)) for each in ("tangled-undergrowth", "geomantic-locus")
    )
    assert tangled == pytest.approx(2 / 3 * plain, rel=0.01)


@pytest.mark.parametrize("type", ["serpent-vine-thicket", "bloodswarm-canopy"])
def test_the_odds_of_a_volley_are_those_of_the_dice(type):
    bows = unit(20, 29, count=20, files=10, equipment=["warbow"], stats={"bs": 4})
    battle = jungle([bows], [unit(20, 41, 180, 20, save=5)], type)
    mark(battle, "b1", Mark.FLESH_TO_STONE)
    odds = aim(battle, regiment(battle, "a1"), regiment(battle, "b1")).odds(battle)
    lost = Counter(20 - wounds(game.battle, "b1") for game in futures(battle, Shoot("a1", "b1")))
    assert [lost[n] / ROLLS for n in range(len(odds))] == pytest.approx(odds.tolist(), abs=0.05)


@pytest.mark.parametrize("system", [OLD, EIGHTH])
@pytest.mark.parametrize(
    "weapon", ["cannon", "stone thrower", "bolt thrower", "dragon fire", "sling"]
)
def test_the_odds_of_every_way_of_shooting_are_those_of_the_dice(weapon, system):
    front = {"dragon fire": 26, "sling": 22}.get(weapon, 10)
    gun = unit(20, front, count=5 if weapon == "sling" else 1, equipment=[weapon], stats={"bs": 4})
    battle = battle_of(
        system, [gun], [unit(20, 30, 180, 20, save=5, special=["immune to psychology"])]
    )
    (volley,) = aims(battle, regiment(battle, "a1"))
    odds, shot = volley.odds(battle), Shoot("a1", "b1", breath=weapon == "dragon fire")
    lost = Counter(20 - wounds(game.battle, "b1") for game in futures(battle, shot))
    assert odds.sum() == pytest.approx(1, abs=1e-3)
    assert [lost[n] / ROLLS for n in range(len(odds))] == pytest.approx(odds.tolist(), abs=0.055)


@pytest.mark.parametrize("system", [OLD, EIGHTH])
def test_the_odds_of_a_spell_are_those_of_the_dice(system):
    armies = (
        [hero(20, 22, spells=["fireball"], level=2)],
        [unit(20, 32, 180, 20, magic_resistance=1)],
    )
    if system == OLD:
        battle, dice = feature(*armies, TINGLE, "b1"), 2
    else:
        battle, dice = jungle(*armies, "geomantic-locus"), 3
        battle.note("", Winds(6, 2))
    target, rules = regiment(battle, "b1"), battle.scenario.system.edition
    fireball = magic.forms(rules, Spell.book()["fireball"])[0]
    bonus = magic.bonus(battle, battle.models["a1"], fireball, target).total
    assert bonus == {OLD: -2, EIGHTH: 3}[system]
    odds = spell_odds(rules, dice, fireball.value, bonus, Dispeller(2))
    found = Counter()
    for game in futures(battle, Cast("a1", "fireball", "b1")):
        while game.pending:
            game.answer(Answer(str(dice if game.pending.key == "power-dice" else 2)))
        story = log(game.battle)
        found["effect"] += "Fireball strikes" in story
        found["miscast"] += ("miscasts" if system == OLD else "irresistible") in story
        found["wounds"] += 20 - wounds(game.battle, "b1")
    assert (found["effect"] / ROLLS, found["miscast"] / ROLLS) == pytest.approx(odds, abs=0.04)
    mean = sum(n * chance for n, chance in enumerate(harm_odds(battle, fireball, target)))
    assert found["wounds"] / found["effect"] == pytest.approx(mean, rel=0.2)


@pytest.mark.parametrize(
    ("type", "share"), [("geomantic-locus", 1 / 9), ("quicksand-basin", 2 / 3)]
)
def test_the_toll_of_a_jungle_is_that_of_the_dice(type, share):
    """Quicksand takes every Wound, and no ward saves from it."""
    riders = unit(20, 17, count=5, type="heavy cavalry", stats={"w": 2}, ward=5)
    battle = jungle([riders], [unit(60, 46, 180)], type)
    assert share_lost(
        battle, regiment(battle, "a1"), battle.terrain["green"], "march"
    ) == pytest.approx(share)
    lost = sum(10 - wounds(game.battle, "a1") for game in futures(battle, Advance("a1", 0, 8)))
    assert lost / ROLLS / 10 == pytest.approx(share, abs=0.03)
