"""Where to take a unit: to its task, out of the enemy's charges, and in line with its friends."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import shapely

from sim.engine.goals import Avoid, Dangers, Leave
from sim.engine.offers import Answer
from sim.engine.parts import Terrain
from sim.engine.table.drill import Manoeuvre
from sim.geometry.blocks import Block, swerve
from sim.geometry.plane import EPS, Floats, bearing_to
from sim.players.choice import Choice
from sim.players.destinations import Destination
from sim.players.games.regiments.blocks import Blocks
from sim.players.games.regiments.ground import ground_map
from sim.players.games.regiments.objectives import Way, destination_of, enemy_to_fight
from sim.players.games.regiments.orders import Orders, orders_for
from sim.players.games.regiments.sheltering import entries, garrison_moves
from sim.players.games.regiments.threat_map import ThreatMap
from sim.players.games.regiments.worths import Worths, main_missile
from sim.players.jobs import nearest_point
from sim.players.positions import STRIDE, Positions
from sim.systems.regiments import field
from sim.systems.regiments.editions import SHOOTING
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.hills import HILL
from sim.systems.regiments.hits import Hit
from sim.systems.regiments.manoeuvres import (
    MARCH,
    ground_so_far,
    march_rate,
    movement,
    why_not_march,
)
from sim.systems.regiments.movement import may_pivot, moves_as_fast_cavalry
from sim.systems.regiments.nerve import chance_of_passing, general_of, in_column
from sim.systems.regiments.odds import harm_of_hit
from sim.systems.regiments.options import options
from sim.systems.regiments.rows import STUPIDITY
from sim.systems.regiments.travel import share_lost
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import Mark, Regiment, regiment_of

LANE = 14.0
"""How far ahead of a regiment its friends keep out of its way."""
ILLEGAL = -math.inf
"""The score of a move that the rules would refuse."""
WORTH_A_PIVOT = 20
"""Degrees."""
TRIES = 8
"""After this many moves that prove illegal, a unit stays where it is."""
FINE_TRIES = 30
"""A search is shown more, since many of the best are nearly the same."""
_ACROSS = np.linspace(-1j, 1j, 5)[:, None]
_ON_THE_WAY = np.array((0.0, 0.3, 0.65, 1.0))[:, None, None]


def needs_lane(unit: Regiment) -> bool:
    return not unit.nimble and not main_missile(unit.troop) and not unit.fleeing


def in_lane(block: Block, other: Block) -> bool:
    aside, ahead = block.local(other.centre)
    return 0 < ahead < LANE and abs(aside) < block.width / 2 + other.reach(block.cos, -block.sin)


def marching_order(units: Sequence[Regiment]) -> list[Regiment]:
    """First any in a regiment's way, then the line, so that the rest dress on it."""
    fresh = [unit for unit in units if not unit.spent or unit.has(Mark.PAUSED)]
    lanes = [unit.block for unit in fresh if needs_lane(unit)]

    def turn(unit: Regiment) -> tuple[int, ...]:
        in_the_way = any(in_lane(lane, unit.block) for lane in lanes)
        return not in_the_way, unit.nimble, unit.troop.mounted, -unit.points

    return sorted(fresh, key=turn)


def moves(worths: Worths, unit: Regiment, fine: bool) -> Iterator[Choice]:
    """What one unit might do, best first, and lastly to stay."""
    decision = worths.view.decision
    model = unit.ensign
    if unit.building:
        yield from garrison_moves(worths, unit)
        return
    if unit.troop.war_machine:
        yield Choice(Answer("halt", model), 0.0, "it cannot move and fire")
        return
    yield from entries(worths, unit)
    if unit.lone_character and unit.troop.infantry:
        for offer in decision.open(model):
            if offer.key.startswith("join "):
                yield Choice(Answer(offer.key, model), worths.worth(unit), "safer in a regiment")
    if in_column(worths.rules, unit):
        files = math.ceil(math.sqrt(unit.size))
        answer = Answer("reform", model, (), unit.facing, files)
        yield Choice(answer, worths.worth(unit), "a column has no rank bonus")
    move = decision.offer("move", model)
    if not isinstance(move, Manoeuvre):  # It has paused with no inches left.
        yield Choice(Answer("halt", model))
        return
    survey = Survey(worths, unit, move, fine)
    to = survey.to
    if to and isinstance(to.goal, Leave):
        yield Choice(Answer(to.goal.offer, model), to.worth, f"to leave by {to.goal.name}")
    positions = survey.weigh()
    for row in islice(positions.best_rows(), FINE_TRIES if fine else TRIES):
        yield Choice(survey.orders.answer(row), positions.gain(row), positions.reason(row))
    yield Choice(Answer("halt", model), 0.0, survey.reason_to_stay())


def pivots(worths: Worths, unit: Regiment) -> Iterator[Choice]:
    """A unit that has moved, and may still turn for nothing, faces the enemy that it is after."""
    if unit.has(Mark.PAUSED) or not may_pivot(worths.rules, unit):
        return
    key = "reform" if moves_as_fast_cavalry(worths.rules, unit) else "pivot"
    if hunted := enemy_to_fight(worths, unit, busy=True):
        foe, _ = hunted
        block = unit.block
        near = block.within(2 * worths.charge_range(unit).longest, foe.block)
        turn = max(-90, min(90, swerve(block.facing, bearing_to(block.centre, foe.block.centre))))
        if near and abs(turn) > WORTH_A_PIVOT:
            facing = round((block.facing + turn) % 360, 3)
            answer = Answer(key, unit.ensign, (), facing, unit.abreast)
            yield Choice(answer, worths.weights.inertia, f"to face {foe.name}")
    yield Choice(Answer("halt", unit.ensign), 0.0, "it is well placed")


def add_standing(
    worths: Worths, unit: Regiment, threats: ThreatMap, positions: Positions, we_move_next: bool
) -> None:
    """The charges that each place invites and threatens, and the goals that it holds."""
    weights = worths.weights
    side = worths.view.side
    if worths.turns_of(1 - side) and not we_move_next:
        cost = weights.caution * weights.charged * threats.charges_taken()
        positions.add("to keep from being charged", -cost)
    if worths.turns_of(side) or we_move_next:
        positions.add("ready to charge", threats.charges_given(we_move_next))
    for reason, worth in worths.claims.worths(unit, threats.places):
        positions.add(reason, weights.mission * worth)


def positions_of(places: Blocks) -> Positions:
    return Positions(places.centres.view(np.float64).reshape(-1, 2))


class Survey:
    """One unit's moves, and what each is worth."""

    def __init__(self, worths: Worths, unit: Regiment, move: Manoeuvre[Any], fine: bool) -> None:
        self.worths = worths
        self.battle = worths.battle
        self.weights = worths.weights
        self.unit = unit
        self.worth = worths.worth(unit)
        self.to = destination_of(worths, unit)
        hunted = enemy_to_fight(worths, unit, busy=bool(self.to))
        self.quarry = hunted[0] if hunted else None
        self.gain = hunted[1] if hunted else 0.0
        block = unit.block
        self.foe = self.quarry.block.centre if self.quarry else block.place(0, LANE)
        heading_for = nearest_point(self.to.area, block.centre) if self.to else self.foe
        self.way = Way(worths, unit, heading_for)
        courses, _ = self.way.courses(Blocks.of([block]))
        course = complex(courses[0])
        turn = round(swerve(block.facing, math.degrees(math.atan2(course.real, course.imag))))
        self.orders: Orders = orders_for(worths, unit, move, turn, self.foe, fine)
        self.places = self.orders.ends
        self.threats = ThreatMap(worths, unit, self.places)
        self.positions = positions_of(self.places)
        self.marched = self.orders.costs > move.stride + EPS
        self._task = ""
        """The reason that it gives for getting on, which can be no reason to stay."""

    def weigh(self) -> Positions:
        worths, positions = self.worths, self.positions
        self._add_ground()
        self._bar_the_crowded()
        self._add_progress()
        add_standing(worths, self.unit, self.threats, positions, we_move_next=False)
        self._add_shots()
        self._add_hills()
        if worths.turns_after:
            self._add_leadership()
        if worths.turns_of(self.unit.side):
            self._add_company()
        positions.scores[0] += self.weights.inertia * self.worth
        return positions

    def reason_to_stay(self) -> str:
        """What the moves that it could make would most give up."""
        legal = self.positions.scores > ILLEGAL
        features = self.positions.features
        losses = {reason: each[0] - each[legal].mean() for reason, each in features.items()}
        reason = max(losses, key=lambda reason: round(losses[reason], 9), default="")
        if losses.get(reason, 0) > EPS and reason != self._task:
            return reason
        return "it is well placed"

    def _bar(self, rows: np.ndarray) -> None:
        """The first row is to stay, which is always allowed."""
        self.positions.scores[1:][rows[1:]] = ILLEGAL

    def _bar_the_crowded(self) -> None:
        threats = self.threats
        rules = self.worths.rules
        apart = [each.side != self.unit.side or rules.clear_of_friends for each in threats.others]
        least = np.minimum(np.array(apart) * field.APART, threats.gaps[0]) - EPS
        crowded = (threats.clearances < -EPS) | (threats.gaps < least)
        self._bar(crowded.any(axis=1) | ~self.places.on_table(self.battle.scenario.table))

    # The ground

    def _points_crossed(self) -> np.ndarray:
        """By stage, file and place: under five files on the way, and lastly under the rear rank."""
        places = self.places
        files = places.facings * places.half_widths * _ACROSS
        start = places.centres[0] + files[:, :1]
        fronts = places.fronts + files
        stages = _ON_THE_WAY[[0, -1]] if self.unit.troop.fly else _ON_THE_WAY
        rear = 2 * places.centres - places.fronts + files
        return np.concatenate((start + stages * (fronts - start), rear[None]))

    def _add_ground(self) -> None:
        battle, unit = self.battle, self.unit
        ground = ground_map(battle)
        points = self._points_crossed()
        self._add_dangers(points[-2:].reshape(-1, len(self.places)))
        cells = ground.at(points)
        if unit.troop.fly:  # It may take off from beside a wall.
            cells[0] *= cells[0] < ground.first_wall
        lost = np.zeros(len(self.places))
        for number, piece in ground.found(cells):
            files_crossing = (cells == number).any(axis=0)
            crosses = files_crossing.any(axis=0)
            if piece.traits.impassable:
                self._bar(crosses)
                continue
            self._limit_the_pace(piece, crosses)
            if marching := share_lost(battle, unit, piece, "march"):
                walking = share_lost(battle, unit, piece, "walk")
                lost += files_crossing.mean(axis=0) * np.where(self.marched, marching, walking)
            charging_out = share_lost(battle, unit, piece, "charge")
            if charging_out and self.worths.turns_of(unit.side):
                ends_inside = np.asarray((cells[-2:] == number).any(axis=(0, 1)))
                cost = self.weights.entangled * self.worths.loss(unit, charging_out)
                self.positions.add(f"to keep clear of {piece.name}", ends_inside * -cost)
        lost[0] = 0
        if lost.any():
            cost = self.weights.toll * self.worth
            self.positions.add("to keep off dangerous ground", -cost * lost)

    def _limit_the_pace(self, piece: Terrain, crosses: np.ndarray) -> None:
        """A piece may slow the moves that cross it, or forbid a march."""
        battle, unit = self.battle, self.unit
        pieces = [*ground_so_far(battle, unit), piece]
        speed = movement(battle, unit, pieces)
        walk = most = speed - unit.spent
        if not why_not_march(battle, unit, pieces):
            most = speed * march_rate(battle, unit) - unit.spent
        self._bar(crosses & (self.orders.costs > most + EPS))
        self.marched |= crosses & (self.orders.costs > walk + EPS)

    def _add_dangers(self, points: np.ndarray) -> None:
        block = self.unit.block
        stride = float(np.abs(points - complex(*block.centre)).max())
        for danger in self.battle.gather(Dangers(self.battle.models[self.unit.ensign])):
            ground, within = danger.area.ground, danger.area.within
            if math.dist(block.centre, ground.at) <= ground.radius + within + stride:
                region = ground.offset(within) if within else ground.outline.polygon
                inside = shapely.intersects_xy(region, points.real, points.imag)
                there = inside.all(axis=0) if danger.wholly else inside.any(axis=0)
                cost = self._cost(danger)
                reason = f"{'away from' if cost > 0 else 'for'} {danger.name}"
                self.positions.add(reason, np.where(there, -cost, 0.0))

    def _cost(self, danger: Avoid) -> float:
        worths, unit = self.worths, self.unit
        defence = worths.defence(unit)
        wounds = danger.hits * harm_of_hit(worths.rules, Hit(danger.strength), defence).fells
        wounds += danger.lost * unit.troop.stats.w
        cost = worths.wounds(unit, wounds)
        if worths.turns_after:
            cost += self.weights.penalty * danger.penalty * self.worth
        return cost

    # The task

    def _add_progress(self) -> None:
        courses, delays = self.way.courses(self.places)
        if self.to:
            self._add_destination(self.to, courses, delays)
        elif self.quarry and self.worths.turns_of(self.unit.side):
            self._add_hunt(self.quarry, courses, delays)

    def _astray(self, courses: np.ndarray) -> Floats:
        """The inches that it would take to turn to these directions."""
        if self.unit.nimble:
            return np.zeros(len(courses))
        angles = np.abs(np.angle(courses * self.places.facings.conj()))
        return np.asarray(self.weights.turning * angles * self.unit.block.width)

    def _add_destination(self, to: Destination, courses: np.ndarray, delays: Floats) -> None:
        left = np.maximum(self.places.gaps_to(to.area.ground) - to.area.within, 0)
        arrived = left < field.APART
        turning = self._astray(courses) * np.minimum(left / LANE, 1)
        way = left + np.where(arrived, 0, delays + turning)
        worth = -to.worth / STRIDE * way
        if to.goal:
            last = self.weights.last_chance if self.worths.view.rounds_left == 1 else 1.0
            worth += (left <= EPS) * (to.worth * self.weights.arrival * last)
        self._task = to.reason
        self.positions.add(to.reason, worth)
        if self.quarry and self.worths.turns_after:
            to_face = complex(*self.foe) - self.places.centres
            pull = self.weights.closing * self.worth * self.weights.watching
            self.positions.add(f"to face {self.quarry.name}", -pull * self._astray(to_face))

    def _add_hunt(self, enemy: Regiment, courses: np.ndarray, delays: Floats) -> None:
        weights, unit = self.weights, self.unit
        pull = weights.urge * weights.closing * self.worth
        if missile := main_missile(unit.troop):
            stand_off = weights.shooting_range * missile.range
            self._task = "to get within range"
        else:
            stand_off = self.worths.charge_range(unit).base + weights.charging_range
            self._task = f"to close with {enemy.name}"
        gaps = self.threats.gaps[:, self.worths.enemies.index(enemy)]
        keenness = 1 + math.tanh(weights.keenness * self.gain / self.worth)
        way = keenness * (np.maximum(gaps - stand_off, 0) + delays)
        self.positions.add(self._task, -pull * way)
        self.positions.add(f"to face {enemy.name}", -pull * self._astray(courses))

    def _add_shots(self) -> None:
        worths, weights, unit = self.worths, self.weights, self.unit
        moved = np.arange(len(self.places)) > 0
        marched = self.marched | unit.has(Mark.MARCHED)
        if worths.rules.reform_bars_shooting:
            marched |= self.orders.reforms
        now, later = self.threats.shots_given(moved | unit.has(Mark.MOVED), marched)
        if self.battle.clock.phase == SHOOTING or unit.has(Mark.VANGUARD):
            now = np.zeros_like(now)  # No shot follows a Reserve Move or a Vanguard move.
        later *= weights.next_volley if worths.turns_of(unit.side) else 0
        self.positions.add("for a shot", weights.shooting * weights.volley * (now + later))
        if worths.turns_of(1 - unit.side):
            cost = weights.caution * weights.shot_at * self.threats.shots_taken()
            self.positions.add("out of the line of fire", -cost)

    def _add_hills(self) -> None:
        """A hill that is too far for one move still draws those who would shoot better from it."""
        worths, unit = self.worths, self.unit
        missile = main_missile(unit.troop)
        turns = worths.turns_of(unit.side)
        if not missile or self.to or turns < 2 or unit.nimble:
            return
        for hill in self.battle.pieces(HILL):
            ways = np.abs(self.places.centres - complex(*hill.at)) - hill.shape.heart / 2
            turns_away = max(0.0, ways[0]) / max(1, MARCH * movement(self.battle, unit))
            near = [e for e in worths.enemies if e.block.distance(hill.at) < missile.range]
            taken = any(hill.shape.holds(each.block.centre) for each in self.threats.others)
            if near and not taken and turns_away < turns / 2:
                gain = self.weights.high_ground * self.worth * self.threats.hill_gain
                self.positions.add(f"for {hill.name}", -gain / STRIDE * np.maximum(ways, 0))

    # Friends

    def _add_company(self) -> None:
        threats, unit, weights = self.threats, self.unit, self.weights
        others = threats.others
        friends = [
            n for n, each in enumerate(others) if each.side == unit.side and not each.fleeing
        ]
        lanes = [
            n for n in friends if needs_lane(others[n]) and not engaged(self.battle, others[n])
        ]
        line = [n for n in friends if not others[n].nimble]
        if lanes:
            worths = [self.worths.worth(others[n]) for n in lanes]
            blocking = _in_lanes(threats.seen_by.ahead, threats.seen_by.wide, lanes) @ worths
            self.positions.add("out of its friends' way", -weights.blocking * blocking)
        if line and needs_lane(unit):
            blocked = _in_lanes(threats.seen.ahead, threats.seen.wide, line).sum(axis=1)
            self.positions.add("for a clear way ahead", -weights.blocked * self.worth * blocked)
        if line and not unit.nimble:
            lonely = np.maximum(threats.gaps[:, line].min(axis=1) - weights.company, 0)
            cost = weights.cohesion * weights.lonely * self.worth
            self.positions.add("to keep in line", -cost * lonely)

    def _add_leadership(self) -> None:
        battle, unit = self.battle, self.unit
        others = self.threats.others
        general = general_of(battle, unit.side)
        staff = regiment_of(battle, general) if general else None
        if not general or not staff or not staff.on_table:
            return
        if staff is unit:
            led = [(n, each) for n, each in enumerate(others) if each.side == unit.side]
        else:
            led = [(others.index(staff), unit)]
        gains = [self._steadying(each, troop_of(general).stats.ld) for _, each in led]
        if any(gains):
            spare = options(battle).general_range - self.threats.gaps[:, [n for n, _ in led]]
            reason = "to lend his Leadership" if staff is unit else "to stay near the General"
            in_range = (spare / self.weights.company + 0.5).clip(0, 1)  # It fades at the limit.
            self.positions.add(reason, in_range @ gains)

    def _steadying(self, unit: Regiment, leadership: int) -> float:
        """What it is worth to a unit to have the General in range."""
        own = max(troop.stats.ld for troop in unit.troops)
        gain = max(0.0, chance_of_passing(leadership) - chance_of_passing(own)) * self.worths.worth(
            unit
        )
        tested = unit.fleeing or engaged(self.battle, unit) or unit.troop.has(STUPIDITY)
        return gain * (self.weights.steadying if tested else self.weights.inspiring)


def _in_lanes(ahead: Floats, wide: Floats, columns: list[int]) -> Floats:
    """How squarely one stands in another's way: 1 right before it, down to 0."""
    ahead, wide = ahead[:, columns], wide[:, columns]
    squarely = ((1.5 - wide) / 2).clip(0, 1)
    closely = (1 - ahead / LANE).clip(0, 1)
    return np.asarray(squarely * (ahead > 0) * closely)
