"""Special rules and skills, as data. Equipment and spells give the same effects."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import cached_property
from typing import ClassVar, Literal, Self, get_args

from sim.engine.books import Row, spelling
from sim.engine.rule import option
from sim.engine.saved import saved
from sim.engine.words import capital, listed, signed

Characteristic = Literal["m", "ws", "bs", "s", "t", "w", "i", "a", "ld"]
CHARACTERISTICS: tuple[Characteristic, ...] = ("m", "ws", "bs", "s", "t", "w", "i", "a", "ld")

Lore = Literal[
    "lesser magic",
    "necromancy",
    "chaos rituals",
    "horned rat",
    "nurgle rituals",
    "prayers of sigmar",
]
LORES: tuple[Lore, ...] = get_args(Lore)
PRAYERS: Lore = "prayers of sigmar"

MAIN_WEAPON = "main weapon"
"""In `using`, whatever a warrior holds in his better hand."""


class When(StrEnum):
    MELEE = "in close combat"
    SHOOTING = "in shooting"
    SPELL = "hit by a spell"
    CHARGING = "charging"
    CHARGED = "charged"
    FIRST_ROUND = "in the first round"
    OUTNUMBERED = "outnumbered"
    INDOORS = "indoors"


class ReRoll(StrEnum):
    """Failed rolls that may be made again, once."""

    MISSES = "misses"
    WOUNDS = "wounds"
    SAVES = "saves"
    PARRIES = "parries"
    TESTS = "tests"
    CLIMBING = "climbing"
    DIVING = "diving"
    LEADERSHIP = "leadership"
    FEAR = "fear"
    ROUT = "rout"
    CASTING = "casting"


class Trait(StrEnum):
    """The words by which other code knows a warrior."""

    # What he is. The core rules, other rows and scenarios ask about these.
    ANIMAL = "animal"
    LARGE = "large"
    MOUNTED = "mounted"
    UNDEAD = "undead"
    POSSESSED = "possessed"
    NO_PAIN = "no pain"
    NO_RUNNING = "no running"
    IMMUNE_TO_POISON = "immune to poison"
    # Each of these is a class in `procedures/`.
    ANIMOSITY = "animosity"
    FRENZY = "frenzy"
    STUPIDITY = "stupidity"
    INFILTRATES = "infiltrates"
    LEAPS = "leaps"
    HEALS = "heals"
    HORN = "war horn"


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """When an effect holds."""

    when: tuple[When, ...] = option((), "Its numbers and re-rolls hold only while all of these do")
    using: tuple[str, ...] = option((), "Only with these weapons, or families of weapon")
    against: tuple[str, ...] = option((), "Only against enemies of these names, kinds or rules")
    poison: bool = option(False, "It does nothing to those immune to poison")
    mundane: bool = option(False, "It is no help against a spell's hits")


@dataclass(frozen=True, kw_only=True)
class Numbers:
    """One whose default is None is the least roll that does something. The others add up."""

    m: int = option(0, "Movement", least=-10, most=10)
    ws: int = option(0, "Weapon Skill", least=-10, most=10)
    bs: int = option(0, "Ballistic Skill", least=-10, most=10)
    s: int = option(0, "Strength", least=-10, most=10)
    t: int = option(0, "Toughness", least=-10, most=10)
    i: int = option(0, "Initiative", least=-10, most=10)
    a: int = option(0, "Attacks", least=-10, most=10)
    ld: int = option(0, "Leadership", least=-10, most=10)

    to_hit: int = option(0, "To hit", least=-5, most=5)
    strength: int = option(0, "To the Strength of its hits", least=-10, most=10)
    to_wound: int = option(0, "To wound", least=-5, most=5)
    pierce: int = option(0, "To the roll that an enemy needs to save", least=-6, most=6)
    critical: int = option(0, "On the chart of critical hits", least=0, most=5)
    injury: int = option(0, "To the injury rolls that it causes", least=-5, most=5)
    wounds_on: int | None = option(None, "A roll that wounds any Toughness", least=2, most=6)
    critical_on: int | None = option(None, "The roll to wound that is critical", least=2, most=6)
    range: int = option(0, "Inches of range", least=-48, most=48)
    shots: int = option(0, "Shots", least=0, most=5)

    enemy_to_hit: int = option(0, "To be hit", least=-5, most=5)
    enemy_strength: int = option(0, "To the Strength of hits on it", least=-10, most=10)
    enemy_attacks: int = option(0, "To its opponents' attacks, down to one", least=-5, most=0)
    armour: int = option(0, "To its armour saves", least=-5, most=5)
    save: int | None = option(None, "An armour save, if it has no better", least=2, most=6)
    ward: int | None = option(None, "A second save, which nothing changes", least=2, most=6)
    dodge: int | None = option(None, "A roll that cancels a hit", least=2, most=6)
    charm: int | None = option(None, "A roll that cancels the battle's first hit", least=2, most=6)
    stun_save: int | None = option(None, "A roll that makes stunned knocked down", least=2, most=6)
    stunned_on: int | None = option(None, "The injury roll that stuns it", least=3, most=5)
    out_on: int | None = option(None, "The injury roll that puts it out", least=5, most=6)
    spell_save: int | None = option(None, "A roll that spares it a spell", least=2, most=6)
    dispel: int | None = option(None, "A roll that stops a whole spell", least=2, most=6)
    spines: int = option(0, "Strength hit on all who touch it, each round", least=0, most=10)
    blood: int = option(0, "Strength hit on all who touch it, if a blow wounds", least=0, most=10)

    climbing: int = option(0, "To Initiative for climbing", least=-5, most=5)
    safe_drop: int = option(0, "Inches that it can drop unhurt, on one test", least=0, most=48)
    casting: int = option(0, "To cast spells, but not prayers", least=-6, most=6)
    rout: int = option(0, "To its warband's Leadership for rout tests", least=-5, most=5)
    leader_range: int = option(0, "Inches to a leader's range", least=-6, most=48)
    inspires: int = option(0, "Inches within which friends share its courage", least=0, most=48)


@dataclass(frozen=True, kw_only=True)
class Flags:
    """Exceptions to the core rules. `when` does not limit them."""

    causes_fear: bool = option(False, "It causes fear")
    immune_to_fear: bool = option(False, "It takes no test for fear")
    never_all_alone: bool = option(False, "It takes no test for being all alone")
    ignores_psychology: bool = option(False, "It ignores all psychology")

    sprints: bool = option(False, "It runs and charges three times its Movement")
    cannot_climb: bool = option(False, "It climbs nothing but stairs")
    climbs_untested: bool = option(False, "It climbs with no test")
    climbs_twice_as_far: bool = option(False, "It climbs twice as far")

    one_arm: bool = option(False, "It can use one weapon, in one hand, and no shield")
    extra_arm: bool = option(False, "A third arm holds a shield, a buckler or a weapon")
    tail_fighting: bool = option(False, "Its tail holds a shield, a sword or a dagger")
    arms_master: bool = option(False, "No weapon is difficult for it to use")
    double_attacks: bool = option(False, "Its Attacks are doubled")
    never_strikes_last: bool = option(False, "No weapon makes it strike last")
    first_when_charged: bool = option(False, "When charged, it strikes as early as the charger")

    hard_head: bool = option(False, "Weapons that stun do so no more often than others")
    jumps_up: bool = option(False, "An injury roll never knocks it down")
    cursed: bool = option(False, "It re-rolls its hits and its successful armour saves")
    immune_to_spells: bool = option(False, "Spells do nothing to it")
    casts_in_armour: bool = option(False, "It can cast spells in armour")
    one_re_roll: bool = option(False, "Once in a battle, it re-rolls a failed die")
    passes_first_test: bool = option(False, "It passes its first Leadership test with no roll")
    no_experience: bool = option(False, "It gains no experience")

    # These belong to an attack, so `using`, `against` and `poison` limit them.
    sixes_wound: bool = option(False, "A 6 to hit wounds")
    double_wounds: bool = option(False, "Each wound that it causes is two")
    no_parry: bool = option(False, "Its blows cannot be parried")
    always_stuns: bool = option(False, "Its blows stun where they would knock down")
    ignores_cover: bool = option(False, "Cover makes its shots no harder")
    moves_and_fires: bool = option(False, "It can move, and take one move-or-fire shot")
    fast_reload: bool = option(False, "It needs no turn to reload")
    fires_both: bool = option(False, "It fires both pistols of a brace at once")


@saved("mordheim.effect")
class Effect(Flags, Numbers, Conditions):
    """All that a special rule, an item or a spell does for a warrior."""

    re_roll: tuple[ReRoll, ...] = option((), "The failed rolls that it makes again")
    traits: tuple[Trait, ...] = option((), "What it is, and the procedures that it follows")

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The numbers and flags that it sets, its re-rolls and its traits."""
        given = (name for name in (*_NUMBERS, *FLAGS) if getattr(self, name))
        return (*given, *map(re_roll_key, self.re_roll), *self.traits)

    @property
    def words(self) -> str:
        """What it does, in a sentence or two."""
        changes = list(self._changes())
        if self.re_roll:
            changes.append(f"re-rolls {listed(self.re_roll)}")
        limits = [listed(self.when)] if self.when else []
        if self.using:
            limits.append(f"with {listed(self.using, 'or')}")
        if self.against:
            limits.append(f"against {listed(self.against, 'or')}")
        sentences = [", ".join([*changes, *limits])] if changes else []
        sentences += [about for name, about in FLAGS.items() if getattr(self, name)]
        if self.traits:
            sentences.append(listed(self.traits))
        return " ".join(f"{capital(sentence)}." for sentence in sentences)

    def _changes(self) -> Iterator[str]:
        for name, about in _NUMBERS.items():
            if not (value := getattr(self, name)):
                continue
            label = about if name in CHARACTERISTICS else about[0].lower() + about[1:]
            yield f"{label} ({value}+)" if name in _ROLLS else f"{signed(value)} {label}"

    def fault(self) -> str:
        if not self.keys and (self.when or self.using or self.against):
            return "it says when, but changes nothing. Give it a number, such as `to-hit = 1`."
        stats = [name for name in self.keys if name in CHARACTERISTICS]
        if stats and (self.against or self.poison):
            return (
                f"`{stats[0]}` is the same whoever the enemy is, so it takes no `against` or "
                "`poison`. Use `to-hit`, `strength` or `enemy-strength`."
            )
        return ""


FLAGS = {flag.name: flag.metadata["about"] for flag in fields(Flags)}
_NUMBERS = {number.name: number.metadata["about"] for number in fields(Numbers)}
_ROLLS = [number.name for number in fields(Numbers) if number.default is None]


def label_of(name: Characteristic) -> str:
    """As a profile heads it."""
    return "Ld" if name == "ld" else name.upper()


def re_roll_key(rolls: ReRoll) -> str:
    return f"re-roll {rolls}"


def names_in(bracket: str) -> tuple[str, ...]:
    """`Orcs and Goblins` as two names."""
    names = re.split(r",|&|/|\band\b|\bor\b", bracket.lower())
    return tuple(" ".join(name.split()) for name in names if spelling(name))


@saved("mordheim.special")
class Special(Effect, Row):
    table: ClassVar[str] = "mordheim/specials"
    what: ClassVar[str] = "special rule"

    lore: Lore | None = option(None, "Where it rolls one spell, if its roster gives it none")

    def with_bracket(self, text: str) -> Self | None:
        if self.bracket == "against" and (enemies := names_in(text)):
            return replace(self, name=f"{self.name} ({', '.join(enemies)})", against=enemies)
        if self.bracket == "lore":
            typed = spelling(text).removeprefix("magicofthe")
            lore = next((lore for lore in LORES if spelling(lore) == typed), None)
            return lore and replace(self, name=f"{self.name} ({lore})", lore=lore)
        if self.bracket.replace("-", "_") in _NUMBERS:
            return super().with_bracket(text)
        return None
