"""What systems and rules tell the window, as plain data. The window knows no game."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from shapely.geometry.base import BaseGeometry

from sim.engine.hooks import Query
from sim.engine.parts import Model, Terrain
from sim.engine.ranges import Range
from sim.geometry.plane import Point

Glyph = Literal[
    "down",
    "stars",
    "flag",
    "eye",
    "drop",
    "swords",
    "flame",
    "skull",
    "ring",
    "bolt",
    "blood",
    "cross",
    "tick",
]


@dataclass(frozen=True)
class Condition:
    """A mark that players see as a badge, and that a referee may set, up to `most`."""

    mark: str
    label: str
    glyph: Glyph
    most: int = 1
    on_terrain: bool = False
    pose: Literal["", "fallen", "hidden"] = ""
    """How it shows on the miniature itself."""


@dataclass
class Conditions(Query[Condition]):
    """Every mark worth a badge in this game."""


@dataclass(frozen=True)
class Stat:
    """`change` is the sign of the difference from the printed value, and `reasons` explain it."""

    name: str
    value: str
    change: int = 0
    reasons: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, now: int, printed: int, reasons: Iterable[str] = ()) -> "Stat":
        change = max(-1, min(1, now - printed))
        return cls(name, str(now), change, tuple(reasons) if change else ())


@dataclass(frozen=True)
class Keyword:
    """A special rule, which says what it does when it is pointed at."""

    name: str
    about: str
    range: Range | None = None


@dataclass(frozen=True)
class WeaponLine:
    """It has a figure for each of its card's `columns`."""

    name: str
    figures: tuple[str, ...]
    keywords: tuple[Keyword, ...] = ()
    range: Range | None = None


@dataclass(frozen=True)
class Card:
    title: str
    subtitle: str = ""
    stats: tuple[Stat, ...] = ()
    columns: tuple[str, ...] = ()
    weapons: tuple[WeaponLine, ...] = ()
    keywords: tuple[Keyword, ...] = ()


@dataclass
class Notes(Query[str]):
    """Lines under the card of a model or a piece of terrain."""

    piece: Model | Terrain


@dataclass
class Subtitle(Query[str]):
    """A few words under the name of a piece of terrain on the table."""

    piece: Terrain


@dataclass
class Health(Query[float]):
    """The share of its wounds that a model has left, in games where models have many."""

    model: Model


@dataclass(frozen=True)
class Formation:
    """A unit of several models, as its tray and its plate show it. It holds the models' ids."""

    name: str
    members: tuple[str, ...]
    """Its rank and file."""
    started: int
    characters: tuple[str, ...] = ()
    standard: str | None = None
    musician: str | None = None
    loose: bool = False
    """Its models stand apart, with no tray."""
    moved: bool = False
    """In this turn."""

    @property
    def everyone(self) -> tuple[str, ...]:
        return *self.members, *self.characters


@dataclass
class Formations(Query[Formation]):
    """Every unit on the table, in games that have them."""


@dataclass
class Standing(Query[str]):
    """Lines on how a side is doing, for the eyes of `viewer` (None for an audience)."""

    side: int
    viewer: int | None = None


@dataclass
class Debrief(Query[tuple[str, str]]):
    """Rows of a name and what became of it, for one side's part of the result screen."""

    side: int


@dataclass(frozen=True)
class Zone:
    """Ground that matters now: an aura, a goal, a place to deploy."""

    region: BaseGeometry
    label: str
    tone: Literal["plain", "danger", "good", "active"] = "plain"
    side: int | None = None
    follows: str | None = None
    """The model or piece that it is drawn round, so that it moves with it."""


@dataclass
class Zones(Query[Zone]):
    """The zones to draw, given the model that is selected, if any."""

    selected: Model | None = None


class Sight(NamedTuple):
    """Whether one model sees another. The sight tool and the rules share this answer."""

    seen: bool
    line: tuple[Point, Point]
    why: str = ""
    cover: bool = False
    blocker: str | None = None
    rule: str = ""


@dataclass
class MissionWords(Query[str]):
    """A mission's own sentences on one topic."""

    topic: Literal["set-up", "victory"]
