"""When tables are rolled, what they show, and what they tell the computer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from sim.engine.amounts import formula
from sim.engine.battle import Battle
from sim.engine.dice import Dice
from sim.engine.errors import BadInput
from sim.engine.goals import Avoid, Dangers, Goals, Hold
from sim.engine.hooks import Hooks, Modifier, Moment
from sim.engine.moments import RoundBegan, RoundEnded, TurnBegan, TurnEnded
from sim.engine.parts import KINDS, Marker, Model, Terrain
from sim.engine.queries.display import Notes, Zone, Zones
from sim.engine.queries.effects import Modifiable, Modifiers
from sim.engine.rule import Scenario
from sim.engine.scoring import show_points
from sim.engine.table.places import Place, area_of, ground_of, named, places
from sim.engine.table.what_if import WhatIf, WhatIfs
from sim.engine.turns import BeginPhase
from sim.engine.words import listed, signed, suggest
from sim.rules.dice_tables.format import Table, When
from sim.rules.dice_tables.rolling import Begin, Lingering, Tables, move

_MOMENTS: dict[When, type[Moment]] = {
    "start-of-game": RoundBegan,
    "start-of-round": RoundBegan,
    "start-of-turn": TurnBegan,
    "end-of-turn": TurnEnded,
    "end-of-round": RoundEnded,
}
_LAID_IN_PLAY = "relic", "objective", "treasure"
"""Kinds of marker that rules put down, which the file therefore need not hold."""


@dataclass(frozen=True)
class DiceTables(Tables):
    id: ClassVar[str] = "tables"
    moves_terrain: ClassVar[bool] = True

    @property
    def title(self) -> str:  # type: ignore[override]
        return self.tables[0].title if len(self.tables) == 1 else "Dice tables"

    @property
    def clauses(self) -> Mapping[str, str]:  # type: ignore[override]
        return {table.id: str(table) for table in self.tables}

    def install(self, hooks: Hooks) -> None:
        for table in self.tables:
            hooks.on(_MOMENTS[table.when], partial(self._roll, table))
        if any(row.modifier for table in self.tables for row in table.rows.values()):
            hooks.answer(Modifiers, self._modifiers)
        hooks.answer(Notes, self._notes)
        hooks.answer(WhatIfs, self._what_ifs)
        hooks.answer(Zones, self._zones)
        hooks.answer(Goals, self._prizes)
        hooks.answer(Dangers, self._dangers)
        if any(row.points for table in self.tables for row in table.rows.values()):
            show_points(hooks)

    def check(self, scenario: Scenario) -> None:
        taken = {id for rule in scenario.rules if rule is not self for id in rule.clauses}
        for number, table in enumerate(self.tables, 1):
            try:
                if table.id in taken:
                    raise BadInput("id: it is used twice. Give each table its own.")
                taken.add(table.id)
                table.check()
                _check_against(table, scenario)
            except BadInput as error:
                raise BadInput(f"tables[{number}] ({table.id}).{error}") from None

    async def _roll(self, table: Table, battle: Battle, _: Any) -> None:
        if table.when == "start-of-game" and battle.clock.round > 1:
            return
        if table.when.startswith("end"):
            battle.then(BeginPhase(self.title))
        battle.then(Begin(table.id))

    def _modifiers(self, battle: Battle, query: Modifiers) -> Iterator[Modifier]:
        unit = query.model.unit or query.model.id
        for table in self.tables:
            for holder, to, value in battle.state(Lingering, table.id).modifiers:
                if (holder, to) == (unit, query.to):
                    yield Modifier(table.title, value, table.id)

    def _notes(self, battle: Battle, query: Notes) -> Iterator[str]:
        piece = query.piece
        for table in self.tables:
            if isinstance(piece, Model):
                for holder, to, value in battle.state(Lingering, table.id).modifiers:
                    if holder == (piece.unit or piece.id):
                        yield f"{table.title}: {signed(value)} to {to}"
            elif named(table.each, [piece]):
                yield str(table)

    def _what_ifs(self, battle: Battle, query: WhatIfs) -> Iterator[WhatIf]:
        for table in self.tables:
            for key, row in table.rows.items():
                if row.moves and query.piece in places(battle, table.each):
                    distances = []
                    if row.drift:
                        distances = sorted({max(0, far) for far in formula(row.drift).odds()})
                    moving = partial(move, table, row, query.piece.id, table.title)
                    yield WhatIf(row.brief, key.replace("-", "–"), moving, distances)

    def _zones(self, battle: Battle, _: Zones) -> Iterator[Zone]:
        for table, place in self._recurring(battle):
            if table.within and table.worth:
                region = ground_of(battle, place).offset(table.within)
                carrier = place.carrier if isinstance(place, Marker) else None
                follows = carrier or place.id
                if table.worth > 0:
                    yield Zone(region, table.title, "good", follows=follows)
                else:
                    yield Zone(region, table.title, "danger", follows=follows)

    def _recurring(self, battle: Battle) -> Iterator[tuple[Table, Place]]:
        """Each place that a table will be rolled for again."""
        for table in self.tables:
            if table.when != "start-of-game":
                yield from ((table, place) for place in places(battle, table.each))

    def _prizes(self, battle: Battle, _: Goals) -> Iterator[Hold]:
        for table, place in self._recurring(battle):
            if table.mean.points > 0:
                yield Hold(
                    id=f"{table.id} {place.id}",
                    name=place.name,
                    points=table.mean.points,
                    when="end-of-turn" if table.when.endswith("turn") else "end-of-round",
                    area=area_of(battle, place, table.within),
                )

    def _dangers(self, battle: Battle, query: Dangers) -> Iterator[Avoid]:
        for table, place in self._recurring(battle):
            mean = table.mean
            borne = isinstance(place, Marker) and place.carrier == query.model.id
            if (mean.hits or mean.lost or mean.modifier) and not borne:
                area = area_of(battle, place, table.within)
                yield Avoid(table.title, area, mean.hits, mean.strength, mean.lost, -mean.modifier)


def _check_against(table: Table, scenario: Scenario) -> None:
    standing: list[Place] = [*scenario.terrain, *scenario.markers]
    subjects = named(table.each, standing)
    kinds = [*KINDS, *_LAID_IN_PLAY]
    unknown = table.each and not subjects and table.each.lower() not in kinds
    if unknown and not scenario.under_way:  # In play, its piece may have been removed.
        known = {*kinds, *(place.kind for place in standing), *(place.id for place in standing)}
        mend = suggest(table.each, known)
        if table.each.lower().rstrip("s") == "model":
            mend = 'To roll for each model, write per = "model" instead.'
        raise BadInput(f"each: nothing has the kind or id {table.each!r}. {mend}")
    markers = table.each.lower() in _LAID_IN_PLAY or any(isinstance(p, Marker) for p in subjects)
    built = [place.name for place in subjects if isinstance(place, Terrain) and place.parts]
    aspects = Battle(scenario, Dice(0)).gather(Modifiable())
    for key, row in table.rows.items():
        if markers and (row.moves or (row.remove and table.per == "piece")):
            raise BadInput(f"rows.{key}: a table cannot move or remove a marker. Name terrain.")
        if built and row.moves:
            raise BadInput(
                f"rows.{key}: {built[0]} is built from parts, and cannot move. Name other terrain."
            )
        if row.modifier and scenario.forces and row.to not in aspects:
            raise BadInput(
                f"rows.{key}.to: in {scenario.system.title} a table cannot modify {row.to}. "
                f"Use {listed(aspects, 'or')}."
            )
