"""Where an infiltrator may start. `procedures/infiltration.py` places it."""

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.words import inches
from sim.geometry.outline import Outline
from sim.geometry.room import centres_inside
from sim.systems.mordheim.sight import sight

DISTANCE = 12.0
"""It starts more than so many inches from every enemy."""


def why_not_there(battle: Battle, model: Model) -> str | None:
    enemies = battle.enemies(model.side)
    if near := model.near(DISTANCE, enemies):
        return f"It must be over {inches(DISTANCE)} from {near[0].name}"
    watcher = next((enemy for enemy in enemies if sight(battle, enemy, model).seen), None)
    return f"{watcher.name} would see it" if watcher else None


def far_enough(battle: Battle, model: Model) -> BaseGeometry:
    """The centres that are far enough from the enemy, whether he sees them or not."""
    room = centres_inside(model.footprint, Outline.box(0, 0, *battle.scenario.table), 1e-4)
    keep = DISTANCE + model.footprint.radius + 0.05
    near = [
        shapely.Point(enemy.at).buffer(keep + enemy.footprint.radius)
        for enemy in battle.enemies(model.side)
    ]
    return room.difference(shapely.union_all(near))
