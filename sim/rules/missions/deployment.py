"""Who takes which seat, where each side deploys, and who goes first."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import shapely

from sim.engine.alternating import first_or_second
from sim.engine.amounts import formula
from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Roll, roll_off
from sim.engine.moments import OfferGarrison
from sim.engine.offers import Option
from sim.engine.queries.display import Zone, Zones
from sim.engine.queries.rulings import DeployZone, Ruled
from sim.engine.rule import Scenario
from sim.engine.saved import saved
from sim.engine.table.deploying import zone_of
from sim.engine.words import inches, listed
from sim.geometry.bases import Footprint
from sim.geometry.outline import Outline
from sim.geometry.plane import Point, Size
from sim.rules.missions.format import CHOICE, DICE, EDGES, FEWER, MORE, ROLL_OFF, Seat, SetUp
from sim.rules.missions.plan import all_goals, layout, seat_number, seat_of, sides_in
from sim.rules.missions.sites import (
    fronts_between,
    is_relative,
    nearest_the_centre,
    one_outline,
    region_of,
    sites,
    sites_of,
)
from sim.rules.missions.state import Arrangement, Record

SET_UP = "mission.set-up"


def leads_deployment(scenario: Scenario) -> bool:
    """Whether the mission sets the table up, in place of the game's own way."""
    mission = layout(scenario)
    if any(seat.deploy for seat in mission.seats):
        return True
    has_roles = any(seat.role for seat in mission.seats)
    if scenario.system.deployer.has_zones:
        return has_roles or bool(mission.reserves) or mission.set_up != SetUp()
    return has_roles and all(force.zone for force in scenario.forces)


@lru_cache(maxsize=64)
def _outline(
    table: Size, grounds: tuple[Footprint, ...], within: float, from_edges: float
) -> Outline | None:
    inner = shapely.box(from_edges, from_edges, table[0] - from_edges, table[1] - from_edges)
    return one_outline(region_of(table, grounds, within) & inner)


def ground_named(battle: Battle, side: int, place: str, seat: Seat) -> tuple[Outline, str] | None:
    """The outline of the ground that is near enough to a place, and what to call it."""
    found = sites(battle, place, side)
    grounds = tuple(site.area.ground for site in found)
    outline = _outline(battle.scenario.table, grounds, seat.within, seat.from_edges)
    name = listed([site.name for site in found])
    if len(found) == len(EDGES) and not found[0].piece:
        name = "any edge"
    if seat.within:
        name = f"the ground within {inches(seat.within)} of {name}"
    return (outline, name) if outline else None


def _picked(battle: Battle, seat: Seat) -> str:
    pick = battle.state(Arrangement).zone or 0
    return seat.deploy[pick % len(seat.deploy)]


def _ground_of(battle: Battle, side: int) -> tuple[Outline, str]:
    seat = seat_of(battle, side)
    scenario = battle.scenario
    place = _picked(battle, seat) if seat.deploy else ""
    named = place and not is_relative(place)  # The editor draws a file that `check` refuses.
    if named and (found := ground_named(battle, side, place, seat)):
        return found
    number = seat_number(battle, side)
    return scenario.system.deployer.usual_zone(scenario, number), "the deployment zone"


def zone(battle: Battle, query: DeployZone) -> Iterator[Ruled]:
    side = query.side
    seat = seat_of(battle, query.side)
    outline, name = _ground_of(battle, side)
    towards = _front(battle, side, outline)
    yield Ruled(outline, name, SET_UP, towards, seat.from_enemy, seat.apart)


def _front(battle: Battle, side: int, outline: Outline) -> Point | None:
    """The point that a side faces, unless its zone is the usual strip on its own side."""
    width, depth = battle.scenario.table
    west, south, east, north = outline.bounds
    is_rectangle = outline.polygon.area > 0.99 * outline.polygon.envelope.area
    strip = is_rectangle and east - west > north - south
    own_half = north <= depth / 2 if battle.scenario.starts_south(side) else south >= depth / 2
    if strip and own_half:
        return None
    enemy = _ground_of(battle, 1 - side)[0]
    centre = (width / 2, depth / 2)
    return enemy.centroid if outline.holds(centre) or enemy.holds(enemy.centroid) else centre


def zones(battle: Battle, _: Zones) -> Iterator[Zone]:
    state = battle.state(Arrangement)
    seats = layout(battle.scenario).seats
    if not battle.clock.round and not battle.scenario.system.deployer.shows_zones:
        for side in (0, 1):
            if state.zone is not None or len(seats[seat_number(battle, side)].deploy) < 2:
                label = f"{battle.scenario.side_name(side)} deploy here"
                yield Zone(zone_of(battle, side).outline.polygon, label, side=side)


async def _winner(battle: Battle) -> int:
    """Of the roll-off for setting up. There is only one, however many things it decides."""
    state = battle.state(Arrangement)
    if state.winner is not None:
        return state.winner
    side = await roll_off("setting up")
    text = f"{battle.scenario.side_name(side)} win the roll-off."
    battle.record("roll-off", text, state.but(winner=side), side=side, rules=[SET_UP])
    return side


async def _side_named(battle: Battle, who: str, key: str, ours: str, theirs: str) -> int:
    """`ours` and `theirs` are the labels of the choice, if there is one."""
    if who in (FEWER, MORE):
        first, second = len(battle.force(0)), len(battle.force(1))
        if first != second:
            words = who.replace("-", " ")
            battle.explain(f"It goes to the side with {words}: {first} to {second}.")
            larger = 0 if first > second else 1
            return larger if who == MORE else 1 - larger
    elif who == CHOICE:
        side = await _winner(battle)
        offers = [Option("ours", ours, side), Option("theirs", theirs, 1 - side, passes=True)]
        return await Decision(side, key, "You have won the roll-off, and may choose", offers)
    elif who != ROLL_OFF:
        return sides_in(battle, who)[0]
    return await _winner(battle)


def opening(battle: Battle, holding_back: Sequence[Step]) -> Sequence[Step]:
    deployer = battle.scenario.system.deployer
    before = TakeSeats(), *deployer.before(), *holding_back
    return *before, BeginDeploying(), *deployer.after(), Seize()


@saved("mission.take-seats")
class TakeSeats(Step):
    async def run(self, battle: Battle) -> None:
        mission = layout(battle.scenario)
        name = battle.scenario.side_name
        if who := mission.set_up.first_seat:
            roles = [mission.seats[0].role or "first", mission.seats[1].role or "second"]
            side = await _side_named(battle, who, "seat", *(f"Be the {role}" for role in roles))
            exchanged = side != int(battle.scenario.swapped)
            battle.note("The seats are taken.", battle.state(Arrangement).but(exchanged=exchanged))
        roles = [seat_of(battle, side).role for side in (0, 1)]
        if parts := [f"{name(side)} are the {role}" for side, role in enumerate(roles) if role]:
            battle.record("roles", f"{listed(parts)}.", rules=[SET_UP])


@saved("mission.choose-places")
class ChoosePlaces(Step):
    """For each goal that counts only the places nearest the centre."""

    async def run(self, battle: Battle) -> None:
        for goal in (goal for goal in all_goals(battle) if goal.entry.nearest):
            number = int(await formula(goal.entry.nearest).roll("places that count"))
            chosen = nearest_the_centre(battle, sites_of(battle, goal, 0), number)
            record = battle.state(Record, goal.id).but(places=tuple(site.id for site in chosen))
            text = f"The places that count are {listed([site.name for site in chosen])}."
            battle.record("token", text, record, rules=[SET_UP])


@saved("mission.begin-deploying")
class BeginDeploying(Step):
    async def run(self, battle: Battle) -> None:
        set_up = layout(battle.scenario).set_up
        deployer = battle.scenario.system.deployer
        who = set_up.deploys_first or ROLL_OFF
        first = await _side_named(battle, who, "deploy-first", "Deploy first", "Deploy second")
        text = f"{battle.scenario.side_name(first)} deploy first."
        battle.record("deploy", text, side=first, rules=[SET_UP])
        battle.then(OfferGarrisons())
        in_turns = deployer.in_turns if set_up.in_turns is None else set_up.in_turns
        if in_turns:
            battle.then(PickZone(first, first), PickZone(1 - first, first), InTurns(first))
        else:
            for side in (first, 1 - first):
                battle.then(PickZone(side, first), deployer.whole(side))


@saved("mission.offer-garrisons")
class OfferGarrisons(Step):
    async def run(self, battle: Battle) -> None:
        for side in (0, 1):
            seat = seat_of(battle, side)
            if seat.garrison and (buildings := sites(battle, seat.garrison, side)):
                await battle.fire(OfferGarrison(side, buildings[0].id, seat.garrison_size))


@saved("mission.pick-zone")
class PickZone(Step):
    """Just before a side that has a choice of zones deploys. The pick settles the enemy's too."""

    side: int
    first: int

    async def run(self, battle: Battle) -> None:
        choices = len(seat_of(battle, self.side).deploy)
        if choices > 1 and battle.state(Arrangement).zone is None:
            who = layout(battle.scenario).set_up.picks_zone
            picker = self.side
            if who == DICE:
                pick = await Roll("zone", sides=choices, side=picker) - 1
            else:
                picker = self.first
                if who:
                    picker = await _side_named(battle, who, "picker", "Pick", "Let them")
                pick = await _choose(battle, picker, self.side)
            battle.note("The zone is picked.", battle.state(Arrangement).but(zone=pick))
            text = f"{battle.scenario.side_name(self.side)} take {zone_of(battle, self.side).name}."
            battle.record("zone", text, side=picker, rules=[SET_UP])
        first, second = (zone_of(battle, side).outline.centroid for side in (0, 1))
        battle.note("The fronts are known.", fronts_between(battle.scenario.table, first, second))


async def _choose(battle: Battle, picker: int, side: int) -> int:
    owner = picker if len(seat_of(battle, picker).deploy) > 1 else side
    seat = seat_of(battle, owner)
    offers = []
    for pick, place in enumerate(seat.deploy):
        found = ground_named(battle, owner, place, seat)
        if found and place not in seat.deploy[:pick]:
            label = f"Take {sites(battle, place, owner)[0].name}"
            spot = found[0].polygon
            offers.append(Option(f"zone {pick}", label, pick, spot=spot, passes=pick == 0))
    whose = "your" if owner == picker else "the enemy's"
    return await Decision(picker, "pick-zone", f"Choose {whose} deployment zone", offers)


@saved("mission.in-turns")
class InTurns(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        deployer = battle.scenario.system.deployer
        for side in (self.side, 1 - self.side):
            if deployer.is_waiting(battle, side):
                battle.then(deployer.one(side), InTurns(1 - side))
                return


@saved("mission.seize")
class Seize(Step):
    """The side that would go second rolls for the right to choose who goes first."""

    async def run(self, battle: Battle) -> None:
        if not (need := layout(battle.scenario).set_up.seize_on):
            return
        side = 1 - battle.clock.first
        name = battle.scenario.side_name
        if await Roll("seize the first turn", side=side, need=need) < need:
            battle.record("first-turn", f"{name(side)} fail to seize the first turn.", side=side)
            return
        first = await Decision(side, "seize", "You may take the first turn", first_or_second(side))
        text = f"{name(side)} win the say, and {name(first)} go first."
        battle.record("first-turn", text, battle.clock.but(first=first), side=side, rules=[SET_UP])
