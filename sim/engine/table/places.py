"""Terrain and markers by kind, by id or by what they do, and who stands at them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import dist

from sim.engine.battle import Battle
from sim.engine.goals import Area
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.scoring import side_ahead
from sim.engine.table.heights import bearer, entered
from sim.geometry.bases import Footprint
from sim.geometry.plane import between

Place = Terrain | Marker


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def same_name(a: str, b: str) -> bool:
    return _plain(a) == _plain(b)


def named(name: str, places: Iterable[Place]) -> list[Place]:
    """Those of this kind or id, however it is spelt."""
    wanted = _plain(name)
    return [p for p in places if wanted and wanted in (_plain(p.kind), _plain(p.id))]


def places(battle: Battle, name: str) -> list[Place]:
    return named(name, [*battle.terrain.values(), *battle.markers.values()])


def ground_of(battle: Battle, place: Place) -> Footprint:
    """A marker that is carried is as large as its carrier."""
    carrier = place.carrier if isinstance(place, Marker) else None
    return battle.models[carrier].footprint if carrier else place.footprint


def area_of(battle: Battle, place: Place, within: float) -> Area:
    """Where a model counts as near a place."""
    ground = ground_of(battle, place)
    return Area(ground, within, _height_of(battle, place), any_height=isinstance(place, Terrain))


def _height_of(battle: Battle, place: Place) -> float:
    """A marker on a piece that nobody enters is reached from the floor."""
    if isinstance(place, Terrain) or not place.z:
        return 0.0
    return place.z if place.carrier or bearer(entered(battle), place.at, place.z) else 0.0


def near(battle: Battle, place: Place, within: float) -> list[Model]:
    """The models on the table that touch a place, or are within so many inches of it."""
    return list(filter(area_of(battle, place, within).holds, battle.on_table()))


def majority(models: Sequence[Model]) -> int | None:
    """The side that has more of these."""
    first, second = (sum(model.side == side for model in models) for side in (0, 1))
    return side_ahead(first, second)


def one_a_unit(models: Iterable[Model]) -> list[Model]:
    """Each lone model, and the first of each regiment."""
    firsts: dict[str, Model] = {}
    for model in models:
        firsts.setdefault(model.unit or model.id, model)
    return list(firsts.values())


def is_screen(battle: Battle, piece: Terrain) -> bool:
    return piece.traits.blocks_sight and not battle.scenario.system.enters(piece)


def screens(battle: Battle) -> list[Terrain]:
    """The pieces that block sight as a whole. Those that are entered have windows."""
    pieces = battle.terrain.values()
    return battle.remember("screens", lambda: [p for p in pieces if is_screen(battle, p)])


def screens_between(battle: Battle, a: Footprint, b: Footprint) -> list[Terrain]:
    """Those that could come between two bases."""
    reach = dist(a.at, b.at) / 2 + max(a.radius, b.radius)
    near = battle.pieces_near(between(a.at, b.at, 0.5), reach)
    return [piece for piece in near if is_screen(battle, piece)]
