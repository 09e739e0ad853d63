"""Where an infiltrator starts: as near its job as it dares."""

from collections.abc import Iterator

import numpy as np

from sim.engine.offers import Answer
from sim.players.choice import Choice
from sim.players.destinations import destination
from sim.players.games.mordheim.enemies import enemies_of
from sim.players.games.mordheim.fighters import longest
from sim.players.jobs import inches_to
from sim.players.view import View
from sim.systems.mordheim.infiltration import DISTANCE
from sim.systems.mordheim.warriors import warrior

SPACING = 2.0
"""Inches between the spots that are tried."""
TRIED = 150
WORTH_MOVING = 3.0
HELP = 3
"""With no errand, it goes no further ahead than its friends can walk in so many turns."""


def infiltrations(view: View) -> Iterator[Choice]:
    """Only the rules know which spots are out of sight, so the best are offered in turn."""
    battle = view.battle
    width, depth = battle.scenario.table
    xs, ys = np.arange(1, width, SPACING), np.arange(1, depth, SPACING)
    grid = (xs[:, None] + 1j * ys).ravel()
    enemies = enemies_of(battle, view.side)
    keep = np.maximum(DISTANCE, enemies.charges) + enemies.radii + 1
    grid = grid[(np.abs(grid[:, None] - enemies.centres) > keep).all(axis=1)]
    for swamp in battle.pieces("swamp"):
        grid = grid[[not swamp.shape.holds((at.real, at.imag)) for at in grid.tolist()]]
    for id in view.decision.models:
        model = battle.models[id]
        profile = warrior(battle.models[id])
        if not (to := destination(view, model)):
            continue
        spots = grid
        if not to.goal:
            ahead = HELP * profile.stats.m + (longest(profile).range / 4 if profile.missiles else 0)
            spots = grid[np.abs(grid - complex(*model.at)) <= ahead]
        points = [(at.real, at.imag) for at in spots.tolist()]
        left = {point: round(inches_to(to.area, point), 9) for point in points}
        most = inches_to(to.area, model.at) - WORTH_MOVING
        for point in sorted((p for p in points if left[p] < most), key=left.__getitem__)[:TRIED]:
            yield Choice(Answer("infiltrate", id, (point,)), 0.0, to.reason)
