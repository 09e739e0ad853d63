"""Whether to give up an action for a reaction."""

from collections.abc import Iterator

from sim.engine.goals import Hold
from sim.engine.offers import Answer
from sim.engine.parts import Model
from sim.players.choice import Choice
from sim.players.games.warcry.contest import NOW
from sim.players.games.warcry.evaluator import Evaluator
from sim.players.games.warcry.fighter_arrays import chance_to_fall
from sim.players.games.warcry.profiles import mean_damage
from sim.players.jobs import inches_to
from sim.systems.warcry.fighters import fighter
from sim.systems.warcry.outcomes import Harms, LetsDisengage, OutcomeOption, ReducesDamage
from sim.systems.warcry.state import Activation
from sim.systems.warcry.stats import AttackRoll

REASONS = {
    Harms: "to make it pay",
    ReducesDamage: "to blunt the blow",
    LetsDisengage: "to get out of reach",
}


def reactions(evaluator: Evaluator) -> Iterator[Choice]:
    """An action costs nothing if the fighter would be taken down before it used it."""
    decision = evaluator.view.decision
    weights = evaluator.weights
    assert isinstance(decision.about, tuple)
    enemy, model, blow = decision.about
    to_come = evaluator.view.battle.state(Activation).actions
    if isinstance(blow, AttackRoll):
        falls = blow.mean_and_kill(model.wounds)[1]
        again = to_come * blow.mean_and_kill(model.wounds)[0]
    else:
        falls = 0.0
        again = to_come * mean_damage(fighter(enemy).weapons[0], fighter(model).toughness)
    doomed = chance_to_fall(weights.doomed * again / model.wounds)
    price = weights.spare_action + weights.action * _action(evaluator, model, enemy) * (1 - doomed)
    yield Choice(Answer("decline"), 0.0)
    for offer in decision.open():
        if isinstance(offer, OutcomeOption):
            (outcome,) = offer.outcomes
            gain = evaluator.worth([outcome])
            if isinstance(outcome, LetsDisengage):
                spared = min(again, model.wounds), chance_to_fall(again / model.wounds)
                gain = weights.slipping * evaluator.harm(model, *spared)
            yield Choice(Answer(offer.key), gain - price * (1 - falls), REASONS[type(outcome)])


def _action(evaluator: Evaluator, model: Model, enemy: Model) -> float:
    """What its last action is worth: an attack, or a move to where it is needed."""
    gap = model.gap(enemy)
    weapons = [w for w in fighter(model).weapons if w.min_range <= gap <= w.range]
    attack = max((evaluator.rough_attacks(weapon, enemy, 1) for weapon in weapons), default=0.0)
    if evaluator.glance or not evaluator.contest.holds:
        areas = [goal.area for goal in evaluator.view.goals if isinstance(goal, Hold)]
        there = any(inches_to(area, model.at) <= model.footprint.radius for area in areas)
        return max(attack, 0.0 if there else evaluator.weights.errand)
    contest = evaluator.contest
    row = evaluator.fighters.rows[model.id]
    errands = (contest.needs * contest.presence)[NOW, :, row] * ~contest.inside[:, row]
    return max(attack, float(errands.sum()))
