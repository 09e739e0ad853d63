"""Putting things on the table: one's own models, terrain and markers."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.dice import chance
from sim.engine.offers import Answer, Place
from sim.engine.parts import Marker, Terrain
from sim.engine.table.deploying import zone_of
from sim.engine.table.heights import is_block, works
from sim.engine.table.layout import scatter
from sim.geometry.plane import Floats
from sim.players.choice import Choice
from sim.players.destinations import destination
from sim.players.jobs import nearest_point
from sim.players.positions import gaps_to
from sim.players.view import View

WORTH_MOVING = 2.0
"""A model that has been drawn up is moved only if that gains this many inches."""
SPACING = 1.2
"""Inches between the spots that are tried in a deployment zone."""
TRIED = 40
"""So many of the best of them are checked for room."""


def placements(view: View) -> Iterator[Choice]:
    """Answers to the questions that any rule may ask, known by what is to be placed."""
    for offer in view.decision.open():
        if isinstance(offer, Place):
            piece = offer.piece
            if isinstance(piece, Terrain):
                yield from _terrain(view, offer, piece)
            elif isinstance(piece, Marker):
                yield from _marker(view, offer)
            elif view.decision.key == "deploy-one" and (to := destination(view, piece)):
                aim = nearest_point(to.area, zone_of(view.battle, view.side).outline.centroid)
                yield Choice(offer.nearest(None, aim), 0, to.reason)


def _terrain(view: View, offer: Place[Any], piece: Terrain) -> Iterator[Choice]:
    """A piece goes where the seed would lay it."""
    for laid in scatter(view.battle, list(view.battle.terrain.values()), [piece]):
        yield Choice(Answer(offer.key, None, (laid.at,), laid.pose.turn))


def _marker(view: View, offer: Place[Any]) -> Iterator[Choice]:
    """Before anyone has deployed any open spot is fair, so it varies from game to game."""
    battle = view.battle
    if battle.on_table() or offer.region.is_empty:
        return
    west, south, east, north = offer.region.bounds
    answers = []
    for n in range(3):
        x = west + (east - west) * (0.1 + 0.8 * chance(battle.dice.seed, n, "x"))
        y = south + (north - south) * (0.1 + 0.8 * chance(battle.dice.seed, n, "y"))
        answers.append(offer.nearest(None, (x, y)))

    def in_terrain(answer: Answer) -> bool:
        return any(piece.shape.holds(at) for piece in battle.terrain.values() for at in answer.path)

    yield from (Choice(answer) for answer in sorted(answers, key=in_terrain))


def zone_spots(view: View, radius: float) -> Floats:
    """Centres at which a base of this size is wholly in the side's zone, and in no terrain."""
    outline = zone_of(view.battle, view.side).outline

    def find() -> Floats:
        room: BaseGeometry = outline.polygon.buffer(-radius - 0.01)
        for piece in view.battle.terrain.values():
            if is_block(view.battle, piece):
                room -= piece.shape.polygon.buffer(radius + 0.01)
        for wall in works(view.battle).walls(0.0):
            room -= wall.outline.polygon.buffer(radius + 0.01)
        if room.is_empty:
            return np.empty((0, 2))
        west, south, east, north = room.bounds
        xs = np.linspace(west, east, int((east - west) / SPACING) + 1)
        ys = np.linspace(south, north, int((north - south) / SPACING) + 1)
        grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        inside: Floats = grid[shapely.intersects_xy(room.buffer(1e-6), grid[:, 0], grid[:, 1])]
        return inside

    return view.battle.remember(("zone spots", outline, radius), find)


def redeployments(view: View) -> Iterator[Choice]:
    """For a force that has been drawn up in its zone: move each model towards its job."""
    battle = view.battle
    for id in view.decision.models:
        model = battle.models[id]
        to = destination(view, model)
        radius = model.footprint.radius
        if not to or not to.goal:  # It has no errand, so it stays with the rest.
            continue
        spots = zone_spots(view, radius)
        zone = zone_of(battle, view.side)
        if zone.from_enemy or zone.apart:
            offer = view.decision.open(id)[0]
            if isinstance(offer, Place):
                spots = spots[shapely.intersects_xy(offer.region, *spots.T)]
        aim = nearest_point(to.area, model.at)
        gains = math.dist(model.at, aim) - np.maximum(np.hypot(*(spots - aim).T), to.area.within)
        rows = (gains > WORTH_MOVING).nonzero()[0]
        rows = rows[(-gains[rows]).round(9).argsort(kind="stable")][:TRIED]
        others = [other for other in battle.on_table() if other.id != id]
        free = (gaps_to(spots[rows], others) > radius + 0.05).all(axis=1)
        for x, y in spots[rows[free]][:2].tolist():
            yield Choice(Answer("deploy", id, ((x, y),)), 0, to.reason)
