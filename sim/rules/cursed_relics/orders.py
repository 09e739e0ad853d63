"""Secret orders: our own three, of which each side draws one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from sim.engine.battle import Battle, Step
from sim.engine.dice import chance
from sim.engine.parts import CASUALTY, Model, Part
from sim.engine.saved import saved
from sim.engine.table.places import ground_of
from sim.rules.cursed_relics.relics import has_carrier_across, options, relics
from sim.systems.trench_crusade.troops import soldier, standing


@dataclass(frozen=True)
class Order:
    name: str
    task: str
    done: Callable[[Battle, int], bool]


def champion(battle: Battle, side: int) -> Model:
    """A warband's costliest model after its Leader; the first listed, if several are."""
    return max(battle.force(side), key=lambda model: (not model.leader, soldier(model).cost))


def _vigil(battle: Battle, side: int) -> bool:
    leaders = [model for model in battle.side(side) if model.leader and standing(model)]
    bases = [ground_of(battle, relic) for relic in relics(battle)]
    return any(m.footprint.within(options(battle).aura, base) for m in leaders for base in bases)


def _vendetta(battle: Battle, side: int) -> bool:
    return champion(battle, 1 - side).where == CASUALTY


PROCESSION = Order("Procession", "have a carrier in their half", has_carrier_across)
VIGIL = Order("Vigil", "have the Leader up, in an aura", _vigil)
VENDETTA = Order("Vendetta", "kill {champion}", _vendetta)
ORDERS = {order.name: order for order in (PROCESSION, VIGIL, VENDETTA)}


@saved("relics.orders")
class SecretOrder(Part):
    """One warband's order, by its side."""

    order: str = ""

    def as_seen_by(self, side: int) -> Self:
        return self if self.id == str(side) else self.but(order="")


def order_of(battle: Battle, side: int) -> Order | None:
    return ORDERS.get(battle.state(SecretOrder, str(side)).order)


@saved("relics.draw-orders")
class DrawOrders(Step):
    """The draw takes no die, since every die is shown to both players."""

    async def run(self, battle: Battle) -> None:
        names = list(ORDERS)
        drawn = []
        for side in (0, 1):
            luck = chance("orders", battle.dice.seed, side)
            drawn.append(SecretOrder(names[int(luck * len(names))], id=str(side)))
        battle.record("orders", "Each side draws a secret order.", *drawn)
