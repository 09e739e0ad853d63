"""Weapons, armour and gear, as data."""

import re
from dataclasses import fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self

from sim.engine.books import Row
from sim.engine.rule import Inches, option
from sim.engine.saved import saved
from sim.systems.mordheim.specials import Effect, names_in

# What a close combat weapon may be made of, and what that adds to it.
METALS = {"gromril": "pierce", "ithilmar": "initiative"}

_ONLY_IN_MELEE = (
    "first_round_strength",
    "charge_strength",
    "initiative",
    "unparried",
    "two_handed",
    "alone",
    "difficult",
    "strikes_first",
    "strikes_last",
    "whipcrack",
    "one_attack",
    "extra",
)
_ONLY_AT_RANGE = (
    "move_or_fire",
    "rapid",
    "repeater",
    "thrown",
    "powder",
    "reloads",
    "once",
    "any_target",
    "line",
    "entangles",
    "stealthy",
    "pistol",
    "opening_shot",
)
_OF_ANY_WEAPON = "family", "strength", "strength_bonus", "to_hit", "pierce", "stuns", "pair"


@saved("mordheim.item")
class Item(Row):
    """With a range it shoots. With a save it is armour. One that only `gives` is gear."""

    table: ClassVar[str] = "mordheim/equipment"

    range: Inches = option(0.0, "Its range, if it is a missile weapon", least=0, most=120)
    strength: int | None = option(None, "Its Strength, if not its user's", least=1, most=10)
    strength_bonus: int = option(0, "What it adds to its user's Strength", least=-5, most=7)
    to_hit: int = option(0, "What it adds to rolls to hit", least=-5, most=5)
    pierce: int = option(0, "How much worse saves are, on top of Strength", least=-6, most=6)
    family: str = option("", "What skills know it as, such as sword, bow or pistol")
    stuns: bool = option(False, "An injury roll of 2 stuns, where it would only knock down")
    no_criticals: bool = option(False, "It never scores a critical hit")
    pair: bool = option(False, "There are two of it, one for each hand")

    first_round_strength: int = option(0, "More Strength in a first round", least=0, most=7)
    charge_strength: int = option(0, "More Strength on a mounted charge", least=0, most=7)
    initiative: int = option(0, "More Initiative for the order of blows", least=-5, most=5)
    parries: bool = option(False, "Once a turn, it cancels the best hit by rolling higher")
    unparried: bool = option(False, "It cannot be parried")
    two_handed: bool = option(False, "It allows no second weapon, and no shield in close combat")
    alone: bool = option(False, "It allows a shield or buckler, but no second weapon")
    difficult: bool = option(False, "It allows a shield, but no buckler or second weapon")
    strikes_first: bool = option(False, "In a fight's first round it strikes as early as a charger")
    strikes_last: bool = option(False, "It strikes last, even when it charges")
    whipcrack: bool = option(False, "One more attack on the charge, and an early one at a charger")
    one_attack: bool = option(False, "It makes one attack, whatever its user's Attacks")
    extra: bool = option(False, "It needs no hand, and makes one attack on top of the rest")

    move_or_fire: bool = option(False, "It cannot shoot in a turn in which it has moved")
    rapid: bool = option(False, "Unmoved and within half range, it shoots twice at −1 to hit")
    repeater: bool = option(False, "It can shoot twice, at −1 to hit")
    thrown: bool = option(False, "It has no penalty for moving or for long range")
    powder: bool = option(False, "Rain can spoil its powder")
    reloads: bool = option(False, "It fires every other turn. Two of them take turns")
    once: bool = option(False, "It can be used once in a battle")
    any_target: bool = option(False, "It may pick any target in sight")
    line: bool = option(False, 'It hits all on a line 1" wide, friend or foe, with no roll')
    entangles: bool = option(False, "A hit does no harm, but tests Strength or costs a turn")
    stealthy: bool = option(False, "A hidden user stays so, unless the target passes Initiative")
    pistol: bool = option(False, "In a fight's first round it can be the second weapon")
    opening_shot: bool = option(False, "It has one more shot, at −2, before a fight's first blows")

    save: int | None = option(None, "The save that it gives, if it is armour", least=2, most=6)
    heavy: bool = option(False, "With a shield, it takes 1 from Movement")
    no_shield: bool = option(False, "A shield adds nothing to it")
    shield: bool = option(False, "It fills one hand, and adds 1 to saves unless it parries")

    gives: Effect | None = option(None, "What it does for its bearer, as a special rule would")

    @classmethod
    def find(cls, name: str) -> Self | None:
        """Also `gromril axe` and `brace of pistols`, for any such weapon."""
        if found := super().find(name):
            return found
        first, _, rest = " ".join(name.lower().split()).partition(" ")
        if first in METALS and (plain := super().find(rest)):
            return plain._made_of(first)
        brace = re.fullmatch(r"of (.+?)s?", rest) if first == "brace" else None
        if brace and (gun := super().find(brace[1])) and gun.family == "pistol":
            return replace(gun, name=f"brace of {gun.name}s", pair=True)
        return None

    def with_bracket(self, text: str) -> Self | None:
        """As in `black lotus (bow)` and `axe (gromril)`."""
        if self.bracket != "using" or not self.gives:
            return self._made_of(text.strip().lower())
        names = names_in(text)
        coated = type(self).find(names[0]) if len(names) == 1 else None
        if not coated or coated.powder:
            return None
        gives = replace(self.gives, using=(coated.name,))
        return replace(self, name=f"{self.name} ({coated.name})", gives=gives)

    def _made_of(self, metal: str) -> Self | None:
        if metal not in METALS or not self.in_melee:
            return None
        better: dict[str, Any] = {METALS[metal]: getattr(self, METALS[metal]) + 1}
        return replace(self, name=f"{metal} {self.name}", family=self.family or self.name, **better)

    @cached_property
    def in_melee(self) -> bool:
        """Whether it is a close combat weapon."""
        if self.range or self.save or self.shield:
            return False
        return not self.gives or bool(self._given(*_OF_ANY_WEAPON, *_ONLY_IN_MELEE, "parries"))

    @property
    def adds_to_saves(self) -> bool:
        """Whether it is a shield, and no buckler."""
        return self.shield and not self.parries

    @property
    def fills_both_hands(self) -> bool:
        return self.two_handed or self.pair

    def is_among(self, names: tuple[str, ...]) -> bool:
        return any(name.lower() in (self.name.lower(), self.family.lower()) for name in names)

    def fault(self) -> str:
        if self.range and (key := self._given(*_ONLY_IN_MELEE, "parries", "save", "shield")):
            return f"a missile weapon takes no `{key}`. Write two items, or remove `range`."
        if not self.range and (key := self._given(*_ONLY_AT_RANGE)):
            return f"`{key}` is for missile weapons. Give it a `range`."
        if (self.save or self.shield) and (key := self._given(*_OF_ANY_WEAPON, *_ONLY_IN_MELEE)):
            return f"armour takes no `{key}`. Write the weapon as another item."
        if self.strength and self.strength_bonus:
            return "it has both `strength` and `strength-bonus`. Keep one."
        return self.gives.fault() if self.gives else ""

    def _given(self, *names: str) -> str:
        """The key of the first of these fields that is set."""
        return next((name.replace("_", "-") for name in names if getattr(self, name)), "")


Missile = Item

ABOUT = {field.name: field.metadata.get("about", "") for field in fields(Item)}
NATURAL = Item(name="natural weapons")
