"""Blessings, puppets and commands, which come at the end of an activation."""

from collections.abc import Iterator

import numpy as np

from sim.engine.offers import Answer
from sim.engine.parts import Model
from sim.engine.table.moving import Move
from sim.players.choice import Choice
from sim.players.games.trench_crusade.scene import Scene
from sim.players.games.trench_crusade.survey import Survey
from sim.players.view import View
from sim.systems.trench_crusade.hooks import OwnActions
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.procedures.actions import Bless, Command, Treat
from sim.systems.trench_crusade.procedures.puppet_master import Puppet
from sim.systems.trench_crusade.rolls import dice_for
from sim.systems.trench_crusade.troops import Ability

AIMED_ACTIONS = Ability.BLESS, Ability.COMMAND, Ability.PUPPET_MASTER, Ability.MEDIC

LAST_RESORT = 1e-3
"""The most that a command is worth. It ends the activation, so anything else goes first."""


def ability_choices(scene: Scene, model: Model) -> Iterator[Choice]:
    for offer in scene.view.battle.gather(OwnActions(model, aimed=True)):
        step = getattr(offer, "value", None)
        if isinstance(step, Bless | Command | Puppet | Treat):
            worth, reason = _worth_of(scene, model, step)
            if worth > 0:
                yield Choice(Answer(offer.key, model.id), float(worth), reason)


def _worth_of(
    scene: Scene, model: Model, step: Bless | Command | Puppet | Treat
) -> tuple[float, str]:
    """With the reason for it."""
    warbands = scene.warbands
    n = warbands.index[step.target]
    mission = scene.holds.roles[n] + scene.contest.errands[n] + scene.contest.wards[n]
    odds = passes(dice_for(scene.view.battle, model).total)
    if isinstance(step, Bless):
        return odds * scene.weights.blessing * (scene.worths[n] + mission), "it has most to lose"
    if isinstance(step, Treat):
        _, down, blood = scene.stake(warbands.models[n])
        return odds * (down if step.stands else blood), "it is hurt"
    if isinstance(step, Puppet):
        if warbands.in_melee[n]:
            return 0.0, ""
        worth = odds * scene.weights.puppet * (mission + scene.worths[n] / 10)
        return worth, "to set it back" if warbands.teams[n] else "to move it on"
    worth = LAST_RESORT / (1 + warbands.strengths[n] + mission + warbands.down[n])
    return worth, "to delay their better models"


def puppet_moves(view: View, thorough: bool) -> Iterator[Choice]:
    """A friend goes where it would wish to, and an enemy where it would least."""
    puppet = view.battle.models[view.decision.models[0]]
    move = view.decision.open(puppet.id)[0]
    assert isinstance(move, Move) and puppet.side is not None
    survey = Survey(Scene(view, puppet.side, thorough), puppet, 1, move.allowance)
    carried = survey.carried is not None
    worths = survey.loads[0].worths if carried else survey.worths
    friend = puppet.side == view.side
    gains = (worths - worths[0]) * (1 if friend else -1) * survey.open
    for row in np.argsort(-gains.round(9), kind="stable").tolist():
        if gains[row] <= 0:
            return
        reason = "away from where it wants to be"
        if friend:
            reason = "to carry its marker on" if carried else survey.reason(row)
        answer = move.answer(survey.ends.route(0, row))
        yield Choice(answer, float(gains[row]), reason)
