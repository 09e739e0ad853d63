"""Stat lines and kinds of troops, and the rows that a troop's names stand for."""

import re
from dataclasses import replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Self

from sim.engine.parts import Description, Model, Profile
from sim.engine.rule import option
from sim.engine.saved import saved
from sim.geometry.bases import Base
from sim.systems.regiments.row_effects import NO_SAVE, Clause, Effects, sum_effects
from sim.systems.regiments.rows import MUSICIAN, STANDARD, Kit, Special, Spell


class TroopType(StrEnum):
    INFANTRY = "infantry"
    HEAVY_INFANTRY = "heavy infantry"
    MONSTROUS_INFANTRY = "monstrous infantry"
    LIGHT_CAVALRY = "light cavalry"
    HEAVY_CAVALRY = "heavy cavalry"
    MONSTROUS_CAVALRY = "monstrous cavalry"
    WAR_BEAST = "war beast"
    LIGHT_CHARIOT = "light chariot"
    HEAVY_CHARIOT = "heavy chariot"
    MONSTER = "monster"
    BEHEMOTH = "behemoth"
    WAR_MACHINE = "war machine"


# The Old World, "Models and formations", and "War machines and chariots"
UNIT_STRENGTHS = {
    TroopType.INFANTRY: 1,
    TroopType.HEAVY_INFANTRY: 1,
    TroopType.MONSTROUS_INFANTRY: 3,
    TroopType.LIGHT_CAVALRY: 2,
    TroopType.HEAVY_CAVALRY: 2,
    TroopType.MONSTROUS_CAVALRY: 3,
    TroopType.WAR_BEAST: 1,
    TroopType.LIGHT_CHARIOT: 3,
    TroopType.HEAVY_CHARIOT: 5,
}
"""Of one model. That of any other type is its starting Wounds."""


class Category(StrEnum):
    CORE = "core"
    SPECIAL = "special"
    RARE = "rare"
    CHARACTER = "character"


@saved("regiments.stats")
class Stats:
    m: int = option(4, "Movement; for cavalry, the mount's", least=0, most=20)
    ws: int = option(3, "Weapon Skill", least=0, most=10)
    bs: int = option(3, "Ballistic Skill", least=0, most=10)
    s: int = option(3, "Strength", least=0, most=10)
    t: int = option(3, "Toughness", least=1, most=10)
    w: int = option(1, "Wounds", least=1, most=10)
    i: int = option(3, "Initiative", least=1, most=10)
    a: int = option(1, "Attacks", least=0, most=10)
    ld: int = option(7, "Leadership", least=2, most=10)


@saved("regiments.mount")
class Mount:
    """Whoever else fights from the same base: a steed, a chariot's beasts, or more crew."""

    ws: int = option(3, "Weapon Skill", least=1, most=10)
    s: int = option(3, "Strength", least=1, most=10)
    i: int = option(3, "Initiative", least=1, most=10)
    a: int = option(1, "Attacks", least=1, most=10)


@saved("regiments.machine")
class Machine:
    """What shots and spells strike, in place of a war machine's crew."""

    t: int = option(6, "Toughness", least=1, most=10)
    w: int = option(3, "Wounds", least=1, most=10)


@saved("regiments.troop")
class Troop(Profile):
    """One roster entry, shared by its models. A character's `id` is also its model's."""

    id: str
    name: str
    army: str
    category: Category
    arm: TroopType
    base: Base
    stats: Stats
    count: int = 1
    files: int = 1
    points: int = 0
    save: int = NO_SAVE
    ward: int = NO_SAVE
    regeneration: int = NO_SAVE
    piercing: int = 0
    fly: int = 0
    magic_resistance: int = 0
    kit: tuple[str, ...] = ()
    specials: tuple[str, ...] = ()
    spells: tuple[str, ...] = ()
    mount: Mount | None = None
    extra_points: int = 0
    armour_bane: int = 0
    """Its own, which adds to its weapon's."""
    level: int = 0
    """A wizard's. With 0 it is the number of its spells."""
    own: tuple[Special, ...] = ()
    """The rows that its roster wrote. Its other names are those of bundled rows."""
    lore: str = ""
    """What a wizard with no `spells` rolls for them from."""
    champion: "Troop | None" = None
    leads: bool = False
    """Whether it is a champion's profile, which shares its unit's id, count and points."""
    crew: tuple[Mount, ...] = ()
    impact_strength: int = 0
    """A chariot's own."""
    machine: Machine | None = None

    def described(self) -> Description:
        looks = {
            "caster": self.wizard,
            "fly": self.fly,
            "monster": self.monster,
            "cavalry": self.chariot,
        }
        kind = [self.arm, self.army, *self.specials, *(word for word in looks if looks[word])]
        kit = tuple(name for name in self.kit if name not in (STANDARD, MUSICIAN))
        return Description(tuple(kind), kit)

    def prefixed(self, prefix: str) -> Self:
        champion = self.champion and self.champion.prefixed(prefix)
        return replace(self, name=f"{prefix} {self.name}", champion=champion)

    def __hash__(self) -> int:
        return hash(self.name)  # Enough to tell troops apart, and caches ask often.

    # What it is

    def same_entry(self, other: "Troop") -> bool:
        """Quicker than `==`. A champion differs from his unit."""
        return self.id == other.id and self.leads == other.leads

    @cached_property
    def character(self) -> bool:
        return self.category == Category.CHARACTER

    @cached_property
    def notable(self) -> bool:
        """A character or a champion."""
        return self.character or self.leads

    @cached_property
    def model(self) -> str:
        """The id of a character's or a champion's model."""
        return f"{self.id}-{self.count}" if self.leads else self.id

    @cached_property
    def wizard(self) -> bool:
        return bool(self.spells or self.lore)

    @cached_property
    def on_foot(self) -> bool:
        """Infantry of ordinary size."""
        return self.arm in (TroopType.INFANTRY, TroopType.HEAVY_INFANTRY)

    @cached_property
    def infantry(self) -> bool:
        return self.arm.endswith("infantry")

    @cached_property
    def mounted(self) -> bool:
        return self.arm.endswith("cavalry")

    @cached_property
    def chariot(self) -> bool:
        return self.arm.endswith("chariot")

    @cached_property
    def monster(self) -> bool:
        return self.arm in (TroopType.MONSTER, TroopType.BEHEMOTH)

    @cached_property
    def war_machine(self) -> bool:
        return self.arm == TroopType.WAR_MACHINE

    @cached_property
    def strength(self) -> int:
        """Unit Strength of one model."""
        return UNIT_STRENGTHS.get(self.arm, self.stats.w)

    # What it has

    def _own(self, kind: type[Special]) -> list[Special]:
        return [row for row in self.own if type(row) is kind]

    @cached_property
    def rows(self) -> tuple[Special, ...]:
        """Its equipment and special rules, with all that they and its type bring."""
        named = (
            *Kit.called(self.kit, self._own(Kit)),  # type: ignore[arg-type]
            *Special.called((*self.specials, self.arm), self._own(Special)),
        )
        return tuple({each.name: each for row in named for each in row.included}.values())

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(row.stem for row in self.rows)

    def has(self, name: str) -> bool:
        return name in self.names

    @cached_property
    def equipment(self) -> tuple[Kit, ...]:
        return tuple(row for row in self.rows if isinstance(row, Kit))

    @cached_property
    def missile(self) -> Kit | None:
        """The one that it shoots with: the first that it has."""
        return next((item for item in self.equipment if item.is_missile), None)

    @cached_property
    def breath(self) -> Kit | None:
        return next((item for item in self.equipment if item.fires == "breath"), None)

    def combat_weapons(self, mount: bool = False) -> list[Kit]:
        """The rider's combat weapons, or the mount's."""
        return [it for it in self.equipment if it.is_weapon and (it.who == "mount") == mount]

    def weapon_for(self, charging: bool, mount: bool = False) -> Kit | None:
        """What it fights with, if not a hand weapon: a magic one, a lance, or the strongest."""
        usable = [
            item
            for item in self.combat_weapons(mount)
            if not (item.one_attack or item.last_hits) and (charging or not item.charge_only)
        ]
        return max(
            usable, key=lambda it: (it.magical, it.charge_only, it.strength_bonus), default=None
        )

    @cached_property
    def weapon(self) -> Kit | None:
        """The rider's, when it has not charged."""
        return self.weapon_for(charging=False)

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        """Those of its special rules and gear, which hold whatever weapon it uses."""
        weapons = [item for item in self.equipment if item.is_weapon or item.range]
        return tuple(each for row in self.rows if row not in weapons for each in row.clauses)

    @cached_property
    def banners(self) -> tuple[Clause, ...]:
        """Those that it gives to its whole unit."""
        return tuple(clause for clause in self.clauses if clause.who == "unit")

    @cached_property
    def conditions(self) -> frozenset[str]:
        """Every condition that some effect of its asks about."""
        return frozenset(w for row in self.rows for clause in row.clauses for w in clause.when)

    def spell(self, name: str) -> Spell | None:
        return next(iter(Spell.called([name], self._own(Spell))), None)  # type: ignore[arg-type]


def troop_of(model: Model) -> Troop:
    assert isinstance(model.profile, Troop)
    return model.profile


@lru_cache(maxsize=4096)
def effects_of(troop: Troop, when: frozenset[str], shared: tuple[Clause, ...] = ()) -> Effects:
    """What a model has under some conditions, with those clauses that its whole unit shares."""
    own = (clause for clause in troop.clauses if clause not in shared)
    return sum_effects(each for each in (*own, *shared) if each.when <= when and not each.against)


def _stems(text: str) -> list[str]:
    """The words that matter, in the singular: `High Elves` gives high and elf."""
    words = re.findall(r"[^\W_]+", text.casefold().replace("'s", ""))
    singular = (re.sub("ves$", "f", word).removesuffix("s") for word in words)
    return [word for word in singular if word not in ("of", "the", "model", "unit")]


@lru_cache(maxsize=4096)
def is_among(troop: Troop, kinds: str, by_army: bool = True) -> bool:
    """Whether any of some kinds, such as `Orcs & Goblins`, is its name, type, rule or army."""
    labels = [troop.name, troop.arm, *troop.specials]
    if by_army:
        labels.append(troop.army)
    # `Hatred (Elves)` and `Ignore Goblin Panic` name other troops, and not its own kind.
    labels = [label for label in labels if "(" not in label and not label.startswith("ignore")]
    if troop.monster:
        labels.append("monster")
    wanted = [stems for kind in re.split(r"[,&/]|\band\b|\bor\b", kinds) if (stems := _stems(kind))]
    return any(_has_all(_stems(label), stems) for stems in wanted for label in labels)


def _has_all(words: list[str], stems: list[str]) -> bool:
    """An adjective counts too, as `Dwarfen` does for dwarf."""
    return all(stem in words or f"{stem}en" in words for stem in stems)
