"""Frenzy: it must charge, and fears nothing near the enemy. Its row doubles its Attacks."""

from collections.abc import Iterator
from dataclasses import replace

from sim.engine.battle import Battle, Step
from sim.engine.hooks import Hooks
from sim.systems.mordheim.checks import full_tilt
from sim.systems.mordheim.hooks import Compulsory, Floored, IgnoresPsychology
from sim.systems.mordheim.procedures.compulsion import MustCharge, nearest_in_reach
from sim.systems.mordheim.procedures.procedure import Procedure
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.warriors import warrior


class Frenzy(Procedure):
    key = Trait.FRENZY

    def install(self, hooks: Hooks) -> None:
        hooks.answer(Compulsory, self.must_charge)
        hooks.answer(IgnoresPsychology, self.ignore_psychology)
        hooks.on(Floored, self.end)

    def must_charge(self, battle: Battle, query: Compulsory) -> Iterator[Step]:
        for model in filter(self.had_by, battle.side(query.side)):
            if nearest_in_reach(battle, model):
                yield MustCharge(model.id, "is frenzied")

    def ignore_psychology(self, battle: Battle, query: IgnoresPsychology) -> Iterator[str]:
        """While an enemy is within its charge."""
        model = query.model
        if not self.had_by(model):
            return
        if query.charge or model.near(full_tilt(battle, model), battle.enemies(model.side)):
            yield "frenzy"

    async def end(self, battle: Battle, moment: Floored) -> None:
        model = battle.models[moment.model]
        if self.had_by(model):
            profile = warrior(model)
            calm = model.but(profile=replace(profile, lost=(*profile.lost, Trait.FRENZY)))
            battle.record("frenzy", f"{model.name} loses its frenzy.", calm, side=model.side)
