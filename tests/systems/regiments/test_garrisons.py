"""A unit in a building: going in and out, shooting, and assaults."""

import pytest

from sim.engine.battle import Step
from sim.engine.errors import Refused
from sim.engine.game import Game
from sim.engine.goals import Area, Goals, Hold
from sim.engine.moments import Displaced, OfferGarrison, TableLaid
from sim.engine.offers import Answer
from sim.engine.queries.rulings import Garrison, Garrisons
from sim.engine.table.legality import faults
from sim.files.rosters import read_roster
from sim.home import ROSTERS
from sim.players.computer import take_decision
from sim.systems.regiments.buildings import inside
from sim.systems.regiments.charges import Charge, Declare, approaches, why_not_charge_at
from sim.systems.regiments.garrisons import why_not_enter
from sim.systems.regiments.melee import Fight
from sim.systems.regiments.movement import ChooseMoves
from sim.systems.regiments.shooting import aim
from sim.systems.regiments.units import Mark, dressed, models_of, regiment
from tests.regiments import EIGHTH, OLD, battle_of, log, mark, play, unit
from tests.tables import piece, running, scenario_of

TOWER = piece("tower", "building", [17, 20, 23, 26], floors=2)
both = pytest.mark.parametrize("system", [OLD, EIGHTH])


def held(system, attackers, **garrison):
    battle = battle_of(system, attackers, [unit(50, 40, 180, **{"count": 20} | garrison)], [TOWER])
    within = inside(battle, regiment(battle, "b1"), battle.terrain["tower"])
    battle.note("", *dressed(battle, within))
    return battle


def assaulted(system, **garrison):
    battle = held(system, [unit(20, 17, count=20, equipment=["standard"])], **garrison)
    (way,) = approaches(battle, regiment(battle, "a1"))
    play(battle, Charge("a1", "b1", int(way.face)), dice=(3, 3))
    mark(battle, "a1", Mark.CHARGED, 1)
    return battle


def assert_legal(battle):
    assert not [cause for _, cause in faults(battle)]
    for garrison in battle.gather(Garrisons()):
        shape = battle.terrain[garrison.building].shape
        assert all(shape.holds(battle.models[id].at) for id in garrison.models)


@both
def test_a_unit_walks_in_and_stands_inside(system):
    battle = battle_of(system, [unit(20, 16, count=20)], terrain=[TOWER])
    play(battle, ChooseMoves(0), answers=[Answer("enter tower", "a1-3")])
    assert battle.gather(Garrisons()) == [Garrison("tower", 0, regiment(battle, "a1").members)]
    assert_legal(battle)


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (unit(20, 15.9), "beyond"),
        (unit(20, 15, 180), "front arc"),
        (unit(20, 18, type="heavy cavalry"), "only infantry"),
        (unit(20, 18, count=60, files=10), "it has room for"),
    ],
)
def test_why_a_unit_may_not_enter(entry, reason):
    battle = battle_of(OLD, [entry], terrain=[TOWER])
    assert reason in why_not_enter(battle, regiment(battle, "a1"), battle.terrain["tower"])


def test_it_does_not_enter_after_a_march_or_beside_another():
    battle = battle_of(OLD, [unit(20, 19)], terrain=[TOWER])
    mark(battle, "a1", Mark.MARCHED)
    assert "marched" in why_not_enter(battle, regiment(battle, "a1"), battle.terrain["tower"])
    battle = held(OLD, [unit(20, 18)])
    assert "hold it" in why_not_enter(battle, regiment(battle, "a1"), battle.terrain["tower"])


@both
def test_it_leaves_to_within_two_inches(system):
    battle = held(system, [unit(5, 5)])
    game, ensign = play(battle, ChooseMoves(1)), regiment(battle, "b1").ensign
    with pytest.raises(Refused, match='within 2"'):
        game.answer(Answer("leave", ensign, ((20, 30.1),), 0))
    game.answer(Answer("leave", ensign, ((20, 29.9),), 0))
    game.advance()
    assert not battle.gather(Garrisons())
    assert {model.z for model in models_of(battle, regiment(battle, "b1"))} == {0}
    assert_legal(battle)


@both
@pytest.mark.parametrize("at", [(20, 10, 0), (20, 36, 180), (8, 23, 90)])
def test_five_a_floor_shoot_all_round_and_are_in_hard_cover(system, at):
    battle = held(system, [unit(*at, equipment=["warbow"])], equipment=["warbow"])
    outside, garrison = regiment(battle, "a1"), regiment(battle, "b1")
    ((models, shots),) = aim(battle, garrison, outside).shots
    assert (len(models), shots.need) == (10, 4)
    assert {shots.need for _, shots in aim(battle, outside, garrison).shots} == {6}


def test_a_garrison_cannot_charge_or_flee_and_one_unit_assaults_it():
    battle = held(EIGHTH, [unit(20, 17), unit(14, 23, 90)])
    assert why_not_charge_at(battle, regiment(battle, "b1"), regiment(battle, "a1"))
    play(battle, Declare("a1", "b1", 0))
    assert "Men hold." in log(battle)
    assert "only one" in why_not_charge_at(battle, regiment(battle, "a2"), regiment(battle, "b1"))


def blows(system, wounds):
    """Ten attacks, of which so many wound. Nobody replaces the fallen in The Old World."""
    return [*[4] * wounds, *[1] * (10 - wounds), *[4] * wounds, *[1] * 10]


@both
def test_a_drawn_assault_steps_back_whatever_its_ranks_and_standard(system):
    battle = assaulted(system)
    play(battle, Fight(("a1", "b1")), dice=blows(system, 0))
    assert "drawn, 0 to 0" in log(battle)
    assert regiment(battle, "a1").front == pytest.approx((20, 19))
    assert_legal(battle)


@both
def test_a_garrison_is_steadfast(system):
    battle = assaulted(system)
    play(battle, Fight(("a1", "b1")), dice=[*blows(system, 5), 3, 4])
    assert "5 to 0" in log(battle)
    assert regiment(battle, "a1").front == pytest.approx((20, 19))
    assert [len(each.models) for each in battle.gather(Garrisons())] == [15]
    assert_legal(battle)


@both
def test_attackers_who_break_it_may_enter_and_do_not_pursue(system):
    battle = assaulted(system)
    play(battle, Fight(("a1", "b1")), dice=[*blows(system, 1), 4, 4, 1, 1], answers=["enter"])
    assert regiment(battle, "b1").fleeing
    assert regiment(battle, "b1").block.centre[1] > 26
    assert [each.side for each in battle.gather(Garrisons())] == [0]
    assert_legal(battle)


def test_a_garrison_forms_up_when_the_referee_takes_its_building():
    class Tell(Step):
        async def run(self, battle):
            await battle.fire(Displaced(()))

    battle = held(OLD, [unit(5, 5)])
    battle.record("", "", removed=[battle.terrain["tower"]])
    running(battle, Tell()).step()
    assert not battle.gather(Garrisons())
    assert_legal(battle)


def watchtower(system, seed, posted=True):
    """The second side may garrison a tower, and whoever holds it wins."""
    forces = [
        {"roster": read_roster(ROSTERS / f"{n}.toml")} for n in ("orcs-and-goblins", "empire")
    ]
    tower = piece("tower", "building", [33, 21, 39, 27], floors=3)
    scenario = scenario_of(system=system, table=[72, 48], forces=forces, terrain=[tower])

    async def offer(battle, _):
        await battle.fire(OfferGarrison(1, "tower", 20))

    def goals(battle, _):
        area = Area(battle.terrain["tower"].footprint, 48)
        yield Hold(id="tower", name="the tower", area=area, by="nearest", wins=True)

    if posted:
        scenario.hooks.on(TableLaid, offer)
    scenario.hooks.answer(Goals, goals)
    return Game.start(scenario, seed)


def test_a_posted_garrison_is_small_core_infantry_and_stays_for_a_round():
    game = watchtower(OLD, 1)
    game.advance()
    assert [offer.label for offer in game.pending.open()][:-1] == ["Crossbowmen", "Archers"]
    game.answer(Answer("garrison b4"))
    for round, may in ((1, False), (2, True)):
        battle = game.battle.copy()
        battle.note("", battle.clock.but(round=round, side=1))
        decision = play(battle, ChooseMoves(1)).pending
        assert bool(decision.offer("leave", regiment(battle, "b4").ensign)) == may


def played(game, players):
    while not game.over:
        if game.pending:
            assert_legal(game.battle)
            take_decision(game, players[game.pending.side])
        else:
            game.step()
    return log(game.battle)


@both
def test_the_computer_enters_a_building_that_pays_and_assaults_one_that_is_held(system):
    assert " enter " in played(watchtower(system, 1, posted=False), ("quick", "quick"))
    assert " to assault " in played(watchtower(system, 1), ("quick", "quick"))


@both
def test_random_play_about_a_garrison_stays_legal(system):
    played(watchtower(system, 2), ("quick", "random"))
