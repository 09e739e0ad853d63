"""The Fight action, and the free blows at a model that retreats."""

from collections.abc import Sequence
from functools import partial

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option, barred
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.systems.trench_crusade.attacks import Attack, resolve
from sim.systems.trench_crusade.field import foes_of, sight
from sim.systems.trench_crusade.hooks import Action, forbidden
from sim.systems.trench_crusade.troops import Mark, side_of, soldier, standing


def why_not_fight(battle: Battle, model: Model) -> str:
    if not soldier(model).hands:
        return "no melee weapon"
    if model.has(Mark.FOUGHT):
        return "has fought"
    if model.has(Mark.FIRED_NO_ASSAULT):
        return "not after shooting"
    return forbidden(battle, model, "fight")


def blows(battle: Battle, model: Model, off_hand: bool = False) -> list[Attack]:
    """One at each enemy that it could strike with the weapon in that hand."""
    weapon = soldier(model).in_hand(off_hand)
    if not weapon:
        return []
    foes = [foe for foe in foes_of(battle, model) if sight(battle, model, foe).seen]
    return [Attack(model, foe, weapon, melee=True, off_hand=off_hand) for foe in foes]


def offers(battle: Battle, model: Model) -> Sequence[Offer[Action]]:
    reason = why_not_fight(battle, model)
    found = [] if reason else [_offer(battle, blow) for blow in blows(battle, model)]
    return found or [barred("fight", "Fight", reason or 'no enemy within 1"')]


def _offer(battle: Battle, blow: Attack, struck: int = 0) -> Option[Action]:
    second = () if blow.off_hand else soldier(blow.attacker).hands[1:]
    return Option(
        f"fight {blow.target.id}",
        f"Fight {blow.target.name}",
        Fight(blow.attacker.id, blow.target.id, blow.off_hand, struck),
        hint=blow.hint(battle),
        target=blow.target.id,
        explain=partial(blow.preview, battle, *(f"Then its {w.name}, off-hand" for w in second)),
    )


@saved("trench-crusade.fight")
class Fight(Action):
    """One blow. `struck` counts those that its weapon has struck already, with CLEAVE."""

    target: str
    off_hand: bool = False
    struck: int = 0

    async def perform(self, battle: Battle, model: Model) -> None:
        weapon = soldier(model).in_hand(self.off_hand)
        assert weapon
        target = battle.models[self.target]
        if target.on_table:
            fighter = model.marked(Mark.FOUGHT)
            await resolve(battle, Attack(fighter, target, weapon, True, self.off_hand))
        if self.struck + 1 < weapon.cleave:
            battle.then(Cleave(self.model, self.off_hand, self.struck + 1))
        elif not self.off_hand:
            battle.then(OffHand(self.model))


@saved("trench-crusade.cleave")
class Cleave(Action):
    off_hand: bool
    struck: int

    async def perform(self, battle: Battle, model: Model) -> None:
        if model.has(Mark.DIVED):
            model = model.without(Mark.DIVED)
            battle.note("A dive helps only the first blow.", model)
        await _strike_again(battle, model, self.off_hand, self.struck)


@saved("trench-crusade.off-hand")
class OffHand(Action):
    async def perform(self, battle: Battle, model: Model) -> None:
        await _strike_again(battle, model, off_hand=True)


async def _strike_again(battle: Battle, model: Model, off_hand: bool, struck: int = 0) -> None:
    if more := blows(battle, model, off_hand):
        prompt = f"Choose whom {model.name} strikes with its {more[0].weapon.name}"
        choices = [_offer(battle, blow, struck) for blow in more]
        step = await Decision(side_of(model), "off-hand", prompt, choices, about=more, repeats=True)
        battle.then(step)


def parting_blows(battle: Battle, model: Model) -> list[Attack]:
    """One from each enemy that could strike a model as it retreats."""
    return [
        Attack(foe, model, soldier(foe).hands[0], melee=True)
        for foe in foes_of(battle, model)
        if soldier(foe).hands
        and not forbidden(battle, foe, "fight")
        and sight(battle, foe, model).seen
    ]


async def break_away(battle: Battle, id: str) -> bool:
    """Roll the free blows, which nobody would decline, and say whether it may still go."""
    for blow in parting_blows(battle, battle.models[id]):
        if (target := battle.models[id]).on_table:
            await resolve(battle, Attack(blow.attacker, target, blow.weapon, melee=True))
    return standing(battle.models[id])
