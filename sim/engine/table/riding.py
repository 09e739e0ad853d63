"""What moving terrain does to whatever stands on it or in its way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import dist

from sim.engine.battle import Battle
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.queries.rulings import Engagements
from sim.engine.table.carrying import held_markers
from sim.engine.table.heights import bearer
from sim.geometry.bases import Footprint
from sim.geometry.plane import between, off_line
from sim.geometry.room import nearest_free_shift

CLEARANCE = 0.01
"""How far inside a piece, and from every other base, a model that is taken in stands."""


@dataclass
class Ride:
    """One piece before and after a move, and where that takes what is on it."""

    before: Terrain
    after: Terrain

    def carry(self, model: Model) -> Model:
        at = self.after.pose.place(self.before.pose.local(model.at))
        return model.moved(at, model.facing + self.after.pose.turn - self.before.pose.turn)

    def markers(self, battle: Battle) -> list[Marker]:
        """The loose markers wholly inside, where the move leaves them."""
        return [
            marker.moved(self.after.pose.place(self.before.pose.local(marker.at)))
            for marker in battle.markers.values()
            if not marker.carrier
            and (self.bears(marker) or not marker.z)
            and marker.footprint.wholly_in(self.before.shape)
        ]

    def bears(self, piece: Model | Marker) -> bool:
        """Whether something stands on its top, as a fighter does on a rock."""
        return bearer([self.before], piece.at, piece.z) is not None


@dataclass
class Sweep(Ride):
    """A ride, and whether the piece newly covers a base on the way."""

    covers: Callable[[Footprint], bool]
    lifted: bool = False
    """It is picked up and put down, and so touches nothing between."""

    def passes_near(self, battle: Battle) -> list[Model]:
        """The models that a straight move or a turn could touch."""
        start, end = self.before.at, self.after.at
        middle = between(start, end, 0.5)
        half_way = dist(start, end) / 2
        size = self.before.outline.radius
        found = []
        for model in battle.models.values():
            reach = size + model.footprint.radius
            if dist(model.at, middle) > reach + half_way:  # A quick test, which most fail.
                continue
            if self.lifted:
                distance = min(dist(model.at, start), dist(model.at, end))
            else:
                distance = off_line(model.at, start, end)
            if distance <= reach:
                found.append(model)
        return found


@dataclass
class Displacement:
    """Everything that a move shifts besides the terrain itself."""

    riders: dict[str, list[Model]] = field(default_factory=dict)
    """By the id of the piece that carried them."""
    taken: list[Model] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)

    @property
    def carried(self) -> list[Model]:
        return [model for riders in self.riders.values() for model in riders]

    def aboard(self, piece: Terrain) -> tuple[str, ...]:
        return tuple(model.id for model in self.riders[piece.id])


def displace(battle: Battle, *sweeps: Sweep) -> Displacement:
    """Carry the units inside, then take in those that a piece covers or a rider lands on."""
    result = Displacement({sweep.before.id: [] for sweep in sweeps})
    others = []
    for unit in _units_near(battle, sweeps):
        for sweep in sweeps:
            if _rides(sweep, unit):
                result.riders[sweep.before.id] += map(sweep.carry, unit)
                break
        else:
            if not unit[0].z:  # The ground passes beneath one that stands on something else.
                others.append(unit)

    caught = []
    for unit in others:
        if catcher := next((j for j in sweeps if _catches(j, result, unit)), None):
            caught.append((unit, catcher.after))
    if caught:
        result.taken = _take_all_in(battle, sweeps, result.carried, caught)

    for sweep in sweeps:
        result.markers += sweep.markers(battle)
    result.markers += held_markers(battle, [*result.carried, *result.taken])
    return result


def _take_all_in(
    battle: Battle,
    sweeps: Sequence[Sweep],
    carried: Sequence[Model],
    caught: Sequence[tuple[list[Model], Terrain]],
) -> list[Model]:
    """Find room for each unit in the piece that caught it, once the riders have their places."""
    terrain = battle.terrain | {sweep.after.id: sweep.after for sweep in sweeps}
    solids = [piece.footprint for piece in terrain.values() if piece.traits.impassable]
    lifted = {model.id for unit, _ in caught for model in unit}
    models = battle.models | {model.id: model for model in carried}
    solids += [m.footprint for m in models.values() if m.on_table and m.id not in lifted]
    taken = []
    while caught:
        piece = caught[0][1]
        fight = _first_fight(battle, [unit for unit, _ in caught])
        caught = [(unit, catcher) for unit, catcher in caught if unit not in fight]
        placed = _take_in(battle, fight, piece, solids)
        taken += placed
        solids += [model.footprint for model in placed]
    return taken


def _units_near(battle: Battle, sweeps: Sequence[Sweep]) -> list[list[Model]]:
    """Those that a move could touch."""
    ids = {model.id for sweep in sweeps for model in sweep.passes_near(battle)}
    near = [model for model in battle.models.values() if model.id in ids and model.on_table]
    units = battle.units() if any(model.unit for model in near) else [[model] for model in near]
    return [unit for unit in units if any(m.id in ids for m in unit)]


def _rides(sweep: Sweep, unit: Sequence[Model]) -> bool:
    if unit[0].z:
        return sweep.bears(unit[0])
    shape = sweep.before.shape
    return shape.near(unit[0].at, 0) and all(model.footprint.deep_in(shape) for model in unit)


def _catches(sweep: Sweep, result: Displacement, unit: Sequence[Model]) -> bool:
    riders = result.riders[sweep.before.id]
    for model in unit:
        base = model.footprint
        under = riders and sweep.after.shape.near(base.at, base.radius)
        if sweep.covers(base) or (under and any(r.footprint.overlaps(base) for r in riders)):
            return True
    return False


def _first_fight(battle: Battle, units: Sequence[list[Model]]) -> list[list[Model]]:
    """The first of some units, and each of the others that a chain of fights joins to it."""
    fight = [units[0]]
    for unit in fight:
        foes = battle.gather(Engagements(unit[0]))
        for other in units:
            if (other[0].unit or other[0].id) in foes and other not in fight:
                fight.append(other)
    return fight


def _take_in(
    battle: Battle, units: Sequence[Sequence[Model]], piece: Terrain, solids: Sequence[Footprint]
) -> list[Model]:
    """Units that are fighting each other move as one, and so keep their contact."""
    bodies = [Footprint.hull([model.footprint for model in unit]) for unit in units]
    table = battle.scenario.table
    east, north = (
        nearest_free_shift(bodies, table, solids, inside=piece.shape, clearance=CLEARANCE)
        or nearest_free_shift(bodies, table, solids, clearance=CLEARANCE)
        or (0.0, 0.0)
    )
    models = [model for unit in units for model in unit]
    return [model.moved((model.at[0] + east, model.at[1] + north)) for model in models]
