"""Each shape of ability with scripted dice, the computer's use of it, and rows that are wrong."""

import pytest

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.queries.display import Notes
from sim.files.saves import open_save, write_save
from sim.players.computer import play_out, take_decision
from sim.systems.warcry import stats
from sim.systems.warcry.activation import Activate, ForgetRound
from sim.systems.warcry.attacks import AttackChoice
from sim.systems.warcry.state import hand
from tests.warcry_tables import (
    HIT,
    do,
    go,
    lost,
    man,
    offered,
    play,
    reaches,
    scenario,
    table,
    weapon,
)

QUAD = [(4, 5)]


def own(**row):
    return {"name": "Trick", **row}


def fray(ability, friends=(), foes=None, sets=QUAD, **more):
    """`a1` has the ability. Unless others are given, `b1` is beside it."""
    user = man((5, 5), abilities=[ability])
    return table([user, *friends], foes or [man((6.5, 5))], sets=sets, **more)


def use(game, name, *dice):
    return do(game, name.lower().replace(" ", "-"), *dice)


def wound(game, id, wounds):
    game.battle.note("", game.battle.models[id].but(wounds=wounds))
    return play(game.battle, Activate(0))


def blow(battle, attacker, target):
    return AttackChoice(battle.models[attacker], 0, battle.models[target]).strike(battle)


def test_a_bonus_action_after_a_takedown():
    game = fray("Bonus after a takedown", foes=[man((6.5, 5), wounds=4), man((5, 6.5))])
    do(game, HIT, 6, 1)
    assert "bonus-after-a-takedown" not in offered(game)
    do(game, HIT, 4, 1)
    use(game, "Bonus after a takedown")
    assert lost(do(game, "attack b2 1", 4, 4), "b2") == 2


@pytest.mark.parametrize(("dice", "damage"), [((3, 3), 0), ((4, 5), 2), ((6, 4), 6), ((6, 6), 10)])
def test_rolled_damage(dice, damage):
    game = fray("Thrown damage", foes=[man((12, 5)), man((5, 12.01))])
    assert lost(use(game, "Thrown damage", *dice), "b1") == damage


def test_damage_on_dice_and_by_the_roll():
    row = own(target="enemy", dice="half", on=2, harm="roll", **{"high-on": 6, "high-harm": "D3"})
    assert lost(use(fray(row), "Trick", 1, 4, 6, 2), "b1") == 4 + 2


def test_damage_all_round_spares_friends_and_the_distant():
    foes = [man((9, 5)), man((5, 9)), man((5, 0.99))]
    battle = use(fray("Damage all round", [man((3, 5))], foes), "Damage all round")
    assert [lost(battle, id) for id in ("b1", "b2", "b3", "a2")] == [5, 5, 0, 0]
    assert hand(battle, 0).sets == ()


def test_damage_on_the_charge_waits_for_a_move_that_ends_beside_an_enemy():
    game = fray("Damage on the charge", foes=[man((13, 5))])
    use(game, "Damage on the charge")
    assert lost(go(game, (9, 5)), "b1") == 0
    assert lost(go(game, (11.5, 5)), "b1") == 5


@pytest.mark.parametrize(
    ("row", "dice", "first", "second"),
    [
        ({"damage": 1}, (4, 6), 6, 6),
        ({"damage": "value", "lasts": "next action"}, (4, 1), 6, 1),
        ({"damage": 1, "weapons": "missile"}, (4, 6), 4, 4),
        ({"critical-damage": "half"}, (4, 6), 7, 7),
        ({"critical-on": 5}, (4, 5), 4, 4),
        ({"strength": 1, "against-wounds": 20}, (3, 3), 2, 2),
        ({"strength": 1, "against-wounds": 21}, (3, 3), 0, 0),
    ],
)
def test_its_own_attacks_are_improved(row, dice, first, second):
    game = fray(own(**row))
    use(game, "Trick")
    assert lost(do(game, HIT, *dice), "b1") == first
    assert lost(do(game, HIT, *dice), "b1") == first + second
    assert not [mark for mark in game.battle.models["a1"].marks if mark != "activated"]


@pytest.mark.parametrize("skipped", [False, True])
def test_a_change_for_a_bonus_attack_ends_with_it(skipped):
    game = fray(own(bonus=["attack"], attacks="half", lasts="bonus actions"))
    use(game, "Trick")
    do(game, "end") if skipped else do(game, HIT, 1, 1, 1, 1, 1)
    do(game, HIT, 1, 1)


def test_extra_move_is_for_one_move():
    game = fray("Extra move", foes=[man((29, 21))])
    use(game, "Extra move")
    go(game, (12, 5))
    assert reaches(game, (16, 5)) and not reaches(game, (16.01, 5))


def test_a_defence_lasts_for_the_round():
    game = fray(own(lasts="round", toughness=1, **{"damage-taken": -1, "attacks-taken": -5}))
    use(game, "Trick")
    battle = do(game, "end")
    guarded = blow(battle, "b1", "a1")
    assert (guarded.dice, guarded.need, guarded.damage, guarded.critical) == (1, 5, 1, 2)
    assert "Trick: +1 Toughness" in " ".join(battle.gather(Notes(battle.models["a1"])))
    assert blow(play(battle, ForgetRound()).battle, "b1", "a1").dice == 2


def test_an_aura_goes_with_its_user_and_ends_with_it():
    game = fray("Aura of attacks", [man((13, 5))], [man((14.5, 5))])
    battle = use(game, "Aura of attacks")
    assert (blow(battle, "a1", "b1").dice, blow(battle, "a2", "b1").dice) == (2, 2)
    assert blow(go(game, (6, 5)), "a2", "b1").dice == 3
    gone = game.battle.copy()
    gone.note("", gone.models["a1"].but(where="casualty"))
    assert blow(gone, "a2", "b1").dice == 2
    assert blow(play(game.battle, ForgetRound()).battle, "a2", "b1").dice == 2


def test_an_aura_that_needs_no_sight_covers_its_user():
    battle = use(fray(own(target="friends", visible=False, toughness=1)), "Trick")
    assert stats.toughness(battle, battle.models["a1"])[0] == 4


def test_enemies_are_weakened_to_no_less_than_one_die():
    foes = [man((6.5, 5)), man((5, 6.5), weapons=[weapon(1)])]
    battle = use(fray("Aura of weakness", foes=foes), "Aura of weakness")
    assert (blow(battle, "b1", "a1").dice, blow(battle, "b2", "a1").dice) == (1, 1)


def test_a_friend_with_the_runemark_attacks_and_keeps_its_own_actions():
    row = own(like="Friend's bonus attack", runemark="beast")
    game = fray(row, [man((5, 8), runemarks=["beast"]), man((3, 5))], [man((6.5, 8))])
    use(game, "Trick")
    battle = do(game, HIT, 4, 6, model="a2")
    assert (lost(battle, "b1"), battle.models["a2"].marks, game.pending.models) == (4, {}, ["a1"])


def test_healing_friends():
    game = fray("Heal friends", [man((5, 9)), man((3, 5)), man((5, 12.01))])
    assert "heal-friends" not in offered(game)
    game = wound(wound(game, "a2", 10), "a4", 10)
    battle = use(game, "Heal friends", 3)
    assert (lost(battle, "a2"), lost(battle, "a4")) == (7, 10)


@pytest.mark.parametrize(("die", "free"), [(2, True), (3, False)])
def test_pinning(die, free):
    game = fray("Pin an enemy", foes=[man((11, 5))], alert=True)
    use(game, "Pin an enemy", die)
    do(game, "end")
    assert ("move" in offered(game, "b1")) == free
    assert "pin-an-enemy" not in offered(fray("Pin an enemy", foes=[man((11, 5))], sets=[(2, 4)]))


def test_an_enemy_that_is_barred_from_reacting_is_not_asked():
    game = fray(own(target="enemies", bars=["reaction"]), alert=True)
    use(game, "Trick")
    assert lost(do(game, HIT, 4, 4), "b1") == 2


def test_a_wild_die():
    assert hand(use(fray(own(**{"wild-dice": 1})), "Trick"), 0).wild == 1


@pytest.mark.parametrize(
    ("needs", "more", "able"),
    [
        ("first round", {}, True),
        ("first round", {"round": 2}, False),
        ("enemy near", {}, True),
        ("enemy near", {"foes": [man((7.01, 5))]}, False),
        ("no enemy near", {}, False),
        ("hurt friend near", {"friends": [man((3.5, 5))]}, False),
    ],
)
def test_what_an_ability_needs(needs, more, able):
    assert ("trick" in offered(fray(own(needs=needs, attacks=1), **more))) == able


def test_a_reaction_that_makes_criticals_hits_and_its_odds():
    guard = own(cost="reaction", **{"plain-criticals": 1})
    game = table([man((5, 5))], [man((6.5, 5), abilities=[guard])], alert=True)
    do(game, HIT)
    (blunted,) = game.pending.offer("trick").outcomes
    assert blunted.after == pytest.approx({0: 9 / 36, 1: 18 / 36, 2: 8 / 36, 4: 1 / 36})
    assert lost(do(game, "trick", 6, 6), "b1") == 1 + 3


def test_a_roster_may_rewrite_a_universal_ability():
    game = fray({"name": "Onslaught", "like": "Onslaught", "cost": "double"}, sets=[(2, 1)])
    use(game, "Onslaught")
    do(game, HIT, 1, 1, 1)


def test_an_older_saves_marks_still_count():
    battle = fray("Hammering Strikes").battle
    battle.note("", battle.models["a1"].marked("venom").marked("onslaught").marked("rushing"))
    strike = blow(battle, "a1", "b1")
    assert (strike.dice, strike.damage, stats.move(battle, battle.models["a1"])) == (3, 2, 5)


def test_a_save_keeps_a_rosters_own_ability(tmp_path):
    band = [man(None, abilities=[own(target="friends", within=9, damage="half")], count=3)]
    game = play_out(Game.start(scenario(band, band, warcry={"rounds": 1}), 1))
    write_save(tmp_path / "save", game, ("quick", "quick"))
    again = open_save(tmp_path / "save").game.battle
    assert again.models["a1"].profile.abilities["trick"].damage == "half"


@pytest.mark.parametrize(
    ("ability", "friends", "foes"),
    [
        ("Thrown damage", [], [man((11.5, 5), wounds=4)]),
        ("Damage all round", [], None),
        ("Damage on the charge", [], [man((8.5, 5), wounds=6)]),
        ("Extra melee damage", [], None),
        ("Friend's bonus attack", [man((5, 8), weapons=[weapon(5)])], [man((6.5, 8), wounds=6)]),
        (own(bonus=["attack"], damage="half", lasts="bonus actions"), [], None),
        (own(like="Aura of attacks", attacks=3), [man((5, 8))], [man((6.5, 8), wounds=6)]),
    ],
)
def test_the_computer_uses_an_ability_that_pays(ability, friends, foes):
    user = man((5, 5), abilities=[ability], move=2)
    battle = table([user, *friends], foes or [man((6.5, 5))], sets=[(4, 6)] * 2).battle
    game = play(battle, Activate(0, "a1"))
    while game.pending:
        take_decision(game, "quick")
        game.advance()
    name = ability if isinstance(ability, str) else "Trick"
    assert any(f"uses {name}" in event.text for event in game.battle.events)


@pytest.mark.parametrize(
    ("ability", "words"),
    [
        ("Slipery", r"abilities\[1\]: 'Slipery' is not a known ability. Did you mean .*Slippery"),
        (own(attacks=99), r"abilities\[1\] \(Trick\).attacks: 99 is not a whole number from -30"),
        (own(target="enemy", harm=-1), r"\(Trick\).harm: -1 is not a whole number from 0"),
        (own(on=7, attacks=1), r"\(Trick\).on: 7 is too high"),
        (own(), r"\(Trick\): it does nothing"),
        (own(harm=3), "are for enemies"),
        (own(toughness=1), 'Add lasts = "round"'),
        (own(cost="reaction", attacks=1), "a reaction takes no attacks"),
        ({"name": "Move", "move": 1}, "the name 'Move' is taken"),
    ],
)
def test_a_wrong_ability_is_refused_with_its_place(ability, words):
    with pytest.raises(BadInput, match=words):
        scenario([man(None, abilities=[ability])])
