"""Weapons that act out of turn, or leave something behind: a crossbow pistol, a whip, a net."""

from collections.abc import Iterator

from sim.engine.battle import Battle, Step
from sim.engine.hooks import Hooks
from sim.engine.moments import TurnEnded
from sim.engine.queries.rulings import Bars
from sim.engine.saved import saved
from sim.systems.mordheim.aiming import missile_of, point_blank, why_not_ready
from sim.systems.mordheim.fights import first_round, opponents
from sim.systems.mordheim.hooks import BrawlBegan, EarlyBlows
from sim.systems.mordheim.melee import attack, charger_of
from sim.systems.mordheim.procedures.procedure import Procedure
from sim.systems.mordheim.shooting import roll_shot
from sim.systems.mordheim.warriors import DOWN, Mark, can_strike, standing, warrior


class CrossbowPistol(Procedure):
    """It serves any weapon that sets `opening-shot`."""

    def install(self, hooks: Hooks) -> None:
        hooks.on(BrawlBegan, self.shoot)

    async def shoot(self, battle: Battle, moment: BrawlBegan) -> None:
        for model in battle.models.values():
            if model.id not in moment.models or not can_strike(model):
                continue
            for missile in warrior(model).missiles:
                if missile.opening_shot and first_round(battle, model):
                    battle.then(OpeningShot(model.id, missile.name))


@saved("mordheim.opening-shot")
class OpeningShot(Step):
    """At the first of its opponents that is standing, before any blows."""

    model: str
    missile: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        foes = [foe for foe in opponents(battle, model) if not foe.has(*DOWN)]
        missile = missile_of(warrior(model), self.missile)
        if not foes or not standing(model) or why_not_ready(model, missile):
            return
        shot = point_blank(battle, model, foes[0], missile)
        if shot.need <= 6:
            battle.explain(f"Its {missile.name} has one shot before the first blows.")
            await roll_shot(battle, shot)


class SteelWhip(Procedure):
    """It serves any weapon that sets `whipcrack`."""

    def install(self, hooks: Hooks) -> None:
        hooks.answer(EarlyBlows, self.crack)

    def crack(self, battle: Battle, query: EarlyBlows) -> Iterator[Step]:
        model = query.model
        if warrior(model).hands.whip and (charger := charger_of(battle, model)):
            yield Whipcrack(model.id, charger.id)


@saved("mordheim.whipcrack")
class Whipcrack(Step):
    """The one early blow of a whip at a charger."""

    model: str
    target: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        target = battle.models[self.target]
        whip = warrior(model).hands.whip
        if whip and can_strike(model) and standing(target):
            battle.explain(f"Its {whip.name} has one early blow at a charger.")
            await attack(battle, model, target, [whip])


class Net(Procedure):
    """What follows once a weapon that `entangles` has caught its target."""

    def install(self, hooks: Hooks) -> None:
        hooks.answer(Bars, self.bar)
        hooks.on(TurnEnded, self.cut_free)

    def bar(self, battle: Battle, query: Bars) -> Iterator[str]:
        if Mark.NETTED in query.model.marks:
            yield "caught in a net"

    async def cut_free(self, battle: Battle, moment: TurnEnded) -> None:
        """A wild creature's turn falls somewhere in the round, so it is held until that is over."""
        for model in battle.on_table():
            if Mark.NETTED in model.marks:
                left = 0 if model.side == moment.side else model.count(Mark.NETTED) - 1
                battle.note(f"{model.name} works at the net.", model.marked(Mark.NETTED, left))
