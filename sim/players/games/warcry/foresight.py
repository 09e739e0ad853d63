"""For `strong`: several fighters, several ways for each to act, and a full count after each."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sim.engine.parts import CASUALTY, Model
from sim.engine.table.heights import stood
from sim.players.choice import Choice, best_first
from sim.players.games.warcry.activating import ActionSequence, ActivationSearch, activation_order
from sim.players.games.warcry.evaluator import Evaluator
from sim.players.games.warcry.fighter_arrays import chance_to_fall
from sim.players.view import View
from sim.systems.warcry.fighters import Mark
from sim.systems.warcry.state import Activation


def considered(evaluator: Evaluator) -> list[Choice]:
    weights = evaluator.weights
    priorities = activation_order(evaluator)
    models = sorted(priorities, key=priorities.__getitem__, reverse=True)[: round(weights.fighters)]
    before = standing(evaluator)
    choices = []
    for id in models:
        search = ActivationSearch(evaluator, evaluator.view.battle.models[id])
        sequences = list(_recounted(search))
        best = max(sequences, key=lambda sequence: sequence.gain)
        order = priorities[id]
        if len(models) > 1:
            order += weights.seizing * (_after(search, best) - before)
        for sequence in sequences:
            choice = sequence.choice(evaluator.view)
            choice.score += order - best.gain
            choices.append(choice)
    return best_first(choices)


def _recounted(search: ActivationSearch) -> Iterator[ActionSequence]:
    """A survey leaves out how the others, on both sides, would shift to meet a move."""
    sequences = [*search.sequences(), *search.alternatives(round(search.weights.courses))]
    if not search.actions or len(sequences) < 2 or not search.weights.recounting:
        yield from sequences
        return
    resting = _after(search, ActionSequence())
    for sequence in sequences:
        surveyed = search.survey.counted(sequence.row) + (
            sequence.attacks.gain if sequence.attacks else 0
        )
        error = _after(search, sequence) - resting - surveyed
        yield replace(sequence, gain=sequence.gain + search.weights.recounting * error)


def _after(search: ActivationSearch, sequence: ActionSequence) -> float:
    """Our lead after a sequence, over two cases: its target falls, or takes the mean damage."""
    model = search.model.without(Mark.WAITING, Mark.REACTED).marked(Mark.DONE)
    if sequence.row:
        model = stood(model, search.ways.spot(sequence.row))
    if not (attacks := sequence.attacks):
        return _imagined(search.view, model)
    blow = attacks.blow
    target = attacks.aim.target
    mean, falls = blow.mean_and_kill(target.wounds, attacks.count)
    worth = 0.0
    if falls:
        worth += falls * _imagined(search.view, model, target.but(where=CASUALTY))
    if falls < 1:
        wounded = target.but(wounds=(target.wounds - mean) / (1 - falls))
        worth += (1 - falls) * _imagined(search.view, model, wounded)
    return worth


def _imagined(view: View, *models: Model) -> float:
    battle = view.battle.copy()
    battle.note("", Activation(), *models)
    return standing(Evaluator(replace(view, battle=battle), thorough=True))


def standing(evaluator: Evaluator) -> float:
    """Our lead, in the points to come and in what will be left of the fighters."""
    fighters = evaluator.fighters
    peril = (
        fighters.perils + fighters.next_perils
        if evaluator.view.rounds_left > 1
        else fighters.perils
    )
    health = fighters.wounds / fighters.profiles.wounds * np.maximum(1 - peril, 0)
    left = evaluator.wounding * health + (1 - evaluator.wounding) * (1 - chance_to_fall(peril))
    lasting = (fighters.signs * fighters.present * left).dot(fighters.worths)
    return evaluator.contest.lead + evaluator.weights.material * float(lasting)
