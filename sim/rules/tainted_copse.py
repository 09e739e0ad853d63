"""Tainted Copse: two warbands cross a haunted wood, each making for the other's road."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.errors import BadInput
from sim.engine.events import Walk
from sim.engine.goals import Area, Goals, Leave
from sim.engine.hooks import Hooks
from sim.engine.moments import GameEnded, TableLaid
from sim.engine.offers import Offer, Option, Preview
from sim.engine.parts import ESCAPED, Part, Terrain
from sim.engine.queries.display import Debrief, Standing, Zone, Zones
from sim.engine.queries.rulings import Actions, DeployZone, KeepClear, Rounds, Ruled
from sim.engine.rule import Rule, Scenario, option
from sim.engine.saved import saved
from sim.engine.scoring import Sources
from sim.engine.table.moving import Move
from sim.engine.turns import end_game
from sim.engine.words import count, inches
from sim.geometry.bases import Footprint
from sim.geometry.legs import Route, from_above
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point
from sim.systems.mordheim.endings import check_wipeout, result
from sim.systems.mordheim.experience import Awards, awards, roll_for_survival
from sim.systems.mordheim.fights import Fights
from sim.systems.mordheim.hooks import Citation
from sim.systems.mordheim.movement import moves
from sim.systems.mordheim.travel import arrive, travel
from sim.systems.mordheim.warriors import Mark, warrior

ESCAPE = "copse.escape"
EXPERIENCE = "copse.experience"

DROP_DEPTH = 12
"""How far off the table a dragged model may be let go, to escape."""
SPARE_INCHES = 4
"""Escape is looked for this far beyond a run at the printed Movement, which rules may raise."""
EXITS_TRIED = 13
"""How many spots across the end of the road a route is sought to."""


@dataclass(frozen=True)
class Road:
    """A road, and the stretch of table edge that it covers."""

    piece: Terrain
    west: float
    east: float
    y: float

    def gate(self, depth: float) -> Outline:
        return Outline.box(self.west, self.y - depth, self.east, self.y + depth)

    @cached_property
    def mouth(self) -> Footprint:
        return Footprint.of(self.gate(0.1))

    @cached_property
    def way_off(self) -> BaseGeometry:
        """Where a dragged model may be let go: at the road's end, or off the table past it."""
        far = self.y + (DROP_DEPTH if self.y else -DROP_DEPTH)
        beyond = shapely.box(self.west - 1, min(far, self.y), self.east + 1, max(far, self.y))
        return self.gate(1.0).polygon | beyond

    def distance(self, at: Point) -> float:
        x, y = at
        aside = max(self.west - x, x - self.east, 0.0)
        return math.hypot(aside, y - self.y)


@saved("copse.roads")
class Roads(Part):
    """The roads as first laid. A saved position keeps its exits by these, if play moved a road."""

    pieces: tuple[Terrain, ...] = ()


def find_road(scenario: Scenario, south: bool) -> Road | None:
    y = 0.0 if south else scenario.table[1]
    first_laid = [p for part in scenario.states if isinstance(part, Roads) for p in part.pieces]
    for piece in (*scenario.terrain, *first_laid):
        if piece.kind == "road":
            xs = [x for x, py in piece.shape.points if abs(py - y) < 1e-4]
            if len(xs) >= 2:
                return Road(piece, min(xs), max(xs), y)
    return None


def road(battle: Battle, side: int) -> Road:
    """Where a side starts, and where its enemy leaves."""
    south = battle.scenario.starts_south(side)
    found = battle.remember(("road", south), lambda: find_road(battle.scenario, south))
    assert found
    return found


def escaped(battle: Battle, side: int) -> int:
    return [model.where for model in battle.force(side)].count(ESCAPED)


@dataclass(frozen=True)
class TaintedCopse(Rule):
    id: ClassVar[str] = "tainted-copse"
    title: ClassVar[str] = "Tainted Copse"
    clauses: ClassVar[Mapping[str, str]] = {
        ESCAPE: "To win, get half of your starting models off the table along the enemy's road. "
        "After 30 rounds the game is a draw.",
        "copse.rout": "With a quarter of its models out of action, a warband tests its leader's "
        "Leadership at the start of each turn. The first to fail loses.",
        "copse.terrain": "A road meets the middle of the north edge and of the south. Forest "
        "sections, with swamps between, fill the rest.",
        "copse.deploy": "Each warband starts wholly on its own road.",
        "copse.first-turn": "The higher D6 takes the first turn.",
        "copse.swamp": "Swamp quarters a model's speed and bars charges. One that wades rolls a "
        'D6, and on a 1 sinks within D3+1 rounds unless a friend within 2" pulls it out.',
        EXPERIENCE: "Survivors earn 1 experience, the winning leader 1, and a hero 1 for each "
        "enemy that he puts out of action. One who is out of action rolls to survive.",
    }
    clause_needs: ClassVar[Mapping[str, tuple[str, ...]]] = {"copse.swamp": ("swamp",)}

    escape_share: float = option(0.5, "The share of a warband that must escape", least=0.01, most=1)
    rounds: int | None = option(
        None, "The round after which the game is a draw, if not the system's", least=1, most=1000
    )
    survives: int = option(1, "Experience for surviving", least=0)
    winning_leader: int = option(1, "Experience for leading the winners", least=0)
    per_enemy: int = option(1, "A hero's experience for each enemy out of action", least=0)

    def check(self, scenario: Scenario) -> None:
        for south, edge in ((True, "south"), (False, "north")):
            if not find_road(scenario, south):
                raise BadInput(
                    f"rules.{self.id}: no road lies along the {edge} edge. Add terrain of kind "
                    '"road" with two corners on that edge.'
                )

    def install(self, hooks: Hooks) -> None:
        hooks.on(TableLaid, self._announce)
        hooks.on(GameEnded, self._award)
        hooks.answer(Citation, lambda battle, query: [f"copse.{query.topic}"])
        hooks.answer(Rounds, lambda battle, _: [self.rounds] if self.rounds else [])
        hooks.answer(Sources, lambda battle, query: [("Escaped", escaped(battle, query.side))])
        hooks.answer(DeployZone, self._deploy_zone)
        hooks.answer(KeepClear, self._road_mouths)
        hooks.answer(Actions, self._escape)
        hooks.answer(Standing, self._standing)
        hooks.answer(Zones, self._exits)
        hooks.answer(Debrief, self._debrief)
        hooks.answer(Goals, self._way_out)

    def needed(self, battle: Battle, side: int) -> int:
        return math.ceil(len(battle.force(side)) * self.escape_share - 1e-9)

    async def _announce(self, battle: Battle, _: TableLaid) -> None:
        forests = len(battle.pieces("forest"))
        swamps = len(battle.pieces("swamp"))
        text = f"The wood has {count(forests, 'forest section')} and {count(swamps, 'swamp')}."
        roads = Roads((road(battle, 0).piece, road(battle, 1).piece))
        battle.record("terrain", text, roads, rules=["copse.terrain"])

    def _deploy_zone(self, battle: Battle, query: DeployZone) -> Iterator[Ruled]:
        piece = road(battle, query.side).piece
        yield Ruled(piece.shape, piece.name, "copse.deploy")

    def _road_mouths(self, battle: Battle, _: KeepClear) -> Iterator[Footprint]:
        for side in (0, 1):
            west, south, east, north = road(battle, side).piece.shape.bounds
            yield Footprint.of(Outline.box(west - 1, south - 1, east + 1, north + 1))

    def _escape(self, battle: Battle, query: Actions) -> Iterator[Offer[Step]]:
        model = query.model
        if query.time != "move" or model.side is None:
            return
        exit_ = road(battle, 1 - model.side)
        if exit_.distance(model.at) > 2 * warrior(model).stats.m + SPARE_INCHES:
            return
        for move in moves(battle, model):
            if isinstance(move, Move) and (route := _route_off(move, exit_)):
                cost = move.course.follow(route).cost
                label = f"Escape: {inches(cost)} of {inches(move.allowance)}"
                yield Option(
                    "escape",
                    "Escape",
                    Escape(model.id, route),
                    hint="drag off the road",
                    spot=exit_.way_off,
                    explain=partial(Preview, label, (), from_above(route)),
                )
                return

    def _way_out(self, battle: Battle, query: Goals) -> Iterator[Leave]:
        yield Leave(
            id="escape",
            name="the far road",
            wins=True,
            when="at-once",
            area=Area(road(battle, 1 - query.side).mouth),
            count=self.needed(battle, query.side) - escaped(battle, query.side),
            offer="escape",
        )

    def _standing(self, battle: Battle, query: Standing) -> Iterator[str]:
        yield f"Escaped {escaped(battle, query.side)} of {self.needed(battle, query.side)} needed"

    def _exits(self, battle: Battle, _: Zones) -> Iterator[Zone]:
        table = shapely.box(0, 0, *battle.scenario.table)
        for side in (0, 1):
            gate = road(battle, 1 - side).gate(0.5).polygon & table
            yield Zone(gate, f"{battle.scenario.side_name(side)} leave here", side=side)

    async def _award(self, battle: Battle, _: GameEnded) -> None:
        for side in (0, 1):
            await roll_for_survival(battle, side)
            total = sum(award.gained for award in awards(battle, side, self._rates))
            text = f"{battle.scenario.side_name(side)} earn {total} experience."
            battle.record("experience", text, side=side, rules=[EXPERIENCE])

    @property
    def _rates(self) -> Awards:
        return Awards(self.survives, self.winning_leader, self.per_enemy)

    def _debrief(self, battle: Battle, query: Debrief) -> Iterator[tuple[str, str]]:
        for award in awards(battle, query.side, self._rates):
            yield award.name, str(award)


def _route_off(move: Move[Step], exit_: Road) -> Route | None:
    """The cheapest route that brings a base to the table edge on the road, if it is in reach."""
    start = move.mover.at
    margin = move.course.radius
    if exit_.distance(start) - margin > move.allowance + EPS:
        return None
    y = exit_.y - margin if exit_.y else margin
    nearest = min(max(start[0], exit_.west), exit_.east)
    across = np.linspace(exit_.west, exit_.east, EXITS_TRIED)
    return move.ways.to_any([(x, y) for x in (nearest, *across)])


@saved("copse.escape")
class Escape(Step):
    model: str
    route: Route

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        side = model.side
        assert side is not None
        stop = await travel(battle, model.marked(Mark.MOVED).marked(Mark.RAN), self.route)
        if stop.halt:
            await arrive(battle, "move", f"{model.name} makes for the road", stop)
            return
        out = escaped(battle, side) + 1
        need = battle.scenario.rule(TaintedCopse).needed(battle, side)
        battle.record(
            "escape",
            f"{model.name} escapes from the wood: {out} of {need}.",
            stop.model.without(Mark.HIDDEN, Mark.KNOCKED_DOWN).but(where=ESCAPED),
            battle.state(Fights).left_by(model.id),
            side=side,
            rules=[ESCAPE],
            cues=[Walk(model.id, from_above(self.route))],
            key=True,
        )
        if out >= need:
            name = battle.scenario.side_name(side)
            text = f"{name} get {count(out, 'model')} through the wood, and win."
            await end_game(battle, result(battle, side, "escape", text), [ESCAPE])
        await check_wipeout(battle)
