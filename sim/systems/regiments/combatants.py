"""A unit as a round of combat finds it, with all that the table and the hooks say about it.

The rules of combat read nothing but these, so whatever changes a roll changes its odds too.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from sim.engine.battle import Battle
from sim.engine.hooks import Modifier
from sim.geometry.blocks import Face
from sim.systems.regiments import field, nerve
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.fights import face_against, opponents
from sim.systems.regiments.harm import Defence, defence, victims
from sim.systems.regiments.hills import elevation
from sim.systems.regiments.hooks import Initiative, ToHit, Venom
from sim.systems.regiments.options import edition
from sim.systems.regiments.troops import Kit, Special, Troop
from sim.systems.regiments.units import FOR_ONE_TURN, Regiment

_PASSING_MARKS = frozenset(FOR_ONE_TURN)

Marks = tuple[tuple[str, int], ...]
Casualties = tuple[tuple[str, int], ...]
"""Each member and its Wounds, in the order that they would fall."""


class Contact(NamedTuple):
    """The stretch of one of a unit's sides that an enemy covers, and the side that it shows."""

    foe: str
    face: Face
    low: float
    high: float
    theirs: Face


@dataclass(frozen=True, eq=False)
class Formation:
    """A unit's ranks, wherever it stands. Equal ones are one object, which is quick to hash."""

    rules: Edition
    unit: Regiment
    casualties: Casualties

    @cached_property
    def wounds(self) -> int:
        return sum(wounds for _, wounds in self.casualties)

    @cached_property
    def wounded(self) -> "Formation":
        """After one more Wound is lost."""
        if not self.casualties:
            return self
        (id, wounds), *rest = self.casualties
        if wounds > 1:
            return formation(self.rules, self.unit, ((id, wounds - 1), *rest))
        return formation(self.rules, self.unit.less([id]), tuple(rest))

    def marked(self, mark: str, value: int = 1) -> "Formation":
        return formation(self.rules, self.unit.marked(mark, value), self.casualties)

    @cached_property
    def full_ranks(self) -> int:
        return nerve.full_ranks(self.rules, self.unit)

    @cached_property
    def rank_bonus(self) -> int:
        """Unless it is disrupted."""
        return nerve.bonus_for_ranks(self.rules, self.unit)

    @cached_property
    def close_order(self) -> bool:
        unit = self.unit
        return unit.strength >= 10 and not unit.nimble and not nerve.in_column(self.rules, unit)

    @cached_property
    def battle_standard(self) -> bool:
        return any(Special.BATTLE_STANDARD in troop.specials for troop in self.unit.troops)

    @cached_property
    def musician(self) -> bool:
        return Kit.MUSICIAN in self.unit.troop.kit


def formation(rules: Edition, unit: Regiment, casualties: Casualties) -> Formation:
    marks = tuple(sorted(mark for mark in unit.marks.items() if mark[0] not in _PASSING_MARKS))
    ranks = unit.troop, unit.members, unit.files, unit.started, unit.heroes
    return _formation(rules, unit.id, unit.side, ranks, unit.loose, marks, casualties)


@lru_cache(maxsize=8192)
def _formation(
    rules: Edition,
    id: str,
    side: int,
    ranks: tuple[Troop, tuple[str, ...], int, int, tuple[Troop, ...]],
    loose: bool,
    marks: Marks,
    casualties: Casualties,
) -> Formation:
    unit = Regiment(ranks[0].name, side, *ranks, loose=loose, id=id, marks=dict(marks))
    return Formation(rules, unit, casualties)


class Combatant(NamedTuple):
    """A special rule is given as its sources: "" if it is the unit's own, else rule ids."""

    formation: Formation
    contacts: tuple[Contact, ...]
    defence: Defence
    initiative: int
    """What is added to each model's."""
    to_hit: tuple[Modifier, ...]
    hatred: tuple[str, ...]
    venom: frozenset[str]
    """The members to which a rule lends Poisoned Attacks."""
    general: Troop | None
    """If he is near enough to lend his Leadership."""
    unbreakable: tuple[str, ...]
    stubborn: tuple[str, ...]
    fearless: bool
    in_a_wood: bool
    disrupted_by_terrain: bool
    elevation: float

    @property
    def unit(self) -> Regiment:
        return self.formation.unit


def contacts(battle: Battle, unit: Regiment) -> tuple[Contact, ...]:
    found = []
    for foe in opponents(battle, unit):
        face = face_against(unit, foe)
        span = [unit.block.local(corner)[bool(face % 180)] for corner in foe.block.corners]
        found.append(Contact(foe.id, face, min(span), max(span), face_against(foe, unit)))
    return tuple(sorted(found, key=lambda contact: contact.face))


def combatant(battle: Battle, unit: Regiment, met: Sequence[Contact] | None = None) -> Combatant:
    """`met` gives its contacts, if they are not those of the table as it stands."""
    order = victims(battle, unit)
    return Combatant(
        formation(edition(battle), unit, tuple([(model.id, model.wounds) for model in order])),
        contacts(battle, unit) if met is None else tuple(met),
        defence(unit, order[0]),
        battle.tally(Initiative(unit)).total,
        tuple(battle.gather(ToHit(unit, melee=True))),
        tuple(nerve.sources(battle, unit, Special.HATRED)),
        frozenset(id for id, _ in battle.gather(Venom(unit))),
        nerve.general_in_range(battle, unit),
        tuple(nerve.sources(battle, unit, Special.UNBREAKABLE)),
        tuple(nerve.sources(battle, unit, Special.STUBBORN)),
        nerve.fearless(battle, unit),
        bool(field.mostly_in(battle, unit, *field.WOODS)),
        nerve.disrupted_by_terrain(battle, unit),
        elevation(battle, unit),
    )
