"""A battle: one plain value, made of frozen parts, that changes only by recording events."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import dist
from typing import TYPE_CHECKING, Any, TypeVar

from sim.engine.dice import Dice, Rolled, Throw
from sim.engine.events import Change, Cue, Event, Headline, Scores
from sim.engine.hooks import Modifier, Moment, Query, Tally
from sim.engine.parts import ON_TABLE, Clock, Marker, Model, Part, Piece, Result, Terrain
from sim.geometry.plane import EPS, Point

if TYPE_CHECKING:
    from sim.engine.rule import Scenario

T = TypeVar("T")
P = TypeVar("P", bound=Part)

_RECENT = 500
"""A piece as it stood more than this many events ago keeps only its pose, to save memory."""
_MOST_REMEMBERED = 20_000
_UNKNOWN = object()
_NO_MODIFIERS = Tally()


@lru_cache(maxsize=1024)
def _blank(kind: type[Part], id: str) -> Part:
    return kind(id=id)


def _distinct(ids: Iterable[str]) -> tuple[str, ...]:
    """Each once, in order, and without the empty ones."""
    return tuple(dict.fromkeys(filter(None, ids)))


@dataclass(frozen=True)
class Step:
    """One action or one section, never a phase. It holds ids, never pieces.

    Ask before recording where the rules allow: a referee can step in only while the running
    step has changed nothing.
    """

    async def run(self, battle: "Battle") -> None:
        raise NotImplementedError


@dataclass
class _SideModels:
    """One side's models, and what has been worked out from them alone."""

    force: list[Model]
    on_table: list[Model]
    cache: dict[Hashable, Any]


class Battle:
    def __init__(self, scenario: "Scenario", dice: Dice) -> None:
        self.scenario = scenario
        self.dice = dice
        self.terrain: dict[str, Terrain] = {}
        self.models: dict[str, Model] = {}
        self.markers: dict[str, Marker] = {}
        self.states: dict[tuple[type, str], Part] = {}
        self.agenda: tuple[Step, ...] = ()
        self.events: list[Event] = []
        self.why = ""
        """A computer player's reason, waiting for the event that its choice leads to."""
        self._order: dict[str, int] = {}
        # The caches, each of which is replaced when what it depends on changes.
        self._terrain_cache: dict[Hashable, Any] = {}
        self._parts_cache: dict[Hashable, Any] = {}
        self._sides: dict[int | None, _SideModels] = {}
        # What the running step has gathered: steps to follow it, and the makings of its next event.
        self._next: list[Step] = []
        self._rolled: list[Rolled] = []
        self._rules: list[str] = []
        self._because: list[str] = []

    # Reading

    @property
    def clock(self) -> Clock:
        return self.state(Clock)

    @property
    def result(self) -> Result | None:
        result = self.states.get((Result, ""))
        return result if isinstance(result, Result) else None

    def state(self, kind: type[P], id: str = "") -> P:
        """A rule's state, or its defaults if none has been recorded."""
        return self.states.get((kind, id)) or _blank(kind, id)  # type: ignore[return-value, arg-type]

    def on_table(self) -> list[Model]:
        return [model for model in self.models.values() if model.where == ON_TABLE]

    def side(self, side: int | None) -> list[Model]:
        """A side's models on the table."""
        return self._models_of(side).on_table.copy()

    def enemies(self, side: int | None) -> list[Model]:
        """Those on the table. Wild creatures, whose side is None, are enemies of both players."""
        first, second = (0, 1) if side is None else (1 - side, None)
        return self._models_of(first).on_table + self._models_of(second).on_table

    def force(self, side: int | None) -> list[Model]:
        """All of a side's models, wherever they are."""
        return self._models_of(side).force.copy()

    def _models_of(self, side: int | None) -> _SideModels:
        if (known := self._sides.get(side)) is None:
            force = [model for model in self.models.values() if model.side == side]
            on_table = [model for model in force if model.where == ON_TABLE]
            known = self._sides[side] = _SideModels(force, on_table, {})
        return known

    def units(self) -> list[list[Model]]:
        """The models on the table, unit by unit. A lone model is a unit."""
        units: dict[tuple[bool, str], list[Model]] = {}
        for model in self.on_table():
            units.setdefault((model.unit is None, model.unit or model.id), []).append(model)
        return list(units.values())

    def pieces(self, *kinds: str) -> list[Terrain]:
        if (found := self._terrain_cache.get(kinds)) is None:
            found = self._terrain_cache[kinds] = [
                p for p in self.terrain.values() if p.kind in kinds
            ]
        return list(found)

    def pieces_near(self, at: Point, distance: float) -> list[Terrain]:
        """The terrain that may lie within a distance of a point. It leaves out none that does."""
        if (circles := self._terrain_cache.get("circles")) is None:
            circles = [(p.shape.centroid, p.shape.radius + EPS, p) for p in self.terrain.values()]
            self._terrain_cache["circles"] = circles
        return [piece for centre, radius, piece in circles if dist(at, centre) - radius <= distance]

    def remember(self, key: Hashable, work: Callable[[], T]) -> T:
        """Cache what depends only on `key` and the terrain, until the terrain changes."""
        if (known := self._terrain_cache.get(key, _UNKNOWN)) is _UNKNOWN:
            if len(self._terrain_cache) > _MOST_REMEMBERED:
                self._terrain_cache.clear()
            known = self._terrain_cache[key] = work()
        return known  # type: ignore[no-any-return]

    def for_now(self, key: Hashable, work: Callable[[], T]) -> T:
        """Cache what depends only on `key` and the battle's parts, until any part changes."""
        if (known := self._parts_cache.get(key, _UNKNOWN)) is _UNKNOWN:
            known = self._parts_cache[key] = work()
        return known  # type: ignore[no-any-return]

    def about(self, model: Model, topic: Hashable, work: Callable[[], T]) -> T:
        """`for_now` for a model as it stands. One that is only imagined is worked out afresh."""
        if self.models.get(model.id) is not model:
            return work()
        return self.for_now((topic, model.id), work)

    def of_side(self, side: int | None, key: Hashable, work: Callable[[], T]) -> T:
        """Cache what depends only on `key` and a side's models, until one of those changes."""
        cache = self._models_of(side).cache
        if (known := cache.get(key, _UNKNOWN)) is _UNKNOWN:
            known = cache[key] = work()
        return known  # type: ignore[no-any-return]

    # Hooks

    def gather(self, query: Query[T]) -> list[T]:
        answers: list[T] = []
        for provider in self.scenario.hooks.by_type.get(type(query), ()):
            answers += provider(self, query)
        return answers

    def tally(self, query: Query[Modifier]) -> Tally:
        return Tally(modifiers) if (modifiers := self.gather(query)) else _NO_MODIFIERS

    async def fire(self, moment: Moment) -> None:
        for handler in self.scenario.hooks.by_type.get(type(moment), ()):
            await handler(self, moment)

    # Changing

    def then(self, *steps: Step) -> None:
        """Run these when the current step ends: in the order given, before anything older."""
        self._next += steps

    def record(
        self,
        kind: str,
        text: str,
        *parts: Part,
        removed: Iterable[Part] = (),
        side: int | None = None,
        rules: Iterable[str] = (),
        cues: Sequence[Cue] = (),
        headline: Headline | None = None,
        quiet: bool = False,
        scores: Scores | None = None,
        key: bool = False,
    ) -> None:
        """Replace parts with these, and log it with the dice and reasons since the last event."""
        changes = []
        for part in parts:
            before = self._find(part)
            if before is not part and before != part:
                changes.append(Change(before, part))
                self._put(before, part)
        for part in removed:
            changes.append(Change(self._find(part), None))
            self._put(part, None)
        if len(self.events) >= _RECENT:
            for change in self.events[-_RECENT].changes:
                if isinstance(change.before, Piece):
                    change.before.forget_shapes()
        if quiet:
            named = _distinct(rules)
            self.events.append(Event(kind, text, tuple(changes), (), named, side, quiet=True))
            return
        named = _distinct((*rules, *self._rules))
        event = Event(
            kind,
            text,
            tuple(changes),
            tuple(self._rolled),
            named,
            side,
            tuple(cues),
            headline,
            why=self.why,
            because=tuple(self._because),
            scores=scores,
            key=key,
        )
        self.events.append(event)
        self._rolled = []
        self._rules = []
        self._because = []
        self.why = ""

    def explain(self, sentence: str) -> None:
        """Give a reason for the next event that this step logs."""
        if sentence and sentence not in self._because:
            self._because.append(sentence)

    def note(self, text: str, *parts: Part, rules: Iterable[str] = ()) -> None:
        """Record bookkeeping that the log leaves out, unless it would change nothing."""
        if any(self._find(part) != part for part in parts):
            self.record("note", text, *parts, rules=rules, quiet=True)

    def caption(self, label: str) -> None:
        """Relabel the last roll, now that it is known what it means."""
        self._rolled[-1] = replace(self._rolled[-1], label=label)

    def apply(self, event: Event) -> None:
        for change in event.changes:
            self._put(change.before, change.after)
        self.events.append(event)

    def revert(self) -> None:
        for change in reversed(self.events.pop().changes):
            self._put(change.after, change.before)

    def copy(self) -> "Battle":
        twin = object.__new__(Battle)
        vars(twin).update(vars(self))  # The caches are shared, until either of the two changes.
        for name in ("terrain", "models", "markers", "states", "events", "_order"):
            setattr(twin, name, getattr(self, name).copy())
        twin.drop_step()
        return twin

    def seen_by(self, side: int, seed: int = 0) -> "Battle":
        """A copy for a computer player: fresh dice, no enemy secrets, and no past."""
        events = self.events
        self.events = []  # So that they are not copied.
        twin = self.copy()
        self.events = events
        twin.dice = Dice(seed)
        for key, part in self.states.items():
            if (seen := part.as_seen_by(side)) is not part:
                twin.states[key] = seen
                twin._parts_cache = {}
        return twin

    # For the game that drives the steps

    def throw(self, request: Throw[T]) -> T:
        values, self.dice = self.dice.throw_all(request)
        if values:
            self._rolled.append(request.shown(values))
        self._rules += request.rules
        return request.read(values)

    def finish_step(self, at_once: Sequence[Step] = ()) -> None:
        if self._rolled:  # Dice that changed nothing still belong in the tally.
            labels = ", ".join(dict.fromkeys(roll.label for roll in self._rolled))
            rules = _distinct(self._rules)
            text = f"Nothing comes of the roll: {labels}."
            self.events.append(Event("roll", text, (), tuple(self._rolled), rules, quiet=True))
        self.agenda = (*at_once, *self._next, *self.agenda[1:])
        self.drop_step()

    def drop_step(self) -> None:
        self._next = []
        self._rolled = []
        self._rules = []
        self._because = []

    def holds(self, part: Part | None, like: Part) -> bool:
        """Whether the part with the same id as `like` is `part`, or absent if that is None."""
        return self._find(like) == part

    def _store_for(self, part: Part) -> tuple[dict[Any, Any], Any]:
        """The dictionary that holds parts like this one, and its key there."""
        if isinstance(part, Model):
            return self.models, part.id
        if isinstance(part, Terrain):
            return self.terrain, part.id
        if isinstance(part, Marker):
            return self.markers, part.id
        return self.states, (type(part), part.id)

    def _find(self, part: Part) -> Part | None:
        store, key = self._store_for(part)
        return store.get(key)

    def _put(self, before: Part | None, after: Part | None) -> None:
        part = after or before
        assert part is not None
        store, key = self._store_for(part)
        self._parts_cache = {}
        if store is self.terrain:
            self._terrain_cache = {}
        elif store is self.models:
            self._sides = self._sides.copy()
            for model in (before, after):
                if isinstance(model, Model):
                    self._sides.pop(model.side, None)
        if after is None:
            del store[key]
            return
        store[key] = after
        if before is None and store is not self.states:
            self._keep_file_order(store, after.id)

    def _keep_file_order(self, store: dict[str, Part], newcomer: str) -> None:
        """A piece that undo brings back takes its old place, since rules go in file order."""
        rank = self._order.setdefault(newcomer, len(self._order))
        later = [id for id in store if self._order[id] > rank]
        for id in sorted(later, key=self._order.__getitem__):
            store[id] = store.pop(id)
