"""What every ability that is a class has, and what the actions among them share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from sim.engine.battle import Battle
from sim.engine.hooks import Hooks, Modifier, Tally
from sim.engine.offers import Offer, Option, Preview, barred
from sim.engine.parts import Model
from sim.engine.ranges import Range
from sim.engine.words import percent
from sim.systems.trench_crusade.hooks import Action, forbidden
from sim.systems.trench_crusade.odds import passes
from sim.systems.trench_crusade.rolls import dice_for, forecast, success_roll
from sim.systems.trench_crusade.traits import Ability
from sim.systems.trench_crusade.troops import soldier


class Procedure(ABC):
    ability: ClassVar[Ability]
    """A row brings it by naming this in its `rules`."""
    about: ClassVar[str]
    """For its card, and for the preview of an action."""
    reach: ClassVar[float] = 0.0
    """How far off its target may be, if that is limited."""

    @abstractmethod
    def install(self, hooks: Hooks) -> None: ...

    def had_by(self, model: Model) -> bool:
        return soldier(model).has(self.ability)

    def range_from(self, model: Model) -> Range | None:
        return Range(self.ability.title(), model.footprint, self.reach) if self.reach else None


class OwnAction(Procedure):
    """An action that only some models have. Each may try it once in an activation."""

    aimed: ClassVar[bool] = True
    """It picks a model."""
    why_none: ClassVar[str]
    """Why it is barred, when it has no option."""
    dice: ClassVar[int] = 0
    """Added to its Risky roll."""

    def install(self, hooks: Hooks) -> None:
        """One answer to `OwnActions` serves them all."""

    @abstractmethod
    def options(self, battle: Battle, model: Model) -> Iterable[Option[Action]]: ...

    def offers(self, battle: Battle, model: Model) -> list[Offer[Action]]:
        reason = "has tried" if model.has(self.ability) else forbidden(battle, model, "ability")
        offers: list[Offer[Action]] = [] if reason else list(self.options(battle, model))
        if not offers:
            offers.append(barred(self.ability, self.ability.title(), reason or self.why_none))
        for offer in offers:
            offer.range = self.range_from(model)
        return offers

    def preview(self, *lines: str) -> Preview:
        return Preview(f"{self.ability.title()}: {self.about}", lines)

    def risky_option(
        self, battle: Battle, model: Model, label: str, step: Action, target: str = ""
    ) -> Option[Action]:
        dice = self._dice(battle, model)
        return Option(
            f"{self.ability} {target}".strip(),
            label,
            step,
            hint=f"Risky, {percent(passes(dice.total))}",
            target=target or None,
            explain=partial(self.preview, *forecast(dice), "Risky: failing ends the activation"),
        )

    async def attempt(self, battle: Battle, model: Model, deed: str) -> Model | None:
        """Make its Risky roll. Gives the model, still to be recorded, if it passes."""
        dice = self._dice(battle, model)
        trying = model.marked(self.ability)
        roll = await success_roll(battle, trying, self.ability.title(), dice, risky=True)
        if roll.passed:
            return roll.model
        text = f"{model.name} fails to {deed}{roll.stop}"
        battle.record("ability", text, roll.model, side=model.side)
        return None

    def _dice(self, battle: Battle, model: Model) -> Tally:
        return dice_for(battle, model, [Modifier(self.ability.title(), self.dice)])
