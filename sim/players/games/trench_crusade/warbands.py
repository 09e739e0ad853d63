"""Both warbands in arrays: one entry for each model on the table, one side's models first."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.geometry.crossings import as_complex
from sim.geometry.plane import EPS, Floats
from sim.players.games.trench_crusade import charts
from sim.players.games.trench_crusade.ground import Flags, Spots, with_rise
from sim.players.view import View
from sim.systems.trench_crusade.field import MELEE
from sim.systems.trench_crusade.injuries import is_tough
from sim.systems.trench_crusade.troops import Mark, Soldier, pace, soldier

TYPICAL = Soldier("", kit=("rifle", "club"))
TYPICAL_GAPS = [4, 8, 12, 18]
"""The ranges, in inches, over which a gun is rated."""


class Rating(NamedTuple):
    strength: float
    blows: float
    """How often its blows fell a typical soldier."""
    fire: float
    """And its shots."""


class _Row(NamedTuple):
    """One model's entries in the arrays."""

    x: float
    y: float
    z: float
    radius: float
    pace: float
    strength: float
    waiting: bool
    # The rest are whole numbers, for reading charts.
    kind: int
    armour: int
    down: bool
    tough: bool
    stealth: int
    aura_range: int


@lru_cache(maxsize=256)
def rated(profile: Soldier) -> Rating:
    blows, fire = _fells(profile)
    typical_blows, typical_fire = _fells(TYPICAL)
    harm = (blows + 2 * fire) / (typical_blows + 2 * typical_fire)
    # Any model can carry a marker or hold ground, so the best are worth only so much more.
    return Rating(0.4 + 0.45 * harm, blows, fire)


def _fells(profile: Soldier) -> tuple[float, float]:
    """How often its blows and its shots fell a model with no armour, if they lose no dice."""
    blows = charts.blows(profile)[0, 0, charts.FELLING].sum()
    shots = charts.shots(profile.ranged, profile.guns)[TYPICAL_GAPS, 0, 0, charts.FELLING]
    return float(blows), float(shots.sum(axis=1).mean())


class Warbands:
    """`ours` and `theirs` are slices of every array. Ours are those of `side`."""

    def __init__(self, view: View, side: int) -> None:
        battle = view.battle
        self.view = view
        self.side = side
        friends = battle.side(side)
        foes = battle.side(1 - side)
        self.models = friends + foes
        self.index = {model.id: n for n, model in enumerate(self.models)}
        self.ours = slice(len(friends))
        self.theirs = slice(len(friends), None)
        self.teams, self.members = _teams(len(friends), len(foes))
        """Each model's team, of which ours is 0; and for each team, a 1 for each member."""

        rows = np.concatenate((_rows(battle, side), _rows(battle, 1 - side)))
        self.centres: Spots = as_complex(rows[:, :2])
        self.heights, self.radii, self.paces, self.strengths, self.waiting = rows[:, 2:7].T.copy()
        whole = rows[:, 7:].T.astype(np.intp, order="C")
        self.kinds, self.armours, self.down, self.tough, self.stealth, self.aura_ranges = whole

        self.last_round = view.rounds_left == 1
        self.next_round = 0.0 if self.last_round else view.weights.next_round
        self.readiness = np.maximum(self.waiting, self.next_round)
        """How much each one's next activation counts."""
        self.gaps = self.gaps_from(self.centres, self.heights) - self.radii[:, None]
        touching = self.members.dot(self.gaps <= MELEE + EPS)
        self.in_melee: Flags = np.where(self.teams, touching[0], touching[1]) > 0
        self.footings = np.maximum(self.down * charts.DOWN, self.in_melee * charts.IN_MELEE)

    def gaps_from(self, spots: Spots, heights: Floats | None = None) -> Floats:
        """From each spot (rows) to the rim of each model (columns)."""
        gaps: Floats = np.abs(spots[:, None] - self.centres) - self.radii
        return gaps if heights is None else with_rise(gaps, heights, self.heights)

    @cached_property
    def charts(self) -> tuple[Floats, Floats]:
        """Our threats and theirs, read first by `kinds`."""
        battle = self.view.battle
        ours = _profiles(battle, self.side)
        theirs = _profiles(battle, 1 - self.side)
        return charts.threats(ours), charts.threats(theirs)


@lru_cache(maxsize=256)
def _teams(friends: int, foes: int) -> tuple[np.ndarray, Floats]:
    teams = np.array([0] * friends + [1] * foes, dtype=np.intp)
    return teams, np.array((1.0 - teams, teams))


def _profiles(battle: Battle, side: int) -> tuple[Soldier, ...]:
    return battle.of_side(side, "profiles", lambda: tuple(map(soldier, battle.force(side))))


def _rows(battle: Battle, side: int) -> Floats:
    def find() -> Floats:
        force = enumerate(battle.force(side))
        rows = [_row(model, kind) for kind, model in force if model.on_table]
        return np.array(rows).reshape(-1, len(_Row._fields))

    return battle.of_side(side, "warbands", find)


def _row(model: Model, kind: int) -> _Row:
    """`kind` is its place in its force, and so in its side's charts."""
    profile = soldier(model)
    strength, stealth, aura_range = _of_profile(profile)
    x, y = model.at
    return _Row(
        x,
        y,
        model.z,
        radius=model.footprint.radius,
        pace=pace(model),
        strength=strength,
        waiting=Mark.ACTIVATED not in model.marks,
        kind=kind,
        armour=-profile.armour,
        down=Mark.DOWN in model.marks,
        tough=is_tough(model),
        stealth=stealth,
        aura_range=aura_range,
    )


@lru_cache(maxsize=256)
def _of_profile(profile: Soldier) -> tuple[float, int, int]:
    """Its strength, the dice that shots at it lose, and how far its widest aura reaches."""
    stealth = -profile.total("shots_at_it")
    if profile.flags.cover:
        stealth += 1
    aura_range = max((aura.within for aura in profile.auras), default=0)
    return rated(profile).strength, min(max(stealth, 0), 2), aura_range
