"""What a combat is worth, by the rules' own odds for its next two rounds."""

import math
from functools import lru_cache

from sim.geometry.blocks import Face
from sim.players.games.regiments.worths import Worths
from sim.systems.regiments.combat_odds import CombatOdds, UnitOdds, combat_odds
from sim.systems.regiments.combatants import Combatant, Contact, Formation, formation
from sim.systems.regiments.fights import Fights, engaged, is_flank
from sim.systems.regiments.units import Mark, Regiment, regiment

Fighters = tuple[Combatant, ...]

FULL_TILT = 5
"""The mark of a charge that has come far enough for every bonus."""
LIKELY = 0.25
"""A second round that is less likely than this is not worked out."""
MOST_ROUNDS = 4
UNLIKELY = 0.005
_PASSING = (
    Mark.CHARGED,
    Mark.LOCKED,
    Mark.FOLLOWED,
    Mark.OAKEN_SHIELD,
    Mark.STUPID,
    Mark.BREATHED,
    Mark.JAMMED,
    Mark.BEGAN_AHEAD,
    Mark.ARROW_ATTRACTION,
)
STRENGTHS = 1.0, 0.75, 0.5, 0.25
"""A unit in outline has the nearest of these shares of the models that it began with."""


def combat_worth(worths: Worths, fighters: Fighters, turns_after: int, rough: bool = True) -> float:
    """To us. So many turns of the battle follow the combat's next round."""
    if len(fighters) < 2:
        return 0.0
    odds = combat_odds(fighters, rough)
    worth = _round_worth(worths, fighters, odds)
    if turns_after > 0 and (locked := _still_locked(fighters, odds)) > LIKELY:
        later = _next_round(fighters, rough)
        odds = combat_odds(later, True)
        goes_on = min(1.0, worths.weights.grinding) * _still_locked(later, odds)
        rounds = sum([goes_on**n for n in range(min(turns_after, MOST_ROUNDS))])
        worth += worths.weights.grinding * locked * rounds * _round_worth(worths, later, odds)
    return worth


def _round_worth(worths: Worths, fighters: Fighters, odds: CombatOdds) -> float:
    total = 0.0
    for fighter, (id, unit_odds) in zip(fighters, odds.units.items(), strict=True):
        unit = regiment(worths.battle, id)
        total += worths.signed(unit, _cost_of_a_round(worths, unit, fighter, unit_odds))
    return total


def _cost_of_a_round(worths: Worths, unit: Regiment, fighter: Combatant, odds: UnitOdds) -> float:
    """To one unit's own side: its Wounds, and each way in which it might be driven off."""
    weights = worths.weights
    worth = worths.worth(unit)
    stake = worths.claims.stake(unit)
    survives = 1 - odds.destroyed
    share_lost = odds.wounds / fighter.formation.wounds
    share_if_it_survives = (share_lost - odds.destroyed) / (survives + 1e-6)
    hurt = worths.loss(unit, max(0.0, share_if_it_survives))
    cost = odds.destroyed * (worth + stake) + survives * hurt
    if odds.flees > UNLIKELY:
        spared = 1 - worths.flight(unit)
        for contact in fighter.contacts:
            spared *= 1 - worths.chance_to_catch(regiment(worths.battle, contact.foe), unit)
        routed = (1 - spared) * (worth + stake - hurt) + spared * stake
        cost += odds.flees * weights.routing * routed
    cost += odds.falls_back * (weights.falling_back * worth + stake)
    return cost + odds.gives_ground * min(1.0, weights.giving_ground) * stake


def _still_locked(fighters: Fighters, odds: CombatOdds) -> float:
    """That neither side is gone. One that only falls back is mostly followed."""
    if fighters[0].contacts and fighters[0].contacts[0].assault:
        return 0.0
    gone = [1.0, 1.0]
    for fighter, unit_odds in zip(fighters, odds.units.values(), strict=True):
        side = fighter.unit.side
        gone[side] = min(gone[side], unit_odds.destroyed + unit_odds.flees)
    return max(0.0, 1 - sum(gone))


@lru_cache(maxsize=8192)
def _next_round(fighters: Fighters, rough: bool) -> Fighters:
    """About as they would stand after their mean losses."""
    later = []
    every_unit = combat_odds(fighters, rough).units.values()
    for fighter, unit_odds in zip(fighters, every_unit, strict=True):
        ranks = fighter.formation
        for _ in range(min(round(unit_odds.wounds), ranks.wounds - 1)):
            ranks = ranks.wounded
        met = tuple(
            each._replace(low=round(each.low), high=round(each.high)) for each in fighter.contacts
        )
        outline = _in_outline(fighter, ranks, Mark.LOCKED, 1)
        later.append(outline._replace(contacts=met, hatred=(), braced=False))
    return tuple(later)


def _in_outline(fighter: Combatant, ranks: Formation, mark: str, value: int) -> Combatant:
    """In round numbers, so that the odds of a fight that is only foreseen can be used again."""
    ranks = _rounded(ranks, mark, value, bool(fighter.stubborn))
    general = fighter.general
    if general and general.stats.ld <= ranks.unit.troop.stats.ld:
        general = None
    return fighter._replace(
        formation=ranks,
        contacts=(),
        venom=frozenset(),
        duellist=None,
        general=general,
        disrupted_by=fighter.disrupted_by if ranks.rank_bonus else "",
    )


@lru_cache(maxsize=2048)
def _rounded(ranks: Formation, mark: str, value: int, stubborn: bool) -> Formation:
    """At the nearest of `STRENGTHS`, and with one mark set in place of those that will pass."""
    unit = ranks.unit
    casualties = ranks.casualties
    if unit.size > 1:
        heroes = [troop.model for troop in unit.notables]
        sizes = [math.ceil(share * max(unit.started, unit.size)) for share in STRENGTHS]
        size = min(sizes, key=lambda size: abs(size - unit.size))
        rest = [str(n) for n in range(max(1, size - len(heroes)))]
        if unit.troop.character:  # Only characters are left.
            rest = [unit.troop.id]
        unit = unit.but(members=(*rest, *heroes)).formed(unit.files)
        casualties = tuple((id, unit.troop_of(id).stats.w) for id in (*reversed(rest), *heroes))
    elif unit.size == 1:
        id, left = casualties[0]
        steps = [math.ceil(share * unit.troop.stats.w) for share in STRENGTHS]
        casualties = ((id, min(steps, key=lambda step: abs(step - left))),)
    unit = unit.but(loose=False, duellist="", retired=()).without(*_PASSING)
    if not stubborn:
        unit = unit.without(Mark.STUBBORN_SPENT)
    return formation(ranks.rules, unit.marked(mark, value), casualties)


def present_combat(worths: Worths, unit: Regiment) -> Fighters:
    """A unit, and all that fight in the same combat."""
    combats = worths.battle.state(Fights).combats()
    ids = next((ids for ids in combats if unit.id in ids), (unit.id,))
    return tuple(worths.fighter(regiment(worths.battle, id)) for id in ids)


@lru_cache(maxsize=8192)
def _duel(charger: Combatant, target: Combatant, face: Face) -> Fighters:
    """The two alone, when one has met the middle of a side of the other."""
    charger = _in_outline(charger, charger.formation, Mark.CHARGED, FULL_TILT)
    target = _in_outline(target, target.formation, Mark.CHARGED, 0)
    fresh = charger.formation.effects.first_charge and not charger.unit.has(Mark.FIRST_CHARGE_SPENT)
    if fresh and target.formation.rank_bonus:
        target = target._replace(disrupted_by="a First Charge")
    if target.unit.has(Mark.GARRISON):
        ours, theirs = (
            (Contact(foe.unit.id, Face.FRONT, 0.0, 0.0, Face.FRONT, assault=True),)
            for foe in (target, charger)
        )
        return charger._replace(contacts=ours), target._replace(contacts=theirs)
    block = target.unit.block
    half = charger.unit.block.width / 2
    middle = -block.depth / 2 if is_flank(face) else 0.0
    shown = Contact(charger.unit.id, face, middle - half, middle + half, Face.FRONT)
    half = block.edge(face)[1] / 2
    struck = Contact(target.unit.id, Face.FRONT, -half, half, face)
    return charger._replace(contacts=(struck,), in_a_wood=False), target._replace(contacts=(shown,))


def duel_worth(
    worths: Worths, charger: Regiment, target: Regiment, face: Face, turns_after: int
) -> float:
    """To us, roughly, if one charged the other and nobody else joined in."""
    if is_flank(face):
        face = Face.LEFT

    def work() -> float:
        fighters = _duel(worths.fighter(charger), worths.fighter(target), face)
        odds = combat_odds(fighters, True)
        rounds = 1.0
        if turns_after > 0:
            rounds += worths.weights.more_of_the_same * _still_locked(fighters, odds)
        return rounds * _round_worth(worths, fighters, odds)

    return worths.once(("duel", charger.id, target.id, face, turns_after > 0), work)


def charge_worth(
    worths: Worths, charger: Regiment, target: Regiment, face: Face, turns_after: int
) -> float:
    """The same, with an allowance for the help of those whom the target fights already."""
    worth = duel_worth(worths, charger, target, face, turns_after)
    if not engaged(worths.battle, target):
        return worth
    would_lose_alone = worths.signed(target, worth) < 0
    if charger.size == 1 and would_lose_alone:
        worth *= worths.weights.seconded
    return worth + worths.signed(target, worths.weights.helping * worths.worth(target))
