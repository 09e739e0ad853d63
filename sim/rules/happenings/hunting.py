"""The creatures' own turn, just before that of the player in whose turn they came."""

import math
from itertools import pairwise, starmap

from sim.engine.battle import Battle, Step
from sim.engine.errors import Refused
from sim.engine.events import Headline
from sim.engine.moments import TurnBegan
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.arriving import settle
from sim.engine.table.heights import spot_of
from sim.engine.table.moving import Move
from sim.engine.table.walking import nearest, street_map
from sim.engine.words import listed
from sim.geometry.legs import Route
from sim.geometry.plane import EPS, along, bearing_to
from sim.rules.happenings.bestiary import KEEPER
from sim.rules.happenings.happening import CREATURES, warriors
from sim.rules.happenings.haunts import FireHits, ThornsAndScreams
from sim.systems.mordheim import charges
from sim.systems.mordheim.approach import approach
from sim.systems.mordheim.checks import full_tilt
from sim.systems.mordheim.falls import gait_of
from sim.systems.mordheim.fights import Fights, engaged
from sim.systems.mordheim.melee import Brawl
from sim.systems.mordheim.movement import moves, why_not_move
from sim.systems.mordheim.psychology import KeepFleeing
from sim.systems.mordheim.turn import ForgetTurn, pin, recover
from sim.systems.mordheim.warriors import Mark, standing, warrior

SWERVES = 0, -15, 15, -32, 32, -55, 55, -85, 85
"""Degrees by which a creature may turn aside for a model in its way."""


async def wake(battle: Battle, moment: TurnBegan) -> None:
    if moment.side is None:
        return
    pack = [model for model in battle.side(None) if model.count(KEEPER) == moment.side + 1]
    if ids := tuple(model.id for model in pack if _has_something_to_do(model)):
        battle.then(CreaturesTurn(ids))
    if pack:
        battle.then(CreaturesFight(tuple(model.id for model in pack)), ForgetTurn())


def _has_something_to_do(creature: Model) -> bool:
    """A rooted one has nothing to do before it fights, unless it has a mark to recover from."""
    return bool(warrior(creature).stats.m or creature.marks.keys() - {KEEPER})


@saved("happenings.stir")
class CreaturesTurn(Step):
    pack: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        pack = [model for id in self.pack if (model := battle.models[id]).on_table]
        names = listed([model.name for model in pack])
        card = Headline("Creatures", "The wild takes its turn", f"On the prowl: {names}.")
        text = "The creatures take their turn."
        battle.record("creatures", text, rules=[CREATURES], headline=card)
        pin(battle, pack)
        for model in pack:
            await recover(battle, battle.models[model.id])
        battle.then(ThornsAndScreams(self.pack), *map(KeepFleeing, self.pack))
        battle.then(*map(Hunt, self.pack), FireHits(self.pack))


@saved("happenings.hunt")
class Hunt(Step):
    """A creature charges the nearest warrior that is not hidden, or else makes for it."""

    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if not standing(model) or engaged(battle, model) or why_not_move(battle, model):
            return
        in_the_open = [each for each in warriors(battle) if not each.has(Mark.HIDDEN)]
        if not (prey := nearest(model, in_the_open)):
            return
        if not charges.why_not_charge(battle, model) and prey in charges.targets(battle, model):
            reach = full_tilt(battle, model)
            way = approach(battle, model, prey, reach)
            if way and way.cost <= reach + EPS:
                # If it cannot find an unseen target, it may still walk.
                battle.then(charges.Charge(model.id, prey.id), self)
                return
        if step := _stalk(battle, model, prey):
            battle.then(step)


def _stalk(battle: Battle, model: Model, prey: Model) -> Step | None:
    """As far along the shortest way to its prey as it can get."""
    move = [offer for offer in moves(battle, model) if isinstance(offer, Move)][-1]
    route = _round_walls(battle, model, prey)
    start = route[0]
    bearing = bearing_to(model.at, route[1][:2])
    aside = [
        (start, (*along(model.at, bearing + turn, move.allowance), model.z)) for turn in SWERVES
    ]
    ways = [settle(battle, model, move.course.clip(way, move.allowance)) for way in (route, *aside)]

    def to_go(way: Route) -> float:
        """Inches left to the prey. A bend that has been passed is not counted again."""
        ahead = route[len(way) - 1 :] if way is ways[0] else route[1:]
        return round(sum(starmap(math.dist, pairwise((way[-1], *ahead)))), 9)

    for way in sorted(ways, key=to_go):
        if to_go(way) >= to_go((start,)) - EPS:
            continue
        try:
            step: Step = move.accept(move.answer(way))
        except Refused:
            continue
        return step
    return None


def _round_walls(battle: Battle, model: Model, prey: Model) -> Route:
    start, end = spot_of(model), spot_of(prey)
    found = street_map(battle, model, gait_of(model, hurried=True)).way(start, end)
    return found[0] if found and len(found[0]) > 1 else (start, end)


@saved("happenings.maul")
class CreaturesFight(Step):
    """A round of every fight that one of these creatures is in. They never test their nerve."""

    pack: tuple[str, ...]

    async def run(self, battle: Battle) -> None:
        brawls = battle.state(Fights).brawls()
        battle.then(*(Brawl(brawl) for brawl in brawls if any(id in brawl for id in self.pack)))
