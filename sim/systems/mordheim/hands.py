"""What a warrior fights with, of all that he carries."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.systems.mordheim.equipment import NATURAL, Item
from sim.systems.mordheim.specials import Flags

HUMAN_STRENGTH = 3


class Hands(NamedTuple):
    main: Item
    second: Item | None = None
    guard: Item | None = None
    """The shield or buckler that he has in close combat."""
    spare: bool = False
    """His other hand could hold a second weapon."""
    extras: tuple[Item, ...] = ()
    """Each makes one more attack: a horn, or a weapon in a tail."""

    @property
    def whip(self) -> Item | None:
        """The weapon in hand that has a whipcrack, if either does."""
        for weapon in (self.main, self.second):
            if weapon and weapon.whipcrack:
                return weapon
        return None


def each_of(items: Sequence[Item]) -> list[Item]:
    """With a pair as two."""
    single = []
    for item in items:
        single += [item, item] if item.pair else [item]
    return single


def hands_of(items: Sequence[Item], flags: Flags, mounted: bool) -> Hands:
    extras = tuple(item for item in items if item.extra)
    held = [item for item in items if not item.extra]
    weapons = [item for item in each_of(held) if item.in_melee]
    weapons.sort(key=lambda weapon: -_merit(weapon, mounted))
    shields = [item for item in held if item.shield]
    if flags.extra_arm or flags.tail_fighting:
        hands = _three_hands(weapons, shields, flags)
    else:
        hands = _two_hands(weapons, shields, flags)
    return hands._replace(extras=(*hands.extras, *extras))


def _two_hands(weapons: Sequence[Item], shields: Sequence[Item], flags: Flags) -> Hands:
    """The first of the weapons, and the next. A shield or buckler takes the place of that."""
    if flags.one_arm:
        one_handed = (weapon for weapon in weapons if not weapon.two_handed)
        return Hands(next(one_handed, NATURAL))
    main = weapons[0] if weapons else NATURAL
    if main.two_handed:
        return Hands(main)
    if main.pair:
        return Hands(main, second=main)
    difficult = _is_difficult(main, flags)
    if difficult:
        shields = [shield for shield in shields if not shield.parries]
    guard = min(shields, key=lambda shield: shield.parries, default=None)  # A buckler comes last.
    if guard or difficult or main.alone or main.one_attack:
        return Hands(main, guard=guard)
    second = next((weapon for weapon in weapons[1:] if _suits_off_hand(weapon, flags)), None)
    return Hands(main, second, spare=True)


def _three_hands(weapons: Sequence[Item], shields: Sequence[Item], flags: Flags) -> Hands:
    """An extra arm or a tail takes the shield, or else the best weapon that is left."""
    for shield in shields:
        if _suits_third_hand(shield, flags):
            return _two_hands(weapons, (), flags)._replace(guard=shield)
    hands = _two_hands(weapons, shields, flags)
    left = list(weapons)
    for weapon in (hands.main, hands.second):
        if weapon and weapon in left:
            left.remove(weapon)
    if hands.main is NATURAL:  # One that has no use for weapons strikes with the limb itself.
        left = [NATURAL]
    suitable = [weapon for weapon in left if _suits_third_hand(weapon, flags)]
    return hands._replace(extras=tuple(suitable[:1]))


def _suits_third_hand(item: Item, flags: Flags) -> bool:
    if flags.extra_arm:
        return item.shield or _suits_off_hand(item, flags)
    if item.shield:  # A tail cannot parry with a buckler.
        return not item.parries
    return item.is_among(("sword", "dagger"))


def _suits_off_hand(weapon: Item, flags: Flags) -> bool:
    if weapon.fills_both_hands or weapon.alone or weapon.one_attack:
        return False
    return not _is_difficult(weapon, flags)


def _is_difficult(weapon: Item, flags: Flags) -> bool:
    return weapon.difficult and not flags.arms_master


def _merit(weapon: Item, mounted: bool) -> float:
    """Roughly in points of Strength. It only has to put weapons in order."""
    strength = (weapon.strength or HUMAN_STRENGTH) - HUMAN_STRENGTH + weapon.strength_bonus
    at_first = weapon.first_round_strength
    if mounted:
        at_first += weapon.charge_strength
    return (
        strength
        + weapon.to_hit
        + 0.75 * at_first
        + 0.7 * weapon.pair
        + 0.5 * weapon.whipcrack
        + 0.45 * weapon.strikes_first
        + 0.4 * weapon.parries
        + 0.3 * weapon.pierce
        + 0.2 * weapon.stuns
        + 0.1 * (weapon.initiative + weapon.unparried + bool(weapon.gives))
    )
