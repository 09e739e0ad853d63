"""A model's keywords and abilities as rows of data."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import ClassVar, Literal

from sim.engine.books import Row
from sim.engine.rule import option
from sim.engine.saved import saved

MOST_MARKERS = 6


class Ability(StrEnum):
    """The rules that are procedures. Each is a class in `procedures/`."""

    INFILTRATOR = "infiltrator"
    SKIRMISHER = "skirmisher"
    FIRETEAM = "fireteam"
    # These are actions.
    COMMAND = "command"
    BLESS = "bless"
    AIM = "aim"
    PUPPET_MASTER = "puppet master"
    MEDIC = "medic"


@dataclass(frozen=True, kw_only=True)
class Flags:
    """Exceptions to the core rules. A card shows these words."""

    tough: bool = option(False, "Its first Out of Action is only Down")
    golem: bool = option(False, "Only a Bloodbath puts it Out of Action, and it cannot be healed")
    fear: bool = option(False, "−1 die to strike it")
    strong: bool = option(False, "Ignores Heavy")
    cover: bool = option(False, "It always counts as in cover")
    flying: bool = option(False, "It moves over everything, and no fall injures it")
    faith: bool = option(False, "Blood cannot hinder its shots")
    elite: bool = option(False, "Some missions reward felling it")


FLAGS = {flag.name: flag.metadata["about"] for flag in fields(Flags)}


Negated = Literal["fear", "fire", "gas", "shrapnel", "heavy", "mined"]


@saved("trench-crusade.trait")
class Trait(Flags, Row):
    table: ClassVar[str] = "trench-crusade/abilities"
    what: ClassVar[str] = "ability"

    rules: tuple[Ability, ...] = option((), "Procedures and actions that it brings")
    negates: tuple[Negated, ...] = option((), "Keywords that do not affect it")
    shots_at_it: int = option(0, "Dice added to shots at it", least=-3, most=3)
    blows_at_it: int = option(0, "Dice added to blows at it", least=-3, most=3)
    melee_injury_dice: int = option(0, "Dice added to its blows' injury rolls", least=-3, most=3)
    charge_dice: int = option(1, "Dice for its charge bonus, of which one counts", least=1, most=4)
    blessings: int = option(0, "Blessings that it starts with", least=0, most=MOST_MARKERS)
    regenerates: int = option(0, "Blood that it sheds on activating", least=0, most=MOST_MARKERS)
    within: int = option(0, "How far it steadies, or changes enemy dice", least=0, most=24)
    enemy_dice: int = option(0, "Dice added to near enemies' success rolls", least=-3, most=0)
    steadies: bool = option(False, "It and near friends ignore Fear")

    def fault(self) -> str:
        if bool(self.within) != bool(self.enemy_dice or self.steadies):
            return "within goes with enemy-dice or steadies. Give both, or neither."
        if self == Trait(name=self.name, about=self.about, also=self.also, bracket=self.bracket):
            return "it does nothing. Give it an effect, or put it in reminders."
        return ""
