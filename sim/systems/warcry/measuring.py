"""Who is near, who is seen and who has cover, all in three dimensions."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
import shapely

from sim.engine.battle import Battle
from sim.engine.parts import Model, Terrain
from sim.engine.queries.display import Sight
from sim.engine.table.climbing import course_for, spot_of
from sim.engine.table.heights import bearer, every_part, part_name, parts_of, span
from sim.engine.words import inches
from sim.geometry.bases import Footprint
from sim.geometry.plane import EPS, Floats, Point, bearing_to, heading, off_line
from sim.geometry.prisms import LADDER, OBSTACLE, PLATFORM, STAIRS, Prism, lengths_through

ENGAGED = 1.0
STATURE = 1.25
"""How tall a fighter is taken to be. Its body is three quarters as wide as its base."""
HIGH_GROUND = 2.0
BASE_TOP = 0.04


def parts(battle: Battle) -> list[tuple[Terrain, Prism]]:
    return battle.remember("parts", lambda: list(every_part(battle.terrain.values())))


def parts_within(
    battle: Battle, model: Model, distance: float, *types: str
) -> list[tuple[Terrain, Prism]]:
    typed = battle.remember(
        ("parts", types), lambda: [p for p in parts(battle) if p[1].has(*types)]
    )
    return [pair for pair in typed if pair[1].within(distance, model.footprint, model.z)]


def near(model: Model, distance: float, others: Iterable[Model]) -> list[Model]:
    rough = distance + model.footprint.radius + EPS
    return [
        other
        for other in others
        if math.dist(model.at, other.at) <= rough + other.footprint.radius
        and other.id != model.id
        and span(model, other) <= distance + EPS
    ]


def foes(battle: Battle, model: Model) -> list[Model]:
    return near(model, ENGAGED, battle.enemies(model.side))


def from_point(model: Model, at: Point, z: float) -> float:
    """From a base to a token's centre."""
    base = model.footprint
    level = base.gap(Footprint(at, 0)) if base.corners else math.dist(base.at, at) - base.radius
    return math.hypot(max(level, 0), model.z - z)


def aloft(battle: Battle, model: Model) -> bool:
    """Neither on the floor nor on a platform."""
    return bool(model.z) and not bearer(battle.terrain.values(), model.at, model.z)


def ladder_of(battle: Battle, model: Model) -> Terrain | None:
    """The piece on whose ladder or stairs a fighter hangs."""
    if not aloft(battle, model):
        return None
    reach = course_for(battle, model).touch - model.footprint.radius
    return next((piece for piece, _ in parts_within(battle, model, reach, LADDER, STAIRS)), None)


def at_open_edge(battle: Battle, model: Model, margin: float = 0.5) -> bool:
    """Whether its base is near a drop: an edge with no more platform and no wall beyond it."""
    if not model.z:
        return False

    def drops() -> shapely.Geometry:
        level = [p for _, p in parts(battle) if p.has(PLATFORM) and abs(p.top - model.z) < EPS]
        walls = [p for _, p in parts(battle) if p.stops(model.z)]
        deck = shapely.union_all(
            [p.outline.polygon.buffer(0.02, join_style="mitre") for p in level]
        )
        rim = deck.buffer(-0.02, join_style="mitre").boundary if level else shapely.Polygon()
        return rim - shapely.union_all([p.outline.polygon.buffer(0.05) for p in walls])

    edge = battle.remember(("open edges", model.z), drops)
    base = model.footprint
    return bool(shapely.distance(edge, base.core) - base.padding <= margin + EPS)


def _between(battle: Battle, a: Model, b: Model) -> Iterator[tuple[Terrain, Prism]]:
    width = max(a.footprint.radius, b.footprint.radius)
    for piece in battle.terrain.values():
        if off_line(piece.at, a.at, b.at) < piece.outline.radius + width:
            for part in parts_of(piece):
                if off_line(part.outline.centroid, a.at, b.at) < part.outline.radius + width:
                    yield piece, part


def _body(model: Model, bearing: float) -> Floats:
    east, north = heading(bearing + 90)
    (x, y, z), half = spot_of(model), 0.7 * model.footprint.half_width
    return np.array(
        [
            (x + east * half * across, y + north * half * across, z + height)
            for across in (0, -1, 1)
            for height in (STATURE - 0.05, 0.3)
        ]
    )


def hidden_by(battle: Battle, viewer: Model, target: Model) -> tuple[str, str] | None:
    """The id and the name of what blocks every line between two fighters. Symmetric."""
    built = list(_between(battle, viewer, target))
    crowd = [
        other
        for other in battle.on_table()
        if other.id not in (viewer.id, target.id)
        and off_line(other.at, viewer.at, target.at) < other.footprint.radius
    ]
    if not built and not crowd:
        return None
    bearing = bearing_to(viewer.at, target.at)
    eyes, marks = _body(viewer, bearing), _body(target, bearing)
    starts, ends = np.repeat(eyes, len(marks), axis=0), np.tile(marks, (len(eyes), 1))
    # A line that is straight up and down has no length from above, so it leans a little.
    ends[:, 0] += 1e-3 * (math.dist(viewer.at, target.at) < 1e-3)
    stopped = lengths_through([part for _, part in built], starts, ends) > EPS
    stopped = np.column_stack((stopped, *(_through(other, starts, ends) for other in crowd)))
    if not stopped.any(axis=1).all():
        return None
    names = [(piece.id, part_name(piece, part)) for piece, part in built]
    return [*names, *((m.id, m.name) for m in crowd)][int(stopped.sum(axis=0).argmax())]


def _through(body: Model, starts: Floats, ends: Floats) -> Floats:
    run = ends - starts
    square = np.maximum((run[:, :2] ** 2).sum(axis=1), 1e-12)
    share = (((body.at - starts[:, :2]) * run[:, :2]).sum(axis=1) / square).clip(0, 1)
    nearest = starts + run * share[:, None] - spot_of(body)
    inside = np.hypot(nearest[:, 0], nearest[:, 1]) < 0.75 * body.footprint.half_width
    return np.asarray(inside & (nearest[:, 2] >= 0) & (nearest[:, 2] <= STATURE))


def cover(battle: Battle, attacker: Model, target: Model) -> str:
    """Why the target has cover from this attacker, if it has."""
    if target.z - attacker.z >= HIGH_GROUND - EPS and not aloft(battle, target):
        return f"on a platform {inches(target.z - attacker.z)} above"
    between = _between(battle, attacker, target)
    if not (built := [pair for pair in between if pair[1].has(OBSTACLE) and not pair[1].low]):
        return ""
    here, there = attacker.footprint.tape_to(target.footprint)
    start, end = (
        np.array([(*here, attacker.z + BASE_TOP)]),
        np.array([(*there, target.z + BASE_TOP)]),
    )
    if (far := span(attacker, target)) > ENGAGED + EPS:
        start += (end - start) * 0.5 / far
    inside = lengths_through([part for _, part in built], start, end)[0]
    return f"behind {part_name(*built[int(inside.argmax())])}" if inside.max() > EPS else ""


def sight(battle: Battle, viewer: Model, target: Model) -> Sight:
    line = viewer.footprint.tape_to(target.footprint)
    if viewer.id == target.id:
        return Sight(False, line, "nobody sees itself")
    if blocker := hidden_by(battle, viewer, target):
        return Sight(False, line, f"hidden by {blocker[1]}", blocker=blocker[0])
    why = cover(battle, viewer, target)
    return Sight(True, line, why and f"in cover, {why}", bool(why))
