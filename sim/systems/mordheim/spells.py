"""Spells and prayers, as data: who they are aimed at, and what they do there."""

from enum import StrEnum
from typing import ClassVar, Literal

from sim.engine.amounts import Amount, formula
from sim.engine.books import Row
from sim.engine.rule import Inches, option
from sim.engine.saved import saved
from sim.engine.words import capital, inches, listed
from sim.systems.mordheim.specials import PRAYERS, Effect, Lore

MOST_HITS = 20


class Target(StrEnum):
    CASTER = "the caster"
    ENEMY = "an enemy"
    NEAREST = "the nearest enemy"
    FIRST_IN_LINE = "the first in line"
    FRIEND = "a friend"
    ENEMIES = "every enemy"
    EVERYONE = "everyone else"
    FALLEN = "a fallen friend"


class Lasts(StrEnum):
    TURN = "this turn"
    NEXT_TURN = "until the next turn"
    NEXT_SHOOTING = "until the next shooting phase"
    WILLED = "while leadership holds"
    FADING = "until it fades"
    STANDING = "until it falls"
    BATTLE = "all battle"


def title_of(name: str) -> str:
    """`Spell of Doom`, without any bracket."""
    words = (name.partition(" (")[0] or name).split()
    return capital(" ".join(word if word in ("of", "the") else capital(word) for word in words))


@saved("mordheim.spell")
class Spell(Row):
    table: ClassVar[str] = "mordheim/spells"
    what: ClassVar[str] = "spell"

    bracket: str = option("difficulty", "The key that a number after its name sets")
    lore: Lore | None = option(None, "Its list. Prayers can be said in armour")
    difficulty: int = option(7, "The least 2D6 that casts it", least=2, most=12)
    range: Inches = option(0.0, "How far off its target may be", least=0, most=120)
    target: Target = option(Target.ENEMY, "Whom it is cast on")
    only: tuple[str, ...] = option((), "It works only on these names, kinds or rules")
    spares: tuple[str, ...] = option((), "It does nothing to these names, kinds or rules")
    test: Literal["s", "t", "i", "ld"] | None = option(None, "A test by which a target escapes it")
    once: bool = option(False, "It works once in a battle")

    hits: Amount = option("", "How many hits each target takes")
    strength: int = option(3, "Their Strength", least=1, most=10)
    ignores_armour: bool = option(False, "They allow no armour save")
    aimed: bool = option(False, "Each is rolled to hit on Ballistic Skill. Not cast in a fight")
    splash: Inches = option(0.0, "Others so near the target take one hit", least=0, most=12)
    splash_strength: int = option(3, "That hit's Strength", least=1, most=10)
    bane: tuple[str, ...] = option((), "Its hits have 2 more Strength against these")
    inflicts: Literal["a wound", "an injury", "stunning"] | None = option(None, "With no hit")
    scares: bool = option(False, 'The target flees 2D6"')
    drains: bool = option(False, "The caster gains a Wound")
    backlash: bool = option(False, "The caster rolls an injury, at worst stunned")

    gives: Effect | None = option(None, "What the target gains, as a special rule would give it")
    lasts: Lasts = option(Lasts.NEXT_SHOOTING, "For how long")
    gift: bool = option(False, "A D6: 1 is out of action, 2–5 raise a characteristic, 6 raises all")
    heals: bool = option(False, "The target regains its Wounds, and fallen friends in range stand")

    flies: Inches = option(0.0, "The target goes so far, over anything", least=0, most=48)
    walks: bool = option(False, "The target walks again")
    only_charges: bool = option(False, "That move must end in contact with an enemy")

    @property
    def title(self) -> str:
        return title_of(self.name)

    @property
    def prayer(self) -> bool:
        return self.lore == PRAYERS

    @property
    def harms(self) -> bool:
        return bool(self.hits or self.inflicts or self.scares)

    @property
    def moves(self) -> bool:
        return bool(self.flies or self.walks)

    @property
    def words(self) -> str:
        """For its card."""
        if self.about:
            return self.about
        deeds = []
        if self.hits:
            deeds.append(f"takes {self.hits} × a Strength {self.strength} hit")
        if self.inflicts:
            deeds.append(f"suffers {self.inflicts}")
        others = {
            "flees": self.scares,
            "is healed": self.heals,
            "moves again": self.moves,
            "rolls for a gift": self.gift,
            "returns": self.target == Target.FALLEN,
        }
        deeds += [deed for deed, does in others.items() if does]
        if self.gives:
            deeds.append(f"is enchanted {self.lasts}")
        within = f" within {inches(self.range)}" if self.range else ""
        unless = f", unless it passes a test of {self.test.capitalize()}" if self.test else ""
        gains = f" {self.gives.words}" if self.gives else ""
        return f"{capital(self.target)}{within} {listed(deeds)}{unless}.{gains}"

    def fault(self) -> str:
        helps = self.gift or self.heals or self.moves
        ours = self.target in (Target.CASTER, Target.FRIEND)
        if self.target == Target.FALLEN and (self.harms or helps or self.gives):
            return "a spell on a fallen friend only brings it back. Remove its other effects."
        if not (self.harms or helps or self.gives or self.target == Target.FALLEN):
            return "it does nothing. Give it `hits`, `inflicts`, `gives`, `heals` or `flies`."
        if helps and not ours:
            return f'it is for friends. Write target = "{Target.CASTER}" or "{Target.FRIEND}".'
        if self.harms and ours:
            return f'it would harm its own side. Write target = "{Target.ENEMY}".'
        if not self.range and self.target not in (Target.CASTER, Target.ENEMIES, Target.EVERYONE):
            return "it could reach nobody. Give it a `range`."
        if self.hits and any(n % 1 or not 0 <= n <= MOST_HITS for n in formula(self.hits).odds()):
            limits = f"a whole number from 0 to {MOST_HITS}"
            return f"hits: {self.hits} is out of range. It must come to {limits}."
        return self.gives.fault() if self.gives else ""


@saved("mordheim.enchantment")
class Enchantment:
    """A spell that is in force on a warrior. `side` is its caster's."""

    name: str
    effect: Effect
    lasts: Lasts
    side: int | None
