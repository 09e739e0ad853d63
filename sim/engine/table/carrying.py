"""Markers in a model's hands, in any game: relics, treasure and a mission's tokens.

Each rule says when one may be picked up, and where a dropped one may lie.
"""

from collections.abc import Iterable, Sequence

from sim.engine.battle import Battle
from sim.engine.parts import Marker, Model
from sim.geometry.plane import Size, tidy

BURDENED = "burdened"
"""The mark of a model that moves at half speed for its load."""


def carried_by(battle: Battle, model: Model) -> list[Marker]:
    return [marker for marker in battle.markers.values() if marker.carrier == model.id]


def pick_up(battle: Battle, model: Model, marker: Marker, rules: Iterable[str] = ()) -> None:
    taken = held_by(model, marker, battle.scenario.table)
    text = f"{model.name} picks up {marker.name}."
    battle.record("pick-up", text, taken, side=model.side, rules=rules)


def drop(
    battle: Battle, carrier: Model, marker: Marker, rules: Iterable[str] = (), text: str = ""
) -> None:
    """`marker` is where it is to lie. `text` takes the place of the usual sentence."""
    text = text or f"{carrier.name} drops {marker.name}."
    battle.record("drop", text, marker.but(carrier=None), side=carrier.side, rules=rules)


def held_markers(battle: Battle, moved: Sequence[Model]) -> list[Marker]:
    """The markers that these models carry, brought to where the models now stand."""
    carriers = {model.id: model for model in moved}
    return [
        held_by(carriers[marker.carrier], marker, battle.scenario.table)
        for marker in battle.markers.values()
        if marker.carrier in carriers
    ]


def held_by(carrier: Model, marker: Marker, table: Size) -> Marker:
    """A marker on its carrier's centre, or as near to it as stays on the table."""
    half_width = marker.base.width / 2
    half_depth = marker.base.depth / 2
    x = min(max(carrier.at[0], half_width), table[0] - half_width)
    y = min(max(carrier.at[1], half_depth), table[1] - half_depth)
    return marker.but(carrier=carrier.id, at=tidy((x, y)), z=carrier.z)
