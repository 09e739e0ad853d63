"""Who is charging or fighting whom, and on which side of the unit."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.parts import Part
from sim.engine.queries.rulings import Engagements, Faults
from sim.engine.saved import saved
from sim.geometry.blocks import Face
from sim.geometry.plane import heading
from sim.systems.regiments.units import Mark, Regiment, regiment

CONTACT = 0.02
"""Bases within so many inches of each other are in contact."""


@saved("regiments.fights")
class Fights(Part):
    pairs: tuple[tuple[str, str], ...] = ()
    """Each charger and its target."""

    def foes(self, unit: str) -> list[str]:
        return [a if b == unit else b for a, b in self.pairs if unit in (a, b)]

    def joined(self, charger: str, target: str) -> "Fights":
        return self if target in self.foes(charger) else Fights((*self.pairs, (charger, target)))

    def left_by(self, unit: str) -> "Fights":
        return Fights(tuple(pair for pair in self.pairs if unit not in pair))

    def combats(self) -> list[tuple[str, ...]]:
        """The units of each combat, in the order that the combats began."""
        found: list[tuple[str, ...]] = []
        for first, _ in self.pairs:
            if not any(first in combat for combat in found):
                group = [first]
                for id in group:
                    group += [foe for foe in self.foes(id) if foe not in group]
                found.append(tuple(group))
        return found


@saved("regiments.declared")
class Declared(Part):
    """The charges of this turn: charger, target, and the side of it to be struck."""

    charges: tuple[tuple[str, str, int], ...] = ()


def charging(battle: Battle, unit: Regiment) -> bool:
    """Whether it has declared a charge, and has yet to make it."""
    declared = any(id == unit.id for id, _, _ in battle.state(Declared).charges)
    return declared and not unit.has(Mark.MOVED)


def engaged(battle: Battle, unit: Regiment) -> bool:
    return any(unit.id in pair for pair in battle.state(Fights).pairs)


def opponents(battle: Battle, unit: Regiment) -> list[Regiment]:
    return [regiment(battle, id) for id in battle.state(Fights).foes(unit.id)]


def engagements(battle: Battle, query: Engagements) -> list[str]:
    return battle.state(Fights).foes(query.model.unit or query.model.id)


def is_flank(face: Face) -> bool:
    return face in (Face.LEFT, Face.RIGHT)


def face_against(unit: Regiment, foe: Regiment) -> Face:
    """The side of a unit that an enemy in contact stands on. At a corner, the front or rear."""
    ours, theirs = unit.block, foe.block
    dx = theirs.centre[0] - ours.centre[0]
    dy = theirs.centre[1] - ours.centre[1]

    def clearance(face: Face) -> float:
        east, north = heading(unit.facing + face)
        room = ours.reach(east, north) + theirs.reach(east, north)
        clear = dx * east + dy * north - room
        return clear - CONTACT if is_flank(face) else clear

    return max(Face, key=clearance)


def parted(battle: Battle) -> list[tuple[str, str]]:
    """The pairs that no longer touch."""

    def touch(a: Regiment, b: Regiment) -> bool:
        able = a.on_table and b.on_table and not a.fleeing and not b.fleeing
        return able and a.block.within(CONTACT, b.block)

    pairs = battle.state(Fights).pairs
    return [(a, b) for a, b in pairs if not touch(regiment(battle, a), regiment(battle, b))]


def faults(battle: Battle, _: Faults) -> Iterator[str]:
    for pair in battle.state(Fights).pairs:
        for unit in (regiment(battle, id) for id in pair):
            if not unit.on_table:
                yield f"{unit.name} is in a combat but not on the table"
