"""The dice between a hit and an injury. They read no battle, so the odds can throw every face."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from sim.engine.dice import Roll
from sim.engine.saved import saved
from sim.engine.words import signed
from sim.systems.mordheim.abilities import Case, NamedRoll, Situation
from sim.systems.mordheim.charts import (
    CLUBS_STUN_ON,
    INJURIES,
    NO_ROLL,
    NOT_CRITICAL,
    Critical,
    InjuryChart,
    critical_hit,
    save_penalty,
    to_wound,
)
from sim.systems.mordheim.equipment import Item
from sim.systems.mordheim.specials import ReRoll, Trait, When
from sim.systems.mordheim.warriors import Warrior


class Outcome(IntEnum):
    """From mildest to worst."""

    UNHURT = 0
    SAVED = 1
    WOUNDED = 2
    KNOCKED_DOWN = 3
    STUNNED = 4
    OUT = 5

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Outcome.UNHURT: "No wound",
    Outcome.SAVED: "Saved",
    Outcome.WOUNDED: "Wounded",
    Outcome.KNOCKED_DOWN: "Knocked down",
    Outcome.STUNNED: "Stunned",
    Outcome.OUT: "Out of action",
}


@saved("mordheim.hit")
class Hit:
    strength: int
    pierce: int = 0
    stuns: bool = False
    saveable: bool = True
    to_wound: int = 0
    critical: int | None = 0
    """What it adds on the chart of critical hits. With None it scores none."""
    injury: int = 0
    wounds: int = 1
    re_roll: str = ""
    """What lets a failed roll to wound be made again."""
    venom: bool = False
    """A 6 to hit makes it `sure`."""
    sure: bool = False
    """It wounds, whatever the die shows."""
    wounds_on: int = NO_ROLL
    """It never needs more than this."""
    critical_on: int = 6
    always_stuns: bool = False


def hit_of(profile: Warrior, strength: int, case: Case) -> Hit:
    """A hit with the case's weapon, by a warrior of this Strength."""
    weapon = case.weapon
    assert weapon
    rules = profile.abilities
    flags = rules.flags_for(case)
    return Hit(
        strength=_strength_of(profile, strength, weapon, case),
        pierce=weapon.pierce + rules.total("pierce", case),
        stuns=weapon.stuns,
        to_wound=rules.total("to_wound", case),
        critical=None if weapon.no_criticals else rules.total("critical", case),
        injury=rules.total("injury", case),
        wounds=2 if flags.double_wounds else 1,
        re_roll=rules.re_roll(ReRoll.WOUNDS, case),
        venom=flags.sixes_wound,
        wounds_on=rules.roll("wounds_on", case).need,
        critical_on=min(6, rules.roll("critical_on", case).need),
        always_stuns=flags.always_stuns and not weapon.range,
    )


def _strength_of(profile: Warrior, own: int, weapon: Item, case: Case) -> int:
    strength = (weapon.strength or own) + weapon.strength_bonus
    if When.FIRST_ROUND in case.when:
        strength += weapon.first_round_strength
    if When.CHARGING in case.when and profile.has(Trait.MOUNTED):
        strength += weapon.charge_strength
    # A skill such as Mighty Blow adds nothing to a pistol that is fired in a fight.
    pistol_shot = weapon.strength and weapon.pistol and When.MELEE in case.when
    if not pistol_shot:
        strength += profile.abilities.total("strength", case)
    return max(0, strength)


class Defence(NamedTuple):
    """All that a warrior's kit and rules do about a hit."""

    armour: int
    enemy_strength: int
    dodge: NamedRoll
    charm: NamedRoll
    ward: NamedRoll
    stun_save: NamedRoll
    re_roll_saves: str
    cursed: bool
    stunned_on: int
    out_on: int
    hard_head: bool
    jumps_up: bool
    no_pain: bool


@lru_cache(maxsize=4096)
def defence_of(profile: Warrior, when: Situation, attacker: Warrior | None = None) -> Defence:
    rules = profile.abilities
    case = Case(when, None, attacker.abilities if attacker else None)
    armour = profile.armour(When.MELEE in when) - rules.total("armour", case)
    stun_save = rules.roll("stun_save", case)
    if len(rules.holding("stun_save", case)) > 1:  # A thick skull, in a helmet.
        stun_save = stun_save._replace(need=max(2, stun_save.need - 1))
    return Defence(
        armour=min(armour, rules.roll("save", case).need),
        enemy_strength=rules.total("enemy_strength", case),
        dodge=rules.roll("dodge", case),
        charm=rules.roll("charm", case),
        ward=rules.roll("ward", case),
        stun_save=stun_save,
        re_roll_saves=rules.re_roll(ReRoll.SAVES, case),
        cursed=rules.flags.cursed,
        stunned_on=rules.highest("stunned_on", INJURIES.stunned_on, case),
        out_on=rules.highest("out_on", INJURIES.out_on, case),
        hard_head=rules.flags.hard_head,
        jumps_up=rules.flags.jumps_up,
        no_pain=profile.has(Trait.NO_PAIN),
    )


def injury_chart(hit: Hit, defence: Defence) -> InjuryChart:
    """As the weapon and the victim's rules change it."""
    if hit.always_stuns:
        return InjuryChart(1, defence.out_on)
    if hit.stuns and not defence.hard_head:
        return InjuryChart(CLUBS_STUN_ON, defence.out_on)
    return InjuryChart(defence.stunned_on, defence.out_on)


def injury(roll: int, hit: Hit, defence: Defence) -> Outcome:
    chart = injury_chart(hit, defence)
    if roll >= chart.out_on:
        return Outcome.OUT
    if roll >= chart.stunned_on:
        return Outcome.STUNNED
    return Outcome.WOUNDED if defence.jumps_up else Outcome.KNOCKED_DOWN


def to_save(armour: int, hit: Hit) -> int:
    if not hit.saveable:
        return NO_ROLL
    return max(2, armour + save_penalty(hit.strength) + hit.pierce)


def _save_reasons(armour: int, hit: Hit) -> list[str]:
    """How the roll that `to_save` gives is made up."""
    reasons = [f"armour {armour}+" if armour < NO_ROLL else "no armour"]
    if penalty := save_penalty(hit.strength):
        reasons.append(f"−{penalty} for Strength {hit.strength}")
    if hit.pierce:
        reasons.append(f"{signed(-hit.pierce)} for the weapon")
    return reasons


class Luck(NamedTuple):
    """What is good only once, and is still to be had."""

    critical: bool = True
    """A warrior scores at most one critical hit with all his attacks."""
    charm: bool = False
    attackers_re_roll: bool = False
    victims_re_roll: bool = False


class Wound(NamedTuple):
    """What came of a roll to wound."""

    unsaved: int = 0
    injury_bonus: int = 0
    saved: bool = False


ONE_RE_ROLL_IN_WORDS = "its one re-roll of the battle"


def _say_nothing(_: str) -> None:
    """The odds keep no log."""


@dataclass
class Wounding:
    """Hits on one victim. They use up its `luck`."""

    defence: Defence
    toughness: int
    luck: Luck
    side: int | None = None
    victims_side: int | None = None
    explain: Callable[[str], None] = _say_nothing

    def need(self, hit: Hit) -> int:
        """The roll to wound. No modifier lets a hit wound what the chart says that it cannot."""
        need = to_wound(hit.strength + self.defence.enemy_strength, self.toughness)
        if need != NO_ROLL:
            need = min(6, max(2, need - hit.to_wound))
        return min(need, hit.wounds_on)

    def reasons(self, hit: Hit) -> list[str]:
        reasons = [f"Strength {hit.strength} against Toughness {self.toughness}"]
        if self.defence.enemy_strength:
            reasons.append(f"{signed(self.defence.enemy_strength)} Strength for the victim's rules")
        if hit.to_wound:
            reasons.append(f"{signed(hit.to_wound)} to wound")
        if hit.sure:
            reasons.append("poison: the 6 to hit has wounded already")
        return reasons

    async def avoids(self) -> bool:
        """Whether the victim escapes a hit, before it can wound."""
        if await self._makes(self.defence.dodge):
            return True
        if not self.luck.charm or self.defence.charm.need == NO_ROLL:
            return False
        self.luck = self.luck._replace(charm=False)
        return await self._makes(self.defence.charm)

    async def wound(self, hit: Hit, die: int) -> Wound:
        """All that follows from the die that was rolled to wound."""
        need = self.need(hit)
        if die < need and not hit.sure:
            cause = self._re_roll_to_wound(hit) if need != NO_ROLL else ""
            if cause:
                die = await Roll("re-roll", side=self.side, need=need, reasons=[cause])
            if die < need:
                return Wound()
        critical = NOT_CRITICAL
        if self._is_critical(hit, die, need):
            critical = await self._roll_critical(hit.critical or 0, die)
        if await self._saves(hit, critical) or await self._makes(self.defence.ward):
            return Wound(saved=True)
        return Wound(critical.wounds * hit.wounds, critical.injury_bonus)

    def _is_critical(self, hit: Hit, die: int, need: int) -> bool:
        """A 6 to wound is, unless nothing less would have wounded."""
        if hit.critical is None or not self.luck.critical or die < hit.critical_on:
            return False
        return hit.sure or die > need

    async def _roll_critical(self, bonus: int, die_to_wound: int) -> Critical:
        reasons = [f"+{bonus} for its skill"] if bonus else []
        roll = await Roll("critical", side=self.side, reasons=reasons)
        critical = critical_hit(roll + bonus)
        self.explain(f"A {die_to_wound} to wound is a critical hit: {critical}.")
        self.luck = self.luck._replace(critical=False)
        return critical

    async def stays_awake(self) -> bool:
        """Whether a victim that would be stunned is only knocked down."""
        if self.defence.no_pain:
            self.explain("It feels no pain, and is knocked down where others are stunned.")
            return True
        return await self._makes(self.defence.stun_save, "it turns stunned into knocked down")

    def _re_roll_to_wound(self, hit: Hit) -> str:
        """What lets a failed roll be made again, if anything does."""
        if hit.re_roll or not self.luck.attackers_re_roll:
            return hit.re_roll
        self.luck = self.luck._replace(attackers_re_roll=False)
        return ONE_RE_ROLL_IN_WORDS

    def _re_roll_save(self, saved: bool) -> str:
        """What has a save rolled again, if anything does."""
        if saved:
            return "cursed" if self.defence.cursed else ""
        if self.defence.re_roll_saves or not self.luck.victims_re_roll:
            return self.defence.re_roll_saves
        self.luck = self.luck._replace(victims_re_roll=False)
        return ONE_RE_ROLL_IN_WORDS

    async def _saves(self, hit: Hit, critical: Critical) -> bool:
        armour = self.defence.armour
        need = to_save(armour, hit)
        reasons = _save_reasons(armour, hit)
        if armour <= 6 < need and hit.saveable:
            self.explain(f"No save is left: {', '.join(reasons)}.")
        if need > 6 or critical.ignores_armour:
            return False
        roll = await Roll("save", side=self.victims_side, need=need, reasons=reasons)
        if cause := self._re_roll_save(saved=roll >= need):
            roll = await Roll("re-roll", side=self.victims_side, need=need, reasons=[cause])
        return roll >= need

    async def _makes(self, roll: NamedRoll, *reasons: str) -> bool:
        need, name = roll
        if need == NO_ROLL:
            return False
        return await Roll(name, side=self.victims_side, need=need, reasons=reasons) >= need
