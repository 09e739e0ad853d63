"""Whether anybody could ever get to a place."""

import math
from dataclasses import replace

from sim.engine.battle import Battle
from sim.engine.goals import Area
from sim.engine.parts import Model
from sim.engine.queries.rulings import DeployZone
from sim.engine.table.heights import building_at, entered, stood
from sim.engine.table.walking import course_for, street_map
from sim.geometry.climbs import Reach
from sim.geometry.gaits import Gait
from sim.geometry.legs import Spot

NIMBLE = Gait(walls="tested", vault=1.0)
"""The most that any game allows a model without wings."""
DETOUR = 24.0
"""How much longer than the straight line a climber's way may be."""
SLACK = 0.05
"""The map keeps a little further from walls than a model must."""


def can_reach(battle: Battle, side: int, area: Area) -> bool:
    """On foot, for the side's smallest base."""
    if not entered(battle) and building_at(battle, area.ground.at):
        return True  # A regiment can garrison it.
    model = min(battle.force(side), key=lambda each: each.footprint.half_width)
    streets = street_map(battle, model, NIMBLE)
    start = _start(battle, side, model)
    near = replace(area, within=area.within + SLACK)
    ends = [end for end in streets.nearest_to(area.ground) if near.holds(stood(model, end))]
    if any(streets.way(start, end) for end in ends):
        return True
    # The map has no way over a wall, which a climber may have.
    start = streets.entry(start)
    course = course_for(battle, stood(model, start), NIMBLE)
    reaches = (Reach(course, start, math.dist(start, end) + DETOUR, False).to(end) for end in ends)
    return any(reaches)


def _start(battle: Battle, side: int, model: Model) -> Spot:
    """Where one of the side's models is, or a corner of its zone, or a corner of the table."""
    if on_table := battle.side(side):
        return (*on_table[0].at, 0.0)
    if zones := battle.gather(DeployZone(side)):
        return (*zones[-1].outline.points[0], 0.0)
    return model.footprint.radius, model.footprint.radius, 0.0
