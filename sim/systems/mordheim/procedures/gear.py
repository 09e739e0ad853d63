"""Gear that acts at a set moment of the turn: healing herbs and the war horn."""

from collections.abc import Iterator, Sequence

from sim.engine.battle import Battle, Step
from sim.engine.hooks import Hooks, Modifier
from sim.engine.moments import TurnBegan
from sim.engine.offers import Offer, Option
from sim.engine.parts import Model
from sim.engine.queries.rulings import Actions
from sim.engine.saved import saved
from sim.systems.mordheim.endings import must_test_for_rout
from sim.systems.mordheim.fights import engaged
from sim.systems.mordheim.hooks import RecoveryBegan, StatChange
from sim.systems.mordheim.procedures.procedure import Procedure
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.spent import has_left, spend
from sim.systems.mordheim.warriors import Mark, standing, warrior


class HealingHerbs(Procedure):
    key = Trait.HEALS

    def install(self, hooks: Hooks) -> None:
        hooks.on(RecoveryBegan, self.heal)

    async def heal(self, battle: Battle, moment: RecoveryBegan) -> None:
        for model in filter(self.had_by, battle.side(moment.side)):
            profile = warrior(model)
            # One Wound is no better than none, so a warrior who has only one is left as he is.
            hurt = max(1, model.wounds) < profile.stats.w
            if hurt and not engaged(battle, model) and not model.has(Mark.STUNNED):
                cure = profile.abilities.source(self.key)
                text = f"{model.name} regains its Wounds, by its {cure}."
                battle.record("heal", text, model.but(wounds=profile.stats.w), side=model.side)


class WarHorn(Procedure):
    key = Trait.HORN

    def install(self, hooks: Hooks) -> None:
        hooks.on(TurnBegan, self.sound_before_a_rout_test)
        hooks.answer(Actions, self.offer)
        hooks.answer(StatChange, self.raise_leadership)

    async def sound_before_a_rout_test(self, battle: Battle, moment: TurnBegan) -> None:
        if moment.side is None or not must_test_for_rout(battle, moment.side):
            return
        for model in battle.side(moment.side):
            if self._can_sound(battle, model):
                await SoundHorn(model.id).run(battle)
                return

    def offer(self, battle: Battle, query: Actions) -> Iterator[Offer[Step]]:
        model = query.model
        if self._can_sound(battle, model) and not model.has(Mark.ROUSED):
            yield Option("horn", "Sound the war horn", SoundHorn(model.id), hint="+1 Ld this turn")

    def raise_leadership(self, battle: Battle, query: StatChange) -> Sequence[Modifier]:
        if query.stat == "ld" and Mark.ROUSED in query.model.marks:
            return [Modifier("war horn", 1)]
        return ()

    def _can_sound(self, battle: Battle, model: Model) -> bool:
        return has_left(battle, model, self.key) and standing(model)


@saved("mordheim.sound-horn")
class SoundHorn(Step):
    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        spend(battle, model, Trait.HORN)
        roused = [friend.marked(Mark.ROUSED) for friend in battle.side(model.side)]
        text = f"{model.name} sounds the war horn: +1 Leadership this turn."
        battle.record("horn", text, *roused, side=model.side)
