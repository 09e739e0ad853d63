"""Any position in a game, as the data of a scenario that starts there."""

from collections.abc import Iterator
from copy import deepcopy

from sim.engine.battle import Battle
from sim.engine.errors import BadInput, Refused
from sim.engine.game import Game
from sim.engine.history import Bookmark
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.rule import Scenario
from sim.engine.starting import Memory
from sim.engine.study import is_study
from sim.engine.table.heights import surfaces
from sim.engine.table.layout import PlaceTerrain
from sim.files import starts
from sim.files.drafts import entries
from sim.files.features import written_parts
from sim.files.missions import handling_keys
from sim.files.rewriting import Data
from sim.files.scenarios import read_scenario
from sim.files.shapes import EXACT, Shift, corners, figure, pair
from sim.geometry.bases import Base
from sim.geometry.plane import MM, Pose


def position(game: Game, events: int | None = None) -> Data:
    """As the action began that was under way after so many events; by default, the present one."""
    events = len(game.battle.events) if events is None else max(1, events)
    marks = [mark for mark in game.bookmarks if mark.events <= events]
    data = _position_at(game, marks[-1])
    if game.over and marks[-1] is game.bookmarks[-1] and not _could_start_a_game(data):
        return _position_at(game, marks[-2])
    return data


def _could_start_a_game(data: Data) -> bool:
    """A finished game's table starts a new one, unless play has taken what its rules need."""
    try:
        read_scenario(deepcopy(data))
    except BadInput:
        return False
    return True


def _position_at(game: Game, mark: Bookmark) -> Data:
    battle = game.battle.copy()
    while len(battle.events) > mark.events:
        battle.revert()
    scenario = battle.scenario
    data = deepcopy(dict(scenario.source))
    data.pop("start", None)
    if any(isinstance(step, PlaceTerrain) for step in mark.agenda):
        raise Refused("Finish laying the terrain first")
    when = f"round {battle.clock.round}" if battle.clock.round else "set up"
    data |= {"name": f"{scenario.name}, {when}", "layout": "file"}
    data["terrain"] = [_terrain(scenario, piece) for piece in battle.terrain.values()]
    data["markers"] = [_marker(battle, marker) for marker in battle.markers.values()]
    if is_study(scenario):
        data["pieces"] = [entry for unit in battle.units() for entry in _pieces(unit)]
    else:
        data["start"] = {"swap": True} if scenario.swapped else {}
        own = starts.mustered(scenario)
        going_on = bool(mark.agenda) and not battle.result
        data["start"]["models"] = [
            placing(model, own.get(model.id, model), EXACT)
            for model in battle.on_table()
            if going_on or model.id in own
        ]
        if going_on:
            battle.agenda = mark.agenda[1:] if mark.stop else mark.agenda
            data["start"]["memory"] = starts.pack(_memory(battle))
    return {key: value for key, value in data.items() if value != []}


def placing(model: Model, mustered: Model, places: int) -> Data:
    entry: Data = {"id": model.id, "at": pair(model.at, places)}
    entry |= {"facing": figure(model.facing, places)} if model.facing else {}
    entry |= {"z": figure(model.z, EXACT)} if model.z else {}
    return entry | ({"wounds": max(0, model.wounds)} if model.wounds != mustered.wounds else {})


def base_words(base: Base) -> str:
    width, depth = figure(base.width / MM, 6), figure(base.depth / MM, 6)
    if base.shape == "round":
        return f"{width}mm"
    return f"{width}x{depth}mm" + " oval" * (base.shape == "oval")


def _memory(battle: Battle) -> Memory:
    return Memory(
        starts.in_force(battle.scenario),
        tuple(starts.mustered(battle.scenario).values()),
        tuple(battle.models.values()),
        tuple(battle.markers.values()),
        {piece.id: piece.marks for piece in battle.terrain.values() if piece.marks},
        tuple(battle.states.values()),
        battle.agenda,
    )


def _terrain(scenario: Scenario, piece: Terrain) -> Data:
    entry: Data = {"id": piece.id, "name": piece.name, "kind": piece.kind}
    entry |= {"type": piece.type} if piece.type else {}
    for first, written in zip(scenario.terrain, entries(scenario.source, "terrain"), strict=False):
        if (first.id, first.outline, first.parts) == (piece.id, piece.outline, piece.parts):
            kept = {key: value for key, value in written.items() if key != "type"} | entry
            if first.pose == piece.pose:
                return kept
            turned = piece.pose.turn - first.pose.turn
            return Shift(first.at, piece.at, turned).entry(kept, EXACT)
    entry["outline"] = corners(piece.shape.points, EXACT)
    if piece.parts:
        entry["parts"] = written_parts(piece)
    return entry


def _marker(battle: Battle, marker: Marker) -> Data:
    entry: Data = {"id": marker.id, "name": marker.name, "kind": marker.kind}
    if not marker.z and any(surfaces(battle.terrain.values(), marker.at)):
        entry["under"] = True
    entry |= handling_keys(battle.scenario, marker)
    return entry | {"at": pair(marker.at, EXACT), "base": base_words(marker.base)}


def _pieces(unit: list[Model]) -> Iterator[Data]:
    """A block that is still a whole rectangle, or else its bases one by one."""
    first = unit[0]
    pose = Pose(unit[0].at, unit[0].facing)
    spots = [pose.local(model.at) for model in unit]
    files = len({round(x / first.base.width) for x, _ in spots})
    ranks = len({round(y / first.base.depth) for _, y in spots})
    whole = len(unit) > 1 and files * ranks == len(unit)
    for model in unit[:1] if whole else unit:
        entry: Data = {"id": model.id, "name": model.name, "at": pair(model.at, EXACT)}
        entry |= {"base": base_words(model.base), "side": model.side or 0}
        entry |= {"facing": figure(model.facing, EXACT)} if model.facing else {}
        if whole:
            x, y = (sum(axis) / len(unit) for axis in zip(*(m.at for m in unit), strict=True))
            entry |= {"id": model.unit, "at": pair((x, y), EXACT), "files": files, "ranks": ranks}
        yield entry
