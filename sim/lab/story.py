"""How a finished game went: who did what, who held what, and who was ahead when."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from itertools import pairwise

from sim.engine.battle import Battle
from sim.engine.events import Blow
from sim.engine.goals import Bring, Slay
from sim.engine.parts import CASUALTY, Clock, Marker, Model
from sim.engine.scoring import Margin, with_points
from sim.lab.objectives import Claim, Objective, brought, claims
from sim.players.stakes import goals_of

COLLAPSES = "rout", "morale", "wipeout", "casualties"
"""The endings that fighting brings about, whatever the mission."""
NUDGE = 3.0
"""Inches. A piece that scores this near to where it was laid was only nudged."""
THOUSANDTHS = 1000

Unit = tuple[int, str]
"""A side, and a name in its roster. What no unit of the side did has an empty name."""


@dataclass(frozen=True)
class Story:
    leaders: tuple[int | None, ...] = ()
    """The side that was ahead as each round but the last ended: on points, or else on losses."""
    by_mission: bool | None = None
    """Whether the winner owed it to the mission. None for a draw, or with no mission."""
    lull: int = 0
    """The most rounds in a row in which neither side felled anyone."""


@dataclass
class Deeds:
    """Counts for one game, or summed over many."""

    kills: Counter[Unit] = field(default_factory=Counter)
    losses: Counter[Unit] = field(default_factory=Counter)
    points: Counter[Unit] = field(default_factory=Counter)
    """In thousandths."""
    offered: Counter[tuple[Objective, int]] = field(default_factory=Counter)
    """The games in which a side had this objective."""
    reached: Counter[tuple[Objective, int]] = field(default_factory=Counter)
    """Those in which it was there as some round ended."""
    held: Counter[tuple[Objective, int, int]] = field(default_factory=Counter)
    """Those in which it met it as a round ended, by side and round."""
    pieces: Counter[str] = field(default_factory=Counter)
    """Those that were `brought` to where they score, and those of them that were `nudged`."""

    def add(self, other: "Deeds") -> None:
        for each in fields(self):
            getattr(self, each.name).update(getattr(other, each.name))


def unit_name(model: Model) -> str:
    """Lone models of one roster entry are numbered."""
    return model.name if model.unit else re.sub(r" \d+$", "", model.name)


def told(battle: Battle) -> tuple[Story, Deeds]:
    start, *round_ends = _positions(battle)
    deeds = Deeds()
    bloody_rounds = _count_kills(battle, start, deeds)
    mission = [0.0, 0.0]
    standing: list[Claim] = []
    for position in round_ends:
        standing = list(claims(position))
        for claim in standing:
            _note(position, claim, deeds)
            points = claim.goal.points * claim.times * _payouts(position, claim)
            mission[claim.side] += points
            for name in [unit_name(model) for model in claim.models] or [""]:
                share = points / max(1, len(claim.models))
                deeds.points[claim.side, name] += round(THOUSANDTHS * share)
    _count_nudges(battle, start, deeds)
    marks = [start.clock.round, *sorted(bloody_rounds), battle.clock.round + 1]
    story = Story(
        leaders=(None,) * max(0, round_ends[0].clock.round - 1)
        + tuple(map(_leader, round_ends[:-1])),
        by_mission=_by_mission(battle, standing, mission) if deeds.offered else None,
        lull=max(later - earlier - 1 for earlier, later in pairwise(marks)),
    )
    return story, deeds


def _positions(battle: Battle) -> list[Battle]:
    """The table as play began, and as each round ended. Undoing events runs no rule."""
    past = battle.copy()
    positions = [battle]
    while len(past.events) > 1 and past.clock.round:
        began_round = past.events[-1].kind == "round"
        past.revert()
        if began_round:
            positions.append(past.copy())
    if past.clock.round or len(positions) == 1:  # It began in mid-game, or ended in setting up.
        positions.append(past)
    return positions[::-1]


def _count_kills(battle: Battle, start: Battle, deeds: Deeds) -> set[int]:
    """Gives the rounds in which one side felled a model of the other."""
    slays = [goal for side in (0, 1) for goal in goals_of(start, side) if isinstance(goal, Slay)]
    bloody_rounds = set()
    for round_number, victim, killer in _casualties(battle):
        assert victim.side is not None
        unit = 1 - victim.side, unit_name(killer) if killer else ""
        bounty = sum(goal.bounties.get(victim.id, 0) for goal in slays)
        deeds.losses[victim.side, unit_name(victim)] += 1
        deeds.kills[unit] += 1
        deeds.points[unit] += round(THOUSANDTHS * bounty)
        if killer:
            bloody_rounds.add(round_number)
    return bloody_rounds


def _casualties(battle: Battle) -> Iterator[tuple[int, Model, Model | None]]:
    """Each of either force, with its round and the enemy who has the credit.

    A blow that names no source, such as a roll for injury, belongs to the attack just before it.
    A unit that is lost with no blow, as when it is run down, belongs to whoever struck it last.
    """
    clock = Clock()
    striker: Model | None = None
    last_struck_by: dict[str, Model] = {}
    for event in battle.events:
        blow = next((cue for cue in event.cues if isinstance(cue, Blow)), None)
        if blow and blow.source:
            striker = battle.models[blow.source]
            target = battle.models[blow.target]
            last_struck_by[target.unit or target.id] = striker
        elif event.headline or (event.cues and not blow):
            striker = None  # The table has acted, or someone has moved.
        for change in event.changes:
            before = change.before
            after = change.after
            if isinstance(after, Clock):
                striker = None
                clock = after
            elif isinstance(after, Model) and isinstance(before, Model):
                if after.side is None or after.where != CASUALTY or before.where == CASUALTY:
                    continue
                killer = striker if blow else last_struck_by.get(before.unit or before.id)
                if killer and killer.side != 1 - after.side:
                    killer = None
                yield clock.round, after, killer


def _note(position: Battle, claim: Claim, deeds: Deeds) -> None:
    key = claim.objective, claim.side
    deeds.offered[key] = 1
    if claim.present:
        deeds.reached[key] = 1
    if claim.met:
        deeds.held[*key, position.clock.round] = 1


def _payouts(position: Battle, claim: Claim) -> int:
    """How many times a goal pays in the round that has just ended."""
    clock = position.clock
    result = position.result
    if clock.round < claim.goal.first_round or (result and result.reason in COLLAPSES):
        return 0
    if claim.goal.when == "end-of-turn":
        return math.ceil(clock.turn / max(1, clock.round))
    return int(claim.goal.when == "end-of-round" or result is not None)


def _count_nudges(battle: Battle, start: Battle, deeds: Deeds) -> None:
    scoring: dict[str, Marker] = {}
    for side in (0, 1):
        for goal in goals_of(battle, side):
            if isinstance(goal, Bring) and goal.area:
                scoring |= {marker.id: marker for marker in brought(battle, goal, side)}
    for id, marker in scoring.items():
        if id in start.markers and marker.at != start.markers[id].at:
            deeds.pieces["brought"] += 1
            deeds.pieces["nudged"] += math.dist(marker.at, start.markers[id].at) <= NUDGE


def _leader(position: Battle) -> int | None:
    score = with_points(position, position.scenario.system.verdict(position), True).score
    first, second = ((score[side], _share_left(position.force(side))) for side in (0, 1))
    return None if first == second else int(second > first)


def _share_left(models: Sequence[Model]) -> float:
    return sum(model.where != CASUALTY for model in models) / max(1, len(models))


def _by_mission(battle: Battle, standing: Sequence[Claim], mission: Sequence[float]) -> bool | None:
    result = battle.result
    assert result
    if (winner := result.winner) is None:
        return None
    if result.reason in COLLAPSES:
        return False
    if any(claim.wins for claim in standing if claim.side == winner):
        return True
    lead = result.score[winner] - result.score[1 - winner]
    owed = mission[winner] - mission[1 - winner]
    if not any(isinstance(goal, Slay) for side in (0, 1) for goal in goals_of(battle, side)):
        # The goals give only a dice table's mean, but here all that was earned is the mission's.
        forces = battle.scenario.forces
        owed = lead - forces[winner].head_start + forces[1 - winner].head_start
    return owed > 0 and lead - owed < max(battle.gather(Margin()), default=1)
