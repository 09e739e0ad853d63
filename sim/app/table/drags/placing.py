"""Putting a piece down: deploying, laying terrain, dropping a marker."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import pygame
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from sim.app.table.drags.drag import OfferDrag, drags
from sim.app.table.drags.floors import FloorPicker
from sim.app.table.drags.holder import Movable
from sim.engine.offers import Answer, Place
from sim.engine.table.heights import building_at
from sim.geometry.plane import Path
from sim.geometry.room import nearest_in
from sim.render import theme
from sim.render.motion import facing_of
from sim.render.pen import Pen

SNAP = 2.0
"""Inches from which a piece is drawn to the nearest legal spot."""
THIN = 2.0
"""Square inches under which the legal spots are taken for a line."""


def _whole_line(region: BaseGeometry) -> BaseGeometry:
    """Legal stretches of a line, with the gaps between them and its two ends put back."""
    hull = region.convex_hull
    return hull if hull.area else affinity.scale(hull, 1000, 1000)


@drags(Place)
class PlaceDrag(OfferDrag[Place[Any]]):
    turned = 0.0

    @cached_property
    def floors(self) -> FloorPicker:
        return FloorPicker(list(self.offer.floors))

    @property
    def _on_floor(self) -> Place[Any]:
        z = self.floors.picked
        return self.offer if z is None else self.offer.floors[z]

    def key(self, event: pygame.Event) -> bool:
        return self.floors.key(event, from_ground=True) or super().key(event)

    @classmethod
    def held(cls, offer: Place[Any]) -> Movable:
        return offer.piece

    @classmethod
    def advertise(cls, pen: Pen, offer: Place[Any]) -> None:
        if offer.turns and offer.piece.footprint.radius >= 3:
            return
        if offer.region.area > THIN:
            pen.region(offer.region, theme.CHALK, 1, 0.16)
        else:  # A line of legal spots is widened and brightened, or it would not show.
            pen.region(offer.region.buffer(0.25), theme.GOOD, 1.2, 0.55)

    def hint(self) -> str:
        return (
            "Q, E: turn · " * self.offer.turns
            + "H: floor · " * bool(self.offer.floors)
            + "Arrows: nudge"
        )

    def turn(self, degrees: float) -> None:
        self.turned += degrees

    def aim(self) -> None:
        self._aim()
        battle = self.hand.battle
        z = self.floors.picked
        if self.offer.floors:
            at = self.answer.path[-1]
            lines = [*self.preview.lines, *self.floors.lines(battle, at, z or 0.0)]
            self.preview = replace(self.preview, lines=lines)
            building = building_at(battle, at)
            self.level, self.roof = (z or 0.0, building.id) if building else (z, "")

    def _answer(self, path: Path, facing: float) -> Answer:
        z = self.floors.picked
        return Answer(self.offer.key, self.model, path, facing, heights=() if z is None else (z,))

    def _aim(self) -> None:
        facing = (facing_of(self.piece) + self.turned) % 360
        self.answer = self._answer((self.wanted,), facing)
        self.preview = self.offer.preview(self.answer)
        if self.preview.verdict == "illegal":
            spot = self._on_floor.nearest(self.model, self.wanted).path
            near = self._answer(spot, facing)
            if (
                spot
                and math.dist(spot[0], self.wanted) <= SNAP
                and (fine := self.offer.preview(near)).verdict != "illegal"
            ):
                self.answer = near
                self.preview = fine
            elif self.offer.region.area <= THIN and not self.offer.region.is_empty:
                # Nobody can point exactly at a line, so say what is wrong with that spot on it.
                beside = nearest_in(_whole_line(self.offer.region), self.wanted)
                if beside and math.dist(beside, self.wanted) <= SNAP:
                    self.answer = self._answer((beside,), facing)
                    self.preview = self.offer.preview(self.answer)

    def under(self, pen: Pen) -> None:
        self.advertise(pen, self._on_floor)
