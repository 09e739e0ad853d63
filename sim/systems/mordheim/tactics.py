"""How the computer plays Mordheim. Scores are in average models won or lost."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from math import dist
from typing import Any, NamedTuple

import numpy as np

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.moments import Actions
from sim.engine.offers import Answer, Move, Option
from sim.engine.parts import CASUALTY, Model
from sim.engine.queries.advice import Advice, Candidate, Goal, Goals, Prospects, Worth
from sim.engine.table.scouting import aim_of, apart, pull, spots
from sim.engine.table.walking import ground_for, nearest
from sim.geometry.crossings import lengths_inside, passed_by
from sim.geometry.plane import EPS, Floats, ray
from sim.systems.mordheim import charges
from sim.systems.mordheim.approach import approach
from sim.systems.mordheim.checks import chance_to_pass, pace
from sim.systems.mordheim.endings import losses, rout_point
from sim.systems.mordheim.fights import engaged, opponents
from sim.systems.mordheim.hooks import Hindrances
from sim.systems.mordheim.movement import can_charge, why_not_move
from sim.systems.mordheim.odds import chance_in_melee
from sim.systems.mordheim.options import options
from sim.systems.mordheim.psychology import fears
from sim.systems.mordheim.shooting import Aim, aims, why_not_shoot
from sim.systems.mordheim.sight import WOODS, sight, why_not_hide
from sim.systems.mordheim.warriors import DOWN, Mark, Warrior, standing, warrior
from sim.systems.mordheim.wilderness import RESCUE_REACH

GOOD_ODDS = 0.04
"""The least that a charge must be worth."""
HURRY = 0.4
"""What a fight costs a model that is on its way to a goal of worth 1."""
CAUGHT, SLOWED = 0.1, 0.05
"""What it costs such a model to end within reach of a charge, and too near to run."""
FELLED = 0.65
"""The share of a model that an unsaved last wound takes: a third go out, and many are finished."""
BEST_SHOT = 0.3
"""A shot on the move is all but never worth more."""

_WORST_FIRST = Mark.STUNNED, Mark.KNOCKED_DOWN, Mark.FLEEING, Mark.TRAPPED
_CHARGERS = Mark.CHARGED, Mark.FAILED_CHARGE


def advise(battle: Battle, query: Advice) -> Iterator[Candidate]:
    decision = query.decision
    match decision.key:
        case "move" | "charge":
            yield from _movement(battle, decision, query.most)
        case "shoot":
            yield from _shots(battle, battle.models[next(iter(decision.models))])
        case "strike":
            yield from _blows(battle, decision)
        case "intercept":
            yield from _interceptions(battle, decision)


def prospects(battle: Battle, query: Prospects) -> Iterator[float]:
    for side, sign in ((query.side, 1), (1 - query.side, -1)):
        for model in battle.force(side):
            share = (
                0
                if model.where == CASUALTY
                else 0.6
                if model.has(*DOWN, Mark.FLEEING, Mark.STUCK)
                else 1
            )
            yield sign * share * worth(model)
        yield -sign * 3.0 * (losses(battle, side) >= rout_point(battle, side))


def worth(model: Model) -> float:
    return _fighter(model).worth


class _Fighter(NamedTuple):
    """All that the odds of a fight depend on."""

    profile: Warrior
    worth: float
    wounds: int
    state: Mark | None


def _fighter(model: Model) -> _Fighter:
    state = next(filter(model.marks.__contains__, _WORST_FIRST), None) if model.marks else None
    return _sized_up(warrior(model), model.side is None, model.leader, model.wounds, state)


@lru_cache(maxsize=1024)
def _sized_up(profile: Warrior, wild: bool, leads: bool, wounds: int, state: Mark) -> _Fighter:
    """Every loss counts alike towards a rout, so heroes are worth only a little more."""
    worth = 0.15 if wild else 0.8 + min(profile.cost, 120) / 150 + 0.3 * leads
    return _Fighter(profile, worth, wounds, state)


def _damage(attacker: _Fighter, victim: _Fighter, charging: bool = False) -> float:
    if victim.state is Mark.STUNNED:
        return victim.worth
    fallen = victim.state is Mark.KNOCKED_DOWN
    chance = chance_in_melee(attacker.profile, victim.profile, charging, fallen)
    return chance * victim.worth * (1 if fallen else FELLED / max(1, victim.wounds))


@lru_cache(maxsize=8192)
def _exchange(charger: _Fighter, target: _Fighter, helpers: int = 0) -> float:
    """What the charger gains by striking first, less the answer if the target still stands."""
    gain = _damage(charger, target, charging=True)
    if target.state:
        return gain
    felled = chance_in_melee(charger.profile, target.profile, True, False) * (target.wounds <= 1)
    return gain * (1 + 0.3 * helpers) - (1 - felled) * _damage(target, charger) / (1 + helpers)


def _movement(battle: Battle, decision: Decision[Any], most: int) -> Iterator[Candidate]:
    if decision.about and (found := list(islice(_charges(battle, decision), min(most, 2)))):
        yield from found
        return
    if decision.key != "move":
        return
    # Those who stay put bear no mark, so go on from the last to move and come back to them.
    models = battle.side(decision.side)
    last = next((n for n in reversed(range(len(models))) if _has_walked(models[n])), 0)
    for model in (*models[last:], *models[:last]):
        found = [] if why_not_move(battle, model) else _moves(battle, decision, model, most)
        if not found and _should_hide(battle, model):
            found = [Candidate(Answer("hide", model.id), 0.1, "out of the enemy's aim")]
        if found:
            yield from found
            return


def _has_walked(model: Model) -> bool:
    return bool(model.marks) and model.has(Mark.MOVED) and not model.has(*_CHARGERS)


def _charges(battle: Battle, decision: Decision[Any]) -> Iterator[Candidate]:
    """The charges that would arrive, best first. Routes are dear, so they are looked at last."""
    scored = [
        (score, model, target, why)
        for model in battle.side(decision.side)
        if can_charge(battle, model)
        for score, target, why in _quarry(battle, model)
        if score > GOOD_ODDS
    ]
    for score, model, target, why in sorted(scored, key=lambda row: -round(row[0], 9)):
        if _arrives(battle, model, target):
            yield Candidate(Answer(f"charge {target.id}", model.id), score, why)


def _arrives(battle: Battle, model: Model, target: Model) -> bool:
    reach = 2 * pace(battle, model)
    start, end = model.footprint.tape_to(target.footprint)
    if ground_for(battle, model, reach, ()).effort(model.at, *ray(start, end)) > reach + 0.5:
        return False  # A charge goes the direct way, however slow the ground.
    way = approach(battle, model, target, reach)
    return way is not None and way.cost <= reach + EPS


def _quarry(battle: Battle, model: Model) -> Iterator[tuple[float, Model, str]]:
    """Each enemy that a model may charge, with what that is worth, and why."""
    goals = battle.gather(Goals(model))
    # A fight holds a model up for a turn or two, which matters to one with somewhere to be.
    delay = HURRY * sum(goal.worth for goal in goals if not goal.reach)
    for offer in battle.gather(Actions(model, "move")):
        delay += max(battle.gather(Worth(model, offer.key)), default=0)
    if any(foe.has(*DOWN) for foe in opponents(battle, model)):
        delay += 0.5  # Finishing the fallen comes first.
    ours = _fighter(model)
    for target in charges.targets(battle, model):
        helpers, theirs = sum(map(standing, opponents(battle, target))), _fighter(target)
        score = _exchange(ours, theirs, helpers)
        why = "to outnumber it" if helpers else "the odds are good"
        if target.has(*DOWN):
            score, why = score * 0.2**helpers, "to finish it off"
        elif standing(target) and not helpers:
            threat = 0.5 * max(0.0, _exchange(theirs, ours))
            if score < GOOD_ODDS:
                why = "better than being charged"
            if any(g.reach and g.place.within(g.reach + 5, target.footprint) for g in goals):
                threat, why = threat + 0.15, why if score > GOOD_ODDS else "to hold it up"
            score += threat
        elif helpers > 2:
            score *= 0.6 ** (helpers - 2)  # It will most likely have fallen by then.
        if score - delay <= GOOD_ODDS:
            continue
        if not sight(battle, model, target).seen:
            score *= 0.5 + 0.5 * chance_to_pass(battle, model, "i")
        if fears(model, target):
            score *= chance_to_pass(battle, model, "ld")
        yield score - delay, target, why


def _goals(battle: Battle, model: Model) -> Sequence[Goal]:
    for friend in battle.side(model.side):
        if friend.marks and friend.has(Mark.STUCK) and model.within(RESCUE_REACH + 3, friend):
            return [Goal(friend.footprint, 2, f"to pull {friend.name} out", RESCUE_REACH)]
    if goals := battle.gather(Goals(model)):
        return goals
    enemy = nearest(model, battle.enemies(model.side))
    return [Goal(enemy.footprint, 1, "to close with the enemy", 2)] if enemy else []


def _moves(battle: Battle, decision: Decision[Any], model: Model, most: int) -> list[Candidate]:
    """The best few things for one model to do; none if it does best to stay."""
    offers = decision.open(model.id)
    for offer in offers:
        if isinstance(offer, Option) and (value := sum(battle.gather(Worth(model, offer.key)))) > 0:
            return [Candidate(Answer(offer.key, model.id), value, "it wins the mission")]
    moves = [offer for offer in offers if isinstance(offer, Move)]
    goals = _goals(battle, model)
    hurry = sum(goal.worth for goal in goals if not goal.reach)
    if not goals or (standing(model) and opponents(battle, model)):
        return []
    allowances = [move.allowance for move in moves]
    ends = np.concatenate(([model.at], spots(moves[-1], aim_of(goals[0], model.at), allowances)))
    each = (len(ends) - 1) // len(moves)
    scores = pull(battle, model, goals, ends) - _danger(battle, model, ends, allowances[-1], hurry)
    scores[0] += 0.02  # Shuffling about for nothing is no plan.
    if not why_not_shoot(battle, model):
        scores[0] += _best_shot(battle, model)
        row = 1 + int(scores[1 : 1 + each].argmax())
        if most > 1 or scores[row] + BEST_SHOT > scores.max():
            scores[row] += _best_shot(battle, model.moved(ends[row].tolist()).marked(Mark.MOVED))
    found: list[Candidate] = []
    for row in (-scores).round(9).argsort(kind="stable").tolist():
        if row == 0 or len(found) == most:
            break
        x, y = ends[row].tolist()
        answer = Answer(moves[(row - 1) // each].key, model.id, ((x, y),))
        if found or decision.allows(answer):
            found.append(Candidate(answer, float(scores[row] - scores[0]), goals[0].reason))
    return found


def _danger(battle: Battle, model: Model, ends: Floats, stride: float, hurry: float) -> Floats:
    """What each end risks: charges next turn, bogs on the way, and standing on a friend."""
    radius, wary = model.footprint.radius, options(battle).no_running_within + 2
    danger, reach = np.zeros(len(ends)), stride + radius
    threats = [
        (enemy, charge)
        for enemy, charge in battle.for_now(("free", model.side), lambda: _free(battle, model.side))
        if dist(model.at, enemy.at) - enemy.footprint.radius <= reach + max(charge, wary)
    ]
    company = model.near(stride + (4 if threats else 0.02), battle.side(model.side))
    friends = [friend for friend in company if friend.id != model.id]
    if friends or threats:
        spaces = apart(ends, [*friends, *(enemy for enemy, _ in threats)])
        beside, gaps = spaces[:, : len(friends)], spaces[:, len(friends) :] - radius
        danger[(beside < radius + 0.02).nonzero()[0]] = 100
        danger[0] = 0
    if threats:
        # One in a hurry minds being held up: by a fight, or by an enemy too near to let it run.
        if hurry:
            danger += hurry * SLOWED * (gaps.min(axis=1) <= wary)
        close = gaps <= [charge for _, charge in threats]
        if np.count_nonzero(close):
            enemies, ours = [enemy for enemy, _ in threats], _fighter(model)
            _drop_unseen(battle, model, ends, enemies, close, gaps)
            exposed = close * [max(0.02, _exchange(_fighter(enemy), ours)) for enemy in enemies]
            harm = np.minimum(exposed.sum(axis=1), 2 * exposed.max(axis=1))
            # One that stands among friends shares the enemy's attention.
            danger += harm / (2 + 0.8 * (beside < 4).sum(axis=1))
            if hurry:
                danger += hurry * CAUGHT / 3 * np.minimum(close.sum(axis=1), 3)
    near = [
        hindrance
        for hindrance in battle.gather(Hindrances(model))
        if hindrance.outline.near(model.at, stride) and not hindrance.outline.holds(model.at)
    ]
    if near:
        wading = lengths_inside([hindrance.outline for hindrance in near], model.at, ends) > EPS
        danger += wading @ np.array([hindrance.risk for hindrance in near])
    return danger


def _free(battle: Battle, side: int | None) -> list[tuple[Model, float]]:
    """The enemies who could charge next turn, and how far."""
    enemies = (e for e in battle.enemies(side) if standing(e) and not engaged(battle, e))
    return [(enemy, 2.0 * warrior(enemy).stats.m) for enemy in enemies]


def _drop_unseen(
    battle: Battle,
    model: Model,
    ends: Floats,
    threats: Sequence[Model],
    close: np.ndarray,
    gaps: Floats,
) -> None:
    """Nobody charges what is deep among trees, or behind them, from further than he can hear."""
    rows, columns = (close & (gaps > options(battle).blind_charge)).nonzero()
    if len(rows):
        starts, eyes = ends[rows], np.array([enemy.at for enemy in threats])[columns]
        woods = [piece.shape for piece in battle.pieces(*WOODS)]
        woods = passed_by(woods, np.concatenate((starts, eyes)))
        depth = lengths_inside(woods, starts, eyes).sum(axis=1)
        close[rows, columns] = depth < 2 * model.footprint.radius


def _shot_worth(battle: Battle, shot: Aim) -> float:
    share = 0.35 if shot.target.has(*DOWN) else FELLED / max(1, shot.target.wounds)
    return shot.chance(battle) * share * worth(shot.target)


def _best_shot(battle: Battle, model: Model) -> float:
    shot = next(aims(battle, model), None)
    return _shot_worth(battle, shot) if shot else 0.0


def _should_hide(battle: Battle, model: Model) -> bool:
    if why_not_hide(battle, model) or not model.near(14, battle.enemies(model.side)):
        return False
    return bool(why_not_shoot(battle, model)) or not _best_shot(battle, model)


def _shots(battle: Battle, model: Model) -> Iterator[Candidate]:
    for shot in aims(battle, model):
        answer = Answer(f"shoot {shot.target.id}", model.id)
        yield Candidate(answer, _shot_worth(battle, shot), "its best chance to wound")


def _blows(battle: Battle, decision: Decision[Any]) -> Iterator[Candidate]:
    model = battle.models[str(decision.about)]
    for offer in decision.open():
        assert isinstance(offer, Option)
        foes = [battle.models[id] for id in offer.value]
        stunned = {foe.id: worth(foe) for foe in foes if foe.has(Mark.STUNNED)}
        blows = (_damage(_fighter(model), _fighter(foe)) for foe in foes if foe.id not in stunned)
        score = sum(blows) / len(foes)
        yield Candidate(Answer(offer.key), score + sum(stunned.values()), "the likeliest to fall")


def _interceptions(battle: Battle, decision: Decision[Any]) -> Iterator[Candidate]:
    assert isinstance(decision.about, tuple)
    charger, target = (battle.models[id] for id in decision.about)
    feared = _exchange(_fighter(charger), _fighter(target), len(opponents(battle, target)))
    yield Candidate(Answer("decline"), 0.02)
    for offer in decision.open():
        if isinstance(offer, Option) and offer.target:
            spared = feared - _exchange(_fighter(charger), _fighter(battle.models[offer.target]))
            yield Candidate(Answer(offer.key), spared, f"to shield {target.name}")
