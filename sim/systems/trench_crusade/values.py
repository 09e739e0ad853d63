"""What things are worth to the computer, in average models."""

from functools import lru_cache

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.systems.trench_crusade.armoury import Keyword, Weapon
from sim.systems.trench_crusade.attacks import Attack, hit_of
from sim.systems.trench_crusade.field import foes_of
from sim.systems.trench_crusade.hooks import Bounty
from sim.systems.trench_crusade.odds import Outlook, injuries, passes
from sim.systems.trench_crusade.shooting import caught
from sim.systems.trench_crusade.troops import Ability, Mark, Soldier, soldier

MARKER = 0.07
"""A Blood or Blessing marker that is kept for a later roll."""
FRIEND = 2.0
"""How much more it minds hitting a friend than it gains by hitting an enemy."""


def own_worth(model: Model) -> float:
    """Every loss counts alike towards morale, so the costly are worth only a little more."""
    return 0.75 + min(soldier(model).cost, 150) / 160


def worth(battle: Battle, model: Model) -> float:
    return battle.about(
        model, "worth", lambda: own_worth(model) + sum(battle.gather(Bounty(model)))
    )


def share(odds: Outlook, down: bool = False) -> float:
    """How much of a model an injury roll takes."""
    return odds.out + odds.down * (2 * MARKER if down else 0.4) + odds.minor * MARKER


@lru_cache(maxsize=4096)
def harm(weapon: Weapon, net: int, armour: int, long: bool = False) -> float:
    """The share of a standing model that a whole action with this weapon takes."""
    hit = hit_of(weapon, False, long)
    odds = injuries(sum(die.value for die in hit.dice), 0 if hit.ignores_armour else armour)
    hits = 1.0 if weapon.has(Keyword.FLAMETHROWER) else passes(net)
    return hits * (share(odds) + hit.extra_blood * MARKER) * weapon.automatic * weapon.actions


def clash(attacker: Soldier, defender: Soldier) -> float:
    """The share of a standing model that one Fight action takes."""
    net = attacker.melee - (defender.has(Ability.FEAR) and not attacker.has(Ability.FEAR))
    hands = enumerate(attacker.hands)
    return sum(harm(weapon, net + weapon.dice - hand, defender.armour) for hand, weapon in hands)


def attack_worth(battle: Battle, attack: Attack) -> float:
    target, net = attack.target, attack.dice(battle).total
    lands = 1.0 if attack.unrolled else passes(net)
    taken = share(attack.outlook(net), target.has(Mark.DOWN))
    taken += lands * 1.5 * MARKER * target.count(Mark.BLOOD)
    value = taken * worth(battle, target)
    if attack.melee:
        return value
    if attack.weapon.blast:
        for other in caught(battle, attack.attacker, target.at, attack.weapon):
            if other.id != target.id:
                sign = -FRIEND if other.side == attack.attacker.side else 1
                value += (
                    sign * harm(attack.weapon, net, soldier(other).armour) * worth(battle, other)
                )
    if friends := foes_of(battle, target):
        value = (value - FRIEND * taken * min(worth(battle, friend) for friend in friends)) / 2
    return value
