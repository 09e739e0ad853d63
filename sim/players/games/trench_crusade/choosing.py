"""A side's go: which model acts, and the next step of what it set out to do."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from sim.engine.battle import Battle
from sim.engine.goals import Leave
from sim.engine.history import Intended
from sim.engine.offers import Answer
from sim.engine.parts import Model
from sim.players import jobs
from sim.players.choice import Choice, best_first
from sim.players.games.trench_crusade.abilities import AIMED_ACTIONS, ability_choices
from sim.players.games.trench_crusade.activation import ActionList, Activation
from sim.players.games.trench_crusade.keywords import joining
from sim.players.games.trench_crusade.scene import Scene
from sim.players.view import View
from sim.systems.trench_crusade.field import foes_of
from sim.systems.trench_crusade.troops import Mark, soldier, standing

MOST_COMPARED = 12
"""The models whose whole activations a thorough player compares."""
DONE_BY = {
    "move": Mark.MOVED,
    "retreat": Mark.MOVED,
    "charge": Mark.MOVED,
    "dash": Mark.DASHED,
    "fight": Mark.FOUGHT,
    "aim": "aim",
}
"""The mark that shows that each kind of step has been taken."""


def next_actions(view: View) -> Iterator[Choice]:
    """The most urgent model thinks its activation out once, and again only if things change."""
    battle = view.battle
    ids = view.decision.models
    model = battle.models[ids[0]]
    scene = None
    if len(ids) > 1:
        scene = Scene(view, view.side, thorough=False)
        urgency = urgencies(scene)
        model = battle.models[max(ids, key=urgency.__getitem__)]
    yield from _scenario_actions(view, model)
    yield from joining(view, model)
    steps = _steps_left(view, model)
    if steps:
        answer, why = steps[0]
        # An action of its own may be worth more than a Dash, and either may end the activation.
        if answer.offer != "dash" or not _has_aimed_action(model):
            yield Choice(answer, 0, why)
    if steps is None or steps:  # It thinks again, if that step is passed over or refused.
        scene = scene or Scene(view, view.side, thorough=False)
        yield from _first_steps(scene, model, Activation(scene, model).best())
    yield from _last_actions(view, model, scene)


def compared_actions(view: View) -> list[Choice]:
    """Each model's whole activation is thought out, and thought out afresh after every action."""
    scene = Scene(view, view.side, thorough=True)
    urgency = urgencies(scene)
    ids = sorted(view.decision.models, key=lambda id: -urgency[id])
    found = []
    for model in (view.battle.models[id] for id in ids[:MOST_COMPARED]):
        actions = Activation(scene, model).best()
        steps = _first_steps(scene, model, actions)
        choices = chain(
            _scenario_actions(view, model),
            joining(view, model),
            steps,
            _last_actions(view, model, scene),
        )
        score = urgency[model.id] + view.weights.gain_first * actions.gain
        legal = (choice for choice in choices if view.decision.allows(choice.answer))
        found += [replace(choice, score=score) for choice in islice(legal, 1)]
    return best_first(found)


def _first_steps(scene: Scene, model: Model, actions: ActionList) -> Iterator[Choice]:
    if not actions.steps:
        return
    first, why = actions.steps[0]
    if first.offer == "dash" and _has_aimed_action(model):
        abilities = best_first(ability_choices(scene, model))
        yield from (ability for ability in abilities if ability.score > actions.gain)
    intent = replace(scene.view.intent, then=tuple(actions.steps))
    yield Choice(first, actions.gain, why, intent)


def _has_aimed_action(model: Model) -> bool:
    """That it has yet to try."""
    return any(rule in AIMED_ACTIONS and not model.has(rule) for rule in soldier(model).rules)


def urgencies(scene: Scene) -> dict[str, float]:
    """How much each of ours has to lose by waiting."""
    warbands = scene.warbands
    weights = scene.weights
    ours = scene.warbands.ours
    attacks = scene.outgoing(scene.present, warbands.footings[ours]).max(axis=1, initial=0)
    errands = np.add(scene.contest.pulls, scene.holds.roles)[ours]
    threats = scene.threats.dot(warbands.waiting[warbands.theirs]) / scene.stakes[ours, 0]
    at_risk = (1 - np.exp(-threats)) * (attacks + errands)
    if warbands.last_round:
        urgency = weights.last_attack_first * attacks - weights.last_errand_last * errands
    else:
        urgency = weights.attack_first * attacks + weights.errand_first * errands
    urgency += weights.at_risk_first * at_risk - weights.strong_last * warbands.strengths[ours]
    return dict(zip(warbands.index, urgency.round(9).tolist(), strict=False))


def _scenario_actions(view: View, model: Model) -> Iterator[Choice]:
    yield from view.recommended(model)
    verb, id = view.job(model)
    if verb != jobs.REACH:
        return
    for goal in view.goals:
        if isinstance(goal, Leave) and goal.id == id:
            yield Choice(Answer(goal.offer, model.id), view.prize(goal), f"to leave by {goal.name}")


def _steps_left(view: View, model: Model) -> list[Intended] | None:
    """What it has still to do of what it meant to. None if it must think again."""
    steps = view.intent.then
    battle = view.battle
    if not model.has(Mark.ACTIVE) or not steps or steps[0][0].model != model.id:
        return None
    left = []
    felled = False
    for answer, why in steps:
        verb, _, rest = answer.offer.partition(" ")
        id, _, weapon = rest.partition(" ")
        if verb == "shoot":
            done = model.count(Mark.SHOTS) >= soldier(model).weapon(weapon).actions
            felled = model.has(Mark.SHOTS) and not standing(battle.models[id])
            if felled and not done:
                return None
        elif verb in DONE_BY:
            done = model.has(DONE_BY[verb])
        else:  # It meant to pick a marker up.
            done = id not in battle.markers or battle.markers[id].carrier == model.id
        if not done:
            left.append((answer, why))
    if model.has(Mark.FOUGHT) and _may_still_go(battle, model):
        return None
    if felled and _is_near_a_loose_marker(battle, model):
        return None  # It may have felled the marker's guard, or its carrier.
    return left


def _may_still_go(battle: Battle, model: Model) -> bool:
    """A Dash is no way out of melee."""
    if not model.has(Mark.MOVED):
        return True
    return not model.has(Mark.DASHED) and not foes_of(battle, model)


def _is_near_a_loose_marker(battle: Battle, model: Model) -> bool:
    loose = (marker for marker in battle.markers.values() if not marker.carrier)
    return any(model.footprint.within(soldier(model).movement, it.footprint) for it in loose)


def _last_actions(view: View, model: Model, scene: Scene | None) -> Iterator[Choice]:
    if _has_aimed_action(model):
        yield from best_first(ability_choices(scene or Scene(view, view.side, False), model))
    if not view.decision.passing:
        yield Choice(Answer("wait", model.id), 0, "it can do no better")
