"""What a scenario is made of: one system, any number of rules, and a table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from sim.engine.attempts import ATTEMPT_ON, Attempt
from sim.engine.battle import Battle, Step
from sim.engine.errors import BadInput
from sim.engine.hooks import Hooks
from sim.engine.parts import Marker, Model, Part, Result, Terrain
from sim.engine.queries.display import Card, Sight
from sim.engine.scoring import show_points
from sim.engine.table.heights import span
from sim.engine.words import count, listed, spelt
from sim.geometry.outline import Outline
from sim.geometry.plane import Size
from sim.geometry.sight import view

T = TypeVar("T")
R = TypeVar("R", bound="Rule")

Inches = Annotated[float, "length"]
"""A length that a file may also give as `"25mm"`, `"4ft"` or `'6"'`."""


def option(default: T, about: str, *, least: float | None = None, most: float | None = None) -> T:
    """A field that files can set. Its words and limits also serve the docs and the editor."""
    return field(default=default, metadata={"about": about, "least": least, "most": most})


@dataclass(frozen=True)
class Rule:
    """A frozen dataclass whose fields are its options. What changes in play goes in a `Part`."""

    id: ClassVar[str]
    title: ClassVar[str]
    clauses: ClassVar[Mapping[str, str]] = {}
    """Each id that its events may name, with the rule in a sentence or two, for the help."""
    moves_terrain: ClassVar[bool] = False
    """It needs no system, runs in terrain studies, and has a phase named by its title."""
    clause_needs: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """By how their ids begin, clauses that act only with one of these kinds of terrain or part."""
    unrecorded_clauses: ClassVar[tuple[str, ...]] = ()
    """Clauses that no event of a computer game names: they only forbid, or need a referee."""
    victory_clauses: ClassVar[tuple[str, ...]] = ()
    """Clauses that say how it is won, where its goals say that only roughly."""

    def install(self, hooks: Hooks) -> None:
        raise NotImplementedError

    def idle_clauses(self, scenario: "Scenario") -> Iterator[str]:
        """The clauses that cannot act in this scenario."""
        present = {piece.kind for piece in scenario.terrain}
        present.update(*(part.types for piece in scenario.terrain for part in piece.parts))
        for start, kinds in self.clause_needs.items():
            if present.isdisjoint(kinds):
                yield from (id for id in self.clauses if id.startswith(start))

    def check(self, scenario: "Scenario") -> None:
        """Raise BadInput, starting with the place in the file, if it cannot play this scenario."""


@dataclass(frozen=True)
class System(Rule):
    """A game's core rules."""

    summary: ClassVar[tuple[str, ...]] = ()
    """How the game goes, in a few short paragraphs, for the help."""
    phases: ClassVar[tuple[str, ...]] = ()
    round_word: ClassVar[str] = "Round"
    """What a player sees a round called."""
    coin: ClassVar[str] = "point"
    """What its rosters are priced in."""
    roster: ClassVar[type | None] = None
    """The dataclass that its roster files are read into."""

    deployer: ClassVar[Any]
    """Its `Deployer`, which is built on this module and so cannot be named here."""
    sorts: ClassVar[tuple[str, ...]] = ("standing", "leader")
    """The words by which a mission may pick models out."""
    deeds: ClassVar[Mapping[str, str]] = {}
    """Feats that a mission may reward, each in words that follow "for"."""

    def is_a(self, battle: Battle, model: Model, sort: str) -> bool:
        return model.leader if spelt(sort) == "leader" else model.on_table

    def might(self, model: Model) -> int:
        """What it adds to the strength of an army."""
        return 1

    def action(
        self, battle: Battle, model: Model, done: Step, missed: Step, tested: bool
    ) -> tuple[Step, str]:
        """A mission's claim as a step that this game can offer, and a hint of its odds."""
        if not tested:
            return done, "no roll"
        return Attempt(model.id, done, missed), f"{ATTEMPT_ON}+"

    def enters(self, piece: Terrain) -> bool:
        """Whether its models move among a piece's parts, and do not go round the whole."""
        return False

    def muster(self, roster: Any, side: int) -> Sequence[Model]:
        """A roster's models, in reserve. Raises BadInput for one that it cannot field."""
        raise NotImplementedError

    def cost(self, models: Sequence[Model]) -> int:
        """What the roster paid for these, which are whole entries of it."""
        return 0

    def not_played(self, models: Sequence[Model]) -> Sequence[str]:
        """What a roster may give these models, and the game leaves out."""
        return ()

    def strength(self, models: Sequence[Model]) -> str:
        """`14 models, 494 crowns`. A roster need not give prices."""
        words = [count(len(models), "model")]
        if cost := self.cost(models):
            words.append(count(cost, self.coin))
        return ", ".join(words)

    def opening(self, battle: Battle) -> Sequence[Step]:
        """The steps between laying the table and the first round."""
        return ()

    def round(self, battle: Battle) -> Sequence[Step]:
        raise NotImplementedError

    def score_lines(self, battle: Battle, side: int) -> Iterable[tuple[str, int]]:
        """A side's points if the game ended now, under names that recur from game to game."""
        return ()

    def verdict(self, battle: Battle) -> Result:
        """Who has won, if time runs out now."""
        return Result(None, "time", "Time runs out, and the game is a draw.")

    def card(self, battle: Battle, model: Model) -> Card:
        return Card(model.name, f"{model.base} base")

    def distance(self, battle: Battle, a: Model | Marker, b: Model | Marker) -> float:
        """What the tape measure reads between two bases."""
        return span(a, b)

    def sight(self, battle: Battle, viewer: Model, target: Model) -> Sight:
        pieces = [piece for piece in battle.terrain.values() if piece.traits.blocks_sight]
        seen = view(viewer.footprint, target.footprint, [piece.shape for piece in pieces])
        if seen.blocker is None:
            return Sight(True, seen.line)
        blocker = pieces[seen.blocker]
        why = f"{'partly ' if seen.clear else ''}behind {blocker.name}"
        return Sight(seen.clear > 0, seen.line, why, True, blocker.id)


@dataclass(frozen=True)
class Force:
    name: str
    models: tuple[Model, ...] = ()
    zone: Outline | None = None
    """Where the file lets it deploy, if it says."""
    first: bool = False
    """Whoever has its seat takes the first turn."""
    head_start: int = 0
    not_played: tuple[str, ...] = ()
    """What its army list has, and Birnam leaves out."""
    role: str = ""
    """The role that goes with its seat, such as attacker."""


@dataclass(frozen=True)
class Scenario:
    """A scenario as read. `source` is the whole of it as plain data, which is what saves keep."""

    name: str
    table: Size
    system: System
    rules: tuple[Rule, ...] = ()
    terrain: tuple[Terrain, ...] = ()
    pieces: tuple[Model, ...] = ()
    markers: tuple[Marker, ...] = ()
    forces: tuple[Force, ...] = ()
    layout: Literal["file", "seeded", "players"] = "file"
    ground: str = "grass"
    briefing: str = ""
    swapped: bool = False
    """The second force starts south, and the first north."""
    source: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    placed: tuple[Model, ...] = ()
    """Models that do not start as their roster musters them, in reserve."""
    states: tuple[Part, ...] = ()
    agenda: tuple[Step, ...] = ()
    """With `states`, what a saved position goes on from, in place of the opening."""

    @cached_property
    def hooks(self) -> Hooks:
        hooks = Hooks()
        self.system.install(hooks)
        own = _system_of(type(self.system))
        for rule in self.rules:
            before = {hook: len(handlers) for hook, handlers in hooks.by_type.items()}
            rule.install(hooks)
            used = [hook for hook in hooks.by_type if len(hooks.by_type[hook]) != before.get(hook)]
            needed = {package for hook in used if (package := _system_of(hook))}
            if needed - {own}:
                raise BadInput(f"rules.{rule.id}: {_why_unsuited(needed, self.system)}")
        if any(force.head_start for force in self.forces):
            show_points(hooks)
        return hooks

    @property
    def under_way(self) -> bool:
        """It takes up a saved position, so what only setting up needs is not asked of it."""
        return bool(self.agenda)

    @property
    def clauses(self) -> dict[str, str]:
        return {k: v for rule in (*self.rules, self.system) for k, v in rule.clauses.items()}

    @property
    def idle_clauses(self) -> set[str]:
        """Those that no computer game of it could name."""
        rules = *self.rules, self.system
        return {id for rule in rules for id in (*rule.idle_clauses(self), *rule.unrecorded_clauses)}

    @property
    def phases(self) -> tuple[str, ...]:
        return (*self.system.phases, *(rule.title for rule in self.rules if rule.moves_terrain))

    def rule(self, kind: type[R]) -> R:
        """The system or rule of this class, with its options. Its steps call this."""
        if isinstance(self.system, kind):
            return self.system
        for rule in self.rules:
            if isinstance(rule, kind):
                return rule
        raise LookupError(f"{self.name} does not use {kind.__name__}")

    def starts_south(self, side: int) -> bool:
        return (side == 0) != self.swapped

    @property
    def first_side(self) -> int | None:
        """The side that the file gives the first turn. A swap exchanges that with the seats."""
        seats = [seat for seat, force in enumerate(self.forces) if force.first]
        if not seats:
            return None
        return 1 - seats[0] if self.swapped else seats[0]

    def cost(self, side: int) -> int:
        return self.system.cost(self.forces[side].models)

    def strength(self, side: int) -> str:
        return self.system.strength(self.forces[side].models)

    def side_name(self, side: int | None) -> str:
        if side is None:
            return "The wild"
        return self.forces[side].name if self.forces else ("South", "North")[side]


def _why_unsuited(packages: set[str], chosen: System) -> str:
    """Why a rule that uses the hooks of these packages cannot be played, in a player's words."""
    games = [kind for kind in _kinds_of(System) if _system_of(kind) in packages]
    titles = [game.title for game in games]
    if len(packages) > 1:
        return f"it mixes the hooks of {listed(titles)}, so it suits no game. Keep to one game's."
    settings = listed([f'system = "{game.id}"' for game in games], "or")
    return f"it suits {listed(titles)}, not {chosen.title}. Remove the rule, or use {settings}."


def _kinds_of(kind: type[System]) -> Iterator[type[System]]:
    """The games that are loaded. To import a game's hooks is to load the game."""
    for subclass in kind.__subclasses__():
        if "id" in vars(subclass):
            yield subclass
        yield from _kinds_of(subclass)


def _system_of(kind: type) -> str | None:
    """The package under `sim.systems` that a class comes from, if any."""
    path = kind.__module__.split(".")
    return path[2] if path[:2] == ["sim", "systems"] else None
