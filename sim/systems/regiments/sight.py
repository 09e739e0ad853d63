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
from sim.geometry.plane import Point, along, between, off_line
from sim.systems.regiments import field
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.hills import HILL, mostly_on_a_hill, wholly_on_a_hill
from sim.systems.regiments.hooks import Cover
from sim.systems.regiments.options import edition
from sim.systems.regiments.units import Regiment, regiment_of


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
    lone = unit.troop.character and unit.troop.on_foot
    return rules.skirmishers_see_all_round and (unit.skirmishing or lone)


def in_arc(battle: Battle, unit: Regiment, target: Regiment) -> bool:
    return all_round(edition(battle), unit) or unit.block.faces(target.block)


def range_ahead(battle: Battle, unit: Regiment, name: str, far: float) -> Range:
    """A range that counts only in a unit's front arc."""
    base = Footprint.of(unit.block.outline)
    if all_round(edition(battle), unit):
        return Range(name, base, far)
    right, left, _, _ = unit.block.corners
    wings = along(left, unit.facing - 45, 2 * far), along(right, unit.facing + 45, 2 * far)
    return Range(name, base, far, shapely.Polygon([right, left, *wings]))


def cover_of(battle: Battle, wood: Terrain) -> Modifier:
    return [Modifier(f"cover of {wood.name}", -1), *battle.gather(Cover(wood))][-1]


class _Sightlines(NamedTuple):
    """`view` has only the cover of what hides the target. `screens` are seen through."""

    view: View
    screens: Sequence[Terrain | str]
    """Pieces, and the names of units."""


def look(battle: Battle, unit: Regiment, target: Regiment) -> View:
    ours, theirs = unit.block, target.block
    if not in_arc(battle, unit, target):
        line = ours.front, theirs.nearest(ours.front)
        return View((False,) * unit.abreast, line, "outside its front arc")
    width = max(ours.radius, theirs.radius)
    bodies = [
        other
        for other in field.others(battle, unit.id, target.id)
        if off_line(other.block.centre, ours.centre, theirs.centre) < other.block.radius + width
    ]
    if bodies and any(wholly_on_a_hill(battle, each) for each in (unit, target)):
        bodies = [other for other in bodies if mostly_on_a_hill(battle, other)]
    key = "sightlines", *((each.name, field.stance(each)) for each in (unit, target, *bodies))
    view, screens = battle.remember(key, lambda: _sightlines(battle, unit, target, bodies))
    wood = field.mostly_in(battle, target, *field.WOODS)
    covers = [cover_of(battle, wood)] if wood else []
    covers += [view.cover] if view.cover else []
    for screen in screens:
        if isinstance(screen, str):
            covers.append(Modifier(f"behind {screen}", -2))
        else:
            covers.append(cover_of(battle, screen))
    cover = min(covers, key=lambda modifier: modifier.value, default=None)
    return View(
        view.eyes, view.line, cover.name if cover and view.seen else view.why, cover, view.blocker
    )


def _sightlines(
    battle: Battle, unit: Regiment, target: Regiment, bodies: Sequence[Regiment]
) -> _Sightlines:
    ours, theirs = unit.block, target.block
    line = ours.front, theirs.nearest(ours.front)
    # A wood or a hill hides nothing from those who stand in it, nor anything that stands in it.
    ends = {piece.id for each in (unit, target) for piece in field.within(battle, each)}
    width = max(ours.radius, theirs.radius)
    things: list[Terrain | Regiment] = [
        piece
        for piece in battle.terrain.values()
        if (piece.traits.blocks_sight or piece.kind == HILL)
        and piece.id not in ends
        and off_line(piece.shape.centroid, ours.centre, theirs.centre) < piece.shape.radius + width
    ]
    things += bodies
    if not things:
        return _Sightlines(View((True,) * unit.abreast, line), ())
    outlines = [t.shape if isinstance(t, Terrain) else t.block.outline for t in things]
    starts = [ours.place(x, 0) for x, _ in unit.spots[: unit.abreast]]
    marks = [line[1], theirs.centre, *(between(c, theirs.centre, 0.05) for c in theirs.corners)]
    lines = np.repeat(starts, len(marks), axis=0), np.tile(marks, (len(starts), 1))
    cut = lengths_inside(outlines, *lines) > 1e-4
    solid = edition(battle).bodies_block_sight
    opaque = [solid or _is_solid(thing) for thing in things]
    hidden = cut[:, opaque].any(axis=1).reshape(len(starts), -1)
    eyes = tuple(not all(row) for row in hidden.tolist())
    why, blocker = "", None
    if hidden.any():
        worst = things[int((cut.sum(axis=0) * opaque).argmax())]
        why = f"{'partly ' if any(eyes) else ''}behind {worst.name}"
        blocker = worst.id if isinstance(worst, Terrain) else None
    if not any(eyes):
        return _Sightlines(View(eyes, line, why, None, blocker), ())
    clear = int(hidden.argmin())
    line = starts[clear // len(marks)], marks[clear % len(marks)]
    share, cover = float(hidden[list(eyes)].mean()), None
    if share > 0.5 or (solid and share > 0.15):
        cover = Modifier(why, -2 if share > 0.5 else -1)
    screens = [
        thing if isinstance(thing, Terrain) else thing.name
        for thing, part, blocks in zip(things, cut.mean(axis=0), opaque, strict=True)
        if not blocks and part > 0.5
    ]
    return _Sightlines(View(eyes, line, why, cover, blocker), screens)


def _is_solid(thing: Terrain | Regiment) -> bool:
    return isinstance(thing, Terrain) and (thing.traits.impassable or thing.kind == HILL)


def sight(battle: Battle, viewer: Model, target: Model) -> Sight:
    unit, other = regiment_of(battle, viewer), regiment_of(battle, target)
    if not unit or not other or unit is other:
        return Sight(True, (viewer.at, target.at))
    view = look(battle, unit, other)
    rule = view.cover.rule if view.cover else ""
    return Sight(view.seen, view.line, view.why, bool(view.cover), view.blocker, rule)
