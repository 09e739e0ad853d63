"""All the effects on one warrior, from his rules, his kit and spells, and which of them hold."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sim.engine.hooks import Modifier
from sim.systems.mordheim.charts import NO_ROLL
from sim.systems.mordheim.equipment import Item
from sim.systems.mordheim.specials import FLAGS, Effect, Flags, ReRoll, Trait, When, re_roll_key

Situation = frozenset[When]

AT_REST: Situation = frozenset()
SHOOTING: Situation = frozenset({When.SHOOTING})
UNDER_A_SPELL: Situation = frozenset({When.SPELL})
FIGHTING: Situation = frozenset({When.MELEE})
ON_THE_CHARGE: Situation = FIGHTING | {When.CHARGING, When.FIRST_ROUND}
BEING_CHARGED: Situation = FIGHTING | {When.CHARGED, When.FIRST_ROUND}


# A plural's ending, and what takes its place.
_PLURALS = {"ves$": "f", "men$": "man", "ies$": "ie", "(?<=ch)es$": "", "(?<!s)s$": ""}


class NamedRoll(NamedTuple):
    """A roll that a rule allows, such as 5+ to dodge."""

    need: int = NO_ROLL
    name: str = ""


class Case(NamedTuple):
    """What an effect's conditions are checked against."""

    when: Situation = AT_REST
    weapon: Item | None = None
    enemy: "Abilities | None" = None


_ALWAYS = Case()


@lru_cache(maxsize=4096)
def singular(name: str) -> str:
    """One spelling for `Dire Wolves` and `dire wolf`, with a space at each end."""
    words = re.findall(r"[^\W_]+", name.casefold())
    for plural, ending in _PLURALS.items():
        words = [re.sub(plural, ending, word) for word in words]
    return f" {' '.join(words)} "


class Abilities:
    """They are filed by what they change, so a rule that a warrior lacks costs one look-up."""

    def __init__(
        self, effects: Iterable[tuple[str, Effect]], titles: Iterable[str], lost: Iterable[Trait]
    ) -> None:
        """`titles` are what he is called: his name, his kind and his warband's.

        An effect ends with any of its traits that he has `lost`.
        """
        self._by_key: dict[str, list[tuple[str, Effect]]] = defaultdict(list)
        self.asks: set[When] = set()
        """The conditions that any of his effects depends on."""
        names = []
        traits: set[Trait] = set()
        for name, effect in effects:
            names.append(name)
            if any(trait in lost for trait in effect.traits):
                continue
            traits.update(effect.traits)
            self.asks.update(effect.when)
            for key in effect.keys:
                self._by_key[key].append((name, effect))
        self.traits = frozenset(traits)
        self.keys = frozenset(self._by_key)
        self._flags_set = [key for key in self._by_key if key in FLAGS]
        self.flags = flags_of(self._flags_set)
        self._rules = {singular(name) for name in (*names, *self.traits, *self._flags_set)}
        self._titles = [singular(title) for title in titles]

    def answers_to(self, names: Iterable[str]) -> bool:
        """Whether he has a rule of such a name, or a title with such words in it."""
        for name in map(singular, names):
            if name in self._rules or any(name in title for title in self._titles):
                return True
        return False

    def holding(self, key: str, case: Case = _ALWAYS) -> list[tuple[str, Effect]]:
        """The effects that set a key and whose conditions are met, each with its name."""
        if key not in self.keys:
            return []
        found = self._by_key[key]
        return [(name, it) for name, it in found if case.when >= {*it.when} and _fits(it, case)]

    def modifiers(self, key: str, case: Case = _ALWAYS) -> list[Modifier]:
        return [Modifier(name, getattr(it, key)) for name, it in self.holding(key, case)]

    def total(self, key: str, case: Case = _ALWAYS) -> int:
        if key not in self.keys:
            return 0
        return sum(getattr(effect, key) for _, effect in self.holding(key, case))

    def highest(self, key: str, usual: int, case: Case = _ALWAYS) -> int:
        """For a number that replaces the `usual` one, where more is better for him."""
        return max([usual, *(getattr(effect, key) for _, effect in self.holding(key, case))])

    def roll(self, key: str, case: Case = _ALWAYS) -> NamedRoll:
        """The best such roll that he has."""
        rolls = [NamedRoll(getattr(effect, key), name) for name, effect in self.holding(key, case)]
        return min(rolls, default=NamedRoll())

    def re_roll(self, rolls: ReRoll, case: Case = _ALWAYS) -> str:
        """The name of what lets him make such a roll again, if anything does."""
        return next((name for name, _ in self.holding(re_roll_key(rolls), case)), "")

    def flags_for(self, case: Case) -> Flags:
        """Those that hold for this weapon and enemy."""
        if not self._flags_set:
            return self.flags
        return flags_of([key for key in self._flags_set if self.source(key, case)])

    def source(self, key: str, case: Case = _ALWAYS) -> str:
        """The name of what gives him a flag or a trait, if anything does."""
        if key not in self.keys:
            return ""
        return next((name for name, effect in self._by_key[key] if _fits(effect, case)), "")


def flags_of(keys: Iterable[str]) -> Flags:
    """With each of these keys set, if it is a flag's."""
    return _flags(frozenset(FLAGS.keys() & keys))


@lru_cache(maxsize=1024)
def _flags(names: frozenset[str]) -> Flags:
    return Flags(**dict.fromkeys(names, True))


def _fits(effect: Effect, case: Case) -> bool:
    """Whether all its conditions are met, apart from `when`."""
    if effect.using and case.weapon and not case.weapon.is_among(effect.using):
        return False
    if effect.mundane and When.SPELL in case.when:
        return False
    if effect.poison and case.enemy and Trait.IMMUNE_TO_POISON in case.enemy.traits:
        return False
    if effect.against:
        return case.enemy is not None and case.enemy.answers_to(effect.against)
    return True
