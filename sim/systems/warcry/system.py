"""Warcry as the engine sees it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from sim.engine.battle import Battle, Step
from sim.engine.goals import Goals
from sim.engine.hooks import Hooks
from sim.engine.moments import Displaced
from sim.engine.parts import Model, Result, Terrain
from sim.engine.queries.chances import Consequences, Exchanges, HeadCounts, Threats
from sim.engine.queries.display import (
    Card,
    Conditions,
    Debrief,
    Health,
    Notes,
    Sight,
    Standing,
    Zones,
)
from sim.engine.queries.rulings import Bars, Engagements, Faults, KeepClear, Rounds
from sim.engine.queries.spending import Tray
from sim.engine.table.deployers import Deployer
from sim.engine.turns import BeginPhase, turn
from sim.systems.warcry import (
    abilities,
    activation,
    boosts,
    cards,
    chances,
    deployment,
    effects,
    goals,
    groups,
    initiative,
    victory,
)
from sim.systems.warcry.fighters import CONDITIONS, Warband, fighter
from sim.systems.warcry.hooks import Abilities
from sim.systems.warcry.measuring import foes, sight
from sim.systems.warcry.options import Options

PHASES = INITIATIVE, RESERVES, COMBAT, SCORING = "Initiative", "Reserves", "Combat", "Scoring"


class _InZones(Deployer):
    """A mission's zones take the place of the battle groups."""

    def after(self) -> Sequence[Step]:
        return (victory.LayTokens(),)


@dataclass(frozen=True)
class Warcry(Options):
    id: ClassVar[str] = "warcry"
    title: ClassVar[str] = "Warcry"
    phases: ClassVar[tuple[str, ...]] = PHASES
    roster: ClassVar[type] = Warband
    deployer: ClassVar[Deployer] = _InZones(has_zones=False)
    summary: ClassVar[tuple[str, ...]] = (
        "Each round both sides roll six dice. More singles takes the initiative; doubles, triples "
        "and quads pay for abilities. A wild die adds a single, raises a set, or is saved.",
        "The sides take turns to activate a fighter, which has two actions (move, attack, "
        "disengage or wait) and may use one ability. A fighter that has yet to activate may give "
        "up an action to react.",
        'A move may walk, climb and jump. Climbing costs its height; a drop of 2" or more hurts. A '
        "fighter that is attacked at the edge of a platform falls on a 1.",
        "An attack hits on 3+, 4+ or 5+ as Strength is above, level with or below Toughness, and "
        "a 6 is critical. Cover and high ground add 1 to Toughness.",
        'In Ley Lines an objective goes to the greater number within 3", and each active '
        "one scores a point a round. The side without the initiative may activate another.",
    )

    def install(self, hooks: Hooks) -> None:
        effects.install(hooks)
        hooks.on(Displaced, activation.after_displacement)
        hooks.answer(Rounds, lambda battle, _: [self.rounds])
        hooks.answer(KeepClear, deployment.keep_clear)
        hooks.answer(Abilities, abilities.core)
        hooks.answer(Bars, boosts.bars)
        hooks.answer(Engagements, lambda b, query: [foe.id for foe in foes(b, query.model)])
        hooks.answer(Faults, _faults)
        hooks.answer(Conditions, lambda battle, _: CONDITIONS)
        hooks.answer(Health, cards.health)
        hooks.answer(Notes, cards.notes)
        hooks.answer(Exchanges, chances.exchanges)
        hooks.answer(Consequences, chances.consequences)
        hooks.answer(Threats, chances.threats)
        hooks.answer(HeadCounts, chances.head_counts)
        hooks.answer(Standing, cards.standing_of)
        hooks.answer(Debrief, cards.debrief)
        hooks.answer(Tray, initiative.tray)
        hooks.answer(Zones, deployment.zones)
        hooks.answer(Zones, victory.zones)
        hooks.answer(Goals, goals.goals)

    def muster(self, roster: Warband, side: int) -> Sequence[Model]:
        return list(roster.models(side))

    def cost(self, models: Sequence[Model]) -> int:
        return sum(fighter(model).points for model in models)

    def opening(self, battle: Battle) -> Sequence[Step]:
        return groups.TakeSides(), victory.LayTokens()

    def round(self, battle: Battle) -> Sequence[Step]:
        steps: list[Step] = [BeginPhase(INITIATIVE), initiative.RollInitiative()]
        if battle.clock.round > 1:
            steps += [BeginPhase(RESERVES), deployment.ReservePhase()]
        steps += [BeginPhase(COMBAT), victory.WakeObjective(), activation.ChooseStarter()]
        steps += [activation.ForgetRound(), BeginPhase(SCORING), victory.CloseRound()]
        return turn(None, steps)

    def score_lines(self, battle: Battle, side: int) -> Iterable[tuple[str, int]]:
        return victory.score_lines(battle, side)

    def verdict(self, battle: Battle) -> Result:
        return victory.verdict(battle)

    def card(self, battle: Battle, model: Model) -> Card:
        return cards.card(battle, model)

    def enters(self, piece: Terrain) -> bool:
        return bool(piece.parts) or piece.traits.impassable

    def sight(self, battle: Battle, viewer: Model, target: Model) -> Sight:
        return sight(battle, viewer, target)


def _faults(battle: Battle, _: Faults) -> Iterator[str]:
    for model in activation.stranded(battle):
        yield f"{model.name} is in mid-air"
