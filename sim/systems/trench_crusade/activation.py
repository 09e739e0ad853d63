"""A turn: initiative, then one model from each side in turn until all have acted, then morale."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from sim.engine.alternating import choose_starter, next_to_go
from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import roll_off
from sim.engine.moments import Displaced
from sim.engine.offers import Offer, Option, barred
from sim.engine.parts import Model, Part
from sim.engine.queries.rulings import Actions
from sim.engine.saved import saved
from sim.engine.table.walking import standing_in
from sim.engine.turns import BeginPhase, give_first_turn
from sim.systems.trench_crusade import charges, melee, movement, shooting
from sim.systems.trench_crusade.field import DANGEROUS
from sim.systems.trench_crusade.hooks import (
    Action,
    ActivationBegan,
    ActivationEnded,
    Citation,
    JointActivation,
    JointActivations,
    OwnActions,
)
from sim.systems.trench_crusade.morale import MoraleCheck, check_wipeout
from sim.systems.trench_crusade.travel import roll_for_danger
from sim.systems.trench_crusade.troops import (
    FOR_ONE_TURN,
    Mark,
    acting,
    rested,
    side_of,
    standing,
)

PHASES = INITIATIVE, ACTIVATION, MORALE = "Initiative", "Activation", "Morale"


@saved("trench-crusade.summons")
class Summons(Part):
    """The model that must be activated next, if any."""

    model: str = ""


def readied(model: Model) -> Model:
    """A model as it is once activated: one that was Down has stood up."""
    return model.without(Mark.DOWN).marked(Mark.STOOD) if model.has(Mark.DOWN) else model


def actions(battle: Battle, model: Model) -> Iterator[Offer[Step]]:
    """All that a model could do next in its activation, and then why it cannot do the rest."""
    barred_ones = []
    for offer in _offers(battle, readied(model)):
        if offer.barred:
            barred_ones.append(offer)
        else:
            yield offer
    yield from barred_ones


def _offers(battle: Battle, model: Model) -> Iterator[Offer[Step]]:
    """Buttons lead, since whatever is aimed at a model can be reached by clicking it.

    Shots and charges are slow to work out, so each waits until it is looked for.
    """
    yield from battle.gather(Actions(model, "activation"))
    yield from movement.offers(battle, model)
    yield from shooting.lobs(battle, model)
    yield from battle.gather(OwnActions(model, aimed=False))
    yield from melee.offers(battle, model)
    yield from shooting.offers(battle, model)
    yield from charges.offers(battle, model)
    yield from battle.gather(OwnActions(model, aimed=True))


def _actions_like(battle: Battle, id: str, key: str) -> Iterable[Offer[Step]] | None:
    """The computer names the action that it wants, and the others need not be worked out."""
    model = readied(battle.models[id])
    match key.split(" ")[:2]:
        case ["move" | "dash" | "retreat"]:
            return movement.offers(battle, model)
        case ["fight", _]:
            return melee.offers(battle, model)
        case ["shoot", target] if target in battle.models:
            return shooting.offers(battle, model, target)
        case ["charge", target] if target in battle.models:
            return charges.offers(battle, model, target)
    return None


def waiting(battle: Battle, side: int) -> list[Model]:
    return [model for model in battle.side(side) if not model.has(Mark.ACTIVATED)]


@saved("trench-crusade.initiative")
class Initiative(Step):
    async def run(self, battle: Battle) -> None:
        up = [len([model for model in battle.side(side) if standing(model)]) for side in (0, 1)]
        battle.explain("The side with fewer models standing has it, and a tie is rolled off.")
        if up[0] == up[1]:
            holder = await roll_off("initiative")
            why = "win the roll-off for the initiative"
        else:
            holder = up.index(min(up))
            why = f"have the initiative, with {min(up)} standing against {max(up)}"
        battle.record(
            "initiative",
            f"{battle.scenario.side_name(holder)} {why}.",
            side=holder,
            rules=_first_turn(battle),
        )
        battle.then(ChooseFirst(holder))


def _first_turn(battle: Battle) -> list[str]:
    return battle.gather(Citation("first-turn")) if battle.clock.round == 1 else []


@saved("trench-crusade.choose-first")
class ChooseFirst(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        if (first := give_first_turn(battle)) is None:
            first = await choose_starter(self.side)
            battle.record(
                "first-turn",
                f"{battle.scenario.side_name(first)} activate first.",
                battle.clock.but(first=first),
                side=self.side,
                rules=_first_turn(battle),
            )
        # The initiative orders simultaneous checks, and would always have the enemy's first.
        checks = MoraleCheck(1 - self.side), MoraleCheck(self.side)
        battle.then(BeginPhase(ACTIVATION), NextGo(first), BeginPhase(MORALE), *checks, Refresh())


@saved("trench-crusade.next-go")
class NextGo(Step):
    """The go passes to `side`, or stays with its enemy if it has nobody left to activate."""

    side: int

    async def run(self, battle: Battle) -> None:
        side = next_to_go(self.side, partial(waiting, battle))
        battle.note("The go passes.", battle.clock.but(side=side))
        if side is not None:
            battle.then(Activate(side), NextGo(1 - side))


@saved("trench-crusade.activate")
class Activate(Step):
    """A side's go. A model's first action is also the choice of that model."""

    side: int

    async def run(self, battle: Battle) -> None:
        if not (ready := waiting(battle, self.side)):
            return
        summoned = [model for model in ready if model.id == battle.state(Summons).model]
        prompt = f"Activate a model: {len(ready)} to go. Drag it, or select it for its actions"
        if summoned:
            prompt = f"The enemy's command makes {summoned[0].name} go next"
        ids = [model.id for model in summoned or ready]
        menu = partial(self._menu, battle, ids)
        part = partial(_actions_like, battle)
        action = await Decision(
            self.side, "activate", prompt, models=ids, menu=menu, menu_part=part
        )
        assert isinstance(action, Action)
        await begin_activation(battle, battle.models[action.model])
        if isinstance(action, JointActivation):
            battle.then(action, action.next_step())
        else:
            battle.then(action, Act(action.model))

    def _menu(self, battle: Battle, ready: Sequence[str], id: str) -> Iterable[Offer[Step]]:
        model = battle.models[id]
        if id not in ready:
            reason = "has acted this turn" if model.has(Mark.ACTIVATED) else "not its go"
            return [barred("activate", "Activate", reason)]
        label = "Just stand up" if model.has(Mark.DOWN) else "Do nothing"
        joint = battle.gather(JointActivations(model))
        return chain(joint, actions(battle, model), [Option("wait", label, Wait(id))])


async def begin_activation(battle: Battle, model: Model) -> None:
    active = readied(model).marked(Mark.ACTIVE)
    if model.has(Mark.DOWN):
        why = battle.why  # The reason is for the action to come.
        battle.why = ""
        battle.record("stand", f"{model.name} stands up.", active, Summons(), side=model.side)
        battle.why = why
    else:
        battle.note(f"{model.name} is activated.", active, Summons())
    await battle.fire(ActivationBegan(model.id))
    if piece := standing_in(battle.pieces(*DANGEROUS), model):
        await roll_for_danger(battle, battle.models[model.id], piece)


async def end_activation(battle: Battle, id: str) -> None:
    battle.why = ""
    model = battle.models[id]
    if model.on_table:
        battle.note(f"{model.name} has acted.", rested(model).marked(Mark.ACTIVATED))
    if standing(model):
        await battle.fire(ActivationEnded(id))


@saved("trench-crusade.wait")
class Wait(Action):
    async def perform(self, battle: Battle, model: Model) -> None:
        text = f"{model.name} holds its ground."
        battle.record("wait", text, model.without(Mark.ACTIVE), side=model.side)


@saved("trench-crusade.act")
class Act(Step):
    """The active model's next action, or the end of its activation."""

    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if acting(model) and (step := await self._ask(battle, model)):
            battle.then(step, self)
            return
        await end_activation(battle, self.model)

    async def _ask(self, battle: Battle, model: Model) -> Step | None:
        may_dash = not movement.why_not_go(battle, model, "dash")
        if not may_dash and next(actions(battle, model)).barred:  # The barred ones come last.
            return None
        busy: list[Offer[Step]] = [barred("activate", "Activate", f"{model.name} is acting")]
        end: Option[Step | None] = Option("end", "End activation", None, passes=True)
        return await Decision(
            side_of(model),
            "activate",  # The same key, so that handing it over hands over the whole activation.
            f"{model.name} may take another action",
            [end],
            models=[model.id],
            menu=lambda id: actions(battle, model) if id == model.id else busy,
            menu_part=partial(_actions_like, battle),
        )


@saved("trench-crusade.refresh")
class Refresh(Step):
    async def run(self, battle: Battle) -> None:
        fresh = (model.without(*FOR_ONE_TURN) for model in battle.models.values())
        battle.note("The turn's activations are over.", *fresh)


async def after_displacement(battle: Battle, _: Displaced) -> None:
    """Melee is only a distance here, so there is no fight to end; but a referee may end a side."""
    await check_wipeout(battle)
