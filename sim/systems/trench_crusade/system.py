"""Trench Crusade as the engine sees it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from sim.engine.battle import Battle, Step
from sim.engine.goals import Goals
from sim.engine.hooks import Hooks
from sim.engine.moments import Displaced
from sim.engine.parts import BUILDING, Model, Result, Terrain
from sim.engine.queries.chances import Exchanges, Threats
from sim.engine.queries.display import Card, Conditions, Debrief, Notes, Sight, Standing, Zones
from sim.engine.queries.rulings import (
    Crowding,
    Deeds,
    DeployZone,
    Engagements,
    PathCost,
    Rounds,
    SeatsExchanged,
)
from sim.engine.rule import Scenario
from sim.engine.table.deployers import Deployer
from sim.engine.table.deploying import check_room, crowded_zones
from sim.engine.turns import BeginPhase, turn
from sim.engine.words import percent, spelt
from sim.systems.trench_crusade import (
    activation,
    cards,
    chances,
    deployment,
    effects,
    falls,
    field,
    goals,
    morale,
    procedures,
)
from sim.systems.trench_crusade.deeds import DEEDS, Task, deeds_done
from sim.systems.trench_crusade.hooks import Felled
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.options import Options
from sim.systems.trench_crusade.rolls import dice_for
from sim.systems.trench_crusade.troops import CONDITIONS, Warband, is_elite, soldier, standing


@dataclass(frozen=True)
class TrenchCrusade(Options):
    id: ClassVar[str] = "trench-crusade"
    title: ClassVar[str] = "Trench Crusade"
    phases: ClassVar[tuple[str, ...]] = activation.PHASES
    coin: ClassVar[str] = "ducat"
    roster: ClassVar[type] = Warband
    deployer: ClassVar[Deployer] = Deployer(12.0, in_turns=True, rolls_for_first_turn=False)
    sorts: ClassVar[tuple[str, ...]] = ("standing", "leader", "elite")
    deeds: ClassVar[Mapping[str, str]] = DEEDS
    summary: ClassVar[tuple[str, ...]] = (
        "The side with fewer models standing says who starts. Then the players activate one model "
        "each in turn. It may Move, Charge or Retreat; Dash; and Shoot or Fight, in any order.",
        "A roll needs 7 on two dice. Each added die is rolled too and the best two count; with "
        "dice taken away, the worst two. Failing a Risky roll, such as a Dash, ends the "
        "activation.",
        "A hit brings an injury roll: 2 to 6 is a Blood marker, 7 or 8 is Down, 9 is Out of "
        "Action. You spend an enemy's Blood to spoil its rolls or worsen its injuries; Blessings "
        "do the reverse for your own.",
        "A warband with half of its models Down or out checks morale. One failure leaves it "
        "Shaken, and a second in a row loses the game.",
    )

    def install(self, hooks: Hooks) -> None:
        effects.install(hooks)
        hooks.on(Felled, falls.at_a_ledge)
        procedures.install(hooks)
        hooks.on(Displaced, activation.after_displacement)
        hooks.answer(Rounds, lambda battle, _: [self.turns])
        hooks.answer(DeployZone, deployment.deploy_zone)
        hooks.answer(SeatsExchanged, lambda battle, _: [battle.state(deployment.Edges).exchanged])
        hooks.answer(Crowding, crowded_zones)
        hooks.answer(Engagements, lambda b, query: [m.id for m in field.foes_of(b, query.model)])
        hooks.answer(PathCost, field.slow_ground)
        hooks.answer(Conditions, lambda battle, _: CONDITIONS)
        hooks.answer(Notes, cards.notes)
        hooks.answer(Exchanges, chances.exchanges)
        hooks.answer(Threats, chances.threats)
        hooks.answer(Standing, cards.standing_of)
        hooks.answer(Debrief, cards.debrief)
        hooks.answer(Zones, deployment.zones)
        hooks.answer(Zones, cards.auras)
        hooks.answer(Deeds, deeds_done)
        hooks.answer(Goals, goals.goals)

    def check(self, scenario: Scenario) -> None:
        check_room(scenario)

    def is_a(self, battle: Battle, model: Model, sort: str) -> bool:
        match spelt(sort):
            case "standing":
                return standing(model)
            case "elite":
                return is_elite(model)
        return super().is_a(battle, model, sort)

    def action(
        self, battle: Battle, model: Model, done: Step, missed: Step, tested: bool
    ) -> tuple[Step, str]:
        hint = f"{percent(passes(dice_for(battle, model).total))} to pass" if tested else "no roll"
        return Task(model.id, done, missed, tested), hint

    def enters(self, piece: Terrain) -> bool:
        return piece.kind == BUILDING

    def muster(self, roster: Warband, side: int) -> Sequence[Model]:
        return list(roster.muster(side))

    def cost(self, models: Sequence[Model]) -> int:
        return sum(soldier(model).cost for model in models)

    def opening(self, battle: Battle) -> Sequence[Step]:
        return (deployment.RollForZones(),)

    def round(self, battle: Battle) -> Sequence[Step]:
        return turn(None, (BeginPhase(activation.INITIATIVE), activation.Initiative()))

    def score_lines(self, battle: Battle, side: int) -> Iterable[tuple[str, int]]:
        return [("Enemy dead", morale.losses(battle, 1 - side))]

    def verdict(self, battle: Battle) -> Result:
        return morale.on_points(battle, "points", f"Round {battle.clock.round} ends the game")

    def card(self, battle: Battle, model: Model) -> Card:
        return cards.card(model)

    def sight(self, battle: Battle, viewer: Model, target: Model) -> Sight:
        return field.sight(battle, viewer, target)
