"""The dice for a charge, a flight or a pursuit: their odds, and rolling them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product

from sim.engine.battle import Battle
from sim.engine.dice import Handful
from sim.engine.parts import Terrain
from sim.engine.words import added
from sim.geometry.plane import EPS
from sim.systems.regiments import field
from sim.systems.regiments.hooks import Hindrance
from sim.systems.regiments.manoeuvres import movement
from sim.systems.regiments.nerve import swift
from sim.systems.regiments.options import edition
from sim.systems.regiments.units import Regiment

SWIFTSTRIDE_REACH = 3
"""What its die adds to the longest charge that may be declared, in The Old World."""
LONGEST_FLIGHT = 18


@dataclass(frozen=True)
class DistanceRoll:
    """`base` inches, the best `keep` of `dice` (the worst if negative), and `extra` dice."""

    base: int
    dice: int
    keep: int
    extra: int = 0
    reroll: bool = False
    """All of it, if it falls short."""
    reasons: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    rerolls_ones: bool = False

    @property
    def longest(self) -> int:
        """The furthest target that may be declared."""
        return self.base + 6 * abs(self.keep) + SWIFTSTRIDE_REACH * self.extra

    def chance(self, distance: float) -> float:
        total = math.ceil(distance - self.base - EPS)
        once = _at_least(self.dice, self.keep, self.extra, total, self.rerolls_ones)
        return once + (1 - once) * once if self.reroll else once


@cache
def _at_least(dice: int, keep: int, extra: int, total: int, rerolls_ones: bool) -> float:
    ways = dict.fromkeys(range(1, 7), 1)
    if rerolls_ones:  # In 36 rolls a 1 then stands once, and each other face seven times.
        ways |= dict.fromkeys(range(2, 7), 7)
    reached = every = 0
    for faces in product(ways, repeat=dice + extra):
        kept = sorted(faces[:dice], reverse=keep > 0)[: abs(keep)]
        weight = math.prod(ways[face] for face in faces)
        every += weight
        if sum(kept) + sum(faces[dice:]) >= total:
            reached += weight
    return reached / every


def charge_range(battle: Battle, unit: Regiment, pieces: list[Terrain]) -> DistanceRoll:
    """For a charge whose path touches these pieces."""
    rules = edition(battle)
    dice = 2
    keep = rules.charge_dice_kept
    extra = 0
    reasons = []
    if difficult := field.slowing(battle, unit, pieces):
        keep = -keep
        reasons.append(f"{difficult.name}: −1 Movement, and the lower die")
    hindrance = field.hindrance(battle, unit, pieces, "charge")
    cited = [hindrance.rule]
    if hindrance.binds:
        dice = keep = 1
        reasons.append(hindrance.words)
    if swift(battle, unit):
        hindrance = field.hindrance(battle, unit, pieces, "swiftstride")
        cited.append(hindrance.rule)
        if hindrance.binds:
            reasons.append(hindrance.words)
        elif rules.swiftstride_adds:
            reasons.append("Swiftstride")
            extra = 1
        else:
            reasons.append("Swiftstride")
            dice += 1
    effects = unit.effects(rules)
    return DistanceRoll(
        base=movement(battle, unit, pieces),
        dice=dice,
        keep=keep,
        extra=extra,
        reroll=effects.reroll_charges,
        reasons=tuple(reasons),
        rules=tuple(cited),
        rerolls_ones=effects.reroll_slow_dice,
    )


def flee_range(battle: Battle, unit: Regiment, orderly: bool = False) -> DistanceRoll:
    """For fleeing or pursuing across open ground. An `orderly` unit only falls back."""
    rules = edition(battle)
    keep = 1 if orderly else 2
    plain = DistanceRoll(
        base=0, dice=2, keep=keep, rerolls_ones=unit.effects(rules).reroll_slow_dice
    )
    if not swift(battle, unit):
        return plain
    return replace(plain, extra=1) if rules.swiftstride_adds else replace(plain, dice=3)


@lru_cache(maxsize=4096)
def chance_to_catch(chaser: DistanceRoll, quarry: DistanceRoll, start: int = 0) -> float:
    """That one roll covers the other, and so many inches of a start."""
    return sum(
        (quarry.chance(far) - quarry.chance(far + 1)) * chaser.chance(start + far)
        for far in range(1, LONGEST_FLIGHT + 1)
    )


async def roll_distance(battle: Battle, unit: Regiment, handful: Handful) -> tuple[int, ...]:
    """Dice to charge, flee or pursue. Some troops roll their 1s again before any is discarded."""
    effects = unit.effects(edition(battle))
    if not effects.reroll_slow_dice:
        return await handful
    dice = await replace(handful, keep=None)
    reasons = [effects.source("reroll_slow_dice")]
    fresh = await Handful("1s again", dice.count(1), side=unit.side, reasons=reasons)
    return handful.read((*(die for die in dice if die > 1), *fresh))


async def roll_flight(
    battle: Battle, unit: Regiment, bearing: float, label: str, higher_only: bool = False
) -> int:
    """The roll to flee or pursue, in inches."""
    keep = 1 if higher_only else 2
    if swift(battle, unit):
        far, how = await _with_swiftstride(battle, unit, bearing, label, keep)
    else:
        kept = await roll_distance(battle, unit, Handful(label, 2, keep, side=unit.side))
        far = sum(kept)
        how = "only the higher die counts" if higher_only else added(kept)
    battle.explain(f'{unit.does("roll")} {far}" to {label}: {how}.')
    return far


async def _with_swiftstride(
    battle: Battle, unit: Regiment, bearing: float, label: str, keep: int
) -> tuple[int, str]:
    """The inches, and how they are made up. Terrain on the way can cancel the third die."""
    start = unit.block.centred(unit.block.centre, bearing)

    def hindrance_within(far: float) -> Hindrance:
        pieces = field.terrain_crossed(battle, unit, [start, start.slid(bearing, far)])
        return field.hindrance(battle, unit, pieces, "swiftstride")

    def best(dice: Sequence[int]) -> int:
        return sum(sorted(dice)[-keep:])

    dice = await roll_distance(battle, unit, Handful(label, 2, side=unit.side))
    hindrance = hindrance_within(best(dice))
    if not hindrance.binds:
        die = Handful("Swiftstride", 1, side=unit.side, rules=[hindrance.rule])
        extra = await roll_distance(battle, unit, die)
        if edition(battle).swiftstride_adds:
            far = best(dice) + sum(extra)
            how = f"{added(dice, keep)}, and {added(extra)} for Swiftstride"
        else:
            far = best((*dice, *extra))
            how = f"{added((*dice, *extra), keep)}, with Swiftstride"
        hindrance = hindrance_within(far)
        if not hindrance.binds:
            return far, how
    # No dice are rolled: this cites the rule that took Swiftstride away.
    await Handful("Swiftstride", 0, side=unit.side, rules=[hindrance.rule])
    return best(dice), f"{added(dice, keep)} ({hindrance.words})"
