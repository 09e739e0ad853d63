"""Whom to send into a challenge, when to refuse one, and whether to pick a character out."""

from collections.abc import Iterator

from sim.engine.offers import Answer, Option
from sim.geometry.blocks import Face
from sim.players.choice import Choice
from sim.players.games.regiments.worths import Worths
from sim.systems.regiments.challenges import Aimed, Challenge, duellist
from sim.systems.regiments.duel_odds import duel_odds, waves_of
from sim.systems.regiments.harm import defence
from sim.systems.regiments.hits import Defence
from sim.systems.regiments.odds import chance_of_attack
from sim.systems.regiments.strikes import blows, can_strike
from sim.systems.regiments.troops import troop_of
from sim.systems.regiments.units import Regiment, regiment, regiment_of


def _unit_of(worths: Worths, model: str) -> Regiment:
    unit = regiment_of(worths.battle, worths.battle.models[model])
    assert unit
    return unit


def _guard(worths: Worths, model: str) -> Defence:
    return defence(worths.rules, _unit_of(worths, model), worths.battle.models[model], melee=True)


def _point(worths: Worths, first: Regiment, second: Regiment) -> float:
    """What one point of combat result is worth, between two units."""
    return worths.weights.result_point * (worths.worth(first) + worths.worth(second))


def _wounds_dealt(worths: Worths, model: str, foe: Regiment, guard: Defence) -> float:
    """The mean for all of one model's attacks."""
    fighter = worths.fighter(_unit_of(worths, model))
    frontal = any(each.foe == foe.id and each.theirs == Face.FRONT for each in fighter.contacts)
    total = 0.0
    for arms, _ in waves_of(fighter, model):
        if can_strike(arms, foe, guard.troop):
            attack = blows(fighter, arms, frontal, guard.troop, afraid=False)
            harm = chance_of_attack(worths.rules, attack, guard, models=(), venom=frozenset())
            total += arms.attacks * harm.fells
    return total


def _in_the_ranks(worths: Worths, model: str, foe: Regiment) -> float:
    """What a model's attacks are worth to its side, if they go at an enemy unit."""
    fighter = worths.fighter(foe)
    wounds = min(fighter.formation.exposed, _wounds_dealt(worths, model, foe, fighter.defence))
    return worths.wounds(foe, wounds) + wounds * _point(worths, _unit_of(worths, model), foe)


def _hurt(worths: Worths, model: str, wounds: float) -> float:
    """What losing so many Wounds costs a character or a champion."""
    piece = worths.battle.models[model]
    share = min(1.0, wounds / piece.wounds)
    worth = worths.view.worth(piece)
    if troop_of(piece).leads:  # A champion is priced as one of his unit, and is worth more.
        worth *= 2
    return worth * (share + share**3) / 2  # The last Wound matters most.


def _duel_worth(worths: Worths, ours: str, theirs: str) -> float:
    """What it is worth to us that these two fight each other, and not the ranks."""
    friend, foe = _unit_of(worths, ours), _unit_of(worths, theirs)
    first, second = duellist(worths.battle, ours), duellist(worths.battle, theirs)
    point = _point(worths, friend, foe)
    worth = 0.0
    for result, chance in duel_odds(first, second).items():
        harm = _hurt(worths, theirs, result.lost[1]) - _hurt(worths, ours, result.lost[0])
        worth += chance * (harm + point * (result.conceded[1] - result.conceded[0]))
    worth += _in_the_ranks(worths, theirs, friend) - _in_the_ranks(worths, ours, foe)
    # One who is alone in a challenge is safe from everybody else.
    if foe.size == 1:
        worth -= _from_the_rest(worths, friend, ours, foe)
    if friend.size == 1:
        worth += _from_the_rest(worths, foe, theirs, friend)
    return worth


def _from_the_rest(worths: Worths, unit: Regiment, member: str, foe: Regiment) -> float:
    """About what the rest of a unit's front would do to a lone enemy."""
    rest = [id for id in unit.members[: unit.abreast] if id != member]
    return sum(_in_the_ranks(worths, id, foe) for id in rest)


def _retiring(worths: Worths, model: str, foe: Regiment) -> float:
    """What it costs a side to have one of its own retire."""
    unit = _unit_of(worths, model)
    return _in_the_ranks(worths, model, foe) + worths.weights.shame * worths.worth(unit)


def _picks(worths: Worths) -> Iterator[tuple[str, str]]:
    """The key of each offer that names a model, and that model."""
    for offer in worths.view.decision.open():
        if isinstance(offer, Option) and offer.value:
            yield offer.key, offer.value


def challenges(worths: Worths, challenge: Challenge) -> Iterator[Choice]:
    """The enemy answers in the way that suits it best."""
    for key, ours in _picks(worths):
        answers = [_duel_worth(worths, ours, theirs) for theirs in challenge.answerers]
        if challenge.may_refuse:
            friend = _unit_of(worths, ours)
            answers.append(max(_retiring(worths, each, friend) for each in challenge.answerers))
        yield Choice(Answer(key), min(answers), "he does more good in a challenge")
    yield Choice(Answer("none"), worths.weights.inertia, "a challenge would go against it")


def acceptances(worths: Worths, challenge: Challenge) -> Iterator[Choice]:
    for key, ours in _picks(worths):
        yield Choice(Answer(key), _duel_worth(worths, ours, challenge.challenger), "the best match")
    foe = _unit_of(worths, challenge.challenger)
    cost = max(_retiring(worths, each, foe) for each in challenge.answerers)
    yield Choice(Answer("refuse"), -cost, "nobody could stand against him")


def retirements(worths: Worths, challenge: Challenge) -> Iterator[Choice]:
    friend = _unit_of(worths, challenge.challenger)
    for key, theirs in _picks(worths):
        yield Choice(Answer(key), _retiring(worths, theirs, friend), "the most dangerous")


def aims(worths: Worths, id: str) -> Iterator[Choice]:
    unit = regiment(worths.battle, id)
    for offer in worths.view.decision.open():
        if isinstance(offer, Option) and isinstance(aim := offer.value, Aimed):
            foe = _unit_of(worths, aim.at)
            guard = _guard(worths, aim.at)
            wounds = sum(_wounds_dealt(worths, each, foe, guard) for each in aim.strikers)
            wounds = min(wounds, worths.battle.models[aim.at].wounds)
            worth = _hurt(worths, aim.at, wounds) + wounds * _point(worths, unit, foe)
            worth -= sum(_in_the_ranks(worths, each, foe) for each in aim.strikers)
            yield Choice(Answer(offer.key), worth, "he is worth more than his troops")
    yield Choice(Answer("unit"), 0.0, "the ranks are easier to hurt")


def topplings(worths: Worths, ways: tuple[tuple[str, tuple[str, ...]], ...]) -> Iterator[Choice]:
    """Each way that a slain monster could fall is given with the units that stand there."""
    for key, ids in ways:
        units = [regiment(worths.battle, id) for id in ids]
        worth = sum(worths.signed(unit, worths.wounds(unit, 1)) for unit in units)
        yield Choice(Answer(key), worth, "onto the enemy" if worth > 0 else "clear of friends")
