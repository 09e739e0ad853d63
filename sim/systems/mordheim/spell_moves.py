"""The moves that spells give: a flight, or a second walk. One into contact is a charge."""

from collections.abc import Iterator
from functools import partial
from math import dist

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.arriving import contact_spots
from sim.engine.table.deploying import stand_offer
from sim.engine.table.heights import spot_of
from sim.engine.words import inches
from sim.geometry.courses import Trip
from sim.geometry.plane import EPS
from sim.systems.mordheim import charges
from sim.systems.mordheim.approach import Approach, approach
from sim.systems.mordheim.checks import pace
from sim.systems.mordheim.fights import engaged
from sim.systems.mordheim.movement import moves, why_not_move
from sim.systems.mordheim.sight import sight
from sim.systems.mordheim.spells import Spell
from sim.systems.mordheim.travel import ELBOW_ROOM, Stop, arrive, travel
from sim.systems.mordheim.warriors import Mark, standing


def can_go(battle: Battle, spell: Spell, model: Model) -> bool:
    if not standing(model) or engaged(battle, model):
        return False
    if why_not_move(battle, model.without(Mark.MOVED)):
        return False
    return not spell.only_charges or any(ways_in(battle, model, spell.flies))


def ways_in(battle: Battle, model: Model, flies: float) -> Iterator[tuple[Model, Approach]]:
    """The enemies that it could reach, nearest first. With no flight it goes at a walk."""
    reach = flies or pace(battle, model)
    near = model.near(reach, battle.enemies(model.side))
    for enemy in sorted(near, key=lambda enemy: round(model.gap(enemy), 9)):
        if enemy.has(Mark.HIDDEN, Mark.TRAPPED) or not sight(battle, model, enemy).seen:
            continue
        way = _flight_to(battle, model, enemy) if flies else approach(battle, model, enemy, reach)
        if way and way.is_within(reach):
            yield enemy, way


def _flight_to(battle: Battle, model: Model, enemy: Model) -> Approach | None:
    spots = contact_spots(battle, model, enemy)
    if not len(spots):
        return None
    x, y = spots[0].tolist()
    route = spot_of(model), (x, y, enemy.z)
    return Approach(route, Trip(cost=dist(*route)))


def _flight(battle: Battle, model: Model, far: float) -> Offer[Step | Model | None]:
    def centres() -> BaseGeometry:
        return shapely.Point(model.at).buffer(far - EPS)

    def why_not(placed: Model) -> str | None:
        if dist(spot_of(model), spot_of(placed)) > far + EPS:
            return f"It can fly {inches(far)}"
        touched = placed.near(ELBOW_ROOM, battle.enemies(model.side))
        return f"To reach {touched[0].name}, charge it" if touched else None

    return stand_offer(battle, model, centres, why_not, "fly", f"Fly {inches(far)}")


@saved("mordheim.spell-move")
class SpellMove(Step):
    model: str
    flies: float = 0.0
    only_charges: bool = False

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if not standing(model) or model.side is None:
            return
        prompt = f"Drop {model.name} on an enemy to charge it"
        if not self.only_charges:
            prompt = f"Drag {model.name} to move it, or drop it on an enemy to charge"
        chosen = await Decision(
            model.side,
            "spell-move",
            prompt,
            [Option("stay", "Stay here", None, passes=True)],
            models=[model.id],
            menu=partial(self._menu, battle),
            about=self,
        )
        if isinstance(chosen, Model):
            route = spot_of(model), spot_of(chosen)
            stop = Stop(chosen.marked(Mark.MOVED).without(Mark.HIDDEN), route)
            await arrive(battle, "move", f"{model.name} flies {inches(dist(*route))}", stop)
        elif chosen:
            battle.then(chosen)

    def _menu(self, battle: Battle, id: str) -> Iterator[Offer[Step | Model | None]]:
        if id != self.model:
            return
        model = battle.models[id]
        if self.flies and not self.only_charges:
            yield _flight(battle, model, self.flies)
        elif not self.only_charges:
            walk, _ = moves(battle, model)
            yield walk
        for enemy, way in ways_in(battle, model, self.flies):
            step = SpellCharge(id, enemy.id, self.flies)
            label = f"Charge {enemy.name}"
            yield Option(f"charge {enemy.id}", label, step, hint=inches(way.cost), target=enemy.id)


@saved("mordheim.spell-charge")
class SpellCharge(Step):
    model: str
    target: str
    flies: float = 0.0

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model].marked(Mark.MOVED).without(Mark.HIDDEN)
        for enemy, way in ways_in(battle, model, self.flies):
            if enemy.id == self.target:
                await self._charge(battle, model, enemy, way)
                return

    async def _charge(self, battle: Battle, model: Model, enemy: Model, way: Approach) -> None:
        if not self.flies:
            stop = await travel(battle, model, way.route)
            if stop.halt:
                await arrive(battle, "failed-charge", f"{model.name} charges at {enemy.name}", stop)
                return
        await charges.close_with(battle, model, [enemy], way, in_the_air=bool(self.flies))
