"""Fighters' profiles and states, and the roster file that lists them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from sim.engine.books import names_of
from sim.engine.errors import BadInput
from sim.engine.looks import Look
from sim.engine.parts import RESERVE, Description, Model, Profile
from sim.engine.queries.display import Condition
from sim.engine.rule import Inches, option
from sim.engine.saved import saved
from sim.engine.words import numbered
from sim.geometry.bases import Base
from sim.systems.warcry.runemarks import Runemark as Runemark
from sim.systems.warcry.talents import UNIVERSAL, Talent

MOST_FIGHTERS = 60
MOST_ABILITIES = 30
MELEE_RANGE = 3.0
# An ability's offer is known by its name, and so must not pass for one of these.
CORE_OFFERS = (
    "move",
    "attack",
    "disengage",
    "drop",
    "wait",
    "hold",
    "end",
    "inspiring-presence",
    "counter",
    "take-cover",
    "decline",
)


class Group(StrEnum):
    DAGGER = "Dagger"
    SHIELD = "Shield"
    HAMMER = "Hammer"


class Mark(StrEnum):
    # These last for a round.
    DONE = "activated"
    WAITING = "waiting"
    REACTED = "reacted"
    SLOWED = "slowed"
    FRAIL = "frail"
    # Only older saves have these. `boosts.py` reads them.
    RUSHING = "rushing"
    ONSLAUGHT = "onslaught"
    CLIMBER = "climber"
    SHATTERING = "shattering"
    HAMMERING = "hammering"
    VENOM = "venom"


CONDITIONS = (
    Condition(Mark.DONE, "Activated", "tick"),
    Condition(Mark.WAITING, "Waiting", "eye"),
    Condition(Mark.REACTED, "Has reacted", "bolt"),
    Condition(Mark.SLOWED, "Move lowered", "ring", most=3),
    Condition(Mark.FRAIL, "Toughness lowered", "skull", most=3),
)


@saved("warcry.weapon")
class Weapon:
    name: str = "weapon"
    range: Inches = option(1.0, "How far it reaches", least=0.1, most=60)
    min_range: Inches = option(0.0, "A target must be further off than this", least=0, most=60)
    attacks: int = option(1, "Dice rolled", least=1, most=20)
    strength: int = option(3, "Strength", least=1, most=20)
    damage: int = option(1, "Damage of a hit", least=1, most=50)
    critical: int = option(2, "Damage of a critical hit", least=1, most=50)

    @property
    def melee(self) -> bool:
        return self.range <= MELEE_RANGE


@saved("warcry.fighter")
class Fighter(Profile):
    move: int
    toughness: int
    wounds: int
    weapons: tuple[Weapon, ...]
    points: int = 0
    runemarks: tuple[Runemark, ...] = ()
    talents: tuple[str, ...] = ()
    group: Group = Group.DAGGER
    own: tuple[Talent, ...] = ()
    """The abilities that its roster wrote."""

    @cached_property
    def abilities(self) -> dict[str, Talent]:
        """By key, with its reactions. One of its own replaces a universal one of that name."""
        return {each.key: each for each in Talent.called((*UNIVERSAL, *self.talents), self.own)}

    @cached_property
    def reactions(self) -> list[Talent]:
        return [each for each in self.abilities.values() if each.cost == "reaction"]

    def described(self) -> Description:
        kit = tuple(w.name if w.melee else f"ranged {w.name}" for w in self.weapons)
        return Description(self.runemarks, kit)

    def has(self, *runemarks: Runemark) -> bool:
        return not set(runemarks).isdisjoint(self.runemarks)


def fighter(model: Model) -> Fighter:
    assert isinstance(model.profile, Fighter)
    return model.profile


def side_of(model: Model) -> int:
    return model.side or 0


@dataclass(frozen=True, kw_only=True)
class Entry:
    name: str
    weapons: tuple[Weapon, ...]
    move: int = option(4, "Move", least=1, most=20)
    toughness: int = option(3, "Toughness", least=1, most=20)
    wounds: int = option(10, "Wounds", least=1, most=200)
    count: int = option(1, "How many", least=1, most=MOST_FIGHTERS)
    points: int = option(0, "Points each", least=0, most=1000)
    leader: bool = False
    runemarks: tuple[Runemark, ...] = ()
    abilities: tuple[Talent, ...] = ()
    group: Group | None = None
    base: Base = Base.round_mm(28.5)
    initial: str = option("", "One or two letters for its base")
    look: Look = option((), "Its miniature's body, mount and weapons; guessed if left out")
    reminders: tuple[str, ...] = option((), "What Birnam does not play, to show on its card")


@dataclass(frozen=True)
class Warband:
    """Fighters with no `group` are dealt to whichever battle group is smallest."""

    fighters: tuple[Entry, ...]

    def models(self, side: int) -> Iterator[Model]:
        self._check()
        everyone = [entry for entry in self.fighters for _ in range(entry.count)]
        leader = next((n for n, entry in enumerate(everyone) if entry.leader), 0)
        names = list(numbered([entry.name for entry in everyone]))
        for n, (entry, group) in enumerate(zip(everyone, _groups(everyone), strict=True)):
            runemarks = (Runemark.HERO, *entry.runemarks) if n == leader else entry.runemarks
            yield Model(
                names[n],
                side,
                entry.base,
                where=RESERVE,
                profile=Fighter(
                    entry.move,
                    entry.toughness,
                    entry.wounds,
                    entry.weapons,
                    entry.points,
                    tuple(dict.fromkeys(runemarks)),
                    names_of(entry.abilities),
                    group,
                    tuple(each for each in entry.abilities if not each.bundled),
                ),
                wounds=entry.wounds,
                leader=n == leader,
                initial=entry.initial[:2],
                look=entry.look,
                reminders=entry.reminders,
                id=f"{'ab'[side]}{n + 1}",
            )

    def _check(self) -> None:
        total = sum(entry.count for entry in self.fighters)
        if not 1 <= total <= MOST_FIGHTERS:
            raise BadInput(f"fighters: there are {total}. Field 1 to {MOST_FIGHTERS}.")
        if len(leaders := [entry.name for entry in self.fighters if entry.leader]) > 1:
            raise BadInput(f"fighters: {' and '.join(leaders)} are all marked as leader. Keep one.")
        for n, entry in enumerate(self.fighters, 1):
            place = f"fighters[{n}] ({entry.name}).weapons"
            if not entry.weapons:
                raise BadInput(f"{place}: it has none. Give it one.")
            if any(weapon.min_range >= weapon.range for weapon in entry.weapons):
                raise BadInput(f"{place}: a min-range is not below its range. Lower it.")
            _check_abilities(f"fighters[{n}] ({entry.name}).abilities", entry.abilities)


def _check_abilities(place: str, abilities: tuple[Talent, ...]) -> None:
    if len(distinct := set(abilities)) > MOST_ABILITIES:
        raise BadInput(f"{place}: it has over {MOST_ABILITIES}, which is the limit. Remove some.")
    keys = Counter(each.key for each in distinct)
    for each in abilities:
        if keys[each.key] > 1 or each.key in CORE_OFFERS:
            raise BadInput(f"{place}: the name {each.name!r} is taken. Give it another.")


def _groups(everyone: list[Entry]) -> list[Group]:
    sizes = {group: sum(entry.group == group for entry in everyone) for group in Group}
    groups = []
    for entry in everyone:
        group = entry.group
        if not group:
            group = min(sizes, key=sizes.__getitem__)
            sizes[group] += 1
        groups.append(group)
    if max(sizes.values()) - min(sizes.values()) > 1:
        split = ", ".join(f"{size} in the {group}" for group, size in sizes.items())
        raise BadInput(f"fighters: there are {split}. Sizes may differ by 1 at most: move some.")
    return groups
