"""Every bundled game, played through: always legal, and whole after copies, undo and saves."""

import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
import shapely

from sim.engine.errors import Refused
from sim.engine.offers import Answer
from sim.engine.parts import Terrain
from sim.engine.queries.chances import Consequences, Exchanges, Threats
from sim.engine.queries.display import Debrief, Notes, Standing, Zones
from sim.engine.queries.rulings import Garrisons
from sim.engine.study import is_study
from sim.engine.table.heights import entered
from sim.engine.table.legality import faults
from sim.files import catalogue
from sim.files.opening import open_game
from sim.files.saves import open_save, write_save
from sim.files.scenarios import load_scenario
from sim.home import MISSIONS, SCENARIOS
from sim.players.computer import computer, give, play_out, take_decision
from tests.soaking import MOVERS, on_moving_ground, soak, soak_terrain
from tests.tables import ROOT, assert_apart, facts, rectangle

GAMES = [name for name in catalogue.bundled(SCENARIOS) if not is_study(load_scenario(name))]
TOWNS = {path.stem: str(path) for path in sorted(ROOT.glob("benchmarks/scenarios/town*.toml"))}
MATCHES = [(1, ("random", "random")), (2, ("quick", "random")), (3, ("quick", "quick"))]


def check_refusal(game):
    before = facts(game.battle)
    with pytest.raises(Refused, match=r"\w+ \w+"):
        game.answer(Answer("no such offer"))
    assert facts(game.battle) == before


def check_looking_changes_nothing(game, rng):
    battle, decision = game.battle, game.pending
    before = facts(battle)
    for model in (None, *rng.sample(list(decision.models), min(2, len(decision.models)))):
        assert model is None or decision.open(model), f"{model} is offered nothing"
        for offer in decision.open(model):
            offer.preview(offer.sample(model, rng))
    for model in battle.on_table()[:: rng.randint(5, 9)]:
        card = battle.scenario.system.card(battle, model)
        assert card.title
        for stat in card.stats:
            assert stat.reasons or not stat.change or stat.name == "W", f"{stat} is unexplained"
        battle.gather(Notes(model))
        battle.gather(Zones(model))
    if len(battle.events) % 10 == 0 and (ours := battle.side(0)) and (theirs := battle.enemies(0)):
        model, enemy = (them[len(battle.events) // 10 % len(them)] for them in (ours, theirs))
        for exchange in battle.gather(Exchanges(model, enemy)):
            ways = exchange.ours, exchange.theirs
            assert all(isinstance(way, str) or -1e-9 < way.chance < 1 + 1e-9 for way in ways)
        battle.gather(Threats(enemy))
    answers = {offer.key for offer in decision.shown()}
    assert dict(battle.gather(Consequences(decision))).keys() <= answers
    assert battle.gather(Standing(decision.side, decision.side))
    assert facts(battle) == before


def check_footing(battle):
    """By Shapely alone: inside no wall, and on a floor or else on something that can be climbed."""
    within = {id: each.building for each in battle.gather(Garrisons()) for id in each.models}
    for model in battle.on_table():
        pieces = [battle.terrain[within[model.id]]] if model.id in within else entered(battle)
        parts = [part for piece in pieces for part in piece.built if not part.low]
        centre, radius = shapely.Point(model.at), model.footprint.half_width
        gaps = [(part, part.outline.polygon.distance(centre)) for part in parts]
        assert not [part for part, gap in gaps if part.stops(model.z) and gap < radius - 1e-3]
        floors = [part for part, gap in gaps if part.platform and part.top == model.z and not gap]
        may_cling = battle.scenario.system.id == "warcry"
        assert not model.z or floors or may_cling, f"{model.name} stands on nothing"


def check_fork(game, player):
    before = facts(game.battle)
    twin = game.fork(game.pending.side, 99)
    assert twin.pending.key == game.pending.key
    assert twin.battle.models == game.battle.models
    take_decision(twin, player)
    twin.advance()
    assert facts(game.battle) == before


def check_undo(game, player):
    before, choice = facts(game.battle), computer(player)(game)
    give(game, choice, stop=True)
    game.advance()
    after = facts(game.battle)
    game.undo()
    assert facts(game.battle)[:4] == before[:4]
    game.redo()
    assert facts(game.battle)[:4] == after[:4]
    game.undo()


def reopened(game, path):
    write_save(path, game, ("quick", "quick"))
    opened = open_save(path).game
    assert not opened.restarted
    assert facts(opened.battle) == facts(game.battle)
    return opened


@pytest.mark.parametrize(
    ("name", "seed", "players"),
    [(name, *match) for name in (*GAMES, *TOWNS) for match in MATCHES]
    + [(name, *MATCHES[1]) for name in catalogue.bundled(MISSIONS)],
)
def test_a_whole_game(name, seed, players, tmp_path):
    name = TOWNS.get(name, name)
    game, rng, decisions = open_game(name, seed).game, Random(seed), 0
    while not game.over:
        if not game.pending:
            game.step()
            continue
        decisions += 1
        player = players[game.pending.side]
        assert not [cause for _, cause in faults(game.battle)]
        if decisions % 9 == 0:
            assert_apart(game.battle)
            check_footing(game.battle)
            check_refusal(game)
            check_looking_changes_nothing(game, rng)
            check_fork(game, player)
            check_undo(game, player)
        if decisions % 150 == 20:
            game = reopened(game, tmp_path / "game")
        take_decision(game, player)
    battle = reopened(game, tmp_path / "game").battle
    assert battle.result.reason
    assert battle.gather(Debrief(0))
    assert {rule for e in battle.events for rule in e.rules} <= set(battle.scenario.clauses)
    undisturbed = play_out(open_game(name, seed).game, players).battle
    assert [e.text for e in undisturbed.events] == [e.text for e in battle.events]


@pytest.mark.parametrize("name", MOVERS)
def test_a_game_on_moving_ground(name):
    battle = soak(on_moving_ground(name), 1)
    moved = {
        change.after.id
        for event in battle.events
        for change in event.changes
        if isinstance(change.after, Terrain) and change.before
        if change.before.pose != change.after.pose
    }
    assert len(moved) >= 4


@pytest.mark.parametrize("name", TOWNS)
def test_woods_move_beside_buildings(name, tmp_path):
    woods = [
        f'[[terrain]]\nkind = "forest"\noutline = {rectangle(x, 11, x + 2.8, 14)}\n'
        for x in (12.6, 22.6, 32.6)
    ]
    path = tmp_path / "wooded.toml"
    path.write_text("\n".join((Path(TOWNS[name]).read_text(encoding="utf-8"), *woods)))
    battle = soak(load_scenario(path, ["rules.living-forest={}"]), 1)
    check_footing(battle)
    assert any(piece.at != battle.terrain[piece.id].at for piece in battle.scenario.terrain)


@pytest.mark.parametrize(("name", "least"), [("living-forest", 200), ("shifting-paths", 10)])
def test_a_terrain_study_never_overlaps(name, least):
    moves, _ = soak_terrain(load_scenario(name), 1, 30)
    assert moves >= least


def test_the_long_form_runs_in_several_processes():
    command = "benchmarks.soak", "special-feature", "--games", "2", "--jobs", "2"
    done = subprocess.run(
        [sys.executable, "-m", *command], cwd=ROOT, capture_output=True, text=True
    )
    assert re.search(r"\| special-feature \| 2 \| [\d, ]+ \| 0 \|", done.stdout), done.stderr
