"""FIRETEAM: two models that may activate as one."""

from collections.abc import Iterator

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.hooks import Hooks
from sim.engine.offers import Offer, Option, barred
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.words import listed
from sim.systems.trench_crusade.activation import actions, begin_activation, end_activation
from sim.systems.trench_crusade.hooks import JointActivation, JointActivations
from sim.systems.trench_crusade.procedures.procedure import Procedure
from sim.systems.trench_crusade.traits import Ability
from sim.systems.trench_crusade.troops import Mark, acting, side_of, soldier


class Fireteam(Procedure):
    ability = Ability.FIRETEAM
    about = "it may activate together with its partner"

    def install(self, hooks: Hooks) -> None:
        hooks.answer(JointActivations, self.offer)

    def offer(self, battle: Battle, query: JointActivations) -> Iterator[Offer[Step]]:
        if partner := ready_partner(battle, query.model):
            step = Join(query.model.id, partner.id)
            hint = "if either's activation ends, both do"
            yield Option("fireteam", f"Activate with {partner.name}", step, hint=hint)


def partner_of(battle: Battle, model: Model) -> Model | None:
    """Those with the keyword pair off in the order of their roster."""
    if not soldier(model).has(Ability.FIRETEAM):
        return None
    members = [each for each in battle.force(model.side) if soldier(each).has(Ability.FIRETEAM)]
    for first, second in zip(members[::2], members[1::2], strict=False):
        if model.id == first.id:
            return second
        if model.id == second.id:
            return first
    return None


def ready_partner(battle: Battle, model: Model) -> Model | None:
    """The one that could activate with it."""
    partner = partner_of(battle, model)
    return partner if partner and partner.on_table and not partner.has(Mark.ACTIVATED) else None


@saved("trench-crusade.join")
class Join(JointActivation):
    """The second of a fireteam is activated."""

    partner: str

    def next_step(self) -> Step:
        return ActTogether((self.model, self.partner))

    async def perform(self, battle: Battle, model: Model) -> None:
        partner = battle.models[self.partner]
        text = f"{model.name} and {partner.name} act as a fireteam."
        battle.record("ability", text, side=model.side)
        await begin_activation(battle, partner)


@saved("trench-crusade.act-together")
class ActTogether(Step):
    """A fireteam's next action, or the end of both activations."""

    models: tuple[str, str]

    async def run(self, battle: Battle) -> None:
        pair = [battle.models[id] for id in self.models]
        if all(map(acting, pair)) and (step := await self._ask(battle, pair)):
            battle.then(step, self)
            return
        for id in self.models:
            await end_activation(battle, id)

    async def _ask(self, battle: Battle, pair: list[Model]) -> Step | None:
        able = [model for model in pair if not next(actions(battle, model)).barred]
        if not able:
            return None
        busy: list[Offer[Step]] = [barred("activate", "Activate", "a fireteam is acting")]
        end: Option[Step | None] = Option("end", "End both activations", None, passes=True)
        return await Decision(
            side_of(pair[0]),
            "activate",
            f"{listed([model.name for model in able], 'or')} may take an action",
            [end],
            models=[model.id for model in able],
            about=self,
            menu=lambda id: actions(battle, battle.models[id]) if id in self.models else busy,
        )
