"""Stat lines, special rules and states, and the roster file that lists them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Self

from sim.engine.books import names_of
from sim.engine.errors import BadInput
from sim.engine.looks import Look
from sim.engine.parts import ON_TABLE, RESERVE, Description, Model, Profile
from sim.engine.queries.display import Condition
from sim.engine.rule import option
from sim.engine.saved import saved
from sim.engine.words import numbered
from sim.geometry.bases import Base
from sim.systems.mordheim.abilities import AT_REST, Abilities, Case, Situation, flags_of
from sim.systems.mordheim.charts import NO_ROLL
from sim.systems.mordheim.equipment import Item
from sim.systems.mordheim.hands import Hands, each_of, hands_of
from sim.systems.mordheim.specials import (
    MAIN_WEAPON,
    PRAYERS,
    Characteristic,
    Effect,
    Flags,
    Lore,
    Special,
    Trait,
)
from sim.systems.mordheim.spells import Enchantment, Spell

MOST_MODELS = 200


class Mark(StrEnum):
    KNOCKED_DOWN = "knocked-down"
    STUNNED = "stunned"
    FLEEING = "fleeing"
    HIDDEN = "hidden"
    STUCK = "stuck"
    TRAPPED = "trapped"
    """Out of everyone's reach, as down a well."""
    RELOADING = "reloading"
    KILLS = "kills"
    STUPID = "stupid"
    NETTED = "netted"
    # These are rolled for after the game.
    LIVES = "lives"
    DIES = "dies"
    AGAINST_THE_ODDS = "against-the-odds"
    # These last for one turn.
    PINNED = "pinned"
    """An enemy was too near for it to run, as its turn began."""
    STOOD = "stood"
    RALLIED = "rallied"
    MOVED = "moved"
    RAN = "ran"
    CHARGED = "charged"
    FAILED_CHARGE = "failed-charge"
    LOST_TARGET = "groped"
    """It has failed the test to charge an enemy that it cannot see."""
    AFRAID = "afraid"
    SHOT = "shot"
    PARRIED = "parried"
    DIVED = "dived"
    FELL = "fell"
    LEAP = "leap"
    SQUABBLING = "squabbling"
    EAGER = "eager"
    """Its Animosity has sent it at the enemy, so it must charge if it can."""
    ROUSED = "roused"
    """It has heard the war horn."""


FOR_ONE_TURN = tuple(Mark)[tuple(Mark).index(Mark.PINNED) :]
DOWN = Mark.KNOCKED_DOWN, Mark.STUNNED
OUT_OF_IT = *DOWN, Mark.FLEEING, Mark.TRAPPED
HELD = Mark.STUCK, Mark.NETTED, Mark.STUPID
"""On its feet, but going nowhere."""

CONDITIONS = (
    Condition(Mark.KNOCKED_DOWN, "Knocked down", "down", pose="fallen"),
    Condition(Mark.STUNNED, "Stunned", "stars", pose="fallen"),
    Condition(Mark.FLEEING, "Fleeing", "flag"),
    Condition(Mark.HIDDEN, "Hidden", "eye", pose="hidden"),
    Condition(Mark.STUCK, "Sinking", "drop", most=4),
    Condition(Mark.TRAPPED, "Out of reach", "ring"),
    Condition(Mark.STUPID, "In a stupor", "cross"),
    Condition(Mark.NETTED, "Netted", "ring"),
    Condition(Mark.SQUABBLING, "Squabbling", "cross"),
)


@saved("mordheim.stats")
class Stats:
    m: int = option(4, "Movement", least=0, most=20)
    ws: int = option(3, "Weapon Skill", least=0, most=10)
    bs: int = option(3, "Ballistic Skill", least=0, most=10)
    s: int = option(3, "Strength", least=0, most=10)
    t: int = option(3, "Toughness", least=1, most=10)
    w: int = option(1, "Wounds", least=1, most=10)
    i: int = option(3, "Initiative", least=0, most=10)
    a: int = option(1, "Attacks", least=0, most=10)
    ld: int = option(7, "Leadership", least=0, most=10)


@saved("mordheim.warrior")
class Warrior(Profile):
    """`group` is the roster entry that he came from: for henchmen, their group."""

    group: str
    stats: Stats
    kit: tuple[str, ...] = ()
    specials: tuple[str, ...] = ()
    hero: bool = False
    save: int | None = None
    cost: int = 0
    experience: int = 0
    spells: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    own: tuple[Item | Special | Spell, ...] = ()
    """The rows behind those names that his roster wrote itself."""
    enchantments: tuple[Enchantment, ...] = ()
    lost: tuple[Trait, ...] = ()
    """What this battle has taken from him, such as his frenzy."""

    def __hash__(self) -> int:
        return hash(self.group)  # Enough to tell warriors apart, and the odds are cached by them.

    def described(self) -> Description:
        words = (*self.specials, "caster") if self.is_wizard else self.specials
        return Description(words, self.kit)

    def prefixed(self, prefix: str) -> Self:
        return replace(self, group=f"{prefix} {self.group}")

    @property
    def as_mustered(self) -> Self:
        return replace(self, enchantments=(), lost=())

    @cached_property
    def items(self) -> tuple[Item, ...]:
        return Item.called(self.kit, [row for row in self.own if isinstance(row, Item)])

    @cached_property
    def rules(self) -> tuple[Special, ...]:
        own = [row for row in self.own if isinstance(row, Special)]
        return Special.called(dict.fromkeys(self.specials), own)

    @cached_property
    def magic(self) -> tuple[Spell, ...]:
        own = [row for row in self.own if isinstance(row, Spell)]
        return Spell.called(dict.fromkeys(self.spells), own)

    @property
    def lore(self) -> Lore | None:
        """Where he rolls a spell, if he knows none."""
        return next((rule.lore for rule in self.rules if rule.lore), None)

    @cached_property
    def is_wizard(self) -> bool:
        if self.magic:
            return not all(spell.prayer for spell in self.magic)
        return self.lore not in (None, PRAYERS)

    @cached_property
    def abilities(self) -> Abilities:
        """Without those that need a weapon which he does not use."""
        hands = self.hands
        wielded = [hands.main, *hands.extras, *self.missiles]
        if hands.second:
            wielded.append(hands.second)
        effects = []
        for name, effect, item in self._effects():
            if item and (item.in_melee or item.range):  # A weapon's effect is for itself alone.
                using: tuple[str, ...] = (item.name,)
            else:
                using = tuple(hands.main.name if it == MAIN_WEAPON else it for it in effect.using)
            if not using:
                effects.append((name, effect))
            elif any(weapon.is_among(using) for weapon in wielded):
                effects.append((name, replace(effect, using=using)))
        titles = [self.group, *self.kinds]
        if self.is_wizard:
            titles += ["caster", "spellcaster", "wizard"]
        return Abilities(effects, titles, self.lost)

    def _effects(self) -> Iterator[tuple[str, Effect, Item | None]]:
        """Each with its name, and the item that gives it. Two of one name do no more than one."""
        for rule in self.rules:
            yield rule.name, rule, None
        for item in {item.name: item for item in self.items}.values():
            if item.gives:
                yield item.name, item.gives, item
        for enchantment in self.enchantments:
            yield enchantment.name, enchantment.effect, None

    def has(self, *traits: Trait) -> bool:
        return not self.abilities.traits.isdisjoint(traits)

    def stat(self, name: Characteristic, when: Situation = AT_REST) -> int:
        """With his own rules, but nothing that the table does to him."""
        printed: int = getattr(self.stats, name)
        return max(0, printed + self.abilities.total(name, Case(when)))

    @cached_property
    def flags(self) -> Flags:
        return self.abilities.flags

    @property
    def causes_fear(self) -> bool:
        return self.flags.causes_fear

    @property
    def fearless(self) -> bool:
        """Ignores all psychology."""
        return self.flags.ignores_psychology

    @cached_property
    def haste(self) -> int:
        """How many times his Movement he runs and charges."""
        return 3 if self.flags.sprints else 2

    @cached_property
    def hands(self) -> Hands:
        # `abilities` depends on what he holds, so it cannot be asked here.
        keys = {key for _, effect, _ in self._effects() for key in effect.keys}
        return hands_of(self.items, flags_of(keys), mounted=Trait.MOUNTED in keys)

    @cached_property
    def missiles(self) -> tuple[Item, ...]:
        """The strongest first, and then the longest."""
        missiles = {item.name: item for item in self.items if item.range}.values()
        return tuple(sorted(missiles, key=lambda it: (-(it.strength or 0), -it.range)))

    @cached_property
    def pistols(self) -> tuple[Item, ...]:
        return tuple(item for item in each_of(self.items) if item.pistol)

    @cached_property
    def has_shield(self) -> bool:
        return any(item.adds_to_saves for item in self.items)

    @cached_property
    def weighed_down(self) -> bool:
        return self.has_shield and any(item.heavy for item in self.items)

    def armour(self, melee: bool) -> int:
        """The roll that saves him, before modifiers. A shield makes it 1 better."""
        uses_shield = self.has_shield and not self.flags.one_arm
        if melee and not self.hands.guard:
            uses_shield = False
        shield = 1 if uses_shield else 0
        saves = [(self.save or NO_ROLL) - shield]
        for item in self.items:
            if item.save:
                saves.append(item.save if item.no_shield else item.save - shield)
        return min(saves)


def warrior(model: Model) -> Warrior:
    assert isinstance(model.profile, Warrior)
    return model.profile


def standing(model: Model) -> bool:
    """On its feet and in the fight."""
    return model.where == ON_TABLE and not (model.marks and model.has(*OUT_OF_IT))


def can_strike(model: Model) -> bool:
    return standing(model) and not model.has(Mark.STUPID)


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A hero, or a group of henchmen."""

    name: str
    stats: Stats
    count: int = option(1, "How many", least=1, most=MOST_MODELS)
    hero: bool = False
    leader: bool = False
    equipment: tuple[Item, ...] = ()
    special: tuple[Special, ...] = ()
    spells: tuple[Spell, ...] = ()
    kind: tuple[str, ...] = option(
        (), "What it is, for hatred and spells, if its name does not say"
    )
    save: int | None = option(None, "A save that needs no armour", least=2, most=6)
    base: Base = Base.round_mm(25)
    initial: str = option("", "One or two letters for its base")
    look: Look = option((), "Its miniature's body, mount and weapons; guessed if left out")
    reminders: tuple[str, ...] = option((), "What Birnam does not play, to show on its card")
    cost: int = option(0, "Gold crowns each, with equipment", least=0)
    experience: int = option(0, "Experience before the game", least=0)

    def profile(self, leads: bool, warbands_kind: tuple[str, ...]) -> Warrior:
        rows: list[Item | Special | Spell] = [*self.equipment, *self.special, *self.spells]
        return Warrior(
            group=self.name,
            stats=self.stats,
            kit=names_of(self.equipment),
            specials=names_of(self.special),
            hero=self.hero or leads,
            save=self.save,
            cost=self.cost,
            experience=self.experience,
            spells=names_of(self.spells),
            kinds=(*self.kind, *warbands_kind),
            own=tuple(row for row in rows if not row.bundled),
        )


@dataclass(frozen=True)
class Warband:
    warriors: tuple[Entry, ...]
    kind: tuple[str, ...] = option((), "What all of them are, such as skaven, for hatred")

    def models(self, side: int) -> Iterator[Model]:
        everyone = [entry.name for entry in self.warriors for _ in range(entry.count)]
        if not 1 <= len(everyone) <= MOST_MODELS:
            raise BadInput(f"warriors: there are {len(everyone)} models. Field 1 to {MOST_MODELS}.")
        leaders = [entry for entry in self.warriors if entry.leader] or self.warriors[:1]
        if len(leaders) > 1:
            names = " and ".join(entry.name for entry in leaders)
            raise BadInput(f"warriors: {names} are all marked as leader. Keep one.")
        roll_call = enumerate(numbered(everyone), 1)
        for entry in self.warriors:
            leads = entry is leaders[0]
            profile = entry.profile(leads, self.kind)
            for n in range(entry.count):
                number, name = next(roll_call)
                yield Model(
                    name,
                    side,
                    entry.base,
                    where=RESERVE,
                    profile=profile,
                    wounds=entry.stats.w,
                    leader=leads and n == 0,
                    initial=entry.initial[:2],
                    look=entry.look,
                    reminders=entry.reminders,
                    id=f"{'ab'[side]}{number}",
                )
