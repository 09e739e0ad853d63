"""The rule's options, and where the relics are."""

from dataclasses import dataclass
from typing import Literal

from sim.engine.battle import Battle
from sim.engine.parts import Marker, Model
from sim.engine.rule import Inches, Rule, option
from sim.engine.table.carrying import carried_by
from sim.geometry.bases import Base, Footprint
from sim.geometry.plane import EPS, Point
from sim.systems.trench_crusade.deployment import is_south

KIND = "relic"


@dataclass(frozen=True)
class Options(Rule):
    relics: int = option(4, "How many relics are placed", least=1, most=20)
    base: Base = option(Base.round_mm(25), "A relic's base, which must be round")
    apart: Inches = option(6.0, "Relics are placed more than this far apart", least=0)
    infiltrate: Inches = option(8.0, "How far from every relic an Infiltrator deploys", least=0)
    guard: Inches = option(1.0, "A standing enemy this near a relic guards it", least=0)
    aura: Inches = option(3.0, "How far the cursed aura reaches", least=0)
    aura_dice: int = option(1, "How many dice the aura takes away", least=0, most=6)
    carriers_retreat: bool = option(True, "Whether a carrier may Retreat")
    turns: int | None = option(
        None, "How many turns the game lasts, if not the system's", least=1, most=100
    )
    edge: Inches = option(12.0, "How near the enemy's edge a relic scores again", least=0)
    turn_vp: int = option(1, "VP a turn for more relics in the enemy's half", least=0)
    half_vp: int = option(1, "VP for each relic that ends in the enemy's half", least=0)
    edge_vp: int = option(1, "VP for each relic that ends near the enemy's edge", least=0)
    kills_share: float = option(0.25, "The share of the enemy that scores", least=0.01, most=1)
    kills_vp: int = option(1, "VP for each full such share Out of Action", least=0)
    leader_vp: int = option(1, "VP for the enemy Leader Out of Action", least=0)
    secondary_vp: int = option(2, "VP if no enemy carries a relic in one's own half", least=0)
    secret_orders: bool = option(False, "Whether each side draws one of three secret orders")
    order_vp: int = option(2, "VP for carrying out the secret order", least=0)
    secret_most: int = option(3, "The most VP from the secondary and the order together", least=0)
    flight: Literal["loses", "scores"] = option(
        "loses", "With scores, a warband's flight ends the game and the points decide it"
    )


def options(battle: Battle) -> Options:
    return battle.scenario.rule(Options)


def relics(battle: Battle) -> list[Marker]:
    return [marker for marker in battle.markers.values() if marker.kind == KIND]


def relic_of(battle: Battle, model: Model) -> Marker | None:
    return next((marker for marker in carried_by(battle, model) if marker.kind == KIND), None)


def carriers(battle: Battle) -> list[Model]:
    return [battle.models[relic.carrier] for relic in relics(battle) if relic.carrier]


def advance(battle: Battle, side: int, at: Point) -> float:
    """How far past the centre line a point lies, towards a side's enemy."""
    north_of_centre = at[1] - battle.scenario.table[1] / 2
    return north_of_centre if is_south(battle, side) else -north_of_centre


def in_enemy_half(battle: Battle, side: int, base: Footprint) -> bool:
    return advance(battle, side, base.at) > EPS


def has_carrier_across(battle: Battle, side: int) -> bool:
    """Whether one of a side's models is carrying a relic in the enemy's half."""
    ours = [carrier for carrier in carriers(battle) if carrier.side == side]
    return any(in_enemy_half(battle, side, carrier.footprint) for carrier in ours)


def near_enemy_edge(battle: Battle, side: int, base: Footprint) -> bool:
    if base.corners:
        furthest = max(advance(battle, side, corner) for corner in base.corners.points)
    else:
        furthest = advance(battle, side, base.at) + base.radius
    return battle.scenario.table[1] / 2 - furthest <= options(battle).edge + EPS
