"""The table as one mover meets it: what slows it, where it fits, and what it can climb.

Going up is a climb. Going down is a jump, unless the leg is only vertical and there is something to
hold. Where nothing is built, a course is plain `Ground`, which is far quicker to judge.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from sim.geometry.bases import Footprint
from sim.geometry.gaits import Gait
from sim.geometry.ground import EDGE, Ground, Slow, Solid
from sim.geometry.legs import Route, Spot, from_above, lifted, on_the_floor
from sim.geometry.plane import EPS, Size, between, ray
from sim.geometry.prisms import HEADROOM, Prism
from sim.geometry.works import NOTHING_BUILT, Works

Body = tuple[float, float, float, float, str]
"""Another model: x, y, z, its radius with any berth that it is given, and its name."""
Heights = tuple[float, float]
"""The lowest and the highest."""

_NONE: Heights = (math.inf, -math.inf)


class Footing(NamedTuple):
    """What a base finds at one spot."""

    free: bool
    supported: bool = False
    shaft: Heights = _NONE
    """How far it could go straight down and up."""
    holds: Heights = _NONE
    """The heights over which it could climb here."""
    safe_holds: Heights = _NONE
    blocker: str = ""

    @property
    def stands(self) -> bool:
        return self.free and self.supported

    @property
    def clinging(self) -> bool:
        return not self.supported and self.holds is not _NONE


class Feat(NamedTuple):
    """A climb that is a risk, a jump across a gap, or any jump down."""

    kind: Literal["climb", "gap", "drop"]
    leg: int
    """The place in the route of the spot that its leg starts from."""
    inches: float
    """Negative for a climb down."""


@dataclass
class Trip:
    """What following a route involves. With a `fault`, the rest says how far it was judged."""

    cost: float = 0.0
    climbed: float = 0.0
    feats: list[Feat] = field(default_factory=list)
    clinging: bool = False
    fault: str = ""

    @property
    def drops(self) -> list[float]:
        return [feat.inches for feat in self.feats if feat.kind == "drop"]

    @property
    def risky_climbs(self) -> int:
        return sum(feat.kind == "climb" for feat in self.feats)


@dataclass
class Course:
    table: Size
    radius: float
    works: Works = NOTHING_BUILT
    solids: Sequence[Solid] = ()
    """Other models, and terrain that cannot be entered."""
    slow: Sequence[Slow] = ()
    gait: Gait = field(default_factory=Gait)
    start: Spot | None = None
    """Where the mover stands, for a gait that climbs only what it touches."""
    hazards: Sequence[Prism] = ()
    """Floor that a careful route keeps off."""

    @property
    def flat(self) -> bool:
        return not (self.works.prisms or self.hazards or self.gait.flying)

    @property
    def touch(self) -> float:
        """How near a centre is to an obstacle when the base counts as touching it."""
        return self.radius * 1.12 + 0.04

    @property
    def step(self) -> float:
        """The widest gap that is no jump, since the base spans it."""
        return 2 * self.touch + 0.15

    @cached_property
    def bodies(self) -> list[Body]:
        return [
            (*base.at, z, base.half_width + keep - self.radius, name)
            for base, keep, name, z in self.solids
            if z is not None
        ]

    @cached_property
    def blocks(self) -> list[Solid]:
        """What is in the way at any height."""
        return [solid for solid in self.solids if solid.z is None]

    @cached_property
    def _among_blocks(self) -> Ground:
        return Ground(self.table, self.radius, self.slow, self.blocks)

    @cached_property
    def _levels(self) -> dict[float, Ground]:
        return {}

    def level(self, z: float) -> Ground:
        """As it is for one that stays at one height. It says nothing of what is underfoot."""
        if z not in self._levels:
            solids = [s for s in self.solids if s.z is None or abs(s.z - z) < HEADROOM - EPS]
            solids += [
                Solid(wall.footprint, self.radius, wall.name) for wall in self.works.walls(z)
            ]
            self._levels[z] = Ground(self.table, self.radius, () if z else self.slow, solids)
        return self._levels[z]

    def around(self, spot: Spot, distance: float) -> "Course":
        """Only what a move of `distance` could meet."""
        at = spot[:2]
        span = distance + self.touch
        return replace(
            self,
            solids=[
                solid
                for solid in self.solids
                if math.dist(at, solid.footprint.at) <= span + solid.footprint.radius + solid.keep
            ],
            slow=[slow for slow in self.slow if slow.outline.near(at, span)],
            hazards=[hazard for hazard in self.hazards if hazard.outline.near(at, span)],
        )

    def climbs(self, prism: Prism) -> bool:
        gait = self.gait
        if not prism.scalable:
            return False
        if gait.walls in ("free", "tested") or prism.has(*gait.ladders):
            return True
        if gait.walls == "none" or not self.start:
            return False
        return prism.gap(*self.start[:2]) <= self.touch

    def footing(self, spot: Spot) -> Footing:
        x, y, z = spot
        room = self.radius - EPS / 2
        touch = self.touch
        if not (room <= x <= self.table[0] - room and room <= y <= self.table[1] - room and z >= 0):
            return Footing(False, blocker=EDGE)
        floor = 0.0
        ceiling = math.inf
        supported = z <= EPS
        holds = safe = _NONE
        for block in self.blocks:
            if block.footprint.within(block.keep - 2 * EPS, Footprint((x, y), 0)):
                return Footing(False, blocker=block.name)
        for bx, by, bz, radius, name in self.bodies:
            if -(apart := room + radius) < bx - x < apart and math.hypot(bx - x, by - y) < apart:
                if bz + HEADROOM <= z + EPS:
                    floor = max(floor, bz + HEADROOM)
                elif bz - HEADROOM >= z - EPS:
                    ceiling = min(ceiling, bz - HEADROOM)
                else:
                    return Footing(False, blocker=name)
        for prism in self.works.near(x, y, touch):
            bottom, top = prism.bottom, prism.top
            cx, cy, radius = prism.circle
            if math.hypot(cx - x, cy - y) > radius + touch or (gap := prism.gap(x, y)) > touch:
                continue
            if gap < room:
                if top <= z + EPS:
                    floor = max(floor, top)
                    supported = supported or (gap <= EPS and prism.platform and top >= z - EPS)
                elif bottom - HEADROOM >= z - EPS:
                    ceiling = min(ceiling, bottom - HEADROOM)
                else:
                    return Footing(False, blocker=prism.name)
            if not bottom - EPS <= z <= top + EPS:
                continue
            if self.climbs(prism):
                holds = min(holds[0], bottom), max(holds[1], top)
                if self.gait.trusts(prism):
                    safe = min(safe[0], bottom), max(safe[1], top)
            if (vault := self.gait.vault) and prism.scalable and z >= top - vault - EPS:
                holds = min(holds[0], top - vault), max(holds[1], top)
                safe = min(safe[0], top - vault), max(safe[1], top)
        return Footing(True, supported, (floor, ceiling), holds, safe)

    def blocker(self, start: Spot, end: Spot) -> str | None:
        """The name of what stands between two free spots, at the height of the first.

        Only heading into a thing counts, so a mover that touches one can always leave it.
        """
        x, y, z = start
        dx, dy = end[0] - x, end[1] - y
        if (length := math.hypot(dx, dy)) < 1e-12:
            return None
        keep = self.radius - 1e-4
        prisms = self.works.near(x + dx / 2, y + dy / 2, length / 2 + keep)
        dx, dy = dx / length, dy / length
        for bx, by, bz, radius, name in self.bodies:
            side = (bx - x) * dy - (by - y) * dx
            if -(apart := keep + radius) < side < apart and abs(bz - z) < HEADROOM - EPS:
                run = (bx - x) * dx + (by - y) * dy
                if run > EPS and (run <= length or math.hypot(run - length, side) < apart):
                    return name
        under = z + EPS
        over = z + HEADROOM - EPS
        for prism in prisms:
            if prism.top > under and prism.bottom < over:
                cx, cy, radius = prism.circle
                if (
                    -(apart := keep + radius) < (cx - x) * dy - (cy - y) * dx < apart
                    and -apart < (cx - x) * dx + (cy - y) * dy < length + apart
                    and prism.meets(x, y, dx, dy, length, keep)
                ):
                    return prism.name
        if self.blocks and self._among_blocks.run((x, y), (dx, dy), length) < length - EPS:
            return self._among_blocks.obstacle((start[:2], end[:2]))
        if self.gait.walking and z > 0 and not self._borne(start, end, prisms):
            return "a gap in the floor"
        return None

    def _borne(self, start: Spot, end: Spot, prisms: Sequence[Prism]) -> bool:
        """Whether platforms lie under the whole of a line, allowing for the joins."""
        decks = [prism for prism in prisms if prism.platform and abs(prism.top - start[2]) <= EPS]
        points = (between(start[:2], end[:2], n / 15) for n in range(15, -1, -1))
        return all(
            any(deck.outline.near(at, 0.01) and deck.gap(*at) <= 0.01 for deck in decks)
            for at in points
        )

    def gap(self, start: Spot, end: Spot) -> float:
        """How far a leg jumps with nothing under it; 0 if that is no more than a step."""
        level = math.dist(start[:2], end[:2])
        if not start[2] or level <= self.step or not self.gait.minds_gaps:
            return 0.0
        under = self.works.near(*between(start[:2], end[:2], 0.5), level / 2)
        borne = sum(p.inches_across(start, end) for p in under if abs(p.top - start[2]) <= EPS)
        return level - borne if level - borne > self.step else 0.0

    def toll(self, start: Spot, end: Spot) -> float:
        """What slow ground adds to a leg."""
        if start[2] or not self.slow:
            return 0.0
        way, length = ray(start[:2], end[:2])
        return self._among_blocks.effort(start[:2], way, length) - length

    def follow(self, route: Sequence[Spot]) -> Trip:
        if self.flat and on_the_floor(route):
            path = from_above(route)
            ground = self.level(0.0)
            if math.isinf(cost := ground.cost(path)):
                return Trip(fault=f"The way is blocked by {ground.obstacle(path)}")
            return Trip(cost)
        trip = Trip()
        for leg, (start, end) in enumerate(pairwise(route)):
            trip.cost += math.dist(start[:2], end[:2])
            if self.gait.flying and leg + 2 < len(route):
                continue
            trip.fault = self._go(trip, leg, start, end)
            if trip.fault:
                break
        return trip

    def _go(self, trip: Trip, leg: int, start: Spot, end: Spot) -> str:
        """Add one leg to a trip, or say what is wrong with it."""
        gait = self.gait
        seen = self.footing(end)
        trip.clinging = seen.clinging
        if not seen.free:
            return f"There is no room: {seen.blocker} is in the way"
        if not seen.supported and (gait.walking or gait.flying or not seen.clinging):
            return "There is nothing to stand on there"
        if gait.flying:
            return ""
        if (name := self.blocker(start, end)) is not None:
            return f"The way is blocked by {name}"
        if not spans(seen.shaft, start[2]):
            return f"The way is blocked by {self._in_shaft(end, start[2])}"
        trip.cost += self.toll(start, end)
        if gap := self.gap(start, end):
            if gap > gait.longest_gap + EPS:
                return f'It can jump a gap of {gait.longest_gap:g}", and that is {gap:.1f}"'
            trip.feats.append(Feat("gap", leg, gap))
        rise = end[2] - start[2]
        vertical = math.dist(start[:2], end[:2]) <= EPS
        if abs(rise) <= EPS:
            return ""
        if gait.walking:
            return "It can neither climb nor jump now"
        if (rise > 0 or vertical) and spans(seen.holds, start[2]):
            trip.cost += abs(rise) * gait.climb_cost
            trip.climbed += rise
            if not spans(seen.safe_holds, start[2]):
                trip.feats.append(Feat("climb", leg, rise))
        elif rise > 0:
            return _NO_CLIMB[gait.walls]
        elif -rise > gait.longest_drop + EPS:
            return f'It can jump down {gait.longest_drop:g}", and that is {-rise:.1f}"'
        else:
            trip.feats.append(Feat("drop", leg, -rise))
        return ""

    def is_long(self, feat: Feat) -> bool:
        """Whether a feat is a risk. A short jump down is none."""
        return feat.kind != "drop" or feat.inches >= self.gait.long_drop - EPS

    def is_risky(self, route: Sequence[Spot], trip: Trip) -> bool:
        legs = [] if self.gait.flying else [leg for leg in pairwise(route) if not leg[0][2]]
        crossed = any(hazard.inches_across(*leg) > EPS for hazard in self.hazards for leg in legs)
        return crossed or trip.clinging or any(map(self.is_long, trip.feats))

    def _in_shaft(self, spot: Spot, z: float) -> str:
        """The name of what lies straight above or below a spot, as far as a height."""
        heights = (spot[2] + (z - spot[2]) * n / 20 for n in range(21))
        names = (self.footing((*spot[:2], height)).blocker for height in heights)
        return next(filter(None, names), "a floor")

    def clip(self, route: Route, budget: float) -> Route:
        """As much of a route as a budget pays for. It may end where nothing could stand."""
        if self.flat and on_the_floor(route):
            return lifted(self.level(0.0).clip(from_above(route), budget))
        for leg, (start, end) in enumerate(pairwise(route), 1):
            line = start[:2], end[:2]
            reached = self.level(start[2]).clip(line, budget)[-1]
            budget -= self.follow((start, end)).cost
            if math.dist(reached, end[:2]) > 1e-4 or budget < -EPS:
                return (*route[:leg], (*reached, start[2]))
        return route


_NO_CLIMB = {
    "free": "There is nothing to climb there",
    "tested": "There is nothing to climb there",
    "touched": "It can climb only a ladder, or a wall that it starts its move touching",
    "none": "It cannot climb there",
}


def spans(heights: Heights, z: float) -> bool:
    return heights[0] - EPS <= z <= heights[1] + EPS
