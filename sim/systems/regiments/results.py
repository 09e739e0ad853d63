"""Who has won a round of combat, and what each roll of a Break test means for a loser."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.engine.words import count
from sim.geometry.blocks import Face
from sim.systems.regiments import nerve
from sim.systems.regiments.combatants import Combatant
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.sight import all_round
from sim.systems.regiments.units import Mark

HOLD, GIVE, FALL_BACK, FLEE = "hold", "give ground", "fall back", "flee"

Side = Sequence[Combatant]
"""The units of one side that are still in a combat."""
Score = dict[str, int]


def foes_of(fighter: Combatant, enemies: Side) -> list[Combatant]:
    ids = [contact.foe for contact in fighter.contacts]
    return [enemy for enemy in enemies if enemy.unit.id in ids]


def disruption(fighter: Combatant, enemies: Side) -> str:
    """What takes away a unit's rank bonus, if anything does."""
    if fighter.disrupted_by_terrain:
        return "difficult terrain"
    formation = fighter.formation
    aside = [contact.foe for contact in fighter.contacts if contact.face != Face.FRONT]
    for foe in enemies if aside else ():
        if foe.unit.id in aside and nerve.disrupts(formation.rules, foe.unit, formation.unit):
            return f"{foe.unit.name} in the flank or rear"
    return ""


def rank_bonus(fighter: Combatant, enemies: Side) -> int:
    bonus = fighter.formation.rank_bonus
    return 0 if bonus and disruption(fighter, enemies) else bonus


def lost_ranks(sides: Sequence[Side]) -> Iterator[str]:
    """A sentence for each unit whose ranks would count, and do not."""
    for ours, theirs in (sides, sides[::-1]):
        for fighter in ours:
            if fighter.formation.rank_bonus and (cause := disruption(fighter, theirs)):
                yield f"{fighter.unit.does('have')} no rank bonus, being disrupted by {cause}."


def leadership(fighter: Combatant, enemies: Side) -> tuple[int, list[str]]:
    rules, ranks = fighter.formation.rules, rank_bonus(fighter, enemies)
    return nerve.best_leadership(rules, fighter.unit, fighter.general, ranks)


def strength(side: Side) -> int:
    return sum([fighter.formation.unit.strength for fighter in side])


def _score(rules: Edition, ours: Side, theirs: Side, wounds: int) -> Score:
    formations = [fighter.formation for fighter in ours]
    units = [formation.unit for formation in formations]
    struck = [
        contact.face.word
        for foe in theirs
        for contact in foe.contacts
        if contact.face != Face.FRONT
        and any(unit.id == contact.foe for unit in units)
        and not all_round(rules, foe.unit)
    ]
    score = {
        "wounds": wounds,
        "ranks": max([rank_bonus(fighter, theirs) for fighter in ours]),
        "standard": any(unit.flies_colours for unit in units),
        "battle standard": any(formation.battle_standard for formation in formations),
        "flank": "flank" in struck,
        "rear": 2 * ("rear" in struck),
    }
    their_height = max([foe.elevation for foe in theirs], default=0.0)
    above = [fighter.unit for fighter in ours if fighter.elevation > their_height]
    if rules.order_bonuses:
        score["high ground"] = bool(above)
        infantry = any(unit.troop.on_foot and unit.size > 1 for unit in units)
        score["close order"] = sum([formation.close_order for formation in formations])
        score["numbers"] = infantry and strength(ours) > strength(theirs)
    else:
        score["charge"] = any(unit.has(Mark.CHARGED) for unit in units)
        score["charging downhill"] = any(unit.has(Mark.CHARGED) for unit in above)
    return score


def scores(rules: Edition, sides: Sequence[Side], wounds: Sequence[int]) -> list[Score]:
    """Each side's combat result, by name. `wounds` are those that each has dealt."""
    found = [_score(rules, sides[n], sides[1 - n], wounds[n]) for n in (0, 1)]
    if sum(found[0].values()) == sum(found[1].values()):
        drums = [any(fighter.formation.musician for fighter in side) for side in sides]
        if drums[0] != drums[1]:
            found[drums.index(True)]["musician"] = 1
    return found


def swamped(losers: int, winners: int) -> bool:
    """By the Unit Strength of each side."""
    return winners > 2 * losers


def steadfast(loser: Combatant, foes: Side) -> tuple[str, ...]:
    """Why a unit ignores the margin of its defeat: rule ids, or "" for a core rule."""
    unit = loser.unit
    if loser.stubborn:
        return loser.stubborn
    if loser.in_a_wood:
        steady = unit.skirmishing or (unit.troop.character and unit.troop.on_foot)
    else:
        steady = all(loser.formation.full_ranks > foe.formation.full_ranks for foe in foes)
    return ("",) * steady


def steadfast_words(loser: Combatant, foes: Side) -> str:
    """Why a unit is steadfast, or why not."""
    steady = bool(steadfast(loser, foes))
    if loser.stubborn:
        cause = "Stubborn"
    elif loser.in_a_wood:
        cause = f"{'' if steady else 'only '}skirmishers and lone characters are, in a wood"
    else:
        theirs = max((foe.formation.full_ranks for foe in foes), default=0)
        cause = f"{count(loser.formation.full_ranks, 'full rank')} against {theirs}"
    return (
        f"Steadfast, so the margin is ignored: {cause}." if steady else f"Not steadfast: {cause}."
    )


def may_be_stubborn(loser: Combatant) -> bool:
    """Whether it may Fall Back in Good Order in place of a test."""
    falling_back = loser.formation.rules.falling_back
    return falling_back and bool(loser.stubborn) and not loser.unit.has(Mark.UNBOWED)


def unbroken(rules: Edition) -> str:
    """The best that can befall a loser."""
    return GIVE if rules.falling_back else HOLD


class BreakTest(NamedTuple):
    """Where nobody falls back, `value` has the margin in it already."""

    rules: Edition
    value: int
    margin: int
    swamped: bool
    reasons: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()

    def fate(self, roll: int) -> str:
        if not self.rules.falling_back:
            return HOLD if roll <= max(2, self.value) else FLEE
        if roll == 2 or roll + self.margin <= self.value:
            return GIVE
        return FLEE if roll > self.value or self.swamped else FALL_BACK

    def reading(self, roll: int) -> str:
        """How a roll comes to its fate."""
        if roll == 2 and self.value < 2 + self.margin * self.rules.falling_back:
            return "A double 1 always passes."
        if not self.rules.falling_back:
            return f"Rolled {roll}, needing {max(2, self.value)} or less."
        if roll > self.value:
            return f"Rolled {roll}, which is over Leadership {self.value}."
        total = f"adding {self.margin} for the lost combat makes {roll + self.margin}"
        if self.fate(roll) == GIVE:
            return f"Rolled {roll}, and {total}: still within Leadership {self.value}."
        return f"Rolled {roll}, within Leadership {self.value}, but {total}."


def break_test(loser: Combatant, foes: Side, margin: int, outnumbered: bool) -> BreakTest:
    rules = loser.formation.rules
    value, reasons = leadership(loser, foes)
    if rules.falling_back:
        reasons.append(f"lost by {margin}")
        if outnumbered:
            reasons.append("outnumbered by more than two to one")
        return BreakTest(rules, value, margin, outnumbered, tuple(reasons))
    if cited := steadfast(loser, foes):
        return BreakTest(rules, value, margin, outnumbered, (*reasons, "steadfast"), cited)
    reasons.append(f"−{margin} for losing by {margin}")
    return BreakTest(rules, value - margin, margin, outnumbered, tuple(reasons))
