"""Three victory conditions that work in any game. Each is shorthand for some goals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from sim.engine.battle import Battle
from sim.engine.errors import BadInput
from sim.engine.hooks import Hooks
from sim.engine.moments import TableLaid
from sim.engine.parts import Marker
from sim.engine.rule import Inches, Scenario, option
from sim.engine.scoring import Replaces
from sim.engine.table.places import Place, named, places
from sim.engine.words import suggest
from sim.geometry.bases import Base
from sim.rules.missions.format import ANY, ENEMY_EDGE, GoalEntry
from sim.rules.missions.plan import Scoring, Stated
from sim.rules.missions.rule import install_goals

HOLD = "victory.objective"
CROSS = "victory.crossing"
KILL = "victory.casualties"


@dataclass(frozen=True)
class Victory(Scoring):
    reason: ClassVar[str]
    """The word for the ending. It also names its line in the score."""

    points: int = option(1, "Points for each", least=0, most=1000)
    adds: bool = option(False, "Add to the game's own score, instead of replacing it")

    def goals(self) -> Iterator[GoalEntry]:
        raise NotImplementedError

    @cached_property
    def stated(self) -> tuple[Stated, ...]:
        (clause,) = self.clauses
        label = self.reason.capitalize()
        return tuple(
            Stated(f"{self.id}-{n}", goal, clause, label, self.reason)
            for n, goal in enumerate(self.goals(), 1)
        )

    def install(self, hooks: Hooks) -> None:
        install_goals(self, hooks)
        hooks.answer(Replaces, lambda battle, _: [not self.adds])

    def check(self, scenario: Scenario) -> None:
        if not scenario.forces:
            raise BadInput(f'rules.{self.id}: it needs a game. Add a system, such as "mordheim".')


@dataclass(frozen=True)
class HoldObjective(Victory):
    id: ClassVar[str] = "hold-objective"
    title: ClassVar[str] = "Hold an objective"
    reason: ClassVar[str] = "objectives"
    clauses: ClassVar[Mapping[str, str]] = {
        HOLD: "As each round ends, the side with more models near an objective scores for it."
    }

    objective: str = option("objective", "A kind or an id of markers or terrain")
    within: Inches = option(3.0, "How near a model counts", least=0, most=24)
    from_round: int = option(1, "The first round that scores", least=1, most=100)
    to_win: int = option(0, "Points that win at once; 0 plays to the end", least=0, most=100_000)

    def goals(self) -> Iterator[GoalEntry]:
        yield GoalEntry(
            hold=self.objective,
            within=self.within,
            from_round=self.from_round,
            when="end-of-round",
            points=self.points,
        )

    @property
    def points_to_win(self) -> int:
        return self.to_win

    def install(self, hooks: Hooks) -> None:
        super().install(hooks)
        hooks.on(TableLaid, self._lay)

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        if scenario.under_way:  # The objective may have been removed in play.
            return
        standing: list[Place] = [*scenario.terrain, *scenario.markers]
        if self.objective.lower() != "objective" and not named(self.objective, standing):
            known = {"objective", *(name for p in standing for name in (p.kind, p.id))}
            raise BadInput(
                f"rules.{self.id}.objective: nothing has the kind or id {self.objective!r}. "
                + suggest(self.objective, known)
            )

    async def _lay(self, battle: Battle, _: TableLaid) -> None:
        if self.objective.lower() == "objective" and not places(battle, self.objective):
            width, depth = battle.scenario.table
            middle = width / 2, depth / 2
            marker = Marker("the objective", "objective", Base.round_mm(25), middle, id="objective")
            battle.record("token", "The objective lies in the middle.", marker, rules=[HOLD])


@dataclass(frozen=True)
class CrossTheTable(Victory):
    id: ClassVar[str] = "cross-the-table"
    title: ClassVar[str] = "Cross the table"
    reason: ClassVar[str] = "crossing"
    clauses: ClassVar[Mapping[str, str]] = {
        CROSS: "Each model near the far table edge scores. A side that ends a round with enough "
        "of its models there wins at once."
    }

    within: Inches = option(6.0, "How near the far edge a model counts", least=1, most=48)
    to_win: int = option(25, "Per cent of a force that wins at once; 0 never", least=0, most=100)

    def goals(self) -> Iterator[GoalEntry]:
        edge = ENEMY_EDGE
        near = self.within
        yield GoalEntry(reach=edge, within=near, when="end-of-game", points=self.points)
        if self.to_win:
            share = f"{self.to_win}%"
            yield GoalEntry(reach=edge, within=near, count=share, when="end-of-round", wins=True)


@dataclass(frozen=True)
class Casualties(Victory):
    id: ClassVar[str] = "casualties"
    title: ClassVar[str] = "Casualties"
    reason: ClassVar[str] = "casualties"
    clauses: ClassVar[Mapping[str, str]] = {
        KILL: "Each enemy casualty scores, and their leader scores more."
    }

    leader: int = option(1, "More points for the enemy leader", least=0, most=1000)
    to_win: int = option(0, "Per cent of the enemy that wins at once; 0 never", least=0, most=100)

    def goals(self) -> Iterator[GoalEntry]:
        yield GoalEntry(slay=ANY, points=self.points)
        yield GoalEntry(slay="leader", points=self.leader)
        if self.to_win:
            yield GoalEntry(slay=ANY, count=f"{self.to_win}%", when="end-of-round", wins=True)
