"""The ruler, the sight tool and the range rings."""

from sim.app.table.hand import Hand
from sim.app.table.picking import piece_at, token_at
from sim.engine.parts import Marker, Model
from sim.engine.words import capital, inches
from sim.geometry.bases import Footprint
from sim.geometry.plane import Point, along, bearing_to, between
from sim.render import theme
from sim.render.pen import Pen

RANGES = 1, 3, 6


class Tool:
    """Takes the mouse over from the hand while it is on."""

    help = ""

    def __init__(self, hand: Hand) -> None:
        self.hand = hand

    def press(self) -> None:
        pass

    def release(self) -> None:
        pass

    def over(self, pen: Pen) -> None:
        raise NotImplementedError


class Ruler(Tool):
    help = "Drag between any two models, pieces or spots, to measure edge to edge."
    start: Point | None = None
    end: Point | None = None

    def press(self) -> None:
        self.start = self.hand.pointer
        self.end = None

    def release(self) -> None:
        self.end = self.end or self.hand.pointer

    def reading(self) -> tuple[float, Footprint, Footprint] | None:
        if not self.start:
            return None
        battle = self.hand.battle
        ends = (self.start, self.end or self.hand.pointer)
        a, b = (piece_at(battle, end, self.hand.slack) for end in ends)
        if (
            a
            and b
            and isinstance(a, Model | Marker)
            and isinstance(b, Model | Marker)
            and a is not b
        ):
            return battle.scenario.system.distance(battle, a, b), a.footprint, b.footprint
        first, second = (Footprint(end, 0) for end in ends)
        # Within one piece of terrain, it is the spots that are meant.
        start = (
            a.footprint
            if a
            and a is not b
            and not (b and a.footprint.overlaps(b.footprint) and not isinstance(a, Model | Marker))
            else first
        )
        end = b.footprint if b and a is not b and not start.overlaps(b.footprint) else second
        return start.gap(end), start, end

    def over(self, pen: Pen) -> None:
        if not (reading := self.reading()):
            return
        length, first, second = reading
        start, end = first.tape_to(second)
        for base in (first, second):
            if base.radius:
                pen.halo(base, theme.CHALK, 1.5, 0)
        pen.line((start, end), theme.CHALK, 2)
        across = bearing_to(start, end) + 90
        tick = 7 * pen.weight / pen.camera.scale
        for spot in (start, end):
            pen.line((along(spot, across, tick), along(spot, across, -tick)), theme.CHALK, 2)
        pen.label(inches(length, 2), between(start, end, 0.5))


class SightTool(Tool):
    help = "Click a model to see whom it sees. Point at another to learn why."

    def press(self) -> None:
        if isinstance(
            model := token_at(self.hand.battle, self.hand.pointer, self.hand.slack), Model
        ):
            self.hand.select(model)

    def over(self, pen: Pen) -> None:
        battle = self.hand.battle
        viewer = self.hand.model
        if not viewer or not viewer.on_table:
            return
        system = battle.scenario.system
        pointed = token_at(battle, self.hand.pointer, self.hand.slack)
        pen.halo(viewer.footprint, theme.CHALK, 2.2, 1.5)
        for unit in battle.units():
            enemy = min(unit, key=viewer.gap)
            if enemy.side != viewer.side and (sight := system.sight(battle, viewer, enemy)).seen:
                pen.line(sight.line, theme.GOOD, 1.2, dashed=sight.cover)
                pen.halo(enemy.footprint, theme.GOOD, 1.5, 1)
        if isinstance(pointed, Model) and pointed.id != viewer.id:
            sight = system.sight(battle, viewer, pointed)
            colour = theme.GOOD if sight.seen else theme.DANGER
            if blocker := battle.terrain.get(sight.blocker or ""):
                pen.outline(blocker.shape, colour, 2, 0.12)
            pen.line(sight.line, colour, 2.2)
            verdict = ("In cover" if sight.cover else "In sight") if sight.seen else "Not in sight"
            label = f"{verdict}, {inches(system.distance(battle, viewer, pointed))}"
            pen.label(
                label,
                pointed.at,
                colour,
                [capital(sight.why)] * bool(sight.why),
                clear=pointed.footprint.radius,
            )


def draw_ranges(pen: Pen, hand: Hand) -> None:
    """True offsets of whatever is held, pointed at or selected."""
    held = hand.drag.preview.ghosts[:1] if hand.drag else ()
    piece = held[0] if held else piece_at(hand.battle, hand.pointer, hand.slack) or hand.selected
    for distance in RANGES if piece else ():
        assert piece
        ring = piece.footprint.offset(distance).simplify(0.01)
        pen.region(ring, theme.CHALK, 1.1)
        pen.label(inches(distance), (piece.at[0], ring.bounds[1]), size=11, clear=-0.9)
