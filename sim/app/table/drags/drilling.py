"""Handling a regiment: dragging it forward, wheeling it by a corner, and re-forming it."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar

import pygame
import shapely

from sim.app.keyboard import TURNS, meaning
from sim.app.table.drags.aiming import Aimed, aimed_at
from sim.app.table.drags.drag import SNAP_TO_LIMIT, OfferDrag, drags
from sim.app.table.drags.holder import Holder, Movable
from sim.app.table.errands import March
from sim.engine.errors import Refused
from sim.engine.offers import Answer
from sim.engine.table.drill import Manoeuvre, Reform
from sim.geometry.blocks import Block, swerve
from sim.geometry.plane import Point, along, bearing_to
from sim.render import theme
from sim.render.pen import Pen

SNAP_TO_STRIDE = 0.6
"""Inches past its normal pace within which a unit still stops there, and does not march."""


def draw_arcs(pen: Pen, block: Block, length: float = 4.0) -> None:
    """The lines that divide front, flanks and rear."""
    for corner, turn in zip(block.corners, (45, -45, -135, 135), strict=True):
        end = along(corner, block.facing + turn, length if abs(turn) < 90 else length / 2)
        pen.line([corner, end], theme.CHALK, 1, dashed=True)


@lru_cache(maxsize=8)
def _reach(block: Block, far: float, any_way: bool) -> shapely.Polygon:
    if any_way:
        return shapely.Point(block.centre).buffer(far, 24)
    return Block(block.place(0, far), block.facing, block.width, far).outline.polygon


@drags(Manoeuvre)
class ManoeuvreDrag(OfferDrag[Manoeuvre[Any]]):
    keys: ClassVar[str] = "Drag aslant to wheel · Q, E: turn · Or type the inches"

    def __init__(
        self, hand: Holder, offer: Manoeuvre[Any], model: str | None, piece: Movable, grab: Point
    ) -> None:
        super().__init__(hand, offer, model, piece, grab)
        self.grab = grab
        self.turned = 0.0
        grips = self.handles(offer)
        nearest = min(range(len(grips)), key=lambda n: math.dist(grab, grips[n]))
        self.grip = nearest if math.dist(grab, grips[nearest]) < 3 * hand.slack else None
        if self.grip is not None and offer.free and not offer.block.distance(grab):
            self.grip = None
        self._end = offer.block
        self._aimed: Aimed | None = None
        """While it may still charge, the enemy under the pointer."""

    @classmethod
    def handles(cls, offer: Manoeuvre[Any]) -> Sequence[Point]:
        block = offer.block
        out = offer.block.width / 2 + 0.25
        return (
            [block.place(0, 1.4)]
            if offer.free
            else [block.place(-out, 0.25), block.place(out, 0.25)]
        )

    @classmethod
    def advertise(cls, pen: Pen, offer: Manoeuvre[Any]) -> None:
        cls._draw_reach(pen, offer)
        draw_arcs(pen, offer.block)
        for grip in cls.handles(offer):
            pen.dot(grip, theme.INK, 7.5)
            pen.dot(grip, theme.CHALK, 6)
            pen.dot(grip, theme.INK, 2.5)

    @staticmethod
    def _draw_reach(pen: Pen, offer: Manoeuvre[Any]) -> None:
        for n, far in enumerate(dict.fromkeys((offer.stride, offer.allowance))):
            if far > 0.05:
                region = _reach(offer.block, far, offer.free)
                pen.region(region, theme.CHALK, 1.2, 0.07 if n else 0.16, dashed=bool(n))

    def turn(self, degrees: float) -> None:
        self.turned += degrees

    def _wheel(self) -> float:
        """The outer corner follows the pointer round the inner one."""
        block = self.offer.block
        sign = -1 if self.grip else 1
        pivot = block.centre if self.offer.free else block.place(sign * block.width / 2, 0)
        degrees = swerve(bearing_to(pivot, self.grab), bearing_to(pivot, self.pointer))
        if typed := self.typed.partition("@")[0].strip("."):
            degrees = float(typed) * (math.copysign(1, degrees) if self.offer.free else sign)
        degrees = round(degrees + self.turned)
        return degrees if self.offer.free else sign * max(0, sign * degrees)

    def _order(self) -> tuple[float, float, float]:
        if self.grip is not None:
            return self._wheel(), 0.0, 0.0
        block = self.offer.block
        wanted = self.wanted
        held = self.piece.at
        goal = block.centre[0] + wanted[0] - held[0], block.centre[1] + wanted[1] - held[1]
        degrees, far, aside = self.offer.steering(goal)
        if self.typed and not degrees:
            far = math.dist(block.centre, goal)
        if self.offer.free:  # It keeps its facing unless it goes forward.
            facing = (degrees if abs(degrees) < 80 and far > 0.5 else 0) + self.turned
            return facing, far, degrees - facing
        return degrees + self.turned, far, aside

    def aim(self) -> None:
        decision = self.hand.session.decision
        self._aimed = None
        onto = self.hand.option_at(self.pointer, self.model)  # Such as a building to enter.
        if decision and (decision.or_move or (onto and onto.spot)) and self.grip is None:
            self._aimed = aimed_at(self.hand, self.piece, self.model)
        if self._aimed:
            self.preview = self._aimed.preview
            return
        offer = self.offer
        degrees, far, aside = self._order()
        cost = offer.cost(degrees, far, aside)
        self.answer = offer.order(self.model, degrees, far, aside)
        hopeless = self.grip is None and cost > offer.allowance + 2 * SNAP_TO_LIMIT
        if not self.typed and cost > 0.05 and not hopeless:
            brisk = offer.stride < cost < offer.stride + SNAP_TO_STRIDE and offer.stride > 0.05
            most = offer.utmost(self.model, degrees, far, aside, 7, offer.stride if brisk else None)
            ends = [offer.end(answer).corners for answer in (most, self.answer)]
            if self.grip is not None or max(map(math.dist, *ends)) <= SNAP_TO_LIMIT:
                self.answer = most
        self.preview, self._end = offer.preview(self.answer), offer.end(self.answer)
        on_enemy = self.grip is None and self.hand.why_not_attack(self.pointer, self.model)
        if on_enemy and self.preview.verdict == "illegal":  # It was meant as a charge.
            self._aimed = aimed_at(self.hand, self.piece, self.model)
            self.preview = self._aimed.preview if self._aimed else self.preview

    def drop(self) -> None:
        if self._aimed:
            self._aimed.take(self.hand)
            return
        if max(map(math.dist, self._end.corners, self.offer.block.corners)) < 0.05:
            return
        if self.preview.verdict == "illegal":
            raise Refused(self.preview.label)
        battle = self.hand.battle
        errand = March(battle, battle.models[self.model or ""], self._end)
        super().drop()
        self.hand.session.errand = errand

    def under(self, pen: Pen) -> None:
        if self._aimed:
            return
        self._draw_reach(pen, self.offer)
        draw_arcs(pen, self._end, 8)
        block = self.offer.block
        degrees = self.answer.amount
        if degrees:
            half = math.copysign(block.width / 2, degrees)
            arc = [block.wheeled(degrees * n / 16).place(-half, 0) for n in range(17)]
            pen.line(arc, theme.CHALK, 2)
            pen.dot(block.place(half, 0), theme.CHALK, 4)


@drags(Reform)
class ReformDrag(OfferDrag[Reform[Any]]):
    keys: ClassVar[str] = "Point to face, then click · Q, E: narrow, widen"
    widened = 0

    @classmethod
    def held(cls, offer: Reform[Any]) -> Movable:
        return offer.piece

    def turn(self, degrees: float) -> None:
        files = self.offer.files + self.widened + (1 if degrees > 0 else -1)
        self.widened = max(1, min(self.offer.most, files)) - self.offer.files

    def key(self, event: pygame.Event) -> bool:
        return meaning(event) in TURNS and super().key(event)

    def aim(self) -> None:
        block = self.offer.block
        turn = swerve(block.facing, bearing_to(block.centre, self.pointer))
        square = round(turn / 90) * 90
        facing = block.facing + (square if abs(turn - square) < 4 else round(turn))
        files = self.offer.files + self.widened
        self.answer = Answer(self.offer.key, self.model, (), facing % 360, files)
        self.preview = self.offer.preview(self.answer)

    def under(self, pen: Pen) -> None:
        pen.line([self.offer.block.centre, self.pointer], theme.CHALK, 1.2, dashed=True)
