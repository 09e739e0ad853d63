"""How the computer plays Mordheim. Scores are in average models won or lost."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.moments import Actions
from sim.engine.offers import Answer, Move, Option
from sim.engine.parts import CASUALTY, Model
from sim.engine.queries.advice import Advice, Candidate, Goal, Goals, Prospects, Worth
from sim.engine.table.scouting import aim_of, apart, pull, spots
from sim.engine.table.walking import ground_for, nearest
from sim.geometry.crossings import lengths_inside
from sim.geometry.plane import EPS, Floats
from sim.systems.mordheim import charges
from sim.systems.mordheim.approach import approach
from sim.systems.mordheim.checks import chance_to_pass, pace
from sim.systems.mordheim.endings import losses, rout_point
from sim.systems.mordheim.fights import engaged, opponents
from sim.systems.mordheim.hooks import Hindrances
from sim.systems.mordheim.movement import chargers, why_not_move
from sim.systems.mordheim.odds import chance_in_melee
from sim.systems.mordheim.options import options
from sim.systems.mordheim.psychology import fears
from sim.systems.mordheim.shooting import Aim, aims, why_not_shoot
from sim.systems.mordheim.sight import WOODS, sight, why_not_hide
from sim.systems.mordheim.warriors import DOWN, Mark, standing, warrior
from sim.systems.mordheim.wilderness import RESCUE_REACH

GOOD_ODDS = 0.04
"""The least that a charge must be worth."""
HURRY = 0.4
"""What a fight costs a model that is on its way to a goal of worth 1."""
CAUGHT, SLOWED = 0.1, 0.05
"""What it costs such a model to end within reach of a charge, and too near to run."""
FELLED = 0.65
"""The share of a model that an unsaved last wound takes: a third go out, and many are finished."""


def advise(battle: Battle, query: Advice) -> Iterator[Candidate]:
    decision = query.decision
    match decision.key:
        case "move" | "charge":
            yield from _movement(battle, decision)
        case "shoot":
            yield from _shots(battle, battle.models[decision.models[0]])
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
    """Every loss counts alike towards a rout, so heroes are worth only a little more."""
    if model.side is None:
        return 0.15
    return 0.8 + min(warrior(model).cost, 120) / 150 + 0.3 * model.leader


def _damage(attacker: Model, victim: Model, charging: bool = False) -> float:
    if victim.has(Mark.STUNNED):
        return worth(victim)
    fallen = victim.has(Mark.KNOCKED_DOWN)
    chance = chance_in_melee(warrior(attacker), warrior(victim), charging, fallen)
    return chance * worth(victim) * (1 if fallen else FELLED / max(1, victim.wounds))


def _exchange(charger: Model, target: Model, helpers: int = 0) -> float:
    """What the charger gains by striking first, less the answer if the target still stands."""
    gain = _damage(charger, target, charging=True)
    if not standing(target):
        return gain
    felled = chance_in_melee(warrior(charger), warrior(target), True, False) * (target.wounds <= 1)
    return gain * (1 + 0.3 * helpers) - (1 - felled) * _damage(target, charger) / (1 + helpers)


def _movement(battle: Battle, decision: Decision[Any]) -> Iterator[Candidate]:
    if decision.about and (found := list(_charges(battle, decision))):
        yield from found
        return
    free = [battle.models[id] for id in decision.models] if decision.key == "move" else []
    # Those who stay put are not marked as having moved, so they are passed over each time.
    for model in free:
        found = [] if why_not_move(battle, model) else _moves(battle, decision, model)
        if not found and _should_hide(battle, model):
            found = [Candidate(Answer("hide", model.id), 0.1, "out of the enemy's aim")]
        if found:
            yield from found
            return


def _charges(battle: Battle, decision: Decision[Any]) -> Iterator[Candidate]:
    """The best two charges that would arrive. Routes are dear, so they are looked at last."""
    scored = [
        (score, model, target, why)
        for model in chargers(battle, decision.side)
        for score, target, why in _quarry(battle, model)
        if score > GOOD_ODDS
    ]
    found = 0
    for score, model, target, why in sorted(scored, key=lambda row: -round(row[0], 9)):
        if _arrives(battle, model, target):
            yield Candidate(Answer(f"charge {target.id}", model.id), score, why)
            if (found := found + 1) == 2:
                return


def _arrives(battle: Battle, model: Model, target: Model) -> bool:
    reach = 2 * pace(battle, model)
    start, end = model.footprint.tape_to(target.footprint)
    straight = np.array([model.at]), np.array([model.at]) + np.subtract(end, start)
    if ground_for(battle, model, reach, ()).effort(*straight)[0] > reach + 0.5:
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
    for target in charges.targets(battle, model):
        helpers = sum(standing(foe) for foe in opponents(battle, target))
        score = _exchange(model, target, helpers)
        why = "to outnumber it" if helpers else "the odds are good"
        if target.has(*DOWN):
            score, why = score * 0.2**helpers, "to finish it off"
        elif standing(target) and not helpers:
            threat = 0.5 * max(0.0, _exchange(target, model))
            if score < GOOD_ODDS:
                why = "better than being charged"
            if any(g.reach and g.place.within(g.reach + 5, target.footprint) for g in goals):
                threat, why = threat + 0.15, why if score > GOOD_ODDS else "to hold it up"
            score += threat
        elif helpers > 2:
            score *= 0.6 ** (helpers - 2)  # It will most likely have fallen by then.
        if not sight(battle, model, target).seen:
            score *= 0.5 + 0.5 * chance_to_pass(battle, model, "i")
        if fears(model, target):
            score *= chance_to_pass(battle, model, "ld")
        yield score - delay, target, why


def _goals(battle: Battle, model: Model) -> Sequence[Goal]:
    for friend in battle.side(model.side):
        if friend.has(Mark.STUCK) and model.within(RESCUE_REACH + 3, friend):
            return [Goal(friend.footprint, 2, f"to pull {friend.name} out", RESCUE_REACH)]
    if goals := battle.gather(Goals(model)):
        return goals
    enemy = nearest(model, battle.enemies(model.side))
    return [Goal(enemy.footprint, 1, "to close with the enemy", 2)] if enemy else []


def _moves(battle: Battle, decision: Decision[Any], model: Model) -> list[Candidate]:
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
    ends = np.vstack(([model.at], spots(moves[-1], aim_of(goals[0], model.at), allowances)))
    each = (len(ends) - 1) // len(moves)
    scores = pull(battle, model, goals, ends) - _danger(battle, model, ends, hurry)
    scores[0] += 0.02  # Shuffling about for nothing is no plan.
    if not why_not_shoot(battle, model):
        scores[0] += _best_shot(battle, model)
        for row in np.argsort(-scores[1 : 1 + each], kind="stable")[:1] + 1:
            scores[row] += _best_shot(battle, model.moved(tuple(ends[row])).marked(Mark.MOVED))
    found: list[Candidate] = []
    for row in np.argsort(-scores.round(9), kind="stable").tolist():
        if row == 0 or len(found) == 3:
            break
        x, y = ends[row].tolist()
        answer = Answer(moves[(row - 1) // each].key, model.id, ((x, y),))
        if found or decision.allows(answer):
            found.append(Candidate(answer, float(scores[row] - scores[0]), goals[0].reason))
    return found


def _danger(battle: Battle, model: Model, ends: Floats, hurry: float) -> Floats:
    """What each end risks: charges next turn, bogs on the way, and standing on a friend."""
    friends = [other for other in battle.side(model.side) if other.id != model.id]
    radius = model.footprint.radius
    danger: Floats = np.where((apart(ends, friends) < radius + 0.02).any(axis=1), 100.0, 0.0)
    danger[0] = 0
    threats = [e for e in battle.enemies(model.side) if standing(e) and model.within(26, e)]
    if threats := [enemy for enemy in threats if not engaged(battle, enemy)]:
        reach = np.array([2.0 * warrior(enemy).stats.m for enemy in threats])
        harm = np.array([max(0.02, _exchange(enemy, model)) for enemy in threats])
        gaps = apart(ends, threats) - radius
        # Nobody charges what is deep among trees, or behind them, from further than he can hear.
        woods = [p.shape for p in battle.pieces(*WOODS) if p.shape.near(model.at, 20)]
        close = gaps <= reach
        rows, columns = np.nonzero(close & (gaps > options(battle).blind_charge))
        if len(rows):
            eyes = np.array([enemy.at for enemy in threats])[columns]
            close[rows, columns] = lengths_inside(woods, ends[rows], eyes).sum(axis=1) < 2 * radius
        # One that stands among friends shares the enemy's attention.
        company = (apart(ends, friends) < 4).sum(axis=1)
        exposed = close * harm
        danger += np.minimum(exposed.sum(axis=1), 2 * exposed.max(axis=1)) / (2 + 0.8 * company)
        # One in a hurry minds being held up: by a fight, or by an enemy too near to let it run.
        danger += hurry * CAUGHT * np.minimum(close.sum(axis=1), 3) / 3
        danger += hurry * SLOWED * (gaps.min(axis=1) <= options(battle).no_running_within + 2)
    near = [h for h in battle.gather(Hindrances(model)) if h.outline.near(model.at, 14)]
    if near:
        starts = np.broadcast_to(np.array(model.at), ends.shape)
        wading = lengths_inside([hindrance.outline for hindrance in near], starts, ends) > EPS
        danger += wading @ np.array([0 if h.outline.holds(model.at) else h.risk for h in near])
    return danger


def _shot_worth(battle: Battle, shot: Aim) -> float:
    share = 0.35 if shot.target.has(*DOWN) else FELLED / max(1, shot.target.wounds)
    return shot.chance(battle) * share * worth(shot.target)


def _best_shot(battle: Battle, model: Model) -> float:
    shot = next(aims(battle, model), None)
    return _shot_worth(battle, shot) if shot else 0.0


def _should_hide(battle: Battle, model: Model) -> bool:
    hunted = any(model.within(14, enemy) for enemy in battle.enemies(model.side))
    if not hunted or why_not_hide(battle, model):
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
        score = sum(_damage(model, foe) for foe in foes if foe.id not in stunned) / len(foes)
        yield Candidate(Answer(offer.key), score + sum(stunned.values()), "the likeliest to fall")


def _interceptions(battle: Battle, decision: Decision[Any]) -> Iterator[Candidate]:
    assert isinstance(decision.about, tuple)
    charger, target = (battle.models[id] for id in decision.about)
    feared = _exchange(charger, target, len(opponents(battle, target)))
    yield Candidate(Answer("decline"), 0.02)
    for offer in decision.open():
        if isinstance(offer, Option) and offer.target:
            spared = feared - _exchange(charger, battle.models[offer.target])
            yield Candidate(Answer(offer.key), spared, f"to shield {target.name}")
