"""What every way of shooting at a unit has in common."""

from dataclasses import dataclass

from sim.engine.battle import Battle
from sim.engine.offers import Preview
from sim.geometry.plane import Floats
from sim.systems.regiments.arms import hit_of, missile_arms
from sim.systems.regiments.harm import defence, exposed
from sim.systems.regiments.hits import Defence, Hit
from sim.systems.regiments.odds import mean
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import Kit
from sim.systems.regiments.sight import View
from sim.systems.regiments.units import Regiment


@dataclass
class Aim:
    unit: Regiment
    target: Regiment
    view: View
    weapon: Kit

    def odds(self, battle: Battle) -> Floats:
        """The chance of each number of Wounds that the target loses."""
        raise NotImplementedError

    def lines(self) -> list[str]:
        """What it needs, in words. The first says most."""
        raise NotImplementedError

    async def fire(self, battle: Battle, deed: str) -> None:
        raise NotImplementedError

    def wounds(self, battle: Battle) -> float:
        """The mean number that get through."""
        return mean(self.odds(battle).tolist())

    def preview(self, battle: Battle) -> Preview:
        return Preview(f"About {self.wounds(battle):.1f} wounds", self.lines(), self.view.line)

    def defence(self, battle: Battle) -> Defence:
        return defence(edition(battle), self.target, exposed(battle, self.target, melee=False)[0])

    def hit(self, battle: Battle, *when: str) -> Hit:
        rules = edition(battle)
        unit = self.unit
        conditions = unit.conditions(rules) | set(when)
        arms = missile_arms(rules, unit.troop, self.weapon, conditions, unit.shared)
        return hit_of(arms, self.target.troop)
