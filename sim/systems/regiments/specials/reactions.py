"""Special rules that answer a charge or a volley."""

from collections.abc import Iterator
from functools import partial

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Roll
from sim.engine.hooks import Hooks
from sim.engine.offers import Offer, Option, barred
from sim.engine.saved import saved
from sim.engine.words import inches
from sim.geometry.blocks import Face
from sim.geometry.plane import bearing_to
from sim.systems.regiments import field
from sim.systems.regiments.approach import struck_face
from sim.systems.regiments.distances import roll_flight
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.flight import away_from, flee
from sim.systems.regiments.hooks import ChargeDeclared, ChoseToFlee, Reactions, Targeted
from sim.systems.regiments.nerve import TERROR, fear_level, is_more_fearsome, passes, why_idle
from sim.systems.regiments.options import edition
from sim.systems.regiments.reacting import stand_and_shoot, too_close, why_not_flee
from sim.systems.regiments.reforms import free_reform
from sim.systems.regiments.specials.procedure import Procedure
from sim.systems.regiments.travel import relocate
from sim.systems.regiments.units import Mark, dressed, regiment


class Terror(Procedure):
    """It serves any row that sets `terror`."""

    name = "terror"

    def install(self, hooks: Hooks) -> None:
        hooks.on(ChargeDeclared, self.test)

    async def test(self, battle: Battle, moment: ChargeDeclared) -> None:
        rules = edition(battle)
        charger, unit = regiment(battle, moment.charger), regiment(battle, moment.target)
        if fear_level(rules, charger) < TERROR or not is_more_fearsome(rules, charger, unit):
            return
        if unit.fleeing or engaged(battle, unit) or unit.has(Mark.TERRIFIED, Mark.REACTED):
            return
        if why_not_flee(battle, unit):
            return
        battle.explain(f"{charger.does('cause')} Terror, so the target must test or flee.")
        brave = await passes(battle, unit, "Terror")
        text = f"{unit.does('pass' if brave else 'fail')} a Terror test."
        battle.record("fear", text, unit.marked(Mark.TERRIFIED, not brave), side=unit.side)


class CounterCharge(Procedure):
    name = "counter charge"

    def install(self, hooks: Hooks) -> None:
        hooks.answer(Reactions, self.offer)

    def offer(self, battle: Battle, query: Reactions) -> Iterator[Offer[Step]]:
        unit, charger = query.unit, query.charger
        troop = charger.troop
        if not self.had_by(unit) or not (troop.mounted or troop.chariot or troop.monster):
            return
        if struck_face(charger, unit) != Face.FRONT:
            yield barred("counter", "Counter Charge", "they are not to its front")
        elif too_close(battle, unit, charger):
            yield barred("counter", "Counter Charge", "the chargers are too close")
        else:
            yield Option("counter", "Counter Charge", MeetTheCharge(unit.id, charger.id))


@saved("regiments.counter-charge")
class MeetTheCharge(Step):
    unit: str
    charger: str

    async def run(self, battle: Battle) -> None:
        unit, charger = regiment(battle, self.unit), regiment(battle, self.charger)
        rolled = await Roll("Counter Charge", sides=3, side=unit.side, reasons=["+1"]) + 1
        block = unit.block
        start = block.centred(block.centre, bearing_to(block.centre, charger.block.centre))
        if field.crowding(battle, unit, start, block):
            start = block
        far, _ = field.advance_until_blocked(battle, unit, start, start.facing, rolled)
        far = max(0.0, far)
        battle.explain("If the two meet, both count as charging.")
        text = f"{unit.does('advance')} {inches(far)} in a Counter Charge."
        route = [block, start, start.slid(start.facing, far)]
        unit = unit.marked(Mark.CHARGED, int(far) + 1)
        await relocate(battle, unit, route, "charge", text, pace="charge")


class FireAndFlee(Procedure):
    name = "fire & flee"

    def install(self, hooks: Hooks) -> None:
        hooks.answer(Reactions, self.offer)

    def offer(self, battle: Battle, query: Reactions) -> Iterator[Offer[Step]]:
        unit, charger = query.unit, query.charger
        if not self.had_by(unit) or not unit.troop.missile:
            return
        volley = stand_and_shoot(battle, unit, charger)
        if too_close(battle, unit, charger):
            volley = "the chargers are too close"
        volley = why_not_flee(battle, unit) or volley
        if isinstance(volley, str):
            yield barred("fire-and-flee", "Fire & Flee", volley)
        else:
            step = FireThenFlee(unit.id, charger.id)
            explain = partial(volley.preview, battle)
            yield Option("fire-and-flee", "Fire & Flee", step, explain=explain)


@saved("regiments.fire-and-flee")
class FireThenFlee(Step):
    unit: str
    charger: str

    async def run(self, battle: Battle) -> None:
        unit, charger = regiment(battle, self.unit), regiment(battle, self.charger)
        bearing = away_from(unit, charger)
        volley = stand_and_shoot(battle, unit, charger)
        if not isinstance(volley, str):
            await volley.fire(battle, f"stand and {unit.verb('shoot')} at")
        unit = regiment(battle, self.unit)
        if unit.on_table:
            far = await roll_flight(battle, unit, bearing, "flee", higher_only=True)
            await flee(battle, unit, bearing, "flee", far=far)
            await battle.fire(ChoseToFlee(unit.id))


class FeignedFlight(Procedure):
    name = "feigned flight"

    def install(self, hooks: Hooks) -> None:
        hooks.on(ChoseToFlee, self.rally)

    async def rally(self, battle: Battle, moment: ChoseToFlee) -> None:
        unit = regiment(battle, moment.unit)
        if unit.on_table and unit.fleeing and self.had_by(unit):
            unit = unit.without(Mark.FLEEING).marked(Mark.RALLIED)
            text = f"{unit.does('rally')}: the flight was feigned."
            battle.record("rally", text, *dressed(battle, unit), side=unit.side)
            await free_reform(battle, unit)


class Evasive(Procedure):
    name = "evasive"

    def install(self, hooks: Hooks) -> None:
        hooks.on(Targeted, self.offer)

    async def offer(self, battle: Battle, moment: Targeted) -> None:
        unit, shooters = regiment(battle, moment.unit), regiment(battle, moment.shooters)
        if not self.had_by(unit) or why_idle(unit) or unit.has(Mark.EVADED, Mark.GARRISON):
            return
        offers = [
            Option("evade", "Fall Back in Good Order", True),
            Option("stay", "Stay", False, passes=True),
        ]
        prompt = f"{shooters.name} will shoot at {unit.name}, who may be Evasive"
        about = unit.id, shooters.id
        if await Decision(unit.side, "evade", prompt, offers, about=about, standing="evade"):
            unit = unit.marked(Mark.EVADED)
            await flee(battle, unit, away_from(unit, shooters), "fall back", orderly=True)
