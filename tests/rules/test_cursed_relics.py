"""Each clause of Cursed Relics, at its boundary."""

import math
from contextlib import suppress
from itertools import combinations
from random import Random

import pytest
import shapely

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.engine.parts import CASUALTY
from sim.engine.queries.display import Standing, Zones
from sim.engine.referee import Ruling
from sim.engine.table.legality import faults
from sim.engine.turns import EndRound, EndTurn
from sim.files.opening import open_game
from sim.files.scenarios import load_scenario
from sim.geometry.bases import Base
from sim.players.computer import play_out, take_decision
from sim.rules.cursed_relics.orders import ORDERS, SecretOrder, order_of
from sim.rules.cursed_relics.scoring import awards
from sim.systems.trench_crusade.activation import Initiative
from sim.systems.trench_crusade.morale import MoraleCheck
from sim.systems.trench_crusade.rolls import Nerve
from tests.tables import piece, rules_named
from tests.trenches import (
    BASE,
    JUST,
    do,
    man,
    offered,
    play,
    reasons,
    refused,
    rolls,
    scenario,
    skirmish,
)

FAR = [man(45, 45)]
DOWN = {"down": 1}
ON = {"cursed-relics": {}}


def placing(ours=FAR, theirs=FAR, rules=ON, **more):
    """A new game in which side 1 has won the roll to place the first relic."""
    game = Game.start(scenario(ours, theirs, rules, **more), 0)
    play(game, 3, 3, 2, 5)
    return game


def deploying(ours, theirs, **more):
    """Relics lie at 6, 16, 26 and 36; side 0 has won the choice of zone."""
    game = placing(ours, theirs, **more)
    for x in (6, 16, 26):
        do(game, "place", None, (x, 24))
    do(game, "place", None, (36, 24), dice=(6, 1))
    return game


def named(game):
    return rules_named(game.battle)


def test_relics_place_in_turn_on_the_line_more_than_six_apart():
    game = placing(terrain=[piece("mill", "ruin", [30, 22, 34, 26])])
    assert game.pending.side == 1
    refused(game, "on the centre line", "place", None, (10, 24 + JUST))
    refused(game, "off the table", "place", None, (BASE / 2 - JUST, 24))
    refused(game, "Mill, which is impassable", "place", None, (30 - BASE / 2 + JUST, 24))
    do(game, "place", None, (10, 24))
    assert game.pending.side == 0
    refused(game, '6" from Relic 1, and must be over 6"', "place", None, (16 + BASE, 24))
    do(game, "place", None, (16 + BASE + JUST, 24))
    do(game, "place", None, (30 - BASE / 2, 24))
    do(game, "place", None, (40, 24), dice=(1, 2))
    assert (len(game.battle.markers), game.pending.key) == (4, "zone")
    assert "relics.place" in named(game)


def test_a_spot_that_leaves_no_room_for_the_rest_is_refused():
    game = placing(table=[24, 48])
    refused(game, "no room for the other 3 relics", "place", None, (4, 24))
    do(game, "place", None, (1, 24))


@pytest.mark.parametrize("seed", range(6))
def test_exactly_the_legal_stretches_are_lit(seed):
    rng = Random(seed)
    west = rng.uniform(3, 20)
    game = placing(table=[31, 48], terrain=[piece("mill", "ruin", [west, 23, west + 2, 26])])
    for _ in range(4):
        game.advance()
        offer = game.pending.offers[0]
        for x in (rng.uniform(0, 31) for _ in range(150)):
            lit = offer.region.distance(shapely.Point(x, 24)) < 1e-9
            assert lit == game.pending.allows(Answer("place", None, ((x, 24),)))
        game.answer(offer.nearest(None, (rng.uniform(0, 31), 24)))
    assert len(game.battle.markers) == 4


def place_all(scenario, seed, player):
    game = Game.start(scenario, seed)
    game.advance()
    while game.pending.key in ("place-terrain", "place-relic"):
        take_decision(game, player)
        game.advance()
    return list(game.battle.markers.values())


@pytest.mark.parametrize("player", ["quick", "random"])
@pytest.mark.parametrize("setting", ["relics=6", "relics=7", "apart=10", "base=100mm"])
def test_every_relic_finds_a_place_in_the_bundled_game(setting, player):
    loaded = load_scenario("cursed-relics", [f"rules.cursed-relics.{setting}"])
    for seed in range(1, 7):
        assert len(place_all(loaded, seed, player)) == loaded.rules[0].relics


@pytest.mark.parametrize("seed", range(60))
def test_as_many_relics_as_loading_accepts_all_find_a_place(seed):
    """On a line that is full, where every spot is at the very end of a lit stretch."""
    rng = Random(seed)
    width = rng.choice([24, 48, rng.uniform(12, 72)])
    options = {"apart": rng.choice([0, 6, 10, rng.uniform(0, 9)]), "base": rng.choice([1, "25mm"])}
    west = rng.uniform(1, width - 5)
    walls = [piece("mill", "ruin", [west, 22, west + rng.uniform(0.1, 4), 25])] * (seed % 2)
    layout = rng.choice(["file", "seeded", "players"])
    for number in range(20, 0, -1):
        rules = {"cursed-relics": options | {"relics": number}}
        with suppress(BadInput):
            loaded = scenario(FAR, FAR, rules, table=[width, 48], terrain=walls, layout=layout)
            break
    laid = place_all(loaded, seed, rng.choice(["quick", "random"]))
    assert len(laid) == number
    for first, second in combinations(laid, 2):
        assert first.footprint.gap(second.footprint) > options["apart"]
    assert all(relic.footprint.on_table(loaded.table) for relic in laid)


def test_terrain_that_is_laid_in_play_leaves_room_for_the_relics():
    mill = piece("mill", "ruin", [2, 2, 20, 5])
    game = Game.start(scenario(FAR, FAR, ON, table=[24, 48], terrain=[mill], layout="players"), 0)
    game.advance()
    refused(game, "no room for 4 relics", "place", None, (12, 24))
    do(game, "place", None, (12, 30), dice=(1, 2))


def test_a_relic_that_is_wider_than_the_table_is_deep_is_refused():
    with pytest.raises(BadInput, match="room for 0 relics"):
        scenario(FAR, FAR, {"cursed-relics": {"base": 12, "relics": 1}}, table=[48, 11])


def test_a_wide_relic_stays_on_the_table_with_a_carrier_at_its_edge():
    game = skirmish([man(3, 3)], FAR, relics=[(3, 4)])
    game.battle.note("", game.battle.markers["relic-1"].but(base=Base.round_mm(100)))
    do(game, "pick-up relic-1")
    do(game, "move", "a1", (0.5, 0.5))
    assert game.battle.markers["relic-1"].carrier == "a1"
    assert not list(faults(game.battle))


@pytest.mark.parametrize("name", ["cursed-relics", "relic-wood"])
def test_relics_burden_forbids_a_retreat_in_the_bundled_games(name):
    rules = {"cursed-relics": load_scenario(name).source["rules"]["cursed-relics"]}
    game = skirmish([man(10, 10)], [man(11.5, 10)], relics=["a1"], rules=rules)
    refused(game, "carrying a relic", "retreat", "a1", (6, 10))


def test_a_scenario_that_does_not_say_lets_a_carrier_retreat():
    assert "retreat" in offered(skirmish([man(10, 10)], [man(11.5, 10)], relics=["a1"]))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("relics=9", "room for 7 relics"),
        ("apart=20", "room for 3 relics"),
        ('base="20x20mm"', "not round"),
        ("aura=-1", "the least is 0"),
    ],
)
def test_options_that_cannot_be_played_are_refused(setting, message):
    with pytest.raises(BadInput, match=message):
        load_scenario("cursed-relics", [f"rules.cursed-relics.{setting}"])


def test_relics_deploy_one_each_from_the_side_that_chose_its_zone():
    game = deploying([man(0, 0, count=3)], FAR)
    assert (game.pending.key, game.pending.side) == ("zone", 0)
    do(game, "north", None)
    refused(game, "wholly", "deploy a1", None, (10, 36 + BASE / 2 - JUST))
    do(game, "deploy a1", None, (10, 36 + BASE / 2))
    do(game, "deploy b1", None, (10, 12 - BASE / 2))
    do(game, "deploy a2", None, (20, 40))
    assert game.pending.side == 0
    assert "relics.deploy" in named(game)
    game.battle.note("", game.battle.markers["relic-1"].moved((6, 20)))
    assert points(game, "relics.score-half") == (1, 0)  # The enemy's half is now the south.


def infiltrating(enemy_at=(20, 47)):
    ours = [man(0, 0, abilities=["infiltrator"]), man(0, 0, name="Other")]
    game = deploying(ours, FAR, terrain=[piece("wall", "ruin", [2, 38, 40, 39])])
    do(game, "south", None)
    assert offered(game, None) == ["deploy a2"]
    do(game, "deploy a2", None, (5, 5))
    do(game, "deploy b1", None, enemy_at)
    return game


def test_relics_infiltrate_keeps_eight_inches_from_them():
    game = infiltrating()
    refused(game, '7.999" from Relic 2', "deploy a1", None, (16, 32 + BASE - JUST))
    refused(game, "would see it", "deploy a1", None, (44, 44))
    do(game, "deploy a1", None, (16, 32 + BASE))
    assert "relics.infiltrate" in named(game)


def test_an_infiltrator_keeps_eight_inches_from_enemies_and_its_lit_ground_is_legal():
    game = infiltrating((20, 43))
    refused(game, "from N", "deploy a1", None, (20, 35 - BASE + JUST))
    offer, rng = game.pending.offers[0], Random(1)
    assert offer.region.intersects(shapely.Point(10, 35))
    assert all(game.pending.allows(offer.sample(None, rng)) for _ in range(200))


@pytest.mark.parametrize(
    ("ours", "dice", "chooser"), [(1, (), 0), (3, (), 1), (2, (4, 4, 1, 2), 1)]
)
def test_relics_first_turn(ours, dice, chooser):
    men = [man(3 + 3 * n, 5) for n in range(ours)]
    game = skirmish(men, [man(40, 45), *FAR], relics=[], steps=[Initiative()])
    play(game, *dice)
    assert (game.pending.key, game.pending.side) == ("initiative", chooser)
    assert "relics.first-turn" in named(game)


def test_relics_pick_up_needs_base_contact_and_takes_one():
    game = skirmish([man(10, 24 - BASE - JUST)], FAR, relics=[(10, 24)])
    refused(game, '0.001" from base contact', "pick-up relic-1")
    game = skirmish([man(10, 24 - BASE)], FAR, relics=[(10, 24), (10, 22.1)])
    do(game, "pick-up relic-1")
    refused(game, "already carrying", "pick-up relic-2")
    do(game, "move", "a1", (10, 28))
    assert (game.battle.markers["relic-1"].at, game.battle.markers["relic-2"].carrier) == (
        (10, 28),
        None,
    )
    assert "relics.pick-up" in named(game)


@pytest.mark.parametrize(
    ("enemy", "reason"),
    [
        (man(10, 25 + BASE), "guards it"),
        (man(10, 25 + BASE + JUST), ""),
        (man(10, 25 + BASE, marks=DOWN), ""),
        (man(10, 23 - 2 * BASE, marks=DOWN), "in melee"),
        (man(10, 23 - 2 * BASE - JUST), ""),
    ],
)
def test_a_guarded_relic(enemy, reason):
    """relics.guarded"""
    game = skirmish([man(10, 24 - BASE)], [enemy], relics=[(10, 24)])
    if reason:
        refused(game, reason, "pick-up relic-1")
    else:
        do(game, "pick-up relic-1")


def test_a_carrier_only_moves_and_dashes():
    """relics.burden"""
    game = skirmish([man(10, 20, abilities=["bless"])], [man(10, 26)], relics=["a1"])
    assert offered(game) == ["move", "dash", "wait"]
    for action in ("shoot", "charge", "fight", "bless"):
        refused(game, "carrying a relic", action)


@pytest.mark.parametrize("allowed", [True, False])
def test_an_option_says_whether_a_carrier_retreats(allowed):
    rules = {"cursed-relics": {"carriers-retreat": allowed}}
    game = skirmish([man(10, 20)], [man(10, 21)], relics=["a1"], rules=rules)
    assert ("retreat" in offered(game)) == allowed


def test_a_carrier_strikes_no_free_blow():
    game = skirmish([man(10, 20)], [man(10, 21)], relics=["b1"])
    do(game, "retreat", "a1", (10, 15))
    assert not rolls(game)


@pytest.mark.parametrize(("injury", "drops"), [((3, 3), False), ((3, 4), True), ((4, 5), True)])
def test_relics_drop_when_the_carrier_falls(injury, drops):
    game = skirmish([man(10, 10)], [man(10, 20), *FAR], relics=["b1"])
    do(game, "shoot b1 rifle", dice=(3, 4, *injury))
    if drops:
        assert game.pending.side == 1
        refused(game, "base contact", "put", None, (10, 20 - BASE - 0.02))
        refused(game, "base contact", "put", None, (10, 20))
        do(game, "put", None, (10, 20 - BASE))
        assert game.battle.markers["relic-1"].at == pytest.approx((10, 20 - BASE), abs=JUST)
    assert (game.battle.markers["relic-1"].carrier is None) == drops
    assert ("relics.drop" in named(game)) == drops


def test_with_no_room_beside_its_carrier_a_relic_goes_as_near_as_it_can():
    walls = [piece("w", "ruin", [6, 18.5, 9.4, 23]), piece("e", "ruin", [10.6, 18.5, 14, 23])]
    theirs = [man(10, 20), man(10, 21), man(10, 19, marks=DOWN)]
    game = skirmish([man(10, 10)], theirs, walls, relics=["b1"])
    do(game, "shoot b1 rifle", dice=(3, 4, 3, 4))
    relic = game.battle.markers["relic-1"]
    assert 1.9 < math.dist(relic.at, (10, 20)) <= 1 + BASE  # Just past one of its neighbours.
    solids = [*game.battle.on_table(), *game.battle.terrain.values()]
    assert not any(relic.footprint.overlaps(solid.footprint) for solid in solids)


def test_a_redeployed_carrier_leaves_its_relic_behind():
    game = skirmish([man(10, 20)], FAR, relics=["a1"])
    game.interject(Ruling("It is moved.", (game.battle.models["a1"].moved((30, 40)),)))
    refused(game, "base contact", "put", None, (30, 40 + BASE))
    do(game, "put", None, (10, 20 + BASE))
    assert game.battle.markers["relic-1"].carrier is None
    assert "relics.drop-redeploy" in named(game)


def test_a_carrier_that_the_referee_downs_drops_its_relic():
    game = skirmish([man(10, 20)], FAR, relics=["a1"])
    game.interject(Ruling("It is Down.", (game.battle.models["a1"].marked("down"),)))
    assert game.pending.key == "drop-relic"


def test_relics_set_down_even_after_a_failed_dash_and_pass_on():
    game = skirmish([man(10, 20), man(10, 20 + 2 * BASE)], FAR, relics=["a1"])
    do(game, "dash", "a1", (14, 20), dice=(6, 3, 3))
    do(game, "put", None, (10 + BASE, 20))
    do(game, "wait", "b1")
    do(game, "move", "a2", (11.4, 20.85))
    do(game, "pick-up relic-1", "a2")
    do(game, "end", None)
    do(game, "keep", None)
    assert game.battle.markers["relic-1"].carrier == "a2"
    assert "relics.set-down" in named(game)


@pytest.mark.parametrize("apart", [1.1, 1.5, 1.9])
def test_a_relic_set_down_against_a_friend_can_be_picked_up_without_a_move(apart):
    game = skirmish([man(10, 20), man(10, 20 + apart)], FAR, relics=["a1"])
    do(game, "wait")
    against = game.pending.offer("put").nearest(None, (10.01, 20 + apart))
    do(game, "put", None, *against.path)
    do(game, "wait", "b1")
    assert "pick-up relic-1" in offered(game, "a2")


AURA = ["−1 cursed aura"]


@pytest.mark.parametrize(
    ("gap", "aura", "modifiers"), [(3, 3, AURA), (3 + JUST, 3, []), (4, 4, AURA), (4 + JUST, 4, [])]
)
def test_relics_aura_reaches_three_inches(gap, aura, modifiers):
    rules = {"cursed-relics": {"aura": aura}}
    game = skirmish([man(10, 20)], [man(10, 28)], relics=[(10 + BASE + gap, 20)], rules=rules)
    assert reasons(game, "shoot b1 rifle") == modifiers


def test_the_aura_is_measured_from_a_carrier_s_base_and_drawn_round_it():
    for gap, modifiers in ((3, AURA), (3 + JUST, [])):
        game = skirmish([man(10, 20)], [man(10, 21 + BASE / 2 + gap, base=2)], relics=["b1"])
        assert reasons(game, "shoot b1 rifle") == modifiers
    [zone] = [zone for zone in game.battle.gather(Zones()) if zone.follows == "b1"]
    rim = zone.region.exterior.distance(shapely.Point(game.battle.models["b1"].at))
    assert rim == pytest.approx(4, abs=0.01)


def test_auras_do_not_stack_or_touch_injuries_or_morale():
    game = skirmish([man(10, 20)], [man(10, 23)], relics=[(8, 21), (12, 21)])
    do(game, "shoot b1 rifle", dice=(6, 3, 4, 1, 1))
    assert [roll.reasons for roll in rolls(game)] == [tuple(AURA), ()]
    assert "relics.aura" in named(game)
    play(skirmish([man(10, 20, marks=DOWN)], FAR, relics=[(8, 21)], steps=[MoraleCheck(0)]), 3, 4)


def test_a_dash_is_judged_where_it_starts():
    game = skirmish([man(10, 18)], FAR, relics=[(10, 24)])
    do(game, "dash", "a1", (10, 23), dice=(3, 4))
    assert "relics.aura" not in named(game)


def points(game, clause):
    return tuple(
        sum(award.points for award in awards(game.battle, side) if award.clause == clause)
        for side in (0, 1)
    )


def ended(relics, ours=None, theirs=None, dead=(), round=4, rules=None):
    ours, theirs = ours or [man(5, 5)], theirs or FAR
    game = skirmish(ours, theirs, relics=relics, rules=rules, steps=[EndRound()], round=round)
    game.battle.note("", *(game.battle.models[id].but(where=CASUALTY) for id in dead))
    game.step()
    if round == 4:
        game.step()
    return game


@pytest.mark.parametrize(
    ("ys", "scored"),
    [
        ([24, 24], (0, 0)),
        ([24 + JUST, 24], (1, 0)),
        ([24 - JUST, 24], (0, 1)),
        ([40, 23], (0, 0)),
        ([30, 30, 30, 2], (1, 0)),
    ],
)
def test_relics_score_turn(ys, scored):
    game = ended([(10 * n + 5, y) for n, y in enumerate(ys)], round=1)
    assert points(game, "relics.score-turn") == scored
    assert ("relics.score-turn" in named(game)) == any(scored)


def test_relics_score_half_counts_centres_carried_or_not():
    game = ended([(5, 24), (15, 24 + JUST), (25, 24 - JUST), "a1"], [man(35, 24 + JUST)])
    assert points(game, "relics.score-half") == (2, 1)
    assert "relics.score-half" in named(game)


@pytest.mark.parametrize(("short", "scored"), [(0, 2), (JUST, 0)])
def test_relics_score_edge_from_the_nearest_edge_of_marker_or_carrier(short, scored):
    game = ended([(5, 36 - BASE / 2 - short), "a1"], [man(20, 35 - short, base=2)])
    assert points(game, "relics.score-edge") == (scored, 0)
    assert points(game, "relics.score-half") == (2, 0)
    assert ("relics.score-edge" in named(game)) == bool(scored)


@pytest.mark.parametrize(
    ("size", "dead", "scored"),
    [(8, 1, 0), (8, 2, 1), (8, 3, 1), (8, 4, 2), (8, 6, 3), (8, 8, 4), (10, 2, 0), (10, 7, 2)],
)
def test_relics_score_kills_for_each_full_quarter(size, dead, scored):
    theirs = [man(3 + 3 * n, 45, marks=DOWN) for n in range(size)]
    game = ended([], theirs=theirs, dead=[f"b{size - n}" for n in range(dead)])
    assert points(game, "relics.score-kills") == (scored, 0)
    assert ("relics.score-kills" in named(game)) == bool(scored)


@pytest.mark.parametrize(("dead", "scored"), [("b1", 1), ("b2", 0)])
def test_relics_score_leader_only_out_of_action(dead, scored):
    game = ended([], theirs=[man(40, 45, marks=DOWN), *FAR], dead=[dead])
    assert points(game, "relics.score-leader") == (scored, 0)
    assert ("relics.score-leader" in named(game)) == bool(scored)


@pytest.mark.parametrize(("y", "scored"), [(24, (2, 2)), (24 - JUST, (0, 2))])
def test_relics_score_secret_for_no_enemy_carrier_in_one_s_half(y, scored):
    game = ended(["b1", (30, 5)], theirs=[man(10, y)])
    assert points(game, "relics.score-secret") == scored
    assert "relics.score-secret" in named(game)


def test_the_panel_leaves_out_the_sources_that_score_nothing():
    game = skirmish([man(10, 10)], [man(40, 45)], relics=[(24, 24)])
    assert game.battle.gather(Standing(0, 0))[2:] == ["No carrier here 2"]


def test_the_panel_shows_every_source_and_what_the_end_would_bring():
    men = [man(10, 40)], [man(40, 45), *FAR]
    game = skirmish(*men, relics=["a1"], steps=[EndRound()], round=4)
    game.battle.note("", game.battle.models["b1"].but(where=CASUALTY))
    assert game.battle.gather(Standing(0, 0))[1:] == [
        "8 VP if the game ended now",
        "Rounds 1 · Their half 1 · Their edge 1",
        "Kills 2 · Leader 1 · No carrier here 2",
    ]
    play(game)
    assert (game.battle.result.score, game.battle.result.winner) == ((8, 0), 0)


def test_equal_points_are_a_draw():
    assert ended([(5, 24)]).battle.result.winner is None


@pytest.mark.parametrize(("flight", "winner"), [("loses", 1), ("scores", 0)])
def test_relics_morale(flight, winner):
    rules = {"cursed-relics": {"flight": flight}}
    game = skirmish([man(5, 5)], FAR, relics=[(5, 40)], rules=rules, steps=[MoraleCheck(0)])
    game.battle.note("", Nerve(True, id="0"))
    play(game, 1, 1, 1)
    assert (game.battle.result.winner, game.battle.result.reason) == (winner, "morale")
    assert "relics.morale" in named(game)


@pytest.mark.parametrize(
    ("order", "relics", "dead", "scored"),
    [
        ("Procession", ["a1", "b1"], [], 2),
        ("Procession", [(10, 40), "b1"], [], 0),
        ("Procession", ["a1"], [], 3),  # With the secondary objective, and capped.
        ("Vigil", [(13 + BASE, 30), "b1"], [], 2),
        ("Vigil", [(13 + BASE + JUST, 30), "b1"], [], 0),
        ("Vendetta", ["b1"], ["b3"], 2),
        ("Vendetta", ["b1"], ["b2"], 0),
    ],
)
def test_secret_orders(order, relics, dead, scored):
    theirs = [man(40, 10, cost=99), man(40, 45, cost=10), man(45, 45, cost=50)]
    game = ended(relics, [man(10, 30)], theirs, dead)
    game.battle.note("", SecretOrder(order, id="0"))
    assert points(game, "relics.score-secret")[0] == scored


def test_an_order_is_hidden_from_the_other_player_human_or_computer():
    drawn = set()
    for seed in range(8):
        game = Game.start(scenario(FAR, FAR, {"cursed-relics": {"secret-orders": True}}), seed)
        game.advance()
        battle, order = game.battle, order_of(game.battle, 0)
        drawn.add(order.name)
        assert order_of(battle.seen_by(0), 0) is order
        assert order_of(battle.seen_by(1), 0) is order_of(game.fork(1, 5).battle, 0) is None
        assert order.name not in "".join(event.text for event in battle.events)
        assert battle.gather(Standing(0, 0))[2].startswith("Order (0 VP): ")
        for viewer in (1, None):
            assert battle.gather(Standing(0, viewer))[2] == "Order: secret"
    assert drawn == set(ORDERS)


def test_a_fulfilled_order_does_not_show_in_the_enemy_s_view_of_the_score():
    game = skirmish([man(10, 30)], FAR, relics=["a1"])
    game.battle.note("", SecretOrder("Procession", id="0"))
    own, spied = (game.battle.gather(Standing(0, viewer))[1][0] for viewer in (0, 1))
    assert (own, spied) == ("5", "4")


def test_the_living_forest_carries_relics_loose_and_held():
    wood = piece("oaks", "forest", [10, 20, 18, 28])
    rules = {"living-forest": {}}
    relics = ["a1", (16, 24)]
    game = skirmish([man(12, 24)], FAR, [wood], relics, rules, steps=[EndTurn()])
    play(game, 1, 0, 5)
    assert [(m.at, m.carrier) for m in game.battle.markers.values()] == [
        ((12, 29), "a1"),
        ((16, 29), None),
    ]


def test_a_whole_game_in_a_living_forest():
    woods = [piece(f"wood-{n}", "forest", [4 + 11 * n, 20, 11 + 11 * n, 27]) for n in range(4)]
    men = [man(0, 0, count=4)]
    game = Game.start(scenario(men, men, {**ON, "living-forest": {}}, terrain=woods), 4)
    battle = play_out(game).battle
    stirs = [event for event in battle.events if event.headline]
    assert len(stirs) == 4 * battle.clock.round == 16
    assert "living-forest.carry" in named(game)
    assert not list(faults(battle))


@pytest.mark.parametrize("setting", ['layout="seeded"', 'layout="players"', "swap=true"])
def test_other_layouts_play_through(setting):
    game = play_out(open_game("cursed-relics", 5, [setting]).game, ("quick", "random"))
    assert game.battle.result.winner == 0
    assert len(game.battle.markers) == 4
    assert not list(faults(game.battle))
