"""An ability or a reaction as a row of data: when it may be used, on whom, and what it does."""

from functools import cached_property
from typing import ClassVar, Literal

from sim.engine.books import Row
from sim.engine.rule import option
from sim.engine.saved import saved
from sim.systems.warcry import figures
from sim.systems.warcry.figures import Change, Quantity, Wounds
from sim.systems.warcry.runemarks import Runemark

UNIVERSAL = "Rush", "Onslaught", "Respite", "Reckoning"
SET_SIZES = {"double": 2, "triple": 3, "quad": 4}
MOST_BONUS_ACTIONS = 4

FIGHT = "fight"
"""A bonus attack that needs an enemy within an inch."""
MELEE = "melee"
"""A bonus attack with a melee weapon."""

BONUS_KINDS = {
    "move": ("move",),
    "attack": ("attack",),
    "disengage": ("disengage",),
    "melee attack": (MELEE,),
    "attack if engaged": (FIGHT,),
    "attack or move": ("attack", "move"),
    "move or disengage": ("move", "disengage"),
}
Bonus = Literal[
    "move",
    "attack",
    "disengage",
    "melee attack",
    "attack if engaged",
    "attack or move",
    "move or disengage",
]
Need = Literal[
    "nothing",
    "a takedown",
    "a wound",
    "first round",
    "half down",
    "enemy near",
    "no enemy near",
    "hurt friend near",
]
Target = Literal["self", "friend", "enemy", "friends", "enemies"]
Bar = Literal["move", "disengage", "ability", "reaction"]

OFFENCE = "attacks", "strength", "damage", "critical_damage", "critical_on"
DEFENCE = "toughness", "attacks_taken", "damage_taken", "critical_taken"
_MOVEMENT = "move", "free_climbing"
_AT_ONCE = "harm", "heal", "lowers", "bonus", "wild_dice"


@saved("warcry.talent")
class Talent(Row):
    table: ClassVar[str] = "warcry/abilities"
    what: ClassVar[str] = "ability"

    cost: Literal["double", "triple", "quad", "reaction"] = option(
        "double", "The least set of dice that pays for it"
    )
    needs: Need = option("nothing", "What must be so before it is used")
    near: int = option(1, "The inches that its need counts as near", least=1, most=30)

    target: Target = option("self", "Itself, one other, or all within reach")
    within: Quantity = option("1", "Its reach, in inches")
    visible: bool = option(True, "Its targets must be in sight")
    runemark: Runemark | None = option(None, "Its targets must have this")
    after_move: bool = option(False, "It happens when a move next ends with a target in reach")

    on: int = option(0, "The least that a die must show for it to work", least=0, most=6)
    dice: Quantity = option("1", "Dice rolled for each target, each of which may harm")
    harm: Wounds = option("", "Damage to each target")
    high_on: int = option(0, "A die that shows this much does its high harm", least=0, most=6)
    high_harm: Wounds = option("", "The damage of a high die")
    heal: Wounds = option("", "Damage taken off each target")
    lowers: Quantity = option("", "Move or Toughness, as you choose, that an enemy loses")
    bonus: tuple[Bonus, ...] = option((), "Bonus actions, in order")
    bonus_move: Quantity = option("", "The most inches of a bonus move")
    wild_dice: int = option(0, "Wild dice gained for later rounds", least=0, most=3)

    lasts: Literal["activation", "next action", "bonus actions", "round"] = option(
        "activation", "How long it changes its user. It changes others for the round"
    )
    weapons: Literal["any", "melee", "missile"] = option("any", "The attacks that it changes")
    against_wounds: int = option(0, "Only against so many Wounds or more", least=0, most=200)
    move: Change = option("", "Added to Move")
    free_climbing: bool = option(False, "Climbing up and down costs nothing")
    attacks: Change = option("", "Added to Attacks")
    strength: Change = option("", "Added to Strength")
    damage: Change = option("", "Added to each hit and critical hit")
    critical_damage: Change = option("", "Added to each critical hit, besides")
    critical_on: int = option(6, "The least that a critical hit shows", least=4, most=6)
    toughness: Change = option("", "Added to Toughness")
    attacks_taken: Change = option("", "Added to the Attacks made against it")
    damage_taken: Change = option("", "Added to each hit and critical hit on it")
    critical_taken: Change = option("", "Added to each critical hit on it, besides")
    plain_criticals: int = option(0, "Criticals that a reaction makes hits", least=0, most=20)
    bars: tuple[Bar, ...] = option((), "What its targets may not do this round")

    @cached_property
    def key(self) -> str:
        return self.name.lower().replace(" ", "-")

    def given(self, *names: str) -> list[str]:
        """Those of these keys that it does not leave at their default."""
        return [name for name in names if getattr(self, name) != getattr(Talent, name)]

    @cached_property
    def offensive(self) -> bool:
        return bool(self.given(*OFFENCE))

    @cached_property
    def defensive(self) -> bool:
        return bool(self.given(*DEFENCE))

    @cached_property
    def lingers(self) -> bool:
        return self.offensive or self.defensive or bool(self.given(*_MOVEMENT, "bars"))

    @property
    def on_all(self) -> bool:
        return self.target in ("friends", "enemies")

    @property
    def on_enemy(self) -> bool:
        return self.target in ("enemy", "enemies")

    @property
    def aura(self) -> bool:
        """It goes about with its user, and changes whoever is within its reach at the time."""
        return self.on_all and self.lingers and not self.on

    @cached_property
    def by_value(self) -> bool:
        texts = (getattr(self, name) for name in self.__dataclass_fields__ if name != "name")
        return any(isinstance(text, str) and figures.by_value(text) for text in texts)

    @cached_property
    def bonus_kinds(self) -> tuple[tuple[str, ...], ...]:
        return tuple(BONUS_KINDS[action] for action in self.bonus)

    def suits(self, melee: bool) -> bool:
        return self.weapons == "any" or (self.weapons == "melee") == melee

    def fault(self) -> str:
        if self.cost == "reaction":
            return self._fault_as_reaction()
        at_once = self.given(*_AT_ONCE)
        rolls_harm = bool(self.on and self.harm)
        faults = {
            "it does nothing. Give it an effect, such as attacks = 1 or harm = 3.": (
                not at_once and not self.lingers
            ),
            'harm, lowers and bars are for enemies. Add target = "enemy".': (
                self.given("harm", "lowers", "bars") and not self.on_enemy
            ),
            "heal, bonus and wild-dice are not for enemies. Change its target.": (
                self.given("heal", "bonus", "wild_dice") and self.on_enemy
            ),
            "lowers, bonus and wild-dice are for one fighter. Change its target.": (
                self.given("lowers", "bonus", "wild_dice") and self.on_all
            ),
            "dice, high-on and high-harm need both on and harm. Add them.": (
                self.given("dice", "high_on", "high_harm") and not rolls_harm
            ),
            "high-harm needs a high-on that is above on. Give both.": (
                self.given("high_on", "high_harm")
                and not (self.high_harm and self.high_on > self.on)
            ),
            '"roll" is for harm, on a die. Add on = 2, or write a number.': (
                self.heal == figures.THE_ROLL or (self.harm == figures.THE_ROLL and not self.on)
            ),
            "a roll for harm can do nothing else. Remove the rest, or remove on.": (
                rolls_harm and (self.lingers or at_once != ["harm"])
            ),
            "an aura does nothing else. Make two abilities of it.": self.aura and at_once,
            "after-move is for harm alone. Remove the rest.": (
                self.after_move and (self.lingers or at_once != ["harm"])
            ),
            'plain-criticals is for a reaction. Add cost = "reaction".': self.plain_criticals,
            "bonus-move and lasting for bonus actions need a bonus. Add one.": (
                (self.bonus_move or self.lasts == "bonus actions") and not self.bonus
            ),
            f"it gives over {MOST_BONUS_ACTIONS} bonus actions. Remove some.": (
                len(self.bonus) > MOST_BONUS_ACTIONS
            ),
            "it changes others for the round. Remove lasts.": (
                self.target != "self" and self.lasts not in ("activation", "round")
            ),
            'nobody attacks it in its own activation. Add lasts = "round".': (
                self.target == "self" and self.defensive and self.lasts != "round"
            ),
            "its reach or its dice are 0. Raise them.": not (self.within and self.dice),
        }
        return next((words for words, wrong in faults.items() if wrong), "")

    def _fault_as_reaction(self) -> str:
        guards = *DEFENCE, "plain_criticals"
        ours = {*Row.__dataclass_fields__, "cost", "weapons", "bonus", *guards}
        if others := self.given(*(name for name in self.__dataclass_fields__ if name not in ours)):
            return f"a reaction takes no {others[0].replace('_', '-')}. Remove it."
        if self.by_value:
            return "a reaction uses no dice, so it has no value. Write a number."
        if self.bonus not in ((), ("disengage",)) or bool(self.bonus) == bool(self.given(*guards)):
            return (
                "a reaction either softens an attack, as with damage-taken = -1, or has "
                'bonus = ["disengage"]. Give it one of them.'
            )
        return ""
