"""The computer's Trench Crusade: its odds against the dice, and positions with one right answer."""

from collections import Counter
from dataclasses import dataclass

import pytest

from sim.engine.dice import Dice
from sim.engine.game import Game
from sim.engine.goals import Area, Avoid, Dangers, Goals, Leave
from sim.engine.offers import Answer, Option
from sim.engine.parts import CASUALTY, ESCAPED
from sim.engine.queries.advice import Worth
from sim.engine.queries.rulings import Actions, Bars
from sim.files.scenarios import load_scenario
from sim.geometry.bases import Footprint
from sim.players.computer import computer, give, take_decision
from sim.players.games.trench_crusade import charts
from sim.players.games.trench_crusade.scene import Scene
from sim.players.quick import Quick
from sim.systems.trench_crusade.activation import NextGo
from sim.systems.trench_crusade.armoury import Battlekit
from sim.systems.trench_crusade.attacks import Attack
from sim.systems.trench_crusade.hooks import Action
from sim.systems.trench_crusade.melee import Fight
from sim.systems.trench_crusade.shooting import Shoot
from tests.tables import piece
from tests.trenches import BASE, do, man, skirmish

ROLLS = 2500
SPENT = {"activated": 1}
FAR = [man(44 - 2 * n, 47, "club", marks=SPENT) for n in range(4)]
"""The first is their Leader."""
NO_RETREAT = {"cursed-relics": {"carriers-retreat": False}}
both = pytest.mark.parametrize("player", ["quick", "strong"])


def frequencies(battle, step):
    """How often the step leaves b1 Out of Action, and Down."""
    found = Counter()
    for seed in range(ROLLS):
        twin = battle.copy()
        twin.note("", twin.models["a1"].marked("active"))
        twin.agenda, twin.dice = (step,), Dice(seed)
        Game(twin).advance()
        found["out"] += twin.models["b1"].where == CASUALTY
        found["down"] += twin.models["b1"].has("down")
    return found["out"] / ROLLS, found["down"] / ROLLS


@pytest.mark.parametrize(
    ("gun", "target"),
    [
        ("rifle", man(10, 26)),
        ("sniper rifle", man(10, 20, "standard armour", abilities=["stealth"])),
        ("flamethrower", man(10, 17, "reinforced armour")),
        ("shotgun", man(10, 20, abilities=["hymn"])),
    ],
)
def test_the_odds_of_a_shot_from_an_aura_are_those_of_the_dice(gun, target):
    crater = piece("hole", "crater", [8, 24, 12, 28])
    game = skirmish([man(10, 10, gun, ranged=2)], [target, *FAR], [crater], relics=[(8, 10)])
    battle = game.battle
    rolled = frequencies(battle, Shoot("a1", "b1", gun))
    attack = Attack(battle.models["a1"], battle.models["b1"], Battlekit.book()[gun])
    assert attack.injury_odds(attack.dice(battle).total)[:2] == pytest.approx(rolled, abs=0.03)

    scene = Scene(Quick().view(game), 0, thorough=True)
    lines, chart = scene.present, charts.shots(2, (Battlekit.book()[gun],))
    charted = chart[lines.inches[0, 0], lines.lost_on_them[0, 0], scene.warbands.armours[1]]
    assert charted[:2] == pytest.approx(rolled, abs=0.03)


def test_the_odds_of_a_blow_in_an_aura_are_those_of_the_dice():
    foe = man(10, 11.5, "club", "shield", abilities=["fear", "tough"])
    battle = skirmish([man(10, 10, "great sword", melee=2)], [foe, *FAR], relics=[(8, 10)]).battle
    attack = Attack(
        battle.models["a1"], battle.models["b1"], Battlekit.book()["great sword"], melee=True
    )
    odds = attack.injury_odds(attack.dice(battle).total)
    assert odds[:2] == pytest.approx(frequencies(battle, Fight("a1", "b1")), abs=0.03)
    assert odds.down > 0.3


def go(game, player="quick", face=None):
    """What the first side does until the enemy or nobody is asked. Every die may show one face."""
    if face:
        game.battle.dice = Dice(0, typed=(face,) * 200)
    given = []
    while game.pending and game.pending.side == 0:
        given.append(computer(player)(game))
        give(game, given[-1])
        game.advance()
    return given


def verbs(choices):
    return [choice.answer.offer.split()[0] for choice in choices]


@both
def test_it_fetches_a_relic_and_leaves_it_in_the_enemy_s_half_though_its_dash_fails(player):
    game = skirmish([man(10, 20, "club")], FAR, relics=[(10, 24)])
    first, *_ = go(game, player, face=1)
    assert (first.answer.offer, first.reason) == ("move", "fetching Relic 1")
    assert game.battle.markers["relic-1"].at[1] > 24


@both
def test_it_shoots_before_it_picks_a_relic_up(player):
    game = skirmish([man(10, 23.5)], [*FAR, man(18, 24)], relics=[(10, 24)])
    assert verbs(go(game, player, face=1))[:3] == ["shoot", "pick-up", "move"]


@both
def test_it_hunts_the_carrier_before_a_nearer_enemy(player):
    game = skirmish([man(10, 10)], [*FAR, man(10, 16), man(18, 14)], relics=["b6"])
    attack = next(c for c in go(game, player) if c.answer.offer.startswith(("shoot", "charge")))
    assert (attack.answer.offer.split()[1], attack.reason) == ("b6", "hunting the carrier")


def test_it_escorts_a_carrier():
    ours = [man(10, 20, "club"), man(14, 28, marks=SPENT)]
    assert computer("quick")(skirmish(ours, FAR, relics=["a2"])).reason == "escorting S 2"


@both
def test_it_hands_a_relic_on_to_a_friend_who_has_yet_to_go(player):
    ours = [man(10, 22, "club", marks={"active": 1}), man(12, 29, "club")]
    game = skirmish(ours, FAR, relics=["a1"], round=3)
    game.battle.dice = Dice(0, typed=(1,) * 200)
    carrier = {"a1"}
    while game.pending:
        take_decision(game, player)
        game.advance()
        carrier.add(game.battle.markers["relic-1"].carrier)
    assert "a2" in carrier
    assert game.battle.markers["relic-1"].at[1] > 34


@both
def test_it_ends_the_game_with_a_relic_in_hand_in_the_enemy_s_half(player):
    game = skirmish([man(10, 20, "club")], FAR, relics=[(10, 20.5)], round=4)
    go(game, player, face=1)
    assert game.battle.markers["relic-1"].carrier == "a1"
    assert game.battle.models["a1"].at[1] > 24


@both
def test_it_guards_a_relic_that_the_enemy_would_take_back_at_the_last(player):
    theirs = [*FAR, man(10, 30 + BASE, "club")]
    game = skirmish([man(10, 25, "rifle")], theirs, relics=[(10, 30)], round=4)
    go(game, player, face=1)
    assert game.pending.offer("pick-up relic-1", "b5") is None


def test_it_spends_blood_to_stop_the_dash_that_would_score():
    theirs = [*FAR, man(10, 28, "club", marks={"blood": 2, "moved": 1})]
    game = skirmish([man(40, 5, marks=SPENT)], theirs, relics=["b5"], round=4)
    do(game, "dash", "b5", (10, 22))
    assert computer("quick")(game).answer.offer == "all"


@both
def test_a_leader_does_not_run_out_alone_before_a_machine_gun(player):
    leader = man(24, 11, "submachine gun", "sword", ranged=2, melee=2, abilities=["tough"])
    ours = [leader, man(20, 11), man(28, 11), man(32, 11)]
    gunner = man(24, 40, "machine gun", ranged=1, armour=-2, abilities=["strong"])
    theirs = [man(5, 47, "club"), gunner]
    game = skirmish(ours, theirs, relics=[(24, 24), (34, 24)])
    assert computer(player)(game).answer.model != "a1"


@both
def test_a_leader_on_its_own_stays_behind_its_wall_under_machine_guns(player):
    leader = man(24, 11, "pistol", "sword")
    guns = [man(22 + 4 * n, 34, "machine gun", ranged=2) for n in range(2)]
    wall = piece("wall", "wall", [18, 12, 30, 13])
    game = skirmish([leader, man(5, 2, marks=SPENT)], [FAR[0], *guns], [wall])
    go(game, player, face=6)
    assert game.battle.models["a1"].at[1] < 12


def test_it_deploys_and_spreads_for_all_five_objectives():
    hold = ["rules.hold-objective.objective=ruin", "rules.hold-objective.within=1"]
    game = Game.start(load_scenario("benchmarks/scenarios/ruins.toml", hold), 1)
    game.advance()
    while not game.battle.clock.round:
        take_decision(game, "quick")
        game.advance()
    for side in (0, 1):
        assert len(set(game.intent(side).jobs.values()) - {"hunt", "shoot"}) == 5
        assert {int(model.at[0] // 16) for model in game.battle.side(side)} == {0, 1, 2}


@both
def test_it_steps_up_to_an_objective_that_it_would_tie_for(player):
    rules = {"hold-objective": {"objective": "ruin", "within": 1}}
    ruin = piece("mill", "ruin", [20, 20, 26, 26])
    ours = [man(23, 15, "club"), man(21, 19, marks=SPENT)]
    game = skirmish(ours, [man(23, 27, marks=SPENT)], [ruin], rules=rules, round=4)
    go(game, player, face=1)
    assert game.battle.models["a1"].footprint.within(1, game.battle.terrain["mill"].footprint)


@dataclass(frozen=True)
class Pray(Action):
    async def perform(self, battle, model):
        battle.record("pray", "It prays.", model.marked("prayed"))


@dataclass(frozen=True)
class Slip(Action):
    async def perform(self, battle, model):
        battle.record("slip", "It slips away.", model.but(where=ESCAPED))


def with_hooks(ours, theirs, *answers):
    game = skirmish(ours, theirs, steps=[NextGo(0)])
    for query, provider in answers:
        game.battle.scenario.hooks.answer(query, provider)
    game.advance()
    return game


@both
def test_it_takes_a_designer_s_action_that_has_a_worth(player):
    def offers(battle, query):
        if not query.model.has("prayed"):
            yield Option("pray", "Pray", Pray(query.model.id))

    worth = Worth, lambda battle, query: [0.2] * (query.offer == "pray")
    game = with_hooks([man(10, 10)], [man(10, 20)], (Actions, offers), worth)
    done = verbs(go(game, player))
    assert done[0] == "pray"
    assert "shoot" in done


@both
@pytest.mark.parametrize(
    ("barred", "left"), [(("move", "dash", "charge"), "shoot"), (("shoot",), "charge")]
)
def test_it_makes_the_best_of_what_a_designer_s_bars_leave(player, barred, left):
    bars = Bars, lambda battle, query: ["is cursed"] * (query.action in barred)
    done = verbs(
        go(with_hooks([man(10, 10, "rifle", "sword", melee=1)], [man(10, 15)], bars), player)
    )
    assert left in done
    assert not set(barred) & set(done)


def test_it_leaves_by_an_exit_that_wins_and_keeps_out_of_a_fire():
    gate = Area(Footprint((10, 20), 1))
    leave = Leave(id="gate", name="the gate", wins=True, when="at-once", area=gate, offer="slip")

    def offers(battle, query):
        if query.model.footprint.within(0, gate.ground):
            yield Option("slip", "Slip away", Slip(query.model.id))

    goals = Goals, lambda battle, query: [leave] * (query.side == 0)
    game = with_hooks([man(10, 14, "club")], FAR, (Actions, offers), goals)
    go(game)
    assert game.battle.models["a1"].where == ESCAPED

    fire = Avoid("the fire", Area(Footprint((10, 20), 6)), lost=0.9)
    game = with_hooks([man(10, 10, "club")], [man(10, 47, "club")], (Dangers, lambda *_: [fire]))
    go(game, face=1)
    assert game.battle.models["a1"].footprint.gap(fire.area.ground) > 0


def test_it_thinks_again_when_a_person_has_taken_its_model_elsewhere():
    game = skirmish([man(10, 14, "club")], FAR, relics=[(10, 24), (22, 14)])
    first = computer("quick")(game)
    game.answer(Answer("move", "a1", ((6, 10),)), intent=first.intent)
    game.advance()
    assert game.pending.allows(computer("quick")(game).answer)
