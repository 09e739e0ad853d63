"""Drawing up the army: opposite its errands, with open ground ahead, and about its General."""

from collections.abc import Iterator

import numpy as np

from sim.engine.dice import chance
from sim.engine.offers import Answer
from sim.engine.parts import Terrain
from sim.engine.table.deploying import zone_of
from sim.players.choice import Choice
from sim.players.destinations import Destination, middle_of
from sim.players.games.regiments.blocks import Blocks, Sighting
from sim.players.games.regiments.ground import ground_map, terrain_losses
from sim.players.games.regiments.moving import positions_of
from sim.players.games.regiments.objectives import destination_of
from sim.players.games.regiments.worths import Worths
from sim.systems.regiments import field
from sim.systems.regiments.deploy import waiting
from sim.systems.regiments.manoeuvres import why_not_march
from sim.systems.regiments.nerve import general_of
from sim.systems.regiments.rows import STUPIDITY
from sim.systems.regiments.units import Regiment

# Where the ground is read: inches ahead of a place, and at its middle and both flanks.
_AHEAD = np.linspace(-2.0, 16.0, 10)[:, None, None]
_ACROSS = np.linspace(-1j, 1j, 3)[:, None]
TRIES = 6
LOSSES_AHEAD = 3
"""Ground that would cost a charging unit a third of its Wounds is as bad as a wall."""


def deployments(worths: Worths) -> Iterator[Choice]:
    """Those with a goal choose first, then the line from its middle outwards."""
    battle = worths.battle
    side = worths.view.side
    general = general_of(battle, side)

    def turn(unit: Regiment) -> tuple[int, ...]:
        """Whichever sorts first is placed first."""
        to = destination_of(worths, unit)
        led = bool(general and general.id in unit.members)
        stupid = unit.troop.has(STUPIDITY)
        troop = unit.troop
        # Riders whom a piece would trip need the open ground most.
        if not unit.nimble and terrain_losses(battle, unit, battle.pieces(*field.WOODS), "charge"):
            return (-1,)
        return (
            troop.mounted,
            unit.nimble,
            bool(troop.missile),
            not (to and to.goal),
            not led,
            not stupid,
            -unit.points,
        )

    yield from _spots(worths, min(waiting(battle, side), key=turn))


def _spots(worths: Worths, unit: Regiment) -> Iterator[Choice]:
    """Along the front of the zone. If none will do, the rules draw the rest up in line."""
    battle = worths.battle
    weights = worths.weights
    block = unit.block
    if zone_of(battle, unit.side).towards:
        return
    west, south, east, north = zone_of(battle, unit.side).outline.bounds
    northwards = battle.scenario.starts_south(unit.side)
    back = block.depth / 2 + 0.01
    xs = np.arange(west + block.width / 2 + 0.01, east - block.width / 2, 0.5)
    if not len(xs):
        return
    if unit.troop.war_machine:  # It has the range to stand at the back, far from any charge.
        back = north - south - back
    centres = xs + 1j * (north - back if northwards else south + back)
    places = Blocks.like(block, centres, np.full(len(xs), 1j if northwards else -1j))
    positions = positions_of(places)

    to = destination_of(worths, unit)
    if to and to.goal:
        positions.add(to.reason, -weights.opposite * np.abs(xs - to.area.ground.at[0]))
    middle = (west + east) / 2 + chance(battle.dice.seed) - 0.5
    if friends := battle.side(unit.side):
        middle = middle_of(friends)[0]
    elif enemies := battle.side(1 - unit.side):
        middle = (middle + middle_of(enemies)[0]) / 2
    positions.add("in the battle line", -np.abs(xs - middle))

    ground = ground_map(battle)
    cells = ground.at(places.fronts + places.facings * (_AHEAD + _ACROSS * (block.width / 2 + 0.5)))
    for number, piece in ground.found(cells):
        cost = weights.open_ground * _hindrance(worths, unit, piece, to)
        positions.add("with open ground ahead", -cost * (cells == number).mean(axis=(0, 1)))

    free = np.asarray((cells[:2] < ground.first_wall).all(axis=(0, 1)))
    if worths.ours:
        placed = Blocks.of([friend.block for friend in worths.ours])
        apart = Sighting(places, placed, viewers_in_rows=True).wide.min(axis=1)
        free &= apart > field.APART + 0.01
        positions.scores -= weights.open_ground * np.maximum(weights.elbow_room - apart, 0)
    ranked = (-positions.scores).round(9).argsort(kind="stable").tolist()
    rows = [row for row in ranked if free[row]]
    for row in rows[:TRIES]:
        x, y = positions.ends[row].tolist()
        reason = to.reason if to and to.goal else "in the battle line"
        yield Choice(Answer(f"deploy {unit.id}", None, ((x, y),)), 0.0, reason)


def _hindrance(worths: Worths, unit: Regiment, piece: Terrain, to: Destination | None) -> float:
    """How bad it is to have a piece ahead, where impassable terrain is 1."""
    battle = worths.battle
    if unit.troop.fly:
        return 0.0
    if piece.traits.impassable:
        is_its_goal = to and to.goal and piece.shape.holds(to.area.ground.at)
        return 0.0 if is_its_goal else 1.0
    hindrance = LOSSES_AHEAD * terrain_losses(battle, unit, [piece], "charge")
    if why_not_march(battle, unit, [piece]) or field.slowing(battle, unit, [piece]):
        hindrance += 1
    if unit.troop.missile and piece.traits.blocks_sight and not unit.nimble:
        hindrance += 1
    return hindrance
