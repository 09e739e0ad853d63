"""The player's hand on the table: selecting, picking up, aiming and letting go."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pygame
import shapely

from sim.app.keyboard import Key, is_command, meaning
from sim.app.table.drags.aiming import AimDrag, way_on
from sim.app.table.drags.drag import Drag, drag_for
from sim.app.table.drags.freely import FreeDrag
from sim.app.table.drags.holder import Movable
from sim.app.table.drags.together import GroupDrag, can_follow
from sim.app.table.picking import concerned, piece_at, token_at, unit_of
from sim.app.table.session import Session
from sim.app.table.stacks import set_aside
from sim.app.table.targets import action_of
from sim.app.what_if import Questioner
from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.errors import Refused
from sim.engine.offers import Answer, Offer, Option, Place, Preview
from sim.engine.parts import Model
from sim.engine.queries.display import Zone
from sim.engine.queries.rulings import WhyNoTarget
from sim.engine.table.moving import Move
from sim.engine.words import capital
from sim.geometry.plane import Point

STILL = 4
"""Pixels that the pointer may wander in a click."""


class Hand:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.pointer: Point = (-99.0, -99.0)
        self.over_table = False
        """Zoomed in, the table runs on under the panels, where the pointer is on none of it."""
        self.slack = 0.2
        """The inches that `STILL` pixels cover at this zoom."""
        self.chosen: list[tuple[type, str]] = []
        self.armed: str | None = None
        """The key of the offer that the next drag takes up, where a model has several."""
        self.aiming = ""
        """The action that the next click on a target means, where a model has several."""
        self.warn: Callable[[Sequence[Model]], list[str]] = lambda _: []
        """What threatens models that stood so."""
        self.drag: Drag | None = None
        self.pressed: Point | None = None
        self.boxing = False
        self.spring: tuple[Preview, float] | None = None
        """A refused drop on its way back, and how far it has to go, from 1 to 0."""
        self.zones: Sequence[Zone] = ()
        """Those that are on the table now."""
        self.questioner = Questioner(lambda: self.battle)
        self._asked: object = None
        self._stale = self._steered = False
        self._hurried = False
        """The button went down before the question was shown, so a click is no answer to it."""

    @property
    def battle(self) -> Battle:
        return self.session.playback.shown

    @property
    def stamp(self) -> object:
        """It changes whenever the table that is shown does."""
        return self.session.playback.cursor, id(self.battle.events[-1])

    @property
    def free(self) -> bool:
        return self.session.study or self.session.refereeing

    @property
    def questioning(self) -> bool:
        """The terrain can be asked what a roll would do to it."""
        return self.free and not (self.session.playback.busy or self.drag or self.boxing)

    @property
    def carrying(self) -> Drag | None:
        """The drag, once the player has aimed it. Before that, a refusal would blame nobody."""
        return self.drag if self.pressed or self._steered else None

    # Selection

    @property
    def selection(self) -> list[Movable]:
        battle = self.battle
        pieces: list[Movable | None] = [
            piece
            for kind, id in self.chosen
            for shelf in (battle.models, battle.terrain, battle.markers)
            if isinstance(piece := shelf.get(id), kind)
        ]
        return list(filter(None, map(self._or_its_unit, pieces)))

    def _or_its_unit(self, piece: Movable | None) -> Movable | None:
        """A model that is off the table gives way to whichever of its unit can act."""
        if isinstance(piece, Model) and not piece.on_table:
            return self.battle.models.get(self.acting(piece.id) or "")
        return piece

    @property
    def selected(self) -> Movable | None:
        return next(iter(self.selection), None)

    @property
    def model(self) -> Model | None:
        return self.selected if isinstance(self.selected, Model) else None

    def select(self, *pieces: Movable) -> None:
        self.chosen = [(type(piece), piece.id) for piece in pieces]
        self.armed = None
        self.aiming = ""

    def aim_with(self, action: str) -> None:
        self.cancel()
        self.aiming = "" if action == self.aiming else action

    def select_next(self) -> None:
        if (decision := self.session.decision) and (able := list(decision.models)):
            current = self.acting(self.model.id) if self.model else None
            following = able[(able.index(current) + 1) % len(able)] if current else able[0]
            self.select(self.battle.models[following])

    def acting(self, id: str) -> str | None:
        """The model through which this one, or its unit, can act now."""
        decision = self.session.decision
        models = self.battle.models
        if not decision or id not in models:
            return None
        if id in decision.models:
            return id
        unit = models[id].unit
        return next(
            (other for other in decision.models if unit and models[other].unit == unit), None
        )

    @property
    def actor(self) -> str | None:
        return self.acting(self.model.id) if self.model else None

    # What is on offer

    def options(self, model: str | None) -> list[tuple[Option[Any], str | None]]:
        """The general options and a model's own, each with the model that answers it."""
        decision = self.session.decision
        owners = dict.fromkeys((model, None)) if decision and not self.free else ()
        return [
            (o, owner)
            for owner in owners
            if decision
            for o in decision.open(owner)
            if isinstance(o, Option)
            and (not self.aiming or self.aiming == action_of(self.battle, o))
        ]

    def option_at(self, point: Point, model: str | None) -> Option[Any] | None:
        """The option of this model, or with None the general one, that aims at what is there."""
        under = piece_at(self.battle, point, self.slack)
        ids = (
            [m.id for m in unit_of(self.battle, under)]
            if isinstance(under, Model)
            else [under and under.id]
        )
        found = [
            option
            for option, owner in self.options(model)
            if owner == model
            and (
                (option.target and option.target in ids)
                or (option.spot and shapely.intersects_xy(option.spot, *point))
            )
        ]
        found.sort(key=lambda option: option.by_drop != bool(self.drag))
        return next(
            (option for option in found if option.key == self.armed), found[0] if found else None
        )

    def why_not_attack(self, point: Point, model: str | None) -> str:
        """Why the enemy at a point, if one is there, is no target."""
        decision = self.session.decision
        enemy = token_at(self.battle, point, 0)
        if not decision or not model or not isinstance(enemy, Model) or enemy.side == decision.side:
            return ""
        battle = self.session.game.battle
        if told := battle.gather(WhyNoTarget(battle.models[model], enemy, decision.key)):
            return told[0]
        sight = battle.scenario.system.sight(battle, battle.models[model], enemy)
        reasons = [f"{o.label}: {o.barred}" for o in decision.shown(model) if o.barred and o.aimed]
        if reasons:
            return reasons[0]
        return f"{enemy.name} is no target" + ("" if sight.seen else f": {sight.why}")

    def zones_entered(self, preview: Preview) -> list[str]:
        ghosts = [ghost for ghost in preview.ghosts if isinstance(ghost, Model)]
        placing = isinstance(getattr(self.drag, "offer", None), Place)  # Its own zone is no news.
        return [
            zone.label
            for zone in self.zones
            if zone.label
            and not (placing and zone.side is not None and not zone.follows)
            and any(
                g.id != zone.follows
                and zone.region.distance(g.footprint.core) <= g.footprint.padding
                for g in ghosts
            )
        ]

    def take_up(self, offer: Offer[Any], model: str | None) -> None:
        """An offer's button: an option is answered, and anything else goes into the hand."""
        self.aiming = ""
        if isinstance(offer, Option):
            self.session.answer(Answer(offer.key, model))
        else:
            self.armed = offer.key
            self.hold(self._offer_drag(offer, model, None))

    def hold(self, drag: Drag | None) -> None:
        self.drag, self._stale, self._steered = drag, True, self.pressed is not None

    def _offer_drag(self, offer: Offer[Any], model: str | None, grab: Point | None) -> Drag | None:
        kind = drag_for(offer)
        piece = (kind.held(offer) or self.battle.models.get(model or "")) if kind else None
        return kind(self, offer, model, piece, grab or piece.at) if kind and piece else None

    def draggable(self, decision: Decision[Any], model: str | None) -> list[Offer[Any]]:
        """The offers that are answered by dragging, the armed one first."""
        offers = [offer for offer in decision.open(model) if drag_for(offer)]
        return sorted(offers, key=lambda offer: offer.key != self.armed)

    # Time

    def update(self, seconds: float) -> None:
        if self.spring:
            left = self.spring[1] - seconds / 0.25
            self.spring = (self.spring[0], left) if left > 0 else None
        self.questioner.follow(self.selected)
        if not self.free or self.session.playback.busy:
            self.questioner.dismiss()
        elif self.questioner.question:  # The marks of the last move would muddle the answer.
            self.session.playback.animation = None
        asked = (
            self.free,
            self.session.playback.cursor,
            None if self.free else id(self.session.decision),
        )
        if asked != self._asked:
            if self.drag:  # A key, such as undo, has changed the question in mid-drag.
                self.cancel()
            self._asked = asked
            self.drag = None
            self.armed = None
            self.aiming = ""
            self._pick_for_player()
        decision = None if self.free else self.session.decision
        if (
            decision
            and not self.drag
            and not decision.models
            and (general := self.draggable(decision, None))
        ):
            self.hold(
                self._offer_drag(general[0], None, None)
            )  # There is only the one thing to place.
        if self.drag and self._stale:
            self._aim()
        elif decision and self._stale and not self.pressed:
            self._stale, under = False, token_at(self.battle, self.pointer, self.slack)
            if under and (actor := self.acting(under.id)):
                decision.shown(actor)  # Now, so that the frame that picks it up is not late.

    def _pick_for_player(self) -> None:
        """Select whom a question is about; or one to act, if it is alone or can only aim."""
        decision = self.session.decision
        if not decision or self.free:
            return
        if not decision.models:
            if subject := concerned(self.battle, decision, decision.side):
                self.select(subject)
        elif not self.actor:
            first = decision.models[0]
            if len(decision.models) == 1 or not self.draggable(decision, first):
                self.select(self.battle.models[first])

    def _aim(self) -> None:
        assert self.drag
        self.drag.pointer = self.pointer
        self._stale = False
        self.drag.aim()

    # The mouse and the keys

    def press(self) -> None:
        if self.questioning and self.questioner.press(self.pointer):
            return
        watching = not (self.free or self.session.decision)
        if (
            not self.drag
            and (self.free or self.session.game.pending)
            and token_at(self.battle, self.pointer, self.slack)
        ):
            self.session.catch_up()
            self.update(0)
        self.pressed = self.pointer
        self._hurried = watching

    def move(self, point: Point, on_table: bool = True) -> None:
        self.over_table = self._steered = on_table
        self.pointer = point
        self._stale = True
        if self.questioning:
            self.questioner.point(point)
        if (
            self.pressed
            and not self.drag
            and not self.boxing
            and math.dist(point, self.pressed) > self.slack
        ):
            grab = self.pressed
            try:
                self.hold(self._pick_up(grab))
            except Refused:
                self.pressed = None
                raise
            self.boxing = not self.drag

    def release(self, adding: bool) -> None:
        self.questioner.release()
        pressed = self.pressed
        self.pressed = None
        if pressed is None:
            return
        if self.boxing:
            self.boxing = False
            self._select_box(pressed, self.pointer)
        elif self._hurried and math.dist(pressed, self.pointer) <= self.slack:
            self._select_pointed(adding)
        elif not self.drag:
            self._click(adding)
        else:
            self._aim()
            dragged = math.dist(pressed, self.pointer) > self.slack
            if dragged or not self.drag.click():
                self._drop()

    def key(self, event: pygame.Event) -> bool:
        """Whether the key was for what is held."""
        if not self.drag or is_command(event):
            return False
        self._aim()
        if meaning(event) == Key.ENTER:
            self._drop()
        elif meaning(event) == Key.ESCAPE:
            self.cancel()
        elif not self.drag.key(event):
            # One Backspace too many must not go on to remove the piece.
            return meaning(event) == Key.BACKSPACE
        self._stale = self._steered = True
        return True

    def add_waypoint(self) -> None:
        if self.drag:
            self._aim()
            self._stale = self.drag.click()
            self._steered = True

    def cancel(self) -> None:
        self.drag = None
        self.pressed = None
        self.boxing = False

    def _drop(self) -> None:
        drag = self.drag
        assert drag
        self.cancel()
        try:
            drag.drop()
        except Refused:
            self.spring = drag.preview, 1.0
            raise

    def _pick_up(self, grab: Point) -> Drag | None:
        piece = piece_at(self.battle, grab, self.slack)
        decision = self.session.decision
        if self.free:
            return self._pick_up_freely(piece, grab) if piece else None
        if decision and self.actor:
            for offer in self.draggable(decision, self.actor):
                kind = drag_for(offer)
                if kind and any(
                    math.dist(grab, spot) < 3 * self.slack for spot in kind.handles(offer)
                ):
                    return self._offer_drag(offer, self.actor, grab)
        if not isinstance(piece, Model):
            return None
        group = [
            m
            for m in self.selection
            if isinstance(m, Model) and decision and can_follow(decision, m.id)
        ]
        if len(group) > 1 and piece in group:
            return GroupDrag(self, group, piece, grab)
        if piece != self.model:
            self.select(piece)
        if not decision or not (actor := self.actor):
            raise Refused(self._why_idle(piece))
        offers = self.draggable(decision, actor)
        if piece.id in set_aside(self.battle):  # It comes into the hand, and not from beside it.
            grab = piece.at
        return self._offer_drag(offers[0], actor, grab) if offers else AimDrag(self, piece, grab)

    def _pick_up_freely(self, piece: Movable, grab: Point) -> Drag:
        if piece not in self.selection:
            self.select(piece)
        held: list[Movable] = [piece]
        for model in self.selection if isinstance(piece, Model) else ():
            held += unit_of(self.battle, model) if isinstance(model, Model) else []
        return FreeDrag(self, list({p.id: p for p in held}.values()), grab)

    def _why_idle(self, model: Model) -> str:
        decision = self.session.decision
        if not decision:
            return self._why_waiting()
        if model.side != decision.side:
            return f"{model.name} is not one of yours"
        barred = [offer.barred for offer in decision.shown(model.id) if offer.barred]
        why = f"{model.name}: {barred[0]}" if barred else capital(decision.prompt)
        return why + way_on(decision)

    def _why_waiting(self) -> str:
        if self.session.reviewing:
            return "This is the past. Choose Play on from here first"
        if self.session.game.over:
            return "The game is over"
        return "It is not your decision yet. Space hurries the game along"

    def _click(self, adding: bool) -> None:
        piece = piece_at(self.battle, self.pointer, self.slack)
        actor = self.actor
        own = isinstance(piece, Model) and self.acting(piece.id)
        selects = own and (adding or not (self.armed or self.aiming))
        for owner in () if selects else dict.fromkeys((actor, None)):
            if option := self.option_at(self.pointer, owner):
                self.session.answer(Answer(option.key, owner), once=adding)
                return
        if self.aiming and not own:
            raise Refused("Click one of the ringed targets. Esc takes the action back")
        if not isinstance(piece, Model) and self._start_route():
            return
        self._select_pointed(adding)

    def _select_pointed(self, adding: bool) -> None:
        piece = piece_at(self.battle, self.pointer, self.slack)
        if adding and isinstance(piece, Model):
            others = [p for p in self.selection if isinstance(p, Model) and p != piece]
            self.select(*others, *([] if piece in self.selection else [piece]))
        else:
            self.select(*([piece] if piece else []))

    def _start_route(self) -> bool:
        """A click on ground within the selected model's reach is its first waypoint."""
        decision = self.session.decision
        model = self.model
        if self.free or not decision or not model or not self.actor or len(self.chosen) > 1:
            return False
        moves = [o for o in self.draggable(decision, self.actor) if isinstance(o, Move)]
        if not moves or math.dist(model.at, self.pointer) > max(move.allowance for move in moves):
            return False
        self.hold(self._offer_drag(moves[0], self.actor, None))
        self.add_waypoint()
        return True

    def _select_box(self, a: Point, b: Point) -> None:
        (west, east), (south, north) = (sorted(pair) for pair in zip(a, b, strict=True))
        inside = [
            m
            for m in self.battle.on_table()
            if west <= m.at[0] <= east and south <= m.at[1] <= north
        ]
        able: Sequence[Model] = [model for model in inside if self.acting(model.id)]
        self.select(*(inside if self.free else able or inside[:1]))
