"""Picking a relic up, bearing its curse, and letting it go."""

import math
from collections.abc import Iterator
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.hooks import Modifier
from sim.engine.moments import Displaced
from sim.engine.offers import Offer, Option, Place, Preview, barred
from sim.engine.parts import Marker, Model, Terrain
from sim.engine.queries.rulings import Actions, Bars
from sim.engine.saved import saved
from sim.engine.table.carrying import drop, pick_up
from sim.engine.table.heights import floor_at, span
from sim.engine.table.legality import obstacles_for
from sim.engine.table.places import area_of
from sim.engine.words import inches, inches_over
from sim.geometry.outline import Outline
from sim.geometry.plane import Point, tidy
from sim.geometry.prisms import Prism
from sim.geometry.room import (
    centres_between,
    centres_inside,
    fits,
    nearest_free,
    nearest_in,
    without,
)
from sim.rules.cursed_relics.relics import options, relic_of, relics
from sim.systems.trench_crusade.field import foes_of
from sim.systems.trench_crusade.hooks import (
    Action,
    ActionDice,
    ActivationEnded,
    Felled,
    Landing,
    PuttingDown,
)
from sim.systems.trench_crusade.troops import side_of, standing

PICK_UP = "relics.pick-up"
GUARDED = "relics.guarded"
BURDEN = "relics.burden"
DROP = "relics.drop"
REDEPLOY = "relics.drop-redeploy"
SET_DOWN = "relics.set-down"
AURA = "relics.aura"

TOUCH = 0.01
"""How far from exact base contact a dropped relic may be put."""
IN_VIEW = 12.0
"""Beyond this a relic is too far off to be worth a greyed offer."""
NEARLY_THERE = 1.0
"""A move that ends this near a relic is told whether it could pick that up."""


def aura(battle: Battle, query: ActionDice) -> Iterator[Modifier]:
    rule = options(battle)
    model = query.model
    if rule.aura_dice and any(
        relic.carrier == model.id or area_of(battle, relic, rule.aura).holds(model)
        for relic in relics(battle)
    ):
        yield Modifier("cursed aura", -rule.aura_dice, AURA)


def burden(battle: Battle, query: Bars) -> Iterator[str]:
    allowed = ["move", "dash"]
    if options(battle).carriers_retreat:
        allowed.append("retreat")
    if query.action not in allowed and relic_of(battle, query.model):
        yield "carrying a relic"


def guard_of(battle: Battle, side: int | None, relic: Marker) -> Model | None:
    """An enemy of `side` that keeps it from picking a relic up."""
    reach = options(battle).guard
    near = (e for e in battle.enemies(side) if area_of(battle, relic, reach).holds(e))
    return next(filter(standing, near), None)


def why_not_pick_up(battle: Battle, model: Model, relic: Marker) -> str:
    if relic_of(battle, model):
        return "already carrying one"
    if not area_of(battle, relic, 0).holds(model):
        return f"{inches_over(span(model, relic), 0)} from base contact"
    if foes_of(battle, model):
        return "in melee"
    guard = guard_of(battle, model.side, relic)
    return f"{guard.name} guards it" if guard else ""


def pick_ups(battle: Battle, query: Actions) -> Iterator[Offer[Step]]:
    model = query.model
    base = query.model.footprint
    loose = [r for r in relics(battle) if not r.carrier and base.within(IN_VIEW, r.footprint)]
    if query.time != "activation" or not loose:
        return
    touching = [relic for relic in loose if area_of(battle, relic, 0).holds(model)]
    nearest = min(loose, key=lambda relic: base.gap(relic.footprint))
    for relic in touching or [nearest]:
        key = f"pick-up {relic.id}"
        label = f"Pick up {relic.name}"
        if reason := why_not_pick_up(battle, model, relic):
            yield barred(key, label, reason)
        else:
            explain = partial(Preview, label, ["No roll. A carrier can only Move and Dash"])
            step = PickUp(model.id, relic.id)
            yield Option(key, label, step, hint="no roll", target=relic.id, explain=explain)


def within_reach(battle: Battle, query: Landing) -> Iterator[str]:
    for relic in relics(battle):
        if not relic.carrier and query.model.footprint.within(NEARLY_THERE, relic.footprint):
            reason = why_not_pick_up(battle, query.model, relic)
            yield f"{relic.name}: {reason}" if reason else f"It could pick up {relic.name}"


@saved("relics.pick-up")
class PickUp(Action):
    relic: str

    async def perform(self, battle: Battle, model: Model) -> None:
        if relic := battle.markers.get(self.relic):
            pick_up(battle, model, relic, [PICK_UP])


def _put_down(battle: Battle, carrier: Model, relic: Marker) -> Place[Marker]:
    """In base contact with a model, or else at the nearest spot that is free."""
    base = relic.footprint
    table = battle.scenario.table
    others = [r for r in relics(battle) if r.id != relic.id and not r.carrier and r.z == carrier.z]
    things: list[Model | Terrain | Prism | Marker] = [*obstacles_for(battle, carrier), *others]
    solids = [thing.footprint for thing in things]

    def find_room() -> BaseGeometry:
        ring = carrier.footprint.offset(base.radius - 1e-5).boundary
        ring &= centres_inside(base, Outline.box(0, 0, *table), 1e-4)
        if carrier.z:
            ring &= floor_at(battle, carrier.z)
        near = [s for s in solids if s.within(2 * base.radius + TOUCH, carrier.footprint)]
        ring = without(ring, base, near, 1e-4)
        if not ring.is_empty:
            return ring
        if carrier.z:  # Any other spot might have no floor under it.
            return shapely.Point(carrier.at)
        spot = nearest_free(base.moved_to(carrier.at), table, [*solids, carrier.footprint])
        return shapely.Point(spot or relic.at)

    def why_not(at: Point, _: float | None) -> str | None:
        if offer.region.distance(shapely.Point(at)) <= TOUCH:
            return None
        if not base.moved_to(at).on_table(table):
            return "The relic would be off the table"
        for thing in things:
            if thing.footprint.overlaps(base.moved_to(at)):
                return f"The relic would overlap {thing.name}"
        if isinstance(offer.region, shapely.Point):
            return f"With no room beside {carrier.name}, it goes on the nearest free spot"
        return f"The relic must be in base contact with {carrier.name}"

    def lay(at: Point, _: float | None) -> Marker:
        spot = nearest_in(offer.region, at) or at
        # The lit ring stops a hair short of other bases, but a relic put against one touches it.
        for solid in solids:
            for wedged in centres_between(base.radius, carrier.footprint, solid):
                if math.dist(wedged, spot) <= TOUCH and fits(base.moved_to(wedged), table, solids):
                    spot = wedged
        return relic.but(at=tidy(spot), z=carrier.z, carrier=None)

    offer = Place("put", f"Put down {relic.name}", relic, find_room, why_not, lay, hint="click")
    return offer


async def _drop(battle: Battle, carrier: Model, relic: Marker, clause: str, text: str) -> None:
    offer = _put_down(battle, carrier, relic)
    if isinstance(offer.region, shapely.Point):
        lying = offer.then((offer.region.x, offer.region.y), None)
        gap = inches(lying.footprint.gap(carrier.footprint))
        text += f", {gap} away for want of room"
    else:
        prompt = f"{text}: place it in base contact"
        about = PuttingDown(carrier, relic)
        lying = await Decision(side_of(carrier), "drop-relic", prompt, [offer], about=about)
    drop(battle, carrier, lying, [clause], f"{text}.")


async def when_felled(battle: Battle, moment: Felled) -> None:
    carrier = battle.models[moment.model]
    for relic in (relic for relic in relics(battle) if relic.id in moment.dropped):
        await _drop(battle, carrier, relic, DROP, f"{carrier.name} drops {relic.name}")


async def when_displaced(battle: Battle, moment: Displaced) -> None:
    """A carrier drops its relic if the referee moves or fells it, but not if terrain carries it."""
    ruling = next((event for event in reversed(battle.events) if event.kind == "referee"), None)
    if moment.rule or not ruling:
        return
    before = [change.before for change in ruling.changes]
    # The ruling has already taken the relic from a carrier that it removed.
    markers = [*relics(battle), *(part for part in before if isinstance(part, Marker))]
    for was in before:
        if not isinstance(was, Model):
            continue
        held = [marker.id for marker in markers if marker.carrier == was.id]
        if not held or not (relic := battle.markers.get(held[0])):
            continue
        now = battle.models[was.id]
        if now.at != was.at:
            text = f"{was.name} leaves {relic.name} behind as it is redeployed"
            await _drop(battle, was, relic, REDEPLOY, text)
        elif not standing(now):
            await _drop(battle, was, relic, DROP, f"{was.name} drops {relic.name}")


async def offer_to_set_down(battle: Battle, moment: ActivationEnded) -> None:
    carrier = battle.models[moment.model]
    if relic := relic_of(battle, carrier):
        offers: list[Offer[Marker | None]] = [
            _put_down(battle, carrier, relic),
            Option("keep", "Keep carrying it", None, passes=True),
        ]
        lying = await Decision(
            side_of(carrier),
            "set-down",
            f"{carrier.name} may set {relic.name} down, in base contact",
            offers,
            about=PuttingDown(carrier, relic),
            standing="Setting relics down",
        )
        if lying:
            drop(battle, carrier, lying, [SET_DOWN], f"{carrier.name} sets {relic.name} down.")
