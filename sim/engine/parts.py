"""The parts of a battle. All are frozen: a change is a new part, recorded in an event."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import dist, hypot
from typing import Any, Self

from sim.engine.saved import saved
from sim.geometry.bases import Base, Footprint
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point, Pose, tidy
from sim.geometry.prisms import Prism
from sim.home import ASSETS

ON_TABLE = "table"
RESERVE = "reserve"
CASUALTY = "casualty"
ESCAPED = "escaped"
"""Where a model is. It is never deleted, so a step that holds its id can always look it up."""


@dataclass(frozen=True)
class Part:
    """A rule's own state is a subclass with defaults; `battle.state(Kind, id)` reads it."""

    id: str = field(default="", kw_only=True)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed: `dataclasses.replace`, at a fraction of the cost."""
        known = self.__dataclass_fields__
        values = vars(self)
        if not changes.keys() <= known.keys():
            raise TypeError(f"{type(self).__name__} has no field among {list(changes)}")
        copy = object.__new__(type(self))
        vars(copy).update({name: values[name] for name in known}, **changes)
        return copy

    def __getstate__(self) -> dict[str, Any]:
        """Shapes that have been worked out are bulky, and are not sent to another process."""
        return {name: vars(self)[name] for name in self.__dataclass_fields__}

    def as_seen_by(self, side: int) -> Self:
        """This part without whatever `side` may not know."""
        return self


@dataclass(frozen=True)
class Piece(Part):
    """Something on the table. Marks are its states and counters, which rules name."""

    name: str
    marks: Mapping[str, int] = field(default_factory=dict, kw_only=True)

    def has(self, *marks: str) -> bool:
        """Whether it bears any of these marks."""
        for mark in marks:  # noqa: SIM110 - `any` takes three times as long
            if mark in self.marks:
                return True
        return False

    def count(self, mark: str) -> int:
        return self.marks.get(mark, 0)

    def marked(self, mark: str, value: int = 1) -> Self:
        if value <= 0:
            return self.without(mark)
        return self._with_marks({**self.marks, str(mark): value})

    def without(self, *marks: str) -> Self:
        if not self.has(*marks):
            return self
        return self._with_marks({k: v for k, v in self.marks.items() if k not in marks})

    def forget_shapes(self) -> None:
        """They are worked out again if they are wanted."""
        for name in ("built", "shape", "footprint"):
            vars(self).pop(name, None)

    def _with_marks(self, marks: Mapping[str, int]) -> Self:
        # Marks move nothing, so the copy keeps the shapes that were worked out already.
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), marks=marks)
        return copy


@dataclass(frozen=True)
class Kind:
    """What a kind of terrain is in every game. `assets/terrain.toml` explains each field."""

    impassable: bool = False
    blocks_sight: bool = False
    fixed: bool = False
    types: tuple[str, ...] = ()


def _read_kinds() -> dict[str, Kind]:
    tables = tomllib.loads((ASSETS / "terrain.toml").read_text(encoding="utf-8"))
    return {
        name: Kind(**table | {"types": tuple(table.get("types", ()))})
        for name, table in tables.items()
    }


KINDS = _read_kinds()
BUILDING = "building"


@saved("terrain")
class Terrain(Piece):
    """A fixed outline about its centroid, and the pose that puts it on the table."""

    kind: str
    outline: Outline
    pose: Pose
    type: str = ""
    """A variety of its kind, such as what a jungle turned out to be."""
    parts: tuple[Prism, ...] = field(default=(), kw_only=True)
    """What it is built from, about its centroid, for games whose models enter it."""

    @classmethod
    def standing(cls, id: str, name: str, kind: str, shape: Outline, type: str = "") -> Self:
        """A piece whose outline is given in table coordinates."""
        x, y = shape.centroid
        outline = Outline(tuple(tidy((px - x, py - y)) for px, py in shape.points))
        return cls(name, kind, outline, Pose((x, y)), type, id=id)

    def built_from(self, parts: Iterable[Prism]) -> Self:
        """This piece, which has not been turned, with parts given in table coordinates."""
        home = Pose((-self.at[0], -self.at[1]))
        return self.but(parts=tuple(part.placed(home) for part in parts))

    @cached_property
    def built(self) -> tuple[Prism, ...]:
        """Its parts, where they stand on the table."""
        return tuple(part.placed(self.pose) for part in self.parts)

    @cached_property
    def shape(self) -> Outline:
        return self.outline.placed(self.pose)

    @cached_property
    def footprint(self) -> Footprint:
        return Footprint.of(self.shape)

    @property
    def at(self) -> Point:
        return self.pose.at

    @property
    def traits(self) -> Kind:
        return KINDS[self.kind]

    def moved(self, at: Point, facing: float | None = None) -> Self:
        pose = self.pose if facing is None else Pose(at).turned(facing)
        return self.but(pose=pose.moved_to(at))


@dataclass(frozen=True)
class Description:
    """What a model is and what it carries, in its game's own words, for whoever draws it."""

    kind: tuple[str, ...] = ()
    kit: tuple[str, ...] = ()


@dataclass(frozen=True)
class Profile:
    """A model's stat line and kit. Each system has its own subclass."""

    def described(self) -> Description:
        return Description()

    def prefixed(self, prefix: str) -> Self:
        """With a word before any name of its own that the log uses."""
        return self


@saved("model")
class Model(Piece):
    """One base. A regiment is several that share a `unit`; `side` is None for a wild creature."""

    side: int | None
    base: Base
    at: Point = (0.0, 0.0)
    facing: float = 0.0
    z: float = 0.0
    where: str = ON_TABLE
    unit: str | None = None
    profile: Profile | None = None
    wounds: int = 1
    leader: bool = False
    initial: str = ""
    look: tuple[str, ...] = ()
    """What its roster says of its miniature, in the words of `looks.py`."""
    reminders: tuple[str, ...] = ()
    """What its roster gives it and no rule plays. Its card shows these."""

    @cached_property
    def footprint(self) -> Footprint:
        return self.base.footprint(self.at, self.facing)

    @property
    def on_table(self) -> bool:
        return self.where == ON_TABLE

    def moved(self, at: Point, facing: float | None = None) -> Self:
        facing = self.facing if facing is None else round(facing % 360, 9) % 360
        return self.but(at=tidy(at), facing=facing, where=ON_TABLE)

    def gap(self, other: "Model") -> float:
        """Between the nearest points of two bases, at whatever heights."""
        level = self.footprint.gap(other.footprint)
        return level if self.z == other.z else hypot(level, self.z - other.z)

    def within(self, distance: float, other: "Model") -> bool:
        if self.z != other.z:
            return self.gap(other) <= distance + EPS
        return self.footprint.within(distance, other.footprint)

    def near(self, distance: float, others: Iterable["Model"]) -> list["Model"]:
        """Those of some models that are within a distance of this one."""
        base = self.footprint
        at = base.at
        reach = distance + base.radius + EPS
        near = [other for other in others if dist(at, other.at) <= reach + other.footprint.radius]
        # For round bases on one level that test is exact. Any others are measured.
        return [
            other
            for other in near
            if not (base.corners or other.footprint.corners or other.z != self.z)
            or self.within(distance, other)
        ]


@saved("marker")
class Marker(Piece):
    """It blocks nothing, and one that is carried stands where its carrier does."""

    kind: str
    base: Base
    at: Point = (0.0, 0.0)
    z: float = 0.0
    carrier: str | None = None

    @cached_property
    def footprint(self) -> Footprint:
        return self.base.footprint(self.at)

    def moved(self, at: Point, facing: float | None = None) -> Self:
        return self.but(at=tidy(at))


@saved("clock")
class Clock(Part):
    """Round 0 is setting up. `turn` counts every turn of the game; `side` is whose it is."""

    round: int = 0
    turn: int = 0
    side: int | None = None
    phase: str = ""
    first: int = 0
    """The side that took, or will take, the first turn."""


@saved("result")
class Result(Part):
    """How the game ended. `reason` is one word, and empty while the game goes on."""

    winner: int | None = None
    reason: str = ""
    text: str = ""
    score: tuple[int, int] = (0, 0)
