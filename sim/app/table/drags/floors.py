"""Which floor a pointer means, and the keys that pick another."""

from collections.abc import Sequence

import pygame

from sim.app.keyboard import Key, meaning
from sim.engine.battle import Battle
from sim.engine.parts import BUILDING, Terrain
from sim.engine.table.heights import bearer, building_at, entered, surfaces
from sim.engine.words import inches
from sim.geometry.plane import Point


def floor_name(z: float) -> str:
    return f"{inches(z)} up" if z else "the ground"


class FloorPicker:
    def __init__(self, levels: Sequence[float]) -> None:
        self.levels = levels
        self.picked: float | None = None
        self._order: list[float | None] = []

    def key(self, event: pygame.Event, from_ground: bool) -> bool:
        """`from_ground` says that the pointer means the ground, so the first press goes up."""
        key = meaning(event)
        if key not in ("H", Key.PAGE_UP, Key.PAGE_DOWN) or len(self.levels) < 2:
            return False
        if self.picked is None:
            order = (*self.levels[1:], self.levels[0]) if from_ground else self.levels
            self._order = [None, *order]
        step = -1 if key == Key.PAGE_DOWN else 1
        self.picked = self._order[(self._order.index(self.picked) + step) % len(self._order)]
        return True

    def lines(self, battle: Battle, at: Point, z: float) -> list[str]:
        """Says which floor a drop is on, wherever there is a choice."""
        building = building_at(battle, at)
        if building and building.parts and any(part.platform for part in building.parts):
            return [f"In {building.name}, {'on ' * (not z)}{floor_name(z)} · H: another floor"]
        return [] if self.picked is None else [f"Level: {floor_name(self.picked)}"]


def deck_at(battle: Battle, point: Point) -> tuple[Terrain, float] | None:
    """The top of what is built at a point, unless that is a building, which is entered instead."""
    pieces = entered(battle)
    z = surfaces(pieces, point)[-1]
    piece = bearer(pieces, point, z) if z else None
    return (piece, z) if piece and piece.kind != BUILDING else None


def roof_over(battle: Battle, point: Point, z: float) -> Terrain | None:
    pieces = entered(battle)
    top = surfaces(pieces, point)[-1]
    return bearer(pieces, point, top) if top > z else None
