"""Mordheim as the engine sees it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from sim.engine.battle import Battle, Step
from sim.engine.goals import Goals
from sim.engine.hooks import Hooks
from sim.engine.moments import Displaced, Moved, TurnBegan
from sim.engine.parts import BUILDING, Model, Result, Terrain
from sim.engine.queries.chances import Exchanges, Threats
from sim.engine.queries.display import Card, Conditions, Debrief, Notes, Sight, Standing
from sim.engine.queries.rulings import Crowding, DeployZone, Engagements, Faults, PathCost, Rounds
from sim.engine.rule import Scenario
from sim.engine.table.deployers import Deployer
from sim.engine.table.deploying import Deploy, check_room, crowded_zones, edge_zone
from sim.engine.turns import RollForFirstTurn, turn, turn_order
from sim.engine.words import spelt
from sim.systems.mordheim import (
    cards,
    chances,
    effects,
    enchantments,
    endings,
    falls,
    fights,
    goals,
    procedures,
    raising,
    wilderness,
)
from sim.systems.mordheim import turn as player_turn
from sim.systems.mordheim.hooks import Citation, Floored, Hindrances
from sim.systems.mordheim.options import Options
from sim.systems.mordheim.preparing import Prepare
from sim.systems.mordheim.sight import WOODS, sight
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.warriors import CONDITIONS, DOWN, Warband, warrior

ZONE_DEPTH = 8.0


class _ByGroups(Deployer):
    def after(self) -> Sequence[Step]:
        return Prepare(), *super().after()

    def party(self, battle: Battle, model: Model) -> str:
        """Henchmen keep to their group."""
        return model.id if warrior(model).hero else warrior(model).group


@dataclass(frozen=True)
class Mordheim(Options):
    id: ClassVar[str] = "mordheim"
    title: ClassVar[str] = "Mordheim"
    phases: ClassVar[tuple[str, ...]] = player_turn.PHASES
    coin: ClassVar[str] = "crown"
    roster: ClassVar[type] = Warband
    deployer: ClassVar[Deployer] = _ByGroups(ZONE_DEPTH)
    sorts: ClassVar[tuple[str, ...]] = ("standing", "leader", "hero", "warrior")
    clauses: ClassVar[Mapping[str, str]] = {
        "forest.slow": "Every inch that a base's centre travels in forest costs two.",
        "forest.sight": 'A model within a section sees, and is seen, only within 2". A section '
        "between two models blocks sight. One on the edge sees out, and is seen in cover.",
        "forest.blind-charge": 'An unseen enemy within 4" can be charged after an Initiative test.',
    }
    clause_needs: ClassVar[Mapping[str, tuple[str, ...]]] = {"forest.": WOODS}
    summary: ClassVar[tuple[str, ...]] = (
        "Each turn has four phases. In Recovery the stunned come round, the knocked down stand up "
        "and those who flee try to rally.",
        "In Movement, charges come first and reach twice a model's Movement. Others walk, or run "
        'twice as far if no enemy was within 8" and give up their shot.',
        "In Shooting each model fires once, at its closest enemy or at any easier mark. A "
        "caster may try a spell instead.",
        "In Combat both sides fight: chargers first, then by Initiative. A model that loses its "
        "last wound is knocked down, stunned or put out of action.",
    )

    def install(self, hooks: Hooks) -> None:
        effects.install(hooks)
        procedures.install(hooks)
        enchantments.install(hooks)
        raising.install(hooks)
        hooks.on(Moved, player_turn.reveal_hidden)
        hooks.on(TurnBegan, player_turn.reveal_hidden)
        hooks.on(Floored, falls.at_an_edge)
        hooks.on(Displaced, player_turn.after_displacement)
        hooks.answer(Rounds, lambda battle, _: [self.rounds])
        hooks.answer(DeployZone, lambda b, query: [edge_zone(b.scenario, query.side, ZONE_DEPTH)])
        hooks.answer(Crowding, crowded_zones)
        hooks.answer(Engagements, fights.engagements)
        hooks.answer(PathCost, wilderness.slow_ground)
        hooks.answer(Hindrances, wilderness.bogs)
        hooks.answer(Faults, fights.broken_fights)
        hooks.answer(Conditions, lambda battle, _: CONDITIONS)
        hooks.answer(Notes, cards.notes)
        hooks.answer(Exchanges, chances.exchanges)
        hooks.answer(Threats, chances.threats)
        hooks.answer(Standing, cards.standing_of)
        hooks.answer(Debrief, cards.debrief)
        hooks.answer(Goals, goals.rout)

    def check(self, scenario: Scenario) -> None:
        check_room(scenario)

    def is_a(self, battle: Battle, model: Model, sort: str) -> bool:
        match spelt(sort):
            case "standing":
                return model.on_table and not model.has(*DOWN)
            case "hero":
                return warrior(model).hero
            case "warrior":
                return not warrior(model).has(Trait.ANIMAL)
        return super().is_a(battle, model, sort)

    def enters(self, piece: Terrain) -> bool:
        return piece.kind == BUILDING

    def muster(self, roster: Warband, side: int) -> Sequence[Model]:
        return list(roster.models(side))

    def cost(self, models: Sequence[Model]) -> int:
        return sum(warrior(model).cost for model in models)

    def opening(self, battle: Battle) -> Sequence[Step]:
        first_turn = RollForFirstTurn(*battle.gather(Citation("first-turn"))[-1:])
        return Deploy(0), Deploy(1), Prepare(), first_turn

    def round(self, battle: Battle) -> Sequence[Step]:
        return [step for side in turn_order(battle) for step in turn(side, player_turn.steps(side))]

    def score_lines(self, battle: Battle, side: int) -> Iterable[tuple[str, int]]:
        return [("Enemy dead", endings.losses(battle, 1 - side))]

    def verdict(self, battle: Battle) -> Result:
        text = f"Round {battle.clock.round} ends with nothing settled: the game is a draw."
        return endings.result(battle, None, "time", text)

    def card(self, battle: Battle, model: Model) -> Card:
        return cards.card(battle, model)

    def sight(self, battle: Battle, viewer: Model, target: Model) -> Sight:
        return sight(battle, viewer, target)
