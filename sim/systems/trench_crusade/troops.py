"""Profiles, abilities and states, and the roster file that lists them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from sim.engine.books import Row, names_of
from sim.engine.errors import BadInput
from sim.engine.looks import Look
from sim.engine.parts import RESERVE, Description, Model, Profile
from sim.engine.queries.display import Condition
from sim.engine.rule import Inches, option
from sim.engine.saved import saved
from sim.engine.table.carrying import BURDENED
from sim.engine.words import listed, numbered
from sim.geometry.bases import Base
from sim.systems.trench_crusade.armoury import BEST_ARMOUR as BEST_ARMOUR
from sim.systems.trench_crusade.armoury import Battlekit, Weapon
from sim.systems.trench_crusade.traits import FLAGS, Flags, Trait
from sim.systems.trench_crusade.traits import MOST_MARKERS as MOST_MARKERS
from sim.systems.trench_crusade.traits import Ability as Ability

MOST_MODELS = 60
MOST_ITEMS = 40
HANDS = 2


class Mark(StrEnum):
    DOWN = "down"
    BLOOD = "blood"
    BLESSING = "blessing"
    TOUGH_SPENT = "scarred"
    """It is Tough, and has been spared once."""
    # These last for one turn.
    ACTIVATED = "activated"
    CHARGED = "charged"
    # These last for one activation.
    ACTIVE = "active"
    STOOD = "stood"
    MOVED = "moved"
    DASHED = "dashed"
    SHOTS = "shots"
    FIRED_NO_ASSAULT = "committed"
    """It has fired a weapon without ASSAULT."""
    FIRED_HEAVY = "braced"
    """It has fired a HEAVY weapon."""
    FOUGHT = "fought"
    AIMED = "aimed"
    DIVED = "dived"


FOR_ONE_TURN = Mark.ACTIVATED, Mark.CHARGED
_FOR_ONE_ACTIVATION = (
    *tuple(Mark)[tuple(Mark).index(Mark.ACTIVE) :],
    *Ability,  # A model is marked with each ability that it has tried.
)

CONDITIONS = (
    Condition(Mark.DOWN, "Down", "down", pose="fallen"),
    Condition(Mark.BLOOD, "Blood", "blood", most=MOST_MARKERS),
    Condition(Mark.BLESSING, "Blessing", "cross", most=MOST_MARKERS),
    Condition(Mark.ACTIVATED, "Activated", "tick"),
)


@saved("trench-crusade.soldier")
class Soldier(Profile):
    """`group` is the roster entry that it came from. `armour` includes its kit."""

    group: str
    movement: float = 6.0
    ranged: int = 0
    melee: int = 0
    armour: int = 0
    kit: tuple[str, ...] = ()
    abilities: tuple[str, ...] = ()
    cost: int = 0
    own_kit: tuple[Battlekit, ...] = ()
    own_abilities: tuple[Trait, ...] = ()
    """With `own_kit`, the rows that its roster wrote."""

    def __hash__(self) -> int:
        return hash(self.group)  # Enough to tell soldiers apart, and the odds are cached by them.

    def described(self) -> Description:
        words = ("soldier", "armoured") if self.armour <= -2 else ("soldier",)
        return Description(words, self.kit)

    @cached_property
    def battlekit(self) -> tuple[Battlekit, ...]:
        return Battlekit.called(self.kit, self.own_kit)

    @cached_property
    def traits(self) -> tuple[Trait, ...]:
        """With those that its kit gives it."""
        given = Trait.called(name for item in self.battlekit for name in item.gives)
        return tuple(dict.fromkeys((*Trait.called(self.abilities, self.own_abilities), *given)))

    @cached_property
    def rules(self) -> tuple[Ability, ...]:
        return tuple(dict.fromkeys(rule for trait in self.traits for rule in trait.rules))

    def has(self, ability: Ability) -> bool:
        return ability in self.rules

    @cached_property
    def flags(self) -> Flags:
        return Flags(**{name: any(getattr(it, name) for it in self.traits) for name in FLAGS})

    def negates(self, keyword: str) -> bool:
        return any(keyword in trait.negates for trait in self.traits)

    @cached_property
    def ignores_fear(self) -> bool:
        return self.flags.fear or self.negates("fear")

    def total(self, key: str) -> int:
        """Of one of its traits' numbers."""
        return sum([getattr(trait, key) for trait in self.traits])

    @cached_property
    def auras(self) -> tuple[Trait, ...]:
        """Its traits that take dice from near enemies."""
        return tuple(trait for trait in self.traits if trait.enemy_dice)

    @cached_property
    def impervious(self) -> int:
        """As much of its Armour as nothing pierces."""
        worn = sum(item.armour for item in self.battlekit if item.rules.impervious)
        return max(self.armour, worn)

    @cached_property
    def weapons(self) -> tuple[Weapon, ...]:
        """Its own first, and then in the book's order. Each lot of ammunition goes to one gun."""
        weapons = [item for item in self.battlekit if item.kind == "weapon"]
        guns = [weapon for weapon in dict.fromkeys(weapons) if weapon.takes_ammunition]
        lots = [item for item in self.battlekit if item.kind == "ammunition"]
        loaded = {gun: gun.loaded_with(lot) for gun, lot in zip(guns, lots, strict=False)}
        places = {name: n for n, name in enumerate(Battlekit.book())}
        weapons.sort(key=lambda weapon: places.get(weapon.name, -1))
        return tuple(loaded.get(weapon, weapon) for weapon in weapons)

    def weapon(self, name: str) -> Weapon:
        return next(weapon for weapon in self.weapons if weapon.name == name)

    @cached_property
    def guns(self) -> tuple[Weapon, ...]:
        return tuple(dict.fromkeys(weapon for weapon in self.weapons if weapon.range))

    @cached_property
    def hands(self) -> tuple[Weapon, ...]:
        """What it fights with: a weapon, and an off-hand one if a hand is free for it."""
        weapons = [weapon for weapon in self.weapons if weapon.for_melee]
        weapons.sort(key=lambda weapon: (not weapon.rules.held, -_merit(weapon)))
        free_hands = HANDS - len([item for item in self.battlekit if _fills_a_hand(item)])
        strength_to_spare = self.flags.strong  # For one two-handed weapon in one hand.
        held = []
        for weapon in weapons:
            large = weapon.rules.two_handed
            by_strength = large and strength_to_spare and not weapon.rules.cumbersome
            needs = 2 if large and not by_strength else 1
            if needs <= free_hands:
                held.append(weapon)
                free_hands -= needs
                if by_strength:
                    strength_to_spare = False
        return tuple(sorted(held, key=lambda weapon: -_merit(weapon)))

    def in_hand(self, off_hand: bool) -> Weapon | None:
        place = 1 if off_hand else 0
        return self.hands[place] if place < len(self.hands) else None

    def weighed_down_by(self, item: Battlekit) -> bool:
        return item.rules.heavy and not (self.flags.strong or self.negates("heavy"))


def _fills_a_hand(item: Battlekit) -> bool:
    """With something that does not strike."""
    strikes = item.kind == "weapon" and item.for_melee
    return item.kind == "shield" or (item.rules.held and not strikes)


def _merit(weapon: Weapon) -> int:
    """Roughly what it adds to a Fight action."""
    added = weapon.dice + weapon.injury_dice + weapon.injury_modifier
    return added + 2 * (weapon.cleave - 1 + weapon.rules.injury_dice_kept)


def soldier(model: Model) -> Soldier:
    assert isinstance(model.profile, Soldier)
    return model.profile


def is_elite(model: Model) -> bool:
    return model.leader or soldier(model).flags.elite


def side_of(model: Model) -> int:
    assert model.side is not None
    return model.side


def standing(model: Model) -> bool:
    return model.on_table and not model.has(Mark.DOWN)


def acting(model: Model) -> bool:
    """In its activation, and nothing has cut that short."""
    return model.has(Mark.ACTIVE) and standing(model)


def hindrances(model: Model) -> list[str]:
    """Each halves its Movement."""
    found = []
    if model.has(Mark.DOWN, Mark.STOOD):
        found.append("standing up")
    if model.has(BURDENED):
        found.append("its burden")
    return found


def pace(model: Model) -> float:
    return soldier(model).movement * 0.5 ** len(hindrances(model))


def rested(model: Model) -> Model:
    """Without the marks that last for one activation."""
    return model.without(*_FOR_ONE_ACTIVATION, *(gun.fired for gun in soldier(model).guns))


def sheddable_blood(model: Model) -> int:
    """As much as its own side could take off it."""
    return 0 if soldier(model).flags.golem else model.count(Mark.BLOOD)


def with_markers(model: Model, mark: Mark, more: int) -> Model:
    return model.marked(mark, min(MOST_MARKERS, model.count(mark) + more))


@dataclass(frozen=True, kw_only=True)
class Entry:
    name: str
    count: int = option(1, "How many", least=1, most=MOST_MODELS)
    leader: bool = False
    movement: Inches = option(6.0, "Movement", least=0, most=24)
    ranged: int = option(0, "Dice added to its shots", least=-4, most=4)
    melee: int = option(0, "Dice added to its blows", least=-4, most=4)
    armour: int = option(0, "Its injury modifier without kit", least=BEST_ARMOUR, most=0)
    equipment: tuple[Battlekit, ...] = ()
    abilities: tuple[Trait, ...] = ()
    base: Base = Base.round_mm(25)
    initial: str = option("", "One or two letters for its base")
    look: Look = option((), "Its miniature's body, mount and weapons; guessed if left out")
    reminders: tuple[str, ...] = option((), "What Birnam does not play, to show on its card")
    cost: int = option(0, "Ducats each, with equipment", least=0)

    def profile(self) -> Soldier:
        worn = sum(item.armour for item in set(self.equipment))
        return Soldier(
            self.name,
            self.movement,
            self.ranged,
            self.melee,
            max(BEST_ARMOUR, self.armour + worn),
            names_of(self.equipment),
            names_of(self.abilities),
            self.cost,
            tuple(item for item in self.equipment if not item.bundled),
            tuple(trait for trait in self.abilities if not trait.bundled),
        )

    def fault(self) -> str:
        if len(self.equipment) + len(self.abilities) > MOST_ITEMS:
            return f"it has over {MOST_ITEMS} items and abilities, which is the limit. Remove some."
        if name := _named_twice(self.equipment) or _named_twice(self.abilities):
            return f"two different things are called {name!r}. Rename one."
        profile = self.profile()
        suits = [item.name for item in self.equipment if item.kind == "armour"]
        if len(suits) > 1:
            return f"it wears {listed(suits)}. Keep one suit."
        heavy = [item.name for item in self.equipment if profile.weighed_down_by(item)]
        if len(heavy) > 1:
            return f'{listed(heavy)} are HEAVY. Keep one, or add the ability "strong".'
        large = [weapon.name for weapon in profile.weapons if not weapon.range]
        if large and not profile.hands:
            burden = next(item.name for item in self.equipment if _fills_a_hand(item))
            return f"its {large[0]} needs both hands. Remove the {burden}."
        lots = [item.name for item in self.equipment if item.kind == "ammunition"]
        guns = {item for item in self.equipment if item.takes_ammunition}
        if len(lots) > len(guns):
            return f"no gun is left that takes its {lots[-1]}. Add a rifle, say, or remove that."
        return ""


def _named_twice(rows: Sequence[Row]) -> str:
    names = Counter(row.name for row in dict.fromkeys(rows))
    return next((name for name, times in names.items() if times > 1), "")


@dataclass(frozen=True)
class Warband:
    models: tuple[Entry, ...]

    def muster(self, side: int) -> Iterator[Model]:
        total = sum(entry.count for entry in self.models)
        if not 1 <= total <= MOST_MODELS:
            raise BadInput(f"models: there are {total}. Field 1 to {MOST_MODELS}.")
        leaders = [entry for entry in self.models if entry.leader] or self.models[:1]
        if len(leaders) > 1:
            names = listed([entry.name for entry in leaders])
            raise BadInput(f"models: {names} are each marked as leader. Keep one.")
        everyone = [entry.name for entry in self.models for _ in range(entry.count)]
        roll_call = enumerate(numbered(everyone), 1)
        for place, entry in enumerate(self.models, 1):
            if fault := entry.fault():
                raise BadInput(f"models[{place}] ({entry.name}).equipment: {fault}")
            profile = entry.profile()
            blessings = min(MOST_MARKERS, profile.total("blessings"))
            for n in range(entry.count):
                number, name = next(roll_call)
                yield Model(
                    name,
                    side,
                    entry.base,
                    where=RESERVE,
                    profile=profile,
                    leader=entry is leaders[0] and n == 0,
                    initial=entry.initial[:2],
                    look=entry.look,
                    reminders=entry.reminders,
                    id=f"{'ab'[side]}{number}",
                ).marked(Mark.BLESSING, blessings)
