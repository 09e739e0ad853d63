"""Warcry's fighters as a plan sees them, and the answer to each of its questions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sim.engine.battle import Battle
from sim.engine.history import Intended
from sim.engine.offers import Answer
from sim.engine.parts import RESERVE, Model
from sim.engine.queries.rulings import DeployZone
from sim.engine.table.falling import Landings
from sim.geometry.plane import between
from sim.players.choice import Choice, best_first
from sim.players.games.warcry import initiative, placing
from sim.players.games.warcry.activating import ActionSequence, ActivationSearch, activation_order
from sim.players.games.warcry.evaluator import Evaluator
from sim.players.games.warcry.foresight import considered
from sim.players.games.warcry.grouping import regroupings
from sim.players.games.warcry.profiles import rated
from sim.players.games.warcry.reacting import reactions
from sim.players.placing import redeployments
from sim.players.units import Unit
from sim.players.view import Tactics, View
from sim.systems.warcry.activation import ACTIONS
from sim.systems.warcry.deployment import deployment_point
from sim.systems.warcry.fighters import fighter
from sim.systems.warcry.outcomes import Blast, OutcomeOption
from sim.systems.warcry.state import Activation
from sim.systems.warcry.system import RESERVES

STAND_OFF = 0.8
"""The share of its longest range at which a fighter likes to stand."""


class WarcryTactics(Tactics):
    weights = "warcry"
    deploying = ("deploy",)
    acting = ("activate",)
    weighty = ("wake-objective", "initiative")
    whole_turns = False

    def strength(self, model: Model) -> float:
        return rated(fighter(model))[0]

    def units(self, battle: Battle, side: int) -> Sequence[Unit]:
        """One who is still to deploy is taken to stand in the middle of its post."""
        found = []
        for model in battle.force(side):
            if not model.on_table and model.where != RESERVE:
                continue
            profile = fighter(model)
            if model.where == RESERVE or battle.clock.phase == RESERVES:
                spot = deployment_point(battle, side, profile.group)
                if model.where == RESERVE or spot.round == battle.clock.round:
                    model = model.moved(between(*spot.ends, 0.5))
            strength, blows, fire = rated(profile)
            found.append(Unit(model, 1, strength, ACTIONS * profile.move, blows, fire))
        return found

    def stand_off(self, battle: Battle, model: Model) -> float:
        return STAND_OFF * max(weapon.range for weapon in fighter(model).weapons)

    def health(self, battle: Battle, model: Model) -> float:
        return 0.5 + 0.5 * model.wounds / fighter(model).wounds

    def choices(self, view: View) -> Iterable[Choice]:
        return _choices(view, thorough=False)

    def candidates(self, view: View) -> Iterable[Choice]:
        return _choices(view, thorough=True)


def _choices(view: View, thorough: bool) -> Iterable[Choice]:
    about = view.decision.about
    evaluator = Evaluator(view, thorough, glance=view.decision.key == "react")
    match view.decision.key:
        case "activate" | "act" | "slip" | "bonus":
            return _activation(view, thorough)
        case "react":
            return best_first(reactions(evaluator))
        case "deploy" if view.battle.gather(DeployZone(view.side)):
            return redeployments(view)
        case "deploy":
            return _in_turn(view, placing.deployments(view))
        case "form-groups" | "regroup":
            return _in_turn(view, regroupings(view))
        case "wild-dice":
            return best_first(initiative.wild_dice(evaluator))
        case "wake-objective":
            return best_first(initiative.waking(evaluator))
        case "initiative":
            return best_first(initiative.starter(evaluator))
        case "place-objective" | "place-treasure" | "drop-treasure":
            return placing.tokens(evaluator)
        case "pick-up":
            return _in_turn(view, [(Answer(view.decision.offers[0].key), "it scores")], afresh=True)
    if isinstance(about, Landings):
        return best_first(placing.landings(evaluator, about))
    if isinstance(about, Blast):
        return placing.blasts(evaluator, about)
    return best_first(_ventures(evaluator))


def _in_turn(view: View, steps: Iterable[Intended], afresh: bool = False) -> Iterator[Choice]:
    """Answers that are planned all at once, so that nothing is done and then undone."""
    left = view.intent.then
    if afresh or not left:
        left = tuple(steps)
    for n, (answer, reason) in enumerate(left, 1):
        yield Choice(answer, 0.0, reason, replace(view.intent, then=left[n:]))


def _activation(view: View, thorough: bool) -> Iterator[Choice]:
    """It goes on as it meant to, for as long as that is legal."""
    state = view.battle.state(Activation)
    if view.decision.key == "act" and view.intent.then and not (thorough and _attacked(view)):
        yield ActionSequence(0.0, list(view.intent.then)).choice(view)
    spent = view.decision.key == "act" and not state.actions and not state.bonus
    evaluator = Evaluator(view, thorough, glance=spent)
    if thorough:
        yield from considered(evaluator)
        return
    priorities = activation_order(evaluator)
    model = view.battle.models[max(priorities, key=priorities.__getitem__)]
    for sequence in ActivationSearch(evaluator, model).sequences():
        yield sequence.choice(view)


def _attacked(view: View) -> bool:
    """Dice have been rolled since it made its plan."""
    return bool(view.battle.state(Activation).damaged)


def _ventures(evaluator: Evaluator) -> Iterator[Choice]:
    for offer in evaluator.view.decision.open():
        if isinstance(offer, OutcomeOption):
            yield Choice(Answer(offer.key), evaluator.worth(offer.outcomes), "it does us most good")
