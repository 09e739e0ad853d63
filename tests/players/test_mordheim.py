"""The computer's Mordheim: its odds against the dice, and positions with one right answer."""

from collections import Counter

import pytest

from sim.engine.dice import Dice
from sim.engine.game import Game
from sim.engine.hooks import Modifier
from sim.geometry.plane import along
from sim.players.computer import computer, give
from sim.players.plans import tuned
from sim.systems.mordheim import casting, odds
from sim.systems.mordheim.hooks import StatChange, ToHit
from sim.systems.mordheim.magic import Cast
from sim.systems.mordheim.melee import Strike
from sim.systems.mordheim.movement import DeclareCharges
from sim.systems.mordheim.preparing import Prepare
from sim.systems.mordheim.shooting import ChooseShots, Shoot, aims
from sim.systems.mordheim.spells import Spell
from tests.systems.mordheim.skirmish import ROADS, man, skirmish, state
from tests.tables import piece

ROLLS = 2500
HEXED = {"name": "hexed", "cursed": True, "double-wounds": True, "re-roll": ["wounds"]}
SHARP = ["quick shot", "blessed sight"]


def frequencies(battle, step):
    """How often the step leaves b1 wounded, knocked down, stunned and out of action."""
    found = Counter()
    for seed in range(ROLLS):
        twin = battle.copy()
        twin.agenda, twin.dice = (step,), Dice(seed)
        Game(twin).advance()
        hurt = twin.models["b1"].wounds < battle.models["b1"].wounds
        now, before = state(twin, "b1"), state(battle, "b1")
        found["wounded" if hurt and now == "standing" else now if now != before else ""] += 1
    return [found[name] / ROLLS for name in ("wounded", "knocked-down", "stunned", "casualty")]


def under_a_curse(battle):
    """Scenario rules reach the rolls through these hooks."""
    hooks = battle.scenario.hooks
    hooks.answer(ToHit, lambda battle, query: [Modifier("omen", 1)])
    hooks.answer(StatChange, lambda b, query: [Modifier("fever", -1)] * (query.stat == "t"))
    return battle


@pytest.mark.parametrize(
    ("attacker", "victim"),
    [
        (man(10, 10, "club", "dagger"), man(10, 11, "sword", "buckler", "helmet")),
        (
            man(10, 10, "sword", "pistol", a=2, special=["expert swordsman"], marks=["charged"]),
            man(10, 11, "sword", "heavy armour", w=2),
        ),
        (man(10, 10, "axe", a=2), man(10, 11, "light armour", "shield", marks=["knocked-down"])),
        (man(10, 10, "halberd", a=3), man(10, 11, special=["dead"], w=3, t=4)),
        (
            man(10, 10, "weeping blades", "rabbit's foot", special=["frenzy", "web of steel"]),
            man(10, 11, "sword", "lucky charm", "heavy armour", "rabbit's foot", w=2),
        ),
        (
            man(10, 10, "steel whip", "axe", a=2, special=["hatred", "strike to injure"]),
            man(10, 11, "fighting claws", special=["resilient", "step aside", "hard to kill"]),
        ),
        (
            man(10, 10, "club", "dark venom", a=3, special=[HEXED]),
            man(10, 11, "helmet", "gromril armour", special=["jump up", HEXED]),
        ),
        (
            man(10, 10, "scorpion tail", a=2, special=["art of silent death", "'eadbasher"]),
            man(10, 11, "helmet", special=["tentacle", "thick skull", "true grit"]),
        ),
    ],
)
def test_the_odds_of_blows_are_those_of_the_dice(attacker, victim):
    battle = under_a_curse(skirmish([attacker], [victim, man(40, 40)], fights=["a1 b1"]))
    expected = odds.in_melee(battle, battle.models["a1"], battle.models["b1"])
    assert frequencies(battle, Strike("a1")) == pytest.approx(expected, abs=0.03)
    assert expected.hurt > 0.3


def test_the_odds_of_a_shot_are_those_of_the_dice():
    victims = [man(10, 16, "light armour", "helmet"), man(40, 40)]
    battle = under_a_curse(skirmish([man(10, 10, "sling", bs=4)], victims))
    (shot,) = aims(battle, battle.models["a1"])
    rolled = frequencies(battle, Shoot("a1", "b1", "sling"))
    assert rolled == pytest.approx(shot.injuries(battle), abs=0.03)


def test_the_odds_of_a_skilled_shot_are_those_of_the_dice():
    archer = man(10, 10, "elf bow", "hunting arrows", "black lotus (elf bow)", special=SHARP)
    victim = man(10, 16, "heavy armour", "lucky charm", "elven cloak", special=["dodge"])
    battle = skirmish([archer], [victim, man(40, 40)])
    (shot,) = aims(battle, battle.models["a1"])
    rolled = frequencies(battle, Shoot("a1", "b1", "elf bow"))
    assert rolled == pytest.approx(shot.injuries(battle), abs=0.03)


@pytest.mark.parametrize(
    "name", ["warpfire", "silver arrows of arha", "spell of doom", "lifestealer"]
)
def test_the_odds_of_a_spell_are_those_of_the_dice(name):
    wizard = man(10, 10, spells=[name], special=["sorcery", "mind focus"])
    battle = skirmish([wizard], [man(10, 16, "heavy armour", special=["daemon soul"]), man(40, 40)])
    caster, victim, spell = battle.models["a1"], battle.models["b1"], Spell.find(name)
    cast = casting.chance_to_cast(battle, caster, spell)
    expected = casting.injuries(battle, caster, spell, victim).times(cast)
    assert frequencies(battle, Cast("a1", name, "b1")) == pytest.approx(expected, abs=0.03)


def answers(battle, step, player="quick"):
    """What the first side does, until it has nothing more to decide."""
    battle.agenda = (step,)
    game, given = Game(battle), []
    game.advance()
    while game.pending:
        choice = computer(player)(game)
        given += [choice] * (game.pending.side == 0)
        give(game, choice)
        game.advance()
    return given


def test_it_finishes_the_stunned_and_does_not_charge_a_monster():
    monster = man(16, 15, "double-handed weapon", ws=6, s=6, t=7, w=4, a=4)
    battle = skirmish([man(10, 10, "club")], [monster, man(6, 15, marks=["stunned"])])
    first = answers(battle, DeclareCharges(0))[0]
    assert (first.answer.offer, first.reason) == ("charge b2", "to finish it off")


def test_it_joins_a_friends_fight_before_starting_another():
    ours = [man(10, 10, "club", "dagger"), man(14, 15, "club", "dagger")]
    theirs = [man(40, 40), man(14, 16, "club", "dagger"), man(6, 16, "club", "dagger")]
    battle = skirmish(ours, theirs, fights=["a2 b2"])
    assert answers(battle, DeclareCharges(0))[0].answer.offer == "charge b2"


def test_it_takes_the_escape_that_wins_whatever_its_plan():
    ours = [man(24, 44, "club"), man(24, 8, "club")]
    battle = skirmish(ours, [man(20, 43, marks=["stunned"])], ROADS, {"tainted-copse": {}})
    answers(battle, DeclareCharges(0), "quick:hunt")
    assert (battle.result.winner, battle.result.reason) == (0, "escape")


def test_a_crossbow_with_a_target_stays_to_shoot_it():
    battle = skirmish([man(10, 10, "crossbow", bs=4)], [man(10, 28, "club")])
    assert [c.answer.offer for c in answers(battle, DeclareCharges(0))] == ["done"]
    assert [c.answer.offer for c in answers(battle, ChooseShots(0))] == ["shoot b1"]


def test_it_walks_round_a_bog():
    fen = piece("fen", "swamp", [21.5, 13, 26.5, 17])
    battle = skirmish([man(24, 11, "club")], [man(24, 44, "club")], [fen])
    answers(battle, DeclareCharges(0), "quick:hunt")
    assert battle.models["a1"].at[1] > 13
    assert not any(event.dice for event in battle.events)


def first_in_shooting(ours, theirs, fights=()):
    battle = skirmish(ours, [*theirs, man(45, 45)], fights=fights)
    return answers(battle, ChooseShots(0))[0].answer.offer


def test_it_casts_where_a_spell_does_most_and_spares_its_friends():
    wizard = man(10, 10, "sling", spells=["warpfire"])
    crowd = [man(16, 10), man(10, 17), man(11.5, 17), man(8.5, 17)]
    assert first_in_shooting([wizard], crowd) == "cast warpfire b2"
    friends = [man(10, 15), man(11, 16), man(9, 16)]
    fights = ["a2 b1", "a3 b1", "a4 b1"]
    assert first_in_shooting([wizard, *friends], [man(10, 16)], fights) == "done"


def test_a_caster_moves_into_range():
    battle = skirmish([man(10, 10, spells=["fires of u'zhul"])], [man(10, 30, "club")])
    assert answers(battle, DeclareCharges(0), "quick:hold-back")[0].reason == "to cast a spell"
    assert battle.models["a1"].within(18, battle.models["b1"])


def test_it_shoots_instead_of_trying_a_hopeless_spell():
    wizard = man(10, 10, "crossbow", spells=["spell of doom"])
    assert first_in_shooting([wizard], [man(10, 18, s=5)]) == "shoot b1"


def test_it_heals_the_fallen_and_arms_itself_for_a_fight():
    priest = man(10, 10, "hammer", spells=["healing hand", "hammer of sigmar"])
    assert first_in_shooting([priest], [man(10, 11)], ["a1 b1"]) == "cast hammer of sigmar a1"
    fallen = man(12, 10, marks=["stunned"])
    assert first_in_shooting([priest, fallen], [man(10, 20)]).startswith("cast healing hand")


def test_it_springs_on_the_helpless_but_not_into_a_crowd():
    wizard = man(10, 10, "club", spells=["black fury"])
    assert first_in_shooting([wizard], [man(10, 20, marks=["stunned"])]) == "cast black fury a1"
    crowd = [man(10 + x, 20, "sword", "club", ws=5, t=4, a=2) for x in (-2, 0, 2)]
    assert first_in_shooting([wizard], crowd) == "done"


def test_it_fires_no_blunderbuss_through_its_friends():
    gunner, enemy = man(10, 10, "blunderbuss"), man(10, 20)
    assert first_in_shooting([gunner], [enemy]) == "shoot b1 blunderbuss"
    assert first_in_shooting([gunner, man(10.8, 13), man(9.2, 15)], [enemy]) == "done"


def test_it_infiltrates_behind_cover():
    rock = piece("rock", "rock", [20, 16, 28, 18])
    battle = skirmish([man(24, 3, special=["infiltration"])], [man(24, 44)], [rock])
    answers(battle, Prepare(), "quick:hunt")
    assert 10 < battle.models["a1"].at[1] < 16


@pytest.mark.parametrize(("share", "heads_off"), [(2, True), (0.95, False)])
def test_a_guard_heads_off_a_distant_runner_and_gives_no_ground_to_a_near_one(share, heads_off):
    runner = man(*along((24, 14), 45, share * tuned("mordheim")["standing_ground"]), "club")
    battle = skirmish([man(24, 14, "club")], [runner], ROADS, {"tainted-copse": {}})
    first = answers(battle, DeclareCharges(0), "quick:screen")[0]
    assert (first.reason == "to head off B1") == heads_off


@pytest.mark.parametrize(("guard_at", "goes_round"), [((26, 26), True), ((45, 26), False)])
def test_a_runner_goes_round_those_who_bar_its_way_to_a_table_edge(guard_at, goes_round):
    goals = [{"reach": "enemy-edge", "within": 2, "wins": True}]
    battle = skirmish([man(24, 6, "club")], [man(*guard_at, "club")], goals=goals)
    first = answers(battle, DeclareCharges(0), "quick:race")[0]
    assert first.reason.startswith("round the enemy's flank") == goes_round
    assert (battle.models["a1"].at[0] < 22) == goes_round
