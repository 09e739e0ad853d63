"""Who has won a round of combat, and what each roll of a Break test means for a loser."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.engine.words import count
from sim.geometry.blocks import Face
from sim.systems.regiments import nerve
from sim.systems.regiments.combatants import Combatant, Formation
from sim.systems.regiments.editions import Edition
from sim.systems.regiments.nerve import DOUBLE_ONE, TERROR
from sim.systems.regiments.rows import SHIELD
from sim.systems.regiments.sight import all_round
from sim.systems.regiments.units import Mark

HOLD = "hold"
GIVE_GROUND = "give ground"
FALL_BACK = "fall back"
FLEE = "flee"

# Both editions, "Result": what each of these adds to a side's combat result.
STANDARD_BONUS = 1
BATTLE_STANDARD_BONUS = 1
FLANK_BONUS = 1
REAR_BONUS = 2
MUSICIAN_BONUS = 1
"""Only to break a tie."""
# The Old World alone
HIGH_GROUND_BONUS = 1
CLOSE_ORDER_BONUS = 1
"""For each such unit."""
NUMBERS_BONUS = 1
# 8th edition alone
CHARGE_BONUS = 1
DOWNHILL_BONUS = 1

Side = Sequence[Combatant]
"""The units of one side that are still in a combat."""
Score = dict[str, int]


def foes_of(fighter: Combatant, enemies: Side) -> list[Combatant]:
    ids = [contact.foe for contact in fighter.contacts]
    return [enemy for enemy in enemies if enemy.unit.id in ids]


def disruption(fighter: Combatant, enemies: Side) -> str:
    """What takes away a unit's rank bonus, if anything does."""
    if fighter.disrupted_by:
        return fighter.disrupted_by
    flankers = [contact.foe for contact in fighter.contacts if contact.face != Face.FRONT]
    if not flankers:
        return ""
    rules = fighter.formation.rules
    for foe in enemies:
        if foe.unit.id in flankers and nerve.disrupts(rules, foe.unit, fighter.unit):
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
    ranks = rank_bonus(fighter, enemies)
    return nerve.best_leadership(fighter.formation.rules, fighter.unit, fighter.general, ranks)


def strength(side: Side) -> int:
    return sum([fighter.formation.unit.strength for fighter in side])


def _score(rules: Edition, ours: Side, theirs: Side, wounds: int) -> Score:
    """One side's combat result, in the order that its lines are shown."""
    score = {"wounds": wounds, "ranks": 0, "standard": 0, "battle standard": 0}
    score |= {"flank": 0, "rear": 0}
    for fighter in ours:
        formation = fighter.formation
        score["ranks"] = max(score["ranks"], rank_bonus(fighter, theirs))
        if formation.standard:
            score["standard"] = STANDARD_BONUS
        if formation.battle_standard:
            score["battle standard"] = BATTLE_STANDARD_BONUS
        if bonus := formation.effects.combat_result:
            name = formation.effects.source("combat_result").lower()
            score[name] = score.get(name, 0) + bonus
    for face in _flanks_and_rears_struck(rules, ours, theirs):
        score[face.word] = REAR_BONUS if face == Face.REAR else FLANK_BONUS

    their_height = max([foe.elevation for foe in theirs], default=0.0)
    outnumbers = rules.order_bonuses and strength(ours) > strength(theirs)
    if rules.order_bonuses:
        score |= {"high ground": 0, "close order": 0, "numbers": 0}
    else:
        score |= {"charge": 0, "charging downhill": 0}
    for fighter in ours:
        unit = fighter.formation.unit
        higher = fighter.elevation > their_height
        if rules.order_bonuses:
            if higher:
                score["high ground"] = HIGH_GROUND_BONUS
            if fighter.formation.close_order:
                score["close order"] += CLOSE_ORDER_BONUS
            if outnumbers and unit.troop.on_foot and unit.size > 1:
                score["numbers"] = NUMBERS_BONUS
        elif unit.has(Mark.CHARGED):
            score["charge"] = CHARGE_BONUS
            if higher:
                score["charging downhill"] = DOWNHILL_BONUS
    return score


def _flanks_and_rears_struck(rules: Edition, ours: Side, theirs: Side) -> Iterator[Face]:
    for foe in theirs:
        for contact in foe.contacts:
            if contact.face == Face.FRONT or all_round(rules, foe.unit):
                continue
            if any(fighter.unit.id == contact.foe for fighter in ours):
                yield contact.face


def scores(rules: Edition, sides: Sequence[Side], wounds: Sequence[int]) -> list[Score]:
    """Each side's combat result, by name. `wounds` are those that each has dealt."""
    if all(contact.assault for side in sides for each in side for contact in each.contacts):
        return [{"wounds": dealt} for dealt in wounds]
    first = _score(rules, sides[0], sides[1], wounds[0])
    second = _score(rules, sides[1], sides[0], wounds[1])
    if sum(first.values()) == sum(second.values()):
        musicians = [any(fighter.formation.musician for fighter in side) for side in sides]
        if musicians[0] != musicians[1]:
            (first if musicians[0] else second)["musician"] = MUSICIAN_BONUS
    return [first, second]


def is_outnumbered(losers: int, winners: int) -> bool:
    """By more than two to one, in Unit Strength."""
    return winners > 2 * losers


def steadfast(loser: Combatant, foes: Side) -> tuple[str, ...]:
    """Why a unit ignores the margin of its defeat: rule ids, or "" for a core rule."""
    unit = loser.unit
    if loser.stubborn:
        return loser.stubborn
    if unit.has(Mark.GARRISON):
        return ("",)
    if loser.in_a_wood:
        steady = unit.skirmishing or (unit.troop.character and unit.troop.on_foot)
    else:
        steady = all(loser.formation.full_ranks > foe.formation.full_ranks for foe in foes)
    return ("",) if steady else ()


def steadfast_words(loser: Combatant, foes: Side) -> str:
    """Why a unit is steadfast, or why not."""
    steady = bool(steadfast(loser, foes))
    if loser.stubborn:
        cause = "Stubborn"
    elif loser.unit.has(Mark.GARRISON):
        cause = "it holds a building"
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
    return may_fall_back(loser) and bool(loser.stubborn) and not loser.unit.has(Mark.STUBBORN_SPENT)


def may_fall_back(loser: Combatant) -> bool:
    """Whether it may Give Ground or Fall Back. Otherwise it either holds or flees."""
    rooted = loser.unit.has(Mark.GARRISON) or loser.unit.troop.war_machine
    return loser.formation.rules.falling_back and not rooted


def unstable_wounds(loser: Formation, margin: int) -> int:
    """The further Wounds that a loser takes for being Unstable."""
    return max(0, margin - loser.effects.indomitable) if loser.effects.unstable else 0


def has_shieldwall(loser: Combatant, charged: bool) -> bool:
    """Whether a Shieldwall would turn Falling Back into Giving Ground."""
    unit = loser.unit
    if not (charged and loser.formation.effects.shieldwall) or unit.has(Mark.SHIELDWALL_SPENT):
        return False
    return unit.troop.has(SHIELD) and not unit.nimble


def result_without_a_test(loser: Combatant) -> str:
    """The result for a loser that takes no Break test."""
    return GIVE_GROUND if may_fall_back(loser) else HOLD


class BreakTest(NamedTuple):
    """Where nobody falls back, `value` has the margin in it already."""

    falling_back: bool
    value: int
    margin: int
    outnumbered: bool
    reasons: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()
    dice: nerve.LeadershipDice = nerve.LeadershipDice()
    shieldwall: bool = False

    def fate(self, roll: int) -> str:
        # 8th edition, "Break test"
        if not self.falling_back:
            return HOLD if roll == DOUBLE_ONE or roll <= self.value else FLEE
        # The Old World, "Break test"
        if roll == DOUBLE_ONE or roll + self.margin <= self.value:
            return GIVE_GROUND
        if roll > self.value or self.outnumbered:
            return FLEE
        return GIVE_GROUND if self.shieldwall else FALL_BACK

    def reading(self, roll: int) -> str:
        """How a roll comes to its fate."""
        modified = roll + self.margin if self.falling_back else roll
        if roll == DOUBLE_ONE and modified > self.value:
            return "A double 1 always passes."
        if not self.falling_back:
            return f"Rolled {roll}, needing {max(DOUBLE_ONE, self.value)} or less."
        if roll > self.value:
            return f"Rolled {roll}, which is over Leadership {self.value}."
        total = f"adding {self.margin} for the lost combat makes {modified}"
        if modified <= self.value:
            return f"Rolled {roll}, and {total}: still within Leadership {self.value}."
        return f"Rolled {roll}, within Leadership {self.value}, but {total}."


def break_test(
    loser: Combatant, foes: Side, margin: int, outnumbered: bool, charged: bool
) -> BreakTest:
    """`charged` says whether any of its foes charged it in this turn."""
    formation = loser.formation
    rules = formation.rules
    value, reasons = leadership(loser, foes)
    terrible = rules.terror_break_penalty and any(
        foe.formation.fear_level == TERROR for foe in foes
    )
    if terrible and not formation.effects.terror:
        value -= rules.terror_break_penalty
        reasons.append(f"−{rules.terror_break_penalty} for Terror")
    dice = nerve.leadership_dice_of(rules, loser.unit, "Break", loser.banner)
    if may_fall_back(loser):
        reasons.append(f"lost by {margin}")
        if outnumbered:
            reasons.append("outnumbered by more than two to one")
        wall = has_shieldwall(loser, charged)
        return BreakTest(True, value, margin, outnumbered, tuple(reasons), (), dice, wall)
    if cited := steadfast(loser, foes):
        reasons.append("steadfast")
    else:
        reasons.append(f"−{margin} for losing by {margin}")
        value -= margin
    return BreakTest(False, value, margin, outnumbered, tuple(reasons), cited, dice)
