"""The geometry and the odds of a charge: one wheel, a straight run, and closing the door."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import product

from sim.engine.battle import Battle
from sim.engine.parts import Terrain
from sim.geometry.blocks import Block, Face, swerve
from sim.geometry.plane import EPS, along, bearing_to
from sim.systems.regiments import field
from sim.systems.regiments.manoeuvres import movement
from sim.systems.regiments.nerve import swift
from sim.systems.regiments.options import edition
from sim.systems.regiments.troops import Special
from sim.systems.regiments.units import Regiment


@dataclass(frozen=True)
class Reach:
    """`base` inches, the best `keep` of `dice` (the worst if negative), and `extra` dice."""

    base: int
    dice: int
    keep: int
    extra: int = 0
    reroll: bool = False
    reasons: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()

    @property
    def longest(self) -> int:
        """The furthest target that may be declared. A die added by Swiftstride counts as 3."""
        return self.base + 6 * abs(self.keep) + 3 * self.extra

    def chance(self, distance: float) -> float:
        once = _at_least(self.dice, self.keep, self.extra, math.ceil(distance - self.base - EPS))
        return once + (1 - once) * once * self.reroll


@cache
def _at_least(dice: int, keep: int, extra: int, total: int) -> float:
    rolls = [
        sum(sorted(faces[:dice], reverse=keep > 0)[: abs(keep)]) + sum(faces[dice:])
        for faces in product(range(1, 7), repeat=dice + extra)
    ]
    return sum(roll >= total for roll in rolls) / len(rolls)


def reach(battle: Battle, unit: Regiment, pieces: list[Terrain]) -> Reach:
    """The range of a charge whose path touches these pieces."""
    rules = edition(battle)
    dice, keep, extra, reasons = 2, rules.charge_dice_kept, 0, []
    if rough := field.slowing(battle, unit, pieces):
        keep = -keep
        reasons.append(f"{rough.name}: −1 Movement, and the lower die")
    tangle = field.hitch(battle, unit, pieces, "charge")
    cited = [tangle.rule]
    if tangle.binds:
        dice, keep = 1, 1
        reasons.append(tangle.words)
    if swift(battle, unit):
        tangle = field.hitch(battle, unit, pieces, "swiftstride")
        cited.append(tangle.rule)
        reasons.append(tangle.words if tangle.binds else "Swiftstride")
        if not tangle.binds:
            dice, extra = (dice, 1) if rules.swiftstride_adds else (dice + 1, 0)
    reroll = rules.tribal_rules and Special.WARBAND in unit.troop.specials
    base = movement(battle, unit, pieces)
    return Reach(base, dice, keep, extra, reroll, tuple(reasons), tuple(cited))


@dataclass(frozen=True)
class Approach:
    """`unit` and `target` are in the formations in which they would fight."""

    unit: Regiment
    target: Regiment
    face: Face
    route: list[Block]
    degrees: float
    distance: float
    reach: Reach

    @property
    def chance(self) -> float:
        return self.reach.chance(self.distance)


def struck_face(unit: Regiment, target: Regiment) -> Face:
    """The side of the target before which most of the leading models stand."""
    rank = (unit.block.place(*spot) for spot in unit.spots[: unit.abreast])
    tally = Counter(map(target.block.face_to, rank))
    return max(Face, key=lambda face: tally[face])


def closed_up(unit: Regiment, face: Face = Face.FRONT) -> Regiment:
    """Skirmishers ranked up on one of their sides."""
    if not unit.loose:
        return unit
    tight = unit.but(loose=False)
    (x, y), (tx, ty) = unit.block.edge(face)[0], tight.block.edge(face)[0]
    return tight.at(
        tight.block.centred((tight.block.centre[0] + x - tx, tight.block.centre[1] + y - ty))
    )


def dock(
    battle: Battle,
    unit: Regiment,
    met: Block,
    target: Regiment,
    face: Face,
    partner: Regiment | None = None,
) -> Block | None:
    """Where a unit that has `met` its target ends: flush, with as many as can be in contact.

    It leaves half of the side to a `partner` that is charging it too.
    """
    middle, length = target.block.edge(face)
    facing, width, depth = target.facing + face + 180, unit.block.width, unit.block.depth
    flush = Block(middle, facing, width, depth)
    came = flush.local(met.front)[0]
    full, last = abs(length - width) / 2, (length + width) / 2 - 0.25
    step = unit.troop.base.width / 2
    offsets = [max(-full, min(full, came)), full, -full]
    offsets += [sign * n * step for n in range(int(last / step) + 1) for sign in (1, -1)]
    rest = [
        other for other in field.others(battle, unit.id, target.id) if flush.near(other.block, last)
    ]
    for other in rest:  # Shoulder to shoulder with whoever is there already.
        across = [flush.local(corner)[0] for corner in other.block.corners]
        offsets += min(across) - width / 2, max(across) + width / 2
    offsets.sort(key=lambda x: (round(max(0, abs(x) - full), 6), round(abs(x - came), 6)))
    if partner:
        mine, theirs = (flush.local(each.block.centre)[0] for each in (unit, partner))
        offsets.insert(0, math.copysign(width / 2, mine - theirs))
    for offset in offsets:
        if abs(offset) <= last:
            block = Block(along(middle, facing + 90, offset), facing, width, depth)
            if not field.overlap(battle, block, rest):
                return block
    return None


def _courses(unit: Regiment, target: Regiment, face: Face) -> list[float]:
    """Wheels worth trying, as degrees."""
    block, theirs = unit.block, target.block
    start = block.centre if unit.nimble else block.front
    aims = theirs.nearest(start), theirs.edge(face)[0], *theirs.corners
    turns = [swerve(block.facing, bearing_to(start, aim)) for aim in aims]
    if unit.nimble:
        return turns
    turns = [0.0, *(turns[0] * share for share in (0.25, 0.5, 0.75)), *turns]
    return list(dict.fromkeys(round(turn, 1) for turn in turns if abs(turn) <= 90))


def approach(
    battle: Battle,
    unit: Regiment,
    target: Regiment,
    face: Face | None = None,
    partner: Regiment | None = None,
) -> Approach | None:
    """The shortest way into contact, however long; None if every way is blocked."""
    face = struck_face(unit, target) if face is None else face
    block, flying = unit.block, bool(unit.troop.fly)
    ways = []
    for degrees in _courses(unit, target, face):
        start = block if unit.nimble else block.wheeled(degrees)
        far = start.run_to(target.block, block.facing + degrees)
        if math.isfinite(far):
            ways.append((far + block.arc(degrees) * (not unit.nimble), degrees, start, far))
    rest = field.others(battle, unit.id, target.id)
    charger, struck = closed_up(unit), target if target.fleeing else closed_up(target, face)
    for cost, degrees, start, far in sorted(ways, key=lambda way: round(way[0], 6)):
        bearing = block.facing + degrees
        if not unit.nimble and field.wheel_blocker(battle, block, degrees, rest):
            continue
        if not flying and field.run(battle, start, bearing, far, rest)[1]:
            continue
        met = start.slid(bearing, far)
        if target.fleeing:
            end = Block(met.front, met.facing, charger.block.width, charger.block.depth)
            if field.overlap(battle, end, rest):
                continue
        elif docked := dock(battle, charger, met, struck, face, partner):
            end = docked
        else:
            return None
        route = [*([block] if unit.nimble else field.wheel(block, degrees)), met, end]
        distance = cost if edition(battle).charge_wheel_costs else block.gap(target.block)
        ranged = reach(battle, unit, field.trodden(battle, unit, route, flying))
        return Approach(charger, struck, face, route, degrees, distance, ranged)
    return None
