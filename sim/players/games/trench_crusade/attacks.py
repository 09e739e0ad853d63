"""What an attack on offer is worth, by the rules' own odds, and when to spend markers on a roll."""

import math
from collections.abc import Iterator

from sim.engine.offers import Answer
from sim.engine.table.heights import spot_of
from sim.players.choice import Choice
from sim.players.games.trench_crusade import charts
from sim.players.games.trench_crusade.appraisal import Appraisal
from sim.systems.trench_crusade.activation import waiting
from sim.systems.trench_crusade.attacks import Attack
from sim.systems.trench_crusade.blasts import caught
from sim.systems.trench_crusade.field import foes_of
from sim.systems.trench_crusade.injuries import is_tough
from sim.systems.trench_crusade.movement import Dash
from sim.systems.trench_crusade.odds import InjuryOdds, passes
from sim.systems.trench_crusade.rolls import MarkerChoice
from sim.systems.trench_crusade.troops import Mark, soldier

MOST_BLOOD_SPENT = 3
"""On one injury roll, when an attack is valued."""


def attack_worth(appraisal: Appraisal, attack: Attack, more_dice: int = 0) -> float:
    """For one roll to hit: what it takes from the enemy, less what it takes from friends."""
    battle = appraisal.view.battle
    target = attack.target
    net = attack.dice(battle).total + more_dice
    worth = _injury_worth(appraisal, attack, net)
    if attack.melee:
        return worth
    if attack.weapon.blast:
        others = caught(battle, attack.attacker, spot_of(target), attack.weapon)
        for other in others:
            if other.id == target.id:
                continue
            harm = charts.harm(attack.weapon, net, soldier(other).armour, attack.long)
            sign = -appraisal.weights.friendly_fire if other.side == attack.attacker.side else 1
            worth += sign * float(harm.dot(appraisal.stake(other)))
    if friends := foes_of(battle, target):
        strays = (Attack(attack.attacker, friend, attack.weapon) for friend in friends)
        cost = min(_injury_worth(appraisal, stray, net) for stray in strays)
        worth = (worth - appraisal.weights.friendly_fire * cost) / 2  # Half of such shots stray.
    return worth


def _injury_worth(appraisal: Appraisal, attack: Attack, net: int) -> float:
    """With the victim's Blood spent on the injury, if that is better."""
    target = attack.target
    out, down, blood = appraisal.stake(target)
    if is_tough(target):
        # The rules count its first Out of Action as Down, which the stakes have allowed for.
        down = (out + down) / 2
    hits = 1.0 if attack.unrolled else passes(net)
    worths = []
    for spent in dict.fromkeys((0, min(target.count(Mark.BLOOD), MOST_BLOOD_SPENT))):
        odds = attack.injury_odds(net, spent)
        drawn = odds.minor + (hits - odds.out) * (attack.hit().extra_blood(target) - spent)
        worths.append(odds.out * out + odds.down * down + drawn * blood)
    return float(max(worths))


def spending(appraisal: Appraisal, choice: MarkerChoice) -> Iterator[Choice]:
    """Spend while a marker gains more now than it is likely to later."""
    battle = appraisal.view.battle
    bearer = choice.bearer
    sign = 1 if choice.mark is Mark.BLESSING else -1
    out, down, _ = appraisal.stake(bearer)
    later = appraisal.weights.kept_marker * appraisal.worth(bearer)
    if appraisal.last_round:
        others_to_act = len(waiting(battle, 0) + waiting(battle, 1)) > 1
        later *= appraisal.weights.last_wounds if others_to_act else 0.0
    stake = 0.0 if choice.kind == "injury" else _at_stake(appraisal, choice)
    for key, way in choice.ways.items():
        kept = later * math.sqrt(bearer.count(choice.mark) - way.count)
        if isinstance(way.odds, InjuryOdds):
            if is_tough(bearer) and not soldier(bearer).flags.golem:
                down = out
            # Markers on a model that goes Out of Action are lost with it.
            gain = -sign * (way.odds.out * out + way.odds.down * down) + kept * (1 - way.odds.out)
        else:
            gain = sign * way.odds * stake + kept
        yield Choice(Answer(key), float(gain), f"making it {way.hint}" if way.count else "")


def _at_stake(appraisal: Appraisal, choice: MarkerChoice) -> float:
    """What passing a roll would gain the model that makes it."""
    battle = appraisal.view.battle
    deed = choice.deed
    if isinstance(deed, Attack):
        net = deed.dice(battle).total
        return _injury_worth(appraisal, deed, net) / passes(net)
    stake = appraisal.weights.other_roll
    if isinstance(deed, Dash):
        stake += appraisal.weights.dash_errand * appraisal.errand(choice.bearer)
    return stake
