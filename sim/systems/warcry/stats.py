"""Characteristics as they stand, and the exact odds of an attack."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from sim.engine.battle import Battle
from sim.engine.hooks import Modifier, Tally
from sim.engine.parts import Model
from sim.engine.queries.effects import modifiers
from sim.systems.warcry.boosts import Boost, improves, in_force
from sim.systems.warcry.fighters import Mark, Weapon, fighter
from sim.systems.warcry.hooks import StrengthChange, ToughnessChange
from sim.systems.warcry.outcomes import Damage, against, exactly, rolled
from sim.systems.warcry.state import carried
from sim.systems.warcry.talents import Talent

# Warcry, "Objectives and treasure": what a carrier loses from its Move, and the least that leaves.
BURDEN = 2
SLOWEST_CARRIER = 3


def move(battle: Battle, model: Model, burdened: bool = False) -> int:
    boosted = sum(boost.change("move") for boost in in_force(battle, model))
    inches = max(1, fighter(model).move + boosted - model.count(Mark.SLOWED))
    inches = max(1, inches + sum(change.value for change in modifiers(battle, model, "move")))
    if burdened or carried(battle, model):
        return max(inches - BURDEN, min(inches, SLOWEST_CARRIER))
    return inches


def why_move(battle: Battle, model: Model) -> Iterator[str]:
    """What makes its Move differ from the printed one."""
    yield from map(str, _changes(in_force(battle, model), "move", "Move"))
    if slowed := model.count(Mark.SLOWED):
        yield str(Modifier("Move for an enemy's ability", -slowed))
    yield from map(str, modifiers(battle, model, "move"))
    if token := carried(battle, model):
        yield f"carrying {token.name}"


def climbs_freely(battle: Battle, model: Model) -> bool:
    return any(boost.talent.free_climbing for boost in in_force(battle, model))


def _changes(boosts: Sequence[Boost], key: str, noun: str) -> list[Modifier]:
    return [
        Modifier(f"{noun} for {boost.talent.name}", boost.change(key))
        for boost in boosts
        if getattr(boost.talent, key)
    ]


def _offence(battle: Battle, model: Model, weapon: Weapon, target: Model | None) -> list[Boost]:
    return [
        each for each in in_force(battle, model) if improves(battle, each.talent, weapon, target)
    ]


def strength(
    battle: Battle, model: Model, weapon: Weapon, boosts: Sequence[Boost] | None = None
) -> tuple[int, Tally]:
    """`boosts` are those of one attack. Without them, it is as its card shows it."""
    tally = battle.tally(StrengthChange(model, weapon))
    if boosts is None:
        boosts = _offence(battle, model, weapon, None)
    if boosts:
        tally += _changes(boosts, "strength", "Strength")
    return max(1, weapon.strength + tally.total), tally


def toughness(
    battle: Battle, model: Model, cover: str = "", boosts: Sequence[Boost] | None = None
) -> tuple[int, Tally]:
    tally = battle.tally(ToughnessChange(model))
    if cover:
        tally += [Modifier(f"Toughness for cover, {cover}", 1)]
    if model.has(Mark.FRAIL):
        tally += [Modifier("Toughness for an enemy's ability", -model.count(Mark.FRAIL))]
    if boosts is None:
        boosts = [each for each in in_force(battle, model) if each.talent.weapons == "any"]
    if boosts:
        tally += _changes(boosts, "toughness", "Toughness")
    return max(1, fighter(model).toughness + tally.total), tally


def to_hit(strength: int, toughness: int) -> int:
    """Warcry, "Attacking": the least roll that hits."""
    if strength > toughness:
        return 3
    if strength == toughness:
        return 4
    return 5


@dataclass(frozen=True)
class AttackRoll:
    """One attack action, ready to roll."""

    dice: int
    strength: int
    toughness: int
    damage: int
    critical: int
    tally: Tally = field(default_factory=Tally)
    critical_on: int = 6
    plain_criticals: int = 0
    """So many of its critical hits count as hits."""

    @property
    def need(self) -> int:
        return min(to_hit(self.strength, self.toughness), self.critical_on)

    @property
    def faces(self) -> tuple[int, ...]:
        return faces(self.need, self.damage, self.critical, self.critical_on)

    @property
    def odds(self) -> dict[int, Fraction]:
        """The chance of each total of damage."""
        if not self.plain_criticals:
            return exactly(self.faces, self.dice)
        # Counting each critical as more than all the hits keeps the two apart in one total.
        many = self.dice + 1
        totals: dict[int, Fraction] = defaultdict(Fraction)
        counting_faces = faces(self.need, 1, many, self.critical_on)
        for total, chance in exactly(counting_faces, self.dice).items():
            criticals, hits = divmod(total, many)
            softened = min(criticals, self.plain_criticals)
            damage = (hits + softened) * self.damage + (criticals - softened) * self.critical
            totals[damage] += chance
        return dict(totals)

    @property
    def harm(self) -> Damage:
        """The same in floats, which are quicker."""
        if self.plain_criticals:
            return {total: float(chance) for total, chance in self.odds.items()}
        return rolled(self.faces, self.dice)

    def mean_and_kill(self, wounds: int, times: int = 1) -> tuple[float, float]:
        """The mean damage to a fighter with so many wounds left, and the chance that it falls."""
        dice = self.dice * times
        return mean_and_kill(dice, self.need, self.damage, self.critical, wounds, self.critical_on)


def strike(
    battle: Battle,
    attacker: Model,
    weapon: Weapon,
    target: Model,
    cover: str,
    reaction: Talent | None = None,
) -> AttackRoll:
    offence = _offence(battle, attacker, weapon, target)
    defence = [each for each in in_force(battle, target) if each.talent.suits(weapon.melee)]
    if reaction:
        defence.append(Boost(reaction))
    power, ours = strength(battle, attacker, weapon, offence)
    tough, theirs = toughness(battle, target, cover, defence)
    tally = ours + theirs.modifiers
    if not offence and not defence:
        return AttackRoll(weapon.attacks, power, tough, weapon.damage, weapon.critical, tally)

    def both(ours: str, theirs: str, noun: str) -> Tally:
        return Tally(_changes(offence, ours, noun) + _changes(defence, theirs, noun))

    dice = both("attacks", "attacks_taken", "Attacks")
    damage = both("damage", "damage_taken", "damage")
    critical = both("critical_damage", "critical_taken", "critical damage")
    return AttackRoll(
        max(1, weapon.attacks + dice.total),
        power,
        tough,
        max(1, weapon.damage + damage.total),
        max(1, weapon.critical + damage.total + critical.total),
        tally + damage.modifiers + critical.modifiers + dice.modifiers,
        min((each.talent.critical_on for each in offence), default=6),
        reaction.plain_criticals if reaction else 0,
    )


@lru_cache(maxsize=1024)
def faces(need: int, damage: int, critical: int, critical_on: int = 6) -> tuple[int, ...]:
    """The damage that each face of an attack die does."""

    def damage_on(face: int) -> int:
        if face >= critical_on:
            return critical
        return damage if face >= need else 0

    return tuple(damage_on(face) for face in range(1, 7))


@lru_cache(maxsize=8192)
def mean_and_kill(
    dice: int, need: int, damage: int, critical: int, wounds: int, critical_on: int = 6
) -> tuple[float, float]:
    return against(rolled(faces(need, damage, critical, critical_on), dice), wounds)
