"""From the parts of a scenario file that make a mission, to the rule that plays it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from typing import Any, TypeVar, cast

from sim.engine.errors import BadInput
from sim.engine.parts import Marker, Terrain
from sim.engine.rule import Scenario, System
from sim.engine.table.places import same_name
from sim.engine.words import spelt, spoken
from sim.files.scenario_format import ScenarioFile
from sim.rules.missions.checks import known_names
from sim.rules.missions.format import ANY, DICE, WHO, Ending, Handling, Seat, SetUp
from sim.rules.missions.plan import layout
from sim.rules.missions.rule import Mission

T = TypeVar("T")


def _part_of(kind: type[T], entry: object) -> T:
    """The keys of an entry that it has from one of its bases."""
    base: Any = kind
    return kind(**{field.name: getattr(entry, field.name) for field in fields(base)})


def _in_our_spelling(entry: T, system: System) -> T:
    """With `Fewer Models` as `fewer-models`, and so for each word that is not the file's own."""
    words = *WHO, DICE, ANY, *system.sorts, *system.deeds

    def ours(name: str) -> str:
        return next((word for word in words if same_name(word, name)), name)

    given: Any = entry
    changes = {
        field.name: tuple(map(ours, value)) if isinstance(value, tuple) else ours(value)
        for field in fields(given)
        if field.metadata.get("picks") in ("who", "sort", "deed")
        if (value := getattr(given, field.name))
    }
    return cast(T, replace(given, **changes))


def mission_in(
    file: ScenarioFile, system: System, terrain: Sequence[Terrain], markers: Sequence[Marker]
) -> Mission | None:
    """None if the file has no part of one."""
    seats = tuple(_part_of(Seat, force) for force in file.forces)
    handlings = {
        marker.id: _in_our_spelling(handling, system)
        for marker, entry in zip(markers, file.markers, strict=True)
        if (handling := _part_of(Handling, entry)) != Handling()
    }
    lists = file.zones, file.goals, file.tokens, file.reserves, handlings
    usual = (file.set_up, file.ending) == (SetUp(), Ending()) and set(seats) <= {Seat()}
    if usual and not any(lists):
        return None
    names = {piece.id: piece.name for piece in (*terrain, *markers)}
    for number, zone in enumerate(file.zones, 1):
        if zone.id in names:
            raise BadInput(
                f"zones[{number}] ({zone.id}): this id is used twice. Give each its own."
            )
        if not zone.outline.on_table(file.table):
            raise BadInput(f"zones[{number}] ({zone.id}): it lies off the table. Move it on.")
        names[zone.id] = zone.name or spoken(zone.id)
    return Mission(
        seats=seats,
        zones=file.zones,
        goals=tuple(_in_our_spelling(goal, system) for goal in file.goals),
        tokens=tuple(_in_our_spelling(tokens, system) for tokens in file.tokens),
        markers=handlings,
        reserves=file.reserves,
        set_up=_in_our_spelling(file.set_up, system),
        ending=file.ending,
        names=names,
        game=system,
    )


def names_for(scenario: Scenario, kind: str) -> list[str]:
    """What a mission's fields of one kind may name: `place`, `role`, `who`, `sort` or `deed`."""
    return known_names(scenario, layout(scenario))[kind]


def in_words(scenario: Scenario) -> Mapping[str, str]:
    """A mission's sentences, by clause: `goal.1`, and so on."""
    return layout(scenario).clauses


def handling_keys(scenario: Scenario, marker: Marker) -> dict[str, Any]:
    """What its entry in a file must say, for a marker to be handled as it is now."""
    given = asdict(layout(scenario).markers.get(marker.id, Handling()))
    return {
        spelt(key): list(value) if isinstance(value, tuple) else value
        for key, value in given.items()
        if value
    }
