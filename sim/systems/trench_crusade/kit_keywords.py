"""The keywords of weapons and armour, as rows of data."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from sim.engine.books import Row, bundled_data
from sim.engine.rule import option


@dataclass(frozen=True, kw_only=True)
class KitRules:
    """What one keyword does to an item, or all of the item's keywords together."""

    # Using it
    assault: bool = option(False, "Shooting it goes with a charge or a fight")
    pistol: bool = option(False, "It is a melee weapon too")
    heavy: bool = option(False, "No moving and firing, and no charge bonus")
    reload: bool = option(False, "Shooting it ends the activation")
    one_use: bool = option(False, "It is used once a game")
    one_target: bool = option(False, "A burst has one target")
    two_handed: bool = option(False, "It takes both hands in melee")
    cumbersome: bool = option(False, "Even if its bearer is Strong")
    held: bool = option(False, "It is never put down")

    # The roll to hit
    always_hits: bool = option(False, "There is no roll")
    risky: bool = option(False, "The roll is Risky")
    scatter: bool = option(False, "A blast that misses lands somewhere else")
    ignores_cover: bool = option(False, "Cover takes no die")
    ignores_long_range: bool = option(False, "Long range takes no die")
    ignores_off_hand: bool = option(False, "The off-hand takes no die")
    no_dice_off_hand: bool = option(False, "Its own dice count only in the main hand")
    dice_from_cover: int = option(0, "Dice added while its bearer is in cover from the target")
    chargers_dice: int = option(0, "Dice added to a charger's blows at its bearer")
    wielders_blood: int = option(0, "Blood that a hit puts on its wielder")

    # The injury roll
    critical_injury_dice: int = option(0, "Injury dice added for a critical, beyond the usual one")
    long_injury_dice: int = option(0, "Injury dice added at long range")
    injury_dice_kept: int = option(0, "Dice that are added up, beyond the usual two")
    draws_blood: bool = option(False, "One more Blood, unless the victim negates the keyword")
    ignores_armour: bool = option(False, "Armour does not count")
    criticals_ignore_armour: bool = option(False, "Armour does not count against a critical")
    ignores_armour_if_down: bool = option(False, "Nor in melee, for a target that is Down")
    impervious: bool = option(False, "No weapon pierces or ignores this armour")


@dataclass(frozen=True, kw_only=True)
class KitKeyword(KitRules, Row):
    table: ClassVar[str] = "trench-crusade/keywords"
    what: ClassVar[str] = "keyword"


if TYPE_CHECKING:
    KeywordName = str
else:  # A closed list, so that a roster is checked against it and the editor offers it.
    KeywordName = Literal[tuple(row["name"] for row in bundled_data(KitKeyword))]


def together(keywords: Iterable[KitKeyword]) -> KitRules:
    """Their numbers add up, and a flag holds if any of them sets it."""
    rules: dict[str, Any] = {}
    for keyword in keywords:
        for field in fields(KitRules):
            if value := getattr(keyword, field.name):
                rules[field.name] = True if value is True else value + rules.get(field.name, 0)
    return KitRules(**rules)
