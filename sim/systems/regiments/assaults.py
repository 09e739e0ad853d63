"""How an assault on a building ends: after one round, and with no pursuit."""

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option, barred
from sim.engine.saved import saved
from sim.engine.words import inches
from sim.systems.regiments import field
from sim.systems.regiments.buildings import why_not_garrison
from sim.systems.regiments.fights import Fights, opponents
from sim.systems.regiments.garrisons import occupy
from sim.systems.regiments.travel import relocate
from sim.systems.regiments.units import Mark, Regiment, regiment

STEP_BACK = 1.0


@saved("regiments.end-assault")
class EndAssault(Step):
    """It comes after the Break tests, and after whoever failed one has run."""

    attackers: str
    building: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.attackers)
        building = battle.terrain.get(self.building)
        if not unit.on_table or unit.fleeing or not building:
            return
        if field.wall_gap(unit.block, building, STEP_BACK) >= STEP_BACK and not _held(battle, unit):
            return  # It has fallen back already.
        if any(not foe.building for foe in opponents(battle, unit)):
            return
        if _held(battle, unit):
            battle.explain("Attackers who fail to break a garrison step back.")
        else:
            offers: list[Offer[bool]] = [
                Option("enter", f"Enter {building.name}", True),
                Option("stay", "Step back", False, passes=True),
            ]
            if reason := why_not_garrison(battle, unit, building):
                offers[0] = barred("enter", offers[0].label, reason)
            prompt = f"{building.name} is empty. {unit.name} may enter, but cannot pursue"
            if await Decision(unit.side, "storm", prompt, offers, about=(unit.id, building.id)):
                occupy(battle, unit.without(Mark.LOCKED), building, "storm")
                return
        await _step_back(battle, unit)


def _held(battle: Battle, attackers: Regiment) -> bool:
    return any(foe.building for foe in opponents(battle, attackers))


async def _step_back(battle: Battle, unit: Regiment) -> None:
    block = unit.block
    bearing = unit.facing + 180
    far, _ = field.run(battle, block, bearing, STEP_BACK, field.others(battle, unit.id))
    end = field.at_the_edge(battle, block, bearing, far)
    text = f"{unit.does('step back')} {inches(end.distance(block.front))} from the walls."
    fights = battle.state(Fights).left_by(unit.id)
    await relocate(battle, unit.without(Mark.LOCKED), [block, end], "give-ground", text, fights)


@saved("regiments.lift-assault")
class LiftAssault(Step):
    """Attackers who are also fought in the open stay in that combat, and the garrison is free."""

    garrison: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.garrison)
        if unit.on_table and unit.building:
            fights = battle.state(Fights).left_by(unit.id)
            battle.note("The assault is over.", unit.without(Mark.LOCKED), fights)
