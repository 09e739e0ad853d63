"""The chances of one die, from the roll to hit to the Wounds that it costs."""

from collections.abc import Sequence, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.engine.amounts import formula
from sim.geometry.plane import Floats
from sim.systems.regiments.charts import AFTER_A_SIX, IMPOSSIBLE
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.hits import (
    Attack,
    Defence,
    Hit,
    Reroll,
    as_it_lands,
    saves,
    to_wound,
    with_poison,
)

Spread = tuple[float, ...]
"""The chance of 0, of 1, of 2 and so on."""

NO_CAP = 99


class Harm(NamedTuple):
    """What one die does: the Wounds that it costs, and those that count in a combat's result."""

    felled: Spread
    scored: Spread
    fells: float
    scores: float
    """The mean of each."""

    @classmethod
    def of(cls, felled: Sequence[float], scored: Sequence[float]) -> "Harm":
        return cls(tuple(felled), tuple(scored), mean(felled), mean(scored))


def mean(spread: Sequence[float] | Floats) -> float:
    return float(sum([n * chance for n, chance in enumerate(spread)]))


def chance_to_hit(need: int) -> float:
    """A natural 1 always misses."""
    if need <= 6:
        return (7 - max(2, need)) / 6
    return (7 - AFTER_A_SIX.get(need, IMPOSSIBLE)) / 36


def _unsaved(rules: Edition, hit: Hit, defence: Defence) -> Floats:
    """The chances that a wound gets through, that it slays outright, and that it only scores."""
    through = scores = 1.0
    for name, need in saves(rules, defence, hit):
        through *= (need - 1) / 6
        if name != "Regeneration" or not rules.regeneration_stacks:
            scores *= (need - 1) / 6
    if hit.slaying:
        return np.array((0, through, 0))
    return np.array((through, 0, scores - through))


def chance_unsaved(rules: Edition, hit: Hit, defence: Defence) -> float:
    return float(_unsaved(rules, hit, defence)[0])


def _wounding(rules: Edition, hit: Hit, defence: Defence, need: int) -> Floats:
    """The same three chances, for a die that wounds on `need`."""
    if need > 6:
        return np.zeros(3)
    below_six = (6 - need) * _unsaved(rules, hit, defence)
    on_a_six = _unsaved(rules, hit.on_a_six(defence.troop), defence)
    return (below_six + on_a_six) / 6 * hit.reroll.gain(need)


def _harm(hit: Hit, defence: Defence, chances: Floats, cap: int) -> Harm:
    """No wound costs more than `cap`, or with none, more Wounds than a model starts with."""
    through, slays, mended = chances.tolist()
    troop = defence.troop
    wounds = troop.machine.w if troop.machine and not hit.melee else troop.stats.w
    costs = {min(cap or wounds, wounds): slays} if slays else {}
    for size, chance in formula(hit.multiple_wounds or "1").odds().items():
        cost = min(cap or wounds, 2 * int(size) if hit.doubled else int(size))
        costs[cost] = costs.get(cost, 0.0) + chance * through
    felled = [1 - through - slays, *(costs.get(n, 0.0) for n in range(1, max(costs) + 1))]
    return Harm.of(felled, [felled[0] - mended, felled[1] + mended, *felled[2:]])


@lru_cache(maxsize=4096)
def harm_of_hit(rules: Edition, hit: Hit, defence: Defence, cap: int = 0) -> Harm:
    """For a hit that needs no roll."""
    hit = as_it_lands(rules, hit, defence)
    need = to_wound(rules, hit.strength, defence.toughness)
    return _harm(hit, defence, _wounding(rules, hit, defence, need), cap)


@lru_cache(maxsize=4096)
def harm_of_hits(rules: Edition, hits: str, hit: Hit, defence: Defence, cap: int = 0) -> Harm:
    """For an amount of them, such as `D6+1`."""
    one = harm_of_hit(rules, hit, defence, cap)
    amounts = formula(hits).odds()
    numbers = [int(n) for n in amounts]
    chances = list(amounts.values())
    felled = np.dot(chances, totals(numbers, one.felled))
    scored = np.dot(chances, totals(numbers, one.scored))
    return Harm.of(felled.tolist(), scored.tolist())


@lru_cache(maxsize=8192)
def chance_of_die(
    rules: Edition,
    need: int,
    hit: Hit,
    defence: Defence,
    poisoned: bool,
    reroll: Reroll = Reroll(),  # noqa: B008 - it is a tuple
    cap: int = 0,
) -> Harm:
    """For one die to hit."""
    hit = as_it_lands(rules, hit, defence)
    least = to_wound(rules, hit.strength, defence.toughness)
    plain = _wounding(rules, hit, defence, least)
    chances = chance_to_hit(need) * plain
    if poisoned and need <= 6 and hit.strength:  # One die in six is a poisoned hit.
        if rules.poison_wounds:
            chances += (_unsaved(rules, hit, defence) - plain) / 6
        elif least <= 6:
            chances += (_wounding(rules, hit, defence, with_poison(least)) - plain) / 6
    return _harm(hit, defence, chances * reroll.gain(max(2, min(need, 6))), cap)


def chance_of_attack(
    rules: Edition,
    attack: Attack,
    defence: Defence,
    models: Sequence[str],
    venom: Set[str],
    cap: int = 0,
) -> Harm:
    """The mean for the dice of these models, of which those in `venom` have been lent poison."""
    need, hit, reroll = attack.need, attack.hit, attack.reroll
    if attack.automatic:
        return harm_of_hits(rules, attack.automatic, hit, defence, cap)
    usual = chance_of_die(rules, need, hit, defence, attack.poisoned, reroll, cap)
    if not venom or not models:
        return usual
    lent = chance_of_die(rules, need, hit, defence, True, reroll, cap)
    share = sum(id in venom for id in models) / len(models)
    return blended([(usual, 1 - share), (lent, share)])


def blended(harms: Sequence[tuple[Harm, float]]) -> Harm:
    """For a die that is each of these with its own chance."""
    felled = mixed([(np.array(harm.felled), chance) for harm, chance in harms])
    scored = mixed([(np.array(harm.scored), chance) for harm, chance in harms])
    return Harm.of(felled.tolist(), scored.tolist())


def totals(dice: Sequence[int], each: Spread) -> Floats:
    """For each number of dice (rows), the odds of each total, where one die has this spread."""
    return _totals(max(dice), each)[list(dice)]


@lru_cache(maxsize=4096)
def _totals(most: int, each: Spread) -> Floats:
    width = most * (len(each) - 1) + 1
    table = np.zeros((most + 1, width))
    table[0, 0] = 1
    for dice in range(most):
        table[dice + 1] = np.convolve(table[dice], each)[:width]
    likely = (table.max(axis=0) > 1e-5).nonzero()[0]
    return table[:, : likely[-1] + 1]


def mixed(spreads: Sequence[tuple[Floats, float]]) -> Floats:
    """Some spreads, each with its own chance, as one."""
    total = np.zeros(max(len(spread) for spread, _ in spreads))
    for spread, chance in spreads:
        total[: len(spread)] += chance * spread
    return total
