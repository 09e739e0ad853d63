"""Dragging a model along a route: its reach, waypoints and floor, and dropping it on an enemy."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

import pygame
from shapely.geometry.base import BaseGeometry

from sim.app.keyboard import Key, meaning, shift_is_down
from sim.app.table.drags.drag import SNAP_TO_LIMIT, OfferDrag, drags
from sim.app.table.drags.floors import FloorPicker, deck_at, roof_over
from sim.app.table.drags.holder import Holder, Movable
from sim.app.table.picking import token_at
from sim.engine.battle import Battle
from sim.engine.errors import Refused
from sim.engine.offers import Answer, Offer, Preview
from sim.engine.parts import Model, Terrain
from sim.engine.table.heights import building_at, entered, spot_of, surfaces
from sim.engine.table.legality import solids_for
from sim.engine.table.moving import Move
from sim.engine.table.wayfinding import Wayfinder
from sim.engine.words import inches
from sim.geometry.legs import Route
from sim.geometry.plane import EPS, Point, along, bearing_to
from sim.geometry.prisms import HEADROOM
from sim.geometry.room import nearest_free
from sim.render import theme
from sim.render.heights import tag
from sim.render.pen import Pen

SNAP_TO_SHORTER = 0.7
"""Inches past a walk's reach within which the model still stops there, and does not run."""
BESIDE = 0.1
"""The gap that is left to an enemy that a model is dropped on."""
NEAR_ENOUGH = 0.3


def snapped(battle: Battle, move: Move[Any], wanted: Point, z: float) -> Point:
    """The nearest free spot, so that a base dropped on another lands in contact with it."""
    mover = move.mover.but(z=z)
    base = mover.footprint.moved_to(wanted)
    table = battle.scenario.table
    spot = nearest_free(base, table, solids_for(battle, mover), clearance=1e-3)
    spot = spot if spot and math.dist(spot, wanted) < 3 * base.radius else wanted
    for solid in move.course.solids:  # Some must be given a wider berth than touching.
        keep = solid.footprint.radius + solid.keep + 1e-3
        centre = solid.footprint.at
        level = solid.z is not None and abs(solid.z - z) < HEADROOM
        if level and not solid.footprint.corners and 0.1 < math.dist(spot, centre) < keep:
            spot = along(centre, bearing_to(centre, spot), keep)
    return spot


@drags(Move)
class MoveDrag(OfferDrag[Move[Any]]):
    keys: ClassVar[str] = "W: waypoint · Arrows: nudge · Or type the inches"

    def __init__(
        self, hand: Holder, offer: Move[Any], model: str | None, piece: Movable, grab: Point
    ) -> None:
        super().__init__(hand, offer, model, piece, grab)
        assert hand.session.decision
        offers = [o for o in hand.session.decision.open(model) if isinstance(o, Move)]
        others = [other for other in offers if other.extends == offer.key]
        if hand.armed:  # One that has been picked may grow into a longer, and into nothing else.
            others = [other for other in others if other.allowance > offer.allowance]
        self.moves = [offer, *others]
        """The first of these that can get there is taken up."""
        if shift_is_down():
            self.moves = [max(self.moves, key=lambda move: move.allowance)]
        self.floors = FloorPicker(self._longest.ways.levels)
        self.stops: list[Route] = [(spot_of(offer.mover),)]
        """The route as far as the start, and as far as each waypoint."""
        self._chosen: Offer[Any] = offer
        self._plan()

    @property
    def _longest(self) -> Move[Any]:
        return max(self.moves, key=lambda move: move.allowance)

    @property
    def anchor(self) -> Point:
        return self.stops[-1][-1][:2]

    def hint(self) -> str:
        if len(self.floors.levels) > 1:
            return "H: floor · W: waypoint · Or type the inches"
        return self.keys

    def _plan(self) -> None:
        self._ways = {m.key: Wayfinder(m.course, self.stops[-1], m.allowance) for m in self.moves}
        self.reach: dict[str, dict[float, BaseGeometry]] = {key: {} for key in self._ways}
        """For each move, the ground that it reaches on each floor, as far as is known yet."""
        self._work = self._survey()

    def _survey(self) -> Iterator[None]:
        for key, ways in self._ways.items():
            for found in ways.areas():
                if found:
                    self.reach[key][found[0]] = found[1]
                yield None

    def aim(self) -> None:
        if aimed := self.hand.option_at(self.pointer, self.model):
            self._chosen, self.answer = aimed, Answer(aimed.key, self.model)
            self.preview = aimed.preview(self.answer)
            return
        deck = self._deck() if self.floors.picked is None else None
        wanted, z = self._meant(deck)
        self._chosen, self.answer, shown = self._best_move(wanted, z)
        self.preview = self._with_floor(shown, deck)
        why = self.hand.why_not_attack(self.pointer, self.model)
        if why and not self._goes_up_to_enemies:
            self.preview = replace(self.preview, label=why, lines=(), verdict="illegal")

    @property
    def _goes_up_to_enemies(self) -> bool:
        """In a game with no charges, a drop on an enemy means to walk up to it."""
        decision = self.hand.session.decision
        offers = decision.shown(self.model) if decision else ()
        return not any(offer.key.startswith("charge") for offer in offers)

    def _deck(self) -> tuple[Terrain, float] | None:
        """The top of what is pointed at, unless the model is on that piece or under it already."""
        battle = self.hand.battle
        deck = deck_at(battle, self.wanted) or (
            None if self.typed else deck_at(battle, self.pointer)
        )
        here = deck_at(battle, self.anchor)
        if self._enemy() or (deck and here and deck[0].id == here[0].id):
            return None
        return deck

    def _enemy(self) -> Model | None:
        """One that is pointed at. A drop on it means to go up to it, even under a bridge."""
        found = None if self.typed else token_at(self.hand.battle, self.pointer, 0)
        hostile = isinstance(found, Model) and found.side != self.offer.mover.side
        return found if isinstance(found, Model) and hostile and self._goes_up_to_enemies else None

    def _meant(self, deck: tuple[Terrain, float] | None) -> tuple[Point, float]:
        battle = self.hand.battle
        wanted = self.wanted
        z = self.floors.picked
        if z is None and (enemy := self._enemy()):
            apart = enemy.footprint.radius + self.offer.mover.footprint.radius + BESIDE
            return along(enemy.at, bearing_to(enemy.at, self.anchor), apart), enemy.z
        if z is None and deck:
            z = deck[1]
        elif z is None and building_at(battle, wanted):
            z = self.stops[-1][-1][2]
            z = z if z in surfaces(entered(battle), wanted) else 0.0
        elif z is None:
            z = self._ways[self.moves[0].key].level_at(wanted)
        return snapped(battle, self.offer, wanted, z), z

    def _best_move(self, wanted: Point, z: float) -> tuple[Move[Any], Answer, Preview]:
        """If none is legal, the longest, whose refusal says most."""
        tries = []
        for n, move in enumerate(self.moves):
            grows = any(later.allowance > move.allowance for later in self.moves[n + 1 :])
            snap = 1e-6 if self.typed else SNAP_TO_SHORTER if grows else SNAP_TO_LIMIT
            answer = move.towards(wanted, z, snap, self._ways[move.key])
            if (
                self.stops[1:]
                and math.dist(wanted, self.anchor) < 0.1
                and z == self.stops[-1][-1][2]
            ):
                answer = move.answer(self.stops[-1])
            shown = move.preview(answer)
            if shown.verdict == "illegal":
                tries.append((math.inf, -move.allowance, move, answer, shown))
                continue
            miss = math.dist(move.route(answer)[-1], (*wanted, z))
            if n and not grows and move.allowance <= self.offer.allowance:
                shown = replace(shown, lines=[move.label, *shown.lines])
            tries.append((miss + NEAR_ENOUGH * n, n, move, answer, shown))
            if miss < (SNAP_TO_SHORTER + 1e-6 if grows else NEAR_ENOUGH):
                break
        return min(tries, key=lambda tried: tried[:2])[2:]

    def _with_floor(self, shown: Preview, deck: tuple[Terrain, float] | None) -> Preview:
        battle = self.hand.battle
        picked = self.floors.picked
        *_, (x, y, z) = self.offer.route(self.answer)
        lines = [*shown.lines, *self.floors.lines(battle, (x, y), z)]
        building = building_at(battle, (x, y))
        roof = roof_over(battle, (x, y), z) if shown.verdict != "illegal" else None
        if deck and roof and z <= self.offer.mover.z:
            shown = replace(shown, label=f"It cannot get onto {deck[0].name}", verdict="illegal")
            lines = []
            roof = None
        if deck and shown.verdict == "illegal":
            lines.append("H: go under it")
        if roof and not building:
            lines.append(f"Ends under {roof.name}")
        opened = building or roof
        self.level = z if opened and picked is None else picked
        self.roof = opened.id if opened and picked is None else ""
        return replace(shown, lines=lines)

    def drop(self) -> None:
        if self.preview.verdict == "illegal":
            raise Refused(self.preview.label)
        moves = isinstance(self._chosen, Move)
        if moves and not self.stops[1:]:
            route = self.offer.route(self.answer)
            if math.dist(route[0], route[-1]) < 0.05:
                return
        self.hand.session.answer(self.answer, carried=moves)

    def click(self) -> bool:
        """Adds a waypoint. A second click on it, or one at the limit of reach, ends the move."""
        move = self._chosen
        if not isinstance(move, Move) or not self.answer.path:
            return False
        route = move.route(self.answer)
        trip = move.course.follow(route)
        if trip.fault or trip.cost > self._longest.allowance - 0.1:
            return False
        if math.dist(route[-1], self.stops[-1][-1]) < NEAR_ENOUGH:
            return False
        self.stops.append(route)
        self.typed = ""
        self._plan()
        return True

    def key(self, event: pygame.Event) -> bool:
        key = meaning(event)
        if key == "W":
            self.click()
        elif key == Key.BACKSPACE and self.stops[1:] and not self.typed:
            self.stops.pop()
            self._plan()
        else:
            indoors = bool(building_at(self.hand.battle, self.wanted))
            return self.floors.key(event, indoors and not self.offer.mover.z) or super().key(event)
        return True

    def under(self, pen: Pen) -> None:
        next(self._work, None)  # A slice a frame, so that none is late.
        first = self._chosen if isinstance(self._chosen, Move) else self.offer
        if self._longest.allowance > self.moves[0].allowance:
            first = self.moves[0]
        for move in self.moves:
            longer = move.allowance > first.allowance and move.extends == first.key
            for z, area in self.reach[move.key].items() if move is first or longer else ():
                if self.floors.picked in (None, z):
                    colour, fill = (theme.GOOD, 0.3) if z else (theme.CHALK, 0.17)
                    pen.region(area, colour, 1.2, fill / 2 if longer else fill, dashed=longer)

    def over(self, pen: Pen) -> None:
        for route in self.stops[1:]:
            pen.dot(route[-1][:2], theme.CHALK, 4)
        super().over(pen)
        before = self.offer.mover.z
        for at, z in zip(self.answer.path, self.answer.heights, strict=False):
            is_a_sill = abs(z - before) <= self.offer.course.gait.vault + EPS
            if not is_a_sill and math.dist(at, self.answer.path[-1]) > 0.8:
                tag(pen, f"{'up' if z > before else 'down'} {inches(abs(z - before))}", at)
            before = z
