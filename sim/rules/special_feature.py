"""The special feature: a landmark in the centre that rewards the Core unit closest to it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import ClassVar

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.dice import Roll
from sim.engine.errors import BadInput
from sim.engine.events import Headline, Spotlight
from sim.engine.goals import Area, Goals, Hold
from sim.engine.hooks import Hooks, Modifier
from sim.engine.moments import TableLaid, TimeUp
from sim.engine.offers import Option
from sim.engine.parts import Part, Terrain
from sim.engine.queries.display import Notes, Standing, Zone, Zones
from sim.engine.queries.rulings import KeepClear
from sim.engine.rule import Inches, Rule, Scenario, option
from sim.engine.saved import saved
from sim.engine.words import inches, inches_over, listed
from sim.geometry.bases import Footprint
from sim.geometry.plane import EPS
from sim.systems.regiments import rows
from sim.systems.regiments.field import gap_to
from sim.systems.regiments.hooks import Bonus, Grants, Resistance, StartOfTurn
from sim.systems.regiments.troops import Category
from sim.systems.regiments.units import Mark, Regiment, every_regiment, regiment_of, regiments

PLACE = "feature.place"
BLOCKS = "feature.blocks"
CONTROL = "feature.control"
CONTESTED = "feature.contested"
VICTORY = "feature.victory"
TINGLE = "feature.tingle"
HATRED = "feature.hatred"
UNBREAKABLE = "feature.unbreakable"

TIE = 0.01
"""Distances that differ by no more than this are equal."""
NEARBY = 6.0
"""How far beyond the zone a unit is still told why it has no control."""

# The Old World, "Unusual Properties": each one's name, and the special rule that it grants.
PROPERTIES = {
    TINGLE: ("A Tingle in the Air", "Magic Resistance"),
    HATRED: ("Honour Thy Forebears", "Hatred"),
    UNBREAKABLE: ("An Inspirational Sight", "Unbreakable"),
}


@saved("feature.boon")
class Boon(Part):
    """The unusual property of one turn, and the unit that has it."""

    turn: int = -1
    unit: str = ""
    clause: str = ""


@dataclass(frozen=True)
class Contender:
    """A unit near the feature. `flaw` says why it does not control it, if it does not."""

    unit: Regiment
    distance: float
    flaw: str = ""
    tied: bool = False


@dataclass(frozen=True)
class SpecialFeature(Rule):
    id: ClassVar[str] = "special-feature"
    title: ClassVar[str] = "Special Feature"
    clauses: ClassVar[Mapping[str, str]] = {
        PLACE: 'A landmark at most 6" across stands in the centre of the table, and never moves.',
        BLOCKS: "Nothing passes through it or sees across it.",
        CONTROL: 'At the start of every turn, the closest Core unit within 6" controls it, if it '
        "has Unit Strength 10 and is neither fleeing nor stupid. On a tie, the stronger.",
        CONTESTED: "Enemies equally close and equally strong contest it, and neither controls it.",
        TINGLE: "The controller rolls a D6. On 1 or 2 it has Magic Resistance (−3) for the turn.",
        HATRED: "On 3 or 4 it hates all enemies for the turn.",
        UNBREAKABLE: "On 5 or 6 it is Unbreakable for the turn.",
        VICTORY: "Controlling it when the battle ends is worth 200 victory points.",
    }

    range: Inches = option(6.0, "How near a unit must be to control it", least=0, most=48)
    strength: int = option(10, "The least Unit Strength that controls it", least=1)
    points: int = option(200, "Victory points for controlling it at the end", least=0)
    widest: Inches = option(6.0, "The most that it may measure across", least=0.1)
    clear: Inches = option(12.0, "How far from the centre other terrain is laid by seed", least=0)
    resistance: int = option(3, "The Magic Resistance that it can grant", least=0, most=10)
    tingle_on: int = option(2, "The highest roll for Magic Resistance", least=0, most=6)
    hatred_on: int = option(4, "The highest for Hatred; above, Unbreakable", least=0, most=6)

    def check(self, scenario: Scenario) -> None:
        if scenario.under_way:
            return
        features = [piece for piece in scenario.terrain if piece.kind == "feature"]
        if len(features) != 1:
            raise BadInput(
                f'rules.{self.id}: it needs one piece of terrain of kind "feature", and there are '
                f"{len(features)}. Put one in the centre."
            )
        piece = features[0]
        centre = (scenario.table[0] / 2, scenario.table[1] / 2)
        across = max(math.dist(a, b) for a, b in combinations(piece.shape.points, 2))
        if across > self.widest + EPS:
            raise BadInput(
                f"terrain ({piece.id}): it is {inches_over(across, self.widest)} at its widest, "
                f"and the limit is {inches(self.widest, 2)}. Shrink it."
            )
        if (off := math.dist(piece.at, centre)) > TIE:
            raise BadInput(
                f"terrain ({piece.id}): its centre is {inches(off, 2)} from the table's, at "
                f"({centre[0]:g}, {centre[1]:g}). Move it there."
            )

    def install(self, hooks: Hooks) -> None:
        hooks.on(TableLaid, self._announce)
        hooks.on(StartOfTurn, self._roll_for_property)
        hooks.on(TimeUp, self._award)
        hooks.answer(KeepClear, self._centre)
        hooks.answer(Grants, self._grants)
        hooks.answer(Resistance, self._resistance)
        hooks.answer(Bonus, self._bonus)
        hooks.answer(Zones, self._zone)
        hooks.answer(Notes, self._notes)
        hooks.answer(Standing, self._standing)
        hooks.answer(Goals, self._control)

    # Control

    def unfit(self, unit: Regiment) -> str:
        if unit.troop.category != Category.CORE:
            return "not a Core unit"
        if unit.strength < self.strength:
            return f"Unit Strength {unit.strength}, under {self.strength}"
        if unit.fleeing:
            return "fleeing"
        return "stupid" if unit.has(Mark.STUPID) else ""

    def contenders(self, battle: Battle) -> list[Contender]:
        """Every unit near the feature, closest first."""
        if not (piece := _feature(battle)):
            return []
        near = [
            Contender(unit, gap_to(battle, unit, piece))
            for unit in regiments(battle)
            if unit.block.distance(piece.at) <= piece.shape.radius + self.range + NEARBY
        ]
        near.sort(key=lambda contender: round(contender.distance, 9))
        able = [c for c in near if not self.unfit(c.unit) and c.distance <= self.range + EPS]
        closest = [
            contender for contender in able if contender.distance <= able[0].distance + TIE + EPS
        ]
        most = max((contender.unit.strength for contender in closest), default=0)
        best = [contender for contender in closest if contender.unit.strength == most]
        contested = len({contender.unit.side for contender in best}) > 1

        def judged(contender: Contender) -> Contender:
            if contender not in able:
                far = inches_over(contender.distance, self.range)
                far += f" away, beyond {inches(self.range, 2)}"
                return Contender(
                    contender.unit, contender.distance, self.unfit(contender.unit) or far
                )
            if contender not in best:
                better = "are as close, and stronger" if contender in closest else "are closer"
                return Contender(contender.unit, contender.distance, best[0].unit.does(better))
            if contested:
                flaw = "contested by an enemy as close and as strong"
                return Contender(contender.unit, contender.distance, flaw, tied=True)
            return contender

        return [judged(contender) for contender in near]

    def holders(self, battle: Battle) -> list[Regiment]:
        """The unit in control, or friends tied for it."""
        return [contender.unit for contender in self.contenders(battle) if not contender.flaw]

    async def _announce(self, battle: Battle, _: TableLaid) -> None:
        if piece := _feature(battle):
            text = f"{piece.name} stands in the centre: impassable, and blocking sight."
            battle.record("terrain", text, rules=[PLACE, BLOCKS])

    async def _roll_for_property(self, battle: Battle, _: StartOfTurn) -> None:
        piece = _feature(battle)
        contenders = self.contenders(battle)
        holders = [contender.unit for contender in contenders if not contender.flaw]
        if piece and (
            rivals := [contender.unit.name for contender in contenders if contender.tied]
        ):
            story = f"{listed(rivals)} are equally close and equally strong."
            _tell(battle, piece, f"{piece.name} is contested.", "Contested", story, [CONTESTED])
        if not piece or not holders:
            return
        side = holders[0].side
        offers = [Option(unit.id, unit.name, unit, target=unit.ensign) for unit in holders]
        unit = await Decision(side, "controller", f"Which unit controls {piece.name}?", offers)
        chart = f"Magic Resistance up to {self.tingle_on}", f"Hatred up to {self.hatred_on}"
        roll = await Roll("unusual property", side=side, reasons=[*chart, "then Unbreakable"])
        clause = self._property_on(roll)
        title, granted = PROPERTIES[clause]
        text = f"{unit.does('control')} {piece.name}: {granted} this turn."
        boon = Boon(battle.clock.turn, unit.id, clause)
        _tell(battle, piece, text, title, text, [CONTROL, clause], boon, side=side)

    def _property_on(self, roll: int) -> str:
        if roll <= self.tingle_on:
            return TINGLE
        if roll <= self.hatred_on:
            return HATRED
        return UNBREAKABLE

    async def _award(self, battle: Battle, _: TimeUp) -> None:
        if (piece := _feature(battle)) and (holders := self.holders(battle)):
            unit = holders[0]
            text = f"{unit.does('hold')} {piece.name} at the end: {self.points} victory points."
            _tell(battle, piece, text, "Held at the end", text, [VICTORY], side=unit.side)

    def _bonus(self, battle: Battle, query: Bonus) -> Iterator[Modifier]:
        holders = self.holders(battle)
        piece = _feature(battle)
        if piece and holders and holders[0].side == query.side:
            yield Modifier(piece.name, self.points, VICTORY)

    def _grants(self, battle: Battle, query: Grants) -> Iterator[str]:
        clause = {rows.HATRED: HATRED, rows.UNBREAKABLE: UNBREAKABLE}.get(query.special)
        if clause and _boon(battle, query.unit) == clause:
            yield clause

    def _resistance(self, battle: Battle, query: Resistance) -> Iterator[Modifier]:
        if _boon(battle, query.unit) == TINGLE:
            yield Modifier(PROPERTIES[TINGLE][0], self.resistance, TINGLE)

    def _centre(self, battle: Battle, _: KeepClear) -> Iterator[Footprint]:
        width, depth = battle.scenario.table
        yield Footprint((width / 2, depth / 2), self.clear)

    # For the window and the computer

    def _zone(self, battle: Battle, _: Zones) -> Iterator[Zone]:
        if piece := _feature(battle):
            region = battle.remember(
                ("feature", self.range), lambda: piece.footprint.offset(self.range)
            )
            contenders = self.contenders(battle)
            holder = next((contender.unit for contender in contenders if not contender.flaw), None)
            if holder:
                label = f"Held by {holder.name}"
                yield Zone(region, "", side=holder.side, follows=piece.id)
            elif any(contender.tied for contender in contenders):
                label = "Contested"
            else:
                label = f"Control within {inches(self.range)}"
            yield Zone(region, label, follows=piece.id)

    def _notes(self, battle: Battle, query: Notes) -> Iterator[str]:
        piece = _feature(battle)
        contenders = self.contenders(battle)
        if isinstance(query.piece, Terrain):
            if query.piece.kind == "feature":
                yield f"Worth {self.points} victory points to whoever controls it at the end."
                yield from (f"{c.unit.name}: {c.flaw or 'in control'}" for c in contenders)
            return
        if not piece or not (unit := regiment_of(battle, query.piece)):
            return
        for contender in (contender for contender in contenders if contender.unit.id == unit.id):
            if contender.flaw:
                yield f"No control of {piece.name}: {contender.flaw}"
            else:
                yield f"Controls {piece.name}"
        if clause := _boon(battle, unit):
            title, granted = PROPERTIES[clause]
            yield f"{title}: {granted} this turn"

    def _standing(self, battle: Battle, query: Standing) -> Iterator[str]:
        for bonus in self._bonus(battle, Bonus(query.side)):
            yield f"{bonus.name} gives it {bonus.value}"

    def _control(self, battle: Battle, query: Goals) -> Iterator[Hold]:
        if piece := _feature(battle):
            ours = [unit for unit in every_regiment(battle) if unit.side == query.side]
            fit = [unit for unit in ours if not self.unfit(unit)]
            yield Hold(
                id=piece.id,
                name=piece.name,
                points=self.points,
                able=frozenset(id for unit in fit for id in unit.members),
                own_score=True,
                area=Area(piece.footprint, self.range),
                by="nearest",
            )


def _feature(battle: Battle) -> Terrain | None:
    return next(iter(battle.pieces("feature")), None)


def _boon(battle: Battle, unit: Regiment) -> str:
    boon = battle.state(Boon)
    return boon.clause if (boon.turn, boon.unit) == (battle.clock.turn, unit.id) else ""


def _tell(
    battle: Battle,
    piece: Terrain,
    text: str,
    title: str,
    story: str,
    rules: Sequence[str],
    *parts: Part,
    side: int | None = None,
) -> None:
    cues = [Spotlight(piece.id, title)]
    headline = Headline(SpecialFeature.title, title, story)
    key = VICTORY in rules
    battle.record(
        "feature", text, *parts, side=side, rules=rules, cues=cues, headline=headline, key=key
    )
