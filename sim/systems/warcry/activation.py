"""The combat phase: the sides take turns to activate one fighter each."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee
from typing import ClassVar

import numpy as np

from sim.engine.alternating import choose_starter, next_to_go
from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.moments import Displaced
from sim.engine.offers import Offer, Option, barred
from sim.engine.parts import Model, Part
from sim.engine.queries.rulings import Actions
from sim.engine.saved import saved
from sim.engine.table.carrying import held_markers
from sim.engine.table.heights import spot_of, surfaces
from sim.engine.table.legality import objection
from sim.engine.turns import give_first_turn
from sim.engine.words import count
from sim.systems.warcry import boosts
from sim.systems.warcry.abilities import ability_offers
from sim.systems.warcry.bonus import action_offers, unless_barred
from sim.systems.warcry.deployment import floor_grid, nearest_footing
from sim.systems.warcry.fighters import Mark, side_of
from sim.systems.warcry.harm import Fall
from sim.systems.warcry.hooks import Action
from sim.systems.warcry.measuring import aloft, course_of, ladder_of
from sim.systems.warcry.state import Activation, Standings, carried
from sim.systems.warcry.tokens import Drop, laid
from sim.systems.warcry.using import AfterMove

ACTIONS = 2
SET_DOWN_WITHIN = 8.0
SET_DOWN_STEP = 0.25
"""A stranded fighter's new spot is sought this far off, on a grid of this size."""


def ready(battle: Battle, side: int) -> list[Model]:
    return [model for model in battle.side(side) if not model.has(Mark.DONE)]


def activation_of(battle: Battle, model: Model) -> Activation:
    """Its activation as it stands, or as it would begin."""
    if (state := battle.state(Activation)).model == model.id:
        return state
    if model.has(Mark.WAITING, Mark.REACTED):
        return Activation(model.id, ACTIONS - 1)
    return Activation(model.id, ACTIONS, may_wait=True)


def menu(battle: Battle, id: str) -> Iterator[Offer[Step]]:
    """Barred offers come last. Each is built only when it is looked at."""
    model = battle.models[id]
    active = battle.state(Activation).model
    if not model.on_table or model.has(Mark.DONE):
        yield barred("move", "Activate", "has activated" if model.on_table else "not on the table")
        return
    if active not in ("", id):
        yield barred("move", "Activate", f"{battle.models[active].name} is acting")
        return
    greyed = []
    for offer in _offers(battle, model, activation_of(battle, model)):
        if offer.barred:
            greyed.append(offer)
        else:
            yield offer
    yield from greyed


def _offers(battle: Battle, model: Model, state: Activation) -> Iterator[Offer[Step]]:
    if state.bonus:
        yield from action_offers(battle, model, state.bonus[0], state.bonus_reach)
        return
    if state.actions:
        yield from action_offers(battle, model, ("move", "attack", "disengage"))
        if token := carried(battle, model):
            yield Option("drop", f"Drop {token.name}", Drop(token.id, model.id))
        yield from battle.gather(Actions(model, "action"))
    if not state.used_ability:
        yield from unless_barred(battle, model, "ability", lambda: ability_offers(battle, model))
    if state.actions and state.may_wait:
        yield Option("wait", "Wait", Wait(model.id), hint="one action later")
    elif state.actions and not battle.state(Activation).model:
        yield Option("hold", "Do nothing", DoNothing(model.id))


def _begin(battle: Battle, state: Activation, step: Step) -> None:
    """Charge a chosen step to the activation, and run it."""
    if state.bonus:
        state = state.but(bonus=state.bonus[1:])
    elif isinstance(step, Action) and step.kind == "ability":
        state = state.but(used_ability=True)
    else:
        state = state.but(actions=state.actions - 1, may_wait=False)
    model = battle.models[state.model].without(Mark.WAITING)
    battle.note(f"{model.name} acts.", state, model)
    if isinstance(step, Action) and step.kind == "move" and boosts.marked_on(battle, model):
        battle.then(step, AfterMove(model.id), Continue())
    else:
        battle.then(step, Continue())


@saved("warcry.choose-starter")
class ChooseStarter(Step):
    async def run(self, battle: Battle) -> None:
        if (side := give_first_turn(battle)) is not None:
            battle.then(Activate(side))
            return
        leader = battle.state(Standings).initiative
        side = await choose_starter(leader)
        name = battle.scenario.side_name
        choice = "go first" if side == leader else f"let {name(side)} go first"
        text = f"{name(leader)} {choice}."
        battle.record("first-turn", text, battle.clock.but(first=side), side=leader)
        battle.then(Activate(side))


@saved("warcry.activate")
class Activate(Step):
    side: int
    only: str = ""

    async def run(self, battle: Battle) -> None:
        models = [model.id for model in ready(battle, self.side) if self.only in ("", model.id)]
        if not models:
            if (side := next_to_go(1 - self.side, partial(ready, battle))) is not None:
                battle.then(Activate(side))
            return
        prompt = "Activate a fighter: drag it, or click it"
        if self.only:
            prompt = f"Activate {battle.models[self.only].name}, who is inspired"

        def shown(id: str) -> Iterable[Offer[Step]]:
            if self.only not in ("", id):
                return [barred("move", "Activate", "another is inspired")]
            return menu(battle, id)

        step = await Decision(self.side, "activate", prompt, models=models, menu=shown)
        _begin(battle, activation_of(battle, battle.models[actor(step)]), step)


def actor(step: Step) -> str:
    """Every step that a fighter is offered names it as `model`."""
    return str(vars(step)["model"])


@saved("warcry.continue")
class Continue(Step):
    async def run(self, battle: Battle) -> None:
        state = battle.state(Activation)
        model = battle.models[state.model]
        if not state.bonus:
            model = _after_bonus_actions(battle, model)
        acting = model.on_table and not model.has(Mark.WAITING)
        offers, peek = tee(menu(battle, model.id) if acting else ())
        step = None
        if any(not offer.barred for offer in peek):
            label = "Skip the bonus action" if state.bonus else "End activation"
            step = await Decision[Step | None](
                side_of(model),
                "act",
                f"{model.name} has {_what_is_left(state)}",
                [Option("end", label, None, passes=True)],
                models=[model.id],
                menu=lambda id: offers if id == model.id else menu(battle, id),
            )
        if step:
            _begin(battle, state, step)
        elif state.bonus:
            battle.note("A bonus action goes unused.", state.but(bonus=state.bonus[1:]))
            battle.then(self)
        else:
            self._end(battle, state, model)

    def _end(self, battle: Battle, state: Activation, model: Model) -> None:
        battle.why = ""
        rested = boosts.ended(battle, model, boosts.for_one_activation)
        if model.on_table and not model.has(Mark.WAITING):
            rested = rested.without(Mark.REACTED).marked(Mark.DONE)
        battle.note(f"{model.name}'s activation ends.", rested, Activation())
        if model.on_table and aloft(battle, model) and not ladder_of(battle, model):
            battle.then(Fall(model.id))
        side = side_of(model)
        battle.then(Activate(side, state.inspired) if state.inspired else Activate(1 - side))


def _what_is_left(state: Activation) -> str:
    if state.bonus:
        return "a bonus action"
    return f"{count(state.actions, 'action')} left" if state.actions else "an ability left"


def _after_bonus_actions(battle: Battle, model: Model) -> Model:
    rested = boosts.ended(battle, model, lambda talent: talent.lasts == "bonus actions")
    if rested is not model:
        battle.note("The bonus actions are over.", rested)
    return rested


@saved("warcry.wait")
class Wait(Action):
    kind: ClassVar[str] = "wait"

    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        battle.record("wait", f"{model.name} waits.", model.marked(Mark.WAITING), side=model.side)


@saved("warcry.hold")
class DoNothing(Action):
    kind: ClassVar[str] = "wait"

    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        text = f"{model.name} holds its ground."
        battle.record("wait", text, model.marked(Mark.DONE), side=model.side)


@saved("warcry.forget-round")
class ForgetRound(Step):
    async def run(self, battle: Battle) -> None:
        rested: list[Part] = [
            boosts.ended(battle, model, lambda _: True).without(*Mark)
            for model in battle.models.values()
        ]
        if battle.state(boosts.Auras).raised:
            rested.append(boosts.Auras())
        battle.note("The round's actions are over.", *rested)


def stranded(battle: Battle) -> list[Model]:
    return [model for model in battle.on_table() if _is_stranded(battle, model)]


def _is_stranded(battle: Battle, model: Model) -> bool:
    """In mid-air, with nothing to hold."""
    return aloft(battle, model) and not course_of(battle, model).footing(spot_of(model)).clinging


async def after_displacement(battle: Battle, _: Displaced) -> None:
    """Whoever terrain or a referee leaves in mid-air or inside something is set down, unharmed."""
    for model in battle.on_table():
        if not _is_stranded(battle, model) and not objection(battle, model):
            continue
        below = [(*model.at, z) for z in surfaces(battle.terrain.values(), model.at) if z < model.z]
        floor = floor_grid(battle, model.at, SET_DOWN_WITHIN, SET_DOWN_STEP)
        spots = np.vstack((*below[::-1], floor))
        distances = np.hypot(*(spots[:, :2] - model.at).T)
        if placed := nearest_footing(battle, model, spots, distances):
            text = f"{model.name} is set down."
            battle.record("place", text, placed, *held_markers(battle, [placed]), side=model.side)
    for token in list(battle.markers.values()):
        lowered = token if token.carrier else laid(battle, token, token.at, token.z)
        if lowered.z < token.z:
            battle.record("token", f"{token.name} comes down.", lowered)
