"""One warrior's attacks on another in close combat, worked out but not rolled."""

from functools import lru_cache
from typing import NamedTuple

from sim.engine.battle import Battle
from sim.engine.hooks import Modifier, Tally
from sim.engine.parts import Model
from sim.systems.mordheim.abilities import (
    BEING_CHARGED,
    FIGHTING,
    ON_THE_CHARGE,
    Case,
    Situation,
)
from sim.systems.mordheim.charts import AUTOMATIC, to_hit_in_melee
from sim.systems.mordheim.checks import stat
from sim.systems.mordheim.equipment import Item
from sim.systems.mordheim.hitting import Attack, attack_of, modifiers_to_hit
from sim.systems.mordheim.hooks import ToHit
from sim.systems.mordheim.situations import in_a_fight
from sim.systems.mordheim.specials import ReRoll, When
from sim.systems.mordheim.warriors import DOWN, Mark, Warrior, warrior
from sim.systems.mordheim.wounding import Hit, hit_of


def weapons_of(profile: Warrior, when: Situation, denied: int = 0) -> list[Item]:
    """One for each attack, less those that its opponents deny it. It keeps at least one."""
    weapons = [*_in_hand(profile, when), *profile.hands.extras]
    return weapons[denied:] or weapons[-1:]


def attacks_denied(defender: Warrior, when: Situation, attacker: Warrior) -> int:
    """The attacks that a defender's rules take from an opponent."""
    return -defender.abilities.total("enemy_attacks", Case(when, None, attacker.abilities))


def _in_hand(profile: Warrior, when: Situation) -> list[Item]:
    """His Attacks with the main weapon, and one with the second."""
    hands = profile.hands
    attacks = profile.stat("a", when)
    if profile.flags.double_attacks:
        attacks *= 2
    if When.CHARGING in when and hands.whip:
        attacks += 1
    if hands.main.one_attack:
        attacks = min(1, attacks)
    second = [hands.second] if hands.second else []
    if hands.spare and profile.pistols and When.FIRST_ROUND in when:
        second = list(profile.pistols[:2])
        if len(second) == 2:  # The other pistol of a brace takes the place of one blow.
            attacks -= 1
    return [hands.main] * attacks + second


class Bout(NamedTuple):
    """All that the attacks depend on. `ours` and `theirs` are the two warriors' situations."""

    attacker: Warrior
    target: Warrior
    ours: Situation
    theirs: Situation
    strength: int
    skill_roll: int
    """The roll to hit, before any modifier."""
    modifiers: tuple[Modifier, ...] = ()
    """To hit, from the table and the scenario."""
    afraid: bool = False

    @property
    def weapons(self) -> list[Item]:
        helpless = self.skill_roll == AUTOMATIC
        denied = 0 if helpless else attacks_denied(self.target, self.theirs, self.attacker)
        return weapons_of(self.attacker, self.ours, denied)

    def case(self, weapon: Item) -> Case:
        return Case(self.ours, weapon, self.target.abilities)

    def to_hit(self, weapon: Item) -> tuple[int, Tally]:
        if self.skill_roll == AUTOMATIC:
            return AUTOMATIC, Tally()
        own = modifiers_to_hit(self.attacker, self.case(weapon), self.target, self.theirs)
        tally = Tally((*self.modifiers, *own))
        if self.afraid:
            return 6, tally
        return min(6, max(2, self.skill_roll - tally.total)), tally

    def attack(self, weapon: Item) -> Attack:
        case = self.case(weapon)
        hit = hit_of(self.attacker, self.strength, case)
        need, _ = self.to_hit(weapon)
        return attack_of(self.attacker, need, hit, case)


@lru_cache(maxsize=8192)
def attacks_in(bout: Bout) -> tuple[Attack, ...]:
    return tuple(map(bout.attack, bout.weapons))


def bout_of(battle: Battle, attacker: Model, target: Model, charging: bool = False) -> Bout:
    """With `charging`, the one that would follow a charge."""
    ours = in_a_fight(battle, attacker, charging)
    theirs = in_a_fight(battle, target) if warrior(target).abilities.asks else FIGHTING
    if charging:
        theirs |= BEING_CHARGED
    modifiers = battle.gather(ToHit(attacker, target))
    if Mark.DIVED in attacker.marks:
        modifiers.append(Modifier("diving charge", 1))
    need = AUTOMATIC
    if not target.has(*DOWN):
        our_ws = stat(battle, attacker, "ws", ours)
        their_ws = stat(battle, target, "ws", theirs)
        need = to_hit_in_melee(our_ws, their_ws)
    strength = stat(battle, attacker, "s", ours)
    afraid = attacker.has(Mark.AFRAID)
    profiles = warrior(attacker), warrior(target)
    return Bout(*profiles, ours, theirs, strength, need, tuple(modifiers), afraid)


def printed_bout(attacker: Warrior, target: Warrior, charging: bool, fallen: bool) -> Bout:
    """Between two profiles, on no table."""
    ours = ON_THE_CHARGE if charging else FIGHTING
    theirs = BEING_CHARGED if charging else FIGHTING
    need = AUTOMATIC
    if not fallen:
        need = to_hit_in_melee(attacker.stat("ws", ours), target.stat("ws", theirs))
    return Bout(attacker, target, ours, theirs, attacker.stat("s", ours), need)


def to_hit(
    battle: Battle, attacker: Model, target: Model, charging: bool = False
) -> tuple[int, Tally]:
    """With his main weapon."""
    return bout_of(battle, attacker, target, charging).to_hit(warrior(attacker).hands.main)


def hit_with(battle: Battle, attacker: Model, weapon: Item, target: Model | None = None) -> Hit:
    when = in_a_fight(battle, attacker)
    case = Case(when, weapon, warrior(target).abilities if target else None)
    return hit_of(warrior(attacker), stat(battle, attacker, "s", when), case)


class Parry(NamedTuple):
    tries: int = 0
    strength: int = 0
    """Of the one who parries. He cannot stop a hit of twice as much."""

    def tries_at(self, hit: Hit) -> int:
        return 0 if hit.strength >= 2 * self.strength else self.tries


def parry_of(bout: Bout, strength: int) -> Parry:
    """The target's: two tries with both sword and buckler, but only one with two swords."""
    if bout.skill_roll == AUTOMATIC:
        return Parry()
    hands = bout.target.hands
    sword = any(weapon and weapon.parries for weapon in (hands.main, hands.second, *hands.extras))
    buckler = _holds_buckler(bout.target)
    if not sword and not buckler:
        return Parry()
    case = Case(bout.theirs, None, bout.attacker.abilities)
    twice = (sword and buckler) or bout.target.abilities.re_roll(ReRoll.PARRIES, case)
    return Parry(2 if twice else 1, strength)


def _holds_buckler(profile: Warrior) -> bool:
    """One who has a shield too uses both, unless his weapon allows only the shield."""
    hands = profile.hands
    if not hands.guard:
        return False
    if hands.guard.parries:
        return True
    return not hands.main.difficult and any(it.shield and it.parries for it in profile.items)


def parry_now(battle: Battle, bout: Bout, target: Model) -> Parry:
    if target.has(Mark.PARRIED):
        return Parry()
    return parry_of(bout, stat(battle, target, "s", bout.theirs))
