"""The two editions as the engine sees them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from sim.engine.battle import Battle, Step
from sim.engine.goals import Goals
from sim.engine.hooks import Hooks
from sim.engine.moments import Displaced, OfferGarrison, RoundEnded
from sim.engine.parts import Marker, Model, Result
from sim.engine.queries.chances import Consequences, Exchanges, Threats
from sim.engine.queries.display import (
    Card,
    Conditions,
    Debrief,
    Formations,
    Health,
    Notes,
    Sight,
    Standing,
    Zones,
)
from sim.engine.queries.rulings import (
    DeployZone,
    Engagements,
    Faults,
    Garrisons,
    Rounds,
    WhyNoTarget,
)
from sim.engine.rule import Scenario
from sim.engine.table.deployers import Deployer
from sim.engine.turns import turn, turn_order
from sim.engine.words import spelt
from sim.systems.regiments import (
    cards,
    chances,
    deploy,
    effects,
    fights,
    flight,
    garrisons,
    goals,
    lores,
    specials,
    upkeep,
    victory,
    vortices,
)
from sim.systems.regiments import turn as player_turn
from sim.systems.regiments.armies import Army
from sim.systems.regiments.editions import EIGHTH, OLD_WORLD, Edition
from sim.systems.regiments.hooks import FormedUp, LostModels
from sim.systems.regiments.options import Options
from sim.systems.regiments.refusals import why_no_target
from sim.systems.regiments.sight import sight
from sim.systems.regiments.troops import Category, troop_of
from sim.systems.regiments.units import CONDITIONS, regiment_of

_HANDLING = (
    "A regiment advances up to its Movement, or marches twice as far and does not shoot. It turns "
    "by wheeling about a front corner, or spends its whole move to reform."
)
_WINNING = (
    "Destroyed units yield their cost in victory points, and a General 100 more. After six rounds "
    "a lead of 100 wins."
)


@dataclass(frozen=True)
class Regiments(Options):
    roster: ClassVar[type] = Army
    deployer: ClassVar[Deployer] = deploy.ByUnits(in_turns=True, shows_zones=True)
    sorts: ClassVar[tuple[str, ...]] = ("standing", "leader", "hero", "core")

    def install(self, hooks: Hooks) -> None:
        effects.install(hooks)
        vortices.install(hooks)
        hooks.on(FormedUp, lores.roll_for_spells)
        specials.install(hooks, self.edition)
        hooks.on(Displaced, upkeep.after_displacement)
        hooks.on(LostModels, victory.watch_for_wipeout)
        hooks.on(LostModels, flight.after_losses)
        hooks.on(OfferGarrison, garrisons.offer_garrison)
        hooks.answer(Garrisons, garrisons.garrisons)
        hooks.on(RoundEnded, victory.roll_for_length)
        hooks.answer(Rounds, lambda *_: [victory.LONGEST if self.random_length else self.rounds])
        hooks.answer(DeployZone, deploy.zones)
        hooks.answer(Engagements, fights.engagements)
        hooks.answer(Faults, fights.faults)
        hooks.answer(WhyNoTarget, why_no_target)
        hooks.answer(Conditions, lambda *_: CONDITIONS)
        hooks.answer(Health, lambda _, query: [query.model.wounds / troop_of(query.model).stats.w])
        hooks.answer(Formations, cards.formations)
        hooks.answer(Notes, cards.notes)
        hooks.answer(Exchanges, chances.exchanges)
        hooks.answer(Consequences, chances.consequences)
        hooks.answer(Threats, chances.threats)
        hooks.answer(Standing, cards.standing)
        hooks.answer(Debrief, cards.debrief)
        hooks.answer(Zones, cards.zones)
        hooks.answer(Goals, goals.victory_points)

    def check(self, scenario: Scenario) -> None:
        if not scenario.under_way:
            deploy.check_room(scenario)

    def muster(self, roster: Army, side: int) -> Sequence[Model]:
        return list(roster.models(side, self.edition))

    def is_a(self, battle: Battle, model: Model, sort: str) -> bool:
        match spelt(sort):
            case "standing":
                unit = regiment_of(battle, model)
                return unit is not None and not unit.fleeing
            case "hero":
                return troop_of(model).character
            case "core":
                return troop_of(model).category == Category.CORE
        return super().is_a(battle, model, sort)

    def might(self, model: Model) -> int:
        return troop_of(model).strength

    def cost(self, models: Sequence[Model]) -> int:
        troops = {troop.id: troop for troop in map(troop_of, models)}.values()
        return sum(troop.points * troop.count + troop.extra_points for troop in troops)

    def opening(self, battle: Battle) -> Sequence[Step]:
        return (deploy.FormUp(),)

    def round(self, battle: Battle) -> Sequence[Step]:
        turns = (turn(side, player_turn.steps(self.edition, side)) for side in turn_order(battle))
        return [step for steps in turns for step in steps]

    def score_lines(self, battle: Battle, side: int) -> Iterable[tuple[str, int]]:
        return victory.score_lines(battle, side)

    def verdict(self, battle: Battle) -> Result:
        return victory.verdict(battle)

    def card(self, battle: Battle, model: Model) -> Card:
        return cards.card(battle, model)

    def distance(self, battle: Battle, a: Model | Marker, b: Model | Marker) -> float:
        """Between two units, from the nearest point of one to the nearest of the other."""
        if isinstance(a, Model) and isinstance(b, Model):
            ours, theirs = regiment_of(battle, a), regiment_of(battle, b)
            if ours and theirs and ours is not theirs:
                return ours.block.gap(theirs.block)
        return super().distance(battle, a, b)

    def sight(self, battle: Battle, viewer: Model, target: Model) -> Sight:
        return sight(battle, viewer, target)


@dataclass(frozen=True)
class OldWorld(Regiments):
    id: ClassVar[str] = OLD_WORLD.id
    title: ClassVar[str] = "The Old World"
    edition: ClassVar[Edition] = OLD_WORLD
    phases: ClassVar[tuple[str, ...]] = OLD_WORLD.phases
    summary: ClassVar[tuple[str, ...]] = (
        "In Strategy the stupid test, wizards bless their units, and those who flee try to rally.",
        "In Movement, charges come first. One reaches Movement plus the higher of two dice, at an "
        "enemy in the front arc, who may hold, shoot or flee.",
        _HANDLING,
        "In Combat, models strike by Initiative. Wounds, ranks, standards and flanks decide who "
        "wins. The loser gives ground, falls back in good order, or flees and may be run down.",
        _WINNING,
    )


@dataclass(frozen=True)
class Eighth(Regiments):
    id: ClassVar[str] = EIGHTH.id
    title: ClassVar[str] = "Fantasy, 8th edition"
    edition: ClassVar[Edition] = EIGHTH
    phases: ClassVar[tuple[str, ...]] = EIGHTH.phases
    summary: ClassVar[tuple[str, ...]] = (
        "In Movement, charges come first. One reaches Movement plus two dice, at an enemy in the "
        "front arc, who may hold, shoot or flee. Then those who flee try to rally.",
        _HANDLING,
        "In Magic, wizards spend power dice and the enemy spends dispel dice. Two 6s cannot be "
        "stopped, but bring a miscast.",
        "In Combat, models strike by Initiative. Wounds, ranks, standards and flanks decide who "
        "wins. The loser tests Leadership, less the margin unless it has more ranks, or flees.",
        _WINNING,
    )
