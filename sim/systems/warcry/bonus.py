"""The offers of moving, attacking and disengaging, and a bonus action out of turn."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option, barred
from sim.engine.parts import Model
from sim.engine.queries.rulings import Bars
from sim.engine.saved import saved
from sim.systems.warcry.attacks import attack_offers
from sim.systems.warcry.fighters import side_of
from sim.systems.warcry.measuring import foes
from sim.systems.warcry.moves import disengage_offer, move_offer
from sim.systems.warcry.talents import FIGHT, MELEE


def unless_barred(
    battle: Battle, model: Model, action: str, build: Callable[[], Iterable[Offer[Step]]]
) -> Iterable[Offer[Step]]:
    if reasons := battle.gather(Bars(model, action)):
        return [barred(action, action.capitalize(), reasons[0], aimed=action == "attack")]
    return build()


def action_offers(
    battle: Battle, model: Model, kinds: Sequence[str], reach: int = 0
) -> Iterator[Offer[Step]]:
    """`reach` is the most inches of a move, if an ability limits it."""
    if "move" in kinds:
        yield from unless_barred(battle, model, "move", lambda: [move_offer(battle, model, reach)])
    if "attack" in kinds or MELEE in kinds or (FIGHT in kinds and foes(battle, model)):
        melee = MELEE in kinds
        yield from unless_barred(
            battle, model, "attack", lambda: attack_offers(battle, model, melee)
        )
    if "disengage" in kinds:
        yield from unless_barred(
            battle, model, "disengage", lambda: [disengage_offer(battle, model)]
        )


@saved("warcry.friends-bonus")
class FriendsBonus(Step):
    model: str
    kinds: tuple[str, ...]
    reach: int = 0

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        offers: list[Offer[Step]] = []
        if model.on_table:
            offers += action_offers(battle, model, self.kinds, self.reach)
        if all(offer.barred for offer in offers):
            battle.record("ability", f"{model.name} has no use for it.", side=model.side)
            return
        step = await Decision[Step | None](
            side_of(model),
            "bonus",
            f"{model.name} has a bonus action",
            [Option("end", "Skip the bonus action", None, passes=True)],
            models=[model.id],
            menu=lambda id: offers if id == model.id else [],
        )
        if step:
            battle.then(step)
