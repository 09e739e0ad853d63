"""Puppet Master: moving another model, friend or enemy."""

from collections.abc import Iterator
from functools import partial

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.dice import Roll
from sim.engine.offers import Option
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.table.arriving import why_not_stand
from sim.engine.table.heights import stood
from sim.engine.table.moving import Move
from sim.engine.table.walking import berths, course_for
from sim.engine.words import inches
from sim.geometry.legs import Route
from sim.systems.trench_crusade.falls import gait_of
from sim.systems.trench_crusade.field import MELEE, foes_of, sight
from sim.systems.trench_crusade.hooks import Action
from sim.systems.trench_crusade.melee import break_away
from sim.systems.trench_crusade.procedures.procedure import OwnAction
from sim.systems.trench_crusade.traits import Ability
from sim.systems.trench_crusade.travel import travel, warnings
from sim.systems.trench_crusade.troops import side_of, standing


class PuppetMaster(OwnAction):
    ability = Ability.PUPPET_MASTER
    reach = 12.0
    about = f'moves a model within {inches(reach)} by D6"'
    why_none = f"nobody standing in sight within {inches(reach)}"

    def options(self, battle: Battle, model: Model) -> Iterator[Option[Action]]:
        for other in battle.on_table():
            free = other.id != model.id and standing(other)
            if free and model.within(self.reach, other) and sight(battle, model, other).seen:
                step = Puppet(model.id, other.id)
                yield self.risky_option(battle, model, f"Puppet {other.name}", step, other.id)


@saved("trench-crusade.puppet")
class Puppet(Action):
    target: str

    async def perform(self, battle: Battle, model: Model) -> None:
        puppet = battle.models[self.target]
        priest = await PuppetMaster().attempt(battle, model, f"seize {puppet.name}")
        if priest:
            far = await Roll("inches", side=model.side)
            text = f'{model.name} seizes {puppet.name}, and may move it {far}".'
            battle.record("ability", text, priest, side=model.side)
            battle.then(MovePuppet(self.model, self.target, far))


@saved("trench-crusade.pull-strings")
class MovePuppet(Action):
    target: str
    far: int

    async def perform(self, battle: Battle, model: Model) -> None:
        puppet = battle.models[self.target]
        if not standing(puppet):
            return

        def why_not(route: Route) -> str | None:
            if len(route) > 2:
                return "A puppet goes in one straight line"
            return why_not_stand(battle, stood(puppet, route[-1]))

        enemies = berths(puppet, battle.enemies(puppet.side), self.far)
        pull: Move[Route | None] = Move(
            "pull",
            f"Move {puppet.name} {inches(self.far)}",
            puppet,
            self.far,
            partial(course_for, battle, puppet, gait_of(puppet, climbing=False), self.far, enemies),
            why_not,
            lambda route: route,
            hint="drag",
            warnings=partial(warnings, battle, puppet),
        )
        route = await Decision(
            side_of(model),
            "pull-strings",
            f"Drag {puppet.name} up to {inches(self.far)} in a straight line",
            [Option("leave", "Leave it", None, passes=True)],
            models=[puppet.id],
            menu=lambda id: [pull] if id == puppet.id else [],
        )
        if not route:
            return
        moved = stood(puppet, route[-1])
        retreats = any(not moved.within(MELEE, foe) for foe in foes_of(battle, puppet))
        if not retreats or await break_away(battle, puppet.id):
            await travel(battle, battle.models[puppet.id], route, "move", "is jerked")
