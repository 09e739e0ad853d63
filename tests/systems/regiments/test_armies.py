from collections import Counter

import pytest

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.files.scenarios import load_scenario
from sim.players.computer import take_decision
from sim.systems.regiments.deploy import post, waiting
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import regiment
from tests.regiments import EIGHTH, OLD, battle_of, hero, unit
from tests.tables import assert_apart

ARMIES = "empire", "lizardmen", "orcs-and-goblins"


@pytest.mark.parametrize("army", ARMIES)
@pytest.mark.parametrize("name", ["special-feature", "lustrian-jungle"])
def test_each_bundled_army_is_legal_in_both_editions(name, army):
    models = load_scenario(name, [f"forces.1.roster={army}"]).forces[0].models
    spent = Counter()
    for troop in map(troop_of, models):
        spent[troop.category] += troop.points
    assert sum(model.leader for model in models) == 1
    assert spent["core"] >= spent.total() / 4
    assert spent["special"] <= spent.total() / 2
    assert spent.total() <= (750 if name == "lustrian-jungle" else 1000)


def test_an_edition_overrides_only_what_it_names():
    entry = unit(20, 10, stats={"s": 4, "t": 4}, **{"Fantasy 8th": {"stats": {"S": 5}}})
    stats = [troop_of(battle_of(s, [entry]).models["a1-1"]).stats for s in (OLD, EIGHTH)]
    assert [(each.s, each.t) for each in stats] == [(4, 4), (5, 4)]


@pytest.mark.parametrize(
    ("south", "message"),
    [
        ([unit(20, 20, count=13, files=1)], r'13" deep, and the deployment zone only 12"'),
        ([unit(20, 20, count=80, files=80)], r'80" wide, and the deployment zone only 72"'),
        (
            [unit(20, 20, count=100, files=10)] * 5 + [unit(1, 1, count=100, files=20)],
            "square inches",
        ),
        ([unit(20, 20), hero(joins="Man")], "no unit called 'Man'"),
        ([unit(20, 20), hero(joins="Men", base="2x2")], "does not rank up"),
        ([hero(spells=["flesh to stone"])], "old-world has no flesh to stone"),
        ([unit(20, 20, spells=["fireball"])], "that is for characters"),
    ],
)
def test_an_army_that_cannot_be_fielded_is_refused(south, message):
    with pytest.raises(BadInput, match=message):
        battle_of(OLD, south)


@pytest.mark.parametrize("name", ["special-feature", "lustrian-jungle"])
def test_regiments_never_overlap_after_any_move_charge_or_flight(name):
    game = Game.start(load_scenario(name), 11)
    while not game.over:
        seen = len(game.battle.events)
        take_decision(game, "quick") if game.pending else game.step()
        if any(e.kind in ("charge", "flee", "pursue", "shift") for e in game.battle.events[seen:]):
            assert_apart(game.battle)
    assert any(event.kind == "flee" for event in game.battle.events)


def test_the_line_is_not_drawn_up_in_front_of_a_unit_that_was_set_back():
    game = Game.start(load_scenario("special-feature"), 1)
    game.advance()
    battle, side = game.battle, game.pending.side
    first, *rest = waiting(battle, side)
    x, y = post(battle, rest[0]).block.centre
    back = y - 7 if y < 24 else y + 7
    game.answer(Answer(f"deploy {first.id}", None, ((x, back),)))
    west, _, east, _ = regiment(battle, first.id).block.outline.bounds
    left, _, right, _ = (placed := post(battle, rest[0])).block.outline.bounds
    assert right <= west + 1e-6 or left >= east - 1e-6
    assert placed.block.centre[1] == pytest.approx(y)
