"""The terrain as a map that can be read at many points at once, and what it costs to cross."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from sim.engine.battle import Battle
from sim.engine.parts import Terrain
from sim.geometry.outline import Outline
from sim.systems.regiments import field
from sim.systems.regiments.hooks import Pace
from sim.systems.regiments.travel import share_lost
from sim.systems.regiments.units import Regiment

CELL = 0.5
"""Inches. A cell belongs to a piece if any of it might."""


@dataclass(frozen=True)
class GroundMap:
    """Each cell holds 0, or one more than the number of its piece. Worse ground comes later."""

    pieces: list[Terrain]
    cells: np.ndarray
    first_wall: int
    blocks_sight: np.ndarray
    """For each number that a cell can hold."""

    def at(self, points: np.ndarray) -> np.ndarray:
        columns = (points.real * (1 / CELL)).astype(np.intp)
        rows = (points.imag * (1 / CELL)).astype(np.intp)
        return np.asarray(self.cells.take(columns * self.cells.shape[1] + rows, mode="clip"))

    def found(self, cells: np.ndarray) -> list[tuple[int, Terrain]]:
        """The pieces in some cells, each with its number."""
        counts = np.bincount(cells.ravel()).tolist()
        return [(n, self.pieces[n - 1]) for n, count in enumerate(counts) if n and count]


def ground_map(battle: Battle) -> GroundMap:
    return battle.remember("ground map", lambda: _draw(battle))


def _draw(battle: Battle) -> GroundMap:
    pieces = [piece for piece in battle.terrain.values() if not piece.traits.impassable]
    pieces.sort(key=lambda piece: piece.kind in field.DIFFICULT)
    first_wall = len(pieces) + 1
    pieces += field.walls(battle)
    width, depth = battle.scenario.table
    cells = np.zeros((int(width / CELL) + 1, int(depth / CELL) + 1), np.int16)
    for number, piece in enumerate(pieces, 1):
        cells[_cells(piece.shape, piece.traits.impassable, *cells.shape)] = number
    blocks_sight = np.array([False, *(piece.traits.blocks_sight for piece in pieces)])
    return GroundMap(pieces, cells, first_wall, blocks_sight)


@lru_cache(maxsize=128)
def _cells(shape: Outline, solid: bool, columns: int, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """A unit may touch a wall, so a wall has only the cells that are surely in it."""
    region = shape.polygon.buffer((-0.75 if solid else 0.75) * CELL, quad_segs=1)
    shapely.prepare(region)
    west, south, east, north = (int(edge / CELL) for edge in shape.bounds)
    x, y = np.mgrid[
        max(0, west - 1) : min(columns, east + 2), max(0, south - 1) : min(rows, north + 2)
    ]
    inside = shapely.contains_xy(region, (x + 0.5) * CELL, (y + 0.5) * CELL)
    return x[inside], y[inside]


def terrain_losses(battle: Battle, unit: Regiment, pieces: Iterable[Terrain], pace: Pace) -> float:
    """The share of its Wounds that a unit would lose, if all of it crossed these pieces."""
    return min(1.0, sum(share_lost(battle, unit, piece, pace) for piece in pieces))


def terrain_losses_on_route(
    battle: Battle, unit: Regiment, route: field.Route, pace: Pace
) -> float:
    """The same for the models that a route would really take over each piece."""
    flying = bool(unit.troop.fly) and pace == "charge"
    total = 0.0
    for piece in field.terrain_crossed(battle, unit, route, flying):
        if share := share_lost(battle, unit, piece, pace):
            total += share * len(field.members_crossing(battle, unit, route, piece)) / unit.size
    return min(1.0, total)
