"""Animosity: each turn, a henchman may fall out with his friends."""

from collections.abc import Iterator
from math import dist

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll
from sim.engine.hooks import Hooks
from sim.engine.parts import Model
from sim.engine.queries.rulings import Bars
from sim.engine.saved import saved
from sim.engine.table.heights import spot_of
from sim.engine.table.walking import nearest, street_map
from sim.engine.words import inches
from sim.geometry.legs import level_length
from sim.geometry.plane import bearing_to
from sim.systems.mordheim.aiming import aim, ready_missiles
from sim.systems.mordheim.approach import approach
from sim.systems.mordheim.blows import weapons_of
from sim.systems.mordheim.charges import why_not_charge
from sim.systems.mordheim.checks import full_tilt, pace
from sim.systems.mordheim.falls import gait_of
from sim.systems.mordheim.fights import engaged
from sim.systems.mordheim.hooks import Compulsory, MovementBegan
from sim.systems.mordheim.melee import attack
from sim.systems.mordheim.movement import why_not_move
from sim.systems.mordheim.procedures.compulsion import MustCharge, nearest_in_reach
from sim.systems.mordheim.procedures.procedure import Procedure
from sim.systems.mordheim.shooting import roll_shot, why_not_shoot
from sim.systems.mordheim.situations import in_a_fight
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.travel import arrive, straight_on, travel
from sim.systems.mordheim.warriors import Mark, standing, warrior

# Mordheim, "Psychology": the second D6, after a first of 1. On 2–5 he only squabbles.
ATTACKS_A_FRIEND = 1
SHOWS_THEM = 6


class Animosity(Procedure):
    key = Trait.ANIMOSITY

    def install(self, hooks: Hooks) -> None:
        hooks.on(MovementBegan, self.test)
        hooks.answer(Bars, self.bar)
        hooks.answer(Compulsory, self.must_charge)

    def had_by(self, model: Model) -> bool:
        return super().had_by(model) and not warrior(model).hero

    async def test(self, battle: Battle, moment: MovementBegan) -> None:
        for model in filter(self.had_by, battle.side(moment.side)):
            battle.then(AnimosityRoll(model.id))

    def bar(self, battle: Battle, query: Bars) -> Iterator[str]:
        if Mark.SQUABBLING in query.model.marks:
            yield "squabbling"

    def must_charge(self, battle: Battle, query: Compulsory) -> Iterator[Step]:
        for model in battle.side(query.side):
            if Mark.EAGER in model.marks and nearest_in_reach(battle, model):
                yield MustCharge(model.id, "is out to show them")


@saved("mordheim.quarrel")
class AnimosityRoll(Step):
    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if not _is_free(battle, model) or model.has(Mark.SQUABBLING):
            return
        if await Roll("animosity", side=model.side, need=2) > 1:
            return
        reasons = ["1 attacks a friend, 2–5 squabbles, 6 makes for the enemy"]
        roll = await Roll("quarrel", side=model.side, reasons=reasons)
        if roll == SHOWS_THEM:
            await _hurry(battle, model)
            return
        if roll == ATTACKS_A_FRIEND and await _attack_a_friend(battle, model):
            return
        text = f"{model.name} squabbles, and does nothing this turn."
        battle.record("animosity", text, model.marked(Mark.SQUABBLING), side=model.side)


def _is_free(battle: Battle, model: Model) -> bool:
    return standing(model) and not engaged(battle, model)


async def _attack_a_friend(battle: Battle, model: Model) -> bool:
    """Charge the nearest who has Animosity too, or else shoot him. False if he can do neither."""
    friends = filter(Animosity().had_by, battle.side(model.side))
    rival = nearest(model, [m for m in friends if m is not model and _is_free(battle, m)])
    if not rival:
        return False
    return await _brawl(battle, model, rival) or await _shoot(battle, model, rival)


async def _brawl(battle: Battle, model: Model, rival: Model) -> bool:
    """One round of blows, which is all that either does this turn. False if he is out of reach."""
    if why_not_move(battle, model) or why_not_charge(battle, model):
        return False
    reach = full_tilt(battle, model)
    way = approach(battle, model, rival, reach) if model.within(reach, rival) else None
    if not way or not way.is_within(reach):
        return False
    model = model.marked(Mark.SQUABBLING).marked(Mark.MOVED).without(Mark.HIDDEN)
    stop = await travel(battle, model, way.route)
    text = f"{model.name} takes offence, and charges {rival.name}"
    if stop.halt:
        await arrive(battle, "animosity", text, stop)
        return True
    stop.model = stop.model.marked(Mark.CHARGED)
    await arrive(battle, "animosity", text, stop, rival.marked(Mark.SQUABBLING))
    await _strike(battle, battle.models[model.id], battle.models[rival.id])
    await _strike(battle, battle.models[rival.id], battle.models[model.id])
    return True


async def _strike(battle: Battle, attacker: Model, target: Model) -> None:
    weapons = weapons_of(warrior(attacker), in_a_fight(battle, attacker))
    if standing(attacker) and target.on_table and weapons:
        await attack(battle, attacker, target, weapons)


async def _shoot(battle: Battle, model: Model, rival: Model) -> bool:
    if why_not_shoot(battle, model):
        return False
    model = model.marked(Mark.SQUABBLING)
    shots = (aim(battle, model, rival, it) for it in ready_missiles(model) if not it.once)
    shot = next(filter(None, shots), None)
    if not shot:
        return False
    battle.record("animosity", f"{model.name} takes offence at {rival.name}.", side=model.side)
    await roll_shot(battle, shot)
    return True


async def _hurry(battle: Battle, model: Model) -> None:
    """An extra move, by the way round any walls. He must then charge if he can."""
    enemy = nearest(model, [m for m in battle.enemies(model.side) if not m.has(Mark.HIDDEN)])
    if not enemy or why_not_move(battle, model):
        return
    streets = street_map(battle, model, gait_of(model, hurried=True))
    way = streets.way(spot_of(model), spot_of(enemy))
    spots = way[0] if way else ()
    bends = [spot[:2] for spot in spots if dist(spot[:2], model.at) > 1]
    bearing = bearing_to(model.at, bends[0] if bends else enemy.at)
    route, _ = straight_on(battle, model, bearing, pace(battle, model))
    stop = await travel(battle, model.marked(Mark.EAGER).without(Mark.HIDDEN), route)
    far = inches(level_length(stop.route))
    await arrive(battle, "move", f"{model.name} will show them, and hurries on {far}", stop)
