"""Who is near, who is seen and who has cover, all in three dimensions."""

import math
from collections.abc import Iterable

from sim.engine.battle import Battle
from sim.engine.parts import Model, Terrain
from sim.engine.queries.display import Sight
from sim.engine.table.heights import every_part, part_name, span, supported
from sim.engine.table.sightlines import EYE, KNEE
from sim.engine.table.walking import course_for
from sim.engine.words import inches
from sim.geometry.bases import Footprint
from sim.geometry.courses import Course
from sim.geometry.gaits import Gait
from sim.geometry.ground import Solid
from sim.geometry.legs import Spot
from sim.geometry.plane import EPS, Point, bearing_to, heading, off_line
from sim.geometry.prisms import LADDER, OBSTACLE, STAIRS, STATURE, Prism

ENGAGED = 1.0
"""A fighter this near an enemy is in a fight."""
ON_FOOT = Gait()
EDGE = 0.5
"""A fighter this near a drop is at an open edge."""
HIGH_GROUND = 2.0
"""A fighter on a platform this far above its attacker is in cover."""
OWN_COVER = 0.5
"""An obstacle this near the attacker gives its target no cover."""
BASE_TOP = 0.04
"""The height, about 1 mm, of the line that cover is judged along."""
BODY_WIDTH = 0.75
SIGHT_WIDTH = 0.7
"""As shares of its base: how wide a fighter is, and how far apart its lines of sight are."""


def parts(battle: Battle) -> list[tuple[Terrain, Prism]]:
    return battle.remember("parts", lambda: list(every_part(battle.terrain.values())))


def parts_with(battle: Battle, *types: str) -> list[tuple[Terrain, Prism]]:
    return battle.remember(("parts", types), lambda: [p for p in parts(battle) if p[1].has(*types)])


def parts_within(
    battle: Battle, model: Model, distance: float, *types: str
) -> list[tuple[Terrain, Prism]]:
    typed = parts_with(battle, *types)
    return [pair for pair in typed if pair[1].within(distance, model.footprint, model.z)]


def course_of(battle: Battle, model: Model, gait: Gait = ON_FOOT) -> Course:
    """No fighter passes through another. A base that is not round counts as the circle round it."""
    radius = model.footprint.radius
    others = [
        Solid(_circle_round(other.footprint), radius, other.name, other.z)
        for other in battle.on_table()
        if other.id != model.id
    ]
    return course_for(battle, model, gait, others=others, radius=radius)


def _circle_round(base: Footprint) -> Footprint:
    return Footprint(base.at, base.radius) if base.corners else base


def near(model: Model, distance: float, others: Iterable[Model]) -> list[Model]:
    return [other for other in model.near(distance, others) if other.id != model.id]


def foes(battle: Battle, model: Model) -> list[Model]:
    return battle.about(model, "foes", lambda: near(model, ENGAGED, battle.enemies(model.side)))


def from_point(model: Model, at: Point, z: float) -> float:
    """From a base to a token's centre."""
    base = model.footprint
    level = base.gap(Footprint(at, 0)) if base.corners else math.dist(base.at, at) - base.radius
    return math.hypot(max(level, 0), model.z - z)


def aloft(battle: Battle, model: Model) -> bool:
    """Neither on the floor nor on a platform."""
    return not supported(battle, model)


def ladder_of(battle: Battle, model: Model) -> Terrain | None:
    """The piece on whose ladder or stairs a fighter hangs."""
    if not aloft(battle, model):
        return None
    reach = course_of(battle, model).touch - model.footprint.radius
    return next((piece for piece, _ in parts_within(battle, model, reach, LADDER, STAIRS)), None)


def _between(battle: Battle, a: Model, b: Model) -> list[tuple[Terrain, Prism]]:
    """The parts that might lie between two fighters."""
    width = max(a.footprint.radius, b.footprint.radius)
    low, high = min(a.z, b.z), max(a.z, b.z) + STATURE
    x, y = a.at
    far = max(math.dist(a.at, b.at), EPS)
    dx, dy = (b.at[0] - x) / far, (b.at[1] - y) / far
    found = []
    for pair in parts(battle):
        cx, cy, radius = pair[1].circle
        radius += width
        if (
            -radius < (cx - x) * dy - (cy - y) * dx < radius
            and -radius < (cx - x) * dx + (cy - y) * dy < far + radius
            and pair[1].top > low
            and pair[1].bottom < high
        ):
            found.append(pair)
    return found


def _body(model: Model, bearing: float, lean: float = 0.0) -> list[Spot]:
    """Six points on a fighter, across a line of sight on this bearing."""
    east, north = heading(bearing + 90)
    x, y = model.at
    half = SIGHT_WIDTH * model.footprint.half_width
    return [
        (x + east * half * across + lean, y + north * half * across, model.z + height)
        for height in (EYE, KNEE)
        for across in (0, -1, 1)
    ]


def hidden_by(battle: Battle, viewer: Model, target: Model) -> tuple[str, str] | None:
    """The id and the name of what blocks every line between two fighters. Symmetric."""
    built = _between(battle, viewer, target)
    far = math.dist(viewer.at, target.at)
    crowd = [
        other
        for other in battle.on_table()
        if math.dist(other.at, viewer.at) < far + other.footprint.radius
        and other.id not in (viewer.id, target.id)
        and off_line(other.at, viewer.at, target.at) < other.footprint.radius
    ]
    if not built and not crowd:
        return None
    screens: list[tuple[Terrain, Prism] | Model] = [*built, *crowd]
    bearing = bearing_to(viewer.at, target.at)
    # A line that is straight up and down has no length from above, so it leans a little.
    marks = _body(target, bearing, lean=1e-3 if far < 1e-3 else 0.0)
    for eye in _body(viewer, bearing):
        for mark in marks:
            for n, screen in enumerate(screens):
                if _stops(screen, eye, mark):
                    screens.insert(0, screens.pop(n))  # It will most likely stop the next too.
                    break
            else:
                return None
    if isinstance(screen := screens[0], Model):
        return screen.id, screen.name
    return screen[0].id, part_name(*screen)


def _stops(screen: tuple[Terrain, Prism] | Model, start: Spot, end: Spot) -> bool:
    """Whether a part, or a fighter taken as an upright cylinder, is on a line of sight."""
    if isinstance(screen, tuple):
        return screen[1].inches_through(start, end) > EPS
    x, y = screen.at[0] - start[0], screen.at[1] - start[1]
    dx, dy = end[0] - start[0], end[1] - start[1]
    share = min(1.0, max(0.0, (x * dx + y * dy) / max(dx * dx + dy * dy, 1e-12)))
    inside = math.hypot(x - dx * share, y - dy * share) < BODY_WIDTH * screen.footprint.half_width
    return inside and 0 <= start[2] + (end[2] - start[2]) * share - screen.z <= STATURE


def cover(battle: Battle, attacker: Model, target: Model) -> str:
    """Warcry, "Terrain": why the target has cover from this attacker, if it has."""
    if target.z - attacker.z >= HIGH_GROUND - EPS and not aloft(battle, target):
        return f"on a platform {inches(target.z - attacker.z)} above"
    between = _between(battle, attacker, target)
    built = [(piece, part) for piece, part in between if part.has(OBSTACLE) and not part.low]
    if not built:
        return ""
    here, there = attacker.footprint.tape_to(target.footprint)
    start, end = (*here, attacker.z + BASE_TOP), (*there, target.z + BASE_TOP)
    if (far := span(attacker, target)) > ENGAGED + EPS:
        x, y, z = (a + (b - a) * OWN_COVER / far for a, b in zip(start, end, strict=True))
        start = x, y, z
    inside = [part.inches_through(start, end) for _, part in built]
    most = max(inside)
    return f"behind {part_name(*built[inside.index(most)])}" if most > EPS else ""


def sight(battle: Battle, viewer: Model, target: Model) -> Sight:
    line = viewer.footprint.tape_to(target.footprint)
    if viewer.id == target.id:
        return Sight(False, line, "nobody sees itself")
    if blocker := hidden_by(battle, viewer, target):
        return Sight(False, line, f"hidden by {blocker[1]}", blocker=blocker[0])
    why = cover(battle, viewer, target)
    return Sight(True, line, f"in cover, {why}", cover=True) if why else Sight(True, line)
