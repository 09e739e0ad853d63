"""The marks that terrain leaves on the ground when it moves. They fade over the next few turns."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
import shapely.ops
from shapely.geometry.base import BaseGeometry

from sim.engine.events import Drift, Event, Exchange, Swing
from sim.engine.parts import Terrain
from sim.geometry.blocks import swerve
from sim.geometry.outline import Outline, polygons_in
from sim.geometry.plane import Path, Point, Pose, along, bearing_to, between, length_of
from sim.render.art.canvas import Canvas
from sim.render.studio import Job

FRESHNESS = 1.0, 0.85, 0.45, 0.18
"""How plain a mark is, by the turns that have begun since it was made."""
MOST = 24
LOOK_BACK = 600
"""Events."""
_APART = 0.44
_RIDGE = 0.75
"""Half the length of a ridge."""
_MOST_RIDGES = 260


@dataclass(frozen=True, eq=False)
class Furrows:
    """`patch` is the ground that was torn up. A piece that was lifted leaves no `tracks`."""

    patch: Terrain
    piece: str
    start: Pose
    path: Path
    """Of the piece's centroid, if it slid."""
    tracks: tuple[Path, ...]
    """About the patch's centroid."""

    def paint(self, canvas: Canvas) -> Job[None]:
        canvas.edge = None
        canvas.cover("earth", tint=(140, 134, 140) if self.tracks else (232, 226, 226))
        for at, bearing in self._ridges(canvas):
            radii = canvas.between(0.85, 1.35), _RIDGE * canvas.between(1.1, 1.5)
            canvas.stamp("ridge", at, radii, bearing, canvas.vary(spread=0.16))
            yield
        for at in canvas.some(round(canvas.outline.polygon.area / 2.5), 0.5):
            bearing = canvas.between(0, 360)
            if self.path:
                bearing = bearing_to(self.path[-1], self.path[0]) + canvas.between(-20, 20)
            canvas.stamp("torn root", at, canvas.between(0.6, 1.1), bearing)
        yield
        ragged = (canvas.depth + (canvas.noise(0.5) - 0.55) * 0.7) / 0.3
        canvas.fade(ragged.clip(0, 1) * (1 if self.tracks else 0.55))

    def _ridges(self, canvas: Canvas) -> Iterator[tuple[Point, float]]:
        legs = [leg for track in self.tracks for leg in pairwise(track)]
        step = max(_RIDGE * 1.1, sum(math.dist(*leg) for leg in legs) / _MOST_RIDGES)
        for start, end in legs:
            number = math.ceil(math.dist(start, end) / step)
            for n in range(number):
                at = between(start, end, (n + canvas.between(0.3, 0.7)) / number)
                if canvas.outline.near(at, 0):
                    yield at, bearing_to(start, end) + canvas.between(-2, 2)

    def turned_by(self, moving: Terrain) -> float:
        """How plain they are so far. Those of a piece that swings deepen as it gets under way."""
        if self.path or not self.tracks:
            return 1
        return min(1, abs(swerve(self.start.turn, moving.pose.turn)) / 45)

    def ahead_of(self, moving: Terrain) -> list[Outline]:
        """The ground that a sliding piece has yet to cross."""
        if not self.path:
            return []
        line = shapely.LineString(self.path)
        rest = shapely.ops.substring(line, line.project(shapely.Point(moving.at)), line.length)
        stops = [
            np.add(moving.shape.ring, spot - moving.at) for spot in shapely.get_coordinates(rest)
        ]
        hulls = (shapely.MultiPoint(np.vstack(pair)).convex_hull for pair in pairwise(stops))
        return [
            Outline.around(part) for hull in hulls for part in polygons_in(hull.buffer(-0.1, 1))
        ]


def furrows(events: Sequence[Event]) -> list[tuple[Furrows, float]]:
    """Those that still show, oldest first, each with how plain it is."""
    found: list[tuple[Furrows, float]] = []
    age = 0
    turn_follows = False
    for event in reversed(events[-LOOK_BACK:]):
        age += event.begins_turn or (event.kind == "round" and not turn_follows)
        turn_follows = event.begins_turn
        if age == len(FRESHNESS) or len(found) >= MOST:
            break
        if event.cues:
            found += [(marks, FRESHNESS[age]) for marks in being_made(event)]
    return found[::-1]


def being_made(event: Event) -> list[Furrows]:
    moves = (cue for cue in event.cues if isinstance(cue, Drift | Swing | Exchange))
    return [marks for cue in moves for marks in _left_by(cue, event)]


def _left_by(cue: Drift | Swing | Exchange, event: Event) -> Iterator[Furrows]:
    for change in event.changes:
        before = change.before
        after = change.after
        if isinstance(before, Terrain) and isinstance(after, Terrain) and before.pose != after.pose:
            path: Path = ()
            degrees = 0.0
            if isinstance(cue, Drift) and cue.terrain == before.id:
                path = cue.path
            elif isinstance(cue, Swing) and not cue.lifted:
                degrees = cue.degrees
            if marks := _furrows(before.id, before.outline, before.pose, path, degrees):
                yield marks


@lru_cache(maxsize=4 * MOST)
def _furrows(id: str, outline: Outline, start: Pose, path: Path, degrees: float) -> Furrows | None:
    shape = outline.placed(start)
    if path:
        if length_of(path) < 0.2:
            return None
        swept, tracks = _slid(shape, path)
    elif degrees:
        swept, tracks = _swung(outline, start, degrees)
    else:
        swept = shape.polygon
        tracks = []
    torn = max(polygons_in(swept.simplify(0.05)), key=lambda part: part.area)
    patch = Terrain.standing(f"furrows of {id} from {start}", "", "mud", Outline.around(torn))
    local = tuple(tuple(map(patch.pose.local, track)) for track in tracks)
    return Furrows(patch, id, start, path, local)


def _slid(shape: Outline, path: Path) -> tuple[BaseGeometry, list[Path]]:
    stops = [np.add(shape.ring, np.subtract(spot, path[0])) for spot in path]
    strips = [
        shapely.convex_hull(shapely.multipoints(np.stack((a[:-1], a[1:], b[:-1], b[1:]), 1)))
        for a, b in pairwise(stops)
    ]
    swept = shapely.union_all([shape.polygon, *np.ravel(np.array(strips))])
    tracks: list[Path] = []
    for start, end in pairwise(path):
        # The back of the piece ploughs each leg, so its tracks lag behind the centroid's.
        frame = Pose(start, bearing_to(start, end))
        turned = shape.placed(Pose((-path[0][0], -path[0][1]))).placed(Pose((0, 0), -frame.turn))
        west, south, east, north = turned.bounds
        for x in np.arange(west + _APART / 2, east, _APART).tolist():
            chord = turned.polygon.intersection(shapely.LineString([(x, south), (x, north)]))
            back = chord.bounds[1]
            tracks.append(
                (frame.place((x, back)), frame.place((x, back + math.dist(start, end) + 0.4)))
            )
    return swept, tracks


def _swung(outline: Outline, start: Pose, degrees: float) -> tuple[BaseGeometry, list[Path]]:
    turns = np.linspace(0, degrees, math.ceil(abs(degrees) / 12) + 1).tolist()
    swept = shapely.union_all([outline.placed(start.turned(turn)).polygon for turn in turns])
    tracks: list[Path] = []
    for radius in np.arange(max(outline.heart, _APART), outline.radius, _APART).tolist():
        legs = max(8, round(math.tau * radius / _RIDGE))
        tracks.append(tuple(along(start.at, 360 * n / legs, radius) for n in range(legs + 1)))
    return swept.buffer(0.3, 2).buffer(-0.3, 2), tracks
