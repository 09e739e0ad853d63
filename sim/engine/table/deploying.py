"""Deploying a force of single models: drawn up in its zone, then rearranged at will."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import dropwhile

from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Dice
from sim.engine.errors import BadInput
from sim.engine.moments import Moved
from sim.engine.offers import Offer, Option, Place
from sim.engine.parts import RESERVE, Model, Terrain
from sim.engine.queries.rulings import Crowding, DeployZone, Ruled
from sim.engine.rule import Scenario
from sim.engine.saved import saved
from sim.engine.table.heights import building_at, entered, floor_at, supported, surfaces, works
from sim.engine.table.legality import objection, solids_for
from sim.engine.words import inches, listed
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point, Pose, bearing_to
from sim.geometry.room import centres_inside, nearest_free, without

HELD_BACK = "held-back"
"""The mark of a model that stays in reserve when its side deploys."""
FILES = 8
"""How many abreast a force is first drawn up."""
SURROUNDED = 3.0
"""A zone with this many inches on every side of the table's middle has no front edge."""
SPACINGS = 0.3, 0.1, 0.01
"""The gaps between its bases that are tried, widest first."""


def edge_zone(scenario: Scenario, side: int, deep: float) -> Ruled:
    """The file's zone for a side's edge, or else a strip `deep` inches along that edge."""
    south = scenario.starts_south(side)
    width, depth = scenario.table
    deep = min(deep, depth / 2)
    strip = _strip(width, 0, deep) if south else _strip(width, depth - deep, depth)
    return Ruled(scenario.forces[0 if south else 1].zone or strip, "the deployment zone")


@lru_cache(maxsize=16)
def _strip(width: float, south: float, north: float) -> Outline:
    """Cached, since an outline keeps what has been measured of it."""
    return Outline.box(0, south, width, north)


def zone_of(battle: Battle, side: int) -> Ruled:
    return battle.gather(DeployZone(side))[-1]


def stand_offer(
    battle: Battle,
    model: Model,
    centres: Callable[[], BaseGeometry],
    why_not: Callable[[Model], str | None],
    key: str = "deploy",
    label: str = "Deploy",
) -> Place[Model]:
    """The offer to put a model down, on any floor, at one of some centres that a rule allows.

    With no floor picked it stands on top of what is there, or else on a building's ground floor.
    """

    def on_floor(z: float | None) -> Place[Model]:
        lifted = model.but(z=z or 0.0)

        def room() -> BaseGeometry:
            region = centres() & floor_at(battle, z) if z else centres()
            return without(region, lifted.footprint, solids_for(battle, lifted), 1e-4)

        def put(at: Point, facing: float | None) -> Model:
            placed = lifted.moved(at, facing)
            if z is not None or building_at(battle, at):
                return placed
            tops = (placed.but(z=top) for top in reversed(surfaces(entered(battle), at)))
            return next((each for each in tops if not objection(battle, each)), placed)

        def refusal(at: Point, facing: float | None) -> str | None:
            placed = put(at, facing)
            if not supported(battle, placed):
                return f"There is no floor {inches(placed.z)} up there"
            return why_not(placed) or objection(battle, placed)

        return Place(key, label, lifted, room, refusal, put, hint="drag")

    offer = on_floor(None)
    levels = works(battle).levels
    if len(levels) > 1:
        offer.floors = {z: on_floor(z) for z in levels}
    return offer


def _kept_away_from(battle: Battle, model: Model, zone: Ruled) -> list[tuple[Model, float]]:
    """The models that a zone keeps one away from, and how far."""
    found = []
    for other in battle.on_table():
        keep = zone.apart if other.side == model.side else zone.from_enemy
        if keep and other.id != model.id:
            found.append((other, keep))
    return found


def place_in_zone(
    battle: Battle, model: Model, zone: Ruled, key: str = "deploy", label: str = "Deploy"
) -> Place[Model]:
    """The offer to stand a model anywhere wholly inside a zone."""

    def why_not(placed: Model) -> str | None:
        if not placed.footprint.wholly_in(zone.outline):
            return f"{model.name} must stand wholly on {zone.name}"
        for other, keep in _kept_away_from(battle, model, zone):
            if placed.footprint.gap(other.footprint) < keep - EPS:
                return f"{model.name} must stand {inches(keep)} from {other.name}"
        return None

    def centres() -> BaseGeometry:
        region = centres_inside(model.footprint, zone.outline, 1e-4)
        for other, keep in _kept_away_from(battle, model, zone):
            region = without(region, model.footprint, [other.footprint], keep + 1e-4)
        return region

    return stand_offer(battle, model, centres, why_not, key, label)


def waiting(battle: Battle, side: int) -> list[Model]:
    """Those that have yet to deploy, and are not held back."""
    return [m for m in battle.force(side) if m.where == RESERVE and not m.has(HELD_BACK)]


def front_of(scenario: Scenario, side: int, zone: Ruled) -> Pose:
    """The middle of the front rank, and the way that it faces."""
    west, bottom, east, top = zone.outline.bounds
    if not zone.towards:
        south = scenario.starts_south(side)
        return Pose(((west + east) / 2, top if south else bottom), 0 if south else 180)
    middle = scenario.table[0] / 2, scenario.table[1] / 2
    if zone.outline.depth(middle) > SURROUNDED:
        has_a_bearing = math.dist(middle, zone.towards) > SURROUNDED
        return Pose(middle, round(bearing_to(middle, zone.towards), 6) if has_a_bearing else 0)
    if zone.outline.holds(zone.towards):
        back = zone.outline.centroid
        return Pose(zone.towards, bearing_to(back, zone.towards) if back != zone.towards else 0)
    front = zone.outline.nearest(zone.towards)
    return Pose(front, round(bearing_to(front, zone.towards), 6))


def draw_up(
    scenario: Scenario, side: int, models: Sequence[Model], zone: Ruled, solids: list[Footprint]
) -> list[Model] | None:
    """Stand models in rows that face the enemy, or give None if the zone cannot hold them."""
    front = front_of(scenario, side, zone)
    local = [front.local(corner) for corner in zone.outline.points]
    wide = max(x for x, _ in local) - min(x for x, _ in local)
    deep = -min(y for _, y in local)
    for gap in SPACINGS:
        pitch = max(model.base.width for model in models) + gap + zone.apart
        ranks = max(1, int(deep / pitch + EPS))
        files = max(FILES, math.ceil(len(models) / ranks))  # Wider only if the zone is too shallow.
        files = max(1, min(files, int(wide / pitch + EPS)))
        placed: list[Model] = []
        for n, model in enumerate(models):
            rank, file = divmod(n, files)
            in_this_rank = min(files, len(models) - rank * files)
            across = (file - (in_this_rank - 1) / 2) * pitch
            if front.turn == 180:  # The roster runs from west to east on both sides.
                across = -across
            at = front.place((across, zone.apart / 2 - (rank + 0.5) * pitch))
            wanted = model.moved(at, front.turn)
            taken = [*solids, *(_widened(other.footprint, zone.apart) for other in placed)]
            spot = nearest_free(
                wanted.footprint, scenario.table, taken, inside=zone.outline, clearance=1e-3
            )
            if not spot:
                break
            placed.append(wanted.moved(spot))
        else:
            return placed
    return None


def _widened(base: Footprint, keep: float) -> Footprint:
    return Footprint(base.at, base.radius + keep) if keep else base


def check_room(scenario: Scenario) -> None:
    """Refuse a scenario in which a force could not be drawn up in its zone."""
    if scenario.under_way:
        return
    battle = Battle(scenario, Dice(0))
    for side, force in enumerate(scenario.forces):
        zone = zone_of(battle, side)
        if not _has_room(scenario, side, zone, scenario.terrain):
            raise BadInput(
                f"forces[{side + 1}]: its {len(force.models)} models do not fit on {zone.name}, of "
                f"{zone.outline.polygon.area:.1f} square inches. Enlarge that, or field fewer."
            )


def crowded_zones(battle: Battle, query: Crowding) -> Iterator[str]:
    scenario = battle.scenario
    for side in (0, 1):
        zone = zone_of(battle, side)
        if not query.piece.shape.overlaps(zone.outline):
            continue
        if not _has_room(scenario, side, zone, query.terrain):
            yield f"{scenario.side_name(side)} would have no room to deploy"


def _has_room(scenario: Scenario, side: int, zone: Ruled, terrain: Sequence[Terrain]) -> bool:
    """Those who must stand apart and find no room are left in reserve, so that is no fault."""
    walls = [p.footprint for p in terrain if p.traits.impassable and not scenario.system.enters(p)]
    models = scenario.forces[side].models
    return bool(draw_up(scenario, side, models, replace(zone, apart=0), walls))


@saved("deploy")
class Deploy(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        if not (models := waiting(battle, self.side)):
            return
        zone = zone_of(battle, self.side)
        name = battle.scenario.side_name(self.side)
        solids = solids_for(battle, models[0])
        for other, keep in _kept_away_from(battle, models[0], zone):
            solids.append(_widened(other.footprint, keep))
        placed = draw_up(battle.scenario, self.side, models, zone, solids)
        while placed is None:  # Terrain or a referee has taken the room: field those that fit.
            models.pop()
            placed = draw_up(battle.scenario, self.side, models, zone, solids) if models else []
        text = f"{name} deploy on {zone.name}."
        if battle.clock.round:
            text = f"{name} bring on {listed([model.name for model in placed]) or 'nobody'}."
        left_out = [model.marked(HELD_BACK) for model in waiting(battle, self.side)[len(placed) :]]
        battle.record("deploy", text, *placed, *left_out, side=self.side, rules=[zone.rule])
        arrivals = tuple(model.id for model in placed) if battle.clock.round else ()
        if placed:
            battle.then(Rearrange(self.side, arrivals))


@saved("place-one")
class PlaceOne(Step):
    """A side puts one model down. One for which there is no room stays in reserve."""

    side: int

    async def run(self, battle: Battle) -> None:
        zone = zone_of(battle, self.side)
        models = waiting(battle, self.side)
        facing = front_of(battle.scenario, self.side, zone).turn
        first_of_its_kind = {model.profile: model for model in reversed(models)}
        offers = [
            place_in_zone(battle, m.but(facing=facing), zone, f"deploy {m.id}", f"Place {m.name}")
            for m in models
            if first_of_its_kind[m.profile] is m
        ]
        # Finding the room is slow, so it is enough that the first offer has some.
        offers = list(dropwhile(lambda offer: offer.region.is_empty, offers))
        if not offers:
            battle.note("There is no room left.", *(model.marked(HELD_BACK) for model in models))
            return
        prompt = f"Place a model on {zone.name}: {len(models)} to go"
        placed = await Decision(self.side, "deploy-one", prompt, offers)
        text = f"{placed.name} deploys."
        battle.record("deploy", text, placed, side=self.side, rules=[zone.rule])
        await battle.fire(Moved(placed.id, (placed.at,)))


@saved("rearrange")
class Rearrange(Step):
    side: int
    models: tuple[str, ...] = ()
    """Those that may be moved, unless all may."""

    async def run(self, battle: Battle) -> None:
        zone = zone_of(battle, self.side)
        models = [m for m in battle.side(self.side) if m.id in self.models or not self.models]
        prompt = f"Drag your models about {zone.name}, if you wish"
        place = partial(place_in_zone, battle, zone=zone)
        if await rearrange(battle, self.side, prompt, models, place, rules=[zone.rule]):
            battle.then(self)


async def rearrange(
    battle: Battle,
    side: int,
    prompt: str,
    models: Sequence[Model],
    place: Callable[[Model], Place[Model]],
    *,
    stuck: Sequence[Model] = (),
    rules: Sequence[str] = (),
) -> bool:
    """Let a side move one of some models that it has drawn up. False once it is ready.

    Only then does the ground act on them, and on the `stuck` ones, which may not be moved.
    """
    ids = [model.id for model in models if model not in stuck]

    def menu(id: str) -> Sequence[Offer[Model | None]]:
        return [place(battle.models[id])] if id in ids else []

    ready: list[Offer[Model | None]] = [Option("ready", "Ready", None, passes=True)]
    if placed := await Decision(side, "deploy", prompt, ready, models=ids, menu=menu):
        battle.record("place", f"{placed.name} takes up position.", placed, side=side, rules=rules)
        return True
    for model in models:
        await battle.fire(Moved(model.id, (model.at,)))
    return False
