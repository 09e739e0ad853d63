"""A position in any game, written as a scenario and read back."""

import pytest

from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.referee import Ruling
from sim.engine.study import is_study
from sim.engine.table.legality import faults
from sim.files import catalogue
from sim.files.drafts import changed
from sim.files.scenarios import load_scenario, read_scenario
from sim.files.templates import from_position
from sim.home import SCENARIOS
from sim.players.computer import play_out, take_decision
from tests import warcry_tables as warcry
from tests.systems.mordheim import skirmish as mordheim
from tests.tables import piece

BUNDLED = list(catalogue.bundled(SCENARIOS))
GAMES = [name for name in BUNDLED if not is_study(load_scenario(name))]


def play_until(game, round):
    while not game.over and game.battle.clock.round < round:
        take_decision(game, "quick") if game.pending else game.step()
    return game


def table(battle):
    models = sorted(
        (m.id, m.where, m.wounds, m.unit, dict(m.marks), [round(n, 6) for n in (*m.at, m.z)])
        for m in battle.models.values()
    )
    terrain = [(p.id, p.type, dict(p.marks)) for p in battle.terrain.values()]
    return models, terrain, [(m.id, m.carrier, m.at) for m in battle.markers.values()]


@pytest.mark.parametrize("name", BUNDLED)
def test_a_position_reads_back_as_it_stood_and_plays_on(name, tmp_path):
    game = play_until(Game.start(load_scenario(name), 3), 2)
    from_position(game).save(tmp_path / "later.toml")
    again = Game.start(load_scenario(tmp_path / "later.toml"), 9)
    assert table(again.battle) == table(game.battle)
    for id, was in game.battle.terrain.items():
        assert again.battle.terrain[id].shape.polygon.hausdorff_distance(was.shape.polygon) < 1e-6
    if name in GAMES:
        assert again.battle.states == game.battle.states
        assert again.battle.agenda == game.battle.agenda
    for _ in range(30):
        take_decision(again, "quick") if again.pending else again.step()
    assert len(again.battle.events) > 5
    assert not list(faults(again.battle))


@pytest.mark.parametrize("name", GAMES)
def test_placed_models_stay_put_through_the_opening(name):
    game = play_until(Game.start(load_scenario(name), 5), 1)
    data = changed(from_position(game).whole(), ("start", "memory"), None)
    again = play_until(Game.start(read_scenario(data), 6), 1)
    for model in game.battle.on_table():
        assert again.battle.models[model.id].at == pytest.approx(model.at)
        assert again.battle.models[model.id].on_table


@pytest.mark.parametrize(
    ("place", "value", "said"),
    [
        (("start", "memory"), ["AAAA"], "start.memory: it is damaged"),
        (("rules", "living-forest"), None, "the rules or the forces have changed"),
        (("start", "models", 0, "id"), "a99", "no model is 'a99'. Did you mean"),
        (("start", "models", 1, "id"), "a1", "placed twice"),
        (("start", "models", 0, "at"), [-1, 0], r"start.models \(a1\): it lies off"),
        (("swap",), True, "cannot change edges"),
        (("layout",), "seeded", 'it must be "file"'),
    ],
)
def test_a_start_that_does_not_fit_is_refused(place, value, said):
    game = play_until(Game.start(load_scenario("tainted-copse"), 1), 1)
    with pytest.raises(BadInput, match=said):
        read_scenario(changed(from_position(game).whole(), place, value))


def test_a_regiments_model_typed_with_no_wounds_opens_with_one_and_the_game_ends():
    placed = "start.models=[{id = 'a1', at = [20, 5], wounds = 0}]"
    scenario = load_scenario("special-feature", [placed])
    assert [model.wounds for model in scenario.placed] == [1]
    assert play_out(Game.start(scenario, 1)).over


def test_a_stat_line_that_is_edited_reaches_a_saved_position():
    game = play_until(Game.start(load_scenario("tainted-copse"), 1), 1)
    place = "forces", 0, "roster", "warriors", 0, "stats", "ws"
    scenario = read_scenario(changed(from_position(game).whole(), place, 9))
    assert Game.start(scenario, 1).battle.models["a1"].profile.stats.ws == 9


def test_an_edited_stat_line_reaches_a_regiment_that_has_formed_up():
    game = play_until(Game.start(load_scenario("special-feature"), 1), 1)
    place = "forces", 0, "roster", "units", 0, "stats", "ws"
    battle = Game.start(read_scenario(changed(from_position(game).whole(), place, 9)), 1).battle
    [unit] = [part for part in battle.states.values() if part.id == "a1"]
    assert unit.troop.stats.ws == battle.models["a1"].profile.stats.ws == 9


def test_regiments_that_come_back_to_full_strength_make_room_for_one_another():
    game = play_until(Game.start(load_scenario("special-feature"), 1), 1)
    data = changed(from_position(game).whole(), ("start", "memory"), None)
    ours, theirs = (max(units, key=len) for units in sides(game.battle))
    lone = [{"id": ours[0].id, "at": [20, 20]}, {"id": theirs[0].id, "at": [22, 20]}]
    again = Game.start(read_scenario(changed(data, ("start", "models"), lone)), 1)
    again.advance()
    assert all(again.battle.models[model.id].on_table for model in (*ours, *theirs))
    assert not list(faults(again.battle))


def sides(battle):
    return [[unit for unit in battle.units() if unit[0].side == side] for side in (0, 1)]


def checked(game, events=None):
    return read_scenario(from_position(game, events).whole())


@pytest.mark.parametrize("kind", ["ruin", "wall", "rock", "feature"])
def test_a_fighter_on_plain_terrain_stands_legally(kind):
    terrain = [piece("keep", kind, [12, 8, 18, 14])]
    game = warcry.table([warcry.man((11, 11))], terrain=terrain)
    warcry.go(game, (13, 11), z=2)
    assert not list(faults(game.battle))
    assert checked(game).placed[0].z == 2
    inside = changed(from_position(game).whole(), ("start", "models", 0, "z"), 0)
    with pytest.raises(BadInput, match="it overlaps 'keep'"):
        read_scenario(inside)


def test_only_a_game_with_height_stands_a_model_on_a_ruin():
    game = play_until(Game.start(load_scenario("cursed-relics"), 1), 1)
    ruin = game.battle.pieces("ruin")[0].shape.polygon.representative_point()
    on_top = {"id": "a1", "at": [ruin.x, ruin.y], "z": 2}
    with pytest.raises(BadInput, match="it overlaps"):
        read_scenario(changed(from_position(game).whole(), ("start", "models", 0), on_top))


def test_a_game_without_height_passes_under_any_bridge():
    bridge = warcry.feature("ropes", "steep-rope-bridge", (10, 10))
    battle = mordheim.skirmish([mordheim.man(10, 10)], [mordheim.man(40, 40)], [bridge])
    assert not list(faults(battle))


@pytest.mark.parametrize("seed", range(3))
def test_built_pieces_that_a_seed_has_turned_read_back_as_they_stood(seed):
    game = Game.start(load_scenario("sundered-scales", ["layout=seeded"]), seed)
    for read in checked(game).terrain:
        for now, was in zip(read.built, game.battle.terrain[read.id].built, strict=True):
            assert now.outline.polygon.hausdorff_distance(was.outline.polygon) < 1e-6


@pytest.mark.parametrize("finished", [False, True])
@pytest.mark.parametrize(
    ("name", "kind", "settings"),
    [
        ("tainted-copse", "road", ["rules.mordheim.rounds=2"]),
        ("special-feature", "feature", ["rules.old-world.rounds=2"]),
        ("sundered-scales", "gnarloak", ["rules.warcry.rounds=2"]),
        (
            "relic-wood",
            "mud",
            ["rules.trench-crusade.turns=2", "rules.hold-objective.objective=mud"],
        ),
    ],
)
def test_a_position_plays_on_without_what_setting_up_needed(name, kind, settings, finished):
    game = play_until(Game.start(load_scenario(name, settings), 1), 1)
    game.interject(Ruling("They are gone.", removed=tuple(game.battle.pieces(kind))))
    play_until(game, 3 if finished else 2)
    again = Game.start(checked(game), 1)
    assert not again.battle.pieces(kind)
    assert play_out(again, ("random", "random")).battle.result


def test_a_token_beneath_a_bridge_stays_beneath_it():
    token = {"kind": "objective", "at": [10, 10], "under": True}
    scenario = warcry.scenario(terrain=warcry.SPAN, markers=[token], warcry={"rounds": 1})
    game = play_out(Game.start(scenario, 1))
    assert not checked(game).under_way
    assert checked(game).markers[0].z == 0
