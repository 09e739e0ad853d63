"""A game's events as a reader wants them: turn by turn, with the key events marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from sim.engine.dice import Rolled
from sim.engine.events import Event
from sim.engine.parts import CASUALTY, Clock, Model, Result, Terrain
from sim.engine.rule import Scenario
from sim.engine.scoring import BankedPoints


@dataclass
class Chapter:
    """One player's turn; or a round, where the sides take turns with one model each."""

    title: str
    round: int
    side: int | None
    start: int
    events: list[int] = field(default_factory=list)
    """The positions of the events that have a line in the log."""
    keys: list[int] = field(default_factory=list)


class Chronicle:
    """Keeps its chapters, so that reading a longer game costs only what is new."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._chapters: list[Chapter] = []
        self._round = 0
        self._side: int | None = None
        self._read = 0
        self._last: Event | None = None

    def chapters(self, events: Sequence[Event]) -> list[Chapter]:
        if not self._goes_on(events):
            self._chapters = []
            self._read = 0
            self._side = None
        for index in range(self._read, len(events)):
            self._add(index, events[index])
        self._read = len(events)
        self._last = events[-1] if events else None
        return self._chapters

    def _goes_on(self, events: Sequence[Event]) -> bool:
        """Whether these begin with the events already read. After an undo they may not."""
        if self._read > len(events):
            return False
        return not self._read or events[self._read - 1] is self._last

    def _add(self, index: int, event: Event) -> None:
        for change in event.changes:
            if isinstance(change.after, Clock):
                self._round = change.after.round
                if event.kind in ("round", "turn"):  # The clock's side also follows activations.
                    self._side = change.after.side
        if event.quiet or event.kind == "round":
            return
        title = self._title()
        if not self._chapters or self._chapters[-1].title != title:
            self._chapters.append(Chapter(title, self._round, self._side, index))
        self._chapters[-1].events.append(index)
        if is_key(event):
            self._chapters[-1].keys.append(index)

    def _title(self) -> str:
        if not self._round:
            return "Setting up"
        title = f"{self.scenario.system.round_word} {self._round}"
        side = self._side
        return title if side is None else f"{title} · {self.scenario.side_name(side)}"


def fallen(event: Event) -> list[Model]:
    """The models that an event makes casualties."""
    return [
        change.after
        for change in event.changes
        if isinstance(change.before, Model) and isinstance(change.after, Model)
        if change.before.where != CASUALTY and change.after.where == CASUALTY
    ]


def scores_points(event: Event) -> bool:
    if event.kind == "score":
        return event.side is not None
    return any(isinstance(change.after, BankedPoints) for change in event.changes)


def is_key(event: Event) -> bool:
    """Beside what a rule marks: a leader or a lone model falls, ground goes, or points are won."""
    if event.key or event.kind == "parted" or scores_points(event):
        return True
    if any(model.leader or model.unit is None for model in fallen(event)):
        return True
    return any(
        isinstance(change.after, Result)
        or (isinstance(change.before, Terrain) and not change.after)
        for change in event.changes
    )


def banner(scenario: Scenario, event: Event) -> str:
    """What a key event means, where its own sentence does not say."""
    for model in fallen(event):
        if model.leader and model.side is not None:
            return f"{scenario.side_name(model.side)} lose their leader"
    return ""


def roll_lines(scenario: Scenario, rolls: Sequence[Rolled]) -> Iterator[tuple[str, str, str]]:
    """Each roll as what it was for and needed, its dice, and why. Alike neighbours join."""

    def purpose(roll: Rolled) -> tuple[str, str]:
        title = f"{roll.label} {roll.need}+" if roll.need else roll.label
        rival = any(each.label == roll.label and each.side != roll.side for each in rolls)
        if rival and roll.side is not None:
            title += f", {scenario.side_name(roll.side)}"
        return title, ", ".join(roll.reasons)

    for (title, reasons), alike in groupby(rolls, purpose):
        yield title, " ".join(map(str, alike)), reasons
