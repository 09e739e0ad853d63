"""Looking ahead from the table: a hint for the next move, and a forecast of the terrain."""

from concurrent.futures import Future
from dataclasses import replace
from typing import Any

import pygame

from sim.app.table.drags.drag import draw_preview
from sim.app.table.hand import Hand
from sim.app.worker import Worker
from sim.engine.decisions import Decision
from sim.engine.errors import BadInput, Refused
from sim.engine.offers import Option, Preview
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.words import capital, count
from sim.lab.forecast import Forecast, Runs, run_ahead
from sim.players.choice import Choice
from sim.render import paint
from sim.render.forecast import COLOUR, DIMMED, Outlook
from sim.render.pen import Pen

ADVISER = "strong"
HORIZONS = 0, 1, 2, 4
"""The turns ahead that the forecast steps through. At 0 it is off."""
RUNS = 200
RUNS_A_JOB = 10


def _caption(pen: Pen, title: str, lines: list[str], top: bool) -> None:
    view = pen.camera.view
    size = round(13 * pen.weight)
    at = view.centerx, view.top + size if top else view.bottom - size
    paint.label(pen.surface, title, at, size, COLOUR, lines, below=top)


class Hint:
    def __init__(self, hand: Hand) -> None:
        self.hand = hand
        self.advice: Choice | None = None
        self._about: Decision[Any] | None = None
        self._shown = "", Preview()

    @property
    def wanted(self) -> bool:
        return self._about is not None

    def ask(self) -> None:
        """Once to see it, and again to take it."""
        session = self.hand.session
        if not session.decision or self.hand.free:
            raise Refused("A hint needs a decision of yours to be about")
        if self.advice and self._about is session.decision:
            self.hand.cancel()
            session.answer(self.advice.answer)
        self._about = session.decision
        self.advice = None

    def dismiss(self) -> None:
        self._about = None
        self.advice = None

    def update(self) -> None:
        session = self.hand.session
        if not self._about or self._about is not session.decision:
            return self.dismiss()
        if not self.advice and (advice := session.thinker.choice(session.game, ADVISER)):
            answer = advice.answer
            offer = self._about.offer(answer.offer, answer.model)
            assert offer
            who = f"{self.hand.battle.models[answer.model].name}: " if answer.model else ""
            preview = offer.preview(answer)
            self.advice = advice
            self._shown = (f"{who}{offer.label}", replace(preview, lines=()))
        return None

    def draw(self, pen: Pen) -> None:
        if not self._about or self.hand.drag:
            return None
        if not self.advice:
            return _caption(pen, "Hint: thinking", [], top=True)
        battle = self.hand.battle
        answer = self.advice.answer
        words, preview = self._shown
        offer = self._about.offer(answer.offer, answer.model)
        ids = answer.model, offer.target if isinstance(offer, Option) else None
        found = (battle.models.get(id or "") or battle.markers.get(id or "") for id in ids)
        marked = [p for p in found if p and (isinstance(p, Marker) or p.on_table)]
        for piece in marked:
            pen.halo(piece.footprint, COLOUR, 3, 3)
        path = preview.path or tuple(piece.at for piece in marked)
        draw_preview(pen, replace(preview, label="", path=()), (0, 0))
        if len(set(path)) > 1:
            pen.arrow(path, COLOUR, 3)
        spots = [*path, *(ghost.at for ghost in preview.ghosts)]
        high = any(pen.camera.pixel(at)[1] < pen.camera.view.top + 130 * pen.weight for at in spots)
        lines = [capital(self.advice.reason), "H again does it. Esc hides it."]
        return _caption(pen, f"Hint · {words}", [line for line in lines if line], top=not high)


class Forecaster:
    """Fills in as its runs come back, and starts afresh whenever the table changes."""

    def __init__(self, hand: Hand) -> None:
        self.hand = hand
        self.turns = 0
        self.forecast: Forecast | None = None
        self.worker = Worker()
        self._table: object = None
        self._job: Future[Runs] | None = None
        self._outlook: tuple[object, Outlook] | None = None

    @property
    def possible(self) -> bool:
        return any(rule.moves_terrain for rule in self.hand.battle.scenario.rules)

    @property
    def working(self) -> bool:
        return bool(self._job)

    def step(self) -> None:
        if not self.possible:
            raise Refused("No rule moves terrain here, so there is nothing to forecast")
        self.turns = HORIZONS[(HORIZONS.index(self.turns) + 1) % len(HORIZONS)]

    def update(self) -> None:
        battle = self.hand.battle
        session = self.hand.session
        places = [(model.id, model.at) for model in battle.on_table()]
        table = self.turns, list(battle.terrain.values()), places
        if table != self._table:
            if self._job:
                self._job.cancel()
            self._table = table
            self.forecast = None
            self._job = None
            self._outlook = None
        if not self.turns or session.playback.busy:
            return
        self.forecast = forecast = self.forecast or Forecast(battle, self.turns, session.game.seed)
        if self._job and self._job.done():
            job = self._job
            self._job = None
            if trouble := job.exception():
                self.turns = 0
                raise BadInput(f"The forecast failed. {trouble}")
            forecast.add(job.result())
        if not self._job and forecast.runs < RUNS:
            numbers = range(forecast.runs, forecast.runs + RUNS_A_JOB)
            self._job = self.worker.submit(run_ahead, forecast.start, numbers)

    def draw(self, pen: Pen) -> None:
        if not self.turns or self.hand.session.playback.busy:
            return None
        forecast = self.forecast
        piece = self.hand.selected
        if not forecast or not forecast.runs:
            return _caption(pen, f"Forecast: {count(self.turns, 'turn')} ahead", ["Working"], False)
        chosen = piece if isinstance(piece, Terrain | Model) and forecast.ends(piece) else None
        stamp = forecast.runs, chosen
        if not self._outlook or self._outlook[0] != stamp:
            self._outlook = stamp, forecast.outlook(chosen)
        outlook = self._outlook[1]
        pen.surface.fill(DIMMED, pen.camera.view, pygame.BLEND_RGB_MULT)
        outlook.draw(pen, self.hand.battle)
        more = [] if chosen else ["Click a piece or a model to follow it"]
        low = bool(chosen and pen.camera.pixel(chosen.at)[1] > pen.camera.view.centery)
        title = f"{outlook.title} · {count(forecast.runs, 'run')}"
        return _caption(pen, title, [*outlook.lines, *more], top=low)
