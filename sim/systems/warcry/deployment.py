"""Bringing each battle group onto the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.offers import Place
from sim.engine.parts import RESERVE, Model
from sim.engine.queries.display import Zone, Zones
from sim.engine.queries.rulings import DeployZone, KeepClear
from sim.engine.saved import saved
from sim.engine.table.deploying import rearrange, stand_offer
from sim.engine.table.heights import spot_of, stood
from sim.engine.words import inches
from sim.geometry.bases import Footprint
from sim.geometry.plane import EPS, Floats, Point, along, bearing_to, between, off_line
from sim.systems.warcry.fighters import Group, fighter
from sim.systems.warcry.measuring import course_of
from sim.systems.warcry.options import options
from sim.systems.warcry.state import Standings


@dataclass(frozen=True)
class OnMap:
    """A group deploys at a point, or along the edge from there `to` another."""

    at: Point
    to: Point | None = None
    round: int = 1


MAP_WIDTH = 30
MAP_DEPTH = 22

# Warcry, "Set-up": the southern side's, from the south-west corner. The enemy's are opposite.
MAPS = {
    "first-blood": {
        Group.DAGGER: OnMap((24, 11)),
        Group.SHIELD: OnMap((30, 0), to=(30, 22), round=2),
        Group.HAMMER: OnMap((15, 0)),
    },
    "bloodbath": {
        Group.DAGGER: OnMap((15, 5)),
        Group.SHIELD: OnMap((22, 6)),
        Group.HAMMER: OnMap((0, 11), round=2),
    },
}

SLIM_ZONE = 1.6
"""How deep an edge's zone is drawn once the fight is on, when it would only be in the way."""
FINE_GRID = 0.35
COARSE_STEPS = 60
"""Spots are tried on a fine grid near a group's point, and then coarsely over the whole table."""
OUTSIDE = 1000
"""Puts every spot that is out of a group's reach after those within it."""


@dataclass(frozen=True)
class DeploymentPoint:
    """A deployment point, or the edge between two."""

    ends: tuple[Point, Point]
    reach: float
    round: int

    @cached_property
    def line(self) -> BaseGeometry:
        return shapely.MultiPoint(self.ends).convex_hull

    @property
    def is_edge(self) -> bool:
        return self.ends[0] != self.ends[1]

    def title(self, group: Group) -> str:
        """As on the printed maps: `Shield, R2` arrives in round 2."""
        return f"{group}, R{self.round}" if self.round > 1 else str(group)

    def off(self, points: Floats) -> Floats:
        """How far each point is from it. An edge runs along a side of the table."""
        nearest = points.clip(np.min(self.ends, axis=0), np.max(self.ends, axis=0))
        return np.asarray(np.hypot(*(points - nearest).T))

    def holds(self, base: Footprint) -> bool:
        return off_line(base.at, *self.ends) + base.radius <= self.reach + EPS


def deployment_point(battle: Battle, side: int, group: Group) -> DeploymentPoint:
    rules = options(battle)
    printed = MAPS[rules.map][group]
    width, depth = battle.scenario.table

    def on_table(point: Point) -> Point:
        x, y = point
        if not battle.scenario.starts_south(side):
            x, y = MAP_WIDTH - x, MAP_DEPTH - y
        return x * width / MAP_WIDTH, y * depth / MAP_DEPTH

    ends = on_table(printed.at), on_table(printed.to or printed.at)
    return DeploymentPoint(ends, rules.deploy_within, printed.round)


def members(battle: Battle, side: int, group: Group) -> list[Model]:
    return [model for model in battle.force(side) if fighter(model).group == group]


def keep_clear(battle: Battle, _: KeepClear) -> Iterator[Footprint]:
    for spot in (deployment_point(battle, side, group) for side in (0, 1) for group in Group):
        if not spot.is_edge:
            yield Footprint(spot.ends[0], spot.reach)


def zones(battle: Battle, _: Zones) -> Iterator[Zone]:
    if battle.gather(DeployZone(0)):  # A mission draws its own.
        return
    table = shapely.box(0, 0, *battle.scenario.table)
    has_begun = battle.clock.round > 0
    for side in (0, 1):
        for group in Group:
            if has_begun and all(model.where != RESERVE for model in members(battle, side, group)):
                continue
            spot = deployment_point(battle, side, group)
            label = spot.title(group)
            reach = spot.reach
            if has_begun and spot.is_edge:
                label = f"Round {spot.round}"
                reach = min(reach, SLIM_ZONE)
            yield Zone(spot.line.buffer(reach, 12) & table, label, side=side)


def nearest_footing(battle: Battle, model: Model, spots: Floats, order: Floats) -> Model | None:
    """The model on the first spot, in this order, that has room for it."""
    course = course_of(battle, model)
    for row in np.argsort(order.round(6), kind="stable").tolist():
        if course.footing(spot := spots[row].tolist()).stands:
            return stood(model, spot)
    return None


def floor_grid(battle: Battle, centre: Point, reach: float, step: float) -> Floats:
    steps = np.arange(-int(reach / step), int(reach / step) + 1) * step
    width, depth = battle.scenario.table
    x, y = centre[0] + steps, centre[1] + steps
    x, y = x[(x > 0) & (x < width)], y[(y > 0) & (y < depth)]
    grid = np.zeros((len(y), len(x), 3))
    grid[..., 0] = x
    grid[..., 1] = y[:, None]
    return grid.reshape(-1, 3)


def _draw_up(battle: Battle, models: Sequence[Model], spot: DeploymentPoint) -> list[Model]:
    """Facing the middle of the table, or, with no room left, as near as can be."""
    trial = battle.seen_by(0)
    placed = []
    width, depth = table = battle.scenario.table
    ahead = bearing_to(between(*spot.ends, 0.5), (width / 2, depth / 2))
    for n, model in enumerate(models):
        # Along an edge, they split between its two halves.
        share = 0.75 if n % 2 else 0.25
        home = between(*spot.ends, share if len(models) > 1 else 0.5)
        front = along(home, ahead, spot.reach)
        for reach, step in ((spot.reach, FINE_GRID), (max(table), max(table) / COARSE_STEPS)):
            grid = floor_grid(battle, home, reach, step)
            outside = np.maximum(spot.off(grid[:, :2]) + model.footprint.radius - spot.reach, 0)
            order = np.hypot(*(grid[:, :2] - front).T) + OUTSIDE * (outside > 0) + OUTSIDE * outside
            if found := nearest_footing(trial, model, grid, order):
                placed.append(found)
                trial.note("", found)
                break
    return placed


@saved("warcry.reserves")
class ReservePhase(Step):
    async def run(self, battle: Battle) -> None:
        if battle.gather(DeployZone(0)):  # A mission says who arrives.
            return
        first = battle.state(Standings).initiative
        battle.then(*(Arrive(side, group) for side in (first, 1 - first) for group in Group))


@saved("warcry.arrive")
class Arrive(Step):
    side: int
    group: Group

    async def run(self, battle: Battle) -> None:
        spot = deployment_point(battle, self.side, self.group)
        waiting = [m for m in members(battle, self.side, self.group) if m.where == RESERVE]
        is_due = spot.round <= max(battle.clock.round, 1)
        if is_due and (placed := _draw_up(battle, waiting, spot)):
            text = f"{battle.scenario.side_name(self.side)} deploy their {self.group}."
            battle.record("deploy", text, *placed, side=self.side)
            battle.then(Adjust(self.side, self.group, tuple(model.id for model in placed)))


@saved("warcry.adjust")
class Adjust(Step):
    side: int
    group: Group
    models: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        spot = deployment_point(battle, self.side, self.group)
        models = [battle.models[id] for id in self.models if battle.models[id].on_table]
        outside = [model for model in models if not spot.holds(model.footprint)]
        prompt = f"Drag the fighters of your {self.group} about, if you wish"
        place = partial(_place, battle, spot=spot)
        if await rearrange(battle, self.side, prompt, models, place, stuck=outside):
            battle.then(self)


def _place(battle: Battle, model: Model, spot: DeploymentPoint) -> Place[Model]:
    radius = model.footprint.radius

    def centres() -> BaseGeometry:
        width, depth = battle.scenario.table
        margin = radius + 1e-4
        table = shapely.box(margin, margin, width - margin, depth - margin)
        return spot.line.buffer(spot.reach - margin, 24) & table

    def why_not(placed: Model) -> str | None:
        if not spot.holds(Footprint(placed.at, radius)):
            return f"It must be wholly within {inches(spot.reach)} of where its group deploys"
        seen = course_of(battle, model).footing(spot_of(placed))
        return None if seen.free else f"There is no room: {seen.blocker} is in the way"

    return stand_offer(battle, model, centres, why_not)
