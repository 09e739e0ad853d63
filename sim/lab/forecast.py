"""Where moving terrain, and whatever rides it, is likely to be after some turns."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from sim.engine.battle import Battle
from sim.engine.dice import Dice, chance
from sim.engine.game import Game
from sim.engine.parts import Model, Piece, Terrain
from sim.engine.rule import Scenario
from sim.engine.study import as_study
from sim.engine.turns import BeginRound
from sim.engine.words import capital, count, inches, percent
from sim.geometry.outline import Outline
from sim.geometry.plane import Floats, Point, Pose, Size
from sim.lab.games import pass_turns
from sim.lab.played import packed, unpacked
from sim.render.forecast import SQUARE, Outlook

STAYS = 1.0
"""A piece that ends within this many inches of its start has stayed put."""


@dataclass(frozen=True)
class Start:
    """A table as it stands, in a form that another process can take up."""

    scenario: str
    pieces: Sequence[Piece]
    turns: int
    seed: int


@dataclass(frozen=True)
class Runs:
    """Where things ended in some runs, and how often terrain lay on each square."""

    terrain: Sequence[Mapping[str, Pose]]
    models: Sequence[Mapping[str, Point]]
    covered: Mapping[str, Floats]
    """By kind of terrain."""


@lru_cache(maxsize=4)
def _study(scenario: str) -> Scenario:
    return as_study(unpacked(scenario))


def run_ahead(start: Start, numbers: Iterable[int]) -> Runs:
    """Each run has dice of its own, so a forecast gives away nothing of the game's."""
    scenario = _study(start.scenario)
    terrain = []
    models = []
    covered: dict[str, Floats] = {}
    for number in numbers:
        battle = Battle(scenario, Dice(int(chance("forecast", start.seed, number) * 1e12)))
        battle.record("set-up", "", *start.pieces)
        battle.agenda = (BeginRound(),)
        pass_turns(Game(battle), start.turns)
        terrain.append({piece.id: piece.pose for piece in battle.terrain.values()})
        models.append({model.id: model.at for model in battle.on_table()})
        for piece in battle.terrain.values():
            _lay(covered.setdefault(piece.kind, _bare(scenario.table)), piece.shape)
    return Runs(terrain, models, covered)


def _bare(table: Size) -> Floats:
    return np.zeros((math.ceil(table[1] / SQUARE), math.ceil(table[0] / SQUARE)))


def _lay(grid: Floats, shape: Outline) -> None:
    west, south, east, north = (max(0, int(edge / SQUARE)) for edge in shape.bounds)
    patch = grid[south : north + 1, west : east + 1]
    rows, columns = np.indices(patch.shape) + 0.5
    patch += shapely.contains_xy(shape.polygon, (columns + west) * SQUARE, (rows + south) * SQUARE)


class Forecast:
    """Only the rules that move terrain run: models stand still unless the ground takes them."""

    def __init__(self, battle: Battle, turns: int, seed: int) -> None:
        self.table = battle.scenario.table
        self.terrain = dict(battle.terrain)
        self.models = {model.id: model for model in battle.on_table()}
        pieces = [*self.terrain.values(), *self.models.values(), *battle.markers.values()]
        self.start = Start(packed(battle.scenario), pieces, turns, seed)
        self.runs = 0
        self._poses: list[Mapping[str, Pose]] = []
        self._spots: list[Mapping[str, Point]] = []
        self._covered: dict[str, Floats] = {}
        self._laid: dict[str, tuple[int, Floats]] = {}

    def add(self, runs: Runs) -> None:
        self._poses += runs.terrain
        self._spots += runs.models
        self.runs = len(self._poses)
        for kind, grid in runs.covered.items():
            self._covered[kind] = self._covered.get(kind, 0) + grid

    @property
    def moving(self) -> list[Terrain]:
        """The pieces that moved, turned or went in any run."""
        return [
            piece
            for piece in self.terrain.values()
            if any(run.get(piece.id) != piece.pose for run in self._poses)
        ]

    @property
    def riding(self) -> list[Model]:
        """One model of each unit that the ground moved in any run."""
        units: dict[str, Model] = {}
        for model in self.models.values():
            if any(at != model.at for at in self.ends(model)):
                units.setdefault(model.unit or model.id, model)
        return list(units.values())

    def ends(self, piece: Terrain | Model) -> list[Point]:
        """Its centre, in each run that leaves it on the table."""
        if isinstance(piece, Model):
            return [run[piece.id] for run in self._spots if piece.id in run]
        return [run[piece.id].at for run in self._poses if piece.id in run]

    def figures(self, piece: Terrain | Model) -> dict[str, Any]:
        ends = self.ends(piece)
        gone = np.array([math.dist(piece.at, end) for end in ends])
        half, most = np.quantile(gone if ends else [0], (0.5, 0.9), method="inverted_cdf").tolist()
        return {
            "id": piece.id,
            "name": piece.name,
            "at": [round(n, 3) for n in piece.at],
            "mean": np.mean(ends, axis=0).round(3).tolist() if ends else None,
            "stays": int((gone <= STAYS + 1e-6).sum()) / self.runs,
            "removed": 1 - len(ends) / self.runs,
            "half_within": round(half, 3),
            "nine_in_ten_within": round(most, 3),
        }

    def outlook(self, piece: Terrain | Model | None = None) -> Outlook:
        """What to draw for one piece or model, or for all the moving terrain."""
        after = f"after {count(self.start.turns, 'turn')}"
        if piece is None:
            moving = self.moving
            kinds = dict.fromkeys(each.kind for each in moving)
            grid = _bare(self.table)
            for kind in kinds:
                grid += self._covered.get(kind, 0)
            grid /= self.runs
            for still in self.terrain.values():
                if still.kind in kinds and all(still is not each for each in moving):
                    _lay(under := _bare(self.table), still.shape)
                    grid -= under
            said = "Brighter ground is likelier to lie under it" if moving else "Nothing moves"
            return Outlook(f"Moving terrain {after}", [said], grid, [p.footprint for p in moving])
        figures = self.figures(piece)
        lines = [
            f"{percent(figures['stays'])} that it ends within {inches(STAYS)} of here",
            f"Half within {inches(figures['half_within'])}, "
            f"nine in ten within {inches(figures['nine_in_ten_within'])}",
        ]
        if figures["removed"]:
            lines.append(f"{percent(figures['removed'])} that it is gone")
        title = f"{capital(piece.name)} {after}"
        here = [piece.footprint]
        if isinstance(piece, Model):
            return Outlook(title, lines, None, here, self.ends(piece))
        laid, grid = self._laid.get(piece.id) or (0, _bare(self.table))
        for run in self._poses[laid:]:
            if pose := run.get(piece.id):
                _lay(grid, piece.outline.placed(pose))
        self._laid[piece.id] = self.runs, grid
        return Outlook(title, lines, grid / self.runs, here)
