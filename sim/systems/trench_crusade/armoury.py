"""Weapons, armour and gear as rows of data, with their keywords."""

from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Literal, Self

from sim.engine.books import Row
from sim.engine.rule import Inches, option
from sim.engine.saved import saved
from sim.engine.words import suggest
from sim.systems.trench_crusade.kit_keywords import KeywordName, KitKeyword, KitRules, together
from sim.systems.trench_crusade.traits import Trait

BEST_ARMOUR = -3


_ADDED_BY_AMMUNITION = "dice", "injury_dice", "injury_modifier", "piercing"
_FOR_GUNS = "automatic", "actions", "blast", "short_injury_dice"
_KEYS_OF = {
    "weapon": ("range", "cleave", *_ADDED_BY_AMMUNITION, *_FOR_GUNS),
    "ammunition": _ADDED_BY_AMMUNITION,
    "armour": ("armour",),
    "shield": ("armour",),
    "gear": ("armour",),
}


@saved("trench-crusade.battlekit")
class Battlekit(Row):
    table: ClassVar[str] = "trench-crusade/battlekit"

    kind: Literal["weapon", "armour", "shield", "gear", "ammunition"] = option(
        "weapon", "A weapon, unless it is one of the others"
    )
    range: Inches = option(0.0, "A weapon with none is for melee only", least=0, most=60)
    keywords: tuple[KeywordName, ...] = option((), "Such as Assault, Heavy or Two-handed")
    dice: int = option(0, "Dice added to hit", least=-4, most=4)
    injury_dice: int = option(0, "Dice added to its injury rolls", least=-4, most=4)
    short_injury_dice: int = option(0, "More injury dice within half its range", least=-4, most=4)
    injury_modifier: int = option(0, "Added to the total of its injury rolls", least=-3, most=3)
    piercing: int = option(0, "How much it weakens armour", least=0, most=3)
    automatic: int = option(1, "Shots in one Shoot action", least=1, most=10)
    actions: int = option(1, "Shoot actions in one activation", least=1, most=3)
    cleave: int = option(1, "Blows in one Fight action", least=1, most=6)
    blast: Inches = option(0.0, "The radius of its blast", least=0, most=12)
    armour: int = option(0, "Added to injury rolls on its bearer", least=BEST_ARMOUR, most=0)
    gives: tuple[str, ...] = option((), "Bundled abilities that its bearer has")

    def __hash__(self) -> int:
        return hash(self.name)  # Enough to tell weapons apart, and the odds are cached by them.

    @cached_property
    def keyword_rows(self) -> tuple[KitKeyword, ...]:
        """Each once, in the book's order."""
        return tuple(row for row in KitKeyword.book().values() if row.name in self.keywords)

    @cached_property
    def rules(self) -> KitRules:
        return together(self.keyword_rows)

    @property
    def for_melee(self) -> bool:
        return not self.range or self.rules.pistol

    @cached_property
    def fired(self) -> str:
        """The mark of having fired it. A roster's name for it might be that of another mark."""
        return self.name if self.name in self.book() else f"fired {self.name}"

    @property
    def used_up(self) -> str:
        return f"used {self.name}"

    @property
    def takes_ammunition(self) -> bool:
        return bool(self.range) and not self.blast and not self.rules.draws_blood

    def loaded_with(self, ammunition: "Battlekit") -> Self:
        """With the ammunition's numbers and keywords added to its own."""
        added = {key: getattr(self, key) + getattr(ammunition, key) for key in _ADDED_BY_AMMUNITION}
        return replace(self, keywords=(*self.keywords, *ammunition.keywords), **added)

    def fault(self) -> str:
        keys = {key for keys in _KEYS_OF.values() for key in keys}
        given = sorted(key for key in keys if getattr(self, key) != getattr(Battlekit, key))
        for key in given:
            typed = key.replace("_", "-")
            if key not in _KEYS_OF[self.kind]:
                return f'{typed} is not for kind = "{self.kind}". Change its kind, or remove it.'
            if key in _FOR_GUNS and not self.range:
                return f"{typed} is for a ranged weapon. Give it a range."
        if self.cleave > 1 and not self.for_melee:
            return 'cleave is for melee. Remove its range, or add the keyword "pistol".'
        if self.rules.one_use and (self.for_melee or self.kind != "weapon"):
            return '"one use" is for a weapon that is only shot or thrown. Remove it.'
        if self.rules.scatter and not self.blast:
            return "only a blast scatters. Give it a blast."
        for name in self.gives:
            if not Trait.find(name):
                return f"gives: {name!r} is not a known ability. {suggest(name, Trait.book())}"
        return ""


Weapon = Battlekit
"""One whose kind is `weapon`."""
