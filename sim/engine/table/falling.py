"""Open edges, and where a model that falls comes down."""

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.table.heights import spot_of, stood, works
from sim.engine.table.legality import objection
from sim.engine.table.walking import berths, course_for
from sim.engine.words import inches
from sim.geometry.courses import Course
from sim.geometry.floors import standing_room
from sim.geometry.gaits import Gait
from sim.geometry.legs import Spot
from sim.geometry.plane import EPS, Point, along
from sim.geometry.works import Works

_STEP = 0.2
ASIDE = 3.0
"""How far to one side a model may come down, in a game that takes the nearest spot."""


@lru_cache(maxsize=32)
def _open_edges(built: Works, z: float) -> shapely.Geometry:
    level = [p for p in built.prisms if p.platform and abs(p.top - z) < EPS]
    deck = shapely.union_all([p.outline.polygon.buffer(0.02, join_style="mitre") for p in level])
    rim = deck.buffer(-0.02, join_style="mitre").boundary if level else shapely.Polygon()
    walls = [p.outline.polygon.buffer(0.05) for p in built.prisms if p.stops(z)]
    return rim - shapely.union_all(walls)


def at_open_edge(battle: Battle, model: Model, margin: float) -> bool:
    """Whether its base is near a drop: an edge with no more platform and no wall beyond it."""
    if not model.z:
        return False
    edge = _open_edges(works(battle), model.z)
    base = model.footprint
    return bool(shapely.distance(edge, base.core) - base.padding <= margin + EPS)


class Landings:
    """Where a model can come down, within so many inches to one side."""

    def __init__(self, course: Course, model: Model, within: float) -> None:
        self.model = model
        self.within = within
        self.course = course.around(spot_of(model), within)

    def below(self, at: Point) -> Spot | None:
        """Where a fall at this point ends, if it is a legal one."""
        level = self.course.footing((*at, self.model.z))
        if not level.free or level.shaft[0] >= self.model.z - EPS:
            return None
        end = (*at, level.shaft[0])
        firm = self.course.footing(end).supported
        return end if firm and self.course.blocker(spot_of(self.model), end) is None else None

    def _grid(self) -> Iterator[Spot]:
        x, y = self.model.at
        most = int(self.within / _STEP)
        steps = [n * _STEP for n in range(-most, most + 1)]
        points = ((x + a, y + b) for b in steps for a in steps if math.hypot(a, b) <= self.within)
        return filter(None, map(self.below, points))

    @cached_property
    def spots(self) -> list[Spot]:
        """Some that are well spread; none only if there is nowhere to land."""
        rings = (self.within * share for share in (0.999, 0.5))
        points = [along(self.model.at, turn, far) for far in rings for turn in range(0, 360, 24)]
        return list(filter(None, map(self.below, points))) or list(self._grid())

    def nearest_first(self) -> Iterator[Spot]:
        rings = (n * _STEP for n in range(1, int(self.within / _STEP) + 1))
        points = (along(self.model.at, turn, far) for far in rings for turn in range(0, 360, 15))
        return filter(None, map(self.below, (self.model.at, *points)))

    def room(self) -> BaseGeometry:
        spots = list(self._grid()) or self.spots
        at = self.model.at
        levels = sorted({z for *_, z in spots})
        firm = [standing_room(self.course, at, self.within, z, self.model.z) for z in levels]
        # The grid leaves out ground that a wall or a fighter cuts off.
        seen = shapely.multipoints([spot[:2] for spot in spots]).buffer(1.5 * _STEP, 2)
        return shapely.union_all(firm) & shapely.Point(at).buffer(self.within - 1e-3) & seen

    def objection(self, at: Point, _: float | None) -> str | None:
        if math.dist(at, self.model.at) > self.within + EPS:
            return f"{self.model.name} must land within {inches(self.within)}"
        return None if self.below(at) else "It must land lower down, in the clear"

    def landed(self, at: Point, _: float | None) -> Model:
        return stood(self.model, self.below(at) or spot_of(self.model))


def come_down(battle: Battle, model: Model, start: Spot) -> Model | None:
    """A model where a fall from a spot leaves it: as nearly straight below as there is room."""
    falling = stood(model, start)
    others = berths(falling, (m for m in battle.on_table() if m.id != model.id), ASIDE)
    course = course_for(battle, falling, Gait(), ASIDE, others)
    landed = (stood(model, spot) for spot in Landings(course, falling, ASIDE).nearest_first())
    return next((each for each in landed if not objection(battle, each)), None)
