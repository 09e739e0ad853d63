"""The odds of a round of combat, from the first blow to the Break tests.

Wave by wave, in order of Initiative, a table is built of the chance that the two sides have taken
so many wounds. Each cell is then scored and tested by the same rules as a round that is rolled.

They are exact for one unit against one, with these limits. Wounds that Regeneration mends, poison
lent to part of a unit, and Multiple Wounds wasted on a model already hurt are taken at their mean
share. What a rule does between the blows is not foreseen, and nor is a choice that has yet to be
made: a challenge, blows aimed at a character, or a spell. Where several units fight on a side, only
the likeliest shares of its wounds count.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from sim.engine.battle import Battle
from sim.geometry.blocks import Face
from sim.geometry.plane import Floats
from sim.systems.regiments import nerve, results
from sim.systems.regiments.combatants import Combatant, Formation, combatant
from sim.systems.regiments.duel_odds import Duellist, DuelResult, duel_odds
from sim.systems.regiments.fights import Fights
from sim.systems.regiments.hits import Attack
from sim.systems.regiments.odds import Harm, Spread, blended, chance_of_attack, totals
from sim.systems.regiments.results import FALL_BACK, FLEE, GIVE_GROUND, HOLD, BreakTest
from sim.systems.regiments.strikes import Wave, blows, can_strike, strikers, waves
from sim.systems.regiments.units import Mark, regiment

DESTROYED = "destroyed"
NEGLIGIBLE = 1e-4
"""Outcomes less likely than this are left out."""
RARE = 0.01
"""The same for rough odds."""
MOST_SHARES = 6
"""Only so many of the likeliest ways to share one side's wounds among its units are counted."""


class UnitOdds(NamedTuple):
    """The mean Wounds that one unit loses, and the chance of each fate."""

    wounds: float
    destroyed: float
    flees: float
    falls_back: float
    gives_ground: float


@dataclass(frozen=True)
class CombatOdds:
    wins: tuple[float, float]
    """The chance of each side."""
    units: Mapping[str, UnitOdds]


def fighters_with(battle: Battle, id: str) -> tuple[Combatant, ...]:
    """All the units in the combat that this one is in."""
    ids = next(combat for combat in battle.state(Fights).combats() if id in combat)
    return tuple(combatant(battle, regiment(battle, each)) for each in ids)


@lru_cache(maxsize=16384)
def combat_odds(fighters: tuple[Combatant, ...], rough: bool = False) -> CombatOdds:
    """`rough` odds judge only the likeliest casualties for each difference in wounds, and spread
    the chance of failing a Fear test over each die.

    A loser that may be Stubborn in place of a test is taken to be.
    """
    fears = [(_chances_of_fear(fighters), 1.0)] if rough else _fear_outcomes(fighters)
    ways = [(list(_all_blows(fighters, afraid)), chance) for afraid, chance in fears]
    sides = [_Side(fighters, side, ways[0][0]) for side in (0, 1)]
    wounds = _added([chance * _wounds(fighters, sides, struck) for struck, chance in ways])
    cells = _likeliest(wounds) if rough else _all_cells(wounds)
    endings: list[Ending] = []
    for first, second, chance in cells:
        for ours, our_share in sides[0].every_way(first):
            for theirs, their_share in sides[1].every_way(second):
                endings.append(((ours, theirs), chance * our_share * their_share))
    if duel := _duel(fighters):
        endings = list(_after_the_duel(endings, duel, RARE / 2 if rough else NEGLIGIBLE))
    total = sum(chance for _, chance in endings)
    outcomes = _Outcomes(fighters)
    for both_sides, chance in endings:
        outcomes.add(both_sides, chance / total)
    return outcomes.odds()


def _duel(fighters: Sequence[Combatant]) -> Mapping[DuelResult, float]:
    """How the challenge that is under way may go, with side 0 first in each result."""
    pair = sorted((each for each in fighters if each.duellist), key=lambda each: each.unit.side)
    if [each.unit.side for each in pair] != [0, 1]:
        return {}
    duel_results: dict[DuelResult, float] = defaultdict(float)
    for afraid, chance in _fear_outcomes(fighters):
        first, second = (
            Duellist(each, each.unit.duellist, each.duellist, afraid[fighters.index(each)])
            for each in pair
            if each.duellist
        )
        for result, result_chance in duel_odds(first, second).items():
            duel_results[result] += chance * result_chance
    return duel_results


Ending = tuple[tuple["_Survivors", "_Survivors"], float]
"""What is left of each side, and the chance of that."""


def _after_the_duel(
    endings: Sequence[Ending], duel: Mapping[DuelResult, float], least: float
) -> Iterator[Ending]:
    """Each ending with each result of a challenge, but for those less likely than `least`."""
    likeliest = max(chance for _, chance in endings) * max(duel.values())
    least = min(least, likeliest / 4)  # Some must be kept, however thinly the chances are spread.
    for (ours, theirs), chance in endings:
        for result, result_chance in duel.items():
            if chance * result_chance > least:
                first = ours.duelled(result.lost[0], result.conceded[0])
                second = theirs.duelled(result.lost[1], result.conceded[1])
                yield (first, second), chance * result_chance


class _Blows(NamedTuple):
    """The attacks of one wave at one of its contacts. The chances are those of one die."""

    fighter: int
    wave: Wave
    contact: int
    foe: str
    dice: int
    """Before any casualties."""
    scores: float
    fells: float
    spread: Spread


def _all_blows(fighters: Sequence[Combatant], afraid: Sequence[float]) -> Iterator[_Blows]:
    """`afraid` gives the chance that each fighter is."""
    by_id = {fighter.unit.id: fighter for fighter in fighters}
    for n, fighter in enumerate(fighters):
        formation = fighter.formation
        for wave, (place, contact) in product(waves(fighter), enumerate(fighter.contacts)):
            foe = by_id[contact.foe]
            arms = wave.arms
            victim = foe.defence.troop
            out_of_reach = foe.unit.alone_in_a_challenge and arms.mode != "impact hits"
            if out_of_reach or not can_strike(arms, foe.unit, victim):
                continue
            models = strikers(formation, formation, fighter.contacts, arms)[place]
            if not models and not formation.rules.step_up:
                continue
            attack = partial(blows, fighter, arms, contact.theirs == Face.FRONT, victim)
            harm = _harm(fighter, attack(afraid=afraid[n] == 1), foe, models)
            if 0 < afraid[n] < 1:
                if_afraid = _harm(fighter, attack(afraid=True), foe, models)
                harm = blended([(harm, 1 - afraid[n]), (if_afraid, afraid[n])])
            dice = len(models)
            yield _Blows(n, wave, place, contact.foe, dice, harm.scores, harm.fells, harm.scored)


def _harm(fighter: Combatant, attack: Attack, foe: Combatant, models: Sequence[str]) -> Harm:
    """In ranks of large models, a heavy blow is as likely to meet any number of Wounds left."""
    rules = fighter.formation.rules
    of_a_die = partial(chance_of_attack, rules, attack, foe.defence, models, fighter.venom)
    wounds = foe.defence.troop.stats.w
    heavy = attack.hit.multiple_wounds or attack.hit.killing_blow
    if wounds == 1 or foe.unit.size == 1 or not heavy:
        return of_a_die()
    return blended([(of_a_die(cap=left), 1 / wounds) for left in range(1, wounds + 1)])


class _Survivors(NamedTuple):
    """One side after some wounds."""

    formations: dict[str, Formation]
    standing: list[Combatant]
    conceded: int
    """The wounds that count in the enemy's result."""

    def duelled(self, lost: int, conceded: int) -> "_Survivors":
        """After its duellist has lost so many Wounds, and the enemy has scored so many by it."""
        if not lost:
            return self._replace(conceded=self.conceded + conceded)
        formations = dict(self.formations)
        for id, ranks in self.formations.items():
            if ranks.unit.duellist:
                formations[id] = ranks.struck(ranks.unit.duellist, lost)
        standing = [each._replace(formation=formations[each.unit.id]) for each in self.standing]
        alive = [each for each in standing if each.formation.wounds]
        return _Survivors(formations, alive, self.conceded + conceded)


class _Side:
    """What becomes of one side's units as it takes wound after wound."""

    def __init__(self, fighters: Sequence[Combatant], side: int, struck: Sequence[_Blows]) -> None:
        self.number = side
        self.fighters = [fighter for fighter in fighters if fighter.unit.side == side]
        ids = [fighter.unit.id for fighter in self.fighters]
        # The mean wounds that score against each unit, and the mean Wounds that it loses.
        self.scoring = [NEGLIGIBLE] * len(ids)
        self.felling = [NEGLIGIBLE] * len(ids)
        for each in struck:
            if each.foe in ids:
                self.scoring[ids.index(each.foe)] += each.dice * each.scores
                self.felling[ids.index(each.foe)] += each.dice * each.fells
        self._known: dict[tuple[int, ...], _Survivors] = {}
        self._likeliest: dict[int, _Survivors] = {}

    def after(self, wounds: int) -> _Survivors:
        """With the wounds shared out in the likeliest way."""
        if wounds not in self._likeliest:
            shares = _shares(wounds, tuple(self.scoring))
            self._likeliest[wounds] = self._survivors(max(shares, key=shares.__getitem__))
        return self._likeliest[wounds]

    def every_way(self, wounds: int) -> list[tuple[_Survivors, float]]:
        shares = _shares(wounds, tuple(self.scoring))
        return [(self._survivors(taken), chance) for taken, chance in shares.items()]

    def _survivors(self, taken: tuple[int, ...]) -> _Survivors:
        """`taken` gives the wounds that score against each unit."""
        if taken in self._known:
            return self._known[taken]
        formations = {}
        standing = []
        conceded = 0
        for n, fighter in enumerate(self.fighters):
            ranks = fighter.formation
            lost = round(taken[n] * self.felling[n] / self.scoring[n])
            for _ in range(min(lost, ranks.exposed)):
                ranks = ranks.wounded
            formations[ranks.unit.id] = ranks
            if ranks.wounds:
                standing.append(Combatant(ranks, *fighter[1:]))  # Quicker than `_replace`.
            conceded += min(taken[n], fighter.formation.exposed)
        self._known[taken] = _Survivors(formations, standing, conceded)
        return self._known[taken]


@lru_cache(maxsize=4096)
def _shares(wounds: int, means: tuple[float, ...]) -> Mapping[tuple[int, ...], float]:
    """The chance of each likely way for wounds to fall on units that expect so many each."""
    if len(means) == 1:
        return {(wounds,): 1.0}
    share = means[0] / sum(means)
    ways = {}
    for on_the_first, chance in enumerate(totals([wounds], (1 - share, share))[0].tolist()):
        if chance > RARE:
            for rest, rest_chance in _shares(wounds - on_the_first, means[1:]).items():
                ways[(on_the_first, *rest)] = chance * rest_chance
    likeliest = sorted(ways, key=lambda way: -round(ways[way], 9))[:MOST_SHARES]
    total = sum(ways[way] for way in likeliest)
    return {way: ways[way] / total for way in likeliest}


def _dice(fighter: Combatant, now: Formation, each: _Blows) -> int:
    return len(strikers(fighter.formation, now, fighter.contacts, each.wave.arms)[each.contact])


def _chances_of_fear(fighters: Sequence[Combatant]) -> list[float]:
    """The chance that each fails a Fear test."""
    chances = []
    for fighter in fighters:
        rules = fighter.formation.rules
        unit = fighter.unit
        foes = results.foes_of(fighter, fighters)
        if fighter.fearless or not any(nerve.frightens(rules, foe.unit, unit) for foe in foes):
            chances.append(0.0)
        else:
            value, _ = results.leadership(fighter, foes)
            brave = nerve.chance_of_passing(
                value, nerve.leadership_dice_of(rules, unit, "Fear", fighter.banner)
            )
            chances.append(1 - brave)
    return chances


def _fear_outcomes(fighters: Sequence[Combatant]) -> Iterator[tuple[list[bool], float]]:
    """Each way in which the Fear tests can go, with its chance."""
    ways = [[(False, 1 - chance), (True, chance)] for chance in _chances_of_fear(fighters)]
    for way in product(*ways):
        chance = math.prod(each for _, each in way)
        if chance > NEGLIGIBLE:
            yield [afraid for afraid, _ in way], chance


def _wounds(
    fighters: Sequence[Combatant], sides: Sequence[_Side], struck: Sequence[_Blows]
) -> Floats:
    """The chance of each number of wounds taken by side 0 (rows) and by side 1 (columns)."""
    wounds = np.ones((1, 1))
    for step in sorted({each.wave.initiative for each in struck}, reverse=True):
        due = [each for each in struck if each.wave.initiative == step]
        dealt = [
            _dealt(fighters, side, due, rows)
            for side, rows in zip(sides, wounds.shape, strict=True)
        ]
        wounds = _exchanged(wounds, dealt[0], dealt[1])
    return wounds


def _dealt(fighters: Sequence[Combatant], side: _Side, due: Sequence[_Blows], rows: int) -> Floats:
    """What a side deals at one Initiative, for each number of wounds that it has taken before."""
    dice: dict[Spread, list[int]] = {}
    for each in due:
        fighter = fighters[each.fighter]
        if fighter.unit.side != side.number:
            continue
        id = fighter.unit.id
        numbers = dice.setdefault(each.spread, [0] * rows)
        for taken in range(rows):
            numbers[taken] += _dice(fighter, side.after(taken).formations[id], each)
    dealt = np.ones((rows, 1))
    for spread, numbers in dice.items():
        dealt = _convolved(dealt, totals(numbers, spread))
    return dealt


def _convolved(first: Floats, second: Floats) -> Floats:
    """Row by row, the odds of the sum of two counts."""
    if first.shape[1] == 1:
        return second
    wide, narrow = (first, second) if first.shape[1] > second.shape[1] else (second, first)
    sums = np.zeros((len(wide), wide.shape[1] + narrow.shape[1] - 1))
    for n in range(narrow.shape[1]):
        sums[:, n : n + wide.shape[1]] += wide * narrow[:, n, None]
    return sums


def _exchanged(wounds: Floats, first: Floats, second: Floats) -> Floats:
    """After both sides strike at once. The far ends, which are too unlikely, are cut off."""
    rows, columns = wounds.shape
    width = columns + first.shape[1] - 1
    height = rows + second.shape[1] - 1
    chances = wounds[:, :, None, None] * second[None, :, :, None] * first[:, None, None, :]
    places = _places(*chances.shape)
    after = np.bincount(places, chances.ravel(), height * width).reshape(height, width)
    likely_rows, likely_columns = (after > NEGLIGIBLE / 10).nonzero()
    return np.asarray(after[: likely_rows[-1] + 1, : likely_columns.max() + 1], np.float64)


@lru_cache(maxsize=256)
def _places(rows: int, columns: int, down: int, across: int) -> np.ndarray:
    """For each cell and each number of further wounds on either side, the cell that it leads to."""
    row, column, more_rows, more_columns = np.ogrid[:rows, :columns, :down, :across]
    places = (row + more_rows) * (columns + across - 1) + column + more_columns
    return np.asarray(places.ravel())


def _added(tables: Sequence[Floats]) -> Floats:
    if len(tables) == 1:
        return tables[0]
    total = np.zeros(np.max([table.shape for table in tables], axis=0))
    for table in tables:
        total[: table.shape[0], : table.shape[1]] += table
    return total


def _all_cells(wounds: Floats) -> Iterator[tuple[int, int, float]]:
    rows, columns = (wounds > NEGLIGIBLE).nonzero()
    return zip(rows.tolist(), columns.tolist(), wounds[rows, columns].tolist(), strict=True)


def _likeliest(wounds: Floats) -> Iterator[tuple[int, int, float]]:
    """For each difference in wounds, its whole chance, and the mean casualties that give it."""
    chances: dict[int, float] = {}
    rows: dict[int, float] = {}
    for row, column, chance in _all_cells(wounds):
        chances[column - row] = chances.get(column - row, 0.0) + chance
        rows[column - row] = rows.get(column - row, 0.0) + chance * row
    for difference, chance in chances.items():
        if chance > RARE:
            row = round(rows[difference] / chance)
            yield row, row + difference, chance


class _Outcomes:
    """Adds up the ways in which a combat can end."""

    def __init__(self, fighters: Sequence[Combatant]) -> None:
        self.rules = fighters[0].formation.rules
        self.began = {fighter.unit.id: fighter.formation for fighter in fighters}
        self.wins = [0.0, 0.0]
        self.wounds = dict.fromkeys(self.began, 0.0)
        fates = DESTROYED, FLEE, FALL_BACK, GIVE_GROUND, HOLD
        self.fates = {id: dict.fromkeys(fates, 0.0) for id in self.began}

    def add(self, both_sides: Sequence[_Survivors], chance: float) -> None:
        for survivors in both_sides:
            for id, formation in survivors.formations.items():
                self.wounds[id] += chance * (self.began[id].wounds - formation.wounds)
                if not formation.wounds:
                    self.fates[id][DESTROYED] += chance
        sides = both_sides[0].standing, both_sides[1].standing
        if not sides[0] or not sides[1]:
            for side in (0, 1):
                if sides[side]:
                    self.wins[side] += chance
            return
        dealt = both_sides[1].conceded, both_sides[0].conceded
        first, second = results.scores(self.rules, sides, dealt)
        if lead := sum(first.values()) - sum(second.values()):
            winner = 0 if lead > 0 else 1
            self.wins[winner] += chance
            self._add_break_tests(sides[1 - winner], sides[winner], abs(lead), chance)

    def _add_break_tests(
        self, losers: results.Side, winners: results.Side, margin: int, chance: float
    ) -> None:
        outnumbered = results.is_outnumbered(results.strength(losers), results.strength(winners))
        for loser in losers:
            fates = self.fates[loser.unit.id]
            foes = results.foes_of(loser, winners)
            if not foes:
                continue
            crumbled = min(results.unstable_wounds(loser.formation, margin), loser.formation.wounds)
            self.wounds[loser.unit.id] += chance * crumbled
            if crumbled == loser.formation.wounds:
                fates[DESTROYED] += chance
            elif loser.unbreakable:
                fates[results.result_without_a_test(loser)] += chance
            elif results.may_be_stubborn(loser):
                fates[FALL_BACK] += chance
            else:
                charged = any(foe.unit.has(Mark.CHARGED) for foe in foes)
                test = results.break_test(loser, foes, margin, outnumbered, charged)
                for fate, share in fates_of(test).items():
                    fates[fate] += chance * share

    def odds(self) -> CombatOdds:
        units = {
            id: UnitOdds(
                self.wounds[id], each[DESTROYED], each[FLEE], each[FALL_BACK], each[GIVE_GROUND]
            )
            for id, each in self.fates.items()
        }
        return CombatOdds((self.wins[0], self.wins[1]), units)


@lru_cache(maxsize=4096)
def fates_of(test: BreakTest) -> Mapping[str, float]:
    """The chance of each result of a Break test. Only flight is rolled again."""
    fates: dict[str, float] = {}
    for roll, chance in nerve.leadership_totals(test.dice.cold_blooded).items():
        fate = test.fate(roll)
        fates[fate] = fates.get(fate, 0.0) + chance
    if not test.dice.reroll or FLEE not in fates:
        return fates
    flees = fates[FLEE]
    return {fate: share * (flees if fate == FLEE else flees + 1) for fate, share in fates.items()}
