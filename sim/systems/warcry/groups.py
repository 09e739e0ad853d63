"""Attacker and defender, and dividing each warband into its three battle groups."""

from dataclasses import replace

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import roll_off
from sim.engine.offers import Offer, Option
from sim.engine.parts import RESERVE, Model
from sim.engine.saved import saved
from sim.engine.words import listed
from sim.systems.warcry.deployment import Arrive, deployment_point, members
from sim.systems.warcry.fighters import Group, fighter
from sim.systems.warcry.state import Standings


@saved("warcry.take-sides")
class TakeSides(Step):
    async def run(self, battle: Battle) -> None:
        winner = await roll_off("attacker or defender")
        offers = [
            Option("defend", "Defend", 1 - winner, hint="deploy second", passes=True),
            Option("attack", "Attack", winner, hint="deploy first"),
        ]
        attacker = await Decision(
            winner, "take-sides", "You win the roll-off: choose a role", offers
        )
        name = battle.scenario.side_name
        text = f"{name(winner)} choose to {'attack' if attacker == winner else 'defend'}."
        battle.record("sides", text, Standings(attacker, attacker), side=winner)
        battle.then(FormGroups(1 - attacker), FormGroups(attacker))
        battle.then(*(Arrive(side, group) for group in Group for side in (attacker, 1 - attacker)))


def _joined(model: Model, group: Group) -> Model:
    return model.but(profile=replace(fighter(model), group=group))


@saved("warcry.form-groups")
class FormGroups(Step):
    """The roster's groups stand unless the player changes them, a fighter at a time."""

    side: int

    async def run(self, battle: Battle) -> None:
        groups = {
            group: [model for model in members(battle, self.side, group) if model.where == RESERVE]
            for group in Group
        }
        if not any(groups.values()):
            return
        titles = {group: deployment_point(battle, self.side, group).title(group) for group in Group}
        offers: list[Offer[Model | None]] = [
            Option(model.id, model.name, model, hint=titles[group])
            for group, models in groups.items()
            for model in models
        ]
        offers.append(Option("keep", "Keep these groups", None, passes=True))
        prompt = "Your battle groups. Click a fighter to put it in another"
        if model := await Decision(self.side, "form-groups", prompt, offers):
            await self._regroup(battle, model, groups, titles)
            battle.then(self)
            return
        late_groups = [
            group for group in Group if deployment_point(battle, self.side, group).round > 1
        ]
        late = [model.name for group in late_groups for model in groups[group]]
        name = battle.scenario.side_name(self.side)
        text = f"{name} form their groups, and hold back {listed(late) or 'nobody'}."
        battle.record("groups", text, side=self.side)

    async def _regroup(
        self,
        battle: Battle,
        model: Model,
        groups: dict[Group, list[Model]],
        titles: dict[Group, str],
    ) -> None:
        """Sizes must stay as even as they can be, so it joins only a smaller group outright."""
        own = fighter(model).group
        offers: list[Offer[tuple[Model, ...]]] = []
        for group, others in groups.items():
            if group == own:
                continue
            moved = _joined(model, group)
            if len(others) < len(groups[own]):
                offers.append(Option(group.lower(), f"Join the {group}", (moved,)))
            offers += [
                Option(other.id, other.name, (moved, _joined(other, own)), hint=titles[group])
                for other in others
            ]
        offers.append(Option("stay", f"Stay in the {own}", (), passes=True))
        prompt = f"With whom does {model.name} change places?"
        if changed := await Decision(self.side, "regroup", prompt, offers):
            text = listed([f"{m.name} joins the {fighter(m).group}" for m in changed])
            battle.record("groups", f"{text}.", *changed, side=self.side)
