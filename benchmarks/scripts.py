"""Simple tricks that a person might try on the computer, for any game.

A script says where each model goes and whom it attacks. `quick` answers the lesser questions for
it, such as reactions, so that a script loses by its idea and not by a blunder.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from benchmarks import scrambling
from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.game import Game
from sim.engine.goals import Area, Bring, Hold, Leave, Reach
from sim.engine.offers import Answer, Offer, Option
from sim.engine.parts import Model
from sim.engine.queries.spending import Spend
from sim.engine.table.arriving import settle
from sim.engine.table.drill import Manoeuvre
from sim.engine.table.heights import span, spot_of
from sim.engine.table.moving import Move
from sim.engine.table.places import area_of, one_a_unit
from sim.engine.table.walking import street_map
from sim.geometry.approaches import columns
from sim.geometry.bases import Footprint
from sim.geometry.blocks import swerve
from sim.geometry.plane import along, bearing_to
from sim.players.choice import Choice
from sim.players.destinations import middle_of
from sim.players.heights import inches_outside
from sim.players.jobs import inches_to, nearest_point
from sim.players.quick import Quick
from sim.players.stakes import goals_of

GOES = "charge", "move", "activate", "act", "declare", "manoeuvre"
"""The decisions that a script takes for itself."""
BLOWS, SHOTS = ("fight", "attack"), ("shoot",)
ERRANDS = "escape", "pick-up", "claim"
STRIDES = "run", "move", "dash"
SWERVES = 0, -25, 25, -55, 55, -85, 85
ABOUT_FACE = 100
"""A regiment reforms rather than wheel so many degrees."""
NEAR = 8.0
"""A script that keeps to its place charges only what comes this near."""


def _nearest(battle: Battle, model: Model, at: tuple[float, float] | None = None) -> Area | None:
    enemies = battle.side(1 - (model.side or 0))
    enemy = min(enemies, key=lambda each: math.dist(each.at, at or model.at), default=None)
    return Area(enemy.footprint, 0.5, enemy.z) if enemy else None


def _nowhere(battle: Battle, model: Model) -> Area | None:
    return None


def _prizes(battle: Battle, model: Model) -> list[Area]:
    """Every place that pays this model, in the scenario's order."""
    carried = [marker.id for marker in battle.markers.values() if marker.carrier == model.id]
    areas: dict[str, Area] = {}
    for goal in goals_of(battle, model.side or 0):
        if not goal.counts(model):
            continue
        if isinstance(goal, Hold) and not goal.dormant:
            within = 0.0 if goal.by == "nearest" else goal.area.within / 2
            areas[goal.id] = Area(goal.area.ground, within, goal.area.z)
        elif isinstance(goal, Reach | Leave) or (isinstance(goal, Bring) and carried and goal.area):
            areas[goal.id] = goal.area
        elif isinstance(goal, Bring) and not carried:
            for marker in (battle.markers[id] for id in goal.markers):
                if not marker.carrier or battle.models[marker.carrier].side != model.side:
                    areas[marker.id] = area_of(battle, marker, 0)
    if carried and areas:
        return [max(areas.values(), key=lambda area: inches_to(area, model.at))]
    return list(areas.values())


def _nearest_prize(battle: Battle, model: Model) -> Area | None:
    prizes = _prizes(battle, model)
    return min(prizes, key=lambda a: inches_to(a, model.at)) if prizes else _nearest(battle, model)


def _own_prize(battle: Battle, model: Model) -> Area | None:
    """Units are dealt round the prizes. Where the enemy has one to reach, they sit on that."""
    theirs = [g for g in goals_of(battle, 1 - (model.side or 0)) if isinstance(g, Reach | Leave)]
    if theirs:
        return Area(theirs[0].area.ground, 6)
    if not (prizes := _prizes(battle, model)):
        width, depth = battle.scenario.table
        return Area(Footprint((width / 2, depth / 2), 0), 6)
    units = [each.unit or each.id for each in one_a_unit(battle.side(model.side))]
    return prizes[units.index(model.unit or model.id) % len(prizes)]


def _ball(battle: Battle, model: Model) -> Area | None:
    """A spot a short way from the middle of the force, towards the nearest enemy."""
    middle = middle_of(battle.side(model.side))
    if not (quarry := _nearest(battle, model, middle)):
        return None
    aim = quarry.ground.at
    spot = along(middle, bearing_to(middle, aim), min(7.0, math.dist(middle, aim)))
    return Area(Footprint(spot, 0), 1.0, quarry.z if spot == aim else 0.0)


@dataclass
class Script:
    aim: Callable[[Battle, Model], Area | None]
    charges_within: float = math.inf
    shoots_first: bool = False
    minder: Quick = field(default_factory=Quick)

    def __call__(self, game: Game) -> Choice:
        decision, battle = game.pending, game.battle
        assert decision
        if decision.key not in GOES:
            return self.minder(game)
        models = [battle.models[id] for id in decision.models]
        if decision.key == "act" and (answer := self._dice(game, models[0])):
            return Choice(answer)
        # Where one side moves all its models, the charges come before any move.
        stages = (self._attacks, self._moves) if decision.passing else (self._activation,)
        for stage in stages:
            for model in models:
                for answer in stage(battle, decision, model):
                    if decision.allows(answer):
                        return Choice(answer)
        if decision.passing:
            return Choice(Answer(decision.passing.key))
        idle = (Answer(key, model.id) for model in models for key in ("wait", "hold"))
        return next((Choice(a) for a in idle if decision.allows(a)), None) or self.minder(game)

    def _dice(self, game: Game, model: Model) -> Answer | None:
        """It spends dice as `quick` would, except on a move of `quick`'s choosing."""
        if not any(isinstance(offer, Spend) for offer in game.pending.open(model.id)):
            return None
        choice = self.minder(game)
        answer = choice.answer
        spends = isinstance(game.pending.offer(answer.offer, answer.model), Spend)
        moves = any(next_answer.path for next_answer, _ in choice.intent.then[:1])
        return answer if spends and not moves else None

    def _activation(
        self, battle: Battle, decision: Decision[Any], model: Model
    ) -> Iterator[Answer]:
        yield from self._attacks(battle, decision, model)
        yield from self._moves(battle, decision, model)
        yield from (Answer(key, model.id) for key in ("wait", "hold"))

    def _attacks(self, battle: Battle, decision: Decision[Any], model: Model) -> Iterator[Answer]:
        buttons = [offer for offer in decision.open(model.id) if isinstance(offer, Option)]
        if self.aim in (_nearest_prize, _own_prize):
            yield from (Answer(o.key, model.id) for o in buttons if _verb(o) in ERRANDS)
        aimed = [offer for offer in buttons if offer.target in battle.models]
        aimed.sort(key=lambda offer: model.gap(battle.models[offer.target or ""]))
        charges = [o for o in aimed if _verb(o) == "charge" and self._dares(battle, model, o)]
        shots = [offer for offer in aimed if _verb(offer) in SHOTS]
        blows = [offer for offer in aimed if _verb(offer) in BLOWS]
        order = (*blows, *shots, *charges) if self.shoots_first else (*blows, *charges, *shots)
        yield from (Answer(offer.key, model.id) for offer in order)

    def _dares(self, battle: Battle, model: Model, offer: Option[Any]) -> bool:
        """It is near enough, and the charge is not hopeless."""
        if model.gap(battle.models[offer.target or ""]) > self.charges_within:
            return False
        label = offer.describe(Answer(offer.key, model.id)).label
        chances = [int(word[:-1]) for word in f"{label} {offer.hint}".split() if _is_chance(word)]
        return "would fail" not in label and min(chances, default=100) >= 40

    def _moves(self, battle: Battle, decision: Decision[Any], model: Model) -> Iterator[Answer]:
        offers = [offer for key in STRIDES if (offer := decision.offer(key, model.id))]
        if offers and isinstance(offers[0], Move) and offers[0].course.gait.walls == "free":
            yield from self._scrambles(battle, offers[0], model)
            return
        area = self.aim(battle, model) if offers else None
        if model.near(1.0, battle.enemies(model.side)) and decision.key != "move":
            area = None  # It is fighting.
        if area and (inches_to(area, model.at) > model.footprint.radius or area.z > model.z + 2):
            for offer in offers:
                yield from _by_the_streets(battle, offer, area)
                yield from _steps(offer, model, area)
        if decision.key == "manoeuvre":
            yield Answer("halt", model.id)

    def _scrambles(self, battle: Battle, offer: Move[Any], model: Model) -> Iterator[Answer]:
        """There are no charges here, so it walks up to whoever is near. A holder stays inside."""
        area, quarry = self.aim(battle, model), _nearest(battle, model)
        if any(span(model, enemy) <= 1 for enemy in battle.enemies(model.side)):
            return
        holds = [goal for goal in goals_of(battle, model.side or 0) if isinstance(goal, Hold)]
        if self.aim is _own_prize and any(goal.stays_held for goal in holds):
            area = scrambling.share_of(battle, model, holds)
        held = next((g.area for g in holds if area and g.area.ground == area.ground), None)
        spot = columns([spot_of(model)])
        if area and inches_outside(held or area, spot, model.footprint.radius)[0] > 0:
            yield from scrambling.towards(battle, offer, held or area, charted=bool(held))
        elif (
            quarry
            and inches_to(quarry, model.at) <= offer.allowance + 1
            and (held or self.charges_within)
        ):
            yield from scrambling.towards(battle, offer, quarry, charted=False, inside=held)


def _verb(offer: Offer[Any]) -> str:
    return offer.key.partition(" ")[0]


def _is_chance(word: str) -> bool:
    return word.endswith("%") and word[:-1].isdigit()


def _by_the_streets(battle: Battle, offer: Offer[Any], area: Area) -> Iterator[Answer]:
    """Among buildings it takes the doors and the ladders."""
    if isinstance(offer, Move) and not offer.course.flat:
        model, aim = offer.mover, (*nearest_point(area, offer.mover.at), area.z)
        if found := street_map(battle, model, offer.course.gait).way(spot_of(model), aim):
            route = settle(battle, model, offer.course.clip(found[0], offer.allowance - 1e-3))
            if math.dist(route[0], route[-1]) > 0.5:
                yield offer.answer(route)


def _steps(offer: Offer[Any], model: Model, area: Area) -> Iterator[Answer]:
    """As far towards an area as an offer goes: straight, or else a little to one side."""
    aim = nearest_point(area, model.at)
    far = max(inches_to(area, model.at) - model.footprint.radius + 0.1, 0.2)
    for turn in SWERVES:
        bearing = bearing_to(model.at, aim) + turn
        for share in (1.0, 0.8, 0.6):
            if isinstance(offer, Move):
                line = model.at, along(model.at, bearing, far * share)
                path = offer.ground.clip(line, offer.allowance * share - 1e-3)
                if math.dist(model.at, path[-1]) > min(1.0, far / 2):
                    yield Answer(offer.key, model.id, path[1:])
            elif isinstance(offer, Manoeuvre) and share == 1 and not model.has("moved"):
                yield from _wheels(offer, model, bearing, far)


def _wheels(offer: Manoeuvre[Any], model: Model, bearing: float, far: float) -> Sequence[Answer]:
    """It walks where a march would be dangerous, and goes right up to what it makes for."""
    turn = swerve(offer.block.facing, bearing)
    if not offer.free:
        if abs(turn) > ABOUT_FACE:
            return [Answer("reform", model.id, (), round(bearing % 360, 3))]
        turn = max(-45.0, min(45.0, turn)) * (abs(turn) > 5)
    steps = 11 if far < offer.allowance else 5
    answer = offer.utmost(model.id, turn, far, steps=steps)
    if offer.describe(answer).verdict == "risky" and offer.stride:
        answer = offer.utmost(model.id, turn, far, steps=steps, limit=offer.stride)
    end = offer.end(answer)
    return [answer] if math.dist(end.centre, offer.block.centre) > min(0.5, far / 4) else []


SCRIPTS = {
    "charge": Script(_nearest),
    "shoot": Script(_nowhere, NEAR, shoots_first=True),
    "run": Script(_nearest_prize, 0.0),
    "sit": Script(_own_prize, NEAR, shoots_first=True),
    "ball": Script(_ball),
}
"""Charge the nearest; stand and shoot; run for the goal; sit on the objective; move as one ball."""
