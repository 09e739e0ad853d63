"""What one unit sees of another, and the cover in between."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from sim.engine.battle import Battle
from sim.engine.hooks import Modifier
from sim.engine.parts import Model, Terrain
from sim.engine.queries.display import Sight
from sim.engine.ranges import Range
from sim.geometry.bases import Footprint
from sim.geometry.crossings import lengths_inside
from sim.geometry.plane import EPS, Point, along, between, off_line
from sim.systems.regiments import field
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.hills import HILL, mostly_on_a_hill, wholly_on_a_hill
from sim.systems.regiments.hooks import Cover
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import FIRING_PLATFORM
from sim.systems.regiments.units import Mark, Regiment, regiment_of, regiments

ESCORT = 5
ESCORT_RANGE = 3.0
"""A lone character is among friends if so many rank and file are within so many inches."""

# Both editions, "Terrain, sight, shooting": what cover takes from a roll to hit.
PARTIAL_COVER = -1
FULL_COVER = -2
LEAST_HIDDEN = 0.15
"""The share of the lines of sight that must be cut for there to be any cover."""


@dataclass(frozen=True)
class View:
    """`eyes` says, for each file of the viewer, whether it sees any of the target."""

    eyes: tuple[bool, ...]
    line: tuple[Point, Point]
    why: str = ""
    cover: Modifier | None = None
    blocker: str | None = None

    @property
    def seen(self) -> bool:
        return any(self.eyes)


def all_round(rules: Edition, unit: Regiment) -> bool:
    if unit.has(Mark.GARRISON):
        return True
    lone = unit.troop.character and unit.troop.on_foot
    return rules.skirmishers_see_all_round and (unit.skirmishing or lone)


def sees_all_round(rules: Edition, unit: Regiment, shooting: bool = False) -> bool:
    return all_round(rules, unit) or (shooting and unit.troop.has(FIRING_PLATFORM))


def in_arc(battle: Battle, unit: Regiment, target: Regiment, shooting: bool = False) -> bool:
    return sees_all_round(edition(battle), unit, shooting) or unit.block.faces(target.block)


def is_large_target(rules: Edition, unit: Regiment) -> bool:
    """Whether it is a Large Target, where that changes sight."""
    return rules.large_targets_seen_over and unit.effects(rules).large


def escort_of(battle: Battle, unit: Regiment) -> Regiment | None:
    """The friends of his own kind among whom a lone character goes."""
    hero = unit.troop
    if unit.size > 1 or not hero.character:
        return None
    for friend in regiments(battle, unit.side):
        alike = (friend.troop.infantry and hero.infantry) or (friend.troop.mounted and hero.mounted)
        steady = friend.rank_and_file >= ESCORT and not friend.fleeing
        if alike and steady and friend.block.within(ESCORT_RANGE, unit.block):
            return friend
    return None


def hides_among_friends(battle: Battle, viewer: Regiment, target: Regiment) -> bool:
    """Whether a lone character is no target, with another enemy nearer to the viewer."""
    if not edition(battle).lone_characters_hide or not escort_of(battle, target):
        return False
    gap = viewer.block.gap(target.block)
    return any(
        viewer.block.gap(other.block) < gap - EPS for other in regiments(battle, target.side)
    )


def range_ahead(
    battle: Battle, unit: Regiment, name: str, far: float, shooting: bool = False
) -> Range:
    """A range that counts only in a unit's front arc."""
    base = Footprint.of(unit.block.outline)
    if sees_all_round(edition(battle), unit, shooting):
        return Range(name, base, far)
    right, left, _, _ = unit.block.corners
    wings = along(left, unit.facing - 45, 2 * far), along(right, unit.facing + 45, 2 * far)
    return Range(name, base, far, shapely.Polygon([right, left, *wings]))


def cover_of(battle: Battle, wood: Terrain) -> Modifier:
    changed = battle.gather(Cover(wood))
    return changed[-1] if changed else Modifier(f"cover of {wood.name}", PARTIAL_COVER)


class _Sightlines(NamedTuple):
    """`view` has only the cover of what hides the target. `screens` are seen through."""

    view: View
    screens: Sequence[Terrain | str]
    """Pieces, and the names of units."""


def look(battle: Battle, unit: Regiment, target: Regiment, shooting: bool = False) -> View:
    if not in_arc(battle, unit, target, shooting):
        line = unit.block.front, target.block.nearest(unit.block.front)
        return View((False,) * unit.abreast, line, "outside its front arc")
    between_them = _units_between(battle, unit, target)
    stances = ((each.name, field.stance(each)) for each in (unit, target, *between_them))
    key = "sightlines", *stances
    view, screens = battle.remember(key, lambda: _sightlines(battle, unit, target, between_them))
    cover = _best_cover(battle, target, view, screens)
    why = cover.name if cover and view.seen else view.why
    return View(view.eyes, view.line, why, cover, view.blocker)


def _units_between(battle: Battle, unit: Regiment, target: Regiment) -> list[Regiment]:
    """Those that might hide the target, less any that hills or Large Targets overlook."""
    rules = edition(battle)
    ours, theirs = unit.block, target.block
    width = max(ours.radius, theirs.radius)
    found = [
        other
        for other in field.others(battle, unit.id, target.id)
        if off_line(other.block.centre, ours.centre, theirs.centre) < other.block.radius + width
    ]
    if found and (wholly_on_a_hill(battle, unit) or wholly_on_a_hill(battle, target)):
        found = [other for other in found if mostly_on_a_hill(battle, other)]
    if found and (is_large_target(rules, unit) or is_large_target(rules, target)):
        found = [other for other in found if is_large_target(rules, other)]
    return found


def _best_cover(
    battle: Battle, target: Regiment, view: View, screens: Sequence[Terrain | str]
) -> Modifier | None:
    if is_large_target(edition(battle), target):
        return None
    covers = []
    if wood := field.mostly_in(battle, target, *field.WOODS):
        covers.append(cover_of(battle, wood))
    if view.cover:
        covers.append(view.cover)
    if target.building:
        covers.append(Modifier("hard cover of a building", FULL_COVER))
    for screen in screens:
        if isinstance(screen, str):
            covers.append(Modifier(f"behind {screen}", FULL_COVER))
        else:
            covers.append(cover_of(battle, screen))
    return min(covers, key=lambda modifier: modifier.value, default=None)


def _terrain_between(battle: Battle, unit: Regiment, target: Regiment) -> list[Terrain]:
    """A wood or a hill hides nothing from those who stand in it, nor anything that stands in it."""
    ours, theirs = unit.block, target.block
    stood_in = {piece.id for each in (unit, target) for piece in field.within(battle, each)}
    stood_in |= {unit.building, target.building}
    width = max(ours.radius, theirs.radius)
    return [
        piece
        for piece in battle.terrain.values()
        if (piece.traits.blocks_sight or piece.kind == HILL)
        and piece.id not in stood_in
        and off_line(piece.shape.centroid, ours.centre, theirs.centre) < piece.shape.radius + width
    ]


def _sightlines(
    battle: Battle, unit: Regiment, target: Regiment, units: Sequence[Regiment]
) -> _Sightlines:
    """Lines run from each file to six points of the target: its nearest, centre and corners."""
    ours, theirs = unit.block, target.block
    from_any_side = unit.building or unit.troop.has(FIRING_PLATFORM)
    eye = ours.nearest(theirs.centre) if from_any_side else ours.front
    line = eye, theirs.nearest(eye)
    things: list[Terrain | Regiment] = [*_terrain_between(battle, unit, target), *units]
    if not things:
        return _Sightlines(View((True,) * unit.abreast, line), ())

    starts = [eye if from_any_side else ours.place(x, 0) for x, _ in unit.spots[: unit.abreast]]
    corners = [between(corner, theirs.centre, 0.05) for corner in theirs.corners]
    points = [line[1], theirs.centre, *corners]
    lines = np.repeat(starts, len(points), axis=0), np.tile(points, (len(starts), 1))
    outlines = [t.shape if isinstance(t, Terrain) else t.block.outline for t in things]
    cut = lengths_inside(outlines, *lines) > 1e-4  # A row for each line, a column for each thing.
    all_block = edition(battle).bodies_block_sight
    opaque = [all_block or _is_solid(thing) for thing in things]
    hidden = cut[:, opaque].any(axis=1).reshape(len(starts), len(points))
    eyes = tuple(not all(row) for row in hidden.tolist())

    why = ""
    blocker = None
    if hidden.any():
        worst = things[int((cut.sum(axis=0) * opaque).argmax())]
        why = f"{'partly ' if any(eyes) else ''}behind {worst.name}"
        blocker = worst.id if isinstance(worst, Terrain) else None
    if not any(eyes):
        return _Sightlines(View(eyes, line, why, None, blocker), ())

    file, point = divmod(int(hidden.argmin()), len(points))
    clear_line = starts[file], points[point]
    share_hidden = float(hidden[list(eyes)].mean())
    cover = None
    if share_hidden > 0.5:
        cover = Modifier(why, FULL_COVER)
    elif all_block and share_hidden > LEAST_HIDDEN:
        cover = Modifier(why, PARTIAL_COVER)
    screens = [
        thing if isinstance(thing, Terrain) else thing.name
        for thing, share, blocks in zip(things, cut.mean(axis=0), opaque, strict=True)
        if not blocks and share > 0.5
    ]
    return _Sightlines(View(eyes, clear_line, why, cover, blocker), screens)


def _is_solid(thing: Terrain | Regiment) -> bool:
    return isinstance(thing, Terrain) and (thing.traits.impassable or thing.kind == HILL)


def sight(battle: Battle, viewer: Model, target: Model) -> Sight:
    unit, other = regiment_of(battle, viewer), regiment_of(battle, target)
    if not unit or not other or unit is other:
        return Sight(True, (viewer.at, target.at))
    view = look(battle, unit, other)
    rule = view.cover.rule if view.cover else ""
    return Sight(view.seen, view.line, view.why, bool(view.cover), view.blocker, rule)
