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
from sim.systems.regiments.fights import face_against, is_flank, opponents
from sim.systems.regiments.harm import defence, victims
from sim.systems.regiments.hills import elevation
from sim.systems.regiments.hits import Defence
from sim.systems.regiments.hooks import Grants, Initiative, ToHit, Venom
from sim.systems.regiments.options import edition
from sim.systems.regiments.row_effects import LONG_CHARGE, Effects
from sim.systems.regiments.rows import (
    BATTLE_STANDARD,
    HATRED,
    MUSICIAN,
    STUBBORN,
    UNBREAKABLE,
    Spell,
)
from sim.systems.regiments.troops import Troop
from sim.systems.regiments.units import FOR_ONE_TURN, Mark, Regiment, regiment

CLOSE_ORDER_STRENGTH = 10
"""The least Unit Strength that scores for Close Order."""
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
    assault: bool = False
    """One of the two is in a building, which has no flanks."""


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
    def exposed(self) -> int:
        """The Wounds that blows at the unit can take. Rank and file keep them off characters."""
        unit = self.unit
        open_to = [(id, wounds) for id, wounds in self.casualties if id != unit.duellist]
        ordinary = [(id, wounds) for id, wounds in open_to if not unit.troop_of(id).character]
        return sum(wounds for _, wounds in ordinary or open_to or self.casualties)

    @cached_property
    def wounded(self) -> "Formation":
        """After one more Wound is lost."""
        if not self.casualties:
            return self
        (id, wounds), *rest = self.casualties
        if wounds > 1:
            return formation(self.rules, self.unit, ((id, wounds - 1), *rest))
        return formation(self.rules, self.unit.less([id]), tuple(rest))

    def struck(self, member: str, wounds: int) -> "Formation":
        """After one member loses so many Wounds."""
        left = dict(self.casualties)
        if member in left:
            left[member] -= wounds
        slain = [id for id in left if left[id] <= 0]
        living = tuple((id, remaining) for id, remaining in left.items() if remaining > 0)
        return formation(self.rules, self.unit.less(slain), living)

    def but(self, **changes: object) -> "Formation":
        return formation(self.rules, self.unit.but(**changes), self.casualties)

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
        """Whether it earns that point of combat result."""
        unit = self.unit
        if unit.strength < CLOSE_ORDER_STRENGTH or unit.nimble:
            return False
        return not nerve.in_column(self.rules, unit) and not nerve.open_order(self.rules, unit)

    @cached_property
    def effects(self) -> Effects:
        return self.unit.effects(self.rules)

    @cached_property
    def fear_level(self) -> int:
        return nerve.fear_level(self.rules, self.unit)

    @cached_property
    def conditions(self) -> frozenset[str]:
        """Those under which it strikes."""
        unit = self.unit
        holding = {
            "charging": unit.has(Mark.CHARGED),
            "not charging": not unit.has(Mark.CHARGED),
            "long charge": unit.count(Mark.CHARGED) > LONG_CHARGE,
            "followed up": unit.has(Mark.FOLLOWED),
            "first round": not unit.has(Mark.LOCKED),
        }
        return unit.conditions(self.rules) | {name for name in holding if holding[name]}

    @cached_property
    def standard(self) -> bool:
        return self.unit.has_standard

    @cached_property
    def battle_standard(self) -> bool:
        return any(troop.has(BATTLE_STANDARD) for troop in self.unit.active)

    @cached_property
    def musician(self) -> bool:
        return self.unit.troop.has(MUSICIAN)


def formation(rules: Edition, unit: Regiment, casualties: Casualties) -> Formation:
    """It keeps only what bears on a combat, so that equal ones are found again."""
    marks = tuple(sorted(mark for mark in unit.marks.items() if mark[0] not in _PASSING_MARKS))
    ranks = unit.troop, unit.members, unit.files, unit.started, unit.heroes
    state = unit.loose, unit.duellist, unit.retired, unit.own_spells
    return _formation(rules, unit.id, unit.side, ranks, state, marks, casualties)


@lru_cache(maxsize=8192)
def _formation(
    rules: Edition,
    id: str,
    side: int,
    ranks: tuple[Troop, tuple[str, ...], int, int, tuple[Troop, ...]],
    state: tuple[bool, str, tuple[str, ...], tuple[Spell, ...]],
    marks: Marks,
    casualties: Casualties,
) -> Formation:
    loose, duellist, retired, spells = state
    unit = Regiment(ranks[0].name, side, *ranks, loose=loose, id=id, marks=dict(marks))
    unit = unit.but(duellist=duellist, retired=retired, own_spells=spells)
    return Formation(rules, unit, casualties)


class Combatant(NamedTuple):
    """`unbreakable` and `stubborn` list their sources: "" for the unit's own, else rule ids."""

    formation: Formation
    contacts: tuple[Contact, ...]
    defence: Defence
    initiative: int
    """What is added to each model's."""
    to_hit: tuple[Modifier, ...]
    hatred: tuple[str, ...]
    """Only where a rule lends it."""
    venom: frozenset[str]
    """The members to which a rule lends Poisoned Attacks."""
    general: Troop | None
    """If he is near enough to lend his Leadership."""
    unbreakable: tuple[str, ...]
    stubborn: tuple[str, ...]
    fearless: bool
    in_a_wood: bool
    disrupted_by: str
    elevation: float
    banner: bool
    """A battle standard is in range."""
    braced: bool
    """It has been charged in front."""
    duellist: Defence | None
    """That of its member who is fighting a challenge."""

    @property
    def unit(self) -> Regiment:
        return self.formation.unit


def contacts(battle: Battle, unit: Regiment) -> tuple[Contact, ...]:
    found = []
    for foe in opponents(battle, unit):
        if unit.building or foe.building:
            found.append(Contact(foe.id, Face.FRONT, 0.0, 0.0, Face.FRONT, assault=True))
            continue
        face = face_against(unit, foe)
        corners = map(unit.block.local, foe.block.corners)
        span = [ahead if is_flank(face) else right for right, ahead in corners]
        found.append(Contact(foe.id, face, min(span), max(span), face_against(foe, unit)))
    return tuple(sorted(found, key=lambda contact: contact.face))


def combatant(battle: Battle, unit: Regiment, met: Sequence[Contact] | None = None) -> Combatant:
    """`met` gives its contacts, if they are not those of the table as it stands."""
    rules = edition(battle)
    order = victims(battle, unit)
    met = contacts(battle, unit) if met is None else tuple(met)
    duellist = battle.models.get(unit.duellist)
    return Combatant(
        formation=formation(rules, unit, tuple([(model.id, model.wounds) for model in order])),
        contacts=met,
        defence=defence(rules, unit, order[0], melee=True),
        initiative=battle.tally(Initiative(unit)).total,
        to_hit=tuple(battle.gather(ToHit(unit, melee=True))),
        hatred=tuple(battle.gather(Grants(unit, HATRED))),
        venom=frozenset([id for id, _ in battle.gather(Venom(unit))]),
        general=nerve.general_in_range(battle, unit),
        unbreakable=tuple(nerve.sources(battle, unit, UNBREAKABLE)),
        stubborn=tuple(nerve.sources(battle, unit, STUBBORN)),
        fearless=nerve.fearless(battle, unit),
        in_a_wood=bool(field.mostly_in(battle, unit, *field.WOODS)),
        disrupted_by=nerve.disrupted_by(battle, unit),
        elevation=elevation(battle, unit),
        banner=nerve.banner_in_range(battle, unit),
        braced=_is_braced(battle, unit, met),
        duellist=defence(rules, unit, duellist, melee=True) if duellist else None,
    )


def _is_braced(battle: Battle, unit: Regiment, met: Sequence[Contact]) -> bool:
    """Whether it has been charged in front, and has a rule that asks."""
    if "charged in front" not in unit.troop.conditions:
        return False
    frontal = (regiment(battle, contact.foe) for contact in met if contact.face == Face.FRONT)
    return any(foe.has(Mark.CHARGED) for foe in frontal)
