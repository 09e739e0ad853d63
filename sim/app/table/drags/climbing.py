"""Dragging a model over ground with height: the drag finds the climb or the jump."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

import pygame
from shapely.geometry.base import BaseGeometry

from sim.app.keyboard import Key, meaning
from sim.app.table.drags.drag import Movable, OfferDrag, drags
from sim.app.table.picking import token_at
from sim.engine.errors import Refused
from sim.engine.offers import Answer, Offer
from sim.engine.parts import Model, Terrain
from sim.engine.table.climbing import Scramble, spot_of
from sim.engine.table.heights import bearer, surfaces
from sim.engine.table.wayfinding import Wayfinder
from sim.engine.words import inches
from sim.geometry.climbs import Route
from sim.geometry.floors import reached
from sim.geometry.plane import Point, along, bearing_to
from sim.render import theme
from sim.render.heights import tag
from sim.render.pen import Pen

if TYPE_CHECKING:
    from sim.app.table.hand import Hand

SNAP = 2.5
"""Inches from which a model is drawn to the nearest spot that it can reach."""
BESIDE = 0.1
"""The gap that is left to an enemy that a model is dropped on."""


@drags(Scramble)
class ScrambleDrag(OfferDrag[Scramble[Any]]):
    keys: ClassVar[str] = "H: level · W: waypoint · Type 4 or 4@90"

    def __init__(
        self,
        hand: "Hand",
        offer: Scramble[Any],
        model: str | None,
        piece: Movable,
        grab: Point,
    ) -> None:
        super().__init__(hand, offer, model, piece, grab)
        assert hand.session.decision
        others = [o for o in hand.session.decision.open(model) if isinstance(o, Scramble)]
        self.moves = [offer] if hand.armed else others
        """Unless one was picked, the first of these that can get there is taken up."""
        self._picked: float | None = None
        self._chosen: Offer[Any] = offer
        self.stops: list[Route] = [(spot_of(offer.mover),)]
        """The route as far as the start, and as far as each waypoint."""
        self._plan()

    @property
    def anchor(self) -> Point:
        return self.stops[-1][-1][:2]

    def _plan(self) -> None:
        self._ways = {m.key: Wayfinder(m.course, self.stops[-1], m.allowance) for m in self.moves}
        self._areas: dict[str, dict[float, BaseGeometry]] = {key: {} for key in self._ways}
        self._work: dict[str, Iterator[tuple[float, BaseGeometry] | None]] = {
            key: reached(ways.bold, ways.levels) for key, ways in self._ways.items()
        }

    def click(self) -> bool:
        """Adds a waypoint. A second click on it, or one at the limit of reach, ends the move."""
        move = self._chosen
        if not isinstance(move, Scramble) or not self.answer.path:
            return False
        route = move.route(self.answer)
        trip = move.course.follow(route)
        if trip.fault or trip.cost > move.allowance - 0.1:
            return False
        if math.dist(route[-1], self.stops[-1][-1]) < 0.3:
            return False
        self.stops.append(route)
        self.typed = ""
        self._plan()
        return True

    def key(self, event: pygame.Event) -> bool:
        key = meaning(event)
        if key == "W":
            self.click()
        elif key == Key.BACKSPACE and len(self.stops) > 1 and not self.typed:
            self.stops.pop()
            self._plan()
        elif key in ("H", Key.PAGE_UP, Key.PAGE_DOWN):
            self._next_level(-1 if key == Key.PAGE_DOWN else 1)
        else:
            return super().key(event)
        return True

    def _next_level(self, step: int) -> None:
        levels: list[float | None] = [None, *self.offer.ways.levels]
        self._picked = levels[(levels.index(self._picked) + step) % len(levels)]

    def _deck(self) -> tuple[Terrain, float] | None:
        """The top of what is pointed at, unless the model is on that piece or under it already."""
        pieces = self.hand.battle.terrain.values()

        def top_at(point: Point) -> tuple[Terrain, float] | None:
            z = surfaces(pieces, point)[-1]
            piece = bearer(pieces, point, z) if z else None
            return (piece, z) if piece else None

        deck = top_at(self.wanted) or (None if self.typed else top_at(self.pointer))
        here = top_at(self.anchor)
        return None if deck and here and deck[0].id == here[0].id else deck

    def _enemy(self) -> Model | None:
        """One that is pointed at. A drop on it means to go up to it, even under a bridge."""
        found = None if self.typed else token_at(self.hand.battle, self.pointer, 0)
        return found if isinstance(found, Model) and found.side != self.offer.mover.side else None

    def aim(self) -> None:
        if aimed := self.hand.option_at(self.pointer, self.model):
            self._chosen, self.answer = aimed, Answer(aimed.key, self.model)
            self.preview = aimed.preview(self.answer)
            return
        wanted = self.wanted
        deck = self._deck() if self._picked is None else None
        level = self._picked
        if level is None and (enemy := self._enemy()):
            apart = enemy.footprint.radius + self.offer.mover.footprint.radius + BESIDE
            wanted = along(enemy.at, bearing_to(enemy.at, self.anchor), apart)
            deck, level = None, enemy.z
        elif level is None:
            level = deck[1] if deck else self._ways[self.offer.key].level_at(wanted)
        tries = []
        for n, move in enumerate(self.moves):
            answer = move.towards(wanted, level, 1e-6 if self.typed else SNAP, self._ways[move.key])
            shown = move.preview(answer)
            miss = math.inf if shown.verdict == "illegal" else math.dist(answer.path[-1], wanted)
            tries.append((miss + 0.3 * n, n, answer, shown))
            if miss < 0.3:
                break
        _, n, self.answer, shown = min(tries, key=lambda tried: tried[:2])
        self._chosen, lines = self.moves[n], list(shown.lines)
        if n:
            lines.insert(0, self._chosen.label)
        if self._picked is not None:
            lines.append(f"Level: {inches(self._picked) + ' up' if self._picked else 'the floor'}")
        end, z = self.answer.path[-1], self.answer.heights[-1]
        pieces = self.hand.battle.terrain.values()
        top = surfaces(pieces, end)[-1]
        roof = bearer(pieces, end, top) if shown.verdict != "illegal" and top > z else None
        if deck and roof and z <= self.offer.mover.z:
            shown = replace(shown, label=f"It cannot get onto {deck[0].name}", verdict="illegal")
            lines, roof = [], None
        if deck and shown.verdict == "illegal":
            lines.append("H: go under it")
        lines += [f"Ends under {roof.name}"] if roof else []
        self.level = z if roof and self._picked is None else self._picked
        self.roof = roof.id if roof and self._picked is None else ""
        self.preview = replace(shown, lines=lines)

    def drop(self) -> None:
        if self.preview.verdict == "illegal":
            raise Refused(self.preview.label)
        moves = isinstance(self._chosen, Scramble)
        stays = (
            moves
            and len(self.stops) == 1
            and math.dist(self.piece.at, self.answer.path[-1]) < 0.05
            and self.answer.heights[-1] == self.offer.mover.z
        )
        if not stays:
            self.hand.session.answer(self.answer, carried=moves)

    def under(self, pen: Pen) -> None:
        move = self._chosen if isinstance(self._chosen, Scramble) else self.offer
        areas = self._areas[move.key]
        if done := next(self._work[move.key], None):  # A slice a frame, so that none is late.
            areas[done[0]] = done[1]
        for level, area in areas.items():
            if self._picked in (None, level):
                pen.region(area, theme.GOOD if level else theme.CHALK, 1.2, 0.3 if level else 0.15)

    def over(self, pen: Pen) -> None:
        for route in self.stops[1:]:
            pen.dot(route[-1][:2], theme.CHALK, 4)
        super().over(pen)
        before = self.offer.mover.z
        for at, z in zip(self.answer.path, self.answer.heights, strict=False):
            if z != before and math.dist(at, self.answer.path[-1]) > 0.8:
                tag(pen, f"{'up' if z > before else 'down'} {inches(abs(z - before))}", at)
            before = z
