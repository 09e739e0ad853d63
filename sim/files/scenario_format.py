"""The keys of a scenario file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from sim.engine.rule import Inches, option
from sim.files.starts import Start
from sim.geometry.bases import Base
from sim.geometry.outline import Outline
from sim.geometry.plane import Point
from sim.rules.dice_tables.format import Table
from sim.rules.missions.format import (
    Ending,
    GoalEntry,
    Handling,
    Reserves,
    Seat,
    SetUp,
    Tokens,
    ZoneEntry,
)

_SMALL_BASE = Base.round_mm(25)

__all__ = ["Ending", "GoalEntry", "Handling", "Reserves", "Seat", "SetUp", "Tokens", "ZoneEntry"]
"""The parts of the format that missions define."""
MOST = {"terrain": 400, "pieces": 3000, "markers": 400, "tables": 40}
MOST |= {"zones": 40, "goals": 40, "tokens": 10, "reserves": 2}
TABLE_SIDES = 6.0, 600.0


PartType = Literal[
    "obstacle", "platform", "deadly", "unscalable", "ladder", "stairs", "trove", "panel", "idol"
]


@dataclass(frozen=True)
class PartEntry:
    outline: Outline
    top: Inches = option(1.0, "How high its top is", least=0.01, most=48)
    bottom: Inches = option(0.0, "How high its underside is", least=0, most=48)
    types: tuple[PartType, ...] = ("obstacle",)
    name: str = ""


@dataclass(frozen=True)
class Feature:
    """A piece that is built from parts about (0, 0), for any scenario to place and turn."""

    kind: str
    parts: tuple[PartEntry, ...]
    name: str = ""
    about: str = ""
    format: int = 1


@dataclass(frozen=True)
class TerrainEntry:
    """With `at`, the outline is drawn about (0, 0), then turned by `facing` and put there."""

    kind: str = ""
    outline: Outline | None = None
    id: str = ""
    name: str = ""
    type: str = ""
    at: Point | None = None
    facing: float = 0.0
    floors: int | None = option(None, "Of a building, with the ground floor", least=1, most=6)
    parts: tuple[PartEntry, ...] = ()
    feature: Feature | None = None
    """By now the feature itself: a name or a path has been replaced by its file."""


@dataclass(frozen=True)
class PieceEntry:
    """A model with no stat line, or a block of them centred on `at`."""

    at: Point
    id: str = ""
    name: str = ""
    base: Base = _SMALL_BASE
    facing: float = 0.0
    side: int = option(0, "Whose colours it wears", least=0, most=1)
    files: int = option(1, "Bases across", least=1, most=50)
    ranks: int = option(1, "Bases deep", least=1, most=50)


@dataclass(frozen=True)
class MarkerEntry(Handling):
    at: Point
    kind: str = "marker"
    id: str = ""
    name: str = ""
    base: Base = _SMALL_BASE
    under: bool = False
    """It lies on the floor, and not on the highest platform at that spot."""


@dataclass(frozen=True)
class ForceEntry(Seat):
    """By now `roster` is the roster itself: a name or a path has been replaced by its file."""

    roster: Mapping[str, Any]
    name: str = ""
    zone: Outline | None = None
    first: bool = option(False, "Whoever has this seat takes the first turn")
    head_start: int = option(0, "Points that it has before the game begins")
    size: int | None = option(None, "How many models, if not the roster's", least=1, most=600)


@dataclass(frozen=True)
class ScenarioFile:
    table: Point
    format: int = 1
    name: str = ""
    briefing: str = ""
    system: str = ""
    ground: Literal["grass", "tainted", "field", "jungle", "mud", "swamp"] = "grass"
    layout: Literal["file", "seeded", "players"] = "file"
    swap: bool = False
    rules: Mapping[str, Any] = field(default_factory=dict)
    terrain: tuple[TerrainEntry, ...] = ()
    pieces: tuple[PieceEntry, ...] = ()
    markers: tuple[MarkerEntry, ...] = ()
    forces: tuple[ForceEntry, ...] = ()
    start: Start = field(default_factory=Start)
    tables: tuple[Table, ...] = ()
    zones: tuple[ZoneEntry, ...] = ()
    goals: tuple[GoalEntry, ...] = ()
    tokens: tuple[Tokens, ...] = ()
    reserves: tuple[Reserves, ...] = ()
    set_up: SetUp = field(default_factory=SetUp)
    ending: Ending = field(default_factory=Ending)
