"""The rows of this game's tables: special rules, equipment and spells."""

import re
from dataclasses import KW_ONLY, replace
from functools import cache, cached_property
from typing import Any, Literal, Self

from sim.engine.amounts import Amount, formula
from sim.engine.books import Row
from sim.engine.rule import option
from sim.engine.saved import saved
from sim.engine.words import capital, suggest
from sim.systems.regiments.row_effects import STRIKING, Clause, Effect, When, Who

# The rows that the core rules ask for by name. Any other row may `include` them.
BATTLE_STANDARD = "battle standard"
CLOSE_ORDER = "close order"
FAST_CAVALRY = "fast cavalry"
FIRING_PLATFORM = "firing platform"
GRAIL_VOW = "grail vow"
HATRED = "hatred"
INSIGNIFICANT = "largely insignificant"
LONER = "loner"
MUSICIAN = "musician"
PEASANTRY = "peasantry"
SHIELD = "shield"
SKIRMISHERS = "skirmishers"
STANDARD = "standard"
STUBBORN = "stubborn"
STUPIDITY = "stupidity"
UNBREAKABLE = "unbreakable"

_FOR_PART: dict[str, Who] = {"rider only": "rider", "mount only": "mount"}
_FOR_MODE: dict[str, When] = {"combat only": "combat", "shooting only": "shooting"}
_SAVES = "save", "ward", "one-ward", "regeneration"
_AMOUNTS = "impact-hits", "stomps", "multiple-wounds"
_WORD = re.compile(r"[^\s(),]+")
_SMALL_WORDS = "of", "to", "the", "in", "and", "rider", "mount", "combat", "shooting", "only"


def _titled(word: re.Match[str]) -> str:
    return word[0] if word[0] in _SMALL_WORDS else capital(word[0])


@saved("regiments.special")
class Special(Row, Effect):
    table = "regiments/special-rules"
    what = "special rule"

    _: KW_ONLY
    more: tuple[Effect, ...] = option((), "Further effects, each with its own conditions")
    includes: tuple[str, ...] = option((), "Bundled rules and items that come with it")
    edition: Literal["both", "old-world", "fantasy-8th"] = option("both", "Where it has effect")
    lacks: str = option("", "The part of the printed rule that is not played")

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def stem(self) -> str:
        """Its name without a bracket."""
        return self.name.partition(" (")[0]

    @cached_property
    def title(self) -> str:
        """Its name as a rule book prints it."""
        return capital(_WORD.sub(_titled, self.name))

    def plays_in(self, edition: str) -> bool:
        return self.edition in ("both", edition)

    @cached_property
    def included(self) -> tuple["Special", ...]:
        """Itself and all that comes with it."""
        rows = [row for name in self.includes if (row := _any_row(name))]
        if self.who != "model":
            rows = [replace(row, who=self.who) for row in rows]
        return self, *(each for row in rows for each in row.included)

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        """Its own, without those of what it includes."""
        edition = {self.edition} - {"both"}
        return tuple(
            Clause(
                self.stem,
                effect.changes,
                frozenset({*effect.when, *edition}),
                self.who if effect.who == "model" else effect.who,
                effect.against,
            )
            for effect in (self, *self.more)
            if effect.changes
        )

    def with_bracket(self, text: str) -> Self | None:
        """A bracket holds a number, dice or enemies, and perhaps a limit such as `mount only`."""
        notes = [" ".join(note.split()) for note in re.split(r"[,;]| - ", text.casefold())]
        limits = [note for note in notes if note in _FOR_PART or note in _FOR_MODE]
        values = [note for note in notes if note not in limits]
        changes: dict[str, Any] = {}
        if values:
            value = self._bracketed(", ".join(values))
            if value is None:
                return None
            changes[self.bracket.replace("-", "_")] = value
        plus = "+" if self.bracket in _SAVES else ""
        shown = [*(f"{value}{plus}" for value in changes.values()), *limits]
        for limit in limits:
            if limit in _FOR_PART:
                changes["who"] = _FOR_PART[limit]
            else:
                changes["when"] = (*self.when, _FOR_MODE[limit])
        return replace(self, name=f"{self.name} ({', '.join(shown)})", **changes)

    def _bracketed(self, text: str) -> int | str | None:
        if self.bracket == "against":
            return text or None
        if self.bracket in _AMOUNTS:
            try:
                amount = formula(text)
            except ValueError:
                return None
            return str(amount) if _is_valid_amount(str(amount)) else None
        row = Row.with_bracket(self, text.lstrip("-−–"))
        return getattr(row, self.bracket.replace("-", "_")) if row else None

    def fault(self) -> str:
        for name in self.includes:
            if not _any_row(name):
                known = [*Special.book(), *Kit.book()]
                return f"it includes {name!r}, which is not known. {suggest(name, known)}"
        for effect in (self, *self.more):
            for amount in (effect.impact_hits, effect.stomps, effect.multiple_wounds):
                if not _is_valid_amount(amount):
                    return _INVALID_AMOUNT.format(amount)
        return ""


MOST_OF_AN_AMOUNT = 24
_INVALID_AMOUNT = (
    f"{{}} is out of range. It must come to a whole number from 1 to {MOST_OF_AN_AMOUNT}."
)


def _is_valid_amount(amount: str) -> bool:
    """Whether every roll of an amount, such as `D3+1`, is a fit number of hits or Wounds."""
    results = formula(amount).odds() if amount else {}
    return all(1 <= result <= MOST_OF_AN_AMOUNT and result % 1 == 0 for result in results)


def _any_row(name: str) -> Special | None:
    return Special.find(name) or Kit.find(name)


Fires = Literal["shots", "cannon", "stone thrower", "bolt thrower", "breath"]


@saved("regiments.kit")
class Kit(Special):
    """A weapon's effects hold only for attacks made with it. Those of `gear` always hold."""

    table = "regiments/equipment"
    what = "item"

    _: KW_ONLY
    gear: bool = option(False, "It is no weapon, though it changes attacks")
    two_handed: bool = option(False, "No shield can be used with it in combat")
    charge_only: bool = option(False, "It is used only in the turn of a charge")
    one_attack: bool = option(False, "Exactly one of the model's attacks is made with it")
    last_hits: Amount = option("", "It makes only these hits, with no roll, after Stomps")
    range: int = option(0, "Inches; 0 is a combat weapon", least=0, most=120)
    min_range: int = option(0, "The least inches at which it shoots", least=0, most=60)
    fires: Fires = option("shots", "How it shoots")
    blast: int = option(3, "Inches across a stone thrower's template", least=1, most=8)
    shots: int = option(1, "Shots that it may fire at −1 to hit", least=1, most=10)
    volley: bool = option(False, "Volley Fire")
    quick: bool = option(False, "No penalty for moving, and it meets a charge however close")
    ponderous: bool = option(False, "After moving it has −2 to hit, or in 8th cannot shoot")
    move_or_shoot: bool = option(False, "It cannot shoot after moving")
    march_and_shoot: bool = option(False, "It can shoot after marching")

    __hash__ = Special.__hash__

    @cached_property
    def is_missile(self) -> bool:
        return bool(self.range) and self.fires != "breath"

    @cached_property
    def is_weapon(self) -> bool:
        """Whether it is one for combat."""
        strikes = any(STRIKING & clause.changes.keys() for clause in self.clauses)
        return (strikes or self.one_attack) and not (self.gear or self.range)

    @property
    def moving(self) -> int:
        """What having moved adds to its rolls to hit."""
        if self.quick:
            return 0
        return -2 if self.ponderous else -1

    def fault(self) -> str:
        if self.min_range > self.range:
            return (
                f"its min-range of {self.min_range} is beyond its range of {self.range}. "
                "Lower the min-range, or raise the range."
            )
        if self.fires != "shots" and not (self.range and self.strength):
            return f"a {self.fires} needs a range and a strength. Add them."
        if not _is_valid_amount(self.last_hits):
            return _INVALID_AMOUNT.format(self.last_hits)
        return super().fault()


Shape = Literal["missile", "enchantment", "hex", "assailment", "conveyance", "vortex"]
HARMFUL = "missile", "assailment", "vortex"


@saved("regiments.boost")
class Boost:
    """A stronger form of a spell, in 8th edition."""

    value: int = option(10, "Its casting value", least=2, most=30)
    hits: Amount = option("", "Its hits, if they differ")
    range: int = option(0, "Its range, if that differs", least=0, most=120)


@saved("regiments.spell")
class Spell(Special):
    """The effects of a harmful spell are those of its hits. Another's fall on its target."""

    table = "regiments/spells"
    what = "spell"

    _: KW_ONLY
    shape: Shape = option("missile", "What kind of spell it is")
    value: int = option(7, "Its casting value", least=2, most=30)
    range: int = option(0, "Inches; 0 is the wizard's own unit or combat", least=0, most=120)
    hits: Amount = option("", "The hits that it makes")
    any_target: bool = option(False, "Its target may be in combat, or behind the wizard")
    panics: bool = option(False, "Its target tests for Panic, even if it is fearless")
    lore: str = option("", "The lore that it belongs to")
    number: int = option(0, "The roll that gives it; 0 is the signature spell", least=0, most=6)
    value_8th: int = option(0, "Its casting value in 8th, if that differs", least=0, most=30)
    hits_8th: Amount = option("", "Its hits in 8th, if they differ")
    boosts: tuple[Boost, ...] = option((), "Its stronger forms in 8th")

    __hash__ = Special.__hash__

    @cached_property
    def mark(self) -> str:
        """What a unit bears while the spell is on it."""
        return self.name.replace(" ", "-")

    @property
    def friendly(self) -> bool:
        return self.shape in ("enchantment", "conveyance")

    @cached_property
    def lasts(self) -> bool:
        """Whether it stays on its target until the caster's next turn."""
        return self.shape not in HARMFUL and bool(self.clauses)

    @cached_property
    def forms_in_8th(self) -> tuple[Self, ...]:
        """The plain form, then each boosted one."""
        plain = replace(self, value=self.value_8th or self.value, hits=self.hits_8th or self.hits)
        boosted = (
            replace(plain, value=b.value, hits=b.hits or plain.hits, range=b.range or plain.range)
            for b in self.boosts
        )
        return plain, *boosted

    def fault(self) -> str:
        if self.shape in HARMFUL and not (self.hits and self.strength):
            return f"a {self.shape} needs hits and a strength. Add them."
        if self.shape not in ("enchantment", "assailment") and not self.range:
            return f"a {self.shape} needs a range. Add one."
        if self.shape in ("enchantment", "hex") and not (self.clauses or self.panics):
            return "it changes nothing. Give it an effect, such as ward = 5."
        changed = {key for clause in self.clauses for key in clause.changes}
        if self.includes or changed & {"save", "save_bonus", "fly"}:
            return "a spell cannot give armour, flight or a whole rule. Use its other keys."
        for amount in (self.hits, self.hits_8th, *(boost.hits for boost in self.boosts)):
            if not _is_valid_amount(amount):
                return _INVALID_AMOUNT.format(amount)
        return super().fault()


def lores() -> dict[str, dict[int, Spell]]:
    """Each bundled lore's spells, by their numbers."""
    found: dict[str, dict[int, Spell]] = {}
    for spell in Spell.book().values():
        if spell.lore:
            found.setdefault(spell.lore, {})[spell.number] = spell
    return found


@cache
def lasting_spells() -> dict[str, Spell]:
    """The bundled ones, by the mark that each leaves."""
    return {spell.mark: spell for spell in Spell.book().values() if spell.lasts}
