"""Terrain on the move: the dice, the intent, the move with its passengers, and where it ended."""

import math
from collections.abc import Sequence
from typing import TypeVar

from sim.engine.events import Drift, Exchange, Spotlight, Swing
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.table.riding import Ride
from sim.geometry.plane import Path, Point, along, bearing_to, between, first_part, length_of
from sim.render import theme
from sim.render.motion import Act, acts, eased, span
from sim.render.pen import Pen
from sim.render.scene import Scene

INTENT, LEAVES, ARRIVES = 0.14, 0.32, 0.72

C = TypeVar("C", Drift, Swing, Exchange, Spotlight)


class Shifting(Act[C]):
    seconds = 1.7
    moves_terrain = True
    settles = ARRIVES - 0.08, ARRIVES + 0.1

    def ends(self, scene: Scene, id: str) -> tuple[Terrain, Terrain]:
        return self.change(Terrain, id) or (scene.terrain[id],) * 2

    def carry(self, scene: Scene, now: Terrain, riders: Sequence[str], lift: float = 0) -> None:
        """Show a piece on its way, with its riders and the markers that lie in it."""
        before, after = self.ends(scene, now.id)
        scene.show(now)
        scene.raised[now.id] = lift
        for id in riders:
            if change := self.change(Model, id):
                rider = Ride(before, now).carry(change[0])
                # One that is set down on the way goes no further than its own spot.
                short = math.dist(Ride(before, after).carry(change[0]).at, change[1].at) > 1e-3
                past = math.dist(change[0].at, rider.at) > math.dist(change[0].at, change[1].at)
                scene.show(change[1] if short and past else rider)
        for marker in list(scene.markers.values()):
            moved = self.change(Marker, marker.id)
            if moved and moved[0].footprint.wholly_in(before.shape):
                scene.show(marker.moved(now.pose.place(before.pose.local(moved[0].at))))

    def pieces(self) -> Sequence[str]:
        return [self.cue.terrain]

    def under(self, pen: Pen, scene: Scene, t: float) -> None:
        for id in self.pieces():
            if id not in scene.terrain:
                continue
            before, now = self.ends(scene, id)[0], scene.terrain[id]
            if before.pose != now.pose:
                pen.outline(before.shape, theme.GOLD, 1.6, 0.1, dashed=True)
            pen.outline(now.shape, theme.GOLD, 2.4)

    def conclude(self, pen: Pen, scene: Scene, t: float, contact: Point | None = None) -> None:
        if t < ARRIVES or not (piece := scene.terrain.get(self.cue.terrain)):
            return
        if contact:
            if (spread := span(t, ARRIVES, 0.95)) < 1:
                pen.dot(contact, theme.CHALK, 6 + 16 * spread, 1.5)
            pen.dot(contact, theme.INK, 7)
            pen.dot(contact, theme.CHALK, 5)
        if self.cue.caption:
            _, south, _, north = piece.shape.bounds
            middle = piece.at[0], (south + north) / 2
            pen.label(self.cue.caption, middle, theme.GOLD, clear=(north - south) / 2)


def _moved(t: float) -> float:
    return eased(span(t, LEAVES, ARRIVES))


def _intent(pen: Pen, path: Path, t: float) -> None:
    """An arrow that grows along a path."""
    if t > INTENT:
        way = first_part(path, length_of(path) * eased(span(t, INTENT, LEAVES)))
        pen.arrow(way, theme.INK, 5.5)
        pen.arrow(way, theme.GOLD, 4)


@acts(Drift)
class Drifting(Shifting[Drift]):
    def pose(self, scene: Scene, t: float) -> None:
        if _moved(t) < 1:
            at = first_part(self.cue.path, length_of(self.cue.path) * _moved(t))[-1]
            self.carry(scene, self.ends(scene, self.cue.terrain)[0].moved(at), self.cue.riders)

    def over(self, pen: Pen, scene: Scene, t: float) -> None:
        cue, start = self.cue, self.cue.path[0]
        wanted = start, along(start, cue.bearing, cue.wanted)
        if t < LEAVES:
            _intent(pen, wanted, t)
        else:
            pen.line(wanted, theme.GOLD, 1.6, dashed=True)
            _intent(pen, cue.path, t)
        pen.dot(start, theme.GOLD, 4)
        self.conclude(pen, scene, t, cue.contact)


@acts(Swing)
class Swinging(Shifting[Swing]):
    def pose(self, scene: Scene, t: float) -> None:
        if _moved(t) < 1:
            before = self.ends(scene, self.cue.terrain)[0]
            now = before.but(pose=before.pose.turned(self.cue.degrees * _moved(t)))
            self.carry(scene, now, self.cue.riders, math.sin(math.pi * _moved(t)) * self.cue.lifted)

    def over(self, pen: Pen, scene: Scene, t: float) -> None:
        before, degrees = self.ends(scene, self.cue.terrain)[0], self.cue.degrees
        tip = max(before.shape.points, key=lambda corner: math.dist(corner, before.at))
        start, radius = bearing_to(before.at, tip), before.outline.radius * 0.5
        if abs(degrees) > 12:
            _intent(
                pen, tuple(along(before.at, start + degrees * n / 24, radius) for n in range(25)), t
            )
        pen.dot(before.at, theme.GOLD, 4)
        self.conclude(pen, scene, t, self.cue.contact)


@acts(Exchange)
class Exchanging(Shifting[Exchange]):
    seconds = 2.0

    def pieces(self) -> Sequence[str]:
        return self.cue.partner, self.cue.terrain

    def _way(self, scene: Scene, id: str, share: float) -> Point:
        """Each bows out to its own right, so that the two pass side by side."""
        before, after = self.ends(scene, id)
        bow = min(3.0, math.dist(before.at, after.at) * 0.25) * math.sin(math.pi * share)
        return along(between(before.at, after.at, share), bearing_to(before.at, after.at) + 90, bow)

    def pose(self, scene: Scene, t: float) -> None:
        if _moved(t) < 1:
            for id, riders in zip(
                self.pieces(), (self.cue.partner_riders, self.cue.riders), strict=True
            ):
                now = self.ends(scene, id)[0].moved(self._way(scene, id, _moved(t)))
                self.carry(scene, now, riders, math.sin(math.pi * _moved(t)))

    def over(self, pen: Pen, scene: Scene, t: float) -> None:
        for id in self.pieces():
            _intent(pen, tuple(self._way(scene, id, n / 24) for n in range(2, 23)), t)
        self.conclude(pen, scene, t)


@acts(Spotlight)
class Spotlit(Shifting[Spotlight]):
    seconds = 1.2

    def over(self, pen: Pen, scene: Scene, t: float) -> None:
        self.conclude(pen, scene, t + ARRIVES - INTENT)
