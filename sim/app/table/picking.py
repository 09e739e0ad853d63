"""What lies under the pointer."""

from collections.abc import Iterator
from math import dist
from typing import Any

from sim.app.table.stacks import set_aside
from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.parts import Marker, Model, Terrain
from sim.geometry.bases import Footprint
from sim.geometry.plane import Point

LOOSE = 0.5
"""The widest gap between the bases of one unit."""


def token_at(battle: Battle, point: Point, slack: float) -> Model | Marker | None:
    """The nearest model or loose marker within `slack` inches; of a stack, the highest."""
    spot = Footprint(point, 0)
    for id, shown in set_aside(battle).items():
        if shown.footprint.within(0, spot):
            return battle.models[id]
    tokens: list[Model | Marker] = [
        *battle.on_table(),
        *(m for m in battle.markers.values() if not m.carrier),
    ]
    reach = max(slack, LOOSE)
    tokens = [token for token in tokens if dist(point, token.at) <= reach + token.footprint.radius]
    near = [token for token in tokens if token.footprint.within(slack, spot)]
    if not near:  # The ground between the bases of a loose unit is part of it.
        ranked = [t for t in tokens if isinstance(t, Model) and t.unit]
        around = [model for model in ranked if model.footprint.within(LOOSE, spot)]
        near += (
            around
            if len(around) > 1 and Footprint.hull([m.footprint for m in around]).within(0, spot)
            else []
        )
    return min(
        near, key=lambda token: (round(token.footprint.gap(spot), 6), -token.z), default=None
    )


def piece_at(battle: Battle, point: Point, slack: float) -> Model | Marker | Terrain | None:
    under = [piece for piece in battle.terrain.values() if piece.shape.holds(point)]
    return token_at(battle, point, slack) or min(
        under, key=lambda p: p.outline.radius, default=None
    )


def unit_of(battle: Battle, model: Model) -> list[Model]:
    """The model first, then the rest of its unit."""
    others = [
        m for m in battle.on_table() if model.unit and m.unit == model.unit and m.id != model.id
    ]
    return [model, *others]


def concerned(battle: Battle, decision: Decision[Any], side: int) -> Model | None:
    """The model of a side, or the first of its unit, that a question is about."""
    for name in _names_in(decision.about):
        for model in battle.side(side):
            if name in (model.id, model.unit):
                return model
    return None


def _names_in(about: object) -> Iterator[str]:
    if isinstance(about, tuple):
        for each in about:
            yield from _names_in(each)
    elif isinstance(about, Model):
        yield about.id
    elif about and isinstance(about, str):
        yield about
