"""The odds of one round of a challenge."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from sim.systems.regiments.attacks import MOST_OVERKILL
from sim.systems.regiments.combatants import Combatant
from sim.systems.regiments.hits import Defence
from sim.systems.regiments.odds import NO_CAP, chance_of_attack, totals
from sim.systems.regiments.strikes import IMPACT, Wave, blows, can_strike, waves

NEGLIGIBLE = 1e-5


class Duellist(NamedTuple):
    fighter: Combatant
    member: str
    defence: Defence
    afraid: bool = False

    @property
    def wounds(self) -> int:
        return dict(self.fighter.formation.casualties)[self.member]


class DuelResult(NamedTuple):
    """For each of the two: the Wounds that he loses, and what his enemy scores by them."""

    lost: tuple[int, int]
    conceded: tuple[int, int]


def waves_of(fighter: Combatant, member: str) -> Iterator[Wave]:
    """The attacks that one model and its mount bring to a challenge."""
    own = fighter.unit.troop_of(member)
    for wave in waves(fighter):
        if wave.arms.troop.same_entry(own) and wave.initiative != IMPACT:
            yield wave


def _waves_of_wounds(striker: Duellist, victim: Duellist) -> Iterator[tuple[int, list[float]]]:
    """For each wave, its Initiative and the chance of each number of wounds."""
    fighter = striker.fighter
    troop = victim.defence.troop
    for arms, initiative in waves_of(fighter, striker.member):
        if can_strike(arms, victim.fighter.unit, troop):
            attack = blows(fighter, arms, frontal=True, foe=troop, afraid=striker.afraid)
            models = [striker.member]
            harm = chance_of_attack(
                arms.rules, attack, victim.defence, models, fighter.venom, NO_CAP
            )
            yield initiative, totals([arms.attacks], harm.felled)[0].tolist()


def _struck(taken: int, wounds: int, spreads: list[list[float]]) -> dict[int, float]:
    """The chance of each number of wounds that one has taken, after some more waves."""
    ways = {taken: 1.0}
    for spread in spreads:
        after: dict[int, float] = defaultdict(float)
        for so_far, chance in ways.items():
            if so_far >= wounds:  # No wave is made once he is dead.
                after[so_far] += chance
                continue
            for more, more_chance in enumerate(spread):
                after[min(so_far + more, wounds + MOST_OVERKILL)] += chance * more_chance
        ways = after
    return ways


@lru_cache(maxsize=2048)
def duel_odds(first: Duellist, second: Duellist) -> Mapping[DuelResult, float]:
    """Wounds that Regeneration mends are left out of the score."""
    at_first = list(_waves_of_wounds(second, first))
    at_second = list(_waves_of_wounds(first, second))
    first_wounds, second_wounds = first.wounds, second.wounds
    ways = {(0, 0): 1.0}
    for step in sorted({initiative for initiative, _ in at_first + at_second}, reverse=True):
        due_at_first = [spread for initiative, spread in at_first if initiative == step]
        due_at_second = [spread for initiative, spread in at_second if initiative == step]
        after: dict[tuple[int, int], float] = defaultdict(float)
        for taken, chance in ways.items():
            if taken[0] >= first_wounds or taken[1] >= second_wounds:
                after[taken] += chance
                continue
            on_first = _struck(taken[0], first_wounds, due_at_first)
            on_second = _struck(taken[1], second_wounds, due_at_second)
            for pair in product(on_first, on_second):
                after[pair] += chance * on_first[pair[0]] * on_second[pair[1]]
        ways = {taken: chance for taken, chance in after.items() if chance > NEGLIGIBLE}
    return {
        DuelResult((min(taken[0], first_wounds), min(taken[1], second_wounds)), taken): chance
        for taken, chance in ways.items()
    }
