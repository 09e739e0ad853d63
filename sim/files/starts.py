"""`[start]`: models that begin on the table, and what a saved position remembers."""

import base64
import json
import textwrap
import zlib
from dataclasses import dataclass, fields, replace
from typing import Any

from sim.engine.battle import Step
from sim.engine.errors import BadInput
from sim.engine.parts import CASUALTY, Marker, Model
from sim.engine.rule import Inches, Scenario, option
from sim.engine.starting import Memory, TakeUp
from sim.engine.table.carrying import held_by
from sim.engine.words import suggest
from sim.files.codec import Decoder, Encoder
from sim.geometry.plane import Point, Size
from sim.rules.missions.plan import Layout

LARGEST_MEMORY = 8 << 20


@dataclass(frozen=True)
class Placing:
    id: str
    at: Point
    facing: float = option(0.0, "Degrees clockwise from north")
    z: Inches = option(0.0, "How high it stands", least=0, most=48)
    wounds: int | None = option(None, "Wounds left, if not all", least=0, most=1000)


@dataclass(frozen=True)
class Start:
    models: tuple[Placing, ...] = ()
    swap: bool = False
    """Whether the edges were swapped when these models were placed."""
    memory: tuple[str, ...] = ()


def pack(memory: Memory) -> list[str]:
    encoder = Encoder()
    encoder.encode(memory)
    packed = base64.b64encode(zlib.compress(json.dumps(encoder.rows).encode()))
    return textwrap.wrap(packed.decode(), 94)


def _unpack(lines: tuple[str, ...]) -> Memory:
    try:
        text = zlib.decompressobj().decompress(base64.b64decode("".join(lines)), LARGEST_MEMORY)
        rows = json.loads(text)
        memory = Decoder(rows).decode({"@": len(rows) - 1})
    except (BadInput, ValueError, TypeError, AttributeError, RecursionError, zlib.error):
        memory = None
    if not isinstance(memory, Memory):
        raise BadInput("start.memory: it is damaged. Remove it, to start at round 1.")
    return memory


def in_force(scenario: Scenario) -> tuple[str, ...]:
    tables = (table.id for rule in scenario.rules for table in getattr(rule, "tables", ()))
    # A mission has no line of its own in a file, and goes with the last marker that it handles.
    ids = (rule.id for rule in scenario.rules if not isinstance(rule, Layout))
    return (scenario.system.id, *sorted(ids), *tables)


def mustered(scenario: Scenario) -> dict[str, Model]:
    return {model.id: model for force in scenario.forces for model in force.models}


def started(scenario: Scenario, start: Start) -> Scenario:
    """The scenario with its models placed, and its memory if it has one."""
    if not start.models and not start.memory:
        return scenario
    if scenario.layout != "file":
        raise BadInput(
            'layout: models are placed on this terrain, so it must be "file". Change it, or remove '
            "[start]."
        )
    if scenario.swapped != start.swap:
        raise BadInput(
            "swap: the models are placed, so the sides cannot change edges. Remove [start], or "
            "play without swapping."
        )
    own = mustered(scenario)
    memory = _unpack(start.memory) if start.memory else None
    if memory and (memory.rules, [m.id for m in memory.mustered]) != (in_force(scenario), [*own]):
        raise BadInput(
            "start.memory: the rules or the forces have changed since this position was saved. "
            "Remove it, to start at round 1 with the models where they stand."
        )
    memory = memory and _recall(memory, own)
    before = own | {model.id: model for model in (memory.models if memory else ())}
    models = {id: m.but(where=CASUALTY) if m.on_table else m for id, m in before.items()}
    for n, placing in enumerate(start.models, 1):
        if placing.id not in models:
            mend = suggest(placing.id, list(models)[:40])
            raise BadInput(f"start.models[{n}].id: no model is {placing.id!r}. {mend}")
        if (model := models[placing.id]).on_table:
            raise BadInput(f"start.models[{n}].id: {model.id!r} is placed twice. Keep one.")
        wounds = own.get(model.id, model).wounds if placing.wounds is None else placing.wounds
        if not (before[model.id].on_table and model.wounds <= 0):
            wounds = max(wounds, 1)  # Only play can leave a model on the table with none.
        models[model.id] = model.moved(placing.at, placing.facing).but(z=placing.z, wounds=wounds)
    scenario = replace(scenario, placed=tuple(m for m in models.values() if m != own.get(m.id)))
    if not memory:
        return scenario
    moved = [
        id
        for id, model in before.items()
        if model.on_table and (model.at, True) != (models[id].at, models[id].on_table)
    ]
    steps: tuple[Step, ...] = (TakeUp(tuple(moved)),) if moved else ()
    return replace(
        scenario,
        terrain=tuple(p.but(marks=memory.terrain.get(p.id, {})) for p in scenario.terrain),
        markers=tuple(_carried(m, memory, models, scenario.table) for m in scenario.markers),
        states=memory.states,
        agenda=(*steps, *memory.agenda),
    )


def _recall(memory: Memory, own: dict[str, Model]) -> Memory:
    """With today's stat lines, names and bases wherever it holds the old ones."""
    was = {model.id: model for model in memory.mustered}
    edits = [(m.profile, own[id].profile) for id, m in was.items() if m.profile != own[id].profile]

    def renewed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(renewed, value))
        return next((new for old, new in edits if old == value), value)

    def model(model: Model) -> Model:
        old = was.get(model.id, model)
        new = own.get(model.id, model)
        keys = (
            key
            for key in ("name", "base", "initial", "look")
            if getattr(old, key) != getattr(new, key)
        )
        return model.but(profile=renewed(model.profile), **{k: getattr(new, k) for k in keys})

    states = (
        part.but(**{field.name: renewed(getattr(part, field.name)) for field in fields(part)})
        for part in memory.states
    )
    return replace(memory, models=tuple(map(model, memory.models)), states=tuple(states))


def _carried(marker: Marker, memory: Memory, models: dict[str, Model], table: Size) -> Marker:
    was = next((other for other in memory.markers if other.id == marker.id), marker)
    marker = marker.but(marks=was.marks, z=was.z if was.at == marker.at else marker.z)
    carrier = models.get(was.carrier or "")
    if carrier and carrier.on_table:
        return held_by(carrier, marker, table)
    return marker
