"""Shifting Paths: a jungle that wanders round other terrain, and takes units along."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll, Scatter
from sim.engine.events import Blocked, Drift, Headline, Spotlight, Walk
from sim.engine.hooks import Hooks
from sim.engine.moments import Displaced, TurnEnded
from sim.engine.parts import Model, Terrain
from sim.engine.queries.display import Notes
from sim.engine.rule import Inches, Rule, Scenario, option
from sim.engine.saved import saved
from sim.engine.table.carrying import held_markers
from sim.engine.table.riding import Ride
from sim.engine.table.what_if import Aim, WhatIf, WhatIfs
from sim.engine.turns import BeginPhase
from sim.engine.words import inches, listed
from sim.geometry.bases import Footprint
from sim.geometry.contact import slide
from sim.geometry.detours import detour
from sim.geometry.plane import EPS, Path, Point, along, first_part, heading, length_of

MOVE = "shifting-paths.move"
DETOUR = "shifting-paths.detour"
CARRY = "shifting-paths.carry"
BREAK_OFF = "shifting-paths.break-off"

ENGAGED = 1.0
"""Enemies this close are opponents in every game, and ride together."""

BARELY = 0.05
"""A move of fewer inches than this is told as none."""
TABLE_EDGE = "the table edge"

Party = list[Model]
"""A unit, with any that it is fighting. They ride as one."""


@dataclass(frozen=True)
class ShiftingPaths(Rule):
    id: ClassVar[str] = "shifting-paths"
    title: ClassVar[str] = "Shifting Paths"
    moves_terrain: ClassVar[bool] = True
    clauses: ClassVar[Mapping[str, str]] = {
        MOVE: "After each turn a Shifting Paths jungle rolls a D6. On 4 or more it slides D6 "
        "inches the way a scatter die points. The table edge stops it; units do not.",
        DETOUR: "If other terrain is in the way, it goes round by the shortest route to the spot "
        "furthest along its bearing that the roll can reach.",
        CARRY: "A unit wholly inside goes with it, in formation, as far as it can while ending "
        '1" clear of impassable terrain and of units left behind.',
        BREAK_OFF: "A combat that it pulls apart ends at once, with no pursuit.",
    }
    clause_needs: ClassVar[Mapping[str, tuple[str, ...]]] = {"shifting-paths.": ("jungle",)}

    moves_on: int = option(4, "The least roll on which it moves", least=1, most=7)
    dice: int = option(1, "How many dice of inches it moves", least=1, most=10)
    die: int = option(6, "How many sides those dice have", least=1, most=100)
    clearance: Inches = option(1.0, "How clear of others a carried unit ends", least=0.01, most=12)

    def idle_clauses(self, scenario: Scenario) -> Iterator[str]:
        if self.moves_on > 6:
            yield from self.clauses
        else:
            yield from super().idle_clauses(scenario)

    def install(self, hooks: Hooks) -> None:
        hooks.on(TurnEnded, self._stir)
        hooks.answer(Notes, self._notes)
        hooks.answer(WhatIfs, self._what_ifs)

    def _wanders(self, piece: Terrain) -> bool:
        return piece.kind == "jungle" and piece.type == self.id

    async def _stir(self, battle: Battle, _: TurnEnded) -> None:
        if jungles := [piece.id for piece in battle.terrain.values() if self._wanders(piece)]:
            battle.then(BeginPhase(self.title), *map(Shift, jungles))

    def _what_ifs(self, battle: Battle, query: WhatIfs) -> Iterator[WhatIf]:
        if self._wanders(query.piece) and self.moves_on <= 6:
            distances = range(self.dice, self.dice * self.die + 1)
            yield WhatIf("shift", f"{self.moves_on}+", partial(_shift, query.piece), distances)

    def _notes(self, battle: Battle, query: Notes) -> Iterator[str]:
        if isinstance(query.piece, Terrain) and query.piece.type == self.id:
            dice = f"{self.dice if self.dice > 1 else ''}D{self.die}"
            yield (
                f'{self.title}: after each turn, on {self.moves_on}+, it moves {dice}" round other '
                "terrain, with the units that are wholly inside."
            )


@saved("shifting-paths.shift")
class Shift(Step):
    jungle: str

    async def run(self, battle: Battle) -> None:
        if not (jungle := battle.terrain.get(self.jungle)):
            return
        rule = battle.scenario.rule(ShiftingPaths)
        if await Roll(jungle.name, need=rule.moves_on) < rule.moves_on:
            story = f"It moves on {rule.moves_on} or more."
            battle.record(
                "stay",
                f"{jungle.name} lies still.",
                rules=[MOVE],
                cues=[Spotlight(jungle.id, "Lies still")],
                headline=Headline(rule.title, f"{jungle.name} lies still", story),
            )
            return
        bearing = await Scatter("direction")
        rolled = await Roll("inches", rule.dice, rule.die)
        await _shift(jungle, battle, Aim(bearing, rolled))


@dataclass(frozen=True)
class _Way:
    """How a jungle moves. `route` is made of offsets from where it stood."""

    route: Path
    blocker: str = ""
    """The name of whatever barred the straight way."""
    contact: Point | None = None
    """Where it stopped against that, if it did not go round."""
    sought_detour: bool = False
    went_round: Blocked | None = None


def _find_way(battle: Battle, jungle: Terrain, aim: Aim) -> _Way:
    table = battle.scenario.table
    others = [piece for piece in battle.terrain.values() if piece.id != jungle.id]
    shapes = [piece.shape for piece in others]
    stop = slide(jungle.shape, aim.bearing, aim.inches, shapes, table)
    straight = (0.0, 0.0), along((0, 0), aim.bearing, stop.amount)
    if not stop.point:
        return _Way(straight)
    to_edge = slide(jungle.shape, aim.bearing, aim.inches, [], table)
    if stop.obstacle is None or stop.amount >= to_edge.amount - EPS:
        return _Way(straight, TABLE_EDGE, stop.point)
    obstacle = others[stop.obstacle]
    route = detour(jungle.shape, aim.bearing, aim.inches, shapes, table)
    if _gain(route, aim.bearing) <= stop.amount + EPS:
        return _Way(straight, obstacle.name, stop.point, sought_detour=True)
    blocked = Blocked(obstacle.id, stop.point, stop.amount)
    return _Way(route, obstacle.name, sought_detour=True, went_round=blocked)


async def _shift(jungle: Terrain, battle: Battle, aim: Aim) -> None:
    rule = battle.scenario.rule(ShiftingPaths)
    way = _find_way(battle, jungle, aim)
    route = way.route
    deed, story, caption = _words(way, aim)
    after = jungle.moved(_plus(jungle.at, route[-1]))
    rides = _rides(battle, jungle, route, rule.clearance) if length_of(route) > EPS else []

    models: list[Model] = []
    riders: list[Model] = []  # Those that go the whole way.
    walks: list[Walk] = []
    for party, far in rides:
        part = first_part(route, far)
        models += [model.moved(_plus(model.at, part[-1])) for model in party]
        if far >= length_of(route):
            riders += party
            continue
        walks += [Walk(model.id, _starting_at(model.at, part)) for model in party]
        how = f"down after {inches(far)}" if far > EPS else "nowhere else"
        story += f" It can set {_who(party)} {how}, to stay {inches(rule.clearance)} clear."
    if riders:
        story += f" It carries {_who(riders)}."
    models = [model for model in models if model != battle.models[model.id]]
    if models:
        deed += f", carrying {_who(models)}"

    rules = [MOVE]
    if way.sought_detour:
        rules.append(DETOUR)
    if rides:
        rules.append(CARRY)
    drift = Drift(
        jungle.id,
        _starting_at(jungle.at, route),
        aim.bearing,
        aim.inches,
        tuple(model.id for model in riders),
        way.contact,
        caption,
        way.went_round,
    )
    battle.record(
        "shift",
        f"{jungle.name} {deed}.",
        after,
        *models,
        *Ride(jungle, after).markers(battle),
        *held_markers(battle, models),
        rules=rules,
        cues=[drift, *walks],
        headline=Headline(rule.title, f"{jungle.name} shifts", story),
    )
    if models:
        await battle.fire(Displaced(tuple(model.id for model in models), BREAK_OFF))


def _starting_at(start: Point, offsets: Path) -> Path:
    return tuple(_plus(start, offset) for offset in offsets)


def _plus(point: Point, offset: Point) -> Point:
    return point[0] + offset[0], point[1] + offset[1]


def _gain(route: Path, bearing: float) -> float:
    east, north = heading(bearing)
    return route[-1][0] * east + route[-1][1] * north


def _words(way: _Way, aim: Aim) -> tuple[str, str, str]:
    """What it did, for the log, the card and the table."""
    far = inches(length_of(way.route))
    blocker = way.blocker
    if not blocker:
        return f"shifts {far}", f"It slides the whole {far}.", far
    if way.went_round:
        gain = inches(_gain(way.route, aim.bearing))
        story = f"It finds a way round {blocker}: {far} of travel gains {gain} along its bearing."
        if gain == far:
            story = f"It edges past {blocker}, and still goes {far}."
        return f"shifts {far} round {blocker}", story, f"{far} round {blocker}"
    if length_of(way.route) < BARELY:
        return f"strains against {blocker}", f"It is held by {blocker}.", f"Held by {blocker}"
    story = f"It stops at {blocker} after {far}."
    if way.sought_detour:
        story += " No way round gains more."
    caption = f"{far} of {inches(aim.inches)}: stopped by {blocker}"
    return f"shifts {far}, up to {blocker}", story, caption


def _who(models: Sequence[Model]) -> str:
    units = {model.unit or model.id: model.name for model in models}
    return listed(list(units.values())) if len(units) <= 3 else f"{len(units)} units"


def _rides(
    battle: Battle, jungle: Terrain, route: Path, clearance: float
) -> list[tuple[Party, float]]:
    """Each party aboard, and how far along the route it gets."""
    parties: list[Party] = []
    behind = [piece.footprint for piece in battle.terrain.values() if piece.traits.impassable]
    for unit in battle.units():
        if all(model.footprint.wholly_in(jungle.shape) for model in unit):
            foes = [party for party in parties if _opposed(party, unit)]
            parties = [party for party in parties if party not in foes]
            parties.append([*(model for party in foes for model in party), *unit])
        else:
            behind += [model.footprint for model in unit]
    whole = length_of(route)
    stranded: list[int] = []
    set_down: dict[int, float] = {}
    # The party that gets least far is settled first, and is then in the way of the rest.
    while True:
        reached = dict.fromkeys(stranded, 0.0) | set_down
        solids = behind + [
            model.footprint.moved_to(_plus(model.at, first_part(route, far)[-1]))
            for n, far in reached.items()
            for model in parties[n]
        ]
        going = [n for n in range(len(parties)) if n not in reached]
        furthest = {n: _furthest(parties[n], route, solids, clearance) for n in going}
        if not (short := [n for n in going if furthest[n] < whole]):
            return [(party, reached.get(n, whole)) for n, party in enumerate(parties)]
        worst = min(short, key=furthest.__getitem__)
        if furthest[worst] < 0:  # It stays where it began, so those set down must look again.
            stranded.append(worst)
            set_down = {}
        else:
            set_down[worst] = furthest[worst]


def _opposed(first: Party, second: Party) -> bool:
    return any(a.side != b.side and a.within(ENGAGED, b) for a in first for b in second)


def _by_padding(footprints: Sequence[Footprint]) -> list[tuple[float, BaseGeometry]]:
    paddings = dict.fromkeys(footprint.padding for footprint in footprints)
    return [
        (padding, shapely.GeometryCollection([f.core for f in footprints if f.padding == padding]))
        for padding in paddings
    ]


def _furthest(party: Party, route: Path, solids: Sequence[Footprint], clearance: float) -> float:
    """Inches to the last point of the route at which a party is clear; negative if none is."""
    whole = length_of(route)
    centre = party[0].at
    reach = whole + clearance + max(math.dist(centre, m.at) + m.footprint.radius for m in party)
    theirs = _by_padding([s for s in solids if math.dist(centre, s.at) <= reach + s.radius])
    ours = _by_padding([model.footprint for model in party])

    def lack(far: float) -> float:
        """By how much the party is too near something, so far along the route."""
        offset = first_part(route, far)[-1]
        moved = [(pad, shapely.transform(body, lambda xy: xy + offset)) for pad, body in ours]
        gaps = (a.distance(b) - pad - other for pad, a in moved for other, b in theirs)
        return clearance - min(gaps, default=math.inf)

    # A gap grows no faster than the party moves, so each step back skips nothing that is clear.
    far = blocked = whole
    while (short := lack(far)) > EPS / 2:
        if far <= 0:
            return -1.0
        blocked = far
        far = max(0.0, far - max(short, 0.01))
    while blocked - far > EPS / 10:
        middle = (far + blocked) / 2
        if lack(middle) > EPS / 2:
            blocked = middle
        else:
            far = middle
    return far
