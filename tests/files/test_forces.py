"""A force's `first`, `head-start` and `size`, and what it costs."""

from collections import Counter

import pytest

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.queries.display import Standing
from sim.files.scenarios import changed_scenario, load_scenario
from sim.lab.games import run_game
from sim.players.computer import take_decision
from sim.systems.regiments.nerve import in_column
from sim.systems.regiments.options import edition
from sim.systems.regiments.units import every_regiment
from tests.lab.duel import duel

GAMES = "tainted-copse", "cursed-relics", "sundered-scales", "special-feature", "lustrian-jungle"
games = pytest.mark.parametrize("name", GAMES)


def first_to_act(scenario):
    game = Game.start(scenario, 1)
    while not any(event.kind == "first-turn" for event in game.battle.events):
        take_decision(game, "quick") if game.pending else game.step()
    game.advance()
    return game.pending.side


@games
@pytest.mark.parametrize(("seat", "swap", "side"), [(1, False, 0), (2, False, 1), (1, True, 1)])
def test_the_first_turn_goes_with_the_seat(name, seat, swap, side):
    assert first_to_act(load_scenario(name, [f"forces.{seat}.first=true"], swap=swap)) == side


def test_only_one_force_goes_first():
    with pytest.raises(BadInput, match=r"forces\[2\].first: both"):
        load_scenario("tainted-copse", ["forces.1.first=true", "forces.2.first=true"])


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("tainted-copse", "rules.mordheim.rounds=1"),
        ("cursed-relics", "rules.cursed-relics.turns=1"),
        ("sundered-scales", "rules.warcry.rounds=1"),
        ("special-feature", "rules.old-world.rounds=1"),
    ],
)
def test_a_head_start_is_shown_and_wins_on_points_from_either_seat(name, short):
    scenario = load_scenario(name, [short, "forces.2.head-start=900"], swap=True)
    assert "900 points: Head start 900" in Game.start(scenario, 1).battle.gather(Standing(1))
    result = run_game(scenario, 1, ("quick", "quick")).battle.result
    assert result.winner == 1
    assert result.score[1] >= 900


@games
@pytest.mark.parametrize("change", [-3, -1, 1, 2])
def test_a_force_of_any_size_keeps_its_leader(name, change):
    scenario = load_scenario(name)
    size = len(scenario.forces[0].models) + change
    resized = changed_scenario(scenario, [f"forces.1.size={size}"])
    assert len(resized.forces[0].models) == size
    assert sum(model.leader for model in resized.forces[0].models) == 1
    assert (resized.cost(0) > scenario.cost(0)) == (change > 0)


def test_the_rank_and_file_grow_in_proportion():
    force = load_scenario("tainted-copse", ["forces.2.size=30"]).forces[1]
    counts = Counter(model.profile.group for model in force.models)
    assert (counts["Verminkin"], counts["Giant Rat"], counts["Black Skaven"]) == (10, 14, 2)


def test_a_size_that_cannot_be_fielded_is_refused_with_its_place():
    for size, said in ((2, "heroes alone number 6"), (300, "Field 1 to")):
        with pytest.raises(BadInput, match=rf"forces\[2\].size: .*{said}"):
            load_scenario("tainted-copse", [f"forces.2.size={size}"])


@games
def test_the_bundled_forces_cost_about_the_same(name):
    costs = [load_scenario(name).cost(side) for side in (0, 1)]
    assert 0.93 * max(costs) < min(costs)


def test_a_force_shows_its_price_if_it_has_one(tmp_path):
    assert load_scenario("tainted-copse").strength(0) == "14 models, 499 crowns"
    assert load_scenario("lustrian-jungle").strength(1) == "63 models, 750 points"
    assert load_scenario(duel(tmp_path)).strength(0) == "2 models"


@pytest.mark.parametrize("size", [90, 118, 172])
def test_a_regiment_that_grows_does_not_become_a_marching_column(size):
    battle = Game.start(load_scenario("special-feature", [f"forces.2.size={size}"]), 1).battle
    assert not any(in_column(edition(battle), unit) for unit in every_regiment(battle))
