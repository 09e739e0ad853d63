"""Tokens: laying them, searching for them, carrying them, and taking them off the table."""

from collections.abc import Iterator, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.amounts import formula
from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Roll, roll_off, stream
from sim.engine.moments import Displaced
from sim.engine.offers import Option, Place
from sim.engine.parts import ESCAPED, Marker, Model
from sim.engine.queries.rulings import DeployZone, Engagements
from sim.engine.referee import unused_id
from sim.engine.saved import saved
from sim.engine.table.carrying import BURDENED, carried_by, drop, held_by, pick_up
from sim.engine.table.heights import entered, is_block, surfaces, works
from sim.engine.table.places import area_of
from sim.engine.words import count, inches, listed, spelt, spoken
from sim.geometry.plane import Point
from sim.geometry.room import random_in, without
from sim.rules.missions.format import Tokens
from sim.rules.missions.judging import judge, markers_of
from sim.rules.missions.plan import all_goals, layout, plays, qualifies
from sim.rules.missions.sites import Site, area_for, sites, sites_of
from sim.rules.missions.state import Act, CarriedOff, Search

TOKENS = "mission.tokens"
HELPING = 1.0
"""A friend this near shares a heavy load."""
MOST_TOKENS = 40
ABLE = ("standing",)


def _new(battle: Battle, entry: Tokens) -> Marker:
    id = unused_id(battle, spelt(entry.kind))
    name = spoken(entry.kind)
    if entry.count != "1":
        name += f" {id.rpartition('-')[2]}"
    return Marker(name, spelt(entry.kind), entry.base, id=id)


@saved("mission.lay-tokens")
class LayTokens(Step):
    entry: int

    async def run(self, battle: Battle) -> None:
        entry = layout(battle.scenario).tokens[self.entry]
        number = min(MOST_TOKENS, int(await formula(entry.count).roll(entry.kind)))
        if entry.hidden_in:
            battle.note("They are hidden.", Search(number, id=entry.kind))
            return
        side = await roll_off("first token") if entry.placed_by == "players" else None
        text = f"There {'is' if number == 1 else 'are'} {count(number, entry.kind + ' token')}."
        battle.record("token", text, side=side, rules=[TOKENS])
        battle.then(*(LayToken(self.entry, side, n) for n in range(number)))


def room_for(battle: Battle, entry: Tokens, token: Marker) -> BaseGeometry:
    width, depth = battle.scenario.table
    base = token.footprint
    margin = entry.from_edges + base.radius + 1e-3
    if 2 * margin >= min(width, depth):
        return shapely.Polygon()
    region: BaseGeometry = shapely.box(margin, margin, width - margin, depth - margin)
    others = [marker.footprint for marker in battle.markers.values() if marker.kind == token.kind]
    solids = [piece.footprint for piece in battle.terrain.values() if is_block(battle, piece)]
    solids += [wall.footprint for wall in works(battle).walls(0.0)]
    region = without(region, base, others, entry.apart + 1e-3)
    return without(region, base, solids, 1e-3)


@saved("mission.lay-token")
class LayToken(Step):
    entry: int
    first: int | None
    """The side that places the first, if the players do."""
    number: int

    async def run(self, battle: Battle) -> None:
        entry = layout(battle.scenario).tokens[self.entry]
        token = _new(battle, entry)
        region = room_for(battle, entry, token)

        def put(at: Point, _: float | None = None) -> Marker:
            return token.moved(at).but(z=surfaces(entered(battle), at)[-1])

        def why_not(at: Point, _: float | None) -> str | None:
            apart = f"{inches(entry.from_edges)} from the edges and {inches(entry.apart)} apart"
            clear = region.distance(shapely.Point(at)) < 1e-4
            return None if clear else f"Tokens lie clear of walls, over {apart}"

        if not (spot := random_in(region, stream(battle.dice.seed, token.id))):
            battle.record("token", f"There is no room for {token.name}.", rules=[TOKENS])
            return
        side = None if self.first is None else (self.first + self.number) % 2
        laid = put(spot)
        if side is not None:
            offer = Place("place", f"Place {token.name}", token, lambda: region, why_not, put)
            laid = await Decision(side, "place-token", f"Place {token.name}", [offer])
        height = f", {inches(laid.z)} up" if laid.z else ""
        battle.record("token", f"{laid.name} is placed{height}.", laid, side=side, rules=[TOKENS])


def hiding_places(battle: Battle, entry: Tokens) -> list[Site]:
    """Nothing is hidden where a side deploys."""
    zones = [zone.outline for side in (0, 1) for zone in battle.gather(DeployZone(side))[-1:]]
    found = sites(battle, entry.hidden_in, 0)
    outside = [site for site in found if not any(zone.holds(site.area.ground.at) for zone in zones)]
    return outside or found


def unsearched(battle: Battle, entry: Tokens) -> list[Site]:
    """Those that may still hold a token."""
    search = battle.state(Search, entry.kind)
    if not search.hidden or not search.unsearched:
        return []
    return [site for site in sites(battle, entry.hidden_in, 0) if site.id in search.unsearched]


def begin_searches(battle: Battle) -> None:
    for entry in (entry for entry in layout(battle.scenario).tokens if entry.hidden_in):
        ids = tuple(site.id for site in hiding_places(battle, entry))
        battle.note("The search begins.", battle.state(Search, entry.kind).but(unsearched=ids))


def searches(battle: Battle, moved: Sequence[Model]) -> Iterator[Step]:
    for number, entry in enumerate(layout(battle.scenario).tokens):
        able = [m for m in moved if qualifies(battle, m, (*ABLE, *entry.only))]
        if not able:
            continue
        for site in unsearched(battle, entry):
            if model := next(filter(site.within(0, inside=True).holds, able), None):
                yield SearchPlace(number, model.id, site.id)


@saved("mission.rummage")
class SearchPlace(Step):
    entry: int
    model: str
    site: str

    async def run(self, battle: Battle) -> None:
        entry = layout(battle.scenario).tokens[self.entry]
        model = battle.models[self.model]
        search = battle.state(Search, entry.kind)
        site = next((site for site in unsearched(battle, entry) if site.id == self.site), None)
        if not site or not model.on_table:
            return
        if len(search.unsearched) <= search.hidden:
            battle.explain("There is nowhere else left to look.")
            found = True
        else:
            found = await Roll("search", 2, side=model.side, need=entry.found_on) >= entry.found_on
        left = tuple(id for id in search.unsearched if id != site.id)
        search = search.but(unsearched=left)
        text = f"{model.name} searches {site.name}, and finds "
        if not found:
            battle.record("search", f"{text}nothing.", search, side=model.side, rules=[TOKENS])
            return
        search = search.but(hidden=search.hidden - 1)
        token = held_by(model, _new(battle, entry), battle.scenario.table)
        if not entry.carried:
            token = token.but(carrier=None)
        text += f"{token.name}."
        battle.record("search", text, search, token, side=model.side, rules=[TOKENS], key=True)


def _is_heavy(battle: Battle, model: Model) -> bool:
    mission = layout(battle.scenario)
    loads = (mission.handling(marker) for marker in carried_by(battle, model))
    if not any(load and load.heavy for load in loads):
        return False
    friends = (m for m in model.near(HELPING, battle.side(model.side)) if m.id != model.id)
    return not any(qualifies(battle, friend, ABLE) for friend in friends)


def weigh_loads(battle: Battle) -> None:
    """Help counts only from a friend who is beside the carrier as a turn begins."""
    weighed = [m.marked(BURDENED, _is_heavy(battle, m)) for m in battle.on_table()]
    battle.note("The loads are weighed.", *weighed)


def _taker(battle: Battle, marker: Marker) -> Model | None:
    handling = layout(battle.scenario).handling(marker)
    if marker.carrier or not handling or not handling.carried:
        return None
    touching = filter(area_of(battle, marker, 1e-3).holds, [*battle.side(0), *battle.side(1)])
    able = [m for m in touching if qualifies(battle, m, (*ABLE, *handling.only))]
    return next((model for model in able if not battle.gather(Engagements(model))), None)


def _is_astray(battle: Battle, marker: Marker) -> bool:
    """Its carrier has fallen, or has moved without it."""
    carrier = battle.models.get(marker.carrier or "")
    if not carrier:
        return False
    return not carrier.on_table or held_by(carrier, marker, battle.scenario.table) != marker


def handlings(battle: Battle) -> Iterator[Step]:
    mission = layout(battle.scenario)
    for marker in battle.markers.values():
        if mission.handling(marker) and (_is_astray(battle, marker) or _taker(battle, marker)):
            yield Handle(marker.id)


@saved("mission.handle")
class Handle(Step):
    """A token follows its carrier, drops where he falls, or is picked up."""

    marker: str

    async def run(self, battle: Battle) -> None:
        if not (marker := battle.markers.get(self.marker)):
            return
        table = battle.scenario.table
        carrier = battle.models.get(marker.carrier or "")
        if carrier and carrier.on_table:
            battle.note("It goes with its carrier.", held_by(carrier, marker, table))
        elif carrier:
            drop(battle, carrier, held_by(carrier, marker, table), [TOKENS])
        elif taker := _taker(battle, marker):
            pick_up(battle, taker, marker, [TOKENS])


def remove_spent(battle: Battle) -> None:
    mission = layout(battle.scenario)
    spent = []
    for marker in battle.markers.values():
        handling = mission.handling(marker)
        if handling and handling.until_round == battle.clock.round:
            spent.append(marker)
    if spent:
        verb = "is" if len(spent) == 1 else "are"
        text = f"{listed([marker.name for marker in spent])} {verb} removed."
        battle.record("token", text, removed=spent, rules=[TOKENS])


def way_out(battle: Battle, model: Model) -> tuple[Site, str] | None:
    """The place by which a goal lets a model leave the table from where it is, and its clause."""
    if model.side is None or not model.on_table or battle.gather(Engagements(model)):
        return None
    for goal in all_goals(battle):
        entry = goal.entry
        laden = entry.off and any(marker.carrier == model.id for marker in markers_of(battle, goal))
        ours = plays(battle, model.side, entry.for_) and entry.counts_in(battle.clock.round)
        if (entry.leave or laden) and ours and qualifies(battle, model, (*ABLE, *entry.only)):
            for site in sites_of(battle, goal, model.side):
                if area_for(goal, site).holds(model):
                    return site, goal.clause
    return None


@saved("mission.exit")
class Exit(Step):
    """A model that has moved to a way out may take it, with the rest of its unit."""

    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if not (found := way_out(battle, model)) or model.side is None:
            return
        site, clause = found
        offers = [
            Option("leave", "Leave the table", True),
            Option("stay", "Stay", False, passes=True),
        ]
        prompt = f"{model.name} can leave the table by {site.name}"
        if not await Decision(model.side, "leave-table", prompt, offers, about=model.id):
            return
        party = [m for m in battle.side(model.side) if (m.unit or m.id) == (model.unit or model.id)]
        loot = [marker for each in party for marker in carried_by(battle, each)]
        now = battle.clock.round
        carried_off = [
            Act(model.side, model.id, now, f"{marker.kind} {marker.id}") for marker in loot
        ]
        text = f"{model.name} leaves the table by {site.name}"
        text += f", with {listed([marker.name for marker in loot])}." if loot else "."
        battle.record(
            "escape",
            text,
            *(each.but(where=ESCAPED) for each in party),
            CarriedOff((*battle.state(CarriedOff).taken, *carried_off)),
            removed=loot,
            side=model.side,
            rules=[clause],
            key=True,
        )
        await judge(battle, "at-once")
        await battle.fire(Displaced(tuple(each.id for each in party)))
