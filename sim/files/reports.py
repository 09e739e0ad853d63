"""The JSON that scripts rely on: tables and traces."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sim.engine.battle import Battle
from sim.engine.parts import Piece
from sim.files.writing import replacing


def table_json(battle: Battle) -> dict[str, Any]:
    """Only what stands on the table."""
    return {
        "size": [_number(side) for side in battle.scenario.table],
        "terrain": [
            {
                "id": piece.id,
                "name": piece.name,
                "kind": piece.kind,
                "type": piece.type or None,
                "outline": [[_number(x), _number(y)] for x, y in piece.shape.points],
                "turned": _number(piece.pose.turn),
            }
            for piece in battle.terrain.values()
        ],
        "models": [
            {
                "id": model.id,
                "name": model.name,
                "side": model.side,
                "unit": model.unit,
                "at": [_number(n) for n in model.at],
                "z": _number(model.z),
                "facing": _number(model.facing),
                "shape": model.base.shape,
                "base": [_number(model.base.width), _number(model.base.depth)],
            }
            for model in battle.on_table()
        ],
        "markers": [
            {"id": m.id, "kind": m.kind, "at": [_number(n) for n in m.at], "carrier": m.carrier}
            for m in battle.markers.values()
        ],
    }


def trace(battle: Battle) -> Iterator[dict[str, Any]]:
    """One line for each event, with the table on the first and whenever it changed."""
    replay = Battle(battle.scenario, battle.dice)
    shown = None
    for event in battle.events:
        replay.apply(event)
        line: dict[str, Any] = {
            "event": event.kind,
            "text": event.text,
            "round": replay.clock.round,
            "side": event.side,
            "dice": [_number(value) for roll in event.dice for value in roll.values],
            "rules": list(event.rules),
        }
        if event.why:
            line["why"] = event.why
        if event.because:
            line["because"] = list(event.because)
        if event.scores:
            line["scores"] = {name: points for name, *points in event.scores.rows}
        touched = any(isinstance(change.after or change.before, Piece) for change in event.changes)
        if (touched or shown is None) and (table := table_json(replay)) != shown:
            line["table"] = shown = table
        yield line


def write_trace(path: Path, battle: Battle) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(line) + "\n" for line in trace(battle))


def _number(value: float) -> float:
    value = round(value, 9)
    return int(value) if value == int(value) else value
