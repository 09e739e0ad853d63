"""Where a unit is bound, whom it means to fight, and the way round what stands between."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sim.engine.goals import Leave, Reach
from sim.geometry.blocks import Block, Face, swerve
from sim.geometry.plane import Floats, Point, bearing_to, off_line
from sim.players import jobs
from sim.players.destinations import MOST_WORTH, Destination, destination, middle_of
from sim.players.games.regiments.blocks import Blocks, crossings
from sim.players.games.regiments.combats import charge_worth
from sim.players.games.regiments.ground import terrain_losses
from sim.players.games.regiments.sheltering import building_to_make_for
from sim.players.games.regiments.worths import Worths, main_missile
from sim.systems.regiments import field
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.units import Regiment, models_of

QUARRIES = 3
"""How many of the nearest enemies are weighed as one to fight."""


def destination_of(worths: Worths, unit: Regiment) -> Destination | None:
    """Where its job takes a unit, unless that job is to fight."""
    view = worths.view
    if to := building_to_make_for(worths, unit):
        return to
    carriers = {marker.carrier for marker in view.battle.markers.values()}
    models = models_of(view.battle, unit)
    model = next((m for m in models if m.id in carriers), view.battle.models[unit.ensign])
    if view.job(model)[0] in (jobs.HUNT, jobs.MASS, jobs.SHOOT) and model.id not in carriers:
        return None
    to = destination(view, model)
    if to and isinstance(to.goal, Reach | Leave):  # Each of its models counts.
        return replace(to, worth=min(to.worth * unit.size, MOST_WORTH * view.weights.mission))
    if to and not to.goal:
        return replace(to, worth=to.worth * view.weights.escorting * worths.worth(unit))
    return to


def apart(a: Block, b: Block) -> float:
    """Nearly the gap, at a fraction of the cost."""
    return a.distance(b.nearest(a.nearest(b.centre)))


def enemy_to_fight(worths: Worths, unit: Regiment, busy: bool) -> tuple[Regiment, float] | None:
    """The enemy that it would best make for, and what charging that one would be worth.

    One that is `busy` on an errand, or has missiles, only minds the nearest.
    """
    battle = worths.battle
    weights = worths.weights
    block = unit.block
    start = block.centre
    if worths.view.job(battle.models[unit.ensign])[0] == jobs.MASS:
        start = middle_of([battle.models[each.ensign] for each in worths.ours])
    speed = max(1, worths.charge_range(unit).base)

    def turns_to(enemy: Regiment) -> float:
        far = (apart(block, enemy.block) + enemy.block.distance(start)) / 2
        if not unit.nimble:
            far += block.arc(swerve(unit.facing, bearing_to(block.centre, enemy.block.centre)))
        elusive = enemy.fleeing or (enemy.nimble and not engaged(battle, enemy))
        if elusive and not main_missile(unit.troop):
            far += weights.elusive * worths.charge_range(enemy).base / speed
        return round(far / (2 * speed), 9)

    trips = sorted(((turns_to(enemy), n) for n, enemy in enumerate(worths.enemies)))
    if not trips:
        return None
    least_turns, nearest = trips[0]
    if busy or main_missile(unit.troop) or not worths.turns_of(unit.side):
        return worths.enemies[nearest], 0.0
    found = []
    for turns, n in trips[:QUARRIES]:
        if turns > least_turns + weights.choosiness / 2:
            break
        enemy = worths.enemies[n]
        face = enemy.block.face_to(block.centre) if engaged(battle, enemy) else Face.FRONT
        gain = charge_worth(worths, unit, enemy, face, worths.turns_after - 2)
        if enemy.fleeing and unit.troop.fly:  # Nobody else could catch it before it rallies.
            gain = weights.running_down * worths.worth(enemy)
        appeal = weights.choosiness * gain / worths.worth(unit) - turns
        found.append((round(appeal, 9), enemy, gain))
    _, enemy, gain = max(found, key=lambda each: each[0])
    return enemy, gain


class Way:
    """The way to a point, round walls, combats and ground that a unit had better not cross."""

    def __init__(self, worths: Worths, unit: Regiment, aim: Point) -> None:
        self.aim = complex(*aim)
        circles = [] if unit.troop.fly else list(_obstacles(worths, unit, aim))
        self.centres = np.array([complex(*at) for at, _ in circles], complex)
        self.radii = np.array([radius + unit.block.width / 2 for _, radius in circles])

    def courses(self, places: Blocks) -> tuple[np.ndarray, Floats]:
        """From each place, which way to set out, and the inches that going round adds."""
        starts = places.centres
        direct = self.aim - starts
        direct /= np.abs(direct) + 1e-9
        if not len(self.centres):
            return direct, np.zeros(len(starts))
        along, off = crossings(starts, np.array(self.aim), self.centres)
        overlaps = np.maximum(self.radii - off, 0) * ((along > 0) & (along < 1))
        worst = overlaps.argmax(axis=1)
        # The tangent to the circle that is most in the way, on the side nearer to the direct line.
        to_it = self.centres[worst] - starts
        far = np.abs(to_it) + 1e-9
        hand = np.where((direct * to_it.conj()).imag < 0, -1j, 1j)
        angle = np.arcsin(np.minimum(1, self.radii[worst] / far))
        past = to_it / far * np.exp(hand * angle)
        delays = overlaps.sum(axis=1)
        return np.where(delays > 0, past, direct), delays


def _obstacles(worths: Worths, unit: Regiment, aim: Point) -> Iterator[tuple[Point, float]]:
    """The centre and radius of each."""
    battle = worths.battle
    block = unit.block
    room = block.width / 2 + worths.charge_range(unit).base
    for friend in worths.ours:
        if engaged(battle, friend) and math.dist(friend.block.centre, aim) > friend.block.radius:
            yield friend.block.centre, (friend.block.width + friend.block.depth) / 4
    for piece in battle.terrain.values():
        shape = piece.shape
        if off_line(piece.at, block.centre, aim) > shape.radius + room or shape.holds(aim):
            continue
        if piece.traits.impassable:
            if math.dist(piece.at, aim) > shape.radius:
                yield piece.at, shape.radius + field.APART / 2
        elif not shape.holds(block.centre) and terrain_losses(battle, unit, [piece], "charge"):
            yield piece.at, shape.heart
