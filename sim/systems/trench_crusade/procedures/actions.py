"""Actions that only some models have: aiming, blessing, treating and commanding."""

from collections.abc import Iterator
from functools import partial

from sim.engine.battle import Battle
from sim.engine.offers import Option
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.words import inches
from sim.systems.trench_crusade.activation import Summons
from sim.systems.trench_crusade.attacks import AIM_DICE
from sim.systems.trench_crusade.field import sight
from sim.systems.trench_crusade.hooks import Action
from sim.systems.trench_crusade.procedures.procedure import OwnAction
from sim.systems.trench_crusade.shooting import why_not_shoot
from sim.systems.trench_crusade.troops import (
    MOST_MARKERS,
    Ability,
    Mark,
    sheddable_blood,
    with_markers,
)


class TakeAim(OwnAction):
    ability = Ability.AIM
    about = f"+{AIM_DICE} dice to shoot"
    aimed = False
    why_none = "cannot shoot"
    dice = 2

    def options(self, battle: Battle, model: Model) -> Iterator[Option[Action]]:
        if not why_not_shoot(battle, model):
            yield self.risky_option(battle, model, "Aim", Aim(model.id))


@saved("trench-crusade.aim")
class Aim(Action):
    async def perform(self, battle: Battle, model: Model) -> None:
        if aimer := await TakeAim().attempt(battle, model, "steady its aim"):
            text = f"{model.name} takes aim."
            battle.record("ability", text, aimer.marked(Mark.AIMED), side=model.side)


class GiveBlessing(OwnAction):
    ability = Ability.BLESS
    reach = 6.0
    about = f"a Blessing within {inches(reach)}"
    why_none = f"nobody to bless within {inches(reach)}"

    def options(self, battle: Battle, model: Model) -> Iterator[Option[Action]]:
        for friend in battle.side(model.side):
            if model.within(self.reach, friend) and friend.count(Mark.BLESSING) < MOST_MARKERS:
                step = Bless(model.id, friend.id)
                yield self.risky_option(battle, model, f"Bless {friend.name}", step, friend.id)


@saved("trench-crusade.bless")
class Bless(Action):
    target: str

    async def perform(self, battle: Battle, model: Model) -> None:
        whom = "itself" if self.target == model.id else battle.models[self.target].name
        if cleric := await GiveBlessing().attempt(battle, model, f"bless {whom}"):
            parts = {self.target: battle.models[self.target], model.id: cleric}
            parts[self.target] = with_markers(parts[self.target], Mark.BLESSING, 1)
            text = f"{model.name} blesses {whom}."
            battle.record("ability", text, *parts.values(), side=model.side)


class Medic(OwnAction):
    ability = Ability.MEDIC
    reach = 1.0
    about = f"within {inches(reach)}, takes off 1 Blood or stands a friend up"
    why_none = f"nobody to treat within {inches(reach)}"

    def options(self, battle: Battle, model: Model) -> Iterator[Option[Action]]:
        for friend in battle.side(model.side):
            if not model.within(self.reach, friend):
                continue
            if sheddable_blood(friend):
                step = Treat(model.id, friend.id, stands=False)
                yield self.risky_option(battle, model, f"Bandage {friend.name}", step, friend.id)
            if friend.has(Mark.DOWN) and friend.id != model.id:
                step = Treat(model.id, friend.id, stands=True)
                offer = self.risky_option(battle, model, f"Help {friend.name} up", step, friend.id)
                offer.key += " up"
                yield offer


@saved("trench-crusade.treat")
class Treat(Action):
    target: str
    stands: bool

    async def perform(self, battle: Battle, model: Model) -> None:
        whom = "itself" if self.target == model.id else battle.models[self.target].name
        medic = await Medic().attempt(battle, model, f"treat {whom}")
        if not medic:
            return
        parts = {self.target: battle.models[self.target], model.id: medic}
        if self.stands:
            parts[self.target] = parts[self.target].without(Mark.DOWN)
            text = f"{model.name} helps {whom} up."
        else:
            parts[self.target] = with_markers(parts[self.target], Mark.BLOOD, -1)
            text = f"{model.name} bandages {whom}, which takes off 1 Blood."
        battle.record("ability", text, *parts.values(), side=model.side)


class OnMyCommand(OwnAction):
    ability = Ability.COMMAND
    about = "names the enemy that goes next"
    why_none = "no enemy in sight has yet to act"

    def options(self, battle: Battle, model: Model) -> Iterator[Option[Action]]:
        for enemy in battle.enemies(model.side):
            if not enemy.has(Mark.ACTIVATED) and sight(battle, model, enemy).seen:
                yield Option(
                    f"command {enemy.id}",
                    f"Command {enemy.name} to go next",
                    Command(model.id, enemy.id),
                    target=enemy.id,
                    explain=partial(self.preview, "No roll. It ends this activation"),
                )


@saved("trench-crusade.command")
class Command(Action):
    target: str

    async def perform(self, battle: Battle, model: Model) -> None:
        text = f"{model.name} forces {battle.models[self.target].name} to act next."
        done = model.without(Mark.ACTIVE)
        battle.record("ability", text, done, Summons(self.target), side=model.side)
