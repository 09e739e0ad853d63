"""How a unit meets a charge: it holds, shoots or flees."""

from functools import partial

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option, barred
from sim.engine.saved import saved
from sim.geometry.plane import EPS
from sim.systems.regiments.aiming import Aim
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.flight import away_from, flee
from sim.systems.regiments.hooks import ChoseToFlee, Reactions
from sim.systems.regiments.manoeuvres import movement
from sim.systems.regiments.nerve import fearless
from sim.systems.regiments.options import edition
from sim.systems.regiments.shooting import aim, why_not_shoot
from sim.systems.regiments.units import Mark, Regiment, regiment


@saved("regiments.react")
class React(Step):
    charger: str
    unit: str

    async def run(self, battle: Battle) -> None:
        unit, charger = regiment(battle, self.unit), regiment(battle, self.charger)
        if not unit.on_table or not charger.on_table or charger.fleeing or engaged(battle, unit):
            return
        if unit.has(Mark.REACTED) and not (unit.fleeing and edition(battle).react_at_once):
            return
        forced = unit.fleeing or unit.has(Mark.TERRIFIED)
        choice = "flee" if forced else await self._ask(battle, unit, charger)
        if choice == "hold":
            battle.record("react", f"{unit.does('hold')}.", side=unit.side)
            return
        unit = unit.marked(Mark.REACTED)
        battle.note(f"{unit.does('react')}.", unit)
        if isinstance(choice, Step):
            battle.then(choice)
        elif choice == "flee":
            if unit.fleeing:
                deed = "must flee again"
            elif forced:
                deed = "must flee in terror"
            else:
                deed = unit.verb("choose to flee")
            battle.explain(f"{unit.name} {deed} from the charge of {charger.name}.")
            await flee(battle, unit, away_from(unit, charger), "flee")
            if not forced:
                await battle.fire(ChoseToFlee(unit.id))
        elif volley := aim(battle, unit, charger, reacting=True):
            await volley.fire(battle, f"stand and {unit.verb('shoot')} at")

    async def _ask(self, battle: Battle, unit: Regiment, charger: Regiment) -> str | Step:
        offers: list[Offer[str | Step]] = [Option("hold", "Hold", "hold", passes=True)]
        if unit.troop.missile:
            if isinstance(volley := stand_and_shoot(battle, unit, charger), str):
                offers.append(barred("shoot", "Stand & Shoot", volley))
            else:
                explain = partial(volley.preview, battle)
                offers.append(Option("shoot", "Stand & Shoot", "shoot", explain=explain))
        if reason := why_not_flee(battle, unit):
            offers.append(barred("flee", "Flee", reason))
        else:
            offers.append(Option("flee", "Flee", "flee"))
        if not unit.has(Mark.STUPID, Mark.GARRISON):
            offers += battle.gather(Reactions(unit, charger))
        prompt = f"{charger.does('charge')} {unit.name}. How do they react?"
        return await Decision(unit.side, "react", prompt, offers, about=(unit.id, charger.id))


def why_not_flee(battle: Battle, unit: Regiment) -> str:
    """From a charge."""
    immobile = unit.has(Mark.STUPID, Mark.GARRISON) or unit.troop.war_machine
    return "it must hold" if immobile or fearless(battle, unit) else ""


def too_close(battle: Battle, unit: Regiment, charger: Regiment) -> bool:
    """For any reaction that takes time."""
    return unit.block.gap(charger.block) < movement(battle, charger) - EPS


def stand_and_shoot(battle: Battle, unit: Regiment, charger: Regiment) -> Aim | str:
    """The volley, or why there is none."""
    if reason := why_not_shoot(battle, unit):
        return reason
    missile = unit.troop.missile
    assert missile
    if missile.fires != "shots":
        return "artillery is too slow"
    if too_close(battle, unit, charger) and not missile.quick:
        return "the chargers are too close"
    return aim(battle, unit, charger, reacting=True) or "no clear shot"
