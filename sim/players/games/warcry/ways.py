"""Getting a fighter to a surveyed spot: how many actions it takes, and the first of them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sim.engine.offers import Answer
from sim.engine.table.heights import spot_of, stood
from sim.engine.table.moving import Move
from sim.geometry.climbs import Reach
from sim.geometry.legs import Route, Spot
from sim.geometry.plane import EPS, Floats
from sim.players.games.warcry.survey import SpotSurvey
from sim.players.heights import Scout
from sim.systems.warcry.measuring import ENGAGED, foes
from sim.systems.warcry.moves import DISENGAGE, risks
from sim.systems.warcry.outcomes import D6, at_least
from sim.systems.warcry.reactions import STRIKES_ON, can_react

SEARCHES = 1
THOROUGH_SEARCHES = 8
"""The most routes out of plain view that are sought for one fighter."""
CHART_ERROR = 0.4
"""The chart of the ways to the objectives may overstate one by this many inches."""
SHUFFLE = 0.1
"""A move of fewer inches than this is none."""
TOO_FAR = 99
"""The number of moves to a spot that it cannot reach in this activation."""
EXITS_TRIED = 3


@dataclass
class MoveActions:
    answers: list[Answer]
    risk: float = 0.0


class MoveFinder:
    """Either offer may be missing."""

    def __init__(
        self, survey: SpotSurvey, move: Move[Any] | None, disengage: Move[Any] | None
    ) -> None:
        self.survey = survey
        self.model = survey.model
        self.move = move
        self.disengage = disengage
        self.engaged = bool(survey.fighters.pinned[survey.row])
        self._found: dict[tuple[int, bool], MoveActions | None] = {}

    @cached_property
    def scout(self) -> Scout:
        assert self.move
        searches = THOROUGH_SEARCHES if self.survey.evaluator.thorough else SEARCHES
        return Scout(self.move.course, spot_of(self.model), self.move.allowance, searches)

    @cached_property
    def moves(self) -> Floats:
        """The fewest actions that could take it to each spot."""
        survey = self.survey
        points, heights = survey.spots
        self._level = inches = np.abs(points - survey.start)
        moves = np.full(len(points), float(TOO_FAR))
        if self.move and not self.move.course.gait.flying:
            climbing = self.move.course.gait.climb_cost
            inches = inches + np.maximum(heights - self.model.z, 0) * climbing
            if len(survey.to_go) and climbing:
                charted = (survey.to_go[:, :1] - survey.to_go).max(axis=0)
                inches = np.maximum(inches, charted - CHART_ERROR)
        if self.move and not self.engaged:
            moves = np.ceil(inches / self.move.allowance)
            moves[moves > 2] = TOO_FAR
        elif self.engaged:
            if self.disengage and self.move:
                moves[inches <= DISENGAGE + self.move.allowance] = 2
            if self.disengage:
                moves[self._exits] = 1
            if self.move:  # It may shift round its foe.
                foe = survey.gaps[:, 0].argmin()
                no_further = survey.gaps[foe] <= survey.nearest[0] + EPS
                moves[no_further & (inches <= self.move.allowance)] = 1
        moves = np.maximum(moves, 1)
        moves[(self._level < SHUFFLE) & (heights == self.model.z)] = TOO_FAR
        moves[0] = 0
        return np.asarray(moves)

    @cached_property
    def _exits(self) -> np.ndarray:
        survey = self.survey
        exits: np.ndarray = (self._level <= DISENGAGE) & (survey.nearest > ENGAGED + EPS)
        exits &= survey.spots[1] == self.model.z
        return exits

    def spot(self, row: int) -> Spot:
        points, heights = self.survey.spots
        point = complex(points[row])
        return round(point.real, 6), round(point.imag, 6), float(heights[row])

    def has_room(self, row: int) -> bool:
        if not self.move:
            return True
        return self.scout.reach(int(self.moves[row])).footing(self.spot(row)).stands

    def to(self, row: int, search: bool) -> MoveActions | None:
        """Without `search`, only by a straight route."""
        if (row, search) not in self._found:
            self._found[row, search] = self._to(row, search)
        return self._found[row, search]

    def _to(self, row: int, search: bool) -> MoveActions | None:
        end = self.spot(row)
        moves = int(self.moves[row])
        if self.engaged and (moves == 2 or self._exits[row]):
            return self._break_off(row)
        assert self.move
        route = self.scout.reach(moves).straight_to(end)
        risk = 0.0
        if not route and search:
            route = self.scout.search(end, moves)
            if not route and (self.model.z or self.move.course.hazards):
                route, risk = self._boldly(end, moves)
        if not route or self.move.objection(route):
            return None
        if moves == 1:
            return MoveActions([self.move.answer(route)], risk)
        halves = self.scout.halves(route, self._may_pause)
        return halves and MoveActions([self.move.answer(half) for half in halves], risk)

    def _boldly(self, end: Spot, moves: int) -> tuple[Route | None, float]:
        """By a long jump, or through something deadly."""
        course = self.scout.course
        evaluator = self.survey.evaluator
        bold = Reach(course, self.scout.start, moves * self.scout.stride, careful=False)
        if not (route := bold.straight_to(end)):
            return None, 0.0
        rolls = risks(evaluator.view.battle, course, route)
        return route, sum(evaluator.damage(self.model, damage) for damage in rolls)

    def _may_pause(self, route: Route) -> bool:
        """One who stops by an enemy cannot simply go on."""
        assert self.move
        there = stood(self.model, route[-1])
        return not foes(self.survey.view.battle, there) and not self.move.objection(route)

    def _break_off(self, row: int) -> MoveActions | None:
        """By a disengage, with a straight move after it if need be."""
        assert self.disengage
        end = self.spot(row)
        exits = [row]
        if self.moves[row] == 2:
            points = self.survey.spots[0]
            rows = self._exits.nonzero()[0]
            nearest_first = np.abs(points[rows] - points[row]).round(6).argsort(kind="stable")
            exits = rows[nearest_first[:EXITS_TRIED]].tolist()
        reach = self.disengage.ways.careful
        for exit in map(self.spot, exits):
            if self.move and math.dist(exit[:2], end[:2]) > self.move.allowance:
                break
            route = reach.straight_to(exit)
            if not route or self.disengage.objection(route):
                continue
            answers = [self.disengage.answer(route)]
            if exit != end and self.move:
                onward = Reach(self.move.course, exit, self.move.allowance).straight_to(end)
                if not onward:
                    continue
                answers.append(self.move.answer(onward))
            return MoveActions(answers, self._parting_blow)
        return None

    @cached_property
    def _parting_blow(self) -> float:
        evaluator = self.survey.evaluator
        if not any(map(can_react, foes(evaluator.view.battle, self.model))):
            return 0.0
        return (
            evaluator.weights.parting_blow * at_least(STRIKES_ON) * evaluator.damage(self.model, D6)
        )
