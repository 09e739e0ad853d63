"""Where each piece of terrain has been."""

from collections.abc import Collection, Sequence

from sim.engine.events import Event
from sim.engine.parts import Terrain
from sim.geometry.plane import Point
from sim.render import theme
from sim.render.pen import Pen

LENGTH = 5


def trails(events: Sequence[Event]) -> dict[str, list[Point]]:
    """The last few places of each piece that has moved, newest first."""
    found: dict[str, list[Point]] = {}
    for event in reversed(events[-600:]):
        for change in event.changes:
            before = change.before
            after = change.after
            if isinstance(before, Terrain) and isinstance(after, Terrain) and before.at != after.at:
                trail = found.setdefault(after.id, [after.at])
                if len(trail) <= LENGTH:
                    trail.append(before.at)
    return found


def draw_trails(pen: Pen, found: dict[str, list[Point]], pieces: Collection[str]) -> None:
    for id in pieces:
        trail = found.get(id, [])
        for age in range(len(trail) - 1, 0, -1):
            colour = theme.mix(theme.CHALK, (120, 126, 96), age / (LENGTH + 1))
            pen.line(trail[age - 1 : age + 1], colour, 1.2)
            pen.dot(trail[age], colour, 3.5)
