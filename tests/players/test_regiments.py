"""The computer's regiments: positions with one right answer, and silly play that it must avoid."""

import pytest

from sim.engine.battle import Step
from sim.engine.game import Game
from sim.engine.goals import Goals
from sim.engine.hooks import Modifier
from sim.engine.offers import Answer, Option
from sim.engine.queries.advice import Worth
from sim.engine.queries.effects import Modifiers
from sim.engine.queries.rulings import Actions, Bars
from sim.files.scenarios import load_scenario
from sim.geometry.blocks import Face
from sim.players.computer import computer, give, play_out
from sim.players.games.regiments.charging import charges
from sim.players.games.regiments.combats import duel_worth
from sim.players.games.regiments.moving import in_lane, marching_order
from sim.players.games.regiments.worths import Worths
from sim.players.quick import Quick
from sim.rules.special_feature import HATRED, TINGLE, Boon, SpecialFeature
from sim.systems.regiments.aftermath import Aftermath
from sim.systems.regiments.charges import Declare, DeclareCharges, approaches, explain
from sim.systems.regiments.magic import ChooseSpells
from sim.systems.regiments.movement import BeginMoves, ChooseMoves
from sim.systems.regiments.shooting import ChooseShots
from sim.systems.regiments.units import Mark, regiment, regiments
from sim.systems.regiments.wizards import Winds
from tests.regiments import EIGHTH, FAR, OLD, battle_of, hero, log, play, unit
from tests.tables import piece, running, scenario_of

BRUTES = {"stats": {"s": 4, "t": 4, "a": 2, "ld": 8}, "save": 4}
KNIGHTS = {"type": "heavy cavalry", "equipment": ["lance"], "stats": {"m": 7}, "points": 22}
FLYER = {"type": "monstrous cavalry", "fly": 10, "points": 100, "save": 3, "mount": {"s": 4}}
FLYER["stats"] = {"ws": 5, "s": 4, "t": 4, "w": 3, "i": 5, "a": 3, "ld": 8}
JUNGLE = {"lustrian-jungle": {}, "shifting-paths": {}}
FEATURE = {
    "terrain": [piece("stone", "feature", [34, 22, 38, 26])],
    "rules": {"special-feature": {}},
}

both_players = pytest.mark.parametrize("player", ["quick", "strong"])


def answers(battle, *steps, player="quick"):
    """What the first side does, until it has nothing more to decide."""
    game, given = running(battle, *steps), []
    game.advance()
    while game.pending:
        choice = computer(player if game.pending.side == 0 else "quick")(game)
        given += [choice] * (game.pending.side == 0)
        give(game, choice)
        game.advance()
    return given


def first(battle, step, player="quick"):
    return computer(player)(play(battle, step)).answer.offer


def wanted_charges(battle, id):
    twin = battle.copy()
    worths = Worths(Quick().view(play(twin, DeclareCharges(0))))
    return [each for each in charges(worths, [regiment(twin, id)], False) if each.score > 0]


def in_round(battle, round, last_turn=False):
    battle.note("", battle.clock.but(round=round, first=int(last_turn)))
    return battle


def worth_of_charging(battle, face):
    worths = Worths(Quick().view(play(battle, ChooseMoves(0))))
    return duel_worth(worths, regiment(battle, "a1"), regiment(battle, "b1"), face, 0)


def test_a_rear_rank_is_feared_for_its_width():
    battle = battle_of(EIGHTH, [unit(20, 10, points=7)], [unit(20, 20, **BRUTES)])
    assert worth_of_charging(battle, Face.REAR) < worth_of_charging(battle, Face.LEFT)


def test_a_wounded_hero_thinks_less_of_a_fight():
    south = [hero(20, 10, stats={"w": 3, "a": 4}, points=50)]
    battle = battle_of(EIGHTH, south, [unit(20, 20, count=5)])
    fresh = worth_of_charging(battle, Face.FRONT)
    battle.note("", battle.models["a1"].but(wounds=1))
    assert worth_of_charging(battle, Face.FRONT) < fresh


# Charges


@both_players
@pytest.mark.parametrize("system", [OLD, EIGHTH])
def test_it_charges_the_open_flank_and_not_the_brutes(system, player):
    north = [unit(16, 16, 180, 15, **BRUTES), unit(26, 19, 90, 10, name="Others")]
    battle = battle_of(system, [unit(22, 10, count=5, **KNIGHTS)], north)
    assert first(battle, DeclareCharges(0), player) == "charge b2"


def test_two_units_make_a_charge_that_neither_would_make_alone():
    north = [unit(20, 20, 180, 15, equipment=["standard"], stats={"s": 4, "t": 4, "ws": 4})]
    front = unit(20, 17, count=20, equipment=["standard"])
    flank = unit(14.5, 21.5, 90, 10, name="Others")
    for alone in (front, flank):
        assert first(battle_of(OLD, [alone], north), DeclareCharges(0)) == "done"
    answers(battle := battle_of(OLD, [front, flank], north), DeclareCharges(0))
    assert log(battle).count("declare a charge") == 2


def test_a_charge_that_a_friends_will_block_is_warned_of_and_not_declared():
    knights = unit(16, 19, 90, 2, 2, name="Knights", **KNIGHTS)
    north = [unit(20, 21, 180, 5), unit(26, 19, 270, 2, 2, name="Others")]
    battle = battle_of(OLD, [unit(20, 16, **BRUTES), knights], north)
    (way,) = (each for each in approaches(battle, regiment(battle, "a2")) if each.target.id == "b2")
    assert not explain(battle, way).warning
    assert "charge b2" in [choice.answer.offer for choice in wanted_charges(battle, "a2")]
    play(battle, Declare("a1", "b1", int(Face.FRONT)))
    assert explain(battle, way).warning.endswith("as Men would be in the way")
    assert "charge b2" not in [choice.answer.offer for choice in wanted_charges(battle, "a2")]


def test_hatred_from_the_feature_and_a_designers_modifier_reach_its_choice():
    def score(clause=TINGLE, omen=0):
        south = [unit(20, 17, count=20, equipment=["halberd", "standard"])]
        battle = battle_of(OLD, south, [unit(20, 20, 180, 20)], **FEATURE)
        battle.note("", Boon(battle.clock.turn, "a1", clause))
        omens = [Modifier("omen", omen)]
        battle.scenario.hooks.answer(
            Modifiers, lambda _, q: omens * (q.to == "attacks" and not q.model.side)
        )
        return computer("quick")(play(battle, DeclareCharges(0))).score

    assert score(omen=-1) < score() < score(HATRED)


@both_players
def test_a_flying_general_falls_on_archers(player):
    bows = unit(20, 24, 180, 5, equipment=["warbow"], special=["skirmishers"])
    battle = battle_of(EIGHTH, [hero(20, 10, **FLYER)], [bows, FAR])
    assert first(battle, DeclareCharges(0), player) == "charge b1"


def test_bowmen_flee_from_knights_and_a_deep_regiment_holds():
    for target, expected in (
        (unit(20, 24, count=6, stats={"ld": 9}), "flee"),
        (unit(20, 24, count=25, **BRUTES), "hold"),
    ):
        north = [unit(20, 38, 180, 6, 6, **KNIGHTS, save=2, mount={})]
        battle = battle_of(EIGHTH, [target], north)
        battle.note("", battle.clock.but(side=1))
        game = play(battle, DeclareCharges(1))
        game.answer(Answer("charge a1", regiment(battle, "b1").ensign))
        game.advance()
        assert computer("quick")(game).answer.offer == expected


@pytest.mark.parametrize(("x", "panic", "order"), [(20, (1, 1), "stay"), (40, (), "chase")])
def test_a_lone_general_does_not_pursue_into_a_regiment(x, panic, order):
    north = [unit(20, 20, 180, 2, 1), unit(x, 26, 180, 20, **BRUTES)]
    battle = battle_of(EIGHTH, [hero(20, 20)], north, fights=[("a1", "b1")])
    game = play(battle, Aftermath(("a1",), ("b1",), 3, ()), dice=(6, 6, *panic))
    assert computer("quick")(game).answer.offer == order


# Moves


@both_players
def test_it_touches_the_feature_to_take_it_in_the_last_turn(player):
    south, north = [unit(37, 15.3, count=20)], [unit(36, 26.2, 180, 25)]
    battle = in_round(battle_of(OLD, south, north, **FEATURE), 6, last_turn=True)
    (choice, *_) = answers(battle, ChooseMoves(0), player=player)
    assert [each.id for each in battle.scenario.rule(SpecialFeature).holders(battle)] == ["a1"]
    assert choice.reason == "to hold Stone"


def test_a_regiment_whose_ensign_is_a_character_can_hold_the_feature():
    battle = battle_of(OLD, [unit(36, 10, count=19), hero(joins="men")], **FEATURE)
    hold = next(goal for goal in battle.gather(Goals(0)) if goal.id == "stone")
    assert regiment(battle, "a1").ensign == "a2" and hold.counts(battle.models["a2"])


@both_players
@pytest.mark.parametrize("x", [14, 20, 27])
@pytest.mark.parametrize("army", ["Lizardmen", "Empire"])
def test_cavalry_never_march_through_jungle(army, x, player):
    terrain = [piece("green", "jungle", [15, 14, 25, 20])]
    battle = battle_of(
        EIGHTH, [unit(x, 12, count=4, **KNIGHTS)], [unit(20, 44, 180)], terrain, JUNGLE, army
    )
    answers(battle, BeginMoves(0), player=player)
    assert "brave" not in log(battle)


@both_players
def test_it_turns_its_front_to_knights_on_its_flank(player):
    north = [unit(32, 19, 270, 6, 6, **KNIGHTS, save=2, mount={})]
    battle = battle_of(EIGHTH, [unit(20, 21, count=20, equipment=["halberd"])], north)
    answers(battle, ChooseMoves(0), player=player)
    assert regiment(battle, "a1").block.face_to((32, 19)) == Face.FRONT


def test_crossbows_with_a_target_stay_to_shoot_it():
    battle = battle_of(EIGHTH, [unit(20, 10, equipment=["crossbow"])], [unit(20, 34, 180)])
    given = answers(battle, ChooseMoves(0), ChooseShots(0))
    assert [(c.answer.offer, c.reason) for c in given] == [
        ("halt", "for a shot"),
        ("shoot b1", "its best target"),
    ]


def test_skirmishers_get_out_of_a_regiments_way():
    bows = unit(20, 14, count=6, files=3, equipment=["warbow"], special=["skirmishers"])
    battle = battle_of(EIGHTH, [unit(20, 10, count=20), bows], [unit(20, 36, 180)])
    assert marching_order(regiments(battle, 0))[0].id == "a2"
    answers(battle, ChooseMoves(0))
    foot, bows = regiments(battle, 0)
    assert foot.front[1] > 15 and not in_lane(foot.block, bows.block)


@pytest.mark.parametrize(("round", "order"), [(5, "move"), (6, "halt")])
def test_nobody_closes_with_an_enemy_that_it_will_never_charge(round, order):
    battle = in_round(battle_of(EIGHTH, [unit(20, 10)], [unit(20, 40, 180)]), round)
    assert first(battle, ChooseMoves(0)) == order


def test_it_shares_out_objectives_that_it_has_never_seen():
    rocks = [piece(f"rock-{x}", "rock", [x, 22, x + 2, 24]) for x in (12, 56)]
    south = [unit(20, 12), unit(50, 12, name="Others")]
    battle = battle_of(
        OLD, south, [unit(36, 46, 180)], rocks, {"hold-objective": {"objective": "rock"}}
    )
    reasons = {choice.reason for choice in answers(battle, ChooseMoves(0))}
    assert {"to hold Rock 12", "to hold Rock 56"} <= reasons


# Spells


@pytest.mark.parametrize("dispel", [0, 2, 4, 6])
def test_a_wizard_in_a_regiment_does_not_throw_six_dice_at_a_fireball(dispel):
    south = [unit(20, 8, count=23, files=6), hero(joins="men", spells=["fireball"], points=65)]
    battle = battle_of(EIGHTH, south, [unit(20, 24, 180, 20)])
    battle.note("", Winds(12, dispel))
    thrown = [c.answer.offer for c in answers(battle, ChooseSpells(0)) if c.answer.offer.isdigit()]
    assert thrown in ([], ["1"], ["2"], ["3"]) and (thrown or dispel)


@pytest.mark.parametrize(("y", "casts"), [(46, False), (12, True)])
def test_a_wizard_casts_only_a_blessing_that_is_needed(y, casts):
    south = [unit(20, 8, count=20), hero(joins="men", spells=["flesh to stone"])]
    battle = battle_of(EIGHTH, south, [unit(60 if y > 40 else 20, y, 180)])
    battle.note("", Winds(6, 1))
    assert first(battle, ChooseSpells(0)).startswith("cast") == casts


# A designer's rules


class DigIn(Step):
    async def run(self, battle):
        battle.record("dig", "They dig in.", battle.models["a1-1"].marked("dug-in"))


@pytest.mark.parametrize(("worth", "digs"), [(0.1, True), (0, False)])
def test_it_takes_an_action_that_is_worth_something_and_is_barred_by_it(worth, digs):
    battle = battle_of(OLD, [unit(20, 10)], [unit(20, 40, 180)])
    hooks = battle.scenario.hooks
    hooks.answer(Actions, lambda *_: [Option("dig", "Dig in", DigIn())])
    hooks.answer(Worth, lambda _, query: [worth] * (query.offer == "dig"))
    hooks.answer(Bars, lambda _, q: ["dug in"] * (q.action == "move" and q.model.has("dug-in")))
    answers(battle, ChooseMoves(0))
    assert ("They dig in." in log(battle), regiment(battle, "a1").has(Mark.MOVED)) == (
        digs,
        not digs,
    )


@pytest.mark.parametrize(
    ("action", "step", "deed", "y"),
    [
        ("march", ChooseMoves(0), "march", 44),
        ("charge", DeclareCharges(0), "declare", 13),
        ("shoot", ChooseShots(0), "shoot", 20),
        ("cast", ChooseShots(0), "cast", 20),
    ],
)
def test_a_rule_can_bar_each_kind_of_action(action, step, deed, y):
    for barred in (False, True):
        kit = ["warbow"] * (action == "shoot")
        south = [
            unit(20, 10, count=19, equipment=kit, **BRUTES),
            hero(joins="men", spells=["fireball"]),
        ]
        battle = battle_of(OLD, south, [unit(20, y, 180)])
        bars = ["cursed"] * barred
        battle.scenario.hooks.answer(Bars, lambda _, q, bars=bars: bars * (q.action == action))
        answers(battle, step)
        assert (deed in log(battle)) != barred


@pytest.mark.parametrize("name", ["special-feature", "lustrian-jungle"])
def test_the_flying_general_fights_in_most_battles(name):
    stories = [log(play_out(Game.start(load_scenario(name), seed)).battle) for seed in range(4)]
    assert sum("Captain on Pegasus charges" in story for story in stories) >= 2


def test_a_marching_column_forms_a_line():
    battle = battle_of(OLD, [unit(20, 12, count=30, files=4)])
    answers(battle, BeginMoves(0), ChooseMoves(0))
    line = regiment(battle, "a1")
    assert line.ranks <= line.abreast


def test_a_war_machine_deploys_behind_the_line():
    units = [{"name": "Men", "count": 10}, {"name": "Gun", "type": "war machine"}]
    forces = [{"roster": {"units": units}}, {"roster": {"units": units[:1]}}]
    game = Game.start(scenario_of(system=OLD, table=[72, 48], forces=forces), 1)
    game.advance()
    while game.pending.key == "deploy-unit":
        give(game, computer("quick")(game))
        game.advance()
    men, gun = regiments(game.battle, 0)
    assert gun.block.centre[1] < 2 < 10 < men.block.centre[1]
