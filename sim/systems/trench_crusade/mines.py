"""MINED: a marker of kind `mine` goes off under the first model to touch it."""

import shapely

from sim.engine.battle import Battle
from sim.engine.parts import Marker, Model
from sim.geometry.legs import Route, first_stretch, level_length
from sim.geometry.plane import EPS
from sim.systems.trench_crusade.injuries import Hit, injure
from sim.systems.trench_crusade.troops import soldier

MINE = "mine"
BLAST = Hit(draws_blood=("shrapnel",))


def mines_for(battle: Battle, model: Model) -> list[Marker]:
    """Those that would go off under it."""
    mines = [marker for marker in battle.markers.values() if marker.kind == MINE]
    return mines if mines and not soldier(model).negates("mined") else []


def mines_on(battle: Battle, model: Model, route: Route) -> list[tuple[float, Marker]]:
    """Each that a route touches, and after how many inches."""
    met = []
    for mine in mines_for(battle, model):
        passings = _passings(model, route, mine)
        touchings = [far for far in passings if abs(_height(route, far) - mine.z) <= EPS]
        if touchings:
            met.append((min(touchings), mine))
    return met


def _passings(model: Model, route: Route, mine: Marker) -> list[float]:
    """The inches after which its base meets or leaves a mine, as seen from above."""
    touching = mine.footprint.offset(model.footprint.half_width + EPS)
    if soldier(model).flags.flying:  # It touches only where it lands.
        return [level_length(route)] if touching.covers(shapely.Point(route[-1][:2])) else []
    path = shapely.LineString([spot[:2] for spot in (route[0], *route)])
    return [path.project(shapely.Point(at)) for at in shapely.get_coordinates(path & touching)]


def _height(route: Route, far: float) -> float:
    if far < level_length(route) - EPS:
        route = first_stretch(route, far)
    return route[-1][2]


async def detonate(battle: Battle, id: str, mine: Marker) -> None:
    model = battle.models[id]
    text = f"{model.name} sets off {mine.name}."
    battle.record("danger", text, removed=[mine], side=model.side)
    await injure(battle, id, BLAST)
