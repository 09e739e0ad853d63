"""The keywords and abilities that are procedures. Each is one class on the hooks."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.hooks import Hooks
from sim.engine.offers import Offer
from sim.systems.trench_crusade.hooks import Action, ActivationBegan, OwnActions
from sim.systems.trench_crusade.procedures import regenerate
from sim.systems.trench_crusade.procedures.actions import GiveBlessing, Medic, OnMyCommand, TakeAim
from sim.systems.trench_crusade.procedures.fireteam import Fireteam
from sim.systems.trench_crusade.procedures.infiltrator import Infiltrator
from sim.systems.trench_crusade.procedures.procedure import OwnAction, Procedure
from sim.systems.trench_crusade.procedures.puppet_master import PuppetMaster
from sim.systems.trench_crusade.procedures.skirmisher import Skirmisher
from sim.systems.trench_crusade.traits import Ability
from sim.systems.trench_crusade.troops import soldier

PROCEDURES: dict[Ability, Procedure] = {
    procedure.ability: procedure
    for procedure in (
        Infiltrator(),
        Skirmisher(),
        Fireteam(),
        TakeAim(),
        GiveBlessing(),
        Medic(),
        OnMyCommand(),
        PuppetMaster(),
    )
}


def install(hooks: Hooks) -> None:
    for procedure in PROCEDURES.values():
        procedure.install(hooks)
    hooks.answer(OwnActions, _own_actions)
    hooks.on(ActivationBegan, regenerate.shed_blood)


def _own_actions(battle: Battle, query: OwnActions) -> Iterator[Offer[Action]]:
    """In the order that the model's roster gives them."""
    for ability in soldier(query.model).rules:
        procedure = PROCEDURES[ability]
        if isinstance(procedure, OwnAction) and procedure.aimed == query.aimed:
            yield from procedure.offers(battle, query.model)
