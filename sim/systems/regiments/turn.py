"""One player's turn, phase by phase."""

from collections.abc import Sequence

from sim.engine.battle import Battle, Step
from sim.engine.saved import saved
from sim.engine.turns import BeginPhase
from sim.systems.regiments import field
from sim.systems.regiments.charges import DeclareCharges
from sim.systems.regiments.editions import COMBAT, MAGIC, MOVEMENT, SHOOTING, STRATEGY, Edition
from sim.systems.regiments.fights import Declared, engaged
from sim.systems.regiments.flight import KeepFleeing, Rally
from sim.systems.regiments.hooks import Refreshed, Reinforcements, StartOfTurn
from sim.systems.regiments.magic import ChooseSpells, Conveyances, EndSpells, WindsOfMagic
from sim.systems.regiments.melee import BeginCombat
from sim.systems.regiments.movement import BeginMoves
from sim.systems.regiments.options import edition
from sim.systems.regiments.shooting import ChooseShots
from sim.systems.regiments.travel import relocate
from sim.systems.regiments.units import (
    FOR_ONE_TURN,
    Mark,
    dressed,
    every_regiment,
    regiments,
)
from sim.systems.regiments.upkeep import CloseGaps, evict_from_lost_buildings, free_spot
from sim.systems.regiments.wizards import Winds


def steps(rules: Edition, side: int) -> Sequence[Step]:
    # Both editions, "Battle and turn"
    phases: dict[str, Sequence[Step]]
    if STRATEGY in rules.phases:
        phases = {
            STRATEGY: (Refresh(side), Start(side), ChooseSpells(side), Rallies(side)),
            MOVEMENT: (
                DeclareCharges(side),
                CompulsoryMoves(side),
                BeginMoves(side),
                Conveyances(side),
            ),
        }
    else:
        phases = {
            MOVEMENT: (
                Refresh(side),
                Start(side),
                DeclareCharges(side),
                Rallies(side),
                CompulsoryMoves(side),
                BeginMoves(side),
            ),
            MAGIC: (EndSpells(side), WindsOfMagic(side), ChooseSpells(side)),
        }
    phases[SHOOTING] = (ChooseShots(side),)
    phases[COMBAT] = (CloseGaps(), BeginCombat())
    return [step for name in rules.phases for step in (BeginPhase(name), *phases[name])]


@saved("regiments.refresh")
class Refresh(Step):
    """Last turn's doings are forgotten."""

    side: int

    async def run(self, battle: Battle) -> None:
        evict_from_lost_buildings(battle)
        rested = []
        for unit in every_regiment(battle):
            fighting = engaged(battle, unit)
            over = () if fighting else (Mark.CHARGED, Mark.LOCKED, Mark.FOLLOWED)
            lapsed = not fighting and bool(unit.duellist or unit.retired)
            if lapsed:
                unit = unit.but(duellist="", retired=())
            if lapsed or unit.crossed or unit.has(*FOR_ONE_TURN, *over):
                unit = unit.without(*FOR_ONE_TURN, *over)
                rested.append(unit.unmoved())
        battle.note("A new turn.", *rested, Winds(), Declared())
        if not edition(battle).power_dice:
            battle.then(EndSpells(self.side))
        battle.then(Fade(self.side, Mark.STUPID))
        await battle.fire(Refreshed(self.side))


@saved("regiments.fade")
class Fade(Step):
    side: int
    mark: str

    async def run(self, battle: Battle) -> None:
        for unit in regiments(battle, self.side):
            if unit.has(self.mark):
                battle.note("An effect ends.", *dressed(battle, unit.without(self.mark)))


@saved("regiments.start")
class Start(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        await battle.fire(StartOfTurn(self.side))


@saved("regiments.rallies")
class Rallies(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        battle.then(*(Rally(unit.id) for unit in regiments(battle, self.side) if unit.fleeing))


@saved("regiments.compulsory-moves")
class CompulsoryMoves(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        battle.then(*(KeepFleeing(u.id) for u in regiments(battle, self.side) if u.fleeing))
        for unit in every_regiment(battle):
            if unit.side != self.side or not unit.has(Mark.PURSUED_OFF_TABLE) or not unit.members:
                continue
            if back := free_spot(battle, unit, field.APART + 0.01):
                back = (
                    back.without(Mark.PURSUED_OFF_TABLE)
                    .marked(Mark.MOVED)
                    .marked(Mark.CANNOT_MARCH)
                )
                await relocate(battle, back, [back.block], "move", f"{unit.does('return')}.")
        await battle.fire(Reinforcements(self.side))
