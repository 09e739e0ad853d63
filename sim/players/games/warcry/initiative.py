"""The start of a round: wild dice, which objective to wake, and who goes first."""

from collections.abc import Iterator

from sim.engine.goals import Hold
from sim.engine.offers import Answer, Option
from sim.players.choice import Choice
from sim.players.games.warcry.contest import ObjectiveContest
from sim.players.games.warcry.evaluator import THOROUGH_PASSES, Evaluator
from sim.systems.warcry.state import Standings, hand


def _wakings(evaluator: Evaluator) -> dict[str, float]:
    """What it is worth to us that each dormant objective wakes now."""
    dormant = [goal.id for goal in evaluator.view.goals if isinstance(goal, Hold) and goal.dormant]
    if not dormant:
        return {}
    if evaluator.thorough:
        lead = evaluator.contest.lead
        return {
            id: ObjectiveContest(evaluator.fighters, [id], THOROUGH_PASSES).lead - lead
            for id in dormant
        }
    awake = ObjectiveContest(evaluator.fighters, dormant)
    gains = (awake.control * awake.pay).sum(axis=(0, 2)).tolist()
    return {goal.id: gain for goal, gain in zip(awake.holds, gains, strict=True) if goal.dormant}


def waking(evaluator: Evaluator) -> Iterator[Choice]:
    yield Choice(Answer("none"), 0.0, "the enemy would hold any of them")
    for id, gain in _wakings(evaluator).items():
        yield Choice(Answer(id), gain, "we are better placed to hold it")


def _first_go(evaluator: Evaluator) -> float:
    """What it gains to activate first, and not to activate last."""
    urgency = evaluator.urgency
    signs = evaluator.fighters.signs
    return float(urgency[signs > 0].max() + urgency[signs < 0].max()) - evaluator.weights.last_word


def starter(evaluator: Evaluator) -> Iterator[Choice]:
    yield Choice(Answer("first"), _first_go(evaluator), "to strike first")
    yield Choice(Answer("second"), 0.0, "to have the last word")


def wild_dice(evaluator: Evaluator) -> Iterator[Choice]:
    """More singles win the initiative, but it is the other side that wakes an objective."""
    view = evaluator.view
    weights = evaluator.weights
    battle = view.battle
    ours, theirs = hand(battle, view.side), hand(battle, 1 - view.side)
    replies = theirs.wild if battle.state(Standings).initiative == view.side else 0
    leading = weights.initiative
    if abs(ours.singles - theirs.singles) <= ours.wild + replies:
        gains = [0.0, *_wakings(evaluator).values()]
        leading -= weights.wake * (max(gains) - min(gains))

    def initiative(more: int) -> float:
        """With so many more singles. Half of the time, the enemy answers with its own wild dice."""
        lead = ours.singles + more - theirs.singles
        answered = lead - replies if leading > 0 else lead + min(replies, theirs.singles)
        return leading * (_chance(lead) + _chance(answered)) / 2

    def shifted(step: int) -> float:
        """The gain for each wild die, from the best number spent to add or remove singles."""
        most = ours.wild if step > 0 else min(ours.wild, ours.singles)
        return max((initiative(step * n) - initiative(0)) / n for n in range(1, most + 1))

    saved = weights.wild_die if view.rounds_left > 1 else 0.0
    yield Choice(Answer("save"), saved, "it will be worth more later")
    yield Choice(Answer("single"), shifted(1), "for the initiative")
    sets = {1: weights.new_double, 2: weights.new_triple, 3: weights.new_quad}
    for offer in view.decision.open():
        if isinstance(offer, Option) and offer.key.startswith("raise"):
            size, value = ours.sets[offer.value]
            gain = sets[size] + weights.pip * value
            yielding = shifted(-1) if size == 1 else 0.0
            reason = "for an ability"
            if yielding > gain:
                reason = "to lose the initiative, and so choose the objective"
            yield Choice(Answer(offer.key), gain + yielding, reason)


def _chance(lead: int) -> float:
    """Of taking the initiative, with so many more singles than the enemy."""
    if lead == 0:
        return 0.5
    return 1.0 if lead > 0 else 0.0
