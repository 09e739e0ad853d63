"""Dragging anything anywhere, in a study or as referee. Only overlapping is refused."""

import math
from collections.abc import Sequence
from typing import ClassVar

from sim.app.table.drags.drag import Drag
from sim.app.table.drags.holder import Holder, Movable
from sim.engine.errors import Refused
from sim.engine.offers import Preview
from sim.engine.parts import Model, Terrain
from sim.engine.referee import Ruling
from sim.engine.table.heights import entered, surfaces
from sim.engine.table.legality import objection
from sim.engine.table.riding import Ride
from sim.engine.words import inches
from sim.geometry.plane import Point, Pose
from sim.render.motion import facing_of


class FreeDrag(Drag):
    """`pieces` move as one. With `new`, they are not on the table yet."""

    keys: ClassVar[str] = "Q, E: turn · Arrows: nudge · Or type the inches"

    def __init__(
        self, hand: Holder, pieces: Sequence[Movable], grab: Point, new: bool = False
    ) -> None:
        super().__init__(hand, pieces[0], grab)
        self.pieces = list(pieces)
        self.new = new
        self.turned = 0.0
        battle = hand.battle
        first = pieces[0]
        if isinstance(first, Terrain) and not new:
            inside = (u for u in battle.units() if all(m.footprint.deep_in(first.shape) for m in u))
            self.pieces += [model for unit in inside for model in unit]
            self.pieces += Ride(first, first).markers(battle)
        self._rest = battle.copy()
        self._rest.record("", "", removed=() if new else self.pieces)

    def turn(self, degrees: float) -> None:
        self.turned += degrees

    def aim(self) -> None:
        start = Pose(self.piece.at)
        end = Pose(self.wanted, self.turned)
        ghosts = [
            p.moved(end.place(start.local(p.at)), facing_of(p) + self.turned) for p in self.pieces
        ]
        if not isinstance(self.piece, Terrain):  # It stands on top of whatever is built there.
            built = [piece for piece in self._rest.terrain.values() if piece.parts]
            if isinstance(self.piece, Model) and self._rest.scenario.forces:
                built = [piece for piece in entered(self._rest) if piece.parts]
            ghosts = [ghost.but(z=surfaces(built, ghost.at)[-1]) for ghost in ghosts]
        if why := next(filter(None, (objection(self._rest, ghost) for ghost in ghosts)), None):
            self.preview = Preview(why, ghosts=ghosts, verdict="illegal")
            return
        far = inches(math.dist(self.piece.at, self.wanted))
        label = (
            self.piece.name
            if self.new
            else far + (f", {self.turned % 360:g}°" if self.turned else "")
        )
        self.preview = Preview(label, ghosts=ghosts)

    def drop(self) -> None:
        if self.preview.verdict == "illegal":
            raise Refused(self.preview.label)
        far = math.dist(self.piece.at, self.wanted)
        deeds = [f"moved {inches(far)}"] * (far > 0.01) + [f"turned {abs(self.turned):g}°"] * bool(
            self.turned
        )
        if self.new:
            deeds = ["put on the table"]
        if deeds:
            alone = isinstance(self.piece, Terrain) or len({p.name for p in self.pieces}) == 1
            unit = isinstance(self.piece, Model) and self.piece.unit
            who = f"{self.piece.name} is" if alone or unit else f"{len(self.pieces)} models are"
            self.hand.session.rule(
                Ruling(f"{who} {' and '.join(deeds)}.", tuple(self.preview.ghosts))
            )
            self.hand.select(self.piece)
