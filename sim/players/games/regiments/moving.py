"""Where to take a unit: to its task, out of the enemy's charges, and in line with its friends."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import shapely

from sim.engine.goals import Avoid, Dangers, Leave
from sim.engine.offers import Answer
from sim.engine.table.drill import Manoeuvre
from sim.geometry.blocks import Block, swerve
from sim.geometry.plane import EPS, Floats
from sim.players.choice import Choice
from sim.players.destinations import Destination
from sim.players.games.regiments.blocks import Blocks
from sim.players.games.regiments.errands import Way, errand, quarry
from sim.players.games.regiments.ground import ground_map
from sim.players.games.regiments.orders import Orders, orders_for
from sim.players.games.regiments.prospects import Prospects
from sim.players.games.regiments.worths import Worths
from sim.players.jobs import nearest_point
from sim.players.positions import STRIDE, Positions
from sim.systems.regiments import field
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.harm import Hit
from sim.systems.regiments.manoeuvres import ground_so_far, march_rate, movement, why_not_march
from sim.systems.regiments.nerve import chance_of, general_of, in_column
from sim.systems.regiments.odds import chance_of_hit
from sim.systems.regiments.options import options
from sim.systems.regiments.travel import share_lost
from sim.systems.regiments.troops import Special, troop_of
from sim.systems.regiments.units import Mark, Regiment, regiment_of

LANE = 14.0
"""How far ahead of a regiment its friends keep out of its way."""
ILLEGAL = -100.0
TRIES = 8
"""After this many moves that prove illegal, a unit stays where it is."""
FINE_TRIES = 30
"""A search is shown more, since many of the best are nearly the same."""
_ACROSS = np.linspace(-1j, 1j, 5)[:, None]
_ON_THE_WAY = np.array((0.0, 0.3, 0.65, 1.0))[:, None, None]


def needs_lane(unit: Regiment) -> bool:
    return not unit.nimble and not unit.troop.missile and not unit.fleeing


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
    decision, model = worths.view.decision, unit.ensign
    if unit.members == (unit.troop.id,) and unit.troop.on_foot:
        for offer in decision.open(model):
            if offer.key.startswith("join "):
                yield Choice(Answer(offer.key, model), worths.worth(unit), "safer in a regiment")
    if in_column(worths.rules, unit):
        files = math.ceil(math.sqrt(unit.size))
        answer = Answer("reform", model, (), unit.facing, files)
        yield Choice(answer, worths.worth(unit), "a column has no rank bonus")
    move = decision.offer("move", model)
    assert isinstance(move, Manoeuvre)
    survey = Survey(worths, unit, move, fine)
    if survey.to and isinstance(goal := survey.to.goal, Leave):
        yield Choice(Answer(goal.offer, model), survey.to.worth, f"to leave by {goal.name}")
    positions = survey.weigh()
    for row in islice(positions.best_rows(), FINE_TRIES if fine else TRIES):
        yield Choice(survey.orders.answer(row), positions.gain(row), positions.reason(row))
    yield Choice(Answer("halt", model), 0.0, survey.reason_to_stay())


def add_standing(
    worths: Worths, unit: Regiment, prospects: Prospects, positions: Positions, we_move_next: bool
) -> None:
    """The charges that each place invites and threatens, and the goals that it holds."""
    weights, side = worths.weights, worths.view.side
    if worths.turns_of(1 - side) and not we_move_next:
        cost = weights.caution * weights.charged * prospects.charges_taken()
        positions.add("to keep from being charged", -cost)
    if worths.turns_of(side) or we_move_next:
        positions.add("ready to charge", prospects.charges_given(we_move_next))
    for reason, worth in worths.claims.worths(unit, prospects.places):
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
        self.to = errand(worths, unit)
        hunted = quarry(worths, unit, busy=bool(self.to))
        self.quarry = hunted[0] if hunted else None
        self.gain = hunted[1] if hunted else 0.0
        block = unit.block
        self.foe = self.quarry.block.centre if self.quarry else block.place(0, LANE)
        self.way = Way(
            worths, unit, nearest_point(self.to.area, block.centre) if self.to else self.foe
        )
        course = complex(self.way.courses(Blocks.of([block]))[0][0])
        turn = round(swerve(block.facing, math.degrees(math.atan2(course.real, course.imag))))
        self.orders: Orders = orders_for(worths, unit, move, turn, self.foe, fine)
        self.places = self.orders.ends
        self.prospects = Prospects(worths, unit, self.places)
        self.positions = positions_of(self.places)
        self.marched = self.orders.costs > move.stride + EPS

    def weigh(self) -> Positions:
        worths, positions = self.worths, self.positions
        self._add_ground()
        self._bar_the_crowded()
        self._add_progress()
        add_standing(worths, self.unit, self.prospects, positions, we_move_next=False)
        self._add_shots()
        if worths.turns_after:
            self._add_leadership()
        if worths.turns_of(self.unit.side):
            self._add_company()
        positions.scores[0] += self.weights.inertia * self.worth
        return positions

    def reason_to_stay(self) -> str:
        """What the moves that it could make would most give up."""
        legal = self.positions.scores > ILLEGAL / 2
        features = self.positions.features
        losses = {reason: each[0] - each[legal].mean() for reason, each in features.items()}
        reason = max(losses, key=lambda reason: round(losses[reason], 9), default="")
        return (
            reason if losses.get(reason, 0) > EPS and reason != self._bound else "it is well placed"
        )

    def _bar(self, rows: np.ndarray) -> None:
        self.positions.scores[1:][rows[1:]] = ILLEGAL

    def _bar_the_crowded(self) -> None:
        prospects, rules = self.prospects, self.worths.rules
        apart = [each.side != self.unit.side or rules.clear_of_friends for each in prospects.others]
        least = np.minimum(np.array(apart) * field.APART, prospects.gaps[0]) - EPS
        crowded = (prospects.clearances < -EPS) | (prospects.gaps < least)
        self._bar(crowded.any(axis=1) | ~self.places.on_table(self.battle.scenario.table))

    # The ground

    def _add_ground(self) -> None:
        """The ground is read under five files, at points on the way, and under the rear rank."""
        battle, unit, places = self.battle, self.unit, self.places
        ground = ground_map(battle)
        files = places.facings * places.half_widths * _ACROSS
        start = places.centres[0] + files[:, :1]
        fronts = places.fronts + files
        way = _ON_THE_WAY[[0, -1]] if unit.troop.fly else _ON_THE_WAY
        rear = 2 * places.centres - places.fronts + files
        points = np.concatenate((start + way * (fronts - start), rear[None]))
        self._add_dangers(points[-2:].reshape(-1, len(places)))
        cells = ground.at(points)
        if unit.troop.fly:
            cells[0] *= cells[0] < ground.first_wall
        lost = np.zeros(len(places))
        for number, piece in ground.found(cells):
            crossing = (cells == number).any(axis=0)
            crosses = crossing.any(axis=0)
            if piece.traits.impassable:
                self._bar(crosses)
                continue
            pieces = [*ground_so_far(battle, unit), piece]
            walk = movement(battle, unit, pieces) - unit.spent
            most = (walk + unit.spent) * march_rate(battle, unit) - unit.spent
            self._bar(
                crosses
                & (
                    self.orders.costs
                    > (walk if why_not_march(battle, unit, pieces) else most) + EPS
                )
            )
            self.marched |= crosses & (self.orders.costs > walk + EPS)
            marching = share_lost(battle, unit, piece, "march")
            if marching:
                walking = share_lost(battle, unit, piece, "walk")
                lost += crossing.mean(axis=0) * np.where(self.marched, marching, walking)
            if self.worths.turns_of(unit.side) and (
                later := share_lost(battle, unit, piece, "charge")
            ):
                within = np.asarray((cells[-2:] == number).any(axis=(0, 1)))
                cost = self.weights.entangled * self.worths.loss(unit, later)
                self.positions.add(f"to keep clear of {piece.name}", within * -cost)
        lost[0] = 0
        if lost.any():
            cost = self.weights.toll * self.worth
            self.positions.add("to keep off dangerous ground", -cost * lost)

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
        defence = worths.fighter(unit).defence
        wounds = danger.hits * chance_of_hit(worths.rules, Hit(danger.strength), defence)
        wounds += danger.lost * unit.troop.stats.w
        hampered = self.weights.penalty * danger.penalty * self.worth * bool(worths.turns_after)
        return worths.wounds(unit, wounds) + hampered

    # The task

    def _add_progress(self) -> None:
        self._bound = ""
        courses, delays = self.way.courses(self.places)
        if self.to:
            self._add_errand(self.to, courses, delays)
        elif self.quarry and self.worths.turns_of(self.unit.side):
            self._add_hunt(self.quarry, courses, delays)

    def _astray(self, courses: np.ndarray) -> Floats:
        """The inches that it would take to turn to these directions."""
        if self.unit.nimble:
            return np.zeros(len(courses))
        angles = np.abs(np.angle(courses * self.places.facings.conj()))
        return np.asarray(self.weights.turning * angles * self.unit.block.width)

    def _add_errand(self, to: Destination, courses: np.ndarray, delays: Floats) -> None:
        left = np.maximum(self.places.gaps_to(to.area.ground) - to.area.within, 0)
        arrived = left < field.APART
        way = left + np.where(
            arrived, 0, delays + self._astray(courses) * np.minimum(left / LANE, 1)
        )
        worth = -to.worth / STRIDE * way
        if to.goal:
            last = self.weights.last_chance if self.worths.view.rounds_left == 1 else 1.0
            worth += (left <= EPS) * (to.worth * self.weights.arrival * last)
        self._bound = to.reason
        self.positions.add(to.reason, worth)
        if self.quarry and self.worths.turns_after:
            to_face = complex(*self.foe) - self.places.centres
            pull = self.weights.closing * self.worth * self.weights.watching
            self.positions.add(f"to face {self.quarry.name}", -pull * self._astray(to_face))

    def _add_hunt(self, enemy: Regiment, courses: np.ndarray, delays: Floats) -> None:
        weights, unit = self.weights, self.unit
        pull = weights.urge * weights.closing * self.worth
        if missile := unit.troop.missile:
            stand_off = weights.shooting_range * missile.range
            self._bound = "to get within range"
        else:
            stand_off = self.worths.reach(unit).base + weights.charging_range
            self._bound = f"to close with {enemy.name}"
        gaps = self.prospects.gaps[:, self.worths.enemies.index(enemy)]
        keenness = 1 + math.tanh(weights.keenness * self.gain / self.worth)
        way = keenness * (np.maximum(gaps - stand_off, 0) + delays)
        self.positions.add(self._bound, -pull * way)
        self.positions.add(f"to face {enemy.name}", -pull * self._astray(courses))

    def _add_shots(self) -> None:
        worths, weights, unit = self.worths, self.weights, self.unit
        moved = np.arange(len(self.places)) > 0
        marched = self.marched | unit.has(Mark.MARCHED)
        if worths.rules.reform_bars_shooting:
            marched |= self.orders.reforms
        now, later = self.prospects.shots_given(moved | unit.has(Mark.MOVED), marched)
        later *= weights.next_volley * bool(worths.turns_of(unit.side))
        self.positions.add("for a shot", weights.shooting * weights.volley * (now + later))
        if worths.turns_of(1 - unit.side):
            cost = weights.caution * weights.shot_at * self.prospects.shots_taken()
            self.positions.add("out of the line of fire", -cost)

    # Friends

    def _add_company(self) -> None:
        prospects, unit, weights = self.prospects, self.unit, self.weights
        others = prospects.others
        friends = [
            n for n, each in enumerate(others) if each.side == unit.side and not each.fleeing
        ]
        lanes = [
            n for n in friends if needs_lane(others[n]) and not engaged(self.battle, others[n])
        ]
        line = [n for n in friends if not others[n].nimble]
        if lanes:
            worths = [self.worths.worth(others[n]) for n in lanes]
            blocking = _in_lanes(prospects.seen_by.ahead, prospects.seen_by.wide, lanes) @ worths
            self.positions.add("out of its friends' way", -weights.blocking * blocking)
        if line and needs_lane(unit):
            blocked = _in_lanes(prospects.seen.ahead, prospects.seen.wide, line).sum(axis=1)
            self.positions.add("for a clear way ahead", -weights.blocked * self.worth * blocked)
        if line and not unit.nimble:
            lonely = np.maximum(prospects.gaps[:, line].min(axis=1) - weights.company, 0)
            cost = weights.cohesion * weights.lonely * self.worth
            self.positions.add("to keep in line", -cost * lonely)

    def _add_leadership(self) -> None:
        battle, unit, others = self.battle, self.unit, self.prospects.others
        general = general_of(battle, unit.side)
        if (
            not general
            or not (staff := regiment_of(battle, general))
            or staff not in self.worths.ours
        ):
            return
        if staff is unit:
            led = [(n, each) for n, each in enumerate(others) if each.side == unit.side]
        else:
            led = [(others.index(staff), unit)]
        gains = [self._steadying(each, troop_of(general).stats.ld) for _, each in led]
        if any(gains):
            spare = options(battle).general_range - self.prospects.gaps[:, [n for n, _ in led]]
            reason = "to lend his Leadership" if staff is unit else "to stay near the General"
            self.positions.add(reason, (spare / self.weights.company + 0.5).clip(0, 1) @ gains)

    def _steadying(self, unit: Regiment, leadership: int) -> float:
        """What it is worth to a unit to have the General in range."""
        own = max(troop.stats.ld for troop in unit.troops)
        gain = max(0.0, chance_of(leadership) - chance_of(own)) * self.worths.worth(unit)
        tested = (
            unit.fleeing or engaged(self.battle, unit) or Special.STUPIDITY in unit.troop.specials
        )
        return gain * (self.weights.steadying if tested else self.weights.inspiring)


def _in_lanes(ahead: Floats, wide: Floats, columns: list[int]) -> Floats:
    """How squarely one stands in another's way: 1 right before it, down to 0."""
    ahead, wide = ahead[:, columns], wide[:, columns]
    return np.asarray(((1.5 - wide) / 2).clip(0, 1) * (ahead > 0) * (1 - ahead / LANE).clip(0, 1))
