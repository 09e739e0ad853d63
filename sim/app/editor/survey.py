"""What a draft puts on the table, and what is wrong with it. A broken draft still shows."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.dice import Dice
from sim.engine.errors import BadInput
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.queries.display import Zone, Zones
from sim.engine.queries.rulings import DeployZone, Ruled
from sim.engine.rule import Scenario, System
from sim.engine.study import Study
from sim.engine.table.legality import faults
from sim.engine.words import capital, spoken
from sim.files import catalogue, values
from sim.files.drafts import Draft, entries, found_at
from sim.files.rewriting import Data, Place
from sim.files.scenarios import check_scenario, read_scenario
from sim.files.starts import mustered
from sim.geometry.outline import Outline
from sim.geometry.plane import Point

Standing = Terrain | Model | Marker


@dataclass(frozen=True)
class Thing:
    """What one click takes hold of: a piece, a unit or a zone, and its places in the file."""

    name: str
    places: tuple[Place, ...]
    pieces: tuple[Standing, ...] = ()
    zone: Outline | None = None

    @property
    def place(self) -> Place:
        return self.places[0]

    @property
    def outline(self) -> Outline | None:
        """If it has corners of its own to drag."""
        piece = self.pieces[0] if self.pieces else None
        return piece.shape if isinstance(piece, Terrain) and not piece.parts else self.zone

    @cached_property
    def region(self) -> BaseGeometry:
        if self.zone:
            return self.zone.polygon
        bases = [piece.footprint for piece in self.pieces]
        if len(bases) == 1:
            return bases[0].core if bases[0].corners else bases[0].core.buffer(bases[0].radius)
        return shapely.union_all(
            [base.core.buffer(base.radius * (not base.corners)) for base in bases]
        ).convex_hull

    @property
    def centre(self) -> Point:
        return self.region.centroid.x, self.region.centroid.y


@dataclass(frozen=True)
class Problem:
    text: str
    place: Place = ()
    """As much of the way to it as is known, such as ("forces", 0)."""


class Survey:
    """`scenario` is the draft if it reads at all, and it can be played if there is no problem."""

    def __init__(self, draft: Draft) -> None:
        self.problems: list[Problem] = []
        self.things: list[Thing] = []
        self.scenario: Scenario | None = None
        self.data = draft.data
        """With the rosters and features that it names inside it, if they can be found."""
        try:
            self.data = draft.whole()
            self.scenario = read_scenario(self.data, check=False)
        except BadInput as error:
            self._complain(error)
        named = values.slug(str(self.data.get("system", "")))
        self.system: type[System] = catalogue.systems().get(named, Study)
        bare = _bare(self.data)
        self.table = bare.table
        self._gather(bare)
        self.battle = self._laid(bare)
        self.zones: dict[int, Ruled] = {}
        """Where the rules deploy each side."""
        self.shown: list[Zone] = []
        """What the rules draw on the table themselves."""
        self._check()

    def thing(self, place: Place) -> Thing | None:
        return next((thing for thing in self.things if thing.place == place), None)

    def thing_at(self, at: Point, slack: float) -> Thing | None:
        """The smallest, so that a model is found in a wood, and a wood in a zone."""
        near = [thing for thing in self.things if thing.region.dwithin(shapely.Point(at), slack)]
        return min(near, key=lambda thing: thing.region.area, default=None)

    def _gather(self, bare: Scenario) -> None:
        for side, force in enumerate(entries(self.data, "forces")[:2]):
            try:
                zone = values.outline(found_at(force, ("zone",)))
            except ValueError:
                continue
            name = f"{('South', 'North')[side]} zone"
            self.things.append(Thing(name, (("forces", side, "zone"),), zone=zone))
        for n, entry in enumerate(entries(self.data, "zones")):
            with suppress(ValueError):
                zone = values.outline(found_at(entry, ("outline",)))
                name = str(found_at(entry, ("name",)) or spoken(str(found_at(entry, ("id",)))))
                self.things.append(Thing(capital(name), (("zones", n),), zone=zone))
        for key in ("terrain", "markers", "pieces"):
            for n, entry in enumerate(entries(self.data, key)):
                if isinstance(entry, dict) and (
                    pieces := _read(key, n, json.dumps(entry, default=str))
                ):
                    self.things.append(Thing(capital(pieces[0].name), ((key, n),), pieces))
        ids = [str(found_at(e, ("id",))).strip() for e in entries(self.data, "start", "models")]
        scenario = self.scenario or (self._forces_alone(bare) if ids else bare)
        for unit in self._laid(bare, *scenario.placed).units():
            if unit[0].id in ids:
                places = tuple(("start", "models", ids.index(model.id)) for model in unit)
                self.things.append(Thing(capital(unit[-1].name), places, tuple(unit)))

    def _forces_alone(self, bare: Scenario) -> Scenario:
        """So that placed models stay in sight while something else is wrong."""
        data = {key: self.data.get(key) for key in ("system", "table", "forces")}
        try:
            known = mustered(read_scenario(data, check=False))
            listed = entries(self.data, "start", "models")
            models = [entry for entry in listed if str(found_at(entry, ("id",))) in known]
            return read_scenario(data | {"start": {"models": models}}, check=False)
        except BadInput:
            return bare

    def _laid(self, scenario: Scenario, *more: Any) -> Battle:
        battle = Battle(scenario, Dice(0))
        battle.record("set-up", "", *more, *(p for thing in self.things for p in thing.pieces))
        return battle

    def _check(self) -> None:
        owners = {piece.id: thing for thing in self.things for piece in thing.pieces}
        blamed: dict[Place, Problem] = {}
        for piece, cause in faults(self.battle):
            if piece:
                thing = owners[piece.id]
                for id, other in owners.items():
                    cause = cause.replace(repr(id), other.name)
                text = f"{thing.name}{cause.removeprefix('it')}."
                blamed.setdefault(thing.place, Problem(text, thing.place))
        self.problems += blamed.values()
        if not (scenario := self.scenario):
            return None
        try:
            if not blamed:
                check_scenario(scenario)
            else:  # A piece out of place should not hide the rules' zones, or their complaints.
                _ = scenario.hooks
                for rule in scenario.rules:
                    rule.check(scenario)
        except BadInput as error:
            return self._complain(error)
        parts = *mustered(scenario).values(), *scenario.placed, *scenario.states
        self.battle = self._laid(scenario, *parts)
        self.battle.note("", *scenario.terrain, *scenario.markers)
        self.shown = self.battle.gather(Zones(None))
        for side in range(len(scenario.forces)):
            for zone in self.battle.gather(DeployZone(side))[-1:]:
                self.zones[side] = zone
        return None

    def _complain(self, error: BadInput) -> None:
        found = re.match(r"([a-z-]+)(?:\[(\d+)\])?(?=[.: ])", str(error))
        place: Place = (
            () if not found else (found[1], int(found[2]) - 1) if found[2] else (found[1],)
        )
        self.problems.append(Problem(str(error), place))


def _bare(data: Data) -> Scenario:
    """An empty table of the draft's size and ground, as far as those can be read."""
    for keys in (("table", "ground"), ("table",)):
        try:
            return read_scenario({key: data[key] for key in keys if key in data})
        except BadInput:
            continue
    return read_scenario({"table": [48, 48]})


@lru_cache(maxsize=2048)
def _read(key: str, index: int, entry: str) -> tuple[Standing, ...]:
    """One entry's pieces, under the ids that they have in the whole file."""
    data = json.loads(entry)
    if not data.get("id"):
        kind = data.get("kind") or found_at(data, ("feature", "kind"))
        stem = values.slug(str(kind)) if key == "terrain" else key.removesuffix("s")
        data["id"] = f"{stem}-{index + 1}"
    try:
        alone = read_scenario({"table": [48, 48], key: [data]}, check=False)
    except BadInput:
        return ()
    return *alone.terrain, *alone.markers, *alone.pieces
