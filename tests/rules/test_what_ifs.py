"""A what-if shows what the dice would do: each real move is compared with its rehearsal."""

from collections import Counter
from dataclasses import replace
from itertools import chain

import pytest

from sim.engine.events import Drift, Exchange, Spotlight, Swing
from sim.engine.game import Game
from sim.engine.table.what_if import Aim, WhatIfs, rehearse
from sim.files.scenarios import load_scenario
from sim.players.computer import take_decision
from tests.soaking import on_moving_ground
from tests.tables import facts, piece, scenario_of

TIDES = {
    "id": "tides",
    "each": "swamp",
    "rows": {"1-2": {"drift": "D6-2"}, "3": {"drift": "2D3", "turn": 45}, "4-6": {"swap": True}},
}


def tidal():
    swamps = [piece(f"bog-{n}", "swamp", [4 + 9 * n, 20, 11 + 9 * n, 24 + n]) for n in range(4)]
    waders = [{"id": f"wader-{n}", "at": [7 + 5 * n, 22 + n % 2 * 6]} for n in range(6)]
    return scenario_of(terrain=swamps, pieces=waders, tables=[TIDES])


SCENARIOS = {
    "forest": lambda: load_scenario("living-forest"),
    "forest with other options": lambda: load_scenario(
        "living-forest",
        [
            f"rules.living-forest.{s}"
            for s in ("turn=lift", "angle=70", "drift-dice=3", "drift-on=1")
        ],
    ),
    "jungle": lambda: load_scenario("shifting-paths"),
    "dice table": tidal,
    "skirmish": lambda: on_moving_ground("tainted-copse"),
    "regiments": lambda: on_moving_ground("lustrian-jungle"),
}


def real_moves(scenario, seed, most):
    """The battle just before each step that moved terrain, and the events of that step."""
    game = Game.start(scenario, seed)
    while most and not game.over:
        if game.pending:
            take_decision(game, "quick")
            continue
        before = game.battle.copy()
        game.step()
        events = game.battle.events[len(before.events) :]
        if events and events[0].cues and events[0].kind in ("drift", "turn", "swap", "shift"):
            most -= 1
            yield before, events


def holds(written, roll):
    if written.endswith("+"):
        return roll >= int(written[:-1])
    ends = written.split("–")
    return int(ends[0]) <= roll <= int(ends[-1])


def deeds(events):
    """All but the dice, and the card's count of sections."""
    return [
        (replace(event, dice=(), headline=None, why=""), event.headline and event.headline.story)
        for event in events
    ]


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_rehearsal_is_the_move_and_changes_nothing(name):
    seen = Counter()
    # How often the ground carries a model turns on the computer's play, so one game may not do.
    games = (real_moves(SCENARIOS[name](), seed, 70) for seed in (3, 4, 5))
    for before, events in chain.from_iterable(games):
        cue, dice = events[0].cues[0], events[0].dice
        what_ifs = before.gather(WhatIfs(before.terrain[cue.terrain]))
        (what_if,) = (w for w in what_ifs if holds(w.roll, dice[0].values[0]))
        aim = Aim()
        if isinstance(cue, Drift):
            aim = Aim(cue.bearing, cue.wanted)
            assert cue.wanted in what_if.distances
        untouched = facts(before)
        rehearsals = rehearse(before, what_if, aim)
        assert facts(before) == untouched
        if isinstance(cue, Exchange):
            assert len(rehearsals) == (dice[-1].sides if dice[-1].face == "pick" else 1)
            rehearsals = [r for r in rehearsals if r.partner.id == cue.partner]
        (rehearsal,) = rehearsals
        told = deeds(rehearsal.events)
        assert told
        assert told == deeds(events)[: len(told)]
        assert all(event.dice for event in events[len(told) :][:1]), "only a die cuts it short"
        seen[type(cue)] += 1
        seen["models"] += len(events[0].changes) > 2
    assert seen[Drift] > 3
    assert seen["models"] > 2
    assert name == "jungle" or seen[Exchange] + seen[Spotlight] + seen[Swing] > 3


@pytest.mark.parametrize(
    ("scenario", "settings", "id", "offered"),
    [
        ("living-forest", [], "old-oaks", ["drift 1–2", "turn 3–4", "swap 5–6"]),
        ("living-forest", [], "black-mire", []),
        ("living-forest", ["drift-on=0", "turn-on=5"], "old-oaks", ["turn 1–5", "swap 6"]),
        ("living-forest", ["drift-on=6"], "old-oaks", ["drift 1–6"]),
        ("shifting-paths", [], "wandering-grove", ["shift 4+"]),
        ("shifting-paths", ["moves-on=7"], "wandering-grove", []),
        ("shifting-paths", [], "altar", []),
    ],
)
def test_only_what_can_be_rolled_can_be_asked(scenario, settings, id, offered):
    loaded = load_scenario(scenario, [f"rules.{scenario}.{setting}" for setting in settings])
    battle = Game.start(loaded, 1).battle
    what_ifs = battle.gather(WhatIfs(battle.terrain[id]))
    assert [f"{what_if.verb} {what_if.roll}" for what_if in what_ifs] == offered
