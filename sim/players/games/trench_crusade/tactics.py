"""Trench Crusade's soldiers as a plan sees them, and the answer to each of its questions."""

from collections.abc import Iterable, Iterator, Sequence

from sim.engine.battle import Battle
from sim.engine.offers import Answer
from sim.engine.parts import RESERVE, Model
from sim.geometry.gaits import Gait
from sim.players.choice import Choice, best_first
from sim.players.games.trench_crusade.abilities import puppet_moves
from sim.players.games.trench_crusade.appraisal import Appraisal
from sim.players.games.trench_crusade.attacks import attack_worth, spending
from sim.players.games.trench_crusade.choosing import compared_actions, next_actions
from sim.players.games.trench_crusade.deploying import deployments
from sim.players.games.trench_crusade.keywords import evasions, scatters, together
from sim.players.games.trench_crusade.putting_down import put_downs
from sim.players.games.trench_crusade.scene import Scene
from sim.players.games.trench_crusade.warbands import rated
from sim.players.placing import redeployments
from sim.players.units import Unit
from sim.players.view import Tactics, View
from sim.systems.trench_crusade.falls import gait_of
from sim.systems.trench_crusade.hooks import PuttingDown
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.procedures.fireteam import ActTogether
from sim.systems.trench_crusade.rolls import MarkerChoice
from sim.systems.trench_crusade.troops import Mark, soldier


class TrenchCrusade(Tactics):
    weights = "trench-crusade"
    deploying = ("deploy-one", "deploy")
    acting = ("activate",)
    whole_turns = False

    def strength(self, model: Model) -> float:
        return rated(soldier(model)).strength

    def units(self, battle: Battle, side: int) -> Sequence[Unit]:
        found = []
        for model in battle.force(side):
            if model.on_table or model.where == RESERVE:
                strength, blows, fire = rated(soldier(model))
                pace = soldier(model).movement * (1 + passes(0))  # With its chance of a Dash.
                found.append(Unit(model, 1, strength, pace, blows, fire))
        return found

    def stand_off(self, battle: Battle, model: Model) -> float:
        return self.gun(model) / 2  # Any further is long range.

    def gait(self, model: Model) -> Gait:
        return gait_of(model)

    def gun(self, model: Model) -> float:
        return max((gun.range for gun in soldier(model).guns), default=0.0)

    def health(self, battle: Battle, model: Model) -> float:
        return 0.7 if model.has(Mark.DOWN) else 1.0

    def choices(self, view: View) -> Iterable[Choice]:
        return _choices(view, thorough=False)

    def candidates(self, view: View) -> Iterable[Choice]:
        return _choices(view, thorough=True)

    def effort(self, view: View) -> float:
        """Its dice swing too much for playouts to judge a model's go, until the end is in sight."""
        return super().effort(view) if view.rounds_left == 1 else 0.0


def _choices(view: View, thorough: bool) -> Iterable[Choice]:
    about = view.decision.about
    if isinstance(about, MarkerChoice):
        return best_first(spending(_appraisal(view, thorough), about))
    if isinstance(about, PuttingDown):
        return put_downs(Scene(view, view.side, thorough), about)
    if isinstance(about, ActTogether):
        return together(view)
    match view.decision.key:
        case "evade":
            return evasions(view)
        case "scatter":
            return best_first(scatters(view))
        case "activate":
            return compared_actions(view) if thorough else next_actions(view)
        case "burst" | "off-hand":
            return best_first(_follow_ups(_appraisal(view, thorough)))
        case "deploy-one":
            return deployments(view)
        case "deploy":
            return redeployments(view)
        case "pull-strings":
            return puppet_moves(view, thorough)
        case "stray":
            return best_first(_strays(view))
        case "initiative":
            return _initiative(view)
    return ()


def _appraisal(view: View, thorough: bool) -> Appraisal:
    return Scene(view, view.side, thorough) if thorough else Appraisal(view)


def _follow_ups(scene: Appraisal) -> Iterator[Choice]:
    decision = scene.view.decision
    assert isinstance(decision.about, list)
    for offer, attack in zip(decision.offers, decision.about, strict=False):
        why = scene.why_attack(attack.target)
        yield Choice(Answer(offer.key), attack_worth(scene, attack), why)
    if decision.passing:
        yield Choice(Answer(decision.passing.key))


def _strays(view: View) -> Iterator[Choice]:
    for offer in view.decision.open():
        yield Choice(Answer(offer.key), -view.worth(view.battle.models[offer.key]))


def _initiative(view: View) -> Iterator[Choice]:
    if view.rounds_left == 1 and view.weights.last_word > 1:
        yield Choice(Answer("second"), 0, "to have the last word")
    if view.battle.clock.round == 1 and view.weights.first_word < 1:
        yield Choice(Answer("second"), 0, "to have the last word")
    yield Choice(Answer("first"), 0, "to strike first")
