"""Dragging a model over ground with height: the drag finds the climb or the jump."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

import pygame
from shapely.geometry.base import BaseGeometry

from sim.app.table.drags.drag import OfferDrag, Standing, drags
from sim.engine.errors import Refused
from sim.engine.offers import Answer, Offer
from sim.engine.table.climbing import Scramble
from sim.engine.table.heights import surfaces
from sim.engine.words import inches
from sim.render import theme
from sim.render.heights import tag
from sim.render.pen import Pen

if TYPE_CHECKING:
    from sim.app.table.hand import Hand

SNAP = 2.5
"""Inches from which a model is drawn to the nearest spot that it can reach."""


@drags(Scramble)
class ScrambleDrag(OfferDrag[Scramble[Any]]):
    keys: ClassVar[str] = (
        "H picks the level: on a platform, or under it. Type a distance. Arrows nudge."
    )

    def __init__(
        self,
        hand: "Hand",
        offer: Scramble[Any],
        model: str | None,
        piece: Standing,
        grab: tuple[float, float],
    ) -> None:
        super().__init__(hand, offer, model, piece, grab)
        assert hand.session.decision
        others = [o for o in hand.session.decision.open(model) if isinstance(o, Scramble)]
        self.moves = [offer] if hand.armed else others
        """Unless one was picked, the first of these that can get there is taken up."""
        self._picked: float | None = None
        self._chosen: Offer[Any] = offer
        self._areas: dict[tuple[str, float], BaseGeometry] = {}

    def key(self, event: pygame.Event) -> bool:
        if event.key not in (pygame.K_h, pygame.K_PAGEUP, pygame.K_PAGEDOWN):
            return super().key(event)
        levels: list[float | None] = [None, *self.offer.levels]
        step = -1 if event.key == pygame.K_PAGEDOWN else 1
        self._picked = levels[(levels.index(self._picked) + step) % len(levels)]
        return True

    def aim(self) -> None:
        if aimed := self.hand.option_at(self.pointer, self.model):
            self._chosen, self.answer = aimed, Answer(aimed.key, self.model)
            self.preview = aimed.preview(self.answer)
            return
        wanted = self.wanted
        level = self.offer.level_at(wanted) if self._picked is None else self._picked
        tries = []
        for n, move in enumerate(self.moves):
            answer = move.towards(wanted, level, 1e-6 if self.typed else SNAP)
            shown = move.preview(answer)
            miss = math.inf if shown.verdict == "illegal" else math.dist(answer.path[-1], wanted)
            tries.append((miss + 0.3 * n, n, answer, shown))
            if miss < 0.3:
                break
        _, n, self.answer, shown = min(tries, key=lambda tried: tried[:2])
        self._chosen, lines = self.moves[n], list(shown.lines)
        if n:
            lines.insert(0, self._chosen.label)
        if self._picked is not None:
            lines.append(f"Level: {inches(self._picked) + ' up' if self._picked else 'the floor'}")
        end, z = self.answer.path[-1], self.answer.heights[-1]
        beneath = (
            shown.verdict != "illegal" and surfaces(self.hand.battle.terrain.values(), end)[-1] > z
        )
        lines += ["Ends under the platform"] * beneath
        self.level = z if beneath else self._picked
        self.preview = replace(shown, lines=lines)

    def drop(self) -> None:
        if self.preview.verdict == "illegal":
            raise Refused(self.preview.label)
        moves = isinstance(self._chosen, Scramble)
        stays = (
            moves
            and math.dist(self.piece.at, self.answer.path[-1]) < 0.05
            and self.answer.heights[-1] == self.offer.mover.z
        )
        if not stays:
            self.hand.session.answer(self.answer, carried=moves)

    def under(self, pen: Pen) -> None:
        move = self._chosen if isinstance(self._chosen, Scramble) else self.offer
        for level in move.levels if self._picked is None else [self._picked]:
            if (move.key, level) not in self._areas:
                self._areas[move.key, level] = move.area(level)
            colour = theme.GOOD if level else theme.CHALK
            pen.region(self._areas[move.key, level], colour, 1.2, 0.3 if level else 0.15)

    def over(self, pen: Pen) -> None:
        super().over(pen)
        before = self.offer.mover.z
        for at, z in zip(self.answer.path, self.answer.heights, strict=False):
            if z != before and math.dist(at, self.answer.path[-1]) > 0.8:
                tag(pen, f"{'up' if z > before else 'down'} {inches(abs(z - before))}", at)
            before = z
