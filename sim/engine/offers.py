"""The kinds of thing that a player can be offered. Each can preview an answer and judge it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Generic, Literal, TypeVar

from shapely.geometry.base import BaseGeometry

from sim.engine.errors import Refused
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.ranges import Range
from sim.engine.saved import saved
from sim.geometry.plane import Path, Point, tidy
from sim.geometry.room import nearest_in, random_in

T_co = TypeVar("T_co", covariant=True)


@saved("answer")
class Answer:
    """Takes up the offer with this key. A move's `path` leaves out the spot that it starts from."""

    offer: str
    model: str | None = None
    path: Path = ()
    facing: float | None = None
    amount: float = 0.0
    """For offers that take a number: an angle, a height, a die."""
    heights: tuple[float, ...] = ()
    """How high each point of `path` is, unless the model stays at its own height."""


@dataclass(frozen=True)
class Preview:
    """What an answer would do, for showing before it is given."""

    label: str = ""
    lines: Sequence[str] = ()
    path: Path = ()
    ghosts: Sequence[Model | Marker | Terrain] = ()
    """Pieces as they would then stand."""
    verdict: Literal["fine", "risky", "illegal"] = "fine"
    warning: str = ""
    """The harm that it may do to its own side."""
    blast: Range | None = None
    """The ground that it would strike."""


@dataclass
class Offer(Generic[T_co]):
    """`key` is unique among the offers to one model, and stays the same when a save is opened."""

    key: str
    label: str
    _: KW_ONLY
    hint: str = ""
    barred: str = ""
    """Why it cannot be taken up now. Such an offer is only there to be shown greyed."""
    aimed: bool = False
    """A barred offer that would be aimed at an enemy: dropping on one gives its reason."""
    range: Range | None = None
    """How far off its target may be."""

    def accept(self, answer: Answer) -> T_co:
        """What the waiting step receives. Raises Refused, and changes nothing either way."""
        raise Refused(self.barred)

    def describe(self, answer: Answer) -> Preview:
        return Preview(self.label)

    def sample(self, model: str | None, rng: Random) -> Answer:
        """Some answer, most likely a legal one."""
        return Answer(self.key, model)

    def preview(self, answer: Answer) -> Preview:
        shown = self.describe(answer)
        try:
            self.accept(answer)
        except Refused as refusal:
            return Preview(str(refusal), (), shown.path, shown.ghosts, "illegal")
        return shown


def barred(key: str, label: str, reason: str, aimed: bool = False) -> Offer[T_co]:
    return Offer(key, label, barred=reason, aimed=aimed)


@dataclass
class Option(Offer[T_co]):
    """A button; with `target`, a model or marker to click; with `spot`, a place to drop on."""

    value: T_co
    _: KW_ONLY
    target: str | None = None
    spot: BaseGeometry | None = None
    passes: bool = False
    """It declines or moves on, and so belongs to the space bar."""
    explain: Callable[[], Preview] | None = None
    by_drop: bool = False
    """Of several options with one target, this is the one that a drop means, and not a click."""

    def accept(self, answer: Answer) -> T_co:
        return self.value

    def describe(self, answer: Answer) -> Preview:
        return self.explain() if self.explain else Preview(self.label)


@dataclass
class Place(Offer[T_co]):
    """Put a piece down with its centre at the answer's one point."""

    piece: Model | Marker | Terrain
    room: Callable[[], BaseGeometry]
    """The legal centres, for lighting up and snapping. `objection` is the judge."""
    objection: Callable[[Point, float | None], str | None]
    then: Callable[[Point, float | None], T_co]
    _: KW_ONLY
    turns: bool = False
    """Whether the answer's `facing` matters."""
    explain: Callable[[Point], Preview] | None = None
    """What putting it at a spot would do."""
    floors: Mapping[float, "Place[T_co]"] = field(default_factory=dict)
    """The same offer at each height that an answer's `heights` may pick."""

    @cached_property
    def region(self) -> BaseGeometry:
        return self.room()

    def accept(self, answer: Answer) -> T_co:
        if answer.heights and self.floors:
            if answer.heights[-1] not in self.floors:
                raise Refused("There is no floor at that height")
            return self.floors[answer.heights[-1]].accept(answer)
        if not answer.path:
            raise Refused(f"{self.piece.name} needs somewhere to stand")
        at = tidy(answer.path[-1])
        facing = answer.facing if self.turns else None
        if objection := self.objection(at, facing):
            raise Refused(objection)
        return self.then(at, facing)

    def describe(self, answer: Answer) -> Preview:
        if answer.heights and answer.heights[-1] in self.floors:
            return self.floors[answer.heights[-1]].describe(answer)
        facing = answer.facing if self.turns else None
        ghosts = [self.piece.moved(at, facing) for at in answer.path[-1:]]
        if self.explain and answer.path:
            return replace(self.explain(answer.path[-1]), ghosts=ghosts)
        return Preview(self.label, ghosts=ghosts)

    def sample(self, model: str | None, rng: Random) -> Answer:
        spot = random_in(self.region, rng)
        return Answer(self.key, model, (spot,) if spot else ())

    def nearest(self, model: str | None, point: Point) -> Answer:
        spot = nearest_in(self.region, point)
        return Answer(self.key, model, (spot,) if spot else ())
