"""What pays in Cursed Relics. `scoring.py` does the counting."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from sim.engine.battle import Battle
from sim.engine.goals import Area, Avoid, Bring, Dangers, Goal, Goals, Reach, Slay
from sim.engine.table.places import ground_of
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Size
from sim.rules.cursed_relics.orders import PROCESSION, VENDETTA, VIGIL, champion, order_of
from sim.rules.cursed_relics.relics import Options, options, relics
from sim.systems.trench_crusade.deployment import is_south


def _strip(table: Size, north: bool, deep: float) -> Area:
    width, depth = table
    deep = min(max(deep, 0.01), depth)
    south_edge = depth - deep if north else 0
    north_edge = depth if north else deep
    return Area(Footprint.of(Outline.box(0, south_edge, width, north_edge)))


def goals(battle: Battle, query: Goals) -> Iterator[Goal]:
    side = query.side
    order = order_of(battle, side)
    yield from _carrying(
        options(battle),
        battle.scenario.table,
        is_south(battle, side),
        tuple(relic.id for relic in relics(battle)),
        order is PROCESSION,
    )
    yield _kills(battle, side)
    if order is VIGIL:
        yield from _vigil(battle, side)


def dangers(battle: Battle, _: Dangers) -> Iterator[Avoid]:
    rule = options(battle)
    if not rule.aura_dice:
        return
    for relic in relics(battle):
        area = Area(ground_of(battle, relic), rule.aura)
        yield Avoid(f"{relic.name}'s aura", area, penalty=rule.aura_dice)


@lru_cache(maxsize=16)
def _carrying(
    rule: Options, table: Size, north: bool, markers: tuple[str, ...], procession: bool
) -> list[Bring]:
    # A relic counts in a half by its centre, so its base must come this much further in.
    inside = rule.base.width / 2 + 2 * EPS
    half = Bring(
        id="half",
        name="the enemy's half",
        points=rule.half_vp,
        own_score=True,
        markers=markers,
        area=_strip(table, north, table[1] / 2 - inside),
        guarded_within=rule.guard,
    )
    edge = _strip(table, north, rule.edge)
    # A carrier there denies the enemy its secondary objective, which is as good as scoring it.
    carrier_points = min(rule.secondary_vp, rule.secret_most)
    if procession:
        carrier_points += rule.order_vp
    return [
        replace(half, id="ahead", points=rule.turn_vp, when="end-of-round", pays="most"),
        half,
        replace(half, id="edge", name="the enemy's edge", points=rule.edge_vp, area=edge),
        replace(half, id="carrier", points=carrier_points, pays="any", in_hand=True),
    ]


def _kills(battle: Battle, side: int) -> Slay:
    rule = options(battle)
    enemies = battle.force(1 - side)
    each = rule.kills_vp / (rule.kills_share * len(enemies))
    bounties = {model.id: each + rule.leader_vp if model.leader else each for model in enemies}
    if order_of(battle, side) is VENDETTA:
        bounties[champion(battle, 1 - side).id] += rule.order_vp
    return Slay(id="kills", name="kills", own_score=True, bounties=bounties)


def _vigil(battle: Battle, side: int) -> Iterator[Reach]:
    rule = options(battle)
    for leader in (model for model in battle.side(side) if model.leader):
        if bases := [ground_of(battle, relic) for relic in relics(battle)]:
            nearest = min(bases, key=lambda base: round(base.gap(leader.footprint), 9))
            yield Reach(
                id="vigil",
                name="a relic's aura",
                points=rule.order_vp,
                able=frozenset([leader.id]),
                own_score=True,
                area=Area(nearest, rule.aura),
            )
