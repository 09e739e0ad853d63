"""The choices that keywords bring: evading, where a blast scatters, and fireteams."""

from collections.abc import Iterator

from sim.engine.offers import Answer, Option
from sim.engine.parts import Model
from sim.engine.table.heights import spot_of
from sim.engine.table.moving import Move
from sim.geometry.plane import along, bearing_to
from sim.players.choice import Choice, best_first
from sim.players.games.trench_crusade.activation import Activation
from sim.players.games.trench_crusade.appraisal import Appraisal
from sim.players.games.trench_crusade.scene import Scene
from sim.players.games.trench_crusade.warbands import rated
from sim.players.view import View
from sim.systems.trench_crusade.armoury import Weapon
from sim.systems.trench_crusade.attacks import hit_of
from sim.systems.trench_crusade.mines import mines_on
from sim.systems.trench_crusade.procedures.fireteam import ready_partner
from sim.systems.trench_crusade.rolls import shaken
from sim.systems.trench_crusade.travel import danger_on
from sim.systems.trench_crusade.troops import soldier

SWERVES = 0, 30, -30, 60, -60, 90, -90
"""Degrees off the way straight back, in the order that an evasion tries them."""
ATTACKS = "shoot", "charge", "fight"


def evasions(view: View) -> Iterator[Choice]:
    """Straight away from the charger, who would strike first, unless it carries no weapon."""
    model = view.battle.models[view.decision.models[0]]
    charger = view.decision.about
    move = view.decision.open(model.id)[0]
    assert isinstance(move, Move) and isinstance(charger, Model)
    if not rated(soldier(charger)).blows:
        return
    away = bearing_to(charger.at, model.at)
    for swerve in SWERVES:
        for share in (0.999, 0.5):
            end = along(model.at, away + swerve, move.allowance * share)
            route = spot_of(model), (*end, model.z)
            if not danger_on(view.battle, model, route) and not mines_on(view.battle, model, route):
                yield Choice(move.answer(route), 0.0, "to spoil the charge")


def scatters(view: View) -> Iterator[Choice]:
    weapon = view.decision.about
    appraisal = Appraisal(view)
    assert isinstance(weapon, Weapon)
    hit = hit_of(weapon, False)
    for offer in view.decision.offers:
        assert isinstance(offer, Option)
        gain = 0.0
        for victim in offer.value:
            injuries = zip(hit.injury_odds(victim), appraisal.stake(victim), strict=True)
            harm = sum(chance * stake for chance, stake in injuries)
            gain += -harm if victim.side == view.side else harm
        yield Choice(Answer(offer.key), gain, "it does them most harm")


def joining(view: View, model: Model) -> Iterator[Choice]:
    """A pair acts together to attack twice running, if one of them can go first in safety."""
    partner = ready_partner(view.battle, model)
    if not partner or view.decision.passing or shaken(view.battle, view.side):
        return
    scene = Scene(view, view.side, thorough=False)
    lists = [Activation(scene, each).best() for each in (model, partner)]
    plans = [[answer for answer, _ in actions.steps] for actions in lists]
    both_attack = all(any(step.offer.startswith(ATTACKS) for step in plan) for plan in plans)
    both_may_stop = all(any(_may_stop(view, step) for step in plan) for plan in plans)
    if both_attack and not both_may_stop:
        yield Choice(Answer("fireteam", model.id), 0.0, "to attack twice running")


def together(view: View) -> Iterator[Choice]:
    """What may end both activations comes last."""
    scene = Scene(view, view.side, thorough=False)
    choices = []
    for id in view.decision.models:
        actions = Activation(scene, view.battle.models[id]).best()
        choices += [Choice(answer, actions.gain, why) for answer, why in actions.steps[:1]]
    yield from sorted(best_first(choices), key=lambda choice: _may_stop(view, choice.answer))


def _may_stop(view: View, answer: Answer) -> bool:
    profile = soldier(view.battle.models[answer.model or ""])
    verb, _, rest = answer.offer.partition(" ")
    if verb == "shoot":
        _, _, weapon = rest.partition(" ")
        rules = profile.weapon(weapon).rules
        return rules.reload or rules.risky
    if verb == "fight":
        return any(weapon.rules.risky for weapon in profile.hands)
    return verb in ("dash", "aim")
