"""Cursed Relics as the engine sees it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

import shapely

from sim.engine.battle import Battle
from sim.engine.errors import BadInput
from sim.engine.goals import Dangers, Goals
from sim.engine.hooks import Hooks
from sim.engine.moments import Displaced, RoundEnded, TableLaid, TimeUp
from sim.engine.parts import Model
from sim.engine.queries.display import Debrief, Notes, Standing, Zone, Zones
from sim.engine.queries.rulings import Actions, Bars, Crowding, Rounds
from sim.engine.rule import Scenario
from sim.engine.scoring import Sources
from sim.engine.table.places import ground_of
from sim.engine.words import count, inches
from sim.rules.cursed_relics import carrying, goals, scoring
from sim.rules.cursed_relics.orders import DrawOrders
from sim.rules.cursed_relics.placing import PLACE, CentreLine, RollToPlace, crowding
from sim.rules.cursed_relics.relics import KIND, Options, relic_of, relics
from sim.systems.trench_crusade.deployment import Edges, is_south
from sim.systems.trench_crusade.hooks import (
    ActionDice,
    ActivationEnded,
    Citation,
    Felled,
    Fled,
    Forbidden,
    Landing,
    NoInfiltrating,
)
from sim.systems.trench_crusade.troops import Ability, soldier

INFILTRATE = "relics.infiltrate"


@dataclass(frozen=True)
class CursedRelics(Options):
    id: ClassVar[str] = "cursed-relics"
    title: ClassVar[str] = "Cursed Relics"
    clauses: ClassVar[Mapping[str, str]] = {
        scoring.TURN: "As each of the four turns ends, score 1 VP if more relics are in the "
        "enemy's half than in yours.",
        scoring.HALF: "When the game ends, score 1 VP for each relic in the enemy's half,",
        scoring.EDGE: "and 1 more for each within 12\" of the enemy's table edge.",
        scoring.KILLS: "Score 1 VP for each full quarter of the enemy that is Out of Action.",
        scoring.LEADER: "Score 1 VP if their Leader is among them.",
        scoring.SECRET: "Score 2 VP if no enemy ends the game carrying a relic in your half. With "
        "secret orders, that and your order give at most 3 together.",
        scoring.MORALE: "A warband that flees loses, whatever the score.",
        PLACE: 'After a roll-off the players put four relics on the centre line in turn, over 6" '
        "apart and clear of impassable terrain.",
        "relics.deploy": "The winner of another roll-off picks a zone and places the first model. "
        "Then the players place one each in turn.",
        INFILTRATE: 'An Infiltrator also keeps 8" from every relic.',
        "relics.first-turn": "The side with fewer models says who starts; equal sides roll off.",
        carrying.PICK_UP: "A model that touches a relic can pick it up with no roll, and can hold "
        "only one.",
        carrying.GUARDED: 'It cannot while it is in melee, or while a standing enemy is within 1" '
        "of the relic.",
        carrying.BURDEN: "A carrier can only Move and Dash, unless the scenario lets it Retreat.",
        carrying.DROP: "A carrier that is felled, Down or for good, drops the relic, and its owner "
        "places it in base contact.",
        carrying.REDEPLOY: "A carrier that is redeployed leaves the relic behind.",
        carrying.SET_DOWN: "A carrier may set its relic down as its activation ends.",
        carrying.AURA: 'Within 3" of a relic or its carrier, every action rolls at −1 die.',
    }
    unrecorded_clauses: ClassVar[tuple[str, ...]] = (
        carrying.GUARDED,
        carrying.BURDEN,
        carrying.REDEPLOY,
    )
    victory_clauses: ClassVar[tuple[str, ...]] = (
        scoring.TURN,
        scoring.HALF,
        scoring.EDGE,
        scoring.KILLS,
        scoring.LEADER,
        scoring.SECRET,
        scoring.MORALE,
    )

    def idle_clauses(self, scenario: Scenario) -> Iterator[str]:
        models = (model for force in scenario.forces for model in force.models)
        if not any(soldier(model).has(Ability.INFILTRATOR) for model in models):
            yield INFILTRATE

    def check(self, scenario: Scenario) -> None:
        if self.base.shape != "round":
            raise BadInput(f'rules.{self.id}.base: {self.base} is not round. Write it as "25mm".')
        if scenario.under_way:
            return
        terrain = [p for p in scenario.terrain if scenario.layout == "file" or p.traits.fixed]
        placed = [marker for marker in scenario.markers if marker.kind == KIND]
        room = CentreLine(self, scenario.table, terrain, placed).capacity + len(placed)
        if room < self.relics:
            raise BadInput(
                f"rules.{self.id}.relics: the centre line has room for {count(room, 'relic')} over "
                f"{inches(self.apart)} apart, not {self.relics}. Lower relics, apart or base, or "
                "clear the line."
            )

    def install(self, hooks: Hooks) -> None:
        hooks.on(TableLaid, self._prepare)
        hooks.on(ActivationEnded, carrying.offer_to_set_down)
        hooks.on(Felled, carrying.when_felled)
        hooks.on(Displaced, carrying.when_displaced)
        hooks.on(RoundEnded, scoring.score_turn)
        hooks.on(TimeUp, scoring.score_game)
        hooks.on(Fled, scoring.when_fled)
        hooks.answer(Citation, lambda battle, query: [f"relics.{query.topic}"])
        hooks.answer(Rounds, lambda battle, _: [self.turns] if self.turns else [])
        hooks.answer(Crowding, crowding)
        hooks.answer(Sources, scoring.sources)
        hooks.answer(NoInfiltrating, self._kept_from_infiltrators)
        hooks.answer(Actions, carrying.pick_ups)
        hooks.answer(Landing, carrying.within_reach)
        hooks.answer(Bars, carrying.burden)
        hooks.answer(ActionDice, carrying.aura)
        hooks.answer(Standing, scoring.standing_of)
        hooks.answer(Debrief, scoring.debrief)
        hooks.answer(Notes, self._notes)
        hooks.answer(Zones, self._zones)
        hooks.answer(Goals, goals.goals)
        hooks.answer(Dangers, goals.dangers)

    async def _prepare(self, battle: Battle, _: TableLaid) -> None:
        if self.secret_orders:
            battle.then(DrawOrders())
        battle.then(RollToPlace())

    def _kept_from_infiltrators(self, battle: Battle, _: NoInfiltrating) -> Iterator[Forbidden]:
        for relic in relics(battle):
            yield Forbidden(relic.footprint, self.infiltrate, relic.name, INFILTRATE)

    def _notes(self, battle: Battle, query: Notes) -> Iterator[str]:
        if isinstance(query.piece, Model) and (relic := relic_of(battle, query.piece)):
            yield f"Carrying {relic.name}"

    def _zones(self, battle: Battle, query: Zones) -> Iterator[Zone]:
        width, depth = battle.scenario.table
        if battle.state(Edges).chosen:  # Before that, the lit stretches mark the centre line.
            yield Zone(shapely.box(0, depth / 2 - 0.01, width, depth / 2 + 0.01), "")
        for relic in relics(battle):
            region = ground_of(battle, relic).offset(self.aura)
            yield Zone(region, f"{relic.name}'s aura", "danger", follows=relic.carrier or relic.id)
        model = query.selected
        if model and model.side is not None and relic_of(battle, model):
            edge = min(self.edge, depth)
            south, north = (depth - edge, depth) if is_south(battle, model.side) else (0, edge)
            yield Zone(shapely.box(0, south, width, north), "A relic here scores twice", "good")
