"""Models as cover: whoever stands in the line of a shot may take it."""

import math
from operator import itemgetter

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.table.sightlines import EYE, KNEE
from sim.geometry.plane import EPS, Point, off_line, ray
from sim.geometry.prisms import STATURE
from sim.systems.mordheim.warriors import DOWN, Mark

BODY = 0.7
"""A warrior is this share as wide as his base."""
FAR_ASIDE = 2.0
"""A model whose centre is more inches than this from the line of a shot is never in its way."""


def shield_of(battle: Battle, shooter: Model, target: Model) -> Model | None:
    """The nearest model that hides part of a target, however the shooter leans."""
    x, y = shooter.at
    (east, north), length = ray(shooter.at, target.at)
    found = []
    furthest = math.hypot(length, FAR_ASIDE)
    for distance, other in _nearest_first(battle, shooter.at):
        if distance > furthest + EPS:
            break
        dx = other.at[0] - x
        dy = other.at[1] - y
        aside = abs(dx * north - dy * east)
        if aside > FAR_ASIDE:
            continue
        ahead = dx * east + dy * north
        if not 0 < ahead < length:
            continue
        if other.id in (shooter.id, target.id) or other.has(*DOWN, Mark.TRAPPED):
            continue
        if _hides(other, shooter, target, aside, ahead / length):
            found.append((round(ahead, 9), other.id))
            furthest = min(furthest, math.hypot(ahead, FAR_ASIDE))
    if not found:
        return None
    _, nearest = min(found)
    return battle.models[nearest]


def _nearest_first(battle: Battle, spot: Point) -> list[tuple[float, Model]]:
    """So that in a crowd, each shot need look only as far as the first model in its way."""

    def work() -> list[tuple[float, Model]]:
        pairs = [(math.dist(spot, model.at), model) for model in battle.on_table()]
        return sorted(pairs, key=itemgetter(0))

    return battle.for_now(("nearest first", spot), work)


def _hides(other: Model, shooter: Model, target: Model, aside: float, share: float) -> bool:
    """For a model that is `aside` inches off the line, and a `share` of the way along it."""
    lean = BODY * shooter.footprint.half_width * (1 - share)
    targets_flank = BODY * target.footprint.half_width * share
    if aside + lean >= BODY * other.footprint.half_width + targets_flank:
        return False
    # How high the lines to the target's knee and head are, as they pass it.
    from_eye = (shooter.z + EYE) * (1 - share)
    to_knee = from_eye + (target.z + KNEE) * share
    to_head = from_eye + (target.z + EYE) * share
    return to_knee < other.z + STATURE and to_head > other.z


def on_line(battle: Battle, shooter: Model, end: Point, width: float = 0.0) -> list[Model]:
    """The models whose bases a line from a shooter touches, seen from above, nearest first."""
    found = [
        other
        for other in battle.on_table()
        if other.id != shooter.id
        and not other.has(Mark.TRAPPED)
        and off_line(other.at, shooter.at, end) < other.footprint.half_width + width / 2
        and _is_ahead(shooter.at, end, other.at)
    ]
    return sorted(found, key=lambda other: round(shooter.gap(other), 9))


def _is_ahead(start: Point, end: Point, point: Point) -> bool:
    return sum((b - a) * (p - a) for a, b, p in zip(start, end, point, strict=True)) > 0
