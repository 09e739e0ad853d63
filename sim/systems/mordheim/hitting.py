"""Rolling to hit, with blows or with shots."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sim.engine.dice import Handful
from sim.engine.hooks import Modifier
from sim.systems.mordheim.abilities import Case, Situation
from sim.systems.mordheim.charts import AUTOMATIC
from sim.systems.mordheim.specials import ReRoll
from sim.systems.mordheim.warriors import Warrior
from sim.systems.mordheim.wounding import Hit


class Attack(NamedTuple):
    """One die to hit, and what it would do."""

    need: int
    hit: Hit
    re_roll: str = ""
    """What lets a miss be rolled again."""
    cursed: bool = False
    """A hit must be rolled again."""
    unparried: bool = False

    def rolls_again(self, die: int) -> bool:
        return self.cursed if die >= self.need else bool(self.re_roll)

    def scoring(self, die: int) -> Hit:
        """The hit that a die scores."""
        return replace(self.hit, sure=True) if die == 6 and self.hit.venom else self.hit


def attack_of(profile: Warrior, need: int, hit: Hit, case: Case) -> Attack:
    assert case.weapon
    return Attack(
        need,
        hit,
        re_roll=profile.abilities.re_roll(ReRoll.MISSES, case),
        cursed=profile.flags.cursed,
        unparried=case.weapon.unparried or profile.abilities.flags_for(case).no_parry,
    )


def modifiers_to_hit(
    attacker: Warrior, case: Case, target: Warrior, theirs: Situation
) -> list[Modifier]:
    """From the weapon, the attacker's rules and the target's."""
    modifiers = attacker.abilities.modifiers("to_hit", case)
    if case.weapon and case.weapon.to_hit:
        modifiers.append(Modifier(case.weapon.name, case.weapon.to_hit))
    if "enemy_to_hit" in target.abilities.keys:
        defending = Case(theirs, None, attacker.abilities)
        modifiers += target.abilities.modifiers("enemy_to_hit", defending)
    return modifiers


async def roll_to_hit(
    attack: Attack,
    number: int,
    side: int | None = None,
    reasons: Sequence[str] = (),
    rules: Sequence[str] = (),
) -> list[int]:
    """The dice as they stand after any re-rolls."""
    need = attack.need
    if need == AUTOMATIC:
        return [AUTOMATIC] * number
    dice = await Handful("to hit", number, side=side, need=need, reasons=reasons, rules=rules)
    kept = [die for die in dice if not attack.rolls_again(die)]
    if len(kept) == number:
        return kept
    causes = [attack.re_roll] if attack.re_roll else []
    if attack.cursed:
        causes.append("cursed")
    again = await Handful("re-roll", number - len(kept), side=side, need=need, reasons=causes)
    return [*kept, *again]
