"""Placing the relics on the centre line, one each in turn."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import roll_off
from sim.engine.offers import Place
from sim.engine.parts import Marker, Terrain
from sim.engine.queries.rulings import Crowding
from sim.engine.referee import unused_id
from sim.engine.saved import saved
from sim.engine.words import count, inches, inches_over
from sim.geometry.bases import Footprint
from sim.geometry.plane import EPS, Point, Size
from sim.geometry.room import without
from sim.rules.cursed_relics.relics import KIND, Options, options, relics

PLACE = "relics.place"

TICKS = 100_000
"""In an inch. Room on the line is counted in whole ticks, so that the room which is counted, the
stretches which are lit and the spots which are allowed cannot disagree by a rounding."""

Stretch = tuple[int, int]
"""The first and last tick."""


@dataclass(frozen=True)
class CentreLine:
    """Where relics can go."""

    rule: Options
    table: Size
    terrain: Sequence[Terrain]
    placed: Sequence[Marker]

    @property
    def y(self) -> float:
        return round(self.table[1] / 2, 9)

    def _too_near(self, relic: Footprint) -> Stretch:
        """Exactly `apart` is too near. The stretch is empty for a relic far from the line."""
        reach = self.rule.apart + self.rule.base.width / 2 + relic.radius + 2 * EPS
        aside = abs(relic.at[1] - self.y)
        if aside >= reach:
            return 1, 0
        centre = round(relic.at[0] * TICKS, 3)
        half = round(math.sqrt(reach**2 - aside**2) * TICKS, 3)
        return math.ceil(centre - half), math.floor(centre + half)

    @cached_property
    def _pitch(self) -> int:
        """The fewest ticks from one relic to the next."""
        return self._too_near(self.rule.base.footprint((0, self.y)))[1] + 1

    @cached_property
    def _open(self) -> list[Stretch]:
        """On the table, clear of impassable terrain, and far enough from the relics so far."""
        base = self.rule.base.footprint((0, 0))
        if self.rule.base.width > min(self.table):
            return []
        line = shapely.LineString([(0, self.y), (self.table[0], self.y)])
        walls = [piece.footprint for piece in self.terrain if piece.traits.impassable]
        stretches = []
        for part in shapely.get_parts(without(line, base, walls)):
            if not part.is_empty:
                west = max(part.bounds[0], base.radius)
                east = min(part.bounds[2], self.table[0] - base.radius)
                stretches.append((math.ceil(west * TICKS), math.floor(east * TICKS)))
        stretches = _merged(stretches)
        for relic in self.placed:
            stretches = _cut(stretches, *self._too_near(relic.footprint))
        return stretches

    def _packed(self, stretches: Sequence[Stretch]) -> list[int]:
        """As many more as will fit, each as far west as it can go."""
        spots: list[int] = []
        for west, east in stretches:
            if spots:
                west = max(west, spots[-1] + self._pitch)
            spots += range(west, east + 1, self._pitch)
        return spots

    @property
    def capacity(self) -> int:
        return len(self._packed(self._open))

    def stretches(self, more: int) -> list[Stretch]:
        """Where the next can go, and still leave room for `more` after it."""
        from_west = self._packed(self._open)
        mirrored = [(-east, -west) for west, east in reversed(self._open)]
        from_east = [-tick for tick in self._packed(mirrored)]
        found: list[Stretch] = []
        for to_the_west in range(more + 1):
            to_the_east = more - to_the_west
            if max(to_the_west, to_the_east) > self.capacity:
                continue
            for west, east in self._open:
                if to_the_west:
                    west = max(west, from_west[to_the_west - 1] + self._pitch)
                if to_the_east:
                    east = min(east, from_east[to_the_east - 1] - self._pitch)
                found.append((west, east))
        return _merged(found)

    def region(self, more: int) -> BaseGeometry:
        lines = [[(tick / TICKS, self.y) for tick in ends] for ends in self.stretches(more)]
        return shapely.MultiLineString(lines)

    def objection(self, at: Point, more: int) -> str | None:
        if abs(at[1] - self.y) > EPS:
            return "A relic goes on the centre line"
        base = self.rule.base.footprint(at)
        if not base.on_table(self.table):
            return "The relic would be off the table"
        for piece in self.terrain:
            if piece.traits.impassable and base.overlaps(piece.footprint):
                return f"A relic cannot go in {piece.name}, which is impassable"
        for relic in self.placed:
            if base.within(self.rule.apart, relic.footprint):
                gap = inches_over(base.gap(relic.footprint), self.rule.apart)
                return f'That is {gap} from {relic.name}, and must be over {self.rule.apart:g}"'
        laid = Marker("", KIND, self.rule.base, at)
        if replace(self, placed=[*self.placed, laid]).capacity < more:
            return f"That would leave no room for the other {count(more, 'relic')}"
        return None


def _merged(stretches: Sequence[Stretch]) -> list[Stretch]:
    """From west to east, with none empty and none overlapping."""
    merged: list[Stretch] = []
    for west, east in sorted(stretches):
        if west > east:
            continue
        if merged and west <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(east, merged[-1][1])
        else:
            merged.append((west, east))
    return merged


def _cut(stretches: Sequence[Stretch], first: int, last: int) -> list[Stretch]:
    if first > last:
        return list(stretches)
    before = [(west, min(east, first - 1)) for west, east in stretches]
    after = [(max(west, last + 1), east) for west, east in stretches]
    return _merged(before + after)


def crowding(battle: Battle, query: Crowding) -> Iterator[str]:
    rule = options(battle)
    given = [marker for marker in battle.scenario.markers if marker.kind == KIND]
    wanted = rule.relics - len(given)
    if CentreLine(rule, battle.scenario.table, query.terrain, given).capacity < wanted:
        yield f"That would leave the centre line no room for {count(wanted, 'relic')}"


@saved("relics.roll-to-place")
class RollToPlace(Step):
    async def run(self, battle: Battle) -> None:
        if len(relics(battle)) < options(battle).relics:
            side = await roll_off("first relic")
            text = f"{battle.scenario.side_name(side)} place the first relic."
            battle.record("roll-off", text, side=side, rules=[PLACE])
            battle.then(PlaceRelic(side))


@saved("relics.place")
class PlaceRelic(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        rule = options(battle)
        placed = relics(battle)
        line = CentreLine(rule, battle.scenario.table, list(battle.terrain.values()), placed)
        wanted = rule.relics - len(placed)
        more = min(wanted, line.capacity) - 1
        if more < 0:
            if wanted > 0:  # A referee has put terrain where they would have gone.
                text = f"The centre line has no room for the last {count(wanted, 'relic')}."
                battle.record("relic", text, rules=[PLACE])
            return
        id = unused_id(battle, KIND)
        relic = Marker(f"Relic {id.rpartition('-')[2]}", KIND, rule.base, id=id)
        offer = Place(
            "place",
            f"Place {relic.name}",
            relic,
            lambda: line.region(more),
            lambda at, _: line.objection(at, more),
            lambda at, _: relic.moved((at[0], line.y)),
            hint="click",
        )
        number = len(placed) + 1
        prompt = f"Place relic {number} of {rule.relics} on a lit stretch of the centre line"
        relic = await Decision(self.side, "place-relic", prompt, [offer])
        name = battle.scenario.side_name(self.side)
        text = f"{name} place {relic.name}, {inches(relic.at[0])} from the west edge."
        battle.record("relic", text, relic, side=self.side, rules=[PLACE])
        battle.then(PlaceRelic(1 - self.side))
