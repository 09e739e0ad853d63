"""What units, wounds and flights are worth to one side, as the battle stands."""

from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache

from sim.engine.goals import Break, Slay
from sim.geometry.plane import EPS, heading
from sim.players.games.regiments.holding import Claims
from sim.players.view import View
from sim.systems.regiments.combatants import Combatant, combatant
from sim.systems.regiments.distances import DistanceRoll, chance_to_catch, charge_range, flee_range
from sim.systems.regiments.harm import defence, victims
from sim.systems.regiments.hits import Defence
from sim.systems.regiments.nerve import chance_of_passing, leadership_dice, to_rally
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import Kit
from sim.systems.regiments.troops import Troop
from sim.systems.regiments.units import Regiment, regiments

BRAWLER = 4
"""A model with so many attacks has better things to do than shoot."""


@lru_cache(maxsize=512)
def main_missile(troop: Troop) -> Kit | None:
    """Its missile weapon, unless it would rather fight."""
    attacks = troop.stats.a + (troop.mount.a if troop.mount else 0)
    lance = troop.weapon_for(charging=True) is not troop.weapon
    fights = troop.monster or troop.chariot or lance or attacks >= BRAWLER
    if troop.missile and troop.missile.fires == "shots" and fights:
        return None
    return troop.missile


class Worths:
    """Lasts for one decision. A cost is what a unit's own side would give to be spared it."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.battle = view.battle
        self.weights = view.weights
        self.rules = edition(view.battle)
        self.ours = regiments(view.battle, view.side)
        self.enemies = regiments(view.battle, 1 - view.side)
        clock = view.battle.clock
        self.turns_after = 2 * (view.rounds_left - 1)
        """The turns of both sides that follow this one."""
        if clock.side == clock.first:
            self.turns_after += 1
        self._worths: dict[str, float] = {}
        self._wounds_left: dict[str, int] = {}
        self._fighters: dict[str, Combatant] = {}
        self._charge_ranges: dict[str, DistanceRoll] = {}
        self._flee_ranges: dict[str, DistanceRoll] = {}
        self._flights: dict[str, float] = {}
        self._known: dict[Hashable, float] = {}

    def once(self, key: Hashable, work: Callable[[], float]) -> float:
        """A worth that is asked for many times in one decision."""
        if key not in self._known:
            self._known[key] = work()
        return self._known[key]

    def turns_of(self, side: int) -> int:
        """The turns that a side has after this one."""
        if side == self.battle.clock.side:
            return self.turns_after // 2
        return (self.turns_after + 1) // 2

    @cached_property
    def claims(self) -> Claims:
        return Claims(self.view, [self.turns_of(0), self.turns_of(1)])

    def fighter(self, unit: Regiment) -> Combatant:
        if unit.id not in self._fighters:
            self._fighters[unit.id] = combatant(self.battle, unit)
        return self._fighters[unit.id]

    def defence(self, unit: Regiment) -> Defence:
        """Against shots."""
        return defence(self.rules, unit, victims(self.battle, unit)[0], melee=False)

    def charge_range(self, unit: Regiment) -> DistanceRoll:
        """Of a charge across open ground."""
        if unit.id not in self._charge_ranges:
            self._charge_ranges[unit.id] = charge_range(self.battle, unit, [])
        return self._charge_ranges[unit.id]

    def flee_range(self, unit: Regiment) -> DistanceRoll:
        if unit.id not in self._flee_ranges:
            self._flee_ranges[unit.id] = flee_range(self.battle, unit)
        return self._flee_ranges[unit.id]

    def chance_to_catch(self, chaser: Regiment, quarry: Regiment) -> float:
        return chance_to_catch(self.flee_range(chaser), self.flee_range(quarry))

    def worth(self, unit: Regiment) -> float:
        if unit.id not in self._worths:
            models = self.battle.models
            worth = sum([self.view.worth(models[id]) for id in unit.members])
            if unit.size == 1 and models[unit.ensign].leader:
                worth *= self.weights.lone_general
            self._worths[unit.id] = worth
        return self._worths[unit.id]

    def signed(self, unit: Regiment, cost: float) -> float:
        """What a cost to a unit of either side is worth to us."""
        return -cost if unit.side == self.view.side else cost * self.weights.aggression

    @cached_property
    def _attrition(self) -> float:
        """How far wounds count in themselves. Where only whole units pay, that fades to nothing."""
        for goal in self.view.goals:
            if isinstance(goal, Break) or (isinstance(goal, Slay) and not goal.whole_units):
                return 1.0
        turns = self.turns_after + self.weights.last_wounds
        return min(1.0, self.weights.attrition * turns / (turns + self.weights.ripening))

    def loss(self, unit: Regiment, share: float) -> float:
        """The cost of losing a share of its Wounds."""
        share = min(1.0, share)
        felt = self._attrition * share + (1 - self._attrition) * share**3
        return felt * self.worth(unit) + share * self.claims.stake(unit)

    def wounds(self, unit: Regiment, wounds: float) -> float:
        """The cost of losing so many."""
        return self.loss(unit, wounds / self.wounds_left(unit))

    def wounds_left(self, unit: Regiment) -> int:
        if unit.id not in self._wounds_left:
            models = self.battle.models
            self._wounds_left[unit.id] = sum([models[id].wounds for id in unit.members])
        return self._wounds_left[unit.id]

    def flight(self, unit: Regiment) -> float:
        """The share of a unit's worth that goes if it turns and flees, and is not caught."""
        if unit.id not in self._flights:
            self._flights[unit.id] = self.flight_towards(unit, unit.facing + 180)
        return self._flights[unit.id]

    def flight_towards(self, unit: Regiment, bearing: float) -> float:
        battle, weights = self.battle, self.weights
        if unit.troop.war_machine:
            return 1.0
        off_the_table = self.flee_range(unit).chance(self._room(unit, bearing))
        unrallied = 1.0
        if self.turns_of(unit.side):
            value, _ = to_rally(battle, unit)
            unrallied -= chance_of_passing(value, leadership_dice(battle, unit, "Rally"))
        left = min(1.0, self.turns_after / weights.running_out)
        at_the_end = 0.5 if self.rules.half_points else 0.0
        share = left * weights.disarray + unrallied * max(left * weights.unrallied, at_the_end)
        return off_the_table + (1 - off_the_table) * min(1.0, share)

    def _room(self, unit: Regiment, bearing: float) -> float:
        """To the table edge."""
        table = self.battle.scenario.table
        runs = [
            (size - at if step > 0 else at) / max(abs(step), EPS)
            for at, step, size in zip(unit.block.centre, heading(bearing), table, strict=True)
        ]
        return min(runs) - unit.block.depth / 2
