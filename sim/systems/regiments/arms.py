"""Each way in which one model attacks, with every rule that bears on it added up."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from sim.systems.regiments.editions import Edition
from sim.systems.regiments.hits import Hit
from sim.systems.regiments.row_effects import Clause, Effects, sum_effects
from sim.systems.regiments.rows import Kit
from sim.systems.regiments.troops import Mount, Stats, Troop, is_among

Attacker = Literal["rider", "mount", "crew"]
Mode = Literal["combat", "shooting", "impact hits", "stomps", "last hits"]
Shared = tuple[Clause, ...]
"""What a banner or a spell gives to a whole unit."""


@dataclass(frozen=True, eq=False)
class Arms:
    """The attacks of one part of a model with one weapon. Equal ones are one object."""

    rules: Edition
    troop: Troop
    part: Attacker
    mode: Mode
    profile: Stats | Mount
    weapon: Kit | None
    clauses: tuple[Clause, ...]
    attacks: int = 1
    automatic: str = ""
    """The hits that each of its `attacks` makes with no roll, if it needs none."""
    _against: dict[Troop, Effects] = field(default_factory=dict)

    @cached_property
    def effects(self) -> Effects:
        """Against any enemy."""
        return sum_effects(clause for clause in self.clauses if not clause.against)

    def against(self, foe: Troop | None) -> Effects:
        if not foe or not any(clause.against for clause in self.clauses):
            return self.effects
        if foe not in self._against:
            apt = (c for c in self.clauses if not c.against or is_among(foe, c.against))
            self._against[foe] = sum_effects(apt)
        return self._against[foe]

    @property
    def poisoned(self) -> bool:
        return self.effects.poisoned and not (self.weapon and self.weapon.magical)


def _clauses(
    troop: Troop, part: Attacker, weapon: Kit | None, when: frozenset[str], shared: Shared
) -> tuple[Clause, ...]:
    """Those that bear on the attacks of one part of a model with one weapon."""
    other = "rider" if part == "mount" else "mount"
    own = [each for each in troop.clauses if each not in shared and each.who != other]
    wielded = weapon.clauses if weapon else ()
    return tuple(each for each in (*own, *shared, *wielded) if each.when <= when)


@lru_cache(maxsize=4096)
def arms_of(rules: Edition, troop: Troop, when: frozenset[str], shared: Shared) -> tuple[Arms, ...]:
    """All its attacks in a round of combat under these conditions, the rider's blows first."""
    if troop.on_foot:
        when |= {"on foot"}
    parts: list[tuple[Attacker, Stats | Mount]] = [("rider", troop.stats)]
    if troop.mount:
        parts.append(("mount", troop.mount))
    parts += [("crew", each) for each in troop.crew]
    blows = [each for part in parts for each in _blows(rules, troop, *part, when, shared)]
    return *blows, *_impacts_and_stomps(rules, troop, when, shared)


def _blows(
    rules: Edition,
    troop: Troop,
    part: Attacker,
    profile: Stats | Mount,
    when: frozenset[str],
    shared: Shared,
) -> Iterator[Arms]:
    def wielding(weapon: Kit | None) -> tuple[Clause, ...]:
        plain = {"hand weapon"} if weapon is None else set()
        return _clauses(troop, part, weapon, when | {"combat", *plain}, shared)

    weapons = [] if part == "crew" else troop.combat_weapons(part == "mount")
    weapon = troop.weapon_for("charging" in when, part == "mount") if weapons else None
    clauses = wielding(weapon)
    attacks = max(1, profile.a + sum_effects(clauses).attacks) if profile.a else 0
    single = [item for item in weapons if item.one_attack][:attacks]
    yield Arms(rules, troop, part, "combat", profile, weapon, clauses, attacks - len(single))
    for item in single:
        yield Arms(rules, troop, part, "combat", profile, item, wielding(item))
    for item in weapons:
        if item.last_hits and item.plays_in(rules.id):
            yield Arms(
                rules, troop, part, "last hits", profile, item, item.clauses, 1, item.last_hits
            )


def _impacts_and_stomps(
    rules: Edition, troop: Troop, when: frozenset[str], shared: Shared
) -> Iterator[Arms]:
    """Impact Hits and Stomps, which take only the rules that name them."""
    whole = sum_effects(each for each in (*troop.clauses, *shared) if each.when <= when)
    part: Attacker = "rider"
    body: Stats | Mount = troop.stats
    if troop.mount and not troop.chariot:
        part = "mount"
        body = troop.mount
    amounts: dict[Mode, str] = {"impact hits": whole.impact_hits, "stomps": whole.stomps}
    if rules.impact_after not in when:
        del amounts["impact hits"]
    for mode, amount in amounts.items():
        if amount:
            apt = _clauses(troop, part, None, when | {mode}, shared)
            clauses = tuple(clause for clause in apt if mode in clause.when)
            profile = Mount(s=troop.impact_strength) if troop.impact_strength else body
            yield Arms(rules, troop, part, mode, profile, None, clauses, 1, amount)


@lru_cache(maxsize=2048)
def missile_arms(
    rules: Edition, troop: Troop, missile: Kit, when: frozenset[str], shared: Shared
) -> Arms:
    when |= {"shooting"}
    clauses = _clauses(troop, "rider", missile, when, shared)
    if missile.fires == "breath":
        clauses = tuple(clause for clause in missile.clauses if clause.when <= when)
    return Arms(rules, troop, "rider", "shooting", troop.stats, missile, clauses)


@lru_cache(maxsize=8192)
def hit_of(arms: Arms, foe: Troop | None, frontal: bool = False, rank_bonus: int = 0) -> Hit:
    effects = arms.against(foe)
    piercing = effects.piercing
    if effects.piercing_by_ranks:
        piercing += rank_bonus
    armour_bane = effects.armour_bane
    if arms.part == "rider" and not arms.automatic:  # The entry's own figures are the rider's.
        armour_bane += arms.troop.armour_bane
        if arms.mode == "combat":
            piercing += arms.troop.piercing
    strength = (effects.strength or arms.profile.s) + effects.strength_bonus
    least_strength = 1 if arms.profile.s else 0
    return Hit.of(effects, arms.rules)._replace(
        strength=max(least_strength, min(10, strength)),
        piercing=piercing,
        armour_bane=armour_bane if arms.rules.armour_bane else 0,
        melee=arms.mode != "shooting",
        frontal=frontal and not arms.automatic,
        parried=arms.mode == "combat",
    )


def conditions(rules: Edition, charged: bool = False) -> frozenset[str]:
    """Those of a fresh unit in a first round, when it stands or has charged at full tilt."""
    charge = ("charging", "long charge") if charged else ("not charging",)
    return frozenset((rules.id, "unbeaten", "first round", *charge))
