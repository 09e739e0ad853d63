"""A hit, what stands against it, and the rolls that it needs to wound and to be saved."""

from functools import lru_cache
from typing import NamedTuple

from sim.engine.hooks import Tally
from sim.systems.regiments.charts import IMPOSSIBLE
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.row_effects import NO_SAVE, STRONG_HIT, Clause, Effects, RerolledDice
from sim.systems.regiments.rows import SHIELD
from sim.systems.regiments.troops import Troop, effects_of

PARRY_WARD = 6
"""In 8th edition."""
BEST_PARRIED_ARMOUR = 3
"""In The Old World."""
HARMLESS_STRENGTH = 3
"""In 8th edition, each point of Strength above this worsens armour."""
POISON_BONUS = 2
"""To wound, in The Old World."""


class Reroll(NamedTuple):
    """Which dice are rolled again, and by what rule."""

    which: RerolledDice = "none"
    rule: str = ""

    def takes(self, die: int, need: int) -> bool:
        if self.which == "failures":
            return die < need
        return self.which == "ones" and die == 1

    def gain(self, need: int) -> float:
        """What it multiplies the chance of each successful face by."""
        return 1 + sum(self.takes(die, need) for die in range(1, 7)) / 6

    @property
    def label(self) -> str:
        return "1s again" if self.which == "ones" else "misses again"


class Hit(NamedTuple):
    """What strikes home. `piercing` is the weapon's; `frontal` blows can be parried in 8th."""

    strength: int
    piercing: int = 0
    melee: bool = False
    frontal: bool = False
    flaming: bool = False
    spell: bool = False
    reroll: Reroll = Reroll()
    """To wound."""
    armour_bane: int = 0
    """Added to `piercing` on a natural 6 to wound."""
    ignores_armour: bool = False
    armour_piercing: bool = False
    magical: bool = False
    multiple_wounds: str = ""
    killing_blow: bool = False
    monster_slayer: bool = False
    parried: bool = True
    """Whether a hand weapon and shield help against it, in combat."""
    doubled: bool = False
    """Each unsaved wound costs twice the Wounds."""
    slaying: bool = False
    """It is a Killing Blow that has come off."""

    @classmethod
    def of(cls, effects: Effects, rules: Edition) -> "Hit":
        return cls(
            effects.strength,
            effects.piercing,
            flaming=effects.flaming,
            reroll=Reroll(effects.reroll_wounds, effects.source("reroll_wounds")),
            armour_bane=effects.armour_bane if rules.armour_bane else 0,
            ignores_armour=effects.ignores_armour,
            armour_piercing=effects.armour_piercing,
            magical=effects.magical,
            multiple_wounds=effects.multiple_wounds,
            killing_blow=effects.killing_blow,
            monster_slayer=effects.monster_slayer,
        )

    def slays(self, troop: Troop) -> bool:
        """Whether a 6 to wound would take all of a model's Wounds."""
        if troop.monster:
            return self.monster_slayer
        return self.killing_blow and (troop.infantry or troop.mounted)

    def on_a_six(self, troop: Troop) -> "Hit":
        if self.slays(troop):
            return self._replace(ignores_armour=True, slaying=True)
        return self._replace(piercing=self.piercing + self.armour_bane)


class Attack(NamedTuple):
    """What a die needs to hit, and what it does then."""

    need: int
    hit: Hit
    tally: Tally
    poisoned: bool = False
    reroll: Reroll = Reroll()
    rules: tuple[str, ...] = ()
    basis: str = ""
    """Where the number comes from, before `tally`."""
    automatic: str = ""
    """With this, each die is so many hits, and nothing is rolled to hit."""


class Wounds(NamedTuple):
    """Wounds that have yet to be saved, and how many of them were natural 6s."""

    total: int
    sixes: int = 0


class Defence(NamedTuple):
    """What stands between a hit and a Wound."""

    troop: Troop
    toughness: int
    ward: int = NO_SAVE
    when: frozenset[str] = frozenset()
    """The conditions that its unit is under."""
    shared: tuple[Clause, ...] = ()

    def effects(self, rules: Edition, hit: Hit) -> Effects:
        when = {rules.id, "combat" if hit.melee else "shooting"}
        if hit.strength >= STRONG_HIT:
            when.add("strong hit")
        if hit.strength and not (hit.magical or hit.spell):
            when.add("mundane hit")
        return effects_of(self.troop, self.when | when, self.shared)


@lru_cache(maxsize=8192)
def as_it_lands(rules: Edition, hit: Hit, defence: Defence) -> Hit:
    """A hit as its victim's own rules change it. With no Strength it cannot wound."""
    effects = defence.effects(rules, hit)
    if effects.ethereal and not (hit.magical or hit.spell):
        return hit._replace(strength=0)
    if effects.weakens and hit.strength:
        hit = hit._replace(strength=max(1, hit.strength - effects.weakens))
    if rules.flames_double and effects.flammable and hit.flaming:
        hit = hit._replace(doubled=True)
    return hit


def to_hit(rules: Edition, attacker_skill: int, defender_skill: int) -> int:
    return rules.to_hit[attacker_skill][defender_skill]


def to_wound(rules: Edition, strength: int, toughness: int) -> int:
    if strength <= 0:
        return IMPOSSIBLE
    return rules.to_wound[min(10, strength)][toughness - 1]


def with_poison(need: int) -> int:
    """What a poisoned hit needs to wound, where it does not wound at once."""
    return max(2, need - POISON_BONUS)


def parries(troop: Troop) -> bool:
    return troop.on_foot and troop.has(SHIELD) and not troop.weapon


def _shield_is_slung(troop: Troop, hit: Hit) -> bool:
    return hit.melee and troop.has(SHIELD) and bool(troop.weapon and troop.weapon.two_handed)


@lru_cache(maxsize=8192)
def saves(rules: Edition, defence: Defence, hit: Hit) -> tuple[tuple[str, int], ...]:
    """The name of each save that a model may try, in order, and the roll that it needs."""
    armour = _armour_save(rules, defence.troop, hit)
    ward = _ward_save(rules, defence, hit)
    regeneration = _regeneration_save(rules, defence, hit)
    if rules.regeneration_stacks:
        found = [("armour", armour), ("ward", ward), ("Regeneration", regeneration)]
    elif regeneration < ward:
        found = [("armour", armour), ("Regeneration", regeneration)]
    else:
        found = [("armour", armour), ("ward", ward)]
    return tuple((name, max(2, need)) for name, need in found if need < NO_SAVE)


def _is_parried(troop: Troop, hit: Hit) -> bool:
    return hit.melee and hit.parried and parries(troop)


def _armour_save(rules: Edition, troop: Troop, hit: Hit) -> int:
    if hit.ignores_armour:
        return NO_SAVE
    save = troop.save
    if _shield_is_slung(troop, hit):
        save += 1
    if _is_parried(troop, hit) and not rules.parry_is_ward and save > BEST_PARRIED_ARMOUR:
        save -= 1
    save = max(save, rules.best_save)
    if not rules.strength_pierces:
        return save + hit.piercing
    save += max(0, hit.strength - HARMLESS_STRENGTH)
    return save + 1 if hit.armour_piercing else save


def _ward_save(rules: Edition, defence: Defence, hit: Hit) -> int:
    ward = min(defence.ward, defence.troop.ward, defence.effects(rules, hit).ward)
    if rules.parry_is_ward and hit.frontal and _is_parried(defence.troop, hit):
        return min(ward, PARRY_WARD)
    return ward


def _regeneration_save(rules: Edition, defence: Defence, hit: Hit) -> int:
    effects = defence.effects(rules, hit)
    if hit.slaying:
        return NO_SAVE
    if not hit.flaming:
        return min(effects.regeneration, defence.troop.regeneration)
    if effects.flammable or rules.flames_double:
        return NO_SAVE
    return effects.regeneration  # Flames always stop a roster entry's `regeneration` key.


def armour_reasons(rules: Edition, defence: Defence, hit: Hit) -> list[str]:
    """How the armour save that `saves` gives is made up."""
    troop = defence.troop
    unpierced = hit._replace(strength=0, piercing=0, armour_piercing=False)
    reasons = [f"armour {max(troop.save, rules.best_save)}+"]
    if max(2, _armour_save(rules, troop, unpierced)) < troop.save:
        reasons.append("+1 hand weapon and shield")
    if _shield_is_slung(troop, hit):
        reasons.append("−1 with no hand free for the shield")
    if rules.strength_pierces:
        if hit.strength > HARMLESS_STRENGTH:
            reasons.append(f"−{hit.strength - HARMLESS_STRENGTH} for Strength {hit.strength}")
        if hit.armour_piercing:
            reasons.append("−1 Armour Piercing")
    elif hit.piercing:
        reasons.append(f"−{hit.piercing} Armour Piercing")
    return reasons
