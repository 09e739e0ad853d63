"""One game of a playtest, boiled down to what the statistics need."""

import gc
import hashlib
import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from sim.engine.battle import Battle
from sim.engine.events import Event, Walk
from sim.engine.parts import CASUALTY, Clock, Model, Terrain
from sim.engine.queries.rulings import SeatsExchanged
from sim.engine.rule import Scenario
from sim.engine.scoring import points_by_source
from sim.files.scenarios import read_scenario
from sim.geometry.plane import Path, Point, Size
from sim.lab.games import Outcome, run_game
from sim.lab.story import Deeds, Story, told

Heat = NDArray[np.int32]
"""Counts for each square inch, by side, row from the south, and column from the west."""


@dataclass(frozen=True, order=True)
class Fixture:
    """A game to be played. `variant` is the number of its batch."""

    seed: int
    swap: bool = False
    variant: int = 0
    plans: tuple[str, ...] = ()
    """The plan that each side is held to, if they are."""


@dataclass(frozen=True)
class Played:
    """Its outcome, or the error that stopped it."""

    fixture: Fixture
    outcome: Outcome | None = None
    error: str = ""
    south: int | None = None
    """The side that stood further south once both had deployed."""
    first: int | None = None
    """The side that took the first turn, or the first activation."""
    seat: int | None = None
    """The side in the first seat, which is the zone and edge of the file's first force."""
    losses: tuple[int, int] = (0, 0)
    points: Sequence[Mapping[str, int]] = ({}, {})
    rules: Mapping[str, int] = field(default_factory=dict)
    story: Story = field(default_factory=Story)
    deeds: Deeds | None = None
    walked: Heat | None = field(default=None, compare=False)
    fell: Heat | None = field(default=None, compare=False)


def packed(scenario: Scenario, swap: bool = False) -> str:
    """A scenario as text for another process, which loads its rules again by id."""
    return json.dumps({**scenario.source, "swap": scenario.swapped != swap})


def fingerprint(scenario: Scenario) -> str:
    """It differs if anything in the scenario or its rosters does, apart from the swap."""
    text = json.dumps({**scenario.source, "swap": False}, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@lru_cache(maxsize=64)
def unpacked(text: str) -> Scenario:
    return read_scenario(json.loads(text))


def no_heat(table: Size) -> Heat:
    return np.zeros((2, math.ceil(table[1]), math.ceil(table[0])), np.int32)


def play_one(scenario: str, fixture: Fixture, players: Sequence[str]) -> Played:
    thresholds = gc.get_threshold()
    gc.set_threshold(30_000)  # A game keeps most of what it makes, so collecting often is waste.
    try:
        game = run_game(unpacked(scenario), fixture.seed, players)
        return _boiled_down(game.battle, fixture, Outcome.of(game))
    except Exception as error:  # One broken game must not cost the rest.
        return Played(fixture, error=f"{type(error).__name__}: {error}")
    finally:
        gc.set_threshold(*thresholds)


def _boiled_down(battle: Battle, fixture: Fixture, outcome: Outcome) -> Played:
    table = battle.scenario.table
    walked = no_heat(table)
    fell = no_heat(table)
    began = False
    first = None
    deployed: dict[str, Model] = {}
    for event in battle.events:
        for change in event.changes:
            before = change.before
            after = change.after
            if isinstance(after, Clock) and after.round:
                began = True
                if after.round == 1 or first is None:  # A position may begin in a later round.
                    first = after.first
            elif isinstance(after, Model) and after.side is not None:
                if not began:
                    deployed[after.id] = after
                if after.where == CASUALTY and isinstance(before, Model) and before.on_table:
                    fell[after.side, *_square(before.at, fell)] += 1
        for side, path in _walks(event) if began else ():
            for square in dict.fromkeys(_square(at, walked) for at in _paces(path)):
                walked[side, *square] += 1
    first_losses, second_losses = (
        sum(model.where == CASUALTY for model in battle.force(side)) for side in (0, 1)
    )
    story, deeds = told(battle)
    return Played(
        fixture,
        outcome,
        south=_southerner(list(deployed.values())),
        first=first,
        seat=int(battle.scenario.swapped != any(battle.gather(SeatsExchanged()))),
        losses=(first_losses, second_losses),
        points=[points_by_source(battle, side) for side in (0, 1)],
        rules=Counter(rule for event in battle.events for rule in event.rules),
        story=story,
        deeds=deeds,
        walked=walked,
        fell=fell,
    )


def _southerner(models: Sequence[Model]) -> int | None:
    """Read off the table, since some rules let a player choose an edge."""
    rows = [[m.at[1] for m in models if m.side == side and m.on_table] for side in (0, 1)]
    return int(fmean(rows[1]) < fmean(rows[0])) if all(rows) else None


def _walks(event: Event) -> Iterator[tuple[int, Path]]:
    """Where models went on their own feet, and not on moving ground."""
    changes = [(change.before, change.after) for change in event.changes]
    if any(
        isinstance(a, Terrain) and isinstance(b, Terrain) and a.pose != b.pose for a, b in changes
    ):
        return
    paths = {cue.model: cue.path for cue in event.cues if isinstance(cue, Walk)}
    for before, after in changes:
        if not isinstance(before, Model) or not isinstance(after, Model):
            continue
        moved = before.on_table and (after.id in paths or before.at != after.at)
        if moved and after.side is not None:
            yield after.side, paths.get(after.id, (before.at, after.at))


def _paces(path: Path) -> Iterator[Point]:
    for (ax, ay), (bx, by) in pairwise(path):
        steps = math.ceil(1.5 * math.hypot(bx - ax, by - ay))
        for n in range(1, steps + 1):
            yield ax + (bx - ax) * n / steps, ay + (by - ay) * n / steps


def _square(at: Point, heat: Heat) -> tuple[int, int]:
    _, rows, columns = heat.shape
    return min(rows - 1, max(0, int(at[1]))), min(columns - 1, max(0, int(at[0])))
