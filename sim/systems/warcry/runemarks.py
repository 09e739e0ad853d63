"""The signs on a fighter's card."""

from enum import StrEnum


class Runemark(StrEnum):
    HERO = "hero"
    FLY = "fly"
    BEAST = "beast"
    MONSTER = "monster"
    MOUNT = "mount"
    PRIEST = "priest"
    MYSTIC = "mystic"
    # These only say who may use a faction's abilities, which a roster lists by name.
    AGILE = "agile"
    BERSERKER = "berserker"
    BRUTE = "brute"
    BULWARK = "bulwark"
    CHAMPION = "champion"
    DESTROYER = "destroyer"
    ELITE = "elite"
    FEROCIOUS = "ferocious"
    FRENZIED = "frenzied"
    ICON = "icon"
    MINION = "minion"
    SCOUT = "scout"
    SENTIENCE = "sentience"
    TERRIFYING = "terrifying"
    TRAPPER = "trapper"
    WARRIOR = "warrior"
