"""Offers to a whole regiment: to advance and wheel, to re-form, and to be placed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from random import Random
from typing import TypeVar

from sim.engine.errors import Refused
from sim.engine.events import Cue
from sim.engine.offers import Answer, Offer, Place, Preview
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.geometry.blocks import Block, swerve
from sim.geometry.plane import Point, Pose, along, bearing_to, tidy

T_co = TypeVar("T_co", covariant=True)

STRAIGHT = 10.0
"""A drag within this many degrees of dead ahead means no wheel."""
SIDEWAYS = 70.0
"""One further round than this means a step to the side or the rear."""
LEAST_MOVE = 0.02


@saved("cue.drill")
class Drill(Cue):
    """A unit's centre passes through these poses, with each model at its spot about it."""

    models: tuple[str, ...]
    spots: tuple[Point, ...]
    poses: tuple[Pose, ...]


@dataclass
class Manoeuvre(Offer[T_co]):
    """Wheel by the answer's `amount`, clockwise if positive, then take the centre to its point.

    A `free` mover does not wheel: it goes any way, and ends on the answer's `facing`.
    """

    block: Block
    stride: float
    """Inches left at its normal pace."""
    allowance: float
    """Inches left at its best pace."""
    judge: Callable[[Answer], T_co]
    """Raises Refused."""
    explain: Callable[[Answer], Preview]
    _: KW_ONLY
    free: bool = False

    def accept(self, answer: Answer) -> T_co:
        return self.judge(answer)

    def describe(self, answer: Answer) -> Preview:
        return self.explain(answer)

    def sample(self, model: str | None, rng: Random) -> Answer:
        degrees = rng.uniform(-100, 100) if self.free else rng.choice((0, rng.uniform(-30, 30)))
        arc = 0.0 if self.free else self.block.arc(degrees)
        far = (self.allowance - arc) * rng.uniform(0.3, 1.3)
        return self.utmost(model, degrees, max(far, 0), steps=3)

    def order(self, model: str | None, degrees: float, far: float, aside: float = 0.0) -> Answer:
        """Turn by `degrees`, then go `far` on a line `aside` degrees from the new facing."""
        facing = self.block.facing + degrees
        start = self.block if self.free else self.block.wheeled(degrees)
        path = (tidy(along(start.centre, facing + aside, far)),) if far else ()
        if self.free:
            return Answer(self.key, model, path, round(facing % 360, 6))
        return Answer(self.key, model, path, None, degrees)

    def cost(self, degrees: float, far: float, aside: float) -> float:
        if self.free:
            return far
        rate = 2 if aside else 1  # Moving sideways or backwards is at half speed.
        return self.block.arc(degrees) + far * rate

    def end(self, answer: Answer) -> Block:
        """Where an answer would leave it."""
        turned = self.block if self.free else self.block.wheeled(answer.amount)
        return turned.centred(answer.path[-1] if answer.path else turned.centre, answer.facing)

    def utmost(
        self,
        model: str | None,
        degrees: float,
        far: float,
        aside: float = 0.0,
        steps: int = 14,
        limit: float | None = None,
    ) -> Answer:
        """That order if it is legal, or else as much of it as is. It may be illegal still."""
        arc = 0.0 if self.free else self.block.arc(degrees)
        rate = self.cost(0, 1, aside)

        def part(spent: float) -> Answer:
            turn = degrees * min(1.0, spent / arc) if arc else degrees
            return self.order(model, turn, max(0.0, spent - arc) / rate, aside)

        most = high = min(arc + far * rate, limit or self.allowance)
        if self._legal(part(high)):
            return part(high)
        low = 0.0
        if 0 < self.stride < high and self._legal(part(self.stride)):
            low = self.stride
        for _ in range(steps):
            middle = (low + high) / 2
            if self._legal(part(middle)):
                low = middle
            else:
                high = middle
        return part(low if low > LEAST_MOVE else most)

    def steering(self, goal: Point) -> tuple[float, float, float]:
        """The order that best takes the centre to a point: degrees, inches and aside."""
        block = self.block
        off = swerve(block.facing, bearing_to(block.centre, goal))
        far = math.dist(block.centre, goal)
        if self.free:
            return off, far, 0.0
        if abs(off) <= STRAIGHT or abs(off) > SIDEWAYS or far < 1:
            aside = round(off / 90) * 90
            return 0.0, far * math.cos(math.radians(off - aside)), aside % 360
        sign = math.copysign(1, off)
        low, high = 0.0, 90.0
        for _ in range(16):  # Wheel until the point lies dead ahead.
            middle = (low + high) / 2
            short = block.wheeled(sign * middle).local(goal)[0] * sign > 0
            if short:
                low = middle
            else:
                high = middle
        ahead = block.wheeled(sign * low).local(goal)[1] + block.depth / 2
        return sign * low, max(0.0, ahead), 0.0

    def _legal(self, answer: Answer) -> bool:
        try:
            self.judge(answer)
        except Refused:
            return False
        return True


@dataclass
class Reform(Offer[T_co]):
    """Face the answer's `facing` about the same centre, with its `amount` as the frontage."""

    piece: Model
    """One of its bases."""
    block: Block
    files: int
    most: int
    judge: Callable[[Answer], T_co]
    """Raises Refused."""
    explain: Callable[[Answer], Preview]

    def accept(self, answer: Answer) -> T_co:
        return self.judge(answer)

    def describe(self, answer: Answer) -> Preview:
        return self.explain(answer)

    def sample(self, model: str | None, rng: Random) -> Answer:
        files = max(1, min(self.most, self.files + rng.randint(-1, 1)))
        return Answer(self.key, model, (), (self.block.facing + rng.gauss(0, 40)) % 360, files)


@dataclass
class PlaceUnit(Place[T_co]):
    """Like Place, but the point is the centre of a whole unit, and `piece` is one of its bases."""

    _: KW_ONLY
    ghosts: Callable[[Point, float | None], Sequence[Model]]

    def describe(self, answer: Answer) -> Preview:
        facing = answer.facing if self.turns else None
        ghosts = self.ghosts(answer.path[-1], facing) if answer.path else ()
        return Preview(self.label, ghosts=ghosts)
