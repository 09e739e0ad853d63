"""The path of a charge: one wheel, a straight run, and aligning with the enemy."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from sim.engine.battle import Battle
from sim.engine.parts import Terrain
from sim.geometry.blocks import Block, Face, swerve
from sim.geometry.plane import EPS, along, bearing_to, off_line
from sim.systems.regiments import field
from sim.systems.regiments.distances import DistanceRoll, charge_range
from sim.systems.regiments.fights import CONTACT
from sim.systems.regiments.options import edition
from sim.systems.regiments.units import Regiment, regiments

WHEEL_STEP = 5
"""Degrees between the wheels that are tried when the direct way is blocked."""
MOST_WHEEL = 90
LEAST_CONTACT = 0.25
"""The inches of their sides by which two units must meet."""


@dataclass(frozen=True)
class Approach:
    """`unit` and `target` are in the formations in which they would fight."""

    unit: Regiment
    target: Regiment
    face: Face
    route: list[Block]
    degrees: float
    distance: float
    reach: DistanceRoll

    @property
    def chance(self) -> float:
        return self.reach.chance(self.distance)

    @property
    def side_struck(self) -> str:
        return "walls" if self.target.building else self.face.word


def struck_face(unit: Regiment, target: Regiment) -> Face:
    """The side of the target before which most of the leading models stand."""
    rank = (unit.block.place(*spot) for spot in unit.spots[: unit.abreast])
    tally = Counter(map(target.block.face_to, rank))
    return max(Face, key=lambda face: tally[face])


def closed_up(unit: Regiment, face: Face = Face.FRONT) -> Regiment:
    """Skirmishers ranked up on one of their sides, whose middle stays where it is."""
    if not unit.loose:
        return unit
    tight = unit.but(loose=False)
    (x, y), _ = unit.block.edge(face)
    (tight_x, tight_y), _ = tight.block.edge(face)
    centre_x, centre_y = tight.block.centre
    return tight.at(tight.block.centred((centre_x + x - tight_x, centre_y + y - tight_y)))


def align(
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
    facing = target.facing + face + 180
    width, depth = unit.block.width, unit.block.depth
    flush = Block(middle, facing, width, depth)

    # Offsets are along the side that is struck, from its middle.
    arrived = flush.local(met.front)[0]
    in_full_contact = abs(length - width) / 2
    furthest = (length + width) / 2 - LEAST_CONTACT
    half_base = unit.troop.base.width / 2
    others = field.others(battle, unit.id, target.id)
    near = [other for other in others if flush.near(other.block, furthest)]

    def has_room(offset: float) -> Block | None:
        block = Block(along(middle, facing + 90, offset), facing, width, depth)
        return None if abs(offset) > furthest or field.overlap(battle, block, near) else block

    if partner:
        ours = flush.local(unit.block.centre)[0]
        theirs = flush.local(partner.block.centre)[0]
        if block := has_room(math.copysign(width / 2, ours - theirs)):
            return block
    nearest = max(-in_full_contact, min(in_full_contact, arrived))
    if block := has_room(nearest):
        return block

    offsets = [in_full_contact, -in_full_contact]
    for n in range(int(furthest / half_base) + 1):
        offsets += n * half_base, -n * half_base
    for other in near:  # Shoulder to shoulder with whoever is there already.
        across = [flush.local(corner)[0] for corner in other.block.corners]
        offsets += min(across) - width / 2, max(across) + width / 2

    def preference(offset: float) -> tuple[float, float]:
        contact_lost = max(0, abs(offset) - in_full_contact)
        return round(contact_lost, 6), round(abs(offset - arrived), 6)

    return next(filter(None, map(has_room, sorted(offsets, key=preference))), None)


class Course(NamedTuple):
    """Advance `lead` inches, wheel, and run straight on. A nimble unit only slants its run."""

    lead: float
    degrees: float


class ChargePath(NamedTuple):
    """A course that meets the target: `start` is where its last straight run begins."""

    cost: float
    course: Course
    start: Block
    bearing: float
    run: float

    @property
    def met(self) -> Block:
        return self.start.slid(self.bearing, self.run)


def _direct_courses(unit: Regiment, target: Regiment, face: Face) -> list[Course]:
    block, theirs = unit.block, target.block
    start = block.centre if unit.nimble else block.front
    aims = theirs.nearest(start), theirs.edge(face)[0], *theirs.corners
    turns = [swerve(block.facing, bearing_to(start, aim)) for aim in aims]
    if not unit.nimble:
        turns = [0.0, *(turns[0] * share for share in (0.25, 0.5, 0.75)), *turns]
        turns = [round(turn, 1) for turn in turns if abs(turn) <= MOST_WHEEL]
    return [Course(0.0, turn) for turn in dict.fromkeys(turns)]


def _detours(unit: Regiment, target: Regiment, advance: float) -> Iterator[Course]:
    """Every wheel towards the target, after each whole inch of an advance."""
    for lead in range(int(advance) + 1):
        block = unit.block.slid(unit.facing, lead)
        bearings = [
            swerve(unit.facing, bearing_to(ours, theirs))
            for ours in block.corners
            for theirs in target.block.corners
        ]
        leftmost, rightmost = min(bearings), max(bearings)
        widest = 180 if unit.nimble else MOST_WHEEL
        for turn in range(-widest, widest + 1, WHEEL_STEP):
            if leftmost <= turn <= rightmost:
                yield Course(lead, turn)


def _paths(unit: Regiment, target: Regiment, courses: Iterable[Course]) -> list[ChargePath]:
    """The courses that would meet the target on an empty table, shortest first."""
    paths = []
    advanced = cache(partial(unit.block.slid, unit.facing))
    for course in courses:
        start = advanced(course.lead)
        cost = course.lead
        if not unit.nimble:
            start = start.wheeled(course.degrees)
            cost += start.arc(course.degrees)
        bearing = unit.facing + course.degrees
        run = start.run_to(target.block, bearing)
        if math.isfinite(run):
            paths.append(ChargePath(cost + run, course, start, bearing, run))
    return sorted(paths, key=lambda path: round(path.cost, 6))


def _strikes(path: ChargePath, target: Regiment, face: Face) -> bool:
    """Whether a path first touches the target on this side, corners included."""
    middle, length = target.block.edge(face)
    side = Block(middle, target.facing + face, length, 0)
    return not path.start.overlaps(target.block) and path.met.within(CONTACT, side)


def _obstacle(
    battle: Battle, unit: Regiment, target: Regiment, path: ChargePath, rest: Sequence[Regiment]
) -> str:
    """The name of whatever stops a unit on a path."""
    if not unit.troop.fly:
        for other in rest:
            if path.start.run_to(other.block, path.bearing) < path.run - EPS:
                return other.name
        wall = field.run(battle, path.start, path.bearing, path.run, ())[1]
        if wall and wall.id != target.building:
            return wall.name
    if not unit.nimble:
        before = unit.block.slid(unit.facing, path.course.lead)
        if blocker := field.wheel_blocker(battle, before, path.course.degrees, rest):
            return blocker
    if target.fleeing:
        return field.overlap(battle, _on_their_heels(unit, path), rest)
    return ""


def _through_a_wall(battle: Battle, unit: Regiment, path: ChargePath) -> bool:
    """A quick test that is never wrong when it says yes."""
    if unit.troop.fly:
        return False
    start = path.start
    if unit.nimble:
        end = along(start.centre, path.bearing, path.run)
        width = min(start.width, start.depth)
    else:
        end = along(start.front, path.bearing, path.run)
        width = start.width
    lane = Block(end, path.bearing, width, path.run)
    return any(lane.distance(wall.at) < wall.shape.heart - 0.01 for wall in field.walls(battle))


def _on_their_heels(unit: Regiment, path: ChargePath) -> Block:
    """Where a unit ends that runs its target down, with nothing to align to."""
    block = closed_up(unit).block
    return Block(path.met.front, path.met.facing, block.width, block.depth)


def _clear_path(battle: Battle, unit: Regiment, target: Regiment, face: Face) -> ChargePath | str:
    """The shortest path that nothing blocks, or why there is none."""
    direct = _paths(unit, target, _direct_courses(unit, target, face))
    gap = unit.block.gap(target.block)
    around = gap + unit.block.arc(90) + 2 * target.block.radius
    rest = [o for o in field.others(battle, unit.id, target.id) if unit.block.near(o.block, around)]
    # Those nearest to the line between the two are the likeliest to block it, so they come first.
    rest.sort(key=lambda other: round(off_line(other.block.centre, unit.front, target.front), 6))
    reason = "no single wheel brings it into contact"
    if direct:
        blocker = _obstacle(battle, unit, target, direct[0], rest)
        if not blocker:
            return direct[0]
        reason = f"{blocker} would be in the way"
    advance = 0.0
    if not unit.nimble:
        advance = field.run(battle, unit.block, unit.facing, gap, rest)[0]
    detours = _paths(unit, target, _detours(unit, target, advance))
    for path in sorted([*direct[1:], *detours], key=lambda path: round(path.cost, 6)):
        if _through_a_wall(battle, unit, path):
            continue
        fits = path in direct or target.fleeing or _strikes(path, target, face)
        if fits and not _obstacle(battle, unit, target, path, rest):
            return path
    return reason


def _outline(unit: Regiment) -> Hashable:
    """All that the search for a path reads of a unit."""
    shape = unit.front, unit.facing, unit.size, unit.files, unit.loose
    return unit.id, unit.troop.id, shape, unit.fleeing, unit.building


def plot_charge(
    battle: Battle,
    unit: Regiment,
    target: Regiment,
    face: Face | None = None,
    partner: Regiment | None = None,
) -> Approach | str:
    """The shortest way into contact, however long, or why there is none."""
    if face is None:
        face = struck_face(unit, target)
    movers = (unit, target, partner) if partner else (unit, target)
    units = *movers, *regiments(battle)
    key = "charge route", face, bool(partner), field.vortex_spots(battle), *map(_outline, units)
    route = battle.remember(key, lambda: _route(battle, unit, target, face, partner))
    if isinstance(route, str):
        return route
    path, stops, ground = route
    distance = path.cost if edition(battle).charge_wheel_costs else unit.block.gap(target.block)
    charger, struck = _as_they_meet(unit, target, face)
    roll = charge_range(battle, unit, ground)
    return Approach(charger, struck, face, stops, path.course.degrees, distance, roll)


def _as_they_meet(unit: Regiment, target: Regiment, face: Face) -> tuple[Regiment, Regiment]:
    return closed_up(unit), target if target.fleeing else closed_up(target, face)


def _route(
    battle: Battle, unit: Regiment, target: Regiment, face: Face, partner: Regiment | None
) -> tuple[ChargePath, list[Block], list[Terrain]] | str:
    """The path, each stop on it, and the terrain that it crosses."""
    block = unit.block
    charger, struck = _as_they_meet(unit, target, face)
    if not target.fleeing and not align(battle, charger, block, struck, face):
        return _no_room(battle, charger, struck, face)
    path = _clear_path(battle, unit, target, face)
    if isinstance(path, str):
        return path
    end: Block | None = _on_their_heels(unit, path)
    if not target.fleeing:
        end = align(battle, charger, path.met, struck, face, partner)
    if not end:
        return _no_room(battle, charger, struck, face)
    route = [block]
    if path.course.lead:
        route.append(block.slid(unit.facing, path.course.lead))
    if not unit.nimble:
        route += field.wheel(route[-1], path.course.degrees)[1:]
    route += path.met, end
    return path, route, field.terrain_crossed(battle, unit, route, bool(unit.troop.fly))


def _no_room(battle: Battle, unit: Regiment, target: Regiment, face: Face) -> str:
    middle = target.block.edge(face)[0]
    flush = Block(middle, target.facing + face + 180, unit.block.width, unit.block.depth)
    blocker = field.overlap(battle, flush, field.others(battle, unit.id, target.id))
    return f"{blocker} would leave it no room against their {face.word}"


def approach(
    battle: Battle,
    unit: Regiment,
    target: Regiment,
    face: Face | None = None,
    partner: Regiment | None = None,
) -> Approach | None:
    """`plot_charge`, for those who need no reason."""
    way = plot_charge(battle, unit, target, face, partner)
    return None if isinstance(way, str) else way
