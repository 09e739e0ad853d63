"""What the hand draws on the table: who can act, what can be aimed at, and what is being held."""

from dataclasses import replace
from typing import Any

import shapely

from sim.app.table.drags.drag import drag_for, draw_preview
from sim.app.table.drags.holder import Movable
from sim.app.table.hand import Hand
from sim.app.table.picking import piece_at, unit_of
from sim.app.table.stacks import set_aside
from sim.app.table.targets import Targets
from sim.engine.offers import Answer, Option, Preview
from sim.engine.parts import Model, Terrain
from sim.engine.queries.chances import HeadCount, HeadCounts
from sim.engine.ranges import Range
from sim.engine.words import capital, inches
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.geometry.plane import Point
from sim.render import theme
from sim.render.head_counts import draw_head_counts
from sim.render.heights import show_floor, tag
from sim.render.motion import eased, part_way
from sim.render.pen import Pen
from sim.render.scene import Scene

Pointed = tuple[Option[object], str | None]
"""An option, and the model that would answer it."""


class Overlays:
    def __init__(self, hand: Hand) -> None:
        self.hand = hand
        self.pointed: Pointed | None = None
        """The option whose button the pointer is on."""
        self.targets: Targets | None = None
        """The action whose button it is on."""
        self.range: Range | None = None
        """That of the weapon, keyword or button that it is on."""
        self._counted: tuple[object, list[HeadCount]] = None, []
        self._hover: tuple[object, tuple[Preview, Point] | None] = (None, None)
        self._found: tuple[object, Movable | None, Pointed | None] = None, None, None
        self._onward: tuple[Answer | None, Preview] = None, Preview()
        self._hulls: dict[str, tuple[object, Footprint]] = {}

    def point_at(self, hover: object) -> None:
        """What the pointer is on in a panel."""
        self.pointed = hover if isinstance(hover, tuple) else None
        self.targets = hover if isinstance(hover, Targets) else None
        offer = self.pointed[0] if self.pointed else self.targets and self.targets.options[0]
        self.range = hover if isinstance(hover, Range) else offer.range if offer else None

    def prepare(self, scene: Scene) -> None:
        """Dim what has been picked up, and show terrain where the hand has it."""
        hand = self.hand
        scene.selected = hand.model
        scene.level, scene.roof = (hand.drag.level, hand.drag.roof) if hand.drag else (None, "")
        if hand.model and scene.level is None and not hand.drag:
            show_floor(scene, hand.model)
        if hand.questioning:
            hand.questioner.prepare(scene)
        for id, shown in set_aside(hand.battle).items():
            if scene.models.get(id) is hand.battle.models[id]:  # And not on the move.
                scene.show(shown)
        for ghost in hand.carrying.preview.ghosts if hand.carrying else ():
            if isinstance(ghost, Terrain):
                scene.show(ghost)
                scene.raised[ghost.id] = 0.5
            else:
                scene.faded[ghost.id] = 0.45

    def under(self, pen: Pen) -> None:
        hand = self.hand
        decision = self.hand.session.decision
        if hand.drag:
            hand.drag.under(pen)
        for reach in self._ranges():
            region = shapely.clip_by_rect(reach.region, 0, 0, *hand.battle.scenario.table)
            pen.region(region, theme.CHALK, 1.4, 0.08, dashed=True)
        if not decision or hand.free:
            return
        glow = theme.mix(theme.side_colour(decision.side), theme.CHALK, 0.6)
        for id in decision.models:
            if (model := hand.battle.models[id]).on_table:
                pen.halo(self._body(model), glow, 1.8 if model.unit else 1.3, 2)
        for offer in hand.draggable(decision, hand.actor) if hand.actor and not hand.drag else ():
            if kind := drag_for(offer):
                kind.advertise(pen, offer)
        for option in self._options():
            if option.spot:
                pen.region(option.spot, theme.GOOD, 1.5, 0.2)
            if target := self._find(option.target):
                friendly = getattr(target, "side", decision.side) == decision.side
                pen.halo(self._body(target), theme.GOOD if friendly else theme.DANGER, 2.2, 2)

    def _options(self) -> list[Option[Any]]:
        if self.targets:
            return self.targets.options
        return [option for option, _ in self.hand.options(self.hand.actor)]

    def _ranges(self) -> list[Range]:
        """What is pointed at; or else the reach of whatever the model could aim now."""
        hand = self.hand
        if self.range:
            return [self.range]
        aimed = [] if hand.drag else [option for option in self._options() if option.target]
        return list({o.range.label: o.range for o in aimed if o.range}.values())

    def head_counts(self) -> list[HeadCount]:
        """As they would be, were what is held let go."""
        hand = self.hand
        battle = hand.battle
        if HeadCounts not in battle.scenario.hooks.by_type or not battle.clock.round:
            return []
        preview = hand.carrying.preview if hand.carrying else Preview()
        ghosts = [ghost for ghost in preview.ghosts if isinstance(ghost, Model)]
        if self._counted[0] != (stamp := (hand.stamp, ghosts)):
            if ghosts:
                battle = battle.copy()
                battle.note("Imagined.", *ghosts)
            self._counted = stamp, battle.gather(HeadCounts())
        return self._counted[1]

    def _draw_tags(self, pen: Pen) -> None:
        """Each range's name, and the chance at each target of the action that is picked."""
        hand = self.hand
        width, depth = hand.battle.scenario.table
        for reach in self._ranges():
            table = shapely.box(1, 1, width - 1, depth - 1)
            rim = shapely.get_coordinates(reach.region.boundary & table).tolist()
            if rim:
                x, y = min(rim, key=lambda point: abs(point[0] - reach.base.at[0]))
                tag(pen, reach.label, (x, y))
        for option in self._options() if self.targets or hand.aiming else ():
            if option.hint and (target := self._find(option.target)):
                drop = target.footprint.radius + 9 * pen.weight / pen.camera.scale
                tag(pen, option.hint, (target.at[0], target.at[1] - drop))

    def _draw_next_part(self, pen: Pen) -> None:
        """Where going on would lead."""
        answer = self.hand.session.next_part
        decision = self.hand.session.decision
        if answer and decision and (offer := decision.offer(answer.offer, answer.model)):
            if self._onward[0] is not answer:
                self._onward = answer, offer.preview(answer)
            preview = self._onward[1]
            if preview.ghosts:
                ghosts = Footprint.hull([ghost.footprint for ghost in preview.ghosts])
                pen.region(ghosts.offset(0.05), theme.CHALK, 1.6, 0.2, dashed=True)
                pen.arrow(preview.path, theme.CHALK, 2.5)

    def over(self, pen: Pen) -> None:
        hand = self.hand
        for id, shown in set_aside(hand.battle).items() if not hand.session.playback.busy else ():
            pen.line((shown.at, hand.battle.models[id].at), theme.CHALK, 1.2, dashed=True)
        draw_head_counts(pen, hand.battle, self.head_counts())
        self._draw_tags(pen)
        if not hand.drag:
            self._draw_next_part(pen)
        if not hand.session.playback.busy:
            for piece in hand.selection:
                pen.halo(self._body(piece), (255, 255, 255), 2.2, 1.5)
        if hand.questioning:
            hand.questioner.draw(pen)
        if hand.boxing and hand.pressed:
            ax, ay = hand.pressed
            bx, by = hand.pointer
            pen.outline(Outline(((ax, ay), (bx, ay), (bx, by), (ax, by))), theme.CHALK, 1, 0.1)
        if hand.spring:
            refused, left = hand.spring
            homes = [(ghost, self._find(ghost.id)) for ghost in refused.ghosts]
            ghosts = [part_way(home, g, eased(left)) for g, home in homes if type(home) is type(g)]  # type: ignore[type-var]
            draw_preview(pen, Preview(ghosts=ghosts, verdict="illegal"), hand.pointer)
        if hand.carrying:
            hand.carrying.over(pen)
        elif hand.session.playback.busy or hand.questioner.dragging:
            return
        elif hover := self._hovered():
            draw_preview(pen, *hover)

    def _find(self, id: str | None) -> Movable | None:
        battle = self.hand.battle
        id = id or ""
        model = battle.models.get(id)
        return (
            model if model and model.on_table else battle.markers.get(id) or battle.terrain.get(id)
        )

    def _body(self, piece: Movable) -> Footprint:
        """A piece's footprint; for a model of a unit, the whole unit's."""
        if not isinstance(piece, Model) or not piece.unit:
            aside = set_aside(self.hand.battle) if isinstance(piece, Model) else {}
            return aside.get(piece.id, piece).footprint
        stamp = self.hand.session.playback.cursor, id(self.hand.battle.events[-1])
        if self._hulls.get(piece.unit, (None,))[0] != stamp:
            bases = [model.footprint for model in unit_of(self.hand.battle, piece)]
            self._hulls[piece.unit] = stamp, Footprint.hull(bases)
        return self._hulls[piece.unit][1]

    def _hovered(self) -> tuple[Preview, Point] | None:
        hand = self.hand
        piece, aimed = self._under_pointer()
        pointed = self.pointed or aimed
        key = (
            piece,
            hand.model,
            hand.aiming,
            pointed and id(pointed[0]),
            hand.session.playback.cursor,
        )
        if self._hover[0] != key:
            self._hover = key, self._explain(*pointed) if pointed else self._describe(piece)
        return self._hover[1]

    def _under_pointer(self) -> tuple[Movable | None, Pointed | None]:
        """The piece that is there, and the option that a click there would take."""
        hand = self.hand
        if not hand.over_table:
            return None, None
        asked = hand.session.decision, hand.free, hand.actor, hand.aiming, hand.armed
        stamp = hand.stamp, hand.pointer, hand.slack, asked
        if self._found[0] != stamp:
            pointed = None
            for owner in dict.fromkeys((hand.actor, None)):
                if not pointed and (option := hand.option_at(hand.pointer, owner)):
                    pointed = option, owner
            self._found = stamp, piece_at(hand.battle, hand.pointer, hand.slack), pointed
        return self._found[1:]

    def _explain(self, option: Option[object], owner: str | None) -> tuple[Preview, Point] | None:
        preview = option.preview(Answer(option.key, owner))
        subject = self._find(option.target) or self._find(owner)
        if not option.explain and not option.target:
            return None
        at = (
            subject.at
            if subject
            else preview.path[-1]
            if preview.path
            else (self.hand.battle.scenario.table[0] / 2, 0)
        )
        return preview, at

    def _describe(self, piece: Movable | None) -> tuple[Preview, Point] | None:
        """A name; and from a selected enemy, the range and whether it can be seen."""
        if piece is None or isinstance(piece, Terrain):
            return None
        battle = self.hand.battle
        viewer = self.hand.model
        preview = Preview(piece.name)
        if viewer and viewer.on_table and isinstance(piece, Model) and piece.side != viewer.side:
            system = battle.scenario.system
            sight = system.sight(battle, viewer, piece)
            seen = ("in sight" if sight.seen else "not in sight") + (
                f": {sight.why}" if sight.why else ""
            )
            label = f"{piece.name}, {inches(system.distance(battle, viewer, piece))}"
            preview = Preview(label, [capital(seen)], sight.line)
            preview = preview if sight.seen else replace(preview, verdict="risky")
        elif isinstance(piece, Model) and piece.unit and not piece.initial:
            return None  # Its unit's name is on the table already.
        return preview, piece.at
