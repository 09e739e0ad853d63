"""What a weapon, a special rule or a spell can change, and the sum of all that apply at once."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, fields
from functools import cached_property
from typing import Any, Literal

from sim.engine.amounts import Amount, formula
from sim.engine.rule import option
from sim.engine.saved import saved

When = Literal[
    "combat",
    "shooting",
    "impact hits",
    "stomps",
    "charging",
    "long charge",
    "not charging",
    "followed up",
    "first round",
    "charged in front",
    "hand weapon",
    "on foot",
    "unbeaten",
    "blessed",
    "under the centre",
    "strong hit",
    "mundane hit",
    "old-world",
    "fantasy-8th",
]
Who = Literal["model", "rider", "mount", "unit"]
RerolledDice = Literal["none", "ones", "failures"]
Test = Literal[
    "Break",
    "Fear",
    "Impetuous",
    "March",
    "Panic",
    "Panic from losses",
    "Panic from flight",
    "Rally",
    "Redirect",
    "Restraint",
    "Stupidity",
    "Terror",
]

NO_SAVE = 7
LONG_CHARGE = 3
"""The least inches of a `long charge`."""
STRONG_HIT = 5
"""The least Strength of a `strong hit`."""


@saved("regiments.effect")
class Effect:
    """Some changes, and the conditions under which they hold."""

    _: KW_ONLY
    when: tuple[When, ...] = option((), "It holds only when all of these do")
    who: Who = option("model", "The whole model, the rider or mount alone, or all of its unit")
    against: str = option("", "The only enemies that it works on: armies, types or names")

    # Blows and shots
    strength: int = option(0, "A Strength of its own; 0 is the wielder's", least=0, most=10)
    strength_bonus: int = option(0, "Added to Strength", least=-9, most=9)
    piercing: int = option(0, "How much it worsens armour in The Old World", least=0, most=6)
    armour_bane: int = option(0, "Armour Bane", least=0, most=6)
    armour_piercing: bool = option(False, "In 8th edition, it worsens armour by 1 more")
    ignores_armour: bool = option(False, "It allows no armour save")
    attacks: int = option(0, "Added to Attacks", least=-9, most=9)
    initiative: int = option(0, "Added to Initiative", least=-9, most=9)
    to_hit: int = option(0, "Added to rolls to hit", least=-3, most=3)
    strikes_first: bool = option(False, "Strike First")
    strikes_last: bool = option(False, "Strike Last")
    extra_rank: bool = option(False, "One more rank fights")
    reroll_hits: RerolledDice = option("none", "The rolls to hit that it makes again")
    reroll_wounds: RerolledDice = option("none", "The rolls to wound that it makes again")
    poisoned: bool = option(False, "Poisoned Attacks")
    killing_blow: bool = option(False, "A 6 to wound slays infantry and cavalry")
    monster_slayer: bool = option(False, "A 6 to wound slays monsters")
    multiple_wounds: Amount = option("", "The Wounds that each unsaved wound costs")
    magical: bool = option(False, "Its attacks are magical")
    flaming: bool = option(False, "Its attacks are flaming")
    ignores_cover: bool = option(False, "Cover takes nothing from its shots")
    impact_hits: Amount = option("", "Hits that each model in contact makes on a charge")
    stomps: Amount = option("", "Hits that each model in contact makes after all blows")
    piercing_by_ranks: bool = option(False, "Its rank bonus worsens armour")
    supports_all_round: bool = option(False, "Supporting attacks go to the flank and rear too")

    # Defence
    save: int = option(NO_SAVE, "The armour save that it gives", least=1, most=7)
    save_bonus: int = option(0, "How much it betters the armour save", least=0, most=5)
    ward: int = option(NO_SAVE, "A ward save", least=2, most=7)
    one_ward: int = option(NO_SAVE, "A ward save against one wound a game", least=2, most=7)
    regeneration: int = option(NO_SAVE, "A Regeneration save", least=2, most=7)
    magic_resistance: int = option(0, "Magic Resistance", least=0, most=5)
    toughness: int = option(0, "Added to Toughness", least=-9, most=9)
    weakens: int = option(0, "Taken from the Strength of hits on it", least=0, most=9)
    flammable: bool = option(False, "Flaming hits harm it more")
    ethereal: bool = option(False, "Only magical hits wound it")
    unstompable: bool = option(False, "It cannot be stomped")
    draws_fire: bool = option(False, "Shots at it re-roll 1s to hit")
    large: bool = option(False, "It is a Large Target")

    # Nerve
    fear: bool = option(False, "It causes Fear")
    terror: bool = option(False, "It causes Terror")
    fearless: bool = option(False, "It ignores Fear, Panic and Terror, and never flees a charge")
    reroll_tests: tuple[Test, ...] = option((), "The failed tests that it takes again")
    cold_blooded: tuple[Test, ...] = option((), "Tests on the lowest two of three dice")
    ranks_embolden: bool = option(False, "Its rank bonus adds to its Leadership")
    unled: bool = option(False, "No General or battle standard helps it")
    follows: str = option("", 'Troops within 6" whose Leadership it may use')
    ignores_panic_from: str = option("", "Friends whose fate never makes it test for Panic")
    panics_only: str = option("", "The only friends whom its fate makes test for Panic")
    combat_result: int = option(0, "Added to its side's combat result", least=0, most=5)
    rank_bonus: int = option(0, "Added to the most that its ranks can give", least=0, most=3)
    unstable: bool = option(False, "It loses a Wound for each point by which it loses a combat")
    indomitable: int = option(0, "Taken from the Wounds lost as Unstable", least=0, most=9)
    shieldwall: bool = option(False, "Once, when charged, it Gives Ground and does not Fall Back")
    first_charge: bool = option(False, "Its first charge of the game disrupts the target")

    # Moving
    fly: int = option(0, "Inches that it flies", least=0, most=20)
    movement: int = option(0, "Added to Movement", least=-9, most=9)
    swift: bool = option(False, "Swiftstride")
    strides: bool = option(False, "Difficult and dangerous terrain trouble it less")
    reroll_charges: bool = option(False, "It rolls again for a charge that falls short")
    reroll_slow_dice: bool = option(False, "It re-rolls 1s to charge, flee and pursue")
    impetuous: bool = option(False, "If it could charge, it must, unless it passes a test")
    must_charge: bool = option(False, "If it could charge, it must")
    must_pursue: bool = option(False, "It cannot restrain after a combat")
    cannot_march: bool = option(False, "It cannot march, unless it flies")
    open_order: bool = option(False, "After a move that is no march, it may pivot up to 90°")
    fast: bool = option(False, "In Open Order, it may pivot after a march too")
    drilled: bool = option(False, "It redresses for nothing, and marches near enemies untested")

    @cached_property
    def changes(self) -> dict[str, Any]:
        """The keys that it sets."""
        values = ((key, getattr(self, key)) for key in _DEFAULTS)
        return {key: value for key, value in values if value != _DEFAULTS[key]}


_LIMITS = "when", "who", "against"
_DEFAULTS = {each.name: each.default for each in fields(Effect) if each.name not in _LIMITS}
_KEYS = list(_DEFAULTS)
STRIKING = frozenset(_KEYS[: _KEYS.index("impact_hits")])
"""The keys that make an item of equipment a weapon."""


@dataclass(frozen=True, eq=False)
class Clause:
    """One effect of a row, under that row's name, with all the conditions that it inherits."""

    name: str
    changes: dict[str, Any]
    when: frozenset[str]
    who: Who
    against: str


class Effects(Effect):
    """The sum of some clauses. It is read as one effect, and compared by identity."""

    sources: dict[str, list[str]]
    """For each key, the names of the rows that set it."""

    __hash__ = object.__hash__
    __eq__ = object.__eq__

    def source(self, key: str) -> str:
        return " and ".join(name.title() for name in dict.fromkeys(self.sources.get(key, ())))


def _greater_amount(first: str, second: str) -> str:
    return max(first, second, key=lambda amount: formula(amount).mean)


def _wider_reroll(first: str, second: str) -> str:
    return first if first == "failures" else second


# How two values of one key combine, where they do not simply add.
_COMBINED: dict[str, Any] = {
    **dict.fromkeys(("save", "ward", "one_ward", "regeneration"), min),
    **dict.fromkeys(("strength", "magic_resistance", "fly", "indomitable"), max),
    **dict.fromkeys(("multiple_wounds", "impact_hits", "stomps"), _greater_amount),
    **dict.fromkeys(("reroll_hits", "reroll_wounds"), _wider_reroll),
    **dict.fromkeys(("follows", "ignores_panic_from", "panics_only"), "{}, {}".format),
    **dict.fromkeys((key for key, value in _DEFAULTS.items() if value is False), max),
}


def sum_effects(clauses: Iterable[Clause]) -> Effects:
    values: dict[str, Any] = {}
    sources: dict[str, list[str]] = {}
    for clause in clauses:
        for key, value in clause.changes.items():
            if key not in values:
                values[key] = value
            elif key in _COMBINED:
                values[key] = _COMBINED[key](values[key], value)
            else:
                values[key] += value
            sources.setdefault(key, []).append(clause.name)
    effects = object.__new__(Effects)  # A key that nothing sets is read from the class.
    vars(effects).update(values, sources=sources)
    return effects
