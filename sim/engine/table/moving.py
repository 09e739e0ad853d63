"""The offer to move a single model, in any game and on any ground."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from random import Random
from typing import TypeVar

from sim.engine.battle import Battle
from sim.engine.errors import Refused
from sim.engine.offers import Answer, Offer, Preview
from sim.engine.parts import Model
from sim.engine.table.heights import building_at, spot_of, stood
from sim.engine.table.wayfinding import Wayfinder
from sim.engine.words import inches, inches_over
from sim.geometry.courses import Course, Trip
from sim.geometry.ground import Ground
from sim.geometry.legs import Route, Spot, from_above, tidied
from sim.geometry.plane import EPS, Point, along

T_co = TypeVar("T_co", covariant=True)


def going_by(key: str, route: Sequence[Spot], model: str | None) -> Answer:
    """The answer that follows a route. One that stays on the floor needs no heights."""
    path = tuple([spot[:2] for spot in route[1:]])
    heights = tuple([spot[2] for spot in route[1:]])
    return Answer(key, model, path, heights=heights if route[0][2] or any(heights) else ())


@dataclass
class Move(Offer[T_co]):
    """Drag a model along a route that costs at most `allowance`."""

    mover: Model
    allowance: float
    plan: Callable[[], Course]
    objection: Callable[[Route], str | None]
    """Why the move may not end as it does, if it may not."""
    then: Callable[[Route], T_co]
    _: KW_ONLY
    warnings: Callable[[Route, Trip], Sequence[str]] | None = None
    """What a route risks, or gives up."""
    extends: str | None = None
    """The key of another move. A drag that the other cannot make takes up this one."""

    @cached_property
    def course(self) -> Course:
        return self.plan()

    @cached_property
    def ground(self) -> Ground:
        """As it is for a move that stays at one height."""
        level = self.course.level(self.mover.z)
        return level if self.course.flat else level.around(self.mover.at, self.allowance)

    @cached_property
    def ways(self) -> Wayfinder:
        return Wayfinder(self.course, (spot_of(self.mover),), self.allowance)

    def route(self, answer: Answer) -> Route:
        heights = answer.heights or (self.mover.z,) * len(answer.path)
        if len(heights) != len(answer.path) or not all(map(math.isfinite, heights)):
            raise Refused("Each point of the path needs one height")
        spots = [(*at, z) for at, z in zip(answer.path, heights, strict=True)]
        return (spot_of(self.mover), *tidied(spots))

    def answer(self, route: Sequence[Spot]) -> Answer:
        return going_by(self.key, route, self.mover.id)

    def towards(
        self, point: Point, level: float, snap: float = 1.0, ways: Wayfinder | None = None
    ) -> Answer:
        """The move that a pointer means. `ways` goes on from a waypoint."""
        route = (ways or self.ways).towards(point, level, snap, self.objection)
        return self.answer(route if len(route) > 1 else route * 2)

    def accept(self, answer: Answer) -> T_co:
        if not answer.path:
            raise Refused("A move needs somewhere to go")
        route = self.route(answer)
        trip = self.course.follow(route)
        if trip.cost > self.allowance + EPS:
            over = inches_over(trip.cost, self.allowance)
            raise Refused(f"{over} is beyond this model's {inches(self.allowance, 2)}")
        if objection := trip.fault or self.objection(route):
            raise Refused(objection)
        return self.then(route)

    def describe(self, answer: Answer) -> Preview:
        if not answer.path:
            return Preview(self.label)
        route = self.route(answer)
        trip = self.course.follow(route)
        label = f"{inches(trip.cost)} of {inches(self.allowance)}"
        warnings = self.warnings(route, trip) if self.warnings and not trip.fault else ()
        lines = *feats_in(route, trip), *warnings
        ghosts = [stood(self.mover, route[-1])]
        risky = self.course.is_risky(route, trip)
        return Preview(label, lines, from_above(route), ghosts, "risky" if risky else "fine")

    def sample(self, model: str | None, rng: Random) -> Answer:
        start = spot_of(self.mover)
        at = along(start[:2], rng.uniform(0, 360), self.allowance * rng.uniform(0.2, 1.5))
        straight = self.course.clip((start, (*at, start[2])), self.allowance)
        if self.course.flat:
            return self.answer(straight)
        at = along(start[:2], rng.uniform(0, 360), self.allowance * rng.uniform(0.1, 1) ** 0.5)
        levels = rng.sample(self.ways.levels, len(self.ways.levels))
        route = next(filter(None, (self.ways.bold.to((*at, z)) for z in levels)), None)
        # With no way there it may be refused, and a model that cannot move at all stands still.
        if not route:
            route = (start, start) if rng.random() < 0.05 else straight
        return self.answer(route)


def feats_in(route: Route, trip: Trip) -> Iterator[str]:
    """How a route goes up and down, in lines for a preview."""
    if trip.climbed:
        yield f"Climbs {inches(abs(trip.climbed))}"
    for feat in trip.feats:
        if feat.kind == "gap":
            yield f"Jumps a gap of {inches(feat.inches)}"
        elif feat.kind == "drop":
            yield f"Jumps down {inches(feat.inches)}"
    if route[-1][2]:
        yield f"Ends {inches(route[-1][2])} up"


def how_it_goes(battle: Battle, route: Route) -> str:
    """Follows `X moves 4"`: the building that it enters or leaves, and any change of floor."""
    start, end = (building_at(battle, spot[:2]) for spot in (route[0], route[-1]))
    words = ""
    if end and end is not start:
        words = f" into {end.name}"
    elif start and not end:
        words = f" out of {start.name}"
    rise = route[-1][2] - route[0][2]
    if abs(rise) > EPS:
        words += f", {'climbing' if rise > 0 else 'going down'} {inches(abs(rise))}"
    return words
